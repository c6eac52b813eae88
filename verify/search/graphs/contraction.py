"""Every root's least tree from one unrooted run of Edmonds' contraction (Edmonds 1967, Tarjan 1977).

Groups of recurrent classes grow outwards, as in Dijkstra's search, until they meet a vertex that drifts to another
group. The distance grown is the group's y. Groups whose exits form a cycle merge and grow on. A class's potential is
the sum of all y in its closed class, less those of the groups that hold it.

A vertex joins only the group that it drifts to, so each is settled at most once, and most never are. Heaps merge
smaller into larger. That is O(E log E log C) at worst for C classes, and lets `heapq` serve in both backends.
"""

from collections import defaultdict
from collections.abc import Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from verify.exact.rationals import Rational
from verify.search.graphs.backend import Backend
from verify.search.graphs.graph import Costs, Graph, Ints, add_edge_cost, get, ints, minus, plus, put, trace
from verify.search.graphs.recurrence import Recurrence

_NEW, _GROWING, _DONE = 0, 1, 2


class _Groups(NamedTuple):
    """By group; the first are the classes themselves. A group exits by the edge from `leaves` to `enters`."""

    parent: Ints
    leaves: Ints
    enters: Ints
    y: Costs


class _Vertices(NamedTuple):
    """By vertex: the group that settled it, or -1, how far that group had grown, and the vertex before it."""

    group: Ints
    grown: Costs
    before: Ints


def _find(leader: list[int], group: int) -> int:
    while leader[group] != group:
        leader[group] = leader[leader[group]]
        group = leader[group]
    return group


def _contract(
    graph: Graph, terms: Costs, classes: Recurrence, groups: _Groups, vertices: _Vertices, owner: Ints
) -> int:
    (first, target, label, bits), sink, group_of, grown = graph, classes.sink, vertices.group, vertices.grown
    zero, count = get(terms, 0), len(classes.roots)
    # A heap holds (distance on its own clock, edges on the path, vertex, vertex before).
    heaps = [[(zero, 0, classes.roots[c] + 0, -1)] for c in range(count)]
    clock = [zero] * count
    leader, heap_of = list(range(2 * count)), list(range(2 * count))
    born, status, held = [zero] * (2 * count), [_NEW] * (2 * count), [1] * (2 * count)
    created = count
    for start in range(count):
        if status[start] != _NEW:
            continue
        path = [start]
        while len(path):
            group = other = path[-1]
            status[group], own = _GROWING, heap_of[group]
            heap = heaps[own]
            while len(heap) and held[group] < count:
                distance, hops, vertex, before = heap[0]
                clock[own] = distance
                other = _find(leader, sink[vertex] + 0)
                if other != group:
                    groups.leaves[group], groups.enters[group] = before, vertex
                    put(groups.y, group, minus(distance, born[group]))
                    break
                heappop(heap)
                if group_of[vertex] >= 0:
                    continue
                group_of[vertex], vertices.before[vertex] = group, before
                put(grown, vertex, minus(distance, born[group]))
                for edge in range(first[vertex], first[vertex + 1]):
                    after = target[edge] + 0
                    settled = group_of[after] >= 0
                    if settled and _find(leader, sink[after] + 0) == group:
                        continue
                    further = add_edge_cost(distance, label[edge], bits, terms)
                    if not settled:
                        # Until a vertex is settled, `grown` holds its best offer in the heap `owner`.
                        if owner[after] == own and get(grown, after) <= further:
                            continue
                        owner[after] = own
                        put(grown, after, further)
                    heappush(heap, (further, hops + 1, after, vertex))
            if other == group or status[other] == _DONE:
                # The group is closed or leads to one that is, so nothing on the path will be returned to.
                while len(path):
                    status[path.pop()] = _DONE
            elif status[other] == _NEW:
                path.append(other)
            else:
                held[created], member = 0, -1
                while member != other:
                    member = path.pop()
                    leader[member] = groups.parent[member] = created
                    held[created] += held[member]
                    small = heap_of[member]
                    if member != group:
                        if len(heaps[small]) > len(heaps[own]):
                            small, own = own, small
                        shift = minus(clock[own], clock[small])
                        while len(heaps[small]):
                            distance, hops, vertex, before = heaps[small].pop()
                            # What leads to a settled vertex of the new group would only be popped again.
                            if group_of[vertex] < 0 or _find(leader, sink[vertex] + 0) != created:
                                heappush(heaps[own], (plus(distance, shift), hops, vertex, before))
                heap_of[created], born[created] = own, clock[own]
                path.append(created)
                created += 1
    return created


class Contraction:
    """The groups, with `parent` -1 at the top. `depth` sums y from a group up to, but without, its top."""

    def __init__(self, graph: Graph, terms: Sequence[Rational], classes: Recurrence, backend: Backend) -> None:
        size, count = len(graph.first) - 1, len(classes.roots)
        self.classes = classes
        # No clock advances more often than three times for each vertex, and an edge has at most 63 terms.
        self._backend = backend = backend.for_costs(terms, 256 * size)
        self._groups = _Groups(ints(2 * count, -1), ints(2 * count, -1), ints(2 * count, -1), backend.zeros(2 * count))
        self._vertices = _Vertices(ints(size, -1), backend.zeros(size), ints(size, -1))
        created = backend.kernel(_contract)(
            graph, backend.pack(terms), classes, self._groups, self._vertices, ints(size, -1)
        )
        self.parent: list[int] = self._groups.parent[:created].tolist()
        self.y = backend.unpack(self._groups.y, range(created))
        self.top = list(range(created))
        self.depth: list[Rational] = [0] * created
        totals: dict[int, Rational] = defaultdict(int)
        for group in reversed(range(created)):
            if (parent := self.parent[group]) >= 0:
                self.top[group], self.depth[group] = self.top[parent], self.depth[parent] + self.y[group]
                totals[self.top[group]] += self.y[group]
        # For each class, the top group that is its closed class, and its potential there; None outside any.
        self.closed = [top if self._groups.enters[top] < 0 else None for top in self.top[:count]]
        self.potentials = [None if top is None else totals[top] - self.depth[c] for c, top in enumerate(self.closed)]

    def exit_path(self, group: int) -> list[int] | None:
        """The vertices of the group's cheapest way out, from the root of a class in it to the root of one outside."""
        leaves, enters = self._groups.leaves[group], self._groups.enters[group]
        return None if enters < 0 else trace(self._vertices.before, leaves)[::-1] + trace(self.classes.drift, enters)

    def tree(self, root: int) -> list[list[int]]:
        """A least tree to class `root`, as one path from each other class of its closed class."""
        members = defaultdict(list)
        for group, parent in enumerate(self.parent):
            members[parent].append(group)
        paths, pending = [], [(root, self.top[root])]
        while pending:
            group, limit = pending.pop()
            while group != limit:
                for sibling in members[self.parent[group]]:
                    if sibling != group and (path := self.exit_path(sibling)):
                        paths.append(path)
                        pending.append((self.classes.sink[path[0]], sibling))
                group = self.parent[group]
        return paths

    def vertex_depths(self) -> dict[Rational, list[int]]:
        """The vertices of closed classes by depth: how far the groups that hold one grew after it joined, if at all."""
        group_of, closed = self._vertices.group, set(self.closed)
        inner = [self.parent[group] >= 0 and top in closed for group, top in enumerate(self.top)]
        settled = [vertex for vertex, group in enumerate(group_of) if group >= 0 and inner[group]]
        result = defaultdict(list)
        for vertex, grown in zip(settled, self._backend.unpack(self._vertices.grown, settled), strict=True):
            result[self.depth[group_of[vertex]] - grown].append(vertex)
        return {depth: vertices for depth, vertices in result.items() if depth > 0}

    def outside(self) -> list[int]:
        """Vertices without which the rest fall into closed sets, one for each closed class."""
        closed = set(self.closed)
        if len(closed) == 1:
            return []
        return [v for v, group in enumerate(self._vertices.group) if group < 0 or self.top[group] not in closed]
