"""What a term looks like: its factors, its roots, and its signs at sample points. All of it only guides the search."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import islice
from math import comb

from flint import arb

from verify.exact.balls import precision, tick, to_fmpq, to_fraction
from verify.exact.expressions import ARITHMETIC
from verify.kernel.logic.algebra import Algebra, Polynomial
from verify.kernel.logic.steps import Encoding, factored
from verify.kernel.logic.terms import ONE, ZERO, Open, Term, apply, number, subterms, symbol, whole_number
from verify.search.prover.points import Space

POINTS, DRAWS, MAX_WRITTEN, HIGH_POWER = 60, 1200, 60, 10
Balls = dict[Term, arb]


def is_curved(term: Term) -> bool:
    return term.head in ("log", "exp") or (term.head == "^" and whole_number(term.args[1]) is None)


def is_raised(term: Term) -> bool:
    """Whether it is a curve, or at least the cube of more than a symbol."""
    whole = whole_number(term.args[1]) if term.head == "^" and term.args[0].args else None
    return bool(term.symbols) and (is_curved(term) or abs(whole or 0) > 2)


def curves(*terms: Term) -> list[Term]:
    """The logarithms, exponentials and powers that are no polynomials and no constants."""
    return [part for part in subterms(terms) if part.symbols and is_curved(part)]


def high_powers(formulas: Sequence[Term]) -> list[Term]:
    """Those that are better not expanded. A power of a symbol expands to one term, so it may be higher."""
    powers = ((term, whole_number(term.args[1])) for term in subterms(formulas) if term.head == "^" and term.symbols)
    return [term for term, whole in powers if abs(whole or 0) >= HIGH_POWER * (1 if term.args[0].args else 3)]


def expanded_length(powers: Sequence[Term]) -> int:
    """About how many terms the longest of these whole powers has."""
    forms = ((Algebra([base]).form(base), abs(whole_number(e) or 0)) for base, e in (power.args for power in powers))
    return max(comb(n + max(len(form.top), len(form.bottom)) - 1, n) for form, n in forms)


def unknowns(*terms: Term) -> list[Term]:
    return [part for part in subterms(terms) if part.head == "symbol"]


def product(factors: Sequence[Term]) -> Term:
    return reduce(Term.__mul__, factors) if factors else ONE


def ball(term: Term, values: Balls) -> arb:
    """Not finite where the term is undefined."""
    if term not in values:
        head, args = term.head, [ball(arg, values) for arg in term.args if term.head != "if"]
        if head in ("number", "symbol", "if"):
            value = arb(to_fmpq(term.value)) if head == "number" else arb.nan()
        elif head in ("+", "-", "*", "/"):
            value = args[0] / args[1] if head == "/" else ARITHMETIC[head](*args)
        elif head == "^" and args[0] == 0 and args[1] > 0:
            value = args[0]
        elif head == "^":
            whole = whole_number(term.args[1])
            value = args[0] * args[0] if whole == 2 else args[0] ** (args[1] if whole is None else whole)
        elif head in ("Min", "Max"):
            value = reduce(arb.min if head == "Min" else arb.max, args)
        else:
            value = args[0].log() if head == "log" else args[0].exp() if head == "exp" else args[0]
        values[term] = value
    return values[term]


class Probe:
    """Seeded points at which some formulas seem to hold."""

    def __init__(self, region: Sequence[Term], symbols: Sequence[Term]) -> None:
        names = {name.label for name in (*unknowns(*region), *symbols)}
        drawn = islice(Space(region, names).samples(DRAWS), POINTS)
        with precision(128):
            points = [{name: ball(value, {}) for name, value in point.items()} for point in drawn]
            gaps = [formula.args[0] for formula in region if formula.head in (">", ">=")]  # floats round some inside
            self.points = [point for point in points if not any(ball(gap, point) < 0 for gap in gaps)]

    def values(self, term: Term, changes: Mapping[Term, Term] | None = None) -> list[arb]:
        tick()
        with precision(128):
            if not changes:
                return [ball(term, point) for point in self.points]
            names = unknowns(term)
            return [ball(term, {x: ball(changes.get(x, x), point) for x in names}) for point in self.points]

    def signs(self, term: Term) -> set[int]:
        """Those that are certain at some point."""
        return {1 if value > 0 else -1 for value in self.values(term) if value > 0 or value < 0}

    def sign(self, term: Term) -> int:
        """1 or -1 if the term never has the other sign, and else 0."""
        return sum(self.signs(term))

    def is_defined(self, term: Term) -> bool:
        """Some values are too large to enclose."""
        return 4 * sum(not value.is_finite() for value in self.values(term)) <= len(self.points)


class Shape:
    """A term's normal form, as a number times factors."""

    def __init__(self, term: Term) -> None:
        self._algebra = Algebra([term])
        form = self._algebra.form(term)
        if not 0 < len(form.top) <= MAX_WRITTEN:
            raise Open("the term has no short factors")
        (above, self.tops), (below, self.bottoms) = factored(form.top), factored(form.bottom)
        self.sign = 1 if above * below > 0 else -1

    def atom(self, k: int) -> Term:
        kind, term, _, args = self._algebra.atoms[k]
        return apply("^", term.args[0], 1 / (args[2].constant() or Fraction(1))) if kind == "root" else term

    def written(self, polynomial: Polynomial) -> Term:
        total = ZERO
        for powers, coefficient in polynomial.terms():
            used = [(self.atom(k), int(power)) for k, power in enumerate(powers) if power]
            factors = [atom if power == 1 else apply("^", atom, power) for atom, power in used]
            part = product(factors if coefficient == 1 else [number(to_fraction(coefficient)), *factors])
            total = part if total is ZERO else total + part
        return total

    def lines(self, polynomial: Polynomial, x: Term) -> Iterator[tuple[Term, Term, Term]]:
        """Each way to write a multiple of the polynomial as a - b*atom, for an atom with x in it."""
        for k in Encoding.variables(polynomial):
            if polynomial.degrees()[k] == 1 and x.label in self.atom(k).symbols:
                line = polynomial / -polynomial.derivative(k).leading_coefficient()
                yield self.written(line.subs({k: 0})), self.written(-line.derivative(k)), self.atom(k)


def core(term: Term, probe: Probe) -> Term:
    """A term that seems to have the same sign: without the factors whose sign is plain."""
    shape = Shape(term)
    factors = [(shape.written(part), int(power)) for part, power in [*shape.tops, *shape.bottoms]]
    hardest = max((factor for factor, _ in factors), key=lambda f: (len(curves(f)), len(subterms([f]))), default=None)
    sign, kept = shape.sign, []
    for factor, power in factors:
        if factor is not hardest and (own := probe.sign(factor)):
            sign *= own**power
        else:
            kept += [factor] * (2 - power % 2)
    return product(kept) if sign > 0 else -product(kept)


def roots(term: Term, x: Term) -> list[Term]:
    """Values of x at which the term may vanish, as far as they can be found by undoing one function at a time."""
    found = []
    with suppress(Open):
        shape = Shape(term)
        for a, b, atom in (line for part, _ in shape.tops for line in shape.lines(part, x)):
            if x.label in a.symbols | b.symbols or (a is ZERO and atom.head == "exp"):
                continue
            value = a if a is ZERO or b is ONE else a / b
            if atom is x:
                found.append(value)
            elif atom.head in ("log", "exp"):
                found += roots(atom.args[0] - apply("log" if atom.head == "exp" else "exp", value), x)
            elif atom.head == "^" and x.label not in atom.args[1].symbols:
                base, e = atom.args
                found += roots(base - (value if value in (ZERO, ONE) else apply("^", value, 1 / e)), x)
    return found


def fresh(terms: Sequence[Term]) -> Term:
    taken = {name.label for name in unknowns(*terms)}
    return next(symbol(f"u{k}") for k in range(len(taken) + 1) if f"u{k}" not in taken)
