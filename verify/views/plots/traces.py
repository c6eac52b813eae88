"""Paths as arrays of floats, for drawing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq
from mpmath import mp

from verify.exact.linear import Vector
from verify.exact.reals import to_float
from verify.kernel.dynamics.best_replies import End, Flow
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.question import Question
from verify.search.basins.budget import Budget, GaveUp
from verify.search.basins.exact_path import walk
from verify.search.basins.moves import Guide
from verify.search.basins.precise import Path
from verify.search.basins.regions import near

DIGITS = 12
SWITCHES_DRAWN = 30
POINTS_A_LINE, LARGEST_JUMP = 40, 0.01
NEAR = fmpq(1, 500)


class Trace(NamedTuple):
    times: Any
    shares: Any  # a row for each time
    switches: list[float]


def _best_response(question: Question, start: Vector) -> Trace:
    """Along (1) the unnormalised weights move in straight lines, and time is the logarithm of their total."""
    corners = [np.array(list(map(to_float, start)))]
    with suppress(GaveUp):
        moves = walk(Guide(Flow(question.matrix)), question.field, start, shortcuts_after=SWITCHES_DRAWN)
        for _, result in islice(moves, 2 * SWITCHES_DRAWN):
            if not isinstance(result, End):
                corners.append(np.array(list(map(to_float, result[: question.size]))))
            elif result.limit is not None:
                corners.append(
                    corners[-1] + corners[-1].sum() / float(NEAR) * np.array(list(map(to_float, result.limit)))
                )
    weights = [corners[0]]
    for before, after in pairwise(corners):
        if (gain := after.sum() - before.sum()) > 0:
            totals = np.geomspace(before.sum(), after.sum(), POINTS_A_LINE)
            weights += [before + (total - before.sum()) / gain * (after - before) for total in totals]
    totals = np.sum(weights, axis=1)
    return Trace(np.log(totals), weights / totals[:, None], [float(np.log(own.sum())) for own in corners[1:-1]])


def _points(path: Path, population: Population) -> Iterator[tuple[Any, Any]]:
    """Times and shares, the closer together the faster the shares change."""
    units = [[fmpq(k == own) for k in range(population.size)] for own in range(population.size)]
    lift = np.array([list(map(to_float, population.lifted(unit))) for unit in units])
    waiting = [path.time, *(stretch.time for stretch in reversed(path.stretches))] if path.stretches else []
    last = None
    while waiting:
        time, shares = waiting[-1], np.array(path.shares_at(waiting[-1]), dtype=float) @ lift
        allowed = min(LARGEST_JUMP, max(float(NEAR) / 2, (1 - shares.max()) / 3))
        if last and np.abs(shares - last[1]).max() > allowed and time - last[0] > time * 1e-9:
            waiting.append((last[0] + time) / 2)
        else:
            yield (last := (waiting.pop(), shares))


def trace(question: Question, start: Vector, limits: Sequence[Vector], steps: int) -> Trace:
    """The path until it is near one of the limits, or for so many steps."""
    if question.dynamic == "best-response":
        return _best_response(question, start)
    population = Population(question.form, question.weight, question.matrix, start)
    points, switches = [(mp.zero, np.array(list(map(to_float, start))))], []
    if not population.is_at_rest():
        path = Path(population, DIGITS)
        goals = [near([sum(limit[k] for k in cell) for cell in population.cells], NEAR) for limit in limits]
        with suppress(GaveUp):
            path.follow(goals, Budget(steps=steps))
        with mp.workdps(path.working_digits):
            points = list(_points(path, population)) or points
        switches = [float(new.time) for old, new in pairwise(path.stretches) if old.mode.best != new.mode.best]
    times, shares = (np.array(own, dtype=float) for own in zip(*points, strict=True))
    for limit in limits:  # the last step may run far on
        close = np.flatnonzero(np.abs(shares - list(map(to_float, limit))).sum(axis=1) / 2 < float(NEAR))
        if len(close) and close[-1] == len(times) - 1:
            end = 1 + max([0, *close[1:][np.diff(close) > 1], close[0]])
            times, shares = times[:end], shares[:end]
    return Trace(times, shares, [time for time in switches if time <= times[-1]])
