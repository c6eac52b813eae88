"""`verify check` on a table's folder."""

import json
import re
import shutil
import subprocess
import sys

import pytest

import verify
from tests.places import STORED_FILES
from verify.kernel.sheets.rendering import RENDERINGS

STORED = sorted(STORED_FILES.glob("table-*"))
HUNT = {"title": "Hunt", "actions": ["Stag", "Hare"], "matrix": [["a", 0], [3, 2]]}


@pytest.fixture
def folder(tmp_path):
    verify.table("stable", HUNT, {"a": [4, 7]}, rule="kmr", population=4, epsilon="1/10", out=tmp_path)
    assert verify.check(tmp_path)
    return tmp_path


def edit(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))


def cell(folder, row=0):
    return folder / json.loads((folder / "table.json").read_text())["rows"][row]["file"]


def test_stored_tables_stay_valid_without_a_solver_or_the_display():
    program = "import sys, verify\nassert all(verify.check(path).valid for path in sys.argv[1:])\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program, *STORED], capture_output=True, text=True)
    assert (done.returncode, len(STORED) >= 3) == (0, True), done.stderr
    assert not {"verify.search.basins", "verify.search.stability", "verify.search.tables", "verify.views"} & set(
        done.stdout.split()
    )


@pytest.mark.parametrize("name", RENDERINGS)
def test_any_edited_digit_or_missing_line_is_rejected(folder, name):
    text = (folder / name).read_text()
    digits = [found.start() for found in re.finditer("[0-9]", text)]
    edits = [f"{text[:k]}{(int(text[k]) + 1) % 10}{text[k + 1 :]}" for k in digits[::3]]
    for forged in [*edits, "".join(text.splitlines(True)[:-1]), text + "more\n"]:
        (folder / name).write_text(forged)
        assert f"of {name} has" in verify.check(folder).reason
    (folder / name).unlink()
    assert verify.check(folder).reason == f"{name} is missing"


def test_windows_line_ends_and_other_files_do_no_harm(folder):
    for name in RENDERINGS:
        (folder / name).write_bytes((folder / name).read_bytes().replace(b"\n", b"\r\n"))
    (folder / "table.pdf").write_text("")
    assert verify.check(folder)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda own: own["rows"].pop(), "has 1 rows, but its grid has 2"),
        (lambda own: own["rows"].reverse(), "row 1 (a = 4): vary.a is '7'"),
        (lambda own: own["rows"][0].update(file=own["rows"][1]["file"]), "the table asks about '4'"),
        (lambda own: own["rows"][0].update(file="certificates/../../x.json"), "no name of a cell's file"),
        (lambda own: own["rows"][0].update(file=None), "needs a file or a refusal"),
        (lambda own: own["rows"][0].update(file=None, refused="no"), "of table.tex"),
        (lambda own: own["problem"]["parameters"].update(population="5"), "parameters.population is 4"),
        (lambda own: own["problem"]["game"].update(title="Other"), "game.title"),
        (lambda own: own["problem"]["game"].update(matrix=[["a", 1], [3, 2]]), "game.payoffs"),
        (lambda own: own["problem"]["options"].update(epsilon="1/11"), "problem.epsilon"),
        (lambda own: own["problem"]["options"].update(costs=True), "game.payoffs"),
        (lambda own: own["problem"]["options"].update(rule="ring"), "problem.rule"),
        (lambda own: own["problem"]["options"].update(limit=True), "malformed"),
        (lambda own: own["problem"]["set"].update(z="1"), "no symbol z"),
        (lambda own: own["problem"].update(game=3), "malformed"),
        (lambda own: own["format"].update(version=2), "this release reads"),
    ],
)
def test_a_forged_manifest_is_rejected(folder, change, reason):
    edit(folder / "table.json", change)
    assert reason in verify.check(folder).reason


def test_every_certificate_is_checked(folder):
    edit(cell(folder, 1), lambda own: own["claim"]["classes"][0].update(size=2))
    assert verify.check(folder).reason.startswith("row 2 (a = 7): claim.classes[0].size")
    cell(folder).unlink()
    assert verify.check(folder).reason.endswith("is missing")


def test_a_payoff_may_be_spelled_otherwise(tmp_path):
    verify.table("basin", HUNT, {"a": [4]}, out=tmp_path)
    edit(cell(tmp_path), lambda own: own["problem"]["game"]["matrix"][0].__setitem__(0, "8/2"))
    assert verify.check(tmp_path)


@pytest.mark.parametrize(
    ("key", "value"), [("status", "proved"), ("dynamic", "replicator"), ("parameters", {"p": "1"})]
)
def test_a_sampled_cell_cannot_pass_for_another(tmp_path, key, value):
    shutil.copytree(STORED[0].with_name("table-1-shares"), folder := tmp_path / "table")
    edit(cell(folder, 2), lambda own: own["result"].update({key: value}))
    assert verify.check(folder).reason.startswith("row ")


def test_the_command_names_the_cells_that_are_not_proved(run):
    done = run("check", STORED[0].with_name("table-1-shares"))
    assert done.exit_code == 0
    assert done.stdout.startswith("The table is valid, but no certificate proves 2 of its 3 cells.")
    assert "Not proved: N = 10, dynamic = combination, p = 1/2 (statistical)." in done.stdout
    assert (run("check", ".").exit_code, "no table.json" in run("check", ".").stderr) == (2, True)
    assert "check the folder" in run("check", STORED[0] / "table.json").stdout
