"""The `problem` of a table, and from it the problem of each cell."""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from verify.base.errors import InputError, LimitError, brief
from verify.exact.settings import Settings, read_settings
from verify.games.kinds import CHAINS, is_chain
from verify.kernel.sheets.command import Command, Json
from verify.kernel.sheets.source import source_at

if TYPE_CHECKING:
    from verify.games.normal_form import NormalForm
    from verify.games.transitions import Transitions

TABLE = {"name": "eqverify/table", "version": 2}
MAX_CELLS = 100_000
OPTION, SYMBOL, PARAMETER = "option", "symbol", "parameter"
_NAMES = ("title", "actions", "states")  # the keys of a game under which no symbol stands


class Axis(TypedDict):
    name: str
    values: list[str]


class TableProblem(TypedDict):
    """`options` has those that say how the game is read, and those that shape a cell's problem."""

    command: str
    game: Json
    set: dict[str, str]
    parameters: dict[str, object]
    options: dict[str, object]
    vary: list[Axis]


class Cell(NamedTuple):
    """`vary` has a value of each axis. The `idle` ones have no bearing here, as p has none on the replicator."""

    vary: dict[str, str]
    idle: frozenset[str]
    set: dict[str, str]
    parameters: dict[str, object]
    options: dict[str, object]

    @property
    def shown(self) -> tuple[str, ...]:
        return tuple("" if name in self.idle else value for name, value in self.vary.items())

    @property
    def place(self) -> str:
        return ", ".join(f"{name} = {brief(value)}" for name, value in self.vary.items())


def texts_in(item: object) -> Iterator[str]:
    if isinstance(item, list):
        for own in item:
            yield from texts_in(own)
    elif item is not None:
        yield str(item)


class Grid:
    # Whether a symbol in a varied option, as in epsilon = 1/N, gets its value. Version 1 refused those cells.
    fills_options = True

    def __init__(self, problem: TableProblem, command: Command) -> None:
        self.problem, self.command, self.process = problem, command, command.axes[0]
        self.document, self.options = problem["game"], problem["options"]
        self.reading = {key: own for key, own in self.options.items() if key not in command.defaults}
        self.axes = {axis["name"]: axis["values"] for axis in problem["vary"]}
        self.size = prod(map(len, self.axes.values()))
        if self.size > MAX_CELLS:
            raise LimitError(f"the grid has {self.size:,} cells, and the limit is {MAX_CELLS:,}; split it")
        self.is_chain = is_chain(self.document)
        game = {key: own for key, own in self.document.items() if key not in _NAMES}
        for key in CHAINS:
            if isinstance(rows := game.get(key), list):
                game[key] = [row[2:] for row in rows if isinstance(row, list)]
        with_symbols = map(self.options.get, ("assume", "start", "target", "epsilon"))
        self._everywhere = self._mentioned([*game.values(), *with_symbols])
        varied = [values for name, values in self.axes.items() if name != self.process]
        self._symbols = self._everywhere | self._mentioned([*problem["parameters"].values(), varied])
        self.parameter_names = command.parameters(self.options, self.axes.get(self.process, ()))
        self._roles = {name: self._role(name) for name in self.axes}

    def _mentioned(self, texts: list[object]) -> set[str]:
        """Which of the names that have a value occur in these expressions."""
        names = Settings()
        names.update(dict.fromkeys([*self.axes, *self.problem["set"]], ""))
        names.apply(" ".join(set(texts_in(texts))))
        return names.used

    def _is_parameter(self, name: str) -> bool:
        stem, _, player = name.rpartition(".")
        return (stem if player.isdecimal() else name) in self.parameter_names

    def _role(self, name: str) -> str:
        """A name that is both a symbol without a value and a parameter is the symbol."""
        is_symbol = name in self._symbols and name not in self.problem["set"]
        if name == self.process or (name in self.command.axes and (self.is_chain or not is_symbol)):
            role, is_fixed = OPTION, name in self.options
        elif is_symbol:
            role, is_fixed = SYMBOL, False
        elif self._is_parameter(name):
            role, is_fixed = PARAMETER, name in self.problem["parameters"]
        elif name in self.problem["set"]:
            role, is_fixed = SYMBOL, True
        else:
            raise InputError(f"--vary {brief(name)}: there is no such symbol or parameter.{self.advice()}")
        if is_fixed:
            raise InputError(f"{brief(name)} is both varied and given one value; leave one out")
        return role

    def advice(self) -> str:
        """For someone who varies a name that is not there."""
        return ""

    def _cell(self, vary: dict[str, str]) -> Cell:
        def having(role: str) -> dict[str, str]:
            return {name: value for name, value in vary.items() if self._roles[name] == role}

        options, given = {**self.options, **having(OPTION)}, {**self.problem["parameters"], **having(PARAMETER)}
        taken = {key: key for key in given}
        if self.process in self.axes:
            if unknown := [key for key in given if not self._is_parameter(key)]:
                raise InputError(f"no {self.process} of this table has the parameter {brief(unknown[0])}")
            taken = self.command.taken(options, given)
        parameters = {name: given[key] for name, key in taken.items()}
        unused = self._symbols - self._everywhere
        varied = [own for name, own in having(OPTION).items() if name != self.process and self.fills_options]
        unused -= self._mentioned([*parameters.values(), *varied]) if unused else set()
        values = {name: own for name, own in (self.problem["set"] | having(SYMBOL)).items() if name not in unused}
        idle = (having(SYMBOL).keys() & unused) | (having(PARAMETER).keys() - set(taken.values()))
        return Cell(vary, frozenset(idle), values, parameters, options)

    def cells(self) -> list[Cell]:
        """The last axis runs fastest."""
        return [self._cell(dict(zip(self.axes, values, strict=True))) for values in product(*self.axes.values())]

    def source(self, settings: Settings) -> "NormalForm | Transitions":
        return source_at(self.document, self.reading, settings)

    def problem_of(self, cell: Cell) -> Json:
        """What the cell's certificate must be about."""
        settings = read_settings(cell.set)
        options = {name: value for name, value in cell.options.items() if name in self.command.defaults}
        return self.command.problem(self.source(settings), cell.parameters, settings, options)
