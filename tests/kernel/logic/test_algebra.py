from fractions import Fraction

import pytest

from verify.kernel.logic import algebra
from verify.kernel.logic.algebra import Algebra
from verify.kernel.logic.terms import Open, apply, named, number, read_formula, read_term, symbol


def form(text, **options):
    term = read_term(text)
    return Algebra([term], **options).form(term)


@pytest.mark.parametrize(
    ("text", "constant"),
    [
        ("(x^2 - y^2)/(2*x + 2*y) - x/2 + y/2", 0),
        ("1/x + 1/y - (x + y)/(x*y) + 3", 3),
        ("(2/x)^-2/x^2", "1/4"),
        ("1/(x + 1) + x/(x + 1)", 1),
        ("1/(x - x)", 0),
        ("log(x/x) + 2*exp(x - x)", 2),
        ("log(x + x) - log(2*x)", 0),
        ("x^(3/2)/sqrt(x)^3", 1),
        ("x^(y/y)/x", 1),
        ("(x - x)^0", 1),
        ("x", None),
        ("1/x", None),
        ("log(x) - exp(x)", None),
        ("sqrt(x) - x^(1/3)", None),
        ("x^y - x^z", None),
        ("Min(x, y) - Max(x, y)", None),
        ("exp(x/x)", None),
    ],
)
def test_normal_forms(text, constant):
    assert form(text).constant() == (None if constant is None else Fraction(constant))


def test_variables_come_in_the_order_met():
    choice = apply("if", read_formula("z > 0"), symbol("x"), number(1))
    terms = [read_term("x^(2/12) + x^(1/13)"), choice, named("hidden", read_term("w")), named("shown", read_term("x"))]
    forms = Algebra(terms, opaque=["hid"])
    assert repr(list(map(forms.form, terms))[-1]) == repr(forms.atoms[0].value)
    assert [own.kind for own in forms.atoms] == ["symbol", "log", "root", "^", "symbol", "if", "named"]
    assert [own.args[-1].constant() for own in forms.atoms[2:4]] == [6, Fraction(1, 13)]
    kind, parts = forms.condition(read_formula("x - x > 1 or x/x != 3"))
    assert (kind, [(mark, ratio.constant()) for mark, ratio in parts]) == ("or", [(">", -1), ("!=", -2)])


def test_there_is_room_for_so_many_spare_variables():
    forms = Algebra([symbol("x")], spare=1)
    forms.form(read_term("x + y + z"))
    with pytest.raises(Open, match="too many"):
        forms.form(symbol("w"))


@pytest.mark.parametrize(
    "text",
    [
        "x^1001",
        "x^600*x^600",
        "(a + b + c + d + e)^100",
        "(10^900*x + y + z + w)^100",
        "(x + 10^900*y + z + w)^-100",
        "(10^9000*x + y)^50*(10^9000*z + w)^50",
    ],
)
def test_limits(text):
    with pytest.raises(Open, match="too large"):
        form(text)


def test_within_the_limits():
    assert len(form("x^1000 + (x + y + 1)^150").top) == 11477


@pytest.mark.parametrize(
    ("limit", "text", "need"),
    [
        ("MAX_TERMS", "(a + b)*(c + d + e)", 6),
        ("MAX_TERMS", "(1 + x + x^2)^5", 11),  # by its degree
        ("MAX_TERMS", "(1/(1 + x + x^2))^5", 11),
        ("MAX_TERMS", "(1 + x*y*z)^5", 21),  # by the ways to choose its terms, at a generous count
        ("MAX_BITS", "(255*a + b)*(15*c + d)", 4 * (8 + 4)),
        ("MAX_BITS", "(255*a + 1)^3", 4 * 3 * (8 + 2)),
        ("MAX_WORK", "(a + b)*(c + d + e)", 6 * 5),
        ("MAX_WORK", "(2^62*a + b)*(c + d + e)", 6 * 6),  # with a word more in each product
    ],
)
def test_a_limit_admits_just_what_fits(monkeypatch, limit, text, need):
    monkeypatch.setattr(algebra, limit, need)
    assert form(text).constant() is None
    monkeypatch.setattr(algebra, limit, need - 1)
    with pytest.raises(Open, match="too large"):
        form(text)


def test_a_quotient_by_0_is_the_same_0_as_any_other():
    assert repr(form("x/(x - x)")) == repr(form("x - x")) == "(0)/(1)"


def test_a_choice_has_its_two_values_as_arguments():
    choice = apply("if", read_formula("z > 0"), 2, 3)
    forms = Algebra([choice])
    forms.form(choice)
    assert [arg.constant() for arg in forms.atoms[-1].args] == [2, 3]


def test_roots_up_to_the_twelfth_are_algebraic():
    assert form("x^(5/12)/(x^(1/12))^5").constant() == 1


@pytest.mark.parametrize(("text", "count"), [("x", 2), ("x^2", 2), ("x^y", 5), ("log(x)", 3)])
def test_there_is_a_variable_for_each_atom_and_one_more(text, count):
    assert Algebra([read_term(text)]).ring.nvars() == count
