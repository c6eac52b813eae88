"""Kandori, Mailath and Rob (1993): a population in which each player best-replies to all the others."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import permutations
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

from verify.base.errors import InputError
from verify.exact.rationals import Rational
from verify.games.normal_form import NormalForm
from verify.kernel.rules.parameters import Defaults, Parameters
from verify.kernel.rules.probability import Probability, always
from verify.kernel.rules.process import Weigh, Weight
from verify.kernel.rules.replies import best_replies, intentions, meant, symmetric_matrix
from verify.kernel.rules.revision import MAX_EDGES, MAX_STATES, Code, Draw, Revision, refuse_large

if TYPE_CHECKING:
    from flint import arb

    from verify.kernel.rules.epsilon import Epsilon

MAX_PLAYERS = 500_000


def _splits(total: int, parts: int) -> list[tuple[int, ...]]:
    """The ways to write a whole number as a sum of so many, in rising order."""
    rows: list[tuple[int, ...]] = [()]
    for _ in range(parts - 1):
        rows = [(*row, count) for row in rows for count in range(total - sum(row) + 1)]
    return [(*row, total - sum(row)) for row in rows] if parts else [] if total else rows


class _Multinomial(NamedTuple):
    """The probability that independent players, each with these probabilities, come to these counts."""

    chances: Sequence[Probability]
    counts: Sequence[int]

    def _ways(self) -> int:
        return math.prod(math.comb(sum(self.counts[k:]), count) for k, count in enumerate(self.counts))

    @property
    def resistance(self) -> Rational:
        return sum(count * chance.leading[0] for count, chance in zip(self.counts, self.chances, strict=True))

    @property
    def leading(self) -> tuple[Rational, Rational]:
        return self.resistance, self._ways() * math.prod(map(pow, (p.leading[1] for p in self.chances), self.counts))

    def at(self, epsilon: "Epsilon") -> "arb":
        return reduce(mul, map(pow, (p.at(epsilon) for p in self.chances), self.counts)) * self._ways()


class Kmr(Revision):
    """The digits count the players of each action. The players of one action are one mover."""

    name, title = "kmr", "The Kandori-Mailath-Rob rule"
    has_one_population = True

    @classmethod
    def defaults(cls, game: NormalForm) -> Defaults:
        return {"population": 10, "revision": ("simultaneous", "sequential")}

    def __init__(self, game: NormalForm, parameters: Parameters) -> None:
        self.game, self.matrix = game, symmetric_matrix(self.name, game)
        self.population = self.summands = size = int(str(parameters["population"]))
        self.movers = actions = len(self.matrix)
        self.together = self.has_slips = parameters["revision"] == "simultaneous"
        if size < 2:
            raise InputError("population: kmr needs at least 2 players")
        refuse_large("players", math.log10(size), MAX_PLAYERS)
        states = sum(math.log10(1 + size / k) for k in range(1, actions))
        refuse_large("states", states, MAX_STATES)
        refuse_large("steps", states + 2 * math.log10(actions), MAX_EDGES)
        self.places = [(size + 1) ** k for k in reversed(range(actions))]
        rows = [(0, size)]  # a state's first digits, and how many players they leave
        for place in self.places[:-1]:
            rows = [(code + count * place, left - count) for code, left in rows for count in range(left + 1)]
        self.starts = [code + left for code, left in rows]
        self.largest = (size + 1) << actions
        self.steps_in_full = len(self.starts) * (len(self.starts) if self.together else actions**2)

    def observe(self, mover: int, digits: Sequence[Code]) -> Code:
        others = [(count - (action == mover)) * (digits[mover] > 0) for action, count in enumerate(digits)]
        return digits[mover] << self.movers | meant(best_replies(self.matrix, others), mover)

    def observations(self, digits: Sequence[int]) -> Iterable[tuple[int, int]]:
        """Players who move at once and mean the same draw as one group, which spares combining their draws."""
        if not self.together:
            return super().observations(digits)
        pooled: Counter[int] = Counter()
        for _, seen in super().observations(digits):
            pooled[seen % (1 << self.movers)] += seen >> self.movers
        return [(0, count << self.movers | chosen) for chosen, count in pooled.items() if count]

    def kept(self, code: Code) -> Code:
        return code * 0 if self.together else code

    def options(self, mover: int, seen: int, most: Rational | None) -> Iterator[tuple[Draw, int]]:
        count, chosen = divmod(seen, 1 << self.movers)
        chances, here = intentions(chosen, self.movers), self.places[mover]
        if not self.together:
            share = Fraction(count, self.population)
            yield from ((p * share, place - here) for p, place in zip(chances, self.places, strict=True) if count)
            return
        free, rest = ([b for b, p in enumerate(chances) if p.resistance == r] for r in (0, 1))
        order = tuple(chances[b] for b in free + rest)
        for mistakes in range(min(count if rest else 0, count if most is None else math.floor(most)) + 1):
            for wrong in _splits(mistakes, len(rest)):
                for right in _splits(count - mistakes, len(free)):
                    moved = sum(k * self.places[b] for b, k in zip(free + rest, right + wrong, strict=True))
                    yield _Multinomial(order, right + wrong), moved

    def slips(self, digits: Sequence[Code]) -> Iterator[tuple[Code, Code]]:
        return ((digits[a] > 0, self.places[b] - self.places[a]) for a, b in permutations(range(self.movers), 2))

    def name_of(self, code: int) -> str:
        return ",".join(map(str, self.digits(code)))

    def profile_of(self, code: int) -> tuple[int, int] | None:
        return next(((a, a) for a, count in enumerate(self.digits(code)) if count == self.population), None)

    def plays(self, weigh: Weigh[Weight]) -> Callable[[int], dict[int, Weight]]:
        """Between two players who are drawn at random."""

        def plays(code: int) -> dict[int, Weight]:
            counts, size = self.digits(code), self.population
            pairs = (counts[a] * (counts[b] - (a == b)) for a, b in self.game.profiles)
            return {k: weigh(always * Fraction(own, size * (size - 1))) for k, own in enumerate(pairs) if own}

        return plays
