from fractions import Fraction

import pytest

import verify
from verify.exact.expressions import parse
from verify.exact.settings import read_settings
from verify.exact.values import read_exact
from verify.kernel.rules.functions import any_function, read_functions

GAME = verify.Game([[[1, 3], ["3/2", 2]], [[5, 2], [1, 1]]])  # numerators are halves


def function(text, name="F"):
    return any_function(GAME, name, "it", (2, 6), text and parse(text))


def test_the_defaults_are_the_same_as_texts_and_as_functions():
    texts = read_functions(GAME, {}, read_settings(None))
    assert texts == {"F": ["11/40 - 1/20*u"] * 2, "G": ["9/20 - 1/10*du"] * 2}
    assert (function(None).value(6), function(None, "G").value(6)) == (Fraction(1, 8), Fraction(3, 20))
    assert read_functions(verify.Game([[4, 4]]), {}, read_settings(None))["G"] == ["9/20 - 2/5*du"]
    assert read_functions(verify.Game([[4, "log(2)"]]), {}, read_settings(None)) == {"F": [None], "G": [None]}


def test_each_player_s_own():
    given = {"F": " a - u ", "F.2": "1/9", "G": [None, 0]}
    texts = read_functions(GAME, given, read_settings({"a": 7, "u": 1}))
    assert [[text.replace("(7)", "7") for text in own] for own in texts.values()] == [
        ["7 - u", "1/9"],
        ["9/20 - 1/10*du", "0"],
    ]


@pytest.mark.parametrize(
    ("given", "message"), [({"F.3": 1}, "F.1 to F.2"), ({"F.0": 1}, "F.0"), ({"G": [1]}, "G: there are 1")]
)
def test_refusals(given, message):
    with pytest.raises(verify.InputError, match=message):
        read_functions(GAME, given, read_settings(None))


@pytest.mark.parametrize(
    ("text", "is_straight", "falls"),
    [
        ("1/u", False, True),
        ("u^2", False, False),
        ("9 - (u - 1)^2", False, True),
        ("Max(1, 3 - u)", False, False),
        ("Max(0, 7 - 2*u)", True, False),
        ("log(2)*(4 - u)", True, False),
    ],
)
def test_what_is_known_of_a_curve(text, is_straight, falls):
    assert (function(text).is_straight, function(text).falls_throughout) == (is_straight, falls)


def test_values():
    assert function("Max(0, 7 - 2*u)").value(3) == 4
    assert function("1/u").values([4, 6, 4]) == ([3, 2, 3], 6)
    assert function("log(u)").value(2) == 0
    with pytest.raises(verify.InputError, match="it: division by zero at u = 2"):
        function("1/(u - 2)").value(4)


def test_the_default_spans_the_payoffs_of_all_players():
    game = verify.Game([[[1, 2]], [[3, 5]]])
    default = any_function(game, "F", "it", (1, 2), None)
    assert (default.value(1), default.value(5)) == (Fraction(9, 40), Fraction(1, 40))


def test_slopes_are_bounded_only_between_rationals_and_without_symbols():
    log = read_exact("log(3)")
    curve = any_function(GAME, "F", "it", (2, 4 * log), parse("1/u"))
    assert (curve.slopes, curve.value(2 * log)) == (None, 1 / log)
    assert function("a - u").slopes is None
