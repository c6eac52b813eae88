"""Young (1993): each player best-replies to a sample of the last few periods."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING

from verify.base.errors import InputError, at
from verify.exact.rationals import Rational
from verify.games.normal_form import NormalForm
from verify.kernel.rules.counts import read_counts
from verify.kernel.rules.parameters import Defaults, Parameters, read_parameters
from verify.kernel.rules.probability import Probability, always
from verify.kernel.rules.process import Weigh, Weight
from verify.kernel.rules.replies import with_mistakes
from verify.kernel.rules.revision import MAX_EDGES, MAX_STATES, Code, Draw, Revising, refuse_large

if TYPE_CHECKING:
    from verify.exact.settings import Settings


class Adaptive(Revising[int]):
    """The digits are the positions of the remembered profiles, the oldest first.

    What a mover sees is a number, so the engine asks for its options once for each.
    """

    name, title, form = "adaptive", "Adaptive play", "revision"

    @classmethod
    def defaults(cls, game: NormalForm) -> Defaults:
        return {"memory": 3, "sample": 1}

    @classmethod
    def read(cls, game: NormalForm, given: Parameters, settings: "Settings | None") -> dict[str, object]:
        """One sample stands for all players."""
        with at("sample"):
            samples = [1] if given.get("sample") is None else read_counts(given["sample"], settings)
            if len(samples) not in (1, game.players):
                raise InputError(f"expected one size, or one for each of the {game.players} players")
        sample = samples[0] if len(set(samples)) == 1 else ",".join(map(str, samples))
        return read_parameters(cls.name, cls.defaults(game), {**given, "sample": 1}, settings) | {"sample": sample}

    def __init__(self, game: NormalForm, parameters: Parameters) -> None:
        self.need_two_players(game)
        self.game, self.movers, self.profiles = game, game.players, math.prod(game.shape)
        self.memory, samples = int(str(parameters["memory"])), list(map(int, str(parameters["sample"]).split(",")))
        self.samples = samples * (game.players // len(samples))
        if max(samples) > self.memory:
            raise InputError(f"the sample of {max(samples)} periods is longer than the memory of {self.memory}")
        self._known: dict[tuple[int, ...], list[Probability]] = {}

    def check_size(self) -> None:
        refuse_large("states", self.memory * math.log10(max(2, self.profiles)), MAX_STATES)
        refuse_large("steps", (self.memory + 1) * math.log10(self.profiles), MAX_EDGES)

    @cached_property
    def places(self) -> list[int]:  # type: ignore[override]
        self.check_size()
        return [self.profiles**k for k in reversed(range(self.memory))]

    @cached_property
    def starts(self) -> range:  # type: ignore[override]
        return range(self.places[0] * self.profiles)

    @cached_property
    def steps_in_full(self) -> int:  # type: ignore[override]
        return len(self.starts) * self.profiles

    def kept(self, code: Code) -> Code:
        return code % self.places[0] * self.profiles

    def observe(self, mover: int, digits: Sequence[Code]) -> Code:
        """The history, with the mover's own actions set to the first."""
        stride, count = self.game.strides[mover], self.game.shape[mover]
        return sum(
            (own - own // stride % count * stride) * place for own, place in zip(digits, self.places, strict=True)
        )

    def observations(self, digits: Sequence[int]) -> Iterator[tuple[int, int]]:
        return ((mover, self.observe(mover, digits)) for mover in range(self.movers))

    def _chances(self, mover: int, history: Sequence[int]) -> list[Probability]:
        table, stride, actions = self.game.scaled[0][mover], self.game.strides[mover], range(self.game.shape[mover])
        samples, meant = Counter(combinations(history, self.samples[mover])), [Fraction(0) for _ in actions]
        for sample, times in samples.items():
            scores = [sum(table[others + action * stride] for others in sample) for action in actions]
            top = max(scores)
            for action in (best := [action for action in actions if scores[action] >= top]):
                meant[action] += Fraction(times, len(best) * samples.total())
        return [with_mistakes(share, len(actions)) for share in meant]

    def options(self, mover: int, seen: int, most: Rational | None) -> Iterator[tuple[Draw, int]]:
        history = sorted(self.digits(seen))  # the order of the periods does not matter to a sample
        if (key := (mover, *history)) not in self._known:
            self._known[key] = self._chances(mover, history)
        return ((chance, action * self.game.strides[mover]) for action, chance in enumerate(self._known[key]))

    def name_of(self, code: int) -> str:
        return ";".join(self.game.name(self.game.profiles[position]) for position in self.digits(code))

    def profile_of(self, code: int) -> Sequence[int] | None:
        first, *others = set(self.digits(code))
        return None if others else self.game.profiles[first]

    def shares(self, code: int) -> list[Fraction]:
        """Of each player's actions in the memory."""
        played = Counter(own for position in self.digits(code) for own in enumerate(self.game.profiles[position]))
        return [Fraction(played[p, a], self.memory) for p, count in enumerate(self.game.shape) for a in range(count)]

    def plays(self, weigh: Weigh[Weight]) -> Callable[[int], dict[int, Weight]]:
        return lambda code: {code % self.profiles: weigh(always)}
