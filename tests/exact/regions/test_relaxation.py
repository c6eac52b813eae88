from fractions import Fraction
from random import Random

import mpmath
import pytest

import verify
from verify.exact.balls import Undecided
from verify.exact.evaluation import Point, read_number
from verify.exact.formulas import judged_by
from verify.exact.regions import relaxation
from verify.exact.regions.conditions import Condition
from verify.exact.regions.relaxation import ends_of, guesses

SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
ONES = Point({"a": Fraction(1), "b": Fraction(1)})


def points(*relations):
    with judged_by(ONES.judge):
        split = (text.rsplit(" ", 1) for text in relations)
        return guesses([Condition(read_number(left), frozenset(SIGNS[sign])) for left, sign in split], ["a", "b"])


@pytest.mark.parametrize(
    "relations",
    [
        ["a - exp(2) >", "log(a) - b <", "b - 2 <="],
        ["a - 1 <=", "log(a) - b >", "b >="],
        ["exp(b) + log(a) <=", "a - 1 >="],
        ["b - log(3) >", "3*exp(-b) + exp(-b)*log(a) - 1 >=", "log(a) <="],
        ["a - 3 >", "log(a) - 1 <"],
        ["a - 2 ==", "log(a) - 7/10 >="],
        ["2*a - 3 <", "log(a) - 1/2 >"],
        ["b + 1 <", "2*exp(b) - 1 >"],
        ["exp(-b) + exp(-2*b) <"],
        ["exp(b/2) - a >", "exp(b/2) - 1 <", "a - 1 >"],
        ["a - 1 ==", "log(a) !="],
    ],
)
def test_contradictions(relations):
    assert points(*relations) is None


def test_conditions_that_hold_somewhere_are_never_called_empty():
    source = Random(0)
    parts = {"a": lambda a, b: a, "b": lambda a, b: b, "log(a)": lambda a, b: mpmath.log(a), "1": lambda a, b: 1}
    parts |= {"exp(b)": lambda a, b: mpmath.exp(b), "exp(-b)": lambda a, b: mpmath.exp(-b)}
    parts |= {"log(2)": lambda a, b: mpmath.log(2), "exp(1)": lambda a, b: mpmath.e}
    with mpmath.workdps(50):
        for _ in range(150):
            at = source.choice([1, 2, mpmath.e, mpmath.mpf(1) / 2]), source.choice([0, 1, -1, mpmath.log(2)])
            relations = []
            for _ in range(5):
                names = {source.choice(["a", "b", "log(a)", "exp(b)"]), *source.sample(sorted(parts), 1)}
                terms = {name: source.choice([-2, -1, 1, 1]) for name in sorted(names)}
                value = sum(times * parts[name](*at) for name, times in terms.items())
                sign = 0 if abs(value) < 1e-40 else int(mpmath.sign(value))
                comparison = source.choice([text for text, signs in SIGNS.items() if sign in signs])
                relations.append(" + ".join(f"({times})*{name}" for name, times in terms.items()) + f" {comparison}")
            assert points(*relations) is not None, relations


@pytest.mark.parametrize(
    ("relations", "a", "b"),
    [
        (["log(a) - 1 ==", "b - log(2) =="], "exp(1)", "log(2)"),
        (["a - 2 ==", "2*exp(b) - 1 =="], "2", "-log(2)"),
        (["a - exp(2) =="], "exp(2)", "1"),
        (["log(a) - 199 ==", "b =="], "exp(199)", "0"),
    ],
)
def test_a_tie_has_an_exact_point(relations, a, b):
    *_, point = points(*relations)
    assert {name: str(value) for name, value in point.items()} == {"a": a, "b": b}


def test_a_guess_stays_within_reach():
    assert list(points("log(a) - 200 ==", "exp(b) - 1 ==")) == []
    # A short fraction near 1/1000 is 0, which has no logarithm.
    assert [point["b"] for point in points("1000*exp(b) - 1 ==")] == [read_number("-log(1000)")]


@pytest.mark.parametrize("limit", ["MAX_AXES", "MAX_CONDITIONS"])
def test_a_large_problem_is_left_open(limit, monkeypatch):
    relations = ["log(a) >", "log(b) >", "exp(a) + log(a) + log(b) <"]
    monkeypatch.setattr(relaxation, limit, 3)
    assert points(*relations) is None
    monkeypatch.setattr(relaxation, limit, 2)
    assert list(points(*relations)) == []


def test_the_ends_of_a_number_within_reach():
    large, small = Fraction(2**4096), Fraction(1, 2**1000)
    for value in (0, large, -small):
        assert ends_of(value) == [value, value]
    low, high = ends_of(read_number("sqrt(2)"))
    assert low**2 < 2 < high**2 < low**2 + Fraction(1, 10**25)
    for value in (-large * 3 / 2, small * 3 / 4):
        with pytest.raises(Undecided, match="too large or too small"):
            ends_of(value)


def test_a_ball_that_cancellation_made_vast_has_no_ends():
    with pytest.raises(Undecided, match="too large or too small"):
        ends_of(read_number("exp(10^30*log(1 + 1/10^30))"))


def test_a_game_in_a_logarithm_has_the_regions_of_a_plain_symbol():
    result = verify.stable({"matrix": [["log(a)", 0], [1, 2]], "assume": ["a > 0"]}, "kmr")
    assert sorted(row.where for row in result.outcomes) == [
        [["a < exp(7/2)", "a > exp(13/5)"]],
        [["a <= exp(13/5)"]],
        [["a >= exp(7/2)"]],
    ]
    assert verify.check(result.certificate).valid


@pytest.mark.parametrize("bound", ["b < 5000", "b > -1000", "b < 10^30"])
def test_a_far_bound_on_an_exponent_is_no_obstacle(bound):
    result = verify.stable({"matrix": [["exp(b)", 0], [0, "a"]]}, rule="logit", assume=["a > 0", bound])
    assert len(result.outcomes) == 3
