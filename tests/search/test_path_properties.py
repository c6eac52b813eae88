"""Verdicts on random claims about paths, against paths from mpmath."""

from fractions import Fraction
from functools import cache

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verify
from verify.exact import smt

LEVELS = st.sampled_from(["1/4", "1/3", "1/2", "2/3", "3/4"])
SIGNS = st.sampled_from([1, -1])
SMALL = st.integers(-2, 2)
TIMES = [k / 4 for k in range(13)]
fewer = settings(max_examples=settings().max_examples // 3)


@pytest.fixture(autouse=True)
def _without_cvc5(monkeypatch):
    monkeypatch.setattr(smt, "is_installed", lambda _: False)


def number(text):
    return mpmath.mpf(Fraction(text).numerator) / Fraction(text).denominator


def beyond(name, sign, level):
    return f"{name} {'>' if sign > 0 else '<'} {level}"


def settled(claim):
    result = verify.prove(claim, seconds=1)
    assert verify.check(result.certificate).reason is None
    return result.claims[0]


def solution(speeds, start):
    return mpmath.odefun(lambda _, state: speeds(*state), 0, list(map(number, start)), tol=1e-9, degree=8)


@fewer
@given(SMALL, SMALL, st.sampled_from(["replicator", "imitate-best"]), SIGNS, LEVELS, SIGNS, LEVELS, st.booleans())
def test_claims_about_games(a, b, dynamic, sign, level, goal_sign, goal, is_limit):
    def lead(x):
        return a * x - b * (1 - x)

    @cache
    def path(start):
        side = mpmath.sign(a * Fraction(start) - b * (1 - Fraction(start)))

        def speed(x):
            return [x * (1 - x) * (lead(x) if dynamic == "replicator" else side)]

        free = solution(speed, [start])
        # Imitation stops where the best response changes.
        return lambda t: (
            free(t)[0] if dynamic == "replicator" or lead(free(t)[0]) * side >= 0 else number(Fraction(b, a + b))
        )

    def tends_to_1(start):
        here = a * Fraction(start) - b * (1 - Fraction(start))
        return here > 0 and a >= 0

    claimed = {"tends_to": 1} if is_limit else {"along": beyond("x1", goal_sign, goal)}
    found = settled({"matrix": [[a, 0], [0, b]], "dynamic": dynamic, "assume": beyond("x1", sign, level), **claimed})
    starts = [Fraction(level) + sign * Fraction(step) for step in ("1/1000", "1/5")]
    if found.verdict == "proved" and is_limit:
        assert all(map(tends_to_1, starts))
    elif found.verdict == "proved":
        assert all(goal_sign * (path(start)(t) - number(goal)) > -1e-6 for start in starts for t in TIMES)
    elif found.verdict == "refuted":
        start, time = Fraction(found.counterexample["x1_0"]), number(found.counterexample.get("t", "0"))
        assert sign * (start - Fraction(level)) > 0
        assert not tends_to_1(start) if is_limit else goal_sign * (path(start)(time) - number(goal)) < 1e-6


@fewer
@given(st.tuples(*[SMALL] * 4), st.integers(0, 1), st.sampled_from([(1, 0), (1, 1), (2, 1)]), st.booleans())
def test_claims_about_fields(entries, cubic, weights, is_invariant):
    (a, b, c, d), (u, v) = entries, weights
    field = {"x": f"({a})*x + ({b})*y - {cubic}*x^3", "y": f"({c})*x + ({d})*y - {cubic}*y^3"}
    size = f"{u}*x^2 + {v}*y^2"
    claimed = {"invariant": f"{size} <= 1"} if is_invariant else {"assume": "x^2 + y^2 <= 1/2", "along": f"{size} < 2"}
    found, bound = settled({"field": field, **claimed}), 1 if is_invariant else 2

    def sizes(start, times):
        path = solution(lambda x, y: [a * x + b * y - cubic * x**3, c * x + d * y - cubic * y**3], start)
        return [u * x**2 + v * y**2 for x, y in map(path, times)]

    if found.verdict == "proved":
        assert (
            max(max(sizes(start, TIMES)) for start in [("1/2", "1/2"), ("1/2", "-1/2"), ("7/10", "0")]) < bound + 1e-6
        )
    elif found.verdict == "refuted" and "t" in found.counterexample:
        values = {name.removesuffix("_0"): text for name, text in found.counterexample.items()}
        first, last = sizes((values["x"], values["y"]), [0, number(values["t"])])
        assert first < bound + 1e-6 < last + 2e-6
