"""Tables that release 0.2.0 wrote."""

import json
import shutil

import pytest

import verify
from tests.places import STORED_FILES
from verify.base.remarks import Remark


def copied(name, folder):
    return shutil.copytree(STORED_FILES / f"table-1-{name}", folder / name)


@pytest.mark.parametrize("path", sorted(STORED_FILES.glob("table-1-*")), ids=lambda path: path.name)
def test_it_checks_but_for_its_caption(path):
    verdict = verify.check(path)
    assert (verdict.reason, "captions, labels, column headings and notes are not confirmed" in verdict.claim) == (
        None,
        1,
    )


@pytest.mark.parametrize(
    ("name", "old", "new", "reason"),
    [
        ("table.tex", "0.382868", "0.382867", "of table.tex has"),
        ("table.md", "1009/", "1008/", "of table.md has"),
        ("table.csv", "statistical", "exact", "of table.csv has"),
        ("table.json", '"costs": false', '"costs": -1', "costs"),
        ("table.json", '"matrix"', '"Assume": "N > 1", "matrix"', "unknown key Assume"),
        ("table.json", '"version": 1', '"version": true', "this release reads"),
        ("table.json", "cell-2ae", "cell-0ae", "is missing"),
    ],
)
def test_a_false_one_is_rejected(tmp_path, name, old, new, reason):
    path = copied("shares", tmp_path) / name
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    assert reason in verify.check(path.parent).reason


def test_a_false_cell_is_rejected_though_the_texts_repeat_it(tmp_path):
    for path in (folder := copied("shares", tmp_path)).rglob("*.*"):
        path.write_text(path.read_text("utf-8").replace("1009/1110000", "1007/1110000"), "utf-8")
    assert verify.check(folder).reason.startswith("row 1 ")


def test_a_run_goes_on_in_its_folder_and_keeps_the_texts(tmp_path):
    old = ((folder := copied("paths", tmp_path)) / "table.tex").read_bytes()
    with pytest.warns(Remark, match="may have been edited"):
        table = verify.table("basin", "example:assurance", {"x": ["1/4"]}, start="x,1-x", out=folder)
    assert (table.reused, (folder / "table-earlier-1.tex").read_bytes()) == (0, old)
    assert (json.loads((folder / "table.json").read_text())["format"]["version"], verify.check(folder).cells) == (2, 1)
