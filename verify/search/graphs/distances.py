"""Least resistances from one recurrent class to the others, by Dijkstra's search."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush

from verify.exact.rationals import Rational
from verify.search.graphs.backend import Backend
from verify.search.graphs.graph import Costs, Graph, Ints, add_edge_cost, get, ints, put, trace
from verify.search.graphs.recurrence import Recurrence

_UNSEEN, _SEEN, _SETTLED = 0, 1, 2


def _search(
    graph: Graph, terms: Costs, classes: Recurrence, source: int, distance: Costs, before: Ints, status: Ints
) -> int:
    """Stops once every root is settled, and returns the last of them. Returns -1 if some root is out of reach."""
    heap, missing = [(get(terms, 0), source)], len(classes.roots)
    while len(heap):
        so_far, vertex = heappop(heap)
        if status[vertex] == _SETTLED:
            continue
        status[vertex] = _SETTLED
        if classes.drift[vertex] < 0:
            missing -= 1
            if missing == 0:
                return vertex
        for edge in range(graph.first[vertex], graph.first[vertex + 1]):
            after = graph.target[edge] + 0
            if status[after] != _SETTLED:
                further = add_edge_cost(so_far, graph.label[edge], graph.bits, terms)
                if status[after] == _UNSEEN or further < get(distance, after):
                    status[after], before[after] = _SEEN, vertex
                    put(distance, after, further)
                    heappush(heap, (further, after))
    return -1


class Distances:
    """From the class `source`. Every unsettled vertex is at least `beyond` away, or out of reach if that is None."""

    def __init__(self, graph: Graph, terms: Costs, classes: Recurrence, source: int, backend: Backend) -> None:
        size = len(graph.first) - 1
        self._backend, self._roots = backend, classes.roots
        self._distance, self._before, self._status = backend.zeros(size), ints(size, -1), ints(size, _UNSEEN, "b")
        last = backend.kernel(_search)(
            graph, terms, classes, classes.roots[source], self._distance, self._before, self._status
        )
        self.beyond = None if last < 0 else backend.unpack(self._distance, [last])[0]
        found = zip(classes.roots, backend.unpack(self._distance, classes.roots), strict=True)
        self.to_class = {c: r for c, (root, r) in enumerate(found) if c != source and self._status[root] == _SETTLED}

    def path(self, target: int) -> list[int]:
        return trace(self._before, self._roots[target])[::-1]

    def nearer(self) -> dict[Rational, list[int]]:
        """The vertices that are nearer than `beyond`, by distance."""
        settled = [vertex for vertex, status in enumerate(self._status) if status == _SETTLED]
        result = defaultdict(list)
        for vertex, distance in zip(settled, self._backend.unpack(self._distance, settled), strict=True):
            if distance != self.beyond:
                result[distance].append(vertex)
        return result


def distances(
    graph: Graph, terms: Sequence[Rational], classes: Recurrence, sources: Sequence[int], backend: Backend
) -> Iterator[Distances]:
    backend = backend.for_costs(terms, 64 * len(graph.first))
    packed = backend.pack(terms)
    return (Distances(graph, packed, classes, source, backend) for source in sources)
