"""Bounding the error of approximate masses and waits, from how nearly their flows balance across groups of states.

No bound involves the size of ε, so a witness needs as few digits at 10^-1000000 as at 1/10. The proof is in
docs/theory/mass-proofs.md.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from operator import itemgetter

from flint import arb

from verify.base.errors import require
from verify.kernel.stationary.distribution import Vector

Flows = Mapping[int, Mapping[int, arb]]  # positive, from each state to others

_GOAL = -1  # the states that end a passage, as one


def _reversed(flows: Flows) -> dict[int, dict[int, arb]]:
    result: dict[int, dict[int, arb]] = {state: {} for state in flows}
    for source, row in flows.items():
        for target, flow in row.items():
            result[target][source] = flow
    return result


def _imbalance(flows: Flows) -> arb:
    """D such that changing each flow by at most that share of itself balances them all exactly."""
    entering, group, total = _reversed(flows), {state: [state] for state in flows}, arb(0)

    def crossing(rows: Flows, states: list[int]) -> arb:
        if len(states) == 1:
            return sum(rows[states[0]].values(), arb(0))
        return sum((flow for own in states for other, flow in rows[own].items() if group[other] is not states), arb(0))

    steps = [
        (flow.lower(), source, target)
        for source, row in flows.items()
        for target, flow in row.items()
        if not (source in flows[target] and flow < flows[target][source])  # the way back would join them first
    ]
    steps.sort(key=itemgetter(0), reverse=True)
    for least, source, target in steps:
        if group[source] is not group[target]:
            require(least > 0, "the witness's bits are too few to show that a flow is positive")
            small, large = sorted((group[source], group[target]), key=len)
            total += abs(crossing(flows, small) - crossing(entering, small)) / least
            large += small
            group.update(dict.fromkeys(small, large))
    return total


def _error(flows: Flows) -> arb:
    """A ball round 1 that holds every factor by which such a change of the rates can move a ratio of masses."""
    imbalance = _imbalance(flows)
    require(2 * imbalance < 1, "the flows of the witness's masses or waits are far from balance")
    return (3 * len(flows) * imbalance * arb(0, 1)).exp()


def _flows(rates: Flows, masses: Vector, states: Iterable[int]) -> dict[int, dict[int, arb]]:
    return {state: {target: masses[state] * rate for target, rate in rates[state].items()} for state in states}


def enclose_masses(rates: Flows, closed: Iterable[Collection[int]], masses: Vector) -> Vector:
    """Balls round the true masses, in a unit for each closed class. Those given are positive on the closed classes."""
    result: dict[int, arb] = {}
    for states in closed:
        error = _error(_flows(rates, masses, states))
        result |= {state: masses[state] * error for state in states}
    return result


def enclose_sums(rates: Flows, visits: Vector) -> Callable[[Vector, Vector], Vector]:
    """From gains, and nearly their expected sums until play leaves the states of `visits`, to balls round those.

    `visits` are the masses of the chain that is restarted at rate 1 in each of those states. The sums are the masses of
    a chain that has those flows, reversed, for its rates. They are given on just the states that lead to a gain.
    """
    flows = _flows(rates, visits, visits)
    for row in flows.values():
        if ending := [row.pop(target) for target in list(row) if target not in visits]:
            row[_GOAL] = sum(ending, arb(0))
    flows[_GOAL] = dict.fromkeys(visits, arb(1))
    back, blur = _reversed(flows), _error(flows) ** 2

    def enclosed(gains: Vector, sums: Vector) -> Vector:
        third = back | {_GOAL: {state: visits[state] * gain for state, gain in gains.items()}}
        error = blur * _error(_flows(third, {**sums, _GOAL: arb(1)}, [*sums, _GOAL]))
        return {state: own * error for state, own in sums.items()}

    return enclosed
