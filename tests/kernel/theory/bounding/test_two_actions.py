from itertools import product

import pytest

import verify
from tests.bounds import TIMINGS
from verify.kernel.theory.bounding.two_actions import TwoActions
from verify.kernel.theory.theorem import Unmet


@pytest.mark.parametrize("timing", TIMINGS)
def test_against_the_chain_for_every_sign(timing):
    for first, second in product((-1, 0, 2, 3), repeat=2):
        game = verify.Game.symmetric(matrix := [[first, 1], [0, 1 + second]])
        if first <= 0 and second <= 0:
            with pytest.raises(Unmet, match="both are played"):
                TwoActions(matrix, timing)
            continue
        two = TwoActions(matrix, timing)
        for size in range(2, 13):
            chain = verify.stable(game, "population", population=size, revision=timing)
            rows = {row.profile and row.profile[0] - 1: row for row in chain.classes}
            assert rows.keys() - {None} == two.rates.keys()
            assert (None in rows) == two.swaps(size)
            assert [rows[a].potential for a in two.rates] == two.potentials(size)
            if size >= two.least:
                assert None not in rows or not two.is_complete
                assert {a for a, row in rows.items() if row.stable} == {
                    a for a, rate in two.rates.items() if rate == min(two.rates.values())
                }


def test_thresholds():
    assert [TwoActions([[21, 0], [0, 20]], timing).least for timing in TIMINGS] == [42, 42, 42]
    assert [TwoActions([[1, 0], [0, 1]], timing).is_complete for timing in TIMINGS] == [True, True, False]
    assert TwoActions([[2, 0], [0, 1]], "simultaneous").is_complete
    assert TwoActions([[2, 0], [0, 1]], "simultaneous").potentials(9) == [3, 7]


@pytest.mark.parametrize(
    ("matrix", "potentials", "is_complete"),
    [
        ([[3, 0], [0, 2]], [400_000, 600_001], True),
        ([[3, 0], [5, 1]], [0], True),
        ([[1, 0], [0, 1]], [500_001, 500_001], False),
        ([["sqrt(2)", 0], [0, 2]], [585_787, 414_214], True),
    ],
)
def test_one_size_beyond_the_chain(matrix, potentials, is_complete):
    result = verify.stable({"matrix": matrix}, "kmr", population=10**6)
    assert [row.potential for row in result.classes] == potentials
    assert result.to_json().get("complete", True) == is_complete
    assert verify.check(result.certificate).valid


def test_what_one_size_leaves_to_the_chain():
    with pytest.raises(verify.InputError, match="swap their actions"):
        verify.stable({"matrix": [[2, 0], [0, 1]]}, "kmr", population=2, method="theorem")
    with pytest.raises(verify.InputError, match="only with --for-large"):
        verify.stable({"matrix": [["a", 0], [0, 1]]}, "kmr", population=10**6, assume="a > 1")


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_dominant_action_and_a_tie_decide_from_the_least_sizes(timing):
    for matrix, action in (([[1, 1], [0, 0]], 0), ([[0, 0], [1, 1]], 1)):
        dominant = TwoActions(matrix, timing)
        assert (dominant.rates, dominant.least) == ({action: 0}, 2)
    assert TwoActions([[1, 0], [0, 1]], timing).least == (3 if timing == "simultaneous" else 2)
