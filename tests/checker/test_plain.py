"""The witness that no path need be followed."""

import pytest

from verify import InputError
from verify.base.errors import Rejected
from verify.checker.basin import read_question
from verify.checker.plain import plain_claim

THREE = [["1", "0", "0"], ["0", "1", "0"], ["0", "0", "1"]]


def claim(matrix, start=None, assume=(), **witness):
    game = {"actions": list("abc"[: len(matrix)]), "matrix": matrix, "assume": list(assume)}
    return plain_claim(read_question({"game": game, "start": start}), {"kind": "plain", **witness})


def test_two_actions_need_no_path():
    assert [row["share"] for row in claim([["3", "0"], ["0", "1"]])["basins"]] == ["3/4", "1/4"]
    assert claim([["3", "0"], ["0", "1"]], ["1/3", "2/3"])["limit"] == ["1", "0"]


def test_actions_that_always_tie_decide_no_share():
    found = claim([["1", "1"], ["1", "1"]])
    assert (found["basins"], found["undecided"]) == ([], "1")


def test_a_sign_needs_its_combination_and_the_assumptions_an_example():
    game = {"matrix": [["a", "0"], ["0", "0"]], "start": ["1/2", "1/2"], "assume": ["a > 0"]}
    combinations = [["0", "1", "0"], ["0", "1/2", "0"]]
    assert claim(**game, example={"a": "1"}, combinations=combinations)["limit"] == ["1", "0"]
    with pytest.raises(Rejected, match="does not meet"):
        claim(**game, example={"a": "-1"}, combinations=combinations)
    with pytest.raises(InputError, match="sign"):
        claim(**game, example={"a": "1"})


@pytest.mark.parametrize(("start", "reason"), [(None, "the game alone"), (["1/2", "1/3", "1/6"], "the start alone")])
def test_three_actions_need_more(start, reason):
    with pytest.raises(Rejected, match=reason):
        claim(THREE, start)
