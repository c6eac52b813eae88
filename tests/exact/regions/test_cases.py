"""The cases leave nothing out, and a job's result holds throughout each."""

import operator
from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest

from tests.exact.regions.test_conditions import read
from tests.exact.regions.test_region import region
from verify.base.errors import InputError, LimitError
from verify.exact.evaluation import Point, all_hold, evaluate_again
from verify.exact.expressions import NotReal, parse
from verify.exact.formulas import symbol
from verify.exact.regions import cases
from verify.exact.regions.cases import explore
from verify.exact.regions.region import Region
from verify.exact.relations import differences

a, b = symbol("a"), symbol("b")
JOBS = {
    "order": lambda a, b: (a < b, a == b, b >= 1, a > b),
    "product": lambda a, b: (a * b >= 0, -a * (b - 1) > 0),
    "square": lambda a, b: (-((a - 1) ** 2) * b >= 0, -((b - 1) ** 2) >= 0),
    "curve": lambda a, b: (a * a + b * b > 1, a > b, a * a + b * b == 1),
}


@pytest.mark.parametrize("name", JOBS)
def test_each_point_lies_in_one_case_and_the_tree_leads_to_it(name):
    tree, job = {}, JOBS[name]
    found = list(explore(region(""), lambda _: job(a, b), tree))
    for case, _ in found:
        assert case.sample is None or all_hold(differences(map(str, case.region.conditions)), case.sample)
    assert any(case.used_z3 for case, _ in found) == (name == "curve")
    for x, y in product(map(Fraction, (-1, 0, "1/2", 1, 2)), repeat=2):
        point, node = Point({"a": x, "b": y}), tree
        ((case, result),) = (own for own in found if all_hold(differences(map(str, own[0].region.conditions)), point))
        while "if" in node:
            node = node["then" if all_hold(differences([node["if"]]), point) else "else"]
        assert result == job(x, y)
        assert node is case.node


def test_what_a_region_settles_splits_nothing():
    assert [result for _, result in explore(region("a-1 > 0"), lambda _: (a > 0, a**3 + a < 2))] == [(True, False)]
    assert [case.used_z3 for case, _ in explore(region("a*b-1 > 0"), lambda _: a > 0)] == [True, True]


def test_a_case_without_a_rational_point_is_split_too():
    results = [result for _, result in explore(region("a^2-2 == 0"), lambda _: (a > 0, a > 2, a > -2))]
    assert sorted(results) == [(False, False, True), (True, False, True)]


def test_a_case_that_turns_out_empty_is_marked_and_left_out():
    tree, empty = {}, region("a^2-2 == 0, a^2-3 == 0")
    assert list(explore(empty, lambda _: b > 0, tree)) == []
    assert tree == {"empty": "b"}


def test_a_comparison_outside_a_case_or_of_a_foreign_symbol_is_refused():
    with pytest.raises(InputError, match="lacks"):
        list(explore(region(""), lambda _: symbol("c") > 0))
    with pytest.raises(InputError, match="lacks"):
        _ = read("a") > 0


def test_the_limit_on_cases(monkeypatch):
    monkeypatch.setattr(cases, "MAX_CASES", 2)
    assert len(list(explore(region(""), lambda _: a > 0))) == 2
    with pytest.raises(LimitError, match="cases"):
        list(explore(region(""), lambda _: a == 0))


@pytest.mark.parametrize(
    ("text", "level", "sign"),
    [("a > 0, 2*a-1 < 0, a-b == 0", 0, 1), ("a > 0, 2*a-1 < 0, a-b == 0", 1, -1), ("a == 0, b == 0", 0, 0)],
)
@pytest.mark.parametrize("compare", [operator.ge, operator.le])
def test_a_curve_that_does_not_cross_the_region_leaves_it_whole(text, level, sign, compare):
    found = explore(region(text), lambda _: compare(a * a + b * b, level))
    assert [result for _, result in found] == [compare(sign, 0)]


def test_a_factor_that_is_zero_spares_asking_about_the_others():
    for zero in "ab":
        assert [result for _, result in explore(region(f"{zero} == 0"), lambda _: a * b >= 0)] == [True]


@pytest.mark.parametrize(
    "text", ["Max(a, b)/(a - b)", "Min(a*b, 1) + Max(a, 0)", "(a + 1)/exp(b) - 1", "a/exp(2*b) - b"]
)
def test_what_earlier_cases_worked_out_is_used_only_where_it_holds(text):
    def value_and_sign(values):
        with suppress(NotReal):
            value = evaluate_again(parse(text), values)
            return value, value > 0, value == 0

    found = list(explore(region(""), lambda _: (a > 1, b == 0, value_and_sign({}))))
    for x, y in product(map(Fraction, (-1, 0, "1/2", 1, 2)), repeat=2):
        point = Point({"a": x, "b": y})
        ((*_, own),) = (own for case, own in found if all_hold(differences(map(str, case.region.conditions)), point))
        assert (own and (point.value(own[0]), *own[1:])) == value_and_sign(point)


def test_a_condition_of_the_region_is_answered_without_a_search(monkeypatch):
    own = region("a*b-1 >= 0")
    monkeypatch.setattr(Region, "takes", None)
    assert [result for _, result in explore(own, lambda _: a * b >= 1)] == [True]


def test_cases_share_their_arithmetic():
    first, second = (total for _, (_, total) in explore(region(""), lambda _: (a > 0, a + b)))
    assert first is second
