"""The one type for numbers that are not rational, and for formulas in symbols and in ε.

A `Formula` stands wherever a rational does, so one algorithm serves both. Arithmetic gives a Fraction where the rest
cancels. It checks no domain, which is the job of `evaluation`.
"""

import math
import numbers
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NoReturn, TypeGuard, TypeVar, Union

from flint import arb, fmpq

from verify.base.errors import InputError, brief
from verify.exact import monomials, signs, sums
from verify.exact.balls import FLOAT_BITS, PRECISIONS, precision, rational, to_fmpq, to_fraction
from verify.exact.expressions import NotRational, check_digits, evaluate, no_floor, parse
from verify.exact.monomials import ONE, Atom, Terms
from verify.exact.rationals import Rational

Number = Union[int, Fraction, "Formula"]
Value = Union[Fraction, "Formula"]
Operand = Union[int, Fraction, fmpq, "Formula"]

Left = TypeVar("Left")
Right = TypeVar("Right")
Result = TypeVar("Result")

MAX_FLOAT_WIDTH = 14
MAX_REMEMBERED = 1 << 18
_SPARE_BITS = 8  # with these, a guess at a floor is out by 1 at most
_INFINITIES: tuple[object, ...] = (-math.inf, math.inf)


def no_value(formula: "Formula") -> bool:
    if "eps" in formula.symbols:
        raise InputError(
            "verify.eps is compared where it has no value, so the result could be wrong for a given epsilon; compare"
            " it inside the methods of a rule, not in a constant"
        )
    raise InputError(f"{brief(formula)} has a symbol that the problem lacks")


# Says whether a formula with symbols is at least 0. A region of the symbols' values sets it.
judge: ContextVar[Callable[["Formula"], bool]] = ContextVar("judge", default=no_value)
# Cases of the symbols repeat the same arithmetic, which holds in all, and the same comparisons, which hold in one.
results: ContextVar[dict[Hashable, Value] | None] = ContextVar("results", default=None)
verdicts: ContextVar[dict[Hashable, bool] | None] = ContextVar("verdicts", default=None)


@contextmanager
def judged_by(decide: Callable[["Formula"], bool], known: dict[Hashable, bool] | None = None) -> Iterator[None]:
    """Its verdicts are kept in `known`, if they never change."""
    token, other = judge.set(decide), verdicts.set(known)
    try:
        yield
    finally:
        judge.reset(token)
        verdicts.reset(other)


def _key(value: object) -> Hashable:
    return value.as_integer_ratio() if type(value) is Fraction else None


def _remembered(
    memory: ContextVar[dict[Hashable, Result] | None], operation: Callable[[Left, Right], Result]
) -> Callable[[Left, Right], Result]:
    def recall(left: Left, right: Right) -> Result:
        if (known := memory.get()) is None:
            return operation(left, right)
        first = left.key if isinstance(left, Formula) else left if type(left) is int else _key(left)
        second = right.key if isinstance(right, Formula) else right if type(right) is int else _key(right)
        if (result := known.get(key := (operation, first, second))) is None:
            if len(known) >= MAX_REMEMBERED:
                known.clear()
            result = operation(left, right)
            if first is not None and second is not None:
                # Equal results become one object, which a dict finds without asking `==`.
                if isinstance(result, Formula) and result.key:
                    result = known.setdefault(result.key, result)
                known[key] = result
        return result

    return recall


class Guard(ABC):
    """Stands between a formula and a user's code, which takes it for a plain number."""

    thread: int  # in which that code was called

    @abstractmethod
    def hash(self, formula: "Formula") -> int | None:
        """None leaves it to the normal form."""

    @abstractmethod
    def power(self, base: Operand, exponent: Number) -> Value: ...

    @abstractmethod
    def text(self, formula: "Formula", text: str) -> str: ...


guard: Guard | None = None  # for every thread, since a user's code may start some


class Infinitesimal(str, ABC):
    """The name of a symbol that tends to 0. It sorts before the others, and answers for the formulas that hold it."""

    @abstractmethod
    def at_least_zero(self, formula: "Formula") -> bool: ...

    @abstractmethod
    def factors(self, formula: "Formula") -> list[tuple[Number, Number]]:
        """Bases and their powers, with this symbol's taken out, so that the rest's logarithm tends to a constant."""


def _is_infinitesimal(name: str) -> TypeGuard[Infinitesimal]:
    return type(name) is not str and isinstance(name, Infinitesimal)  # since asking an abstract class is slow


class Formula(signs.Signed):
    """`hash` looks at the normal form alone, so two equal values may be two keys of a dict."""

    written: str | None = None  # how a user spelled it
    _symbols: frozenset[str] | None = None
    _text: str | None = None
    _ball: arb | None = None

    def __init__(self, terms: Terms) -> None:
        self.terms = terms

    @property
    def symbols(self) -> frozenset[str]:
        if self._symbols is None:
            self._symbols = frozenset().union(*[monomial.symbols for monomial in self.terms])
        return self._symbols

    def _normal_form(self) -> str:
        # python-flint is slow to spell a number, and Python spells a long one only in hexadecimal.
        texts = [f"{hex(int(c.p))}/{hex(int(c.q))} " + monomial for monomial, c in self.terms.items()]
        self._text = text = sys.intern("\0".join(sorted(texts)))
        return text

    @cached_property
    def key(self) -> str | None:
        """Its normal form. None where an infinitesimal or a subclass is more than that says."""
        is_plain = type(self) is Formula and not any(map(_is_infinitesimal, self.symbols))
        return self._text or self._normal_form() if is_plain else None

    def _plus(self, other: Operand, times: int | None = None) -> Value:
        result = from_terms(sums.add_into(dict(self.terms), terms_of(other), times))
        if self._ball is not None and isinstance(result, Formula) and not symbols_of(other):
            # Along a path of many steps this saves evaluating every term again.
            result._symbols = self._symbols
            result._ball = self._ball - _first_ball(other) if times else self._ball + _first_ball(other)
        return result

    def _minus(self, other: Operand) -> Value:
        return self._plus(other, -1)

    def _subtracted(self, other: Operand) -> Value:
        return from_terms(sums.add_into(dict(terms_of(other)), self.terms, -1))

    def __pos__(self) -> Value:
        return self

    def __neg__(self) -> Value:
        return self * -1

    def _times(self, other: Operand) -> Value:
        if isinstance(other, Formula):
            return from_terms(sums.product(self.terms, other.terms))
        return from_terms(monomials.scaled(self.terms, _coefficient(other)))

    __add__ = __radd__ = _remembered(results, _plus)
    __mul__ = __rmul__ = _remembered(results, _times)
    __sub__, __rsub__ = _remembered(results, _minus), _remembered(results, _subtracted)

    def __truediv__(self, other: Operand) -> Value:
        return self * _guarded_power(other, -1)

    def __rtruediv__(self, other: Operand) -> Value:
        return from_terms(sums.product(terms_of(_guarded_power(self, -1)), terms_of(other)))

    def __pow__(self, exponent: Number) -> Value:
        return _guarded_power(self, as_number(exponent))

    def __abs__(self) -> Value:
        return self if self >= 0 else -self

    def __ge__(self, other: Operand) -> bool:
        return _at_least(self, other)

    def __le__(self, other: Operand) -> bool:
        return _at_least(other, self)

    def __lt__(self, other: Operand) -> bool:
        return not _at_least(self, other)

    def __gt__(self, other: Operand) -> bool:
        return not _at_least(other, self)

    def __eq__(self, other: object) -> bool:
        return self is other or _equal(self, other)

    def _equals(self, other: object) -> bool:
        if isinstance(other, Formula) and self.terms == other.terms:
            return True
        if not isinstance(other, Formula | int | fmpq | Fraction):
            is_finite = isinstance(other, numbers.Number) and other not in _INFINITIES
            return is_finite and self == as_number(other)
        if self.symbols or symbols_of(other):
            return _at_least(self, other) and _at_least(other, self)
        return _order(self, other) == 0

    def __bool__(self) -> bool:
        return not self == 0  # noqa: SIM201, since != is slower

    def __float__(self) -> float:
        if self.symbols:
            raise InputError(
                f"{brief(str(self).replace(monomials.EPS, 'eps'))} has no value as a float; in place of math's or"
                " sympy's functions and numbers, use + - * / ** and Fraction"
            )
        return float(self.accurate(FLOAT_BITS))

    def __floor__(self) -> int:
        if self.symbols:
            no_floor(name.strip("()") for name in self.symbols)
        mantissa, exponent = self.accurate(_SPARE_BITS).mid().man_exp()
        check_digits(length := max(mantissa.bit_length() + int(exponent), 0))
        guess = int(rational(ball := self.accurate(length + _SPARE_BITS)).floor())
        return guess - (not ball > guess and self < guess) + (not ball < guess + 1 and self >= guess + 1)

    def __ceil__(self) -> int:
        return -(-self).__floor__()

    def _lacks(self, *_: object) -> NoReturn:
        raise InputError(f"{brief(self)} takes no int, round, // or %, and is no number's exponent; use comparisons")

    __int__ = __trunc__ = __round__ = __rpow__ = _lacks
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __divmod__ = __rdivmod__ = _lacks

    def __hash__(self) -> int:
        if (watching := guard) and (own := watching.hash(self)) is not None:
            return own
        # Of a text, since a clash of hashes would ask `==`, and -1 and -2 have the same.
        return hash(self._text or self._normal_form())

    def __getstate__(self) -> dict[str, object]:
        return {"terms": self.terms, "written": self.written, "is_copy": True}  # for the guard

    @cached_property
    def _spelled(self) -> str:
        return monomials.spelled(self.terms)

    def __repr__(self) -> str:
        return watching.text(self, self._spelled) if (watching := guard) else self._spelled

    def spelled(self, denominator: int) -> str:
        return str(self if denominator == 1 else self / denominator)


def _guarded_power(base: Operand, exponent: Number) -> Value:
    return watching.power(base, exponent) if (watching := guard) else power(base, exponent)


def _first_ball(value: Operand) -> arb:
    if not isinstance(value, Formula):
        return arb(_coefficient(value))
    if value._ball is None:
        with precision(PRECISIONS[0]):
            value._ball = value.enclosure()
    return value._ball


def _less(left: Operand, right: Operand) -> Operand:
    """Their difference. One of them is a formula, and it does the work."""
    return left - right if isinstance(left, Formula) else right.__rsub__(left)  # type: ignore[operator]


def _order(left: Operand, right: Operand) -> int:
    first, second = _first_ball(left), _first_ball(right)
    if first > second or first < second:
        return 1 if first > second else -1
    return sign(_less(left, right))


def _is_at_least(left: Operand, right: Operand) -> bool:
    other = right if isinstance(left, Formula) else left
    is_float = not isinstance(other, (Formula, int, fmpq, Fraction)) and isinstance(other, numbers.Number)
    if is_float and other in _INFINITIES:
        return (other is left) == bool(other == math.inf)
    if not (symbols_of(left) or symbols_of(right)):
        return _order(left, right) >= 0
    difference = left if type(right) is int and right == 0 else _less(left, right)
    if not isinstance(difference, Formula) or not difference.symbols:
        return sign(difference) >= 0
    if is_float and "eps" not in difference.symbols:
        bool(difference)  # makes the tie a case, to be tried with a Fraction, which meets the float's binary value
    first = min(difference.symbols)
    return first.at_least_zero(difference) if _is_infinitesimal(first) else judge.get()(difference)


def _raised(base: Operand, exponent: Rational) -> Value:
    return from_terms(sums.power(terms_of(base), exponent))


_at_least, _equal = _remembered(verdicts, _is_at_least), _remembered(verdicts, Formula._equals)
_power = _remembered(results, _raised)


def sign(value: Operand) -> int:
    """-1, 0 or 1, for a value without symbols."""
    return value.sign() if isinstance(value, Formula) else int(value > 0) - int(value < 0)


def as_number(value: object) -> Number:
    """For what a user's own code mixes into a formula. A short float is the decimal that it prints as."""
    if isinstance(value, (int, Formula, Fraction)):
        return int(value) if type(value) is bool else value
    if "." in (text := str(value)) and len(text.strip("-0.")) >= MAX_FLOAT_WIDTH:
        raise InputError(f"the float {value} has been rounded; write it exactly, as in Fraction(1, 3)")
    try:
        return evaluate(parse(text), {})
    except (NotRational, InputError):
        raise InputError(f"{brief(value)} is not a rational number, and cannot be mixed with verify.eps") from None


def _coefficient(value: Rational | fmpq) -> fmpq:
    if type(value) is fmpq:
        return value
    exact = value if isinstance(value, int) or type(value) is Fraction else as_number(value)
    return to_fmpq(exact)  # type: ignore[arg-type]


def terms_of(value: Operand) -> Terms:
    return value.terms if isinstance(value, Formula) else {ONE: _coefficient(value)} if value else {}


def from_terms(terms: Terms) -> Value:
    return Formula(terms) if len(terms) > (ONE in terms) else to_fraction(terms[ONE]) if terms else Fraction(0)


def symbols_of(value: Operand) -> frozenset[str]:
    return value.symbols if isinstance(value, Formula) else frozenset()


def argument_of(atom: Atom) -> Value:
    return from_terms(atom.inner)


def enclose(value: Operand) -> arb:
    """A ball round a number without symbols, at the current precision."""
    return value.enclosure() if isinstance(value, Formula) else arb(_coefficient(value))


def combination(parts: Iterable[tuple[fmpq, Number]]) -> Value:
    """The sum of these multiples, none of them by 0."""
    return from_terms(sums.combination((times, terms_of(value)) for times, value in parts))


def product_of(factors: Mapping[Atom, Rational]) -> Value:
    return from_terms(sums.product_of(factors))


@lru_cache(1 << 10)
def _alone(atom: Atom) -> Value:
    return product_of({atom: 1})


def cleared(value: Number) -> tuple[Value, list[tuple[Value, int]]]:
    """A numerator without divisions, and the powers that it is to be divided by."""
    numerator, divisors = sums.cleared(terms_of(value))
    return from_terms(numerator), [(_alone(atom), times) for atom, times in divisors]


def power(base: Operand, exponent: Number) -> Value:
    if isinstance(exponent, Formula):
        return exp(exponent * log(base))
    return _power(base, exponent)


def exp(value: Operand) -> Value:
    return from_terms(sums.exp(terms_of(value)))


def log(value: Operand) -> Value:
    return from_terms(sums.log(terms_of(value)))


def unknown(text: str, head: str, symbols: Iterable[str]) -> Formula:
    return Formula(sums.product_of({monomials.atom_of(text, head, {}, symbols): 1}))


@lru_cache(1 << 10)
def symbol(name: str) -> Formula:
    return unknown(name, "symbol", [name])
