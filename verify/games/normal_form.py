"""A finite game as the mathematics sees it: actions, and a table of exact payoffs for each player."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from itertools import chain, product
from math import prod
from operator import mul
from typing import TypedDict, cast

from verify.base.errors import InputError, brief
from verify.exact.rationals import Rational, over_common_denominator, scale, spell
from verify.exact.values import Value, as_text, free_symbols

Profile = tuple[int, ...]


class Saved(TypedDict, total=False):
    title: str
    actions: Sequence[object]
    payoffs: list[list[object]]
    group: int
    payoff: list[object]
    fitness: list[str]
    assume: list[str]


def spell_shape(shape: Sequence[int]) -> str:
    return "x".join(map(str, shape))


def nest(flat: Sequence[object], shape: Sequence[int]) -> list[object]:
    level: list[object] = list(flat)
    for length in reversed(shape[1:]):
        level = [level[start : start + length] for start in range(0, len(level), length)]
    return level


class NormalForm:
    """`tables[i]` holds player i's payoffs flat, in the order of `profiles`, which are tuples of 0-based actions."""

    assume: tuple[str, ...] = ()
    noise = Fraction(0)  # the relative error that long decimals among the payoffs may carry

    def __init__(self, actions: Iterable[Iterable[str]], tables: Iterable[Iterable[Value]], title: str = "") -> None:
        self.title, self.actions = title, tuple(map(tuple, actions))
        self.players, self.shape = len(self.actions), tuple(map(len, self.actions))
        self.tables = tuple(map(tuple, tables))
        for player, names in enumerate(self.actions, 1):
            if not all(name.strip() for name in names):
                raise InputError(f"player {player}'s actions: a name is empty")
            if len(set(names)) < len(names):
                repeated = brief(Counter(names).most_common(1)[0][0])
                raise InputError(f"player {player}'s actions: {repeated!r} names more than one action")

    def with_tables(self, tables: Iterable[Iterable[Value]]) -> "NormalForm":
        """The same players and actions with other payoffs, which are taken as they are."""
        game: NormalForm = object.__new__(getattr(self, "listed_type", type(self)))
        vars(game).update(
            {name: getattr(self, name) for name in ("title", "shape", "players", "actions", "assume", "noise")}
        )
        game.tables = tuple(map(tuple, tables))
        return game

    def values(self) -> Iterable[Value]:
        return chain(*self.tables)

    def mapped(self, change: Callable[[Value], Value]) -> "NormalForm":
        return self.with_tables(map(change, table) for table in self.tables)

    @cached_property
    def profiles(self) -> list[Profile]:
        return list(product(*map(range, self.shape)))

    def numbered_profiles(self) -> list[list[int]]:
        """The profiles as JSON gives them, with actions numbered from 1."""
        return list(map(list, product(*(range(1, count + 1) for count in self.shape))))

    def profile_names(self) -> list[str]:
        return list(map(",".join, product(*self.labels)))

    @cached_property
    def labels(self) -> tuple[tuple[str, ...], ...]:
        """The actions in profiles' names. They are in quotes where two profiles or histories would look alike."""
        for mark, lists in (",", self.actions), (";", self.actions[-1:] + self.actions[:1]):
            if mark in "".join(chain(*lists)) and len(set(map(mark.join, product(*lists)))) < prod(map(len, lists)):
                return tuple(tuple(map(_quoted, names)) for names in self.actions)
        return self.actions

    @cached_property
    def strides(self) -> list[int]:
        """How far the position in a table moves when a player takes their next action."""
        return [prod(self.shape[player + 1 :]) for player in range(self.players)]

    @cached_property
    def symbols(self) -> set[str]:
        return set() if self.is_rational else free_symbols(chain(*self.tables))

    @cached_property
    def is_rational(self) -> bool:
        return set(map(type, chain(*self.tables))) == {Fraction}

    @cached_property
    def scaled(self) -> tuple[list[list[Rational]], int]:
        """The tables as numerators, and their common denominator, which is 1 unless the game is rational."""
        tables = cast("Sequence[Sequence[Rational]]", self.tables)
        return over_common_denominator(tables) if self.is_rational else ([[scale(u, 1) for u in t] for t in tables], 1)

    def position(self, profile: Sequence[int]) -> int:
        return sum(map(mul, profile, self.strides))

    def name(self, profile: Sequence[int]) -> str:
        return ",".join(map(tuple.__getitem__, self.labels, profile))

    def place(self, player: int, position: int) -> str:
        return f"player {player + 1}'s payoff at {brief(self.name(self.profiles[position]))}"

    def stated(self) -> Saved:
        """The game as a certificate holds it."""
        payoffs = [nest(list(map(as_text, table)), self.shape) for table in self.tables]
        saved = Saved(title=self.title, actions=list(map(list, self.actions)), payoffs=payoffs)
        return {**saved, "assume": list(self.assume)} if self.assume else saved

    def fingerprint(self) -> str:
        """A digest of the payoffs' normal forms, by which to tell that a certificate is about a large game."""
        payoffs = [nest(list(map(spell, table)), self.shape) for table in self.tables]
        return sha256(json.dumps(payoffs).encode()).hexdigest()[:32]


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if set(name) & set(',;"') else name
