"""Potentials by their definition: list every rooted tree on a complete graph, and keep the cheapest for each root."""

from collections.abc import Sequence
from itertools import chain

from verify.base.errors import LimitError
from verify.exact.rationals import Rational
from verify.search.graphs.backend import Backend
from verify.search.graphs.choice import backend
from verify.search.graphs.graph import Costs, Ints, get, ints, plus, put

MAX_CLASSES = 10
MAX_INTERPRETED = 8
QUICK_INTERPRETED = 7


def _list_trees(size: int, root: int, cost: Costs, parent: Ints, so_far: Costs, least: Costs) -> None:
    """Every vertex but the root tries each parent in turn, passing over those that would close a cycle."""
    step, found = 0, False
    while step >= 0:
        vertex = step + (step >= root)
        choice = parent[vertex] + 1
        parent[vertex] = -1
        while choice < size:
            end = choice
            while parent[end] >= 0:
                end = parent[end]
            if end != vertex:
                total = plus(get(so_far, step), get(cost, vertex * size + choice))
                if step < size - 2:
                    put(so_far, step + 1, total)
                    break
                if not found or total < get(least, root):
                    put(least, root, total)
                    found = True
            choice += 1
        if choice < size:
            parent[vertex] = choice
            step += 1
        else:
            step -= 1


def check_classes(count: int, limit: int = MAX_CLASSES) -> None:
    if count > limit:
        wide = " when the exponents have this many digits" if limit < MAX_CLASSES else ""
        raise LimitError(
            f"{count} recurrent classes have {count}^{count - 1} trees, and --method enumerate lists the trees of at"
            f" most {limit} classes{wide}. --method chain gives the same potentials."
        )


def least_trees(resistance: Sequence[Sequence[Rational]]) -> list[Rational]:
    """The least cost of a tree to each vertex, where `resistance[v][w]` is the cost of the edge from v to w."""
    size, costs = len(resistance), list(chain(*resistance))
    check_classes(size)
    runner: Backend = backend(size > QUICK_INTERPRETED).for_costs(costs, size)
    check_classes(size, MAX_CLASSES if runner.compiled else MAX_INTERPRETED)
    packed, least = runner.pack(costs), runner.zeros(size)
    for root in range(size if size > 1 else 0):
        runner.kernel(_list_trees)(size, root, packed, ints(size, -1), runner.zeros(size), least)
    return runner.unpack(least, range(size))
