from fractions import Fraction

import pytest

from tests.exact.regions.test_conditions import read
from tests.exact.regions.test_nonlinear import SIGNS
from verify.exact.evaluation import all_hold
from verify.exact.regions.conditions import Condition
from verify.exact.regions.region import Region, extent
from verify.exact.relations import differences


def conditions(text):
    return [Condition(read(left), SIGNS[sign]) for left, sign, _ in map(str.split, filter(None, text.split(", ")))]


def region(text):
    result = Region(["a", "b"])
    for condition in conditions(text):
        result = result.where(condition)
    return result


@pytest.mark.parametrize(
    ("text", "polynomial", "signs"),
    [
        ("", "a", {-1, 0, 1}),
        ("a > 0, a-b < 0", "b", {1}),
        ("a >= 0, a-b <= 0", "b", {0, 1}),
        ("a >= 0, a <= 0", "a", {0}),
        ("a^2-2 == 0", "a", {-1, 1}),
        ("a > 0, b > 0", "a*b", {1}),
        ("a^2-4 <= 0", "a-2", {-1, 0}),
        ("a >= 0, a^2-2 > 0", "a", {1}),
        ("a^2-4 <= 0, a^2-4 >= 0", "a", {-1, 1}),
    ],
)
def test_signs(text, polynomial, signs):
    own = region(text)
    assert own.signs(read(polynomial)) == own.signs(read(polynomial)) == own.signs_at_most(read(polynomial)) == signs


@pytest.mark.parametrize(
    ("text", "others", "is_met"),
    [
        ("a > 0", "b > 0, a+b-1 < 0", True),
        ("a > 0", "b > 0, a+b < 0", False),
        ("a > 0", "b != 0, b > 0, a+b < 0", False),
        ("", "a != 0, a+1 < 0", True),
        ("a >= 0", "a != 0, a <= 0", False),
        ("a >= 0", "a-1 != 0, a-1 <= 0", True),
        ("a > 0", "a*b > 0, b < 0", False),
        ("a*b > 0", "a > 0, b < 0", False),
        ("a*b > 0", "a < 0, b < 0", True),
        ("a^2-2 == 0", "a-1 > 0", True),
        ("a^2-2 == 0", "a-2 > 0", False),
    ],
)
def test_meeting(text, others, is_met):
    assert region(text).meets(conditions(others)) == is_met


@pytest.mark.parametrize(
    ("text", "example", "thinness"),
    [
        ("", "0 0", 0),
        ("a > 0, b < 0", "1 -1", 0),
        ("a > 0, a-1 < 0, a-b == 0", "1/2 1/2", 1),
        ("5*a-11 > 0, 5*a-18 < 0, 100*b-11 > 0, 100*b-43 < 0", "3 3/10", 0),
        ("a+5 > 0, 2*a-1 < 0, 2*b+1 > 0, b-5 < 0", "0 0", 0),
        ("2*a-7 > 0, 2*b+7 < 0", "4 -4", 0),
        ("a > 0, a-1 < 0, b+1 > 0, b-5 < 0", "1/2 0", 0),
        ("3*a-1 == 0, b > 0, 7*b-a < 0", "1/3 1/50", 1),
        ("a*b-1 == 0, a-2 == 0", "2 1/2", 2),
    ],
)
def test_points_inside(text, example, thinness):
    own = region(text)
    assert (list(own.example().values()), own.thinness()) == (list(map(Fraction, example.split())), thinness)
    assert all_hold(differences(map(str, own.conditions)), own.sample)


def test_a_tie_at_an_irrational_value_has_a_sample_but_no_example():
    tie = region("a > 0, log(a)-1 == 0")
    assert (str(tie.sample["a"]), tie.example()) == ("exp(1)", None)


def test_extent():
    cone = region("2*a-1 > 0, b-3 <= 0").cone
    assert [extent(cone, 1), extent(cone, 2)] == [(Fraction(1, 2), None), (None, 3)]
    assert extent(region("a > 0").cone, 2) == (None, None)


def test_a_bounded_region_has_both_ends():
    cone = region("a > 0, b > 0, 2*a+b-4 < 0").cone
    assert [extent(cone, 1), extent(cone, 2)] == [(0, 2), (0, 4)]


def test_a_later_condition_narrows_signs_that_were_known():
    wide = region("a >= 0")
    assert wide.signs(read("a")) == {0, 1}
    assert wide.where(*conditions("a-1 > 0")).signs_at_most(read("a")) == {1}
