from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.kernel.sheets.entries import Entry
from verify.kernel.sheets.values import between, exact, joined


@given(st.fractions(), st.integers(-400, 400), st.fractions(0, 1), st.integers(2, 6))
def test_bounds_round_outwards(value, power, share, places):
    value *= Fraction(10) ** power
    entry = between(str(value), str(value))
    low, high = Fraction(Decimal(entry.low)), Fraction(Decimal(entry.high))
    assert low <= value <= high <= low + abs(value) / 10**5
    entry = between(str(share), str(share), places)
    assert Fraction(entry.low) <= share <= Fraction(entry.high) <= Fraction(entry.low) + Fraction(1, 10**places)


@pytest.mark.parametrize(
    ("bounds", "text"),
    [
        (("1/3", "1/3"), "[0.333333, 0.333334]"),
        (("1/100000", "999999"), "[0.00001, 999999]"),
        (("1/1000000", "1000000"), "[1e-6, 1e6]"),
        (("0", "1.000", 3), "[0, 1]"),
        (("1/9999", "9999/10000", 3), "[0, 1]"),
        (("1/2", "2/3", 3), "[0.500, 0.667]"),
    ],
)
def test_how_bounds_are_spelled(bounds, text):
    assert between(*bounds).text == text


def test_a_bound_is_finite():
    with pytest.raises(ValueError, match="no bound"):
        between("0", "Infinity")


def test_a_long_formula_is_enclosed_on_the_right_side():
    assert exact(f"2/5 - log(7)/{10**60}").text == "[0.399999, 0.4]"
    assert exact(f"2/5 + log(7)/{10**60}").text == "[0.4, 0.400001]"
    assert exact("log(7)" + " + 0" * 300).text == "[1.94591, 1.94592]"
    assert exact(f"log(4)/log(2) + 0/{10**60}").text == "[2, 2.00001]"
    assert exact(f"a + log(7)/{10**60}").kind == "formula"


def test_where_a_value_gives_way_to_bounds():
    assert [exact("1/" + "3" * digits).kind for digits in (22, 23)] == ["number", "range"]
    assert [exact("log(7)/" + "3" * digits).kind for digits in (33, 34)] == ["formula", "range"]
    assert (exact(None), exact("2")) == (Entry(), Entry("2", "number", "2", "2"))


def test_a_list_with_a_range_counts_as_one():
    assert joined([("a", exact("1")), ("b", between("0", "1"))]) == Entry("a: 1; b: [0, 1]", "range")
    assert joined([("a", exact("1"))]) == Entry("a: 1")
