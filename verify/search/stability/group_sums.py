"""The work of scoring a group game, in which each state sums over all the groups that can be drawn from it."""

import math

from verify.games.counts import count_compositions
from verify.games.group import Group
from verify.kernel.rules.revision import refuse_large

MAX_SUMMED = 400  # samples of a group that are summed over whole arrays
MAX_TERMS = 10_000_000  # where they are summed state by state


def has_few_samples(game: Group) -> bool:
    return count_compositions(game.size - 1, len(game.names)) + game.size - 1 <= MAX_SUMMED


def check_sums(game: Group, players: int) -> None:
    """There is a term for each count of the others in a player's group, with each count of those outside it."""
    if not has_few_samples(game):
        terms = math.prod(count_compositions(own, len(game.names)) for own in (game.size - 1, players - game.size))
        refuse_large("terms in the expected payoffs", math.log10(terms), MAX_TERMS)
