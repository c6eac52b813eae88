"""Guesses at a sum, which may fail but must not stop a search."""

import pytest
from sympy import Tuple, postorder_traversal

import verify
from verify.search.prover.aids import _stoppable
from verify.search.prover.budget import Exhausted, watched


def test_a_sum_that_sympy_cannot_read_is_left_without_a_guess():
    claim = {"integers": "n", "assume": "n >= 0", "show": "diff(Sum(0^y, (k, 1, n)), x) != 1"}
    assert verify.prove(claim).claims[0].verdict == "undecided"


def test_a_closing_generator_does_not_lose_the_time_limit():
    """Python drops what is raised there, so it must be raised elsewhere."""

    def stop():
        raise Exhausted

    def work(numbers):
        walk = postorder_traversal(numbers)
        next(walk)
        with _stoppable():
            del walk
            return [len(numbers) for _ in range(2000)]

    numbers = Tuple(1, 2)
    with pytest.raises(Exhausted), watched(stop):
        work(numbers)
