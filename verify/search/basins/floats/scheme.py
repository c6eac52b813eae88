"""What both float integrators share: the Dormand-Prince 5(4) pair, and the test for having arrived."""

from collections.abc import Sequence
from itertools import accumulate
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from verify.exact.reals import to_float
from verify.kernel.dynamics.traps import Trap, is_inside

UNSETTLED = -1
MAX_STEPS = 2_000
FIRST_STEP = 0.7  # over the fastest rate

# Row k gives stage k + 1 from the stages before it. The last row gives the error.
TABLEAU = np.array(
    [
        [1 / 5, 0, 0, 0, 0, 0, 0],
        [3 / 40, 9 / 40, 0, 0, 0, 0, 0],
        [44 / 45, -56 / 15, 32 / 9, 0, 0, 0, 0],
        [19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729, 0, 0, 0],
        [9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656, 0, 0],
        [35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84, 0],
        [71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40],
    ]
)


class Traps(NamedTuple):
    shape: Any
    first: Any
    numbers: Any
    bound: Any


def as_arrays(traps: Sequence[Trap]) -> Traps:
    return Traps(
        np.array([trap.shape for trap in traps], dtype=np.int64),
        np.array(list(accumulate((len(trap.numbers) for trap in traps), initial=0)), dtype=np.int64),
        np.array([to_float(number) for trap in traps for number in trap.numbers], dtype=float),
        np.array([to_float(trap.bound) for trap in traps], dtype=float),
    )


def trap_holding(traps: Traps, weights: Any, size: int) -> int:
    for trap in range(len(traps.shape)):
        first, last = traps.first[trap], traps.first[trap + 1]
        if is_inside(traps.shape[trap], traps.numbers, first, last, traps.bound[trap], weights, size):
            return trap
    return UNSETTLED


def error_in(change: float, coordinate: float, tolerance: float) -> float:
    """A step's estimated error in a logarithm, over what is allowed. One far below the largest may be less exact."""
    return abs(change) / (tolerance * (1 + abs(coordinate) / 8))


def step_factor(error: float) -> float:
    return min(20.0, max(0.2, 0.9 / sqrt(sqrt(error + 1e-9))))
