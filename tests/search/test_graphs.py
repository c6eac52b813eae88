"""The graph algorithms on graphs that come from no game."""

from array import array
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import reference
from verify.search.graphs.choice import backend
from verify.search.graphs.contraction import Contraction
from verify.search.graphs.enumeration import least_trees
from verify.search.graphs.graph import Graph
from verify.search.graphs.recurrence import recurrence


def contract(size, edges, compiled):
    terms = sorted({0, *(cost for _, _, cost in edges)})
    edges = sorted(edges)
    first = [sum(source < vertex for source, _, _ in edges) for vertex in range(size + 1)]
    targets, labels = [target for _, target, _ in edges], [terms.index(cost) for _, _, cost in edges]
    graph = Graph(array("q", first), array("i", targets), array("q", labels), len(terms).bit_length())
    classes = recurrence(graph, backend(compiled))
    return classes, Contraction(graph, terms, classes, backend(compiled))


@st.composite
def graphs(draw):
    size = draw(st.integers(1, 12))
    vertices = st.integers(0, size - 1)
    costs = st.integers(0, 5) | st.integers(0, 3).map(lambda k: (k << 62) - (k > 0))
    edges = draw(st.lists(st.tuples(vertices, vertices, costs), max_size=3 * size))
    if draw(st.booleans()):
        edges += [(vertex, (vertex + 1) % size, draw(costs)) for vertex in range(size)]
    return size, edges


@pytest.mark.parametrize("compiled", [False, True])
@given(graphs())
def test_potentials_and_trees_match_the_reference(compiled, graph):
    size, edges = graph
    chain = {vertex: {} for vertex in range(size)}
    for source, target, cost in sorted(edges, reverse=True):
        chain[source][target] = cost
    members, potentials, _, _ = reference.analyse(chain)
    expected = {
        vertex: (len(own), potential) for own, potential in zip(members, potentials, strict=True) for vertex in own
    }
    classes, found = contract(size, edges, compiled)
    assert len(classes.roots) == len(members)
    for number, root in enumerate(classes.roots):
        assert (classes.sizes[number], found.potentials[number]) == expected[root]
        if found.potentials[number] is not None:
            steps = [step for path in found.tree(number) for step in pairwise(path)]
            assert sum(chain[source][target] for source, target in steps) == found.potentials[number]


def test_the_tree_that_networkx_denies():
    # Its edges point away from the root, and ours towards it.
    edges = [(1, 0, 10), (2, 1, 10), (3, 2, 10), (2, 3, 0), (1, 2, 0), (0, 1, 100)]
    classes, found = contract(4, edges, compiled=False)
    assert dict(zip(classes.roots, found.potentials, strict=True)) == {0: 30, 3: 100}


def test_a_long_line_needs_no_recursion():
    size = 1200
    edges = [edge for v in range(size - 1) for edge in ((v, v + 1, 1), (v + 1, v, 2))]
    classes, found = contract(size, edges, compiled=False)
    assert dict(zip(classes.roots, found.potentials, strict=True)) == {v: v + 2 * (size - 1 - v) for v in range(size)}


@pytest.mark.parametrize("size", [1, 2, 5, 8])
def test_enumeration_on_a_line(size):
    costs = [[1 if w == v + 1 else 2 if w == v - 1 else 1000 for w in range(size)] for v in range(size)]
    assert least_trees(costs) == [v + 2 * (size - 1 - v) for v in range(size)]
