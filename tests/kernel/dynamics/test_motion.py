import pytest
from flint import arb, fmpq

from tests.dynamics import IDENTITY, question, rows, vector
from verify.exact.linear import dot
from verify.kernel.dynamics.motion import Chart, Mode, Motion, system_of

GAME = "0 3 1; 1 0 2; -1 -1 0"


def motion_of(dynamic, number=arb):
    return Motion(system_of(question(GAME, dynamic, "1/2 1/4 1/4").population(), number), dot, arb.exp, arb.log)


def test_imitation_raises_the_odds_of_the_best_as_an_exponential():
    motion = motion_of("imitate-best", fmpq)
    series = motion.expand([fmpq(2), fmpq(1), fmpq(1)], Mode((0,)), Chart(1), 3)
    assert series == ([[2, 2, 1, fmpq(1, 3)], [1, 0, 0, 0], [1, 0, 0, 0]], [[1, 0, 0, 0], [0] * 4, [0] * 4], [])
    assert motion.lead_series((0, 1), series) == [0, -2, -1, fmpq(-1, 3)]
    sliding = motion.expand([fmpq(2), fmpq(1), fmpq(1)], Mode((0, 1)), Chart(2), 3)
    assert (motion.lead_series((0, 1), sliding), [own[0] for own in sliding.mix]) == ([0] * 4, [fmpq(3, 5), fmpq(2, 5)])


def test_guards():
    motion = motion_of("combination")
    assert (motion.has_best, motion.has_worst) == (True, True)
    assert (motion_of("replicator").has_best, motion_of("straightforward").has_worst) == (False, False)
    assert motion.guards(Mode((0,), 2)) == [(0, 1), (0, 2), (1, 2)]
    assert (motion.guards(Mode((1, 2))), motion.guards(Mode())) == ([(1, 0)], [])


def test_charts_describe_one_state():
    motion = motion_of("two-subpopulations")
    position, chart = motion.start([arb(1) / 2, arb(1) / 4, arb(1) / 4])
    assert all(map(arb.overlaps, motion.state(position, chart), map(arb, [1, 0.5, 0.5, 0.5, 0.5, 0.5])))
    position[4] = arb(0.25)
    for new in (Chart(1), Chart(2, (0,)), Chart(2, (1,)), Chart(0, (1, 2))):
        position, chart = motion.recharted(position, chart, new), new
        state = motion.state(position, chart)
        assert state[new.anchor] == 1
        relative = [weight / state[0] for weight in state[:3]] + state[3:]
        assert all(abs(own - due) < 1e-12 for own, due in zip(relative, [1, 0.5, 0.5, 0.625, 0.25, 0.5], strict=True))


def test_slopes_against_differences():
    motion, mode, chart = motion_of("two-subpopulations"), Mode((0,), 2), Chart(1, (0,))
    position = list(map(arb, [0.25, 0, -0.5, 0.625, 0, -1]))

    def rates(k, shift):
        moved = [w + shift * (own == k) for own, w in enumerate(position)]
        return [rate[0] for rate in motion.expand(motion.state(moved, chart), mode, chart, 0).rates]

    slopes = motion.slopes(motion.state(position, chart), mode, chart)
    assert list(slopes) == [0, 2, 3, 5]
    for k, column in slopes.items():
        for slope, up, down in zip(column, rates(k, 1e-5), rates(k, -1e-5), strict=True):
            assert abs(slope - (up - down) / 2e-5) < 1e-6


def test_both_subpopulations_start_with_the_same_mix():
    position, _ = motion_of("two-subpopulations").start([arb(1) / 2, arb(1) / 4, arb(1) / 4])
    assert list(map(float, position)) == pytest.approx([0, -0.693147, -0.693147, 0.5, 0.5, 0.5])


@pytest.mark.parametrize("plain", [(), (1,), (0, 1)])
def test_the_rates_of_two_subpopulations_are_golmans(plain):
    """The second action is best and the first is worst. Only a best response's s_i need be plain."""
    matrix, weights, parts = "0 0 0; 3 1 2; 1 0 1", vector("2 3 1"), vector("1/4 2/3 1/2")
    system = system_of(question(matrix, "two-subpopulations", "1/3 1/3 1/3").population(), fmpq)
    series = Motion(system, dot, None, None).expand(weights + parts, Mode((1,), 0), Chart(2, plain), 0)
    x = [weight / 6 for weight in weights]
    pi = [dot(row, x) for row in rows(matrix)]
    q = [own / pi[1] for own in pi]
    dy = [x[i] * int(i == 1) / 2 - x[i] * parts[i] * x[1] for i in range(3)]
    dz = [x[i] * q[i] / 2 - x[i] * (1 - parts[i]) * dot(x, q) for i in range(3)]
    growth = [(a + b) / share for a, b, share in zip(dy, dz, x, strict=True)]
    found = [own[0] for own in series.rates]
    assert found[:3] == [own - growth[2] for own in growth]
    for i in {0, *plain}:
        change = dy[i] / x[i] - parts[i] * growth[i]
        assert found[3 + i] == (change if i in plain else change / parts[i])


def test_three_best_responses_slide_in_the_mix_that_keeps_their_tie():
    system = system_of(question(IDENTITY, "imitate-best", "1/2 1/4 1/4").population(), fmpq)
    series = Motion(system, dot, None, None).expand(vector("1 1 1"), Mode((0, 1, 2)), Chart(0), 0)
    assert series.mix == [[fmpq(1, 3)]] * 3
