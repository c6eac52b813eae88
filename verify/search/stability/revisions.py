"""The graph of a rule whose movers revise digits, with the rule's arithmetic run on arrays of many states at a time.

A rule with slips gets a second vertex for each state: the outcome so far, which mistakes may still change.
"""

import math
from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Generic, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from verify.base.pace import Count
from verify.exact.rationals import Rational, over_common_denominator
from verify.kernel.rules.adaptive import Adaptive
from verify.kernel.rules.revision import MAX_EDGES, Revising, Seen, refuse_large
from verify.search.graphs.graph import Graph

Array = NDArray[np.int64]  # or of shorter words, or of Python's numbers where no word is long enough
WORD = 1 << 62
MAX_TERMS = 4_000_000  # with more, sorting out the equal ones saves time and memory


class Rows(NamedTuple):
    """For each state of a block in turn, `width` codes or parts of codes, with their costs."""

    width: Array
    code: Array
    cost: Array


def ragged(width: Array) -> Array:
    """0 to width[0] - 1, then 0 to width[1] - 1, and so on."""
    ends = np.cumsum(width)
    refuse_large("steps", math.log10(ends[-1] or 1), MAX_EDGES)
    return np.arange(ends[-1]) - np.repeat(ends - width, width)


def joined(first: Rows, second: Rows) -> Rows:
    """Each state's sums of one of the first and one of the second."""
    if len(second.code) == len(second.width):  # every state has one at least
        first, second = second, first
    if len(first.code) == len(first.width):
        code, cost = (own if len(second.code) == len(own) else np.repeat(own, second.width) for own in first[1:])
        return Rows(second.width, code + second.code, cost + second.cost)
    times = np.repeat(second.width, first.width)
    other = ragged(times) + np.repeat(np.cumsum(second.width) - second.width, width := first.width * second.width)
    code, cost = (np.repeat(own, times) + more[other] for own, more in zip(first[1:], second[1:], strict=True))
    return Rows(width, code, cost)


def side_by_side(size: int, columns: Sequence[tuple[object, object, object]]) -> Rows:
    """From the steps that each state may have: whether it has one, its code and its cost."""
    if not columns:
        return Rows(np.zeros(size, int), np.zeros(0, int), np.zeros(0, int))
    has, code, cost = (
        np.array([np.broadcast_to(cast(Array, own), size) for own in part]).T for part in zip(*columns, strict=True)
    )
    if has.all():
        return Rows(np.full(size, len(columns)), code.ravel(), cost.ravel())
    return Rows(has.sum(axis=1), code[has], cost[has])


def _labelled(costs: Array) -> tuple[Array, list[Rational], int]:
    """Each edge's label, the terms, and a further denominator of theirs."""
    if costs.dtype == object:
        numbers: dict[Rational, int] = {0: 0}
        labels = np.array([numbers.setdefault(cost or 0, len(numbers)) for cost in costs.tolist()])
        (terms,), denominator = over_common_denominator([list(numbers)])
        return labels, terms, denominator
    if (most := int(costs.max(initial=0))) <= min(len(costs) // 2, MAX_TERMS):
        return costs, list(range(most + 1)), 1
    if len(costs) > MAX_TERMS:
        values = np.sort(costs)
        values = np.union1d(values[1:][values[1:] != values[:-1]], [0, values[0]])
        return np.searchsorted(values, costs), values.tolist(), 1
    return np.where(costs > 0, np.cumsum(costs > 0), 0), [0, *costs[costs > 0].tolist()], 1  # a term for each


class Blocks(ABC, Generic[Seen]):
    """States are taken `block` at a time, which keeps the arrays in the processor's cache."""

    denominator, most_steps = 1, MAX_EDGES

    def __init__(self, rule: Revising[Seen]) -> None:
        self.size = self.block = len(rule.starts)
        self.has_slips, self.is_range = rule.has_slips, isinstance(rule.starts, range)
        kind = np.int64 if 2 * rule.starts[-1] < WORD else object
        self.codes: Array = np.arange(self.size) if self.is_range else np.array(rule.starts, kind)

    @abstractmethod
    def steps(self, codes: Array) -> Rows:
        """With slips, only those of no resistance."""

    def slips(self, codes: Array) -> Iterable[tuple[object, Array]]:
        """For each mistake, whether it is possible and where it leads."""
        return ()

    def vertex(self, code: Array) -> Array:
        return code if self.is_range else np.searchsorted(self.codes, code)

    def _rows(self) -> Iterator[Rows]:
        """Of each vertex in turn, with vertices in place of codes."""
        starts = range(0, self.size, self.block)
        for start in starts:
            width, code, cost = self.steps(self.codes[start : start + self.block])
            yield Rows(width, self.vertex(code) + self.size * self.has_slips, cost)
        for start in starts if self.has_slips else ():
            codes = self.codes[start : start + self.block]
            slips = [(has, self.vertex(code) + self.size, True) for has, code in self.slips(codes)]
            yield side_by_side(
                len(codes), [(True, np.arange(start, start + len(codes), dtype=np.int32), False), *slips]
            )

    def graph(self) -> tuple[Graph, list[Rational], int]:
        """The graph, its terms, and their denominator."""
        first, target, costs = array("q", [0]), array("i"), []
        count = Count("Building the chain", self.size << self.has_slips)
        for width, vertices, cost in self._rows():
            first.frombytes((np.cumsum(width, dtype=np.int64) + first[-1]).tobytes())
            refuse_large("steps", math.log10(first[-1] or 1), self.most_steps)
            target.frombytes(vertices.astype(np.int32, copy=False).tobytes())
            costs.append(
                cost.astype(np.min_scalar_type(-1 - int(cost.max(initial=0)))) if cost.dtype != object else cost
            )
            count.reach(len(first) - 1)
        labels, terms, denominator = _labelled(np.concatenate(costs))
        label = array("q", [0]) * len(target)
        np.asarray(label)[:] = labels
        return Graph(first, target, label, len(terms).bit_length()), terms, self.denominator * denominator


class Tabulated(Blocks[int]):
    """The rule is asked once for each thing that a mover can see. Its movers move together, and it has no slips."""

    def __init__(self, rule: Adaptive) -> None:
        super().__init__(rule)
        self.rule = rule

    def steps(self, codes: Array) -> Rows:
        rule, digits = self.rule, self.rule.digits(cast(int, codes))
        rows = Rows(np.ones_like(codes), cast(Array, rule.kept(cast(int, codes))), np.zeros_like(codes))
        for mover in range(rule.movers):
            seen, which = np.unique(rule.observe(mover, digits), return_inverse=True)
            asked = [[(more, p.resistance) for p, more in rule.options(mover, own, None)] for own in seen.tolist()]
            count, options = np.array(list(map(len, asked))), np.array(list(chain(*asked)), codes.dtype).T
            option = ragged(width := count[which]) + np.repeat((np.cumsum(count) - count)[which], width)
            rows = joined(rows, Rows(width, options[0][option], options[1][option]))
        return rows
