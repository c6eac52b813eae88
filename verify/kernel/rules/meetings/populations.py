"""Players who meet at random, in one population or in one for each role. The digits count each action's players."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise, product

from verify.exact.rationals import Rational
from verify.games.normal_form import NormalForm
from verify.kernel.rules.meetings.meeting import Code, Meeting

Counts = Sequence[Sequence[Code]]  # for each population, how many play each action


class Populations(Meeting):
    """One population for each role of any game. The players of one action in one population are a mover."""

    def __init__(self, game: NormalForm, sizes: Sequence[int]) -> None:
        self.game, self.sizes, self.players = game, sizes, sum(sizes)
        self.names = game.actions[: len(sizes)]
        self.spans = [range(*ends) for ends in pairwise(accumulate(map(len, self.names), initial=0))]
        self.movers = [(own, action) for own, names in enumerate(self.names) for action in range(len(names))]
        self.log_states = sum(math.log10(1 + sizes[own] / action) for own, action in self.movers if action)
        self.changes = sum(len(names) ** 2 for names in self.names)
        self.layout = tuple(sizes), tuple(map(len, self.names))
        self._read_payoffs()

    def _read_payoffs(self) -> None:
        self.tables, denominator = self.game.scaled
        self.summands = math.prod(self.sizes)
        self.unit = denominator * self.summands

    def against(self, population: int, others: Counts) -> Sequence[Rational]:
        """What each action scores for a member of a population, times `unit`. `others` need not count that member."""
        table, stride = self.tables[population], self.game.strides[population]
        met: list[tuple[int, Code]] = [(0, self.sizes[population])]  # the others' profiles, and the ways to draw each
        for role, (step, counts) in enumerate(zip(self.game.strides, others, strict=True)):
            if role != population:
                met = [(at + a * step, ways * count) for at, ways in met for a, count in enumerate(counts)]
        return [sum(ways * table[at + b * stride] for at, ways in met) for b in range(len(self.names[population]))]

    def counts(self, digits: Sequence[Code]) -> Counts:
        return [digits[span.start : span.stop] for span in self.spans]

    def scores(self, digits: Sequence[Code]) -> Sequence[Sequence[Rational]]:
        each = [self.against(own, self.counts(digits)) for own in range(len(self.sizes))]
        return [each[own] for own, _ in self.movers]

    @cached_property
    def places(self) -> Sequence[int]:
        radices = [self.sizes[own] + 1 for own, _ in self.movers]
        return [math.prod(radices[k + 1 :]) for k in range(len(radices))]

    def states(self) -> Sequence[int]:
        codes = [0]
        for size, span in zip(self.sizes, self.spans, strict=True):
            rows = [(code, size) for code in codes]  # a state's first digits, and the players that they leave
            *places, last = self.worth(span.start)
            for place in places:
                rows = [(code + count * place, left - count) for code, left in rows for count in range(left + 1)]
            codes = [code + left * last for code, left in rows]
        return codes

    def peers(self, mover: int) -> range:
        return self.spans[self.movers[mover][0]]

    def worth(self, mover: int) -> Sequence[int]:
        span = self.peers(mover)
        return self.places[span.start : span.stop]

    def crowds(self, digits: Sequence[Code]) -> list[tuple[Code, Code]]:
        return [(count, action) for count, (_, action) in zip(digits, self.movers, strict=True)]

    def slips(self, digits: Sequence[Code]) -> Iterator[tuple[Code, Code]]:
        for mover, (_, action) in enumerate(self.movers):
            worths = self.worth(mover)
            for other in (*worths[action + 1 :], *worths[:action]):
                yield digits[mover] > 0, other - worths[action]

    def name_of(self, digits: Sequence[int]) -> str:
        return ";".join(",".join(map(str, own)) for own in self.counts(digits))

    def profile_of(self, digits: Sequence[int]) -> Sequence[int] | None:
        used = [action for count, (_, action) in zip(digits, self.movers, strict=True) if count]
        return used * (self.game.players // len(used)) if len(used) == len(self.sizes) else None

    def shares(self, digits: Sequence[int]) -> list[Fraction]:
        return [Fraction(count, self.sizes[own]) for count, (own, _) in zip(digits, self.movers, strict=True)]

    def plays(self, digits: Sequence[int]) -> dict[int, Fraction]:
        ways, every = map(math.prod, product(*self.counts(digits))), math.prod(self.sizes)
        return {position: Fraction(own, every) for position, own in enumerate(ways) if own}


class OnePopulation(Populations):
    """A symmetric game of two players, each of whom meets all the others."""

    def _read_payoffs(self) -> None:
        self.tables, self.summands = self.game.scaled[0][:1], self.players - 1
        self.unit = self.game.scaled[1] * self.summands

    def against(self, population: int, others: Counts) -> Sequence[Rational]:
        """Here `others` must leave the member out."""
        table, width = self.tables[0], len(others[0])
        return [sum(count * table[b * width + c] for c, count in enumerate(others[0])) for b in range(width)]

    def scores(self, digits: Sequence[Code]) -> Sequence[Sequence[Rational]]:
        """An action that nobody plays meets nobody, so that no symbols are compared for its sake."""
        return [
            self.against(0, [[(count - (c == a)) * (own > 0) for c, count in enumerate(digits)]])
            for a, own in enumerate(digits)
        ]

    def plays(self, digits: Sequence[int]) -> dict[int, Fraction]:
        every = math.perm(self.players, self.game.players)
        ways = (math.prod(math.perm(digits[a], own.count(a)) for a in set(own)) for own in self.game.profiles)
        return {position: Fraction(own, every) for position, own in enumerate(ways) if own}
