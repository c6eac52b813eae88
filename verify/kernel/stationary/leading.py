"""The chain in leading terms c·ε^r, which is all that the limit of its stationary distribution depends on."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property, reduce
from typing import TYPE_CHECKING

from flint import fmpq

from verify.base.errors import LimitError
from verify.exact.balls import to_fmpq, to_fraction
from verify.exact.rationals import Rational, divide, match_fraction, scale, spell
from verify.exact.values import read_exact
from verify.kernel.rules.process import Chance, Process
from verify.kernel.stationary.classes import Answer, members, need_coefficients, rows_of
from verify.kernel.theory.forest import Forest
from verify.kernel.theory.ranking import Ranking

if TYPE_CHECKING:
    from verify.exact.quantities import Exact
    from verify.exact.reals import Field

MAX_STEPS = 20_000_000

Masses = Sequence[Mapping[Hashable, "Exact"]]  # for each tie, the leading coefficients of its states' masses


class Term:
    """c·ε^r with c > 0, standing for anything with that leading term."""

    __slots__ = ("c", "r")

    def __init__(self, r: Rational, c: Exact) -> None:
        self.r, self.c = r, c

    def __add__(self, other: Term) -> Term:
        return self if self.r < other.r else other if other.r < self.r else Term(self.r, self.c + other.c)

    def __mul__(self, other: Term) -> Term:
        return Term(self.r + other.r, self.c * other.c)


class LeadingChain:
    """Orders are numerators over the ranking's denominator."""

    def __init__(self, process: Process, ranking: Ranking, by_state: bool = False) -> None:
        self.process, self.ranking, self._work = process, ranking, 0
        self.irrationals = [str(c) for c in process.coefficients if not isinstance(c, int | Fraction)]
        self._forest = Forest(ranking.parent)
        self._steps = process.weighted(cache(self._weigh))
        # For each closed class with several stable classes, or `by_state` several stable states, those of each.
        self.ties = {
            closed: [members(process, ranking, number) for number in stable]
            for closed, stable in sorted(ranking.stable.items())
            if len(stable) > 1 or (by_state and ranking.classes[stable[0]].size > 1)
        }
        if self.ties:
            need_coefficients(process, "the limits of a tie")

    @cached_property
    def _field(self) -> Field:
        """Quotients of formulas would nest without end, so coefficients go to a field that cancels common factors."""
        from verify.exact.reals import Field

        return Field(self.irrationals)

    def coefficient(self, text: str) -> Exact:
        fraction = match_fraction(text)
        return self._field.read(text, any_length=True) if fraction is None else to_fmpq(fraction)

    def _weigh(self, chance: Chance) -> Term:
        r, c = chance.leading
        return Term(
            scale(r, self.ranking.denominator),
            to_fmpq(c) if isinstance(c, int | Fraction) else self.coefficient(str(c)),
        )

    def barrier(self, closed: int) -> Rational:
        """The order in ε of the rate at which play passes between the stable classes of a closed class."""
        stable, depth = self.ranking.stable[closed], self.ranking.depth
        return depth[stable[0]] - depth[reduce(self._forest.meet, stable)]

    def steps(self, state: Hashable, most: Rational) -> dict[Hashable, Term]:
        """Those to other states that have at most this resistance."""
        row = self._steps(state, most if (unit := self.ranking.denominator) == 1 else divide(most, unit))
        self._work += len(row)
        if self._work > MAX_STEPS:
            raise LimitError(f"the weights of this tie turn on more than the limit of {MAX_STEPS:,} steps")
        return {target: term for target, term in row.items() if term.r <= most}

    def add_to(self, answer: Answer, masses: Masses) -> None:
        """The key of `--limit`."""
        rows = rows_of(answer)
        for row in rows:
            row["limit"] = "1" if row["stable"] else "0"
        for closed, mass in zip(self.ties, masses, strict=True):
            weights = [sum(map(mass.__getitem__, states), fmpq(0)) for states in self.ties[closed]]
            for number, share in zip(self.ranking.stable[closed], _shares(weights), strict=True):
                rows[number]["limit"] = share

    def by_state(self, masses: Masses) -> dict[Hashable, str]:
        """The limit of each stable state."""
        limits = {self.ranking.classes[stable[0]].root: "1" for stable in self.ranking.stable.values()}
        for classes, mass in zip(self.ties.values(), masses, strict=True):
            states = [state for own in classes for state in own]
            limits.update(zip(states, _shares([mass[state] for state in states]), strict=True))
        return limits


def _shares(weights: Sequence[Exact]) -> list[str]:
    whole = sum(weights)
    shares = (weight / whole for weight in weights)
    return [spell(to_fraction(own) if isinstance(own, fmpq) else read_exact(str(own))) for own in shares]
