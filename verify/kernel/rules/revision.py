"""Rules whose state is a row of digits, which some movers revise by independent draws.

`digits`, `observe`, `kept` and `slips` are plain arithmetic, with no branch on a state. So the checker runs them on one
state, and the engine on an array of all states.
"""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property
from itertools import chain, product
from typing import Any

from verify.base.errors import InputError
from verify.exact.rationals import Rational
from verify.games.arrays import nest
from verify.games.game import Game
from verify.games.symmetric import need_symmetry
from verify.kernel.rules.probability import Probability
from verify.kernel.rules.process import GameRule, Weigh, Weight

MAX_STATES = 5_000_000
MAX_EDGES = 60_000_000
MAX_OUTCOMES = 30_000_000

Code = Any  # a state's number, or an array of them


@cache
def with_mistakes(intended: Rational, actions: int) -> Probability:
    """Of an action that is meant with this probability, when with probability ε all actions are equally likely."""
    return Probability(*[(r, c) for r, c in ((0, intended), (1, Fraction(1, actions) - intended)) if c])


def best_replies(matrix: Sequence[Sequence[Rational]], counts: Sequence[Code]) -> Code:
    """A bit for each action that does best against so many players of each action."""
    scores = [sum(count * payoff for count, payoff in zip(counts, row, strict=True)) for row in matrix]
    best = scores[0]
    for score in scores[1:]:
        best = best + (score > best) * (score - best)
    return sum((score >= best) * (counts[0] * 0 + 1 << action) for action, score in enumerate(scores))


def meant(best: Code, current: Code) -> Code:
    """A bit for each action that a player may mean, who keeps a best reply and otherwise picks any."""
    keeps = best >> current & 1
    return (keeps << current) + (1 - keeps) * best


def intentions(actions_meant: int, actions: int) -> list[Probability]:
    """The probability of each action."""
    share = Fraction(1, actions_meant.bit_count())
    return [with_mistakes(share * (actions_meant >> action & 1), actions) for action in range(actions)]


def symmetric_matrix(name: str, game: Game) -> list[list[Rational]]:
    """The row player's payoffs, as numerators."""
    need_symmetry(game, name)
    return nest(game.scaled[0][0], game.shape)


def refuse_large(what: str, log_count: float, limit: int) -> None:
    """`log_count` is to base 10, since a count may be too large to work out."""
    if log_count > math.log10(limit):
        count = f"{10**log_count:,.0f}" if log_count < 12 else f"about 10^{log_count:,.0f}"
        raise InputError(f"the chain is too large: {count} {what}, and the limit is {limit:,}")


class Revision(GameRule):
    """The next state is `kept` plus the increments that are drawn: by all movers if `together`, or else by one.

    With `has_slips`, every outcome of a period is an outcome of no resistance followed by single `slips` that cost 1
    each, and as few of them as its resistance. That spares listing the joint mistakes.
    """

    places: Sequence[int]  # the value of each digit of a state, the largest first
    movers: int
    together: bool = True
    has_slips: bool = False
    summands: int = 1  # the most payoffs that are added up, for a score or a resistance
    largest: int = 0  # a bound on what `observe` gives, where that is more than a state's number

    def digits(self, code: Code) -> list[Code]:
        result = []
        for place in self.places:
            result.append(code // place)
            code = code - result[-1] * place
        return result

    def kept(self, code: Code) -> Code:
        return code

    @abstractmethod
    def observe(self, mover: int, digits: Sequence[Code]) -> Code:
        """A number that holds all on which the mover's draw depends."""

    @abstractmethod
    def options(self, mover: int, seen: int, most: Rational | None) -> Iterable[tuple[Any, int]]:
        """Each `Chance`, which also has a `resistance`, with its increment. Those above `most` may be left out."""

    def observations(self, digits: Sequence[int]) -> Iterable[tuple[int, int]]:
        """Each mover of one state, with what it sees."""
        return ((mover, self.observe(mover, digits)) for mover in range(self.movers))

    def slips(self, digits: Sequence[Code]) -> Iterator[tuple[Code, Code]]:
        """For each mistake, whether it is possible and its increment."""
        return iter(())

    def _outcomes(
        self, options: Callable[..., list[tuple[int, Rational, Weight]]], code: int, most: Any
    ) -> dict[int, tuple[Rational, Weight]]:
        """The resistance and weight of each next state. Without `most`, resistances are left at 0."""
        bound = most
        if most and self.has_slips:  # resistances are whole, so one list of options serves many bounds
            most = math.floor(most)
            bound = 1 << most.bit_length()
        draws = [options(mover, seen, bound) for mover, seen in self.observations(self.digits(code))]
        partial: dict[int, tuple[Rational, Weight]] = {self.kept(code): (0, None)}
        for draw in draws if self.together else [list(chain(*draws))]:
            refuse_large("outcomes of one period", math.log10(len(partial) * len(draw) or 1), MAX_OUTCOMES)
            joined: dict[int, tuple[Rational, Weight]] = {}
            for (part, (r, before)), (increment, s, own) in product(partial.items(), draw):
                if most is None or r + s <= most:
                    weight, other = own if before is None else before * own, joined.get(part + increment)
                    joined[part + increment] = (min(r + s, other[0]), other[1] + weight) if other else (r + s, weight)
            partial = joined
        return partial

    def _weighed(self, weigh: Weigh) -> Callable[..., list[tuple[int, Rational, Weight]]]:
        @cache
        def options(mover: int, seen: int, most: Rational | None) -> list[tuple[int, Rational, Weight]]:
            found = ((more, 0 if most is None else p.resistance, p) for p, more in self.options(mover, seen, most))
            return [(more, r, weigh(p)) for more, r, p in found if most is None or r <= most]

        return options

    def weighted(self, weigh: Weigh) -> Callable[..., dict[int, Weight]]:
        options = self._weighed(weigh)

        def steps(code: int, most: Rational | None = None) -> dict[int, Weight]:
            return {
                after: weight for after, (_, weight) in self._outcomes(options, code, most).items() if after != code
            }

        return steps

    def resistance(self, source: int, target: int, most: Rational) -> Rational | None:
        return self._outcomes(self._weighed(lambda _: 1), source, most).get(target, (None,))[0]

    @cached_property
    def _named(self) -> dict[str, int]:
        return {self.name_of(code): code for code in self.starts}

    def state_named(self, name: str) -> int | None:
        return self._named.get(name)
