"""The counts at which every meeting of the populations has the greatest potential of a meeting."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, product
from math import prod
from operator import gt, lt

from verify.games.counts import Counts, compositions, count_compositions
from verify.kernel.theory.maxima.functions import MAX_MAXIMISERS, moved, too_many

MAX_WORK = 20_000_000  # terms that are added up


def _filled(least: Counts, size: int, seats: int) -> list[Counts]:
    """One population's counts that become `least` when each is lowered to `seats`."""
    full, left = [a for a, n in enumerate(least) if n == seats], size - sum(least)
    if not full or not left:
        return [] if left else [least]
    if count_compositions(left, len(full)) > MAX_MAXIMISERS:
        too_many()
    extras = (dict(zip(full, own, strict=True)) for own in compositions(left, len(full)))
    return [tuple(n + extra.get(a, 0) for a, n in enumerate(least)) for extra in extras]


def flawless(best: set[Counts], spans: Sequence[range], sizes: Sequence[int], seats: int) -> list[Counts]:
    """The states in which every possible meeting is among the `best`. Each population has so many `seats` in one.

    No meeting tells counts above `seats` apart. Up to there, a state is flawless if it is so without any one player.
    """
    states: list[Counts] = []
    level, work = best, 0

    def actions(counts: Counts, side: Callable[[int, int], bool], bounds: Sequence[int]) -> Iterator[int]:
        """Those of the populations whose number of players is on that side of their bound."""
        return chain(*(own for own, k in zip(spans, bounds, strict=True) if side(sum(counts[a] for a in own), k)))

    while level:
        larger = set()
        for counts in level:
            parts = [_filled(counts[own.start : own.stop], k, seats) for own, k in zip(spans, sizes, strict=True)]
            if len(states) + prod(map(len, parts)) > MAX_MAXIMISERS or (work := work + len(counts) ** 2) > MAX_WORK:
                too_many()
            states += (tuple(chain(*own)) for own in product(*parts))
            larger |= {moved(counts, None, a) for a in actions(counts, lt, sizes) if counts[a] < seats}
        spare = [seats] * len(spans)
        level = {own for own in larger if all(moved(own, a, None) in level for a in actions(own, gt, spare) if own[a])}
    return states
