from collections import Counter
from itertools import product
from math import prod

from verify.kernel.rules.joint import plays, steps


def test_a_profile_s_position_is_the_sum_of_its_parts():
    found = plays(lambda player, own: [(0, own), (2**player, own + 1)])((2, 4, 6))
    assert found == {k: prod(own + (k >> player & 1) for player, own in enumerate((2, 4, 6))) for k in range(8)}


def test_a_step_sums_over_the_profiles_and_leaves_out_staying():
    def moves(player, own):
        return [[(own, 2 + player), ("a", 3 + k)] if k != player else [("b", 7)] for k in range(4)]

    state, expected = ("x", "y", "z"), Counter()
    for k in range(4):
        for joint in product(*(moves(player, own)[k] for player, own in enumerate(state))):
            expected[tuple(after for after, _ in joint)] += prod(weight for _, weight in joint)
    del expected[state]
    assert steps(moves)(state) == expected


def test_ways_to_the_same_state_add_up():
    assert steps(lambda player, own: [[("a", 2)], [("a", 3)]])(("x", "y")) == {("a", "a"): 2 * 2 + 3 * 3}
