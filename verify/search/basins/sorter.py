"""Telling where each of many starts goes."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq

from verify.base.threads import turn
from verify.exact.linear import Vector
from verify.exact.quantities import ball, to_float
from verify.kernel.dynamics.best_replies import Flow
from verify.kernel.dynamics.catalogue import BNN, LOGIT, MUTATOR, PROTOCOL
from verify.kernel.dynamics.cycles import shared_end
from verify.kernel.dynamics.limits import BOUNDARY, CYCLE, POINT, SET, Limit
from verify.kernel.dynamics.program import BALLS
from verify.kernel.dynamics.question import Question, has_moves
from verify.kernel.dynamics.sets import basin_of, pattern
from verify.kernel.dynamics.trapping.trap import Trap
from verify.kernel.dynamics.uniqueness import stakes
from verify.search.basins import exact_path
from verify.search.basins.budget import Budget, GaveUp, Spent
from verify.search.basins.continua import Continua
from verify.search.basins.floats import SAME_PLACE, Integrator
from verify.search.basins.floats.endings import CYCLING, RESTING, SPIRALLING, UNSETTLED, best_responses, follow
from verify.search.basins.floats.escapes import escapes
from verify.search.basins.floats.funnel import funnel
from verify.search.basins.floats.lanes import IN_LANES
from verify.search.basins.floats.machine import Floats, Integers, Marks
from verify.search.basins.floats.paths import groups
from verify.search.basins.laps import goes_round
from verify.search.basins.moves import Guide
from verify.search.basins.proposals import (
    find_traps,
    full_tie,
    holds_best_responses,
    joined_corners,
    limit_near,
    slow_end,
    traps_near,
)
from verify.search.basins.watch import Watch
from verify.search.basins.ways_out import TRACE, has_no_way_out, stay_behind, stay_below_the_mean

# All of these count work, not seconds, so that a seed always gives the same answer.
SCOUTS, SCOUTING_STEPS, MAX_PROPOSALS = 128, (0, 64, 300), 24  # starts that go ahead to find traps
EVEN = 1e3  # with no gap in payoffs this many times another, none makes a phase too slow to notice
SAME_POINT, AT_REST = 1e-8, 2e-4  # how far apart two enclosures of one point may be, and two paths that waver at it
AWAY = 3 * SAME_PLACE  # from a limit, for a path that has left it
PROBES = 16  # random starts beside each corner of a set
SEED = 1e-6  # of an absent action, which a step may give it just before it truly comes in
MAX_SPIRALS, SPIRAL_WORK = 4, 4e6  # cycles that are tested at high precision, and the work for each
FIRST_MOVES = 12  # of a start on a face, in which it meets the ties that come of its absent actions
MAX_NAMINGS = 400  # of the places at which the paths of one block have come to rest
# Steps for one start that floats leave unsettled, and for all: exact moves or, if payoffs are beyond floats, steps in
# mpmath. They end too once they have failed more often than they have helped.
STEPS_FOR_ONE, EXACT_STEPS, PRECISE_STEPS, MAX_FAILURES, PRECISE_DIGITS = 1_000, 20_000, 2_000, 2, 16


class Rough(NamedTuple):
    """Each start's outcome in floats. The rest have a row for each start that is in no trap."""

    outcomes: Integers
    starts: Floats
    shares: Floats
    used: Marks


def threads() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def uniform(source: np.random.Generator, shape: tuple[int, int]) -> Floats:
    """Independent exponential weights are uniform on each simplex, once they are scaled to sum to 1 there."""
    return np.maximum(source.standard_exponential(shape), np.finfo(float).tiny)


def _by_support(used: Marks, rows: Integers) -> Iterator[Integers]:
    """The rows that use the same actions, from the commonest such."""
    keys = used[rows] @ (1 << np.arange(used.shape[1]))
    yield from sorted((own for _, own in groups(keys, rows)), key=len, reverse=True)


def _box(limit: Limit) -> Floats:
    """The least and the greatest that each share can be."""
    bounds = [(own, own) for own in limit.point] if limit.point else limit.bounds or [(fmpq(0), fmpq(1))]
    return np.array([list(map(to_float, own)) for own in bounds]).T


def _distance(limit: Limit, shares: Floats) -> Floats:
    lows, highs = _box(limit)
    return np.asarray(np.maximum(lows - shares, shares - highs).max(axis=1))


def _is_away(limit: Limit, shares: Floats) -> Marks:
    strays = np.delete(shares, limit.support or range(shares.shape[1]), axis=1).max(axis=1, initial=0)
    return np.asarray(np.maximum(_distance(limit, shares), strays) > AWAY)


def is_same_point(a: Limit, b: Limit) -> bool:
    """An irrational point is enclosed a little differently each time that it is found."""
    if not a.kind == b.kind == POINT:
        return False
    return a.point == b.point if a.point and b.point else bool(abs(_box(a) - _box(b)).max() < SAME_POINT)


def may_meet(a: Limit, b: Limit) -> bool:
    """Whether paths to these points or sets may end at one point. Two dynamics may describe it in different ways."""
    if a.point and b.point:
        return a.point == b.point
    if a.kind == b.kind == POINT and {*(a.support or ())} != {*(b.support or ())}:
        return False  # a logit choice may use an action far too seldom for its bounds to show
    (lows, highs), (floors, ceilings) = _box(a), _box(b)
    is_apart = np.maximum(lows - ceilings, floors - highs).max() > SAME_POINT
    return not (is_apart or (a.support and b.support and {*a.support}.isdisjoint(b.support)))


@lru_cache(maxsize=4)
def _rebuilt(problem: str, samples: int) -> "Sorter":
    with turn:
        return Sorter(Question(**json.loads(problem)), samples)


class Sorter:
    """Gives each start the number of its basin or its cycle in `limits`, or UNSETTLED."""

    def __init__(self, question: Question, samples: int, face: Vector | None = None) -> None:
        """With `face`, a point inside it, starts and limits are on the cells of its population."""
        model, self.question, self.samples = question.model, question, samples
        self.population = question.population(face or model.centre, merge=False)
        self.limits, self.traps = list[Limit](), list[Trap]()
        # Starts within the path's error of a boundary can be misplaced. This keeps them to about one in a whole run.
        self.integrator = Integrator(self.population, tolerance=min(1e-4, 10 / samples))
        self.guide = Guide(Flow(question.matrix, sizes=model.sizes)) if has_moves(question) and not face else None
        self.steps = EXACT_STEPS if self.guide else 0 if self.integrator.is_usable or face else PRECISE_STEPS
        self.failures, self.spirals, self.tight = 0, dict[Limit, bool](), dict[Limit, bool]()
        self.continua = None if self.population.matrix and question.law.rests_at_ties else Continua(self.population)
        self.shared = None if face else shared_end(self.population)
        if not self.shared:
            self._add(funnel(self.integrator))
            self._add([*find_traps(self.population), *full_tie(self.population, fmpq(1, 10**4))])
            self._add_weak_vertices()
            self._scout()
            self.shared = self._attractor()
        if self.shared:
            self.limits = [self.shared]

    def __reduce__(self) -> tuple[Callable[[str, int], "Sorter"], tuple[str, int]]:
        """A worker makes its own, which finds the same traps."""
        return _rebuilt, (json.dumps(self.question.to_json()), self.samples)

    def may_rest(self, point: Vector) -> bool:
        """Under a protocol with mistakes, even a strict equilibrium is not at rest."""
        if self.population.law.form != PROTOCOL:
            return True
        return all(speed.contains(0) for speed in self.population.field.velocity(list(map(ball, point)), BALLS))

    def _number(self, limit: Limit) -> int:
        model = self.population.model
        if limit.kind == POINT and limit.bounds and len(limit.support or ()) == model.populations:
            vertex = model.vertex(limit.support or ())  # which irrational rates may let only be enclosed
            limit = Limit.at(vertex) if self.may_rest(vertex) else replace(limit, support=None)
        for number, known in enumerate(self.limits):
            if known == limit or is_same_point(known, limit):
                return number
        self.limits.append(limit)
        return len(self.limits) - 1

    def _add(self, traps: Sequence[Trap]) -> None:
        for trap in traps:
            if trap not in self.traps and self.integrator.is_usable:
                self.traps.append(trap)
                if basin := self.continua.basin(trap.end) if self.continua else trap.limit:
                    self.integrator.add_trap(trap.margins(IN_LANES.constant), self._number(basin))

    def _add_weak_vertices(self) -> None:
        law, model = self.population.law, self.population.model
        if self.population.is_classic and law.jumps and not law.may_wait and self.integrator.modes.ratio < EVEN:
            for best in range(model.size):
                tied = set(pattern(model, point := model.vertex([best]))[1])
                if {best} < tied and len(self.population.matrix) == model.size:
                    basin = self._number(basin_of(model, Limit.at(point)))
                    self.integrator.add_weak_vertex(best, sorted(tied - {best}), basin)

    def _scout(self) -> None:
        """Asks for more traps wherever some first paths linger."""
        integrator = self.integrator
        starts = uniform(np.random.default_rng(0), (SCOUTS * integrator.is_usable, self.population.size))
        for steps in SCOUTING_STEPS:
            if not len(starts):
                return
            ends = follow(integrator.paths(integrator.rough, starts), steps)
            is_left = np.isin(ends.outcome, (UNSETTLED, RESTING))
            starts, shares = starts[is_left], ends.shares[is_left]
            for _ in range(MAX_PROPOSALS):
                if not len(shares):
                    break
                self._add(found := traps_near(self.population, shares[0]))
                is_served = abs(shares - shares[0]).max(axis=1) < SAME_PLACE
                for trap in found:
                    with np.errstate(all="ignore"):
                        is_served |= (np.array(trap.margins(to_float)(list(shares.T))) > 0).all(axis=0)
                shares = shares[~is_served]

    def _attractor(self) -> Limit | None:
        """The limit of every path in a stable game, where paths may spiral in too slowly to be seen to arrive.

        Under `smith` and `bnn` that is the convex set of equilibria. Under `logit` and `replicator-mutator` it is the
        one rest point. docs/reference/basins.md gives the reasons.
        """
        law, model, integrator = self.population.law, self.population.model, self.integrator
        if not ((law.is_smith or law.form in (BNN, LOGIT, MUTATOR)) and model.matrix and integrator.is_usable):
            return None
        if not stakes(model.matrix, list(map(tuple, model.blocks))):
            return None
        if self.limits:
            return self.limits[0]
        ends = follow(integrator.paths(integrator.rough, uniform(np.random.default_rng(0), (SCOUTS, model.size))))
        if law.rests_at_ties:
            return limit_near(self.population, ends.shares.mean(axis=0))
        return next((trap.limit for trap in traps_near(self.population, ends.shares.mean(axis=0))), None)

    def roughly(self, starts: Floats, threads: int) -> Rough:
        if self.shared:
            return Rough(np.zeros(len(starts), dtype=np.int64), starts[:0], starts[:0], starts[:0] > 0)
        ends = self.integrator(starts, threads)
        left = np.flatnonzero(ends.outcome < 0)
        return Rough(ends.outcome, starts[left], ends.shares[left], ends.used[left])

    def _leaks(self, limit: Limit, corner: Floats) -> bool:
        """Whether some path from beside this corner of a set leaves the set.

        Random starts may miss a narrow way out. If any step makes an action better, then one towards some vertex does.
        """
        size = len(corner)
        ways = np.vstack([uniform(np.random.default_rng(0), (PROBES, size)) ** 2 / size, np.eye(size) + TRACE])
        starts = corner + SAME_PLACE / 4 * ways
        ends = follow(self.integrator.paths(self.integrator.rough, starts), SCOUTING_STEPS[-1])
        is_away = _is_away(limit, ends.shares)
        trapped = ends.outcome[ends.outcome >= 0]
        return bool(is_away[ends.outcome < 0].any()) or any(self.limits[own] != limit for own in trapped)

    def _is_tight(self, limit: Limit, end: Vector) -> bool:
        """Whether no path leaves the set that has this corner.

        Test paths would miss a slow way out, or one to an equilibrium just beside the set. There, it takes a theorem.
        """
        model, is_fine = self.population.model, self.integrator.modes.ratio >= EVEN
        for corner in joined_corners(model, end):
            if self._leaks(limit, shares := np.array(list(map(to_float, corner)))):
                return False
            is_fine |= shares[shares > 0].min() < AWAY
        return not is_fine or holds_best_responses(model, limit)

    def _stays(self, limit: Limit, shares: Floats, used: Marks) -> Marks:
        """A path that may drift along a set for ever counts only if no corner of the whole set leaks.

        Under `smith` and `bnn` a point may leak too. A path then counts only if it keeps clear of the way out.
        Best responses bring a path to a set or a mix at full speed. It may then cross it, or go on in many ways.
        """
        law, model = self.question.law, self.population.model
        if law.jumps and self.population.matrix:
            has_met = (used >= best_responses(self.integrator.modes, shares)).all(axis=1)
            if has_met.any() and limit not in self.tight:
                self.tight[limit] = has_no_way_out(model, limit)
            return np.asarray(~has_met | self.tight.get(limit, False))
        is_weak = False
        if law.form == BNN and limit.point and model.matrix:
            played, best = pattern(model, limit.point)
            is_weak = played != best
        end = slow_end(self.population, shares[0]) if limit.kind == SET or law.is_smith or is_weak else None
        if end and limit not in self.tight:
            self.tight[limit] = bool(limit.point or limit.bounds) and self._is_tight(limit, end)
        if end and limit.kind == POINT and not self.tight[limit]:
            return (stay_behind if law.is_smith else stay_below_the_mean)(model, end, shares)
        return np.full(len(shares), not end or self.tight[limit])

    def _rests(self, shares: Floats, used: Marks, rows: Integers) -> Iterator[tuple[Limit, Integers]]:
        namings = MAX_NAMINGS
        for own in _by_support(used, rows):
            while len(own) and (namings := namings - 1) >= 0:
                limit = limit_near(self.population, shares[own[0]])
                limit = self.continua.basin(limit) if limit and self.continua else limit
                # With linear payoffs, the equilibria that have one support are convex, and so in one connected set.
                is_all = limit and limit.kind == SET and not self.continua
                reach = 1 if is_all else SAME_PLACE / 4
                if limit and limit.kind == POINT and not self.population.matrix:  # another may lie just beyond it
                    reach = min(reach, _distance(limit, shares[own[:1]])[0] + AT_REST)
                is_alike = abs(shares[own] - shares[own[0]]).max(axis=1) < reach
                if limit and (limit.support is None or not np.delete(used[own[0]], limit.support).any()):
                    alike = own[is_alike]
                    is_there = _distance(limit, shares[alike]) < SAME_PLACE
                    yield limit, alike[is_there & self._stays(limit, shares[alike], used[alike])]
                own = own[~is_alike]

    def _end(self, start: Vector, budget: Budget) -> Limit:
        if self.guide:
            return exact_path.follow(self.guide, self.question.reader, start, budget)[0].reached()
        from verify.search.basins import precise  # which loads mpmath

        return precise.settle(Watch(self.question.population(start, merge=False), budget), PRECISE_DIGITS, budget)[0]

    def _exactly(self, weights: Floats) -> Vector:
        mixes = self.population.model.split([fmpq(*weight.as_integer_ratio()) for weight in weights.tolist()])
        return self.population.lifted([weight / mass for mix in mixes for mass in [sum(mix)] for weight in mix])

    def _is_spiral(self, cycle: Limit, weights: Floats) -> bool:
        """Whether the first start that seemed to reach this cycle only spirals, too slowly for floats to tell."""
        if cycle not in self.spirals and len(self.spirals) < MAX_SPIRALS:
            budget = Budget()
            budget.work = SPIRAL_WORK
            population = self.question.population(self._exactly(weights), merge=False)
            found = goes_round(population, self.traps, budget)
            self.spirals[cycle] = found is not None and found.limit.kind is None
        return self.spirals.get(cycle, False)

    def _outcome(self, limit: Limit) -> int:
        if limit.point:
            return self._number(basin_of(self.question.model, limit) if self.question.law.rests_at_ties else limit)
        return self._number(Limit(CYCLE, limit.support)) if self.guide else UNSETTLED

    def by_first_moves(self, weights: Floats) -> int | None:
        """Exactly, for a start that lacks some actions. None if it may be followed with a trace of each instead.

        It may not if two actions earn the same without them, since the traces would choose between best responses.
        """
        law, model = self.question.law, self.question.model
        if not law.jumps or law.imitates:
            return None
        start = self._exactly(weights)
        try:
            if self.guide:
                return self._outcome(self._end(start, Budget(steps=FIRST_MOVES)))
        except GaveUp as error:
            if not isinstance(error, Spent):
                return UNSETTLED
        payoffs = model.split(model.payoffs(list(map(ball, start)), BALLS))
        pairs = (pair for own in payoffs for pair in combinations(filter(arb.is_finite, own), 2))
        return UNSETTLED if any(a.overlaps(b) for a, b in pairs) else None

    def _slowly(self, weights: Floats) -> int:
        budget = Budget(steps=STEPS_FOR_ONE)
        try:
            limit = self._end(self._exactly(weights), budget)
        except GaveUp:
            self.failures += budget.is_spent() or not self.guide
            return UNSETTLED
        finally:
            self.steps -= int(STEPS_FOR_ONE + 1 - budget.steps)
        self.failures -= 1
        return self._outcome(limit)

    def finish(self, rough: Rough) -> Integers:
        """This adds to `limits`, and spends one budget, so it runs in one place and in order."""
        outcomes = rough.outcomes.copy()
        seen = outcomes[outcomes < 0]
        named = np.full(len(seen), UNSETTLED)
        for limit, own in self._rests(rough.shares, rough.used, np.flatnonzero(seen == RESTING)):
            named[own] = self._number(limit)
        for number, own in groups(named[named >= 0], np.flatnonzero(named >= 0)):
            is_away = partial(_is_away, self.limits[number])
            named[own[escapes(self.integrator.modes, rough.shares[own], rough.used[own], is_away)]] = UNSETTLED
        for outcome, kind in ((CYCLING, CYCLE), (SPIRALLING, BOUNDARY)):
            for own in _by_support(rough.used, np.flatnonzero(seen == outcome)):
                limit = Limit(kind, tuple(np.flatnonzero(rough.used[own[0]]).tolist()))
                if not (kind == CYCLE and self._is_spiral(limit, rough.starts[own[0]])):
                    named[own] = self._number(limit)
        for row in np.flatnonzero(named == UNSETTLED):
            if self.steps <= 0 or self.failures >= MAX_FAILURES:
                break
            named[row] = self._slowly(rough.starts[row])
        outcomes[outcomes < 0] = named
        return outcomes

    def _needs_no_seed(self, starts: Floats, outcome: int) -> Marks:
        """Whether players clearly switch to each absent action of the limit, or the path gets there without it.

        Otherwise its first players may be a rounding error, which grows as well as any others, however it is pushed.
        """
        begin, limit = partial(self.integrator.paths, self.integrator.rough), self.limits[outcome]
        awaited = (starts == 0) & np.isin(range(starts.shape[1]), limit.support or ())
        paths, rows = begin(starts), (every := np.arange(len(starts)))
        clear = TRACE * abs(paths.growth(rows)).max()
        for step in range(SCOUTING_STEPS[-1]):
            shares = paths.shares(rows)
            awaited[rows] &= ~(begin(shares * ~awaited[rows]).growth(np.arange(len(rows))) > clear)
            is_open = awaited[rows].any(axis=1) & ((shares * awaited[rows]).max(axis=1) < SEED)
            if not len(rows := rows[is_open & paths.is_going(rows)]):
                break
            paths[paths.at.until][rows] = step + 1
            paths.advance(rows)
        is_there = (paths[paths.at.stop] == outcome + 1) | ~_is_away(limit, shares := paths.shares(every))
        return np.asarray(~awaited.any(axis=1) | (is_there & ((shares * awaited).max(axis=1) < SEED)))

    def __call__(self, starts: Floats) -> Integers:
        outcomes = self.finish(self.roughly(starts, threads()))
        if self.population.law.form in (BNN, PROTOCOL) and not self.shared and not starts.all():
            for outcome, own in groups(outcomes[outcomes >= 0], np.flatnonzero(outcomes >= 0)):
                outcomes[own[~self._needs_no_seed(starts[own], outcome)]] = UNSETTLED
        return outcomes
