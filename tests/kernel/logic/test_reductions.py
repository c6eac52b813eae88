"""Each rule on formulas that it refutes, and on satisfiable ones that break just one of its conditions."""

import pytest

from tests.kernel.logic.asking import reasoner
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.reductions import (
    by_equation,
    by_instance,
    by_logarithms,
    by_slope,
    by_split,
    by_tangents,
    in_logarithms,
    sides,
)
from verify.kernel.logic.terms import ZERO, Open, compare, conjuncts, read_formula, read_term, replaced, symbol
from verify.kernel.logic.values import true_at


def formulas(text):
    return conjuncts([read_formula(text)]) if text else []


def terms(*texts):
    return list(map(read_term, texts))


def works(rule, text, *hints):
    try:
        rule(reasoner(), formulas(text), *hints)
    except Open:
        return False
    return True


@pytest.mark.parametrize(
    ("text", "anchor", "strictly", "expected"),
    [
        ("x > 0, log(x) > x - 1", "1", False, True),
        ("x > 1, log(x) >= x - 1", "1", True, True),
        ("0 <= x <= 1, x > 2*sqrt(x)", "0", False, True),  # with no slope at the anchor
        ("x >= y, y > x", "y", False, True),
        ("x > 0, log(x) >= x - 1", "1", True, False),  # it holds at the anchor
        ("x > 0, log(x) >= x - 1", "1", False, False),
        ("x > 0, x - x >= 0", "0", True, False),  # the slope is 0
        ("x > 0, 1 - x > 0", "0", True, False),
        ("x >= 0, x > 0", "0", False, False),  # the wrong slope, on either side
        ("x <= 0, -x > 0", "0", False, False),
        ("x != 0, 1/x > 0", "-1", False, False),
        ("x > 0, 1/x > 0", "-1", False, False),  # a pole on the way
        ("x >= -1, 1/x > 0", "-1", False, False),
        ("x > 2, 1 - (x - 2)^2 > 0", "0", False, False),  # it rises outside the region
        ("x > 0, 1/x > 0", "0", False, False),  # undefined at the anchor
        ("x > 0, 1 - x > 0", "x + 1", False, False),
        ("x > 0, x - x == 0", "1", False, False),
        ("y == 0, x - x + 1 > 0", "1/y", False, False),
        ("", "0", False, False),
    ],
)
def test_slopes(text, anchor, strictly, expected):
    assert works(by_slope, text, *terms("x", anchor), strictly) == expected


def test_a_slope_is_in_a_symbol():
    assert not works(by_slope, "x > 0", *terms("x + 1", "0"), False)


@pytest.mark.parametrize(
    ("text", "general", "value", "expected"),
    [
        ("exp(a*b) < a*b", "exp(u) < u", "a*b", True),
        ("a < 0", "u < 0", "a", False),  # the general formulas can hold
        ("a < 0", "u < 0, u > 0", "a", False),  # they do not follow
        ("a < 0, a^2 > 0", "a < 0, a^u > 0", "2", False),  # they are undefined
    ],
)
def test_instances(text, general, value, expected):
    assert works(by_instance, text, formulas(general), terms("u"), terms(value)) == expected


def test_an_instance_replaces_only_symbols():
    assert not works(by_instance, "a < 0", formulas("exp(u) < 0"), terms("exp(u)"), terms("a"))
    assert not works(by_instance, "exp(u) < 0", formulas("exp(u) < 0"), terms("u"), [])


def test_equations():
    assert works(by_equation, "x == y, log(x) > log(y)", *terms("x", "y"))
    assert not works(by_equation, "x > y", *terms("x", "y"))
    assert not works(by_equation, "x == y", *terms("x", "y"))
    assert not works(by_equation, "n == 2, x < 0, x^2 > 0", *terms("2", "n"))


def test_splits():
    assert works(by_split, "x^2 < 0", formulas("x > 0, x <= 0"))
    assert not works(by_split, "x^2 <= 0", formulas("x > 0, x < 0"))
    assert not works(by_split, "x^2 <= 0", formulas("x > 0, x <= 0"))


@pytest.mark.parametrize(
    "text",
    ["log(a*b^2/c^4)", "log(-b*exp(c))", "log(b/(b - a))", "b^3", "b^4", "c^6", "a^c", "(b^2)^a", "z^5", "(a*b)^-3"],
)
def test_logarithms_keep_values(text):
    ((old, new),) = in_logarithms(reasoner(), formulas("a > 0, b < 0, c != 0, z == 0"), terms(text)).items()
    point = dict(zip(terms("a", "b", "c", "z"), terms("2", "-3", "-5", "0"), strict=True))
    gap, room = replaced([old - new], point)[0], read_term("10^-20")
    assert new is not old
    assert true_at(replaced(formulas("-r < g < r"), dict(zip(terms("g", "r"), [gap, room], strict=True))), {})


@pytest.mark.parametrize("e", ["-2", "0", "1/2", "1", "3"])
@pytest.mark.parametrize("b", ["1/4", "1", "4", "9"])
def test_tangents_are_true(b, e):
    asked = []
    by_tangents(Reasoner(lambda own: asked.append(own) or True), [], terms("b^e", "b^e", "1^e"), terms("4", "1", "b"))
    assert len(asked[-1]) == 3
    assert true_at(asked[-1], dict(zip(terms("b", "e"), terms(b, e), strict=True)))


def test_tangents_need_positive_numbers():
    assert works(by_tangents, "x > 0, r > 1, x != 1, x^r <= 1 + r*(x - 1)", terms("x^r"), terms("1"))
    assert not works(by_tangents, "x == -3", terms("x^3"), terms("1"))
    assert not works(by_tangents, "x == 3", terms("x^3"), terms("-1"))
    assert not works(by_tangents, "x == 3, y == 0", terms("x^(1/y)"), terms("1"))
    assert not works(by_tangents, "x == 3", terms("x"), terms("1"))


def test_logarithms_need_signs():
    unsigned = [*terms("log(c*d)", "c^3", "d^2", "z^-1", "b^a", "log(b)"), *formulas("a > b, a > c, c > d, a > 0")]
    assert not in_logarithms(reasoner(), formulas("a > 0, b < 0, c != 0, z == 0"), unsigned)


def test_logarithms_of_both_sides():
    for region, relation, expected in [
        ("0 < a < b", "a^99 >= b^99", True),
        ("a < b < 0", "a^99 >= b^99", True),
        ("a < b < 0", "a^99 <= b^99", False),
        ("0 < a < b", "a^99 <= b^99", False),
    ]:
        assert works(by_logarithms, f"{region}, {relation}", formulas(relation)) == expected


def test_factors_of_opposite_signs_each_get_a_logarithm():
    target, expected = terms("log((x*y)^2)", "2*(log(x) + log(-y))")
    assert in_logarithms(reasoner(), formulas("x > 0, y < 0"), [target]) == {target: expected}


def test_the_sides_of_a_relation_are_the_same_way_round_however_it_is_written():
    x, y = terms("x", "y")
    assert [sides(own) for own in (compare(x, ">", y), compare(y - x, "<"), compare(x, ">"))] == [
        (x, y),
        (x, y),
        (x, ZERO),
    ]


def test_a_slope_may_need_all_the_formulas_before_the_last():
    assert works(by_slope, "x > 0, y > 0, z > 0, x*y*z <= 0", *terms("x", "0"), True)
    assert not works(by_slope, "x > 0, y > 0, z < 0, x*y*z <= 0", *terms("x", "0"), True)


@pytest.mark.parametrize(
    ("rule", "hints", "why"),
    [
        (by_instance, ([], terms("u", "exp(u)"), terms("1", "1")), "symbols"),
        (by_slope, (*terms("x + 1", "0"), False), "in a symbol"),
        (by_slope, (*terms("x", "x + 1"), False), "free of it"),
        (by_tangents, (terms("x^3", "x*3"), terms("1", "1")), "a power"),
    ],
)
def test_a_hint_of_the_wrong_form_is_refused_whatever_the_lemmas_say(rule, hints, why):
    with pytest.raises(Open, match=why):
        rule(Reasoner(lambda _: True), formulas("x > 0"), *hints)


def test_the_point_on_the_way_to_an_anchor_has_a_new_name():
    """Or a symbol that is known to lie elsewhere would hide that the way leaves the region."""
    known = [*formulas("x > 2"), compare(symbol("x'"), ">", symbol("x")), *formulas("1 - (x - 2)^2 > 0")]
    with pytest.raises(Open):
        by_slope(reasoner(), known, *terms("x", "0"), False)


@pytest.mark.parametrize(
    ("region", "text", "expected"),
    [
        ("a > 0", "exp(c) > a", "c > log(a)"),
        ("a > 0", "a^c > a", "c*log(a) > log(a)"),
        ("a > 0, c != 0", "c^2 > a", "1*log(c^2) > log(a)"),
        ("a > 0, b < 0", "a*b > b", "log(-b) > log(a) + log(-b)"),
        ("a > 0, b < 0", "b*b > a", "log(-b) + log(-b) > log(a)"),
    ],
)
def test_sides_of_one_sign_are_compared_by_their_logarithms(region, text, expected):
    assert list(in_logarithms(reasoner(), formulas(region), formulas(text)).values()) == formulas(expected)
