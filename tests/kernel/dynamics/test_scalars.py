from flint import arb

from verify.kernel.dynamics.scalars import is_exactly, total
from verify.search.basins.floating import FLOATS


def test_sums_and_maxima_need_no_zero_and_no_comparison():
    assert total([1, 2, 4]) == 7
    assert [FLOATS.greatest(own) for own in ([-1.0], [3.0, 5.0, 2.0], [3.0, 1.0])] == [-1, 5, 3]


def test_a_ball_round_a_number_is_not_that_number():
    assert [is_exactly(own, 1) for own in (arb(1), arb(1, 0.5), arb(2))] == [True, False, False]
