"""Tubes against solutions in closed form."""

from fractions import Fraction

import pytest
from flint import arb, arb_series

from tests.kernel.logic.asking import COPIES, STAG, last_of
from verify.kernel.logic.terms import Open, read_term, symbol
from verify.kernel.logic.tubes import MAX_ORDER, Tube, _applied, arithmetic
from verify.kernel.logic.values import Range, Ranges, read_point

CYCLE = [["0", "-1", "1"], ["1", "0", "-1"], ["-1", "1", "0"]]


@pytest.fixture(autouse=True)
def _balls():
    with arithmetic():
        yield


def tube_of(claim, steps=(), **start):
    tube = Tube(last_of(claim)[0], read_point(start))
    for step, order in steps:
        tube.move(tube.after(Fraction(step), order))
    return tube


def holds_thinly(tube, name, text, width):
    (low, high), exact = tube.position[symbol(name)], Ranges({}).range(read_term(text))
    return low <= exact.low and exact.high <= high and high - low < width


@pytest.mark.parametrize(("order", "width"), [(1, 0.1), (2, 1e-2), (3, 1e-3), (12, 1e-11)])
@pytest.mark.parametrize(
    ("speed", "end"),
    [
        ("-x", "exp(-1/4)"),
        ("x^2", "4/3"),
        ("(x - 1)^0", "5/4"),
        ("x^3/4", "sqrt(8/7)"),
        ("1/x", "sqrt(3/2)"),
        ("x^(-2)", "(7/4)^(1/3)"),
        ("sqrt(x)", "81/64"),
        ("exp(-x)", "log(exp(1) + 1/4)"),
        ("x*log(2*x)", "2^exp(1/4)/2"),
        ("Max(x, 1/2) - Min(t, 1)", "5/4"),
    ],
)
def test_a_tube_holds_the_solution(speed, end, order, width):
    tube = tube_of({"field": {"x": speed}, "along": "x > 0"}, [("1/32", order)] * 8, x_0="1")
    assert holds_thinly(tube, "x", end, width)


@pytest.mark.parametrize(
    ("speeds", "ends"), [(("y", "0"), ("9/8", "1")), (("-y", "0"), ("-9/8", "-1")), (("x", "0"), ("exp(1/8)", "0"))]
)
def test_a_wide_tube_holds_its_outermost_paths(speeds, ends):
    tube = tube_of({"field": dict(zip("xy", speeds, strict=True)), "along": "x > 0"}, x_0="0", y_0="0")
    tube.position |= dict.fromkeys(map(symbol, "xy"), Range(arb(-1), arb(1)))
    tube.move(tube.after(Fraction(1, 8), 12))
    assert holds_thinly(tube, "x", ends[0], 2.3)
    assert holds_thinly(tube, "y", ends[1], 2.1)


def test_a_tube_crosses_a_change_of_best_response():
    claim = {"matrix": CYCLE, "dynamic": "best-response", "along": "x3 < 1/3"}
    start = {"x1_0": "2/3", "x2_0": "1/4", "x3_0": "1/12"}  # action 3 is best from t = log(2) on
    before = [("1/16", 10)] * 11
    for across in ("1/128", "1/32"):
        with pytest.raises(Open, match="best response may change"):
            tube_of(claim, [*before, (across, 10)], **start)
    tube = tube_of(claim, [*before, ("1/256", 10), *[("1/1024", 1)] * 4, *[("39/1024", 10)] * 8], **start)
    assert tube.time == 1
    assert holds_thinly(tube, "x3", "1 - 23/12*exp(-1)", 0.01)


@pytest.mark.parametrize(
    ("keys", "steps", "why"),
    [
        ({"field": {"x": "x^2"}}, [("1", 5)], "too long"),
        ({"field": {"x": "-1/x"}}, [("1/2", 1)], "sign|too long"),
        ({"field": {"x": "Max(x, 1)"}}, [("1/8", 2)], "kink"),
        ({"field": {"x": "Max(x - 1, 0*x)"}}, [("1/8", 2)], "kink"),
        ({"field": {"x": "sqrt(0*x)"}}, [("1/8", 2)], "smooth"),
        ({"during": "x < 9/8"}, [("1/4", 3)], "during"),
        ({"during": "1 > 2*a", "define": {"a": "1"}}, [], "assumptions"),
        ({"assume": "x > 1"}, [], "assumptions"),
        ({"along": [], "show": "x > 0"}, [], "only an along"),
    ],
)
def test_what_a_tube_refuses(keys, steps, why):
    with pytest.raises(Open, match=why):
        tube_of({"field": {"x": "1"}, "along": "x > 0"} | keys, steps, x_0="1")


@pytest.mark.parametrize(
    ("goal", "count", "expected"),
    [
        ("x < 5/4", 3, True),
        ("x < 5/4", 1, False),
        ("x < 1", 0, False),
        ("x > 0, x < 5/4", 3, True),
        ("log(1 - x) > 0", 3, False),
        ("log(x) > -1", 3, False),
        ("log(x) < 0", 3, True),
    ],
)
def test_when_a_claim_is_broken(goal, count, expected):
    assert tube_of({"field": {"x": "1"}, "along": goal}, [("1/8", 2)] * count, x_0="1").breaks_the_claim() == expected


def test_copies_move_as_one_and_integrals_move_too():
    claim = {"matrix": COPIES, "dynamic": "imitate-best", "along": "x1 > 0"}
    tube = tube_of(claim, [("1/64", 1)] * 16, x1_0="1/4", x2_0="1/4", x3_0="1/2")
    assert holds_thinly(tube, "x3", "1/(1 + exp(1/4))", 0.02)
    claim = {"matrix": STAG, "dynamic": "best-response", "integrals": {"X": "x2"}, "along": "X < 1/20"}
    assert tube_of(claim, [("1/16", 8)] * 4, x1_0="3/4", x2_0="1/4").breaks_the_claim()
    assert not tube_of(claim, [("1/16", 8)] * 3, x1_0="3/4", x2_0="1/4").breaks_the_claim()


def test_the_highest_order_has_all_its_terms():
    tube = tube_of({"field": {"x": "exp(-x)"}, "along": "x > 0"}, [("1/4", MAX_ORDER)], x_0="0")
    assert holds_thinly(tube, "x", "log(5/4)", 1e-15)


def test_a_state_may_rest_at_0():
    tube = tube_of({"field": {"x": "x"}, "along": "x > 0"}, [("1/4", 3)], x_0="0")
    assert holds_thinly(tube, "x", "0", 1e-60)


def test_a_step_reports_how_much_wider_it_made_the_tube():
    tube = tube_of({"field": {"x": "1"}, "along": "x > 0"}, x_0="0")
    tube.position[symbol("x")] = Range(arb(-1), arb(1))
    assert all(abs(error) < 1e-6 for error in tube.after(Fraction(1, 8), 1).errors)


@pytest.mark.parametrize(("text", "args"), [("1/x", [1, 0]), ("x^(-1)", [0, -1]), ("x^(-2)", [0, -2])])
def test_a_series_has_no_pole(text, args):
    with pytest.raises(Open, match="pole"):
        _applied(read_term(text), [arb_series([own, 1], prec=2) for own in args], 2)


@pytest.mark.parametrize(("x1", "lost"), [("2/3", False), ("2/3 + 1/1000", True)])
def test_an_action_is_left_behind_only_if_it_is_behind_already(x1, lost):
    """From the tie a path may go either way, and may wait there first."""
    tube = tube_of({"matrix": STAG, "dynamic": "best-response", "along": "x1 > 0"}, x1_0=x1, x2_0=f"1 - ({x1})")
    if lost:
        assert tube.after(Fraction(1, 4096), 4).position[symbol("x1")].low > arb(2) / 3
    else:
        with pytest.raises(Open, match="may change"):
            tube.after(Fraction(1, 4096), 4)
