"""From the states' masses and waits to the keys of an answer, on chains that can be solved by hand."""

from fractions import Fraction

import pytest

import verify
from tests.stationary import chain, holds
from verify.kernel.stationary import distribution

SEVERAL = chain("a b eps", "b a eps^2", "c d 1", "d c 1", "e f eps", "f e eps^3", "g a eps^2", "g c eps^2", "h g 1/2")


def test_each_closed_class_is_answered_by_itself():
    result = verify.stable(SEVERAL, epsilon="1/10", mass="19/20")
    masses = [Fraction(1, 11), Fraction(10, 11), 1, Fraction(1, 101), Fraction(100, 101), 0]
    for row, mass, wait in zip(result.classes, masses, [10, 0, 0, 10, 0, 55], strict=True):
        assert holds(row.mass, mass)
        assert holds(row.wait, wait)
    assert result.classes[2].mass.low == 1
    assert holds(result.stable_mass, Fraction(10, 11))
    assert holds(result.wait, 57)
    assert (result.played, result.epsilon) == (None, Fraction(1, 10))
    assert result.sufficient.epsilon == Fraction(1, 100)
    assert holds(result.sufficient.stable_mass, Fraction(100, 101))


def test_a_class_of_several_states_adds_their_masses_and_waits_for_the_slowest():
    result = verify.stable(chain("a b 1/2", "b a 1/2", "a c eps", "c a eps^2"), epsilon="1/10")
    assert holds(result.classes[0].mass, Fraction(1, 6))
    assert holds(result.classes[0].wait, 22)


def test_a_stable_set_that_is_everything_holds_exactly_all_the_time():
    result = verify.stable(chain("a b eps/3", "b a eps/7"), epsilon="1/10", mass="1/2")
    assert result.stable_mass.low == result.sufficient.stable_mass.low == 1
    assert result.wait.high == 0


def test_play_under_logit_is_the_gibbs_measure():
    result = verify.stable([[[2, 0], [0, 1]]] * 2, "logit", epsilon="1/10")
    assert [(row.profile, row.closed_class) for row in result.played] == [([a, b], 1) for a in (1, 2) for b in (1, 2)]
    assert all(holds(row, Fraction(weight, 112)) for row, weight in zip(result.played, [100, 1, 1, 10], strict=True))


@pytest.mark.parametrize("rule", ["trial-and-error", "logit"])
def test_a_sole_profile_is_played_exactly_always(rule):
    assert verify.stable([[[1]], [[1]]], rule, epsilon="1/10").played[0].low == 1


def test_the_steps_are_limited(monkeypatch):
    monkeypatch.setattr(distribution, "MAX_STEPS", 2)
    assert verify.stable(chain("a b eps", "b a eps"), epsilon="1/10").stable == ["a", "b"]
    with pytest.raises(verify.InputError, match="every step"):
        verify.stable(chain("a b eps", "b a eps", "c a eps"), epsilon="1/10")


def test_one_population_has_its_actions_shares_and_two_have_none():
    # Defect is dominant, and each player errs with probability 1/10 in each period, taking either action then.
    one = verify.stable({"matrix": [[3, 0], [4, 1]], "actions": ["C", "D"]}, "kmr", population=3, epsilon="1/10")
    assert [row.name for row in one.actions] == ["C", "D"]
    assert all(map(holds, one.actions, [Fraction(1, 20), Fraction(19, 20)]))
    assert all(map(holds, one.played, [Fraction(k, 400) for k in (1, 19, 19, 361)]))
    assert "actions" not in verify.stable([[[2, 0], [0, 1]]] * 2, "logit", epsilon="1/10").to_json()
