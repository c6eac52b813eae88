"""Folders of `verify table`."""

from collections.abc import Callable, Sequence
from pathlib import Path

from verify.api.checking import Words
from verify.api.records import Record
from verify.base.errors import at, brief, require
from verify.base.texts import text_of
from verify.checker.table import Confirm, check_table, read_grid, read_problem
from verify.games.kinds import is_chain
from verify.kernel.certificate import MANIFEST, fields, mapping, opened, parse_json
from verify.kernel.sheets.command import Command, Json
from verify.kernel.sheets.grid import Cell, TableProblem
from verify.views import table_words


def _stable(problem: TableProblem, rules: Sequence[object], is_old: bool) -> tuple[Command, Confirm]:
    from verify.api.checking.stable import checked
    from verify.checker.stability import read_rule
    from verify.kernel.rules.catalogue import RULES
    from verify.kernel.sheets.stable import Stable
    from verify.kernel.theory.posing import find_rule

    own = {kind.name: kind for kind in map(find_rule, rules)}
    default = next(iter(RULES))  # by name, since loading it would add a rule that the table may not use
    varied = [axis["values"] for axis in problem["vary"] if axis["name"] == "rule"]
    names = varied[0] if varied else [problem["options"].get("rule", default)]
    kinds = {str(name): read_rule(name, own.get(str(name))) for name in names}
    if is_old:
        from verify.search.migration.table import with_any_names

        kinds = {name: with_any_names(kind) for name, kind in kinds.items()}

    def confirm_cell(document: object, cell: Cell) -> tuple[Json, list[str]]:
        found = checked(opened(document), own.get(str(cell.options.get("rule"))))
        return found.problem.to_json(), found.trusted

    return Stable({} if is_chain(problem["game"]) else kinds), confirm_cell


def _basin(problem: TableProblem, rules: Sequence[object], is_old: bool) -> tuple[Command, Confirm]:
    from verify.api.checking.basin import verified
    from verify.kernel.sheets.basin import Basin

    def confirm_cell(document: object, cell: Cell) -> tuple[Json, list[str]]:
        found = verified(opened(document))
        return found.problem.to_json(), found.trusted

    return Basin(), confirm_cell


# Only the checker of the table's own command is loaded.
_COMMANDS = {"stable": _stable, "basin": _basin}


def confirm(folder: Path, rules: Sequence[object], progress: Callable[[str], None] | None) -> Words:
    def read(name: str) -> str:
        require((folder / name).is_file(), f"{name} is missing")
        with at(name):
            return text_of(folder / name)

    manifest = mapping(parse_json(read(MANIFEST)), MANIFEST)
    _, version = fields(manifest.get("format"), "format", "name", "version")
    require(type(version) is int and version in (1, 2), f"this release reads versions 1 and 2, not {brief(version)}")
    if is_old := version == 1:
        from verify.search.migration import table as migration

        manifest = migration.migrate(manifest)
    problem = read_problem(manifest.get("problem"))
    require(problem["command"] in _COMMANDS, f"problem.command must be {' or '.join(_COMMANDS)}")
    command, confirm_cell = _COMMANDS[problem["command"]](problem, rules, is_old)
    grid = read_grid(problem, command)
    if is_old:
        grid.fills_options = False
        manifest = migration.with_columns(manifest, grid, read)
    checked = check_table(manifest, grid, read, confirm_cell, progress or (lambda _: None))
    return Words(
        problem=table_words.restated(grid, checked),
        claim=table_words.confirmed(grid, checked),
        trusted=checked.trusted,
        cells=checked.cells,
        unproved=[
            Record(vary=Record({key: own for key, own in cell.vary.items() if key not in cell.idle}), standing=standing)
            for cell, standing in checked.unproved
        ],
    )
