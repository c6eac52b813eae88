"""Making tables: the grid, what is printed, refusals, and long runs."""

import csv
import json
import shutil
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import pytest

import verify
from tests.places import STORED_FILES
from verify.api import table as solve
from verify.api.options import options_of
from verify.base import release
from verify.base.errors import LimitError
from verify.base.markup import _MATHS, _SETTABLE
from verify.base.options import Option
from verify.base.remarks import Remark
from verify.search.tables import cells

DIAGONAL = {"matrix": [[3, 0, 0], [0, 2, 0], [0, 0, 1]]}
HUNT = {"actions": ["Stag", "Hare"], "matrix": [["a", 0], [3, 2]]}
AWKWARD = {
    "title": r"50% of a_b & c|d \input{x} $x$ <b> 日本",
    "actions": ["=1+1_%&|", "[x]#~^"],
    "matrix": [["a_1", 0], [3, 2]],
}
RULE = """
import verify

class Drift(verify.Rule):
    parameters = {"k": 1}

    def start(self):
        return 0

    def step(self, state):
        leave = verify.eps ** (self.k if state else POWER)
        return [(leave, 1 - state), (1 - leave, state)]
"""


def lines(table):
    return list(csv.DictReader(table.to_csv().splitlines()))


def test_each_cell_is_what_the_command_gives(run):
    options = ["--rule", "kmr", "--costs", "--limit"]
    Path("hunt.json").write_text(json.dumps(HUNT))
    done = run("table", "stable", "hunt.json", *options, "--vary", "a=1,Min(7,9)", "--vary", "population=3,8", "--json")
    rows = json.loads(done.stdout)["rows"]
    assert [tuple(row["vary"].values()) for row in rows] == [(a, n) for a in ("1", "Min(7,9)") for n in "38"]
    for row in rows:
        own = ["--set", f"a={row['vary']['a']}", "--with", f"population={row['vary']['population']}"]
        assert row["result"] == json.loads(run("stable", "hunt.json", *options, *own, "--json").stdout)


def test_a_parameter_goes_to_the_rules_that_take_it(tmp_path):
    vary = {"rule": ["kmr", "logit", "trial-and-error"], "population": [4, 6], "f": ["1/100"]}
    given = {"F": "1/5 - f*u", "kmr.revision": "sequential"}
    table = verify.table("stable", "example:assurance", vary, out=tmp_path, **given)
    shown = [(row["rule"], row["population"], row["f"], row["Stable"]) for row in lines(table)]
    assert shown == [
        ("kmr", "4", "", "all Hare,Hare"),
        ("kmr", "6", "", "all Hare,Hare"),
        ("logit", "", "", "Hare,Hare"),
        ("trial-and-error", "", "1/100", "Stag,Stag"),
    ]
    assert [row.result.parameters.get("revision") for row in table.rows[1:3]] == ["sequential", "asynchronous"]
    assert "logit has revision = asynchronous" in table.to_markdown()
    assert (len(table.rows), verify.check(tmp_path).cells) == (6, 4)


def test_a_symbol_goes_before_a_parameter_of_the_same_name():
    game = {"matrix": [["c", 0], [0, "1/2"]]}
    table = verify.table("stable", game, {"c": ["1/4", "3/4"]}, rule="pareto")
    assert [(row.result.stable, row.result.parameters.c) for row in table.rows] == [(["2,2"], "3"), (["1,1"], "3")]


def test_chains_regions_and_masses(tmp_path):
    chain = {"transitions": [["a", "b", "eps^k"], ["b", "a", "eps"]]}
    table = verify.table("stable", chain, {"k": [2], "epsilon": ["1/10", "1e-500"]}, out=tmp_path / "chain")
    first, second = lines(table)
    assert (first["Stable mass, low"], first["Stable mass, high"]) == ("0.90909", "0.909091")  # 10/11
    assert (second["Stable mass, low"], second["Standing"]) == ("0.999999", "enclosed")
    assert table.rows[0].vary.epsilon == "1/10"
    table = verify.table("stable", HUNT, {"population": [2]}, rule="kmr", assume="a > 0", out=tmp_path / "regions")
    assert "all Hare,Hare if a <= 3" in lines(table)[0]["Stable"]
    assert all(map(verify.check, tmp_path.iterdir()))


def test_every_standing_of_a_basin(tmp_path):
    table = verify.table("basin", HUNT, {"a": [4, "10^40", "1/0"]}, out=tmp_path / "exact")
    assert [row.standing for row in table.rows] == ["exact", "enclosed", "refused"]
    assert "division by zero" in table.rows[2].refused
    sampled = verify.table("basin", HUNT, {"a": [4]}, samples=1000, confidence="0.99", out=tmp_path / "sampled")
    assert "statistical, 0.99" in sampled.to_latex()
    low, high = (Fraction(lines(sampled)[0][f"Share of the starts that go to Stag, {end}"]) for end in ("low", "high"))
    assert low <= sampled.rows[0].result.basins[0].low < Fraction(1, 3) < sampled.rows[0].result.basins[0].high <= high
    start = ["1/5"] * 5
    paths = verify.table("basin", "example:golman", {"N": [10]}, start=start, digits=10, out=tmp_path / "numerical")
    assert [(row["Limit"], row["Standing"]) for row in lines(paths)] == [("action 3", "numerical")]
    paths = verify.table("basin", "example:golman", {"N": [10]}, start=start, seconds=1e-9, out=tmp_path / "undecided")
    assert [(row["Limit"], row["Standing"]) for row in lines(paths)] == [("", "undecided")]
    for name, word in ("exact", "refused"), ("sampled", "statistical"), ("numerical",) * 2, ("undecided",) * 2:
        assert [row.standing for row in verify.check(tmp_path / name).unproved] == [word]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("basin", {"populations": 2, "start": "0.9,0.1;0.9,0.1"}),
        ("basin", {"populations": 1, "rest_points": True}),
        ("basin", {"populations": 2, "within": "1/10", "speeds": "1,2"}),
        ("stable", {"rule": "population", "populations": 2, "population": "2,3"}),
        ("stable", {"rule": "kmr", "epsilon": "1/10", "target": "x1 >= 1/2"}),
        ("stable", {"rule": "kmr", "epsilon": "exp(-3)", "target_states": ["10,0", "9,1"]}),
        ("stable", {"rule": "kmr", "population": "N", "for_large": "N"}),
        ("stable", {"rule": "network", "graph": "star:4", "choice": "logit"}),
        ("stable", {"rule": "moran", "population": 5}),
    ],
)
def test_a_table_checks_under_each_option_that_shapes_its_problem(tmp_path, command, options):
    verify.table(command, HUNT, {"a": [4, 7]}, out=tmp_path, **options)
    verdict = verify.check(tmp_path)
    assert (verdict.reason, verdict.cells) == (None, 2)
    assert {row.standing for row in verdict.unproved} == ({"partly undecided"} if "within" in options else set())


def test_names_stay_text(tmp_path):
    table = verify.table("basin", AWKWARD, {"a_1": [4]}, start="9/10,1/10", out=tmp_path)
    assert verify.check(tmp_path).reason is None
    assert lines(table)[0]["Limit"] == "'=1+1_%&|"
    assert r"| 4 | =1+1\_%\&\| | exact |" in table.to_markdown()
    assert r"$4$ & =1+1\_\%\&\textbar{} & exact \\" in table.to_latex()
    assert r"\input{x}" not in table.to_latex()
    assert "&lt;b&gt;" in table._repr_html_()
    assert "[x]#~^" in repr(verify.table("stable", AWKWARD, {"a_1": [4]}))


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and subprocess.run(["kpsewhich", "booktabs.sty"], capture_output=True).stdout),
    reason="needs pdflatex with booktabs",
)
@pytest.mark.parametrize(("count", "more"), [(2, ""), (2, ",graphicx"), (50, "")])
def test_the_latex_compiles_alone_and_in_a_paper(tmp_path, count, more):
    title = AWKWARD["title"] + " ".join(c for c in map(chr, range(32, 0x2100)) if _SETTABLE.match(c) or c in _MATHS)
    verify.table("stable", AWKWARD | {"title": title}, {"a_1": ["1/0", "10^40", *range(count)]}, out=tmp_path)
    packages = r"\usepackage[T1]{fontenc}\usepackage{array,booktabs,longtable" + more + "}"
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}{packages}\begin{{document}}\input{{table}}\typeout{{after}}\end{{document}}"
    )
    for name in ("table", "paper"):
        done = subprocess.run(
            ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", name], cwd=tmp_path, capture_output=True
        )
        assert done.returncode == 0, done.stdout[-1000:]
        assert name == "table" or b"\nafter" in done.stdout
        assert b"Overfull" not in done.stdout
        assert b"too large" not in done.stdout


def test_a_wide_table_wraps_and_still_checks(run, tmp_path):
    Path("game.json").write_text(json.dumps(HUNT | {"actions": ["Сотрудничество", "Defect" * 6]}))
    done = run("table", "stable", "game.json", "--vary", "a=4,6", "--epsilon", "1e-30", "--out", "wide", "--check")
    assert "even in the smallest type" in done.stdout
    assert "which table.tex spells (U+0421)" in done.stdout
    text = (tex := tmp_path / "wide/table.tex").read_text()
    assert r"(U+0421)\allowbreak{}" in text
    assert r",\,\allowbreak{}" in text
    tex.write_text(text.replace(r"\times10^", r"\t\allowbreak{}imes10^"))
    assert "of table.tex has" in verify.check("wide").reason


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("basin example:golman --vary n=10", "these can vary here: N, speeds, dynamic"),
        ("basin example:golman --vary N=10 --vary dynamic=replicator,replicater", "unknown dynamic 'replicater'"),
        ("basin example:golman --vary N=10 --vary dynamic=replicator --dynamic replicator", "both varied and given"),
        ("basin example:golman --vary N=10 --set N=10", "both varied and given"),
        ("basin example:golman --vary N=10,10", "10 is listed twice"),
        ("basin example:golman --vary N=10,,20", "a value is missing"),
        ("basin example:golman --vary N=10 --vary dynamic=replicator,combination --with q=1", "the parameter q"),
        ("basin example:golman --vary dynamic=replicator --set N=10 --plot x.png", "this table has none"),
        ("basin example:golman --vary N=10 --plot x.gif", "must end in"),
        ("basin example:golman", "something to vary"),
        ("stable example:assurance --vary rule=kmr,logti", "unknown rule 'logti'"),
        ("stable example:assurance --vary epsilon=0.1,0.2 --set x=1", "there is no symbol x"),
        ("stable example:assurance --vary epsilon=0.1,0.2 --method fast", "unknown method"),
        ("stable missing.json --vary a=1", "missing.json: cannot read"),
    ],
)
def test_a_mistake_in_all_cells_is_refused_and_writes_nothing(run, arguments, message):
    done = run("table", *arguments.split(), "--out", "out")
    assert (done.exit_code, message in done.stderr, list(Path().iterdir())) == (2, True, [])


def test_a_game_from_python_gives_the_answers_of_single_calls(tmp_path):
    game = verify.Game.symmetric([["a", 0.1 / 3], [Fraction(3), "log(7)"]], ["Stag", "Hare"])
    table = verify.table("stable", game, {"a": [Fraction(9, 2), 2.5]}, out=tmp_path)
    assert [row["result"] for row in table.to_json()["rows"]] == [
        verify.stable(game, set={"a": a}).to_json() for a in ("9/2", 2.5)
    ]
    assert verify.check(tmp_path)


def test_a_grid_past_the_limit_is_refused():
    with pytest.raises(verify.InputError, match="the limit is 100,000"):
        verify.table("stable", HUNT, {"a": range(10**12)})


def test_rounding_noise_is_refused_as_in_one_call(tmp_path):
    (path := tmp_path / "game.json").write_text('{"matrix": [[0.30000000000000004, "a"], [1, 2]]}')
    assert [row.standing for row in verify.table("stable", path, {"a": ["0.3", "5"]}).rows] == ["refused", "enclosed"]
    assert verify.table("stable", path, {"a": ["0.3"]}, round=6, out=tmp_path / "out").rows[0].standing == "exact"
    assert verify.check(tmp_path / "out")


def test_a_game_from_python_keeps_its_guard_against_rounded_fractions(tmp_path):
    def standings(third):
        game = verify.Game.symmetric([[third, 0], [0, "a"]])
        return [
            row.standing for row in verify.table("stable", game, {"a": ["2/3", 5]}, rule="logit", out=tmp_path).rows
        ]

    assert standings(Fraction("0.666666667")) == ["exact", "exact"]
    assert standings(0.666666667) == ["refused", "exact"]


@pytest.mark.parametrize("name", ["table.tex", "table.json"])
def test_out_replaces_no_file_of_anyone_else(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(verify.InputError, match=f"did not write the {name}"):
        verify.table("stable", HUNT, {"a": [4]}, out=tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_new_table_replaces_only_the_old_one(tmp_path):
    verify.table("stable", HUNT, {"a": [4, 5]}, out=tmp_path)
    (mine := tmp_path / "certificates/mine.json").write_text("mine")
    assert verify.table("stable", HUNT, {"a": [5, 6]}, out=tmp_path).reused == 1
    assert (mine.read_text(), len(list(mine.parent.iterdir())), verify.check(tmp_path).cells) == ("mine", 3, 2)


def test_an_interrupt_keeps_the_old_table_and_the_new_cells(tmp_path):
    def interrupt(text):
        if "3 of" in text:
            raise KeyboardInterrupt

    verify.table("stable", HUNT, {"a": [9]}, out=tmp_path)
    with pytest.raises(KeyboardInterrupt):
        verify.table("stable", HUNT, {"a": range(5)}, out=tmp_path, progress=interrupt)
    assert verify.check(tmp_path).cells == 1
    table = verify.table("stable", HUNT, {"a": range(5)}, out=tmp_path)
    assert (table.reused, table.to_json()) == (3, verify.table("stable", HUNT, {"a": range(5)}).to_json())


def test_a_kill_loses_no_finished_cell(tmp_path):
    values = ",".join(map(str, range(1, 301)))
    arguments = ["table", "stable", "example:assurance", "--rule", "kmr", "--vary", f"population={values}"]
    with subprocess.Popen(
        [sys.executable, "-m", "verify", *arguments, "--out", tmp_path], stdout=subprocess.DEVNULL
    ) as own:
        while own.poll() is None and len(list(tmp_path.glob("certificates/*"))) < 6:
            time.sleep(0.005)
        own.kill()
    assert (
        verify.table("stable", "example:assurance", {"population": range(2, 7)}, rule="kmr", out=tmp_path).reused == 5
    )
    assert verify.check(tmp_path)


def test_stale_and_damaged_cells_are_not_reused(tmp_path, monkeypatch):
    def reused(game=HUNT, **options):
        count = verify.table("stable", game, {"a": [4]}, out=tmp_path, **options).reused
        assert verify.check(tmp_path)
        return count

    assert [reused(), reused(), reused(limit=True), reused(), reused(HUNT | {"matrix": [["a", 1], [3, 2]]})] == [
        0,
        1,
        0,
        0,
        0,
    ]
    reused()
    (path,) = tmp_path.glob("certificates/*")
    path.write_bytes(path.read_bytes()[:100])
    assert [reused(), reused()] == [0, 1]
    monkeypatch.setattr(release, "digest", lambda: "another")
    assert reused() == 0


def test_a_changed_rule_is_run_again(run):
    arguments = ["table", "stable", "example:assurance", "--rule", "rule.py:Drift", "--vary", "k=2", "--out", "out"]
    for power, stable in (("1", ["1"]), ("3", ["0"])):
        Path("rule.py").write_text(RULE.replace("POWER", power))
        assert json.loads(run(*arguments, "--json", "--check").stdout)["rows"][0]["result"]["stable"] == stable
    assert "1 of the cells came from an earlier run" in run(*arguments).stdout
    assert "--rule FILE.py:Drift" in run("check", "out").stdout
    assert run("check", "out", "--rule", "rule.py:Drift").exit_code == 0


def test_workers_give_the_same_files(tmp_path):
    (path := tmp_path / "rule.py").write_text(RULE.replace("POWER", "2"))
    vary = {"rule": ["logit", f"{path}:Drift"], "a": ["1/0", *range(30)]}
    tables = [verify.table("stable", HUNT, vary, out=tmp_path / str(own), workers=own) for own in (None, 2)]
    assert tables[0].to_json() == tables[1].to_json()
    assert (tmp_path / "None/table.json").read_text() == (tmp_path / "2/table.json").read_text()


def test_a_batch_that_runs_out_of_time_is_finished_later(monkeypatch):
    class Cluster:
        is_used = True

        def map(self, function, items, in_order):
            for item in items:
                monkeypatch.setattr(cells, "BATCH_SECONDS", 0)
                result = function(item)
                monkeypatch.setattr(cells, "BATCH_SECONDS", 100)
                yield result

    asked = solve.read_question("stable", HUNT, {"a": range(9)}, {}, {}, options_of(verify.stable))
    found = cells.answers(cells.Solver(verify.stable, asked, False), dict(enumerate(asked.grid.cells())), Cluster())
    assert sorted(number for number, _ in found) == list(range(9))


@pytest.mark.parametrize(
    ("command", "vary", "options", "words"),
    [
        (
            "basin",
            {"a": [10, "10^9", "10^400"], "dynamic": ["replicator", "imitate-best"]},
            {},
            ["Stag", "log₁₀ a", "400"],
        ),
        ("basin", {"a": [1, 9]}, {"start": "1/2,1/2"}, ["Limit", "Hare"]),
        ("stable", {"a": [4, "sqrt(17)", "1/0"]}, {}, ["Potential", "Stag,Hare"]),
        ("stable", {"epsilon": ["1/10", "1e-9"]}, {"set": {"a": 4}}, ["Stable mass"]),
    ],
)
def test_plots(tmp_path, command, vary, options, words):
    verify.table(command, HUNT, vary, out=tmp_path / "out", plot=tmp_path / "out/plot.svg", **options)
    assert all(word in (tmp_path / "out/plot.svg").read_text() for word in words)


def test_a_changed_default_of_a_users_rule_is_not_reused(tmp_path):
    def rule(default):
        def step(self, state):
            chance = verify.eps ** (self.k if state == "x" else self.payoffs((0, 0))[0])
            return [(chance, "y" if state == "x" else "x"), (1 - chance, state)]

        return type("Two", (verify.Rule,), {"parameters": {"k": default}, "start": lambda _: "x", "step": step})

    tables = [verify.table("stable", {"matrix": [["a"]]}, {"a": [2]}, rule=rule(k), out=tmp_path) for k in (1, 5)]
    assert [table.rows[0].result.stable for table in tables] == [["y"], ["x"]]


def test_a_rule_that_lacks_the_captions_value_is_refused():
    table = verify.table("stable", "example:assurance", {"rule": ["kmr", "logit"]}, revision="asynchronous")
    assert [row.standing for row in table.rows] == ["refused", "exact"]


def test_a_new_option_needs_no_edit_of_tables(tmp_path, monkeypatch):
    def newer(game, rule: Annotated[str, Option("")], shout: Annotated[bool, Option("", kind=bool)] = False, **more):
        heard.append(shout)
        return verify.stable(game, rule, **more)

    heard = []
    monkeypatch.setattr(solve, "_function", lambda _: newer)
    made = [verify.table("stable", HUNT, {"a": [4]}, shout=own, out=tmp_path) for own in (True, True, False)]
    assert (heard, [table.reused for table in made], verify.check(tmp_path).valid) == ([True, False], [0, 1, 0], True)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ({"cells": [[["a", "a"], [0, 3]], [[3, 0], [2, 2]]]}, {}),
        ({"matrix": [["a", 0, 1], [3, 2, 5]]}, {"zero_sum": True}),
        ([["a", 0, 1], [3, 2, 5]], {"common": True, "costs": True}),
        ("single.csv", {"common": True}),
    ],
)
def test_cells_and_single_payoffs(run, game, options):
    Path("single.csv").write_text(",L,R\nU,a,0\nD,3,2\n")
    table = verify.table("stable", game, {"a": [4]}, rule="logit", out="out", **options)
    assert table.to_json()["rows"][0]["result"] == verify.stable(game, "logit", set={"a": 4}, **options).to_json()
    assert verify.check("out").reason is None


@pytest.mark.parametrize("form", [list, lambda payoffs: {"payoffs": payoffs}])
def test_payoffs_that_look_like_cells_get_one_remark(form):
    with pytest.warns(Remark, match="cells") as remarks:
        verify.table("stable", form([[["a", "a"], [0, 5]], [[5, 0], [1, 1]]]), {"a": [2, 3, 4]})
    assert len(remarks) == 1


@pytest.mark.parametrize("value", ["1-5", "12 - 4", "0.1-0.5", "1e-3-1e-1", "-3--1", "1–5"])
def test_a_range_is_not_a_subtraction(value):
    with pytest.raises(verify.InputError, match="looks like a range"):
        verify.table("stable", HUNT, {"a": f"9,{value}"})


def test_a_thousands_separator_parts_no_values():
    with pytest.raises(verify.InputError, match="write 1000"):
        verify.table("stable", HUNT, {"a": "100,1,000"})


@pytest.mark.parametrize("values", ["0,5;1,25", "1,500,2,050", "-1 -2 -3", "-1/2 -1/4"])
def test_a_list_in_another_style_is_not_read_as_other_values(values):
    with pytest.raises(verify.InputError, match="commas"):
        verify.table("stable", HUNT, {"a": values})


def test_a_difference_stays_one():
    table = verify.table("stable", HUNT, {"a": "1-1/100,(5-1),1e-5,-5"})
    assert "refused" not in [row.standing for row in table.rows]
    with pytest.raises(verify.InputError, match="a=1,2,3,4,5;"):
        verify.table("stable", HUNT, {"a": "1-5"})


@pytest.mark.parametrize(("accident", "raised"), [(MemoryError, LimitError), (KeyboardInterrupt, KeyboardInterrupt)])
def test_an_accident_is_no_answer(tmp_path, monkeypatch, accident, raised):
    def result(self, cell, usual=cells.Solver._result):
        if cell.set["a"] == "5":
            raise accident
        return usual(self, cell)

    with monkeypatch.context() as patch:
        patch.setattr(cells.Solver, "_result", result)
        with pytest.raises(raised):
            verify.table("stable", HUNT, {"a": [4, 5]}, out=tmp_path)
    assert not (tmp_path / "table.json").exists()
    table = verify.table("stable", HUNT, {"a": [4, 5]}, out=tmp_path)
    assert (table.reused, [row.standing for row in table.rows]) == (1, ["exact", "exact"])


@pytest.mark.parametrize("options", [{"start": ["1/5"] * 5}, {"dynamic": "imitate-best"}])
def test_a_cell_that_ran_out_of_time_is_tried_again(tmp_path, options):
    made = [verify.table("basin", "example:golman", {"N": [10]}, seconds=1e-9, out=tmp_path, **options) for _ in "12"]
    assert made[1].reused == 0


def test_a_reused_cell_keeps_its_sentences(tmp_path):
    first, again = (verify.table("basin", HUNT, {"a": [4]}, start="1,0", out=tmp_path) for _ in "12")
    assert (again.reused, again.to_json(), bool(again.rows[0].result.note)) == (1, first.to_json(), True)


@pytest.mark.parametrize("name", ["table.tex", "table.md", "table.csv"])
def test_a_later_run_loses_no_edit(tmp_path, name):
    def go_on(values, **options):
        verify.table("stable", HUNT, {"a": values}, rule="kmr", out=tmp_path, **options)
        assert verify.check(tmp_path).cells == len(values)
        return "Margin" in path.read_text(), [own.read_text() for own in sorted(tmp_path.glob("*earlier*"))]

    path = tmp_path / name
    go_on([7])
    path.write_text(path.read_text().replace("Gap", "Margin"))
    assert go_on([7, 8]) == go_on([7, 8, 9]) == (True, [])
    edited = path.read_text()
    with pytest.warns(Remark, match=f"{name} was edited"):
        assert go_on([4], population=6) == (False, [edited])
    path.write_text(in_the_body := path.read_text().replace("exact", "sure"))
    with pytest.warns(Remark, match="table-earlier-2"):
        assert go_on([4], population=6) == (False, [edited, in_the_body])


def test_no_output_replaces_an_input_or_a_read_only_file(tmp_path):
    verify.table("stable", HUNT, {"a": [4]}, out=tmp_path)
    (game := tmp_path / "table.csv").write_text(text := ',L,R\nU,"a,1","0,2"\nD,"3,3","2,4"\n')
    with pytest.raises(verify.InputError, match="it is an input"):
        verify.table("stable", game, {"a": [5]}, out=tmp_path)
    game.chmod(0o444)
    with pytest.raises(verify.InputError, match="it is read-only"):
        verify.table("stable", HUNT, {"a": [5]}, out=tmp_path)
    (cell,) = tmp_path.glob("certificates/*")
    assert game.read_text() == text
    game.unlink()
    cell.chmod(0o444)
    verify.table("stable", HUNT, {"a": [5]}, out=tmp_path)
    assert cell.exists()


def test_pandas():
    pytest.importorskip("pandas")
    table = verify.table("basin", HUNT | {"actions": ["=S", "H"]}, {"a": [4, "1/0"]})
    assert table.to_pandas()["Share of the starts that go to =S"].tolist() == [Fraction(1, 3), None]
    assert table.to_pandas()[["a", "Standing"]].values.tolist() == [[4, "exact"], ["1/0", "refused"]]


IRRATIONAL = {"matrix": [["sqrt(a)", 0, "1/3"], [0, 2, "1/5"], ["1/2", 0, "ln(3)"]]}


def lines_loaded(path):
    program = """
import json, sys, verify
is_valid = verify.check(sys.argv[1]).valid
files = {name: own.__file__ for name, own in sys.modules.items() if name.startswith(("verify", "proofs"))}
print(json.dumps([is_valid, files]))
"""
    done = subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True)
    is_valid, files = json.loads(done.stdout)
    assert (is_valid, [name for name in files if name.startswith("verify.search")]) == (True, [])
    assert "verify.games.game" not in files
    return sum(Path(own).read_bytes().count(b"\n") for own in files.values())


@pytest.mark.parametrize("name", ["masses", "paths", "regions", "shares"])
def test_check_loads_little_and_no_search(name):
    assert lines_loaded(STORED_FILES / f"table-2-{name}") <= 7000


@pytest.mark.parametrize(
    ("command", "game", "vary", "options"),
    [
        ("basin", {"group": 3, "payoff": ["n1", "a"]}, {"a": ["1/2"]}, {}),
        ("basin", IRRATIONAL, {"a": [2]}, {"within": "1/2"}),
        ("basin", IRRATIONAL, {"a": [2]}, {"dynamic": "smith", "start": "1/2,1/4,1/4"}),
        ("stable", HUNT, {"rule": ["kmr", "logit", "population"]}, {"assume": ["a > 3"], "limit": True}),
        ("stable", HUNT, {"rule": ["kmr"]}, {"assume": ["a > 3"], "population": "N", "for_large": "N"}),
        ("stable", HUNT, {"a": ["ln(30)"]}, {"epsilon": "1/9", "limit": True}),
        ("basin", DIAGONAL, {"dynamic": ["imitate-best", "replicator"]}, {"start": "1/2,1/4,1/4"}),
        ("stable", "example:assurance", {"rule": ["trial-and-error", "kmr", "logit", "network"]}, {"epsilon": "1/9"}),
    ],
)
def test_other_kinds_of_table_load_little_too(tmp_path, command, game, vary, options):
    verify.table(command, game, vary, out=tmp_path, **options)
    assert lines_loaded(tmp_path) <= 7000


def test_a_table_holds_its_graph_though_the_file_has_no_suffix(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("links").write_text("source,target\na,b\nb,c\n")
    verify.table("stable", HUNT, {"a": [4]}, rule="network", graph="links", out="table")
    Path("links").unlink()
    assert verify.check("table").reason is None


def test_a_very_long_heading_is_spelled_out_in_a_note():
    name = "hunt with the whole village " * 4 + "at dawn"
    text = verify.table("basin", HUNT | {"actions": [name, "Hare"]}, {"a": [4]}).to_markdown()
    assert text.count(name) == text.count(f"stands for {name}.") == 1


def test_a_game_that_is_symmetric_in_one_cell_only_has_its_populations_said_and_named(tmp_path):
    game = {"payoffs": [[[4, 0], [3, 2]], [["a", 3], [0, 2]]]}
    verify.table("basin", game, {"a": [4, 5]}, samples=20, out=tmp_path / "t")
    said, text = "There is one population at a = 4. There are 2 populations at a = 5.", tmp_path / "t/table.md"
    assert said in text.read_text()
    assert "(action 1; action 1)" in text.read_text()
    assert said in verify.check(tmp_path / "t").problem


@pytest.mark.parametrize(
    ("game", "options", "names"),
    [
        (HUNT, {"rule": "kmr"}, "a, population, revision, rule, epsilon"),
        (HUNT, {"rule": "kmr", "set": {"a": 1}}, "population, revision, rule, epsilon"),
        ({"transitions": [["x", "y", "eps^k"], ["y", "x", "eps"]]}, {}, "k, epsilon"),
    ],
)
def test_a_name_that_cannot_vary_is_answered_with_those_that_can(game, options, names):
    with pytest.raises(verify.InputError, match=f"parameter. Besides .* can vary here: {names}$"):
        verify.table("stable", game, {"t": [1]}, **options)


def test_a_wide_table_does_not_break_a_short_profile_at_its_comma():
    grid = {"population": [10, 20], "epsilon": ["0.1", "0.001"]}
    text = verify.table("stable", "example:young-3", grid, rule="kmr").to_latex()
    assert "& all 3,3 & all 2,2 & all 1,1 &" in text
    assert r",\,\allowbreak{}" in text
