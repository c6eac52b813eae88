"""The rules for whole numbers and sums, against mpmath on random claims."""

import random
from contextlib import suppress
from itertools import product

import mpmath
import pytest

from tests.kernel.logic.asking import follows, is_refuted, last_of
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.sums import Sums, _starts
from verify.kernel.logic.terms import FALSE, conjuncts, read_formula, read_term, replaced, symbol, with_domain

TERMS = ["k", "1", "k - 2", "k*x", "n - k", "1/k", "1/(k - 2)", "floor(k/2)", "k^2", "(-1)^k"]
RANGES = [("1", "n"), ("0", "n - 1"), ("n", "2*n"), ("2", "n + 1"), ("1", "3")]
SIDES = ["0", "n", "n^2", "n*(n + 1)/2", "n*(n - 1)/2", "n*x", "1", "floor(n/2)"]
GRID = list(product(range(-1, 7), (-1, 0, 2)))


def value(text, **point):
    return eval(text.replace("^", "**"), {"floor": mpmath.floor} | {name: mpmath.mpf(v) for name, v in point.items()})


def truth(term, low, high, sign, side, **point):
    """None where the sum is undefined."""
    a, b = int(value(low, **point)), int(value(high, **point))
    with suppress(ZeroDivisionError):
        gap = mpmath.chop(mpmath.fsum(value(term, k=k, **point) for k in range(a, b + 1)) - value(side, **point), 1e-9)
        return {">": gap > 0, ">=": gap >= 0, "<=": gap <= 0, "==": gap == 0}[sign] if b >= a - 1 else None
    return None


def test_random_claims_about_sums():
    chance, proved = random.Random(1), 0
    for _ in range(40):
        term, (low, high), side = chance.choice(TERMS), chance.choice(RANGES), chance.choice(SIDES)
        sign, least = chance.choice([">", ">=", "<=", "=="]), chance.choice([-1, 0, 1, 3])
        show = f"Sum({term}, (k, {low}, {high})) + 0*x {sign} {side}"
        claim = {"show": show, "assume": f"n >= {least}", "integers": "n"}
        truths = {(n, x): truth(term, low, high, sign, side, n=n, x=x) for n, x in GRID if n >= least}
        for (n, x), is_true in truths.items():
            assert is_refuted(claim, n=str(n), x=str(x)) == (is_true is False), (claim, n, x)
        if term != "(-1)^k" and follows(claim):
            proved += 1
            assert all(truths.values()), claim
    assert proved > 3


@pytest.mark.parametrize(
    "show",
    [
        "Sum(k, (k, 1, n)) == n*(n + 1)/2 + 1",  # the step holds, but no base
        "Sum(k, (k, 1, n)) <= 11",  # each base holds, but no step
        "Sum(k, (k, 1, n))*Sum(k, (k, 1, n)) >= n^4/2 - 100",  # not affine
        "Sum(1, (k, 1, n)) >= Sum(1, (k, 0, n))",  # other indices
        "Sum(k*x, (k, 1, n)) != 0",
    ],
)
def test_what_the_rules_must_not_derive(show):
    assert not follows({"show": show, "assume": "n >= 1", "integers": "n"})


def test_the_step_of_an_induction_needs_the_assumptions_at_the_number_before():
    claim = {"show": "Sum(k, (k, 1, n)) >= x + n", "integers": "n"}
    assert follows(claim | {"assume": "n >= 0, x <= 0"})
    assert not follows(claim | {"assume": "n >= 0, x <= n"})


def test_an_assumption_in_which_n_cancels_suggests_no_base():
    assert follows({"show": "Sum(k, (k, 1, n)) >= n", "assume": "n >= 0, n + 1 > n", "integers": "n"})


@pytest.mark.parametrize(
    ("show", "false"),
    [
        (
            "Sum(k, (k, 1, n)) >= Sum(k, (k, 1, 3)) + n*(n + 1)/2 - 6",
            "Sum(k, (k, 1, n)) >= Sum(k, (k, 1, 3))",
        ),
        ("Sum(k^2 + 1, (k, -n, 0))*Sum(k^4 + 1, (k, -n, 0)) > 0", "Sum(k, (k, -n, 0))*Sum(k^4 + 1, (k, -n, 0)) > 0"),
        ("Sum(k^2, (k, -n, 0)) >= Sum(2*k - 1, (k, -n, 0))", "Sum(k^2, (k, -n, 0)) >= Sum(-2*k, (k, -n, 0))"),
    ],
)
def test_each_way_to_a_claim_about_two_sums(show, false):
    """By induction though one bound is free of n, by the sign of each sum, and term by term."""
    assert [follows({"show": own, "assume": "n >= 1", "integers": "n"}) for own in (show, false)] == [True, False]


def test_a_goal_that_is_known_or_true_as_it_stands_needs_no_oracle():
    known, silent = [read_formula("floor(x) > 2")], Reasoner(lambda _: False)
    assert [silent.shows(known, read_formula(own)) for own in ("floor(x) > 2", "floor(5/2) > 1", "floor(x) > 3")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("known", "starts"),
    [
        ("x > 3, n != 7, n^2 > 9, n < 9", ["0"]),
        ("2*n >= 7, 3*n > 6, n > -3", ["4", "3", "0", "-2"]),
        ("n >= m, n > 2*m", ["-(-m)", "1 - (-2*m)", "0"]),
    ],
)
def test_an_induction_may_start_at_each_lower_bound(known, starts):
    found = _starts(conjuncts([read_formula(known)]), symbol("n"))
    assert len(found) == len(starts)
    point = {symbol("m"): read_term("5")}
    assert replaced(found, point) == replaced(map(read_term, starts), point)


@pytest.mark.parametrize(
    ("show", "expected"),
    [
        ("Sum(k + x, (k, 1, n)) == n*(n + 1)/2 + n*x", True),
        ("Sum(k, (k, 1, n)) >= 2*n - 1", True),  # the step holds only from 2 on
        ("Sum(k, (k, 1, n)) >= 3*n/2", False),  # and so it does here, but this fails at 1
    ],
)
def test_an_induction_checks_each_number_before_its_step_holds(show, expected):
    assert follows({"show": show, "assume": "n >= 0", "integers": "n"}) == expected


def test_there_is_no_induction_on_a_real_number():
    assert not follows({"show": "Sum(1, (k, 1, floor(x))) >= x", "assume": "x >= 0"})


def questions(show, goal=-1):
    """What is asked about one of the claim's goals, of an oracle that settles nothing."""
    statement, asked = last_of({"show": show, "assume": "n >= 0", "integers": "n"})[0], []
    assert not Sums(asked.append).follows(statement.hypotheses, with_domain(statement.goals)[goal])
    return asked


def test_a_goal_is_denied_where_it_is_defined():
    assert read_formula("x != 0") in questions("floor(1/x) > 0")[0]


def test_an_induction_is_tried_only_on_the_bound_of_a_sum_or_an_exponent():
    assert len(questions("floor(x*n) > 0")) == len(questions("x^floor(y) > n")) == 1
    assert len(questions("x^n > 0")) > 1


def test_what_is_known_or_plainly_true_is_not_asked():
    silent, goal = Sums(lambda _: False), read_formula("floor(x) > 2")
    assert silent.follows([goal], goal)
    assert silent.follows([FALSE], goal)
    assert silent.follows([], read_formula("floor(sqrt(5)) > 1"))


def test_a_sum_of_positive_terms_is_not_0():
    assert follows({"show": "Sum(k^2 + 1, (k, -n, 0)) != 0", "assume": "n >= 0", "integers": "n"})
