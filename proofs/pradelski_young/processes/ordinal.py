"""The process on every game of one order type, with every admissible F and G, at once.

The rule only compares a player's payoffs, so the order type fixes the chain. Its exponents are F_i at each payoff and
G_i at each gain. They are unknowns of which only (27) is assumed, and that F_i and G_i decrease strictly.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, product
from typing import Any

from proofs.pradelski_young.processes.forms import Form, Least, Unknowns, Unproved
from proofs.pradelski_young.processes.notation import D, Learning
from verify.base.progress import quiet
from verify.games.game import Game
from verify.games.interdependence import isolated_group
from verify.kernel.rules.agents import AgentRule
from verify.kernel.rules.trial_and_error import TrialAndError
from verify.search.conjectures.drafts import game_of
from verify.search.conjectures.exhaustive import representatives
from verify.search.conjectures.family import Shape
from verify.search.graphs.backend import Backend
from verify.search.graphs.graph import add_edge_cost
from verify.search.graphs.recurrence import recurrence
from verify.search.stability.chain import build_chain
from verify.search.stability.tables import Tabulation


class _Rule(TrialAndError):
    """The rule itself, with forms for exponents."""

    def __init__(self, game: Game, F: Any, G: Any) -> None:
        AgentRule.__init__(self, game)
        self.F, self.G = F, G


@cache
def _trees(classes: tuple[int, ...], root: int) -> list[list[tuple[int, int]]]:
    others, trees = [z for z in classes if z != root], []
    for targets in product(classes, repeat=len(others)):
        parent, ends = dict(zip(others, targets, strict=True)), others
        for _ in others:
            ends = [parent[z] for z in ends if parent[z] != root]
        if not ends:
            trees.append(list(parent.items()))
    return trees


class Ordinal(Learning[Any]):
    """`ranks` are each player's payoffs as ranks. `bounds` are those of F and G, in units of 1/2n."""

    def __init__(self, shape: Shape, ranks: Sequence[Sequence[int]], bounds: tuple[int, int] | None = None) -> None:
        # Between powers of 2, a gain tells which two payoffs it lies between.
        super().__init__(game_of(shape, [[2**rank for rank in own] for own in ranks]))
        f_bound, g_bound = bounds or (1, self.n)
        self.unknowns = Unknowns(2 * self.n)
        self.f: list[dict[int, Form]] = []
        self.g: list[dict[int, Form]] = []
        for i, table in enumerate(self.game.scaled[0]):
            seen = {(profile[i], u) for profile, u in zip(self.game.profiles, table, strict=True)}
            gains = sorted({(b, u) for old, b in seen for new, u in seen if new != old and u > b})
            self.f.append(self.unknowns.add(sorted(set(table)), f_bound, lambda u, other: u < other))
            own = self.unknowns.add(gains, g_bound, lambda a, b: a != b and b[0] <= a[0] and a[1] <= b[1])
            self.g.append({u - b: form for (b, u), form in own.items()})
        self._solve(_Rule(self.game, [own.__getitem__ for own in self.f], [own.__getitem__ for own in self.g]))

    def _solve(self, rule: _Rule) -> None:
        tabulation = Tabulation(rule)
        graph, codes = build_chain(tabulation, Backend(), quiet)
        found, roots, self.others = recurrence(graph, Backend()), {}, []
        for root, size in zip(found.roots, found.sizes, strict=True):
            profile = rule.profile_of(state := tabulation.state(codes[root]))
            if size == 1 and (profile is not None or root == 0):
                roots[D if profile is None else self.game.position(profile)] = root
            else:
                self.others.append(rule.name_of(state))
        steps = [
            [(graph.target[e], add_edge_cost(0, graph.label[e], graph.bits, tabulation.terms)) for e in range(a, b)]
            for a, b in zip(graph.first, graph.first[1:], strict=False)
        ]
        self.r = {}
        for z, root in roots.items():
            reached = self._cheapest_paths(steps, root)
            self.r |= {(z, w): Least(self.unknowns, reached[other]) for w, other in roots.items() if w != z}
        self.rho = {
            z: Least(
                self.unknowns,
                (
                    sum(forms)
                    for tree in _trees(tuple(sorted(roots)), z)
                    for forms in product(*(self.r[edge].forms for edge in tree))
                ),
            )
            for z in roots
        }

    def _cheapest_paths(self, steps: Sequence[Sequence[tuple[int, Form]]], source: int) -> list[list[Form]]:
        """For each state, the costs of enough paths to it that one of them is least, whatever F and G are."""
        kept: list[list[Form]] = [[] for _ in steps]
        kept[source].append(0)
        pending = deque([(source, 0)])
        while pending:
            state, cost = pending.popleft()
            for after, step in steps[state] if cost in kept[state] else ():
                if self.unknowns.offer(kept[after], cost + step):
                    (pending.append if step else pending.appendleft)((after, cost + step))
        return kept

    def F(self, player: int, u: Any) -> Least:
        return Least(self.unknowns, [self.f[player][u]])

    def G(self, player: int, gain: Any) -> Least:
        return Least(self.unknowns, [self.g[player][gain]])

    def least(self, exponents: Iterable[Least]) -> Least:
        return Least(self.unknowns, chain(*(own.forms for own in exponents)))

    def raises_welfare(self, z: int, other: int) -> bool:
        return bool(self.better_off(z, other)) and not self.better_off(other, z)


def order_types(shape: Shape) -> Iterator[tuple[list[tuple[int, ...]], int]]:
    """The interdependent ones up to relabelling, each with how many it stands for."""
    for ranks, count in representatives(shape, symmetric=False):
        if isolated_group(game_of(shape, ranks), ranks) is None:
            yield ranks, count


def holds_always(statement: Callable[[Learning[Any]], object], process: Ordinal) -> bool:
    try:
        return statement(process) is True
    except Unproved:
        return False
