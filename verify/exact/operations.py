"""One operation on rationals and formulas, refusing what is not a real number."""

from contextlib import suppress
from fractions import Fraction
from math import floor, prod

from verify.base.errors import brief
from verify.exact import formulas
from verify.exact.balls import Undecided, to_fraction
from verify.exact.expressions import ARITHMETIC, NotReal
from verify.exact.formulas import Formula, Infinitesimal, Number, Value, symbols_of


class RealAtWholePowers(NotReal):
    """A negative number has a power with symbols. No case tells where that power is whole."""


def _factors(value: Number) -> list[tuple[Number, Number]]:
    """Bases that are not negative and their powers, whose product is this value, which is not negative either."""
    if not isinstance(value, Formula):
        return [(value, 1)]
    if len(value.terms) > 1:
        first = min(value.symbols, default=None)
        return first.factors(value) if isinstance(first, Infinitesimal) else [(value, 1)]
    ((monomial, times),) = value.terms.items()
    bases = [(formulas.product_of({atom: 1}), k) for atom, k in monomial.factors.items()]
    if len(bases) == 1 and bases[0][1] == 1:
        return [(value, 1)]
    return [(abs(to_fraction(times)), 1), *((abs(base), k) for base, k in bases)]


def _is_secretly(value: Number, whole: int) -> bool:
    """So that log(x) and exp(x - 1) are seen to be rational where x is 1 only by an identity."""
    with suppress(Undecided):
        return not symbols_of(value) and value == whole
    return False


def _exp(value: Number) -> Value:
    return Fraction(1) if _is_secretly(value, 0) else formulas.exp(value)


def _log(value: Number) -> Value:
    if value <= 0:
        raise NotReal("the logarithm of a number that is not positive is not real")
    if _is_secretly(value, 1):
        return Fraction(0)
    parts = _factors(value)
    return formulas.log(value) if len(parts) == 1 else sum((k * _log(base) for base, k in parts), Fraction(0))


def real_power(base: Number, exponent: Number) -> Value:
    if isinstance(exponent, Formula) and not exponent.symbols and base < 0:
        whole = floor(exponent)
        exponent = whole if exponent == whole else exponent
    is_whole = not isinstance(exponent, Formula) and exponent.denominator == 1
    if is_whole and exponent >= 0:
        return formulas.power(base, exponent)
    if not is_whole and base < 0:
        if symbols_of(exponent):
            raise RealAtWholePowers(
                f"a negative number to the power {brief(exponent)} is not real, unless that is whole"
            )
        raise NotReal("a root or power of a negative number is not real")
    # A root of a formula in symbols is right at 0 too, so that needs no case of its own.
    if (not symbols_of(base) or isinstance(exponent, Formula) or exponent < 0) and base == 0:
        if exponent < 0:
            raise NotReal("division by zero")
        return Fraction(exponent == 0)
    if isinstance(exponent, Formula):
        return _exp(exponent * _log(base))
    if is_whole or not isinstance(base, Formula) or len(base.terms) > 1:
        return formulas.power(base, exponent)
    return prod((formulas.power(own, k * exponent) for own, k in _factors(base)), start=Fraction(1))


def apply(head: str, args: list[Value]) -> Value:
    first, last = args[0], args[-1]
    if head in ARITHMETIC:
        return ARITHMETIC[head](first, last)
    if head in ("Min", "Max"):
        return min(args) if head == "Min" else max(args)
    if head == "floor":
        return Fraction(floor(first))
    if head == "/":
        return first * real_power(last, -1)
    if head in ("^", "sqrt"):
        return real_power(first, last if head == "^" else Fraction(1, 2))
    return _log(first) if head == "log" else _exp(first)
