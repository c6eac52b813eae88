"""Games as users give them."""

from collections.abc import Callable, Sequence, Sized
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import chain, product
from math import prod
from typing import Self, TypeVar, Unpack, cast

from verify.base.arguments import switch, takes
from verify.base.errors import InputError, at, brief
from verify.exact.outward import for_users
from verify.exact.settings import Settings, read_settings
from verify.exact.values import Value, are_equal, as_text
from verify.games import aggregates
from verify.games.arrays import MAX_PLAYERS, by_name, check_size, flatten, has_labels, in_order, rows_of
from verify.games.assumptions import assumptions_in, open_assumptions
from verify.games.changes import changed
from verify.games.counts import compositions, count_compositions
from verify.games.decimals import Decimals, together
from verify.games.entries import read_payoffs
from verify.games.fitness import Fitness
from verify.games.group import Group
from verify.games.noise import long_decimals, unrounded_texts
from verify.games.normal_form import NormalForm, Saved, nest, spell_shape
from verify.games.options import Options
from verify.games.stray import bracketed, refuse_stray

Action = TypeVar("Action")


def shape_of(array: object, name: str) -> tuple[int, ...]:
    """The shape that the first row at each level implies."""
    shape: list[int] = []
    while len(shape) <= MAX_PLAYERS and (rows := rows_of(array)) is not None:
        if not rows:
            raise InputError(f"{name} is empty" if not shape else f"{name} has an empty row")
        shape.append(len(rows))
        array = rows[0]
    return tuple(shape)


def labelled(arrays: Sequence[object], actions: object, symmetric: bool = False) -> tuple[Sequence[object], object]:
    """The arrays and each player's names. With one array, one list of names serves both players."""
    if len(arrays) == 1 and (names := rows_of(actions)) and rows_of(names[0]) is None:
        actions = [names, names]
    if not any(map(has_labels, arrays)):
        return arrays, actions
    from verify.games.frames import aligned  # no file, and so no certificate, holds a DataFrame

    return aligned(arrays, actions, symmetric)


class Game(NormalForm):
    """A finite game with exact payoffs.

    `payoffs[i]` is player i's array, indexed by player 1's action, then player 2's, and so on. Entries are numbers,
    expressions in text, or sympy expressions.
    """

    unrounded: "Game | None" = None  # with fractions for the decimals that round them, if any do

    def __init__(self, payoffs: object, actions: object = None, title: str = "", **options: Unpack[Options]) -> None:
        _check_keywords(title, options)
        arrays = rows_of(payoffs)
        if not arrays:
            raise InputError("the payoffs must be a list with one array for each player, but it is empty or no list")
        if len(arrays) > 1:
            arrays, actions = labelled(arrays, actions)
        self.shape = shape_of(arrays[0], "player 1's array")
        self.players = len(arrays)
        check_size(self.shape)
        if len(self.shape) != self.players:
            raise InputError(
                f"there are {self.players} payoff arrays, one for each player, so each needs {self.players} dimensions,"
                f" but the first has the shape {spell_shape(self.shape) or 'of a number'}."
                ' For a symmetric game give "matrix", or call Game.symmetric.'
            )
        super().__init__(_read_actions(actions, self.shape), (), title)
        settings = read_settings(options.get("set"))
        self.assume = open_assumptions(options.get("assume"), settings)
        read = []
        for player, array in enumerate(arrays):
            entries = flatten(array, self.shape, f"player {player + 1}'s array")
            read.append(read_payoffs(entries, partial(self.place, player), settings, options))
        plain = [own.values for own in read if isinstance(own.values, Decimals)]
        if len(plain) == self.players and not options.get("costs") and options.get("rescale") is None:
            del self.tables
            self.scaled, self.is_rational = together(plain), True
        else:
            self.tables = changed([own.values for own in read], options)
        self.noise = max(own.noise for own in read)
        if options.get("rescale") is not None:
            self.noise = _carried(self.noise, [own.values for own in read], self.tables)
        if any(own.unrounded for own in read):
            meant = changed([own.unrounded or own.values for own in read], options)
            self.unrounded = cast(Game, self.with_tables(meant))

    @cached_property
    def tables(self) -> tuple[tuple[Value, ...], ...]:  # type: ignore[override]
        """Of a game in decimals, which a theorem may answer without ever making its millions of fractions."""
        numerators, denominator = self.scaled
        value = cache(lambda numerator: Fraction(numerator, denominator))
        return tuple(tuple(map(value, own)) for own in numerators)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, NormalForm) or self.actions != other.actions:
            return False
        if self.is_rational and other.is_rational:
            return self.tables == other.tables
        return all(map(are_equal, chain(*self.tables), chain(*other.tables)))

    def __hash__(self) -> int:
        # Equal formulas may be written differently, and whole numerators hash faster than fractions.
        return hash((self.actions, self.is_rational and tuple(map(tuple, self.scaled[0]))))

    @classmethod
    def symmetric(cls, matrix: object, actions: object = None, title: str = "", **options: Unpack[Options]) -> Self:
        """The symmetric two-player game in which `matrix` pays the row player."""
        shape = shape_of(matrix, "the matrix")
        if len(shape) != 2 or shape[0] != shape[1]:
            raise InputError(f"the matrix must be square, but its shape is {spell_shape(shape) or 'that of a number'}")
        check_size(shape)
        (matrix,), actions = labelled([matrix], actions, symmetric=True)
        rows = nest(flatten(matrix, shape, "the matrix"), shape)
        return cls([rows, list(zip(*rows, strict=True))], actions, title, **options)

    @classmethod
    def from_function(
        cls,
        actions: Sequence[Sequence[Action]],
        payoff: Callable[[tuple[Action, ...]], object],
        title: str = "",
        **options: Unpack[Options],
    ) -> Self:
        """The game in which `payoff(profile)` lists everyone's payoffs, for a tuple of items from `actions`."""
        choices = [rows_of(own) or () for own in rows_of(actions) or ()]
        if not choices or not all(choices):
            raise InputError("the actions must be a list with one list of actions for each player")
        if not callable(payoff):
            raise InputError(f"the payoff must be a function of a profile, not {brief(repr(payoff))}")
        if not takes(payoff, 1):
            raise InputError("the payoff function must take one argument, a tuple with each player's action")
        shape = [len(own) for own in choices]
        check_size(shape)
        outcomes = []
        for profile in product(*choices):
            returned = payoff(cast(tuple[Action, ...], profile))
            outcome = rows_of(returned)
            if outcome is None or len(outcome) != len(shape):
                raise InputError(
                    f"the payoff function returned {brief(repr(returned))} at {brief(profile)},"
                    f" but {len(shape)} payoffs are needed, one for each player"
                )
            outcomes.append(tuple(outcome))
        names = [[str(action) for action in own] for own in choices]
        return cls([nest(table, shape) for table in zip(*outcomes, strict=True)], names, title, **options)

    @staticmethod
    def from_group(
        actions: object, size: object, payoff: object, title: str = "", **options: Unpack[Options]
    ) -> "Game":
        """The symmetric game of `size` players in which `payoff` gives each action's payoff from the others' counts.

        It is a function of those counts, a formula in n1, n2, ... for each action, or a list of values for each.
        """
        return GroupGame(actions, size, payoff, title, **options)

    @staticmethod
    def from_fitness(actions: object, fitness: object, title: str = "", **options: Unpack[Options]) -> "Game":
        """The population game in which each action's payoff is a formula in the shares x1, x2, ..."""
        return FitnessGame(actions, fitness, title, **options)

    def _reread(self, options: Options) -> "Game":
        return Game([nest(table, self.shape) for table in self.tables], self.actions, self.title, **options)

    def adjusted(self, **options: Unpack[Options]) -> "Game":
        """This game with symbols set, or its payoffs rounded, negated or rescaled."""
        if all(
            value is None or value is False or (isinstance(value, Sized) and not len(value))
            for value in options.values()
        ):
            return self
        options["assume"] = [*self.assume, *assumptions_in(options.get("assume"))]
        game = self._reread(options)
        if options.get("round") is None:
            if self.noise:
                game.noise = max(game.noise, _carried(self.noise, [list(self.values())], [list(game.values())]))
            game.unrounded = self.unrounded.adjusted(**options) if self.unrounded else game.unrounded
        return game

    @property
    def payoffs(self) -> list[list[object]]:
        """Each player's array, of Fractions and sympy expressions."""
        given = cache(for_users)
        tables = ([own if type(own) is Fraction else given(as_text(own)) for own in table] for table in self.tables)
        return [nest(table, self.shape) for table in tables]

    def to_json(self) -> Saved:
        """The game as a JSON game file holds it."""
        saved = self.stated()
        for key in ("payoffs", "payoff"):
            if key in saved and not self.is_rational:
                saved[key] = bracketed(saved[key])  # type: ignore[typeddict-item]
        return saved

    def __repr__(self) -> str:
        if prod(self.shape) > 1000:
            return f"<Game {self.title!r}, {spell_shape(self.shape)}>"
        saved: dict[str, object] = dict(self.stated())
        del saved["payoffs"]
        if self.actions == _read_actions(None, self.shape):
            del saved["actions"]
        payoffs = [nest(list(map(_literal, table)), self.shape) for table in self.tables]
        return f"Game({payoffs}{''.join(f', {key}={value!r}' for key, value in saved.items() if value)})"


class GroupGame(Group, Game):
    listed_type = Game

    def __init__(self, actions: object, size: object, payoff: object, title: str, **options: Unpack[Options]) -> None:
        _check_keywords(title, options)
        settings = read_settings(options.get("set"))
        players, entries = aggregates.read_size(size, settings), by_name(payoff, actions)
        if not entries and not callable(payoff):
            raise InputError('"payoff" must be a list with a formula in n1, n2, ... for each action')
        names = aggregates.read_names(actions, len(entries))
        self.assume = open_assumptions(options.get("assume"), settings)
        super().__init__(names, players, ["0"] * len(entries or names), title)  # refuses bad sizes before any work
        if entries and all(rows_of(entry) is None for entry in entries):
            texts = _read_formulas(entries, "n", settings)
            changes_values = options.get("round") is not None or options.get("rescale") is not None
            if not changes_values and not any(map(long_decimals, texts)):
                super().__init__(names, players, _signed(texts, options), title)
                if meant := _unrounded_formulas(self.formulas):
                    self.unrounded = GroupGame(names, players, meant, title, assume=self.assume)
                return
            # Each value is then read as a payoff, so that rounding and the guard against noise see it.
            payoff = partial(aggregates.with_counts, texts)
        rows = aggregates.listed_payoffs(payoff, players, names) if callable(payoff) else entries
        shape = [len(names), count_compositions(players - 1, len(names))]
        flat, every = flatten(rows, shape, '"payoff"'), list(compositions(players - 1, len(names)))
        read = read_payoffs(flat, lambda k: self.place_of(k // shape[1], every[k % shape[1]]), settings, options)
        (values,) = changed([read.values], options)
        super().__init__(names, players, cast(list[list[Value]], nest(values, shape)), title)
        self.noise = _carried(read.noise, [read.values], [values])
        if read.unrounded:
            exact = nest(changed([read.unrounded], options)[0], shape)
            self.unrounded = GroupGame(names, players, exact, title, assume=self.assume)

    def _reread(self, options: Options) -> Game:
        return GroupGame(self.names, self.size, self.formulas or self.rows, self.title, **options)

    def __repr__(self) -> str:
        return f"<Game {self.title!r}, {len(self.names)} actions in groups of {self.size}>"


class FitnessGame(Fitness, Game):
    def __init__(self, actions: object, fitness: object, title: str, **options: Unpack[Options]) -> None:
        _check_keywords(title, options)
        if options.get("round") is not None or options.get("rescale") is not None:
            raise InputError('--round and --rescale need a table of payoffs, and a "fitness" game has formulas')
        given = aggregates.by_population(actions)
        lists = aggregates.by_population(in_order(fitness, given))
        if not lists:
            raise InputError('"fitness" must be a list with a formula in x1, x2, ... for each action')
        names = [aggregates.read_names(own, 0) for own in given] or [
            aggregates.read_names(actions, len(x)) for x in lists
        ]
        if lists[1:] and list(map(len, lists)) != list(map(len, names)):
            raise InputError("each population needs one fitness for each of its actions")
        settings = read_settings(options.get("set"))
        self.assume = open_assumptions(options.get("assume"), settings)
        texts = _read_formulas(list(chain(*lists)), "x", settings)
        super().__init__(names, _signed(texts, options), title)
        if meant := _unrounded_formulas(self.formulas):
            self.unrounded = FitnessGame(names, meant, title, assume=self.assume)

    def _reread(self, options: Options) -> Game:
        return FitnessGame(self.actions, self.formulas, self.title, **options)

    def __repr__(self) -> str:
        return f"<Game {self.title!r}, fitnesses of {' and '.join(map(str, self.shape))} actions>"


def _read_formulas(entries: Sequence[object], letter: str, settings: Settings) -> list[str]:
    for number, entry in enumerate(entries, 1):
        with at(f"the payoff of action {number}"):
            refuse_stray(entry)
    return cast(list[str], bracketed(aggregates.read_formulas(entries, letter, settings)))


def _signed(texts: list[str], options: Options) -> list[str]:
    return [f"-({text})" for text in texts] if options.get("costs") else texts


def _unrounded_formulas(texts: Sequence[str]) -> list[str] | None:
    meant = unrounded_texts(texts)
    return [meant.get(text, text) for text in texts] if meant else None


def _check_keywords(title: object, options: Options) -> None:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise InputError(f"unknown option {min(unknown)}; there are {', '.join(Options.__annotations__)}")
    switch("costs", options.get("costs"))
    if not isinstance(title, str):
        raise InputError(f"the title must be text, not {brief(repr(title))}")


def _literal(value: Value) -> int | str:
    is_short = type(value) is Fraction and value.denominator == 1 and abs(value) < 10**100
    return int(cast(Fraction, value)) if is_short else str(bracketed(as_text(value)))


def _carried(noise: Fraction, before: Sequence[Sequence[Value]], after: Sequence[Sequence[Value]]) -> Fraction:
    """A relative error after an affine map, which keeps its ratio to the payoffs' range but not to their size."""
    ratios = []
    for tables in (before, after) if noise else ():
        values = [value for value in chain(*tables) if type(value) is Fraction] or [Fraction(0)]
        low, high = min(values), max(values)
        if high > low:
            ratios.append(max(-low, high) / (high - low))
    return noise * ratios[0] / ratios[1] if len(ratios) == 2 else noise


def _read_actions(actions: object, shape: Sequence[int]) -> tuple[tuple[str, ...], ...]:
    if actions is None:
        actions = [range(1, count + 1) for count in shape]
    lists = [rows_of(own) for own in rows_of(actions) or ()]
    if len(lists) != len(shape) or None in lists:
        raise InputError(f"the actions must be {len(shape)} lists of names, one for each player")
    result = []
    for player, (own, count) in enumerate(zip(lists, shape, strict=True), 1):
        with at(f"player {player}'s actions"):
            result.append(tuple(map(as_text, own or ())))
            if len(result[-1]) != count:
                raise InputError(f"there are {len(result[-1])} names for {count} actions")
    return tuple(result)
