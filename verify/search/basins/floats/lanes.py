"""Many paths side by side, for a field without switches. Every inner loop runs along the lanes, so it is vectorised.

The field is its recorded tape, replayed on rows of lanes. A lane whose path has arrived takes the next start.
"""

import math
from typing import NamedTuple

import numpy as np

from verify.base import jit
from verify.kernel.dynamics.fields import System
from verify.kernel.dynamics.motion import Chart, Mode, Motion
from verify.kernel.dynamics.series import Tape
from verify.search.basins.floats.scheme import (
    FIRST_STEP,
    ROUNDING,
    TABLEAU,
    UNSETTLED,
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

LANES = 128
TOO_SLOW = -3  # the outcome of a path that lasts until the rounding of the rates could matter
_STAGES = np.arange(7)
_SUM, _PRODUCT, _QUOTIENT = range(3)
# Raising a weight to e^-60 of the largest adds far less to a rate than ROUNDING allows for.
_FLOOR = -60.0


class Program(NamedTuple):
    """Node k has row `size + k` of the values, and the inputs first[k] to first[k + 1] - 1."""

    kind: Integers
    constant: Floats
    first: Integers
    inputs: Integers
    factors: Floats
    rates: Integers  # the row of each action's growth rate
    noise: float  # the most by which a rate is wrong


def program_of(system: System[float]) -> Program:
    _, weights, _, rates, _ = Motion[float](system, np.dot, math.exp, math.log).recorded(Mode(), Chart(0))
    nodes = list(Tape(rates, np.dot, 0.0).nodes)
    row = {node: k for k, node in enumerate([*weights, *nodes])}
    return Program(
        np.array([("sum", "product", "quotient").index(node.kind) for node in nodes]),
        np.array([node.constant for node in nodes], dtype=float),
        np.cumsum([0, *(len(node.inputs) for node in nodes)]),
        np.array([row[part] for node in nodes for part in node.inputs], dtype=np.int64),
        np.array([factor for node in nodes for factor in node.factors or [1] * len(node.inputs)], dtype=float),
        np.array([row[node] for node in rates]),
        ROUNDING * max(system.gaps),
    )


class _Room(NamedTuple):
    """The last axis of each array is the lanes, but for the last three."""

    position: Floats
    trial: Floats
    stages: Floats
    values: Floats
    h: Floats  # 0 in a lane that has just been given a start
    time: Floats
    error: Floats
    scratch: Floats
    start: Integers
    steps: Integers
    marks: Floats
    weights: Floats
    logarithms: Floats  # of the starts


def _exp(power: float) -> float:
    """For a power of at most 0, by a series and squaring, which vectorise as the library's function does not."""
    x = (power if power > _FLOOR else _FLOOR) * (1 / 128)
    result = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040)))))))
    for _ in range(7):
        result *= result
    return result


def _combine(out: Floats, constant: float, factors: Floats, rows: Floats, picks: Integers, lanes: int) -> None:
    """out = constant + Σ factors[k]·rows[picks[k]], three terms at a time, since storing costs more than adding."""
    last = len(picks) - 1
    if last < 0:
        _fill(out, constant, lanes)
    for k in range(0, last + 1, 3):
        a, b, c = factors[k], factors[k + 1] if k < last else 0.0, factors[k + 2] if k + 1 < last else 0.0
        x, y, z = rows[picks[k]], rows[picks[min(k + 1, last)]], rows[picks[min(k + 2, last)]]
        if k == 0:
            for lane in range(lanes):
                out[lane] = constant + a * x[lane] + b * y[lane] + c * z[lane]
        else:
            for lane in range(lanes):
                out[lane] += a * x[lane] + b * y[lane] + c * z[lane]


def _fill(row: Floats, value: float, lanes: int) -> None:
    for lane in range(lanes):
        row[lane] = value


def _evaluate(program: Program, room: _Room, stage: int, lanes: int) -> None:
    """The rates at `trial`, which is shifted so that its largest logarithm is 0."""
    size, top, values = len(room.trial), room.scratch, room.values
    _fill(top, -math.inf, lanes)
    for k in range(size):
        own = room.trial[k]
        for lane in range(lanes):
            top[lane] = own[lane] if own[lane] > top[lane] else top[lane]
    for k in range(size):
        own, weight = room.trial[k], values[k]
        for lane in range(lanes):
            own[lane] -= top[lane]
            weight[lane] = _exp(own[lane])
    for node in range(len(program.kind)):
        out, first = values[size + node], program.first[node]
        if program.kind[node] == _SUM:
            last = program.first[node + 1]
            _combine(
                out, program.constant[node], program.factors[first:last], values, program.inputs[first:last], lanes
            )
            continue
        left, right = values[program.inputs[first]], values[program.inputs[first + 1]]
        if program.kind[node] == _PRODUCT:
            for lane in range(lanes):
                out[lane] = left[lane] * right[lane]
        else:
            for lane in range(lanes):
                out[lane] = left[lane] / right[lane]
    for k in range(size):
        out, rate = room.stages[k, stage], values[program.rates[k]]
        for lane in range(lanes):
            out[lane] = rate[lane]


def _try_step(program: Program, room: _Room, tolerance: float, lanes: int) -> None:
    """Leaves the step's end in `trial`, its weights in `values`, its rates in the last stage, and its `error`."""
    change, h, error = room.scratch, room.h, room.error
    _fill(error, 0.0, lanes)
    for stage in range(7):
        for k in range(len(room.position)):
            here, trial = room.position[k], room.trial[k]
            _combine(change, 0.0, TABLEAU[stage], room.stages[k], _STAGES[: stage + 1], lanes)
            if stage < 6:
                for lane in range(lanes):
                    trial[lane] = here[lane] + h[lane] * change[lane]
            else:
                for lane in range(lanes):
                    own = error_in(h[lane] * change[lane], here[lane], tolerance)
                    error[lane] = error[lane] if own < error[lane] else own
        if stage < 6:
            _evaluate(program, room, stage + 1, lanes)


def _begin(room: _Room, lane: int, traps: Traps, starts: Floats, first: int, ends: Integers) -> int:
    """Gives the lane the next start, from `first` on, that is in no trap. Returns its number, or one past the last."""
    for start in range(first, len(starts)):
        ends[start, 0] = trap_holding(traps, starts[start], len(room.position))
        if ends[start, 0] == UNSETTLED:
            room.start[lane], room.steps[lane], room.time[lane], room.marks[lane, -1] = start, 0, 0.0, 0.0
            room.h[lane] = 0.0  # a first step of length 0 finds the start's weights and rates
            for k in range(len(room.position)):
                room.position[k, lane], room.stages[k, 0, lane] = room.logarithms[start, k], 0.0
            return start
    return len(starts)


def _move(room: _Room, old: int, new: int) -> None:
    room.start[new], room.steps[new], room.h[new] = room.start[old], room.steps[old], room.h[old]
    room.time[new], room.marks[new, -1] = room.time[old], room.marks[old, -1]
    for k in range(len(room.position)):
        room.position[k, new], room.stages[k, 0, new] = room.position[k, old], room.stages[k, 0, old]
        room.marks[new, k] = room.marks[old, k]


def _first_step(room: _Room, lane: int) -> float:
    fastest = 0.0
    for k in range(len(room.position)):
        fastest = max(fastest, abs(room.stages[k, 0, lane]))
    return FIRST_STEP / fastest


def _is_hopeless(room: _Room, lane: int, steps: int, accuracy: Accuracy) -> bool:
    return steps >= accuracy.steps or has_stalled(room.position[:, lane], room.time[lane], room.marks[lane], accuracy)


def _follow_all(
    program: Program, traps: Traps, accuracy: Accuracy, room: _Room, starts: Floats, ends: Integers
) -> None:
    size, lanes, taken, latest = len(room.position), 0, -1, accuracy.drift / program.noise
    for lane in range(LANES):
        taken = _begin(room, lane, traps, starts, taken + 1, ends)
        lanes += taken < len(starts)
    while lanes:
        _try_step(program, room, accuracy.tolerance, lanes)
        for lane in range(lanes - 1, -1, -1):
            outcome, steps = UNSETTLED, room.steps[lane] + 1
            if room.error[lane] <= 1:
                for k in range(size):
                    room.position[k, lane], room.stages[k, 0, lane] = room.trial[k, lane], room.stages[k, 6, lane]
                    room.weights[k] = room.values[k, lane]
                for k in range(size if accuracy.push else 0):
                    room.position[k, lane] = pushed(room.position[k, lane], k, room.start[lane], accuracy.push)
                room.time[lane] += room.h[lane]
                if steps > 1:
                    outcome = trap_holding(traps, room.weights, size) if room.time[lane] < latest else TOO_SLOW
            if outcome == UNSETTLED and (steps % WINDOW or not _is_hopeless(room, lane, steps, accuracy)):
                room.h[lane] = room.h[lane] * step_factor(room.error[lane]) if steps > 1 else _first_step(room, lane)
                room.steps[lane] = steps
                continue
            ends[room.start[lane], 0], ends[room.start[lane], 1] = outcome, steps
            taken = _begin(room, lane, traps, starts, taken + 1, ends)
            if taken == len(starts):
                lanes -= 1
                _move(room, lanes, lane)


def follow_in_lanes(program: Program, traps: Traps, accuracy: Accuracy, starts: Floats) -> Integers:
    size, ends = len(program.rates), np.zeros((len(starts), 3), dtype=np.int64)
    rows = [(size,), (size,), (size, 7), (size + len(program.kind),), (), (), (), ()]
    position, trial, stages, values, h, time, error, scratch = (np.zeros((*shape, LANES)) for shape in rows)
    start, steps = np.zeros((2, LANES), dtype=np.int64)
    marks, weights = np.zeros((LANES, size + 1)), np.zeros(size)
    room = _Room(position, trial, stages, values, h, time, error, scratch, start, steps, marks, weights, np.log(starts))
    jit.compiled(_follow_all, floats=True)(program, traps, accuracy, room, starts, ends)
    return ends
