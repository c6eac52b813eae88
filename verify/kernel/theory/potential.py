"""Sequential logit choice in a potential game selects the maximisers. See docs/theory/size-proofs.md."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, chain
from math import comb, gcd, prod
from typing import cast

from verify.base.errors import require
from verify.exact.expressions import NotRational, Tree, evaluate, parse
from verify.exact.rationals import Rational, spell
from verify.games.counts import Counts
from verify.games.group import Group
from verify.kernel.certificate import listed as items
from verify.kernel.certificate import numbers
from verify.kernel.rules.meetings.neighbours import Neighbours
from verify.kernel.rules.meetings.populations import Populations
from verify.kernel.rules.parts import Parts
from verify.kernel.rules.process import read_scaled
from verify.kernel.theory.maxima.boxes import confirmed_counts
from verify.kernel.theory.maxima.forms import is_affine
from verify.kernel.theory.maxima.functions import Row, Symmetric, listed, moved, of_roles
from verify.kernel.theory.maxima.networks import confirm_states
from verify.kernel.theory.maxima.populations import flawless
from verify.kernel.theory.ranking import Ranking, RecurrentClass
from verify.kernel.theory.theorem import Theorem, Unmet

MAX_REPORTED = 400  # values of the potential function in an answer
MAX_MINORITY = 10_000  # the players outside the largest crowd of each population, for the weights of a tie

Links = Iterable[Iterable[tuple[int, Hashable]]]  # in each part, states with one key differ by one player's action


def _is_multiple(cost: Tree) -> bool:
    try:
        return is_affine(cost, ["w"]) and evaluate(cost, {"w": Fraction(0)}) == 0 < evaluate(cost, {"w": Fraction(1)})
    except NotRational:
        return False


def _arrangements(counts: Counts) -> Iterator[Row]:
    """Every profile with these counts, in lexicographic order."""
    row = [action for action, n in enumerate(counts) for _ in range(n)]
    while True:
        yield tuple(row)
        if (last := next((k for k in reversed(range(len(row) - 1)) if row[k] < row[k + 1]), None)) is None:
            return
        tail = sorted(row[last:])
        row[last:] = [tail.pop(next(k for k, action in enumerate(tail) if action > row[last])), *tail]


def _row_links(rows: Sequence[Row]) -> Links:
    def step(before: list[int], column: Row) -> list[int]:
        seen: dict[tuple[int, int], int] = {}
        return [seen.setdefault(pair, len(seen)) for pair in zip(before, column, strict=True)]

    columns = list(zip(*rows, strict=True)) if len(rows) > 1 else []
    heads, tails = (accumulate(own, step, initial=[0] * len(rows)) for own in (columns, columns[::-1]))
    return (enumerate(zip(*own, strict=True)) for own in zip(heads, list(tails)[-2::-1], strict=False))


def _plateaus(states: Sequence[Row], links: Links) -> list[list[Row]]:
    parent = list(range(len(states)))

    def root(k: int) -> int:
        while parent[k] != k:
            parent[k] = k = parent[parent[k]]
        return k

    for part in links:
        first: dict[Hashable, int] = {}
        for k, key in part:
            parent[root(k)] = root(first.setdefault(key, k))
    plateaus = defaultdict(list)
    for k, state in enumerate(states):
        plateaus[root(k)].append(state)
    return list(plateaus.values())


def _ways(counts: Sequence[int]) -> int:
    """To give so many named players these counts."""
    if sum(counts) - max(counts) > MAX_MINORITY:
        raise Unmet("the weights of this tie have too many digits for --limit")
    return prod(map(comb, accumulate(counts), counts))


class Potential(Theorem):
    """The *shortfall* of a state is by how much its meetings, each with its weight, miss their greatest potential."""

    title = "Blume's theorem on potential games"
    trusted = (
        "Blume (1993): sequential logit choice selects the maximisers of a potential, as in docs/theory/size-proofs.md"
    )
    keys, optional = ("shortfall", "order"), ("states", "boxes")
    rule: Parts  # type: ignore[assignment]

    @cached_property
    def counted(self) -> Populations | None:
        return cast(Populations, self.rule.meeting) if self.rule.name == "population" else None

    @cached_property
    def graph(self) -> Neighbours | None:
        return cast(Neighbours, self.rule.meeting) if self.rule.name == "network" else None

    @cached_property
    def function(self) -> Symmetric | list[Rational]:
        rule, cost = self.rule, parse(self.rule.cost)
        if rule.timing != "sequential":
            raise Unmet(f"it needs players to revise one at a time, but revision is {rule.timing}")
        if not _is_multiple(cost):
            raise Unmet(f"it needs a cost that is a multiple of w, but cost is {rule.cost}")
        sizes = self.counted.sizes if self.counted else [1] * rule.game.players
        if self.graph or (len(sizes) == 1 if self.counted else isinstance(rule.game, Group)):
            return Symmetric(rule.game)
        return of_roles(rule.game, [size // gcd(*sizes) for size in sizes])

    @property
    def players(self) -> int:
        return self.counted.players if self.counted else self.rule.game.players

    @cached_property
    def flawless(self) -> list[Counts]:
        """Off a graph, the states whose every meeting is at its best. They are counts, unless roles are told apart."""
        function, counted = self.function, self.counted
        if isinstance(function, Symmetric):
            return flawless(function.best(), [range(function.width)], [self.players], function.size)
        top = max(function)
        best = listed(own for own, value in zip(self.rule.game.profiles, function, strict=True) if value == top)
        if not counted:
            return best
        best = listed(tuple(int(own[k] == a) for k, a in counted.movers) for own in best)
        return flawless(set(best), counted.spans, counted.sizes, 1)

    @cached_property
    def losses(self) -> list[list[Rational]]:
        """On a graph, the shortfall of an edge of weight 1."""
        function = cast(Symmetric, self.function)
        return [[function.top - value for value in row] for row in function.pairs]

    def _on_graph(self, graph: Neighbours, witness: Mapping[str, object]) -> list[Row]:
        order: Sequence[int] = range(nodes := graph.players)
        if witness["order"] is not None:
            order = numbers(witness["order"], "witness.order", 0, nodes, nodes)
            require(len(set(order)) == nodes, "witness.order has a node twice")
        given = items(witness.get("states"), "witness.states")
        states = {tuple(numbers(own, "each of witness.states", 0, graph.width, nodes)) for own in given}
        confirm_states(self.losses, graph.around, order, self.shortfall, states)
        return list(states)

    def _maximisers(self, witness: Mapping[str, object]) -> list[Row]:
        function = self.function
        if self.graph:
            require("boxes" not in witness, "a graph has no witness.boxes")
            return self._on_graph(self.graph, witness)
        require(witness["order"] is None and "states" not in witness, "only a graph has an order and states")
        if isinstance(function, Symmetric) and "boxes" in witness:
            states = confirmed_counts(function, self.players, self.shortfall, witness["boxes"])
        else:
            states = self.flawless if self.shortfall == 0 and "boxes" not in witness else []
        require(states, "witness.shortfall is not the least of any state")
        are_rows = self.counted or isinstance(function, list)
        return states if are_rows else listed(chain.from_iterable(map(_arrangements, states)))

    @property
    def unit(self) -> int:
        """The denominator of a shortfall."""
        return self.graph.unit if self.graph else 1 if isinstance(self.function, list) else self.function.unit

    def conclude(self, witness: Mapping[str, object]) -> Ranking:
        self.shortfall = read_scaled(witness["shortfall"], self.unit)
        states = sorted(self._maximisers(witness))
        without_one = [((k, moved(own, a, None)) for k, own in enumerate(states) for a, n in enumerate(own) if n)]
        self.plateaus = _plateaus(states, without_one if self.counted else _row_links(states))
        return Ranking(list(map(self._class, self.plateaus)), 1, stable=range(len(self.plateaus)), complete=False)

    def _class(self, plateau: Sequence[Row]) -> RecurrentClass:
        meeting, state = self.counted or self.graph, plateau[0]
        name, profile = (
            (meeting.name_of(state), meeting.profile_of(state)) if meeting else (self.rule.game.name(state), state)
        )
        if len(plateau) > 1:
            return RecurrentClass(f"{{{name};...}}", None, len(plateau), 0, None)
        return RecurrentClass(name, [action + 1 for action in profile] if profile else None, 1, 0, None)

    def limits(self, ranking: Ranking) -> list[Rational]:
        """Every way to give named players the actions of a maximiser has the same share."""
        weights = list(map(len, self.plateaus))
        if (counted := self.counted) and len(weights) > 1:
            weights = [sum(prod(map(_ways, counted.counts(state))) for state in own) for own in self.plateaus]
        total = sum(weights)
        return [Fraction(own, total) for own in weights]

    def amended(self, answer: dict[str, object]) -> dict[str, object]:
        function, game, rows = self.function, self.rule.game, None
        if isinstance(function, list):
            if len(function) <= MAX_REPORTED:
                rows = [
                    (name, spell(u, game.scaled[1])) for name, u in zip(game.profile_names(), function, strict=True)
                ]
        elif not function.cap and len(function.values) <= MAX_REPORTED:
            rows = [(function.name(counts), spell(u, function.unit)) for counts, u in function.values.items()]
        values = [{"name": name, "value": value} for name, value in rows] if rows else None
        return answer | {"potential_function": values, "shortfall": spell(self.shortfall, self.unit)}
