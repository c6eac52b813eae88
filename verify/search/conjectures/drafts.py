"""Small whole payoffs that are mended, not thrown away, until they have the properties asked for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import ceil, prod
from typing import cast

from verify.exact.rationals import Rational
from verify.games.game import Game
from verify.games.interdependence import isolated_group
from verify.games.normal_form import nest
from verify.search.conjectures.choices import Choices
from verify.search.conjectures.family import Family, Shape, equilibria

# The greatest payoff before scaling. Few values make ties, and many make games without coincidences.
TOPS = (4, 1, 2, 2, 3, 3, 6, 9, 30, 1000)
_fraction = lru_cache(1 << 10)(Fraction)  # most payoffs are the same few whole numbers


def game_of(shape: Shape, tables: Iterable[Sequence[Rational]]) -> Game:
    frame = layout(shape, False)[0]
    game = frame.with_tables(map(_fraction, table) for table in tables)
    # They are worked out once. The lists are copied, since a claim may sort or shuffle its game's.
    game.profiles, game.strides, game.labels = frame.profiles.copy(), frame.strides.copy(), frame.labels
    return cast(Game, game)


@lru_cache(maxsize=64)
def layout(shape: Shape, symmetric: bool) -> tuple[Game, list[list[int]]]:
    """A game of this shape, and by player and position the payoff's cell. A symmetric game's players share cells."""
    size = prod(shape)
    frame = Game([nest([0] * size, shape)] * len(shape))
    if symmetric:
        return frame, [list(range(size)), [frame.position(profile[::-1]) for profile in frame.profiles]]
    return frame, [list(range(player * size, (player + 1) * size)) for player in range(len(shape))]


def _kept_actions(choices: Choices, shape: Shape, allowed: Collection[Shape]) -> list[list[int]]:
    """Now and then an action is dropped. That gives Hypothesis one choice by which to shrink and keep the rest."""
    kept, players = [list(range(count)) for count in shape], range(len(shape))
    for group in [players] if all(len(set(own)) == 1 for own in allowed) else [[player] for player in players]:
        for action in reversed(range(shape[group[0]])):
            fewer = [[a for a in own if a != action or player not in group] for player, own in enumerate(kept)]
            if not choices.below(16) and tuple(map(len, fewer)) in allowed:
                kept = fewer
    return kept


class Draft:
    """`values` holds each cell's payoff, at first a small whole number. The shape may shrink to one of `smaller`."""

    def __init__(self, choices: Choices, shape: Shape, symmetric: bool, smaller: Collection[Shape] = ()) -> None:
        top, (frame, cells) = choices.pick(TOPS), layout(shape, symmetric)
        self.values: list[Rational] = [choices.below(top + 1) for _ in range(max(cells[-1]) + 1)]
        if len(smaller) > 1:
            kept = _kept_actions(choices, shape, smaller)
            shape, positions = tuple(map(len, kept)), list(map(frame.position, product(*kept)))
            self.values = [self.values[own[k]] for own in (cells[:1] if symmetric else cells) for k in positions]
        self.choices, self.shape, self.symmetric = choices, shape, symmetric
        self.frame, self.cells = layout(shape, symmetric)
        self.players, self.movers = range(len(shape)), [player for player, count in enumerate(shape) if count > 1]
        self.positions = range(len(self.cells[0]))
        self._pinned: set[int] = set()  # cells whose tie must last
        self._nudge = Fraction(1)

    def tables(self) -> list[list[Rational]]:
        return [[self.values[cell] for cell in own] for own in self.cells]

    def line(self, player: int, position: int) -> range:
        """The positions that the player can move to."""
        stride = self.frame.strides[player]
        first = position - self.frame.profiles[position][player] * stride
        return range(first, first + stride * self.shape[player], stride)

    def _beside(self, value: Rational, direction: int) -> Rational:
        """A new value so near to this one that none lies between."""
        self._nudge /= 4
        return value + direction * self._nudge

    def make_best(self, player: int, position: int) -> None:
        """Make the player's action at this position their only best reply."""
        own = self.cells[player][position]
        rivals = [self.cells[player][k] for k in self.line(player, position) if k != position]
        rivals = [cell for cell in rivals if self.values[cell] >= self.values[own]]
        if own in self._pinned:
            for cell in rivals:
                self.values[cell] = self._beside(self.values[own], -1)
        elif rivals:
            self.values[own] = self._beside(max(self.values[cell] for cell in rivals), 1)

    def flatten(self) -> list[int]:
        """Somewhere, let one player's choice matter to nobody else. Returns the cells that now tie."""
        mover, position = self.choices.pick(self.movers), self.choices.pick(self.positions)
        tied = []
        for player in self.players:
            for k in self.line(mover, position) if player != mover else ():
                self.values[self.cells[player][k]] = self.values[self.cells[player][position]]
                tied.append(self.cells[player][k])
        return tied

    def duplicate(self) -> None:
        """Give one action the payoffs of another, for its player alone or for everyone."""
        mover = self.choices.pick(self.movers)
        source, target = self.choices.shuffled(range(self.shape[mover]))[:2]
        for player in self.choices.pick([[mover], self.players]):
            for position, profile in enumerate(self.frame.profiles):
                if profile[mover] == target:
                    original = self.line(mover, position)[source]
                    self.values[self.cells[player][position]] = self.values[self.cells[player][original]]

    def align(self) -> None:
        """Give the others the first player's interests, or the opposite."""
        first = self.tables()[0]
        wanted = self.choices.pick([first, [max(first) - u for u in first]])
        for own in self.cells[1:]:
            for cell, value in zip(own, wanted, strict=True):
                self.values[cell] = value

    def _break_ties(self) -> None:
        self._nudge /= len(self.positions)
        for own in self.cells[:1] if self.symmetric else self.cells:
            tied = defaultdict(list)
            for cell in own:
                tied[self.values[cell]].append(cell)
            for cells in tied.values():
                for rank, cell in enumerate(self.choices.shuffled(cells)):
                    self.values[cell] += rank * self._nudge

    def _chase(self, position: int) -> None:
        """Give two players best replies that never meet, while the others play as at `position`."""
        if self.symmetric:
            order = self.choices.shuffled(range(self.shape[0]))
            length = self.choices.pick(range(3, len(order) + 1))
            for k, action in enumerate(order):
                reply = order[(k + 1) % length if k < length else self.choices.below(k)]
                self.make_best(0, self.frame.position((reply, action)))
            return
        # The same two throughout, so that mending one place never undoes another.
        first, second = self.movers[:2]
        columns = self.line(second, self.line(first, position)[0])
        replies = [self.choices.below(self.shape[first]) for _ in columns]
        if len(set(replies)) == 1:
            replies[-1] = (replies[-1] + 1) % self.shape[first]
        best = [self.line(first, column)[reply] for column, reply in zip(columns, replies, strict=True)]
        for k in best:
            self.make_best(first, k)
        for row in self.line(first, position):
            self.make_best(second, self.choices.pick([k for k in self.line(second, row) if k not in best]))

    def _connect(self, kept: int | None) -> None:
        """Break ties until the game is interdependent, only by lowering payoffs, which keeps an equilibrium `kept`."""
        spared = set() if kept is None else {own[kept] for own in self.cells}
        while isolated := isolated_group(self.frame, self.tables()):
            group = [player - 1 for player in isolated["players"]]
            outsider = self.choices.pick([player for player in self.players if player not in group])
            line = self.line(self.choices.pick(group), self.frame.position([a - 1 for a in isolated["profile"]]))
            cell = self.choices.pick([own for k in line if (own := self.cells[outsider][k]) not in spared])
            self.values[cell] = self._beside(self.values[cell], -1)

    def mend(self, family: Family) -> None:
        """No step undoes an earlier one: pinned ties stay, and breaking a tie keeps each strict inequality."""
        if family.generic:
            self._break_ties()
        elif family.interdependent is False and len(self.movers) == len(self.shape):
            self._pinned.update(self.flatten())
        elif family.generic is False:
            self._pin_a_tie(family)
        kept = None
        if family.has_pure_nash:
            kept = self.choices.pick(equilibria(self.frame, self.tables()) or self.positions)
            for player in self.players if kept not in equilibria(self.frame, self.tables()) else ():
                self.make_best(player, kept)
        while family.has_pure_nash is False and (found := equilibria(self.frame, self.tables())):
            self._chase(found[0])
        if family.interdependent:
            self._connect(kept)

    def _pin_a_tie(self, family: Family) -> None:
        # Profiles that differ in two players' actions can tie without constraining best replies or interdependence.
        position = self.choices.pick(self.positions)
        other = position
        for player in self.movers[:2]:
            other = self.choices.pick([k for k in self.line(player, other) if k != other])
        own = self.choices.pick(self.cells)
        self.values[own[other]] = self.values[own[position]]
        self._pinned = {own[position], own[other]}

    def whole(self) -> list[list[int]]:
        """The tables in whole numbers from 0 up, with the same order and as nearly the same gaps as that allows."""
        image, last = {}, -1
        for value in sorted(set(self.values)):
            image[value] = last = max(ceil(value), last + 1)
        return [[image[self.values[cell]] for cell in own] for own in self.cells]
