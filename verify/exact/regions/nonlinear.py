"""Whether conditions that are not linear can hold together, by z3.

Logarithms, exponentials and roots are unknowns that true inequalities hem in, so "no" is certain and "perhaps" is not.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product, starmap
from typing import Any

import z3

from verify.base.errors import InputError, brief
from verify.exact import formulas
from verify.exact.balls import Undecided, precision, rational
from verify.exact.evaluation import Point, apply
from verify.exact.expressions import COMPARISONS
from verify.exact.formulas import Atom, Formula, Number, product_of, terms_of
from verify.exact.rationals import Rational
from verify.exact.regions.conditions import MAX_DEGREE, RELATIONS, Condition, variables
from verify.exact.regions.cones import Signs

MILLISECONDS = 10_000
REFINEMENTS = 8
MAX_ROOT = 6
_BITS = 96
_MAX_ARGUMENT_OF_EXP = 200

_Curve = tuple[str | Fraction, Any, Any]  # an increasing function or a power, x, and its value there


def _ends(value: Number) -> list[Any]:
    with precision(_BITS):
        ball = formulas.enclose(value)
        if not ball.is_finite() or abs(ball) > 2**4096 or (ball != 0 and abs(ball) < 2.0**-1000):
            raise Undecided(f"a condition has {brief(value)}, which is too large or too small to place a symbol by")
        return [z3.RealVal(str(rational(end))) for end in (ball.lower(), ball.upper())]


class _Encoding:
    """`value` is the polynomial as a term, and `facts` and `curves` are about the unknowns in it."""

    def __init__(self, polynomial: Formula) -> None:
        self.facts: list[Any] = []
        self.unknowns: dict[tuple[Atom, Rational], Any] = {}
        self.curves: dict[str, _Curve] = {}
        self.inverses: dict[str, Any] = {}  # each of use only if the other unknown is about
        self.value = self.term(polynomial)

    def term(self, value: Number) -> Any:
        products = [
            z3.Product(z3.RealVal(str(times)), *(self._power(*factor) for factor in variables(monomial)))
            for monomial, times in terms_of(value).items()
        ]
        return z3.Sum(z3.RealVal(0), *products)

    def _power(self, name: tuple[Atom, Rational], times: int) -> Any:
        atom, exponent = name
        if atom.head == "exp" and atom.symbols and exponent.denominator == 1 and abs(int(exponent)) <= MAX_DEGREE:
            # As powers of one unknown, exp(-3*k) and exp(-5*k) leave z3 nothing to guess.
            name, times = (atom, 1 if exponent > 0 else -1), times * abs(int(exponent))
        if name not in self.unknowns:
            self.unknowns[name] = self._unknown(*name)
        whole = z3.Product(*[self.unknowns[name]] * abs(times), z3.RealVal(1))
        return whole if times > 0 else 1 / whole

    def _unknown(self, atom: Atom, exponent: Rational) -> Any:
        if exponent == 1 and atom.head in ("symbol", "base"):
            return z3.Real(atom) if atom.head == "symbol" else self.term(atom.argument)
        y = z3.Real(name := f"({atom})^({exponent})")
        if not atom.symbols:
            low, high = _ends(product_of({atom: exponent}))
            self.facts += [low <= y, y <= high]
        if atom.head == "exp":
            x = self.term(atom.argument * exponent)
            self.facts += [y > 0, (x > 0) == (y > 1), (x == 0) == (y == 1)]
            if atom.symbols and exponent == -1:
                self.inverses[name] = y * z3.Real(f"({atom})^(1)") == 1
            self.curves[name] = "exp", x, y
        elif exponent == 1:
            self.curves[name] = "log", (x := self.term(atom.argument)), y
            self.facts += [(x > 1) == (y > 0), (x == 1) == (y == 0)]
        else:
            x = self.term(product_of({atom: 1 if exponent > 0 else -1}))
            self.facts.append(y >= 0)
            self.curves[name] = (root := abs(Fraction(exponent))), x, y
            if root.denominator <= MAX_ROOT:
                self.facts.append(z3.Product(*[y] * root.denominator) == z3.Product(*[x] * root.numerator, 1))
        return y


# z3's Python layer takes longer to build terms than z3 takes to decide them, hence the caches.
_encoding = lru_cache(1 << 12)(_Encoding)


@lru_cache(1 << 12)
def _holds(condition: Condition) -> Any:
    encoding = _encoding(condition.polynomial)
    compare = COMPARISONS[RELATIONS[tuple(sorted(condition.signs))]]
    return z3.And(compare(encoding.value, 0), *encoding.facts)


@lru_cache(1 << 14)
def _monotonicity(first: _Curve, second: _Curve) -> Any:
    (_, x, y), (_, v, w) = first, second
    return z3.And((x < v) == (y < w), (x == v) == (y == w))


@lru_cache(1 << 12)
def _bounds_near(curve: _Curve, at: Fraction, width: Fraction) -> Any:
    """A tangent and two chords. exp and powers above 1 are convex, and the rest concave."""
    kind, x, y = curve
    step = width if kind == "exp" else width * at
    (low, high), *beside = (
        _ends(apply(kind, [own]) if isinstance(kind, str) else apply("^", [own, kind]))
        for own in (at, at - step, at + step)
    )
    is_convex = kind == "exp" or (isinstance(kind, Fraction) and kind > 1)
    facts = [z3.Implies(x >= at, y >= low), z3.Implies(x <= at, y <= high)]
    if kind in ("exp", "log"):
        facts.append(y >= low * (1 + x - at) if is_convex else y <= high + (x - at) / at)
    for direction, (other_low, other_high) in zip((-1, 1), beside, strict=True):
        part = (x - at) / (direction * step)
        chord = y <= high + (other_high - high) * part if is_convex else y >= low + (other_low - low) * part
        facts.append(z3.Implies(z3.And(part >= 0, part <= 1), chord))
    return z3.And(facts)


def _fraction(model: Any, term: Any) -> Fraction:
    value = model.eval(term, model_completion=True)
    if z3.is_algebraic_value(value):
        value = value.approx(12)
    return Fraction(value.as_fraction()) if z3.is_rational_value(value) else Fraction(0)


def _by_inverse(model: Any, curves: Iterable[_Curve], symbols: Sequence[str]) -> dict[str, Fraction]:
    """Guesses: the values of symbols that would give their exponentials the model's values."""
    guesses = {}
    for kind, x, y in curves:
        for sign in (1, -1) if kind == "exp" else ():
            if (name := str(z3.simplify(sign * x))) in symbols and (value := _fraction(model, y)) > 0:
                guesses[name] = sign * Fraction(math.log(value.numerator) - math.log(value.denominator))
    return guesses


def _meets(point: Point, conditions: Sequence[Condition]) -> bool:
    try:
        values = ((point.value(polynomial), signs) for polynomial, signs in conditions)
        return all((value > 0) - (value < 0) in signs for value, signs in values)
    except InputError:
        return False


def search(conditions: Sequence[Condition], symbols: Sequence[str]) -> tuple[bool, Point | None]:
    """Whether the conditions may hold together, and a rational point at which they do, if one is found."""
    joined: dict[Formula, Signs] = {}  # z3 does far better with an equation than with its two halves
    for polynomial, signs in conditions:
        joined[polynomial] = joined.get(polynomial, signs) & signs
    if not all(joined.values()):
        return False, None
    conditions = list(starmap(Condition, joined.items()))
    encodings = [_encoding(polynomial) for polynomial, _ in conditions]
    by_name = {name: own for encoding in encodings for name, own in encoding.curves.items()}
    inverses = {name: own for encoding in encodings for name, own in encoding.inverses.items()}
    curves = by_name.values()
    wanted = [*map(_holds, conditions), *(_monotonicity(a, b) for a, b in combinations(curves, 2) if a[0] == b[0])]
    wanted += [own for name, own in inverses.items() if name.removesuffix("(-1)") + "(1)" in by_name]
    # On a curve there is seldom a rational point to close in on.
    is_on_curve = any(signs == {0} and _encoding(polynomial).curves for polynomial, signs in conditions)
    for refinement in range(1, (3 if is_on_curve else REFINEMENTS) + 1):
        # A solver that is asked twice turns incremental, and is then incomplete for polynomials.
        solver = z3.SolverFor("QF_NRA")
        solver.set(timeout=MILLISECONDS if refinement == 1 else MILLISECONDS // 10)
        solver.add(*wanted)
        if (verdict := solver.check()) == z3.unsat:
            return False, None
        if verdict != z3.sat and refinement > 1:
            break
        if verdict != z3.sat:
            curved = " and ".join(str(condition) for condition in conditions[-2:])
            raise Undecided(
                f"the conditions are not linear, and it is undecided whether {brief(curved, 160)} can hold with the"
                " others. Give some symbols values with --set."
            )
        model = solver.model()
        exact = {name: _fraction(model, z3.Real(name)) for name in symbols}
        for values, digits in product((exact, exact | _by_inverse(model, curves, symbols)), (0, 1, 2, 4, 8, None)):
            point = Point({k: v if digits is None else v.limit_denominator(10**digits) for k, v in values.items()})
            if _meets(point, conditions):
                return True, point
        places = [(curve, _fraction(model, curve[1]).limit_denominator(4**refinement * 100)) for curve in curves]
        places = [
            (curve, at) for curve, at in places if (abs(at) < _MAX_ARGUMENT_OF_EXP if curve[0] == "exp" else at > 0)
        ]
        if not places:
            break
        wanted += [_bounds_near(curve, at, Fraction(1, 2**refinement)) for curve, at in places]
    return True, None
