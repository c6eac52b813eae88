"""Where the inner loops run: in the interpreter, or compiled by numba. The functions are the same."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from verify.exact.rationals import Rational
from verify.search.graphs.graph import Costs

Kernel = TypeVar("Kernel", bound=Callable[..., object])


class Backend:
    """The interpreter: no start-up time, and costs of any size."""

    compiled = False

    def kernel(self, function: Kernel) -> Kernel:
        return function

    def for_costs(self, costs: Sequence[Rational], summands: int) -> "Backend":
        """A backend whose arithmetic is exact for every sum of so many of these costs."""
        return self

    def pack(self, costs: Sequence[Rational]) -> Costs:
        return list(costs)

    def zeros(self, length: int) -> Costs:
        return [0] * length

    def unpack(self, costs: Costs, indices: Iterable[int]) -> list[Rational]:
        return [costs[index] for index in indices]
