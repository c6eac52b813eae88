"""A table of paths, which the machine takes forward, mode by mode."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from itertools import chain, combinations, product
from math import sqrt

import numpy as np

from verify.base.errors import InputError
from verify.search.basins.floating import TINY
from verify.search.basins.floats import machine, steps
from verify.search.basins.floats.lanes import Lane
from verify.search.basins.floats.machine import Code, Floats, Integers, Marks
from verify.search.basins.floats.modes import Mode, Modes
from verify.search.basins.floats.steps import LOST, PAUSED, REFUSED, RESTLESS, SWITCHED, Accuracy, column, columns
from verify.search.basins.states import the_state, with_absent

MAX_TIED = 6  # more than one for each population
MAX_SWITCHES = 600  # of one path. Each costs as much as many steps.
CLEAR_LEAD = 0.05  # a margin that is more than a slide can drift
MAX_MODES = 1500  # each takes some milliseconds to record


def _joined(pieces: Sequence[Code]) -> Code:
    return np.frombuffer(b"".join(piece.tobytes() for piece in pieces), machine.INSTRUCTION)


def groups(keys: Integers, rows: Integers) -> Iterator[tuple[int, Integers]]:
    """Each key, with its rows."""
    if len(keys) and keys.min() == keys.max():
        yield int(keys[0]), rows
    elif len(keys):
        order = np.argsort(keys.astype(np.uint16) if keys.min() >= 0 and keys.max() < 2**16 else keys, kind="stable")
        firsts = np.flatnonzero(np.diff(keys[order])) + 1
        yield from zip(keys[order[[0, *firsts]]].tolist(), np.split(rows[order], firsts), strict=True)


class Paths:
    """`traps` is code that sets the verdict where the shares are in one. Even and odd rows are pushed opposite ways."""

    def __init__(self, modes: Modes, traps: Code, accuracy: Accuracy, starts: Floats) -> None:
        self.modes, self.at, self.traps, self.accuracy, self.is_watched = modes, modes.at, traps, accuracy, False
        self.table = np.zeros((len(starts), self.at.width(is_watched=False)))
        self.mode, self.switches = np.zeros((2, len(starts)), dtype=np.int64)  # a mode is given by its number
        self.known: list[Mode] = []
        self._numbers: dict[Mode, int] = {}
        self._steps: dict[int, Code] = {}
        self._beginnings: dict[int, Code] = {}
        if modes.absent:
            starts = np.where(np.isin(range(modes.size), modes.absent), TINY, starts)
        self[self.at.position[: modes.size]][:] = np.log(starts) if modes.shape.in_logarithms else starts
        if accuracy.push:
            self[self.at.sign][:] = np.arange(len(starts)) % 2 * 2 - 1
        if not modes.population.matrix:
            machine.run(modes.domain, self.table, np.arange(len(starts)))
            self.refuse("a payoff has no real value")
        self._start(starts)

    def __getitem__(self, ports: Lane | Sequence[Lane]) -> Floats:
        """A view of their columns."""
        return self.table[:, column(ports) if isinstance(ports, Lane) else columns(ports)]

    def watch(self, rows: Integers) -> None:
        """Keeps only these rows, with room for their sections."""
        more = self.at.width(is_watched=True) - self.table.shape[1]
        self.table, self.mode = np.pad(self.table[rows], ((0, 0), (0, more))), self.mode[rows]
        self.switches, self.is_watched, self._steps = self.switches[rows], True, {}

    def shares(self, rows: Integers) -> Floats:
        weights = self[self.at.position[: self.modes.size]][rows]
        weights = np.exp(weights) if self.modes.shape.in_logarithms else weights
        return np.hstack([own / own.sum(axis=1, keepdims=True) for own in self.by_population(weights)])

    def by_population(self, values: Floats) -> list[Floats]:
        return [values[:, block.start : block.stop] for block in self.modes.blocks]

    def commonest(self, rows: Integers) -> Integers:
        """A column for each population."""
        parts = zip(self.modes.blocks, self.by_population(self[self.at.position][rows]), strict=True)
        return np.column_stack([block.start + own.argmax(axis=1) for block, own in parts])

    def growth(self, rows: Integers) -> Floats:
        """The rates, with those of logarithms measured from the commonest action's."""
        rates = self[self.at.rates][rows]
        tops = np.take_along_axis(rates, self.commonest(rows), axis=1) * self.modes.shape.in_logarithms
        for own, top in zip(self.by_population(rates), tops.T, strict=True):
            own -= top[:, None]
        return rates

    def is_going(self, rows: Integers) -> Marks:
        stop = self[self.at.stop][rows]
        return np.asarray((stop == PAUSED) | (stop == SWITCHED))

    def refuse(self, why: str) -> None:
        for state in self.shares(np.flatnonzero(self[self.at.stop] == REFUSED)[:1]):
            population = self.modes.population
            raise InputError(f"{why} at {the_state(population.whole, with_absent(population, state, 0.0))}")

    def _begin(self, mode: Mode, rows: Integers) -> None:
        """Gives these paths the mode, and finds their rates and guards."""
        if mode not in self._numbers:
            if len(self.known) == MAX_MODES:
                self[self.at.stop][rows] = LOST
                return
            before, after = steps.beginning(self.at, self.accuracy)
            self._beginnings[len(self.known)] = _joined([before, self.modes.pieces(mode).last, self.traps, after])
            self._numbers[mode] = len(self.known)
            self.known.append(mode)
        self.mode[rows] = self._numbers[mode]
        machine.run(self._beginnings[self._numbers[mode]], self.table, rows)

    def _enter(self, mode: Mode, rows: Integers, parts: Floats, plain: Mode) -> None:
        """`parts` say who imitates: as they are for the actions `plain`, and otherwise as logarithms."""
        if parts.size:
            parts, gained, left = parts.copy(), list({*mode} - {*plain}), list({*plain} - {*mode})
            for actions, convert in ((gained, np.exp), (left, lambda own: np.log(np.maximum(own, TINY)))):
                present = [k for k in actions if k < self.modes.size]
                parts[:, present] = convert(parts[:, present])
            self[self.at.position[self.modes.size :]][rows] = parts
        self._begin(mode, rows)

    def _enter_each(self, choices: Integers, rows: Integers) -> None:
        """Gives each row its own pure mode, from the state that both subpopulations start in, if there are two."""
        firsts, shape = zip(*((own.start, len(own)) for own in self.modes.rows), strict=True)
        keys, everyone = np.ravel_multi_index(tuple((choices - firsts).T), shape), tuple(range(self.modes.size))
        for _, own in groups(keys, np.arange(len(rows))):
            parts = np.full((len(own), self.modes.shape.dimension - self.modes.size), self.modes.imitating)
            self._enter(tuple(choices[own[0]].tolist()), rows[own], parts, everyone)

    def _start(self, starts: Floats) -> None:
        modes, rows = self.modes, np.arange(len(starts))
        if not modes.law.jumps:
            self._begin(tuple(block.start for block in modes.blocks if modes.law.is_replicator), rows)
            return
        ranks = -(starts @ modes.matrix.T)  # a guess, which the guards then correct
        for _ in range(modes.shape.guards):
            choices = [own.start + ranks[:, own.start : own.stop].argmin(axis=1) for own in modes.rows]
            self._enter_each(np.column_stack(choices), rows)
            if not len(rows := np.unique(np.flatnonzero(self[self.at.margins] < 0) // modes.shape.guards)):
                return
            ranks = self[self.at.margins][rows].clip(max=0)
            for number, own in groups(self.mode[rows], np.arange(len(rows))):
                ranks[own[:, None], self.known[number]] = -TINY
        self[self.at.stop][rows] = LOST

    def _ways(self, mode: Mode, tied: Mode) -> list[Mode]:
        """The modes among the tied actions that take up a new one."""
        subsets = ([*chain(*(combinations(own, k + 1) for k in range(len(own))))] for own in self.modes.split(tied))
        return [way for parts in product(*subsets) if not {*(way := tuple(chain(*parts)))} <= {*mode}]

    def _beaten(self, mode: Mode, tied: Mode, rows: Integers, parts: Floats) -> dict[int, Marks]:
        """Two actions that both seem tied with a third may differ by tiny shares. Only their own gap shows that."""
        beaten = {j: np.zeros(len(rows), dtype=bool) for j in tied}
        for own in self.modes.split(tied):
            for j in (j for j in own if j not in mode and len(own) > 2):
                self._enter(tuple(sorted({*mode} - {*own} | {j})), rows, parts, mode)
                margins, is_seen = self[self.at.margins][rows], self[self.at.stop][rows] != LOST
                for k in {*own} - {j}:
                    beaten[j] |= margins[:, k] < -CLEAR_LEAD
                    beaten[k] |= (margins[:, k] > CLEAR_LEAD) & is_seen
        return beaten

    def _fits(self, way: Mode, beaten: dict[int, Marks], rows: Integers) -> Marks:
        """Whether the tied that it leaves are behind or fall behind, and all the others have a part in it."""
        fits = self[self.at.stop][rows] != LOST
        for j, own in beaten.items():
            fits &= (
                (self[self.at.margins[j]][rows] > 0) & ~own if j in way else (self[self.at.slopes[j]][rows] > 0) | own
            )
        return np.asarray(fits)

    def _go_on(self, mode: Mode, met: Mode, rows: Integers) -> None:
        """From where these guards have come to 0. A path is lost unless there is just one way on."""
        parts, tied = self[self.at.position[self.modes.size :]][rows], tuple(sorted({*mode, *met}))
        if leaving := {*mode} & {*met}:
            self._enter(tuple(j for j in mode if j != min(leaving)), rows, parts, mode)
            return
        # A field that divides by the spread of payoffs has no value where all tie. Errors would steer a slide there.
        is_singular = self.modes.law.is_normalised and len(tied) == self.modes.shape.guards
        is_unclear = is_singular or len(tied) - len(self.modes.blocks) > MAX_TIED or self.modes.branches(tied)
        ways = [] if is_unclear else self._ways(mode, tied)
        beaten = self._beaten(mode, tied, rows, parts) if ways else {}
        if len(ways) > 2:  # with one tie alone, a path crosses it or else slides along it
            fitting = []
            for way in ways:
                self._enter(way, rows, parts, mode)
                fitting.append(self._fits(way, beaten, rows))
            is_clear = np.sum(fitting, axis=0) == 1
            self[self.at.stop][rows[~is_clear]] = LOST
            for way, fits in zip(ways, fitting, strict=True):
                if (own := fits & is_clear).any():
                    self._enter(way, rows[own], parts[own], mode)
            return
        is_seen = np.ones(len(self.table), dtype=bool)
        for way in ways:
            self._enter(way, rows, parts, mode)
            is_seen[rows] &= self[self.at.stop][rows] != LOST
            is_left = ~self._fits(way, beaten, rows)
            if not len(rows := rows[is_left]):
                return
            parts, beaten = parts[is_left], {j: own[is_left] for j, own in beaten.items()}
        if len(ways) == 2 and ways[-1] == tied:
            rows = rows[~(is_seen[rows] & self._ends_its_slide(tied, met, rows))]
        self[self.at.stop][rows] = LOST

    def _ends_its_slide(self, slide: Mode, met: Mode, rows: Integers) -> Marks:
        """For paths in this mode that cannot cross the tie: whether the part of the action that they met is all but 0.

        Pushes take a replay a little off its tie. Where a slide ends, it may then seem to meet the tie again, though
        that part has just passed 0. It slides for one more step, which errs no more than any step that ends a slide.
        """
        leeway = sqrt(self.accuracy.tie) if self.accuracy.push and self.modes.population.matrix else 0
        fits = [self[self.at.margins[j]][rows] > -leeway * (j in met) for j in slide]
        return np.asarray(np.all(fits, axis=0))

    def _crossing(self, mode: Mode, rows: Integers) -> Integers:
        """The rows whose leads are seen to change sign a little further on. A formula's may only touch 0.

        The way on from there is not unique, so such a path is replayed, and is lost if that happens again.
        """
        at, tie, ahead = self.at, self.accuracy.tie, self.table[rows]
        margins, slopes = ahead[:, columns(at.margins)], ahead[:, columns(at.slopes)]
        is_met = (margins < tie) & (slopes < 0)
        waits = np.divide(4 * margins.clip(0) + tie, -slopes, out=np.zeros_like(slopes), where=is_met)
        ahead[:, columns(at.position)] += waits.max(axis=1, keepdims=True) * ahead[:, columns(at.rates)]
        machine.run(self._beginnings[self._numbers[mode]], ahead, np.arange(len(rows)))
        is_touch = (is_met & ~(margins < -tie / 100)).any(axis=1)
        self[at.crept][rows[is_touch]] = 1
        is_lost = is_touch & bool(self.accuracy.push)
        self[at.stop][rows[is_lost]] = LOST
        return np.asarray(rows[~is_lost])

    def _switch(self, mode: Mode, rows: Integers) -> None:
        if not self.modes.law.jumps:
            self._enter_each(self.commonest(rows), rows)
            return
        rows = rows if self.modes.population.matrix else self._crossing(mode, rows)
        limits = np.full(self.modes.shape.guards, 4 * self.accuracy.tie)
        limits[list(mode)] = 0
        bits = (self[self.at.margins][rows] < limits) @ (1 << np.arange(len(limits)))
        for key, own in groups(bits, rows):
            self._go_on(mode, tuple(j for j in range(len(limits)) if key >> j & 1), own)

    def _step(self, number: int) -> Code:
        if number not in self._steps:
            field, settings = self.modes.pieces(self.known[number]), (self.at, self.accuracy, self.is_watched)
            stages = chain(*zip(steps.stages(*settings), [*field.stages, field.last], strict=True))
            self._steps[number] = _joined([*stages, self.traps, steps.ending(*settings)])
        return self._steps[number]

    def advance(self, rows: Integers) -> None:
        """Until each has taken its `until` steps, or has stopped for a reason other than a switch."""
        stop = self[self.at.stop]
        while len(rows):
            switched = []
            for number, own in groups(self.mode[rows], rows):
                if self.modes.is_abandoned:
                    raise CancelledError
                machine.run(self._step(number), self.table, own)
                if len(own := own[stop[own] == SWITCHED]):
                    self._switch(self.known[number], own)
                    switched.append(own)
            rows = np.concatenate(switched) if switched else rows[:0]
            self.switches[rows] += self.modes.law.jumps
            stop[rows[(self.switches[rows] > MAX_SWITCHES) & self.is_going(rows)]] = RESTLESS
            rows = rows[self.is_going(rows) & (self[self.at.steps][rows] < self[self.at.until][rows])]
