"""The checker of basin certificates."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from tests.forgery import certificates, changed, other, places, with_junk
from verify import Game
from verify.checker.basin import _respelled
from verify.exact.expressions import MAX_TOKENS
from verify.kernel.dynamics.rest_points import MAX_WORK

GOLMAN = verify.load("example:golman", set={"N": 100})
ROUND_FOUR = Game.symmetric([[0, -3, -9, 1], [1, 0, -3, -9], [-9, 1, 0, -3], [-3, -9, 1, 0]])
TRIO = {"group": 3, "payoff": ["n1^2", "n3^2 + n2/4", "n2^2 + n3/4"]}
QUESTIONS = {
    "group": (TRIO, {"start": "1/10,1/2,2/5"}),
    "regions": (TRIO, {"within": "1/2"}),
    "dominant": ({"matrix": [[2, 2, 2], [1, 1, 1], [0, 0, 0]]}, {"within": "1/2"}),
    "two": ({"payoffs": [[[3, 0], [0, 2]], [[2, 0], [0, 3]]]}, {"dynamic": "smith", "start": "3/4,1/4;3/4,1/4"}),
    "census": ({"matrix": [[0, 1], [2, 0]]}, {"rest_points": True}),
    "enclosure": (GOLMAN, {"dynamic": "combination", "start": ["1/5"] * 5}),
    "slide": (Game.symmetric([[-2, 2, 3], [0, 1, 2], [-1, 0, 1]]), {"dynamic": "combination", "start": "0.2,0.1,0.7"}),
    "moves": (GOLMAN, {"dynamic": "imitate-best", "start": ["1/5"] * 5}),
    "circle": (ROUND_FOUR, {"dynamic": "best-response", "start": "0.7,0.2,0.1,0"}),
    "pieces": ("example:divide-the-cake", {"dynamic": "best-response"}),
    "logarithms": (GOLMAN, {"dynamic": "imitate-best"}),
    "rest": ({"matrix": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}, {"dynamic": "imitate-best", "start": ["1/3"] * 3}),
    "cycling": ({"matrix": [[0, -2, 1], [1, 0, -2], [-2, 1, 0]]}, {"dynamic": "best-response"}),
    "symbols": ("example:pradelski-young-1", {"assume": ["a > d", "b > c"]}),
}

UNSAID = ("kind", "near", "support", "corners", "corners_near")  # a claim may leave these out

certificate = certificates(verify.basin, QUESTIONS)


@pytest.mark.parametrize("name", ["moves", "circle", "pieces", "symbols"])
def test_no_part_of_a_claim_can_be_changed_or_dropped(name):
    good = certificate(name)
    assert verify.check(good).valid
    for path in places(good["claim"], ("claim",)):
        values = [other] if path[-1] in UNSAID else [other, ...]
        assert not any(verify.check(changed(good, path, value)).valid for value in values), path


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
        ("enclosure", ("witness", "steps", 1), ["flow", "1*2^10"], "step 1"),
        ("enclosure", ("witness", "steps", 1), ["flow", "-1*2^-3"], "forward"),
        ("enclosure", ("witness", "steps", 1), ["rise", "1*2^-10", 3], "no switch is certain"),
        ("enclosure", ("witness", "steps", 1), ["sink", "1*2^-10", 1], "no switch is certain"),
        ("enclosure", ("witness", "steps", 1), ["drop", "1*2^-10", 0], "no such slide"),
        ("enclosure", ("witness", "order"), 2, "step"),
        ("enclosure", ("problem", "parameters", "p"), "0", "does not fit"),
        ("enclosure", ("problem", "game", "matrix", 1, 2), "log(100)", "step"),
        ("slide", ("witness", "steps"), lambda steps: [*steps, ["drop", "1*2^-10", 0], ["flow", "1*2^-3"]], "step"),
        ("moves", ("witness", "moves"), [["arrive", [0]]], "catches up"),
        ("moves", ("witness", "moves"), [["arrive", [3]]], "need not go that way"),
        ("moves", ("witness", "moves"), [["advance", [0], 3], ["arrive", [3]]], "catches up first"),
        ("moves", ("witness", "moves"), [["settle", [3]]], "not yet bound"),
        ("moves", ("witness", "moves"), [["stop", [0]]], "goes on"),
        ("moves", ("witness", "moves"), [["spiral", [0, 1, 2]]], "do not form a cycle"),
        ("moves", ("witness", "moves", -1), ..., "do not reach an end"),
        ("circle", ("witness", "moves", -1, 2), [], "leave the cone"),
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
        ("symbols", ("witness", "combinations", 0), lambda own: own[1:], "6 items"),
        ("symbols", ("witness", "example", "a"), 0, "a fraction"),
        ("symbols", ("witness",), {"kind": "pieces", "pieces": []}, "only a plain witness"),
        ("symbols", ("claim", "basins", 0, "share"), "(a - d)/(a - c - d + b + 1)", "claim.basins[0].share"),
        ("symbols", ("claim", "basins", 0, "share"), None, "claim.basins[0].share"),
        ("pieces", ("witness",), {"kind": "plain"}, "do not follow from the game"),
        ("pieces", ("witness",), {"kind": "moves", "moves": []}, "does not fit"),
        ("pieces", ("claim", "basins", 0, "share"), None, "claim.basins[0].share"),
        ("pieces", ("claim", "basins"), lambda basins: basins[::-1], "claim.basins[0]"),
        ("logarithms", ("claim", "basins", 0, "share"), "0.6163627470539", "claim.basins[0].share"),
        ("moves", ("witness",), {"kind": "plain"}, "does not follow from the start"),
        ("moves", ("witness",), {"kind": "pieces", "pieces": []}, "does not fit"),
        ("moves", ("witness", "kind"), "enclosure", "does not fit"),
        ("moves", ("witness", "moves"), lambda moves: moves + moves[-1:], "after the path's end"),
        ("moves", ("claim", "limit"), lambda limit: [*limit, "0"], "claim.limit"),
        ("moves", ("claim", "dynamic"), "imitate - best", "claim.dynamic"),
        ("moves", ("claim",), lambda claim: claim | {"note": None}, "unknown key note"),
        ("moves", ("problem", "game", "actions", 1), "1", "all different"),
        ("moves", ("problem", "game", "actions", 1), "", "need names"),
        ("moves", ("problem", "game", "matrix", 1), lambda row: row[1:], "5 items"),
        ("moves", ("problem", "game", "matrix"), lambda rows: rows[1:], "5 items"),
        ("moves", ("problem", "game"), {"actions": [], "matrix": []}, "need names"),
        ("moves", ("problem", "game"), lambda game: game | {"Assume": []}, "unknown key Assume"),
        ("group", ("problem", "game", "actions"), [["1"], ["2", "3"]], "one population"),
        ("group", ("witness",), {"kind": "regions", "regions": []}, "does not fit"),
        ("group", ("witness",), {"kind": "rest-points", "work": 0}, "does not fit"),
        ("regions", ("witness", "regions", 0), ..., "claim.basins"),
        *(("census", ("witness", "work"), own, "work must hold") for own in (-1, MAX_WORK + 1)),
        *(("census", ("witness", "faces"), own, "faces and witness.work must hold") for own in (-1, True, None, "1")),
        ("moves", ("format", "version"), 3, "does not read version 3"),
        ("rest", ("witness",), {"kind": "moves", "moves": [["arrive", [0]]]}, "needs a plain witness"),
        *(("slide", ("witness", "trap"), own, "different and in order") for own in ([], [1, 0], [0, 0, 1])),
        *(("slide", ("witness", "trap"), own, "integers from 0 to 2") for own in ([3], [-1])),
        *(("slide", ("witness", "order"), own, "order must hold integers from 2 to 200") for own in (1, 201)),
        *(("slide", ("witness", "bits"), own, "bits must hold integers from 53 to 10000") for own in (52, 10_001)),
        *(("slide", ("witness", "steps", 1), ["rise", "1*2^-9", own], "its action") for own in (-1, 3)),
        *(("slide", ("witness", "steps", 1), own, "not one of") for own in (["flow", 1], ["_moved", "1*2^0"])),
    ],
)
def test_forgeries(name, path, value, reason):
    verdict = verify.check(changed(certificate(name), path, value))
    assert not verdict.valid
    assert reason in verdict.reason


def said(claim):
    rows = {"basins": list(map(said, claim["basins"]))} if "basins" in claim else {}
    return {key: value for key, value in claim.items() if key not in UNSAID} | rows


@given(st.sampled_from(["slide", "moves", "circle", "pieces", "symbols"]), st.data())
def test_junk_never_crashes_the_checker(name, data):
    good = certificate(name)
    for forged in with_junk(good, data, depth=7, count=6):
        verdict = verify.check(forged)
        assert said(forged["claim"]) == said(good["claim"]) if verdict.valid else "malformed" not in verdict.reason


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("pieces", ("claim", "basins", 0, "share"), "14/24"),
        ("pieces", ("claim", "basins", 1, "limit", 0), "0.5"),
        ("slide", ("claim", "parameters", "p"), "0.5"),
        ("slide", ("problem", "parameters"), ...),
        ("slide", ("problem", "game", "title"), ...),
        ("slide", ("problem", "game", "assume"), ...),
        ("rest", ("witness",), {"kind": "plain"}),
        *(("census", ("witness", "work"), own) for own in (0, MAX_WORK)),
        ("symbols", ("problem", "dynamic"), ...),
        ("symbols", ("problem", "start"), ...),
        ("symbols", ("claim", "basins", 0, "share"), "1 - (b - c)/(a - d + b - c)"),
        ("logarithms", ("claim", "basins", 0, "share"), lambda share: f"2*({share})/2"),
        ("pieces", ("claim", "basins", 0, "share"), lambda share: share + " + 0" * MAX_TOKENS),
        ("logarithms", ("claim", "basins", 0, "share"), None),
    ],
)
def test_values_count_and_what_is_absent_has_its_default(name, path, value):
    assert verify.check(changed(certificate(name), path, value)).reason is None


def test_the_share_that_follows_may_be_a_long_formula():
    long = {"share": "1/2" + " + 0" * MAX_TOKENS}
    assert _respelled({"share": "2/4"}, long) == long
    assert _respelled({"share": "3/4"}, long) == {"share": "3/4"}
    assert _respelled(long, {"share": "1/2"}) == {"share": "1/2"}


def test_a_verdict_states_the_whole_claim_and_what_it_trusts():
    verdict = verify.check(certificate("cycling"))
    assert "One population" in verdict.problem
    assert "Almost all starts cycle for ever" in verdict.claim
    assert "subdivision" in verdict.trusted[1]
    assert "trapping" in verify.check(certificate("slide")).trusted[1]


def test_different_problems_never_read_alike():
    size, names = 30, [f"action{k}" for k in range(30)]
    game = {"actions": names, "matrix": [[i * k for k in range(size)] for i in range(size)]}
    good = verify.basin(game, start=[1] + [0] * (size - 1)).certificate
    others = [("matrix", 20, 20), ("actions", 20), ("title",)]
    documents = [good, *(changed(good, ("problem", "game", *path), "77") for path in others)]
    documents.append(changed(good, ("problem", "game", "actions"), [*names[:28], names[29], names[28]]))
    assert len({verify.check(document).problem for document in documents} - {None}) == len(documents)


TRAPS = [f"verify.kernel.dynamics.trapping.{kind}" for kind in ("classic", "sinks", "ties", "vertices")]


@pytest.mark.parametrize(
    ("names", "besides", "most"),
    [
        (["pieces", "circle", "census"], [], 5_000),
        (["slide"], [], 4_600),
        (["logarithms", "moves"], [], 5_700),
        (["enclosure"], [], 5_900),
        (["rest", "cycling", "symbols"], [], 5_700),
        (["group", "two"], TRAPS, 5_700),
        (["regions"], TRAPS, 5_700),
        (["regions"], [*TRAPS, "verify.exact.reals"], 7_000),  # the most of all: each kind of trap, and irrationals
    ],
)
def test_checking_loads_little_and_no_search(tmp_path, names, besides, most):
    for name in names:
        (tmp_path / f"{name}.json").write_text(json.dumps(certificate(name)))
    program = f"""import json, sys, {", ".join(["verify", *besides])}
assert all(verify.check(path).valid for path in sys.argv[1:])
print(json.dumps({{name: getattr(module, "__file__", "") for name, module in sys.modules.items()}}))"""
    done = subprocess.run([sys.executable, "-c", program, *tmp_path.iterdir()], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    files = json.loads(done.stdout.splitlines()[-1])
    assert not files.keys() & {"sympy", "mpmath", "numpy", "numba", "z3", "verify.search"}
    own = [Path(file) for name, file in files.items() if name.split(".")[0] == "verify"]
    assert sum(path.read_bytes().count(b"\n") for path in own) <= most


@pytest.mark.parametrize(
    ("game", "start", "key", "forged"),
    [
        ({"group": 3, "payoff": ["n1", "1/2"]}, "3/4,1/4", "group", ["3", True, 3.0]),
        ({"group": 2, "payoff": [[0, 2], [1, 1]]}, "3/4,1/4", "payoff", [[[0, 2], [1, 1]], [["0", "2"]]]),
        ({"fitness": ["x1^2", "1/4"]}, "3/4,1/4", "fitness", [[["x1^2"], ["1/4"]], ["x1^2"]]),
        ({"payoffs": [[[3, 0], [0, 2]], [[2, 0], [0, 3]]]}, "3/4,1/4;3/4,1/4", "payoffs", [[[[3, 0], [0, 2]]] * 2]),
    ],
)
def test_each_form_of_a_game_has_strict_types(game, start, key, forged):
    good = verify.basin(game, start=start).certificate
    assert verify.check(good).valid
    for value in forged:
        verdict = verify.check(changed(good, ("problem", "game", key), value))
        assert not verdict.valid
        assert "malformed" not in verdict.reason


def test_one_action_is_one_population():
    assert verify.check(verify.basin({"matrix": [[0]]}, start="1").certificate).valid


def test_regions_that_cover_all_starts_give_exact_shares():
    for name, share in (("dominant", "1"), ("regions", None)):
        assert verify.check(certificate(name)).valid
        assert certificate(name)["claim"]["basins"][0]["share"] == share


def test_a_stability_that_is_only_numerical_is_no_part_of_a_certificate():
    game = {"fitness": ["x2 - x3 + x3*(1 - sqrt(2))", "x3*sqrt(2) - x1", "x1 - x2"]}
    document = changed(certificate("census"), ("problem", "game"), {"actions": list("abc"), **game})
    assert "only numerical" in verify.check(document).reason


def test_a_path_is_judged_by_its_own_witness_where_one_argument_covers_all():
    """The plain witness is needed only at rest, or with two actions."""
    cycle = verify.basin({"matrix": [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]}, start="1/2,1/4,1/4").certificate
    witness = {"kind": "enclosure", "order": 4, "bits": 64, "steps": [], "trap": [0]}
    assert cycle["witness"]["kind"] == "plain"
    assert "no region" in verify.check(cycle | {"witness": witness}).reason


def test_with_two_actions_the_replicator_stands_in_for_best_response():
    """Best response slides at this tie, and its path cannot be enclosed there."""
    game, start = {"fitness": ["1/4", "x1^2"]}, "1/10,9/10"
    smooth, jumping = (verify.basin(game, own, start=start).certificate for own in ("replicator", "best-response"))
    assert verify.check(jumping | {"witness": smooth["witness"]}).valid
