"""Which games a search tries, and in what order. Items are small, and a worker builds the games from them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from verify.games.game import Game
from verify.search.conjectures import building, exhaustive
from verify.search.conjectures.choices import Choices, seeded
from verify.search.conjectures.drafts import game_of
from verify.search.conjectures.family import Family, Shape

# Each further shape joins in after so many examples, so that a small counterexample tends to be met first.
EXAMPLES_FOR_A_SHAPE = 20

# A game and how many it stands for, or None for one outside the family.
Entry = tuple[Game, int] | None
Item = TypeVar("Item")
Listed = tuple[Shape, Sequence[Sequence[int]], int]  # with its tables, and how many games it stands for


class Plan(NamedTuple, Generic[Item]):
    items: Iterable[Item]
    source: Callable[[Item], Entry]
    total: int  # the most games that the items can stand for
    seed: int | None = None  # None if it is exhaustive
    up_to: int | None = None


def _random(games: Family, seed: int, pace: int, number: int) -> Entry:
    """Each has a generator of its own, so it does not matter who builds it."""
    choices = seeded(f"{seed} {number}")
    return building.game(choices, games, choices.pick(games.shapes[: 1 + number // pace] if pace else games.shapes)), 1


def _sampled(games: Family, seed: int, sample: Callable[[Choices], Game], number: int) -> Entry:
    game = sample(seeded(f"{seed} {number}"))
    return (game, 1) if games.admits(game) else None


def _listed(games: Family, item: Listed) -> Entry:
    game = game_of(item[0], item[1])
    return (game, item[2]) if games.admits(game) else None


def at_random(
    games: Family, count: int, seed: int, growing: bool, sample: Callable[[Choices], Game] | None
) -> Plan[int]:
    pace = min(EXAMPLES_FOR_A_SHAPE, count // (2 * len(games.shapes))) if growing else 0
    source = partial(_sampled, games, seed, sample) if sample else partial(_random, games, seed, pace)
    return Plan(range(count), source, count, seed)


def every_game(games: Family, shapes: Sequence[Shape], up_to: int | None) -> Plan[Listed]:
    distinct, symmetric = list(dict.fromkeys(shapes)), games.symmetric
    total = sum(exhaustive.count(shape, symmetric, up_to) for shape in distinct)
    items = ((shape, *found) for shape in distinct for found in exhaustive.representatives(shape, symmetric, up_to))
    return Plan(items, partial(_listed, games), total, up_to=up_to)
