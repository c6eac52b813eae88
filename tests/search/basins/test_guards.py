import pytest

import verify

COORDINATION = {"matrix": [[2, 0], [0, 1]]}


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ({"matrix": [["a/a", 0], [0, 1]]}, {"assume": "a >= 0"}, "division by zero. That is so where a = 0"),
        ({"matrix": [[1, 0], [0, "1 + sqrt(a)"]]}, {"assume": "a > -1"}, "payoff at 2,2"),
        ({"matrix": [["0.666667", 0], ["2/3", 1]]}, {}, "fractions that they round"),
        ({"matrix": [["0.666667", 0], ["2/3", 1]]}, {"rest_points": True}, "fractions that they round"),
        ({"matrix": [["0.666667"] * 2, ["2/3"] * 2]}, {"start": "1/2,1/2"}, "fractions that they round"),
        ({"matrix": [["0.666667", 0], ["2/3", 0]]}, {}, "fractions that they round"),
        (COORDINATION, {"start": [0.333333, 0.666667]}, "fractions that they round"),
        (
            COORDINATION,
            {"dynamic": "protocol", "rate": "pi_j - pi_i"},
            "from action 1 to action 2 at the state 1/2, 1/2",
        ),
        (COORDINATION, {"dynamic": "protocol", "rate": "x_j*(pi_j - 1/100)"}, "negative"),
        (COORDINATION, {"dynamic": "protocol", "rate": "log(pi_j - 5)"}, "rate: a formula has no real value"),
        ({"fitness": ["log(x1 - 1/2)", "1"]}, {"start": "1/4,3/4"}, "no real value at the state 1/4, 3/4"),
        ({"fitness": ["0*sqrt(x1 - 1/2)", "1"]}, {"start": "1/4,3/4"}, "no real value at the state 1/4, 3/4"),
        ({"fitness": ["log(x1 - 1/2)^0", "2"]}, {"start": "1/4,3/4"}, "no real value at the state 1/4, 3/4"),
        ({"fitness": ["sqrt(x1 - 1/2)*(x2 - x2)", "1"]}, {"samples": 20}, r"no real value at the state 0\.[0-4]"),
        (COORDINATION, {"dynamic": "protocol", "rate": "x_j + 0*log(pi_j - 5)"}, "rate: a formula has no real value"),
        (
            {"fitness": ["sqrt(x1 - 1/2)", "0", "1"]},
            {"start": "3/4,0,1/4", "digits": 10},
            r"the path meets the state 0\.[0-9]+, 0, 0\.[0-9]+",
        ),
    ],
)
def test_refusals(game, options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.basin(game, **options)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ({"matrix": [["a/a", 0], [0, 1]]}, {"assume": "a > 0"}),
        ({"matrix": [["0.666667", 0], [0, 1]]}, {}),
        (COORDINATION, {"start": "0.666667,0.333333"}),
        ({"fitness": ["0*(log(x1) + sqrt(x2)/(1 + x1))", "1"]}, {"dynamic": "combination"}),
        (COORDINATION, {"dynamic": "protocol", "rate": "x_j*pi_j", "start": "1/2,1/2"}),
    ],
)
def test_what_is_harmless_is_answered(game, options):
    assert verify.basin(game, **options).status == "proved"


def test_a_path_into_a_saddle_is_not_taken_to_end_there():
    """From the symmetric start it does end there, so floats and mpmath cannot tell this one from it."""
    game = {"payoffs": [[[3, 0], [0, 2]], [[2, 0], [0, 3]]]}
    assert verify.basin(game, "smith", start="1 - 10^-40,10^-40;0,1", digits=12).limit in (None, ((0, 1), (0, 1)))


@pytest.mark.parametrize(
    ("payoffs", "start", "speeds"),
    [
        ([[[1, 2], [2, -3], [2, -3]], [[0, -3], [-2, -3], [2, -3]]], "1/3,1/4,5/12;1/2,1/2", "2,1"),  # two copies
        ([[[1, 0], [0, 1]], [[1, 0], [0, 1]]], "1/2,1/2;1/2,1/2", "2,1"),
        ([[[1, 0], [0, 1]], [[1, 0], [0, 1]]], "8/9,1/9;1/3,2/3", "2,1"),  # both reach 1/2 at t = log(4/3)
    ],
)
def test_rounding_does_not_choose_among_best_responses(payoffs, start, speeds):
    options = {"start": start, "speeds": speeds, "populations": 2, "seconds": 1}
    assert verify.basin({"payoffs": payoffs}, "best-response", **options).status == "undecided"


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ({"fitness": ["1/(x1 - 1/2) - 1", "1/(x1 - 1/2)"]}, {"start": "3/4,1/4"}),
        ({"fitness": ["1/(x1 - 1/2)^2 - 1", "1/(x1 - 1/2)^2"]}, {"start": "3/4,1/4", "dynamic": "logit"}),
        (
            {"matrix": [[1, 1], [0, 0]]},
            {"start": "1/4,3/4", "dynamic": "protocol", "rate": "x_j*(Max(pi_j - pi_i, 0) + 1/(pibar - 1/2)^2)"},
        ),
    ],
)
def test_a_path_stops_at_a_pole_that_cancels_from_its_velocity(game, options):
    result = verify.basin(game, digits=16, **options)
    assert result.status == "undecided"
    assert "the state 0.5, 0.5, at which" in str(result)


def test_a_pole_at_the_limit_does_not_stop_a_path():
    assert verify.basin({"fitness": ["log(x1) - 1", "log(x1)"]}, start="3/4,1/4", digits=16).limit == (0, 1)


def test_rest_points_do_not_reach_across_states_without_a_rate():
    rate = "x_j*sqrt((pibar - 1/3)*(pibar - 2/5))"
    result = verify.basin({"matrix": [[1, 0], [1, 0]]}, "protocol", rate=rate, rest_points=True, seconds=0.2)
    assert [row["kind"] for row in result.certificate["claim"]["rest_points"]] == ["point", "point"]
    assert not result.certificate["claim"]["complete"]
