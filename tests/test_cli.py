import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import verify


def test_json_is_the_claim_and_the_certificate_checks(run):
    done = run("stable", "example:stag-hunt", "--json", "--explain", "--resistances", "--certificate", "c.json")
    assert (done.exit_code, done.stderr) == (0, "")
    assert json.loads(done.stdout) == json.loads(Path("c.json").read_text())["claim"]
    assert json.loads(run("check", "c.json", "--json").stdout)["valid"] is True
    Path("c.json").write_text(Path("c.json").read_text().replace('"181/40"', '"181/41"'))
    done = run("check", "c.json")
    assert done.exit_code == 1
    assert "'181/40' follows from the problem" in done.stdout


def test_check_restates_the_payoffs():
    assert "Stag,Hare pays 0, 3" in verify.check(verify.stable("example:stag-hunt").certificate).problem
    large = [[list(range(8 * k, 8 * k + 8)) for k in range(8)]] * 2
    assert verify.inspect(large).fingerprint in verify.check(verify.stable(large, "logit").certificate).problem


def test_the_answer_explains_itself(run):
    text = run("stable", "example:pradelski-young-2", "--with", "F=6/25 - u/1000", "--with", "G=9/20-du/200").stdout
    assert text.startswith("B,A is stochastically stable, with potential 1167/250.")
    assert "3/17 < f1/g1 < 4/13" in text
    assert "F = 6/25 - u/1000" in text
    text = run("stable", "example:stag-hunt", "--explain").stdout
    assert "at Stag,Hare, player 1 cannot change anyone else's payoff" in text
    assert "1. Stag,Hare pays 0, 3: watchful Stag@4, content Stag@4  [resistance 1]" in text


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["stable", "absent.json"], "absent.json: cannot read"),
        (["check", "absent.json"], "absent.json: cannot read"),
        (["inspect", "example:nothing"], "stag-hunt"),
        (["stable", "example:stag-hunt", "--with", "F"], "K=V"),
        (["stable", "example:stag-hunt", "--with", "F=1", "--with", "F=2"], "two values"),
        (["stable", "example:stag-hunt", "--with", "method=chain"], "unknown parameter"),
        (["stable", "example:stag-hunt", "--certificate", "no/c.json"], "folder does not exist"),
        (["stable", "example:stag-hunt", "--certificate", "."], "not a regular file"),
        (["inspect", "example:golman", "--set", "N=1", "--assume", "N > 1"], "is false"),
    ],
)
def test_refusals(run, args, message):
    done = run(*args)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_good_files_are_never_lost(run, monkeypatch):
    game, old = Path("g.csv"), Path("c.json")
    game.write_text("1,0\n0,2\n")
    old.write_text("old")
    assert run("stable", game, "--certificate", game).exit_code == 2

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    assert "No space left" in run("stable", game, "--certificate", old).stderr
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"g.csv": "1,0\n0,2\n", "c.json": "old"}


def test_names_stay_text(run):
    game = {"title": "\x1b]0;x\x07", "actions": ["[red]<b>", "\x1b[2J:smile:"], "matrix": [[2, 0], [0, 1]]}
    Path("g.json").write_text(json.dumps(game))
    for args in (["inspect"], ["stable", "--explain", "--resistances"], ["stable", "--check"]):
        text = run(*args, "g.json").stdout
        assert "[red]<b>" in text
        assert "\\x1b[2J:smile:" in text
        assert "\x1b" not in text
    assert "<b>" not in verify.stable(game)._repr_html_()


def test_a_small_game_loads_nothing_heavy():
    args = [sys.executable, "-X", "importtime", "-m", "verify", "stable", "example:stag-hunt", "--check"]
    done = subprocess.run(args, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"flint", "numba", "numpy", "sympy", "tomllib"}
