"""`verify table`: answer each cell that is not yet known, and put the table together."""

import time
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any

from verify.api.calls import LocalWorkers, Scheduler, call, merged
from verify.api.check import check
from verify.api.table_result import Table
from verify.base.errors import InputError, brief
from verify.base.files import Place, will_write
from verify.base.options import Option
from verify.base.parallel import Workers
from verify.base.progress import Progress, tell
from verify.kernel.rules.catalogue import RULES
from verify.kernel.sheets.columns import Actions
from verify.kernel.sheets.grid import GAME_OPTIONS, OPTIONS, Cell, Grid, actions_in
from verify.kernel.sheets.rendering import RENDERINGS
from verify.kernel.sheets.sheet import Row, sheet_of
from verify.search.tables.asking import read_grid
from verify.search.tables.cells import Done, Solver, answers, release
from verify.search.tables.folder import Folder, key_of


@call()
def table(
    command: str,
    game: object,
    vary: Annotated[
        Mapping[str, object] | None,
        Option(
            "The values of a symbol, a parameter, epsilon, rule or dynamic. Repeat it for a grid.", "K=V1,V2,...", dict
        ),
    ] = None,
    *,
    out: Annotated[
        Place | None, Option("Write the table and its certificates here, and go on from those there.", "DIR")
    ] = None,
    plot: Annotated[
        Place | None, Option("Draw the table against a number that varies: .pdf, .svg or .png.", "FILE")
    ] = None,
    workers: LocalWorkers = None,
    scheduler: Scheduler = None,
    progress: Progress = tell,
    **options: Any,
) -> Table:
    """The answers of `command`, "stable" or "basin", over a grid.

    `vary` maps symbols, parameters, "epsilon", "rule" or "dynamic" to lists of values. `out` is a folder for the table
    and its certificates, from which a later call goes on. `progress` is called with a line of text for each cell. The
    other keywords are those of `verify.stable` or `verify.basin`.
    """
    if not isinstance(command, str) or command not in OPTIONS:
        raise InputError(f'the first argument is "stable" or "basin", not {brief(repr(command))}')
    own = {name: options.pop(name) for name in ("set", *OPTIONS[command], *GAME_OPTIONS) if name in options}
    parameters = merged(options.pop("with_", None), options)
    return tabulate(command, game, vary, parameters, own, out, plot, Workers(workers, scheduler), progress)


def _all_refused(cell: Cell, why: object) -> InputError:
    place = ", ".join(f"{name} = {brief(value)}" for name, value in cell.vary.items())
    return InputError(f"every cell is refused. The first, with {place}: {why}")


def _actions(grid: Grid, cells: Sequence[Cell]) -> Actions:
    """From the first cell that can be read. If none can, the mistake is common to all."""
    errors = []
    for cell in cells:
        try:
            return actions_in(grid.problem_of(cell))
        except InputError as error:
            errors.append(str(error))
    raise InputError(errors[0]) if len(set(errors)) == 1 else _all_refused(cells[0], errors[0])


def _check_plot(grid: Grid, plot: Place, out: Place | None) -> None:
    from verify.views.plots.tables import check_drawable

    check_drawable(grid.axes, plot)
    if out is None or Path(out).exists() or Path(plot).resolve().parent != Path(out).resolve():
        will_write(plot)


def _is_about(document: dict[str, Any], grid: Grid, cell: Cell) -> bool:
    """A rule's defaults are in the problem, but not in the cell's key."""
    with suppress(InputError):
        return bool(document["problem"] == grid.problem_of(cell))
    return False


def _earlier(folder: Folder, key: str, rule: Any, grid: Grid, cell: Cell) -> tuple[str, Done] | None:
    """A user's `rule` can change in ways that no digest of its file shows, so its certificates are checked again."""
    for name, document in folder.stored(key):
        if rule is None or (_is_about(document, grid, cell) and check(document, rule)):
            return name, Done(document.get("claim") or document["result"])
    return None


def tabulate(
    command: str,
    game: Any,
    vary: Any,
    parameters: Mapping[str, Any],
    options: Mapping[str, Any],
    out: Place | None,
    plot: Place | None,
    cluster: Workers,
    progress: Progress,
) -> Table:
    grid, source, rules = read_grid(command, game, vary, parameters, options)
    cells = grid.cells()
    actions = _actions(grid, cells)
    if plot is not None:
        _check_plot(grid, plot, out)
    folder = None if out is None else Folder(out)
    shared = key_of(release(), command, grid.document, str(getattr(source, "noise", 0)))
    keys = [key_of(shared, cell.set, cell.parameters, cell.options) for cell in cells]
    found: dict[str, tuple[str | None, Done]] = {}
    todo = {}
    for key, number in {key: number for number, key in enumerate(keys)}.items():
        rule = cells[number].options.get("rule")
        if folder and (
            known := _earlier(folder, key, None if rule in RULES else rules.get(rule or ""), grid, cells[number])
        ):
            found[key] = known
            progress(f"Reading the cells of an earlier run: {len(found):,}")
        else:
            todo[number] = cells[number]
    reused, total = len(found), len(found) + len(todo)
    with cluster.started(progress) if todo else nullcontext():
        began = time.monotonic()
        progress(f"{reused:,} of {total:,} cells")
        for number, done in answers(Solver(command, source, rules, folder is not None), todo, cluster):
            name = folder.keep(keys[number], done) if folder and done.result else None
            found[keys[number]] = name, Done(done.result, done.refused)
            left = (time.monotonic() - began) * (total - len(found)) / (len(found) - reused)
            progress(f"{len(found):,} of {total:,} cells; about {timedelta(seconds=round(left))} to go")
    rows = [Row(cell, *found[key][1][:2]) for cell, key in zip(cells, keys, strict=True)]
    if not any(row.result for row in rows):
        raise _all_refused(cells[0], rows[0].refused)
    progress("Writing the table")
    sheet = sheet_of(grid, rows, actions)
    if folder:
        entries = [
            {"vary": row.cell.vary, "file": found[key][0], "refused": row.refused}
            for row, key in zip(rows, keys, strict=True)
        ]
        folder.finish(grid.problem, entries, {name: render(sheet) for name, render in RENDERINGS.items()})
    standings = {tuple(entry.text for entry in line.entries[: sheet.axes]): line.standing for line in sheet.lines}
    files = {name: rule for name, rule in rules.items() if isinstance(rule, str) and name not in RULES}
    answer = [
        {
            "vary": {name: files.get(value, value) for name, value in cell.vary.items()},
            "standing": standings[cell.shown],
            "result": result,
            "refused": refused,
        }
        for cell, result, refused in rows
    ]
    made = Table(answer, sheet, reused, [rule for name, rule in rules.items() if name not in RULES])
    if plot is not None:
        progress("Drawing")
        made.plot(plot)
    return made
