"""A recorded field in free coordinates, and the Taylor series of its paths between switches."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Generic, NamedTuple

from verify.exact.quantities import ball
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.program import RECORDING, Program, Recorded, record, tracing, with_signs
from verify.kernel.dynamics.scalars import N, Numbers, S, total
from verify.kernel.dynamics.series import EXP, INPUT, LOG, RAMP, STEP, Dot, Node, Tape, Traced

Anchors = tuple[int, ...]  # one action of each population, which has no coordinate
Sides = tuple[bool, ...]  # whether each switch is taken to be positive


@lru_cache(maxsize=8)
def _recorded(_: Population) -> dict[Anchors, Program]:
    return {}  # which all attempts at one path share


class Charts:
    """Under imitation a coordinate is log(x_k / x_anchor), so a tiny share keeps its digits. Otherwise it is x_k."""

    def __init__(self, population: Population) -> None:
        self.model, self.field, self.start = population.model, population.field, population.start
        self.is_logarithmic = population.law.imitates and min(self.start) > 0
        self.first = tuple(max(block, key=lambda k: ball(self.start[k]).mid()) for block in self.model.blocks)
        self.recorded = _recorded(population)

    def free(self, anchors: Anchors) -> list[int]:
        return [k for k in range(self.model.size) if k not in anchors]

    def _differences(self, values: Sequence[S], anchors: Anchors) -> list[S]:
        return [values[k] - values[anchors[self.model.owner[k]]] for k in self.free(anchors)]

    def _filled(self, position: Sequence[S], anchors: Anchors) -> list[S]:
        left = iter(position)
        return [position[0] * 0 if k in anchors else next(left) for k in range(self.model.size)]

    def origin(self, numbers: Numbers[S]) -> list[S]:
        """The start, with the anchors `first`."""
        shares = list(map(numbers.constant, self.start))
        if self.is_logarithmic:
            return self._differences(list(map(numbers.log, shares)), self.first)
        return [shares[k] for k in self.free(self.first)]

    def shares(self, position: Sequence[S], anchors: Anchors, numbers: Numbers[S]) -> list[S]:
        values, owner = self._filled(position, anchors), self.model.owner
        if not self.is_logarithmic:
            sums = list(map(total, self.model.split(values)))
            return [1 - sums[owner[k]] if k in anchors else share for k, share in enumerate(values)]
        weights = [w + 1 if k in anchors else numbers.exp(w) for k, w in enumerate(values)]
        units = [1 / total(own) for own in self.model.split(weights)]
        return [weight * units[own] for weight, own in zip(weights, owner, strict=True)]

    def anchored(self, position: Sequence[N], anchors: Anchors) -> Anchors:
        """The anchors under which no logarithm is much above 0."""
        if not self.is_logarithmic or not any(w > 1 for w in position):
            return anchors
        values = self._filled(position, anchors)
        return tuple(max(block, key=values.__getitem__) for block in self.model.blocks)

    def moved(self, position: Sequence[S], old: Anchors, new: Anchors) -> list[S]:
        """The same point under other anchors, which is a linear map."""
        return self._differences(self._filled(position, old), new)

    def jumps(self, anchors: Anchors) -> list[bool]:
        """For each switch, whether the field jumps there, or has only a kink."""
        return [op.kind == STEP for op in self.rates(anchors).ops if op.kind in (RAMP, STEP)]

    def rates(self, anchors: Anchors) -> Program:
        def rates(position: list[Recorded]) -> list[Recorded]:
            shares = self.shares(position, anchors, RECORDING)
            if self.is_logarithmic:
                return self._differences(self.field.drift(shares, RECORDING), anchors)
            velocity = self.field.velocity(shares, RECORDING)
            return [velocity[k] for k in self.free(anchors)]

        return self.recorded.get(anchors) or self.recorded.setdefault(anchors, record(len(self.free(anchors)), rates))


class Taylor(NamedTuple, Generic[N]):
    """Coefficients of each coordinate, and of the argument of each switch."""

    position: list[list[N]]
    switches: list[list[N]]


class Expander(Generic[N]):
    """Series of the analytic field in which each switch stays on its side."""

    def __init__(self, charts: Charts, numbers: Numbers[N], dot: Dot[N]) -> None:
        self.charts, self.numbers, self.dot, self.zero = charts, numbers, dot, numbers.constant(charts.start[0]) * 0
        self._recorded = cache(self._record)
        self.switches = cache(lambda anchors: charts.rates(anchors).switches.bound(numbers))

    def _record(self, anchors: Anchors, sides: Sides) -> tuple[Tape[N], list[Node[N]], list[Node[N]], list[Node[N]]]:
        program, numbers = self.charts.rates(anchors), self.numbers
        inputs, switches = [Node[N](INPUT) for _ in range(program.size)], list[Node[N]]()

        def side(argument: Traced[N]) -> bool:
            switches.append(argument.node)
            return sides[len(switches) - 1]

        traced = program([Traced.of(node, self.zero) for node in inputs], with_signs(tracing(numbers.constant), side))
        rates, functions = [own.node for own in traced], {EXP: numbers.exp, LOG: numbers.log}
        return Tape([*rates, *switches], self.dot, self.zero, functions), inputs, rates, switches

    def expand(self, position: Sequence[N], anchors: Anchors, sides: Sides, order: int) -> Taylor[N]:
        """Up to t^order for the coordinates, and one less for the switches."""
        tape, inputs, rates, switches = self._recorded(anchors, sides)
        for node, value in zip(inputs, position, strict=True):
            node.terms = [value]
        for k in range(order):
            tape.extend(k)
            for node, term in zip(inputs, [rate.terms[k] for rate in rates], strict=True):
                node.terms.append(term / (k + 1))
        return Taylor([node.terms for node in inputs], [node.terms[:order] for node in switches])
