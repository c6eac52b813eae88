"""Formulas as SMT-LIB, and their sorts."""

import pytest

from verify.base.errors import Rejected
from verify.kernel.logic.first_order import Language, parsed, quantified, substituted, variables

LANGUAGE = Language({"Thing": "ab", "Int": "k", "Real": "xy"})
LANGUAGE.symbols |= {"f": (["Thing", "Real"], "Real"), "all_is_well": ([], "Bool")}


def read(text):
    return LANGUAGE.read(*parsed(text))


@pytest.mark.parametrize(
    ("text", "written", "sort"),
    [
        ("a12", "?a12", "Thing"),
        ("all_is_well", "$all_is_well", "Bool"),
        ("f(a, 2)", "($f ?a (to_real 2))", "Real"),
        ("-k", "(- (to_real ?k))", "Real"),
        ("(x + y)*x - y/x", "(- (* (+ ?x ?y) ?x) (/ ?y ?x))", "Real"),
        ("not True or False and True", "(or (not true) (and false true))", "Bool"),
        ("0 < k <= x", "(and (< 0 ?k) (<= (to_real ?k) ?x))", "Bool"),
        ("x > y >= k", "(and (> ?x ?y) (>= ?y (to_real ?k)))", "Bool"),
        ("a == b != a", "(and (= ?a ?b) (distinct ?b ?a))", "Bool"),
        ("k if True else 1", "(ite true ?k 1)", "Int"),
        ("k if True else x", "(ite true (to_real ?k) ?x)", "Real"),
        ("implies(True, False)", "(=> true false)", "Bool"),
        ("all(False for a in Thing if a == b)", "(forall ((?a Thing)) (=> (and true (and (= ?a ?b))) false))", "Bool"),
        ("any(a == b for a in Thing for x in Real)", "(exists ((?a Thing)) (and (and true) (and (= ?a ?b))))", "Bool"),
    ],
)
def test_a_formula_is_written_out(text, written, sort):
    assert read(text)[:2] == (written, sort)


@pytest.mark.parametrize(
    "text",
    [
        *("ab", "g(a)", "f(a)", "f(x, x)", "f(a, x, x=y)", "f", "a < b", "a == x", "a + 1", "not x", "x and True"),
        *("0.5", "x**2", "x < y is x", "+x", "x if x else y", "implies(x, True)", "all(x for a in Thing)"),
        *("all(True for a in Real)", "all(True for f in Thing)", "all(True for a, b in Thing)", "x +", "x] + [y", "\0"),
    ],
)
def test_what_is_no_formula_is_refused(text):
    with pytest.raises(Rejected):
        read(text)


def test_a_formula_cannot_fill_the_memory():
    with pytest.raises(Rejected, match="too long"):
        read("0 < (1 if " * 40 + "True" + " else 0) < 2" * 40)


def test_a_substitution_captures_nothing():
    a, b, x = map(read, "abx")
    formula = read("any(a != b for a in Thing)")
    assert variables(formula) == {b}
    assert substituted(formula, {a: b}) == formula == quantified("forall", [a, x], formula)
    assert substituted(formula, {b: a}) == (f"(let ((?b ?a)) {formula.text})", "Bool", {a})
    assert substituted(x, {x: read("1")}).text == "(let ((?x (to_real 1))) ?x)"
    with pytest.raises(Rejected):
        substituted(formula, {b: x})
