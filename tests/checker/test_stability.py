"""The checker accepts what follows from a problem and nothing else, and says what that is."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verify
from tests.forgery import changed, other, places, with_junk
from tests.places import STORED_FILES
from tests.stability import GAMES, certificate, reason
from verify.checker import stability

STORED = sorted(path for kind in ("certificate", "rules", "stable") for path in STORED_FILES.glob(f"{kind}-*.json"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_stored_certificates_stay_valid(path):
    assert verify.check(path).reason is None


@pytest.mark.parametrize("name", GAMES)
def test_no_part_of_a_claim_can_be_changed_or_dropped(name):
    good = certificate(name)
    assert verify.check(good).valid
    optional = {("claim", "resistances"), ("claim", "trees")}
    for path in list(places(good["claim"], ("claim",)))[:: 1 if name == "chain" else 3]:
        # Another play can have the same effect, and another witness can break a hypothesis too.
        assert "play" in path[-2:-1] or "witness" in path[:-1] or not verify.check(changed(good, path, other)).valid, (
            path
        )
        assert path in optional or "parameters" in path or not verify.check(changed(good, path, ...)).valid, path


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("cycle", ("problem", "game", "payoffs", 0, 0, 0), "29"),
        ("cycle", ("problem", "game", "payoffs", 0, 0, 0), "log(2)"),
        ("cycle", ("problem", "game", "actions", 0, 0), "Z"),
        ("cycle", ("problem", "parameters", "G", 1), "1/3"),
        ("cycle", ("problem", "rule"), "kmr"),
        ("cycle", ("problem", "costs"), True),
        ("cycle", ("problem", "rule"), "best"),
        ("cycle", ("problem", "rule"), "own:Mine"),
        ("cycle", ("problem", "Assume"), ["a > 0"]),
        ("cycle", ("problem", "assume"), ["a > 0"]),
        ("cycle", ("problem", "epsilon"), "1/10"),
        ("cycle", ("problem", "mass"), None),
        ("cycle", ("problem", "game", "title"), 3),
        ("cycle", ("problem", "game", "payoffs", 0, 0, 0), 30),
        ("cycle", ("problem", "game", "actions"), []),
        ("cycle", ("problem", "parameters", "F.1"), "1/5"),
        ("cycle", ("claim", "method"), "auto"),
        ("cycle", ("witness", "searches"), []),
        ("theorem", ("witness", "drift"), []),
        ("theorem", ("claim", "resistances"), []),
        ("chain", ("claim", "method"), "theorem"),
        ("chain", ("problem", "chain", "transitions", 0, 2), "eps^2"),
        ("chain", ("problem", "rule"), "kmr"),
        ("cycle", ("format", "version"), 3),
        ("cycle", ("claim", "limit"), "1"),
        ("theorem", ("claim", "trees", 0, "edges", 0, "periods", 0, "play"), [1, 1]),
        ("cycle", ("claim", "closed_classes"), True),
        ("theorem", ("problem", "parameters", "F", 0), "1 - u/100"),
    ],
)
def test_a_claim_is_tied_to_its_problem(name, path, value):
    assert reason(changed(certificate(name), path, value))


def test_the_theorem_is_not_accepted_without_its_hypotheses():
    forged = changed(changed(certificate("stag"), ("claim", "method"), "theorem"), ("witness",), {})
    assert "interdependence is not shown" in reason(changed(forged, ("claim", "resistances"), ...))
    assert "Theorem 1" in verify.check(certificate("theorem")).trusted[0]


@settings(max_examples=settings().max_examples // 3)
@given(st.sampled_from(list(GAMES)), st.data())
def test_junk_never_crashes_the_checker_or_changes_what_is_proved(name, data):
    good = certificate(name)
    for forged in with_junk(good, data, depth=5, count=20):
        verdict = verify.check(forged)
        assert forged["claim"]["classes"] == good["claim"]["classes"] if verdict.valid else verdict.reason
        assert "malformed" not in (verdict.reason or "")


@pytest.mark.parametrize("text", ["", "[]", "{", '{"claim": 1, "claim": 2}', "[" * 100_000, "1" * 5000])
def test_files_that_are_no_certificate(tmp_path, text):
    (path := tmp_path / "c.json").write_text(text)
    assert not verify.check(path).valid


def test_an_absent_option_means_its_default():
    good = verify.stable("example:assurance", "kmr").certificate
    for path in [("problem", "game", "title"), ("problem", "parameters"), ("claim", "parameters", "revision")]:
        assert reason(good := changed(good, path, ...)) is None
    other_size = verify.stable("example:assurance", "kmr", population=4).certificate
    assert reason(changed(other_size, ("problem", "parameters"), ...))
    assert reason(changed(other_size, ("claim", "parameters"), ...))


def test_a_rule_is_given_for_a_certificate_of_that_rule_only():
    assert "not kmr" in verify.check(certificate("cycle"), "kmr").reason
    assert "has no rule" in verify.check(certificate("chain"), "kmr").reason
    assert "--rule FILE.py:Mine" in reason(changed(certificate("cycle"), ("problem", "rule"), "own:Mine"))


@pytest.mark.parametrize(
    ("game", "options", "named", "unnamed"),
    [
        (
            "example:stag-hunt",
            {},
            ["Young (1993)", "rules.trial_and_error", "kernel.theory"],
            ["Theorem 1", "stationary", "z3"],
        ),
        ("example:pradelski-young-2", {}, ["Young (1993)", "f1/g1 only"], ["Lemmas"]),
        (
            "example:pradelski-young-2",
            {"method": "theorem"},
            ["Young (1993)", "proved in the ledger", "Lemmas 1 to 6"],
            ["range of"],
        ),
        ("example:assurance", {"rule": "logit", "limit": True}, ["rules.logit", "kernel.stationary"], ["code of"]),
        ({"transitions": [["a", "b", "1/2"]]}, {"limit": True}, ["kernel.stationary"], []),
        ("example:assurance", {"rule": "logit", "epsilon": "1/2"}, ["kernel.stationary"], []),
        ("example:assurance", {"rule": "logit", "mass": "1/2"}, ["kernel.stationary"], []),
        ({"transitions": [["a", "b", "eps^p"], ["b", "a", "eps"]], "assume": "p > 0"}, {}, ["rules.explicit"], ["z3"]),
        (
            {"transitions": [["a", "b", "eps^(p^3 + p*q^2)"], ["b", "a", "eps^q"]], "assume": "p > 0, q > 0"},
            {},
            ["z3"],
            [],
        ),
    ],
)
def test_it_names_what_it_trusted(game, options, named, unnamed):
    trusted = "; ".join(verify.check(verify.stable(game, **options).certificate).trusted)
    assert all(name in trusted for name in named), trusted
    assert not any(name in trusted for name in unnamed), trusted


@pytest.mark.parametrize("actions", [[], [[]], [["A"], []]])
def test_a_game_needs_players_with_actions(actions):
    assert "needs players" in reason(changed(certificate("cycle"), ("problem", "game", "actions"), actions))


def test_a_claim_without_classes_is_told_so():
    assert "claim.classes must be a list of" in reason(changed(certificate("cycle"), ("claim", "classes"), []))


def test_payoffs_that_are_equal_but_spelled_apart_make_the_same_states():
    plain, spelled = (
        verify.stable([[["1 + sqrt(2)", other], [0, 1]], [[1, 0], [0, 2]]], F="1/9", G="1/5")
        for other in ("1 + sqrt(2)", "sqrt(3 + 2*sqrt(2))")
    )
    assert (spelled.states, spelled.potentials) == (plain.states, plain.potentials)
    assert reason(spelled.certificate) is None


class Coin(verify.Rule):
    def start(self):
        return "heads"

    def step(self, state):
        return [(verify.eps, "tails"), (1 - verify.eps, "heads")]


def test_only_a_rule_of_the_users_own_may_do_without_a_game():
    good = verify.stable(rule=Coin).certificate
    assert "game" not in good["problem"]
    assert verify.check(good, Coin).reason is None
    assert "problem.game must be an object" in verify.check(changed(good, ("problem", "game"), None), Coin).reason
    assert "problem.game must be an object" in reason(changed(certificate("cycle"), ("problem", "game"), ...))


@pytest.mark.parametrize(("key", "value"), [("epsilon", "1/10"), ("mass", "1/2"), ("target", "x1 > 0")])
def test_an_answer_for_large_sizes_has_no_masses(key, value):
    good = verify.stable("example:assurance", "kmr", population=4).certificate
    forged = changed(changed(good, ("problem", "for_large"), "N"), ("problem", key), value)
    assert "has no masses" in reason(forged)


def test_the_members_of_a_class_are_checked_though_other_classes_have_none():
    good = verify.stable("example:assurance", "ring", population=4, method="chain").certificate
    assert ["members" in row for row in good["claim"]["classes"]] == [False, True, False]
    assert reason(good) is None
    assert "members" in reason(changed(good, ("claim", "classes", 1, "members", 0), other))


def test_limits_in_one_region_are_enough_to_trust_the_tree_theorem():
    source = {"transitions": [["a", "b", "eps^p"], ["b", "a", "eps"]], "assume": "p > 0"}
    problem = stability.read_problem(verify.stable(source).certificate["problem"], None)
    claim = {"method": "chain", "regions": [{"classes": [{}]}, {"classes": [{"limit": "1"}]}]}
    assert "the Markov chain tree theorem" in stability._trusted(problem, claim)
