from fractions import Fraction

import pytest

import verify
from verify.base.errors import LimitError, Rejected
from verify.kernel.rules import periods, revision
from verify.kernel.rules.epsilon import Epsilon
from verify.kernel.rules.kmr import Kmr
from verify.kernel.rules.logit import Logit


def test_a_period_is_found_only_within_its_stated_resistance():
    rule = Kmr(verify.load("example:assurance"), {"population": 4, "revision": "simultaneous"})
    found = [
        rule.after(4, {"state": name, "resistance": most}) for name, most in [("2,2", "3"), ("2,2", "1"), ("9", "9")]
    ]
    assert found == [(12, 2), None, None]


def test_a_period_costs_the_cheapest_way_to_its_outcome():
    """From 2,2 the two pairs would swap, and mistakes on both sides cancel."""
    rule = Kmr(verify.Game.symmetric([[1, 0], [0, 1]]), {"population": 4, "revision": "simultaneous"})
    found = [rule.after(12, {"state": f"{k},{4 - k}", "resistance": "9"}) for k in range(5)]
    assert found == [(5 * k + 4 - k, abs(k - 2)) for k in range(5)]


def test_the_outcomes_and_steps_of_a_period_are_limited(monkeypatch):
    rule = Logit(verify.Game([[[0] * 4] * 3] * 2), {"revision": "simultaneous"})
    monkeypatch.setattr(periods, "MAX_OUTCOMES", 12)
    monkeypatch.setattr(revision, "MAX_STEPS_OF_A_STATE", 12)
    assert rule.weighted(lambda _: 1)(0) == dict.fromkeys(range(1, 12), 1)
    assert rule.listing({}, 1).steps(0) == {(target, 0) for target in range(12)}
    monkeypatch.setattr(periods, "MAX_OUTCOMES", 11)
    monkeypatch.setattr(revision, "MAX_STEPS_OF_A_STATE", 11)
    with pytest.raises(LimitError, match="12 outcomes"):
        rule.weighted(lambda _: 1)(0)
    with pytest.raises(Rejected, match="too large"):
        rule.listing({}, 1).steps(0)


def test_a_period_may_cost_just_its_bound_which_need_not_be_whole():
    rule = Logit(verify.Game([[[0, 0], ["-1/2", "-1/2"]], [[0, -1], [0, -1]]]), {"revision": "simultaneous"})
    found = periods.Periods(rule, lambda _: 1)
    costs = {0: 0, 2: Fraction(1, 2), 1: 1, 3: Fraction(3, 2)}
    for most in costs.values():
        assert found.outcomes(0, most) == {after: (cost, 1) for after, cost in costs.items() if cost <= most}
    assert found.outcomes(0, None) == dict.fromkeys(costs, (0, 1))


def test_the_ways_to_one_outcome_add_up():
    """From 1,1 the two would swap, and each errs with the probability 1/4."""
    rule = Kmr(verify.Game.symmetric([[1, 0], [0, 1]]), {"population": 2, "revision": "simultaneous"})
    found = periods.Periods(rule, lambda chance: chance.at(Epsilon("1/2"))).outcomes(rule._named["1,1"], None)
    assert {rule.name_of(after): 16 * weight for after, (_, weight) in found.items()} == {"2,0": 3, "1,1": 10, "0,2": 3}
