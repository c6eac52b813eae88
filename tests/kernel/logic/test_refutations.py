import pytest

from tests.kernel.logic.asking import is_refuted

GAME = {"matrix": [["N", "0"], ["0", "1"]], "dynamic": "best-response"}


@pytest.mark.parametrize(
    ("claim", "values", "expected"),
    [
        ({"show": "x > 0", "assume": "x < 1"}, {"x": "0"}, True),
        ({"show": "x > 0", "assume": "x < -1"}, {"x": "0"}, False),
        ({"show": "x > -1, x > 0"}, {"x": "0"}, True),
        ({"show": "1/x > 0"}, {"x": "0"}, False),
        ({"show": "x > 0"}, {"x": "0", "y": "0"}, False),
        ({"show": "x > 0 or y > 0, x > 1"}, {"x": "0"}, False),
        ({"show": "x > 0, y > 0"}, {"x": "0", "y": "1/0"}, False),
        ({"show": "x > 0, y > 0"}, {"x": "0", "y": "x"}, False),
        ({"show": "n > 1", "integers": ["n", "k"]}, {"n": "1"}, True),
        ({"show": "n > 1", "integers": "n"}, {"n": "1/2"}, False),
        ({"show": "n^2 >= n", "integers": "n", "define": {"n": "2*m + 1"}}, {"m": "-1/4"}, False),
        ({"show": "n > 2", "integers": "n", "define": {"n": "2*m + 1"}}, {"m": "1/2"}, True),
        ({"show": "N < 5", "integers": "N", "for_large": "N"}, {}, True),
        ({"show": "N > 5, N < a", "for_large": "N"}, {"a": "9"}, True),
        ({**GAME, "along": "x1 > 3/4"}, {"x1_0": "1/2", "x2_0": "1/2", "N": "1"}, True),
        ({"show": "F(y) > 0", "functions": {"F": "increasing"}}, {"F(x)": "x", "y": "0"}, True),
        ({"show": "F(y) > 0", "functions": {"F": "increasing"}}, {"F(x)": "-x", "y": "0"}, False),
        ({**GAME, "along": "x1 > 1", "integers": "x1"}, {"x1_0": "1/2", "x2_0": "1/2", "N": "1"}, False),
    ],
)
def test_counterexamples(claim, values, expected):
    assert is_refuted(claim, **values) == expected
