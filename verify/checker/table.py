"""Checking a folder of `verify table`: each certificate, that it answers its row, and that the files say just that."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from verify.base.errors import InputError, Rejected, at, brief, require
from verify.base.files import read_text
from verify.base.progress import Progress
from verify.checker.stability import check_stability, read_rule
from verify.exact.values import read_value
from verify.kernel.certificate import BASIN, MANIFEST, TABLE, fields, listed, parse_json, same
from verify.kernel.rules.kind import Kind
from verify.kernel.sheets.grid import GAME_OPTIONS, OPTIONS, Cell, Grid, actions_in
from verify.kernel.sheets.rendering import RENDERINGS
from verify.kernel.sheets.sheet import REFUSED, Row, sheet_of
from verify.kernel.theory.problem import STABLE

_FILE = re.compile(r"(certificates|unproved)/[0-9a-z-]+\.json")
# What a file of the wrong shape raises. Nothing is accepted on the strength of it.
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, StopIteration, RecursionError)


def _read_grid(problem: Any, own: Mapping[str, Kind]) -> Grid:
    command, *_, options, axes = fields(problem, "problem", "command", "game", "set", "parameters", "options", "vary")
    fields(options, "problem.options", *OPTIONS[command], *GAME_OPTIONS)
    vary = dict(fields(axis, "an axis", "name", "values") for axis in listed(axes, "problem.vary"))
    require(len(vary) == len(axes) > 0, "problem.vary must name each axis once")
    for values in vary.values():
        require(listed(values, "an axis") and all(type(own) is str and own for own in values), "an axis needs texts")
    rules = filter(None, vary.get("rule", [options["rule"]])) if command == "stable" else ()
    return Grid(problem, {name: read_rule(name, own.get(name)) for name in rules})


def _same_problem(stated: Any, expected: Any, place: str, is_value: bool = False) -> None:
    """Another release of sympy may spell a payoff otherwise."""
    if stated == expected:
        return
    if isinstance(expected, dict):
        for key, own in zip(expected, fields(stated, place, *expected), strict=True):
            are_values = key in ("payoffs", "matrix", "start") or (key == "parameters" and "dynamic" in expected)
            _same_problem(own, expected[key], f"{place}.{key}", is_value or are_values)
    elif isinstance(expected, list):
        for k, own in enumerate(listed(stated, place, len(expected))):
            _same_problem(own, expected[k], f"{place}[{k}]", is_value)
    elif not (is_value and type(stated) is type(expected) is str and read_value(stated) == read_value(expected)):
        raise Rejected(f"its {place} is {brief(repr(stated))}, but the table asks about {brief(repr(expected))}")


def _proved(grid: Grid, cell: Cell, problem: dict[str, Any], document: Any) -> tuple[Any, list[str]]:
    kind, stated, claim, witness = fields(document, "the certificate", "format", "problem", "claim", "witness")
    same(kind, STABLE if grid.command == "stable" else BASIN, "its format")
    _same_problem(stated, problem, "problem")
    if grid.command == "stable":
        trusted = check_stability(stated, claim, witness, grid.kinds.get(cell.options["rule"])).trusted
        require(cell.options["method"] in ("auto", claim["method"]), "its answer is by another method")
        return claim, trusted
    from verify.checker.basin import check_basin  # which needs python-flint

    return claim, check_basin(stated, claim, witness)["trusted"]


def _unproved(cell: Cell, problem: dict[str, Any], document: Any) -> Any:
    """Only that it is about this row, and does not pass for proved."""
    stated, result = fields(document, "the file", "problem", "result")
    _same_problem(stated, problem, "problem")
    statuses = ("statistical",) if problem.get("start") is None else ("numerical", "undecided")
    require("dynamic" in problem and result["status"] in statuses, "an answer that is proved needs a certificate")
    require(result["dynamic"] == cell.options["dynamic"], "its answer is about another dynamic")
    _same_problem(result["parameters"], problem["parameters"], "result.parameters", is_value=True)
    require(("start" in result) == (problem["start"] is not None), "its answer is to another question")
    if result["status"] == "statistical":
        asked = [
            cell.options["samples"] or result["samples"],
            cell.options["seed"],
            read_value(str(cell.options["confidence"])),
        ]
        require(
            asked == [result["samples"], result["seed"], read_value(result["confidence"])], "it was sampled otherwise"
        )
    return result


def _compare(name: str, stated: str, expected: str) -> None:
    for number, (own, right) in enumerate(zip_longest(stated.rstrip("\n").split("\n"), expected[:-1].split("\n")), 1):
        if own != right:
            start = max(
                0, next((k for k, (a, b) in enumerate(zip(own or "", right or "", strict=False)) if a != b), 0) - 30
            )
            found, due = ("nothing" if text is None else repr(text[start : start + 70]) for text in (own, right))
            raise Rejected(f"line {number} of {name} has {found}, but the cells give {due}")


def _text(folder: Path, name: str) -> str:
    with at(name):
        require((folder / name).is_file(), f"{name} is missing")
        return read_text(folder / name)


def _check(folder: Path, manifest: Any, own: Sequence[Kind], progress: Progress) -> dict[str, Any]:
    require(manifest["format"] == TABLE, f"this release reads {TABLE}, not {brief(manifest['format'])}")
    _, problem, stated = fields(manifest, "table.json", "format", "problem", "rows")
    grid = _read_grid(problem, {kind.name: kind for kind in own})
    require(
        len(listed(stated, "rows")) == grid.size, f"table.json has {len(stated)} rows, but its grid has {grid.size}"
    )
    rows, unproved, actions = [], [], None
    trusted: dict[str, None] = {}
    seen: dict[tuple[Any, ...], tuple[Any, Any]] = {}
    for number, (cell, entry) in enumerate(zip(grid.cells(), stated, strict=True), 1):
        progress(f"Checking cell {number:,} of {grid.size:,}")
        place = ", ".join(f"{name} = {brief(value)}" for name, value in cell.vary.items())
        try:
            vary, name, why = fields(entry, "its entry", "vary", "file", REFUSED)
            same(vary, cell.vary, "vary")
            require(type(why) is str and why if name is None else why is None, "it needs a file or a refusal")
            if cell.shown in seen:
                require(seen[cell.shown] == (name, why), "it differs from an earlier row with the same question")
                continue
            if name is None:
                result = None
            else:
                require(_FILE.fullmatch(name), f"{brief(name)} is no name of a cell's file")
                expected, document = grid.problem_of(cell), parse_json(_text(folder, name))
                actions = actions_in(expected)
                if name.startswith("certificates/"):
                    result, more = _proved(grid, cell, expected, document)
                    trusted |= dict.fromkeys(more)
                else:
                    result = _unproved(cell, expected, document)
        except (Rejected, InputError) as error:
            raise Rejected(f"row {number} ({place}): {error}") from None
        seen[cell.shown] = name, why
        rows.append(Row(cell, result, why))
        if name is None or name.startswith("unproved/"):
            values = {key: value for key, value in cell.vary.items() if key not in cell.idle}
            unproved.append({"vary": values, "standing": result["status"] if result else REFUSED})
    if actions is None:
        raise Rejected("no row has an answer")
    sheet = sheet_of(grid, rows, actions)
    for name, render in RENDERINGS.items():
        _compare(name, _text(folder, name), render(sheet))
    counts = Counter(row["standing"] for row in unproved)
    rest = f" Without a certificate, and so not proved: {', '.join(f'{n:,} {word}' for word, n in counts.items())}."
    return {
        "problem": f"{sheet.caption} {sheet.notes[0]}",
        "claim": f"{len(rows) - len(unproved):,} of the {len(rows):,} cells are proved by their certificates, and"
        f" {', '.join(RENDERINGS)} say what the cells do.{rest * bool(unproved)}",
        "trusted": list(trusted),
        "cells": len(rows),
        "unproved": unproved,
    }


def check_table(folder: Path, own: Sequence[Kind], progress: Progress) -> dict[str, Any]:
    """Raises Rejected, or returns the problem, the claim, what was trusted, and the cells that are not proved."""
    try:
        return _check(folder, parse_json(_text(folder, MANIFEST)), own, progress)
    except InputError:
        raise
    except _MALFORMED as error:
        raise Rejected(f"table.json or a cell's file is malformed ({type(error).__name__}: {brief(error)})") from None
