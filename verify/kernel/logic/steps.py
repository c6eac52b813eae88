"""One solver step: conditions that cannot all hold, as an SMT-LIB problem in polynomials over the reals.

Each logarithm, exponential and power becomes an unknown. It is a point (u, v) with v = exp(u), and so is any product of
such points. The solver is told only instances of one fact about them, the sign of the error of Padé's approximants:
Q(u) exp(u) - P(u) has the sign of (-1)^n u^(m+n+1), where P has degree m and Q has degree n.
"""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from math import comb, factorial, prod
from typing import Any, NamedTuple

from flint import arb, fmpq

from verify.exact.balls import precision, to_fmpq
from verify.exact.rationals import spell
from verify.exact.relations import COMPARISONS
from verify.kernel.logic.algebra import Algebra, Condition, Polynomial, Ratio, Variable
from verify.kernel.logic.terms import CHOICES, Open, Term, apply, compare, conjuncts, negated, replaced, subterms

MAX_ORDER, MAX_ANCHOR, MAX_FACTORED = 12, 20_000, 2000


class Bound(NamedTuple):
    """Padé's fact of this order, at a product of powers of atoms' points.

    With an `anchor` (c, low, high), where low <= exp(c) <= high, the product is also divided by the point (c, exp(c)).
    """

    powers: tuple[tuple[int, int], ...]
    order: tuple[int, int]
    anchor: tuple[Fraction, ...] = ()


def pade(u: Any, m: int, n: int) -> Any:
    """P(u) of order (m, n). Q(u) is pade(-u, n, m)."""
    return sum((u**k * Fraction(comb(m, k) * factorial(m + n - k), factorial(m + n)) for k in range(1, m + 1)), u**0)


def branches(formulas: Sequence[Term]) -> list[list[Term]]:
    """The cases of the first Min, Max or choice, each with that term resolved. The case comes last."""
    term = next((term for term in subterms(formulas) if term.head in CHOICES), None)
    if term is None:
        return []
    if term.head == "if":
        cases = [(term.args[1], term.args[0]), (term.args[2], negated(term.args[0]))]
    else:
        sign, args = "<" if term.head == "Min" else ">", term.args
        cases = [
            (arg, apply("and", *(compare(arg, sign + "=" * (j > k), args[j]) for j in range(len(args)) if j != k)))
            for k, arg in enumerate(args)
        ]
    return [conjuncts([*replaced(formulas, {term: value}), case]) for value, case in cases]


def _unless_undefined(args: Sequence[Ratio], *conditions: Condition) -> Condition:
    poles = [("==", Ratio(arg.bottom, arg.bottom**0)) for arg in args if not arg.bottom.is_one()]
    return "or", [*poles, ("and", list(conditions))]


def numeral(value: Any) -> str:
    text = spell(abs(int(value.numerator))) + ".0"
    text = text if value.denominator == 1 else f"(/ {text} {spell(int(value.denominator))}.0)"
    return f"(- {text})" if value < 0 else text


def _factored(polynomial: Polynomial) -> tuple[Any, list[tuple[Polynomial, int]]]:
    """A number, and polynomials with their powers."""
    if polynomial.is_constant():
        return polynomial.leading_coefficient(), []
    if polynomial.total_degree() == 1 or len(polynomial) > MAX_FACTORED:
        return polynomial.leading_coefficient(), [(polynomial / polynomial.leading_coefficient(), 1)]
    content, parts = polynomial.factor()
    return content, sorted(parts, key=str)


def _joined(operator: str, parts: Sequence[str], empty: str) -> str:
    return f"({operator} {' '.join(parts)})" if len(parts) > 1 else parts[0] if parts else empty


class Problem:
    """`facts` are the formulas in normal form, and then what defines each atom."""

    def __init__(self, formulas: Sequence[Term], opaque: Collection[str]) -> None:
        self.algebra = Algebra(formulas, opaque)
        self.facts = list(map(self.algebra.condition, formulas))
        self.atoms = self.algebra.atoms
        self.facts += [fact for atom in self.atoms for fact in self._definition(atom)]
        self._floors: dict[int, tuple[Any, bool]] = {}
        self._texts: dict[int | Bound, str] = {}
        for relation, ratio in self.facts:
            if relation in (">", ">=") and ratio.bottom.is_one() and ratio.top.total_degree() == 1:
                (index, slope), *others = [(k, ratio.top.derivative(k)) for k in self.variables(ratio.top)]
                if not others and slope.leading_coefficient() > 0:
                    floor = (-ratio.top.subs({index: 0}) / slope).coeffs() or [fmpq(0)]
                    bound = (floor[0], relation == ">")
                    self._floors[index] = max(self._floors.get(index, bound), bound)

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
            chosen = [("and", [test, ("==", value - arg)]) for test, arg in zip((yes, no), args, strict=True)]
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

    def _plain_sign(self, polynomial: Polynomial) -> int:
        """1 or -1 if the variables' lower bounds alone make the polynomial so, and else 0."""
        used, degrees = self.variables(polynomial), polynomial.degrees()
        if not all(k in self._floors for k in used) or prod(degrees[k] + 1 for k in used if self._floors[k][0]) > 999:
            return 0
        shift = [gen + self._floors[k][0] if k in used else gen for k, gen in enumerate(self.algebra.ring.gens())]
        terms = list(polynomial.compose(*shift).terms())
        signs = {1 if coefficient > 0 else -1 for _, coefficient in terms}
        strict = any(all(self._floors[k][1] for k in used if powers[k]) for powers, _ in terms)
        return signs.pop() if len(signs) == 1 and strict else 0

    def factors(self, relation: str, ratio: Ratio) -> tuple[int, list[Polynomial]]:
        """A sign and polynomials whose product has the relation to 0 where the ratio has."""
        if ratio.top.is_zero():
            return 0, []
        sign, kept = 1, []
        is_simple = ratio.bottom.is_one() and ratio.top.total_degree() == 1
        for polynomial in [ratio.top] if relation in ("==", "!=") else [ratio.top, ratio.bottom]:
            content, parts = _factored(polynomial)
            sign *= 1 if content > 0 else -1
            for part, power in parts:
                if not is_simple and (known := self._plain_sign(part)):
                    sign *= known ** int(power)
                else:
                    kept += [part] * (2 - int(power) % 2)
        return sign, kept

    def _polynomial(self, polynomial: Polynomial) -> str:
        used, terms = self.variables(polynomial), []
        for powers, coefficient in polynomial.terms():
            scale = [] if coefficient == 1 else [numeral(coefficient)]
            terms.append(_joined("*", scale + [f"v{k}" for k in used for _ in range(powers[k])], "1.0"))
        return _joined("+", terms, "0.0")

    def _text(self, condition: Condition) -> str:
        relation, content = condition
        if relation in ("and", "or"):
            neutral, decisive = ("true", "false") if relation == "and" else ("false", "true")
            parts = [part for part in dict.fromkeys(map(self._text, content)) if part != neutral]
            return decisive if decisive in parts else _joined(relation, parts, neutral)
        sign, factors = self.factors(relation, content)
        if not factors:
            return "true" if COMPARISONS[relation](sign, 0) else "false"
        operator = {"==": "=", "!=": "distinct"}.get(relation, relation if sign > 0 else relation.replace(">", "<"))
        return f"({operator} {_joined('*', list(map(self._polynomial, factors)), '1.0')} 0.0)"

    def text(self, item: int | Bound) -> str:
        """A fact, by its index, or a bound."""
        if item not in self._texts:
            self._texts[item] = self._text(self.facts[item] if isinstance(item, int) else self.bound(item))
        return self._texts[item]

    def script(self, facts: Sequence[int], bounds: Sequence[Bound]) -> str:
        """An SMT-LIB problem that has a solution if the formulas have one."""
        assertions = [*map(self.text, facts), *map(self.text, bounds)]
        words = set(" ".join(assertions).replace(")", " ").split())
        lines = [f"(declare-const v{k} Real)" for k in range(len(self.atoms)) if f"v{k}" in words]
        return "\n".join(["(set-logic QF_NRA)", *lines, *(f"(assert {text})" for text in assertions), "(check-sat)"])
