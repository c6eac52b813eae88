"""The sign of a term for every N from a given one on, where N is its only symbol."""

from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import arb

from verify.kernel.logic.terms import Open, Term
from verify.kernel.logic.values import Range, Ranges

LEAST = 16  # from here on log(log(log(N))) is positive
_LEVEL = (Fraction(0),) * 4


class Tail(NamedTuple):
    """A factor within `size`, times powers of N and of its repeated logarithms, times exp(`exponent`)."""

    size: Range
    powers: tuple[Fraction, ...] = _LEVEL
    exponent: "Tail | None" = None


def _logarithm(depth: int, size: Fraction) -> Tail:
    if depth == len(_LEVEL):
        raise Open("the logarithms are nested too deeply")
    return Tail(Range.exactly(size), tuple(Fraction(k == depth) for k in range(len(_LEVEL))))


class Tails:
    def __init__(self, least: Range) -> None:
        if not least.low >= LEAST:
            raise Open(f"a threshold must be at least {LEAST}")
        self._logs = [least.log()]  # of N, and of each repeated logarithm, at the threshold
        while len(self._logs) < len(_LEVEL):
            self._logs.append(self._logs[-1].log())
        self._known: dict[Term, Tail] = {}

    def sign(self, term: Term) -> int:
        return self._tail(term).size.sign()

    def _ceiling(self, tail: Tail) -> Range:
        """A range for the tail without its `size`, if that is bounded."""
        if tail.exponent is not None:
            logarithm = self._log(tail._replace(size=Range.exactly(1)))
            if not logarithm.size.high < 0:
                raise Open("a term is not bounded")
            least = 1 / self._ceiling(self._power(logarithm, Fraction(-1))).high
            return Range.around(arb(0), (logarithm.size.high * least).exp())
        if tail.powers == _LEVEL:
            return Range.exactly(1)
        # The slope of its logarithm is a positive multiple of a + (b + (c + ...)/log(log(N)))/log(N).
        first = next(k for k, power in enumerate(tail.powers) if power)
        slope = Range.exactly(tail.powers[-1])
        for k in reversed(range(first, len(_LEVEL) - 1)):
            slope = Range.exactly(tail.powers[k]).plus(slope.times(Range.around(arb(0), 1 / self._logs[k].low)))
        if not slope.high <= 0:
            raise Open("a term is not bounded")
        logs = (log.times(Range.exactly(power)) for log, power in zip(self._logs, tail.powers, strict=True))
        return Range.around(arb(0), reduce(Range.plus, logs).exp().high)

    def _plus(self, a: Tail, b: Tail) -> Tail:
        if b.size.low == 0 == b.size.high or a.size.low == 0 == a.size.high:
            return a if b.size.low == 0 == b.size.high else b
        for large, small in ((a, b), (b, a)):
            with suppress(Open):
                ratio = self._times(small, self._power(large._replace(size=Range.exactly(1)), Fraction(-1)))
                return large._replace(size=large.size.plus(small.size.times(self._ceiling(ratio))))
        raise Open("neither of two terms bounds the other")

    def _times(self, a: Tail, b: Tail) -> Tail:
        exponent = self._plus(a.exponent, b.exponent) if a.exponent and b.exponent else a.exponent or b.exponent
        if exponent and exponent.size.low == 0 == exponent.size.high:
            exponent = None
        return Tail(a.size.times(b.size), tuple(p + q for p, q in zip(a.powers, b.powers, strict=True)), exponent)

    def _power(self, tail: Tail, power: Fraction) -> Tail:
        times = Range.exactly(power)
        size = tail.size.power(int(power)) if power.denominator == 1 else tail.size.log().times(times).exp()
        exponent = tail.exponent and tail.exponent._replace(size=tail.exponent.size.times(times))
        return Tail(size, tuple(own * power for own in tail.powers), exponent)

    def _log(self, tail: Tail) -> Tail:
        parts = [_logarithm(k + 1, power) for k, power in enumerate(tail.powers) if power]
        return reduce(self._plus, [*filter(None, [tail.exponent]), *parts, Tail(tail.size.log())])

    def _exp(self, tail: Tail) -> Tail:
        try:
            return Tail(tail.size.times(self._ceiling(tail)).exp())
        except Open:
            return Tail(Range.exactly(1), exponent=tail)

    def _tail(self, term: Term) -> Tail:
        if term not in self._known:
            self._known[term] = self._bounded(term)
        return self._known[term]

    def _bounded(self, term: Term) -> Tail:
        head = term.head
        if not term.symbols:
            return Tail(Ranges({}).range(term))
        if head == "symbol":
            return _logarithm(0, Fraction(1))
        if head in ("Min", "Max", "if"):
            raise Open("a term has cases")
        first, last = self._tail(term.args[0]), self._tail(term.args[-1])
        if head in ("+", "-"):
            return self._plus(first, last if head == "+" else last._replace(size=last.size.negative()))
        if head in ("*", "/"):
            return self._times(first, last if head == "*" else self._power(last, Fraction(-1)))
        if head == "^":
            if term.args[1].head == "number":
                return self._power(first, term.args[1].value)
            return self._exp(self._times(self._log(first), last))
        return first if head == "named" else self._log(first) if head == "log" else self._exp(first)
