import pytest

from tests.kernel.logic.asking import STAG, is_refuted, last_of
from verify.base.errors import InputError, LimitError
from verify.kernel.logic import notation
from verify.kernel.logic.notation import is_whole
from verify.kernel.logic.terms import read_term, symbol, unknown


def test_which_forms_are_whole():
    wholes = ["n", "3", "floor(x)", "2*n - 1", "n^2", "n^1", "Max(n, 0)", "Min(n, 1) + n"]
    others = ["x", "1/2", "n/2", "n^-1", "n^(1/2)", "2^n", "n + x", "Max(n, x)", "exp(n)"]
    assert [own for own in wholes + others if is_whole(read_term(own), [symbol("n")])] == wholes


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("Sum(x*k/n, (k, 1, n))", "-4"),
        ("Sum(k*x + x/k, (k, 1, n))", "-47/3"),
        ("Sum(x/k, (k, 1, n))", "-11/3"),
        ("Sum(x^k, (k, 0, n))", "-5"),
        ("x^n", "-8"),
        ("Sum(x^n*k + x^(n + k), (k, 1, 2))", "-40"),
        ("Sum((k + 1)*k, (k, 1, n))", "20"),
        ("Sum(k + x, (k, 1, n))", "0"),
        ("diff(diff(x^4, x), x) + diff(n*x, n)", "46"),
    ],
)
def test_what_a_term_is_worth(term, value):
    claims = ({"show": f"{term} + 0*n*x {sign} {value}", "integers": "n"} for sign in ("==", "!="))
    assert [is_refuted(claim, n="3", x="-2") for claim in claims] == [False, True]


@pytest.mark.parametrize(
    ("claim", "why"),
    [
        ({"show": "Sum(k, k) > 0"}, "as in Sum"),
        ({"show": "Sum(k, (2, 1, n)) > 0"}, "a symbol"),
        ({"show": "Sum(1/k^2, (k, 1, oo)) < 2"}, "finite"),
        ({"show": "Sum(1/k^2, (k, n, oo)) < 2"}, "finite"),
        ({"field": {"x": "a^n"}, "integers": "n", "along": "x > 0"}, "needs the assumption a > 0"),
        ({"field": {"x": "a^n"}, "integers": "n", "assume": "n > 0", "along": "x > 0"}, "needs the assumption a > 0"),
        ({"show": "diff(x, a) > 0", "define": {"a": "2*x"}}, "needs a symbol"),
        ({"show": "f > 0", "functions": {"f": "increasing"}}, "needs an argument"),
        ({"show": "diff(x1, t) > 0", "matrix": STAG, "dynamic": "replicator"}, "x1 fixed"),
        ({"show": "diff(x, t) > 0", "field": {"x": "1"}}, "x fixed"),
        ({"show": "N > x", "assume": "x^N > 0", "integers": "N", "for_large": "N"}, "positive base"),
        ({"show": "N > 1", "assume": "0^N >= 0", "integers": "N", "for_large": "N"}, "positive base"),
    ],
)
def test_refusals(claim, why):
    with pytest.raises(InputError, match=why):
        last_of(claim)


@pytest.mark.parametrize(
    "claim",
    [
        {"field": {"x": "a^n"}, "assume": "a > 0", "along": "x > 0"},
        {"field": {"x": "(1/2)^n + a^b"}, "along": "x > 0"},
        {"field": {"x": "1"}, "along": "x^n > 0"},
    ],
)
def test_a_real_power_may_stand_where_it_hides_no_assumption(claim):
    assert last_of(claim | {"integers": "n"})[0].is_path


def goal_of(text, **keys):
    return last_of({"show": f"{text} > 0", **keys})[0].goals[0].args[0]


def test_a_factor_that_is_free_of_the_index_moves_outside():
    assert goal_of("Sum(a*k*b/c, (k, 1, n))") is goal_of("a*Sum(k, (k, 1, n))*b/c")


def test_an_unknown_function_is_applied_to_its_argument():
    assert goal_of("F(y)", functions={"F": ""}) is unknown("F", symbol("y"))


def test_a_payoff_s_symbol_t_is_no_time():
    assert repr(goal_of("diff(t*x1, t)", matrix=[["t", "0"], ["0", "1"]], dynamic="replicator")) == "x1"


def test_the_size_of_what_is_differentiated_is_limited(monkeypatch):
    monkeypatch.setattr(notation, "MAX_DIFFERENTIATED", 3)
    assert goal_of("diff(x*y, x)") is symbol("y")
    with pytest.raises(LimitError):
        goal_of("diff(x*y + x, x)")
