"""`verify check` on a table's folder."""

import json
import re
import shutil

import pytest

import verify
from tests.places import STORED_FILES
from verify.base.errors import Rejected
from verify.checker.frames import MARKUPS
from verify.checker.table import _same_problem
from verify.exact.expressions import MAX_TOKENS

SHARES = STORED_FILES / "table-2-shares"
HUNT = {"title": "Hunt", "actions": ["Stag", "Hare"], "matrix": [["a", 0], [3, 2]]}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    path = tmp_path_factory.mktemp("table")
    verify.table("stable", HUNT, {"a": [4, 7]}, rule="kmr", population=4, epsilon="1/10", out=path)
    assert verify.check(path).reason is None
    return path


@pytest.fixture
def folder(made, tmp_path):
    return shutil.copytree(made, tmp_path / "table")


def edit(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))


def cell(folder, row=0):
    return folder / json.loads((folder / "table.json").read_text())["rows"][row]["file"]


@pytest.mark.parametrize("name", MARKUPS)
def test_any_edit_of_the_body_is_rejected(folder, name):
    before, body, after = MARKUPS[name].parts((folder / name).read_text())
    digits = [found.start() for found in re.finditer("[0-9]", body[1])]
    edits = [[body[0], f"{body[1][:k]}{(int(body[1][k]) + 1) % 10}{body[1][k + 1 :]}"] for k in digits[::4]]
    for forged in [*edits, body[:1], body + body[1:], [body[0], body[1].replace("Stag", "Hare")]]:
        (folder / name).write_text("\n".join([*before, *forged, *after]))
        assert verify.check(folder).reason.startswith(f"line {len(before) + max(2, len(forged))} of {name} has")
    (folder / name).unlink()
    assert verify.check(folder).reason == f"{name} is missing"


@pytest.mark.parametrize("name", MARKUPS)
def test_headings_are_free_and_their_number_is_not(folder, name):
    text = (folder / name).read_text()
    (folder / name).write_text(text.replace("Gap", "Margin").replace("Stochastically", "Long-run"))
    claim = verify.check(folder).claim
    assert "a | Stable | Potential of all " in claim
    assert "| Gap | Stable mass | Wait | Standing. Their captions, labels, column headings and notes are not" in claim
    (folder / name).write_text(text.replace("Gap", r"Gap, a | b \\ c", 1))
    assert verify.check(folder).reason.startswith(f"{name}: ")


def test_windows_line_ends_and_other_files_do_no_harm(folder):
    for name in MARKUPS:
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
        (lambda own: own["rows"][0].pop("file"), "needs a file or a refusal"),
        (lambda own: own["rows"][0].update(refused="no"), "needs a file or a refusal"),
        (lambda own: own["rows"][0].update(refused=None), "must hold texts"),
        (lambda own: own["rows"].__setitem__(0, {"vary": {"a": "4"}, "refused": "no"}), "of table.tex"),
        (lambda own: own.update(rows=[{"vary": {"a": a}, "refused": "no"} for a in "47"]), "no row has an answer"),
        (lambda own: own["problem"]["parameters"].update(population="5"), "parameters.population is 4"),
        (lambda own: own["problem"]["game"].update(title="Other"), "game.title"),
        (lambda own: own["problem"]["game"].update(matrix=[["a", "1"], ["3", "2"]]), "game.payoffs"),
        (lambda own: own["problem"]["game"].update(matrix=[["a", 0], [3, 2]]), "matrix must hold texts"),
        (lambda own: own["problem"]["game"].update(assume=None), "assume must hold texts"),
        (lambda own: own["problem"]["game"].update(Assume="a > 1"), "unknown key Assume"),
        (lambda own: own["problem"].update(game={"group": "2", "Assume": "a > 1"}), "unknown key Assume"),
        (lambda own: own["problem"]["game"].update(description="b"), "unknown key description"),
        (lambda own: own["problem"]["options"].update(costs=-1), "options.costs must be"),
        (lambda own: own["problem"]["options"].update(round=True), "options.round must be"),
        (lambda own: own["problem"]["options"].update(assume="a > 1"), "assume must be a list"),
        (lambda own: own["problem"]["options"].update(mass=None), "mass must be a list"),
        (lambda own: own["problem"]["options"].update(set={}), "unknown key set"),
        (lambda own: own["problem"]["options"].pop("rule"), "unknown parameter population"),
        (lambda own: own["problem"]["parameters"].update(population=4), "population must hold texts"),
        (lambda own: own["problem"]["parameters"].update(revision=None), "revision must hold texts"),
        (lambda own: own["problem"]["set"].update(z=1), "problem.set must be"),
        (lambda own: own["problem"]["vary"].append(own["problem"]["vary"][0]), "each axis once"),
        (lambda own: own["problem"]["vary"].clear(), "each axis once"),
        (lambda own: own["problem"]["vary"][0].update(values=[]), "lacks a value"),
        (lambda own: own["problem"]["vary"][0].update(values=["4", ""]), "lacks a value"),
        (lambda own: own["problem"]["vary"].append({"name": "b", "values": []}), "lacks a value"),
        (lambda own: own["problem"]["parameters"].update(population=[4]), "population must hold texts"),
        (lambda own: own["problem"].update(command="prove"), "must be stable or basin"),
        (lambda own: own["columns"].reverse(), "of table.tex"),
        (lambda own: own["columns"][0].update(key="size"), "no column size"),
        (lambda own: own["written"].update(wording=1), "written must hold texts"),
        (lambda own: own["format"].update(name="other"), "format.name"),
        (lambda own: own["problem"]["options"].update(epsilon="1/11"), "problem.epsilon"),
        (lambda own: own["problem"]["options"].update(costs=True), "game.payoffs"),
        (lambda own: own["problem"]["options"].update(rule="ring"), "problem.rule"),
        (lambda own: own["problem"]["options"].update(limit=True), "unknown key limit"),
        (lambda own: own["problem"]["set"].update(z="1"), "no symbol z"),
        (lambda own: own["problem"].update(game=3), "must be an object"),
        (lambda own: own["format"].update(version=3), "this release reads"),
    ],
)
def test_a_forged_manifest_is_rejected(folder, change, reason):
    edit(folder / "table.json", change)
    assert reason in verify.check(folder).reason


def test_a_share_cannot_be_blanked_by_respelling_its_limit(tmp_path):
    verify.table("basin", HUNT, {"a": [4, 5]}, out=tmp_path)
    edit(cell(tmp_path), lambda own: own["claim"]["basins"][0].update(limit=["1", "0/1"]))
    assert verify.check(cell(tmp_path))
    for name in MARKUPS:
        text = (tmp_path / name).read_text()
        (tmp_path / name).write_text(text.replace("$1/3$", "").replace("1/3", ""))
    assert verify.check(tmp_path).reason == "row 1 (a = 4): the share of 1 Stag + 0/1 Hare has no column"


def test_a_potential_cannot_be_blanked_by_respelling_its_column(folder):
    edit(folder / "table.json", lambda own: own["columns"][1].update(of=own["columns"][1]["of"] + " "))
    assert verify.check(folder).reason.endswith("has no column")


def test_every_certificate_is_checked(folder):
    edit(cell(folder, 1), lambda own: own["claim"]["classes"][0].update(size=2))
    assert verify.check(folder).reason.startswith("row 2 (a = 7): claim.classes[0].size")
    cell(folder).unlink()
    assert verify.check(folder).reason.endswith("is missing")


def test_a_payoff_may_be_spelled_otherwise(tmp_path):
    verify.table("basin", HUNT, {"a": [4]}, out=tmp_path)
    edit(cell(tmp_path), lambda own: own["problem"]["game"]["matrix"][0].__setitem__(0, "8/2"))
    assert verify.check(tmp_path)
    edit(
        cell(folder := shutil.copytree(SHARES, tmp_path / "more"), 2),
        lambda own: own["result"].update(parameters={"p": "0.5"}),
    )
    assert verify.check(folder)


@pytest.mark.parametrize(
    ("key", "value"), [("status", "proved"), ("dynamic", "replicator"), ("parameters", {"p": "1"})]
)
def test_a_sampled_cell_cannot_pass_for_another(tmp_path, key, value):
    shutil.copytree(SHARES, folder := tmp_path / "table")
    edit(cell(folder, 2), lambda own: own["result"].update({key: value}))
    assert verify.check(folder).reason.startswith("row ")


def test_the_command_names_the_cells_that_are_not_proved(run):
    done = run("check", SHARES)
    assert done.exit_code == 0
    assert done.stdout.startswith("The table is valid, but no certificate proves 2 of its 3 cells.")
    assert "Not proved: N = 10, dynamic = combination, p = 1/2 (statistical)." in done.stdout
    assert (run("check", ".").exit_code, "no table.json" in run("check", ".").stderr) == (2, True)
    assert "check the folder" in run("check", SHARES / "table.json").stdout
    assert "are the author's word: 1 statistical, 1 refused." in done.stdout


def test_rows_with_one_question_have_one_file(tmp_path):
    edit(
        (folder := shutil.copytree(SHARES, tmp_path / "table")) / "table.json",
        lambda own: own["rows"][1].update(file="x"),
    )
    assert "differs from an earlier row" in verify.check(folder).reason


def test_an_absent_option_means_its_default(folder):
    edit(folder / "table.json", lambda own: own["problem"]["options"].update(costs=False, assume=[]))
    edit(folder / "table.json", lambda own: (own["problem"].pop("set"), own.pop("written")))
    assert verify.check(folder).reason is None


def test_different_problems_never_read_alike(tmp_path):
    long = "1" + "  +0" * 200
    games = [{"matrix": [["a", 0], [3, long + end]]} for end in ("+1", "+2")]
    games += [HUNT, HUNT | {"actions": ["Hare", "Stag"]}]
    for number, game in enumerate(games):
        verify.table("basin", game, {"a": [4]}, out=tmp_path / str(number))
    assert len({verify.check(path).problem for path in tmp_path.iterdir()} - {None}) == 4


@pytest.mark.parametrize(("diagonal", "standing"), [("a", "partly undecided"), (0, "undecided")])
def test_a_certificate_that_leaves_starts_undecided_does_not_count_as_proved(tmp_path, diagonal, standing):
    game = {"matrix": [[diagonal, -1, "a"], [1, 0, -1], [-1, 1, 0]]}
    verify.table("basin", game, {"a": [2]}, dynamic="best-response", seconds=1e-9, out=tmp_path)
    verdict = verify.check(tmp_path)
    assert cell(tmp_path).parent.name == "certificates"
    assert (verdict.claim.startswith("0 of the 1 cells"), verdict.unproved[0].standing) == (True, standing)


def test_an_outcome_that_may_be_empty_keeps_its_mark(tmp_path):
    table = verify.table(
        "stable", HUNT, {"population": [4]}, rule="kmr", assume="exp(a) < 1 + a/10^9 + a", out=tmp_path
    )
    assert "there may be none: population = 4." in table.to_markdown()
    assert "there may be none: population = 4." in verify.check(tmp_path).claim


@pytest.mark.parametrize(
    ("problem", "is_value"),
    [
        (lambda text: {"game": {"payoffs": [[text]]}}, True),
        (lambda text: {"game": {"matrix": [[text]]}}, True),
        (lambda text: {"dynamic": "replicator", "start": [text]}, True),
        (lambda text: {"dynamic": "combination", "parameters": {"p": text}}, True),
        (lambda text: {"dynamic": "replicator", "game": {"actions": [text]}}, False),
        (lambda text: {"game": {"title": text}}, False),
        (lambda text: {"rule": "own:Mine", "parameters": {"note": text}}, False),
    ],
)
def test_numbers_are_compared_by_value_and_words_by_spelling(problem, is_value):
    for text, is_same in [("2/4", is_value), ("1/2" + " + 0" * MAX_TOKENS, is_value), ("1/3", False)]:
        if is_same:
            _same_problem(problem(text), problem("1/2"), "problem")
        else:
            with pytest.raises(Rejected, match="the table asks about '1/2'"):
                _same_problem(problem(text), problem("1/2"), "problem")


@pytest.mark.parametrize(("place", "start"), [(0, 0), (30, 0), (40, 10)])
def test_a_wrong_line_is_shown_round_its_first_difference(folder, place, start):
    head, line, *rest = (folder / "table.csv").read_text().split("\n")
    forged = f"{line[:place]}?{line[place:]}{'?' * 20}"
    (folder / "table.csv").write_text("\n".join([head, forged, *rest]))
    shown = f"has {forged[start:][:70]!r}, but the cells give {line[start:][:70]!r}"
    assert verify.check(folder).reason == f"line 2 of table.csv {shown}"
