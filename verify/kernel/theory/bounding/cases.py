"""Lower bounds. A relaxation divides all paths into cases, each a linear program whose dual is the witness."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from verify.base.errors import require
from verify.exact.rationals import Rational, common_denominator, divide, scale
from verify.exact.witnessed import read_fraction
from verify.kernel.certificate import fields, listed, mapping

# A linear form: the coefficients of the rule's sizes, and then a constant.
Form = tuple[Rational, ...]
# An unknown that is not negative. A program's cost is the sum of those whose name starts with COST.
Unknown = tuple[object, ...]
Matrix = Sequence[Sequence[int]]
COST = "cost"
MAX_ROWS = 1_000


def dot(first: Iterable[Rational], second: Iterable[Rational]) -> Rational:
    return sum(a * b for a, b in zip(first, second, strict=True) if a and b)


def combined(terms: Iterable[tuple[Rational, Form]], like: Form) -> Form:
    """The sum of multiples of forms."""
    rows = [[weight * entry for entry in form] for weight, form in terms]
    return tuple(map(sum, zip([0] * len(like), *rows, strict=True)))


def leads(matrix: Matrix, best: int) -> dict[int, list[int]]:
    """For each other action, how much more `best` earns against each action."""
    return {d: [x - y for x, y in zip(matrix[best], row, strict=True)] for d, row in enumerate(matrix) if d != best}


class Row(NamedTuple):
    """The sum of the terms is at least `least`."""

    terms: dict[Unknown, int]
    least: Form


class Case(ABC):
    """Some of the paths from one class. Each either ends at one of `reaches`, or is in one of `cases`."""

    rows: Sequence[Row] = ()
    reaches: Collection[int] = ()
    is_final = False  # whether it has no `cases`

    @abstractmethod
    def divided(self) -> Iterable["Case"]: ...

    @cached_property
    def cases(self) -> list["Case"]:
        return [] if self.is_final else list(self.divided())

    def bound(self, weights: dict[int, Rational], like: Form) -> Form:
        """The least cost that these weights of the rows prove, at every size."""
        totals: dict[Unknown, Rational] = defaultdict(int)
        unit = common_denominator(weights.values())
        for number, weight in (whole := {number: scale(weight, unit) for number, weight in weights.items()}).items():
            require(weight >= 0, "a weight of a lower bound is negative")
            for unknown, factor in self.rows[number].terms.items():
                totals[unknown] += weight * factor
        require(all(x <= unit * (own[0] == COST) for own, x in totals.items()), "weights do not prove a lower bound")
        return tuple(divide(x, unit) for x in combined(((w, self.rows[k].least) for k, w in whole.items()), like))


def examined(case: Case, node: object, bound: Form) -> Iterator[tuple[Case, Form, bool]]:
    """Each case of a witness, its bound, and whether it was left undivided. Without weights, `bound` stands."""
    given, parts = fields(node, "a case", weights={}, cases=None)
    require(len(case.rows) <= MAX_ROWS, "the cases are nested too deeply")
    if weights := mapping(given, "a case's weights"):
        numbers = {str(number): number for number in range(len(case.rows))}
        require(weights.keys() <= numbers.keys(), "a weight belongs to no row of its case")
        bound = case.bound({numbers[key]: read_fraction(text) for key, text in weights.items()}, bound)
    yield case, bound, parts is None and not case.is_final
    if parts is not None:
        for part, own in zip(case.cases, listed(parts, "a case's cases", len(case.cases)), strict=True):
            yield from examined(part, own, bound)
