"""What a user's rule may give as a probability, and `verify.resistance` for one of which only the order is known."""

import math
from fractions import Fraction
from numbers import Real

from verify.base.errors import InputError, brief
from verify.exact import asymptotics
from verify.exact.evaluation import Point, evaluate
from verify.exact.expressions import parse
from verify.exact.formulas import Formula, Number, Operand, Value, as_number, symbol, symbols_of
from verify.exact.monomials import Terms
from verify.exact.values import as_text
from verify.kernel.rules.guard import texts
from verify.kernel.rules.quotients import Quotient, eps, refuse_numpys


class Small(Point):
    """Turns `eps` into the ε that tends to 0, and leaves the other symbols."""

    def __missing__(self, name: str) -> Number:
        return asymptotics.eps if name == "eps" else symbol(name)


def read_chance(chance: object) -> Number:
    if type(chance) is Fraction:
        return chance
    if isinstance(chance, Formula | Real):
        return as_number(chance)
    return evaluate(parse(texts().use(as_text(chance))), dict.fromkeys(("eps", "epsilon", "ε"), eps))


def _order(factor: Operand) -> Number | None:
    """None if it is 0."""
    if isinstance(factor, Resistance):
        return factor.order
    number = read_chance(factor)
    term = number.leading if isinstance(number, Quotient) else None
    r, c = term or (asymptotics.leading_term(Small().value(number)) if symbols_of(number) else (0, number)) or (0, 0)
    if c < 0:
        raise InputError(f"{brief(number)} is negative, so it does not combine with a resistance")
    return r if c else None


class Resistance(Quotient):
    """A probability that is of order eps^`order`. As a subclass, it has the first word in arithmetic with formulas."""

    def __init__(self, order: Number) -> None:
        refuse_numpys(order)
        self.order = order

    @property
    def terms(self) -> Terms:  # type: ignore[override]
        raise InputError("a resistance has no value: it only adds, multiplies, divides, and takes a power")

    def __repr__(self) -> str:
        return f"resistance({self.order})"

    def __reduce__(self) -> tuple[object, ...]:
        return Resistance, (self.order,)

    def __add__(self, other: Operand) -> Value:
        return self if (r := _order(other)) is None else Resistance(min(self.order, r))

    def __mul__(self, other: Operand) -> Value:
        return Fraction(0) if (r := _order(other)) is None else Resistance(self.order + r)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Operand) -> Value:
        return _difference(self, other)

    def __rsub__(self, other: Operand) -> Value:
        return _difference(other, self)

    def __truediv__(self, other: Operand) -> Value:
        if (r := _order(other)) is None:
            raise ZeroDivisionError("division by zero")
        return Resistance(self.order - r)

    def __rtruediv__(self, other: Operand) -> Value:
        return Resistance(-self.order) * other

    def __pow__(self, exponent: Number) -> Value:
        return resistance(self.order * as_number(exponent))

    def __bool__(self) -> bool:
        return True


def _difference(whole: Operand, part: Operand) -> Value:
    r, s = _order(whole), _order(part)
    if r is None or (s is not None and s <= r):
        raise InputError(f"the order of {brief(whole)} - {brief(part)} is not known; give it a resistance of its own")
    return Resistance(r)


def resistance(order: object) -> Value:
    """Stands for a probability of which only the resistance is known. An infinite one is a step that never happens."""
    if isinstance(order, float | str) and order in (math.inf, "inf"):
        return Fraction(0)
    if "eps" in symbols_of(number := read_chance(order)):
        raise InputError("a resistance is the power of eps, and has no eps in it")
    return Resistance(number)
