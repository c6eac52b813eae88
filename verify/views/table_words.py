"""A table's caption and headings, and what `check` says of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from verify.base.errors import brief
from verify.checker.table import PARTIAL, Checked
from verify.kernel.certificate import digest
from verify.kernel.sheets.body import BODIES
from verify.kernel.sheets.entries import Column
from verify.kernel.sheets.grid import Cell, Grid, texts_in

MAX_PAYOFFS_LISTED, MAX_PLACES, MAX_HEADING = 36, 5, 100
_NAMES = {"wait_order": "Order of the wait", "sufficient": "An epsilon that is enough", "share": "Shares"}
_GROUPS = {"rate": "Rate of", "potential": "Potential of", "share": "Share of the starts that go to"}
_NAMES |= {"limit_range": "Most frequent class"}
_GROUPS |= {"limit_range": "Share of time in", "basin": _GROUPS["share"], "place": "The limit on"}
_ARRAYS = {
    "matrix": "The row player's payoffs",
    "payoffs": "Each player's payoffs",
    "cells": "The players' payoffs, cell by cell,",
    "transitions": "The transitions",
    "resistances": "The resistances",
}


class Heading(NamedTuple):
    name: str
    group: str = ""

    @property
    def title(self) -> str:
        return f"{self.group} {self.name}" if self.group else self.name


def heading(column: Column) -> Heading:
    if len(column.of) > MAX_HEADING:  # a note spells it out
        column = column._replace(of=f"{column.of[:30]}... ({digest(column.of)[:4]})")
    if column.key == "overlap":
        return Heading(f"Same limit as {column.of}")
    if column.key == "estimate" and column.of:
        return Heading(f"{column.of}, estimate", _GROUPS["share"])
    if column.key == "limit_range" and column.of:
        return Heading(re.sub(r"^all (.+?)(,\1)+$", r"all \1", column.of), _GROUPS[column.key])
    if column.of:
        return Heading(column.of, _GROUPS[column.key])
    return Heading(_NAMES.get(column.key) or column.key.replace("_", " ").capitalize())


def _nested(item: object) -> str:
    return f"[{', '.join(map(_nested, item))}]" if isinstance(item, list) else "default" if item is None else str(item)


def setting(name: str, value: object) -> str:
    """A list holds each player's own, and is given once if they agree."""
    once = value[0] if isinstance(value, list) and len(set(map(repr, value))) == 1 else value
    return f"its default {name}" if once is None else f"{name} = {_nested(once)}"


def subject(grid: Grid) -> str:
    options, title = grid.options, grid.document.get("title")
    if grid.command.name == "stable":
        text = "Stochastically stable states"
    else:
        text = (
            f"The limit from ({', '.join(texts_in(options['start']))})"
            if "start" in options
            else "Basins of attraction"
        )
    if grid.document:
        text += f" in the {'chain' if grid.is_chain else 'game'}" + (f" “{title}”" if title else "")
    if grid.process not in grid.axes and not grid.is_chain:
        default = grid.command.defaults[grid.process]
        process = options.get(grid.process, default)
        text += f", under the {grid.process} {process}" if process else f", under the default {grid.process}"
    fixed = {
        name: own for name, own in options.items() if name in grid.command.defaults.keys() - {grid.process, "start"}
    }
    values: list[Mapping[str, object]] = [grid.problem["set"], grid.problem["parameters"], fixed]
    if given := [setting(*item) for own in values for item in own.items()]:
        text += f", with {', '.join(given)}"
    if assumed := list(texts_in([grid.document.get("assume"), options.get("assume")])):
        text += f", assuming {' and '.join(assumed)}"
    return f"{text}, by {', '.join(grid.axes)}."


def caption(grid: Grid, populations: Iterable[tuple[Cell, int]]) -> str:
    """Each answered cell has its number of populations, since a game may be symmetric at some values only."""
    places = defaultdict[int, list[str]](list)
    for cell, count in populations:
        places[count].append(cell.place)
    return subject(grid) + "".join(
        f" There {'is one population' if count == 1 else f'are {count} populations'}"
        + (f" at {brief('; '.join(own), 200)}." if len(places) > 1 else ".")
        for count, own in sorted(places.items())
        if count
    )


def game(grid: Grid) -> str:
    if not grid.document:
        return "There is no game."
    key = next((key for key in _ARRAYS if key in grid.document), None)
    name, array = (_ARRAYS[key], grid.document[key]) if key else ("The payoffs", grid.document)
    text = f"{name} are {_nested(array)}"
    if not key or len(text) > 600 or len(list(texts_in(array))) > MAX_PAYOFFS_LISTED:
        text = f"{name} are in table.json, with the digest {digest(array)}"
    steps = {"round": "rounded to {} places", "costs": "negated", "rescale": "rescaled to {}"}
    read = {key: own for key, own in grid.options.items() if own is not False and key not in grid.command.defaults}
    for option in sorted(read.keys() - steps.keys() - {"assume"}):
        text += f", read with --{option.replace('_', '-')}" + ("" if read[option] is True else f" {read[option]}")
    if done := [step.format(_nested(read[option])) for option, step in steps.items() if option in read]:
        text += f", and are then {' and '.join(done)}"
    return f"{text}."


def restated(grid: Grid, checked: Checked) -> str:
    """The digest covers all that the words cut short or leave out."""
    actions = f" The actions are {brief(_nested(own), 300)}." if (own := grid.document.get("actions")) else ""
    axes = "; ".join(f"{name} = {brief(', '.join(values), 200)}" for name, values in grid.axes.items())
    asked = f"{caption(grid, checked.populations)} {game(grid)}{actions}"
    return f"{asked} The grid is {axes}. The problem's digest is {digest(grid.problem)}."


def confirmed(grid: Grid, checked: Checked) -> str:
    counts = Counter(standing for _, standing in checked.unproved)
    partial = counts.pop(PARTIAL, 0)
    titles = [*grid.axes, *(heading(column).title for column in checked.columns), "Standing"]
    sentences = [
        f"{checked.cells - len(checked.unproved):,} of the {checked.cells:,} cells are proved by their certificates.",
        f"The bodies of {', '.join(BODIES)} say what the cells do, in these columns: {' | '.join(titles)}.",
        "Their captions, labels, column headings and notes are not confirmed.",
    ]
    if partial:
        sentences.append(f"In {partial:,} more cells the bounds are proved, but a share of the starts is undecided.")
    if counts:
        listed = ", ".join(f"{count:,} {word}" for word, count in counts.items())
        sentences.append(f"The other cells are not proved, and are the author's word: {listed}.")
    if checked.vacuous:
        places = "; ".join(cell.place for cell in checked.vacuous[:MAX_PLACES])
        sentences.append(
            f"In {len(checked.vacuous):,} of the cells an outcome comes with no values that meet its conditions,"
            f" and there may be none: {places}{'; ...' if checked.vacuous[MAX_PLACES:] else '.'}"
        )
    return " ".join(sentences)
