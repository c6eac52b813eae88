"""Checking the leading terms of a tie's masses: flows must balance across every group in the hierarchy of orders.

docs/theory/mass-proofs.md says why that is enough.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from itertools import groupby
from typing import TYPE_CHECKING

from flint import fmpq

from verify.base.errors import require
from verify.exact.rationals import Rational
from verify.kernel.certificate import fields, numbers, strings
from verify.kernel.rules.process import reached, read_scaled
from verify.kernel.stationary.leading import LeadingChain

if TYPE_CHECKING:
    from verify.exact.quantities import Exact

Flow = tuple[int, int, "Exact"]  # from a listed state to another, with its leading coefficient


def _is_zero(value: Exact) -> bool:
    """As a formula, so that no sign is asked of the symbols. A quotient that cancels to a constant is an fmpq."""
    return isinstance(value, fmpq) and value == 0


def _join(group: list[list[int]], flows: list[Flow]) -> None:
    """Merge the groups that the flows of one order run between. A group is a list, known by its first state."""
    net: dict[int, Exact] = defaultdict(fmpq)
    onward, back = defaultdict(set), defaultdict(set)
    for source, target, flow in flows:
        if (a := group[source][0]) != (b := group[target][0]):
            net[a] -= flow
            net[b] += flow
            onward[a].add(b)
            back[b].add(a)
    require(all(map(_is_zero, net.values())), "the flows of a limit do not balance across a group of states")
    for first in sorted(net, key=lambda own: -len(group[own])):
        if group[first][0] == first:
            part = reached(onward.__getitem__, first)
            require(set(part) == set(reached(back.__getitem__, first)), "a flow of a limit has no way back")
            for other in part[1:]:
                group[first] += (joining := group[other])
                for state in joining:
                    group[state] = group[first]


def check_tie(
    chain: LeadingChain, closed: int, witness: object, state: Callable[[int], Hashable], count: int
) -> dict[Hashable, Exact]:
    """The leading coefficients of the listed states' masses, in some unit."""
    positions, orders, coefficients = fields(witness, "a witness of a limit", "states", "orders", "coefficients")
    states = list(map(state, numbers(positions, "a limit's states", 0, count)))
    number = {own: k for k, own in enumerate(states)}
    require(len(number) == len(states), "a limit lists a state twice")
    texts = strings(orders, "a limit's orders", len(states))
    order_of = {text: read_scaled(text, chain.ranking.denominator) for text in texts}
    masses = list(map(chain.coefficient, strings(coefficients, "a limit's coefficients", len(states))))

    barrier = chain.barrier(closed)
    by_order: dict[Rational, list[Flow]] = defaultdict(list)
    for source, (own, text, mass) in enumerate(zip(states, texts, masses, strict=True)):
        for target, term in chain.steps(own, barrier - order_of[text]).items():
            require(target in number, "a flow of a limit goes to a state that is not listed")
            by_order[order_of[text] + term.r].append((source, number[target], mass * term.c))
    group = [[k] for k in range(len(states))]
    for _, equal in groupby(sorted(by_order)):  # equal formulas may be two keys
        _join(group, [flow for order in equal for flow in by_order[order]])

    stable = [own for members in chain.ties[closed] for own in members]
    require(number.keys() >= set(stable), "a limit leaves out a stable state")
    require(len(group[0]) == len(states), "the flows of a limit do not join all its states")
    require(
        isinstance(masses[0], fmpq) and masses[0] != 0, "the first coefficient of a limit must be rational, and not 0"
    )
    return dict(zip(states, masses, strict=True))
