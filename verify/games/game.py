"""The one game type."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from fractions import Fraction
from functools import cached_property, partial
from hashlib import sha256
from itertools import chain, product
from math import prod
from typing import Annotated, Any, Self, TypedDict, Unpack

from verify.base.errors import InputError, at, brief
from verify.base.options import Option
from verify.exact.expressions import split_at_commas
from verify.exact.rationals import Rational, over_common_denominator
from verify.exact.settings import Settings, read_settings
from verify.exact.values import Value, as_text, free_symbols, is_false, symbols_related
from verify.games.arrays import check_size, flatten, nest, rows_of, shape_of, spell_shape
from verify.games.entries import read_payoffs, rescaled

Profile = tuple[int, ...]


class Options(TypedDict, total=False):
    """How payoffs are read. They apply in this order."""

    set: Annotated[Mapping[str, object] | None, Option("Give a symbol a value.", "SYMBOL=V", dict)]
    assume: Annotated[str | Sequence[str] | None, Option('Restrict symbols, as in "a > d".', "RELATION", list)]
    round: Annotated[int | None, Option("Round payoffs to this many decimal places first.", "DIGITS", int)]
    costs: Annotated[bool, Option("The numbers are costs: negate them.", kind=bool)]
    rescale: Annotated[str | Sequence[object] | None, Option("Map all payoffs onto this range together.", "LO,HI")]


class Game:
    """A finite game with exact payoffs.

    `payoffs[i]` is player i's array, indexed by player 1's action, then player 2's, and so on. Entries are numbers,
    expressions in text, or sympy expressions.

    `tables[i]` holds the same payoffs flat, in the order of `profiles`, which are tuples of 0-based actions.
    """

    def __init__(self, payoffs: Any, actions: Any = None, title: str = "", **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise InputError(f"unknown option {min(unknown)}; there are {', '.join(Options.__annotations__)}")
        if not isinstance(title, str):
            raise InputError(f"the title must be text, not {brief(repr(title))}")
        arrays = rows_of(payoffs)
        if not arrays:
            raise InputError("the payoffs must be a list with one array for each player, but it is empty or no list")
        self.title = title
        self.shape = shape_of(arrays[0], "player 1's array")
        self.players = len(arrays)
        check_size(self.shape)
        if len(self.shape) != self.players:
            raise InputError(
                f"there are {self.players} payoff arrays, one for each player, so each needs {self.players} dimensions,"
                f" but the first has the shape {spell_shape(self.shape) or 'of a number'}."
                ' For a symmetric game give "matrix", or call Game.symmetric.'
            )
        self.actions = _read_actions(actions, self.shape)
        settings = read_settings(options.get("set"))
        self.assume = open_assumptions(options.get("assume"), settings)
        self.noise = Fraction(0)  # the relative error that long decimals among the payoffs may carry
        tables = []
        for player, array in enumerate(arrays):
            entries = flatten(array, self.shape, f"player {player + 1}'s array")
            table, noise = read_payoffs(entries, partial(self.place, player), settings, options.get("round"))
            tables.append([-value for value in table] if options.get("costs") else table)
            self.noise = max(self.noise, noise)
        if (bounds := options.get("rescale")) is not None:
            before, tables = tables, rescaled(tables, bounds)
            self.noise = _carried(self.noise, before, tables)
        self.tables: tuple[tuple[Value, ...], ...] = tuple(map(tuple, tables))

    @classmethod
    def symmetric(cls, matrix: Any, actions: Any = None, title: str = "", **options: Unpack[Options]) -> Self:
        """The symmetric two-player game in which `matrix` pays the row player."""
        shape = shape_of(matrix, "the matrix")
        if len(shape) != 2 or shape[0] != shape[1]:
            raise InputError(f"the matrix must be square, but its shape is {spell_shape(shape) or 'that of a number'}")
        check_size(shape)
        rows = nest(flatten(matrix, shape, "the matrix"), shape)
        names = rows_of(actions)
        if names and rows_of(names[0]) is None:
            actions = [names, names]
        return cls([rows, list(zip(*rows, strict=True))], actions, title, **options)

    @classmethod
    def from_function(
        cls, actions: Sequence[Any], payoff: Callable[[Any], Any], title: str = "", **options: Unpack[Options]
    ) -> Self:
        """The game in which `payoff(profile)` lists everyone's payoffs, for a tuple of items from `actions`."""
        choices = [rows_of(own) or () for own in rows_of(actions) or ()]
        if not choices or not all(choices):
            raise InputError("the actions must be a list with one list of actions for each player")
        shape = [len(own) for own in choices]
        check_size(shape)
        outcomes = []
        for profile in product(*choices):
            returned = payoff(profile)
            outcome = rows_of(returned)
            if outcome is None or len(outcome) != len(shape):
                raise InputError(
                    f"the payoff function returned {brief(repr(returned))} at {brief(profile)},"
                    f" but {len(shape)} payoffs are needed, one for each player"
                )
            outcomes.append(tuple(outcome))
        names = [[str(action) for action in own] for own in choices]
        return cls([nest(table, shape) for table in zip(*outcomes, strict=True)], names, title, **options)

    def adjusted(self, **options: Unpack[Options]) -> "Game":
        """This game with symbols set, or its payoffs rounded, negated or rescaled."""
        if all(
            value is None or value is False or (isinstance(value, Sized) and not len(value))
            for value in options.values()
        ):
            return self
        options["assume"] = [*self.assume, *assumptions_in(options.get("assume"))]
        game = Game(self.payoffs, self.actions, self.title, **options)
        if options.get("round") is None:
            game.noise = max(game.noise, _carried(self.noise, self.tables, game.tables))
        return game

    def with_tables(self, tables: Iterable[Iterable[Value]]) -> "Game":
        """The same players and actions with other payoffs, which are taken as they are."""
        game = object.__new__(Game)
        vars(game).update(
            {name: vars(self)[name] for name in ("title", "shape", "players", "actions", "assume", "noise")}
        )
        game.tables = tuple(map(tuple, tables))
        return game

    @property
    def payoffs(self) -> list[Any]:
        return [nest(table, self.shape) for table in self.tables]

    @cached_property
    def profiles(self) -> list[Profile]:
        return list(product(*map(range, self.shape)))

    def numbered_profiles(self) -> list[list[int]]:
        """The profiles as JSON gives them, with actions numbered from 1."""
        return list(map(list, product(*(range(1, count + 1) for count in self.shape))))

    def profile_names(self) -> list[str]:
        return list(map(",".join, product(*self.actions)))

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
        return over_common_denominator(self.tables) if self.is_rational else (list(map(list, self.tables)), 1)

    def position(self, profile: Sequence[int]) -> int:
        return sum(action * stride for action, stride in zip(profile, self.strides, strict=True))

    def name(self, profile: Sequence[int]) -> str:
        return ",".join(map(tuple.__getitem__, self.actions, profile))

    def place(self, player: int, position: int) -> str:
        return f"player {player + 1}'s payoff at {brief(self.name(self.profiles[position]))}"

    def to_json(self) -> dict[str, Any]:
        """The game as a JSON game file holds it."""
        payoffs = [nest(list(map(as_text, table)), self.shape) for table in self.tables]
        assume = {"assume": list(self.assume)} if self.assume else {}
        return {"title": self.title, "actions": list(map(list, self.actions)), "payoffs": payoffs, **assume}

    def fingerprint(self) -> str:
        """A digest of the payoffs, by which to tell that a certificate is about a game too large to print."""
        return sha256(json.dumps(self.to_json()["payoffs"]).encode()).hexdigest()[:32]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and (self.actions, self.tables) == (other.actions, other.tables)

    def __hash__(self) -> int:
        return hash((self.actions, self.tables))

    def __repr__(self) -> str:
        if prod(self.shape) > 1000:
            return f"<Game {self.title!r}, {spell_shape(self.shape)}>"
        saved = self.to_json()
        del saved["payoffs"]
        if self.actions == _read_actions(None, self.shape):
            del saved["actions"]
        payoffs = [nest(list(map(_literal, table)), self.shape) for table in self.tables]
        return f"Game({payoffs}{''.join(f', {key}={value!r}' for key, value in saved.items() if value)})"


def _literal(value: Value) -> int | str:
    return int(value) if type(value) is Fraction and value.denominator == 1 and abs(value) < 10**100 else as_text(value)


def _carried(noise: Fraction, before: Sequence[Sequence[Value]], after: Sequence[Sequence[Value]]) -> Fraction:
    """A relative error after an affine map, which keeps its ratio to the payoffs' range but not to their size."""
    ratios = []
    for tables in (before, after) if noise else ():
        values = [value for value in chain(*tables) if type(value) is Fraction] or [Fraction(0)]
        low, high = min(values), max(values)
        if high > low:
            ratios.append(max(-low, high) / (high - low))
    return noise * ratios[0] / ratios[1] if len(ratios) == 2 else noise


def _read_actions(actions: Any, shape: Sequence[int]) -> tuple[tuple[str, ...], ...]:
    if actions is None:
        actions = [range(1, count + 1) for count in shape]
    lists = [rows_of(own) for own in rows_of(actions) or ()]
    if len(lists) != len(shape) or None in lists:
        raise InputError(f"the actions must be {len(shape)} lists of names, one for each player")
    result = []
    for player, (own, count) in enumerate(zip(lists, shape, strict=True), 1):
        with at(f"player {player}'s actions"):
            names = tuple(map(as_text, own or ()))
            if len(names) != count:
                raise InputError(f"there are {len(names)} names for {count} actions")
            if not all(name.strip() for name in names):
                raise InputError("a name is empty")
            if len(set(names)) < count:
                raise InputError(f"{brief(Counter(names).most_common(1)[0][0])!r} names more than one action")
        result.append(names)
    return tuple(result)


def assumptions_in(assume: object) -> list[str]:
    """They are texts or sympy relations. A text may list several, with commas or `and` between them."""
    given: Sequence[Any] = assume if isinstance(assume, list | tuple) else [] if assume is None else [assume]
    texts = [f"{as_text(own.lhs)} {own.rel_op} {as_text(own.rhs)}" if hasattr(own, "rel_op") else own for own in given]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f'assumptions are texts such as "a > d", not {brief(repr(assume))}')
    parts = [split_at_commas(re.sub(r"\band\b", ",", text)) for text in texts]
    return [one for text, own in zip(texts, parts, strict=True) for one in (map(str.strip, own) if own[1:] else [text])]


def open_assumptions(assume: object, settings: Settings) -> tuple[str, ...]:
    """The assumptions that still have a free symbol. Values that break one are refused."""
    remaining = []
    for text in assumptions_in(assume):
        with at(f"the assumption {brief(text)!r}"):
            known = settings.apply(text)
            if is_false(known):
                raise InputError(f"{brief(known)} is false")
        if symbols_related(known):
            remaining.append(known)
    return tuple(remaining)
