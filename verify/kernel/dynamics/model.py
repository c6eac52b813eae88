"""A population game: a product of simplices, with a payoff for each action. Actions are counted on through them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise, product
from typing import TypeVar

from flint import fmpq

from verify.exact.linear import Matrix, Vector
from verify.exact.quantities import Exact, is_zero
from verify.kernel.dynamics.program import RECORDING, Op, Program, Recorded, record
from verify.kernel.dynamics.series import SUM

T = TypeVar("T")


class Model:
    """`payoffs` takes all shares to all payoffs. It means something only where each population's shares sum to 1."""

    def __init__(self, sizes: Sequence[int], payoffs: Program, speeds: Vector | None = None) -> None:
        self.sizes, self.payoffs, self.speeds = tuple(sizes), payoffs, tuple(speeds or [fmpq(1)] * len(sizes))
        self.size, self.populations = sum(sizes), len(sizes)
        self.blocks = [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]
        self.owner = [number for number, block in enumerate(self.blocks) for _ in block]

    @classmethod
    def linear(cls, matrix: Matrix, sizes: Sequence[int] | None = None, speeds: Vector | None = None) -> "Model":
        size = len(matrix)
        used = [tuple(k for k, entry in enumerate(row) if not is_zero(entry)) for row in matrix]
        ops = [Op(SUM, own, tuple(row[k] for k in own)) for row, own in zip(matrix, used, strict=True)]
        return cls(sizes or [size], Program(size, ops, range(size, 2 * size)), speeds)

    @cached_property
    def matrix(self) -> list[list[Exact]]:
        """With π = matrix·x, where payoffs are linear, and otherwise empty. A bimatrix game has blocks of zeros."""
        rows: list[list[Exact]] = []
        for action, at in enumerate(self.payoffs.outputs):
            op = self.payoffs.ops[at - self.size] if at >= self.size else Op(SUM, (at,), (fmpq(1),))
            if op.kind != SUM or any(k >= self.size for k in op.inputs):
                return []
            rows.append([op.constant if own == self.owner[action] else fmpq(0) for own in self.owner])
            for k, factor in zip(op.inputs, op.factors, strict=True):
                rows[-1][k] += factor
        return rows

    def split(self, flat: Sequence[T]) -> list[list[T]]:
        return [list(flat[block.start : block.stop]) for block in self.blocks]

    def shown(self, flat: Sequence[T]) -> list[T] | list[list[T]]:
        """As answers give it: with several populations, one list for each."""
        return self.split(flat) if self.populations > 1 else list(flat)

    def vertices(self) -> Iterator[tuple[int, ...]]:
        """Each way to choose one action in every population."""
        return product(*self.blocks)

    @property
    def centre(self) -> list[Exact]:
        return [fmpq(1, self.sizes[owner]) for owner in self.owner]

    def vertex(self, actions: Sequence[int]) -> list[Exact]:
        return [fmpq(k in actions) for k in range(self.size)]

    def face(self, actions: Sequence[int]) -> "Model":
        """With only these actions, in order. Each population needs one."""
        if len(actions) == self.size:
            return self

        def payoffs(shares: list[Recorded]) -> list[Recorded]:
            given = dict(zip(actions, shares, strict=True))
            everyone = self.payoffs([given.get(k, shares[0] * 0) for k in range(self.size)], RECORDING)
            return [everyone[k] for k in actions]

        sizes = [sum(k in block for k in actions) for block in self.blocks]
        return Model(sizes, record(len(actions), payoffs), self.speeds)
