import pytest

import verify
from tests.checker.test_basin import certificates, changed

SEXES = {"payoffs": [[[3, 0], [0, 2]], [[2, 0], [0, 3]]]}
HUNT = {"group": 10, "payoff": ["8*(n1 + 1)/10*Min(1, Max(0, n1 - 2)) - 1", "8*n1/10*Min(1, Max(0, n1 - 3))"]}
QUESTIONS = {
    "sexes": (SEXES, {"dynamic": "smith", "start": "1/5,4/5;7/10,3/10", "speeds": "1,2"}),
    "hunt": (HUNT, {"dynamic": "best-response", "start": "1/2,1/2"}),
    "fitness": ({"fitness": ["-log(x1)", "1"]}, {"start": "1/4,3/4"}),
}
certificate = certificates(verify.basin, QUESTIONS)


def test_the_limits():
    assert certificate("sexes")["claim"]["limit"] == [["0", "1"], ["0", "1"]]
    for name, share in (("hunt", 0.5732956), ("fitness", 0.3678794)):
        assert [float(own) for own in certificate(name)["claim"]["near"][0].values()] == pytest.approx(
            [share] * 2, abs=3e-7
        )
    assert all(verify.check(certificate(name)).valid for name in QUESTIONS)


def test_best_response_may_pass_a_tie_that_stops_the_replicator():
    game = {"fitness": ["(x1 - 1/2)^2", "0"]}
    assert verify.basin(game, "best-response", start="1/4,3/4", seconds=1).limit in (None, (1, 0))
    assert verify.basin(game, "best-response", start="1/2,1/2", seconds=1).status != "proved"


@pytest.mark.parametrize(
    ("name", "path", "value", "reason"),
    [
        ("sexes", ("witness", "steps"), [], "does not end in the region"),
        ("sexes", ("witness", "steps", 0), ["flow", "1*2^9"], "step 0"),
        ("sexes", ("witness", "steps", 0), ["begin", "1*2^-9"], "not one of"),
        ("sexes", ("witness", "steps", 0), ["rise", "1*2^-9", 0], "not one of"),
        ("sexes", ("problem", "parameters", "speeds"), "9,1", ""),
        ("sexes", ("problem", "start", 0), ["4/5", "1/5"], ""),
        ("sexes", ("problem", "start"), ["1/5", "4/5", "7/10", "3/10"], "2 populations"),
        ("sexes", ("problem", "game", "payoffs", 0, 0, 0), 3, "table of payoffs"),
        ("sexes", ("problem", "game", "payoffs"), lambda own: own[:1], "2 items"),
        ("sexes", ("claim", "support", 0), [1], "claim.support"),
        ("sexes", ("claim", "populations"), 1, "claim.populations"),
        ("hunt", ("claim", "near", 0, "low"), "0.6", "claim.near"),
        ("hunt", ("claim", "kind"), "set", "claim.kind"),
        ("hunt", ("problem", "game", "group"), "10", "problem.game.group"),
        ("hunt", ("problem", "game", "group"), 10**5, "too large"),
        ("hunt", ("problem", "game", "group"), 9, ""),
        ("hunt", ("problem", "game", "payoff", 0), ["1"], "each action needs"),
        ("hunt", ("problem", "game", "actions"), [["1"], ["2"]], "one population"),
        ("fitness", ("problem", "game", "fitness", 1), 1, "a formula"),
        ("fitness", ("problem", "game", "fitness", 1), "x3", "x3 is none of"),
    ],
)
def test_forgeries(name, path, value, reason):
    verdict = verify.check(changed(certificate(name), path, value))
    assert not verdict.valid
    assert reason in verdict.reason
    assert "malformed" not in verdict.reason


@pytest.mark.parametrize(("key", "least", "most"), [("bits", 53, 10_000), ("order", 2, 200)])
def test_the_range_of_precisions_and_orders(key, least, most):
    stepless = changed(certificate("sexes"), ("witness", "steps"), [])
    for own in (least - 1, least, most, most + 1):
        reason = verify.check(changed(stepless, ("witness", key), own)).reason
        assert ("does not end in the region" if least <= own <= most else f"witness.{key}") in reason


def test_any_action_of_the_game_may_catch_up():
    good = verify.basin({"matrix": [[1, 2, 2], [0, 1, 3], [-1, 0, 0]]}, "straightforward", start="1/10,1/10,4/5")
    steps = good.certificate["witness"]["steps"]
    (place,) = (k for k, step in enumerate(steps) if step[0] == "rise")
    assert (steps[place][2], verify.check(good.certificate).valid) == (0, True)
    for action in (-1, 3):
        assert "its action" in verify.check(changed(good.certificate, ("witness", "steps", place, 2), action)).reason
