"""Exact arithmetic with logarithms, roots and symbols, fast enough for geometry.

A value is an fmpq, or a `Real`: a ratio of polynomials in *atoms* such as log(10). A polynomial that is identically
zero is zero whatever the atoms are, and a ball decides the sign of any other. So no comparison is ever a guess.
"""

from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import total_ordering
from math import gcd, lcm
from typing import Any

import flint
from flint import arb, fmpq

from verify.base.errors import InputError, brief
from verify.exact.atoms import atoms_in, coprime_base, fold, is_atom, over_base, radicand
from verify.exact.balls import PRECISIONS, Ball, Undecided, precision
from verify.exact.expressions import ARITHMETIC, Apply, Tree, differences, parse, symbols_in

Exact = Any  # an fmpq or a Real


def _carry_on() -> None:
    pass


class Field:
    """The numbers that arithmetic can make from the atoms in these expressions and relations."""

    def __init__(self, texts: Iterable[str], relations: Iterable[str] = ()) -> None:
        trees = list(map(parse, dict.fromkeys(texts)))
        trees += [difference for difference, _ in differences(relations)]
        trees = list(map(fold, trees))
        self._base = coprime_base(trees)
        atoms = dict.fromkeys(atom for tree in trees for atom in atoms_in(over_base(tree, self._base)))
        self.atoms = list(atoms)
        self.ring = flint.fmpq_mpoly_ctx.get([f"t{k}" for k in range(len(atoms) or 1)], "lex")
        self._balls: dict[tuple[int, int], Ball] = {}
        # t^q = b for each atom t = b^(1/q)
        self.relations = [
            self.ring.gen(index) ** atom.args[1].denominator - int(number)
            for index, atom in enumerate(self.atoms)
            if isinstance(atom, Apply)
            and (number := radicand(atom))
            and atom.head == "^"
            and isinstance(atom.args[1], Fraction)
        ]
        # Called at each costly operation, so that a search can be stopped on time by raising.
        self.tick: Callable[[], None] = _carry_on

    def read(self, text: str) -> Exact:
        return self.value(parse(text))

    def value(self, tree: Tree) -> Exact:
        return self._value(over_base(fold(tree), self._base))

    def _value(self, tree: Tree) -> Exact:
        if isinstance(tree, Fraction):
            return fmpq(tree.numerator, tree.denominator)
        if isinstance(tree, str) or is_atom(tree):
            if tree not in self.atoms:
                raise InputError("an expression has a symbol, logarithm, exponential or root that the problem lacks")
            return Real(self, self.ring.gen(self.atoms.index(tree)), self.ring.constant(1))
        args = list(map(self._value, tree.args))
        if tree.head in ("Min", "Max"):
            return min(args) if tree.head == "Min" else max(args)
        if tree.head in ARITHMETIC:
            return ARITHMETIC[tree.head](*args)
        if tree.head == "/":
            return args[0] * self._inverse(args[1], tree.args[1])
        base, result = args[0] if args[1] >= 0 else self._inverse(args[0], tree.args[0]), fmpq(1)
        for _ in range(abs(int(args[1]))):
            result *= base
        return result

    def _inverse(self, value: Exact, tree: Tree) -> Exact:
        if is_zero(value) or (not symbols_in(tree) and value == 0):
            raise InputError("division by zero")
        return 1 / value

    def _arguments(self, atom: Tree) -> list[Exact]:
        return list(map(self._value, atom.args)) if isinstance(atom, Apply) else []

    def atom_text(self, index: int) -> str:
        atom = self.atoms[index]
        args = list(map(str, self._arguments(atom)))
        if not isinstance(atom, Apply):
            return str(atom)
        if atom.head == "^":
            return f"sqrt({args[0]})" if args[1] == "1/2" else f"(({args[0]})**({args[1]}))"
        return f"{atom.head}({', '.join(args)})"

    def atom_ball(self, index: int) -> Ball:
        """At the current precision. A symbol, or an atom that is not real, is an indeterminate ball."""
        if (key := (index, flint.ctx.prec)) not in self._balls:
            atom = self.atoms[index]
            args = [value.rough() if isinstance(value, Real) else arb(value) for value in self._arguments(atom)]
            head = atom.head if isinstance(atom, Apply) else ""
            if head == "^":
                self._balls[key] = args[0] ** args[1]
            else:
                self._balls[key] = getattr(args[0], head)() if head in ("log", "exp") else arb("nan")
        return self._balls[key]

    def has_symbols(self, value: Exact) -> bool:
        degrees = zip(value.top.degrees(), value.bottom.degrees(), strict=True) if isinstance(value, Real) else ()
        return any(any(own) and symbols_in(atom) for own, atom in zip(degrees, self.atoms, strict=False))


@total_ordering
class Real:
    """top / bottom in lowest terms, with bottom monic. It is never a constant."""

    __slots__ = ("bottom", "field", "top")

    def __init__(self, field: Field, top: Any, bottom: Any) -> None:
        self.field, self.top, self.bottom = field, top, bottom

    def _make(self, top: Any, bottom: Any) -> Exact:
        self.field.tick()
        for relation in self.field.relations:
            top, bottom = top % relation, bottom % relation
        if not bottom.is_one():
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
            lead = bottom.leading_coefficient()
            top, bottom = top / lead, bottom / lead
        if top.is_constant() and bottom.is_constant():
            return fmpq(0) if top.is_zero() else top.leading_coefficient()
        return Real(self.field, top, bottom)

    def __add__(self, other: Exact) -> Exact:
        if not isinstance(other, Real):
            return Real(self.field, self.top + self.bottom * other, self.bottom)
        # Cancelling first keeps the polynomials small, and with many atoms that decides the time.
        shared = self.bottom.gcd(other.bottom)
        mine, theirs = self.bottom / shared, other.bottom / shared
        return self._make(self.top * theirs + other.top * mine, self.bottom * theirs)

    def __mul__(self, other: Exact) -> Exact:
        if not isinstance(other, Real):
            return Real(self.field, self.top * other, self.bottom) if other else fmpq(0)
        first, second = self.top.gcd(other.bottom), other.top.gcd(self.bottom)
        return self._make((self.top / first) * (other.top / second), (self.bottom / second) * (other.bottom / first))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Exact:
        return Real(self.field, -self.top, self.bottom)

    def __abs__(self) -> Exact:
        return -self if self < 0 else self

    def __sub__(self, other: Exact) -> Exact:
        return self + -other

    def __rsub__(self, other: Exact) -> Exact:
        return -self + other

    def __truediv__(self, other: Exact) -> Exact:
        return self * (fmpq(1) / other)

    def __rtruediv__(self, other: Exact) -> Exact:
        return self._make(self.bottom * other, self.top)

    def __lt__(self, other: Exact) -> bool:
        return sign(self - other) < 0

    def __gt__(self, other: Exact) -> bool:
        return sign(self - other) > 0

    def __le__(self, other: Exact) -> bool:
        return sign(self - other) <= 0

    def __eq__(self, other: object) -> bool:
        return sign(self - other) == 0

    def __bool__(self) -> bool:
        return sign(self) != 0

    def rough(self) -> Ball:
        """A ball at the current precision, which cancellation may have made wide."""
        parts = []
        for polynomial in (self.top, self.bottom):
            total = arb(0)
            for powers, coefficient in polynomial.terms():
                self.field.tick()
                term = arb(coefficient)
                for index, power in enumerate(powers):
                    if power:
                        term *= self.field.atom_ball(index) ** power
                total += term
            parts.append(total)
        return parts[0] / parts[1]

    def __repr__(self) -> str:
        coefficients = [*self.top.coeffs(), *self.bottom.coeffs()]
        whole = fmpq(lcm(*(int(c.q) for c in coefficients)), gcd(*(int(c.p) for c in coefficients)))
        top, bottom = (self._spelled(part * whole) for part in (self.top, self.bottom))
        if bottom == "1":
            return top
        return f"{f'({top})' if ' ' in top else top}/{bottom if bottom.isalnum() else f'({bottom})'}"

    def _spelled(self, polynomial: Any) -> str:
        terms = []
        for powers, coefficient in polynomial.terms():
            factors = [self.field.atom_text(k) + f"**{p}" * (p > 1) for k, p in enumerate(powers) if p]
            numbers = [str(abs(coefficient))] * (abs(coefficient) != 1 or not factors)
            terms.append(("- " if coefficient < 0 else "+ ") + "*".join(numbers + factors))
        first, *rest = terms
        return " ".join([first.replace("+ ", "", 1) if first[0] == "+" else "-" + first[2:], *rest])


def is_zero(value: Exact) -> bool:
    """Whether the value is zero as a formula. Unlike `== 0`, this may be asked of one with symbols."""
    return not isinstance(value, Real) and value == 0


def sign(value: Exact) -> int:
    if not isinstance(value, Real):
        return int(value > 0) - int(value < 0)
    for bits in PRECISIONS:
        with precision(bits):
            ball = value.rough()
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
    raise Undecided(f"it is undecided whether {brief(value)} is zero; write the payoffs more simply")


def ball(value: Exact) -> Ball:
    """A ball whose radius is small beside its value, at the current precision."""
    if not isinstance(value, Real):
        return arb(value)
    wanted = flint.ctx.prec
    if value == 0:
        return arb(0)
    bits = 2 * wanted
    while True:
        with precision(bits):
            result = value.rough()
        if result.rel_accuracy_bits() >= wanted:
            return +result
        bits *= 2


def rounded(value: Exact, digits: int, up: bool = False) -> str:
    """A decimal of so many significant digits that is at most the positive `value`, or with `up` at least it."""
    with precision(64):
        exponent = int((ball(value).log() / arb(10).log()).mid().floor().unique_fmpz())
    exponent += (value >= fmpq(10) ** (exponent + 1)) - (value < fmpq(10) ** exponent)
    places = digits - 1 - exponent
    whole = -floor(-value * fmpq(10) ** places) if up else floor(value * fmpq(10) ** places)
    while whole % 10 == 0 and places > 0:
        whole, places = whole // 10, places - 1
    return str(Decimal(f"{whole}e{-places}")).lower()


def floor(value: Exact) -> int:
    if not isinstance(value, Real):
        return int(fmpq(value).floor())
    with precision(256):
        guess = int(ball(value).mid().floor().unique_fmpz())
    return guess + (value >= guess + 1) - (value < guess)


def to_float(value: Exact) -> float:
    with precision(64):
        return float(ball(value))
