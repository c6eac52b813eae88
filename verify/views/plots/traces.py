"""Paths as arrays of floats, for drawing."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from verify.exact.linear import Vector
from verify.exact.quantities import to_float
from verify.kernel.dynamics.best_replies import End, Flow
from verify.kernel.dynamics.question import Question, has_moves
from verify.search.basins.budget import GaveUp
from verify.search.basins.exact_path import walk
from verify.search.basins.floats import Integrator
from verify.search.basins.floats.machine import Floats
from verify.search.basins.floats.paths import Paths
from verify.search.basins.moves import Guide

SWITCHES_DRAWN, POINTS_A_LINE = 30, 40
JUMP = 0.01  # about the most that a share moves from one point to the next
NEAR = 1 / 500  # a path that stays this close to its end is drawn no further
SLOWING = 300  # a path without a limit is drawn for at most so many times as long as its first round takes


class Trace(NamedTuple):
    times: Floats
    shares: Floats  # a row for each time
    switches: list[float]

    def until(self, end: int) -> "Trace":
        times = self.times[: max(end, 1)]
        return Trace(times, self.shares[: len(times)], [time for time in self.switches if time <= times[-1]])

    @property
    def lengths(self) -> Floats:
        return np.cumsum(abs(np.diff(self.shares, axis=0, prepend=self.shares[:1])).max(axis=1))


def as_floats(point: Vector) -> Floats:
    return np.array(list(map(to_float, point)))


def _best_response(question: Question, start: Vector) -> Trace:
    """Along (1) the unnormalised weights move in straight lines, and time is the logarithm of their total."""
    corners, model = [as_floats(start)], question.model
    with suppress(GaveUp):
        guide = Guide(Flow(question.matrix, sizes=model.sizes))
        for _, result in islice(walk(guide, question.reader, start, SWITCHES_DRAWN), 2 * SWITCHES_DRAWN):
            if not isinstance(result, End):
                corners.append(as_floats(result[: question.size]))
            elif result.limit is not None:
                corners.append(corners[-1] + 10 * corners[-1].sum() / NEAR * as_floats(result.limit))
    weights = [corners[0]]
    for before, after in pairwise(corners):
        if (gain := after.sum() - before.sum()) > 0:
            totals = np.geomspace(before.sum(), after.sum(), POINTS_A_LINE)
            weights += [before + (total - before.sum()) / gain * (after - before) for total in totals]
    masses = np.sum(weights, axis=1) / model.populations
    times = [np.log(own) / to_float(model.speeds[0]) for own in (masses, np.sum(corners, axis=1) / model.populations)]
    return Trace(times[0], weights / masses[:, None], times[1][1:-1].tolist())


def _stepped(paths: Paths, length: float, steps: int) -> list[Trace]:
    """Each row, in steps that are short enough to be joined by straight lines."""
    at, every = paths.at, np.arange(len(paths.table))
    rows, seen, covered = every, [(paths[at.time].copy(), paths.shares(every), paths.mode.copy())], np.zeros(len(every))
    while len(rows := rows[paths.is_going(rows) & (covered[rows] < length)]) and len(seen) < steps:
        x, growth = seen[-1][1][rows], paths.growth(rows)[:, : paths.modes.size]
        with np.errstate(all="ignore"):
            rise = np.logaddexp(0, np.log(JUMP) - paths[at.position][rows, : x.shape[1]])
            room = np.where(growth > 0, rise, JUMP / x)
            longest = ((room if paths.modes.shape.in_logarithms else JUMP) / abs(growth)).min(axis=1)
        paths[at.h][rows] = np.fmin(paths[at.h][rows], longest)
        paths.advance(rows)  # by one step, as `until` is 0
        seen.append((paths[at.time].copy(), paths.shares(every), paths.mode.copy()))
        covered += abs(seen[-1][1] - seen[-2][1]).max(axis=1)
    times, shares, modes = (np.array(own).swapaxes(0, 1) for own in zip(*seen, strict=True))
    changed = np.diff(modes, prepend=modes[:, :1]) * paths.modes.law.jumps != 0
    return [Trace(times[row], shares[row], times[row, changed[row]].tolist()) for row in every]


def _in_floats(question: Question, starts: Sequence[Vector], length: float, steps: int) -> list[Trace]:
    """Each path is pushed both ways, and drawn as far as that makes no difference."""
    population = question.population(starts[0], merge=len(starts) == 1)
    integrator, cells = Integrator(population, 1e-4), population.cells
    if not integrator.is_usable or (len(starts) == 1 and population.is_classic and population.is_at_rest()):
        return [Trace(np.zeros(1), as_floats(start)[None], []) for start in starts]
    lift = np.array([as_floats(population.lifted(population.model.vertex([k]))) for k in range(len(cells))])
    alike = question.populations // population.model.populations  # mirrored populations are followed as one
    weights = np.array([[as_floats(start)[cell].sum() / alike for cell in cells] for start in starts]).repeat(2, axis=0)
    accuracy = integrator.fine._replace(tolerance=1e-8, push=1e-7)
    pushed = _stepped(integrator.paths(accuracy, weights.clip(np.finfo(float).tiny)), length, steps)
    found = []
    for one, other in zip(pushed[::2], pushed[1::2], strict=True):
        beside = np.array([np.interp(one.times, other.times, own) for own in other.shares.T]).T
        is_apart = abs(one.shares - beside).max(axis=1) > 3 * JUMP
        found.append(one._replace(shares=one.shares @ lift).until(int(np.append(is_apart, True).argmax())))
    return found


def _trimmed(path: Trace, length: float) -> Trace:
    """A path at rest takes steps of any length, and one that spirals out takes ever longer for each round."""
    lengths = path.lengths
    if lengths[-1] > 4:
        latest = SLOWING * path.times[np.searchsorted(lengths, 3)]
        path = path.until(int(min(np.searchsorted(lengths, length), np.searchsorted(path.times, latest))))
    away = np.flatnonzero(abs(path.shares - path.shares[-1]).max(axis=1) > NEAR)
    return path.until(away.max(initial=-1) + 2)


def traces(question: Question, starts: Sequence[Vector], length: float, steps: int) -> list[Trace]:
    """From starts on one face, until the shares have moved by `length` in all, or for so many steps."""
    if has_moves(question) and not question.law.imitates:
        return [_trimmed(_best_response(question, start), length) for start in starts]
    return [_trimmed(path, length) for path in _in_floats(question, starts, length, steps)]
