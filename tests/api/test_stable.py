"""Known answers, the choice of method, the hypotheses, and refusals."""

import pickle
import random
from fractions import Fraction

import numpy as np
import pytest
import sympy

import verify
from verify.exact.settings import Settings
from verify.kernel.rules.agents import Agent
from verify.kernel.rules.trial_and_error import TrialAndError

EXAMPLE_2 = "example:pradelski-young-2"
PAPER = {"F": "9/40 - u/20", "G": "9/20 - du/10"}


def generic(*shape):
    source = random.Random(7)
    size = int(np.prod(shape))
    return [np.reshape(source.sample(range(10 * size), size), shape) for _ in shape]


def failing(result):
    return {row.name: row.witness for row in result.hypotheses if not row.holds}


def test_the_stag_hunt_defies_example_1():
    result = verify.stable("example:pradelski-young-1", set={"a": 3, "b": 4, "c": 3, "d": 0}, **PAPER)
    assert result.stable == ["A,A"]
    assert (result.potentials["A,A"], result.potentials["B,B"]) == (Fraction(181, 40), Fraction(26, 5))
    assert (result.states, len(result.classes), result.gap) == (31, 7, Fraction(27, 40))
    assert {"A@3,D", "D,A@3"} < result.potentials.keys()
    assert failing(result) == {"interdependence": {"profile": [1, 1], "players": [1]}}


@pytest.mark.parametrize("c", ["2.99", 3.01])
def test_the_stag_hunt_is_a_knife_edge(c):
    game = verify.load("example:pradelski-young-1")
    assert verify.stable(game, set={"a": 3, "b": 4, "c": c, "d": 0}, **PAPER).stable == ["B,B"]


@pytest.mark.parametrize("method", ["chain", "enumerate", "theorem"])
@pytest.mark.parametrize(
    ("ratio", "stable", "low", "high"),
    [
        ("1/10", ["B,B"], "0", "3/17"),
        ("3/17", ["B,A", "B,B"], "3/17", "3/17"),
        ("1/5", ["B,A"], "3/17", "4/13"),
        ("4/13", ["A,A", "B,A"], "4/13", "4/13"),
        ("2/5", ["A,A"], "4/13", None),
    ],
)
def test_example_2(method, ratio, stable, low, high):
    result = verify.stable(EXAMPLE_2, method=method, F="6/25 - t*u/200", G="9/20 - du/200", set={"t": ratio})
    assert result.stable == stable
    assert result.to_json()["ratio"] == {"value": ratio, "low": low, "high": high}
    assert [(row.welfare, row.instability) for row in result.profiles] == [(60, 10), (40, 10), (47, 6), (30, 3)]


@pytest.mark.parametrize("method", ["chain", "theorem"])
def test_instability_takes_the_max_that_31_misprints(method):
    game = [[[4, 1, 3], [2, 4, 0]], [[0, 4, 2], [4, 3, 5]]]
    assert verify.stable(game, method=method, F="9/40 - u/30", G="9/20 - du/15").stable == ["2,2"]


def test_a_gap_of_any_size_decides():
    assert verify.stable(verify.Game.symmetric([[1, 0], [0, 1 + Fraction(1, 10**5000)]])).stable == ["2,2"]


def test_several_closed_classes():
    result = verify.stable([[[0, 0], [0, 0]], [[1, 1], [1, 0]]])
    assert (result.closed_classes, result.stable, result.potentials["D"]) == (2, ["1,1", "2,1"], None)
    assert "depends on the start" in str(result)


def test_d_is_no_class_when_everyone_always_accepts():
    result = verify.stable("example:matching-pennies", F=0, G=0)
    assert result.potentials.keys() == {"Heads,Heads", "Heads,Tails", "Tails,Heads", "Tails,Tails"}


def test_names_stay_distinct():
    assert list(verify.stable(verify.Game([[1, 2]], [["C", "D"]])).potentials) == ["C", "D", "D'"]


def test_ways_to_give_functions_agree():
    u = sympy.Symbol("u")
    listed = verify.stable(EXAMPLE_2, F=["1/5 - u/400", "1/5 - u/300"])
    keyed = verify.stable(EXAMPLE_2, F=sympy.Rational(1, 5) - u / 400, **{"F.2": "0.2 - u/300"})
    assert listed.potentials == keyed.potentials
    assert listed.theorem_applies
    assert list(failing(listed)) == ["F-linear"]
    assert listed.ratio is None


@pytest.mark.parametrize(
    ("functions", "name", "witness"),
    [
        ({"F": "1/4 - u/1000"}, "F-bounds", {"player": 1, "at": [0], "values": [Fraction(1, 4)]}),
        ({"G": "6/25 - du/100"}, "G-bounds", {"player": 1, "at": [24], "values": [0]}),
        ({"F": "1/10"}, "F-decreasing", {"player": 1, "at": [0, 30], "values": [Fraction(1, 10)] * 2}),
        ({"G": "Max(1/4, 2/5 - du/40)"}, "G-decreasing", {"player": 1, "at": [6, 10], "values": [Fraction(1, 4)] * 2}),
    ],
)
def test_each_hypothesis_has_a_witness(functions, name, witness):
    assert failing(verify.stable(EXAMPLE_2, **functions))[name] == witness
    with pytest.raises(verify.InputError, match=f"Pradelski and Young does not apply.*{name[0]}"):
        verify.stable(EXAMPLE_2, method="theorem", **functions)


def test_a_nonlinear_g_is_bounded_where_gains_are_too_many_to_list():
    game = generic(24, 24)
    assert verify.stable(game, G="2/5 - du^2/10^9").method == "theorem"
    with pytest.raises(verify.InputError, match="undecided"):
        verify.stable(game, G="2/5 - du/10^5 + du^2/10^7 - du^2/10^7 - du^3/10^14", method="theorem")


def test_auto_picks_by_size_and_hypotheses():
    assert verify.stable(generic(3, 3)).method == "chain"
    assert verify.stable(generic(8, 8)).method == "theorem"
    assert verify.stable(generic(8, 8), G=0).method == "chain"
    assert verify.stable(generic(8, 8), resistances=True).method == "chain"


@pytest.mark.parametrize("payoffs", [generic(3, 3, 2), np.random.default_rng(3).random((2, 7, 7))])
def test_large_chains_match_the_theorem_and_check(payoffs):
    result = verify.stable(payoffs, method="chain")
    assert result.potentials == verify.stable(payoffs, method="theorem").potentials
    assert verify.check(result.certificate).valid


def test_explaining_a_game_whose_chain_is_out_of_reach():
    result = verify.stable(generic(2, 2, 2, 2, 2), explain=True)
    assert sum(edge.resistance for edge in result.trees[0].edges) == result.potentials[result.stable[0]]
    assert verify.check(result.certificate).valid


@pytest.mark.parametrize("rescale", [None, np.array([0, 1])])
@pytest.mark.parametrize(("offset", "dtype"), [(0, "float64"), (100000, "float64"), (0, "float32")])
def test_noise_in_a_sum_of_payoffs_decides_nothing(offset, dtype, rescale):
    game = (np.array([[[1 / 3, 0], [0, 1 / 6]], [[1 / 3, 0], [0, 0.5]]]) * 3 / 7 + offset).astype(dtype)
    game[0, 0, 0] = np.nextafter(game[0, 0, 0], game[0, 0, 0] + 1)
    with pytest.raises(verify.InputError, match=r"potentials of .* rounding noise"):
        verify.stable(verify.Game(game), rescale=rescale)


def test_rounding_restores_a_tie_in_welfare():
    assert verify.stable([[[1 / 3, 0], [0, 0.5]], [[2 / 3, 0], [0, 0.5]]], round=np.int64(9)).stable == ["1,1", "2,2"]


def test_results_can_be_sent_between_processes():
    result = pickle.loads(pickle.dumps(verify.stable(generic(5, 5))))
    assert verify.check(result.certificate).valid


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        (EXAMPLE_2, {"F": "1/5 - u/10"}, "negative"),
        (EXAMPLE_2, {"F": "1/u"}, "division by zero at u = 0"),
        (EXAMPLE_2, {"F": "log(u)"}, "not positive.*at u = 0"),
        (EXAMPLE_2, {"F": "1/5 - du"}, "write it in place of du"),
        (EXAMPLE_2, {"set": {"F": "1/5"}}, "no symbol F.*--with"),
        (EXAMPLE_2, {"set": "a=1"}, "takes a dict"),
        (EXAMPLE_2, {"F": ["1/5"]}, "1 functions for 2 players"),
        (EXAMPLE_2, {"F.3": "1/5"}, "unknown parameter F.3"),
        (EXAMPLE_2, {"rule": "trial-error"}, "trial-and-error"),
        (EXAMPLE_2, {"method": "fast"}, "enumerate"),
        (EXAMPLE_2, {"method": "theorem", "resistances": True}, "--method chain"),
        ([[[0, "0.9"], ["0.1", 1]], [[0, "0.1"], ["0.2", "0.15"]]], {"G": "0.45 - 2*du"}, "negative.*same time"),
        ([[1, 2]], {"method": "theorem"}, "one player"),
        ("example:stag-hunt", {"method": "theorem"}, "interdependence fails"),
        (generic(5, 5, 5), {"method": "chain"}, "too large.*--method theorem"),
        (generic(5, 5, 5), {"G": 0}, "too large.*does not apply either"),
        (generic(4, 4), {"method": "enumerate"}, "trees"),
    ],
)
def test_refusals(game, options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.stable(game, **options)


@pytest.mark.parametrize("mood", ["content", "hopeful", "watchful", "discontent"])
def test_the_rule_gives_probabilities_that_sum_to_one(mood):
    game = verify.load("example:rock-paper-scissors")
    rule, agent = TrialAndError(game, TrialAndError.read(game, {}, Settings())), Agent(mood, 1, 0)
    eps = sympy.Symbol("eps", positive=True)

    def total(options):
        return sum(sympy.Rational(c) * eps ** sympy.Rational(r) for chance, _ in options for r, c in chance.terms)

    assert total(rule.play(0, agent)) == 1
    assert {total(rule.update(0, agent, action, u)) for _, action in rule.play(0, agent) for u in (-1, 0, 1)} == {1}


def test_the_order_of_the_wait_is_not_said_of_a_class_that_is_left_for_good():
    chain = {"states": ["a", "b"], "transitions": [["a", "b", "eps^5"]]}
    assert "Within a closed class, the wait" in repr(verify.stable(chain, radius=True))


def test_an_undecided_hypothesis_is_not_said_to_fail(monkeypatch):
    monkeypatch.setattr("verify.kernel.rules.acceptance_hypotheses.MAX_LISTED", 1)
    result = verify.stable("example:pradelski-young-2", G="1/3 - du/100 + du^2/50 - du^2/50")
    assert "Young may not apply" in repr(result)


def test_the_classes_of_a_users_rule_have_their_profiles():
    class Stay(verify.Rule):
        def start(self):
            return (0, 1)

        def profile(self, state):
            return state

        def step(self, state):
            return [(1, state)]

    assert [row.profile for row in verify.stable("example:stag-hunt", Stay).classes] == [[1, 2]]


@pytest.mark.parametrize(
    ("payoffs", "message"),
    [
        ([[["1 - eps", "eps"], ["1/2", "1/2"]]] * 2, "look like transition"),
        ([[["1 - eps", "eps", 0], [0, 0, 1]], [[7] * 3] * 2], "look like transition"),
        ([["1 - eps", "eps"]], "no symbol x"),
        ([[["1 - eps", "eps"], [1, 1]]] * 2, "no symbol x"),
        ([[[1, 0], [0, 1]]] * 2, "no symbol x"),
    ],
)
def test_a_transition_matrix_is_not_taken_for_payoffs(payoffs, message):
    with pytest.raises(verify.InputError, match=message):
        verify.stable(payoffs, set={"x": 1})


def test_a_tiny_mass_and_a_long_wait_can_be_shown():
    result = verify.stable("example:assurance", rule="kmr", population=20, epsilon="1e-1000")
    assert "0" * 6_000 in repr(result.classes)
    assert "0" * 6_000 in repr(result.wait)
    assert repr(result.stable_mass) == repr(dict(result.stable_mass))
