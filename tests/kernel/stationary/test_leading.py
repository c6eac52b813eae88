"""Leading terms, and the limits that they give."""

from fractions import Fraction

import pytest

import verify
from tests.stationary import WELLS, chain, solved
from verify.exact.expressions import MAX_TOKENS
from verify.kernel.stationary import leading
from verify.kernel.stationary.leading import LeadingChain, Term
from verify.kernel.theory.ranking import Ranking, RecurrentClass


def test_a_sum_keeps_its_terms_of_least_order():
    terms = [Term(1, 2) + Term(2, 5), Term(2, 5) + Term(1, 2), Term(1, 2) + Term(1, 5), Term(1, 2) * Term(3, 5)]
    assert [(term.r, term.c) for term in terms] == [(1, 2), (1, 2), (1, 7), (4, 10)]


def test_steps_are_cut_at_a_resistance():
    process, ranking = solved(chain("a b 3*eps^(1/2)", "a c eps", "b a eps", "c a eps"))
    steps, half = LeadingChain(process, ranking).steps, Fraction(ranking.denominator, 2)
    assert {target: (term.r, term.c) for target, term in steps(0, half).items()} == {1: (half, 3)}
    assert steps(0, 2 * half).keys() == {1, 2}


def test_a_class_weighs_as_much_as_all_its_states():
    result = verify.stable(chain("a b 1/2", "b a 1/4", "a c eps", "c a eps", "c d eps^2", "d c eps"), limit=True)
    assert [row.limit for row in result.classes] == [Fraction(3, 4), Fraction(1, 4), 0]


def test_a_sole_stable_class_needs_no_chain():
    result = verify.stable("example:pradelski-young-2", method="theorem", limit=True)
    assert [row.limit for row in result.classes] == [int(row.stable) for row in result.classes]


def test_irrational_weights_cancel():
    result = verify.stable(chain("a b log(2)*eps", "b a log(4)*eps"), limit=True)
    assert [row.limit for row in result.classes] == [Fraction(2, 3), Fraction(1, 3)]


def test_the_steps_are_limited(monkeypatch):
    monkeypatch.setattr(leading, "MAX_STEPS", 6)
    assert verify.stable(WELLS, limit=True).classes[0].limit == Fraction(2, 17)
    monkeypatch.setattr(leading, "MAX_STEPS", 5)
    with pytest.raises(verify.InputError, match="limit of 5 steps"):
        verify.stable(WELLS, limit=True)


def test_a_coefficient_may_be_a_long_formula():
    assert LeadingChain(*solved(WELLS)).coefficient("3" + " + 0" * MAX_TOKENS) == 3


def test_the_barrier_is_the_depth_below_the_group_that_joins_the_stable_classes():
    classes = [RecurrentClass(name, None, 1, 0, potential) for name, potential in zip("abc", (2, 2, 3), strict=True)]
    process, _ = solved(chain("a b eps", "b a eps"))
    assert LeadingChain(process, Ranking(classes, 1, [3, 3, 4, 4, -1], [7, 7, 6, 2, 0])).barrier(0) == 5


SPREAD = chain("a b 1/2", "b a 1/4", "c c 1", "d e eps", "e d eps/2", "f g eps", "g f eps^2")


def test_a_tie_is_several_stable_classes_or_if_asked_several_stable_states():
    assert [len(LeadingChain(*solved(SPREAD), **options).ties) for options in ({}, {"by_state": True})] == [1, 2]


def test_each_stable_state_has_its_limit():
    limits = {row.name: 3 * row.limit for row in verify.stable(SPREAD, states=True).state_masses}
    assert limits == {"a": 1, "b": 2, "c": 3, "d": 1, "e": 2, "g": 3}
