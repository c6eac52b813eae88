"""floor and ceil, wherever a number may stand."""

import math
from fractions import Fraction

import pytest
import sympy

import verify
from verify.exact.reals import Field
from verify.exact.values import read_exact, read_value


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("7/2", 3, 4),
        ("-7/2", -4, -3),
        ("-3", -3, -3),
        ("sqrt(10^100 + 1) - 10^50", 0, 1),
        ("sqrt(10^100 - 1)", 10**50 - 1, 10**50),
        ("log(8)/log(2)", 3, 3),
        ("sqrt(2) - sqrt(3 + 2*sqrt(2))", -1, -1),
    ],
)
def test_they_are_exact(text, low, high):
    for read in (read_value, read_exact, Field([f"floor({text})", f"ceil({text})"]).read):
        assert (read(f"floor({text})"), read(f"ceil({text})")) == (low, high)
    assert math.ceil(read_value(text)) == high


def test_a_symbol_inside_needs_a_value():
    game = verify.Game.symmetric([[sympy.ceiling(sympy.Symbol("a") / 2), 0], [0, 2]])
    assert game.payoffs[0][0][0].subs("a", 3) == 2
    assert [len(verify.stable(game, "logit", set={"a": a}).stable) for a in (2, 3, 4, 5)] == [1, 2, 2, 1]
    for refused in (
        lambda: verify.stable(game, "logit"),
        lambda: verify.basin(game, assume="a > 0"),
        lambda: verify.stable("example:pradelski-young-1", assume="floor(a) > 1"),
    ):
        with pytest.raises(verify.InputError, match=r"floor and ceil take only numbers.* symbol a"):
            refused()


def test_in_a_function_of_the_payoff():
    game = {"matrix": [["5/2", 0], [0, "3/2"]]}
    stepped, plain = (verify.stable(game, F=f"1/5 - {u}/20") for u in ("floor(u)", "Max(u - 1/2, 0)"))
    assert stepped.potentials == plain.potentials
    assert verify.check(stepped.certificate).valid


def test_in_a_chain():
    def chain(chance):
        return {"transitions": [["A", "B", chance], ["B", "A", "eps"]]}

    result = verify.stable(chain("eps^ceil(log(8)/log(2) - 1)"), epsilon="1/2")
    assert result.stable_mass.low <= Fraction(2, 3) <= result.stable_mass.high
    with pytest.raises(verify.InputError, match=r"floor and ceil take only numbers.* symbol eps"):
        verify.stable(chain("1/floor(1/eps)"))
