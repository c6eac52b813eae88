from fractions import Fraction

import pytest

import verify
from verify.kernel.rules import acceptance_hypotheses
from verify.kernel.rules.acceptance_hypotheses import NAMES
from verify.kernel.rules.trial_and_error import TrialAndError

EXAMPLE_2 = "example:pradelski-young-2"
# Player 1's gains are 2, 3, 6 and 7, and player 2's are 1.
GAME = verify.Game([[[0, 1], [3, 7]], [[2, 3], [3, 2]]])
F, G = "1/5 - u/100", "1/3 - du/100"


def unmet(game=GAME, F=F, G=G):
    texts = {name: own if isinstance(own, list) else [own] * game.players for name, own in (("F", F), ("G", G))}
    found = TrialAndError(game, texts).hypotheses()
    return {name: found.holds(name) for name in NAMES if not found.holds(name)}


@pytest.mark.parametrize(
    ("texts", "names"),
    [
        ({}, ""),
        ({"F": "1/4 - u/100"}, "F-bounds"),
        ({"F": "7/100 - u/100"}, "F-bounds"),
        ({"F": "1/9"}, "F-decreasing"),
        ({"F": "1/(5 + u)"}, "F-linear"),
        ({"F": [F, "1/6 - u/100"]}, "F-linear"),
        ({"F": "1/9 + (u - 3)^2/1000"}, "F-decreasing F-linear"),
        ({"G": "1/2 - du/100"}, "G-bounds"),
        ({"G": "49/100 - du/100"}, ""),
        ({"G": "1/(3*du)"}, "G-linear"),
        ({"G": "Max(1/4, 1/4 + (6 - du)/100)"}, "G-decreasing G-linear"),
        ({"G": "1/3 - du/100 - Max(0, 1/2 - Max(du - 4, 4 - du))"}, ""),
    ],
)
def test_which_fail(texts, names):
    assert unmet(**texts) == dict.fromkeys(names.split(), False)


def test_the_players():
    assert unmet(verify.Game([[1, 2]])) == {"two-players": False}
    assert unmet(verify.load("example:stag-hunt")) == {"interdependence": False}


def test_gains_too_many_to_list(monkeypatch):
    monkeypatch.setattr(acceptance_hypotheses, "MAX_LISTED", 3)
    assert unmet(G="1/3 - du^2/1000") == {"G-linear": False}
    assert unmet(G="1/3 - du/100 + du^2/50 - du^2/50") == dict.fromkeys(["G-bounds", "G-decreasing", "G-linear"])
    assert unmet(G="1/3 - du/100 + du^2/10^9 - du^2/10^9") == {"G-linear": None}
    monkeypatch.setattr(acceptance_hypotheses, "MAX_LISTED", 4)
    assert unmet(G="1/3 - du/100 + du^2/50 - du^2/50") == {}


@pytest.mark.parametrize(
    ("ratio", "stable", "low", "high"),
    [
        (Fraction(1, 10), ["B,B"], 0, Fraction(3, 17)),
        (Fraction(3, 17), ["B,A", "B,B"], Fraction(3, 17), Fraction(3, 17)),
        (Fraction(1, 5), ["B,A"], Fraction(3, 17), Fraction(4, 13)),
        (Fraction(1, 2), ["A,A"], Fraction(4, 13), None),
    ],
)
def test_the_range_of_the_ratio(ratio, stable, low, high):
    result = verify.stable(EXAMPLE_2, F=f"6/25 - {ratio}*u/200", G="9/20 - du/200")
    assert (result.stable, result.ratio) == (stable, {"value": ratio, "low": low, "high": high})
    assert result.profiles[2] == {"profile": [2, 1], "welfare": 47, "instability": 6}


def test_there_is_no_ratio_with_an_equilibrium_or_a_curve():
    for result in (verify.stable("example:battle-of-the-sexes"), verify.stable(EXAMPLE_2, F="1/(5 + u)")):
        assert (result.theorem_applies, result.ratio) == (True, None)
    assert not verify.stable(EXAMPLE_2, F=1).theorem_applies


def test_there_is_no_ratio_for_lines_that_are_out_of_bounds():
    assert verify.stable(EXAMPLE_2, F="1 - u/100").ratio is None


def test_a_profile_that_is_best_in_both_ways_is_stable_at_every_ratio():
    result = verify.stable([[[9, 0], [0, 5]], [[8, 9], [6, 0]]], F=F, G=G)
    assert (result.stable, result.ratio) == (["1,1"], {"value": 1, "low": 0, "high": None})


def test_the_bound_on_F_is_half_of_one_over_the_players():
    game = verify.Game.from_function([range(2)] * 3, lambda a: [sum(a)] * 3)
    assert [unmet(game, F=f"{top} - u/100") for top in ("1/6", "1/6 - 1/999")] == [{"F-bounds": False}, {}]


def test_a_fault_names_the_two_points_between_which_F_does_not_fall():
    found = TrialAndError(GAME, {"F": ["1/9 + (u - 3)^2/90"] * 2, "G": [G] * 2}).hypotheses()
    assert found.fault("F-decreasing", found.samples("F")) == [(0, 3, Fraction(1, 9)), (0, 7, Fraction(13, 45))]


def test_one_player_is_the_witness_against_two():
    found = TrialAndError(verify.Game([[1, 2]]), {"F": [F], "G": [G]}).hypotheses()
    assert found.plain == {"two-players": {"players": [1]}}


def test_chosen_points_rise_and_are_not_taken_for_the_whole_domain():
    own = TrialAndError(GAME, {"F": [F] * 2, "G": [G] * 2}).hypotheses().sample("F", 0, [7, 0, 7])
    assert (own.points, own.is_complete) == ([0, 7], False)
    assert [Fraction(value, own.denominator) for value in own.values] == [Fraction(1, 5), Fraction(13, 100)]
