"""Many paths in floats, side by side.

Ties leave directions in which nothing moves, or along which paths gather on a basin's boundary. There the errors of
floats could carry any number of starts to a limit that they never reach. Two guards keep such arrivals from counting.
Each path carries a bound on what rounding has added to it, and is given up once that matters. And paths are
replayed with far shorter steps, pushed to either side by more than those steps' error, until the replays confirm them.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import inf

import numpy as np

from verify.base.parallel import giving_way
from verify.kernel.dynamics.population import Population
from verify.search.basins.floats.endings import CYCLING, RESTING, SPIRALLING, UNSETTLED, Ends, follow
from verify.search.basins.floats.lanes import Lane, if_less, lane, least
from verify.search.basins.floats.machine import Floats, Integers, Marks
from verify.search.basins.floats.modes import Modes
from verify.search.basins.floats.paths import Paths, groups
from verify.search.basins.floats.steps import Accuracy

# Starts at a time. Both are even, since a replay is a pair of rows. With switches, each mode must fill its lanes.
CHUNK, CHUNK_WITH_SWITCHES = 5_000, 20_000
REPLAY_TOLERANCE, PUSH = 1e-10, 3e-9
SPOT_CHECKS = 3 ** np.arange(20) - 1  # ranks among the paths with one outcome, from the one that took the most steps
ROUND_OF_WORK = 10**8  # instructions in the first runs of the paths that one round replays. Of more it takes a sample.
SAME_PLACE = 0.02

Margins = Callable[[Sequence[Lane]], Sequence[Lane]]  # of shares: numbers that are all positive inside a trap


def _has_limit(outcomes: Integers) -> Marks:
    return np.asarray((outcomes >= 0) | (outcomes == RESTING))


class Integrator:
    """Calling it with rows of positive weights gives their ends."""

    def __init__(self, population: Population, tolerance: float) -> None:
        self.modes = Modes(population)
        self.is_usable = self.modes.ratio < inf
        self.rough = Accuracy(tolerance, tie=2e-6, push=0.0, drift=tolerance, floor=1e-2, patience=1)
        self.fine = Accuracy(REPLAY_TOLERANCE, tie=PUSH / 50, push=PUSH, drift=tolerance, floor=1e-4, patience=8)
        # A spiral that closes in slowly looks like a cycle, unless error and pushes are far smaller than its pace.
        self.finest = self.fine._replace(tolerance=1e-11, push=3e-11, patience=16)
        self.traps = self.modes.at.code()

    def add_trap(self, margins: Margins, basin: int) -> None:
        at, verdict = self.modes.at, lane(basin + 1)
        for margin in margins(at.shares):
            verdict = if_less(0, margin, verdict, at.verdict)
        self.traps = np.concatenate([self.traps, at.code({at.verdict: verdict})])

    def add_weak_vertex(self, best: int, tied: Sequence[int], basin: int) -> None:
        """For a dynamic that follows best responses, where other actions are `tied` with the best at its vertex.

        So near, the rates no longer change, and the tied shares fall alike. A lead that is safe now is safe for ever,
        which must be seen before the shares that it rests on underflow.
        """
        at, rest = self.modes.at, [k for k in range(self.modes.size) if k != best]
        falls = least(at.stages[6][best] - at.stages[6][k] for k in rest)
        margins = [
            *(1e-15 - at.shares[k] for k in rest),
            *(at.trial[j] - at.trial[k] - 14 for j in tied for k in rest if k not in tied),
            at.further * falls - 1e10,
            at.new_margins[best] - (1 - 1e-9),  # its part, if the path slides
            0.5 - abs(at.verdict),
        ]
        self.add_trap(lambda _: margins, basin)

    def paths(self, accuracy: Accuracy, starts: Floats) -> Paths:
        return Paths(self.modes, self.traps, accuracy, starts)

    def _follow(self, accuracy: Accuracy, starts: Floats, threads: int) -> Ends:
        size = CHUNK_WITH_SWITCHES if self.modes.law.jumps else CHUNK
        if len(starts) <= size:
            return follow(self.paths(accuracy, starts))
        with giving_way(), ThreadPoolExecutor(threads) as pool:  # a thread needs a turn to record a new mode
            chunks = np.split(starts, range(size, len(starts), size))
            try:
                parts = list(pool.map(partial(self._follow, accuracy, threads=1), chunks))
            except BaseException:  # after Ctrl-C, the pool would wait for the chunks that have begun
                self.modes.is_abandoned = True
                pool.shutdown(cancel_futures=True)
                self.modes.is_abandoned = False
                raise
        return Ends(*map(np.concatenate, zip(*parts, strict=True)))

    def _pushed_both_ways(self, accuracy: Accuracy, starts: Floats, rests: Floats, threads: int) -> Ends:
        """The ends that stand when a path is pushed one way, and then the other.

        `rests` is where it came to rest before, if it did. To stay there is to rest again.
        """
        ends = self._follow(accuracy, starts.repeat(2, axis=0), threads)
        is_there = abs(ends.shares - rests.repeat(2, axis=0)).max(axis=1) < SAME_PLACE
        if not self.modes.population.matrix:  # a formula's tie may be one that the path can pass
            is_there &= ~ends.is_lost
        ends.outcome[(ends.outcome == UNSETTLED) & is_there] = RESTING
        partners = ends.outcome.reshape(-1, 2)[:, ::-1].ravel()
        ends.outcome[(ends.outcome >= 0) & (partners == RESTING)] = RESTING  # one may rest just short of a small trap
        one, other = (Ends._make(own[side::2] for own in ends) for side in range(2))
        is_apart = (one.outcome == RESTING) & (abs(one.shares - other.shares).max(axis=1) > SAME_PLACE)
        one.outcome[(one.outcome != other.outcome) | is_apart] = UNSETTLED
        return one._replace(used=one.used | other.used)

    def _replayed(self, accuracy: Accuracy, starts: Floats, rests: Floats, threads: int) -> Ends:
        found = self._pushed_both_ways(accuracy, starts, rests, threads)
        kept = np.flatnonzero(_has_limit(found.outcome))
        if (found.outcome == UNSETTLED).sum() > 1 and len(kept):  # where pushes decide, two may agree by chance
            harder = accuracy._replace(push=30 * accuracy.push)
            again = self._pushed_both_ways(harder, starts[kept], rests[kept], threads)
            found.outcome[kept[again.outcome != found.outcome[kept]]] = UNSETTLED
        return found

    def _confirm(self, accuracy: Accuracy, starts: Floats, ends: Ends, rows: Integers, threads: int) -> None:
        """Replays some of these rows, and more wherever an outcome changes."""
        outcomes, size = ends.outcome, self.modes.shape.dimension
        by_length = rows[np.argsort(-ends.steps[rows].astype(np.int16), kind="stable")]
        alike = [own for _, own in groups(outcomes[by_length] - outcomes.min(), by_length)]
        is_seen, is_replayed, is_changed = np.zeros((3, len(starts)), dtype=bool)
        doubted, last = [rows[ends.has_crept[rows]], *(own[SPOT_CHECKS[len(own) > SPOT_CHECKS]] for own in alike)], -1
        while len(due := np.unique(np.concatenate([own[~is_seen[own]] for own in doubted]))):
            work = int(ends.steps[due].sum()) * size * (size + 100)
            is_seen[due], due = True, due[:: 1 + min(work // ROUND_OF_WORK, len(due) // 32) * (last >= 0)]
            rests = np.where(outcomes[due, None] == RESTING, ends.shares[due], inf)
            found = self._replayed(accuracy, starts[due], rests, threads)
            is_there = _has_limit(found.outcome) & (abs(found.shares - rests).max(axis=1) < SAME_PLACE)
            is_new = (found.outcome != outcomes[due]) | ((found.outcome == RESTING) & ~is_there)
            # A path that rested just short of a small trap, and now enters it, has not changed its end.
            is_replayed[due], is_changed[due] = True, is_new & ~is_there & ~ends.has_crept[due]
            for old, new in ((outcomes, found.outcome), (ends.shares, found.shares), (ends.used, found.used)):
                old[due[is_new]] = new[is_new]
            # Errors need many steps to add up or to grow. So a changed outcome casts doubt on the paths of a higher
            # rank, and on three times as many below it, whichever their outcome.
            last = max((np.flatnonzero(is_changed[own]).max(initial=-1) for own in alike), default=-1)
            doubted = [rows[:0], *(own[: 4 * (last + 1)] for own in alike)]
        for own in (group[: 2 * (last + 1)] for group in alike):  # where there were too many to replay them all
            outcomes[own[~is_replayed[own]]] = UNSETTLED

    def __call__(self, starts: Floats, threads: int = 1) -> Ends:
        if not self.is_usable:
            none = np.zeros(len(starts), dtype=np.int64)
            return Ends(none + UNSETTLED, none, none > 0, starts, starts > 0, np.zeros(len(starts)), none > 0)
        ends = self._follow(self.rough, starts, threads)
        arrived = np.flatnonzero(_has_limit(ends.outcome) & (ends.steps > 0))
        cycles, spirals = (np.flatnonzero(ends.outcome == own) for own in (CYCLING, SPIRALLING))
        self._confirm(self.fine, starts, ends, arrived, threads)
        self._confirm(self.finest, starts, ends, cycles, threads)
        # Spirals go so deep that they take many steps.
        self._confirm(self.fine._replace(tolerance=1e-8, push=3e-8), starts, ends, spirals, threads)
        return ends
