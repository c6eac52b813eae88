import math

import pytest
import sympy

from verify import InputError
from verify.exact import symbolic
from verify.exact.expressions import parse
from verify.exact.outward import for_users
from verify.exact.values import as_text, read_value

a, b = sympy.symbols("a b")
TINY = sympy.Add(2 * 10**15 * sympy.log(1 + sympy.Rational(1, 10**15)), -1, evaluate=False)


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (1 - 3 * a**2, "1 - 3*a**2"),
        (a**2 / (1 + a), "a**2/(a + 1)"),
        (-2 * b * a / 3, "-2*a*b/3"),
        (1 / (2 * a * sympy.sqrt(b)), "1/(2*a*sqrt(b))"),
        (1 / a, "1/a"),
        (a ** sympy.Rational(3, 2), "a**(3/2)"),
        ((a + b) ** -b, "(a + b)**(-b)"),
        ((a**b) ** a, "(a**b)**a"),
        ((-2) ** a, "(-2)**a"),
        (sympy.E + sympy.Symbol("E") + sympy.exp(-a), "E + exp(-a) + exp(1)"),
        (sympy.Max(b, a, 1) * abs(a), "Abs(a)*Max(1, a, b)"),
        (a - sympy.Float(0.1 + 0.2), "a - 0.30000000000000004"),
        (sympy.Float("1e-400") * a, "1.00000000000000e-400*a"),
        (sympy.Float(2) ** 2000, "1.14813069527425e+602"),
        (sympy.Float(0), "0.0"),
        (sympy.Float("0.5", 3) * a, "0.500*a"),
        (sympy.Pow(-0.5, a), "(-0.5)**a"),
        (sympy.Mul(-1, a - b, evaluate=False), "-(a - b)"),
        (sympy.Add(a, -b - 1, evaluate=False), "(-1 - b) + a"),
        (sympy.Mul(-2, -3, a, evaluate=False), "2*3*a"),
        (a**2 * b / (a + 1) ** 3, "a**2*b/(a + 1)**3"),
        (3 * a / 4, "3*a/4"),
        (sympy.Mul(a, -b, evaluate=False), "(-b)*a"),
        ((-a) ** b, "(-a)**b"),
        (b * sympy.sqrt(a), "sqrt(a)*b"),
        (a * (b + 1) ** 2 * b**3, "a*b**3*(b + 1)**2"),
        (sympy.Pow(0.5, a), "0.5**a"),
        (sympy.Pow(a, 0.0, evaluate=False), "a**0.0"),
        (a - 2 * b + a * b, "a + a*b - 2*b"),
        (a ** (2 * b), "a**(2*b)"),
        (sympy.Mul(a, 2 * b, evaluate=False), "(2*b)*a"),
        (sympy.Add(1, a * b, -a * b, evaluate=False), "a*b + 1 - a*b"),
        (sympy.Pow(a**2, -1, evaluate=False), "1/a**2"),
    ],
)
def test_sympy_is_spelled_the_same_way_in_every_release(expression, text):
    assert as_text(expression) == text


@pytest.mark.parametrize(
    "expression", [sympy.pi, sympy.I * a, sympy.oo, sympy.nan, -sympy.oo * a, sympy.Symbol("a-b"), sympy.sin(a)]
)
def test_what_cannot_be_read(expression):
    with pytest.raises(InputError):
        read_value(as_text(expression))


def test_an_unevaluated_expression_is_read_unevaluated():
    root = sympy.Pow(sympy.Pow(TINY, 2, evaluate=False), sympy.S.Half, evaluate=False)
    assert float(read_value(as_text(root))) == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqrt((2*10^15*log(1 + 1/10^15) - 1)^2)", 1),
        ("log((2*10^15*log(1 + 1/10^15) - 1)^2*2)", math.log(2)),
        ("-exp(10^15*log(10^15 + 1) - 15*10^15*log(10))/2 - 1/3", -math.e / 2 - 1 / 3),
    ],
)
def test_sympys_evaluation_does_not_change_what_users_get(text, expected):
    assert float(read_value(as_text(for_users(text)), any_length=True)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("1 - 3/4 + a/2", "a/2 + 1/4"),
        ("-log(2) + 1", "1 - log(2)"),
        ("a - 2", "a - 2"),
        ("a + a", "a + a"),
        ("2*3*a - a", "6*a - a"),
        ("a/(1/2)", "2*a"),
        ("sqrt(8)*log(1)", "sqrt(8)*log(1)"),
        ("4^(1/2)", "sqrt(4)"),
    ],
)
def test_unevaluated_only_rational_arithmetic_is_done(text, spelled):
    assert symbolic.spell_expression(symbolic._built(parse(text), False)) == spelled


@pytest.mark.parametrize(
    ("text", "is_delicate"),
    [
        ("a + log(2)*sqrt(3)/2", False),
        ("log(1 + sqrt(a))", False),
        ("sqrt(1 + 2*3)", False),
        ("1 + sqrt(1 + log(2))", True),
        ("a^sqrt(2)", True),
        ("Max(a, exp(1))", True),
    ],
)
def test_an_irrational_inside_a_function_is_delicate(text, is_delicate):
    assert symbolic._is_delicate(parse(text)) == is_delicate


def test_only_an_exponent_is_vast():
    texts = {"exp(1001*a)": True, "2^(a - 1001)": True, "exp(1000)": False, "1001^2": False, "a*log(1001)": False}
    assert {text: symbolic._is_vast(parse(text)) for text in texts} == texts


def test_a_long_formula_is_confirmed_too():
    names = sympy.symbols("x:260")
    tree = parse("exp(2*log(3)) + " + " + ".join(map(str, names)), any_length=True)
    assert symbolic.to_sympy(tree) == sympy.Add(9, *names)


def test_what_is_not_delicate_has_sympys_usual_form():
    assert symbolic.to_sympy(parse("a + a - sqrt(8)/2")) == 2 * a - sympy.sqrt(2)
