"""Young (1993): each player best-replies to a sample of the last few periods."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from verify.base.errors import InputError
from verify.exact.rationals import Rational
from verify.games.normal_form import NormalForm
from verify.kernel.rules.parameters import Defaults, Parameters
from verify.kernel.rules.probability import Probability, always
from verify.kernel.rules.process import Weigh, Weight
from verify.kernel.rules.replies import with_mistakes
from verify.kernel.rules.revision import MAX_EDGES, MAX_STATES, Code, Draw, Revision, refuse_large


class Adaptive(Revision):
    """The digits are the positions of the remembered profiles, the oldest first."""

    name, title = "adaptive", "Adaptive play"

    @classmethod
    def defaults(cls, game: NormalForm) -> Defaults:
        return {"memory": 3, "sample": 1}

    def __init__(self, game: NormalForm, parameters: Parameters) -> None:
        self.need_two_players(game)
        self.game, self.movers, profiles = game, game.players, math.prod(game.shape)
        memory, self.sample = int(str(parameters["memory"])), int(str(parameters["sample"]))
        if self.sample > memory:
            raise InputError(f"the sample of {self.sample} periods is longer than the memory of {memory}")
        refuse_large("states", memory * math.log10(max(2, profiles)), MAX_STATES)
        refuse_large("steps", (memory + 1) * math.log10(profiles), MAX_EDGES)
        self.places = [profiles**k for k in reversed(range(memory))]
        self.starts, self.profiles = range(profiles**memory), profiles
        self.steps_in_full = len(self.starts) * profiles
        self._known: dict[tuple[int, ...], list[Probability]] = {}

    def kept(self, code: Code) -> Code:
        return code % self.places[0] * self.profiles

    def observe(self, mover: int, digits: Sequence[Code]) -> Code:
        """The history, with the mover's own actions set to the first."""
        stride, count = self.game.strides[mover], self.game.shape[mover]
        return sum(
            (own - own // stride % count * stride) * place for own, place in zip(digits, self.places, strict=True)
        )

    def _chances(self, mover: int, history: Sequence[int]) -> list[Probability]:
        table, stride, actions = self.game.scaled[0][mover], self.game.strides[mover], range(self.game.shape[mover])
        samples, meant = Counter(combinations(history, self.sample)), [Fraction(0) for _ in actions]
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

    def plays(self, weigh: Weigh[Weight]) -> Callable[[int], dict[int, Weight]]:
        return lambda code: {code % self.profiles: weigh(always)}
