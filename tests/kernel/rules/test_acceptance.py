from fractions import Fraction
from itertools import product

import pytest

import verify
from verify.exact.values import read_exact
from verify.kernel.rules.acceptance import Acceptance, largest_gain, match_line, payoffs_by_action


def test_a_line_that_is_spelled_like_the_defaults():
    assert match_line("F", "-9/40 - 1/20*u") == (Fraction(-1, 20), Fraction(-9, 40))
    assert match_line("G", "0 - 0*du") == (0, 0)
    others = ("1 - 2*du", "1 - 2*u^2", "1 - 2*u + 1", "1/0 - 2*u", "1 - 2/0*u", "1/2/3 - 2*u", "1-1 - 2*u", "1 - -2*u")
    assert [match_line("F", text) for text in others] == [None] * len(others)


def test_a_line_takes_numerators():
    line = Acceptance("G", "it", (0, 9), 3, (Fraction(-1, 4), Fraction(1, 2)))
    values, denominator = line.values([0, 1, 9])
    assert [Fraction(value, denominator) for value in values] == [Fraction(1, 2), Fraction(5, 12), Fraction(-1, 4)]
    assert (line(1), line(6), line.slopes) == (Fraction(5, 12), 0, (Fraction(-1, 4),) * 2)
    with pytest.raises(verify.InputError, match=r"it is negative, -1/12, at du = 7/3 \(gains"):
        line(7)


@pytest.mark.parametrize("shape", [(2, 3), (3, 2, 4), (1, 2), (4, 1, 2)])
def test_payoffs_and_gains_by_action(shape):
    game = verify.Game.from_function(
        list(map(range, shape)), lambda a: [(7 * k + 3 * a[0] - a[1] ** 2 + 5 * a[-1]) % 11 for k in range(len(a))]
    )
    for player, table in enumerate(game.tables):
        seen = [(profile[player], u) for profile, u in zip(game.profiles, table, strict=True)]
        by_action = [sorted(u for a, u in seen if a == own) for own in range(shape[player])]
        assert list(map(sorted, payoffs_by_action(game, player))) == by_action
        assert largest_gain(game, player) == max([0, *(u - b for (a, u), (c, b) in product(seen, seen) if a != c)])


@pytest.mark.parametrize("denominator", [1, 3, 4, 10])
@pytest.mark.parametrize("slope", [Fraction(-3, 4), Fraction(2, 5), Fraction(0)])
def test_a_line_has_its_values_whatever_the_denominators(slope, denominator):
    line = Acceptance("F", "it", (0, 9), denominator, (slope, Fraction(71, 7)))
    assert [line(x) for x in range(9)] == [slope * x / denominator + Fraction(71, 7) for x in range(9)]
    assert line.is_straight


def test_an_irrational_exponent_has_a_sign_too():
    line = Acceptance("F", "it", (0, 9), 1, (Fraction(-1), Fraction(1)))
    assert line(read_exact("log(2)")) == read_exact("1 - log(2)")
    with pytest.raises(verify.InputError, match="is negative"):
        line(read_exact("log(3)"))
