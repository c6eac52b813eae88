"""An encoding keeps every solution of its formulas, and says enough to refute those that have none."""

from fractions import Fraction
from math import prod

import mpmath
import pytest

from verify.exact import smt
from verify.kernel.logic import steps
from verify.kernel.logic.steps import MAX_ANCHOR, MAX_ORDER, Bound, Encoding, factored, pade
from verify.kernel.logic.terms import Open, apply, compare, conjuncts, named, read_formula, read_term, symbol

E = (Fraction(1), Fraction(27, 10), Fraction(28, 10))


def encoded(text):
    return Encoding(conjuncts([read_formula(text) if isinstance(text, str) else text]), ())


def is_satisfiable(encoding, *bounds):
    verdict = smt.ask(encoding.script([*range(len(encoding.facts)), *bounds]), 10**7).verdict
    return {smt.SAT: True, smt.UNSAT: False}[verdict]


@pytest.mark.parametrize(
    ("solvable", "unsolvable"),
    [
        ("exp(x) < 1/9", "exp(x) <= 0"),
        ("sqrt(x) == 2, x == 4", "sqrt(x) != 2, x == 4"),
        ("sqrt(x) == 0, x == 0", "sqrt(x) < 0"),
        ("x < 0, x < 0 or sqrt(x) > 1", "sqrt(x) != 0, x == 0"),
        ("x^y == 0, x == 0, y > 0", "x^y > 0, x == 0, y > 0"),
        ("x^y == 1, x == 0, y == 0", "x^y == 0, x > 0"),
        ("Max(x, 1) == x, x > 1", "Max(x, 1) < x"),
        ("Min(x, 1) < x", "Min(x, 1) < x, x <= 1"),
        ("x == 0, x == 0 or Max(1/x, 0, 1/x + 1) > 0", "Max(1/x, 0) > 0, x < 0"),
        ("-1/x > 0", "-1/x > 0, x > 0"),
        ("(x - 1)^2*y >= 0, y < 0", "(x - 1)^2*y > 0, y < 0"),
        ("x >= 0, x*y == 0, y > 0", "x > 0, x*y == 0, y > 0"),
        ("x > 1, (x - 2)*y > 0, y < 0", "x > 2, (x - 2)*y > 0, y < 0"),
        ("x < 1, (x - 1)*y > 0, y < 0", "x > 1, (1 - x)^3*y > 0, y > 0"),
        ("x >= 1, (x - 1)*(y^2 + 1) <= 0", "x + y > 0, x + y < 0"),
        ("x + y > 0, x*(y^2 + 1) < 0", "x - x != 0"),
        ("x >= 0, y > 0, x*y <= 0", "x >= 0, y > 0, x*y + y <= 0"),
        ("x >= 0, y > 0, z >= 0, x*y + z <= 0", "x > 0, y > 0, z >= 0, x*y + z <= 0"),
        ("x >= 0, y > 0, x*y + x^2 <= 0", "x > 0, y >= 0, x*y + x^2 <= 0"),
        ("x > 0, (x - x > 0 or x > 1)", "x > 0, (x - x > 0 or x < 0)"),
        ("x < 0 or (x - x >= 0 and x > 1), x > 0", "x < 0 or (x - x > 0 and x > 1), x > 0"),
    ],
)
def test_facts(solvable, unsolvable):
    assert is_satisfiable(encoded(solvable))
    assert not is_satisfiable(encoded(unsolvable))


def test_a_choice_takes_the_value_of_its_case():
    choice = apply("if", read_formula("1/x > 1"), 2, 3)
    for where, value, expected in [
        ("x == 1/2", 2, True),
        ("x == 1/2", 3, False),
        ("x == 2", 3, True),
        ("x == 2", 2, False),
    ]:
        assert is_satisfiable(encoded(apply("and", read_formula(where), compare(choice, "==", value)))) == expected


@pytest.mark.parametrize(
    ("solvable", "unsolvable", "bound"),
    [
        ("x == 0, exp(x) == 1", "x == 0, exp(x) != 1", Bound(((1, 1),), (0, 0))),
        ("x < 0, exp(x) < 1", "x != 0, exp(x) <= 1 + x", Bound(((1, 1),), (1, 0))),
        ("x == -1, 0.36 < exp(x) < 0.37", "x == -1, exp(x) >= 1/2", Bound(((1, 1),), (0, 1))),
        ("x == 1, 2.71 < exp(x) < 2.72", "x == 1, exp(x) >= 3", Bound(((1, 1),), (1, 1))),
        ("x == 1, 2.71 < exp(x) < 2.72", "x == 1, exp(x) < 2.7 or exp(x) > 2.8", Bound(((1, 1),), (1, 0), E)),
        ("x == 2, 7.38 < exp(x) < 7.39", "x == 2, exp(x) < 5.4", Bound(((1, 1),), (1, 0), E)),
        ("x < 0, x < 0 or log(x) > 0", "x > 0, log(x) > x - 1", Bound(((1, 1),), (1, 0))),
        ("x == 2, 0.69 < log(x) < 0.7", "x > 0, log(x) < 1 - 1/x", Bound(((1, -1),), (1, 0))),
        ("x == 4, 1.38 < log(x) < 1.39, sqrt(x) > 0", "x > 0, sqrt(x) < 1 + log(x)/2", Bound(((2, 1),), (1, 0))),
        ("x == 2, y == 2, x^y == 4, 0.69 < log(x) < 0.7", "x > 0, y > 0, x^y < 1 + y*log(x)", Bound(((3, 1),), (1, 0))),
    ],
)
def test_bounds(solvable, unsolvable, bound):
    assert is_satisfiable(encoded(solvable), bound)
    assert is_satisfiable(encoded(unsolvable))
    assert not is_satisfiable(encoded(unsolvable), bound)


@pytest.mark.parametrize(
    "bound",
    [
        Bound(((0, 1),), (0, 0)),
        Bound(((2, 1),), (0, 0)),
        Bound(((-1, 1),), (0, 0)),
        Bound(((1, 1),), (-1, 0)),
        Bound(((1, 1),), (0, 13)),
        Bound(((1, 1),), (0, 0), (E[0], Fraction(272, 100), E[2])),
        Bound(((1, 1),), (0, 0), (E[0], E[1], Fraction(271, 100))),
        Bound(((1, 1),), (0, 0), (E[0], Fraction(0), E[2])),
    ],
)
def test_a_bound_that_is_no_instance_of_the_rule_is_refused(bound):
    with pytest.raises(Open):
        encoded("exp(x) > 0").bound(bound)


def test_approximants():
    assert pade(Fraction(1), 2, 2) / pade(Fraction(-1), 2, 2) == Fraction(19, 7)


def test_a_text_names_the_facts_that_simplified_it():
    encoding = encoded("x > 0, x > 1, x*y > 0")
    assert (encoding.text(2), encoding.support([2]), encoding.support([0, 1])) == ("(> v1 0.0)", {1}, set())


def test_a_folded_name_is_an_unknown():
    formulas = [compare(named("a", symbol("x") * symbol("x")), "<")]
    assert [is_satisfiable(Encoding(formulas, opaque)) for opaque in (["a"], [])] == [True, False]


def test_a_polynomial_too_long_to_spell_is_refused():
    with pytest.raises(Open, match="too large"):
        encoded("(x + y + 1)^140 > 2").text(0)


@pytest.mark.parametrize("bound", ["2*x > 1", "x/3 > 1/6", "4*x - 2 >= 0"])
def test_a_lower_bound_settles_only_the_signs_that_it_should(bound):
    assert [is_satisfiable(encoded(f"{bound}, 1/(x - {pole}) < 0")) for pole in ("3/5", "2/5")] == [True, False]


def test_a_definition_says_nothing_at_a_pole_of_its_arguments():
    """Each atom's value is then 1, so it must not be tied to the others."""
    larger = encoded("Max(1/x, 2) > 0")
    assert [larger.text(larger.definitions[1, rank]).count("(= v0 0.0)") for rank in range(3)] == [1, 1, 1]
    assert not is_satisfiable(encoded("x == 1, Max(1/x, 2) < 2"))


@pytest.mark.parametrize("m", range(3))
@pytest.mark.parametrize("n", range(3))
@pytest.mark.parametrize("x", ["-1/2", "1/2"])
def test_a_bound_holds_at_the_true_value_and_fails_beyond_its_approximant(x, m, n):
    u, bound = Fraction(x), Bound(((1, 1),), (m, n))
    true, near = Fraction(str(mpmath.exp(float(u)))), pade(u, m, n) / pade(-u, n, m)
    found = [is_satisfiable(encoded(f"x == {x}, exp(x) == {v}"), bound) for v in (true, near, 2 * near - true)]
    assert found == [True, False, False]


def test_a_bound_may_be_about_the_first_atom_and_of_the_highest_order():
    assert not is_satisfiable(encoded("exp(1) > 2.7182818284590452354"), Bound(((0, 1),), (MAX_ORDER, MAX_ORDER - 1)))


@pytest.mark.parametrize("at", [1, -1, -300, MAX_ANCHOR])
def test_an_anchor_is_confirmed_to_as_many_digits_as_it_has(at):
    with mpmath.workprec(700):
        mantissa, exponent = mpmath.exp(at).man_exp
    unit = Fraction(2) ** (exponent + 100)
    low, encoding = (mantissa >> 100) * unit, encoded("exp(x) > 0")
    assert encoding.bound(Bound(((1, 1),), (0, 0), (Fraction(at), low, low + unit)))
    with pytest.raises(Open, match="wrong value"):
        encoding.bound(Bound(((1, 1),), (0, 0), (Fraction(at), low + unit, low + 2 * unit)))


@pytest.mark.parametrize(
    ("text", "size", "content", "count"), [("2*x + 6", 9, 2, 1), ("4*x^2 - 4", 4, 4, 2), ("4*x^2 - 4", 3, 4, 1)]
)
def test_factors_multiply_to_the_polynomial_and_a_long_one_stays_whole(monkeypatch, text, size, content, count):
    monkeypatch.setattr(steps, "MAX_FACTORED", size)
    polynomial = encoded(f"{text} > 0").facts[0][1].top
    number, parts = factored(polynomial)
    assert (number, len(parts)) == (content, count)
    assert prod(part**power for part, power in parts) * number == polynomial


@pytest.mark.parametrize(("power", "limit", "is_used"), [(998, 1998, True), (998, 1997, False), (999, 10**6, False)])
def test_a_lower_bound_is_put_into_a_polynomial_only_if_that_stays_short(monkeypatch, power, limit, is_used):
    monkeypatch.setattr(steps, "MAX_FACTORED", 0)
    monkeypatch.setattr(steps, "MAX_SPELLED", limit)
    encoding = encoded(f"x > 1, x^{power} > 1")
    assert encoding.support([1]) == ({0} if is_used else set())


def test_one_strict_lower_bound_may_settle_a_sign():
    assert encoded("x >= 0, y > 0, x^2 + y > 0").text(2) == "true"
    assert encoded("x >= 0, y > 0, -x^2 - y > 0").text(2) == "false"


def test_an_unknown_has_the_places_of_all_its_atoms():
    unknowns = list(map(read_term, ["x", "y/(1 - y)", "x/y"]))
    assert Encoding([], (), unknowns).places == [[0], [1], [0, 1]]
