"""The limit of the stationary distribution as ε tends to 0, by state reduction on leading terms.

A state's mass is of some order in ε, and so is the rate at which each step is taken. The steps of the greatest rate
join states into groups, and fix the ratios of their masses. Those of the next rate do the same for the groups.
"""

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count, groupby
from math import lcm
from typing import NamedTuple, cast

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from verify.exact.rationals import Rational
from verify.kernel.rules.process import reached
from verify.kernel.stationary.leading import LeadingChain, Term
from verify.search.stationary.elimination import Reduction, Rows, total


class Tie(NamedTuple):
    """The leading terms of the masses, in some unit, of the states on which the weights of a tie turn."""

    orders: dict[Hashable, Rational]
    coefficients: dict[Hashable, fmpq]


def _priority(order: Rational) -> Rational:
    """The order in which states are visited changes only the time, so formulas are not compared for it."""
    return order if isinstance(order, int | Fraction) else 0


def _busy_part(
    chain: LeadingChain, orders: dict[Hashable, Rational], barrier: Rational
) -> dict[Hashable, dict[Hashable, Term]]:
    """The steps that are taken at a rate of order ε^barrier or more.

    `orders` comes with the order of each class's stationary mass, and gets those of the states met.
    """
    rows, ticket = {}, count()
    waiting = [(_priority(order), next(ticket), order, state) for state, order in orders.items()]
    waiting.sort()
    while waiting:
        *_, order, state = heappop(waiting)
        if order is not orders[state]:
            continue
        rows[state] = chain.steps(state, barrier - order)
        for target, term in rows[state].items():
            further = order + term.r
            if target not in orders or further < orders[target]:
                orders[target] = further
                heappush(waiting, (_priority(further), next(ticket), further, target))
    return rows


def _dense(rows: Rows[fmpq], core: list[int], root: int) -> dict[int, fmpq]:
    """The masses of the states that are left beside the root, in units of the root's."""
    # Each state's rates are made whole by a unit of its own, since a common one would be vast.
    units = [fmpz(lcm(*(int(rate.q) for rate in rows[state].values()))) for state in core]
    matrix, column = fmpz_mat(len(core), len(core)), {state: k for k, state in enumerate(core)}
    for k, (state, unit) in enumerate(zip(core, units, strict=True)):
        matrix[k, k] = (total(rows[state].values()) * unit).p
        for target in rows[state].keys() - {root}:
            matrix[column[target], k] = -(rows[state][target] * unit).p
    entering, common = fmpq_mat([[rows[root].get(state, 0)] for state in core]).numer_denom()
    solved = matrix.solve(entering).entries()
    return {state: x * unit / common for state, x, unit in zip(core, solved, units, strict=True)}


def _balance(rows: Rows[fmpq], root: int, is_rational: bool) -> dict[int, fmpq]:
    """The stationary masses of an irreducible chain with exact rates, in units of the root's."""
    reduction, masses = Reduction(rows, [root], leave_core=is_rational), {root: fmpq(1)}
    if reduction.core:
        masses |= _dense(rows, reduction.core, root)
    reduction.spread(masses)
    return masses


class _Groups:
    """States whose masses are known in relation to each other: `mass` is c of c·ε^r, in a unit of the group's own."""

    def __init__(self, count: int, is_rational: bool) -> None:
        self.group, self.members = list(range(count)), [[state] for state in range(count)]
        self.mass, self.is_rational = [fmpq(1)] * count, is_rational

    def join(self, steps: list[tuple[int, int, fmpq]]) -> None:
        """By all steps of one order. What flows into a group flows out, so they join groups in closed sets."""
        rates: Rows[fmpq] = defaultdict(dict)
        for source, target, c in steps:
            if (a := self.group[source]) != (b := self.group[target]):
                row, flow = rates[a], self.mass[source] * c
                row[b] = row[b] + flow if b in row else flow
        for root in sorted(rates, key=lambda group: -len(self.members[group])):
            if self.members[root]:
                part = {group: rates[group] for group in reached(rates.__getitem__, root)}
                for group, unit in _balance(part, root, self.is_rational).items():
                    if group != root:
                        for state in self.members[group]:
                            self.group[state], self.mass[state] = root, self.mass[state] * unit
                        self.members[root] += self.members[group]
                        self.members[group] = []


def solve_tie(chain: LeadingChain, closed: int) -> Tie:
    ranking, barrier = chain.ranking, chain.barrier(closed)
    excesses = zip(ranking.classes, ranking.excess, strict=True)
    orders = {own.root: x for own, x in excesses if own.closed == closed and x is not None and x <= barrier}
    busy, root = _busy_part(chain, orders, barrier), ranking.classes[ranking.stable[closed][0]].root
    number = {state: k for k, state in enumerate(reached(busy.__getitem__, root))}
    by_order = defaultdict(list)
    for state, source in number.items():
        for target, term in busy[state].items():
            # A quotient of formulas adds, multiplies and divides as an fmpq does.
            by_order[orders[state] + term.r].append((source, number[target], cast(fmpq, term.c)))
    groups = _Groups(len(number), is_rational=not chain.irrationals)
    for _, equal in groupby(sorted(by_order)):
        groups.join([step for order in equal for step in by_order[order]])
    return Tie(
        {state: orders[state] for state in number},
        {state: groups.mass[k] / groups.mass[0] for state, k in number.items()},
    )
