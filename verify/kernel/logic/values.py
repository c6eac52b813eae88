"""The truth of a formula at a point, or throughout a box, in exact or enclosed arithmetic."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache, reduce
from typing import NamedTuple

from flint import arb

from verify.base.errors import InputError
from verify.exact.balls import PRECISIONS, precision, tick, to_fmpq
from verify.exact.relations import COMPARISONS
from verify.kernel.logic.terms import OPAQUE, RELATIONS, Open, Term, domain, read_term, replaced, symbol, whole_number

Point = dict[Term, Term]
MAX_BITS = 500_000  # of a fraction, so that no step takes over a second or so


class Range(NamedTuple):
    """An interval by its ends, which stays tighter than a ball where it is wide."""

    low: arb
    high: arb

    @staticmethod
    def around(*balls: arb) -> "Range":
        if not all(ball.is_finite() for ball in balls):
            raise Open("a value cannot be enclosed")
        return Range(min(ball.lower() for ball in balls), max(ball.upper() for ball in balls))

    @staticmethod
    def exactly(value: Fraction | int) -> "Range":
        return Range.around(arb(to_fmpq(value)))

    def plus(self, other: "Range") -> "Range":
        return Range.around(self.low + other.low, self.high + other.high)

    def times(self, other: "Range") -> "Range":
        return Range.around(*(a * b for a in self for b in other))

    def negative(self) -> "Range":
        return Range.around(-self.high, -self.low)

    def power(self, exponent: int) -> "Range":
        if exponent < 0:
            self.sign()
        inner = [arb(0)] if exponent > 0 and self.low < 0 < self.high else []
        return Range.around(self.low**exponent, self.high**exponent, *inner)

    def exp(self) -> "Range":
        return Range.around(self.low.exp(), self.high.exp())

    def log(self) -> "Range":
        return Range.around(self.low.log(), self.high.log())

    def sign(self) -> int:
        if not (self.low > 0 or self.high < 0 or self.low == 0 == self.high):
            raise Open("a sign cannot be told")
        return int(self.low > 0) - int(self.high < 0)


def holds(formula: Term, sign_of: Callable[[Term], int]) -> bool:
    """The truth of a formula, given the signs of its terms. Parts are read in order, and only as far as needed."""
    if formula.head in RELATIONS:
        return COMPARISONS[formula.head](sign_of(formula.args[0]), 0)
    return (all if formula.head == "and" else any)(holds(part, sign_of) for part in formula.args)


class Ranges:
    """Ranges for terms, given ranges for their symbols."""

    def __init__(self, box: Mapping[Term, Range]) -> None:
        self._known = dict(box)

    def sign(self, term: Term) -> int:
        return self.range(term).sign()

    def range(self, term: Term) -> Range:
        if term not in self._known:
            self._known[term] = self._range(term)
        return self._known[term]

    def _range(self, term: Term) -> Range:
        head = term.head
        if head == "number":
            return Range.exactly(term.value)
        if head == "symbol" or head in OPAQUE:
            raise Open(f"{term.abridged} has no value")
        if head == "if":
            return self.range(term.args[1 if holds(term.args[0], self.sign) else 2])
        args = list(map(self.range, term.args))
        first, last = args[0], args[-1]
        if head in ("+", "-"):
            return first.plus(last if head == "+" else last.negative())
        if head in ("*", "/"):
            return first.times(last if head == "*" else last.power(-1))
        if head == "^":
            if (whole := whole_number(term.args[1])) is not None:
                return first.power(whole)
            return first if first.sign() == 0 and last.sign() > 0 else first.log().times(last).exp()
        if head in ("Min", "Max"):
            pick = min if head == "Min" else max
            return reduce(lambda a, b: Range(pick(a.low, b.low), pick(a.high, b.high)), args)
        return first if head == "named" else first.log() if head == "log" else first.exp()


def _sign_of_formula(term: Term) -> int:
    """Only a zero, or a number that is next to one, needs the arithmetic of formulas, so it is loaded here."""
    from verify.exact import formulas, written

    @cache
    def exactly(term: Term) -> formulas.Value:
        if term.head in ("named", "if"):
            return exactly(term.args[0 if term.head == "named" else 1 if holds(term.args[0], exact_sign) else 2])
        if term.head == "symbol" or term.head in OPAQUE:
            raise Open(f"{term.abridged} has no value")
        args = list(map(exactly, term.args))
        tick()
        if any(max(abs(arg.numerator), arg.denominator) >> MAX_BITS for arg in args if isinstance(arg, Fraction)):
            raise Open("the numbers grow too large")
        return written.apply(term.head, args) if args else term.value

    return formulas.sign(exactly(term))


def _floor(term: Term) -> int:
    with precision(PRECISIONS[1]):
        high = Ranges({}).range(term).high
        guess = high.floor().unique_fmpz() if abs(high) < 10**60 else None
    for below in () if guess is None else (int(guess), int(guess) - 1):
        if exact_sign(term - below) >= 0:
            return below
    raise Open("a floor cannot be told")


def exact_sign(term: Term) -> int:
    """The sign of a defined term without symbols. Raises Open where it cannot be told."""
    if not term.is_plain:
        from verify.kernel.logic.addition import worked_out

        term = worked_out(term, _floor, lambda formula, plain: holds(formula, lambda own: exact_sign(plain(own))))
    for bits in PRECISIONS[:2]:  # first as it stands, since 2^(10^9) has a range but no normal form
        with precision(bits), suppress(Open):
            return Ranges({}).sign(term)
    try:
        return _sign_of_formula(term)
    except InputError as error:
        raise Open(str(error)) from None


def true_at(formulas: Iterable[Term], point: Mapping[Term, Term]) -> bool:
    """Whether all the formulas certainly hold at a point. Conditions of their domain must come before them."""
    try:
        return all(not formula.symbols and holds(formula, exact_sign) for formula in replaced(formulas, point))
    except Open:
        return False


def read_point(values: Mapping[str, str]) -> Point:
    return {symbol(name): read_term(text) for name, text in values.items()}


def is_real(point: Point) -> bool:
    return not any(value.symbols for value in point.values()) and true_at(domain(point.values()), {})
