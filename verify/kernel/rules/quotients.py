"""`verify.eps`, and the probabilities that nearly every rule makes of it: quotients of sums of its rational powers.

They are formulas, but keep a plainer form in which arithmetic is quick and the leading term shows at once. The normal
form is worked out only if something else is asked of one.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import cast

from flint import fmpq

from verify.exact import sums
from verify.exact.balls import to_fmpq, to_fraction
from verify.exact.formulas import Formula, Number, Operand, Value
from verify.exact.monomials import Terms, atom_of, monomial_of
from verify.exact.rationals import Rational, divide

Powers = dict[Rational, fmpq]  # the sum of c·eps^r, with no c zero
Divisor = frozenset[tuple[Rational, fmpq]]  # the items of at least two such, or none for 1
Parts = dict[Divisor, Powers]  # a sum of quotients, none of them 0

_WHOLE: Divisor = frozenset()
_EPS = atom_of("eps", "symbol", {}, ["eps"])
_MAX_PRODUCTS = 1_000


def _collected(total: Powers, terms: Iterable[tuple[Rational, fmpq]]) -> Powers:
    for r, c in terms:
        if (before := total.get(r)) is None or (c := c + before):
            total[r] = c
        else:
            del total[r]
    return total


def _product(first: Iterable[tuple[Rational, fmpq]], second: Iterable[tuple[Rational, fmpq]]) -> Powers:
    return _collected({}, [(r + s if r and s else r or s, c * d) for r, c in first for s, d in second])


def _value(quotients: Iterable[tuple[Divisor, Powers]]) -> Value:
    parts: Parts = {}
    for below, above in quotients:
        parts[below] = _collected(dict(parts[below]), above.items()) if below in parts else above
        if not parts[below]:
            del parts[below]
    if not parts or (len(parts) == 1 and parts.get(_WHOLE, {}).keys() == {0}):
        return to_fraction(parts[_WHOLE][0]) if parts else Fraction(0)
    return Quotient(parts)


def refuse_numpys(number: object) -> None:
    """A Fraction keeps numpy's integers as they are, so it may have overflowed. flint takes none."""
    if type(number) is Fraction:
        to_fmpq(number)


def _parts_of(number: object) -> Parts | None:
    if type(number) is int or type(number) is Fraction:
        return {_WHOLE: {0: to_fmpq(number)}} if number else {}
    return number.parts if type(number) is Quotient else None


def _terms(powers: Iterable[tuple[Rational, fmpq]]) -> Terms:
    return {monomial_of({_EPS: int(r) if r.denominator == 1 else r} if r else {}): c for r, c in powers}


class Quotient(Formula):
    _symbols = frozenset(["eps"])

    def __init__(self, parts: Parts) -> None:
        self.parts = parts

    @cached_property
    def terms(self) -> Terms:  # type: ignore[override]
        total: Terms = {}
        for below, above in self.parts.items():
            inverse = sums.power(_terms(sorted(below)), -1) if below else sums.UNIT
            sums.add_into(total, sums.product(_terms(above.items()), inverse))
        return total

    def __reduce__(self) -> tuple[object, ...]:
        return Formula, (self.terms,)

    def __add__(self, other: Operand) -> Value:
        if (parts := _parts_of(other)) is None:
            return super().__add__(other)
        return _value([*self.parts.items(), *parts.items()]) if parts else self

    def __sub__(self, other: Operand) -> Value:
        return super().__sub__(other) if _parts_of(other) is None else self + -cast(Value, other)

    def __rsub__(self, other: Operand) -> Value:
        return super().__rsub__(other) if _parts_of(other) is None else self * -1 + cast(Value, other)

    def __mul__(self, other: Operand) -> Value:
        parts = _parts_of(other)
        if parts is None or sum(map(len, self.parts.values())) * sum(map(len, parts.values())) > _MAX_PRODUCTS:
            return super().__mul__(other)
        if any(len(a) * len(b) > _MAX_PRODUCTS for a in self.parts for b in parts):
            return super().__mul__(other)
        return _value(
            (frozenset(_product(a, b).items()) if a and b else a or b, _product(p.items(), q.items()))
            for a, p in self.parts.items()
            for b, q in parts.items()
        )

    __radd__, __rmul__ = __add__, __mul__

    @cached_property
    def _inverse(self) -> Value:
        if self.parts.keys() != {_WHOLE}:
            return super().__pow__(-1)
        (r, c), *others = (powers := self.parts[_WHOLE]).items()
        return Quotient({frozenset(powers.items()): {0: fmpq(1)}} if others else {_WHOLE: {-r: 1 / c}})

    def __truediv__(self, other: Operand) -> Value:
        if not _parts_of(other):
            return super().__truediv__(other)
        return self * (other._inverse if isinstance(other, Quotient) else divide(1, cast(Rational, other)))

    def __rtruediv__(self, other: Operand) -> Value:
        return self._inverse * cast(Value, other)

    def __pow__(self, exponent: Number) -> Value:
        if type(exponent) is int or type(exponent) is Fraction:
            (below, above), *others = self.parts.items()
            if not below and not others and list(above.values()) == [1]:
                (r,) = above
                refuse_numpys(exponent)
                power = exponent if r == 1 else r * exponent
                return _value([(_WHOLE, {power.numerator if power.denominator == 1 else power: fmpq(1)})])
        return super().__pow__(exponent)

    @property
    def leading(self) -> tuple[Rational, Fraction] | None:
        """r and c of its leading term c·eps^r. None if it is 0, or if its parts cancel and are long."""
        firsts = []
        for below, above in self.parts.items():
            (r, c), (s, d) = min(above.items()), min(below, default=(0, 1))
            firsts.append((r - s if s else r, c / d))
        least = min(firsts)[0]
        total = sum(c for r, c in firsts if r is least or r == least)
        return (least, to_fraction(total)) if total else self._leading_as_one()

    def _leading_as_one(self) -> tuple[Rational, Fraction] | None:
        """Over a common divisor, as is needed for 1 less the other probabilities of a row."""
        top: Powers = {}
        bottom: Powers = {0: fmpq(1)}
        for below, above in self.parts.items():
            divisor = list(below) or [(0, fmpq(1))]
            if (len(top) + len(bottom)) * (len(above) + len(divisor)) > _MAX_PRODUCTS:
                return None
            top = _collected(_product(top.items(), divisor), _product(above.items(), bottom.items()).items())
            bottom = _product(bottom.items(), divisor)
        if not top:
            return None
        (r, c), (s, d) = min(top.items()), min(bottom.items())
        return r - s, to_fraction(c / d)


def total_of(chances: Iterable[Number]) -> Number:
    """Their sum, in which what has become a multiple of its divisor is cancelled."""
    given = [(own, _parts_of(own)) for own in chances]
    total = _value(part for _, parts in given if parts for part in parts.items())
    return sum(
        [own for own, parts in given if parts is None], _value(map(_cancelled, (_parts_of(total) or {}).items()))
    )


def _cancelled(quotient: tuple[Divisor, Powers]) -> tuple[Divisor, Powers]:
    below, above = quotient
    if len(below) == len(above) and len(ratios := [above.get(r, 0) / c for r, c in below]) == ratios.count(ratios[0]):
        return (_WHOLE, {0: ratios[0]}) if ratios[0] else quotient
    return quotient


# A plain symbol, so that it has no value outside a run, where nothing would record how it was compared.
eps = Quotient({_WHOLE: {1: fmpq(1)}})
