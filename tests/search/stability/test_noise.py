import random
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest

import verify
from verify.games.denoising import without_noise
from verify.games.noise import unrounded_texts


def tied(two_thirds, third):
    return {"matrix": [[two_thirds, 0], [third, third]]}


@pytest.mark.parametrize("options", [{}, {"rescale": "0,5"}])
@pytest.mark.parametrize("typed", [("0.666666667", "0.333333333"), (0.666667, 0.333333), ("66.6667", "33.3333")])
def test_a_spreadsheets_rounding_breaks_no_tie(typed, options):
    assert verify.stable(tied("2/3", "1/3"), "logit", **options).stable == ["1,1", "2,2"]
    for source in (tied(*typed), verify.load(tied(*typed))):
        with pytest.raises(verify.InputError, match="fractions that they round"):
            verify.stable(source, "logit", **options)


def test_a_tie_that_the_theorem_cannot_take_is_not_overlooked(monkeypatch):
    def game(third):
        return [[[500, "1000/3"], [1000, 0]], [[0, "-1000/3"], [-1000, third]]]

    assert verify.stable(game("-1000/3")).stable == ["1,2"]
    with pytest.raises(verify.InputError, match="fractions that they round"):
        verify.stable(game("-333.333"), method="theorem")
    monkeypatch.setattr("verify.search.stability.size.Size.excess", lambda _: "too large")
    with pytest.raises(verify.InputError, match="fractions that they round"):
        verify.stable(game("-333.333"), method="theorem")


def test_in_a_chain():
    with pytest.raises(verify.InputError, match="fractions that they round"):
        verify.stable({"transitions": [["a", "b", "eps^0.333333"], ["b", "a", "eps^(1/3)"]]})


def test_a_gap_that_is_meant_or_decides_nothing_is_answered():
    assert verify.stable(tied("666667/1000000", "333333/1000000"), "logit").stable == ["1,1"]
    assert verify.stable(tied("0.667", "0.333"), "logit").stable == ["1,1"]
    assert verify.stable(tied("0.666667", "0.142857"), "logit").stable == ["1,1"]
    assert verify.stable(tied("0.666667", "0.333333"), "logit", round=5).stable == ["1,1"]


def test_which_decimals_round_a_fraction():
    found = unrounded_texts(["0.666666", "a*0.033333", "1.42857e-1", "0.999999", "0.333334", "0.33333", "123456.3"])
    assert found == {"0.666666": "(2/3)", "a*0.033333": "a*(1/30)", "1.42857e-1": "(1/7)"}


@pytest.mark.parametrize(
    ("whole", "half"), [("142.857", "500/7"), ("0.141667", "17/240"), ("1666.67", "833.333"), ("66666.7", "33333.3")]
)
def test_a_denominator_that_the_decimals_share(whole, half):
    with pytest.raises(verify.InputError, match="fractions that they round"):
        verify.stable(tied(whole, half), "logit")


def test_measured_decimals_are_answered_even_where_they_tie():
    chance = random.Random(0)
    for _ in range(40):
        half, places = chance.randrange(10**5, 10**6), chance.choice([2, 3, 6])
        game = tied(*(f"{own / 10**places:.{places}f}" for own in (2 * half, half)))
        assert verify.stable(game, "logit").stable == ["1,1", "2,2"]


def test_many_measurements_share_no_step():
    chance = random.Random(0)
    for _ in range(60):
        assert unrounded_texts(str(round(chance.uniform(0, 99), 4)) for _ in range(400)) == {}


def test_in_a_claim():
    claim = {"matrix": [["0.666667"] * 2, ["2/3"] * 2], "dynamic": "replicator"}
    assert verify.prove({"show": "pi1 > 1/2", **claim})
    with pytest.raises(verify.InputError, match=r"claim-1: .*fractions that they round"):
        verify.prove({"show": "dx1 > 0", **claim})


def test_float_games_under_pareto_are_answered():
    chance = random.Random(0)
    for _ in range(15):
        levels = [0.8**3, 0.1 + 0.2, 0.7 * 0.9, chance.random()]
        floats = [[[chance.choice(levels) for _ in "ab"] for _ in "ab"] for _ in "12"]
        exact = [[[Fraction(repr(u)) for u in row] for row in own] for own in floats]
        assert verify.stable(floats, "pareto").stable == verify.stable(exact, "pareto").stable


@pytest.mark.parametrize(
    "change", [lambda a: (a - a.mean()) / a.std(), lambda a: a * 2**0.5, lambda a: a / 7000, lambda a: a * 0.1 + 0.7]
)
def test_scaling_in_floats_breaks_no_tie(change):
    def outcomes(matrix):
        game = verify.Game.symmetric(matrix)
        yield lambda: verify.stable(game, "ring", population=4).stable
        yield lambda: round(float(verify.basin(game, "replicator", start="1/2,1/2").limit[0]), 6)

    for matrix in map(np.array, ([[2, 0], [1, 1]], [[3, 2], [1, 4]], [[2, 3], [1, 4]], [[3, 0], [2, 1]])):
        for exact, scaled in zip(outcomes(matrix), outcomes(change(matrix)), strict=True):
            meant = exact()
            with suppress(verify.InputError):
                assert scaled() == meant
    untied = np.array([[5, 0], [2, 1]])
    assert [own() for own in outcomes(change(untied))] == [own() for own in outcomes(untied)]


def test_each_player_may_have_a_scale_of_its_own():
    first = np.array([[4, 1], [0, 3]])
    with pytest.raises(verify.InputError, match="rounding noise"):
        verify.stable([first * 2**0.5, first.T * 2**0.5 * np.pi], "adaptive", memory=3, sample=3)


def test_a_long_decimal_may_be_too_large_for_a_float():
    assert verify.stable({"matrix": [["1.234567890123456e400", 0], [1, 2]]}, "kmr", population=4).stable == ["4,0"]


def test_a_float_that_is_plain_by_chance_hides_no_scaling():
    tied = np.array([[6, 3], [4, 5]])
    with pytest.raises(verify.InputError, match="rounding noise"):
        verify.stable(verify.Game.symmetric((tied / tied.std()).astype("float32")), "kmr", population=5)
    first, second = np.array([[[0, 2, 0], [2, 0, 6], [6, 1, 5]], [[3, 2, 4], [2, 1, 1], [3, 6, 3]]])
    with pytest.raises(verify.InputError, match="rounding noise"):  # 7/1001 is plain, and 8/1001 is not
        verify.stable([(first + 7) / 1001, second / 3], "adaptive", memory=2, sample=2)


def test_floats_that_keep_their_tie_are_answered():
    tied = np.array([[3, 2], [1, 4]])
    given, meant = (verify.Game.symmetric(own) for own in ((tied + 7) / 1001, tied))
    assert verify.stable(given, "kmr", population=7).stable == verify.stable(meant, "kmr", population=7).stable


def test_pareto_takes_a_float_just_below_one():
    payoffs = np.array([[[7, 1], [2, 5]], [[3, 4], [6, 0]]])
    assert verify.stable(list(payoffs / (7 + 1e-12)), "pareto").stable == ["1,1"]


def test_many_measurements_are_not_solved_twice():
    payoffs = np.random.default_rng(0).random((2, 40, 40))
    payoffs[0, 0, 0] = 1 / 3
    assert without_noise(verify.Game(list(payoffs))) is None
    assert without_noise(verify.Game(list((payoffs * 500).round() / np.pi))) is not None


@pytest.mark.parametrize("matrix", [np.array([[7, 1], [5, 3]]) * 0.1 + 0.7, [["0.666666667", "1/3"], ["1/2", "1/2"]]])
def test_rounding_does_not_choose_the_way_out_of_a_tie(matrix):
    with pytest.raises(verify.InputError, match="taken for the fractions"):
        verify.basin(verify.Game.symmetric(matrix), "best-response", start="1/2,1/2")


def test_sampled_shares_are_not_compared_with_exact_ones():
    game = verify.Game.symmetric(np.array([[7, 7, 5], [7, 7, 0], [7, 5, 3]]) * np.pi)
    assert [own.support for own in verify.basin(game, "best-response", samples=200).basins] == [[1, 2]]


@pytest.mark.parametrize("kind", [np.float64, np.float32])
@pytest.mark.parametrize("scale", [np.pi, 2**-0.5])
def test_scaled_payoffs_keep_their_zero_and_ratios(scale, kind):
    def scaled(matrix):
        return verify.Game.symmetric((np.array(matrix) * scale).astype(kind))

    claim = {"matrix": [[0, 0], [3, -1]], "show": "pi1 == 0"}
    assert verify.prove(claim, game=scaled(claim["matrix"])).claims[0].verdict == "proved"
    game = scaled([[3, -1], [1, 2]])
    three, minus_one, one, two = (without_noise(game) or game).tables[0]
    assert (three, minus_one, two) == (3 * one, -one, 2 * one)


def test_a_float32_that_was_computed_and_then_widened_keeps_its_noise():
    tied = np.float32([[26, 11], [2, 35]]) * np.float32(0.1)
    assert len(verify.stable({"matrix": [[26, 11], [2, 35]]}, "logit").stable) == 2
    with pytest.raises(verify.InputError, match="rounding noise"):
        verify.stable({"matrix": tied.tolist()}, "logit")
    tied[0, 0] += 1
    assert verify.stable({"matrix": tied.tolist()}, "logit").stable == ["1,1"]


def test_shares_of_a_power_of_two_are_no_float32():
    wins = np.array([[2**15, 12345], [2**16 - 12345, 2**15]]) / 2**16
    assert len(verify.stable({"matrix": wins}, "pareto").stable) == 4


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_small_potential_may_drift_as_far_as_the_payoffs_do(kind):
    matrix = np.float32([[1.4362164, 1.3946686], [1.9872999, 1.3933107]]).astype(kind)
    assert verify.stable({"matrix": matrix}, "logit").stable == ["1,2", "2,1"]
