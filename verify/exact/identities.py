"""What shows a sum to be zero where its normal form does not."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from math import lcm, prod

from flint import fmpq

from verify.exact import sums
from verify.exact.coprime import coprime_base, over_base
from verify.exact.monomials import ONE, Atom, Terms

MAX_OPENED_POWER = 500


@lru_cache(1 << 10)
def _opened(bracket: Atom, times: int) -> Terms:
    if times == 1:
        return bracket.inner
    return sums.product(_opened(bracket, times // 2), _opened(bracket, times - times // 2))


def expanded(terms: Terms) -> Terms:
    """With the high powers of brackets multiplied out too, which the normal form spares itself."""
    parts = []
    for monomial, times in terms.items():
        high = {a: int(k) for a, k in monomial.factors.items() if a.head == "base" and 1 <= k <= MAX_OPENED_POWER}
        rest = sums.shifted(monomial, {atom: -k for atom, k in high.items()})
        parts.append((times, reduce(sums.product, (_opened(atom, k) for atom, k in high.items()), rest)))
    return sums.combination(parts)


def with_coprime_logs(terms: Terms) -> Terms:
    """With log(pq) as log(p) + log(q) where these occur together, though too large to factorise."""
    logs = {a for monomial in terms for a in monomial.factors if a.head == "log" and a.inner.keys() == {ONE}}
    base = coprime_base(int(atom.inner[ONE]) for atom in logs)
    split = {
        atom: sums.combination((fmpq(k), sums.log({ONE: fmpq(b)})) for b, k in over_base(int(atom.inner[ONE]), base))
        for atom in logs
        if int(atom.inner[ONE]) not in base
    }
    parts = []
    for monomial, times in terms.items():
        rest = sums.product_of({atom: k for atom, k in monomial.factors.items() if atom not in split})
        powers = (sums.power(split[atom], k) for atom, k in monomial.factors.items() if atom in split)
        parts.append((times, reduce(sums.product, powers, rest)))
    return sums.combination(parts)


def _is_surd(atom: Atom) -> bool:
    return atom.head in ("prime", "base") and all(_is_surd(own) for m in atom.inner for own in m.factors)


def surd_coefficients(terms: Terms) -> Iterable[Terms]:
    """The sum as a polynomial in its logarithms and exponentials has these coefficients, made of roots alone."""
    groups: dict[object, Terms] = {}
    for monomial, times in terms.items():
        surds = {atom: k for atom, k in monomial.factors.items() if _is_surd(atom)}
        others = tuple(factor for factor in monomial.factors.items() if factor[0] not in surds)
        sums.add_into(groups.setdefault(others, {}), sums.product_of(surds), times)
    return groups.values()


def separation(surd: Terms) -> int:
    """A number of bits b such that a sum made of roots alone is 0 if it is below 2^-b in size.

    It is U/L for algebraic integers whose conjugates are at most 2^u and 2^v in size. If U is not 0, then the product
    of its conjugates is a whole number, so at least 1. Their number is at most the product of the roots' degrees.
    """
    degrees: dict[Atom, int] = {}

    def sizes(terms: Terms) -> tuple[int, int]:
        u = v = 0
        for monomial, times in terms.items():
            top, bottom = times.p.bit_length(), times.q.bit_length()
            for atom, exponent in monomial.factors.items():
                p, q = exponent.as_integer_ratio()
                degrees[atom] = lcm(degrees.get(atom, 1), q)
                above, below = sizes(atom.inner)
                above = (above + (q - 1) * below) // q + 1  # the root is that of U·L^(q-1), over L
                top, bottom = (top + p * above, bottom + p * below) if p > 0 else (top - p * below, bottom - p * above)
            u, v = max(u + bottom, top + v) + 1, v + bottom
        return u, v

    u, v = sizes(surd)
    return u * (prod(degrees.values()) - 1) + v
