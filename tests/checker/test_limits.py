"""A forged witness for each rule of the check on limits."""

from fractions import Fraction

import pytest
from flint import fmpq

import verify
from tests.stationary import WELLS, chain, reason
from verify.checker.limits import _join


def forged(source, terms, limits=None, **options):
    """`terms` has a position, an order and a coefficient for each state."""
    certificate = verify.stable(source, limit=True, **options).certificate
    states, orders, coefficients = zip(*map(str.split, terms), strict=True)
    tie = {"states": list(map(int, states)), "orders": list(orders), "coefficients": list(coefficients)}
    certificate["witness"]["stationary"]["limit"] = [tie]
    for row, limit in zip(certificate["claim"]["classes"], limits or (), strict=False):
        row["limit"] = limit
    return certificate


@pytest.mark.parametrize("unit", [1, 5, -1])
def test_the_right_terms_serve_in_any_unit_and_order(unit):
    certificate = forged(WELLS, [f"{state} 0 {unit * mass}" for state, mass in ((2, 8), (0, 2), (3, 4), (1, 3))])
    assert [row["limit"] for row in certificate["claim"]["classes"]] == ["2/17", "3/17", "8/17", "4/17"]
    assert verify.check(certificate).valid


def test_a_split_between_wells_is_rejected_though_each_state_balances():
    certificate = forged(WELLS, ["0 0 2", "1 0 3", "2 0 2", "3 0 1"], ["1/4", "3/8", "1/4", "1/8"])
    assert "do not balance" in reason(certificate)


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        (["0 0 3", "1 0 3", "2 0 8", "3 0 4"], "do not balance"),
        (["0 0 2", "1 0 3", "2 1 8", "3 1 4"], "do not balance"),
        (["0 0 2", "1 0 3"], "not listed"),
        (["0 1 2", "1 1 3"], "leaves out a stable state"),
        (["0 1 2", "1 1 3", "2 1 2", "3 1 1"], "do not join"),
        (["0 0 0", "1 0 0", "2 0 0", "3 0 0"], "not 0"),
        (["0 0 2", "1 0 3", "2 0 8", "3 0 4", "3 0 4"], "twice"),
        (["0 0 2", "1 0 3", "2 0 8", "4 0 4"], "from 0 to 3"),
        (["0 0 2", "1 0 3", "2 0 8", "-1 0 4"], "from 0 to 3"),
        (["0 0 2", "1 0 3", "2 -1 0", "3 -1 0"], "no way back"),
    ],
)
def test_forged_terms(terms, message):
    assert message in reason(forged(WELLS, terms))


def test_right_terms_do_not_prove_other_limits():
    assert "limit" in reason(forged(WELLS, ["0 0 2", "1 0 3", "2 0 8", "3 0 4"], ["3/17", "2/17"]))


@pytest.mark.parametrize("key", ["orders", "coefficients"])
def test_each_state_needs_a_term(key):
    certificate = verify.stable(WELLS, limit=True).certificate
    certificate["witness"]["stationary"]["limit"][0][key].pop()
    assert "list of 4" in reason(certificate)


def test_a_cycle_through_states_of_higher_order():
    source = chain("a x eps^(3/2)/2", "x b eps^(1/2)/3", "b y eps^(3/2)/5", "y a 1/7", "a z eps^4", "z a 1/2")
    assert verify.check(forged(source, ["0 0 2", "1 1 3", "2 0 5", "3 3/2 7"])).valid
    assert "do not balance" in reason(forged(source, ["0 0 2", "1 0 3", "2 0 5", "3 3/2 7"]))


def test_irrational_terms():
    source = chain("a b sqrt(2)*eps^log(4)", "b a eps^(2*log(2))")
    assert verify.check(forged(source, ["1 0 2", "0 0 sqrt(2)"])).valid
    assert "rational" in reason(forged(source, ["0 0 sqrt(2)", "1 0 2"]))
    assert "do not balance" in reason(forged(source, ["0 0 1", "1 0 1414213562373095/1000000000000000"]))


def test_a_split_with_symbols():
    source = chain("a b p*eps", "b a eps", "b c eps^k", "c b q*eps^k", "c d eps", "d c eps/(1 + p)")
    result = verify.stable(source, limit=True, assume=["p > 0", "q > 0", "k > 1"])
    (region,) = result.regions
    limit = region.classes[0].limit
    assert limit.subs({symbol: {"p": 2, "q": 3}[symbol.name] for symbol in limit.free_symbols}) == Fraction(3, 17)
    certificate = result.certificate
    assert verify.check(certificate).valid
    leaves = [certificate["witness"]["cases"]]
    for node in leaves:
        leaves += [node[side] for side in ("then", "else") if side in node]
        if "region" in node:
            (tie,) = node["witness"]["stationary"]["limit"]
            pairs = zip(tie["states"], tie["coefficients"], strict=True)
            tie["coefficients"] = [f"q*({text})" if state > 1 else text for state, text in pairs]
    assert "do not balance" in reason(certificate)


def test_each_closed_class_has_its_own_tie():
    result = verify.stable(chain("a b eps", "b a eps/2", "c c 1", "d e eps^2/3", "e d eps^2", "f a eps"), limit=True)
    assert [row.limit for row in result.classes] == [*map(Fraction, ["1/3", "2/3", "1", "3/4", "1/4", "0"])]
    certificate = result.certificate
    assert verify.check(certificate).valid
    certificate["witness"]["stationary"]["limit"].reverse()
    assert reason(certificate)


def test_a_small_group_joins_a_large_one_so_that_few_states_move():
    group = [[0], large := [1, 2], large]
    _join(group, [(0, 1, fmpq(1)), (2, 0, fmpq(1))])
    assert all(own is large for own in group)
