"""The limit of the stationary distribution as ε tends to 0, by state reduction on leading terms.

A state's mass is of some order in ε, and so is the rate at which each step is taken. The steps of the greatest rate
join states into groups, and fix the ratios of their masses. Those of the next rate do the same for the groups.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import count, groupby
from math import lcm
from typing import Any

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from verify.base.errors import InputError, require
from verify.exact.evaluation import read_number
from verify.exact.formulas import Formula, Number, to_fmpq, to_fraction
from verify.exact.rationals import Rational, divide, scale
from verify.exact.reals import Field, Real
from verify.kernel.rules.process import Chance, Process, reached
from verify.kernel.theory.ranking import Ranking
from verify.search.stationary.elimination import Reduction, Rows, total

MAX_STEPS = 20_000_000


class _Term:
    """c·ε^r with c > 0, standing for anything with that leading term."""

    __slots__ = ("c", "r")

    def __init__(self, r: Number, c: Any) -> None:
        self.r, self.c = r, c

    def __add__(self, other: "_Term") -> "_Term":
        return self if self.r < other.r else other if other.r < self.r else _Term(self.r, self.c + other.c)

    def __mul__(self, other: "_Term") -> "_Term":
        return _Term(self.r + other.r, self.c * other.c)


def _coefficient_reader(process: Process) -> Callable[[Number], Any]:
    """Quotients of formulas would nest without end, so those go to a field that cancels common factors."""
    field = Field(str(c) for c in process.coefficients if type(c) is Formula)
    return lambda c: field.read(str(c)) if type(c) is Formula else to_fmpq(c)


def _busy_part(
    steps: Callable[[Any, Number], dict[Any, _Term]], orders: dict[Hashable, Number], barrier: Rational
) -> dict[Hashable, dict[Hashable, _Term]]:
    """The steps that are taken at a rate of order ε^barrier or more.

    `orders` comes with the order of each class's stationary mass, and gets those of the states met.
    """
    rows, work, ticket = {}, 0, count()
    # The order in which states are visited changes only the time, so formulas are not compared for it.
    waiting = [(0 if type(order) is Formula else order, next(ticket), order, state) for state, order in orders.items()]
    waiting.sort()
    while waiting:
        *_, order, state = heappop(waiting)
        if order is not orders[state]:
            continue
        row = steps(state, room := barrier - order)
        if (work := work + len(row)) > MAX_STEPS:
            raise InputError(f"the weights of this tie turn on more than the limit of {MAX_STEPS:,} steps")
        rows[state] = {target: term for target, term in row.items() if term.r <= room}
        for target, term in rows[state].items():
            further = order + term.r
            if target not in orders or further < orders[target]:
                orders[target] = further
                heappush(waiting, (0 if type(further) is Formula else further, next(ticket), further, target))
    return rows


def _balance(rows: Rows, root: int, is_rational: bool) -> dict[int, Any]:
    """The stationary masses of an irreducible chain with exact rates, in units of the root's."""
    reduction, masses = Reduction(rows, [root], leave_core=is_rational), {root: fmpq(1)}
    if core := reduction.core:
        # Each state's rates are made whole by a unit of its own, since a common one would be vast.
        units = [fmpz(lcm(*(int(rate.q) for rate in rows[state].values()))) for state in core]
        matrix, column = fmpz_mat(len(core), len(core)), {state: k for k, state in enumerate(core)}
        for k, (state, unit) in enumerate(zip(core, units, strict=True)):
            matrix[k, k] = (total(rows[state].values()) * unit).p
            for target in rows[state].keys() - {root}:
                matrix[column[target], k] = -(rows[state][target] * unit).p
        entering, common = fmpq_mat([[rows[root].get(state, 0)] for state in core]).numer_denom()
        solved = matrix.solve(entering).entries()
        masses |= {state: x * unit / common for state, x, unit in zip(core, solved, units, strict=True)}
    reduction.spread(masses)
    return masses


class _Groups:
    """States whose masses are known in relation to each other: `mass` is c of c·ε^r, in a unit of the group's own."""

    def __init__(self, count: int, is_rational: bool) -> None:
        self.group, self.members = list(range(count)), [[state] for state in range(count)]
        self.mass, self.is_rational = [fmpq(1)] * count, is_rational

    def join(self, steps: list[tuple[int, int, Any]]) -> None:
        """By all steps of one order. What flows into a group flows out, so they join groups in closed sets."""
        rates: Rows = defaultdict(dict)
        for source, target, c in steps:
            if (a := self.group[source]) != (b := self.group[target]):
                rates[a][b] = rates[a].get(b, 0) + self.mass[source] * c
        for root in sorted(rates, key=lambda group: -len(self.members[group])):
            if self.members[root]:
                part = {group: rates[group] for group in reached(rates.__getitem__, root)}
                for group, unit in _balance(part, root, self.is_rational).items():
                    if group != root:
                        for state in self.members[group]:
                            self.group[state], self.mass[state] = root, self.mass[state] * unit
                        self.members[root] += self.members[group]
                        self.members[group] = []


def limits(process: Process, ranking: Ranking, closed: int, members: Sequence[Sequence[Hashable]]) -> list[Number]:
    """The weights of the stable classes of one closed class, given the states of each, root first."""
    read = _coefficient_reader(process)

    @cache
    def weigh(chance: Chance) -> _Term:
        r, c = chance.leading
        return _Term(scale(r, ranking.denominator), read(c))

    barrier = ranking.barrier(closed)
    excesses = zip(ranking.classes, ranking.excess, strict=True)
    orders = {own.root: x for own, x in excesses if own.closed == closed and x is not None and x <= barrier}
    steps = process.weighted(weigh)
    busy = _busy_part(lambda state, room: steps(state, divide(room, ranking.denominator)), orders, barrier)
    number = {state: k for k, state in enumerate(reached(busy.__getitem__, members[0][0]))}
    require(all(own[0] in number for own in members), "the stable classes do not reach each other")
    by_order = defaultdict(list)
    for state, source in number.items():
        for target, term in busy[state].items():
            by_order[orders[state] + term.r].append((source, number[target], term.c))
    groups = _Groups(len(number), is_rational=Formula not in map(type, process.coefficients))
    for _, equal in groupby(sorted(by_order)):
        groups.join([step for order in equal for step in by_order[order]])
    weights = [total(groups.mass[number[state]] for state in own) for own in members]
    whole = total(weights)
    shares = [weight / whole for weight in weights]
    return [read_number(str(share)) if isinstance(share, Real) else to_fraction(share) for share in shares]
