from itertools import product
from math import prod
from random import Random

import pytest
from flint import fmpq

from tests.dynamics import asked
from verify.exact.reals import Field
from verify.games.counts import compositions
from verify.kernel.dynamics.expectations import group_form, group_payoffs, player_payoffs
from verify.kernel.dynamics.program import EXACT

SHARES = [fmpq(1, 7), fmpq(2, 7), fmpq(4, 7)]
COUNTS = [own for own in product(range(5), repeat=3) if sum(own) == 4]
FORMS = [lambda a, b, c: 0, lambda a, b, c: 3 * a - 1, lambda a, b, c: (a + b) ** 2, lambda a, b, c: a * b % 3 + c**3]


def test_three_players_expect_the_mean_over_the_others():
    mixes, source = [[fmpq(1, 3), fmpq(2, 3)], SHARES, [fmpq(1, 5), fmpq(4, 5)]], Random(0)
    profiles = list(product(range(2), range(3), range(2)))
    tables = [{own: fmpq(source.randint(-9, 9)) for own in profiles} for _ in mixes]
    expected = [
        sum(u * prod(mixes[j][b] for j, b in enumerate(own) if j != i) for own, u in table.items() if own[i] == a)
        for i, table in enumerate(tables)
        for a in range(len(mixes[i]))
    ]
    assert player_payoffs(mixes, [list(own.values()) for own in tables]) == expected


@pytest.mark.parametrize("forms", [FORMS[:3], FORMS[:0:-1], [FORMS[3], lambda *n: FORMS[3](*n) + n[1], FORMS[3]]])
def test_a_group_expects_the_mean_over_each_draw_of_the_others(forms):
    draws = list(product(range(3), repeat=4))
    expected = [sum(form(*map(own.count, range(3))) * prod(SHARES[a] for a in own) for own in draws) for form in forms]
    assert group_payoffs(SHARES, [{own: fmpq(form(*own)) for own in COUNTS} for form in forms], EXACT) == expected


def test_actions_that_count_alike_are_one_variable_and_a_line_stays_a_line():
    assert group_form({own: fmpq(own[2]) for own in COUNTS}) == ([[0, 1], [2]], {(0, 1): 4})


def form_of(size, actions, payoff):
    return group_form({own: fmpq(0) + payoff(*own) for own in compositions(size, actions)})


def test_the_chance_that_some_other_plays_an_action_is_one_less_a_power():
    assert form_of(9, 2, lambda a, b: min(a, 1)) == ([[0], [1]], {(0, 0): 1, (0, 9): -1})
    assert form_of(9, 3, lambda a, b, c: min(a + b, 1) + 2 * (a == 9)) == (
        [[0], [1], [2]],
        {(0, 0, 0): 1, (0, 0, 9): -1, (9, 0, 0): 2},
    )


def test_a_payoff_of_0_and_one_with_a_single_action_are_constants():
    assert form_of(3, 2, lambda a, b: 0) == ([[0, 1]], {(0,): 0})
    assert form_of(3, 1, lambda a: 5) == ([[0]], {(0,): 5})


def test_irrational_payoffs_are_summed_over_the_counts():
    log = Field(["log(2)"]).read("log(2)")
    assert form_of(2, 2, lambda a, b: a * log)[1] == {(0, 2): 0, (1, 1): 2 * log, (2, 0): 2 * log}


@pytest.mark.parametrize(
    ("payoff", "is_linear"), [(["2*n1 + n2", "n1 + 3*n2"], True), (["n1", "1"], True), (["n1^2", "1"], False)]
)
def test_a_group_with_linear_payoffs_has_a_matrix(payoff, is_linear):
    assert bool(asked({"group": 4, "payoff": payoff}).matrix) == is_linear


@pytest.mark.parametrize("shared", [lambda a, b, c: a * b, lambda a, b, c: min(a, 1)])
def test_what_the_payoffs_of_a_group_share_is_worked_out_once(shared):
    kept, forms = [], [lambda a, b, c: shared(a, b, c) + b**2 * c, shared]
    numbers = EXACT._replace(keep=lambda value: kept.append(value) or value + 1000)
    earnings = [{own: fmpq(form(*own)) for own in COUNTS} for form in forms]
    plain = group_payoffs(SHARES, earnings, EXACT)
    assert (group_payoffs(SHARES, earnings, numbers), kept) == ([own + 1000 for own in plain], plain[1:])


def test_a_short_form_is_not_taken_if_its_terms_would_cancel():
    """With 1 - y for x, the chance x^n has coefficients of 2^n in all, and 1 less that has one term fewer."""
    for size, unit, count in ((8, 1, 2), (8, 1000, 2), (9, 1, 2)):
        assert len(form_of(size, 2, lambda a, b, unit=unit: unit * min(b, 1))[1]) == count
    for size, unit in product((12, 30), (fmpq(1, 1000), 1000)):
        terms = form_of(size, 2, lambda a, b, unit=unit, size=size: unit * (b >= size // 3))[1]
        assert min(terms.values()) > 0
