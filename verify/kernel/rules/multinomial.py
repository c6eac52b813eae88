"""The probabilities of a crowd of players who draw alike, and all at once."""

import math
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

from verify.exact.rationals import Rational
from verify.kernel.rules.process import Draw
from verify.kernel.rules.spreads import spreads

if TYPE_CHECKING:
    from flint import arb

    from verify.kernel.rules.epsilon import Epsilon


class _Multinomial(NamedTuple):
    """The probability that independent players, each with these probabilities, come to these counts."""

    chances: Sequence[Draw]
    counts: Sequence[int]
    resistance: Rational

    def _ways(self) -> int:
        return math.prod(math.comb(sum(self.counts[k:]), count) for k, count in enumerate(self.counts))

    @property
    def leading(self) -> tuple[Rational, Rational]:
        return self.resistance, self._ways() * math.prod(map(pow, (p.leading[1] for p in self.chances), self.counts))

    def at(self, epsilon: "Epsilon") -> "arb":
        return reduce(mul, map(pow, (p.at(epsilon) for p in self.chances), self.counts)) * self._ways()


def crowd_options(
    chances: Sequence[Draw], count: int, worths: Sequence[int], most: Rational | None
) -> Iterable[tuple[Draw, int]]:
    """As `chances.options`, from one player's chance of each action."""
    ways = spreads([p.resistance or 0 for p in chances], count, most)
    return ((_Multinomial(chances, tuple(own), cost), sum(map(mul, own, worths))) for own, cost in ways)
