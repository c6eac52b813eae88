"""What both float integrators share: the Dormand-Prince 5(4) pair, and the tests for arriving and for stalling."""

from collections.abc import Sequence
from itertools import accumulate
from math import sin, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.exact.reals import to_float
from verify.kernel.dynamics.traps import Trap, is_inside

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

UNSETTLED = -1
FIRST_STEP = 0.7  # over the fastest rate
ROUNDING = 2.0**-45  # of a rate, beside the sum of its terms' sizes: 256 roundings, for the exponentials and the sums
WINDOW = 32  # steps between two tests for a stall
# Payoff gaps must lie between this and its inverse, so that no product of a few overflows.
WIDEST_GAP = 1e130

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


class Accuracy(NamedTuple):
    """The first four are lengths in a logarithm."""

    tolerance: float  # for the error of one step
    tie: float  # a lead this small is a tie
    push: float  # given at every step: one way for the starts in even rows, and the other way for the rest
    drift: float  # what rounding may add to a whole path
    depth: float  # a weight whose logarithm is further than this below the largest moves no other
    steps: int


class Traps(NamedTuple):
    shape: Integers
    first: Integers
    numbers: Floats
    bound: Floats


def as_arrays(traps: Sequence[Trap]) -> Traps:
    return Traps(
        np.array([trap.shape for trap in traps], dtype=np.int64),
        np.array(list(accumulate((len(trap.numbers) for trap in traps), initial=0)), dtype=np.int64),
        np.array([to_float(number) for trap in traps for number in trap.numbers], dtype=float),
        np.array([to_float(trap.bound) for trap in traps], dtype=float),
    )


def trap_holding(traps: Traps, weights: Floats, size: int) -> int:
    for trap in range(len(traps.shape)):
        first, last = traps.first[trap], traps.first[trap + 1]
        if is_inside(traps.shape[trap], traps.numbers, first, last, traps.bound[trap], weights, size):
            return trap
    return UNSETTLED


def error_in(change: float, coordinate: float, tolerance: float) -> float:
    """A step's estimated error in a logarithm, over what is allowed. One far below the largest may be less exact."""
    return abs(change) / (tolerance * (1 + abs(coordinate) / 8))


def pushed(coordinate: float, k: int, start: int, push: float) -> float:
    """The sines give a direction that no tie of a game shares."""
    return coordinate + (push if start % 2 else -push) * sin((k + 1.0) ** 2) * (1 + abs(coordinate) / 8)


def has_stalled(position: Floats, time: float, mark: Floats, accuracy: Accuracy) -> bool:
    """Whether the path has only wavered since `mark`, which holds a position and a time, and then moves up to here.

    While the steps still grow, a slow phase may yet come to light.
    """
    is_still, noise = time < 3 * mark[-1], 2 * accuracy.tolerance + 2 * WINDOW * accuracy.push
    for k in range(len(position)):
        if position[k] > min(mark[k], -accuracy.depth):
            is_still = is_still and error_in(position[k] - mark[k], position[k], noise) < 1
        mark[k] = position[k]
    mark[-1] = time
    return bool(is_still)


def step_factor(error: float) -> float:
    return min(20.0, max(0.2, 0.9 / sqrt(sqrt(error + 1e-9))))
