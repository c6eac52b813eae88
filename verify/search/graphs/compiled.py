"""The numba backend. A cost is a pair (high, low) of machine words, which compare in order as tuples do."""

from collections.abc import Iterable, Sequence
from typing import cast

import numpy as np

from verify.base import jit
from verify.exact.rationals import Rational
from verify.search.graphs import graph
from verify.search.graphs.backend import Backend, Kernel
from verify.search.graphs.graph import Costs

LOW_BITS = 62
LOW_MASK = (1 << LOW_BITS) - 1
MAX_BITS = 2 * LOW_BITS


def _plus(a, b):  # type: ignore[no-untyped-def]
    low = a[1] + b[1]
    return a[0] + b[0] + (low >> LOW_BITS), low & LOW_MASK


def _minus(a, b):  # type: ignore[no-untyped-def]
    low = a[1] - b[1]
    return a[0] - b[0] + (low >> LOW_BITS), low & LOW_MASK


def _get(costs, index):  # type: ignore[no-untyped-def]
    return costs[index, 0], costs[index, 1]


def _put(costs, index, cost):  # type: ignore[no-untyped-def]
    costs[index, 0], costs[index, 1] = cost


for plain, on_pairs in ((graph.plus, _plus), (graph.minus, _minus), (graph.get, _get), (graph.put, _put)):
    jit.replace(plain, on_pairs)


class Compiled(Backend):
    compiled = True

    def kernel(self, function: Kernel) -> Kernel:
        return cast(Kernel, jit.compiled(function))

    def for_costs(self, costs: Sequence[Rational], summands: int) -> Backend:
        fits = set(map(type, costs)) == {int} and max(costs) * summands < 1 << MAX_BITS
        return self if fits else Backend()

    def pack(self, costs: Sequence[Rational]) -> Costs:
        whole = cast("Sequence[int]", costs)
        try:
            words = np.fromiter(whole, np.int64, len(whole))
            pairs = np.empty((len(whole), 2), np.int64)
            pairs[:, 0], pairs[:, 1] = words >> LOW_BITS, words & LOW_MASK
        except OverflowError:
            pairs = np.array([(cost >> LOW_BITS, cost & LOW_MASK) for cost in whole], dtype=np.int64)
        return cast(Costs, pairs)

    def zeros(self, length: int) -> Costs:
        return cast(Costs, np.zeros((length, 2), dtype=np.int64))

    def unpack(self, costs: Costs, indices: Iterable[int]) -> list[Rational]:
        high, low = np.asarray(costs)[np.fromiter(indices, dtype=np.intp)].T.tolist()
        return [upper << LOW_BITS | lower for upper, lower in zip(high, low, strict=True)]
