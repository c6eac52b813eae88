from unittest.mock import Mock

import flint
import pytest

from verify.exact import identities, signs, sums
from verify.exact.balls import Undecided
from verify.exact.evaluation import read_number
from verify.exact.formulas import Formula
from verify.exact.values import read_value


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("log(6)", "log(2) + log(3)"),
        ("sqrt(8)*sqrt(2/9)", "4/3"),
        ("exp(-log(2))", "1/2"),
        ("exp(1/9)^2", "exp(2/9)"),
        ("1/(1 + sqrt(2))", "sqrt(2) - 1"),
        ("(log(10) - 1)/(log(100) - 2)", "1/2"),
        ("log(sqrt(12)*exp(3))", "3 + log(2) + log(3)/2"),
        ("sqrt(log(1/2)^2)", "log(2)"),
        ("log(1/2 + sqrt(2))", "-log(1/(1/2 + sqrt(2)))"),
        ("sqrt(3 + 2*sqrt(2))", "1 + sqrt(2)"),
        ("sqrt(5 + 2*sqrt(6))*log(2)", "(sqrt(2) + sqrt(3))*log(2)"),
        ("(2 + sqrt(5))^(1/3) - (sqrt(5) - 2)^(1/3)", "1"),
        ("(1 + log(2))^18", "(1 + log(2))^9*(1 + log(2))^9"),
        ("4^sqrt(2)", "2^sqrt(8)"),
    ],
)
def test_identities(left, right):
    assert read_number(left) == read_number(right)
    assert read_number(left) < read_number(f"{right} + 1e-300")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqrt(10^100 + 1) - 10^50", 1),
        ("10^400 - sqrt(10^800 + 1)", -1),
        ("2*10^15*log(1 + 1/10^15) - 1", 1),
        ("exp(1/10^500) - 1 - 1/10^500", 1),
        ("sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2) - 1/10^400", -1),
        ("(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2))*log(2) + log(3)/10^400", 1),
        ("1/(1 + sqrt(2)) - sqrt(2) + 1", 0),
    ],
)
@pytest.mark.parametrize("bits", [2, 53])
def test_signs_at_any_ambient_precision(text, expected, bits, monkeypatch):
    monkeypatch.setattr(flint.ctx, "prec", bits)
    assert read_value(text).sign() == expected
    assert flint.ctx.prec == bits


def test_what_no_identity_shows_is_undecided():
    with pytest.raises(Undecided, match="undecided"):
        read_value("log(3 + 2*sqrt(2)) - 2*log(1 + sqrt(2))").sign()


def test_a_tiny_surd_is_not_taken_for_zero():
    assert not signs.vanishes(read_value("(sqrt(2) - 1)^30000*(1/(1 + sqrt(3)))").terms)
    assert not signs.vanishes(read_value("sqrt(10^800 + 1) - 10^400").terms)


def test_what_is_too_large_to_multiply_out_is_not_zero(monkeypatch):
    terms = read_value("(1 + log(7) + log(11))^23 - 1").terms
    monkeypatch.setattr(sums, "MAX_PRODUCTS", 4)
    assert not signs.vanishes(terms)


def test_an_accurate_ball():
    ball = read_value("exp(1/10^100) - 1").accurate(64)
    assert ball.rel_accuracy_bits() >= 64
    assert float(ball) == pytest.approx(1e-100, abs=0)
    assert read_value("1/(1 + sqrt(2)) - sqrt(2) + 1").accurate(64) == 0


def test_a_symbol_has_no_enclosure():
    assert not read_value("a").enclosure().is_finite()


def test_a_ball_that_is_exactly_zero_has_no_sign():
    assert Formula({}).sign() == 0


def test_a_surd_that_the_last_precision_leaves_open_is_not_zero(monkeypatch):
    monkeypatch.setattr(signs, "PRECISIONS", [64])
    assert not signs.vanishes(read_value("sqrt(10^100 + 1) - 10^50").terms)


def test_a_surd_is_refuted_by_the_first_ball_that_leaves_zero_out(monkeypatch):
    terms = read_value("sqrt(2)/10").terms
    monkeypatch.setattr(signs, "precision", opened := Mock(wraps=signs.precision))
    assert (signs.vanishes(terms), opened.call_count) == (False, 1)


@pytest.mark.parametrize(
    ("low", "high", "is_zero"),
    [(0, 0, True), (-7, 7, True), (0, 4, True), (0, 8, False), (-9, 9, False), (2, 4, False)],
)
def test_a_surd_is_zero_just_if_its_ball_holds_zero_and_nothing_as_large_as_its_separation(
    low, high, is_zero, monkeypatch
):
    terms, unit = read_value("sqrt(2)").terms, flint.arb(high / 2**13)
    ball = (
        (unit * flint.arb(0, 1)).nonnegative_part()
        if low == 0
        else flint.arb((low + high) / 2**14, (high - low) / 2**14)
    )
    monkeypatch.setattr(identities, "separation", lambda _: 10)
    monkeypatch.setattr(signs, "enclose", lambda _: ball)
    assert signs.vanishes(terms) == is_zero


def test_an_identity_is_sought_once_a_thousand_bits_have_shown_no_sign(monkeypatch):
    near, zero = map(read_value, ("sqrt(10^100 + 1) - 10^50", "1/(1 + sqrt(2)) - sqrt(2) + 1"))
    monkeypatch.setattr(signs, "vanishes", sought := Mock(return_value=True))
    monkeypatch.setattr(signs, "precision", opened := Mock(wraps=signs.precision))
    assert (near.sign(), sought.called) == (1, False)
    assert (zero.sign(), opened.call_args.args) == (0, (1024,))


def test_the_precision_doubles_until_a_ball_is_accurate_enough():
    tried = []

    class Cancelling(signs.Signed):
        def sign(self):
            return 1

        def enclosure(self):
            tried.append(flint.ctx.prec)
            return Mock(rel_accuracy_bits=lambda: flint.ctx.prec - 70)

    Cancelling().accurate(10)
    assert tried == [20, 40, 80]
