from fractions import Fraction

import pytest

import verify
from tests.kernel.logic.asking import COPIES, STAG, follows, last_of, reasoner
from verify.kernel.logic.claims import Claim
from verify.kernel.logic.flows import derivative, is_golmans, jumps
from verify.kernel.logic.terms import (
    ONE,
    Open,
    apply,
    compare,
    domain,
    named,
    number,
    read_formula,
    read_term,
    replaced,
    symbol,
)
from verify.kernel.logic.values import true_at

THREE = [["4", "0", "0"], ["0", "2", "2"], ["0", "0", "0"]]
STATE = {"x1": "1/2", "x2": "1/8", "x3": "3/8", "y1": "1/4", "y2": "1/16", "y3": "3/16", "p": "1/4", "rho": "1/2"}
POINT = {symbol(name): number(Fraction(value)) for name, value in STATE.items()}


def flow(matrix, dynamic, **keys):
    return last_of({"matrix": matrix, "dynamic": dynamic, "show": "x1 > 0", **keys})[0].flow


@pytest.mark.parametrize(
    ("dynamic", "scale", "speed"),
    [
        # The payoffs are 2, 1 and 0, with the mean 9/8.
        ("best-response", "3", "1/2"),
        ("imitate-best", "3", "1/4"),
        ("replicator", "3", "3*(1/2)*(7/8)"),
        ("straightforward", "3", "(1/4)*3*(7/16) + (3/4)*(1/4)"),
        ("combination", "3", "(1/4)*(7/16)/2 + (3/4)*(1/4)"),
        ("two-subpopulations", "1", "(1/2)*(1/2) - (1/4)*(9/16) + (1/2)*(1/2) - (1/4)*(1/2)"),
    ],
)
def test_velocities_agree_with_golmans_equations(dynamic, scale, speed):
    own, point = flow(THREE, dynamic, scale=scale), POINT | {symbol(f"br{k}"): number(k == 1) for k in (1, 2, 3)}
    for velocity in (own.field.velocity, own.regimes[0].velocity, own.led_by(0)):
        assert true_at([compare(velocity[symbol("x1")], "==", read_term(speed))], point)
    assert true_at([*own.space, *own.field.conditions], point)
    assert [true_at(regime.conditions, point) for regime in own.regimes][:2] in ([True], [True, False])
    assert [regime.action for regime in own.regimes] in ([0], [1, 2, 3])


def test_ties():
    tie = {"matrix": STAG, "assume": "x1 == 2/3"}
    assert follows({**tie, "dynamic": "imitate-best", "show": "dx1 == 0"})
    assert follows({**tie, "dynamic": "best-response", "show": "-2/3 <= dx1 <= 1/3"})
    assert not follows({**tie, "dynamic": "best-response", "show": "dx1 > -2/3"})
    assert follows({"matrix": STAG, "dynamic": "best-response", "assume": "x1 < 2/3", "show": "dx1 == -x1"})


def test_copies_are_imitated_together_along_a_path():
    moves = [flow(COPIES, dynamic).regimes[0].velocity[symbol("x2")] for dynamic in ("imitate-best", "best-response")]
    assert true_at([compare(moves[0], "==", Fraction(3, 64)), compare(moves[1], "==", Fraction(-1, 8))], POINT)
    rows = [["a", "0"], ["1", "0"]]
    assert flow(rows, "imitate-best").distinct == [read_formula("1 != a")]
    assert flow(rows, "replicator").distinct == flow(rows, "best-response").distinct == []


def test_a_weight_of_0_hides_no_assumption_about_the_least_payoff():
    game = {"matrix": [["2", "1"], ["1", "-1"]], "dynamic": "combination", "define": {"p": "0"}}
    assert not follows({**game, "assume": "dx1 > 0", "show": "pimin != 0"})


def test_two_subpopulations_lie_inside_the_shares():
    own = flow(THREE, "two-subpopulations")
    for changes in ({"y1": "1/2", "y3": "1/16", "rho": "3/8"}, {"rho": "1/4"}, {"y1": "0", "rho": "3/4"}):
        assert not true_at(own.space, POINT | {symbol(name): read_term(text) for name, text in changes.items()})
    assert replaced([own.names["z2"], own.names["pimax"].args[1].args[0]], POINT) == [read_term("1/16"), ONE]


@pytest.mark.parametrize(
    ("term", "slope"),
    [
        ("x*x - 3*x + Max(a, 1)", "2*x - 3"),
        ("x/(x + 1)", "1/(x + 1)^2"),
        ("log(2*x) + exp(3*x)", "1/x + 3*exp(3*x)"),
        ("x^3 + x^0 + 2^x", "3*x^2 + log(2)*2^x"),
    ],
)
def test_derivatives(term, slope):
    found = derivative(named("f", read_term(term)), {symbol("x"): ONE})
    assert reasoner().shows([read_formula("x > 0")], compare(found, "==", read_term(slope)))


def test_what_has_no_flow():
    with pytest.raises(Open, match="no derivative"):
        derivative(read_term("Max(x, 1)"), {symbol("x"): ONE})
    for matrix in ([["1"]], [["1", "2"], ["3"]]):
        with pytest.raises(verify.InputError, match="square"):
            flow(matrix, "replicator")
    with pytest.raises(verify.InputError, match="parameter"):
        flow([["rho", "0"], ["0", "1"]], "two-subpopulations")


def test_a_gradient_that_only_points_off_the_simplex_holds_no_path_back():
    assert not follows({"matrix": STAG, "dynamic": "replicator", "invariant": "(x1 - 3/4)^3 + x1 + x2 <= 1"})


def test_those_who_imitate_the_best_leave_a_worse_action():
    claim = {"matrix": [["1", "1"], ["0", "0"]], "dynamic": "two-subpopulations", "assume": "0 < p < 1"}
    assert follows(claim | {"show": "dy2 < 0, dy1 + dy2 == 0"})


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, True),
        ({"dynamic": "two-subpopulations"}, True),
        ({"dynamic": "smith"}, False),
        *(({key: "2"}, False) for key in ("populations", "speeds", "protocol")),
    ],
)
def test_which_settings_are_golman_s(keys, expected):
    assert is_golmans(Claim(id="a", **keys)) == expected


def test_what_may_jump_along_a_path():
    choice, floor = apply("if", read_formula("x > 0"), 1, 0), read_term("floor(x)")
    assert jumps([read_term("Max(x, floor(a))/exp(x)"), compare(choice, ">", floor)], ["x"]) == [choice, floor]


@pytest.mark.parametrize("text", ["x^0", "0^x"])
def test_a_rate_has_no_pole_from_a_part_that_does_not_move(text):
    conditions = domain([derivative(read_term(text), {symbol("x"): ONE})])
    assert not any("x != 0" in repr(own) or "x - 1" in repr(own) for own in conditions)


def test_the_mean_payoff_and_the_range_of_the_weight():
    own = flow(THREE, "combination")
    assert own.is_golman
    assert true_at([compare(own.names["pibar"], "==", Fraction(9, 8))], POINT)
    weights = (number(k) / 2 for k in range(-1, 4))
    assert [true_at(own.bounds, {symbol("p"): p}) for p in weights] == [False, True, True, True, False]


@pytest.mark.parametrize("dynamic", ["replicator", "best-response", "imitate-best"])
def test_only_a_dynamic_that_imitates_the_best_names_the_indicators(dynamic):
    own = flow(THREE, dynamic)
    assert ("br1" in own.names) == (dynamic == "imitate-best")
    assert own.field.action == 0


def test_the_combination_ignores_what_is_added_to_all_payoffs():
    raised = [[f"{entry} + 5" for entry in row] for row in THREE]
    a, b = (flow(matrix, "combination").field.velocity[symbol("x1")] for matrix in (THREE, raised))
    assert true_at([compare(a, "==", b)], POINT)
