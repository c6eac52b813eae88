"""Formulas for geometry, which divides again and again.

A `Quotient` is a formula that is held as a ratio of python-flint's polynomials in a fixed list of variables, such as
log(10), so that common factors cancel. Rationals are fmpq here. Signs come from the decider that all formulas share.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Union, cast

from flint import arb, ctx, fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from verify.base.errors import InputError
from verify.exact import formulas, signs, written
from verify.exact.balls import to_fmpq
from verify.exact.coprime import coprime_base, over_base
from verify.exact.expressions import ARITHMETIC, Apply, NotReal, Tree, no_floor, parse, symbols_in
from verify.exact.formulas import Formula
from verify.exact.monomials import Terms

Element = Union[fmpq, "Quotient"]  # of a field

MAX_POWER, _PAIRS_PER_TERM, _BITS_PER_TERM = 64, 5_000, 512
_RATIONAL = (fmpq, int, fmpz)
_tidied = lru_cache(1 << 10)(written.tidied)


def _folded(tree: Tree) -> Tree:
    """With its rational parts worked out, and each choice among numbers made."""
    if not isinstance(tree, Apply):
        return tree
    tree = Apply(tree.head, tuple(map(_folded, tree.args)))
    if tree.head in ("Min", "Max") and not symbols_in(tree):
        return (min if tree.head == "Min" else max)(tree.args, key=lambda arg: _tidied(arg)[1])
    if tree.head == "floor" and symbols_in(tree):
        no_floor(symbols_in(tree))
    is_plain = _is_variable(tree) or all(isinstance(arg, Fraction) for arg in tree.args)
    return _tidied(tree)[0] if is_plain else tree


def _is_variable(tree: Tree) -> bool:
    """Whether arithmetic cannot open it up."""
    match tree:
        case Apply("^", (_, Fraction() as power)):
            return power.denominator != 1 or abs(power) > MAX_POWER
        case Apply(head, _):
            return head not in (*ARITHMETIC, "/")
    return isinstance(tree, str)


def _variables(tree: Tree) -> Iterator[Tree]:
    """Those with symbols inside another count too, and come first."""
    for arg in tree.args if isinstance(tree, Apply) else ():
        yield from filter(symbols_in, _variables(arg)) if _is_variable(tree) else _variables(arg)
    if _is_variable(tree):
        yield tree


def _radical(tree: Tree) -> tuple[Fraction, Fraction | None] | None:
    """The rational of which the tree is a small power, and that power, or None for the logarithm."""
    match tree:
        case Apply("log", (Fraction() as number,)):
            return number, None
        case Apply("sqrt", (Fraction() as number,)):
            return number, Fraction(1, 2)
        case Apply("^", (Fraction() as number, Fraction() as power)):
            return (number, power) if max(abs(power.numerator), power.denominator) <= MAX_POWER else None
    return None


def _root(number: int, degree: int) -> Tree:
    return Apply("sqrt", (Fraction(number),)) if degree == 2 else Apply("^", (Fraction(number), Fraction(1, degree)))


class Field:
    """The numbers that arithmetic can make from the variables in these expressions, parsed or not."""

    def __init__(self, texts: Iterable[str | Tree]) -> None:
        given = [parse(own) if isinstance(own, str) else own for own in dict.fromkeys(texts)]
        trees = list(map(_folded, given))
        radicals = filter(None, (_radical(own) for tree in trees for own in _variables(tree)))
        self._base = coprime_base(part for number, _ in radicals for part in number.as_integer_ratio())
        self.atoms: list[Tree] = []
        self.formulas: list[Formula] = []
        for tree in trees:
            for own in _variables(self._over_base(tree)):
                if isinstance(value := _tidied(own)[1], Formula) and self._place(value) is None:
                    self.atoms.append(own)
                    self.formulas.append(value)
        self.ring = fmpq_mpoly_ctx.get([f"t{k}" for k in range(len(self.atoms) or 1)], "lex")
        self._values: dict[Tree, Element] = {}
        self._balls: dict[int, list[arb]] = {}
        # t^q = b for each variable t = b^(1/q)
        self.relations = [
            self.ring.gen(index) ** radical[1].denominator - int(radical[0])
            for index, radical in enumerate(map(_radical, self.atoms))
            if radical and radical[1]
        ]
        self.is_symbolic = any(formula.symbols for formula in self.formulas)
        # Told the terms and the operands of each costly operation, so that a search can stop before it: flint cannot.
        self.tick: Callable[..., None] = lambda *_: None

    def _place(self, value: Formula) -> int | None:
        return next((k for k, own in enumerate(self.formulas) if own.terms == value.terms), None)

    def _over_base(self, tree: Tree) -> Tree:
        """With log(6) as log(2) + log(3) where those occur too, and likewise roots. log(100) alone is one variable."""
        if not isinstance(tree, Apply):
            return tree
        if (radical := _radical(tree)) is None:
            return tree if _is_variable(tree) else Apply(tree.head, tuple(map(self._over_base, tree.args)))
        number, power = radical
        result: Tree = Fraction(0 if power is None else 1)
        for part, direction in ((number.numerator, 1), (number.denominator, -1)):
            for factor, times in over_base(part, self._base):
                if power is None:
                    term = Apply("*", (Fraction(direction * times), Apply("log", (Fraction(factor),))))
                    result = Apply("+", (result, term))
                else:
                    whole, left = divmod(direction * times * power.numerator, power.denominator)
                    root = Apply("^", (_root(factor, power.denominator), Fraction(left))) if left else Fraction(1)
                    result = Apply("*", (result, Apply("*", (Fraction(factor) ** whole, root))))
        return result

    def read(self, text: str, any_length: bool = False) -> Element:
        return self.value(parse(text, any_length))

    def value(self, tree: Tree) -> Element:
        return self._value(self._over_base(_folded(tree)))

    def _value(self, tree: Tree) -> Element:
        if isinstance(tree, Fraction):
            return to_fmpq(tree)
        if isinstance(tree, str) or _is_variable(tree):
            if tree not in self._values:
                self._values[tree] = self._variable(tree)
            return self._values[tree]
        first, last = map(self._value, tree.args)
        if tree.head in ARITHMETIC:
            return ARITHMETIC[tree.head](first, last)
        if tree.head == "/":
            return first * _inverse(last)
        return math.prod([first if last >= 0 else _inverse(first)] * abs(int(cast(fmpq, last).p)), start=fmpq(1))

    def _variable(self, tree: Tree) -> Element:
        if isinstance(value := _tidied(tree)[1], Fraction):
            return to_fmpq(value)
        if (place := self._place(value)) is None:
            raise InputError("an expression has a symbol, logarithm, exponential or root that the problem lacks")
        return Quotient(self, self.ring.gen(place), self.ring.constant(1))

    def enclose(self, polynomial: fmpq_mpoly) -> arb:
        if ctx.prec not in self._balls:
            self._balls[ctx.prec] = [formula.enclosure() for formula in self.formulas]
        total, balls = arb(0), self._balls[ctx.prec]
        for powers, coefficient in polynomial.terms():
            self.tick(1 + ctx.prec // _BITS_PER_TERM)
            total += math.prod((balls[k] ** power for k, power in enumerate(powers) if power), start=arb(coefficient))
        return total

    def formula(self, polynomial: fmpq_mpoly) -> formulas.Value:
        parts = []
        for powers, coefficient in polynomial.terms():
            self.tick(1)
            factors = (formulas.power(self.formulas[k], int(power)) for k, power in enumerate(powers) if power)
            parts.append((coefficient, math.prod(factors, start=Fraction(1))))
        return formulas.combination(parts)

    def spell(self, polynomial: fmpq_mpoly) -> str:
        names = [written.spell_tree(atom, written.ATOM) for atom in self.atoms]
        words = []
        for powers, coefficient in polynomial.terms():
            factors = [names[k] if power == 1 else f"{names[k]}**{power}" for k, power in enumerate(powers) if power]
            numbers = [] if abs(coefficient) == 1 and factors else [str(abs(coefficient))]
            words += ["-" if coefficient < 0 else "+", "*".join(numbers + factors)]
        return words[0].strip("+") + " ".join(words[1:])


class Quotient(Formula):
    """top / bottom in lowest terms, with bottom monic. With a formula from outside its field it acts as any other."""

    def __init__(self, field: Field, top: fmpq_mpoly, bottom: fmpq_mpoly) -> None:
        self.field, self.top, self.bottom = field, top, bottom
        self._balls: dict[int, arb] = {}

    @property
    def terms(self) -> Terms:  # type: ignore[override]
        return formulas.terms_of(self.field.formula(self.top) / self.field.formula(self.bottom))

    @property
    def symbols(self) -> frozenset[str]:
        if not self.field.is_symbolic:
            return frozenset()
        used = zip(self.field.formulas, self.top.degrees(), self.bottom.degrees(), strict=True)
        return frozenset().union(*(formula.symbols for formula, above, below in used if above or below))

    def enclosure(self) -> arb:
        if ctx.prec not in self._balls:
            self._balls[ctx.prec] = self.field.enclose(self.top) / self.field.enclose(self.bottom)
        return self._balls[ctx.prec]

    def _make(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> Element:
        self.field.tick(len(top) + len(bottom))
        for relation in self.field.relations:
            top, bottom = top % relation, bottom % relation
        if not bottom.is_one():
            top, bottom = top / (common := top.gcd(bottom)), bottom / common
            top, bottom = top / (lead := bottom.leading_coefficient()), bottom / lead
        if top.is_constant() and bottom.is_constant():
            return fmpq(0) if top.is_zero() else top.leading_coefficient()
        return Quotient(self.field, top, bottom)

    def __add__(self, other: Element | int) -> Element:  # type: ignore[override]
        if isinstance(other, _RATIONAL):
            return Quotient(self.field, self.top + self.bottom * other, self.bottom)
        if type(other) is not Quotient or other.field is not self.field:
            return super().__add__(other)  # type: ignore[return-value]
        self.field.tick(len(self.bottom) * len(other.bottom) // _PAIRS_PER_TERM, self.top, other.top)
        shared = self.bottom.gcd(other.bottom)  # cancelling first keeps the polynomials small, which decides the time
        mine, theirs = self.bottom / shared, other.bottom / shared
        return self._make(self.top * theirs + other.top * mine, self.bottom * theirs)

    def __mul__(self, other: Element | int) -> Element:  # type: ignore[override]
        if isinstance(other, _RATIONAL):
            return Quotient(self.field, self.top * other, self.bottom) if other else fmpq(0)
        if type(other) is not Quotient or other.field is not self.field:
            return super().__mul__(other)  # type: ignore[return-value]
        pairs = (len(self.top) + len(self.bottom)) * (len(other.top) + len(other.bottom))
        self.field.tick(pairs // _PAIRS_PER_TERM, self.top, other.top)
        first, second = self.top.gcd(other.bottom), other.top.gcd(self.bottom)
        return self._make((self.top / first) * (other.top / second), (self.bottom / second) * (other.bottom / first))

    __radd__, __rmul__ = __add__, __mul__  # type: ignore[assignment]

    def __neg__(self) -> "Quotient":
        return Quotient(self.field, -self.top, self.bottom)

    def __abs__(self) -> "Quotient":
        return -self if self < 0 else self

    def __sub__(self, other: Element | int) -> Element:  # type: ignore[override]
        return self + -other

    def __rsub__(self, other: Element | int) -> Element:  # type: ignore[override]
        return -self + other

    def __truediv__(self, other: Element | int) -> Element:  # type: ignore[override]
        return self * (fmpq(1) / other)

    def __rtruediv__(self, other: Element | int) -> Element:  # type: ignore[override]
        return self._make(self.bottom, self.top) * other

    def __repr__(self) -> str:
        coefficients = [*self.top.coeffs(), *self.bottom.coeffs()]
        whole = fmpq(math.lcm(*(int(c.q) for c in coefficients)), math.gcd(*(int(c.p) for c in coefficients)))
        top, bottom = (self.field.spell(part * whole) for part in (self.top, self.bottom))
        if bottom == "1":
            return top
        return f"{f'({top})' if ' ' in top else top}/{bottom if bottom.isalnum() else f'({bottom})'}"


def _inverse(value: Element) -> Element:
    if signs.vanishes(value.terms) if isinstance(value, Formula) and value.symbols else value == 0:
        raise NotReal("division by zero")
    return 1 / value
