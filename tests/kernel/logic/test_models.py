import pytest

import verify
from tests.kernel.logic.asking import STAG, last_of
from verify.kernel.logic.terms import compare, read_term, symbol
from verify.kernel.logic.values import read_point, true_at

SEXES, ONE = {"payoffs": [[[3, 0], [0, 2]], [[2, 0], [0, 3]]]}, {"matrix": [[2, 0], [0, 1]]}
GOODS = {"group": 5, "payoff": ["r*(n1 + 1)/5 - 1", "r*n1/5"]}
CORNER = ["x1 > 3/5", "x3 > 2/5"]


@pytest.mark.parametrize(
    ("game", "dynamic", "keys", "verdict"),
    [
        (SEXES, "replicator", {"with": {"speeds": [1, "k"]}, "show": "dx3 == k*x3*x4*(2*x1 - 3*x2)"}, "proved"),
        (SEXES, "replicator", {"show": "pibar2 == 2*x1*x3 + 3*x2*x4, x3 + x4 == 1"}, "proved"),
        (SEXES, "replicator", {"assume": CORNER, "tends_to": 1}, "proved"),
        (SEXES, "replicator", {"tends_to": 1}, "refuted"),
        (SEXES, "replicator", {"invariant": "x1 > 3/5"}, "refuted"),
        (SEXES, "best-response", {"invariant": CORNER}, "proved"),
        (SEXES, "best-response", {"assume": "x3 > 2/5", "show": "dx1 == x2"}, "proved"),
        (SEXES, "best-response", {"assume": "x3 >= 2/5", "show": "dx1 > 0"}, "refuted"),
        (SEXES, "smith", {"assume": ["x1 == 1/2", "x3 == 1/10"], "along": "x1 > 1/4"}, "refuted"),
        (ONE, "smith", {"populations": 2, "assume": "pi1 > pi2", "show": "dx1 == x2*(2*x3 - x4)"}, "proved"),
        (ONE, "bnn", {"assume": "x1 > 1/3", "tends_to": 1}, "proved"),
        (ONE, "logit", {"assume": "x1 == 1/3", "show": "dx1 == 1/6"}, "proved"),
        (
            ONE,
            "logit",
            {"with": {"noise": 2, "speeds": "noise"}, "assume": "x1 == 1/3", "show": "dx1 == 1/3"},
            "proved",
        ),
        (ONE, "replicator-mutator", {"show": "dx1 == x1*(pi1 - pibar) + mutation*(1/2 - x1)"}, "proved"),
        (ONE, "protocol", {"with": {"rate": "x_j*Max(pi_j - pi_i, 0)"}, "show": "dx1 == x1*(pi1 - pibar)"}, "proved"),
        (GOODS, "replicator", {"assume": "r < 5", "tends_to": 2}, "proved"),
        ({"group": 3, "payoff": ["n1^2", "1"]}, "replicator", {"show": "pi1 == 2*x1*x2 + 4*x1^2"}, "proved"),
        ({"fitness": ["-log(x1)", "1"]}, "replicator", {"invariant": "x1 < 1/2"}, "proved"),
    ],
)
def test_verdicts(game, dynamic, keys, verdict):
    result = verify.prove({"game": game, "dynamic": dynamic, **keys})
    assert result.claims[0].verdict == verdict
    assert verify.check(result.certificate).valid


def test_a_path_that_leaves_the_simplex_refutes_nothing_there():
    claim = {"game": ONE, "dynamic": "protocol", "with": {"rate": "-k"}, "assume": "x1 == 9/10", "along": "x1 < 11/10"}
    (row,) = verify.prove(claim).claims
    assert row.verdict == "proved"
    assert "for as long as a path stays" in row.scope


@pytest.mark.parametrize(
    ("game", "dynamic", "keys", "message"),
    [
        (SEXES, "imitate-best", {}, "need one population"),
        (SEXES, "replicator", {"best": 1}, "best needs"),
        (SEXES, "replicator", {"with": {"speeds": "1,0"}}, "positive"),
        (SEXES, "replicator", {"with": {"speeds": "1"}}, "expected 2"),
        (ONE, "smith", {"with": {"speeds": "x1"}}, "is taken"),
        ({"matrix": [["x1", 0], [0, 1]]}, "smith", {}, "is taken"),
        (ONE, "protocol", {}, "takes a rate"),
        (ONE, "protocol", {"with": {"rate": "pi_j - pi_i"}}, "negative at the state"),
        (ONE, "smith", {"with": {"rate": "1"}}, "takes a rate"),
        (ONE, "protocol", {"with": {"rate": "floor(pi_j)"}}, "continuous"),
        ({"fitness": ["1/x2", "0"]}, "smith", {"show": [], "tends_to": 1}, "paths that last"),
        # At a = 0 the path ends at x1 = 1/2, so it does not tend to action 2.
        ({"fitness": ["a^(x1 - 1/2)", "1"]}, "best-response", {"show": [], "tends_to": 2}, "paths that last"),
        ({"fitness": ["(log(4) - 2*log(2))^(x1 - 1/2)", "1"]}, "smith", {"show": [], "tends_to": 2}, "paths that last"),
    ],
)
def test_refusals(game, dynamic, keys, message):
    with pytest.raises(verify.InputError, match=message):
        verify.prove({"game": game, "dynamic": dynamic, "show": "dx1 > 0", **keys})


@pytest.mark.parametrize(
    "claim",
    [
        {"fitness": ["log(2)^x1", "0"], "dynamic": "best-response", "tends_to": 1},
        {"matrix": [[2, 0], [0, 1]], "dynamic": "best-response", "best": 1, "show": "diff(dx1, x1) == -1"},
        {"field": {"x": "-x"}, "define": {"V": "x^2"}, "assume": "V_0 == V", "along": "V <= V_0"},
        {"field": {"x": "-x"}, "define": {"V": "x^2"}, "invariant": "V <= V_0"},
        {"field": {"x": "-x"}, "define": {"V": "x^2"}, "assume": "dV == diff(V, x)*dx", "show": "dV <= 0"},
        {"field": {"x": "-x"}, "define": {"V": "x^2"}, "assume": "V_0 == x_0^2", "along": "V <= V_0"},
        {"field": {"x": "-x"}, "assume": "0 < x <= x0", "along": "x <= x0"},
        {"field": {"I": "(b - g)*I", "R": "g*I"}, "assume": "R0 == b/g, I > 0", "along": "I > 0", "cofactor": "g - b"},
        {"field": {"x": "-x"}, "define": {"H0": "x^2", "H": "H0 + 1"}, "along": "H > H0"},
        {"field": {"x": "x0 - x"}, "assume": "x > x0", "along": "x > x0"},
        {"field": {"x": "a*x"}, "show": "diff(dx, a) == x"},
        {"matrix": [[2, 0], [0, 1]], "assume": "y1 < 0", "show": "x1 > y1"},
        {
            "matrix": [[2, 0], [0, 1]],
            "dynamic": "replicator",
            "assume": "pibar_0 == pibar",
            "along": "pibar >= pibar_0",
        },
        {"matrix": [[2, 0], [0, 1]], "assume": "pibar >= pibar0", "show": "pimax >= pibar0"},
        {"matrix": [[2, 0], [0, 1]], "define": {"pibar2": "x1*pi1^2 + x2*pi2^2"}, "show": "pibar2 >= pibar^2"},
        {"matrix": [[2, 0], [0, 1]], "define": {"V": "x1/x2"}, "assume": "dV <= -V", "show": "dV < 0"},
        {"matrix": [[2, 0], [0, 1]], "populations": 2, "assume": "y1 == x3", "show": "diff(x1*y1, x1) == x3"},
        {"field": {"x": "x"}, "along": "diff(x0*x, x) == x0"},
    ],
)
def test_what_only_resembles_a_refused_claim_is_proved(claim):
    result = verify.prove(claim)
    assert result.claims[0].verdict == "proved"
    assert verify.check(result.certificate)


def test_a_population_with_one_action_is_already_at_its_limit():
    game = {"actions": [["a"], ["b", "c"]], "fitness": ["0", "x2", "x3"]}
    verdicts = [
        verify.prove({"game": game, "dynamic": "smith", "tends_to": action}).claims[0].verdict for action in (1, 2)
    ]
    assert verdicts == ["proved", "refuted"]


def flow(dynamic, **keys):
    return last_of({"matrix": STAG, "dynamic": dynamic, "show": "x1 > 0", **keys})[0].flow


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"speeds": "-1/2"}, "all positive"),
        ({"matrix": [["1", "2"], ["3"]]}, "a payoff for each action"),
        ({"populations": "1,2"}, "a payoff for each action"),
    ],
)
def test_a_model_must_fit_its_populations(keys, message):
    with pytest.raises(verify.InputError, match=message):
        flow("smith", **keys)


@pytest.mark.parametrize(
    ("dynamic", "speeds", "words"),
    [
        ("smith", "", ""),
        ("smith", "1/2", "positive speeds"),
        ("logit", "", "noise > 0"),
        ("replicator-mutator", "sqrt(2)", "mutation >= 0 and positive speeds"),
    ],
)
def test_what_is_assumed_of_the_parameters_has_words(dynamic, speeds, words):
    assert flow(dynamic, speeds=speeds).allowed == words


def test_only_best_responses_are_limited_in_their_combinations():
    def crowd(dynamic, count):
        return flow(dynamic, matrix=[["0"]] * 2 * count, populations=",".join("2" * count))

    assert len(crowd("best-response", 6).regimes) == 64
    assert len(crowd("smith", 7).regimes) == 1
    with pytest.raises(verify.InputError, match="limit of 64"):
        crowd("best-response", 7)


def test_best_response_moves_towards_a_corner_at_the_population_s_speed():
    own, point = flow("best-response", speeds="2"), read_point({"x1": "1/4", "x2": "3/4"})
    moves = [regime.velocity[symbol("x1")] for regime in own.regimes]
    assert true_at([compare(moves[0], "==", read_term("3/2")), compare(moves[1], "==", read_term("-1/2"))], point)
    assert {regime.action for regime in [*own.regimes, own.field, flow("smith").field]} == {0}
