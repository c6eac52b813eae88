"""The `problem` of a table, and from it the problem of each cell."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from math import prod
from typing import Any, NamedTuple

from verify.base.errors import InputError, brief
from verify.exact.settings import Settings, read_settings
from verify.games.chain import Chain
from verify.games.game import Game
from verify.games.readers import load, only_game
from verify.games.symmetric import matrix_of
from verify.kernel.rules.kind import Kind
from verify.kernel.theory.posing import shared_out
from verify.kernel.theory.problem import Problem

MAX_CELLS = 100_000
GAME_OPTIONS: dict[str, Any] = {"assume": [], "round": None, "costs": False, "rescale": None}
# Each command's options, with their defaults. The first names the process.
OPTIONS: dict[str, dict[str, Any]] = {
    "stable": {"rule": None, "method": "auto", "epsilon": None, "mass": None}
    | dict.fromkeys(("resistances", "explain", "limit", "radius"), False),
    "basin": {"dynamic": "replicator", "start": None, "samples": None, "seed": 0, "confidence": "0.999"}
    | {"compare": None, "digits": None, "seconds": 20},
}
OPTION, SYMBOL, PARAMETER = "option", "symbol", "parameter"


class Cell(NamedTuple):
    """`vary` has a value of each axis. The `idle` ones have no bearing here, as p has none on the replicator."""

    vary: dict[str, str]
    idle: frozenset[str]
    set: dict[str, str]
    parameters: dict[str, Any]
    options: dict[str, Any]

    @property
    def shown(self) -> tuple[str, ...]:
        return tuple("" if name in self.idle else value for name, value in self.vary.items())


def texts_in(item: Any) -> Iterator[str]:
    if isinstance(item, list):
        for own in item:
            yield from texts_in(own)
    elif item is not None:
        yield str(item)


class Grid:
    """`problem` is as table.json holds it, and `kinds` has each rule that it names."""

    def __init__(self, problem: dict[str, Any], kinds: Mapping[str, Kind]) -> None:
        self.problem, self.kinds, self.command = problem, kinds, problem["command"]
        self.process = next(iter(OPTIONS[self.command]))
        self.document, self.options = problem["game"], problem["options"]
        self.axes: dict[str, list[str]] = {axis["name"]: axis["values"] for axis in problem["vary"]}
        self.size = prod(map(len, self.axes.values()))
        if self.size > MAX_CELLS:
            raise InputError(f"the grid has {self.size:,} cells, and the limit is {MAX_CELLS:,}; split it")
        self.is_chain = "transitions" in self.document
        self._blank = Game([[0]])  # the names of a rule's parameters are the same in every game
        entries = self.document.get("transitions")
        if isinstance(entries, list):
            entries = [row[2:] for row in entries if isinstance(row, list)]
        game = [entries, *map(self.document.get, ("payoffs", "matrix", "assume"))]
        self._everywhere = self._mentioned([game, self.options["assume"], self.options.get("start")])
        varied = [values for name, values in self.axes.items() if name != self.process]
        self._symbols = self._everywhere | self._mentioned([*problem["parameters"].values(), varied])
        self._parameter_names = self._names_of_parameters()
        self.roles = {name: self._role(name) for name in self.axes}

    def _mentioned(self, texts: list[Any]) -> set[str]:
        """Which of the names that have a value occur in these expressions."""
        names = Settings()
        names.update(dict.fromkeys([*self.axes, *self.problem["set"]], ""))
        names.apply(" ".join(set(texts_in(texts))))
        return names.used

    def _names_of_parameters(self) -> set[str]:
        if self.command == "basin":
            return {own for name in self.axes.get("dynamic", [self.options["dynamic"]]) for own in self._weights(name)}
        own = [(name, key) for name, kind in self.kinds.items() for key in kind.defaults(self._blank)]
        return {key for _, key in own} | {f"{name}.{key}" for name, key in own if "rule" in self.axes}

    def _weights(self, dynamic: str) -> set[str]:
        from verify.kernel.dynamics.fields import DYNAMICS

        for name in (names := [dynamic, *filter(None, [self.options["compare"]])]):
            if name not in DYNAMICS:
                raise InputError(f"unknown dynamic {brief(name)!r}; the dynamics are: {', '.join(DYNAMICS)}")
        return {weight for name in names if isinstance(weight := DYNAMICS[name].weight, str)}

    def _is_parameter(self, name: str) -> bool:
        stem, _, player = name.rpartition(".")
        return (stem if player.isdecimal() else name) in self._parameter_names

    def _role(self, name: str) -> str:
        """A name that is both a symbol without a value and a parameter is the symbol."""
        is_symbol = name in self._symbols and name not in self.problem["set"]
        is_noise = name == "epsilon" and self.command == "stable" and (self.is_chain or not is_symbol)
        if name == self.process or is_noise:
            role, is_fixed = OPTION, self.options[name] is not None
        elif is_symbol:
            role, is_fixed = SYMBOL, False
        elif self._is_parameter(name):
            role, is_fixed = PARAMETER, name in self.problem["parameters"]
        elif name in self.problem["set"]:
            role, is_fixed = SYMBOL, True
        else:
            raise InputError(f"--vary {brief(name)}: there is no such symbol or parameter. {self._choices()}")
        if is_fixed:
            raise InputError(f"{brief(name)} is both varied and given one value; leave one out")
        return role

    def _choices(self) -> str:
        names = [*sorted(key for key in self._parameter_names if "." not in key), *[self.process] * (not self.is_chain)]
        with suppress(InputError):
            names[:0] = sorted(load(self.document).symbols - self.problem["set"].keys())
        names += ["epsilon"] * (self.command == "stable")
        return f"Besides a symbol in --with, these can vary here: {brief(', '.join(names), 300)}"

    def _taken(self, process: str, given: dict[str, Any]) -> dict[str, str]:
        """From the cell's parameters to the keys that set them. Where the process varies, each takes its own."""
        if self.process not in self.axes:
            return {key: key for key in given}
        if unknown := [key for key in given if not self._is_parameter(key)]:
            raise InputError(f"no {self.process} of this table has the parameter {brief(unknown[0])}")
        if self.command == "basin":
            return {key: key for key in given if key in self._weights(process)}
        return shared_out(self._blank, given, self.kinds, by_value=False)[process]

    def _cell(self, vary: dict[str, str]) -> Cell:
        def having(role: str) -> dict[str, str]:
            return {name: value for name, value in vary.items() if self.roles[name] == role}

        options, given = self.options | having(OPTION), self.problem["parameters"] | having(PARAMETER)
        taken = self._taken(options[self.process], given)
        parameters = {name: given[key] for name, key in taken.items()}
        unused = self._symbols - self._everywhere
        unused -= self._mentioned(list(parameters.values())) if unused else set()
        values = {name: own for name, own in (self.problem["set"] | having(SYMBOL)).items() if name not in unused}
        idle = (having(SYMBOL).keys() & unused) | (having(PARAMETER).keys() - set(taken.values()))
        return Cell(vary, frozenset(idle), values, parameters, options)

    def cells(self) -> list[Cell]:
        """The last axis runs fastest."""
        return [self._cell(dict(zip(self.axes, values, strict=True))) for values in product(*self.axes.values())]

    def problem_of(self, cell: Cell) -> dict[str, Any]:
        """What the cell's certificate must be about."""
        (source, settings), options = source_of(self.document, cell), cell.options
        if self.command == "basin":
            from verify.kernel.dynamics.problem import own_parameters, problem_json, start_texts

            game, dynamics = only_game(source), [options["dynamic"], *filter(None, [options["compare"]])]
            parameters = own_parameters(dynamics, cell.parameters, settings)[0]
            start = start_texts(options["start"], settings)
            problem = problem_json(game, matrix_of(game, "`basin`"), dynamics[0], parameters, start)
        else:
            if self.is_chain and (options["rule"] or cell.parameters):
                raise InputError("a chain is its own rule, so it takes neither --rule nor --with; symbols take --set")
            kind = None if self.is_chain else self.kinds[options["rule"]]
            parameters = kind.read(source, cell.parameters, settings) if kind else {}
            problem = Problem(source, kind, parameters, source.assume, options["epsilon"], options["mass"]).to_json()
        settings.refuse_unused()
        return problem


def actions_in(problem: dict[str, Any]) -> list[list[str]]:
    """Each player's, in the problem of a cell. A chain has no players."""
    actions = problem["game"]["actions"] if "game" in problem else []
    return [actions] if "dynamic" in problem else list(actions)


def source_of(game: Any, cell: Cell) -> tuple[Game | Chain, Settings]:
    settings = read_settings(cell.set)
    return load(game, set=settings, **{name: cell.options[name] for name in GAME_OPTIONS}), settings
