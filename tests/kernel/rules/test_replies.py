from fractions import Fraction
from itertools import product

import pytest

import verify
from verify.kernel.rules.replies import best_replies, intentions, meant, symmetric_matrix

MATRIX = [[2, 0, 0], [0, 1, 3], [1, 1, 0]]


@pytest.mark.parametrize(
    ("counts", "bits"), [([3, 1, 0], 0b001), ([1, 1, 0], 0b101), ([0, 2, 0], 0b110), ([2, 1, 1], 0b011)]
)
def test_ties_give_several_best_replies(counts, bits):
    assert best_replies(MATRIX, counts) == bits


def test_every_order_of_three_scores():
    for scores in product(range(-1, 3), repeat=3):
        expected = sum(1 << action for action, score in enumerate(scores) if score == max(scores))
        assert best_replies([[score] for score in scores], [2]) == expected


def test_a_best_reply_is_kept():
    assert [meant(0b110, current) for current in range(3)] == [0b110, 0b010, 0b100]


def test_a_mistake_may_hit_any_action():
    shared, wrong = ((0, Fraction(1, 2)), (1, Fraction(-1, 6))), ((1, Fraction(1, 3)),)
    assert [chance.terms for chance in intentions(0b110, 3)] == [wrong, shared, shared]
    assert intentions(0b11, 2)[0].terms == ((0, Fraction(1, 2)),)


def test_the_matrix_is_the_row_player_s():
    assert symmetric_matrix("it", verify.Game.symmetric(MATRIX)) == MATRIX
    with pytest.raises(verify.InputError, match="it needs a symmetric game"):
        symmetric_matrix("it", verify.Game([MATRIX, MATRIX]))
