from fractions import Fraction

import pytest

from verify import InputError
from verify.exact.rationals import (
    common_denominator,
    divide,
    match_fraction,
    over_common_denominator,
    scale,
    spell,
)
from verify.exact.values import read_value
from verify.exact.witnessed import read_fraction


def test_fractions_beyond_pythons_cap_on_digits():
    for value in (Fraction(-(10**5000) - 1, 3), Fraction(10**5000), Fraction(1, 10**5000)):
        assert read_fraction(spell(value)) == value


def test_spelling():
    assert [spell(6, 4), spell(Fraction(-3, 2), 3), spell(8, 4), spell(read_value("2*a"), 4)] == [
        "3/2",
        "-1/2",
        "2",
        "a/2",
    ]
    assert [match_fraction(text) for text in ("-6/4", "7", "1/0", "1.5")] == [Fraction(-3, 2), 7, None, None]
    for text in (3, "x"):
        with pytest.raises(InputError, match="in quotes"):
            read_fraction(text)


def test_a_common_denominator():
    rows, denominator = over_common_denominator([[Fraction(1, 4), 2], [Fraction(5, 6)]])
    assert (rows, denominator, type(rows[0][0])) == ([[3, 24], [10]], 12, int)
    assert [common_denominator([Fraction(1, 2**k)]) for k in (4095, 4096)] == [2**4095, 1]
    assert (scale(Fraction(1, 4), 2), spell(scale(read_value("a"), 2))) == (Fraction(1, 2), "2*a")
    assert (divide(1, 3), divide(Fraction(1, 2), 3)) == (Fraction(1, 3), Fraction(1, 6))


def test_no_denominator_is_needed():
    assert (spell(3), common_denominator([]), common_denominator([Fraction(1, 3)])) == ("3", 1, 3)
    assert spell(divide(1, read_value("a"))) == "1/a"
