"""A population's field as code for the machine, for each mode, with the guards that say when that mode ends."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import chain, count, islice, pairwise
from typing import NamedTuple

import numpy as np
from flint import fmpq

from verify.base.threads import turn
from verify.exact.quantities import to_float
from verify.kernel.dynamics import fields, series
from verify.kernel.dynamics.best_replies import Flow
from verify.kernel.dynamics.poles import poles
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.program import Program
from verify.kernel.dynamics.soundness import is_always_sound
from verify.search.basins.budget import NotUnique
from verify.search.basins.floating import TINY
from verify.search.basins.floats import lanes
from verify.search.basins.floats.lanes import IN_LANES, ZERO, Lane, Value, combined, greatest, if_less, least, total
from verify.search.basins.floats.machine import EXP, MAX, SUM, Code
from verify.search.basins.floats.steps import LOST, PAUSED, REFUSED, ROUNDING, SWITCHED, Ports, Shape, ports_of
from verify.search.basins.kinks import Kinks, formulas, has_kinks, turning
from verify.search.basins.moves import Guide
from verify.search.basins.strides import Strides

# The best responses of all populations, in order. Those of one population slide along their tie. The replicator has
# one in each, which is only the action that payoffs are measured from, and other smooth fields have none.
Mode = tuple[int, ...]

UNDERFLOW = 1e-280  # a share is wrong by at most ROUNDING times the sum of itself and this
FAR = 1e3  # the margin of a lead against which nothing speaks
FADING, FADED = 1e3, 1e-7  # a margin's slope, over the fastest fall of a share: in ties, and by itself
POLE_MET, POLE_FAR = 1e-9, 0.2  # distances in shares. From further off, a divisor's slope says little.
# Payoff gaps must lie between this and its inverse, so that no product of a few overflows.
WIDEST_GAP = 1e130


class Pieces(NamedTuple):
    stages: list[Code]  # the field at `trial`, into each of stages 1 to 5
    last: Code  # into stage 6, with the shares, the rounding and the guards


class Guard(NamedTuple):
    margin: Lane  # the logarithm of what speaks for a lead over what speaks against it, or an action's part in a slide
    slope: Lane = ZERO
    haste: Lane = ZERO  # at the present rates the lead cannot vanish within the inverse of this
    visibility: Value = 1.0  # not positive if the lead rests on shares that have underflowed, or is one over a copy


def _may_vanish(term: Lane, shares: Container[Lane]) -> bool:
    """Whether a term that is never negative may be 0 inside the simplex, as Max(u, 0) may."""
    flat: dict[Lane, bool] = {}
    for own in lanes.needed_for([term], shares):
        parts = [flat.get(part, False) for part in own.inputs]
        if own.op == SUM:
            flat[own] = not own.is_positive or (not own.constant and all(parts))
        else:
            flat[own] = own.op == MAX or (own.op != EXP and any(parts))
    return flat.get(term, False)


def _terms(lead: Lane, noise: dict[Lane, Lane]) -> dict[Lane, float]:
    """The lead as multiples of positive numbers. If it can vanish, some of them must speak against it."""
    terms: dict[Lane, float] = {}
    waiting = [(lead, 1.0)]

    def halves(own: Lane, factor: float) -> dict[Lane, float]:
        size = lanes.sizes([own], noise)[0] * 1.01
        return {size + own: factor / 2, size - own: -factor / 2}

    while waiting:
        own, factor = waiting.pop()
        if own.op == SUM and own.inputs and (own.constant or not own.is_positive or own is lead or len(own.inputs) < 3):
            waiting += [(part, factor * by) for part, by in zip(own.inputs, own.factors, strict=True)]
            own = lanes.lane(own.constant)
        if own.op == SUM and not own.inputs:
            own, factor = lanes.lane(abs(own.constant)), factor * float(np.sign(own.constant))
        if own.is_positive:
            terms[own] = terms.get(own, 0.0) + factor
        else:
            terms |= halves(own, factor)
    pros = [own for own, factor in terms.items() if factor > 0]
    for own in pros if all(_may_vanish(own, noise) for own in pros) else ():
        terms |= halves(own, terms.pop(own))
    return {own: factor for own, factor in terms.items() if factor}


def _guard(terms: dict[Lane, float], change: dict[Lane, Lane], growth: dict[Lane, Lane], tie: Lane) -> Guard:
    pros, cons = ([own for own, factor in terms.items() if (factor > 0) == side] for side in (True, False))
    if not cons:
        return Guard(lanes.lane(FAR), visibility=float(bool(pros)))

    def summed(side: Sequence[Lane], values: Sequence[Lane]) -> Lane:
        return combined(values, [abs(terms[own]) for own in side])

    pro, con = summed(pros, pros) + TINY, summed(cons, cons) + TINY
    pro_rate = summed(pros, [change[own] for own in pros]) / pro
    con_rate = summed(cons, [change[own] for own in cons]) / con
    margin = if_less(2 * TINY, con, least([lanes.log(pro / con), lanes.lane(FAR)]), FAR)
    slope, fastest = pro_rate - con_rate, greatest(growth[own] for own in cons)
    room, excess = greatest([margin, tie]), fastest - con_rate
    variance = summed(cons, [change[own] * growth[own] for own in cons]) / con - con_rate * con_rate
    bend = greatest([variance, ZERO]) + excess * excess / 4
    haste = least([fastest - pro_rate, (lanes.sqrt(slope * slope + 2 * (bend * room)) - slope) / 2]) / room
    visibility = pro + con - (4 * TINY + UNDERFLOW * max(-terms[own] for own in cons))
    return Guard(margin, slope, if_less(margin, FAR, haste, ZERO), visibility)


def _watch(at: Ports, guards: dict[int, Guard], mix: dict[int, Lane], fall: Lane | None) -> dict[Lane, Value]:
    """Whether the trial step passed a switch, and if so the share of it to try; and whether it ended at one.

    A formula's lead, such as 1 - x1^2, may only fade with shares that `fall`, while its terms stay large. It then looks
    like a tie that is met slowly, and no push tells the two apart. So it is replayed, and lost if it fades further.
    """
    verdict, share, creeping, faded = ZERO, lanes.lane(1), ZERO, ZERO
    every = guards | {j: Guard(part) for j, part in mix.items()}
    for j, (after, rising, *_) in every.items():
        before, falling = at.margins[j], at.slopes[j]
        if after.inputs:
            tie = lanes.sqrt(at.tie) if j in mix else at.tie  # a mix's error counts squared
            secant = if_less(0, before * (FAR - before), greatest([before / (before - after), 0.1]), 0.5)
            share = if_less(after + tie, least([before, ZERO]), least([share, secant]), share)
        if j in mix:
            verdict = if_less(after, 0, SWITCHED, verdict)
        elif after.inputs:
            dip = before + falling * (before - after + rising * at.step) / (rising - falling)  # where the tangents meet
            if fall is not None:  # a formula's lead may just touch 0
                dip -= 2 * at.tie + least([greatest([before, after]), lanes.lane(1)]) / 2
            share = if_less(greatest([falling, -rising, dip + at.tie]), 0, least([share, lanes.lane(0.5)]), share)
            is_met = greatest([after - at.tie, rising])
            verdict = if_less(is_met, 0, SWITCHED, verdict)
            # So near, and so slowly, that error may decide if and when the lead vanishes.
            creeping = if_less(greatest([after - rising * at.h - at.creeping, rising * at.h]), 0, 1, creeping)
            if fall is not None:
                creeping = if_less(greatest([is_met, -rising - FADING * at.tie * fall]), 0, 1, creeping)
                faded = if_less(greatest([abs(after) - at.tie, abs(rising) - FADED * fall]), 0, 1, faded)
    if fall is not None:
        verdict = if_less(0, faded, LOST, verdict)
    for guard in guards.values():
        verdict = (
            if_less(0, guard.visibility, verdict, LOST) if guard.margin.inputs or not guard.visibility else verdict
        )
    unused = Guard(lanes.lane(FAR))
    return {
        **{port: every.get(j, unused).margin for j, port in enumerate(at.new_margins)},
        **{port: every.get(j, unused).slope for j, port in enumerate(at.new_slopes)},
        at.further: 1 / greatest([TINY, *(guard.haste for guard in guards.values() if guard.haste.inputs)]),
        at.verdict: verdict,
        at.share: share,
        at.is_creeping: creeping,
    }


def _strides(population: Population) -> Iterator[Strides]:
    model, smooth = population.model, (series.EXP, series.QUOTIENT)
    for own in formulas(population):
        watched = (*smooth, series.RAMP, series.PRODUCT) if own is model.payoffs else smooth
        yield Strides(model, own, watched, population.law.jumps)


class Modes:
    is_abandoned = False  # which ends the paths that other threads follow

    def __init__(self, population: Population) -> None:
        law, model = population.law, population.model
        self.law, self.blocks, self.size = law, model.blocks, model.size
        self.speeds = list(map(to_float, model.speeds))
        # In Golman's setting absent actions can be best responses, and best response has the paths of imitation.
        self.rows = [range(len(population.matrix))] if population.is_classic else model.blocks
        in_logarithms = law.imitates or population.is_classic
        dimension, guards = self.size * (1 + law.is_split), self.rows[-1].stop * law.jumps
        self.strides = list(_strides(population))
        self.shape = Shape(tuple(self.blocks), dimension, guards, in_logarithms, bool(self.strides))
        # Elsewhere they have coordinates, which must count for nothing however long imitators would favour them.
        self.absent = [k for k, share in enumerate(population.start) if law.imitates and share == 0]
        self.imitating = to_float(1 - law.weight)
        self.at = ports_of(self.shape)
        self.population, self.matrix = population, np.zeros((self.rows[-1].stop, self.size))
        if population.matrix:  # which is empty unless payoffs are linear
            self.matrix[:] = [list(map(to_float, row)) for row in population.matrix]
        self._pieces: dict[Mode, Pieces] = {}

    @cached_property
    def ratio(self) -> float:
        """Of the largest number in the payoffs to the least. It is infinite if floats cannot hold their products."""
        ops, ranked = self.population.model.payoffs.ops, list(map(sorted, zip(*self.population.matrix, strict=True)))
        numbers = [b - a for own in ranked for a, b in [*pairwise(own), (own[0], own[-1])]]
        numbers = numbers or [number for op in ops for number in (*op.factors, op.constant)]
        sizes = [abs(to_float(number)) for number in numbers if number != 0] or [1.0]
        return max(sizes) / min(sizes) if min(sizes) > 1 / WIDEST_GAP and max(sizes) < WIDEST_GAP else np.inf

    def split(self, mode: Mode) -> list[Mode]:
        return [tuple(j for j in mode if j in rows) for rows in self.rows]

    @cached_property
    def _guide(self) -> Guide:
        return Guide(Flow(self.population.matrix, sizes=self.population.model.sizes))

    def branches(self, tied: Mode) -> bool:
        """Whether straight paths leave this tie in several ways. No push shows a way on which the tie lasts."""
        present = tuple(j for j in tied if j < self.size and j not in self.absent)
        if not (self.law.is_linear and self.population.matrix and all(self.split(present))):
            return False
        with turn:
            return isinstance(self._guide.way(present), NotUnique)

    def _firsts(self, mode: Mode) -> list[int]:
        return [own[0] for own, rows in zip(self.split(mode), self.rows, strict=True) for _ in rows]

    def _lag(self, mode: Mode, x: Sequence[Lane]) -> list[Lane]:
        """How much less each action earns than the first of its population in the mode, taken before any rounding."""
        if matrix := self.population.matrix:
            gaps = (
                (to_float(a - b) for a, b in zip(matrix[top], row, strict=True))
                for top, row in zip(self._firsts(mode), matrix, strict=True)
            )
            return [combined(x, own) for own in gaps]
        return self._turning(mode)(x, IN_LANES)

    def _turning(self, mode: Mode) -> Program:
        return turning(self.population, zip(self._firsts(mode), count()) if mode else ())

    def _pure(self, best: Mode, mode: Mode, state: Sequence[Lane], lag: Sequence[Lane]) -> list[Lane]:
        """One of Golman's fields, while each population has just this best response."""
        law, rates = self.law, []
        weights = IN_LANES.constant(law.weight), IN_LANES.constant(fmpq(1) - law.weight)
        for j, block, speed in zip(best, self.blocks, self.speeds, strict=True):
            out = [(k == j) - state[k] for k in block] * (1 + law.is_split)
            if self.shape.in_logarithms:
                system = fields.System(law.form, *weights, len(block), len(block), [ZERO])
                work = fields.Work([k in mode for k in block], list(lag[block.start :]), [ZERO], [ZERO], [ZERO])
                fields.rates(system, list(state), lanes.lane(1), greatest(lag), j - block.start, work, out, 0)
            rates += [speed * rate for rate in out]
        return rates

    def _changes(
        self, x: Sequence[Lane], rates: Sequence[Lane], is_centred: bool = True
    ) -> tuple[list[Lane], list[Lane]]:
        """Of the shares: their derivatives, and those over themselves."""
        if not self.shape.in_logarithms:
            return list(rates), [rate / (share + TINY) for rate, share in zip(rates, x, strict=True)]
        growth: list[Lane] = []
        for block in self.blocks:
            mean = total([x[k] * rates[k] for k in block]) if is_centred else ZERO
            growth += [rates[k] - mean for k in block]
        return [share * own for share, own in zip(x, growth, strict=True)], growth

    def _slide(self, mode: Mode, state: Sequence[Lane], lag: Sequence[Lane]) -> tuple[list[Lane], dict[int, Lane]]:
        """The mix of the pure fields that keeps every tie (Filippov), and each tied action's part in it."""
        parts, x = self.split(mode), state[: self.size]
        firsts = tuple(own[0] for own in parts)
        others = [(number, j) for number, own in enumerate(parts) for j in own[1:]]
        bests = [firsts, *((*firsts[:number], j, *firsts[number + 1 :]) for number, j in others)]
        base, *rest = pure = [self._pure(best, mode, state, lag) for best in bests]
        if not others:
            return base, {}
        changes = (self._changes(x, own, not self.population.is_classic)[0] for own in pure)
        pulls = [[ZERO, *lanes.slopes([lag[j] for _, j in others], dict(zip(x, own, strict=True)))] for own in changes]
        mix = [ZERO] * len(pure)
        fields.balance(list(chain(*zip(*pulls, strict=True))), len(pure), mix)
        shares = {j: part for (_, j), part in zip(others, mix[1:], strict=True)}
        shares |= {own[0]: 1 - total([shares[j] for j in own[1:]]) for own in parts if own[1:]}
        return [
            total(
                [
                    rate,
                    *(
                        part * move
                        for part, own in zip(mix[1:], rest, strict=True)
                        if (move := own[k] - rate).inputs or move.constant
                    ),
                ]
            )
            for k, rate in enumerate(base)
        ], shares

    def _shares(self, position: Sequence[Lane]) -> tuple[list[Lane], list[Lane]]:
        """And by population, the largest logarithm."""
        x, tops = [], []
        for block in self.blocks:
            own = position[block.start : block.stop]
            tops.append(greatest(own))
            weights = [lanes.exp(w, tops[-1]) if self.shape.in_logarithms else abs(w) for w in own]
            weights = [ZERO if k in self.absent else weight for k, weight in zip(block, weights, strict=True)]
            x += [weight * part for part in [1 / total(weights)] for weight in weights]
        return x, tops

    @cached_property
    def _poles(self) -> list[Program]:
        if self.population.is_classic or is_always_sound(field := self.population.field):
            return []
        found = (poles(field.model, own) for own in (field.model.payoffs, field.rates) if not own.is_total)
        return [own for own in found if own.outputs]

    def _room(self, x: Sequence[Lane]) -> Lane:
        """About how far the nearest pole is."""
        distances = [lanes.lane(POLE_FAR)]
        for program in self._poles:
            slopes = iter(program.jacobian(x, IN_LANES))
            distances += [
                abs(own) / total([TINY, *map(abs, islice(slopes, self.size))]) for own in program(x, IN_LANES)
            ]
        return least(distances)

    def _travel(self, x: Sequence[Lane], rates: Sequence[Lane]) -> Lane:
        """About how far the shares have come in this step. One that is now tiny may have been large."""
        changes, growths = self._changes(x, rates[: self.size])
        if not self.shape.in_logarithms:
            return self.at.step * total(list(map(abs, changes)))
        logs = self.at.centred(self.at.trial)
        return total([lanes.exp(w + self.at.step * abs(g)) - lanes.exp(w) for w, g in zip(logs, growths, strict=False)])

    def _record(self, mode: Mode) -> Pieces:
        at, law, (x, tops) = self.at, self.law, self._shares(self.at.trial)
        state = x + [own if k in mode else lanes.exp(own) for k, own in enumerate(at.trial[self.size :])]
        noise = {own: (own + UNDERFLOW).positive() for own in x} | {own: abs(own) for own in state[self.size :]}
        ends: dict[Lane, Value] = {at.verdict: ZERO}
        if not law.is_golman:
            rates = self._turning(mode)(x, IN_LANES)
            doubtful = [rate for rate in self.population.field.rates(x, IN_LANES) if not rate.is_positive]
            for rate, size in zip(doubtful, lanes.sizes(doubtful, noise), strict=True):
                ends[at.verdict] = if_less(rate, -ROUNDING * size, REFUSED, ends[at.verdict])
        else:
            lag = self._lag(mode, x)
            rates, mix = self._slide(mode, state, lag)
            for k in self.absent:
                rates[k] = least(rates[j] for j in self.blocks[self.population.model.owner[k]]) - max(self.speeds)
        if law.is_replicator:
            ends[at.anchor] = least(at.trial[j] - top for j, top in zip(mode, tops, strict=True))
        if law.jumps:
            terms = {j: _terms(own, noise) for j, own in enumerate(lag) if j not in mode}
            changes, growths = self._changes(x, rates[: self.size], not self.population.is_classic)
            parts = list(dict.fromkeys(chain(*terms.values())))
            change = dict(zip(parts, lanes.slopes(parts, dict(zip(x, changes, strict=True))), strict=True))
            growth = {own: change[own] / (own + TINY) for own in parts} | dict(zip(x, growths, strict=True))
            fall = None if self.population.matrix else -least(growths)
            ends |= _watch(at, {j: _guard(own, change, growth, at.tie) for j, own in terms.items()}, mix, fall)
        field = at.code(zip(at.stages[1], rates, strict=True))
        last = list(rates)
        if self.strides:
            before = self._shares(at.position)[0]
            excesses = list(chain(*(own.excesses(before, x, IN_LANES) for own in self.strides)))
            if has_kinks(self.population):
                excesses += Kinks(self.population.model, self._turning(mode), IN_LANES).excesses(before, x)
            ends[at.excess] = greatest(excesses)
            ends[at.sharpness] = greatest(chain([ZERO], *(own.sharpnesses(x, IN_LANES) for own in self.strides)))
        if self._poles:  # which may cancel from the rates. A step that may have passed one gets a vast error.
            last[0] = if_less(room := self._room(x), 2 * self._travel(x, rates), WIDEST_GAP, rates[0])
            ends[at.verdict] = if_less(room, POLE_MET, LOST, ends[at.verdict])
        outputs = zip([*at.shares, *at.stages[6], *at.noise], [*x, *last, *lanes.sizes(rates, noise)], strict=True)
        return Pieces([lanes.moved(field, at.stages[1], own) for own in at.stages[1:6]], at.code(outputs, ends))

    @cached_property
    def domain(self) -> Code:
        """Refuses a position at which some payoff is NaN. Every comparison would pass over that."""
        with turn:
            payoffs = self.population.model.payoffs(self._shares(self.at.position)[0], IN_LANES)
        return self.at.code({self.at.stop: if_less(-1, total(list(map(abs, payoffs))), PAUSED, REFUSED)})

    def pieces(self, mode: Mode) -> Pieces:
        with turn:  # exact numbers share one precision
            if mode not in self._pieces:
                self._pieces[mode] = self._record(mode)
        return self._pieces[mode]
