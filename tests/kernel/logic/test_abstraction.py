from fractions import Fraction
from itertools import product

import pytest

from tests.kernel.logic.asking import follows, last_of
from verify.kernel.logic import abstraction as module
from verify.kernel.logic.abstraction import Abstraction, cut
from verify.kernel.logic.terms import (
    FALSE,
    TRUE,
    apply,
    compare,
    conjuncts,
    domain,
    has,
    number,
    read_formula,
    replaced,
    summed,
    symbol,
    unknown,
    whole,
)
from verify.kernel.logic.values import true_at


def test_sums_that_differ_in_one_of_two_parameters_are_not_equal():
    assert not follows(
        {"show": "Sum(x*k + y, (k, 1, n)) == Sum(x*k + z, (k, 1, n))", "assume": "n >= 1", "integers": "n"}
    )


def test_a_cut_goes_between_all_that_is_known_and_the_denial():
    n = symbol("n")
    abstraction = Abstraction([whole(n), *map(read_formula, ["n > 0", "x > n", "x < 1"])], lambda _: False)
    *known, denial = abstraction.formulas
    assert abstraction.with_cuts([n]) == [*known, cut(n), denial]


@pytest.mark.parametrize(
    "terms",
    [
        "floor(n/2) + floor(x) + floor(2*n)",
        "Sum(k*x, (k, n, n + 2)) + Sum(k, (k, n + 1, n))",
        "Sum(k^2, (k, 1, n)) + Sum(k^2, (k, 0, n + 2)) + Sum(k^2, (k, 3, n - 1))",
        "Sum(1/(k + x + 2), (k, 1, n)) + Sum(1/(k + x + 2), (k, 0, n))",
        "x^n + x^(n + 2) + x^(n - 1) + (x + 1)^n",
    ],
)
def test_every_fact_holds_where_each_symbol_has_the_value_of_its_term(terms):
    (goal,) = last_of({"show": f"{terms} > 0", "integers": "n"})[0].goals
    abstraction = Abstraction([whole(symbol("n")), goal], lambda _: False)
    facts = abstraction.formulas[:-1]
    assert facts
    for n, x in product(range(-1, 4), (-2, 0, Fraction(3, 2))):
        point = {symbol("n"): number(n), symbol("x"): number(x)}
        for term, own in abstraction.symbols.items():
            is_defined = term.head == "gaps" or true_at(domain([term]), point)
            point[own] = replaced([term], point)[0] if is_defined else number(0)
        assert true_at(facts, point), (n, x)


@pytest.mark.parametrize(
    "show",
    [
        "floor(n/2) > n/2 - 1",
        "Sum(k*x, (k, n, n + 1)) == (2*n + 1)*x",
        "Sum(exp(k), (k, 0, n + 1)) - Sum(exp(k), (k, 1, n)) == 1 + exp(n + 1)",
        "x^(n + 2) == x^2*x^n",
        "(-1)^(2*n) == 1",
    ],
)
def test_what_the_facts_suffice_for(show):
    assert follows({"show": show, "assume": "n >= 1", "integers": "n"})


N, X, K = map(symbol, "nxk")


def unaided(*question):
    return Abstraction(question, lambda _: False)


def test_a_cut_leaves_out_just_what_is_between_0_and_1():
    assert [true_at([cut(N)], {N: number(k) / 2}) for k in range(-1, 4)] == [True, True, False, True, True]


def test_each_formula_of_the_question_is_kept_and_the_denial_comes_last():
    known = conjuncts([read_formula("x > 1, x > 2, x > 3, n > 0")])
    own = unaided(*known[:-1], compare(apply("floor", X), ">"), known[-1])
    assert (own.formulas[:3], own.formulas[-1]) == (known[:-1], known[-1])
    assert own.with_cuts([number(1) / 2]) == own.formulas


def test_a_term_that_is_whole_equals_its_floor():
    own, floor = unaided(whole(N), TRUE), apply("floor", 2 * N)
    assert [own.plain(compare(floor, sign, 2 * N)) for sign in ("==", "!=")] == [TRUE, FALSE]


@pytest.mark.parametrize(
    ("known", "oracle", "is_real"),
    [
        ("y > 0, x >= 0, x > 0 or n > 0", False, True),
        ("x > 0 or n > 0, y > 0, x >= 0", False, True),
        ("y > 0, x >= 0", False, False),
        ("y > 0", True, True),
    ],
)
def test_a_whole_power_is_a_real_one_only_where_that_is_known_to_be_defined(known, oracle, is_real):
    power = apply("power", X, N)
    own = Abstraction([*conjuncts([read_formula(known)]), compare(power, ">"), TRUE], lambda _: oracle)
    assert (own.plain(power) is apply("^", X, N)) == is_real


def test_terms_that_are_spelled_alike_have_different_symbols():
    a, b = (apply("floor", apply(head, X, N)) for head in ("^", "power"))
    own = unaided(compare(a, ">", b))
    assert repr(a) == repr(b)
    assert own.plain(a) is not own.plain(b)


@pytest.mark.parametrize(("high", "is_written"), [("0", True), ("3", True), ("4", False), ("5/2", False)])
def test_a_sum_is_written_out_if_it_has_a_small_whole_number_of_terms(monkeypatch, high, is_written):
    monkeypatch.setattr(module, "MAX_WRITTEN_OUT", 3)
    total = summed(K * K + X, K, N + 1, N + Fraction(high))
    own = unaided(whole(N), compare(total, ">"))
    point = {N: number(0), X: number(0), own.plain(total): number(-1)}
    point |= {name: replaced([term], point)[0] for term, name in own.symbols.items() if term.head == "floor"}
    assert true_at(own.formulas[:-1], point) != is_written


def test_each_function_has_only_its_own_properties():
    f, g = unknown("f", X), unknown("g", X)
    own = unaided(has("f", "positive"), compare(f, ">", g))
    assert own.formulas[1:-1] == [compare(own.plain(f), ">")]
    assert compare(own.plain(f), ">") in unaided(has("f", "positive"), compare(f, "<")).formulas
