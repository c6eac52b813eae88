"""Random expressions, rich in cancellation and hidden zeros, against mpmath at high precision."""

import os
import random
from contextlib import suppress
from fractions import Fraction

import flint
import mpmath
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from verify import InputError
from verify.base.errors import LimitError
from verify.exact import quantities, reals
from verify.exact.asymptotics import eps, leading_term
from verify.exact.balls import Undecided
from verify.exact.evaluation import evaluate
from verify.exact.expressions import parse
from verify.exact.outward import for_users
from verify.exact.rationals import spell
from verify.exact.values import as_text, read_exact, read_value, sign
from verify.kernel.logic.terms import read_term
from verify.kernel.logic.values import exact_sign

SEEDS = range(5000 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 120)
mp = mpmath.mp.clone()
mp.dps = 1200
NEGLIGIBLE = mp.mpf(10) ** -900


class Undefined(Exception):
    pass


def snapped(value):
    """Nothing here is truly this small, so it is what rounding left of 0."""
    if value and abs(value) < NEGLIGIBLE:
        return mp.mpf(0)
    if value and not mp.mpf(10) ** -250 < abs(value) < mp.mpf(10) ** 120:
        raise OverflowError
    return value


def power(x, y):
    if (x < 0 and y.denominator != 1) or (x == 0 and y < 0):
        raise Undefined
    result = x ** int(y) if y.denominator == 1 else x ** (mp.mpf(y.numerator) / y.denominator)
    if 0 < abs(result) < NEGLIGIBLE:
        raise OverflowError
    return result


def log(x):
    if x <= 0:
        raise Undefined
    return mp.log(x)


def exp(x):
    if abs(x) > 200:
        raise OverflowError
    return mp.exp(x)


def atoms():
    n = mp.mpf(10) ** 15
    return [
        *((str(k), mp.mpf(k)) for k in (0, 1, 2, 3, 6, 8, -1, -2)),
        ("1/2", mp.mpf(1) / 2),
        ("10^40", mp.mpf(10) ** 40),
        ("1 + 10^-30", 1 + mp.mpf(10) ** -30),
        ("sqrt(2)", mp.sqrt(2)),
        ("log(6)", mp.log(6)),
        ("log(log(2) + 1/5)", mp.log(mp.log(2) + mp.mpf(1) / 5)),
        ("2*10^15*log(1 + 1/10^15) - 1", 2 * n * mp.log(1 + 1 / n) - 1),
        ("10^15*log(1 + 1/10^15) - 1", n * mp.log(1 + 1 / n) - 1),
        ("sqrt(10^30 + 1) - 10^15", mp.sqrt(n * n + 1) - n),
        ("1 - exp(1/10^30)", 1 - mp.exp(1 / n**2)),
        ("1/(1 + sqrt(2)) - sqrt(2) + 1", mp.mpf(0)),
        ("sqrt(5 + 2*sqrt(6)) - sqrt(2) - sqrt(3)", mp.mpf(0)),
        ("sqrt(3 + 2*sqrt(2)) - sqrt(2)", mp.mpf(1)),
    ]


ATOMS = atoms()
UNARY = {
    "log({})": log,
    "exp({})": exp,
    "abs({})": abs,
    "sqrt(({})^2)": abs,
    "sqrt({})": lambda x: power(x, Fraction(1, 2)),
    "log(({})^2)": lambda x: log(x * x),
    "tanh({})": lambda x: exp(x) and mp.tanh(x),
    "sinh({})": lambda x: exp(x) and mp.sinh(x),
    "cosh({})": lambda x: exp(x) and mp.cosh(x),
    "({})^sqrt(2)": lambda x: x and exp(mp.sqrt(2) * log(x)),
    **{f"({{}})^({y})": lambda x, y=y: power(x, Fraction(y)) for y in ("-1", "2", "3", "-2", "1/3", "-3/2", "0", "17")},
}
BINARY = {
    "({}) + ({})": lambda x, y: x + y,
    "({}) - ({})": lambda x, y: x - y,
    "({})*({})": lambda x, y: x * y,
    "({})/({})": lambda x, y: x * power(y, Fraction(-1)),
    "Min({}, {})": min,
}


def drawn(source, depth):
    """A text, and its value or None."""
    if depth == 0:
        return source.choice(ATOMS)
    form, function = source.choice(list(source.choice([UNARY, BINARY]).items()))
    texts, values = zip(*(drawn(source, source.randrange(depth)) for _ in range(form.count("{}"))), strict=True)
    try:
        return form.format(*texts), None if None in values else snapped(function(*values))
    except Undefined:
        return form.format(*texts), None


def in_mpmath(value):
    if isinstance(value, Fraction) or value.is_Rational:
        return mp.mpf(value.numerator) / value.denominator
    if value is sympy.E:
        return +mp.e
    args = list(map(in_mpmath, value.args))
    if value.is_Add:
        return mp.fsum(args) if abs(mp.fsum(args)) > NEGLIGIBLE * max(map(abs, args)) else mp.mpf(0)
    if value.is_Mul:
        return mp.fprod(args)
    return {"Pow": mp.power, "log": mp.log, "exp": mp.exp, "Min": min, "Max": max}[type(value).__name__](*args)


def is_close(found, expected):
    return abs(found - expected) <= abs(expected) * mp.mpf(10) ** -14 + NEGLIGIBLE


def confirm(text, expected):
    value = read_value(text)
    field = reals.Field([text])
    for own in (value, read_exact(spell(value)), read_value(as_text(value))):
        assert sign(own) == mp.sign(expected)
        assert is_close(float(own), expected)
    for own in (field.read(text), field.read(str(field.read(text)))):
        assert quantities.sign(own) == mp.sign(expected)
        assert is_close(quantities.to_float(own), expected)
        assert quantities.floor(own) == int(mp.floor(expected + NEGLIGIBLE))
    assert exact_sign(read_term(text)) == mp.sign(expected)
    for spelling in (as_text(value), spell(value)):
        handed = for_users(spelling)
        assert is_close(in_mpmath(handed), expected)
        assert is_close(float(read_value(as_text(handed), any_length=True)), expected)


def test_every_way_to_a_sign_or_a_value_agrees(monkeypatch):
    answered = 0
    for source in map(random.Random, SEEDS):
        monkeypatch.setattr(flint.ctx, "prec", bits := source.choice([2, 53, 500]))
        with suppress(OverflowError, Undecided, LimitError):
            text, expected = drawn(source, source.randint(1, 4))
            if expected is None:
                with pytest.raises(InputError):
                    read_value(text)
            else:
                confirm(text, expected)
            answered += 1
        assert flint.ctx.prec == bits
    assert answered > 0.85 * len(SEEDS)


def leading(text):
    return leading_term(evaluate(parse(text), {"eps": eps}))


@settings(max_examples=25)
@given(st.lists(st.integers(-2, 2), min_size=1, max_size=4), st.sampled_from(["exp", "log", "sqrt"]), st.integers(1, 4))
def test_what_is_left_of_a_function_after_its_first_terms(weights, name, count):
    eps = sympy.Symbol("eps", positive=True)
    inner = sum(weight * eps**k for k, weight in enumerate(weights, 1)) + int(name != "exp")
    function = getattr(sympy, name)(inner)
    terms = sorted(sympy.Poly(function.series(eps, 0, 7).removeO(), eps).terms())
    assume(len(terms) > count)
    rest = function - sum(c * eps**k for (k,), c in terms[:count])
    assert leading(str(rest)) == (terms[count][0][0], Fraction(str(terms[count][1])))
