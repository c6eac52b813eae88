"""Following paths until they reach a trap, or are seen to come to rest or to come round again."""

from math import exp, log
from typing import NamedTuple

import numpy as np

from verify.search.basins.floats.machine import Floats, Integers, Marks
from verify.search.basins.floats.modes import Modes
from verify.search.basins.floats.paths import Paths
from verify.search.basins.floats.steps import CROSSED, DRIFTED, LOST, PAUSED, RESTLESS
from verify.search.basins.kinks import has_kinks

# The outcomes that are not the number of a basin.
UNSETTLED, RESTING, CYCLING, SPIRALLING = range(-1, -5, -1)
WINDOW, MAX_STEPS = 32, 2_000  # the steps before the first look at a path, and in all, for each unit of patience
KINK_STEPS = 10_000  # more in all, since a spiral crosses kinks in every round, and each may take 60 steps
UNWATCHED = 4  # windows that may pass before that look, while most paths reach traps. Looks cost more than steps.
CREEPING_STEPS = 300  # likewise, before a path that slows down is taken to be closing in
STILL = 2e-4  # a logarithm that moves less in a window only wavers
DEEP = 30  # a share whose logarithm is further than this below the largest moves no other, if payoffs are alike in size
USED = 1e-3  # an action is part of a cycle if its share comes to this
LEAST_LAP = 0.05  # of a logarithm: a shorter round is wavering
SHARPEST = 1e-6  # of a round: how closely its end can be placed on a section
LAST_COIL = 0.006  # a spiral has closed in once the heights of all shares over their means add up to less


class Ends(NamedTuple):
    """A row for each path. `used` is for those that are in no trap, and so is `shares` except in a replay."""

    outcome: Integers
    steps: Integers
    has_crept: Marks  # up to a tie of best responses
    shares: Floats  # where it ended
    used: Marks  # the actions that are not seen to die out
    period: Floats  # the time of its last round
    is_lost: Marks  # with no single way on


def best_responses(modes: Modes, shares: Floats) -> Marks:
    """Or all but the best, for paths that follow them under linear payoffs. Otherwise none is marked."""
    if not modes.law.jumps or not modes.matrix.any():
        return np.zeros(shares.shape, dtype=bool)
    payoffs = (shares @ modes.matrix[block.start : block.stop].T for block in modes.blocks)
    lags = np.hstack([own.max(axis=1, keepdims=True) - own for own in payoffs])
    return np.asarray(lags < 1e-3 * np.ptp(modes.matrix, axis=0).max() / modes.ratio)


def _may_switch(modes: Modes, shares: Floats, growth: Floats, used: Marks) -> Marks:
    """Whether a lead rests on dying shares alone, and one of them gains on those that keep it.

    Where payoffs are divided by their spread, the smallest gaps may set such shares' rates, and so part them.
    """
    gaps = modes.matrix[shares.argmax(axis=1), None] - modes.matrix
    kept = gaps.clip(0) * shares[:, None]
    pace = (kept * growth[:, None]).sum(axis=2, keepdims=True) / kept.sum(axis=2, keepdims=True)
    is_gaining = (gaps < 0) & (growth[:, None] > pace + 1e-6 * abs(pace))
    return np.asarray((is_gaining.any(axis=2) & ~(gaps * used[:, None]).any(axis=2)).any(axis=1))


class _Watch:
    """Marks where each path was at the last look, and a section through it, or through an earlier place."""

    def __init__(self, paths: Paths) -> None:
        self.paths, self.at, self.in_logarithms = paths, paths.at, paths.modes.shape.in_logarithms
        self.size, count = paths.modes.size, len(paths.table)
        self.mark, (self.mark_time, self.move) = paths[self.at.position].copy(), np.zeros((2, count))
        self.due, self.crossed, self.period = np.zeros((3, count))
        self.began, self.taken = np.zeros((2, count))  # when the round under way began, and how long the last took
        self.coil, self.has_sunk = np.zeros(count), np.zeros(count, dtype=bool)
        self.shares = paths.shares(np.arange(count))
        self.origin, self.end, self.used = np.zeros_like(self.shares), self.shares.copy(), self.shares > USED
        self.heights = np.zeros_like(self.shares)  # the highest shares in the last round

    def _levels(self, position: Floats) -> Floats:
        own = position[:, : self.size]
        return own if self.in_logarithms else np.log(abs(own) + USED)

    def has_rested(self, rows: Integers) -> Marks:
        """Notes too where each seems to be going."""
        paths, at, size = self.paths, self.at, self.size
        position, time, stop, mark = *(paths[own][rows] for own in (at.position, at.time, at.stop)), self.mark[rows]
        ahead = paths.growth(rows) * time[:, None]  # where the present rates would take it in as long again
        is_deep = position < -DEEP - log(paths.modes.ratio)
        scale = 1 - position / 8 if self.in_logarithms else position + 0.01
        # While the steps still grow, a slow phase may yet come to light.
        is_steady = time < 3 * self.mark_time[rows]
        # At a kink the steps can be so short that time all but stands still, and so does any path.
        has_waited = time > 1.1 * self.mark_time[rows]
        is_still = ((abs(position - mark) < STILL * scale) | (is_deep & (position <= mark))).all(axis=1)
        is_frozen = ((ahead == 0) | (is_deep & (ahead < -1))).all(axis=1)
        # Rounding stops a path only after a very long time, in which whatever creeps to its limit is all but there.
        sway = abs(ahead) * np.exp(position) if self.in_logarithms else abs(ahead)
        is_spent = (stop == DRIFTED) & (ahead.max(axis=1) < 0.01) & (sway.max(axis=1) < 1e-3)
        if paths.modes.law.is_normalised:  # it also stops one at a tie of all, in which a rare action may weigh much
            is_spent &= sway.max(axis=1) < 1e-2 / paths.modes.ratio

        # Where fast directions keep the steps short, a path that creeps moves less in each window, by a fixed factor.
        shares = paths.shares(rows)
        change = shares - self.shares[rows]
        move, rise = abs(change).max(axis=1), self._levels(position) - self._levels(mark)
        is_long = paths[at.steps][rows] > CREEPING_STEPS * paths.accuracy.patience
        is_slowing = (move < np.minimum(0.93 * self.move[rows], 0.005)) & (rise.max(axis=1) < 0.02)
        # One that winds is anywhere on its round at each look, so its moves say nothing. The round itself must shrink.
        coil, swing = (paths[own][rows].sum(axis=1) - len(paths.modes.blocks) for own in (at.highest, at.peak))
        is_winding = swing > 0.6 * abs(change).sum(axis=1) + STILL
        is_closing = is_winding & (self.due[rows] == 0) & is_long
        is_closing &= coil < np.minimum(0.93 * self.coil[rows], LAST_COIL)
        is_creeping = is_steady & is_long & is_slowing & ~is_winding
        end = (shares + change * np.where(is_creeping, move / (self.move[rows] - move), 0)[:, None]).clip(shares / 100)
        for own in paths.by_population(end):  # or what was clipped would change the payoffs
            own /= own.sum(axis=1, keepdims=True)
        if self.in_logarithms:  # a share that does not fall may grow with its own square, however small it is
            used = (np.where(is_steady[:, None], rise, ahead[:, :size]) > -0.05) | (end > 3 * USED)
        else:
            used = end > USED * np.select([change < -0.05 * shares, change < 0.05 * shares], [3, 1], 0.1)
        self.mark[rows], self.mark_time[rows], self.move[rows], self.coil[rows] = position, time, move, coil
        self.shares[rows], paths[at.peak][rows], self.end[rows], self.used[rows] = shares, shares, end, used
        # With two subpopulations, a slide into a mixed equilibrium loses its digits just before it gets there.
        is_cut_short = (stop == LOST) | ((stop == DRIFTED) & paths.modes.law.is_split)
        # Paths that follow best responses get to a tie in a finite time. If an unused action is as good, then shares
        # too small to see may yet take the path away.
        is_tied = (best_responses(paths.modes, shares) == used).all(axis=1)
        is_met = is_cut_short & is_tied & (position.min(axis=1) > -600)
        is_there = (has_waited & ((is_steady & is_still & ~is_winding) | is_creeping)) | is_frozen | is_spent
        if paths.modes.law.is_normalised and paths.modes.law.jumps:
            is_there &= ~_may_switch(paths.modes, shares, ahead[:, :size], used)
        return np.asarray(is_met | ((is_there | is_closing) & (stop != LOST) & (stop != RESTLESS)))

    def cut(self, rows: Integers) -> None:
        """New sections, across the share that rises fastest, for the paths whose last has had its time."""
        paths, at = self.paths, self.at
        rows = rows[paths[at.steps][rows] >= self.due[rows]]
        position, growth = paths[at.position][rows, : self.size], self.paths.growth(rows)[:, : self.size]
        each, normal = np.arange(len(rows)), np.zeros_like(position)
        sign = np.where(growth.max(axis=1) > 0, 1, -1)[:, None]  # at times only the commonest share rises
        rising = (np.log((sign * growth).clip(0)) + position if self.in_logarithms else growth).argmax(axis=1)
        if self.in_logarithms:
            normal[each, paths.commonest(rows)[each, np.array(paths.modes.population.model.owner)[rising]]] = -1
        normal[each, rising] += 1
        normal *= sign
        paths[at.normal][rows], paths[at.level][rows], paths[at.side][rows] = normal, (normal * position).sum(axis=1), 1
        paths[at.highest][rows], self.origin[rows] = paths.shares(rows), self._levels(position)
        self.due[rows] = 3 * paths[at.steps][rows]
        self.crossed[rows] = self.began[rows] = paths[at.time][rows]

    def returns(self, rows: Integers) -> Integers:
        """For paths at their sections. One that is twice back with no share higher than it was is taken to go round."""
        paths, at = self.paths, self.at
        position, normal = paths[at.position][rows, : self.size], paths[at.normal][rows]
        growth, highest = paths.growth(rows)[:, : self.size], paths[at.highest][rows]
        wait = (paths[at.level][rows] - (normal * position).sum(axis=1)) / (normal * growth).sum(axis=1)
        levels, now = self._levels(position + growth * wait[:, None]), paths[at.time][rows] + wait
        self.period[rows], self.crossed[rows] = now - self.crossed[rows], now
        self.used[rows], self.due[rows] = highest > USED, 0
        # The fall of a share that is dying out is no part of the round.
        lap = (np.log((highest + USED) / (paths.shares(rows) + USED)) * self.used[rows]).max(axis=1).clip(max=1)
        blur = max(30 * paths.accuracy.tolerance, 3e4 * paths.accuracy.push, SHARPEST)
        change = (levels - self.origin[rows]) / (lap[:, None] * blur)
        is_felt = highest > USED / paths.modes.ratio  # where payoffs differ in size, a rare action may drive the round
        is_back, is_sinking = (change.max(axis=1) < 1) & (lap > LEAST_LAP), is_felt & (change < -1)
        is_deep = (self.used[rows] & (levels < -DEEP) & (change < levels / 8)).any(axis=1)  # errors grow with depth
        # An action that peaks lower in each round is dying out, and the spiral may end with it. Such rounds are long,
        # so even a very rare one has an effect.
        is_lower = highest < (1 - blur) * self.heights[rows]
        is_fading = (is_lower & (highest > exp(-DEEP) / paths.modes.ratio)).any(axis=1)
        # One excursion can look like a round, so another must follow it. On a cycle that takes just as long.
        is_again, self.has_sunk[rows] = is_back & is_deep & self.has_sunk[rows] & ~is_fading, is_back & is_deep
        is_closed, taken = is_back & ~is_sinking.any(axis=1), now - self.began[rows]
        is_repeated = is_closed & (abs(taken - self.taken[rows]) < 10 * blur * taken)
        is_round = is_closed | self.has_sunk[rows]
        own = rows[is_round]
        self.origin[own], self.heights[own] = levels[is_round], highest[is_round]
        paths[at.highest][own] = paths.shares(own)
        self.due[own], self.began[own], self.taken[own] = 3 * paths[at.steps][own], now[is_round], taken[is_round]
        return np.select([is_repeated, is_again], [CYCLING, SPIRALLING], UNSETTLED)


def _ends(paths: Paths) -> Ends:
    paths.refuse("rate: a rate of switching is negative")
    stop, steps = (paths[port].astype(np.int64) for port in (paths.at.stop, paths.at.steps))
    shares = paths.shares(np.arange(len(stop))) if paths.accuracy.push else np.zeros((len(stop), paths.modes.size))
    outcome, has_crept = np.maximum(stop - 1, UNSETTLED), paths[paths.at.crept] > 0
    return Ends(outcome, steps, has_crept, shares, shares > 0, np.zeros(len(stop)), stop == LOST)


def _watched(paths: Paths, until: int, steps: int) -> Ends:
    at, watch, rows = paths.at, _Watch(paths), np.arange(len(paths.table))
    stop, seen = paths[at.stop], np.full(len(rows), UNSETTLED)
    while True:
        rows = rows[(stop[rows] < 0) & (seen[rows] == UNSETTLED)]
        seen[rows[watch.has_rested(rows)]] = RESTING
        rows = rows[paths.is_going(rows) & (seen[rows] == UNSETTLED) & (paths[at.h][rows] < 1e290)]
        if not len(rows) or until >= steps:
            break
        watch.cut(rows)
        going, until = rows, until + max(WINDOW, until // 2)
        while len(going):  # in short runs, so that a path at its section soon rejoins the others and lanes stay full
            paths[at.until][going] = np.minimum(paths[at.steps][going] + 2 * WINDOW, until)
            paths.advance(going)
            if len(crossed := going[stop[going] == CROSSED]):
                seen[crossed], stop[crossed] = watch.returns(crossed), PAUSED
            going = going[paths.is_going(going) & (seen[going] == UNSETTLED) & (paths[at.steps][going] < until)]
    ends = _ends(paths)
    shares = np.where(ends.outcome[:, None] < 0, watch.end, ends.shares)
    outcome = np.where(seen == UNSETTLED, ends.outcome, seen)
    return ends._replace(outcome=outcome, shares=shares, used=watch.used, period=watch.period)


def follow(paths: Paths, steps: int | None = None) -> Ends:
    rows, patience = np.arange(len(paths.table)), paths.accuracy.patience
    steps = MAX_STEPS * patience + KINK_STEPS * has_kinks(paths.modes.population) if steps is None else steps * patience
    rows = rows[paths.is_going(rows)]
    for until in range(WINDOW * patience, UNWATCHED * WINDOW * patience + 1, WINDOW * patience):
        paths[paths.at.until][rows] = until
        paths.advance(rows)
        has_arrived, rows = paths[paths.at.stop][rows] > 0, rows[paths.is_going(rows)]
        if 2 * has_arrived.sum() <= len(has_arrived) or until >= steps:
            break
    ends = _ends(paths)
    if len(rows := np.flatnonzero(ends.outcome == UNSETTLED)):
        paths.watch(rows)
        with np.errstate(all="ignore"):
            for whole, part in zip(ends, _watched(paths, until, steps), strict=True):
                whole[rows] = part
    return ends
