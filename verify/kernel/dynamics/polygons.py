"""The corners of a Shapley polygon: the one ray of leads that a round of best responses only stretches."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from typing import cast

from flint import arb, arb_mat, fmpq, fmpq_mat

from verify.exact.balls import precision
from verify.exact.linear import Entry, Matrix, dot, solve
from verify.exact.quantities import Exact, ball
from verify.kernel.dynamics.limits import CYCLE, Limit

BITS, SQUARINGS = 512, 40
Table = Sequence[Sequence[Entry]]


def _exact_rays(turn: Matrix) -> Iterator[list[Exact]]:
    """The positive eigenvector, if its eigenvalue is rational."""
    size = len(turn)
    if size == 1:
        yield [fmpq(1)]
    with suppress(TypeError):  # which irrational payoffs raise
        for root, _ in fmpq_mat(cast("list[list[fmpq]]", turn)).charpoly().roots():
            rows = [[turn[c][k] - root * (c == k) for c in range(size)] for k in range(size)]
            if (ray := solve([*rows, [1] * size], [0] * size + [1])) and min(ray) > 0:
                yield ray


def _corners(added: Sequence[Table[Entry]], turn: Table[Entry], ray: Sequence[Entry], count: int) -> list[list[Entry]]:
    """All earlier rounds form a geometric series. Each of `count` populations has the same total weight."""
    growth = dot([sum(row[1:], row[0]) for row in turn], ray)
    stages = [[dot(own, ray) for own in zip(*stage, strict=True)] for stage in zip(*added, strict=True)]
    weights = [[a / (growth - 1) + b for a, b in zip(stages[-1], stage, strict=True)] for stage in stages[:-1]]
    return [[weight * count / sum(own[1:], own[0]) for weight in own] for own in weights]


def polygon(used: Sequence[int], added: Sequence[Matrix], turn: Matrix, rounds: int, count: int) -> Limit:
    """A round takes corner c of a cone to the multiples `turn[c]`, and its first k moves add the weights added[c][k].

    The power `rounds` of `turn` is positive, so the rows of every further power surround the ray.
    """
    for ray in _exact_rays(turn):
        return Limit(CYCLE, tuple(used), corners=tuple(map(tuple, _corners(added, turn, ray, count))))
    with precision(BITS):
        *tables, rough = ([list(map(ball, row)) for row in table] for table in (*added, turn))
        rows = (arb_mat(rough) ** (rounds << SQUARINGS)).tolist()
        hull = [reduce(arb.union, own) for own in zip(*([x / sum(row) for x in row] for row in rows), strict=True)]
        bounds = tuple(Limit.within(corner, used).bounds or () for corner in _corners(tables, rough, hull, count))
    return Limit(CYCLE, tuple(used), corner_bounds=bounds)
