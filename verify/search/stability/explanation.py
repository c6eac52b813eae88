"""`--explain`: a least tree, and for each of its edges a cheapest path, period by period."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from verify.exact.rationals import Rational, divide, spell
from verify.kernel.theory import answer
from verify.search.graphs.graph import add_edge_cost
from verify.search.stability.solution import Solution


class Period(NamedTuple):
    resistance: Rational
    event: answer.Period  # the other keys


class Edge(NamedTuple):
    source: int  # classes, numbered as the answer lists them
    target: int
    periods: list[Period]


def _edge_cost(solution: Solution, source: int, target: int) -> Rational:
    first, targets, labels, bits = solution.graph
    edges = (edge for edge in range(first[source], first[source + 1]) if targets[edge] == target)
    return divide(
        min(add_edge_cost(0, labels[edge], bits, solution.built.terms) for edge in edges), solution.denominator
    )


def chain_tree(solution: Solution, root: int) -> list[Edge]:
    event = cache(solution.engine.period)  # paths share their ends

    def periods(path: list[int]) -> Iterator[Period]:
        start, cost = path[0], Fraction(0)
        for before, after in pairwise(path):
            cost += _edge_cost(solution, before, after)
            if after < solution.count:  # the other vertices lie within a period
                yield Period(cost, event(solution.state(start), solution.state(after)))
                start, cost = after, Fraction(0)

    paths = solution.contraction.tree(solution.order[root])
    return [Edge(solution.class_of(path[0]), solution.class_of(path[-1]), list(periods(path))) for path in paths]


def tree_json(names: Sequence[str], root: int, edges: list[Edge]) -> answer.Tree:
    return {
        "root": names[root],
        "edges": [
            {
                "from": names[source],
                "to": names[target],
                "resistance": spell(sum(step.resistance for step in periods)),
                "periods": [{**event, "resistance": spell(resistance)} for resistance, event in periods],
            }
            for source, target, periods in sorted(edges, key=lambda edge: edge.source)
        ],
    }
