import os
import subprocess
import sys
from pathlib import Path

import pytest

import verify

GAME = '{"matrix": [[2, 0], [0, 1]]}'
CLAIM = '[[claim]]\nid = "a"\ngame = "game.json"\nshow = "pi1 > 0"\n'


@pytest.mark.parametrize(
    "args",
    [
        "stable game.json --certificate game.json",
        "stable game.json --certificate hard.json",
        "stable game.json --certificate game.json/",
        "stable game.json --certificate missing/../game.json",
        "basin game.json --certificate soft.json",
        "prove claims.toml --certificate game.json",
        "prove claims.toml --certificate claims.toml",
        "stable game.json --rule rule.py:Still --certificate rule.py",
    ],
)
def test_no_output_replaces_an_input(run, args):
    rule = "import verify\nclass Still(verify.Rule):\n    start = lambda _: 0\n    step = lambda _, s: [(1, s)]\n"
    files = {"game.json": GAME, "claims.toml": CLAIM, "rule.py": rule}
    for name, text in files.items():
        Path(name).write_text(text)
    os.link("game.json", "hard.json")
    os.symlink("game.json", "soft.json")
    done = run(*args.split())
    assert (done.exit_code, "it is an input" in done.stderr) == (2, True)
    assert {name: Path(name).read_text() for name in files} == files


def test_a_result_remembers_its_inputs(tmp_path):
    (path := tmp_path / "game.json").write_text(GAME)
    with pytest.raises(verify.InputError, match="it is an input"):
        verify.stable(path).save_certificate(path)


def test_a_read_only_file_stays(run):
    (kept := Path("kept.json")).write_text("old")
    kept.chmod(0o444)
    assert "read-only" in run("stable", "example:stag-hunt", "--certificate", kept).stderr
    assert kept.read_text() == "old"


def test_two_outputs_do_not_share_a_file(run):
    assert "two outputs" in run("stable", "example:stag-hunt", "--certificate", "a.svg", "--plot", "a.svg").stderr


@pytest.mark.skipif(os.name != "posix", reason="needs a shell that closes the output")
def test_a_closed_output_gets_a_message_and_not_the_status_of_a_rejection():
    command = [sys.executable, "-m", "verify", "examples"]
    done = subprocess.run(["sh", "-c", '"$@" >&-', "sh", *command], stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "Error: cannot write the output: it is closed\n")
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "Error: cannot write the output: Broken pipe\n")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("args", [["examples"], ["examples", "--json"], ["--help"], ["stable", "--help"]])
def test_a_failed_write_to_standard_output_gets_a_message(args):
    with open("/dev/full", "w") as full:
        done = subprocess.run([sys.executable, "-m", "verify", *args], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "Error: cannot write the output: No space left on device\n")


def test_a_module_that_a_rule_may_import_stays(run):
    (kept := Path("helper.py")).write_text("K = 2")
    assert "Python file" in run("stable", "example:stag-hunt", "--certificate", kept).stderr
    assert kept.read_text() == "K = 2"


def test_the_game_that_a_claim_names_is_kept_where_another_stands_in(tmp_path):
    (named := tmp_path / "game.json").write_text(text := '{"matrix": [[4, 0], [3, 2]]}')
    claim = {"game": str(named), "dynamic": "replicator", "assume": ["x1 > 3/4"], "show": "dx1 > 0"}
    with pytest.raises(verify.InputError, match="would be lost"):
        verify.prove(claim, game="example:stag-hunt", certificate=named)
    assert named.read_text() == text
