"""What the form of a term shows, against its values."""

import random
from itertools import pairwise

import mpmath
import pytest

from tests.kernel.logic.asking import follows
from verify.base.errors import InputError
from verify.kernel.logic.functions import concrete, facts, made_concrete, properties_of, read_functions
from verify.kernel.logic.terms import (
    compare,
    domain,
    has,
    number,
    read_term,
    replaced,
    summand,
    summed,
    symbol,
    unknown,
)
from verify.kernel.logic.values import true_at

SHAPES = ["({} + {})", "({} - {})", "(2*{})", "(-3*{})", "Max({}, {})", "Min({}, {})", "exp(1/4*{})", "({})^2"]


def text_of(chance, depth):
    if not depth or chance.random() < 0.2:
        return chance.choice(["x", "x", "(-x)", "1", "0", "(-2)"])
    return chance.choice(SHAPES).format(text_of(chance, depth - 1), text_of(chance, depth - 1))


def test_each_property_that_is_read_off_holds():
    chance, seen = random.Random(0), set()
    with mpmath.workdps(60):
        for text in (text_of(chance, 3) for _ in range(600)):
            names = {"Max": max, "Min": min, "exp": mpmath.exp}
            values = [eval(text.replace("^", "**"), names | {"x": mpmath.mpf(x)}) for x in range(-4, 5)]
            rises = [b - a for a, b in pairwise(values)]
            bends = [b - a for a, b in pairwise(rises)]
            signs = {"increasing": min(rises), "decreasing": -max(rises), "convex": min(bends), "concave": -max(bends)}
            for name in properties_of(read_term(text)) or ():
                least = min(values) if name == "positive" else signs[name.split()[-1]]
                assert least > (-1e-12 if name in signs else 0), (text, name)
                seen.add(name)
    assert len(seen) == 9


@pytest.mark.parametrize("text", ["1/x", "log(x)", "x + y", "x^(1/2)", "floor(x)"])
def test_a_function_that_may_be_undefined_is_no_counterexample(text):
    assert concrete({"F(x)": text}, {"F": frozenset()}) is None


def test_a_counterexample_needs_each_function_with_its_properties():
    stated = read_functions({"F": "strictly convex and increasing"})
    assert stated == {"F": {"convex", "strictly convex", "increasing", "strictly increasing"}}
    assert concrete({"F(x)": "exp(x)"}, stated) == {"F": read_term("exp(x)")}
    assert (
        concrete({"F(x)": "x^2"}, stated) is concrete({"F(x)": "Max(x, 2*x)"}, stated) is concrete({}, stated) is None
    )


@pytest.mark.parametrize(("shape", "right", "wrong"), [("concave", "<=", ">="), ("convex", ">=", "<=")])
def test_a_chord_lies_on_one_side(shape, right, wrong):
    assert not follows({"functions": {"F": shape}, "show": f"F(0) + F(2) {wrong} 2*F(1)"})
    assert follows({"functions": {"F": shape}, "show": f"F(0) + F(2) {right} 2*F(1)"})


@pytest.mark.parametrize(("function", "value"), [("3", 3), ("x^2 + 1", 5)])
def test_a_concrete_function_has_its_value_and_needs_its_argument_defined(function, value):
    (own,) = made_concrete([unknown("f", read_term("1/y"))], {"f": read_term(function)})
    assert true_at([compare(own, "==", value)], {symbol("y"): number(1) / 2})
    assert not true_at(domain([own]), {symbol("y"): number(0)})


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1/2", "increasing decreasing convex concave positive"),
        ("0", "increasing decreasing convex concave"),
        ("1/2*x", "increasing strictly_increasing convex concave"),
        ("-1/2*exp(x)", "decreasing strictly_decreasing concave strictly_concave"),
        ("Max(x, 1)", "increasing convex positive"),
        ("Min(x, 1)", "increasing concave"),
        ("(x - 1)^2", "convex strictly_convex"),
        ("(x - x)^2", "convex"),
    ],
)
def test_what_a_form_shows(text, names):
    assert properties_of(read_term(text)) == {name.replace("_", " ") for name in names.split()}


@pytest.mark.parametrize("text", ["x^3", "x*x", "x*2", "0*x", "exp(x)^2"])
def test_what_a_form_does_not_show(text):
    assert properties_of(read_term(text)) is None


@pytest.mark.parametrize(
    ("name", "fits", "misfits"),
    [
        ("positive", ["x^2 + 1"], ["x - 1"]),
        ("increasing", ["x - 9", "5"], ["9 - x"]),
        ("strictly increasing", ["x - 9"], ["5"]),
        ("decreasing", ["9 - x", "-5"], ["x - 9"]),
        ("strictly decreasing", ["9 - x"], ["-5"]),
        ("convex", ["x^2 - 99*x", "x"], ["-x^2 + 99*x"]),
        ("strictly convex", ["x^2 - 99*x"], ["x"]),
        ("concave", ["-x^2 + 99*x", "-x"], ["x^2 - 99*x"]),
        ("strictly concave", ["-x^2"], ["-x"]),
    ],
)
def test_the_facts_hold_of_just_the_functions_with_the_property(name, fits, misfits):
    points = [number(x) for x in (4, 1, 2)]
    found = [fact for _, fact in facts([unknown("f", x) for x in points], [has("f", name)])]

    def hold(text):
        values = {unknown("f", x): replaced([read_term(text)], {symbol("x"): x})[0] for x in points}
        return true_at(found, values)

    assert list(filter(hold, fits + misfits)) == fits


def test_one_value_of_a_positive_function_is_positive():
    call = unknown("f", symbol("y"))
    assert list(facts([call], [has("f", "positive")])) == [([call], compare(call, ">"))]


@pytest.mark.parametrize(
    ("texts", "why"),
    [
        ({"log": ""}, "not free"),
        ({"a b": ""}, "not free"),
        ({"F": "odd"}, "no property"),
        ({"F": "strictly convex, concave"}, "no function"),
        ({"F": "positive and strictly concave"}, "only a constant"),
    ],
)
def test_refusals(texts, why):
    with pytest.raises(InputError, match=why):
        read_functions(texts)


def test_each_function_of_a_counterexample_is_tested_and_may_have_just_the_properties_stated():
    stated = read_functions({"F": "strictly convex", "G": "increasing"})
    assert concrete({"F(x)": "x^2", "G(x)": "x"}, stated)
    assert concrete({"F(x)": "x^2", "G(x)": "-x"}, stated) is None


def test_a_function_is_made_concrete_inside_a_sum():
    k = symbol("k")
    (total,) = made_concrete([summed(unknown("f", k), k, number(1), number(3))], {"f": read_term("x^2")})
    assert summand(total, k)[1] is read_term("k^2")
