"""The search for a path that breaks a claim, and what it may cost a true claim."""

import pytest

import verify
from verify.kernel.logic.tubes import Tube
from verify.search.prover import journeys

PREY = {"field": {"x": "x*(a - b*y)", "y": "y*(d*x - c)"}, "define": {"H": "d*x - c*log(x) + b*y - a*log(y)"}}


@pytest.mark.parametrize(
    "claim",
    [
        {
            "matrix": [[3, 0, 0], [0, 3, 0], [1, 1, -1]],
            "dynamic": "replicator",
            "along": "2*log(x3) - log(x1) - log(x2) <= 2*log(x3_0) - log(x1_0) - log(x2_0) - t",
        },
        {**PREY, "assume": "a > 0, b > 0, c > 0, d > 0, x > 0, y > 0, H0 == H", "along": "H == H0"},
    ],
)
def test_a_tight_claim_is_proved_before_a_false_alarm_is_followed_far(claim, monkeypatch):
    steps, move = [], Tube.move
    monkeypatch.setattr(Tube, "move", lambda *args: steps.append(move(*args)))
    assert verify.prove(claim).claims[0].verdict == "proved"
    assert len(steps) < 50


def test_what_a_glance_misses_is_refuted_after_the_proof_fails(monkeypatch):
    monkeypatch.setattr(journeys, "GLANCE", 1)
    result = verify.prove({"field": {"x": "x"}, "assume": "x == 1", "along": "x < 100"})
    assert result.claims[0].verdict == "refuted"
    assert verify.check(result.certificate)
