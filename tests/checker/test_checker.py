"""The checker accepts what follows, and rejects each kind of corruption with a reason."""

import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import proofs
import verify
from tests.forgery import certificates, changed, other, places, with_junk
from tests.places import STORED_FILES

STORED = sorted(STORED_FILES.glob("certificate-*.json"))
GAMES = {
    "stag": ("example:stag-hunt", {"resistances": True, "explain": True}),
    "split": ([[[0, 0], [0, 0]], [[1, 1], [1, 0]]], {"resistances": True}),
    "cycle": ("example:pradelski-young-2", {}),
    "theorem": ("example:pradelski-young-2", {"method": "theorem", "explain": True}),
}


certificate = certificates(verify.stable, GAMES)


@pytest.mark.parametrize("path", [*STORED, *proofs.certificates().values()], ids=lambda path: path.name)
def test_stored_certificates_stay_valid(path):
    assert verify.check(path).reason is None


@pytest.mark.parametrize("name", GAMES)
def test_no_part_of_a_claim_can_be_changed_or_dropped(name):
    good = certificate(name)
    assert verify.check(good).valid
    optional = {("claim", "resistances"), ("claim", "trees")}
    for path in places(good["claim"], ("claim",)):
        # Another play can have the same effect, and then the path is as true as before.
        assert "play" in path[-2:-1] or not verify.check(changed(good, path, other)).valid, path
        assert path in optional or not verify.check(changed(good, path, ...)).valid, path


def _raise_root_depth(witness):
    depth = max(witness["depths"], key=Fraction)
    witness["depths"][str(Fraction(depth) + 1)] = witness["depths"].pop(depth)


def _add_unreachable(witness):
    code = min(set(range(max(witness["states"]))) - set(witness["states"]))
    witness["states"].append(code)
    witness["drift"].append(0)


def _drop_last_state(witness):
    last = len(witness["states"]) - 1
    del witness["states"][last], witness["drift"][last]
    witness["drift"] = [0 if after == last else after for after in witness["drift"]]
    witness["depths"] = {depth: [s for s in states if s != last] for depth, states in witness["depths"].items()}


def _hide_a_class(witness):
    witness["drift"][witness["roots"].pop(0)] = 0


def _invent_a_class(witness):
    state = next(s for s, after in enumerate(witness["drift"]) if after >= 0)
    witness["drift"][state] = -1
    witness["roots"].append(state)


def _drift_in_a_circle(witness):
    state = next(s for s, after in enumerate(witness["drift"]) if after >= 0)
    witness["drift"][state] = state


def _drift_uphill(witness):
    state = next(s for s, after in enumerate(witness["drift"]) if after >= 0)
    witness["drift"][state] = next(root for root in witness["roots"] if root != witness["drift"][state])


def _deny_an_escape(witness):
    next(group for group in witness["groups"] if group["parent"] < 0 and group["exit"])["exit"] = None


@pytest.mark.parametrize(
    ("name", "corrupt", "reason"),
    [
        ("cycle", _raise_root_depth, "cheaper than the witness's lower bound"),
        ("cycle", lambda w: w["depths"].clear(), "depth of class"),
        ("cycle", _add_unreachable, "not reached"),
        ("cycle", _drop_last_state, "not listed"),
        ("cycle", _hide_a_class, "no step of resistance 0|cheaper"),
        ("cycle", _invent_a_class, "impossible parent"),
        ("cycle", _drift_in_a_circle, "cycle"),
        ("cycle", _drift_uphill, "no step of resistance 0|cheaper"),
        ("cycle", lambda w: w["agents"][0].__setitem__(1, "content 9 9"), "does not list"),
        ("cycle", lambda w: w["groups"][0].update(y="5"), "not tight"),
        ("cycle", lambda w: w["groups"][0].update(y="-1"), "negative"),
        ("cycle", lambda w: w["groups"][0].update(exit=w["groups"][1]["exit"]), "does not start in it"),
        ("cycle", lambda w: w["groups"][0]["exit"].__delitem__(slice(1, -1)), "does not allow|not tight"),
        ("cycle", lambda w: w["groups"][0]["exit"].pop(), "two roots"),
        ("cycle", lambda w: w["outside"].append(len(w["states"]) - 1), "out of its closed class"),
        ("split", lambda w: w["outside"].clear(), "out of its closed class"),
        ("split", _deny_an_escape, "listed as outside"),
        ("stag", lambda w: w["searches"][0].update(beyond="100"), "misses a cheaper step"),
        ("stag", lambda w: w["searches"][0].update(beyond=None), "misses a cheaper step"),
        ("stag", lambda w: w["searches"][0]["paths"].reverse(), "no least path"),
        ("stag", lambda w: w["searches"].reverse(), "does not start at 0"),
    ],
)
def test_corrupt_witnesses(name, corrupt, reason):
    forged = certificate(name)
    corrupt(forged["witness"])
    verdict = verify.check(forged)
    assert not verdict.valid
    assert any(part in verdict.reason for part in reason.split("|")), verdict.reason


def test_a_true_tree_that_is_not_the_least_is_rejected():
    """Every path here is real and tight, so only the lower bound can tell that the potentials are too high."""
    result = verify.stable("example:pradelski-young-2", resistances=True)
    forged, count = certificate("cycle"), len(result.classes)
    witness, searches = forged["witness"], result.certificate["witness"]["searches"]
    cost = {(row.from_, row.to): row.resistance for row in result.resistances}
    names = [row.name for row in result.classes]
    ys = [cost[names[c], names[(c + 1) % count]] for c in range(count)]
    witness["groups"] = [
        {"parent": count, "y": str(y), "exit": searches[c]["paths"][c % (count - 1)]} for c, y in enumerate(ys)
    ] + [{"parent": -1, "y": None, "exit": None}]
    witness["depths"] = {}
    for root, y in zip(witness["roots"], ys, strict=True):
        witness["depths"].setdefault(str(y), []).append(root)
    assert "lower bound" in verify.check(forged).reason


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("cycle", ("problem", "game", "payoffs", 0, 0, 0), "29"),
        ("cycle", ("problem", "game", "payoffs", 0, 0, 0), "log(2)"),
        ("cycle", ("problem", "game", "actions", 0, 0), "Z"),
        ("cycle", ("problem", "parameters", "G", 1), "1/3"),
        ("cycle", ("problem", "rule"), "kmr"),
        ("cycle", ("problem", "costs"), True),
        ("cycle", ("format", "version"), 2),
        ("cycle", ("claim", "limit"), "1"),
        ("theorem", ("claim", "trees", 0, "edges", 0, "periods", 0, "play"), [1, 1]),
        ("cycle", ("claim", "closed_classes"), True),
        ("theorem", ("problem", "parameters", "F", 0), "1 - u/100"),
    ],
)
def test_a_claim_is_tied_to_its_problem(name, path, value):
    assert not verify.check(changed(certificate(name), path, value)).valid


def test_the_theorem_is_not_accepted_without_its_hypotheses():
    forged = changed(changed(certificate("stag"), ("claim", "method"), "theorem"), ("witness",), {})
    assert "interdependence fails" in verify.check(forged).reason
    assert "Theorem 1" in verify.check(certificate("theorem")).trusted[0]


@given(st.sampled_from(list(GAMES)), st.data())
def test_junk_never_crashes_the_checker_or_changes_what_is_proved(name, data):
    good = certificate(name)
    for forged in with_junk(good, data, depth=5, count=20):
        verdict = verify.check(forged)
        assert forged["claim"]["classes"] == good["claim"]["classes"] if verdict.valid else verdict.reason


@pytest.mark.parametrize("text", ["", "[]", "{", '{"claim": 1, "claim": 2}', "[" * 100_000, "1" * 5000])
def test_files_that_are_no_certificate(tmp_path, text):
    (path := tmp_path / "c.json").write_text(text)
    assert not verify.check(path).valid


def test_the_checker_needs_only_the_standard_library_and_no_solver():
    program = (
        "import sys, verify\n"
        "assert all(verify.check(path).valid for path in sys.argv[1:])\n"
        "print(*[name for name in sys.modules if name.startswith('verify.')])"
    )
    root = Path(verify.__file__).parent.parent
    # -S leaves out site-packages, so importing anything but the standard library would fail.
    done = subprocess.run([sys.executable, "-S", "-c", program, *STORED], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    packages = {name.split(".")[1] for name in done.stdout.split()}
    assert packages == {"checker", "errors", "exact", "files", "games", "results", "rules", "theory"}
