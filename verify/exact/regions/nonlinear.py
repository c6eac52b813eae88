"""Whether conditions that are not linear can hold together, by z3.

Logarithms, exponentials and roots are unknowns that true inequalities hem in, so "no" is certain and "perhaps" is not.
Until a problem is put together, each unknown is spelled as its own text between bars.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product, starmap
from typing import NamedTuple

from verify.base.errors import InputError, brief
from verify.exact import formulas, smt
from verify.exact.balls import Undecided, to_fraction
from verify.exact.evaluation import Point
from verify.exact.formulas import Formula, Number, product_of, terms_of
from verify.exact.monomials import Atom
from verify.exact.operations import apply
from verify.exact.rationals import Rational
from verify.exact.regions.conditions import MAX_DEGREE, Condition, variables
from verify.exact.regions.cones import Signs
from verify.exact.regions.relaxation import ends_of, guesses
from verify.exact.relations import MAX_ROOT
from verify.exact.smt import joined, numeral, relation

# Each of z3's tactics is given so much work in turn. A refinement has the first round only.
ROUNDS = (smt.WORK_PER_SECOND // 10, smt.WORK_PER_SECOND * 3 // 2)
REFINEMENTS = 8
_MAX_ARGUMENT_OF_EXP = 200
_UNKNOWN = re.compile(r"\|[^|]*\|")

Model = Mapping[str, Fraction]


class _Term(NamedTuple):
    """A sum of multiples of products of whole powers, of unknowns and of brackets."""

    parts: tuple[tuple[Fraction, tuple[tuple["_Term | str", int], ...]], ...]

    def __str__(self) -> str:
        return smt.polynomial(
            (times, [str(base) if k > 0 else f"(/ 1.0 {base})" for base, k in powers for _ in range(abs(k))])
            for times, powers in self.parts
        )

    def at(self, model: Model) -> Fraction:
        def power(base: _Term | str, k: int) -> Fraction:
            value = model[base] if isinstance(base, str) else base.at(model)
            return value and value**k

        return sum((times * math.prod(starmap(power, powers)) for times, powers in self.parts), Fraction(0))


class _Curve(NamedTuple):
    """The unknown `y` is an increasing function of `x`: "exp", "log", or a power."""

    kind: str | Fraction
    x: _Term
    y: str


def _same_order(a: object, b: object, c: object, d: object) -> str:
    """That a stands to b as c does to d."""
    return f"(and (= (< {a} {b}) (< {c} {d})) (= (= {a} {b}) (= {c} {d})))"


class _Encoding:
    """`value` is the polynomial as a term, and `facts` and `curves` are about the unknowns in it."""

    def __init__(self, polynomial: Formula) -> None:
        self.facts: list[str] = []
        self.curves: list[_Curve] = []
        self.inverses: dict[str, str] = {}  # for an unknown, its inverse
        self._unknowns: dict[tuple[Atom, Rational], _Term | str] = {}
        self.value = str(self._term(polynomial))

    def _term(self, value: Number) -> _Term:
        terms = sorted(terms_of(value).items())
        return _Term(tuple((to_fraction(c), tuple(starmap(self._power, variables(own)))) for own, c in terms))

    def _power(self, name: tuple[Atom, Rational], times: int) -> tuple[_Term | str, int]:
        atom, exponent = name
        if atom.head == "exp" and atom.symbols and exponent.denominator == 1 and abs(int(exponent)) <= MAX_DEGREE:
            # As powers of one unknown, exp(-3*k) and exp(-5*k) leave z3 nothing to guess.
            name, times = (atom, 1 if exponent > 0 else -1), times * abs(int(exponent))
        if name not in self._unknowns:
            self._unknowns[name] = self._unknown(*name)
        return self._unknowns[name], times

    def _unknown(self, atom: Atom, exponent: Rational) -> _Term | str:
        if exponent == 1 and atom.head in ("symbol", "base"):
            return f"|{atom}|" if atom.head == "symbol" else self._term(formulas.argument_of(atom))
        y = f"|({atom})^({exponent})|"
        if not atom.symbols:
            low, high = map(numeral, ends_of(product_of({atom: exponent})))
            self.facts.append(f"(<= {low} {y} {high})")
        if atom.head == "exp":
            self.curves.append(_Curve("exp", x := self._term(formulas.argument_of(atom) * exponent), y))
            self.facts += [relation(y, ">"), _same_order("0.0", x, "1.0", y)]
            if atom.symbols and exponent == -1:
                self.inverses[f"|({atom})^(1)|"] = y
        elif exponent == 1:
            self.curves.append(_Curve("log", x := self._term(formulas.argument_of(atom)), y))
            self.facts.append(_same_order("1.0", x, "0.0", y))
        else:
            x, root = self._term(product_of({atom: 1 if exponent > 0 else -1})), abs(Fraction(exponent))
            self.curves.append(_Curve(root, x, y))
            self.facts.append(relation(y, ">="))
            if root.denominator <= MAX_ROOT:
                sides = joined("*", [y] * root.denominator), joined("*", [str(x)] * root.numerator)
                self.facts.append(relation(sides[0], "==", sides[1]))
        return y


_encoding = lru_cache(1 << 12)(_Encoding)


@lru_cache(1 << 12)
def _bounds_near(curve: _Curve, at: Fraction, width: Fraction) -> str:
    """A tangent and two chords. exp and powers above 1 are convex, and the rest concave."""
    kind, y, x = curve.kind, curve.y, f"(- {curve.x} {numeral(at)})"
    step = width if kind == "exp" else width * at
    (low, high), *beside = (
        ends_of(apply(kind, [own]) if isinstance(kind, str) else apply("^", [own, kind]))
        for own in (at, at - step, at + step)
    )

    def line(comparison: str, value: Fraction, slope: Fraction | int = 0) -> str:
        return relation(y, comparison, smt.polynomial([(value, []), (slope, [x])]))

    facts = [f"(=> (>= {x} 0.0) {line('>=', low)})", f"(=> (<= {x} 0.0) {line('<=', high)})"]
    if kind in ("exp", "log"):
        facts.append(line(">=", low, low) if kind == "exp" else line("<=", high, 1 / at))
    is_convex = kind == "exp" or (isinstance(kind, Fraction) and kind > 1)
    for run, (other_low, other_high) in zip((-step, step), beside, strict=True):
        chord = line("<=", high, (other_high - high) / run) if is_convex else line(">=", low, (other_low - low) / run)
        start, end = map(numeral, sorted([run, Fraction(0)]))
        facts.append(f"(=> (<= {start} {x} {end}) {chord})")
    return joined("and", facts)


def _solved(facts: Sequence[str], rounds: Sequence[int]) -> tuple[str, Model]:
    numbers: dict[str, int] = {}
    script = smt.script([_UNKNOWN.sub(lambda m: f"v{numbers.setdefault(m[0], len(numbers))}", own) for own in facts])
    verdict, values, _ = smt.ask_in_turn(script, rounds)
    return verdict, defaultdict(Fraction, {name: values[k] for name, k in numbers.items() if k in values})


def _by_inverse(model: Model, curves: Iterable[_Curve], symbols: Sequence[str]) -> dict[str, Fraction]:
    """Guesses: the values of symbols that would give their exponentials the model's values."""
    return {
        name: sign * Fraction(math.log(model[y].numerator) - math.log(model[y].denominator))
        for (kind, x, y), name, sign in product(curves, symbols, (1, -1))
        if kind == "exp" and model[y] > 0 and x.parts == ((Fraction(sign), ((f"|{name}|", 1),)),)
    }


def meets(point: Point, conditions: Sequence[Condition]) -> bool:
    try:
        values = ((point.value(polynomial), signs) for polynomial, signs in conditions)
        return all((value > 0) - (value < 0) in signs for value, signs in values)
    except InputError:
        return False


def rational_near(point: Point, conditions: Sequence[Condition]) -> Point | None:
    """One with few digits that meets the conditions, if there is one."""
    try:
        middle = {name: ends_of(value)[0] if isinstance(value, Formula) else value for name, value in point.items()}
    except Undecided:  # such as exp(-5000)
        return None
    rounded = (
        Point({k: v if digits is None else v.limit_denominator(10**digits) for k, v in middle.items()})
        for digits in (0, 1, 2, 4, 8, None)
    )
    return next((own for own in rounded if meets(own, conditions)), None)


def search(conditions: Sequence[Condition], symbols: Sequence[str]) -> tuple[bool, Point | None]:
    """Whether the conditions may hold together, and a point at which they do, if one is found."""
    united: dict[Formula, Signs] = {}  # z3 does far better with an equation than with its two halves
    for polynomial, signs in conditions:
        united[polynomial] = united.get(polynomial, signs) & signs
    if not all(united.values()):
        return False, None
    conditions = list(starmap(Condition, united.items()))
    encodings = list(map(_encoding, united))
    curves = {curve.y: curve for encoding in encodings for curve in encoding.curves}
    if curves:
        if (points := guesses(conditions, symbols)) is None:
            return False, None
        if point := next((own for own in points if meets(own, conditions)), None):
            return True, point
    facts = [relation(own.value, wanted.comparison) for own, wanted in zip(encodings, conditions, strict=True)]
    facts += dict.fromkeys(fact for own in encodings for fact in own.facts)
    facts += [_same_order(a.x, b.x, a.y, b.y) for a, b in combinations(curves.values(), 2) if a.kind == b.kind]
    facts += [f"(= (* {y} {z}) 1.0)" for own in encodings for y, z in own.inverses.items() if y in curves]
    # On a curve there is seldom a rational point to close in on.
    is_on_curve = any(signs == {0} and _encoding(polynomial).curves for polynomial, signs in conditions)
    for refinement in range(1, (3 if is_on_curve else REFINEMENTS) + 1):
        verdict, model = _solved(facts, ROUNDS if refinement == 1 else ROUNDS[:1])
        if verdict == smt.UNSAT:
            return False, None
        if verdict != smt.SAT and refinement > 1:
            break
        if verdict != smt.SAT:
            curved = " and ".join(str(condition) for condition in conditions[-2:])
            raise Undecided(
                f"the conditions are not linear, and it is undecided whether {brief(curved, 160)} can hold with the"
                " others. Give some symbols values with --set."
            )
        exact = {name: model[f"|{name}|"] for name in symbols}
        guessed = exact | _by_inverse(model, curves.values(), symbols)
        for values in (exact, guessed):
            if point := rational_near(Point(values), conditions):
                return True, point
        places = [(curve, curve.x.at(model).limit_denominator(4**refinement * 100)) for curve in curves.values()]
        places = [(own, at) for own, at in places if (abs(at) < _MAX_ARGUMENT_OF_EXP if own.kind == "exp" else at > 0)]
        if not places:
            break
        facts += [_bounds_near(curve, at, Fraction(1, 2**refinement)) for curve, at in places]
    return True, None
