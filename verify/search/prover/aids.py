"""Guesses at a sum's closed form or bounds. One that is proved first may give an induction what it lacks."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from inspect import CO_GENERATOR
from itertools import cycle
from types import FrameType
from typing import TYPE_CHECKING

from verify.exact.balls import tick
from verify.exact.expressions import ARITHMETIC
from verify.kernel.logic.algebra import Algebra
from verify.kernel.logic.derivatives import slope
from verify.kernel.logic.terms import ZERO, Open, Term, apply, compare, number, subterms, summand, symbol

if TYPE_CHECKING:
    from sympy import Expr

_INDEX = symbol("#")
MAX_PARTS, MAX_NUMBER = 30, 20  # of a term that sympy is given, since a larger would use up the time
_CALLS_PER_TICK = 1000


@contextmanager
def _stoppable() -> Iterator[None]:
    """sympy takes no time limit, so the budget is looked at as its functions are called."""
    calls, before = cycle(range(_CALLS_PER_TICK)), sys.gettrace()

    def look(frame: FrameType, *_: object) -> None:
        # Python drops what a finaliser or a closing generator raises, and then traces no more.
        if next(calls) or frame.f_code.co_flags & CO_GENERATOR:
            return
        if frame.f_globals.get("__name__", "").startswith("sympy."):
            tick()

    sys.settrace(look)
    try:
        yield
    finally:
        sys.settrace(before)


def _to_sympy(term: Term, atoms: dict["Expr", Term]) -> "Expr":
    import sympy

    if term.head == "number":
        return sympy.Rational(term.value.numerator, term.value.denominator)
    if term.head not in (*"+-*/^", "power", "exp"):
        if term.args and _INDEX.label in term.symbols:
            raise Open("no closed form is sought")
        atoms[own := sympy.Symbol(repr(term))] = term
        return own
    a, b = (_to_sympy(arg, atoms) for arg in (term.args[0], term.args[-1]))
    if term.head in ARITHMETIC:
        return ARITHMETIC[term.head](a, b)
    return sympy.exp(a) if term.head == "exp" else a / b if term.head == "/" else a**b


def _from_sympy(value: "Expr", atoms: dict["Expr", Term]) -> Term:
    if value.is_Rational:
        return number(int(value.p)) / int(value.q)
    if value in atoms:
        return atoms[value]
    if (head := {"Add": "+", "Mul": "*", "Pow": "^", "exp": "exp"}.get(type(value).__name__)) is None:
        raise Open("the closed form has another function")
    args = [_from_sympy(arg, atoms) for arg in value.args]
    return apply(head, *args) if head == "exp" else reduce(lambda a, b: apply(head, a, b), args)


def _closed_form(total: Term) -> Iterator[Term]:
    """By Gosper's algorithm."""
    from sympy.concrete.gosper import gosper_sum
    from sympy.polys.polyerrors import BasePolynomialError

    parts, atoms = [summand(total, _INDEX)[1], _INDEX, *total.args[:2]], dict["Expr", Term]()
    powers = [part.args[1] for part in subterms(parts) if part.head == "^"]
    if len(subterms(parts)) <= MAX_PARTS and all(abs(own.value) <= MAX_NUMBER for own in subterms(powers)):
        term, *limits = (_to_sympy(part, atoms) for part in parts)
        is_tame = all(abs(own.value) <= MAX_NUMBER for own in subterms(parts[:1])) or term.is_polynomial(limits[0])
        with suppress(BasePolynomialError, ArithmeticError, ValueError, NotImplementedError):
            with _stoppable():
                value = gosper_sum(term, tuple(limits)) if is_tame else None
            if value is not None:
                yield compare(total, "==", _from_sympy(value, atoms))


def _integral_bounds(total: Term) -> Iterator[Term]:
    """For terms c k^p with p < 0."""
    term, (low, high) = summand(total, _INDEX)[1], total.args[:2]
    elasticity = _INDEX * slope(term, _INDEX) / term
    if (power := Algebra([elasticity]).form(elasticity).constant()) is not None and power < 0:

        def integral(k: Term) -> Term:
            return k * summand(total, k)[1] * (apply("log", k) if power == -1 else 1 / (power + 1))

        yield compare(total, "<=", summand(total, low)[1] + integral(high) - integral(low))
        yield compare(total, ">=", integral(high + 1) - integral(low))


def guesses(goals: list[Term]) -> Iterator[str]:
    for total in (term for term in subterms(goals) if term.head == "Sum"):
        for guess in (_integral_bounds, _closed_form):
            with suppress(Open):
                yield from (repr(formula) for formula in guess(total) if formula.args and formula.args[0] is not ZERO)
