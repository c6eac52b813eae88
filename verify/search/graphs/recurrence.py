"""The recurrent classes of a graph: the closed communicating classes of its edges of no resistance."""

from typing import NamedTuple

from verify.search.graphs.backend import Backend
from verify.search.graphs.graph import Graph, Ints, ints


class Recurrence(NamedTuple):
    """Class c has sizes[c] vertices, and roots[c] stands for it.

    drift[v] is v's next vertex on a path of no resistance to roots[sink[v]], and -1 at a root.
    """

    roots: Ints
    sizes: Ints
    sink: Ints
    drift: Ints


def _count_free_edges(graph: Graph, first: Ints) -> None:
    for edge in range(graph.first[len(graph.first) - 1]):
        if graph.label[edge] == 0:
            first[graph.target[edge]] += 1
    for vertex in range(1, len(first)):
        first[vertex] += first[vertex - 1]


def _flood_back(first: Ints, source: Ints, root: int, number: int, found: Recurrence, queue: Ints) -> None:
    """Give `number` to every vertex without one that reaches `root` for free."""
    found.sink[root], found.drift[root], queue[0] = number, -1, root
    done, waiting = 0, 1
    while done < waiting:
        vertex = queue[done]
        done += 1
        for edge in range(first[vertex], first[vertex + 1]):
            before = source[edge]
            if found.sink[before] < 0:
                found.sink[before], found.drift[before], queue[waiting] = number, vertex, before
                waiting += 1


def _find_classes(graph: Graph, first: Ints, source: Ints, found: Recurrence, starts: Ints, queue: Ints) -> int:
    vertices = len(found.sink)
    for vertex in range(vertices):
        for edge in range(graph.first[vertex], graph.first[vertex + 1]):
            if graph.label[edge] == 0:
                first[graph.target[edge]] -= 1
                source[first[graph.target[edge]]] = vertex
    # Flood from each vertex that no earlier flood has covered. A start can reach only later starts, so taken in
    # reverse, those that a second round of floods has not covered are one from each recurrent class.
    count = 0
    for vertex in range(vertices):
        if found.sink[vertex] < 0:
            _flood_back(first, source, vertex, count, found, queue)
            starts[count] = vertex
            count += 1
    for vertex in range(vertices):
        found.sink[vertex] = -1
    classes = 0
    for start in range(count - 1, -1, -1):
        if found.sink[starts[start]] < 0:
            _flood_back(first, source, int(starts[start]), classes, found, queue)
            found.roots[classes] = starts[start]
            classes += 1
    counted = starts
    for vertex in range(vertices):
        counted[vertex] = 0
    for number in range(classes):
        queue[0], counted[found.roots[number]] = found.roots[number], 1
        done, waiting = 0, 1
        while done < waiting:
            for edge in range(graph.first[queue[done]], graph.first[queue[done] + 1]):
                if graph.label[edge] == 0 and not counted[graph.target[edge]]:
                    queue[waiting], counted[graph.target[edge]] = graph.target[edge], 1
                    waiting += 1
            done += 1
        found.sizes[number] = waiting
    return classes


def recurrence(graph: Graph, backend: Backend) -> Recurrence:
    vertices = len(graph.first) - 1
    first = ints(vertices + 1, kind="q")
    backend.kernel(_count_free_edges)(graph, first)
    found = Recurrence(ints(vertices), ints(vertices), ints(vertices, -1), ints(vertices))
    classes = backend.kernel(_find_classes)(graph, first, ints(first[-1] + 1), found, ints(vertices), ints(vertices))
    return found._replace(roots=found.roots[:classes], sizes=found.sizes[:classes])
