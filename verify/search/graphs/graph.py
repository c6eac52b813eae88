"""The graph that every algorithm here reads, and the arithmetic of its costs.

Functions that a `Backend` runs keep to the part of Python that numba compiles. Interpreted, a cost is any ordered
number. Compiled, it is a pair of machine words, and `compiled.py` replaces `plus`, `minus`, `get` and `put`.
"""

from array import array
from typing import NamedTuple, TypeAlias

from verify.exact.rationals import Rational

Cost = Rational
Costs = list[Rational]
Ints: TypeAlias = "array[int]"


class Graph(NamedTuple):
    """The edges from vertex v are first[v] to first[v + 1] - 1.

    An edge's cost is a sum of positive terms from a table kept beside the graph. Its label packs their numbers,
    `bits` bits each and never 0, so that label 0 is an edge of no resistance and building a graph needs no arithmetic.
    """

    first: Ints
    target: Ints
    label: Ints
    bits: int


def ints(length: int, fill: int = 0, kind: str = "i") -> Ints:
    return array(kind, [fill]) * length


def plus(a: Cost, b: Cost) -> Cost:
    return a + b


def minus(a: Cost, b: Cost) -> Cost:
    return a - b


def get(costs: Costs, index: int) -> Cost:
    return costs[index]


def put(costs: Costs, index: int, cost: Cost) -> None:
    costs[index] = cost


def add_edge_cost(total: Cost, label: int, bits: int, terms: Costs) -> Cost:
    while label:
        total = plus(total, get(terms, label & ((1 << bits) - 1)))
        label >>= bits
    return total


def trace(pointers: Ints, vertex: int) -> list[int]:
    """The vertices met by following `pointers` from `vertex` until -1."""
    path = []
    while vertex >= 0:
        path.append(vertex)
        vertex = pointers[vertex]
    return path
