"""Each rule gives what it should, and refuses what would be false."""

import pytest

from verify.base.errors import Rejected
from verify.kernel.logic import deduction

BASIS = [
    "symbol f(a): Real",
    "symbol g(a): Real",
    "symbol joined(a, b): Bool",
    "axiom positive: f(a) > 0",
    "table weights(w, a): x >= 0, entry(weight=x)",
    "table counts(v, a): True, entry(size=k)",
    "define total: sum(f(a) for a in Thing)",
    "define part(x): sum(g(a) for a in Thing if f(a) > x)",
    "define others: sum(1 for i in Other)",
    "paths path(a, c, x): joined(a, b), b, f(b)",
    "paths slope(a, c, x): True, b, g(b)",
]


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(deduction, "WORK", 100_000)


def theory():
    letters = {"Thing": "abc", "Other": "i", "Weights": "w", "Counts": "v", "Int": "k", "Real": "xy"}
    return deduction.Theory(letters, ["Thing", "Other"], BASIS)


def derive(text):
    theory().derive([*text.split("; "), "show done: True"], "True")


@pytest.mark.parametrize(
    "steps",
    [
        "show it: f(a) + f(b) > 0 by positive",
        "show it: f(a) + f(b) > 0 by positive(), positive(a=b)",
        "show it: f(b) + f(c) > 0 by positive()",
        "let h(a): 2*f(a); show it: h(b) == f(b) + f(b)",
        "define h(a): 2*f(a); show it: h(b) == f(b) + f(b) by h",
        "choose h(x): y, y > x; show it: h(x) > x by h(y=x + 1)",
        "choose h: a, g(a) > 0, f(a); show it: implies(g(b) > 0, g(h) > 0 and f(h) <= f(b)) by h",
        "build h(y): Weights, f(a) + y*y; show it: weight(h(0), b) == f(b) by h(y=0), positive",
        "show it: weight(w, a) >= 0 by weights",
        "show it: implies(all(weight(w, a) == weight(w1, a) for a in Thing), w == w1) by same_weights(w2=w1)",
        "show it: total >= f(b) > 0 by sums(a, total), positive",
        "show it: total > 0 by sums(a, 0 - total), positive",
        "show it: b == c or total >= f(b) + f(c) by sums(a, total - at(b, f(b)) - at(c, f(c))), positive",
        "show it: implies(all(g(a) == 2*f(a) for a in Thing), part(0) == 2*total)"
        " by sums(a, part(0) - 2*total), positive",
        "show it: implies(all(g(a) == -f(a) for a in Thing), part(0) == -total) by sums(a, part(0) + total), positive",
        "show it: path(a, a, 0) by path_empty",
        "show it: implies(joined(a, b) and joined(b, c), path(a, c, f(b) + f(c))) by path_edge, path_joined",
        "show it: implies(path(a, c, x), x > 0 or c == a)"
        " by induction(path(a, c, x), x > 0 or x == 0 and c == a), positive",
        "show it: implies(path(a, c, x), any(path(a, c, y) and y <= x for y in Real)) by path_least(), positive",
        "choose h(a, c): x, path(a, c, x) and all(x <= y for y in Real if path(a, c, y));"
        " show it: implies(path(a, c, x), h(a, c) <= x) by path_least(), positive, h",
    ],
)
def test_what_follows_is_derived(steps):
    derive(steps)


@pytest.mark.parametrize(
    "steps",
    [
        "show it: f(a) > 0",
        "show it: f(a) > 0 and f(b) > 0 by positive()",
        "show it: False by positive, weights, same_weights, path_empty, path_edge, path_least, slope_least",
        "define h(a): 2*f(a); show it: h(b) == f(b) + f(b)",
        "choose h: a, g(a) > 0; show it: g(h) > 0 by h",
        "choose h: a, True, f(a); show it: f(h) >= f(b) by h",
        "build h: Weights, g(a); show it: weight(h, b) == g(b) by h",
        "build h: Weights, g(a); show it: implies(g(b) > 0, weight(h, b) == g(b)) by h",
        "show it: implies(weight(w, a) == weight(w1, a), w == w1) by same_weights",
        "show it: total > f(b) by sums(a, total), positive",
        "show it: implies(f(a) > 0, total > 0) by sums(a, total)",
        "show it: total >= f(b) + f(c) by sums(a, total - at(b, f(b)) - at(c, f(c))), positive",
        "show it: total == f(a) by sums(a, total - at(a, f(a))), positive",
        "show it: implies(all(g(a) == f(a) for a in Thing), part(1) == total) by sums(a, part(1) - total), positive",
        "show it: path(a, b, f(b)) by path_edge",
        "show it: implies(path(a, b, 1), path(a, c, 2)) by path_joined()",
        "show it: implies(path(a, c, x), x > 0) by induction(path(a, c, x), x > 0), positive",
        "show it: implies(path(a, c, x), x == 0) by induction(path(a, c, x), x == 0), positive",
        "show it: implies(f(b) == 0 and path(a, c, x), x == 0) by induction(path(a, c, x), x == 0 and f(b) == 0)",
        "choose h(a, c): x, slope(a, c, x) and all(x <= y for y in Real if slope(a, c, y));"
        " show it: implies(slope(a, c, x), h(a, c) <= x) by slope_least(), h",
    ],
)
def test_what_does_not_follow_is_not_derived(steps):
    with pytest.raises(Rejected, match="step it: z3"):
        derive(steps)


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("axiom it: False", "no rule"),
        ("symbol h: Real", "no rule"),
        ("table h(w, a): False, entry(other=x)", "no rule"),
        ("show: True", "no rule"),
        ("show positive: True", "taken"),
        ("let f(a): 1", "taken"),
        ("let a1: 1", "taken"),
        *((f"define {name}(x, y): sum(-1 for a in Thing)", "taken") for name in ("all", "any", "implies", "sum", "at")),
        ("let h(a, a): 1", "repeated"),
        ("let h(f): 1", "no variable"),
        ("let h: x", "no parameter"),
        ("let h: 1, 2", "form of its rule"),
        ("define h: x", "no parameter"),
        ("define h: h + 1", "no symbol"),
        ("define h: sum(x for a in Thing)", "no parameter"),
        ("define h: sum(1 for k in Int)", "finite"),
        ("define h(a): sum(f(a) for a in Thing)", "index"),
        ("choose h: x, x == y", "no parameter"),
        ("choose h: a, True, y*f(a)", "no parameter"),
        ("choose h(x): x, x > 0", "is a parameter"),
        ("choose h: x, x > 0, x", "finite"),
        ("build h: Thing, 1", "no table"),
        ("build h: Weights, y", "no parameter"),
        ("build h(a): Weights, f(a)", "is a parameter"),
        ("build h: Counts, 1/2", "sort"),
        ("build h: Weights, 1, 2", "form of its rule"),
        ("paths h(k, k1, x): True, k, 1", "not finite"),
        ("paths h(a, c, x): y > 0, a, y", "not finite"),
        ("paths h(a, c, x): True, c, 1", "two ends"),
        ("paths h(a, i, x): True, a, 1", "two ends"),
        ("paths h(a, c, k): True, a, 1", "two ends"),
        ("show it: x", "sort"),
        ("show it: False by it", "no earlier theorem"),
        ("show it: False by it()", "no earlier theorem"),
        ("show it: False by False", "no earlier theorem"),
        ("show it: True by positive by positive", "cannot read"),
        ("show it: False by positive(a=1)", "sort"),
        ("show it: False by sums(k, 0)", "finite"),
        ("show it: False by sums(a, total + 1)", "no combination"),
        ("show it: False by sums(a, f(a))", "no combination"),
        ("show it: False by sums(a, part(0, x=1))", "no combination"),
        ("show it: False by sums(a, part(True))", "sort"),
        ("show it: False by sums(a, True*total)", "sort"),
        ("show it: False by sums(a, total - others)", "different sorts"),
        ("show it: False by induction(joined(a, c, x), True)", "one start"),
        ("show it: False by induction(path(c, c, x), True)", "one start"),
    ],
)
def test_a_step_that_breaks_its_rule_is_refused(step, reason):
    with pytest.raises(Rejected, match=reason):
        derive(step)


def test_a_statement_is_a_theorem_in_the_symbols_of_the_basis():
    own, step = theory(), "show it: f(a) >= 0 by positive"
    assert own.derive([step], "f(a) >= 0") == [step]
    assert own.derive([step], "f(a) > 0") == []
    with pytest.raises(Rejected, match="do not end in its statement"):
        own.derive([], "f(a) > 1")
    with pytest.raises(Rejected, match="no symbol"):
        own.derive(["let well: True", "show so: well"], "well")
