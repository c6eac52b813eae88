"""A set of games to search: shapes, and properties that each game must have or lack."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

from verify.base.arguments import switch
from verify.base.errors import InputError, brief
from verify.exact.rationals import Rational
from verify.games import incentives
from verify.games.arrays import check_size
from verify.games.game import Game
from verify.games.interdependence import isolated_group
from verify.games.normal_form import spell_shape

Shape = tuple[int, ...]

# Smallest first. A shape that is repeated comes up more often.
DEFAULT_SHAPES: tuple[Shape, ...] = ((2, 2), (2, 2), (2, 2), (2, 3), (2, 3), (3, 2), (3, 3), (3, 3), (2, 2, 2))
DEFAULT_SQUARES: tuple[Shape, ...] = ((2, 2), (2, 2), (3, 3), (3, 3), (4, 4))
PROPERTIES = ("interdependent", "generic", "has_pure_nash")


def read_shapes(shape: object) -> tuple[Shape, ...]:
    """From "2x3" or (2, 3), or several of those in a list or with commas between."""
    result = []
    for own in shape if isinstance(shape, list | tuple) and shape and not isinstance(shape[0], Integral) else [shape]:
        if isinstance(own, str):
            parts = [re.split("[xX×]", part) for part in "".join(own.split()).split(",")]
            found = [[int(k) if re.fullmatch("[0-9]{1,9}", k) else 0 for k in part] for part in parts]
            if len(found) > 1 and all(len(counts) == 1 for counts in found):
                meant = brief("x".join(part[0] for part in parts))
                raise InputError(f"commas part shapes, so {brief(own)} would be games of one player; write {meant}")
        else:
            found = [list(own) if isinstance(own, list | tuple) else []]
        for counts in found:
            if not counts or not all(isinstance(count, Integral) and int(count) > 0 for count in counts):
                raise InputError(f"a shape is each player's number of actions, such as 2x3, not {brief(repr(own))}")
            result.append(tuple(map(int, counts)))
            check_size(result[-1])
    return tuple(result)


@dataclass(frozen=True)
class Family:
    """A property that is None is left free. Generic means that no player has the same payoff at two profiles."""

    shapes: tuple[Shape, ...]
    symmetric: bool = False
    interdependent: bool | None = None
    generic: bool | None = None
    has_pure_nash: bool | None = None

    def obstacle(self, shape: Shape) -> str | None:
        """Why no game of this shape belongs, if none does."""
        movers = sum(count > 1 for count in shape)
        if self.symmetric and (len(shape) != 2 or shape[0] != shape[1]):
            return "a symmetric game has two players with the same number of actions"
        if self.interdependent and len(shape) > max(movers, 1):
            return "a player with one action can affect nobody, so it is not interdependent"
        if self.interdependent is False and (len(shape) == 1 or (self.generic and movers == len(shape))):
            return f"{'with one player' if len(shape) == 1 else 'if it is generic'}, it is interdependent"
        if self.generic is False and not movers:
            return "it has one profile, so it is generic"
        if self.has_pure_nash is False and (movers < 2 or (self.symmetric and shape[0] < 3)):
            return f"every such {'symmetric ' * self.symmetric}game has a pure equilibrium"
        return None

    def admits(self, game: Game) -> bool:
        tables = game.scaled[0]
        return (
            game.shape in self.shapes
            and (not self.symmetric or tables[1] == [tables[0][game.position(a[::-1])] for a in game.profiles])
            and (self.generic is None or self.generic == all(len(set(own)) == len(own) for own in tables))
            and (self.interdependent is None or self.interdependent == (isolated_group(game, tables) is None))
            and (self.has_pure_nash is None or self.has_pure_nash == bool(equilibria(game, tables)))
        )

    def describe(self, shapes: Sequence[Shape]) -> str:
        """Such as "interdependent 2x2 and 2x3 games without a pure equilibrium"."""
        words = ["symmetric"] * self.symmetric
        words += [
            f"{'' if own else 'non-'}{name}" for name in PROPERTIES[:2] if (own := getattr(self, name)) is not None
        ]
        names = (spell_shape(own) if own[1:] else f"one-player {own[0]}-action" for own in shapes)
        *others, last = dict.fromkeys(names)
        words += [f"{', '.join(others)} and {last}" if others else last, "games"]
        if self.has_pure_nash is not None:
            words.append(f"{'with' if self.has_pure_nash else 'without'} a pure equilibrium")
        return " ".join(words)


def equilibria(game: Game, tables: incentives.Tables[Rational]) -> list[int]:
    """The positions of the pure equilibria, for payoffs `tables` in a game of this shape."""
    gains = incentives.instability(incentives.gains(tables, game.shape, game.strides))
    return [position for position, gain in enumerate(gains) if not gain]


def family(shape: object = None, symmetric: bool = False, **properties: bool | None) -> Family:
    """Refuses a shape that has no such game. Without `shape`, it takes those of the small shapes that have one."""
    for name, value in {"symmetric": symmetric, **properties}.items():
        switch(name, value)
    free = Family((), bool(symmetric), **properties)
    shapes = (DEFAULT_SQUARES if symmetric else DEFAULT_SHAPES) if shape is None else read_shapes(shape)
    possible = tuple(own for own in shapes if not free.obstacle(own))
    if not possible or (shape is not None and possible != shapes):
        first = next(own for own in shapes if own not in possible)
        raise InputError(f"there are no {free.describe([first])}: {free.obstacle(first)}")
    return Family(possible, bool(symmetric), **properties)
