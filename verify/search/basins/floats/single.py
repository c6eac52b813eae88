"""One path after another, for any dynamic: with switches, slides, and payoffs of very different sizes."""

from math import exp, inf, log, sqrt
from typing import NamedTuple

import numpy as np

from verify.base import jit
from verify.kernel.dynamics.fields import STRAIGHTFORWARD, System, Work, dimension, lead, velocity
from verify.search.basins.floats.scheme import (
    FIRST_STEP,
    ROUNDING,
    TABLEAU,
    UNSETTLED,
    WIDEST_GAP,
    WINDOW,
    Accuracy,
    Floats,
    Integers,
    Traps,
    error_in,
    has_stalled,
    pushed,
    step_factor,
    trap_holding,
)
from verify.search.basins.ties import MAX_TIED, way_on

CREEPING = 8  # a lead, and its fall in a step, within so many tolerances: error may decide if and when it vanishes
SHORT = 300  # a step in which no terms add up to more than this can afford a crude bound on its rounding
UNDERFLOW = 1e-290  # a weight is wrong by at most ROUNDING times the sum of itself and this


class _Room(NamedTuple):
    position: Floats
    trial: Floats
    state: Floats  # the weights at the point last evaluated
    drift: Floats  # by action: the most that rounding has added to its logarithm
    mark: Floats
    stages: Floats
    best: Integers
    tied: Integers
    # By guard: its value and slope now, then after the trial step. The value of a lead is the logarithm of what speaks
    # for it over what speaks against.
    leads: Floats
    work: Work[float]
    accuracy: Accuracy
    most_terms: float  # a bound on the sum of the sizes of any lead's terms


def _evaluate(system: System[float], position: Floats, count: int, room: _Room, stage: int) -> None:
    top = position[0]
    for k in range(1, system.size):
        top = max(top, position[k])
    for k in range(len(position)):
        if k < system.size:
            room.state[k] = exp(position[k] - top)
        else:
            room.state[k] = position[k] if room.work.plain[k - system.size] else exp(position[k])
    velocity(system, room.state, room.best, count, -1, room.work, room.stages[stage])


def _rechart(system: System[float], count: int, room: _Room) -> None:
    """Make s_i plain for just the best responses."""
    for k in range(system.size, len(room.position)):
        is_best = False
        for m in range(count):
            is_best = is_best or room.best[m] == k - system.size
        if is_best != room.work.plain[k - system.size]:
            room.position[k] = exp(room.position[k]) if is_best else log(room.position[k])
            room.work.plain[k - system.size] = is_best


def _is_hidden(system: System[float], start: int, size: float) -> bool:
    """Whether the lead whose gaps begin at `start`, and whose terms have this size, has a sign that is not known."""
    least = most = 0.0
    for k in range(system.size):
        least, most = min(least, system.gaps[start + k]), max(most, system.gaps[start + k])
    return size < -least * UNDERFLOW or least == most


def _measure_leads(system: System[float], count: int, room: _Room, stage: int, column: int) -> float:
    """Notes each guard, and returns a step within which no lead can vanish at the present rates.

    That is 0 if floats cannot see a lead: it rests on weights that have underflowed, or the two actions are copies.
    """
    longest, rates, leads = inf, room.stages[stage], room.leads
    for j in range(system.rows):
        leads[j, column], leads[j, column + 1] = inf, 0.0
    for m in range(count):
        leads[room.best[m], column] = room.work.mix[m] if count > 1 else 1.0
        leads[room.best[m], column + 1] = np.nan  # marks a sliding action's share
    for j in range(system.rows):
        if leads[j, column] != inf:
            continue
        start = (room.best[0] * system.rows + j) * system.size
        pro = con = pro_rate = con_rate = con_square = 0.0
        fastest = -inf
        for k in range(system.size):
            term = system.gaps[start + k] * room.state[k]
            if term > 0:
                pro, pro_rate = pro + term, pro_rate + term * rates[k]
            elif term < 0:
                con, con_rate = con - term, con_rate - term * rates[k]
                con_square, fastest = con_square - term * rates[k] * rates[k], max(fastest, rates[k])
        if pro + con < UNDERFLOW * WIDEST_GAP and _is_hidden(system, start, pro + con):
            return 0.0
        if con > 0:
            pro_rate, con_rate = pro_rate / pro if pro > 0 else 0.0, con_rate / con
            margin, slope = log(pro / con), pro_rate - con_rate
            leads[j, column], leads[j, column + 1] = margin, slope
            if fastest > pro_rate:
                margin = max(margin, room.accuracy.tie)
                bend = max(con_square / con - con_rate * con_rate, 0.0) + (fastest - con_rate) ** 2 / 4
                curved = 2 * margin / (sqrt(slope * slope + 2 * bend * margin) - slope)
                longest = min(longest, max(margin / (fastest - pro_rate), curved))
    return longest


def _shortening(system: System[float], leads: Floats, h: float, tie: float) -> float:
    """1 if the trial step passed no switch, and otherwise the share of it to try."""
    share = 1.0
    for j in range(system.rows):
        before, falling, after, rising = leads[j, 0], leads[j, 1], leads[j, 2], leads[j, 3]
        if after < min(before, 0.0) - (sqrt(tie) if falling != falling else tie):  # a mix's error counts squared
            share = min(share, max(0.1, before / (before - after)) if 0 < before < inf else 0.5)
        elif falling < 0 < rising and before + falling * (before - after + rising * h) / (rising - falling) < -tie:
            share = min(share, 0.5)  # the tangents at the two ends meet below zero
    return share


def _switch(system: System[float], count: int, room: _Room) -> int:
    """The number of best responses from here on, negated if they have changed; 0 if there is no one way on."""
    leads, tied, met = room.leads, 0, False
    for m in range(count):
        if leads[room.best[m], 0] < 0:
            room.best[m] = room.best[count - 1]
            return 1 - count
    for j in range(system.rows):
        met = met or (leads[j, 0] < room.accuracy.tie and leads[j, 1] < 0)
        if leads[j, 0] < 4 * room.accuracy.tie or leads[j, 1] != leads[j, 1]:
            room.tied[tied] = j
            tied += 1
    if not met:
        return count
    if tied > MAX_TIED:
        return 0
    return -max(0, way_on(system, room.state, room.tied, tied, room.work, room.stages[1], room.best))


def _has_drifted(system: System[float], room: _Room, step: float) -> bool:
    """Adds the rounding of the step just taken to `drift`, and says whether that now matters.

    A rate is wrong in proportion to its terms, not to the game's payoffs. So a slow phase that rests on tiny weights or
    gaps is followed to its end, and one that rests on a cancellation is not. A weight far below the largest may drift
    further, until it comes back.
    """
    spread = 1.0 if system.form == STRAIGHTFORWARD else 0.0
    for j in range(0 if spread else system.rows):
        spread = max(spread, room.work.lag[j])
    has_drifted, unit = False, system.weight / spread
    is_short = step * unit * room.most_terms < SHORT
    for i in range(system.size):
        start, terms = (room.best[0] * system.rows + i) * system.size, room.most_terms if is_short else 0.0
        for k in range(0 if is_short else system.size):
            terms += abs(system.gaps[start + k]) * (room.state[k] + UNDERFLOW)
        room.drift[i] += ROUNDING * (step * (unit * terms + system.rest) + abs(room.position[i]) / 256)
        has_drifted |= not room.drift[i] < room.accuracy.drift * (1 + abs(room.position[i]) / 8)
    return has_drifted


def _is_frozen(room: _Room) -> bool:
    """For the replicator: whether nothing moves but weights that have underflowed, and those only fall."""
    for k in range(len(room.state)):
        if room.stages[0, k] > 0 or (room.stages[0, k] < 0 and room.state[k] > 0):
            return False
    return True


def _follow(system: System[float], traps: Traps, room: _Room, number: int) -> tuple[int, int, bool]:
    """The outcome, the steps taken, and whether the path crept up to a tie."""
    position, trial, stages, best = room.position, room.trial, room.stages, room.best
    imitates, count, h, longest, is_stale = system.rest != 0, 1, 0.0, inf, True
    best[0] = 0
    _evaluate(system, position, 1, room, 0)
    for j in range(1, system.rows if imitates else 0):
        if lead(system, j, best[0], room.state) > 0:
            best[0] = j
    is_new, has_crept, time, accuracy = True, False, 0.0, room.accuracy
    for steps in range(1, accuracy.steps):
        if is_new:
            trap = trap_holding(traps, room.state, system.size)
            if trap != UNSETTLED:
                return trap, steps, has_crept
            for k in range(0 if imitates else system.size):  # the replicator measures from the commonest action
                if position[k] > position[best[0]]:
                    best[0], is_stale = k, True
            if imitates and not is_stale:
                count = _switch(system, count, room)
                if count == 0:
                    break
                count, is_stale = abs(count), count < 0
            if is_stale:
                _rechart(system, count, room)
                _evaluate(system, position, count, room, 0)
                longest, is_stale = _measure_leads(system, count, room, 0, 0) if imitates else inf, False
            if h == 0:
                for k in range(system.size):
                    h = max(h, abs(stages[0, k]))
                h = FIRST_STEP / h
        step = min(h, longest)
        if not 0 < step < inf or (not imitates and _is_frozen(room)):
            break
        if steps % WINDOW == 0 and has_stalled(position, time, room.mark, accuracy):
            break
        for stage in range(6):
            for k in range(len(position)):
                change = 0.0
                for earlier in range(stage + 1):
                    change += TABLEAU[stage, earlier] * stages[earlier, k]
                trial[k] = position[k] + step * change
            for k in range(system.size if accuracy.push and stage == 5 else 0):
                trial[k] = pushed(trial[k], k, number, accuracy.push * step / h)
            _evaluate(system, trial, count, room, stage + 1)
        error, top = 0.0, -inf
        for k in range(len(position)):
            change = 0.0
            for stage in range(7):
                change += TABLEAU[6, stage] * stages[stage, k]
            own = error_in(step * change, position[k], accuracy.tolerance)
            error = max(error, own if own == own else inf)
            top = max(top, trial[k]) if k < system.size else top
        proposed = step * step_factor(error)
        is_new = error <= 1
        if not is_new:
            h = proposed
            continue
        if imitates:
            further = _measure_leads(system, count, room, 6, 2)
            share = _shortening(system, room.leads, step, accuracy.tie)
            if share < 1:
                longest, is_new = step * share, False
                continue
            longest = further
            for j in range(system.rows):
                room.leads[j, 0], room.leads[j, 1] = room.leads[j, 2], room.leads[j, 3]
                fall = -room.leads[j, 1] * h
                has_crept |= fall > 0 and room.leads[j, 0] + fall < CREEPING * (accuracy.tolerance + accuracy.tie)
        h = max(h, proposed) if step < h else proposed
        for k in range(len(position)):
            position[k], stages[0, k] = trial[k] - (top if k < system.size else 0.0), stages[6, k]
        time += step
        if _has_drifted(system, room, step):
            break
    return UNSETTLED, 0, False


def _follow_all(system: System[float], traps: Traps, room: _Room, starts: Floats, ends: Integers) -> None:
    for number in range(len(starts)):
        for k in range(len(room.position)):
            room.position[k] = log(starts[number, k]) if k < system.size else system.rest
        for k in range(system.size):
            room.work.plain[k], room.drift[k] = True, 0.0
        room.mark[-1] = 0.0
        ends[number, 0], ends[number, 1], ends[number, 2] = _follow(system, traps, room, number)


def follow_singly(system: System[float], traps: Traps, accuracy: Accuracy, starts: Floats) -> Integers:
    rows, size, ends = system.rows, dimension(system), np.zeros((len(starts), 3), dtype=np.int64)
    work = Work(np.zeros(rows, dtype=bool), *map(np.zeros, (rows, MAX_TIED * size, MAX_TIED**2, MAX_TIED)))
    position, trial, state, drift = np.zeros((4, size))
    best, tied = np.zeros((2, rows), dtype=np.int64)
    mark, stages, leads = np.zeros(size + 1), np.zeros((7, size)), np.zeros((rows, 4))
    most_terms = float(np.abs(np.array(system.gaps).reshape(-1, system.size)).sum(axis=1).max())
    room = _Room(position, trial, state, drift, mark, stages, best, tied, leads, work, accuracy, most_terms)
    jit.compiled(_follow_all, floats=True)(system, traps, room, starts, ends)
    return ends
