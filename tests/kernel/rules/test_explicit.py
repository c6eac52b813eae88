import sys
from fractions import Fraction

import pytest

import verify
from tests.stability import reason
from verify.exact.expressions import MAX_TOKENS
from verify.games.chain import Chain
from verify.kernel.rules.epsilon import Epsilon
from verify.kernel.rules.explicit import Explicit
from verify.kernel.rules.process import MAX_MEMBERS


def explicit(*texts):
    return Explicit(Chain(["a", "b"], [["a", "b", text] for text in texts]))


@pytest.mark.parametrize(
    ("text", "r", "c"),
    [
        ("eps", 1, 1),
        ("3*eps^2", 2, 3),
        ("2/3*eps^(5/2)/7", Fraction(5, 2), Fraction(2, 21)),
        ("eps^(4)/5", 4, Fraction(1, 5)),
        ("3*eps/4", 1, Fraction(3, 4)),
        ("3/5*eps", 1, Fraction(3, 5)),
        ("eps/4", 1, Fraction(1, 4)),
        ("1/3", 0, Fraction(1, 3)),
        ("1", 0, 1),
        ("1 - eps", 0, 1),
        ("exp(eps) - 1 - eps", 2, Fraction(1, 2)),
    ],
)
def test_leading_terms(text, r, c):
    assert explicit(text).terms == [(r, c)]


def test_what_never_happens_is_no_step():
    rule = explicit("0", "eps - eps")
    assert (rule.terms, rule.listing({}, 1).steps(0), rule.weighted(len)(0)) == ([None, None], set(), {})


def test_parallel_steps():
    rule = explicit("eps/2", "eps^(1/2)", "eps/3")
    assert rule.listing({}, 2).steps(0) == {(1, 2), (1, 1)}
    assert rule.weighted(lambda chance: chance.leading[1])(0) == {1: Fraction(11, 6)}
    assert [rule.after(0, {"state": name, "resistance": "0"}) for name in "bac"] == [(1, Fraction(1, 2)), None, None]


@pytest.mark.parametrize("texts", [("1/2", "1/2"), ("1 - eps", "eps"), ("1/2", "1/3", "eps"), ("1/2 - eps", "1/2")])
def test_rows_that_sum_to_at_most_one(texts):
    assert all(explicit(*texts).terms)


@pytest.mark.parametrize("texts", [("2/3", "2/3"), ("1/2", "1/2", "eps^9"), ("1 - eps^2", "eps"), ("-1/2",)])
def test_rows_that_are_no_probabilities(texts):
    with pytest.raises(verify.InputError, match=r"more than 1|negative"):
        explicit(*texts)


@pytest.mark.parametrize(("size", "name"), [(1, "0"), (6, "{0;1;2;3;4;5}"), (7, "{0;1;2;3;4;5;...}")])
def test_a_class_is_named_by_its_first_states(size, name):
    steps = [[k, (k - 1) % size, "1/2"] for k in range(size)]
    result = verify.stable({"states": list(range(size)), "transitions": steps}, epsilon="1/2")
    assert result.stable == [name]
    assert result.classes[0].get("members") == (list(map(str, range(size))) if size > 1 else None)
    assert reason(result.certificate) is None


def test_a_generated_probability_may_be_long():
    rule = Explicit(Chain(["a", "b"], [["a", "b", "eps" + " + 0" * MAX_TOKENS]], is_generated=True))
    assert rule.weighted(Epsilon("1/4").weigh)(0) == {1: 0.25}


def test_a_refusal_names_the_first_state_at_fault():
    with pytest.raises(verify.InputError, match="from a sum"):
        Explicit(Chain(list("abc"), [[a, b, "2/3"] for a in "ab" for b in "ac"]))


def test_constants_are_read_and_added_without_formulas(monkeypatch):
    monkeypatch.setitem(sys.modules, "verify.kernel.rules.expansions", None)
    assert explicit("1/2", "1/2").terms == [(0, Fraction(1, 2))]
    assert explicit("0", "1/2", "eps").terms == [None, (0, Fraction(1, 2)), (1, 1)]


def test_free_steps_need_not_sum_to_one_where_only_resistances_are_given():
    rule = Explicit(Chain(list("abc"), resistances=[["a", "b", 0], ["a", "c", 0]]))
    assert rule.listing({}, 1).steps(0) == {(1, 0), (2, 0)}


def test_a_class_lists_its_members_however_many():
    size = MAX_MEMBERS + 1
    result = verify.stable({"resistances": [[k, (k + 1) % size, 0] for k in range(size)]})
    assert len(result.classes[0].members) == size
