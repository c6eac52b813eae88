"""The checker of basin certificates."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from tests.forgery import certificates, changed, other, places, with_junk
from tests.places import STORED_FILES
from verify import Game

STORED = sorted(STORED_FILES.glob("basin-*.json"))
GOLMAN = verify.load("example:golman", set={"N": 100})
ROUND_FOUR = Game.symmetric([[0, -3, -9, 1], [1, 0, -3, -9], [-9, 1, 0, -3], [-3, -9, 1, 0]])
QUESTIONS = {
    "enclosure": (GOLMAN, {"dynamic": "combination", "start": ["1/5"] * 5}),
    "slide": (Game.symmetric([[-2, 2, 3], [0, 1, 2], [-1, 0, 1]]), {"dynamic": "combination", "start": "0.2,0.1,0.7"}),
    "moves": (GOLMAN, {"dynamic": "imitate-best", "start": ["1/5"] * 5}),
    "circle": (ROUND_FOUR, {"dynamic": "best-response", "start": "0.7,0.2,0.1,0"}),
    "pieces": ("example:divide-the-cake", {"dynamic": "best-response"}),
    "logarithms": (GOLMAN, {"dynamic": "imitate-best"}),
    "symbols": ("example:pradelski-young-1", {"assume": ["a > d", "b > c"]}),
}


certificate = certificates(verify.basin, QUESTIONS)


@pytest.mark.parametrize("name", ["moves", "circle", "pieces", "symbols"])
def test_no_part_of_a_claim_can_be_changed_or_dropped(name):
    good = certificate(name)
    assert verify.check(good).valid
    for path in places(good["claim"], ("claim",)):
        assert not any(verify.check(changed(good, path, value)).valid for value in (other, ...)), path


def without(name):
    return lambda steps: [step for step in steps if step[0] != name]


@pytest.mark.parametrize(
    ("name", "path", "value", "reason"),
    [
        ("enclosure", ("claim", "limit"), ["0", "1", "0", "0", "0"], "claim.limit"),
        ("enclosure", ("witness", "trap"), [1], "does not end in the region"),
        ("enclosure", ("witness", "trap"), [0], "no region"),
        ("enclosure", ("witness", "steps"), lambda steps: steps[:-3], "does not end in the region"),
        ("enclosure", ("witness", "steps"), without("rise"), "may change during the step"),
        ("enclosure", ("witness", "steps"), without("begin"), "not begun"),
        ("enclosure", ("witness", "steps", 1), ["flow", "1000"], "step 1"),
        ("enclosure", ("witness", "steps", 1), ["flow", "-1/8"], "forward"),
        ("enclosure", ("witness", "steps", 1), ["rise", "1/1000", 3], "no switch is certain"),
        ("enclosure", ("witness", "steps", 1), ["sink", "1/1000", 1], "no switch is certain"),
        ("enclosure", ("witness", "steps", 1), ["drop", "1/1000", 0], "no such slide"),
        ("enclosure", ("witness", "order"), 2, "step"),
        ("enclosure", ("problem", "parameters", "p"), "0", "does not fit"),
        ("enclosure", ("problem", "game", "matrix", 1, 2), "log(100)", "step"),
        ("slide", ("witness", "steps"), lambda steps: [*steps, ["drop", "1/1000", 0], ["flow", "1/8"]], "step"),
        ("moves", ("witness", "moves"), [["arrive", [0]]], "catches up"),
        ("moves", ("witness", "moves"), [["arrive", [3]]], "need not go that way"),
        ("moves", ("witness", "moves"), [["advance", [0], 3], ["arrive", [3]]], "catches up first"),
        ("moves", ("witness", "moves"), [["settle", [3]]], "not yet bound"),
        ("moves", ("witness", "moves"), [["stop", [0]]], "goes on"),
        ("moves", ("witness", "moves"), [["spiral", [0, 1, 2]]], "do not form a cycle"),
        ("moves", ("witness", "moves", -1), ..., "do not reach an end"),
        ("circle", ("witness", "moves", -1, 2), [], "shrink to a point"),
        ("circle", ("witness", "moves", -1, 2, -1), ..., "leave the cone"),
        ("circle", ("witness", "moves", -1, 1, -1), ..., "leave the cone"),
        ("pieces", ("witness", "pieces", -1), [], "claim.basins"),
        ("pieces", ("witness", "pieces"), lambda pieces: pieces + pieces[-1:], "more pieces"),
        ("pieces", ("witness", "pieces", -1), lambda moves: moves + moves[-1:], "is done"),
        ("pieces", ("witness", "pieces", 0), [["arrive", [1]]], "need not go that way"),
        ("pieces", ("problem", "dynamic"), "replicator", "does not fit"),
        ("logarithms", ("claim", "basins", 0, "low"), "0.62", "claim.basins[0].low"),
        ("symbols", ("problem", "game", "assume", 0), "a >= d", "sign"),
        ("symbols", ("problem", "game", "assume"), ["a > d", "b > c", "d > a"], "does not meet"),
        ("symbols", ("witness", "combinations"), [], "sign"),
    ],
)
def test_forgeries(name, path, value, reason):
    verdict = verify.check(changed(certificate(name), path, value))
    assert not verdict.valid
    assert reason in verdict.reason


@given(st.sampled_from(["slide", "moves", "circle", "pieces", "symbols"]), st.data())
def test_junk_never_crashes_the_checker(name, data):
    good = certificate(name)
    for forged in with_junk(good, data, depth=7, count=6):
        verdict = verify.check(forged)
        assert forged["claim"] == good["claim"] if verdict.valid else verdict.reason


def test_stored_certificates_stay_valid_with_one_library_and_no_solver():
    program = "import sys, verify\nassert all(verify.check(path).valid for path in sys.argv[1:])\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program, *STORED], capture_output=True, text=True)
    assert (done.returncode, len(STORED) >= len(QUESTIONS)) == (0, True), done.stderr
    modules = set(done.stdout.split())
    assert "flint" in modules
    assert not modules & {"sympy", "mpmath", "numpy", "numba", "z3", "verify.search.basins", "verify.search.stability"}
