from fractions import Fraction

from flint import arb

from verify.kernel.rules.epsilon import Epsilon
from verify.kernel.rules.multinomial import crowd_options
from verify.kernel.rules.probability import eps

CHANCES = (1 - eps / 2, eps / 2)


def test_three_players_who_each_err_with_half_of_eps():
    found = {errors: chance for chance, errors in crowd_options(CHANCES, 3, [0, 1], None)}
    assert [found[k].leading for k in range(4)] == [(k, Fraction(ways, 2**k)) for k, ways in enumerate([1, 3, 3, 1])]
    assert all(found[k].at(Epsilon("1/2")).overlaps(arb(own) / 64) for k, own in enumerate([27, 27, 9, 1]))


def test_dear_outcomes_are_left_out():
    assert [step for _, step in crowd_options(CHANCES, 3, [10, 1], 1)] == [30, 21]
