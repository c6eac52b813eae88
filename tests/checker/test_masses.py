"""The bounds on masses and waits hold the exact values whatever the vectors are, and are tight if those are good."""

import random
from fractions import Fraction

import pytest
from flint import arb

from tests import chains
from tests.stationary import WELLS, ball, chain, solved
from verify.base.errors import Rejected
from verify.checker.masses import _error, _imbalance, enclose_masses, enclose_sums
from verify.exact.balls import precision
from verify.kernel.rules.epsilon import Epsilon
from verify.kernel.stationary.distribution import ChainAt


@pytest.fixture(autouse=True)
def _bits():
    with precision(160):
        yield


def enclose_waits(at, visits, waits):
    return enclose_sums(at.rows, visits)(dict.fromkeys(visits, arb(1)), waits)


def exactly(source, inverse):
    """The chain at 1/inverse, and by plain linear algebra its masses, visits and waits."""
    process, ranking = solved(source)
    at, names = ChainAt(process, ranking, Epsilon(f"1/{inverse}")), process.chain.states
    steps = chains.at({**source, "states": names}, Fraction(1, inverse))
    rows = {names.index(a): {names.index(b): p for b, p in row.items()} for a, row in steps.items()}
    rest = rows.keys() - at.goal
    restarted = {a: {b: p for b, p in rows[a].items() if b in rest} for a in rest} | {-1: dict.fromkeys(rest, 1)}
    for a in rest:
        if ending := sum(p for b, p in rows[a].items() if b in at.goal):
            restarted[a][-1] = ending
    visits, waits = chains.stationary(restarted), chains.waits(rows, at.goal)
    masses = {state: mass for state, mass in chains.stationary(rows).items() if mass}
    return at, masses, {a: visits[a] / visits[-1] for a in rest}, {a: waits[a] for a in rest}


def random_chain(source):
    count = source.randint(2, 7)
    pairs = [(a, b) for a in range(count) for b in range(count) if a != b and source.random() < 0.4] or [(0, 1)]
    return chain(*(f"{a} {b} {source.randint(1, 3)}/30*eps^{source.randint(0, 3)}" for a, b in pairs))


def off(vector, source, by):
    return {state: ball(value * (1 + by * source.choice([-1, 0, 1]))).mid() for state, value in vector.items()}


@pytest.mark.parametrize("seed", range(30))
def test_the_bounds_hold_and_follow_the_error_at_any_epsilon(seed):
    source = random.Random(seed)
    at, masses, visits, waits = exactly(random_chain(source), source.choice([2, 10, 10**80]))
    for by in (Fraction(1, 1000), Fraction(1, 10**30)):
        found = enclose_masses(at.rows, at.closed, off(masses, source, by))
        assert found.keys() == masses.keys()
        for states in at.closed:
            assert all((found[a] / found[states[0]]).overlaps(ball(masses[a] / masses[states[0]])) for a in states)
        times = enclose_waits(at, off(visits, source, by), off(waits, source, by))
        assert all(times[state].overlaps(ball(wait)) for state, wait in waits.items())
    assert all(own.rel_accuracy_bits() > 85 for own in [*found.values(), *times.values()])


def test_a_split_between_wells_is_seen_though_each_state_balances_to_150_digits():
    at, masses, *_ = exactly(WELLS, 10**80)
    forged = {state: ball(mass * (Fraction(101, 100) if state < 2 else 1)) for state, mass in masses.items()}
    found = enclose_masses(at.rows, at.closed, forged)
    assert (found[0] / found[3]).contains(ball(masses[0] / masses[3]))
    with pytest.raises(Rejected, match="far from balance"):
        enclose_masses(at.rows, at.closed, forged | {0: 2 * forged[0], 1: 2 * forged[1]})


def test_a_well_that_waits_twice_as_long_is_seen():
    at, _, visits, waits = exactly(chain("a b eps", "b a eps", "b c eps^3", "c a eps^9"), 10**80)
    with pytest.raises(Rejected, match="far from balance"):
        enclose_waits(at, {a: ball(x) for a, x in visits.items()}, {a: ball(2 * x) for a, x in waits.items()})


def test_visits_that_are_wrong_cannot_vouch_for_wrong_waits():
    at, _, visits, waits = exactly(chain("a b eps"), 10)
    assert visits == waits == {0: 10}
    found = enclose_waits(at, {0: arb(11)}, {0: arb(11)})[0]
    assert found.upper().overlaps(11 * (arb(3) * 2 * 2 / 11).exp() * arb(1, 1e-6))
    assert found.contains(10)


def test_each_merger_counts_the_surplus_of_the_smaller_group_in_units_of_its_flow():
    flows = {0: {1: arb(64), 2: arb(1)}, 1: {0: arb(62), 2: arb(7)}, 2: {1: arb(4), 3: arb(2)}, 3: {0: arb(1)}}
    assert _imbalance(flows).overlaps(ball(Fraction(2, 64) + Fraction(2, 7) + Fraction(1, 2)))


@pytest.mark.parametrize("flow", [arb(1, 2), arb(0)])
def test_a_flow_that_may_not_be_positive_vouches_for_nothing(flow):
    with pytest.raises(Rejected, match="too few"):
        _error({0: {1: flow}, 1: {0: flow}})


def test_the_error_grows_with_the_states_and_stops_at_a_half():
    error = _error({0: {1: arb(100)}, 1: {0: arb(51)}})
    assert error.upper().overlaps(ball("2.94").exp() * arb(1, 1e-6))
    assert error.contains(ball("-2.94").exp())
    with pytest.raises(Rejected):
        _error({0: {1: arb(2)}, 1: {0: arb(1)}})
