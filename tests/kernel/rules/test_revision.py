import pytest

import verify
from tests.forgery import changed
from tests.stability import agrees_with_the_plain_way, reason
from verify.base.errors import LimitError
from verify.kernel.rules.logit import Logit
from verify.kernel.rules.revision import refuse_large

TIED = {"matrix": [[2, 0, 1], [0, 2, 1], [1, 1, 1]]}


@pytest.mark.parametrize(
    ("rule", "game", "parameters"),
    [
        ("kmr", TIED, {"population": 3, "revision": "simultaneous"}),
        ("kmr", TIED, {"population": 3, "revision": "sequential"}),
        ("kmr", {"matrix": [[1, 0], [0, 1]]}, {"population": 7, "revision": "simultaneous"}),
        ("ring", "example:assurance", {"population": 4, "neighbours": 1}),
        ("logit", "example:battle-of-the-sexes", {"revision": "independent"}),
        ("adaptive", "example:assurance", {"memory": 2, "sample": 1}),
    ],
)
def test_against_the_plain_way(rule, game, parameters):
    agrees_with_the_plain_way(rule, game, **parameters)


def test_an_outcome_in_the_making_is_no_root():
    good = verify.stable({"matrix": [[0]]}, "kmr", population=2).certificate
    assert good["witness"]["drift"] == [-1, 0]
    assert "must be a state" in reason(changed(changed(good, ("witness", "drift"), [1, -1]), ("witness", "roots"), [1]))


def test_a_limit_is_met_exactly():
    refuse_large("states", 3, 1000)
    for log_count, message in [(4, "10,000 states"), (12, r"about 10\^12 states")]:
        with pytest.raises(LimitError, match=message):
            refuse_large("states", log_count, 1000)


def test_the_cheapest_of_many_ways_to_a_state_is_kept():
    game = {"matrix": [[6, 0, 0], [5, 7, 5], [0, 5, 8]]}
    assert (
        reason(verify.stable(game, "population", population=6, choice="logit", revision="independent").certificate)
        is None
    )


def test_the_limit_on_checking_counts_the_combinations_of_draws(monkeypatch):
    good = verify.stable(
        "example:assurance", "network", graph="ring:4", choice="logit", revision="simultaneous"
    ).certificate
    monkeypatch.setattr("verify.kernel.rules.revision.MAX_STEPS_OF_A_STATE", 16)
    assert reason(good) is None
    monkeypatch.setattr("verify.kernel.rules.revision.MAX_STEPS_OF_A_STATE", 15)
    assert "too large" in reason(good)


def test_a_period_that_names_no_state_leads_nowhere():
    rule = Logit(verify.Game([[[0, 0], [0, 0]]] * 2), {"revision": "simultaneous"})
    assert [rule.after(0, {"state": name, "resistance": "0"}) for name in ("1,2", "1,3")] == [(1, 0), None]
