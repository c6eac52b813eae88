import random
from itertools import product
from operator import le

import pytest

from verify.kernel.theory.maxima import populations
from verify.kernel.theory.maxima.populations import flawless
from verify.kernel.theory.theorem import Unmet


def spread(size, width):
    return [own for own in product(range(size + 1), repeat=width) if sum(own) == size]


@pytest.mark.parametrize(
    ("widths", "sizes", "seats"), [([3], [5], 2), ([3], [4], 3), ([2], [2], 2), ([2, 3], [3, 2], 1)]
)
def test_against_every_state(widths, sizes, seats):
    rng, spans = random.Random(0), [range(widths[0]), range(widths[0], sum(widths))][: len(widths)]
    meetings, states = (
        [sum(own, ()) for own in product(*map(spread, counts, widths))] for counts in ([seats] * len(sizes), sizes)
    )
    for _ in range(30):
        best = {own for own in meetings if rng.random() < 0.7}
        expected = [state for state in states if all(own in best for own in meetings if all(map(le, own, state)))]
        assert sorted(flawless(best, spans, sizes, seats)) == expected


@pytest.mark.parametrize(
    ("limit", "value", "size"),
    [("MAX_MAXIMISERS", 6, 5), ("MAX_MAXIMISERS", 3, 2), ("MAX_WORK", 3 * 4, 2)],
)
def test_the_limits_are_met_exactly(monkeypatch, limit, value, size):
    """Two actions whose meetings all tie."""
    monkeypatch.setattr(populations, limit, value)
    best = set(spread(2, 2))
    assert len(flawless(best, [range(2)], [size], 2)) == size + 1
    monkeypatch.setattr(populations, limit, value - 1)
    with pytest.raises(Unmet):
        flawless(best, [range(2)], [size], 2)


def test_as_many_counts_as_the_limit_may_fill_one_pattern(monkeypatch):
    monkeypatch.setattr(populations, "MAX_MAXIMISERS", 4)
    assert sorted(populations._filled((2, 1, 2), 8, 2)) == [(2, 1, 5), (3, 1, 4), (4, 1, 3), (5, 1, 2)]
