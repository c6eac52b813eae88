"""One solver step: conditions that cannot all hold, as an SMT-LIB problem in polynomials over the reals.

Each logarithm, exponential and power becomes an unknown. It is a point (u, v) with v = exp(u), and so is any product of
such points. The solver is told only instances of one fact about them, the sign of the error of Padé's approximants:
Q(u) exp(u) - P(u) has the sign of (-1)^n u^(m+n+1), where P has degree m and Q has degree n.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from math import comb, factorial, prod
from typing import NamedTuple, TypeVar

from flint import arb, fmpq

from verify.exact import smt
from verify.exact.balls import precision, tick, to_fmpq
from verify.exact.relations import COMPARISONS
from verify.kernel.logic.algebra import Algebra, Condition, Polynomial, Ratio, Variable
from verify.kernel.logic.terms import Open, Term, negated, subterms

MAX_ORDER, MAX_ANCHOR, MAX_FACTORED, MAX_SPELLED = 12, 20_000, 40_000, 1_000_000
Ring = TypeVar("Ring", Ratio, Fraction)


class Bound(NamedTuple):
    """Padé's fact of this order, at a product of powers of atoms' points.

    With an `anchor` (c, low, high), where low <= exp(c) <= high, the product is also divided by the point (c, exp(c)).
    """

    powers: tuple[tuple[int, int], ...]
    order: tuple[int, int]
    anchor: tuple[Fraction, ...] = ()


class _Floor(NamedTuple):
    """A lower bound of one variable, and the fact that states it."""

    value: fmpq
    is_strict: bool
    fact: int


def pade(u: Ring, m: int, n: int) -> Ring:
    """P(u) of order (m, n). Q(u) is pade(-u, n, m)."""
    return sum((u**k * Fraction(comb(m, k) * factorial(m + n - k), factorial(m + n)) for k in range(1, m + 1)), u**0)


def _unless_undefined(args: Sequence[Ratio], *conditions: Condition) -> Condition:
    poles = [("==", Ratio(arg.bottom, arg.bottom**0)) for arg in args if not arg.bottom.is_one()]
    return "or", [*poles, ("and", list(conditions))]


def _is_linear(ratio: Ratio) -> bool:
    return ratio.bottom.is_one() and ratio.top.total_degree() == 1


def _size(polynomial: Polynomial) -> int:
    return len(polynomial) * int(polynomial.total_degree())


def factored(polynomial: Polynomial) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
    """A number, and polynomials with their powers."""
    if polynomial.is_constant():
        return polynomial.leading_coefficient(), []
    if polynomial.total_degree() == 1 or _size(polynomial) > MAX_FACTORED:
        return polynomial.leading_coefficient(), [(polynomial / polynomial.leading_coefficient(), 1)]
    content, parts = polynomial.factor()
    return content, sorted(parts, key=str)


class Encoding:
    """`facts` are the formulas in normal form, and then what defines each atom, which `definitions` locates."""

    def __init__(self, formulas: Sequence[Term], opaque: Collection[str], unknowns: Sequence[Term] = ()) -> None:
        """The atoms are numbered as they are met, in `unknowns` first."""
        self.algebra = Algebra([*unknowns, *formulas], opaque)
        self.places = [self.variables(form.top * form.bottom) for form in map(self.algebra.form, unknowns)]
        self.facts = list(map(self.algebra.condition, formulas))
        self.atoms = self.algebra.atoms
        self.definitions: dict[tuple[int, int], int] = {}  # from an atom and one of its facts to a place in `facts`
        for index, atom in enumerate(self.atoms):
            for rank, fact in enumerate(self._definition(atom)):
                self.definitions[index, rank] = len(self.facts)
                self.facts.append(fact)
        self._floors: dict[int, _Floor] = {}
        self._texts: dict[int | Bound, tuple[str, set[int]]] = {}
        for place, (relation, ratio) in enumerate(self.facts):
            if relation in (">", ">=") and isinstance(ratio, Ratio) and _is_linear(ratio):
                (index, slope), *others = [(k, ratio.top.derivative(k)) for k in self.variables(ratio.top)]
                if not others and slope.leading_coefficient() > 0:
                    floor = _Floor(
                        ((-ratio.top.subs({index: 0}) / slope).coeffs() or [fmpq(0)])[0], relation == ">", place
                    )
                    self._floors[index] = max(self._floors.get(index, floor), floor)

    @staticmethod
    def variables(polynomial: Polynomial) -> list[int]:
        return [k for k, degree in enumerate(polynomial.degrees()) if degree > 0]

    def _definition(self, atom: Variable) -> Iterator[Condition]:
        """Where an atom is undefined, it is taken to be 1."""
        kind, term, value, args = atom
        if kind == "exp":
            yield ">", value
        elif kind in ("^", "root"):
            base = args[0]
            yield ">=", value
            yield _unless_undefined(args, ("or", [(">=", base * -1), (">", value)]))
            if kind == "root":
                degree = int(args[2].constant() or 0)
                yield _unless_undefined(args, ("or", [(">", base * -1), ("==", value**degree - base)]))
            else:
                yield _unless_undefined(args, ("or", [("!=", base), (">=", args[2] * -1), ("==", value)]))
        elif kind in ("Min", "Max"):
            gaps = [value - arg if kind == "Max" else arg - value for arg in args]
            yield from (_unless_undefined(args, (">=", gap)) for gap in gaps)
            yield _unless_undefined(args, ("or", [("==", gap) for gap in gaps]))
        elif kind == "if":
            yes, no = (self.algebra.condition(test) for test in (term.args[0], negated(term.args[0])))
            chosen: list[Condition] = [
                ("and", [test, ("==", value - arg)]) for test, arg in zip((yes, no), args, strict=True)
            ]
            sides = [self.algebra.form(part.args[0]) for part in subterms(term.args[:1]) if part.head in COMPARISONS]
            yield _unless_undefined([*args, *sides], ("or", chosen))

    def point(self, index: int) -> tuple[Ratio, Ratio, list[Ratio]] | None:
        """The atom as (u, v), with v = exp(u) wherever the listed terms are positive."""
        kind, _, value, args = self.atoms[index]
        if kind in ("exp", "log"):
            return (args[0], value, []) if kind == "exp" else (value, args[0], [args[0]])
        if kind in ("^", "root"):
            return args[1] * (args[2] if kind == "^" else args[2] ** -1), value, [args[0]]
        return None

    def bound(self, bound: Bound) -> Condition:
        tick()
        (m, n), one = bound.order, self.algebra.one
        u, v, excuses, args = one * 0, one, list[Condition](), list[Ratio]()
        for index, power in bound.powers:
            if not 0 <= index < len(self.atoms) or (point := self.point(index)) is None:
                raise Open("a bound is about something that is no logarithm or power")
            u, v = u + point[0] * power, v * point[1] ** power
            excuses += [(">=", positive * -1) for positive in point[2]]
            args += self.atoms[index].args
        if not (0 <= m <= MAX_ORDER and 0 <= n <= MAX_ORDER):
            raise Open("the order of a bound is out of range")
        ends = [Fraction(1)]
        if bound.anchor:
            at, *ends = bound.anchor
            with precision(128 + 2 * min(max(end.numerator, end.denominator).bit_length() for end in ends)):
                centre, low, high = (arb(to_fmpq(value)) for value in bound.anchor)
                if not (abs(at) <= MAX_ANCHOR and 0 < low <= centre.exp() <= high):
                    raise Open("a bound rests on a wrong value of exp")
            u = u - at
        # The error is monotone in exp(c), so what holds of it holds at one of the ends.
        errors = [(pade(u * -1, n, m) * v - pade(u, m, n) * end) * (-1) ** n for end in ends]

        def error_is(relation: str, sign: int) -> list[Condition]:
            return [(relation, error * sign) for error in errors]

        clauses = [
            [(">=", u * -1), *error_is(">", 1)],
            [(">=", u), *error_is(">", (-1) ** (m + n + 1))],
            [("!=", u), *error_is(">=", 1)],
            [("!=", u), *error_is(">=", -1)],
        ]
        return _unless_undefined(args, ("or", [*excuses, ("and", [("or", clause) for clause in clauses])]))

    def _plain_sign(self, polynomial: Polynomial, support: set[int]) -> int:
        """1 or -1 if the variables' lower bounds alone make the polynomial so, which adds them to `support`. Else 0."""
        used, degrees = self.variables(polynomial), polynomial.degrees()
        floors = {k: self._floors[k] for k in used if k in self._floors}
        sizes = [int(degrees[k]) + 1 for k, floor in floors.items() if floor.value]
        growth = prod(sizes)
        if len(floors) < len(used) or growth > 999 or growth * len(polynomial) > MAX_SPELLED:
            return 0
        shift = [gen + floors[k].value if k in used else gen for k, gen in enumerate(self.algebra.ring.gens())]
        terms = list(polynomial.compose(*shift).terms())
        signs = {1 if coefficient > 0 else -1 for _, coefficient in terms}
        if len(signs) > 1 or not any(all(floors[k].is_strict for k in used if powers[k]) for powers, _ in terms):
            return 0
        support.update(floor.fact for floor in floors.values())
        return signs.pop()

    def _factors(self, relation: str, ratio: Ratio, support: set[int]) -> tuple[int, list[Polynomial]]:
        """A sign and polynomials whose product has the relation to 0 where the ratio has."""
        if ratio.top.is_zero():
            return 0, []
        sign, kept = 1, []
        for polynomial in [ratio.top] if relation in ("==", "!=") else [ratio.top, ratio.bottom]:
            tick()
            if _size(polynomial) > MAX_SPELLED:
                raise Open("the polynomials grow too large")
            content, parts = factored(polynomial)
            sign *= 1 if content > 0 else -1
            for part, power in parts:
                if not _is_linear(ratio) and (known := self._plain_sign(part, support)):
                    sign *= known ** int(power)
                else:
                    kept += [part] if power % 2 else [part, part]
        return sign, kept

    def _polynomial(self, polynomial: Polynomial) -> str:
        used = self.variables(polynomial)
        return smt.polynomial(
            (c, [f"v{k}" for k in used for _ in range(powers[k])]) for powers, c in polynomial.terms()
        )

    def _text(self, condition: Condition, support: set[int]) -> str:
        relation, content = condition
        if isinstance(content, list):
            neutral, decisive = ("true", "false") if relation == "and" else ("false", "true")
            parts = [part for part in dict.fromkeys(self._text(own, support) for own in content) if part != neutral]
            return decisive if decisive in parts else smt.joined(relation, parts)
        sign, factors = self._factors(relation, content, support)
        if not factors:
            return "true" if COMPARISONS[relation](sign, 0) else "false"
        product = smt.joined("*", list(map(self._polynomial, factors)))
        return smt.relation(product, relation if sign > 0 else relation.replace(">", "<"))

    def _spelled(self, item: int | Bound) -> tuple[str, set[int]]:
        if item not in self._texts:
            support: set[int] = set()
            text = self._text(self.bound(item) if isinstance(item, Bound) else self.facts[item], support)
            self._texts[item] = text, support
        return self._texts[item]

    def text(self, item: int | Bound) -> str:
        """A fact, by its place, or a bound. It is true wherever the formulas hold."""
        return self._spelled(item)[0]

    def support(self, items: Iterable[int | Bound]) -> set[int]:
        """The facts by which the texts of these were simplified."""
        return set().union(*(self._spelled(item)[1] for item in items))

    def script(self, items: Iterable[int | Bound]) -> str:
        """An SMT-LIB problem that has a solution if the formulas have one."""
        return smt.script(list(map(self.text, items)))
