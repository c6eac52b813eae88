import operator
from contextvars import copy_context
from fractions import Fraction
from itertools import product

import pytest

from verify import InputError
from verify.exact import formulas, reals
from verify.exact.evaluation import Point, all_hold, evaluate_again, evaluated, read_number
from verify.exact.expressions import NotReal, parse
from verify.exact.formulas import judged_by
from verify.exact.rationals import (
    spell,
)
from verify.exact.relations import (
    differences,
)
from verify.exact.values import read_value


def test_only_texts_are_read():
    with pytest.raises(InputError, match="in quotes"):
        read_number(3)


def test_a_relation_without_a_value_does_not_hold():
    links = differences(["0 <= log(a) < 1"])
    assert [all_hold(links, {"a": Fraction(a)}) for a in (0, 1, 2, 3)] == [False, True, True, False]


def test_a_point():
    point = Point({"a": Fraction(3), "b": Fraction(0)})
    assert point.value(read_value("2*log(a)^2/sqrt(1 + a) + exp(2*a) + b")) == read_value("log(3)^2 + exp(6)")
    assert [point.judge(read_value(text)) for text in ("b", "b - a")] == [True, False]
    with pytest.raises(NotReal):
        point.value(read_value("1/b"))


def test_a_power_of_a_negative_number_is_not_assumed_away():
    links = differences(["b^a > 1"])
    assert all_hold(links, Point({"a": Fraction(2), "b": Fraction(-2)}))
    with pytest.raises(InputError, match="base is not negative"):
        all_hold(links, {"b": Fraction(-2)})
    assert not all_hold([*links, *differences(["b > 0"])], {"b": Fraction(-2)})


def test_what_is_spelled_is_read_at_any_length():
    assert read_number("+".join(["sqrt(4)"] * 200)) == 400


def test_a_value_is_used_again_only_where_all_its_comparisons_come_out_the_same():
    tree, places = parse("Max(a, 0) + 2*Max(b, 0) + c"), list(product((1, -1), repeat=2))

    def at(a, b):
        with judged_by(Point({"a": Fraction(a), "b": Fraction(b)}).judge):
            return evaluate_again(tree, {})

    def twice():
        evaluated.set({})
        return [[at(*place) for place in places] for _ in range(2)]

    first, second = copy_context().run(twice)
    assert list(map(spell, first)) == ["a + 2*b + c", "a + c", "2*b + c", "c"]
    assert all(map(operator.is_, first, second))


def test_only_so_many_trees_are_remembered(monkeypatch):
    def sizes():
        evaluated.set(known := {})
        return [len(known) for k in range(1, 9) if read_number(f"{k} + 1") == k + 1]

    monkeypatch.setattr(formulas, "MAX_REMEMBERED", 3)
    assert max(copy_context().run(sizes)) == 3


def test_a_point_tells_apart_formulas_that_have_no_key():
    difference = reals.Field(["a", "b"]).read("a - b")
    point = Point({"a": Fraction(3), "b": Fraction(0)})
    assert [point.judge(difference), point.judge(-difference)] == [True, False]
