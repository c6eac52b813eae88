"""Guesses at a sum, which may fail but must not stop a search."""

import verify


def test_a_sum_that_sympy_cannot_read_is_left_without_a_guess():
    claim = {"integers": "n", "assume": "n >= 0", "show": "diff(Sum(0^y, (k, 1, n)), x) != 1"}
    assert verify.prove(claim).claims[0].verdict == "undecided"
