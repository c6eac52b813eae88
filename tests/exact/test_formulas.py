import math
import operator
import pickle
from contextvars import copy_context
from fractions import Fraction
from itertools import product
from unittest.mock import Mock, patch

import numpy as np
import pytest
import sympy
from flint import fmpq

from verify import InputError
from verify.exact import formulas
from verify.exact.asymptotics import eps
from verify.exact.evaluation import Point, read_number
from verify.exact.rationals import (
    spell,
)
from verify.exact.relations import COMPARISONS
from verify.exact.values import as_text, read_value

ROOT = read_value("sqrt(2)")


def test_arithmetic_with_every_kind_of_rational():
    for two in (2, Fraction(2), fmpq(2), 2.0, np.int64(2)):
        assert ROOT * two == ROOT + ROOT
        assert ROOT / two * ROOT == (ROOT + two) - (ROOT + 1) == 1
        assert ROOT - two == -(2 - ROOT)
    assert (2 / ROOT, ROOT**2, ROOT * 0, ROOT * True, abs(-ROOT), abs(ROOT)) == (ROOT, 2, 0, ROOT, ROOT, ROOT)
    assert type(ROOT - ROOT) is type(ROOT * ROOT) is Fraction
    assert read_value("2^(sqrt(2)/2)") == ROOT**ROOT


def test_order():
    same = read_value("1 + 1/(1 + sqrt(2))")
    assert 1 < ROOT < Fraction(3, 2)
    assert [same == ROOT, same >= ROOT, same <= ROOT, same > ROOT, same < ROOT] == [True, True, True, False, False]
    assert [ROOT == 1, ROOT == 2, ROOT == "sqrt(2)", ROOT <= 1, ROOT >= 2] == [False] * 5
    assert ROOT
    assert not ROOT - same
    close = ROOT + Fraction(1, 10**60)
    assert close > ROOT
    assert not close <= ROOT
    assert read_value("1 + exp(-200)") > 1 > read_value("1 - exp(-200)")


def test_a_kept_ball_follows_sums_and_differences():
    assert ROOT > 1
    assert 2 < ROOT + 1 < 3
    assert 0 < ROOT - 1 < 1


def test_symbols_go_to_the_judge():
    a = formulas.symbol("a")
    with pytest.raises(InputError, match="lacks"):
        bool(a > 0)
    with pytest.raises(InputError, match="inside the methods"):
        bool(formulas.symbol("eps") > 0)
    assert a + ROOT > a + 1 > a
    token = formulas.judge.set(Point({"a": Fraction(1)}).judge)
    try:
        assert [a == 1, a == 0, a == 2, a < ROOT, ROOT - a > 0, a * eps > 0] == [True, False, False, True, True, True]
    finally:
        formulas.judge.reset(token)


def test_formulas_that_differ_in_minus_one_and_minus_two_are_different_keys():
    assert hash(read_number("a - b")) != hash(read_number("a - 2*b"))
    assert len({read_number("a + b"), read_number("b + a")}) == 1


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("sqrt(2)", 1),
        ("-sqrt(2)", -2),
        ("1 - exp(-200)", 0),
        ("1 + exp(-200)", 1),
        ("-exp(-200)", -1),
        ("10^15 - sqrt(10^30 + 1) - 1", -2),
        ("sqrt(3 + 2*sqrt(2)) - sqrt(2)", 1),
        ("-1*(sqrt(3 + 2*sqrt(2)) - sqrt(2))", -1),
        ("3*(sqrt(3 + 2*sqrt(2)) - sqrt(2))", 3),
        ("-3*(sqrt(3 + 2*sqrt(2)) - sqrt(2))", -3),
        ("1/(1 + sqrt(2)) - sqrt(2) + 1", 0),
        ("sqrt(2)*10^100", math.isqrt(2 * 10**200)),
    ],
)
def test_floors(text, whole):
    assert math.floor(read_value(text)) == whole == -math.ceil(-read_value(text))


def test_floats():
    assert float(read_value("exp(1/10^300) - 1")) == pytest.approx(1e-300, abs=0)
    with pytest.raises(InputError, match="eps has no value as a float"):
        float(eps)
    with pytest.raises(InputError, match="rounded"):
        eps * (1 / 3)
    with pytest.raises(InputError, match="not a rational"):
        eps * sympy.sqrt(2)
    assert eps * 0.1234567890123 == eps * Fraction(1234567890123, 10**13)


def test_pickling_keeps_the_spelling_and_the_order():
    value, small = pickle.loads(pickle.dumps([read_value("log(100)"), eps]))
    assert (as_text(value), spell(value, 2)) == ("log(100)", "log(2) + log(5)")
    assert 0 < small < value


def test_cleared():
    numerator, divisors = formulas.cleared(read_value("1 + 1/a^2"))
    assert (spell(numerator), divisors) == ("1 + a**2", [(formulas.symbol("a"), 2)])


def test_a_tiny_difference_between_formulas_with_symbols():
    a, tiny = formulas.symbol("a"), read_value("exp(-200)")
    assert [a + tiny >= a, a >= a + tiny, a + 1 >= a + 1] == [True, False, True]
    assert [ROOT + tiny == ROOT, ROOT + 1 == ROOT] == [False, False]


def test_a_ball_that_leaves_zero_out_may_be_below_one():
    assert [read_value("log(2)") > Fraction(1, 2), read_value("log(2)") < Fraction(3, 4)] == [True, True]


def test_the_sign_of_a_rational():
    assert [formulas.sign(value) for value in (Fraction(1, 2), 0, fmpq(-1, 2))] == [1, 0, -1]


@pytest.mark.parametrize("value", [ROOT, eps, formulas.symbol("a")], ids=str)
def test_every_formula_lies_between_the_infinities(value):
    assert -math.inf < value < math.inf
    assert [value >= math.inf, value <= -math.inf, value == math.inf, value == -math.inf] == [False] * 4


def test_comparing_with_a_float():
    one = read_value("sqrt(3 + 2*sqrt(2)) - sqrt(2)")
    assert [one == 1.0, one == 1.5, ROOT > 1.25, ROOT > 1.5, ROOT < 1.25] == [True, False, True, False, False]
    with pytest.raises(InputError, match="rounded"):
        eps * 0.12345678901234


def test_a_formula_is_its_own_numerator():
    assert (ROOT.denominator, str(formulas.unknown("u", "open", ["a"]))) == (1, "u")
    assert str(abs(ROOT - 1)) == str(abs(1 - ROOT)) == "sqrt(2) - 1"


def test_a_guard_has_the_first_word_on_hashes_powers_and_texts():
    a, watching = formulas.symbol("a"), Mock(formulas.Guard)
    watching.hash.side_effect, watching.power.return_value = [5, None], Fraction(7)
    watching.text.return_value = "b"
    with patch.object(formulas, "guard", watching):
        seen = [hash(a), hash(a), a**2, 1 / a, str(a)]
    assert seen == [5, hash(a), 7, 7, "b"]


def test_balls_that_are_apart_decide_alone(monkeypatch):
    monkeypatch.setattr(formulas.Formula, "sign", None)
    assert 1 < ROOT < 2


@pytest.mark.parametrize("room", [5, 10**6])
def test_what_is_remembered_is_what_would_be_worked_out(monkeypatch, room):
    monkeypatch.setattr(formulas, "MAX_REMEMBERED", room)
    others = [ROOT, ROOT + 1, 1, 2, Fraction(1, 2), Fraction(2), fmpq(3), fmpq(1, 3), 0.25, 5.0]
    pairs = [pair for own in product(others[:2], others) for pair in (own, own[::-1]) if not isinstance(pair[0], fmpq)]
    operations = [operator.add, operator.sub, operator.mul, operator.truediv, operator.lt, operator.ge]

    def worked_out():
        return [str(operation(*pair)) for pair in pairs for operation in operations]

    assert remembering(lambda: [worked_out(), worked_out()]) == [worked_out()] * 2


def remembering(job):
    def run():
        formulas.results.set({})
        formulas.verdicts.set({})
        return job()

    return copy_context().run(run)


def test_arithmetic_is_done_once_and_equal_results_are_one_object(monkeypatch):
    a, b = map(formulas.symbol, "ab")
    monkeypatch.setattr(formulas, "from_terms", made := Mock(wraps=formulas.from_terms))
    found = remembering(lambda: [a + other for other in (2, 2, Fraction(2), Fraction(2), b, b)])
    assert (made.call_count, len(set(map(id, found)))) == (3, 2)


def test_only_so_many_verdicts_are_remembered(monkeypatch):
    monkeypatch.setattr(formulas, "MAX_REMEMBERED", 3)
    assert max(remembering(lambda: [len(formulas.verdicts.get()) for k in range(2, 9) if k > ROOT])) == 3


class Told(formulas.Infinitesimal):
    factors = None

    def at_least_zero(self, formula):
        return self.answer


def test_an_infinitesimal_is_asked_each_time_though_it_is_spelled_the_same():
    name = Told("(told)")
    mixed = formulas.unknown(name, "eps", [name]) + formulas.symbol("a")

    def asked(answer):
        name.answer = answer
        return mixed >= 0

    assert remembering(lambda: [asked(True), asked(False)]) == [True, False]


@pytest.mark.parametrize("value", [Fraction(k, 2) for k in range(-3, 6)])
def test_a_symbol_compares_as_its_value_does(value):
    a = formulas.symbol("a")
    with formulas.judged_by(Point({"a": value}).judge):
        for comparison, other in product(COMPARISONS.values(), (-1, 0, 1, 2, Fraction(0))):
            assert comparison(a, other) == comparison(value, other)
        assert str(abs(a)) == ("-a" if value < 0 else "a")


def test_exact_balls_that_coincide_are_equal():
    one = formulas.Formula(formulas.terms_of(1))
    assert [one == 1, one >= 1, one <= 1, one < 1, one > 1] == [True, True, True, False, False]


def test_a_number_that_has_been_compared_can_still_gain_a_symbol():
    number = read_value("log(2)")
    assert number > 0
    assert [(number + formulas.symbol("a")).symbols, (number - formulas.symbol("b")).symbols] == [{"a"}, {"b"}]
