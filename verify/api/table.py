"""`verify table`: answer each cell that is not yet known, and put the table together."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from os import PathLike
from pathlib import Path
from typing import Annotated, cast

from verify.api.check import check
from verify.api.options import LocalWorkers, Scheduler, merged, options_of
from verify.api.own_keywords import claimed
from verify.api.table_result import Table
from verify.base import release
from verify.base.errors import InputError, brief
from verify.base.files import Place, call
from verify.base.options import Option
from verify.base.pace import Count
from verify.base.parallel import Workers
from verify.base.progress import Progress, is_command, quiet, tell
from verify.base.writing import will_write
from verify.games.arrays import rows_of
from verify.games.documents import Reading
from verify.games.readers import load
from verify.kernel.certificate import digest
from verify.kernel.sheets.body import Row, line_of, split_columns
from verify.kernel.sheets.command import Json
from verify.kernel.sheets.grid import Cell, Grid
from verify.search.tables.asking import Asked, read_question
from verify.search.tables.cells import Answer, Done, Solver, answers
from verify.search.tables.columns import as_json, choose
from verify.search.tables.folder import Folder, key_of
from verify.views.table_sheet import Sheet, sheet_of

# A cell's file, where there is a folder and an answer, and its answer.
Found = tuple[str | None, Done]


@call()
def table(
    command: str,
    game: object = None,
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
    progress: Progress | None = tell,
    **options: object,
) -> Table:
    """The answers of `command`, "stable" or "basin", over a grid.

    `vary` maps symbols, parameters, "epsilon", "rule" or "dynamic" to lists of values. `out` is a folder for the table
    and its certificates, from which a later call goes on. `progress` is called with a line of text for each cell. The
    other keywords are those of `verify.stable` or `verify.basin`.
    """
    ask, cluster, progress = _function(command), Workers(workers, scheduler), progress or quiet
    declared = options_of(ask) | options_of(Reading)
    rules = [options.get("rule"), *(rows_of(vary.get("rule")) or () if isinstance(vary, Mapping) else ())]
    taken = claimed(rules, declared.keys() & options.keys() - {"with_"}) if command == "stable" else set()
    if taken and is_command():
        raise InputError(f"the rule has a parameter called {min(taken)}, so its table takes no option of that name")
    own = {name: options.pop(name) for name in declared if name in options.keys() - taken}
    if unfit := [name for name, value in own.items() if value is not None and not declared[name].in_cells]:
        raise InputError(f"{unfit[0]} is an option of one answer, which a table does not take")
    parameters = merged(cast(Json | None, own.pop("with_", None)), options)
    asked = read_question(command, game, vary, parameters, own, declared)
    grid, cells = asked.grid, asked.grid.cells()
    first, problem = _first_problem(grid, cells)
    if "payoffs" in grid.document:
        with suppress(InputError):
            load(game, set=first.set)  # which remarks on payoffs that look like cells
    if plot is not None:
        _check_plot(grid, plot, out)
    folder = None if out is None else Folder(out)
    found, reused = _answered(Solver(ask, asked, folder is not None), asked, cells, folder, cluster, progress)
    rows = [Row(cell, done.result, done.refused) for cell, (_, done) in zip(cells, found, strict=True)]
    if not any(row.result for row in rows):
        raise _all_refused(cells[0], rows[0].refused)
    progress("Writing the table")
    # Rows that differ only in what has no bearing on them make one line.
    shown = list({row.cell.shown: row for row in rows}.values())
    columns = choose(command, [row.result for row in shown if row.result], problem)
    sheet = sheet_of(grid, shown, columns, [line_of(grid, columns, row, problem) for row in shown])
    made = Table(_as_json(rows, sheet, asked), sheet, reused, list(asked.own_rules.values()))
    if folder:
        _write(folder, grid, sheet, made, cells, found)
    if plot is not None:
        progress("Drawing")
        made.plot(plot)
    return made


def _function(command: object) -> Callable[..., Answer]:
    match command:
        case "stable":
            from verify.api.stable import stable

            return cast(Callable[..., Answer], stable)
        case "basin":
            from verify.api.basin import basin

            return cast(Callable[..., Answer], basin)
    raise InputError(f'the first argument is "stable" or "basin", not {brief(repr(command))}')


def _all_refused(cell: Cell, why: object) -> InputError:
    return InputError(f"every cell is refused. The first, with {cell.place}: {why}")


def _first_problem(grid: Grid, cells: Sequence[Cell]) -> tuple[Cell, Json]:
    """Of the first cell that can be read. If none can, the mistake is common to all."""
    errors = []
    for cell in cells:
        try:
            return cell, grid.problem_of(cell)
        except InputError as error:
            errors.append(str(error))
    raise InputError(errors[0]) if len(set(errors)) == 1 else _all_refused(cells[0], errors[0])


def _check_plot(grid: Grid, plot: Place, out: Place | None) -> None:
    from verify.views.plots.tables import check_drawable

    if not isinstance(plot, str | PathLike):
        raise InputError(f"--plot needs the name of a file, not {brief(repr(plot))}")
    check_drawable(grid.axes, plot)
    if out is None or Path(out).exists() or Path(plot).resolve().parent != Path(out).resolve():
        will_write(plot)


def _is_final(document: Json, answer: Json, asked: Asked, cell: Cell) -> bool:
    """Whether a stored cell is what a new run would give. An unfinished answer may be owed to the time limit."""
    command = asked.grid.command
    if command.status(answer) not in ("proved", "statistical") or command.is_partial(answer):
        return False
    if (rule := asked.own_rules.get(str(cell.options.get("rule")))) is None:
        return True
    # A user's rule, and its defaults, can change in ways that no digest of its file shows.
    with suppress(InputError):
        return document["problem"] == asked.grid.problem_of(cell) and bool(check(document, rule))
    return False


def _answered(
    solver: Solver, asked: Asked, cells: Sequence[Cell], folder: Folder | None, cluster: Workers, progress: Progress
) -> tuple[list[Found], int]:
    """For each cell, and how many distinct ones came from an earlier run."""
    shared = key_of(release.digest(), asked.grid.command.name, asked.grid.document, asked.doubts, asked.options)
    keys = [key_of(shared, cell.set, cell.parameters, cell.options) for cell in cells]
    found: dict[str, Found] = {}
    todo = {}
    for key, number in {key: number for number, key in enumerate(keys)}.items():
        for name, document, answer in folder.stored(key) if folder else ():
            if _is_final(document, answer, asked, cells[number]):
                found[key] = name, Done(answer)
                progress(f"Reading the cells of an earlier run: {len(found):,}")
                break
        else:
            todo[number] = cells[number]
    reused = len(found)
    with cluster.started(progress) if todo else nullcontext():
        count = Count("Answering the cells", len(todo), progress)
        count.reach(0)
        for number, done in answers(solver, todo, cluster):
            file = folder.keep(keys[number], done) if folder and done.result else None
            found[keys[number]] = file, Done(done.result, done.refused)
            count.reach(len(found) - reused)
    return [found[key] for key in keys], reused


def _write(
    folder: Folder, grid: Grid, sheet: Sheet, made: Table, cells: Sequence[Cell], found: Sequence[Found]
) -> None:
    rows: list[Json] = [
        {"vary": cell.vary, "file": file} if file else {"vary": cell.vary, "refused": done.refused}
        for cell, (file, done) in zip(cells, found, strict=True)
    ]
    files = {"table.tex": made.to_latex(), "table.md": made.to_markdown(), "table.csv": made.to_csv()}
    is_long = r"\begin{longtable}" in files["table.tex"]
    wording = digest([sheet.caption, sheet.headings, sheet.notes, split_columns(sheet.lines), is_long])
    folder.finish({"problem": grid.problem, "columns": as_json(sheet.columns)}, rows, files, wording)


def _as_json(rows: Sequence[Row], sheet: Sheet, asked: Asked) -> list[Json]:
    standings = {tuple(own.text for own in line.entries[: len(sheet.axes)]): line.standing for line in sheet.lines}
    files = {name: rule for name, rule in asked.own_rules.items() if isinstance(rule, str)}
    return [
        {
            "vary": {name: files.get(value, value) for name, value in cell.vary.items()},
            "standing": standings[cell.shown],
            "result": result,
            "refused": refused,
        }
        for cell, result, refused in rows
    ]
