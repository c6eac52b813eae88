from fractions import Fraction

import verify
from tests.forgery import changed
from tests.stationary import chain, holds
from verify.search.stationary import enclosures

FORK = chain("s t 1/2", "t s 1/3", "s a eps", "t b eps^2", "b c 1/2", "c b 1/4", "u a eps", "z z 1", "v u eps")


def test_a_sure_end_is_exact_and_a_class_starts_from_its_first_state():
    result = verify.stable(FORK, epsilon="1/10")
    rows = {row.name: row.absorption for row in result.classes}
    assert [(own.low, own.high) for own in rows["v"]] == [(1, 1), (0, 0), (0, 0)]
    assert all(map(holds, rows["{s;t}"], [Fraction(103, 118), Fraction(15, 118), 0]))
    assert "The chance of ending" in repr(result)


def test_absorption_is_left_out_where_it_is_too_large(monkeypatch):
    monkeypatch.setattr(enclosures, "MAX_ABSORPTION", 23)
    result = verify.stable(FORK, epsilon="1/10")
    assert {row.absorption for row in result.classes} == {None}
    assert "closed class is left out" in " ".join(repr(result).split())
    assert verify.check(result.certificate).valid
    assert not verify.check(changed(result.certificate, ("claim", "classes", 1, "absorption"), [])).valid


class Split(verify.Rule):
    def start(self):
        return "start"

    def step(self, state):
        return [(verify.eps, "a"), (1 - verify.eps, "b")] if state == "start" else [(1, state)]


def test_a_rule_has_the_chances_from_its_start_though_that_is_no_class():
    result = verify.stable(rule=Split, epsilon="1/10")
    assert list(map(holds, result.absorption, [Fraction(1, 10), Fraction(9, 10)])) == [True, True]
    assert "The start 0.100000 0.900000" in " ".join(repr(result).split())
    assert verify.check(result.certificate, rule=Split).valid
    assert not verify.check(changed(result.certificate, ("claim", "absorption", 0, "low"), "0.2"), rule=Split).valid


def test_a_class_of_a_built_in_rule_ends_in_its_own_closed_class():
    result = verify.stable([[[0, 0], [0, 0]], [[1, 1], [1, 0]]], epsilon="1/10")
    assert result.closed_classes > 1
    for row in result.classes:
        assert sum(own.low for own in row.absorption) <= 1 <= sum(own.high for own in row.absorption)
        assert not row.closed_class or row.absorption[row.closed_class - 1].low == 1
