"""Ellison (1993): players round a ring, who all best-reply to their neighbours at once."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from verify.base.errors import InputError
from verify.exact.rationals import Rational
from verify.games.normal_form import NormalForm
from verify.kernel.rules.parameters import Defaults, Parameters
from verify.kernel.rules.probability import always
from verify.kernel.rules.process import Weigh, Weight
from verify.kernel.rules.replies import best_replies, intentions, meant, symmetric_matrix
from verify.kernel.rules.revision import MAX_EDGES, MAX_STATES, Code, Draw, Revision, refuse_large


class Ring(Revision):
    """The digits are the players' actions."""

    name, title = "ring", "Local interaction on a ring"
    has_slips = has_one_population = True

    @classmethod
    def defaults(cls, game: NormalForm) -> Defaults:
        return {"population": 6, "neighbours": 1}

    def __init__(self, game: NormalForm, parameters: Parameters) -> None:
        self.game, self.matrix = game, symmetric_matrix(self.name, game)
        self.movers, reach, self.actions = (
            int(str(parameters["population"])),
            int(str(parameters["neighbours"])),
            len(self.matrix),
        )
        if self.movers < 2 * reach + 1:
            raise InputError(f"{reach} neighbours on each side need a population of at least {2 * reach + 1}")
        states = self.movers * math.log10(max(2, self.actions))
        refuse_large("states", states, MAX_STATES)
        refuse_large("steps", states + math.log10(2 + self.movers * (self.actions - 1)), MAX_EDGES)
        self.summands = 2 * reach
        self.offsets = [offset for offset in range(-reach, reach + 1) if offset]
        self.places = [self.actions**k for k in reversed(range(self.movers))]
        self.starts = range(self.actions**self.movers)
        self.largest, self.steps_in_full = self.actions << self.actions, len(self.starts) ** 2

    def observe(self, mover: int, digits: Sequence[Code]) -> Code:
        around = [digits[(mover + offset) % self.movers] for offset in self.offsets]
        counts = [sum((own == action for own in around), digits[mover] * 0) for action in range(self.actions)]
        return digits[mover] << self.actions | meant(best_replies(self.matrix, counts), digits[mover])

    def options(self, mover: int, seen: int, most: Rational | None) -> Iterator[tuple[Draw, int]]:
        current, chosen = divmod(seen, 1 << self.actions)
        return ((p, (b - current) * self.places[mover]) for b, p in enumerate(intentions(chosen, self.actions)))

    def slips(self, digits: Sequence[Code]) -> Iterator[tuple[Code, Code]]:
        for digit, place in zip(digits, self.places, strict=True):
            for turn in range(1, self.actions):
                yield True, ((digit + turn) % self.actions - digit) * place

    def name_of(self, code: int) -> str:
        return ",".join(self.game.labels[0][action] for action in self.digits(code))

    def profile_of(self, code: int) -> tuple[int, int] | None:
        first, *others = set(self.digits(code))
        return None if others else (first, first)

    def plays(self, weigh: Weigh[Weight]) -> Callable[[int], dict[int, Weight]]:
        """Between a player and a neighbour who are drawn at random."""

        def plays(code: int) -> dict[int, Weight]:
            row = self.digits(code)
            pairs = [a * self.actions + row[(k + j) % self.movers] for k, a in enumerate(row) for j in self.offsets]
            return {position: weigh(always * Fraction(own, len(pairs))) for position, own in Counter(pairs).items()}

        return plays
