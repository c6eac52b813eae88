"""The fields against the paper's equations."""

from itertools import product

import pytest
from flint import fmpq

from tests.dynamics import GOOD, question, vector
from verify.exact.linear import dot
from verify.kernel.dynamics.fields import Work, balance, dimension, velocity
from verify.kernel.dynamics.motion import system_of

MATRIX = "3 -1 0 2; 1 4 -2 0; 0 1 5 -3; 2 2 -1 4"


def field(population, state, best, worst=-1, plain=True):
    system = system_of(population, fmpq)
    out, count = [0] * dimension(system), len(best)
    work = Work([plain] * system.size, [0] * system.rows, [0] * count * len(out), [0] * count**2, [0] * count)
    velocity(system, state, best, count, worst, work, out)
    return out, work.mix


@pytest.mark.parametrize(
    ("dynamic", "start"),
    list(
        product(
            ["straightforward", "combination", "two-subpopulations"],
            ["1/2 1/6 1/12 1/4", "1/10 1/5 3/5 1/10", "1/2 2/5 1/10 0", "1/10 1/10 4/5 0", "17/25 8/25 0 0"],
        )
    ),
)
def test_the_fields_are_golmans_equations(dynamic, start):
    is_split, p = dynamic == "two-subpopulations", fmpq(1, 3)
    asked = question(MATRIX, dynamic, start, **{"rho" if is_split else "p": "1/3"})
    x, pi = [share for share in asked.start if share], [dot(row, asked.start) for row in asked.matrix]
    n, best, low, spread, mean = len(x), pi.index(max(pi)), min(pi), max(pi) - min(pi), dot(pi, asked.start)
    y = [(1 - p) * share + fmpq((i == 0) - (i == 1), 100) for i, share in enumerate(x)]
    state = [7 * share for share in x] + [a / b for a, b in zip(y, x, strict=True)]
    out, _ = field(asked.population(), state, [best])
    assert len(out) == n * (1 + is_split)
    assert out == field(asked.population(), state, [best], pi.index(low))[0]
    for i in range(n):
        ours = x[i] * (out[i] - dot(x, out))
        if not is_split:
            replicating = (pi[i] - mean) / (spread if dynamic == "combination" else 1)
            assert ours == x[i] * (p * replicating + (1 - p) * ((i == best) - asked.start[best]))
            continue
        z, q = [a - b for a, b in zip(x, y, strict=True)], [(payoff - low) / spread for payoff in pi]
        dz = sum(z[j] * z[i] * q[i] - z[i] * z[j] * q[j] + z[j] * y[i] * q[i] - z[i] * y[j] * q[j] for j in range(n))
        dy = (i == best) * (1 - p) * x[i] - y[i] * asked.start[best]  # (9), and (7) above
        assert (ours, out[n + i]) == (dz + dy, (dy - state[n + i] * (dz + dy)) / x[i])
        in_logarithms = field(asked.population(), state, [best], plain=False)[0][n + i]
        assert i == best or in_logarithms == out[n + i] / state[n + i]


@pytest.mark.parametrize("best", [[0, 1], [2, 0], [0, 1, 2]])
def test_a_slide_is_the_mix_that_keeps_the_tie(best):
    asked, state = question(GOOD, "imitate-best", "1/3 1/3 1/3"), vector("1 3 5")
    out, mix = field(asked.population(), state, best)
    assert (sum(mix), [out[b] for b in best]) == (1, mix)
    assert len({str(dot(asked.matrix[b], [w * rate for w, rate in zip(state, out, strict=True)])) for b in best}) == 1


def test_a_slide_of_two_subpopulations_mixes_the_whole_field():
    population = question("0 2 1; 1 0 2; -1 -1 -1", "two-subpopulations", "1/3 1/3 1/3").population()
    state = vector("1 1 1 1/2 1/4 3/4")
    out, mix = field(population, state, [0, 1])
    pure = [field(population, state, [best])[0] for best in (0, 1)]
    assert out == [dot(mix, rates) for rates in zip(*pure, strict=True)]


def test_no_mix_looks_possible_where_none_can_be_told():
    mix = [1, 1]
    balance(vector("5 5 3 3"), 2, mix)
    assert mix[0] < 0


@pytest.mark.parametrize("dynamic", ["straightforward", "two-subpopulations"])
def test_an_absent_best_response_has_no_one_to_imitate(dynamic):
    population = question("0 1 0; 2 0 0; 3 3 0", dynamic, "1/2 1/2 0").population()
    state = vector("1 1 1/2 1/4")
    # Payoffs 1/2, 1 and 3: lags 5/2 and 2, q = (0, 1/5) and mean q = 1/10. Both weights are 1/2.
    expected = "-5/4 -1" if dynamic == "straightforward" else "-1/20 1/40 1/40 -1/160"
    assert field(population, state, [2])[0] == vector(expected)


@pytest.mark.parametrize(("worst", "spread"), [(-1, 9), (0, 3), (2, 9)])
def test_a_worst_response_that_is_given_is_not_looked_for(worst, spread):
    population = question("1 1 1; 2 2 2; -1 -1 -1", "combination", "1/3 1/3 1/3").population()
    assert field(population, vector("1 1 1"), [1], worst)[0][0] == fmpq(-3, 2 * spread)


def test_the_first_action_may_be_the_worst():
    population = question("0 0; 1 1", "combination", "1/2 1/2").population()
    assert field(population, vector("1 1"), [1])[0] == vector("-1/2 1/2")
    population = question("0 0 0; 2 2 2; 1 1 1", "combination", "1/3 1/3 1/3").population()
    assert [field(population, vector("1 1 1"), [1], worst)[0][0] for worst in (-1, 2)] == vector("-1/2 -1")
