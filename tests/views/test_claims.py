"""The scope that is printed holds all that a proof may take from the domain of an assumption."""

import math
import random
from fractions import Fraction
from itertools import product

import pytest

import verify
from verify.base.remarks import Remark
from verify.kernel.logic.claims import Claim
from verify.kernel.logic.statements import Statement
from verify.views.claims import _scope

FORMS = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "log({})", "sqrt({})", "exp({})", "power({}, {})"]
BOUNDS = ["x > 0", "x >= 0", "x > 1", "x != 0", "x < 1", "y > 0", "y >= -1", "y == 2"]


def real_power(base, exponent):
    if base < 0 or (base == 0 and exponent <= 0):
        raise ValueError
    return base**exponent


def drawn(rng, depth):
    """A term as a claim spells it, and as Python does. An exponent is a symbol, so each power is a real one."""
    if not depth:
        return (leaf := rng.choice("xxyy12")), leaf
    form, (a, own_a), (b, own_b) = rng.choice(FORMS), drawn(rng, depth - 1), drawn(rng, rng.randrange(depth))
    if form.startswith("power"):
        return f"({a}^y)", form.format(own_a, "y")
    return form.format(a, b), form.format(own_a, own_b)


def value(text, x, y):
    names = {"x": x, "y": y, "power": real_power, "log": math.log, "sqrt": math.sqrt, "exp": math.exp}
    try:
        return eval(text.replace("^", "**"), names)
    except (ValueError, ZeroDivisionError, TypeError):
        return None


def test_an_assumed_term_has_a_value_wherever_the_printed_conditions_hold():
    rng, inside, outside = random.Random(4), 0, 0
    for _ in range(400):
        (term, own), bound = drawn(rng, 2), rng.choice(BOUNDS)
        scope = _scope(Statement(Claim(id="a", assume=[bound, f"{term} > z"], show=["z > 0"])))
        needs = scope.partition("defined only for ")[2] or "True"
        for x, y in product(map(Fraction, (-2, -1, 0, "1/2", 1, 2)), repeat=2):
            if "has none" not in needs and value(f"{bound} and {needs}", x, y):
                inside += 1
                assert value(own, x, y) is not None, (scope, x, y)
            else:
                outside += value(own, x, y) is None
    assert min(inside, outside) > 1000


def test_a_side_of_an_or_restricts_only_itself():
    row = verify.prove({"assume": "x == 0 or 1/x > 1", "show": "x > 0"}).claims[0]
    assert row.counterexample == {"x": "0"}
    assert row.scope == "all real values with x == 0 or 1/x > 1; with 1/x > 1 defined only for x != 0"


def test_two_bounds_never_pass_for_four():
    with pytest.warns(Remark, match="on one side only"):
        row = verify.prove({"assume": "x > 5, y < -3", "show": "0 < x, y < 1"}).claims[0]
    assert (row.verdict, row.statement) == ("proved", "0 < x, and y < 1")
    row = verify.prove({"assume": "0 < x, x < 1, y < 0", "show": ["0 < x", "y < 1"]}).claims[0]
    assert (row.verdict, row.statement) == ("proved", "0 < x, and y < 1")
