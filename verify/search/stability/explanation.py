"""`--explain`: a least tree, and for each of its edges a cheapest path, period by period."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product
from typing import Any, NamedTuple

from verify.exact.rationals import Rational, divide, spell
from verify.games.game import Profile
from verify.kernel.rules.agents import AgentRule, State
from verify.kernel.rules.moves import period
from verify.kernel.theory.problem import Rule
from verify.search.graphs.graph import add_edge_cost
from verify.search.stability.solution import Solution


class Period(NamedTuple):
    resistance: Rational
    play: Profile  # empty unless the rule has agents
    state: Any  # after the period


class Edge(NamedTuple):
    source: int  # classes, numbered as the answer lists them
    target: int
    periods: list[Period]


def _cheapest_period(rule: AgentRule, before: State, after: State) -> Period:
    playable = [[action for _, action in rule.play(player, agent)] for player, agent in enumerate(before)]
    ways = []
    for profile in product(*playable):
        options = list(zip(period(rule, before, profile), after, strict=True))
        if all(agent in own for own, agent in options):
            ways.append(Period(sum(own[agent] for own, agent in options), profile, after))
    return min(ways)


def _edge_cost(solution: Solution, source: int, target: int) -> Rational:
    first, targets, labels, bits = solution.graph
    edges = (edge for edge in range(first[source], first[source + 1]) if targets[edge] == target)
    return divide(
        min(add_edge_cost(0, labels[edge], bits, solution.built.terms) for edge in edges), solution.denominator
    )


def _periods(solution: Solution, path: list[int], known: dict[tuple[int, int], Period]) -> Iterator[Period]:
    rule, cost = solution.rule, Fraction(0)
    for step in pairwise(path):
        if isinstance(rule, AgentRule):
            if step not in known:
                known[step] = _cheapest_period(rule, *map(solution.state, step))
            yield known[step]
            continue
        cost += _edge_cost(solution, *step)
        if step[1] < solution.count:  # the other vertices lie within a period
            yield Period(cost, (), solution.state(step[1]))
            cost = Fraction(0)


def chain_tree(solution: Solution, root: int) -> list[Edge]:
    known: dict[tuple[int, int], Period] = {}  # paths share their ends
    return [
        Edge(solution.class_of(path[0]), solution.class_of(path[-1]), list(_periods(solution, path, known)))
        for path in solution.contraction.tree(solution.order[root])
    ]


def _period_json(rule: Rule, resistance: Rational, play: Profile, state: Any) -> dict[str, Any]:
    if not isinstance(rule, AgentRule):
        return {"state": rule.name_of(state), "resistance": spell(resistance)}
    return {"play": [a + 1 for a in play], "resistance": spell(resistance), "agents": list(map(rule.label, state))}


def tree_json(rule: Rule, names: Sequence[str], root: int, edges: list[Edge]) -> dict[str, Any]:
    return {
        "root": names[root],
        "edges": [
            {
                "from": names[source],
                "to": names[target],
                "resistance": spell(sum(step.resistance for step in periods)),
                "periods": [_period_json(rule, *step) for step in periods],
            }
            for source, target, periods in sorted(edges)
        ],
    }
