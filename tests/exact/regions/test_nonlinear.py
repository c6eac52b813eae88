"""What z3 is told of logarithms and roots must be true, and enough to place a point."""

from collections import defaultdict
from fractions import Fraction
from itertools import chain, repeat
from unittest.mock import Mock

import mpmath
import pytest

from tests.exact.regions.test_conditions import read
from verify.exact import smt
from verify.exact.balls import Undecided
from verify.exact.evaluation import Point, all_hold
from verify.exact.regions import nonlinear
from verify.exact.regions.conditions import RELATIONS, Condition
from verify.exact.relations import differences

SIGNS = {comparison: frozenset(signs) for signs, comparison in RELATIONS.items()}


@pytest.fixture(autouse=True)
def without_the_relaxation(monkeypatch):
    monkeypatch.setattr(nonlinear, "guesses", lambda conditions, symbols: ())


def search(*relations):
    parts = (relation.split() for relation in relations)
    return nonlinear.search([Condition(read(f"{a} - ({b})"), SIGNS[sign]) for a, sign, b in parts], ["a", "b"])


@pytest.mark.parametrize(
    "relations",
    [
        "a^2 < 0",
        "a > 0, a <= 0",
        "a^2+b^2 < 1, a*b > 1/2",
        "exp(a) <= 0",
        "exp(a) < 1, a > 0",
        "exp(a) != 1, a == 0",
        "log(a) > 0, a < 1",
        "log(a) > log(b), a <= b",
        "log(a) != log(b), a == b",
        "exp(a)+exp(-a) < 2",
        "exp(3*a) != b^3, exp(a) == b",
        "sqrt(a) < 0",
        "a^(1/6) > 2, a < 64",
        "a^(2/3) != 4, a == 8",
        "a^(-1/2) > 1/2, a > 4",
        "a > log(2), a < 0.693",
        "a < log(2), a > 0.694",
        "log(a) > a, a > 1/2, a < 9",
        "exp(a) < a+1/2, a > -9, a < 9",
        "exp(a) > 3, a < 1",
        "log(a) > -1, a < 1/3, a > 1/9",
        "exp(64*a) != b^64, exp(a) == b",
        "exp(a) > a+2, a > -1, a < 1",
        "log(a) < 1, a > 3",
        "a^(1/7) < 1/2, a > 1",
        "a^(8/7) > 3, a > 1, a < 2",
        "(a+b)^17 < 0, a+b > 0",
        "b/(a-1) < 0, a > 1, b > 0",
    ],
)
def test_what_cannot_hold(relations):
    assert search(*relations.split(", ")) == (False, None)


@pytest.mark.parametrize(
    "relations",
    [
        "a^2 > 2, a^2 < 2.0001, a >= 0, a != 0",
        "a*b == 1, 3*a == 1",
        "exp(a) > 1000, exp(a) < 1001",
        "exp(-a) > 1000, exp(-a) < 1001",
        "exp(a/2) > 1.1, a < 1/5",
        "log(a) > 1, a < 2.72",
        "log(a) < 1, a > 2.71",
        "log(a) > exp(b), b > 0, a < 3",
        "a^(1/6) > 2, a < 65, a > 0",
        "b/(a-1) < -1, b > 0, a > 0, a != 1",
    ],
)
def test_a_point_is_found(relations):
    may_hold, point = search(*relations.split(", "))
    assert may_hold
    assert all_hold(differences(relations.split(", ")), point)


def test_a_tie_at_an_irrational_value_has_no_point():
    assert search("a^2 == 2") == search("log(a) == 1") == (True, None)


@pytest.mark.parametrize("text", ["exp(a)", "exp(-a/2)", "log(a)", "a^(1/7)", "a^(9/7)", "a^(-2/7)"])
def test_every_bound_holds_on_the_true_curve_and_is_near_it(text):
    (curve,) = (encoding := nonlinear._Encoding(read(text))).curves
    function = eval(f"lambda a: {text.replace('^', '**')}", vars(mpmath).copy())
    at = curve.x.at({"|a|": Fraction(2)})
    facts = [*encoding.facts, nonlinear._bounds_near(curve, at, Fraction(1, 4))]

    def allows(a, error):
        y = Fraction(float(function(mpmath.mpf(a))) + error)
        near = (smt.numeral(y + sign * Fraction(1, 10**12)) for sign in (-1, 1))
        pins = [f"(= |a| {smt.numeral(Fraction(a))})", f"(<= {next(near)} {curve.y} {next(near)})"]
        return nonlinear._solved(facts + pins, [10**6])[0] == smt.SAT

    assert all(allows(a, 0) for a in (0.125, 1, 1.5, 1.875, 2, 2.125, 2.5, 9))
    assert not any(allows(a, error) for a, error in [(2, 1e-9), (2, -1e-9)])
    assert not any(allows(a, 0.3) and allows(a, -0.3) for a in (1.875, 2.125))


def test_what_z3_gives_up_on_is_undecided(monkeypatch):
    monkeypatch.setattr(nonlinear, "ROUNDS", [1])
    with pytest.raises(Undecided, match="undecided whether"):
        search("a*b > 1", "a^2 < b")


@pytest.mark.parametrize("constant", ["exp(3000)", "exp(-800)"])
def test_a_constant_out_of_reach_is_undecided(constant):
    with pytest.raises(Undecided, match="too large or too small"):
        search(f"a > {constant}")


def test_a_point_outside_a_domain_meets_nothing():
    assert not nonlinear.meets(Point({"a": Fraction(-1)}), [Condition(read("log(a)"), SIGNS["!="])])


def answered(monkeypatch, *replies):
    """z3 gives these replies, and then the last for ever."""
    solved = Mock(side_effect=chain(replies, repeat(replies[-1])))
    monkeypatch.setattr(nonlinear, "_solved", solved)
    return solved


def model(a):
    return smt.SAT, defaultdict(Fraction, {"|a|": Fraction(a)})


@pytest.mark.parametrize(
    ("relations", "count"),
    [
        ("log(a) > 9", nonlinear.REFINEMENTS),
        ("log(a) > 9, b == 0", nonlinear.REFINEMENTS),
        ("log(a) == 9, b == 0", 3),
        ("a^2 > 9", 1),
    ],
)
def test_how_often_it_refines_and_with_how_much_work(relations, count, monkeypatch):
    solved = answered(monkeypatch, model("1/2"))
    assert search(*relations.split(", ")) == (True, None)
    quick, long = nonlinear.ROUNDS
    assert [own.args[1] for own in solved.call_args_list] == [(quick, long)] + [(quick,)] * (count - 1)


@pytest.mark.parametrize(("relation", "a"), [("log(a) > 9", 0), ("exp(a) < 1", 200), ("exp(a) > 1", -200)])
def test_no_tangent_is_drawn_outside_a_domain_or_far_out(relation, a, monkeypatch):
    solved = answered(monkeypatch, model(a))
    assert (search(relation), solved.call_count) == ((True, None), 1)


def test_giving_up_on_a_refinement_leaves_it_possible(monkeypatch):
    answered(monkeypatch, model(1), (smt.UNKNOWN, {}))
    assert search("log(a) > 9") == (True, None)


def test_the_message_names_the_last_two_conditions(monkeypatch):
    answered(monkeypatch, (smt.UNKNOWN, {}))
    with pytest.raises(Undecided, match="whether a < 3 and b < 4 can"):
        search("a > 0", "b > 0", "a*b > 1", "a < 3", "b < 4")


def test_signs_that_exclude_each_other_need_no_solver(monkeypatch):
    solved = answered(monkeypatch, model(1))
    assert (search("b > 0", "a > 0", "a < 0"), solved.called) == ((False, None), False)


def test_what_the_relaxation_settles_needs_no_solver(monkeypatch):
    solved, (outside, inside) = answered(monkeypatch, model(1)), (Point({"a": Fraction(a)}) for a in (2, 3))
    monkeypatch.setattr(nonlinear, "guesses", Mock(side_effect=[None, [outside, inside]]))
    assert search("log(a) > 1", "a < 2") == (False, None)
    assert search("log(a) > 1") == (True, inside)
    assert not solved.called


@pytest.mark.parametrize(("within", "a"), [("1/2", 3), ("1/100", "22/7"), ("1/1000", "311/99"), ("1/10^5", "355/113")])
def test_the_point_is_a_plain_one_near_the_model(within, a, monkeypatch):
    answered(monkeypatch, model(PI := "3.1415926535"))
    _, point = search(f"a > {PI}-{within}", f"a < {PI}+{within}")
    assert abs(point["a"] - Fraction(PI)) < read(within)
    assert point["a"].denominator <= Fraction(a).denominator


@pytest.mark.parametrize("y", [0, Fraction(1, 2), 3])
def test_a_symbol_is_guessed_from_its_exponential(y):
    (curve,) = nonlinear._Encoding(read("exp(a)")).curves
    guess = nonlinear._by_inverse({curve.y: Fraction(y)}, [curve], ["a"])
    assert guess == ({"a": pytest.approx(float(mpmath.log(float(y))))} if y else {})
