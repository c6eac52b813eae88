"""The whole chain as a graph: every state that can be reached from the start, and every step between two of them."""

from math import prod
from typing import NamedTuple

from verify.base.errors import LimitError
from verify.base.progress import Progress
from verify.search.graphs.backend import Backend
from verify.search.graphs.graph import Graph, Ints, ints
from verify.search.stability.tables import Tables, Tabulation

STEPS_AT_A_TIME = 1 << 20


class _States(NamedTuple):
    code: Ints  # by vertex, in the order met
    vertex: Ints  # by code: 1 + its vertex, or 0 if not met yet
    latest: Ints  # by vertex: 1 + the number of the latest edge to it
    counts: Ints  # states expanded, states met, edges


class _Scratch(NamedTuple):
    row: Ints  # by player
    profile: Ints  # the profiles that the state may play
    code: Ints  # the outcomes of one profile
    label: Ints


def _expand(tables: Tables, states: _States, graph: Graph, scratch: _Scratch) -> None:
    """Add the steps of states that have been met, for as long as there is room for all the steps of one more."""
    radix, base, seen, first_play, play, row, first_move, after, term = tables
    codes, vertex_of, latest, counts = states
    first, target, label, bits = graph
    rows, profiles, next_code, next_label = scratch
    source, met, edges = counts[0], counts[1], counts[2]
    players, most = len(radix), len(profiles) * len(next_code)
    while source < met and edges + most <= len(target) and met + most <= len(codes):
        rest, playable = codes[source] + 0, 1
        profiles[0] = 0
        for player in range(players):
            agent = base[player] + rest % radix[player]
            rest //= radix[player]
            rows[player] = row[agent]
            start, choices = first_play[agent], first_play[agent + 1] - first_play[agent]
            for choice in range(choices - 1, -1, -1):
                for k in range(playable):
                    profiles[choice * playable + k] = profiles[k] + play[start + choice]
            playable *= choices
        own_first = edges
        for position in range(playable):
            next_code[0], next_label[0], outcomes, certain, played = 0, 0, 1, 0, profiles[position] * players
            for player in range(players):
                entry = rows[player] + seen[played + player]
                start = first_move[entry]
                choices = first_move[entry + 1] - start
                if choices == 1 and term[start] == 0:  # most moves are certain
                    certain += after[start]
                    continue
                for choice in range(choices - 1, -1, -1):
                    part, number = after[start + choice], term[start + choice]
                    for k in range(outcomes):
                        next_code[choice * outcomes + k] = next_code[k] + part
                        next_label[choice * outcomes + k] = next_label[k] << bits | number if number else next_label[k]
                outcomes *= choices
            for k in range(outcomes):
                code, own = next_code[k] + certain, next_label[k]
                vertex = vertex_of[code] - 1
                if vertex < 0:
                    vertex, codes[met], vertex_of[code] = met, code, met + 1
                    met += 1
                # A parallel edge is dropped where the labels alone show that it is no cheaper.
                twin = latest[vertex] - 1
                if twin >= own_first and (own == 0 or label[twin] == 0 or label[twin] == own):
                    if own == 0:
                        label[twin] = 0
                elif vertex != source:
                    target[edges], label[edges] = vertex, own
                    edges += 1
                    latest[vertex] = edges
        source += 1
        first[source] = edges
    counts[0], counts[1], counts[2] = source, met, edges


def _make_room(length: int, *arrays: Ints) -> None:
    for grown in arrays:
        grown.frombytes(bytes(max(0, length - len(grown)) * grown.itemsize))


def build_chain(tabulation: Tabulation, backend: Backend, progress: Progress) -> tuple[Graph, Ints]:
    """The graph, and each vertex's code. Vertex 0 is the start, and every other is a target of an earlier one."""
    tables = tabulation.tables
    players, bits = len(tables.radix), (len(tabulation.terms) - 1).bit_length()
    if players * bits > 63:
        raise LimitError(f"the chain is too large: {players} players have {len(tabulation.terms):,} resistances")
    profiles, outcomes = len(tables.seen) // players, tabulation.most_outcomes
    scratch = _Scratch(*(ints(length, kind="q") for length in (players, profiles, outcomes, outcomes)))
    if not backend.compiled:  # the interpreter is faster on lists
        tables, scratch = Tables._make(map(list, tables)), _Scratch._make(map(list, scratch))
    states = _States(ints(1), ints(prod(tables.radix)), ints(1), ints(3, kind="q"))
    states.vertex[0] = states.counts[1] = 1
    graph = Graph(ints(1, kind="q"), ints(0), ints(0, kind="q"), bits)
    expanded, met, edges = states.counts
    while expanded < met:
        room = profiles * outcomes + min(STEPS_AT_A_TIME, edges + 4 * len(states.vertex))
        _make_room(edges + room, graph.target, graph.label)
        vertices = min(met + room, len(states.vertex) + profiles * outcomes)
        _make_room(vertices + 1, states.code, states.latest, graph.first)
        backend.kernel(_expand)(tables, states, graph, scratch)
        expanded, met, edges = states.counts
        progress(f"Building the chain: {expanded:,} of {met:,} states so far")
    del graph.first[met + 1 :], graph.target[edges:], graph.label[edges:], states.code[met:]
    return graph, states.code
