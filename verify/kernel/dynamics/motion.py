"""Smooth stretches of a path: between two switches the field is analytic, and has a Taylor series."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Generic, NamedTuple, cast

from verify.exact.quantities import Exact
from verify.kernel.dynamics.catalogue import STRAIGHTFORWARD
from verify.kernel.dynamics.fields import System, Work, dimension, velocity
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.scalars import N, S, is_exactly
from verify.kernel.dynamics.series import Dot, Node, Tape, Traced


class Mode(NamedTuple):
    """The best responses, which slide along their tie if there are several, and the worst. Either may not matter."""

    best: tuple[int, ...] = ()
    worst: int | None = None


class Chart(NamedTuple):
    """Coordinates: the anchor's weight is 1, and its s_i follows from the others and the subpopulations' sizes."""

    anchor: int
    plain: tuple[int, ...] = ()


class Expansion(NamedTuple, Generic[N]):
    """Taylor coefficients: of the weights, of the coordinates' rates, and of a slide's mix."""

    weights: list[list[N]]
    rates: list[list[N]]
    mix: list[list[N]]


class Recording(NamedTuple, Generic[N]):
    """A field's tape, and its nodes: for the state, its derivative, the coordinates' rates and a slide's mix."""

    tape: Tape[N]
    inputs: list[Node[N]]
    changes: list[Node[N]]
    rates: list[Node[N]]
    mix: list[Node[N]]


def system_of(population: Population, convert: Callable[[Exact], S]) -> System[S]:
    law, matrix, size = population.law, population.matrix, population.size

    class Gaps(dict[int, S]):
        def __missing__(self, at: int) -> S:  # there are n³ for n actions, and a path needs few of them
            a, b = divmod(at // size, len(matrix))
            return self.setdefault(at, convert(matrix[a][at % size] - matrix[b][at % size]))

    return System(law.form, convert(law.weight), convert(1 - law.weight), size, len(matrix), Gaps())


class Motion(Generic[N]):
    """A system in one kind of number. A state lists the weights and then any s_i; a position, their coordinates."""

    def __init__(self, system: System[N], dot: Dot[N], exp: Callable[[N], N], log: Callable[[N], N]) -> None:
        self.system, self.dot, self.exp, self.log, self.size = system, dot, exp, log, system.size
        self.dimension = dimension(system)
        self.has_best, self.has_worst = not is_exactly(system.rest, 0), system.form != STRAIGHTFORWARD
        self.zero = 0 * system.weight
        self.recorded, self.gap = cache(self._record), cache(self._gap)

    def is_logarithm(self, chart: Chart, k: int) -> bool:
        return k - self.size not in chart.plain

    def free(self, chart: Chart) -> list[int]:
        return [k for k in range(self.dimension) if k % self.size != chart.anchor]

    def completed(self, state: Sequence[N], chart: Chart) -> list[N]:
        """The state with the anchor's s_i filled in."""
        result, size = list(state), self.size
        if self.dimension > size:
            surplus = [result[k] * (self.system.rest - result[size + k]) for k in range(size) if k != chart.anchor]
            result[size + chart.anchor] = sum(surplus, self.system.rest)
        return result

    def state(self, position: Sequence[N], chart: Chart) -> list[N]:
        return self.completed(
            [self.exp(w) if self.is_logarithm(chart, k) else w for k, w in enumerate(position)], chart
        )

    def start(self, shares: Sequence[N]) -> tuple[list[N], Chart]:
        """Both subpopulations start with the same mix."""
        position = list(map(self.log, shares)) + [self.system.rest] * (self.dimension - self.size)
        return [w - position[0] if k < self.size else w for k, w in enumerate(position)], Chart(
            0, tuple(range(self.size))
        )

    def recharted(self, position: Sequence[N], old: Chart, new: Chart) -> list[N]:
        result = list(position)
        for k in range(self.size if new.anchor != old.anchor else 0):
            result[k] = position[k] - position[new.anchor]
        state = self.state(position, old) if new != old else ()
        for k in range(self.size, self.dimension if new != old else 0):
            if k - self.size == old.anchor or self.is_logarithm(old, k) != self.is_logarithm(new, k):
                result[k] = self.log(state[k]) if self.is_logarithm(new, k) else state[k]
        result[new.anchor :: self.size] = [self.zero] * (self.dimension // self.size)
        return result

    def work(self, count: int, plain: Sequence[int] = ()) -> Work[N]:
        marks = [k in plain for k in range(self.size)]
        sizes = (self.system.rows, count * self.dimension, count * count, count)
        return Work(marks, *([self.zero] * size for size in sizes))

    def _record(self, mode: Mode, chart: Chart) -> Recording[N]:
        inputs = cast(list[N], [Traced.of(Node("input"), self.zero) for _ in range(self.dimension)])
        # The replicator may measure payoffs from any action, and those near the commonest one lose the fewest digits.
        best = mode.best or (chart.anchor,)
        work, rates = self.work(len(best), chart.plain), list(inputs)
        velocity(self.system, self.completed(inputs, chart), list(best), len(best), mode.worst or 0, work, rates)
        rates[: self.size] = [rate - rates[chart.anchor] for rate in rates[: self.size]]
        rates[chart.anchor :: self.size] = [rates[chart.anchor]] * (self.dimension // self.size)
        changes = [own * rates[k] if self.is_logarithm(chart, k) else rates[k] for k, own in enumerate(inputs)]
        traced = cast("list[list[Traced[N]]]", [inputs, changes, rates, work.mix if len(best) > 1 else []])
        nodes = [[item.node for item in own] for own in traced]
        return Recording(Tape([*nodes[2], *nodes[3], *nodes[1]], self.dot, self.zero), *nodes)

    def expand(self, state: Sequence[N], mode: Mode, chart: Chart, order: int) -> Expansion[N]:
        """The series through `state`, up to t^order."""
        tape, inputs, changes, rates, mix = self.recorded(mode, chart)
        for node, value in zip(inputs, state, strict=True):
            node.terms = [value]
        for k in range(order + 1):
            tape.extend(k)
            for node, change in zip(inputs, changes, strict=True) if k < order else ():
                node.terms.append(change.terms[k] / (k + 1))
        return Expansion(*([node.terms for node in nodes] for nodes in (inputs[: self.size], rates, mix)))

    def slopes(self, state: Sequence[N], mode: Mode, chart: Chart) -> dict[int, list[N]]:
        """For each free coordinate, the derivative of every rate with respect to it."""
        tape, inputs, _, rates, _ = self.recorded(mode, chart)
        self.expand(state, mode, chart, 0)
        columns = {}
        for k in self.free(chart):
            for own, node in enumerate(inputs):
                node.terms[1:] = [self.zero if own != k else state[k] if self.is_logarithm(chart, k) else self.zero + 1]
            tape.extend(1)
            columns[k] = [node.terms[1] for node in rates]
            for node in tape.nodes:
                node.terms.pop()
        return columns

    def _gap(self, a: int, b: int) -> Sequence[N]:
        start = (a * self.system.rows + b) * self.size
        return [self.system.gaps[start + k] for k in range(self.size)]

    def guards(self, mode: Mode) -> list[tuple[int, int]]:
        """The pairs (a, b) for which the mode lasts while π_a > π_b."""
        others = [j for j in range(self.system.rows) if j not in mode.best]
        pairs = [(mode.best[0], j) for j in others] if mode.best else []
        return pairs if mode.worst is None else pairs + [(j, mode.worst) for j in others if j != mode.worst]

    def lead_series(self, pair: tuple[int, int], expansion: Expansion[N]) -> list[N]:
        gap = self.gap(*pair)
        return [self.dot(gap, terms) for terms in zip(*expansion.weights, strict=True)]
