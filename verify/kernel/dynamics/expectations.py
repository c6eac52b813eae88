"""Expected payoffs as polynomials in the shares: against the other players' mixes, or in a group."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, combinations, product
from math import factorial, prod
from operator import mul
from typing import TypeVar, cast

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.exact.quantities import Exact
from verify.kernel.dynamics.scalars import Numbers, S, total

T = TypeVar("T")
Polynomial = Mapping[tuple[int, ...], T]  # the coefficient for each list of exponents
# A short form is taken only if the sum of its coefficients' sizes is at most this many times the largest payoff.
MAX_CANCELLING = 256


def polynomial_at(polynomial: Polynomial[S], powers: Sequence[Sequence[S]]) -> S:
    """`powers[k][e]` is variable k to the power e. Terms that begin alike share their first factors."""
    if not powers:
        return polynomial[()]
    tails: dict[int, dict[tuple[int, ...], S]] = {}
    for exponents, coefficient in polynomial.items():
        tails.setdefault(exponents[0], {})[exponents[1:]] = coefficient
    return total([powers[0][e] * polynomial_at(tail, powers[1:]) for e, tail in tails.items()])


def player_payoffs(mixes: Sequence[Sequence[S]], tables: Sequence[Sequence[S]]) -> list[S]:
    """What each action of each player expects against the others' mixes. Tables are flat, as a game holds them."""
    payoffs = []
    for player, table in enumerate(tables):
        by_action: list[dict[tuple[int, ...], S]] = [{} for _ in mixes[player]]
        for profile, value in zip(product(*(range(len(mix)) for mix in mixes)), table, strict=True):
            by_action[profile[player]][profile[:player] + profile[player + 1 :]] = value
        payoffs += [polynomial_at(own, [*mixes[:player], *mixes[player + 1 :]]) for own in by_action]
    return payoffs


def ways(counts: Sequence[int]) -> int:
    return factorial(sum(counts)) // prod(map(factorial, counts))


def _lowered(whole: fmpq_mpoly) -> fmpq_mpoly:
    """Without its factors x1 + x2 + ..., which are 1."""
    ones = sum(whole.context().gens()[1:], whole.context().gen(0))
    while not whole.is_constant() and not (parts := divmod(whole, ones))[1]:
        whole = parts[0]
    return whole


def group_form(earnings: Polynomial[Exact]) -> tuple[list[list[int]], Polynomial[Exact]]:
    """A short polynomial for what an action expects, given what it earns by the others' counts.

    Each of its variables is the sum of some shares. A plain sum over the counts has thousands of terms.
    """
    size = len(next(iter(earnings)))
    sums, plain = [[k] for k in range(size)], {counts: value * ways(counts) for counts, value in earnings.items()}
    if not all(isinstance(value, fmpq) for value in plain.values()):
        return sums, plain
    ring = fmpq_mpoly_ctx.get([f"x{k}" for k in range(size)], "lex")
    whole = _lowered(ring.from_dict(cast(Polynomial[fmpq], plain)))
    for a, b in combinations(range(size), 2):
        if sums[a] and sums[b] and whole.derivative(a) == whole.derivative(b):
            whole, sums[a], sums[b] = whole.subs({b: 0}), sums[a] + sums[b], []
    used = [k for k in range(size) if sums[k]]
    forms, largest = [whole], max(abs(cast(fmpq, value)) for value in earnings.values())
    for k in used if len(whole) > size else ():
        rest = 1 - sum((ring.gen(j) for j in used if j != k), 0 * whole)
        form = whole.compose(*(rest if j == k else ring.gen(j) for j in range(size)))
        forms += [form] * (sum((abs(own) for own in form.coeffs()), fmpq(0)) <= MAX_CANCELLING * largest)
    terms = min(forms, key=len).terms()
    shortest = {tuple(int(exponents[k]) for k in used): value for exponents, value in terms}
    return [sums[k] for k in used], shortest or {(0,) * len(used): fmpq(0)}


def group_payoffs(shares: Sequence[S], earnings: Sequence[Polynomial[Exact]], numbers: Numbers[S]) -> list[S]:
    """What each action expects among others drawn from the population. `earnings` are by the others' counts.

    Where it is no longer, a payoff is that of the plainest action plus a difference, so that what they share cancels.
    """

    def value(sums: list[list[int]], polynomial: Polynomial[Exact]) -> S:
        variables = [total([shares[k] for k in own]) for own in sums]
        tops = zip(variables, map(max, zip(*polynomial, strict=True)), strict=True)
        powers = [list(accumulate([x] * top, mul, initial=x * 0 + 1)) for x, top in tops]
        return polynomial_at({exponents: numbers.constant(own) for exponents, own in polynomial.items()}, powers)

    forms = list(map(group_form, earnings))
    plainest = min(range(len(forms)), key=lambda action: len(forms[action][1]))
    is_linear = max(map(sum, forms[plainest][1])) <= 1  # so that the game may be seen to have a matrix
    base, payoffs = value(*forms[plainest]) if is_linear else numbers.keep(value(*forms[plainest])), []
    for own, form in zip(earnings, forms, strict=True):
        gap = group_form({counts: payoff - earnings[plainest][counts] for counts, payoff in own.items()})
        payoffs.append(base + value(*gap) if len(gap[1]) <= len(form[1]) else value(*form))
    return payoffs
