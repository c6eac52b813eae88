import pytest
from flint import arb

from verify.kernel.logic.terms import Open, apply, named, number, read_formula, read_term, symbol
from verify.kernel.logic.values import Range, Ranges, exact_sign, is_real, read_point, true_at


def ends(text, low=-1, high=2):
    found = Ranges({symbol("x"): Range(arb(low), arb(high))}).range(read_term(text))
    return float(found.low), float(found.high)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x + 1", (0, 3)),
        ("1 - x", (-1, 2)),
        ("x*x", (-2, 4)),
        ("x^2", (0, 4)),
        ("x^3", (-1, 8)),
        ("x^0", (1, 1)),
        ("(x + 2)^2", (1, 16)),
        ("(x - 3)^2", (1, 16)),
        ("(x/4 + 1/2)^2", (1 / 16, 1)),
        ("(x/4)^2", (0, 1 / 4)),
        ("2/(x + 2)", (1 / 2, 2)),
        ("sqrt(x + 2)", (1, 2)),
        ("Min(x, 1)", (-1, 1)),
        ("Max(x, 1)", (1, 2)),
        ("log(exp(x))", (-1, 2)),
        ("0^(x + 2)", (0, 0)),
    ],
)
def test_ranges(text, expected):
    assert ends(text) == pytest.approx(expected)


@pytest.mark.parametrize("text", ["1/x", "x^-2", "log(x)", "sqrt(x)", "0^x", "y", "1/(x + 1)", "0^(x - 3)"])
def test_no_range(text):
    with pytest.raises(Open):
        ends(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2^(10^9) - 3", 1),
        ("1 - sqrt(2)", -1),
        ("0*sqrt(2)", 0),
        ("log(6) - log(2) - log(3)", 0),
        ("sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)", 0),
        ("sqrt((2*10^400*log(1 + 1/10^400) - 1)^2) - 1", -1),
        ("Max(sqrt(4) - 2, -1)", 0),
    ],
)
def test_exact_signs(text, expected):
    assert exact_sign(read_term(text)) == expected


@pytest.mark.parametrize(
    ("condition", "expected"), [("sqrt(4) >= 2", 1), ("sqrt(4) > 2", -1), ("sqrt(2) > 1", 1), ("sqrt(2) > 2", -1)]
)
def test_choices(condition, expected):
    assert exact_sign(named("c", apply("if", read_formula(condition), number(1), number(-1)))) == expected


@pytest.mark.parametrize("text", ["log(3 + 2*sqrt(2)) - 2*log(1 + sqrt(2))", "1/(sqrt(4) - 2)", "x"])
def test_no_sign(text):
    with pytest.raises(Open):
        exact_sign(read_term(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqrt(x) > 1 and log(x) < 1", True),
        ("sqrt(x) > 1 and log(x) > 1", False),
        ("sqrt(x) < 1 or log(x) < 1", True),
        ("x < y", False),
        ("log(1 - x) < 1", False),
    ],
)
def test_truth_at_a_point(text, expected):
    assert true_at([read_formula(text)], {symbol("x"): number(2)}) is expected


@pytest.mark.parametrize(("gap", "expected"), [("0", 2), ("exp(-900)", 1), ("-exp(-900)", 2)])
def test_a_floor_closer_to_a_whole_number_than_its_first_ball_shows(gap, expected):
    assert exact_sign(apply("floor", read_term(f"sqrt(2)^2 - ({gap})")) - expected) == 0


@pytest.mark.parametrize(("low", "high"), [(0, 1), (-1, 0), (-1, 1)])
def test_a_range_that_touches_0_has_no_sign(low, high):
    with pytest.raises(Open):
        Range(arb(low), arb(high)).sign()


def test_0_has_no_real_power_0():
    with pytest.raises(Open):
        ends("0^(0*x)")


def test_all_the_formulas_must_hold():
    assert true_at([], {})
    assert not true_at(map(read_formula, ["sqrt(2) > 1", "sqrt(2) > 2"]), {})


@pytest.mark.parametrize(("text", "expected"), [("sqrt(2)", True), ("a", False), ("log(0)", False), ("1/0", False)])
def test_a_point_is_real_if_each_value_is_a_defined_number(text, expected):
    assert is_real(read_point({"x": "1", "y": text})) == expected


def test_a_floor_of_up_to_sixty_digits_is_worked_out():
    assert exact_sign(apply("floor", read_term("10^59 + sqrt(2)")) - (10**59 + 1)) == 0
    with pytest.raises(Open, match="floor"):
        exact_sign(apply("floor", read_term("2*10^60 + sqrt(2)")))
