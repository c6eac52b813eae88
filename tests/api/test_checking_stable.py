"""What `check` says of a certificate of `stable`, and how much of the project it loads to say so."""

import json
import subprocess
import sys

import pytest

import proofs
import verify
from tests.places import ROOT
from verify.kernel.rules.catalogue import RULES

PROGRAM = """
import json, sys, verify

assert verify.check(sys.argv[1]).valid
files = {name: module.__file__ for name, module in sys.modules.items() if name.split(".")[0] == "verify"}
lines = {name: sum(1 for _ in open(file, encoding="utf-8")) for name, file in files.items()}
print(json.dumps([lines, "flint" in sys.modules]))
"""
MASSES = ("trial-and-error", "kmr", "population", "network")
CHAIN = {"transitions": [["a", "b", "eps/2"], ["b", "c", "1/2"], ["c", "a", "eps^(3/2)"]]}


def loaded(tmp_path, game, **options):
    verify.stable(game, certificate=tmp_path / "c.json", **options)
    done = subprocess.run([sys.executable, "-c", PROGRAM, tmp_path / "c.json"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("game", "options", "most"),
    [
        (CHAIN, {}, 2500),
        (CHAIN, {"epsilon": "1/10"}, 3500),
        *(("example:assurance", {"rule": rule}, 2500) for rule in RULES if rule not in ("pareto", "moran")),
        ("example:assurance", {"rule": "pareto", "rescale": "0,1/2"}, 2500),
        *(("example:assurance", {"rule": rule, "choice": "logit"}, 2500) for rule in ("population", "network")),
        ("example:stag-hunt", {}, 2500),  # with a witness against interdependence
        ("example:assurance", {"F": "1/2 - 1/20*u"}, 2500),  # and one against the bounds on F
        *(("example:assurance", {"rule": rule, "epsilon": "1/10", "limit": True}, 3500) for rule in MASSES),
        (
            "example:assurance",
            {"rule": "population", "revision": "simultaneous", "epsilon": "1/10", "limit": True},
            3500,
        ),
        ("example:stag-hunt", {"epsilon": "1/10", "mass": "1/2"}, 3500),
        ("example:pradelski-young-1", {"limit": True, "set": {"a": 3, "b": 4, "c": 3}, "explain": True}, 7000),
    ],
)
def test_check_loads_little_and_no_search(tmp_path, game, options, most):
    lines, has_flint = loaded(tmp_path, game, **options)
    assert not [name for name in lines if name.startswith("verify.search")]
    assert has_flint == bool(options.keys() & {"epsilon", "limit"})
    assert sum(lines.values()) <= most, lines


def test_a_rational_chain_is_checked_on_the_standard_library_alone():
    program = "import sys, verify; sys.exit(not all(verify.check(path).valid for path in sys.argv[1:]))"
    paths = sorted((ROOT / "tests/stored").glob("certificate-*.json"))
    # -S leaves out site-packages.
    assert subprocess.run([sys.executable, "-S", "-c", program, *paths], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("path", proofs.certificates().values(), ids=lambda path: path.name)
def test_the_papers_certificates_stay_valid(path):
    assert verify.check(path).reason is None


def square(size, last=0, names=None):
    matrix = [[(3 * a + b) % 7 for b in range(size)] for a in range(size)]
    matrix[-1][-1] = last
    return {"matrix": matrix, "actions": names or [f"a{k}" for k in range(size)]}


def ring_of(size, last="eps", names="s{}"):
    steps = [[names.format(k), names.format((k + 1) % size), "eps"] for k in range(size)]
    return {"transitions": [*steps[:-1], [*steps[-1][:2], last]]}


PADDING = " + 0*u" * 40


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((square(2), {}), (square(2, names=["a1", "a0"]), {})),
        ((square(2, "1 + 1/10^30"), {"rule": "logit"}), (square(2, "1 + 2/10^30"), {"rule": "logit"})),
        ((square(7), {"rule": "logit"}), (square(7, 1), {"rule": "logit"})),
        ((square(7), {"rule": "logit"}), (square(7, names=list("abcdefg")), {"rule": "logit"})),
        ((square(2), {"F": f"1/5{PADDING} - u/99{PADDING}"}), (square(2), {"F": f"1/5{PADDING} - u/98{PADDING}"})),
        ((square(2), {"rule": "kmr"}), (square(2), {"rule": "kmr", "population": 9})),
        ((ring_of(3), {}), (ring_of(3, "eps/2"), {})),
        ((ring_of(40), {}), (ring_of(40, "eps/2"), {})),
        ((ring_of(40), {}), (ring_of(40, names="t{}"), {})),
        ((ring_of(2) | {"states": ["s0", "s1"]}, {}), (ring_of(2) | {"states": ["s1", "s0"]}, {})),
    ],
)
def test_two_problems_never_read_alike(first, second):
    one, two = (verify.check(verify.stable(game, **options).certificate).problem for game, options in (first, second))
    (words, digest), (other_words, other_digest) = (text.split("The whole problem") for text in (one, two))
    assert words != other_words
    assert digest != other_digest


def test_an_outcome_that_may_be_empty_keeps_its_mark():
    chain = {"transitions": [["a", "b", "eps^exp(p)"], ["b", "a", "eps^(2 + p)"]], "assume": "p > 0"}
    result = verify.stable(chain)
    assert "there may be none" in repr(result)
    assert "there may be none" in verify.check(result.certificate).claim


def test_a_region_that_may_be_empty_says_so_though_its_outcome_is_sure():
    result = verify.stable({"matrix": [["a", 0], [0, 1]]}, "logit", assume="a > 1 - 10^20*log(1 + 1/10^20)")
    text = " ".join(repr(result).split())
    assert "Where a <= 0 (no values were found that meet this, and there may be none):" in text
    assert (text.count("there may be none"), "Undecided" in text) == (1, False)


@pytest.mark.parametrize("bound", ["1 - 10^20*log(1 + 1/10^20)", "(1 + 1/10^40)^(1/7) - 1"])
def test_an_outcome_that_only_rough_bounds_on_a_number_allow_is_undecided(bound):
    """Each bound is positive, so a < 0 is empty."""
    result = verify.stable({"matrix": [["a", 0], [0, 0]]}, "logit", assume=f"a > {bound}")
    for text in (repr(result), verify.check(result.certificate).claim):
        assert "if a < 0" not in text or "if a < 0. (Undecided" in text


@pytest.mark.parametrize("payoff", ["log(2)", "b*log(2)", "exp(1) + b", "2^(1/7)", "sqrt(2)"])
def test_a_tie_at_an_irrational_number_is_in_no_doubt(payoff):
    result = verify.stable({"matrix": [["a", 0], [0, payoff]]}, "logit")
    assert "there may be none" not in " ".join(repr(result).split())


def test_the_answer_shows_a_small_game_as_it_was_read():
    for rule in (None, "all"):
        assert "4, 4   0, 3" in repr(verify.stable("example:stag-hunt", rule))
