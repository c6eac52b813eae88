from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from verify.games.decimals import read_decimals, together

texts = st.from_regex(r"-?[0-9]{1,20}(\.[0-9]{1,20})?([eE][-+]?[0-9]{1,2})?", fullmatch=True)


@given(st.lists(st.lists(texts, min_size=1, max_size=4), min_size=1, max_size=2))
def test_decimals_in_bulk_are_their_fractions(tables):
    numerators, denominator = together([read_decimals(own)[0] for own in tables])
    assert [[Fraction(n, denominator) for n in own] for own in numerators] == [
        list(map(Fraction, own)) for own in tables
    ]


def test_anything_else_is_left_to_the_parser():
    for entries in (["1,2"], ["1", ""], ["1/2"], [1.5, "2"], [float("nan")], ["1e100"], ["1_0"], ["٣"]):
        assert read_decimals(entries) is None


def test_a_long_table_may_change_its_form_late():
    for last in ("0.125", "2e-3", "7"):
        entries = ["1.5", "-20"] * 5000 + [last]
        assert list(read_decimals(entries)[0]) == list(map(Fraction, entries))
    assert read_decimals(["1.5"] * 10_000 + ["1/2"]) is None
