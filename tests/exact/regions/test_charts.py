import pickle
from fractions import Fraction
from random import Random

import pytest

import verify
from verify.exact import smt
from verify.exact.evaluation import Point, all_hold, read_number
from verify.exact.formulas import judged_by, sign, symbols_of
from verify.exact.operations import apply
from verify.exact.regions.conditions import Condition, factorised
from verify.exact.regions.region import Region
from verify.exact.relations import differences

from .test_relaxation import ONES, SIGNS


def polynomial(text):
    with judged_by(ONES.judge):
        return read_number(text)


def conditions(*relations):
    return [Condition(polynomial(left), frozenset(SIGNS[way])) for left, way in (r.rsplit(" ", 1) for r in relations)]


def region(*relations, values=("log(a)", "exp(b)")):
    result = Region.charted(["a", "b"], map(polynomial, values))
    for condition in conditions(*relations):
        result = result.where(condition)
    return result


@pytest.fixture
def without_z3(monkeypatch):
    monkeypatch.setattr(smt, "_ask", lambda *_: pytest.fail("z3 was asked"))


@pytest.mark.parametrize(
    ("relations", "text", "signs"),
    [
        (["a >", "a - exp(2) >="], "log(a) + exp(b) - 2", {1}),
        (["a >", "a - exp(2) >=", "b - log(3) >="], "log(a) + exp(b) - 5", {0, 1}),
        (["a >", "a - 1 <", "b =="], "log(a) - exp(b) + 1", {-1}),
        (["a >", "log(a) - exp(b) =="], "a - 1", {1}),
        (["a >", "log(a) - exp(b) =="], "a + 1", {1}),
        (["a >", "log(a) - exp(b) <"], "log(a)*exp(-b) - 1", {-1}),
        (["a >", "log(a) - exp(b) <"], "a - exp(1)", {-1, 0, 1}),
        (["a - exp(1) <"], "a", {-1, 0, 1}),  # where a may have no logarithm
        (["a >", "a - 3 <", "a - exp(1) >"], "log(a) - 1", {1}),
    ],
)
def test_signs(relations, text, signs):
    assert region(*relations).signs_at_most(polynomial(text)) == signs


@pytest.mark.parametrize(
    ("values", "relations", "text", "signs"),
    [
        (["log(3 - a)", "exp(-2*b)"], ["a - 3 <", "a - 2 >"], "log(3 - a) - exp(-2*b)", {-1}),
        (["log(3 - a)", "exp(-2*b)"], ["a - 3 <", "log(3 - a) - 1 >", "b >"], "log(3 - a)*exp(2*b) - 1", {1}),
        (["log(3 - a)", "exp(-2*b)"], ["a - 3 <", "log(3 - a) - exp(-2*b) >"], "a - 2", {-1}),
        (["log(a)/log(1/2)", "b"], ["a >", "a - 2 >=", "b + 1 >="], "log(a)/log(2) + b", {0, 1}),
        (["log(a/2)", "exp(b + 1)"], ["a >", "a - 2 <=", "b + 1 >="], "log(a/2) - exp(b + 1) + 1", {-1, 0}),
        (["a", "b", "log(2)"], ["a - log(2) >=", "b - a >="], "b - log(2)", {0, 1}),
    ],
)
def test_signs_on_other_axes(values, relations, text, signs):
    assert region(*relations, values=values).signs_at_most(polynomial(text)) == signs


def test_no_sign_at_a_point_of_a_region_is_ruled_out():
    source = Random(0)
    firsts = ["log(a)", "log(a/2)", "log(5 - a)", "log(2*a + 1)", "log(a)/log(2)", "log(2/3)*exp(a)", "a"]
    seconds = ["exp(b)", "exp(-b)", "exp(b/2 + 1)", "log(3)*b"]
    for _ in range(120):
        values = [source.choice(firsts), source.choice(seconds), source.choice(["1", "log(2)", "sqrt(2)"])]
        at = {"a": ["1", "2", "exp(1)", "4"], "b": ["0", "-2", "log(2)", "1"]}
        point = Point({name: polynomial(source.choice(own)) for name, own in at.items()})
        own = region("a >", "a - 5 <", values=values)
        for _ in range(5):
            symbolic, other = source.choice([*values[:2], "a", "b"]), source.choice([*values, "1", "exp(1)", "0"])
            text = f"({symbolic} - {source.choice([-1, 1, 1, 2])}*({other}))*{source.choice(['1', '1', 'exp(-b)'])}"
            if symbols_of(value := polynomial(text)):
                for factor, _ in factorised(value)[1]:
                    there = sign(point.value(factor))
                    assert there in own.signs_at_most(factor), (own.conditions, factor)
                    own = own.where(Condition(factor, frozenset([there, source.choice([0, there])])))


def test_a_tie_with_a_constant_has_an_exact_point(without_z3):
    tie = region("a >", "log(a) - exp(b) - log(2) ==", "b ==", values=["log(a)", "exp(b)", "log(2)"])
    assert {name: str(value) for name, value in tie.sample.items()} == {"a": "2*exp(1)", "b": "0"}


def test_a_region_keeps_its_chart_when_pickled():
    copy = pickle.loads(pickle.dumps(region("a >", "a - 2 >", values=["log(a/2)", "exp(-b)"])))
    assert copy.signs_at_most(polynomial("log(a/2) + exp(-b)")) == {1}


def test_a_condition_outside_the_chart_still_counts():
    narrow = region("a >", "a - exp(1) >", "a - 3 <")
    assert not narrow.takes(polynomial("log(a) - 2"), frozenset([1]))
    assert not narrow.meets(conditions("log(a) - 2 >"))
    assert narrow.meets(conditions("20*log(a) - 21 >"))


def test_a_far_corner_has_a_sample_but_no_example(without_z3):
    far = region("a >", "log(a) + 5000*exp(b) <", "b >")
    assert all_hold(differences(["log(a) < -5000", "b > 0"]), far.sample)
    assert far.example() is None


def test_a_game_in_log_and_exp_has_the_rational_answer_inside_regions_and_on_their_borders(without_z3):
    source = Random(0)
    cells, places = [source.randrange(3) for _ in range(8)], source.sample(range(8), 2)

    def game(*values):
        own = [dict(zip(places, values, strict=True)).get(place, cell) for place, cell in enumerate(cells)]
        return [[own[0:2], own[2:4]], [own[4:6], own[6:8]]]

    result = verify.stable(game("log(a)", "exp(b)"), assume="a > 0")
    for x, y in (row.example.values() for row in verify.stable(game("x", "y"), assume="y > 0").regions):
        point = {"a": apply("exp", [Fraction(x)]), "b": apply("log", [Fraction(y)])}
        (own,) = (row for row in result.outcomes if any(all_hold(differences(where), point) for where in row.where))
        assert list(own.stable) == list(verify.stable(game(x, y)).stable)


@pytest.mark.parametrize("just_below_1", ["2*10^7*(sqrt(10^14 + 1) - 10^7)", "exp(-1/10^30)"])
def test_no_outcome_comes_from_the_width_of_an_enclosure(just_below_1):
    result = verify.stable({"matrix": [["a", 0], [0, just_below_1]]}, "logit", assume="a > 1")
    assert [list(row.stable) for row in result.outcomes] == [["1,1"]]
    assert verify.check(result.certificate)
