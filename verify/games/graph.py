"""A graph as answers and certificates hold it: a name such as `ring:8`, or `edges:a-b b-c=1/2`."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import comb, prod

from verify.base.errors import InputError, LimitError, brief
from verify.exact.rationals import match_fraction
from verify.games.links import Graph as Graph
from verify.games.links import Pair, circle, unweighted

MAX_LINKS = 1_000_000
LISTED = "edges:"
# How many sizes each family takes, and the least that gives no edge twice.
FAMILIES = {"ring": (1, 3), "star": (1, 2), "complete": (1, 2), "grid": (2, 1), "torus": (2, 3)}


def _lattice(rows: int, columns: int, wraps: bool) -> Iterator[Pair]:
    for node in range(rows * columns):
        row, column = divmod(node, columns)
        if wraps or column + 1 < columns:
            yield node, row * columns + (column + 1) % columns
        if wraps or row + 1 < rows:
            yield node, (row + 1) % rows * columns + column


def _named(family: str, text: str) -> Graph:
    (count, least), parts = FAMILIES[family], text.split("x")
    sizes = [int(part) for part in parts if part.isascii() and part.isdigit() and len(part) < 19]
    if not len(sizes) == len(parts) == count or min(sizes) < least or (size := prod(sizes)) < 2:
        form = f"{family}:{'N, with N' if count == 1 else 'RxC, with 2 nodes or more and R and C'} at least {least}"
        raise InputError(f"expected {form}, but found {family}:{brief(text)}")
    if (comb(size, 2) if family == "complete" else size * count) > MAX_LINKS:
        raise LimitError(f"the graph is too large: the limit is {MAX_LINKS:,} edges")
    if count == 2:
        return unweighted(size, _lattice(sizes[0], sizes[1], family == "torus"))
    if family == "star":
        return unweighted(size, ((0, leaf) for leaf in range(1, size)))
    return circle(size) if family == "ring" else unweighted(size, combinations(range(size), 2))


def _listed(text: str) -> Graph:
    """Each word is an edge, or a node alone. Nodes are in order of first appearance."""
    places: dict[str, int] = {}
    weights: dict[Pair, Fraction] = {}
    for word in text.split():
        link, is_weighted, number = word.partition("=")
        names, weight = link.split("-"), match_fraction(number if is_weighted else "1")
        ends = sorted({places.setdefault(name, len(places)) for name in names})
        if not all(names) or not 1 + bool(is_weighted) <= len(ends) == len(names) <= 2 or not weight or weight < 0:
            raise InputError(f"expected an edge such as a-b or a-b=1/2, but found {brief(word)!r}")
        if len(ends) == 2 and weights.setdefault((ends[0], ends[1]), weight) != weight:
            raise InputError(f"the edge {brief(link)} has two weights")
    if not weights:
        raise InputError("the graph has no edges")
    return Graph(list(places), weights)


def parse_graph(text: str) -> Graph:
    """It reads no file: `graph_text` turns whatever users bring into such a text."""
    family, _, rest = text.partition(":")
    if family in FAMILIES:
        return _named(family, rest)
    if not text.startswith(LISTED):
        raise InputError(
            "expected ring:8, star:6, complete:5, grid:3x4, torus:4x4, a CSV file of edges or a networkx graph,"
            f" but found {brief(text)!r}"
        )
    return _listed(rest)
