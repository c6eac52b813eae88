"""Exponents that are not rational: sums of rational multiples of monomials in symbols, logarithms and roots.

A `Formula` stands wherever a rational does, so one algorithm serves both. Sums are sparse and quick, and atoms may be
made at any time, which `reals.Field` does not allow. Identities such as log(6) = log(2) + log(3) hold in the normal
form. Nothing here checks a domain: every rewriting is right wherever its operand is defined.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from fractions import Fraction
from functools import cached_property, lru_cache
from math import ceil, floor, gcd, lcm, prod
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from verify.base.errors import InputError, brief
from verify.exact.balls import PRECISIONS, Ball, Undecided, precision
from verify.exact.expressions import check_digits
from verify.exact.rationals import Rational, spell
from verify.exact.values import as_text, read_value

Number = Any  # a Rational or a Formula

MAX_EXPANDED_POWER = 16
MAX_OPENED_POWER = 500
MAX_PRODUCTS = 1_000_000
MAX_FACTORED_BITS = 96
MAX_FLOAT_WIDTH = 14


def no_value(formula: "Formula") -> bool:
    raise InputError(f"{brief(formula)} has a symbol that the problem lacks")


# Says whether a formula with symbols is at least 0. A region of the symbols' values sets it.
judge: ContextVar[Callable[["Formula"], bool]] = ContextVar("judge", default=no_value)


class Atom(str):
    """Its text is its identity. `head` is "symbol", "eps", "prime", "exp", "log", or "base" for a bracket."""

    head: str
    argument: Number
    symbols: frozenset[str]


class Monomial(str):
    """Its text is its identity. `above` and `below` spell the factors on each side of the fraction bar."""

    factors: dict[Atom, Rational]
    above: list[str]
    below: list[str]
    symbols: frozenset[str]


def _atom(text: str, head: str, argument: Number = None) -> Atom:
    atom = Atom(text)
    atom.head, atom.argument = head, argument
    atom.symbols = frozenset([text]) if argument is None else symbols_of(argument)
    return atom


def _factor_text(atom: Atom, power: Rational) -> str:
    if atom.head == "exp":
        return f"exp({spell(atom.argument * power)})"
    if power == Fraction(1, 2):
        return f"sqrt{atom}" if atom.head == "base" else f"sqrt({atom})"
    return atom if power == 1 else f"{atom}**{power}" if power.denominator == 1 else f"{atom}**({power})"


def _quotient(above: list[str], below: list[str]) -> str:
    top, bottom = "*".join(above) or "1", "*".join(below)
    return top if not below else f"{top}/{bottom}" if len(below) == 1 else f"{top}/({bottom})"


def _monomial(factors: dict[Atom, Rational]) -> Monomial:
    ordered = sorted(factors.items())
    above = [_factor_text(atom, power) for atom, power in ordered if power > 0 or atom.head == "exp"]
    below = [_factor_text(atom, -power) for atom, power in ordered if power < 0 and atom.head != "exp"]
    monomial = Monomial(_quotient(above, below))
    monomial.factors, monomial.above, monomial.below = dict(ordered), above, below
    monomial.symbols = frozenset().union(*(atom.symbols for atom in factors))
    return monomial


ONE = _monomial({})
# The brackets keep it apart from a payoff that is called eps.
EPS = _atom("(eps)", "eps")


def as_number(value: Any) -> Number:
    """For what a user's own code mixes into a formula. A short float is the decimal that it prints as."""
    if type(value) in (int, Fraction, Formula):
        return value
    if "." in (text := as_text(value)) and len(text.strip("-0.")) >= MAX_FLOAT_WIDTH:
        raise InputError(f"the float {value} has been rounded; write it exactly, as in Fraction(1, 3)")
    if type(exact := read_value(text)) is not Fraction:
        raise InputError(f"{brief(value)} is not a rational number, and cannot be mixed with verify.eps")
    return exact


def to_fmpq(value: Rational) -> fmpq:
    try:
        return fmpq(value.numerator, value.denominator)
    except (AttributeError, TypeError):
        return to_fmpq(as_number(value))


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def terms_of(value: Number) -> dict[Monomial, fmpq]:
    return value.terms if type(value) is Formula else {ONE: to_fmpq(value)} if value else {}


def symbols_of(value: Number) -> frozenset[str]:
    return value.symbols if type(value) is Formula else frozenset()


def _number(terms: dict[Monomial, fmpq]) -> Number:
    return Formula(terms) if len(terms) > (ONE in terms) else to_fraction(terms[ONE]) if terms else Fraction(0)


def _add_into(total: dict[Monomial, fmpq], terms: Mapping[Monomial, fmpq], times: Any = None) -> dict[Monomial, fmpq]:
    for monomial, coefficient in terms.items():
        if times is not None:
            coefficient = coefficient * times
        if monomial not in total:
            total[monomial] = coefficient
        elif combined := total[monomial] + coefficient:
            total[monomial] = combined
        else:
            del total[monomial]
    return total


def combination(parts: Iterable[tuple[fmpq, Number]]) -> Number:
    """The sum of these multiples, none of them by 0."""
    total: dict[Monomial, fmpq] = {}
    for times, value in parts:
        _add_into(total, terms_of(value), times)
    return _number(total)


def product_of(factors: Mapping[Atom, Rational]) -> Number:
    """These powers multiplied, in normal form."""
    kept: dict[Atom, Rational] = {}
    outside: list[Number] = []
    for atom, exponent in factors.items():
        whole = floor(exponent)
        if atom.head == "prime" or (atom.head == "base" and 0 < whole <= MAX_EXPANDED_POWER):
            outside.append(power(atom.argument, whole))
            exponent -= whole
        if exponent:
            kept[atom] = whole if exponent == whole else exponent
    for atom, exponent in kept.items():
        # a/(a - b) is 1 + b/(a - b), so that (a - b)/(a - b) is 1.
        if exponent == -1 and atom.head == "base" and (pivot := atom.argument.pivot) and kept.get(pivot[0]) == 1:
            rest = {other: own for other, own in kept.items() if other not in (atom, pivot[0])}
            remainder = atom.argument - pivot[1] * product_of({pivot[0]: 1})
            return prod(outside, start=(product_of(rest) - remainder * product_of({**rest, atom: -1})) / pivot[1])
    return prod(outside, start=_number({_monomial(kept): fmpq(1)}))


def _shifted(monomial: Monomial, by: Mapping[Atom, Rational]) -> Number:
    return product_of({**monomial.factors, **{atom: monomial.factors.get(atom, 0) + k for atom, k in by.items()}})


@lru_cache(1 << 16)
def _times(first: Monomial, second: Monomial) -> Number:
    return _shifted(first, second.factors)


@lru_cache(1 << 16)
def _monomial_ball(monomial: Monomial, _bits: int) -> Ball:
    total = arb(1)
    for atom, exponent in monomial.factors.items():
        inner = enclose(atom.argument)
        if atom.head == "exp":
            total *= (inner * to_fmpq(exponent)).exp()
        else:
            total *= (inner.log() if atom.head == "log" else inner) ** arb(to_fmpq(exponent))
    return total


def enclose(value: Number) -> Ball:
    """A ball round a number without symbols, at the current precision."""
    return sum((_monomial_ball(monomial, ctx.prec) * times for monomial, times in terms_of(value).items()), arb(0))


class Formula:
    """Never a rational. `hash` looks at the normal form alone, so two equal values may be two keys of a dict."""

    denominator = 1

    def __init__(self, terms: dict[Monomial, fmpq]) -> None:
        self.terms = terms

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset().union(*[monomial.symbols for monomial in self.terms])

    @cached_property
    def ball(self) -> Ball:
        with precision(PRECISIONS[0]):
            return enclose(self)

    @cached_property
    def key(self) -> frozenset[str]:
        # Texts, because a clash of hashes would ask `==`, and -1 and -2 have the same.
        return frozenset([f"{times} {monomial}" for monomial, times in self.terms.items()])

    @cached_property
    def pivot(self) -> tuple[Atom, Fraction] | None:
        """The first atom and its coefficient, if the formula is linear in its atoms and free of ε."""
        monomials = sorted(self.terms.keys() - {ONE})
        if EPS in self.symbols or any(list(monomial.factors.values()) != [1] for monomial in monomials):
            return None
        return next(iter(monomials[0].factors)), to_fraction(self.terms[monomials[0]])

    def __add__(self, other: Number) -> Number:
        return self._plus(other, None)

    def __sub__(self, other: Number) -> Number:
        return self._plus(other, -1)

    def _plus(self, other: Number, times: int | None) -> Number:
        result = _number(_add_into(dict(self.terms), terms_of(other), times))
        if type(result) is Formula and "ball" in self.__dict__ and not symbols_of(other):
            # Along a path of many steps this saves evaluating every term again.
            result.symbols = self.symbols
            result.ball = self.ball - _ball_of(other) if times else self.ball + _ball_of(other)
        return result

    def __rsub__(self, other: Number) -> Number:
        return _number(_add_into(dict(terms_of(other)), self.terms, -1))

    def __neg__(self) -> Number:
        return self * -1

    def __mul__(self, other: Number) -> Number:
        if type(other) is not Formula:
            return _number(_add_into({}, self.terms, to_fmpq(other)) if other else {})
        if len(self.terms) * len(other.terms) > MAX_PRODUCTS:
            raise InputError(f"a formula has more than the limit of {MAX_PRODUCTS:,} terms when it is multiplied out")
        return combination((a * b, _times(m, n)) for m, a in self.terms.items() for n, b in other.terms.items())

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Number) -> Number:
        return self * power(as_number(other), -1)

    def __rtruediv__(self, other: Number) -> Number:
        return power(self, -1) * other

    def __pow__(self, exponent: Number) -> Number:
        return power(self, as_number(exponent))

    def __abs__(self) -> Number:
        return self if self >= 0 else -self

    def __ge__(self, other: Number) -> bool:
        return _at_least(self, other)

    def __le__(self, other: Number) -> bool:
        return _at_least(other, self)

    def __lt__(self, other: Number) -> bool:
        return not _at_least(self, other)

    def __gt__(self, other: Number) -> bool:
        return not _at_least(other, self)

    def __eq__(self, other: object) -> bool:
        if type(other) is Formula and self.terms == other.terms:
            return True
        return isinstance(other, Formula | int | Fraction) and _at_least(self, other) and _at_least(other, self)

    def __bool__(self) -> bool:
        return self != 0

    def __float__(self) -> float:
        if self.symbols:
            raise InputError(
                f"{brief(str(self).replace(EPS, 'eps'))} has no value as a float; in place of math's or sympy's"
                " functions and numbers, use + - * / ** and Fraction"
            )
        with precision(PRECISIONS[1]):
            return float(enclose(self))

    def __hash__(self) -> int:
        return hash(self.key)

    def __getstate__(self) -> dict[str, Any]:
        return {"terms": self.terms}

    def __repr__(self) -> str:
        # Terms over the same bracket are written as one fraction.
        groups: dict[Any, dict[Monomial, fmpq]] = defaultdict(dict)
        for monomial, times in self.terms.items():
            is_over_bracket = any(atom.head == "base" and own < 0 for atom, own in monomial.factors.items())
            groups[tuple(monomial.below) if is_over_bracket else (monomial, None)][monomial] = times
        parts = []
        for terms in groups.values():
            first = min(terms)
            times, above = terms[first], first.above
            if len(terms) > 1:
                times = abs(to_fmpq(content(Formula(terms)))) * (1 if times > 0 else -1)
                above = [f"({_sum([(c / times, m, m.above, []) for m, c in terms.items()])})"]
            parts.append((times, first, above, first.below))
        return _sum(parts)

    def spelled(self, denominator: int) -> str:
        return str(self if denominator == 1 else self / denominator)


def _sum(parts: list[tuple[fmpq, Monomial, list[str], list[str]]]) -> str:
    """Of terms with a coefficient, a place in the order, and factors above and below. Positive ones come first."""
    words = []
    for times, _, above, below in sorted(parts, key=lambda part: (part[0] < 0, part[1])):
        top, bottom = ([str(whole)] * (whole != 1) for whole in (abs(times.p), times.q))
        words += ["-" if times < 0 else "+", _quotient(top + above, bottom + below)]
    return words[0].strip("+") + " ".join(words[1:])


def _ball_of(value: Number) -> Ball:
    return value.ball if type(value) is Formula else arb(to_fmpq(value))


def _at_least(left: Number, right: Number) -> bool:
    if not (symbols_of(left) or symbols_of(right)):
        first, second = _ball_of(left), _ball_of(right)
        if first > second or first < second:
            return bool(first > second)
    difference = left - right
    if type(difference) is not Formula:
        return bool(difference >= 0)
    if EPS in difference.symbols:
        from verify.exact.asymptotics import leading_term

        return (term := leading_term(difference)) is None or bool(term[1] > 0)
    return judge.get()(difference) if difference.symbols else _sign(difference) >= 0


def _sign(value: Formula) -> int:
    for bits in PRECISIONS:
        with precision(bits):
            ball = enclose(value)
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
        if bits == PRECISIONS[0] and not terms_of(cleared(value)[0]):
            return 0
    raise Undecided(
        f"it is undecided whether {brief(value, 200)} is zero: no identity shows it, and nor do {bits:,} bits refute it"
    )


def cleared(value: Number) -> tuple[Number, list[tuple[Number, int]]]:
    """A numerator without divisions, and the powers that it is to be divided by."""
    divisors: list[tuple[Number, int]] = []
    while True:
        shift: dict[Atom, int] = {}
        for monomial in terms_of(value):
            for atom, exponent in monomial.factors.items():
                if exponent < 0 and not is_positive(atom):
                    shift[atom] = max(shift.get(atom, 0), ceil(-exponent))
        if not shift:
            return value, divisors
        divisors += [(product_of({atom: 1}), times) for atom, times in shift.items()]
        value = combination((times, _shifted(monomial, shift)) for monomial, times in value.terms.items())


@lru_cache(1 << 10)
def _whole_power(base: Formula, times: int) -> Number:
    return base if times == 1 else _whole_power(base, times // 2) * _whole_power(base, times - times // 2)


@lru_cache(1 << 10)
def expanded(value: Number) -> Number:
    """With the high powers of brackets multiplied out too, which the normal form spares itself."""
    parts = []
    for monomial, times in terms_of(value).items():
        high = {a: int(k) for a, k in monomial.factors.items() if a.head == "base" and 1 <= k <= MAX_OPENED_POWER}
        rest = _shifted(monomial, {atom: -k for atom, k in high.items()})
        parts.append((times, prod((_whole_power(atom.argument, k) for atom, k in high.items()), start=rest)))
    return combination(parts)


def is_positive(atom: Atom) -> bool:
    """Whether its form alone shows that."""
    return atom.head in ("eps", "prime", "exp")


def content(value: Formula) -> Fraction:
    """The rational by which to divide for coprime whole coefficients, the first of them positive."""
    size = Fraction(gcd(*(int(c.p) for c in value.terms.values())), lcm(*(int(c.q) for c in value.terms.values())))
    return size if value.terms[min(value.terms.keys() - {ONE})] > 0 else -size


def _positive_part(value: Number) -> tuple[dict[Atom, Rational], Number]:
    """Powers of positive atoms, and what they multiply to give the value."""
    size = abs(content(value)) if type(value) is Formula else abs(Fraction(value))
    factors: dict[Atom, Rational] = {}
    for whole, direction in ((fmpz(size.numerator), 1), (fmpz(size.denominator), -1)):
        # A large part that is left unfactored is as good a base as a prime, but shows fewer identities.
        for prime, times in whole.factor() if whole.bit_length() <= MAX_FACTORED_BITS else whole.factor_smooth():
            atom = _atom(str(prime), "prime", int(prime))
            factors[atom] = factors.get(atom, 0) + direction * int(times)
    rest = value / size
    if type(rest) is Formula and len(rest.terms) == 1:
        positive = {atom: exponent for atom, exponent in next(iter(rest.terms)).factors.items() if is_positive(atom)}
        factors |= {atom: factors.get(atom, 0) + exponent for atom, exponent in positive.items()}
        rest *= product_of({atom: -exponent for atom, exponent in positive.items()})
    return factors, rest


def _as_atom(value: Formula) -> Atom:
    (monomial, times), *others = value.terms.items()
    is_atom = not others and times == 1 and list(monomial.factors.values()) == [1]
    return next(iter(monomial.factors)) if is_atom else _atom(f"({value})", "base", value)


def power(base: Number, exponent: Number) -> Number:
    if type(exponent) is Formula:
        return exp(exponent * log(base))
    if exponent.denominator != 1:
        if not terms_of(base):
            return base
        factors, rest = _positive_part(base)
        outside = product_of({atom: own * exponent for atom, own in factors.items()})
        return outside * product_of({_as_atom(rest): exponent}) if type(rest) is Formula else outside
    whole = int(exponent)
    if type(base) is not Formula:
        check_digits((max(abs(base.numerator), base.denominator) - 1).bit_length() * abs(whole))
        return Fraction(base) ** whole
    if len(base.terms) == 1:
        ((monomial, times),) = base.terms.items()
        powers = {atom: own * whole for atom, own in monomial.factors.items()}
        return power(to_fraction(times), whole) * product_of(powers)
    if 0 <= whole <= MAX_EXPANDED_POWER:
        return prod([base] * whole, start=Fraction(1))
    return power(size := content(base), whole) * product_of({_as_atom(base / size): whole})


def exp(value: Number) -> Number:
    result: Number = Fraction(1)
    for monomial, times in terms_of(value).items():
        atoms = list(monomial.factors.items())
        if len(atoms) == 1 and atoms[0][0].head == "log" and atoms[0][1] == 1:
            result *= power(atoms[0][0].argument, to_fraction(times))
        else:
            atom = _atom(f"exp({monomial})", "exp", _number({monomial: fmpq(1)}))
            result *= product_of({atom: to_fraction(times)})
    return result


def log(value: Number) -> Number:
    def opaque(argument: Number) -> Number:
        return product_of({_atom(f"log({argument})", "log", argument): 1})

    factors, rest = _positive_part(value)
    parts = [
        times * (atom.argument if atom.head == "exp" else opaque(product_of({atom: 1})))
        for atom, times in factors.items()
    ]
    return sum(parts, opaque(rest) if type(rest) is Formula else Fraction(0))


@lru_cache(1 << 10)
def symbol(name: str) -> Number:
    return product_of({_atom(name, "symbol"): 1})
