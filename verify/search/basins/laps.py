"""One path in floats and at high precision: whether it comes round again, and how long a lap takes."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from operator import sub
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from flint import fmpq

from verify.exact.quantities import to_float
from verify.kernel.dynamics.limits import BOUNDARY, CYCLE, Limit
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.trapping.trap import Trap
from verify.search.basins.budget import Budget, GaveUp
from verify.search.basins.floats import Integrator
from verify.search.basins.floats.endings import CYCLING, SPIRALLING, follow
from verify.search.basins.floats.lanes import IN_LANES
from verify.search.basins.floats.machine import Floats
from verify.search.basins.floats.paths import Paths
from verify.search.basins.floats.steps import CROSSED

if TYPE_CHECKING:
    from mpmath import mpf

MAX_CROSSINGS, MAX_LOOPS, LAP_STEPS, SAME, SAME_ORBIT, NUDGE = 1_000, 12, 10_000, 1e-7, 1e-4, 0.02
SLOW = 1e-5  # a spiral that moves less in a round cannot be followed to its end
SPARE_DIGITS, IRRATIONAL_BITS = 21, 60


class Round(NamedTuple):
    limit: Limit  # on the population's cells
    period: float | None


class _Lap(NamedTuple):
    period: float
    places: list[Floats]  # at which it crosses the section


def _gap(paths: Paths, a: Floats, b: Floats, used: Sequence[int]) -> float:
    """Among the actions of the round. Others may be dying out."""
    blocks = paths.modes.population.model.blocks
    return max(float(np.ptp((a - b)[[k for k in used if k in block]])) for block in blocks)


def _lap(paths: Paths, used: Sequence[int]) -> _Lap | None:
    """The round between two crossings of the path's section at one place, once there are such."""
    at, rows, size = paths.at, np.arange(1), paths.modes.size

    def crossing() -> tuple[float, Floats]:
        normal, growth = paths[at.normal][0], paths.growth(rows)[0, :size]
        wait = (paths[at.level][0] - normal @ paths[at.position][0, :size]) / (normal @ growth)
        return paths[at.time][0] + wait, paths[at.position][0, :size] + wait * growth

    seen = [crossing()]
    for _ in range(MAX_CROSSINGS):
        paths[at.until][0] = paths[at.steps][0] + LAP_STEPS
        paths.advance(rows)
        if paths[at.stop][0] != CROSSED:
            break
        now, there = crossing()
        for loops, (then, place) in enumerate(reversed(seen[-MAX_LOOPS:]), 1):
            if _gap(paths, there, place, used) < SAME:
                return _Lap(float(now - then), [own for _, own in seen[-loops:]])
        seen.append((now, there))
    return None


def _digits(population: Population) -> int:
    """Enough to show the effect of the last digit of any number in the game or the dynamic."""
    programs = (population.model.payoffs, population.field.rates)
    numbers = [own for program in programs for op in program.ops for own in (*op.factors, op.constant)]
    bits = (
        own.height_bits() if isinstance(own, fmpq) else IRRATIONAL_BITS for own in (*numbers, population.law.weight)
    )
    return SPARE_DIGITS + max(bits) // 3


def _closes(population: Population, used: Sequence[int], period: float, budget: Budget) -> bool | None:
    """Whether the path returns to where it was at high precision. False if it keeps missing by the same tiny gap."""
    from verify.search.basins.precise import reference  # which loads mpmath

    path = reference(population, digits := _digits(population))
    mp = path.mp

    def place(time: "mpf") -> "list[mpf]":
        while path.time <= time:
            path.advance(budget)
        return path.logarithms_at(time)

    def miss(since: "mpf") -> "mpf":
        here = place(since)
        way = [own * (k in used) for k, own in enumerate(map(sub, place(since + period / 10**4), here))]
        time = since + period
        for _ in range(digits):  # Newton's method, with the slope at the start of the round
            time -= max(-1, min(1, mp.fdot(way, map(sub, place(time), here)) / mp.fdot(way, way) / 1000)) * period / 10
        return max(abs(own) if k in used else own for k, own in enumerate(map(sub, place(time), here)))

    last = mp.inf
    with suppress(GaveUp, ZeroDivisionError):
        for rounds in count():
            if (gap := miss(mp.mpf(rounds + 1 / 7) * period)) < mp.mpf(10) ** (SPARE_DIGITS // 3 - digits):
                return True
            if gap > 0.9 * last:
                return False if gap < SLOW else None
            last = gap
    return None


def goes_round(population: Population, traps: Sequence[Trap], budget: Budget) -> Round | None:
    """None unless it does so however it is pushed. The limit is not known if it spirals too slowly to be followed."""
    integrator, start = Integrator(population, tolerance=1e-6), np.array([list(map(to_float, population.start))])
    if not integrator.is_usable or (population.law.imitates and not start.all()):
        return None
    for trap in traps:
        integrator.add_trap(trap.margins(IN_LANES.constant), 0)
    ends = integrator(start)
    if ends.outcome[0] not in (CYCLING, SPIRALLING):
        return None
    used = tuple(np.flatnonzero(ends.used[0]).tolist())
    if ends.outcome[0] == SPIRALLING:
        return Round(Limit(BOUNDARY, used), None)

    def settled(start: Floats, like: Paths | None = None) -> tuple[Paths, _Lap | None]:
        paths = integrator.paths(integrator.fine._replace(push=0.0), start)
        if follow(paths).outcome[0] != CYCLING:
            return paths, None
        if like:
            for port in (paths.at.normal, paths.at.level):
                paths[port][0] = like[port][0]
        return paths, _lap(paths, used)

    # To floats a very slow spiral is a cycle. It neither draws in a start nearby, nor closes to many more digits.
    paths, lap = settled(start)
    nearby = start + NUDGE * (np.array(list(map(to_float, population.model.centre))) - start)
    if lap and (other := settled(nearby, paths)[1]):
        is_same = any(_gap(paths, other.places[0], own, used) < SAME_ORBIT for own in lap.places)
        if is_same and abs(other.period / lap.period - 1) < 10 * SAME:
            return Round(Limit(CYCLE, used), lap.period)
    period = lap.period if lap else float(ends.period[0])
    if not period > 0 or (closes := _closes(population, used, period, budget)) is None:
        return None
    return Round(Limit(CYCLE, used), lap.period if lap else None) if closes else Round(Limit(), None)
