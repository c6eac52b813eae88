"""Blume (1993), Alos-Ferrer and Netzer (2010): an action's odds fall like ε to the power of what it gives up."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from verify.exact.rationals import Rational, divide
from verify.games import incentives
from verify.games.normal_form import NormalForm
from verify.kernel.rules.parameters import Defaults, Parameters
from verify.kernel.rules.probability import always
from verify.kernel.rules.process import Weigh, Weight
from verify.kernel.rules.revision import MAX_EDGES, MAX_STATES, Code, Draw, Revision, refuse_large

if TYPE_CHECKING:
    from flint import arb

    from verify.kernel.rules.epsilon import Epsilon


class _Choice(NamedTuple):
    """The probability that a player revises, and then picks the action whose regret among those is `resistance`."""

    revises: Fraction
    resistance: Rational
    regrets: Sequence[Rational]

    @property
    def leading(self) -> tuple[Rational, Rational]:
        return self.resistance, self.revises / sum(regret == 0 for regret in self.regrets)

    def at(self, epsilon: "Epsilon") -> "arb":
        return epsilon.sum([(self.resistance, self.revises)]) / epsilon.sum((regret, 1) for regret in self.regrets)


class Logit(Revision):
    """The digits are the players' actions, so a state is a profile's position."""

    name, title = "logit", "Logit response"
    form = "logit"

    @classmethod
    def defaults(cls, game: NormalForm) -> Defaults:
        return {"revision": ("asynchronous", "independent", "simultaneous")}

    def __init__(self, game: NormalForm, parameters: Parameters) -> None:
        self.need_two_players(game)
        self.game, self.movers, self.places = game, game.players, game.strides
        self.starts = range(math.prod(game.shape))
        self.together, self.may_rest = parameters["revision"] != "asynchronous", parameters["revision"] == "independent"
        self.revises = Fraction(1, 2 if self.may_rest else 1 if self.together else game.players)
        self.steps_in_full = len(self.starts) * (len(self.starts) if self.together else sum(game.shape))
        refuse_large("states", math.log10(len(self.starts)), MAX_STATES)
        refuse_large("steps", math.log10(self.steps_in_full), MAX_EDGES)
        self.summands = game.players

    @cached_property
    def regrets(self) -> incentives.Tables[Rational]:
        return incentives.gains(self.game.scaled[0], self.game.shape, self.game.strides)

    def observe(self, mover: int, digits: Sequence[Code]) -> Code:
        return sum(action * stride for action, stride in zip(digits, self.places, strict=True))

    def options(self, mover: int, seen: int, most: Rational | None) -> Iterator[tuple[Draw, int]]:
        stride, count = self.places[mover], self.game.shape[mover]
        increments = [(action - seen // stride % count) * stride for action in range(count)]
        regrets = tuple(divide(self.regrets[mover][seen + own], self.game.scaled[1]) for own in increments)
        yield from ((_Choice(self.revises, own, regrets), more) for own, more in zip(regrets, increments, strict=True))
        if self.may_rest:
            yield always / 2, 0

    def name_of(self, code: int) -> str:
        return self.game.name(self.digits(code))

    def profile_of(self, code: int) -> Sequence[int]:
        return self.digits(code)

    def plays(self, weigh: Weigh[Weight]) -> Callable[[int], dict[int, Weight]]:
        return lambda code: {code: weigh(always)}
