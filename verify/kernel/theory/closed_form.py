"""Potentials by Lemmas 1 to 6 of Pradelski and Young, in the form of their section 6."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import compress, count, repeat
from math import lcm
from operator import add, mul
from typing import cast

from verify.base.errors import LimitError, require
from verify.exact.rationals import Rational
from verify.kernel.rules.acceptance_hypotheses import REQUIRED, AcceptanceHypotheses
from verify.kernel.theory.profiles import of_profiles
from verify.kernel.theory.ranking import Ranking
from verify.kernel.theory.theorem import Theorem

MAX_ANSWER_DIGITS = 10**8
_SUMMED = 100  # between two looks at the length of the sum


def _aligned(columns: Sequence[tuple[list[Rational], int]]) -> tuple[list[list[Rational]], int]:
    common = lcm(*(denominator for _, denominator in columns))
    return [own if below == common else list(map(mul, own, repeat(common // below))) for own, below in columns], common


def _exponents(hypotheses: AcceptanceHypotheses) -> tuple[list[Rational], list[Rational], int]:
    """For each profile, the sum of F and the least G of a best gain, or 1 if none gains. Then their denominator."""
    tables, (first, *others) = hypotheses.game.scaled[0], hypotheses.functions["F"]
    # With the denominator that all lines share, their values need no second pass to align them.
    one = lcm(*(function.values(())[1] for own in hypotheses.functions.values() for function in own))
    entering, unit = first.values(tables[0], one)
    for F, table in zip(others, tables[1:], strict=True):
        columns, unit = _aligned([(entering, unit), F.values(table, one)])
        entering = list(map(add, columns.pop(), columns.pop()))
    accepting: list[Rational] = [one] * len(entering)
    for G, gains in zip(hypotheses.functions["G"], hypotheses.gains, strict=True):
        columns, one = _aligned([G.values(filter(None, gains), one), (accepting, one)])
        accepting = columns.pop()
        for position, exponent in zip(compress(count(), gains), columns.pop(), strict=True):
            if exponent < accepting[position]:
                accepting[position] = exponent
    (entering, accepting), one = _aligned([(entering, unit), (accepting, one)])
    return entering, accepting, one


def closed_form(hypotheses: AcceptanceHypotheses) -> Ranking:
    """Leaving the state at a profile costs 2 at an equilibrium, and otherwise 1 + the least G of a player's best gain.

    D's potential is the sum of those costs. A profile's is that sum, less its own cost, plus the sum of F.
    """
    for name in REQUIRED:
        require(hypotheses.holds(name), f"the theorem does not apply: the hypothesis {name} is not shown to hold")
    game = hypotheses.game
    entering, accepting, one = _exponents(hypotheses)
    total: Rational = one * len(entering)
    for start in range(0, len(accepting), _SUMMED):
        total = sum(accepting[start : start + _SUMMED], total)
        if type(total) is Fraction and total.denominator.bit_length() * len(entering) > MAX_ANSWER_DIGITS * 5 // 3:
            raise LimitError(
                f"the exact potentials would take more than the limit of {MAX_ANSWER_DIGITS:,} digits;"
                " use a linear G and payoffs with a common denominator (--round)"
            )
    base = total - one
    potentials = [base - leave + enter for leave, enter in zip(accepting, entering, strict=True)]
    del entering, accepting
    return of_profiles(game, potentials, total, one)


class ClosedForm(Theorem):
    title, is_full = "Theorem 1 of Pradelski and Young", True
    trusted = f"{title}, with its Lemmas 1 to 6 and its section 6, as proved in the ledger"

    def conclude(self, witness: Mapping[str, object]) -> Ranking:
        return closed_form(cast(AcceptanceHypotheses, self.hypotheses))
