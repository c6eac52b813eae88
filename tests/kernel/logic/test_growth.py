import pytest

from verify.kernel.logic.growth import Growth
from verify.kernel.logic.terms import Open, apply, named, read_formula, read_term
from verify.kernel.logic.values import exact_sign


def lasting(term):
    return Growth("N", [term], exact_sign).sign(term)


@pytest.mark.parametrize(
    ("larger", "smaller"),
    [
        ("N^(1/100)", "log(N)^100"),
        ("log(N)", "log(log(N))^9"),
        ("exp(N)", "N^1000000"),
        ("N^N", "exp(10*N)"),
        ("exp(N^2)", "N^N"),
        ("N^log(N)", "N^50"),
        ("1/N^9", "exp(-N)"),
        ("exp(1)", "(1 + 1/N)^N"),
        ("(1 + 1/N)^(N + 1)", "exp(1)"),
        ("sqrt(N + 1) - sqrt(N)", "1/(3*sqrt(N))"),
        ("log(2*N^3)", "3*log(N) + 1/2"),
        ("3*log(N) + 1", "log(2*N^3)"),
        ("Max(N, 5)", "6"),
        ("6", "Min(N, 5)"),
        ("N^sqrt(2)", "N^(7/5)"),
        ("(2 - N)^2", "N"),
        ("0", "(2 - N)^17"),
        ("2", "sqrt(2)"),
        ("exp(exp(N))", "exp(N^9)"),
        ("1/N", "sqrt(log(N) - log(N))"),
        ("1/N", "(N - N)^N"),
        ("log(exp(N) + 1)", "N"),
    ],
)
def test_which_is_larger(larger, smaller):
    assert lasting(read_term(f"({larger}) - ({smaller})")) == 1
    assert lasting(read_term(f"({smaller}) - ({larger})")) == -1


@pytest.mark.parametrize("text", ["1/(N + 1) - 1/N + 1/(N^2 + N)", "exp(log(N)) - N", "Max(N, N) - N"])
def test_zero(text):
    assert lasting(read_term(text)) == 0


def test_names_and_choices():
    choice = apply("if", read_formula("N > 5"), read_term("-N"), read_term("N"))
    assert lasting(named("c", choice) + 1) == -1


def test_endless_cancellation_stays_open():
    with pytest.raises(Open, match="cancel"):
        lasting(read_term("exp(1/N)^2 - exp(2/N)"))


@pytest.mark.parametrize(("text", "expected"), [("0", 0), ("a - a", 0), ("1/2", 1), ("-1/2", -1)])
def test_a_constant_has_its_own_sign(text, expected):
    assert lasting(read_term(text)) == expected


def test_a_choice_whose_condition_fails_for_large_n():
    assert lasting(apply("if", read_formula("N < 5"), read_term("-N"), read_term("N"))) == 1


def test_the_power_0_is_1_even_of_0():
    assert lasting(read_term("(exp(log(N)) - N)^0")) == 1


def test_a_root_keeps_the_leading_coefficient():
    assert lasting(read_term("sqrt(4*N^2 + 1) - 2*N")) == 1
    assert lasting(read_term("sqrt(4*N^2 - 1) - 2*N")) == -1
