"""A rule from three parts: a way to meet, a way to choose, and a timing. The timings are written here."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from operator import mul

from verify.exact.rationals import Rational
from verify.kernel.rules.choice import BestReply, Choice, Gaps
from verify.kernel.rules.meetings.meeting import Code, Meeting
from verify.kernel.rules.process import Weigh, Weight
from verify.kernel.rules.revision import MAX_EDGES, MAX_STATES, Draw, Revising, refuse_large

MAX_PLAYERS, MAX_DENSE = 500_000, 105_000_000  # steps, where one joins each two states
MAX_JOINT = 15 * 10**9  # a population's cheapest way to each outcome is found player by player

Seen = tuple[int, int, Gaps]  # how many players draw alike, their action if that matters, and their gaps


class Parts(Revising[Seen]):
    """Under `sequential` one player of all revises, under `independent` each with probability 1/2, and else all."""

    form = "parts"
    choice: Choice = BestReply()

    def assemble(self, choice_name: str, timing: str, cost: str = "w") -> None:
        self.choice_name, self.timing, self.cost = choice_name, timing, cost
        if choice_name == "logit" and cost == "w":
            from verify.kernel.rules.odds import Odds

            self.choice = Odds()
        elif choice_name == "logit":
            from verify.kernel.rules.costs import CostlyOdds

            self.choice = CostlyOdds(cost)
        elif choice_name == "imitate":
            from verify.kernel.rules.imitation import Imitation

            self.choice = Imitation()
        self.together = timing != "sequential"
        self.has_slips = self.together and self.choice.makes_mistakes

    @abstractmethod
    def meet(self) -> Meeting: ...

    @cached_property
    def meeting(self) -> Meeting:
        return self.meet()

    def check_size(self) -> None:
        refuse_large("players", math.log10(self.meeting.players), MAX_PLAYERS)
        refuse_large("states", states := self.meeting.log_states, MAX_STATES)
        refuse_large("steps", states + math.log10(self.meeting.changes), MAX_EDGES)
        if self.together and not self.has_slips:
            refuse_large("steps", 2 * states, MAX_DENSE)
            refuse_large("steps times players", 2 * states + math.log10(self.meeting.players), MAX_JOINT)

    @cached_property
    def starts(self) -> Sequence[int]:  # type: ignore[override]
        self.check_size()
        return self.meeting.states()

    @cached_property
    def places(self) -> Sequence[int]:  # type: ignore[override]
        return self.meeting.places

    @cached_property
    def steps_in_full(self) -> int:  # type: ignore[override]
        return len(self.starts) * (len(self.starts) if self.together else self.meeting.changes)

    @cached_property
    def _pools(self) -> list[int]:
        """For each mover, the first whose players are worth the same."""
        return [self.meeting.peers(mover)[0] for mover in range(len(self.places))]

    @cached_property
    def _chooser(self) -> Choice:
        is_small = self.meeting.layout and self.meeting.log_states < 4
        if not (is_small and self.choice_name == "best-reply" and self.game.symbols):
            return self.choice
        from verify.kernel.rules.remembered import RememberedReply

        return RememberedReply(self.meeting)

    def observations(self, digits: Sequence[int]) -> Iterable[tuple[int, Seen]]:
        """Players who all move, with the same gaps, draw as one crowd, which spares combining their draws."""
        seen = zip(self._pools, self.meeting.crowds(digits), self._chooser.gaps(self.meeting, digits), strict=True)
        if self.timing != "simultaneous" or self.meeting.is_labelled:
            return [(pool, (count, action, gaps)) for pool, (count, action), gaps in seen if count]
        pooled: Counter[tuple[int, Gaps]] = Counter()
        for pool, (count, _), gaps in seen:
            pooled[pool, gaps] += count
        return [(pool, (count, 0, gaps)) for (pool, gaps), count in pooled.items() if count]

    def kept(self, code: Code) -> Code:
        return 0 if self.together else code

    def prices(self, mover: int, seen: Seen, most: Rational | None) -> Iterable[tuple[int, Rational]]:
        (count, current, gaps), worths = seen, self.meeting.worth(mover)
        costs = [self.choice.cost(gap, self.meeting.unit) for gap in gaps]
        if not self.together:
            return zip([own - worths[current] for own in worths], costs, strict=True)
        if self.timing == "independent":
            costs[current] = 0
        if count == 1:
            return zip(worths, costs, strict=True)
        from verify.kernel.rules.spreads import spreads

        return ((sum(map(mul, counts, worths)), cost) for counts, cost in spreads(costs, count, most))

    def options(self, mover: int, seen: Seen, most: Rational | None) -> Iterable[tuple[Draw, int]]:
        from verify.kernel.rules.chances import options  # which potentials do not need

        return options(self.meeting, self.choice, self.timing, mover, *seen, most)

    def slips(self, digits: Sequence[Code]) -> Iterator[tuple[Code, Code]]:
        return self.meeting.slips(digits)

    def name_of(self, code: int) -> str:
        return self.meeting.name_of(self.digits(code))

    def profile_of(self, code: int) -> Sequence[int] | None:
        return self.meeting.profile_of(self.digits(code))

    def shares(self, code: int) -> Sequence[Fraction]:
        return self.meeting.shares(self.digits(code))

    def plays(self, weigh: Weigh[Weight]) -> Callable[[int], dict[int, Weight]] | None:
        from verify.kernel.rules.chances import plays

        return partial(plays, self.meeting, weigh) if self.meeting.has_plays else None
