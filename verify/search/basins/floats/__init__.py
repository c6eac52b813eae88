"""Many paths in floats, in the logarithms of the weights, compiled by numba.

Ties leave directions in which nothing moves, or along which paths gather on a basin's boundary. There the errors of
floats could carry any number of starts to a limit that they never reach. Two guards keep such arrivals from counting.
Each path carries a bound on what rounding has added to it, and is given up once that matters. And arrivals are
replayed with far shorter steps, pushed to either side by more than those steps' error, until the replays confirm them.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import log

import numpy as np

from verify.exact.reals import to_float
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.traps import Trap
from verify.search.basins.floats.lanes import TOO_SLOW, follow_in_lanes, program_of
from verify.search.basins.floats.scheme import UNSETTLED, WIDEST_GAP, Accuracy, Floats, Integers, as_arrays
from verify.search.basins.floats.single import follow_singly

# Lanes measure every payoff from one row, which loses the digits of the small gaps beside the large.
WIDEST_RATIO_IN_LANES = 1e7
CHUNK = 2_500  # even, since a replay is a pair of rows
MAX_STEPS = 2_000
REPLAY_TOLERANCE, PUSH = 1e-10, 3e-9
SPOT_CHECKS = 3 ** np.arange(20) - 1  # ranks among the paths to one trap, from the one that took the most steps


class Integrator:
    """Calling it with rows of positive weights gives the number of the trap that each reaches, or UNSETTLED."""

    def __init__(self, population: Population, traps: Sequence[Trap], tolerance: float) -> None:
        system = population.system(to_float)
        sizes = [abs(own) for gap, own in zip(population.gaps, system.gaps, strict=True) if gap != 0] or [1.0]
        self.is_usable = bool(traps) and min(sizes) > 1 / WIDEST_GAP and max(sizes) < WIDEST_GAP
        ratio = max(sizes) / min(sizes) if self.is_usable else 1.0
        is_smooth = self.is_usable and population.law.is_replicator and ratio < WIDEST_RATIO_IN_LANES
        self.program = program_of(system) if is_smooth else None
        self.system, self.traps = system._replace(gaps=np.array(system.gaps)), as_arrays(traps)
        self.rough = Accuracy(tolerance, tie=2e-6, push=0.0, drift=tolerance, depth=30 + log(ratio), steps=MAX_STEPS)
        self.fine = self.rough._replace(tolerance=REPLAY_TOLERANCE, tie=PUSH / 50, push=PUSH, steps=16 * MAX_STEPS)

    def _follow_chunk(self, accuracy: Accuracy, starts: Floats) -> Integers:
        if self.program is None:
            return follow_singly(self.system, self.traps, accuracy, starts)
        ends = follow_in_lanes(self.program, self.traps, accuracy, starts)
        slow = ends[:, 0] == TOO_SLOW
        if accuracy.push:  # a pair stays together
            slow = slow.reshape(-1, 2).any(axis=1).repeat(2)
        if slow.any():
            ends[slow] = follow_singly(self.system, self.traps, accuracy, starts[slow])
        return ends

    def _follow(self, accuracy: Accuracy, starts: Floats, threads: int) -> Integers:
        """A row for each start: its outcome, the steps taken, and whether it crept up to a tie of best responses."""
        if len(starts) <= CHUNK:
            return self._follow_chunk(accuracy, starts)
        with ThreadPoolExecutor(threads) as pool:
            chunks = np.split(starts, range(CHUNK, len(starts), CHUNK))
            return np.concatenate(list(pool.map(partial(self._follow_chunk, accuracy), chunks)))

    def _pushed_both_ways(self, starts: Floats, push: float, threads: int) -> Integers:
        ends = self._follow(self.fine._replace(push=push), starts.repeat(2, axis=0), threads)
        return np.where(ends[::2, 0] == ends[1::2, 0], ends[::2, 0], UNSETTLED)

    def replayed(self, starts: Floats, threads: int = 1) -> Integers:
        """The outcomes that stand when the path is pushed one way, and then the other."""
        found = self._pushed_both_ways(starts, PUSH, threads)
        if (found == UNSETTLED).sum() > 1:  # where pushes decide outcomes, two of them may agree by chance
            kept = np.flatnonzero(found != UNSETTLED)
            found[kept[self._pushed_both_ways(starts[kept], 30 * PUSH, threads) != found[kept]]] = UNSETTLED
        return found

    def __call__(self, starts: Floats, threads: int = 1) -> Integers:
        if not self.is_usable:
            return np.full(len(starts), UNSETTLED)
        starts = np.ascontiguousarray(starts, dtype=float)
        outcomes, steps, has_crept = self._follow(self.rough, starts, threads).T
        moved = np.flatnonzero(steps)
        by_length = moved[np.argsort(-steps[moved].astype(np.int16), kind="stable")]
        ranked = outcomes[by_length]
        groups = [by_length[ranked == trap] for trap in np.flatnonzero(np.bincount(ranked + 1)[1:])]
        is_replayed, is_changed = np.zeros((2, len(starts)), dtype=bool)
        doubted = [group[SPOT_CHECKS[len(group) > SPOT_CHECKS]] for group in groups]
        doubted.append(np.flatnonzero(has_crept))
        while len(due := np.unique(np.concatenate([own[~is_replayed[own]] for own in doubted]))):
            found = self.replayed(starts[due], threads)
            is_replayed[due], is_changed[due], outcomes[due] = True, found != outcomes[due], found
            # Errors need many steps to add up or to grow. So a changed outcome casts doubt on the paths of a higher
            # rank, and on three times as many below it, whichever their trap.
            last = max((np.flatnonzero(is_changed[group]).max(initial=-1) for group in groups), default=-1)
            doubted = [by_length[:0], *(group[: 4 * (last + 1)] for group in groups)]
        return np.asarray(outcomes)
