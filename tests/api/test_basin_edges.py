"""Faces, separatrices, poles and extreme scales, in the models beyond Golman's."""

from contextlib import suppress
from fractions import Fraction

import pytest
from flint import fmpq

import verify
from tests.kernel.dynamics.trapping.setting import crowd, fitness
from verify.kernel.dynamics.trapping.witnesses import attempt

SEXES = {"payoffs": [[[3, 0], [0, 2]], [[2, 0], [0, 3]]]}
CENTRE = "1/2,1/2;1/2,1/2"


@pytest.mark.parametrize("dynamic", ["imitate-best", "straightforward"])
def test_imitation_does_not_reach_an_absent_action(dynamic):
    game = {"actions": [["a", "b"], ["c", "d"]], "fitness": ["x3", "0", "1", "0"]}
    assert verify.basin(game, dynamic, start="0,1;1/2,1/2", seconds=0.2).support in (None, [[2], [1]])
    forged = verify.basin(game, dynamic, start=CENTRE).certificate
    forged["problem"]["start"] = forged["claim"]["start"] = [["0", "1"], ["1/2", "1/2"]]
    assert "no region" in verify.check(forged).reason


def test_each_population_would_have_its_own_spread():
    with pytest.raises(verify.InputError, match="only for one population"):
        verify.basin(SEXES, "combination", p=1, start=CENTRE)


@pytest.mark.parametrize("dynamic", ["replicator", "smith", "bnn"])
def test_a_symmetric_start_goes_to_the_saddle(dynamic):
    found = verify.basin(SEXES, dynamic, start="7/10,3/10;3/10,7/10")
    assert found.to_json()["limit"] == [["3/5", "2/5"], ["2/5", "3/5"]]
    assert verify.check(found.certificate)


def test_rounding_does_not_choose_a_side_of_a_saddle():
    """It is the same field as that of SEXES, so the path goes to the saddle, which is the tip of two traps."""
    game = {"payoffs": [[[3, 0], [0, 2]], [[4, 0], [0, 6]]]}
    assert verify.basin(game, speeds=[2, 1], start=CENTRE, digits=16, seconds=1).support in (None, [[1, 2], [1, 2]])


@pytest.mark.parametrize(
    ("payoff", "holds"),
    [("sqrt(x1 - 1/2)", False), ("sqrt(x2)", True), ("sqrt(1 - x1)", True), ("(x1*x2)^(3/2)", True)],
)
def test_a_trap_needs_real_payoffs_all_over_it(payoff, holds):
    witness = {"kind": "corner", "vertex": [0], "stray": "3/4"}
    assert bool(attempt(crowd(fitness(payoff, "-1")), witness)) == holds


def test_two_subpopulations_have_no_trap_of_the_shares_alone():
    sink = {"kind": "sink", "centre": ["1/2"], "axes": [["1/9"]], "free": 0, "rate": "1/9"}
    for witness in (sink, {"kind": "interval", "centre": "1/2", "end": "3/5"}):
        assert attempt(crowd("0 1; 1 0", "two-subpopulations"), witness) is None


def test_a_pole_is_no_rest_point():
    """Here x1' = 1 - 2·x1."""
    found = verify.basin({"actions": ["a", "b"], "fitness": ["1/x1", "1/x2"]}, rest_points=True, seconds=0.2)
    assert ([own.point for own in found.rest_points], found.complete) == ([(Fraction(1, 2),) * 2], False)


@pytest.mark.parametrize("dynamic", ["smith", "bnn", "replicator"])
def test_stability_does_not_depend_on_the_unit_of_time(dynamic):
    found = verify.basin({"matrix": [[0, 1], [2, 0]]}, dynamic, speeds=str(fmpq(1, 10**30)), rest_points=True)
    assert found.rest_points[-1].stability == "sink"


def test_a_set_goes_on_beyond_the_face_of_the_start():
    game = {"matrix": [[3, 0, 3, 3], [5, 1, 1, 1], [3, "9/10", 3, 3], [3, "9/10", 3, 3]]}
    found = verify.basin(game, start="1/10,1/10,4/5,0")
    assert (found.kind, found.support, found.nash) == ("set", [1, 3, 4], True)
    assert verify.check(found.certificate)


def test_logit_uses_every_action_however_small_the_noise():
    assert verify.basin({"matrix": [[1, 0], [0, 1]]}, "logit", noise="10^-9", start="3/5,2/5").support == [1, 2]


def test_a_field_beyond_floats_prints_nothing(capfd):
    verify.basin(SEXES, "logit", speeds="10^400,1", start="7/10,3/10;3/10,7/10", seconds=0.5)
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("shared", ["sqrt(x1 - 1/2)", "1/(x1 - 1/2)", "log((x1 - 1/2)^2 - 10^-8)"])
def test_a_term_that_cancels_must_still_have_a_value(shared):
    forged = verify.basin({"fitness": ["x1^2 - 1", "x1^2"]}, start="3/4,1/4").certificate
    forged["problem"]["game"]["fitness"] = [f"{shared} - 1", shared]
    assert not verify.check(forged)


def test_a_path_is_refused_where_the_payoffs_end():
    with pytest.raises(verify.InputError, match="no real value where the path"):
        verify.basin({"fitness": ["sqrt(x1 - 1/2) - 1", "sqrt(x1 - 1/2)"]}, start="3/4,1/4", seconds=0.3)


def test_states_without_payoffs_are_no_set_of_rest_points():
    found = verify.basin({"fitness": ["sqrt(x1 - 1/2)"] * 2}, rest_points=True, seconds=0.1)
    assert ([own.kind for own in found.rest_points], found.complete) == (["point"], False)


@pytest.mark.parametrize(
    ("start", "added"),
    [("1/10,9/10", "-9"), ("1/2,1/2", "-9"), ("1/10,9/10", "-Max(0, 9 - 10^6*((x_i - x_j)^2 - 1/4)^2)")],
)
def test_check_rejects_a_negative_rate(start, added):
    """Imitation sees only the difference of two opposite rates, so the field stays as it is."""
    found = verify.basin({"matrix": [[0, 1], [1, 0]]}, "protocol", rate="x_j*(pi_j + 1)", start=start)
    assert found.limit == (Fraction(1, 2),) * 2
    forged = found.certificate
    assert verify.check(forged)
    for part in ("problem", "claim"):
        forged[part]["parameters"]["rate"] = f"x_j*(pi_j + 1 {added})"
    assert not verify.check(forged)


@pytest.mark.parametrize(
    ("game", "start", "expected"),
    [
        ("example:tit-for-tat", "1,0,0", ("set", [1, 2])),
        ("example:tit-for-tat", "0,0,1", ("point", [3])),
        ({"matrix": [[0, 0, 0, 0], [0, 0, 0, 0], [-1, -1, 0, 0], [1, 1, 1, 1]]}, "2/5,2/5,1/5,0", ("set", [1, 2])),
        ({"fitness": ["x1*x2", "x1*x2", "1"]}, "1/3,2/3,0", ("set", [1, 2])),
        ({"fitness": ["x1*x2", "x1*x2", "1"]}, "0,0,1", ("point", [3])),
    ],
)
def test_a_continuum_need_hold_no_equilibrium(game, start, expected):
    found = verify.basin(game, start=start)
    assert (found.kind, found.support) == expected
    assert verify.check(found.certificate)


def test_an_answer_about_fitnesses_in_two_populations_can_be_printed():
    game = {"actions": [["a", "b"], ["c", "d"]], "fitness": ["1 + x3", "0", "0", "1 + x1"]}
    assert "Proved" in str(verify.basin(game, start="1/2,1/2;1/2,1/2"))


@pytest.mark.parametrize("term", ["x3*sqrt(x1 - 1/2)", "x3/(x1 - 1/2)", "x3*log(x1 + x3 - 1/2)"])
def test_a_term_that_vanishes_on_a_face_must_still_have_a_value(term):
    forged = verify.basin({"fitness": ["0", "1 + x3^2", "0"]}, start="3/4,1/4,0").certificate
    forged["problem"]["game"]["fitness"][1] = f"1 + {term}"
    assert not verify.check(forged)
    with suppress(verify.InputError):
        assert verify.basin({"fitness": ["0", f"1 + {term}", "0"]}, start="3/4,1/4,0", seconds=1).status == "undecided"
    assert verify.check(verify.basin({"fitness": ["2", f"1 + {term}", "0"]}, start="3/4,1/4,0").certificate)


@pytest.mark.parametrize("term", ["x3*log(x1)", "x3*(x1/(x1 + x3))", "x3*sqrt(x1*x2)"])
def test_a_term_that_has_a_value_inside_a_face_drops_out(term):
    found = verify.basin({"fitness": ["0", f"1 + {term}", "1/(x1 - 1/2)"]}, start="3/4,1/4,0")
    assert (found.status, found.support) == ("proved", [2])


@pytest.mark.parametrize("dynamic", ["replicator", "imitate-best", "straightforward", "smith"])
def test_a_pole_of_an_absent_action_stops_only_a_dynamic_that_reads_its_payoff(dynamic):
    found = verify.basin({"fitness": ["1", "0", "0/(x1 - 1/2) - 5"]}, dynamic, start="1/4,3/4,0", seconds=2)
    assert found.support == ([1] if dynamic == "replicator" else None)


def test_a_limit_at_which_an_absent_action_has_no_payoff_is_not_called_an_equilibrium():
    found = verify.basin({"fitness": ["1", "0", "sqrt(1/2 - x1) - 5"]}, start="1/4,3/4,0")
    assert (found.status, found.support, found.nash) == ("proved", [1], None)
