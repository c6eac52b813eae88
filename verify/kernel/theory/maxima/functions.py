"""A game's exact potential, which changes by just what a player gains by moving alone, or a cycle that forbids one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations, count, takewhile
from math import comb, prod
from typing import NoReturn, cast

from verify.base.errors import brief
from verify.exact.rationals import Rational, divide, spell
from verify.games.counts import Counts, compositions, count_compositions
from verify.games.group import Group
from verify.games.normal_form import NormalForm
from verify.kernel.theory.maxima.forms import alike, is_pairwise, saturates, spread
from verify.kernel.theory.theorem import Unmet

MAX_PAYOFFS = 500_000  # of a group, that are worked out
MAX_PATTERNS = 200_000  # the counts up to a cap that are tried, times the size of the group over 10
MAX_MAXIMISERS = 100_000
MAX_LISTED = 10_000_000  # the actions in all the maximisers, where players are told apart

Row = tuple[int, ...]


def too_many() -> NoReturn:
    raise Unmet("the potential is greatest at too many states to list")


def listed(rows: Iterator[Row]) -> list[Row]:
    result = []
    for row in rows:
        result.append(row)
        if len(result) > MAX_MAXIMISERS or len(result) * len(row) > MAX_LISTED:
            too_many()
    return result


def moved(counts: Counts, source: int | None, target: int | None) -> Counts:
    """With one player less on `source`, and one more on `target`."""
    return tuple(n - (action == source) + (action == target) for action, n in enumerate(counts))


def _refuse(corners: Iterable[str], total: Rational, unit: int, note: str = "") -> NoReturn:
    cycle = " to ".join(map(brief, corners))
    raise Unmet(f"there is no potential: from {cycle} and back, the movers' gains{note} sum to {spell(total, unit)}")


def of_roles(game: NormalForm, weights: Sequence[int]) -> list[Rational]:
    """By position, in the units of `game.scaled`, and with each player's payoffs multiplied by its weight."""
    (tables, unit), values = game.scaled, list[Rational]()
    for here, profile in enumerate(game.profiles):
        # Each player may have come from its first action. Those moves join all the profiles of each line.
        moves = zip(profile, game.strides, tables, weights, strict=True)
        ways = [
            (before := here - a * stride, values[before] + w * (u[here] - u[before])) for a, stride, u, w in moves if a
        ]
        values.append(ways[0][1] if ways else 0)
        for before, value in ways[1:]:
            if value != values[here]:
                corners = (before + ways[0][0] - here, before, here, ways[0][0])
                note = ", each times the size of its population in lowest terms," if max(weights) > 1 else ""
                _refuse((game.name(game.profiles[k]) for k in corners), value - values[here], unit, note)
    return values


class Symmetric:
    """The potential of a meeting of `size` players, by their counts, times `unit`. It is 0 at the first action.

    With a `cap`, payoffs do not tell counts from it on apart, so that a few counts stand for all.
    """

    def __init__(self, game: NormalForm) -> None:
        self.labels, self.width, self.size, self.unit, self.cap = game.labels[0], game.shape[0], 2, 1, 0
        self.earns: Callable[[Counts], Sequence[Rational]]
        if isinstance(game, Group) and game.size > 2:
            self._read_group(game)
        else:
            (table, _), self.unit = game.scaled
            self.earns = lambda others: table[others.index(1) :: self.width]
        self._values: dict[Counts, Rational] = {(self.size, *[0] * (self.width - 1)): 0}
        for others in self._counts(self.size - 2, self.cap):
            for a, b in combinations(range(1, self.width), 2):
                first, second, third = (self.earns(moved(others, None, own)) for own in (0, a, b))
                if (total := first[a] + second[b] - second[0] - third[a] + third[0] - first[b]) != 0:
                    corners = (moved(moved(others, None, x), None, y) for x, y in ((0, 0), (0, a), (a, b), (0, b)))
                    _refuse(map(self.name, corners), total, self.unit)

    def _read_group(self, game: Group) -> None:
        earns, others, width = cast(Callable[[Counts], Sequence[Rational]], game.earns), game.size - 1, self.width
        if is_pairwise(game):
            self.earns = cache(lambda one: [divide(u, others) for u in earns(tuple(n * others for n in one))])
            return
        self.size, self.earns = game.size, earns
        caps = takewhile(lambda cap: cap < 4 and (cap + 2) ** width * game.size <= 10 * MAX_PATTERNS, count(1))
        self.cap = next((cap for cap in caps if saturates(game, cap)), 0)
        if self.cap:
            self.earns = lambda counts: earns(alike(counts, self.cap))
        elif count_compositions(others, width) * width > MAX_PAYOFFS:
            raise Unmet(f"the group has more than the limit of {MAX_PAYOFFS:,} payoffs to compare")

    def _counts(self, total: int, cap: int) -> Iterable[Counts]:
        return spread(total, self.width, cap) if self.cap else compositions(total, self.width)

    def name(self, counts: Counts) -> str:
        if self.size == 2:
            return ",".join(label for label, n in zip(self.labels, counts, strict=True) for _ in range(n))
        return " + ".join(f"{n} on {label}" for label, n in zip(self.labels, counts, strict=True) if n)

    def at(self, counts: Counts) -> Rational:
        path = []
        while counts not in self._values:
            action = max(a for a, n in enumerate(counts) if n)
            path.append((counts, action))
            counts = moved(counts, action, 0)
        value = self._values[counts]
        for counts, action in reversed(path):
            payoffs = self.earns(moved(counts, action, None))
            value = self._values[counts] = value + payoffs[action] - payoffs[0]
        return value

    @cached_property
    def values(self) -> dict[Counts, Rational]:
        """With a cap, at the corners of the cells on which it is affine. Otherwise everywhere."""
        return {counts: self.at(counts) for counts in sorted(self._counts(self.size, self.cap + 1), reverse=True)}

    @cached_property
    def top(self) -> Rational:
        return max(self.values.values())

    @cached_property
    def pairs(self) -> list[list[Rational]]:
        """The potential of a meeting of two, by their actions. It is empty for a larger meeting."""
        lone = [moved((0,) * self.width, None, a) for a in range(self.width) if self.size == 2]
        return [[self.at(moved(own, None, b)) for b in range(self.width)] for own in lone]

    @cached_property
    def losses(self) -> list[tuple[list[tuple[int, int]], Rational]]:
        """Each meeting that falls short of the top, as its actions with their counts, and by how much."""
        if self.cap and count_compositions(self.size, self.width) * self.width > MAX_PAYOFFS:
            raise Unmet("not every group can be at its best at once, and the groups are too large for a search")
        every = ((counts, self.top - self.at(counts)) for counts in compositions(self.size, self.width))
        return [([own for own in enumerate(counts) if own[1]], loss) for counts, loss in every if loss != 0]

    def shortfall(self, counts: Counts) -> Rational:
        """Of all the meetings among so many players."""
        return sum(loss * prod(comb(counts[a], n) for a, n in meeting) for meeting, loss in self.losses)

    def best(self) -> set[Counts]:
        found = [counts for counts, value in self.values.items() if value == self.top]
        known = set(found)
        for counts in found if self.cap else ():  # which grows, over the faces between the best corners
            for a in (a for a, n in enumerate(counts) if n):
                payoffs = self.earns(moved(counts, a, None))
                found += (new := {moved(counts, a, b) for b, u in enumerate(payoffs) if u == payoffs[a]} - known)
                known |= new
            if len(found) > MAX_MAXIMISERS:
                too_many()
        return known
