import pytest

from tests.kernel.logic.asking import follows, is_refuted, last_of
from verify.kernel.logic import eventually
from verify.kernel.logic.eventually import lasts_at, show_eventually
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.terms import conjuncts, read_formula


def large(show, *assume):
    return {"show": show, "assume": list(assume), "for_large": "N"}


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (large("N^a > N", "a > 1"), large("N^a > N", "a >= 1")),
        (large("a*N^2 + N > 0", "a >= 0"), large("a*N^2 + N > 0")),
        (large("a*N^2 + N != 0"), large("a*N^2 - N > 0", "a >= 0")),
        (large("a > 0", "a*N > 1"), large("a > 1", "a*N > 1")),
        (large("N/a > 1", "a > 0"), large("N/a != 1")),
        (large("N + a > 0, a^2 >= 0"), large("log(5 - N) < N")),
    ],
)
def test_orders_of_growth_by_cases(true, false):
    assert follows(true)
    assert not follows(false)


def test_lemmas():
    lemma, goal = large("a*b > 0", "N*a > 1"), large("a*b*N > 0", "a > 0")
    assert follows(lemma, goal)
    assert not follows(lemma, large("a*b*N > 0"))
    assert not follows({"show": "a*b > 0, M > 0", "for_large": "M"}, goal)
    assert follows({"show": "a*b > 0", "assume": "a > 0"}, large("a*b*N > 0", "a > 0"))
    assert not follows({"show": "a*b > 0", "assume": "a > 1"}, large("a*b*N > 0", "a > 0"))


def test_a_counterexample_must_last():
    assert is_refuted(large("N^a > N"), a="1")
    assert is_refuted(large("N < 10^100"))
    assert not is_refuted(large("N > 10^100*a"), a="1")
    assert not is_refuted(large("log(5 - N) > a"), a="1")
    assert not is_refuted(large("(N^N + 1)^N*Max(N, 1)^(-N^2) >= 0, exp(1/N)^N >= exp(1)"))


@pytest.mark.parametrize(("limit", "expected"), [(2, True), (1, False)])
def test_cases_are_split_only_so_deep(monkeypatch, limit, expected):
    monkeypatch.setattr(eventually, "MAX_SPLITS", limit)
    assert follows(large("a*N^2 + b*N + 1 != 0")) == expected


def test_what_is_assumed_of_large_n_rules_cases_out():
    assert follows(large("a*log(N) > 1", "a*N > 1"))
    assert follows(large("a*log(N) > 1", "a*N > 1") | {"integers": "N"})


def test_orders_of_growth_need_no_lemma_about_n():
    asked = []
    statement, used, _ = last_of(large("N > log(N)"))
    show_eventually(Reasoner(asked.extend), statement, used, statement.goals)
    assert not any(formula.symbols for formula in asked)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("N > 5, floor(N) > 5", False), ("N > 5, a - a >= 0", False), ("floor(5/2 + sqrt(2)) > 2, sqrt(2) > 1", True)],
)
def test_what_lasts_has_no_other_symbol_and_no_floor_of_n(text, expected):
    assert lasts_at(conjuncts([read_formula(text)]), "N", {}) == expected
