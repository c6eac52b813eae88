"""The rules of calculus against mpmath, with hints drawn at random, and what an undecided claim says."""

import random
from contextlib import suppress
from fractions import Fraction
from itertools import product

import mpmath
import pytest

import verify
from tests.search.test_prove_properties import value
from verify.exact.relations import COMPARISONS
from verify.kernel.logic import reductions
from verify.kernel.logic.boxes import Exclusion
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.terms import (
    Open,
    apply,
    compare,
    conjuncts,
    read_formula,
    read_term,
    replaced,
    subterms,
    symbol,
)
from verify.search.prover.gaps import gap_in

X, Y = symbol("x"), symbol("y")
LEAVES = ["x", "x", "y", "1", "2", "(x - 1)", "(x + y)"]
SHAPES = ["{} + {}", "{} - {}", "{}*{}", "{}/{}", "log({})", "exp({})", "sqrt({})", "{}^2", "{}^3", "{}^y"]
REGIONS = ["x > 0, y > 0", "0 <= x <= 1, y > 1", "x != 0, y < 0", "x >= 1, y > 0", "x < 0, y > 0", "x >= y, y != 0"]
GRID = [Fraction(k, 4) for k in (-12, -4, -1, 0, 1, 2, 3, 4, 5, 8, 12)]


def drawn(chance, depth=2):
    if not depth:
        return chance.choice(LEAVES)
    return f"({chance.choice(SHAPES).format(drawn(chance, depth - 1), drawn(chance, chance.randrange(depth)))})"


def is_true(formula, point):
    if formula.head in ("and", "or"):
        return (all if formula.head == "and" else any)(is_true(part, point) for part in formula.args)
    with suppress(ArithmeticError, TypeError), mpmath.workdps(60):
        for power in (part for part in subterms([formula]) if part.head == "^" and part.args[1].symbols):
            base, exponent = (value(arg, point) for arg in power.args)
            if not (base > 0 or base == 0 < exponent):  # mpmath takes (-1)^y where y happens to be whole
                return False
        gap = value(formula.args[0], point)
        return COMPARISONS[formula.head](gap if abs(gap) > 1e-40 else 0, 0)
    return False


def has_solution(formulas, between=(0,)):
    """On the grid. A further symbol is the one between x and the anchor."""
    extra = apply("and", *formulas).symbols - {"x", "y"}
    points = product(GRID, GRID[1::3], between if extra else [0])
    return any(all(is_true(own, {"x": x, "y": y} | dict.fromkeys(extra, z)) for own in formulas) for x, y, z in points)


def hints(chance, rule, g, other):
    return {
        "slope": lambda: [X, other, chance.random() < 0.3],
        "equation": lambda: [X, other],
        "split": lambda: [[compare(X, chance.choice([">", ">="]), other), compare(X, "<", other)]],
        "instance": lambda: [[compare(replaced([g], {Y: X})[0], ">")], [X], [chance.choice([X, X / Y, Y])]],
        "tangents": lambda: [[read_term("x^y")], [other]],
        "logarithms": lambda: [[g, *g.args, compare(g, ">")]],
    }[rule]()


@pytest.mark.parametrize("rule", ["slope", "equation", "split", "instance", "tangents", "logarithms"])
def test_what_a_rule_refutes_has_no_solution(rule):
    """The rule's questions are answered by mpmath on a grid, so that only the rule is on trial."""
    chance, refuted = random.Random(0), 0
    reasoner = Reasoner(lambda formulas: not has_solution(formulas, sorted({*GRID[1:-1], Fraction(1, 8)})))
    for _ in range(40):
        f, other = read_term(drawn(chance)), read_term(chance.choice(["0", "0", "1", "1", "y", "-1", "1/y"]))
        g = replaced([f], {X: other})[0] - f if rule == "slope" else f - read_term(drawn(chance, 1))
        formulas = [*conjuncts([read_formula(chance.choice(REGIONS))]), compare(g, ">")]
        with suppress(Open):
            getattr(reductions, f"by_{rule}")(reasoner, formulas, *hints(chance, rule, g, other))
            assert not has_solution(formulas), formulas
            refuted += 1
    assert refuted


def test_an_excluded_box_has_no_solution():
    chance, excluded = random.Random(0), 0
    for _ in range(400):
        box = {name: tuple(GRID[(k := chance.randrange(10)) : k + 2]) for name in (X, Y)}
        formula = compare(read_term(drawn(chance)), chance.choice([">", ">=", "=="]), read_term(drawn(chance, 1)))
        if Exclusion([formula], [X, Y]).excludes(box):
            excluded += 1
            inside = ([low + (high - low) * k / 3 for k in range(4)] for low, high in box.values())
            assert not any(is_true(formula, {"x": x, "y": y}) for x, y in product(*inside)), (formula, box)
    assert excluded > 50


def test_a_gap_is_narrowed_to_the_open_case():
    *case, part = conjuncts([read_formula("x > 0, z > 0, log(x) > x, x >= 4")])
    gap = gap_in(case, {frozenset(case): [part, *case]})
    assert (gap["step"], gap["range"], gap["holds"]) == ("x >= log(x)", ["x > 0", "x >= 4"], True)
    assert gap["points"] > 10
    assert gap_in(conjuncts([read_formula("x^2 < 0, x > 1")]), {})["holds"] is None


def test_only_an_undecided_claim_has_a_gap():
    result = verify.prove({"show": "x^2 >= 0"}, {"assume": "x > 0", "steps": "x > 1", "show": "x > -1"})
    assert result.claims[0].gap is None
    assert "the step x > 1 is open for x > 0; it fails at a point there" in " ".join(str(result).split())


@pytest.mark.parametrize(
    ("assume", "show", "verdict"),
    [
        ("p > 0, q > 0", "(2*p + q)^90 > p^90 + q^90", "proved"),  # by the signs of the coefficients
        ("p > 0, q > 0, r > 0", "(p + q + r)^25 > p^25 + (q + r)^25", "proved"),
        ("0 < p < q", "(q - p)^32 + p^32 < q^32", "proved"),  # by homogeneity
        ("p >= 0, q > 0", "(p + q)^90 > p^90 + q^90", "refuted"),
        ("0 < p <= q", "(q - p)^32 + p^32 < q^32", "refuted"),
    ],
)
def test_sums_of_high_powers(assume, show, verdict):
    result = verify.prove({"assume": assume, "show": show})
    assert result.claims[0].verdict == verdict
    assert verify.check(result.certificate)
