"""Checking a table: each cell's certificate, that it answers its row, and that the three bodies say just that."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import zip_longest
from typing import NamedTuple, cast

from verify.base.errors import InputError, Rejected, brief, require
from verify.checker.frames import MARKUPS
from verify.exact.values import are_equal, read_value
from verify.kernel.certificate import fields, listed, mapping, parse_json, same, strings, typed
from verify.kernel.sheets.body import BODIES, REFUSED, Line, Row, line_of, split_columns
from verify.kernel.sheets.command import Command, Json
from verify.kernel.sheets.entries import Column
from verify.kernel.sheets.grid import TABLE, Axis, Cell, Grid, TableProblem
from verify.kernel.sheets.source import READING

_FILE = re.compile(r"(certificates|unproved)/[0-9a-z-]+\.json")
PARTIAL = "partly undecided"

# The text of one of the folder's files.
Read = Callable[[str], str]
# Checks a cell's certificate, and gives its problem, as this release writes it, and what was trusted.
Confirm = Callable[[object, Cell], tuple[Json, list[str]]]


class Checked(NamedTuple):
    """Of so many `cells`, the `unproved` come with their standing. A `vacuous` one may have an empty outcome."""

    columns: list[Column]
    cells: int
    unproved: list[tuple[Cell, str]]
    vacuous: list[Cell]
    populations: list[tuple[Cell, int]]
    trusted: list[str]


def _need_texts(item: object, place: str, may_be_null: bool = False) -> None:
    if isinstance(item, list):
        for own in item:
            _need_texts(own, place, may_be_null)
    else:
        require(type(item) is str or (may_be_null and item is None), f"{place} must hold texts, or lists of them")


def read_problem(given: object) -> TableProblem:
    """Which options there are depends on the command, so `read_grid` tests those."""
    command, game, axes, values, parameters, options = fields(
        given, "problem", "command", "game", "vary", set={}, parameters={}, options={}
    )
    for key, own in mapping(game, "problem.game").items():
        # The reader of game files forgives capitals and spaces, under which a key could go unnoticed here.
        require(key == key.strip().lower() != "description", f"problem.game has the unknown key {brief(key)}")
        _need_texts(own, f"problem.game.{key}")
    for key, own in mapping(parameters, "problem.parameters").items():
        _need_texts(own, f"problem.parameters.{brief(key)}", may_be_null=isinstance(own, list))
    pairs = [fields(axis, "an axis", "name", "values") for axis in listed(axes, "problem.vary")]
    vary = [Axis(name=typed(name, str, "an axis's name"), values=strings(own, "an axis")) for name, own in pairs]
    require(len({axis["name"] for axis in vary}) == len(vary) > 0, "problem.vary must name each axis once")
    require(all(axis["values"] and all(axis["values"]) for axis in vary), "an axis lacks a value")
    return TableProblem(
        command=typed(command, str, "problem.command"),
        game=mapping(game, "problem.game"),
        set={key: typed(own, str, "a value of problem.set") for key, own in mapping(values, "problem.set").items()},
        parameters=dict(mapping(parameters, "problem.parameters")),
        options=dict(mapping(options, "problem.options")),
        vary=vary,
    )


def read_grid(problem: TableProblem, command: Command) -> Grid:
    kinds: dict[str, type] = READING | {name: int if name in command.wholes else str for name in command.defaults}
    for name, value in problem["options"].items():
        place = f"problem.options.{brief(name)}"
        require(name in kinds, f"problem.options has the unknown key {brief(name)}")
        if kinds[name] in (bool, int):
            typed(value, kinds[name], place)
        elif kinds[name] is list or type(value) is not str:
            strings(value, place)
    return Grid(problem, command)


def read_columns(given: object) -> list[Column]:
    pairs = (fields(own, "a column", "key", of="") for own in listed(given, "columns"))
    return [Column(typed(key, str, "a column's key"), typed(of, str, "what a column is of")) for key, of in pairs]


def _same_problem(stated: object, expected: object, place: str, is_value: bool = False) -> None:
    """Another release may spell a payoff otherwise."""
    if stated == expected:
        return
    if isinstance(expected, dict):
        for key, own in zip(expected, fields(stated, place, *expected), strict=True):
            are_values = key in ("payoffs", "matrix", "start") or (key == "parameters" and "dynamic" in expected)
            _same_problem(own, expected[key], f"{place}.{key}", is_value or are_values)
    elif isinstance(expected, list):
        for k, own in enumerate(listed(stated, place, len(expected))):
            _same_problem(own, expected[k], f"{place}[{k}]", is_value)
    elif not (
        is_value
        and type(stated) is type(expected) is str
        and are_equal(*(read_value(str(own), any_length=True) for own in (stated, expected)))
    ):
        raise Rejected(f"its {place} is {brief(repr(stated))}, but the table asks about {brief(repr(expected))}")


def _unproved(command: Command, problem: Json, document: object) -> Json:
    """Only that it is about this row, and does not pass for proved."""
    stated, result = fields(document, "the file", "problem", "result")
    _same_problem(stated, problem, "problem")
    answer = mapping(result, "result")
    require(command.may_lack_certificate(answer, problem), "it needs a certificate, or answers another question")
    _same_problem(answer["parameters"], problem["parameters"], "result.parameters", is_value=True)
    return answer


def _need_columns(columns: list[Column], named: list[Column]) -> None:
    """A blank says that there is no such class or limit, so none may hide under another spelling of its name."""
    keys = {column.key for column in columns if column.of}
    for own in named:
        require(own in columns or own.key not in keys, f"the {own.key} of {brief(own.of)} has no column")


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except (Rejected, InputError) as error:
        raise Rejected(f"{place}: {error}") from None


def _check_text(name: str, stated: str, lines: list[Line]) -> None:
    with _within(name):
        parts = MARKUPS[name].parts(stated)
    bodies = (map(MARKUPS[name].printed, own) for own in (parts.body, BODIES[name](lines)))
    for number, (own, right) in enumerate(zip_longest(*bodies), len(parts.before) + 1):
        if own != right:
            first = next(k for k, (a, b) in enumerate(zip_longest(own or "\n", right or "")) if a != b)
            start = max(0, first - 30)
            found, due = ("nothing" if line is None else repr(line[start : start + 70]) for line in (own, right))
            raise Rejected(f"line {number} of {name} has {found}, but the cells give {due}")
    # After the entries comes the standing, and in CSV also the confidence and the remark.
    more = sum(split_columns(lines)) + 3 if name == "table.csv" else 1
    with _within(name):
        MARKUPS[name].check_frame(parts, len(lines[0].entries) + more)


def check_table(manifest: object, grid: Grid, read: Read, confirm: Confirm, progress: Callable[[str], None]) -> Checked:
    """`grid` is that of the manifest's problem. Raises Rejected, or says what was confirmed."""
    kind, _, given, stated, written = fields(manifest, "table.json", "format", "problem", "columns", "rows", written={})
    same(kind, TABLE, "format")
    strings(list(mapping(written, "written").values()), "written")
    columns, entries, command = read_columns(given), listed(stated, "rows"), grid.command
    require(len(entries) == grid.size, f"table.json has {len(entries)} rows, but its grid has {grid.size}")
    lines, unproved, vacuous, populations = [], [], [], []
    trusted: dict[str, None] = {}
    seen: dict[tuple[str, ...], tuple[str, str]] = {}
    for number, (cell, entry) in enumerate(zip(grid.cells(), entries, strict=True), 1):
        progress(f"Checking cell {number:,} of {grid.size:,}")
        with _within(f"row {number} ({cell.place})"):
            vary, *rest = fields(entry, "its entry", "vary", file="", refused="")
            same(vary, cell.vary, "vary")
            name, why = strings(rest, "its file or refusal")
            require(bool(name) != bool(why), "it needs a file or a refusal")
            if cell.shown in seen:
                require(seen[cell.shown] == (name, why), "it differs from an earlier row with the same question")
                continue
            seen[cell.shown] = name, why
            if why:
                lines.append(line_of(grid, columns, Row(cell, None, why), {}))
                unproved.append((cell, REFUSED))
                continue
            require(_FILE.fullmatch(name), f"{brief(name)} is no name of a cell's file")
            problem, document = grid.problem_of(cell), parse_json(read(name))
            if name.startswith("certificates/"):
                certified, more = confirm(document, cell)
                _same_problem(certified, problem, "problem")
                answer = cast(Mapping[str, Json], document)["claim"]
                trusted |= dict.fromkeys(more)
            else:
                answer = _unproved(command, problem, document)
            _need_columns(columns, command.named_columns(answer, problem))
            lines.append(line_of(grid, columns, Row(cell, answer), problem))
            populations.append((cell, command.populations(problem)))
            if (status := command.status(answer)) != "proved" or command.is_partial(answer):
                unproved.append((cell, PARTIAL if status == "proved" else status))
            if command.may_be_vacuous(answer):
                vacuous.append(cell)
    require(any(line.standing != REFUSED for line in lines), "no row has an answer")
    for name in BODIES:
        _check_text(name, read(name), lines)
    own = "verify.kernel.sheets and verify.games, for the cells' problems and the bodies"
    return Checked(columns, len(lines), unproved, vacuous, populations, [*trusted, own])
