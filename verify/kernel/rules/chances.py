"""The probabilities of a rule from parts. Its potentials rest on their resistances alone."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from verify.exact.rationals import Rational
from verify.kernel.rules.choice import Choice, Gaps
from verify.kernel.rules.meetings.meeting import Meeting
from verify.kernel.rules.probability import always
from verify.kernel.rules.process import Draw, Weigh, Weight
from verify.kernel.rules.replies import with_mistakes
from verify.kernel.rules.revision import digits_of

if TYPE_CHECKING:
    from flint import arb

    from verify.kernel.rules.epsilon import Epsilon


class _Share(NamedTuple):
    """The probability of the action whose cost among those is `own`."""

    own: Rational
    costs: Sequence[Rational]

    @property
    def resistance(self) -> Rational:
        return self.own

    @property
    def leading(self) -> tuple[Rational, Rational]:
        return self.own, Fraction(1, sum(cost == 0 for cost in self.costs))

    def at(self, epsilon: "Epsilon") -> "arb":
        return epsilon.sum([(self.own, 1)]) / epsilon.sum((cost, 1) for cost in self.costs)


class _Sometimes(NamedTuple):
    """`rest` plus `share` times a probability."""

    chance: Draw
    share: Fraction
    rest: Rational = 0

    @property
    def resistance(self) -> Rational | None:
        return 0 if self.rest else self.chance.resistance

    @property
    def leading(self) -> tuple[Rational, Rational]:
        order, weight = self.chance.leading
        return (0, self.rest) if self.rest and order > 0 else (order, self.rest + self.share * weight)

    def at(self, epsilon: "Epsilon") -> "arb":
        return (self.chance.at(epsilon) * self.share.numerator) / self.share.denominator + epsilon.sum([(0, self.rest)])


def chances_of(costs: tuple[Rational, ...], makes_mistakes: bool) -> Sequence[Draw]:
    """Of each action, for one player who revises."""
    if makes_mistakes:
        return [with_mistakes(Fraction(not cost, costs.count(0)), len(costs)) for cost in costs]
    return [_Share(own, costs) for own in costs]


def options(
    meeting: Meeting,
    choice: Choice,
    timing: str,
    mover: int,
    count: int,
    current: int,
    gaps: Gaps,
    most: Rational | None,
) -> Iterable[tuple[Draw, int]]:
    """The chance of each outcome of so many players of a mover, with what it adds to the state's code."""
    chances = chances_of(tuple([choice.cost(gap, meeting.unit) for gap in gaps]), choice.makes_mistakes)
    worths, half = meeting.worth(mover), Fraction(1, 2)
    if timing == "sequential":
        share = Fraction(count, meeting.players)
        return [(_Sometimes(p, share), own - worths[current]) for p, own in zip(chances, worths, strict=True)]
    if timing == "independent":
        chances = [_Sometimes(p, half, half * (action == current)) for action, p in enumerate(chances)]
    if count == 1:
        return zip(chances, worths, strict=True)
    from verify.kernel.rules.multinomial import crowd_options

    return crowd_options(tuple(chances), count, worths, most)


def plays(meeting: Meeting, weigh: Weigh[Weight], code: int) -> dict[int, Weight]:
    return {position: weigh(always * own) for position, own in meeting.plays(digits_of(code, meeting.places)).items()}
