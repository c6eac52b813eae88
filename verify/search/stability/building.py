"""A process as a graph with resistances."""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from operator import ne
from typing import Any, NamedTuple

from verify.base.progress import Progress
from verify.exact.rationals import Rational, over_common_denominator
from verify.kernel.rules.agents import AgentRule
from verify.kernel.rules.explicit import Explicit
from verify.kernel.rules.revision import Revision
from verify.kernel.theory.problem import Rule
from verify.search.graphs.backend import Backend
from verify.search.graphs.graph import Graph, Ints
from verify.search.stability.chain import build_chain
from verify.search.stability.tables import Tabulation


class Built(NamedTuple):
    graph: Graph
    terms: Sequence[Rational]  # numerators over `denominator`
    denominator: int
    state: Callable[[int], Any]  # of a vertex
    listing: Callable[[], dict[str, Any]]  # the keys of a witness that say what each vertex is
    layers: int = 1  # vertices for each state. The states' own come first


def _explicit(rule: Explicit) -> Built:
    chain = rule.chain
    # A label is the number of a probability, from 1, or 0 for no resistance. What has no label is no edge.
    labels: list[Any] = [term and (k if term[0] else 0) for k, term in enumerate(rule.terms, 1)]
    (terms,), denominator = over_common_denominator([[0, *(term[0] if term else 0 for term in rule.terms)]])
    edges = list(compress(range(len(chain.chances)), map(ne, chain.sources, chain.targets)))
    if None in labels:
        edges = [edge for edge in edges if labels[chain.chances[edge]] is not None]
    edges.sort(key=chain.sources.__getitem__)
    sources = list(map(chain.sources.__getitem__, edges))
    first = array("q", map(partial(bisect_left, sources), range(len(chain.states) + 1)))
    label = array("q", map(labels.__getitem__, map(chain.chances.__getitem__, edges)))
    graph = Graph(first, array("i", map(chain.targets.__getitem__, edges)), label, len(terms).bit_length())
    return Built(graph, terms, denominator, int, dict)


def _state(tabulation: Tabulation, codes: Ints, vertex: int) -> Any:
    return tabulation.state(codes[vertex])


def _listing(rule: AgentRule, tabulation: Tabulation, codes: Ints) -> dict[str, Any]:
    return {"agents": [list(map(rule.label, agents)) for agents in tabulation.agents], "states": codes.tolist()}


def build(rule: Rule, backend: Backend, progress: Progress) -> Built:
    progress("Reading the rule, and compiling if this is the first large chain")
    if isinstance(rule, Explicit):
        return _explicit(rule)
    if isinstance(rule, Revision):
        from verify.search.stability.revisions import revision_graph  # which needs numpy

        return Built(*revision_graph(rule), rule.starts.__getitem__, dict, 1 + rule.has_slips)
    tabulation = Tabulation(rule)
    graph, codes = build_chain(tabulation, backend, progress)

    state, listing = partial(_state, tabulation, codes), partial(_listing, rule, tabulation, codes)
    return Built(graph, tabulation.terms, tabulation.denominator, state, listing)
