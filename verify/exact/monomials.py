"""What formulas are made of, and how they are spelled: atoms, products of their powers, and sums of those."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import gcd, lcm

from flint import fmpq

from verify.exact.balls import to_fmpq
from verify.exact.rationals import Rational, spell

# The brackets keep it apart from a payoff that is called eps, and sort it before every other symbol.
EPS = "(eps)"


class Atom(str):
    """Its text is its identity. `head` is "prime", "exp", "log", or "base" for a bracket, all of `inner`.

    Or it is "symbol", "eps", or "open" for what has no normal form until its symbols are placed, such as Max(a, b).
    """

    head: str
    inner: "Terms"
    symbols: frozenset[str]


class Monomial(str):
    """Its text is its identity. `above` and `below` spell the factors on each side of the fraction bar."""

    factors: dict[Atom, Rational]
    above: list[str]
    below: list[str]
    symbols: frozenset[str]


# No coefficient is 0. Sums are shared, so only the function that makes one may change it.
Terms = dict[Monomial, fmpq]


def atom_of(text: str, head: str, inner: Terms, symbols: Iterable[str] = ()) -> Atom:
    atom = Atom(text)
    atom.head, atom.inner = head, inner
    atom.symbols = frozenset(symbols).union(*(monomial.symbols for monomial in inner))
    return atom


def monomial_of(factors: Mapping[Atom, Rational]) -> Monomial:
    ordered = sorted(factors.items())
    above = [_factor_text(atom, power) for atom, power in ordered if power > 0 or atom.head == "exp"]
    below = [_factor_text(atom, -power) for atom, power in ordered if power < 0 and atom.head != "exp"]
    monomial = Monomial(_quotient(above, below))
    monomial.factors, monomial.above, monomial.below = dict(ordered), above, below
    monomial.symbols = frozenset().union(*(atom.symbols for atom in factors))
    return monomial


def is_positive(atom: Atom) -> bool:
    """Whether its form alone shows that."""
    return atom.head in ("eps", "prime", "exp")


def content(terms: Terms) -> fmpq:
    """The rational by which to divide for coprime whole coefficients, the first of them positive."""
    size = fmpq(gcd(*(int(c.p) for c in terms.values())), lcm(*(int(c.q) for c in terms.values())))
    return size if terms[min(terms.keys() - {ONE}, default=ONE)] > 0 else -size


def scaled(terms: Terms, by: fmpq) -> Terms:
    return {monomial: times * by for monomial, times in terms.items()} if by else {}


def _factor_text(atom: Atom, power: Rational) -> str:
    if atom.head == "exp":
        return f"exp({spelled(scaled(atom.inner, to_fmpq(power)))})"
    if power.denominator == 2 and power.numerator == 1:
        return f"sqrt{atom}" if atom.head == "base" else f"sqrt({atom})"
    return atom if power == 1 else f"{atom}**{spell(power)}" if power.denominator == 1 else f"{atom}**({spell(power)})"


def _quotient(above: list[str], below: list[str]) -> str:
    top, bottom = "*".join(above) or "1", "*".join(below)
    return top if not below else f"{top}/{bottom}" if len(below) == 1 else f"{top}/({bottom})"


def _sum(parts: list[tuple[fmpq, Monomial, list[str], list[str]]]) -> str:
    """Of terms with a coefficient, a place in the order, and factors above and below. Positive ones come first."""
    words = []
    for times, _, above, below in sorted(parts, key=lambda part: (part[0] < 0, part[1])):
        top, bottom = ([] if whole == 1 else [str(whole)] for whole in (abs(times.p), times.q))
        words += ["-" if times < 0 else "+", _quotient(top + above, bottom + below)]
    return words[0].strip("+") + " ".join(words[1:])


def spelled(terms: Terms) -> str:
    """Terms over the same bracket are written as one fraction."""
    groups: dict[object, Terms] = defaultdict(dict)
    for monomial, times in terms.items():
        is_over_bracket = any(atom.head == "base" and own < 0 for atom, own in monomial.factors.items())
        groups[tuple(monomial.below) if is_over_bracket else monomial][monomial] = times
    parts = []
    for group in groups.values():
        first = min(group)
        times, above = group[first], first.above
        if len(group) > 1:
            times = abs(content(group)) * (1 if times > 0 else -1)
            above = [f"({_sum([(c / times, m, m.above, []) for m, c in group.items()])})"]
        parts.append((times, first, above, first.below))
    return _sum(parts) if parts else "0"


ONE = monomial_of({})
