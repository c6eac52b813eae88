"""Rules whose state is a row of digits, which some movers revise by independent draws.

`digits`, `observe`, `kept` and `slips` are plain arithmetic, with no branch on a state. So the checker runs them on one
state, and the engine on an array of all states.
"""

import math
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, starmap
from typing import Generic, TypeVar

from verify.base.errors import LimitError, require
from verify.exact.rationals import Rational, scale
from verify.kernel.certificate import fields, strings
from verify.kernel.rules.parameters import Typed
from verify.kernel.rules.process import Draw as Draw
from verify.kernel.rules.process import GameRule, Weigh, Weight, read_scaled

MAX_STATES = 5_000_000
MAX_EDGES = 70_000_000
MAX_STEPS_OF_A_STATE = 5_000_000
MAX_REMEMBERED = 1_000_000  # steps

Code = int  # a number that depends on the state, for which the engine passes an array
Seen = TypeVar("Seen", bound=Hashable)  # all on which a mover's draw depends


def digits_of(code: Code, places: Sequence[int]) -> list[Code]:
    result = []
    for place in places:
        result.append(code // place)
        code = code - result[-1] * place
    return result


def refuse_large(what: str, log_count: float, limit: int) -> None:
    """`log_count` is to base 10, since a count may be too large to work out."""
    if log_count > math.log10(limit):
        count = f"{10**log_count:,.0f}" if log_count < 12 else f"about 10^{log_count:,.0f}"
        raise LimitError(f"the chain is too large: {count} {what}, and the limit is {limit:,}")


class Revising(GameRule[int], Typed, Generic[Seen]):
    """The next state is `kept` plus the increments that are drawn: by all movers if `together`, or else by one.

    With `has_slips`, every outcome of a period is an outcome of no resistance followed by single `slips` that cost 1
    each, and as few of them as its resistance. That spares listing the joint mistakes.
    """

    places: Sequence[int]  # the value of each digit of a state, the largest first
    together: bool = True
    has_slips: bool = False

    def check_size(self) -> None:
        """Raises LimitError if the chain is too large to list. Making the rule lists nothing."""

    def digits(self, code: Code) -> list[Code]:
        return digits_of(code, self.places)

    def kept(self, code: Code) -> Code:
        return code

    @abstractmethod
    def options(self, mover: int, seen: Seen, most: Rational | None) -> Iterable[tuple[Draw, int]]:
        """Each chance with its increment. Those dearer than `most` may be left out."""

    def prices(self, mover: int, seen: Seen, most: Rational | None) -> Iterable[tuple[int, Rational]]:
        """The increment and resistance of each of the `options`."""
        return ((more, p.resistance or 0) for p, more in self.options(mover, seen, most))

    @abstractmethod
    def observations(self, digits: Sequence[int]) -> Iterable[tuple[int, Seen]]:
        """Each mover of one state, with what it sees."""

    def slips(self, digits: Sequence[Code]) -> Iterator[tuple[Code, Code]]:
        """For each mistake, whether it is possible and its increment."""
        return iter(())

    def weighted(self, weigh: Weigh[Weight]) -> Callable[..., dict[int, Weight]]:
        from verify.kernel.rules.periods import Periods  # which potentials do not need

        return Periods(self, weigh).steps

    def listing(self, witness: Mapping[str, object], factor: int) -> "_Listing[Seen]":
        self.check_size()
        return _Listing(self, factor)

    @cached_property
    def _named(self) -> dict[str, int]:
        return {self.name_of(code): code for code in self.starts}

    def after(self, state: int, period: object) -> tuple[int, Rational] | None:
        from verify.kernel.rules.periods import Periods

        name, most = strings(fields(period, "a period", "state", "resistance"), "a period")
        outcomes, target = Periods(self, lambda _: 1).outcomes(state, read_scaled(most)), self._named.get(name, -1)
        return (target, outcomes[target][0]) if target in outcomes else None


class _Listing(Generic[Seen]):
    """Every state, in rising order. A rule with slips then lists each again, as an outcome in the making."""

    def __init__(self, rule: Revising[Seen], factor: int) -> None:
        self.rule, self.factor, self.size = rule, factor, len(rule.starts)
        self.layers = 2 if rule.has_slips else 1
        self.starts = self.size * self.layers
        self.codes: Sequence[int] = range(self.starts)
        self._target = {state: k for k, state in enumerate(rule.starts, self.starts - self.size)}
        self._options = lru_cache(1 << 16)(self._find_options)
        self.steps = lru_cache(MAX_REMEMBERED // self.size)(self._find_steps)  # paths ask again

    def state(self, number: int) -> int:
        require(number < self.size, "a root must be a state")
        return self.rule.starts[number]

    def _find_options(self, mover: int, seen: Seen) -> list[tuple[int, Rational]]:
        most = 0 if self.rule.has_slips else None
        options = self.rule.prices(mover, seen, most)  # a formula among them may be 0 in this case only
        return [(more, scale(r or 0, self.factor)) for more, r in options if most is None or r == 0]

    def _find_steps(self, number: int) -> set[tuple[int, Rational]]:
        rule, state = self.rule, self.rule.starts[number % self.size]
        digits = rule.digits(state)
        if number >= self.size:
            slips = ((self._target[state + more], self.factor) for possible, more in rule.slips(digits) if possible)
            return {(number - self.size, 0), *slips}
        draws = list(starmap(self._options, rule.observations(digits)))
        outcomes: set[tuple[int, Rational]] = {(rule.kept(state), 0)}
        for draw in draws if rule.together else [list(chain(*draws))]:
            require(len(outcomes) * len(draw) <= MAX_STEPS_OF_A_STATE, "the chain is too large to check")
            outcomes = {(part + more, r + s) for part, r in outcomes for more, s in draw}
            if len(outcomes) > 2 * self.size:  # then many are dearer ways to the same state
                outcomes = set(dict(sorted(outcomes, reverse=True)).items())
        return {(self._target[after], resistance) for after, resistance in outcomes}
