"""Values and signs at one ε, against Fractions."""

from contextlib import suppress
from fractions import Fraction
from types import SimpleNamespace

import pytest
from flint import arb, ctx, fmpq

import verify
from tests.stationary import ball
from verify.exact.balls import precision
from verify.kernel.rules.epsilon import Epsilon, read_proportion
from verify.kernel.rules.probability import eps


@pytest.mark.parametrize(
    ("given", "spelled"),
    [(0.001, "1/1000"), ("1e-6", "1/1000000"), ("10^-7", "1e-7"), ("10**(-1000000)", "1e-1000000"), ("5%", "1/20")],
)
def test_spellings(given, spelled):
    assert read_proportion(given) == spelled
    assert read_proportion("1e-7", is_eps=False) == "1/10000000"


@pytest.mark.parametrize("given", [0, 1, "-1/2", "log(3)", "x", "1e-1000001"])
def test_values_that_are_refused(given):
    with pytest.raises(verify.InputError):
        read_proportion(given)


def test_a_power_of_ten_has_its_value():
    assert Epsilon("1e-7").value == fmpq(1, 10**7)


def precisions_tried(epsilon, ball):
    tried = []
    chance = SimpleNamespace(at=lambda _: tried.append(ctx.prec) or ball)
    with precision(128), suppress(verify.InputError):
        Epsilon(epsilon).weigh(chance)
    return tried


def test_the_precision_doubles_up_to_a_multiple_of_the_size_of_epsilon():
    assert precisions_tried("1/2", arb(0)) == [128 << k for k in range(7)]
    assert precisions_tried(f"1/{2**126}", arb(0))[-1] == 64 * 128
    assert precisions_tried(f"1/{2**127}", arb(0))[-1] == 64 * (128 + 128)
    assert precisions_tried("1e-1000000", arb(0))[-1] == 2**24


def test_a_probability_may_lose_16_bits():
    balls = {ball.rel_accuracy_bits(): ball for ball in (arb(1, 2.0**-k) for k in range(110, 116))}
    assert precisions_tried("1/2", balls[112]) == [128]
    assert len(precisions_tried("1/2", balls[111])) > 1


def test_a_probability_that_cancels_keeps_its_bits():
    with precision(128):
        weight = Epsilon("1/2").weigh(1 - eps ** Fraction(1, 10**50))
        assert weight.rel_accuracy_bits() >= 112
        assert weight.overlaps(arb(2).log() / 10**50 * arb(1, 1e-30))
        assert Epsilon("1/7").weigh(eps**2 / 3).overlaps(ball("1/147"))
        with pytest.raises(verify.InputError, match="undecided"):
            Epsilon("1/7").weigh(1 - eps * Fraction(7))


def test_an_irrational_epsilon_is_as_long_as_its_ball():
    """Its first bit is the 101st place, and the last is as many places on as the ball has bits."""
    with precision(128):
        assert 100 + 120 < Epsilon("sqrt(2)/2^101").length < 100 + 1000
