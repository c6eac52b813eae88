"""The graph of a rule from parts. Its meeting and its choice run on arrays as they are, and the timings are here."""

import math
from array import array
from collections.abc import Iterable, Sequence
from copy import copy
from fractions import Fraction
from functools import cache, partial, reduce
from random import Random
from typing import cast

import numpy as np

from verify.exact.rationals import Rational, over_common_denominator
from verify.games.counts import compositions
from verify.kernel.rules.costs import CostlyOdds
from verify.kernel.rules.meetings.groups import Groups
from verify.kernel.rules.meetings.meeting import Meeting
from verify.kernel.rules.meetings.populations import Counts, Populations
from verify.kernel.rules.odds import Odds
from verify.kernel.rules.parts import MAX_DENSE, Parts, Seen
from verify.kernel.rules.revision import MAX_EDGES, digits_of, refuse_large
from verify.search.stability.group_sums import has_few_samples
from verify.search.stability.revisions import Array, Blocks, Rows, joined, ragged, side_by_side
from verify.search.stability.sample import sample

STATES_AT_A_TIME = 1 << 14
STEPS_AT_A_TIME = 1 << 20
MAX_FORMULAS = 2_000_000  # steps of everyone at once, each of which is a formula of its own
SAMPLED = 64  # states from which the number of steps is estimated


class _GroupsOnArrays(Groups):
    def __init__(self, meeting: Groups, only_compares: bool) -> None:
        # Arrays sum over the samples that a state cannot give too, which is dear in formulas.
        self.has_numbers = meeting.game.is_rational or (only_compares and sample.get() is not None)
        super().__init__(meeting.game, meeting.sizes)

    def _read_payoffs(self) -> None:
        super()._read_payoffs()
        size, width = self.game.size - 1, len(self.game.names)
        self.samples = list(compositions(size, width)) if self.has_numbers and has_few_samples(self.game) else []
        rows = cast(list[Sequence[Rational]], list(map(self.game.earns, self.samples)))
        self.tables, denominator = over_common_denominator(rows)
        self.unit *= denominator
        self.summands = size * self.players**size if self.samples else self.unit

    def against(self, population: int, others: Counts) -> Sequence[Rational]:
        (counts,) = others
        if not self.samples:
            states = np.transpose(counts).tolist()
            return list(np.array([Groups.against(self, 0, [own]) for own in states], object).T)

        @cache
        def ways(action: int, k: int) -> int:
            return ways(action, k - 1) * (counts[action] - k + 1) // k if k else 1

        weights = [math.prod(map(ways, range(len(counts)), sample)) for sample in self.samples]
        return [sum(map(np.multiply, weights, column)) for column in zip(*self.tables, strict=True)]


def _on_arrays(meeting: Meeting, only_compares: bool) -> tuple[Meeting, type]:
    """A copy whose tables are arrays, and the shortest kind of number that holds all that is made of them."""
    meeting = _GroupsOnArrays(meeting, only_compares) if isinstance(meeting, Groups) else copy(meeting)
    if only_compares and (point := sample.get()) is not None:  # whose numbers compare as the formulas would
        meeting.tables, _ = over_common_denominator(
            [cast(list[Rational], list(map(point.value, row))) for row in meeting.tables]
        )
    try:
        tables = np.array([array("q", cast(list[int], table)) for table in meeting.tables])
        reach = 4 * max(1, int(tables.max()), -int(tables.min())) * meeting.summands * meeting.players
        kind = np.min_scalar_type(-reach).type if reach < 1 << 62 else object
    except (TypeError, OverflowError, ValueError):  # they are not all machine words, or are not listed
        kind = object
    meeting.tables = cast(
        list[list[Rational]], np.array(meeting.tables, object) if kind is object else tables.astype(kind)
    )
    return meeting, kind


def _free(kind: np.dtype[np.int64], count: Array, barred: Array, worths: Sequence[int]) -> Rows:
    """Each way to spread so many players over the actions that are not barred."""
    size = len(barred[0])
    state, left, code = np.arange(size), np.broadcast_to(count, size).astype(kind), np.zeros(size, kind)
    later = len(barred) - barred.sum(axis=0)
    for is_barred, worth in zip(barred, worths, strict=True):
        later = later - ~is_barred
        takes, is_last = (own[state] if len(state) > size else own for own in (~is_barred, later == 0))
        taken = left * (takes & is_last)
        if (most := left * (takes & ~is_last)).any():
            state, left, code, taken = (np.repeat(own, most.astype(int) + 1) for own in (state, left, code, taken))
            taken += ragged(most.astype(int) + 1)
        left, code = left - taken, code + taken * worth
    return Rows(np.bincount(state), code, np.zeros(len(code), bool))


def _distinct(rows: Rows, most: int) -> Rows:
    """Without repeats, if some state has more than `most` rows. None has a cost."""
    if rows.width.max() <= most:
        return rows
    state = np.repeat(np.arange(len(rows.width)), rows.width)
    code = rows.code[np.lexsort((rows.code, state))]
    is_new = np.concatenate([[True], (code[1:] != code[:-1]) | (state[1:] != state[:-1])])
    return Rows(np.bincount(state[is_new]), code[is_new], rows.cost[is_new])


class _Growth:
    """The counts of 1, 2, ... players of a population, and how each comes of counts with one player fewer."""

    def __init__(self, players: int, worths: Sequence[int], kind: np.dtype[np.int64]) -> None:
        self.codes, self.moves = np.zeros(1, kind), []
        for _ in range(players):
            self.codes, after = np.unique(np.add.outer(np.array(worths, kind), self.codes), return_inverse=True)
            after = after.reshape(len(worths), -1)
            order = np.argsort(after, axis=None, kind="stable")
            # For each action and each new count, the old one. Where nobody has that action, another way stands in.
            ways = np.tile(order[np.searchsorted(after.ravel()[order], range(len(self.codes)))], (len(worths), 1))
            np.put_along_axis(ways, after, np.arange(after.size).reshape(after.shape), axis=1)
            self.moves.append(np.array(np.divmod(ways, after.shape[1]), np.int32))

    def cheapest(self, counts: Array, costs: Array) -> Rows:
        """The least cost of each outcome. `costs` is by a player's old action, its new one, and the state."""
        ends, states = np.cumsum(counts, axis=0), np.arange(counts.shape[1])
        least = np.zeros((1, len(states)), costs.dtype)
        for player, (actions, before) in enumerate(self.moves):
            own = costs[(ends <= player).sum(axis=0), :, states].T.copy()
            least = reduce(np.minimum, (least[old] + own[action] for action, old in zip(actions, before, strict=True)))
        return Rows(np.full(len(states), len(least)), np.tile(self.codes, len(states)), least.T.ravel())


class Assembled(Blocks[Seen]):
    def __init__(self, rule: Parts) -> None:
        super().__init__(rule)
        self.rule, (self.meeting, self.kind), self.block = (
            rule,
            _on_arrays(rule.meeting, rule.choice.makes_mistakes),
            STATES_AT_A_TIME,
        )
        self.choice = copy(rule.choice)
        self.choice.greatest = partial(reduce, np.maximum)
        self.costs: tuple[Array, Array] | None = None  # each gap that occurs, and its cost
        if isinstance(choice := rule.choice, Odds):
            self._read_costs(choice)
        if rule.together and not rule.has_slips:
            self.block, self.most_steps = 1 + STEPS_AT_A_TIME // 8 // self.size, MAX_DENSE
            if self.size**2 > MAX_FORMULAS and self._has_formulas():
                refuse_large("steps whose resistances are not rational", 2 * math.log10(self.size), MAX_FORMULAS)
            if isinstance(meeting := self.meeting, Populations):
                worths = (meeting.worth(span.start) for span in meeting.spans)
                self.growths = [_Growth(*own, self.codes.dtype) for own in zip(meeting.sizes, worths, strict=True)]
        elif rule.timing == "independent" and self.size > 16 * SAMPLED:
            width = self.steps(self.codes[Random(0).sample(range(self.size), SAMPLED)]).width.mean()
            if width * self.size > 2 * MAX_EDGES:
                refuse_large("steps or so", math.log10(width * self.size), MAX_EDGES)
            self.block = min(self.block, 1 + int(STEPS_AT_A_TIME / width))

    def _has_formulas(self) -> bool:
        gaps = self._gaps(self._digits(self.codes[:: 1 + self.size // SAMPLED]))
        costs = (cost for own in gaps for cost in self._resistances(own).ravel().tolist())
        return not all(isinstance(cost, int | Fraction) for cost in costs)

    def _read_costs(self, choice: Odds) -> None:
        if not isinstance(choice, CostlyOdds):
            self.denominator = self.meeting.unit
        elif self.kind is not object:
            blocks = (self.codes[start : start + self.block] for start in range(0, self.size, self.block))
            gaps = reduce(np.union1d, (np.unique(np.vstack(self._gaps(self._digits(codes)))) for codes in blocks))
            values = [choice.cost(gap, self.meeting.unit) for gap in gaps.tolist()]
            (values,), self.denominator = over_common_denominator([values])
            fits = set(map(type, values)) == {int} and max(values) * self.meeting.players < 1 << 62
            self.costs = gaps, np.array(values, np.int64 if fits else object)

    def _digits(self, codes: Array) -> list[int]:
        """A player's action is an index, and a count is a factor of payoffs."""
        kind = np.intp if self.meeting.is_labelled else self.kind
        return [
            cast(int, cast(Array, own).astype(kind, copy=False))
            for own in digits_of(cast(int, codes), self.meeting.places)
        ]

    def _gaps(self, digits: list[int]) -> list[Array]:
        """For each mover, by action and state."""
        gaps = self.choice.gaps(self.meeting, digits)
        return [np.array(np.broadcast_arrays(*cast(Sequence[Array], own), digits[0])[:-1]) for own in gaps]

    def _resistances(self, gaps: Array) -> Array:
        if self.costs:
            return self.costs[1][np.searchsorted(self.costs[0], gaps)]
        if isinstance(choice := self.rule.choice, CostlyOdds):
            return cast(Array, np.frompyfunc(choice.cost, 2, 1)(gaps, np.array(self.meeting.unit, object)))
        return gaps

    def steps(self, codes: Array) -> Rows:
        meeting, digits, size = self.meeting, self._digits(codes), len(codes)
        costs = list(map(self._resistances, self._gaps(digits)))
        crowds = cast(list[tuple[Array, Array]], meeting.crowds(digits))
        if not self.rule.together:
            return self._one_moves(codes, digits, costs)
        if self.rule.timing == "independent":  # to keep one's action is free
            costs = [
                own * (np.arange(len(own))[:, None] != action) for own, (_, action) in zip(costs, crowds, strict=True)
            ]
        worths = list(map(meeting.worth, range(len(costs))))
        if self.has_slips:
            draws = map(partial(_free, codes.dtype), (count for count, _ in crowds), costs, worths)
            return reduce(lambda rows, more: _distinct(joined(rows, more), self.size), draws)
        if isinstance(meeting, Populations):
            spans = zip(self.growths, meeting.spans, meeting.counts(digits), strict=True)
            each = (
                own.cheapest(np.array(counts, int), np.array(costs[span.start : span.stop]))
                for own, span, counts in spans
            )
            return reduce(joined, each)
        total = reduce(lambda left, right: (left[:, None] + right).reshape(-1, size), costs)
        return Rows(np.full(size, self.size), np.tile(self.codes, size), total.T.ravel())

    def _one_moves(self, codes: Array, digits: list[int], costs: list[Array]) -> Rows:
        """The meeting's slips are each mover's turns to the next action, the next but one, and so on."""
        size, each = len(codes), np.arange(len(codes))
        turned = (
            own.ravel().take((action + turn - (action >= len(own) - turn) * len(own)) * size + each)
            for own, (_, action) in zip(costs, self.meeting.crowds(digits), strict=True)
            for turn in range(1, len(own))
        )
        return side_by_side(size, [(*slip, cost) for slip, cost in zip(self.slips(codes, digits), turned, strict=True)])

    def slips(self, codes: Array, digits: list[int] | None = None) -> Iterable[tuple[object, Array]]:
        kind = np.int32 if self.is_range else codes.dtype
        for has, more in self.meeting.slips(digits or self._digits(codes)):
            yield has, (codes + more).astype(kind, copy=False)
