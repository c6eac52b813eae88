from itertools import product

import pytest

import verify
from verify.exact.expressions import parse
from verify.games.counts import compositions
from verify.games.group import Group
from verify.kernel.theory.maxima.forms import alike, is_affine, is_pairwise, saturates, spread


@pytest.mark.parametrize("text", ["3", "n1", "a*n1 - n2/log(b)", "(n1 + 2*n2)*(a + 1)^2", "Max(a, 1) + n1"])
def test_lines(text):
    assert is_affine(parse(text), ["n1", "n2"])


@pytest.mark.parametrize(
    "text", ["n1*n2", "1/n1", "n1/n1", "n1^2", "2^n1", "Max(n1, 1)", "1 + 2*floor(n1)", "n1 + n2^2"]
)
def test_curves(text):
    assert not is_affine(parse(text), ["n1", "n2"])


@pytest.mark.parametrize(
    ("text", "least"),
    [
        ("Min(n1, 1)", 1),
        ("c*Min(n1, 2) - sqrt(2)", 2),
        ("Max(0, 3 - n1 - n2)", 3),
        ("0^n1 + floor(1/(1 + n2))", 1),
        ("Max(0, 2 - n1)^2 / Min(3, 1 + n2)", 2),
        ("floor((n2 + n3)/11) + (n1 + n2 + n3)", 1),
        ("Max(0, n1 - 9)", 2),
        ("floor(1/Max(n1, 1)/2)", 1),
        ("Min(2^(n1 - 1), 1)", 1),
        ("Min(Max(0, n1 - 3)^(-1), 0)", None),
        ("Min(1/Max(0, n1 - 3), 0)", None),
        ("n1", None),
        ("c*n1", None),
        ("sqrt(n1)", None),
        ("Min((n1 - 5)^2, 1)", None),
        ("Max(0, 1/(n1 - 11/2) - 1)", None),
        ("Max(0, n1 - 7)", None),
        ("Min(n1*(7 - n1), 1)", None),
    ],
)
def test_the_cap_from_which_counts_are_alike(text, least):
    game = Group("abc", 12, [text, "0", "0"])
    assert next((cap for cap in (1, 2, 3) if saturates(game, cap)), None) == least


def test_listed_payoffs_have_no_form():
    assert not saturates(verify.Game.from_group(["a", "b"], 3, [[0, 0, 1], [0, 0, 0]]), 1)


def test_a_few_counts_stand_for_all():
    for total, parts, cap in product(range(8), (1, 2, 3), (1, 2)):
        expected = [own for own in compositions(total, parts) if sum(n > cap for n in own) < 2]
        assert sorted(spread(total, parts, cap)) == expected


def test_a_group_is_a_sum_of_pairs_only_if_every_payoff_is_a_line():
    groups = [(3, ["n1", "1"]), (3, ["n1", "n1^2"]), (3, ["n1^2", "n1"]), (2, ["n1", "1"])]
    assert [is_pairwise(Group("ab", *own)) for own in groups] == [True, False, False, False]


def test_a_difference_that_is_the_same_at_both_ends_may_vary_between():
    assert not saturates(Group("ab", 12, ["n1^2 - 11*n1", "0"]), 1)


def test_counts_from_the_cap_on_are_alike():
    assert [alike(own, 2) for own in ((1, 2, 5), (1, 4, 3), (3, 1, 4), (1, 0, 2))] == [
        (1, 5, 2),
        (1, 5, 2),
        (5, 1, 2),
        (1, 0, 2),
    ]
