"""Choosing a best reply, with mistakes. As in `revision`, nothing here branches on a `Code`."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import cast

from verify.exact.rationals import Rational
from verify.games.normal_form import NormalForm, nest
from verify.games.symmetric import need_symmetry
from verify.kernel.rules.probability import Probability
from verify.kernel.rules.revision import Code


@cache
def with_mistakes(intended: Rational, actions: int) -> Probability:
    """Of an action that is meant with this probability, when with probability ε all actions are equally likely."""
    return Probability(*[(r, c) for r, c in ((0, intended), (1, Fraction(1, actions) - intended)) if c])


def best_replies(matrix: Sequence[Sequence[Rational]], counts: Sequence[Code]) -> Code:
    """A bit for each action that does best against so many players of each action."""
    scores = [sum(count * payoff for count, payoff in zip(counts, row, strict=True)) for row in matrix]
    best = scores[0]
    for score in scores[1:]:
        best = best + (score > best) * (score - best)
    return sum((score >= best) * (counts[0] * 0 + 1 << action) for action, score in enumerate(scores))


def meant(best: Code, current: Code) -> Code:
    """A bit for each action that a player may mean, who keeps a best reply and otherwise picks any."""
    keeps = best >> current & 1
    return (keeps << current) + (1 - keeps) * best


@cache
def intentions(actions_meant: int, actions: int) -> tuple[Probability, ...]:
    """The probability of each action."""
    share = Fraction(1, actions_meant.bit_count())
    return tuple(with_mistakes(share * (actions_meant >> action & 1), actions) for action in range(actions))


def symmetric_matrix(name: str, game: NormalForm) -> list[list[Rational]]:
    """The row player's payoffs, as numerators."""
    need_symmetry(game, name)
    return cast(list[list[Rational]], nest(game.scaled[0][0], game.shape))
