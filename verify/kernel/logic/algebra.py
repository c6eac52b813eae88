"""Normal forms: a term as a reduced quotient of polynomials in its symbols, logarithms, roots and the like."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from math import comb
from typing import NamedTuple, Union

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from verify.exact.balls import tick, to_fmpq, to_fraction
from verify.kernel.logic.terms import CHOICES, RELATIONS, Open, Term, apply, subterms, whole_number

Polynomial = fmpq_mpoly
# ("and" or "or", parts), or (a relation, the Ratio that has it to 0)
Condition = tuple[str, Union["Ratio", list["Condition"]]]

MAX_DEGREE, MAX_TERMS, MAX_ROOT = 1000, 200_000, 12
# On the words of arithmetic in one product, and the bits in one result, so that no step takes over a second or so.
MAX_WORK, MAX_BITS = 50_000_000, 100_000_000


def _bits(polynomial: Polynomial) -> int:
    """Of its longest coefficient."""
    return max((c.height_bits() for c in polynomial.coeffs()), default=0)


def _need_room(degree: int, terms: int, bits: int, products: int = 0) -> None:
    tick()
    if degree > MAX_DEGREE or terms > MAX_TERMS or terms * bits > MAX_BITS or products * (5 + bits // 64) > MAX_WORK:
        raise Open("the polynomials grow too large")


def _product(a: Polynomial, b: Polynomial) -> Polynomial:
    if a.is_one() or b.is_one():
        return a * b
    _need_room(0, 0, bits := _bits(a) + _bits(b), len(a) * len(b))
    result = a * b
    _need_room(int(result.total_degree()), len(result), bits)
    return result


class Ratio:
    """A quotient by 0 is 0: a step that divides shows first that the divisor is not 0."""

    def __init__(self, top: Polynomial, bottom: Polynomial) -> None:
        if bottom.is_zero():
            top, bottom = bottom, bottom + 1
        elif not bottom.is_one():
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        self.top, self.bottom = top, bottom

    def _lifted(self, other: "Ratio | Fraction | int") -> "Ratio":
        if isinstance(other, Ratio):
            return other
        ring = self.top.context()
        return Ratio(ring.constant(to_fmpq(other)), ring.constant(1))

    def __add__(self, other: "Ratio | Fraction | int") -> "Ratio":
        other = self._lifted(other)
        if self.bottom == other.bottom:
            return Ratio(self.top + other.top, self.bottom)
        top = _product(self.top, other.bottom) + _product(other.top, self.bottom)
        return Ratio(top, _product(self.bottom, other.bottom))

    def __sub__(self, other: "Ratio | Fraction | int") -> "Ratio":
        return self + self._lifted(other) * -1

    def __mul__(self, other: "Ratio | Fraction | int") -> "Ratio":
        other = self._lifted(other)
        return Ratio(_product(self.top, other.top), _product(self.bottom, other.bottom))

    def __pow__(self, exponent: int) -> "Ratio":
        size, length = abs(exponent), max(len(self.top), len(self.bottom))
        degree = max(int(self.top.total_degree()), int(self.bottom.total_degree()), 1)
        used = sum(a > 0 or b > 0 for a, b in zip(self.top.degrees(), self.bottom.degrees(), strict=True))
        bits = size * (max(_bits(self.top), _bits(self.bottom)) + length.bit_length())
        _need_room(size * degree, 0, 0)
        _need_room(0, min(comb(size + length, size), comb(size * degree + used, used)), bits)
        top, bottom = self.top**size, self.bottom**size
        return Ratio(top, bottom) if exponent >= 0 else Ratio(bottom, top)

    def __repr__(self) -> str:
        return f"({self.top})/({self.bottom})"

    def constant(self) -> Fraction | None:
        if not (self.top.is_constant() and self.bottom.is_constant()):
            return None
        return Fraction(0) if self.top.is_zero() else to_fraction(self.top.leading_coefficient())


class Variable(NamedTuple):
    """A variable of the polynomials. `kind` is the head of `term`, or "root", whose last argument is the degree."""

    kind: str
    term: Term
    value: Ratio
    args: tuple[Ratio, ...]


class Algebra:
    def __init__(self, terms: Iterable[Term], opaque: Collection[str] = (), spare: int = 0) -> None:
        """There is room for the atoms of `terms` and `spare` more. Names that start as in `opaque` are not unfolded."""
        self._opaque = tuple(opaque)
        room = sum(map(self._room, subterms(terms, self.hides)))
        self.ring = fmpq_mpoly_ctx.get(("v", room + spare + 1), "degrevlex")
        self.one = Ratio(self.ring.constant(1), self.ring.constant(1))
        self.atoms: list[Variable] = []
        self._by_key: dict[object, Ratio] = {}
        self._forms: dict[Term, Ratio] = {}

    def _room(self, term: Term) -> int:
        if term.head == "^":
            return 2 if whole_number(term.args[1]) is None else 0
        return int(term.head in ("symbol", "log", "exp", *CHOICES) or self.hides(term))

    def hides(self, term: Term) -> bool:
        return term.head == "named" and bool(term.label.startswith(self._opaque))

    def condition(self, formula: Term) -> Condition:
        if formula.head in RELATIONS:
            return formula.head, self.form(formula.args[0])
        return formula.head, list(map(self.condition, formula.args))

    def form(self, term: Term) -> Ratio:
        tick()
        if term not in self._forms:
            self._forms[term] = self._form(term)
        return self._forms[term]

    def _atom(self, kind: str, term: Term, *args: Ratio) -> Ratio:
        key = (kind, repr(args)) if args and kind != "if" else term
        if key not in self._by_key:
            if len(self.atoms) == self.ring.nvars():
                raise Open("there are too many different logarithms and powers")
            self._by_key[key] = Ratio(self.ring.gen(len(self.atoms)), self.one.top)
            self.atoms.append(Variable(kind, term, self._by_key[key], args))
        return self._by_key[key]

    def _form(self, term: Term) -> Ratio:
        head = term.head
        if not term.is_plain:
            raise Open("a floor, a sum or an unknown function has no normal form")
        if head == "number":
            return self.one * term.value
        if head == "symbol" or self.hides(term):
            return self._atom(head, term)
        if head == "if":
            self.condition(term.args[0])
            return self._atom(head, term, *map(self.form, term.args[1:]))
        args = list(map(self.form, term.args))
        first, last = args[0], args[-1]
        if head in ("+", "-"):
            return first + last if head == "+" else first - last
        if head in ("*", "/"):
            return first * (last if head == "*" else last**-1)
        if head == "^":
            exponent = last.constant()
            if exponent is not None and exponent.denominator == 1:
                return first**exponent.numerator
            logarithm = self.form(apply("log", term.args[0]))
            if exponent is not None and exponent.denominator <= MAX_ROOT:
                return self._atom("root", term, first, logarithm, self.one * exponent.denominator) ** exponent.numerator
            return self._atom(head, term, first, logarithm, last)
        if head in ("log", "exp") and first.constant() == int(head == "log"):
            return self.one * int(head == "exp")
        return first if head == "named" else self._atom(head, term, *args)
