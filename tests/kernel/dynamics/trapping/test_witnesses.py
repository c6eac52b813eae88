import pytest

from tests.kernel.dynamics.trapping.setting import TIT_FOR_TAT, crowd, two_players
from verify.base.errors import Rejected
from verify.kernel.dynamics.trapping.witnesses import confirm

SINK = {"kind": "sink", "centre": ["0", "1"], "axes": [["1/9999", "0"], ["0", "1/9999"]], "free": 0, "rate": "1/9"}


@pytest.mark.parametrize(
    "witness", [[2], {"kind": "ranking", "order": [2, 1]}, {"kind": "flat", "face": [0, 1], "lead": "1"}]
)
def test_a_trap_keeps_its_witness(witness):
    assert confirm(crowd(TIT_FOR_TAT), witness).witness == witness


@pytest.mark.parametrize(
    "witness",
    [
        *([], [3], [2, 2], [2, 1], [0], "2", {"kind": "other"}, {"kind": "ranking", "order": [2, 2]}),
        {"kind": "flat", "face": [1, 0], "lead": "1"},
        {"kind": "flat", "face": [0, 1], "lead": 1},
        {"kind": "corner", "vertex": [2], "stray": "1/99"},
        {"kind": "interval", "centre": "1", "end": "9/10"},
        *(SINK | change for change in ({"free": 2}, {"centre": ["0"]}, {"axes": [["1", "1"]] * 2}, {"more": 1})),
    ],
)
def test_a_forged_witness(witness):
    with pytest.raises(Rejected):
        confirm(crowd(TIT_FOR_TAT), witness)


@pytest.mark.parametrize("dynamic", ["logit", "replicator-mutator"])
def test_a_support_names_no_trap_where_equilibria_do_not_rest(dynamic):
    with pytest.raises(Rejected):
        confirm(crowd("0 1; 1 0", dynamic), [0, 1])


@pytest.mark.parametrize(
    ("matrix", "witness", "support"),
    [
        ("0 1; 1 0", [0, 1], (0, 1)),
        ("0 1; 1 0", {"kind": "sink", "centre": ["1/2"], "axes": [["1/100"]], "free": 0, "rate": "1/9"}, (0, 1)),
        ("0 0; 1 1", {"kind": "interval", "centre": "1", "end": "9/10"}, (1,)),
        ("0 0; 1 1", {"kind": "corner", "vertex": [1], "stray": "1/9"}, (1,)),
    ],
)
def test_each_kind_of_witness_names_its_trap(matrix, witness, support):
    assert confirm(crowd(matrix, "smith"), witness).end.support == support


def test_a_support_names_no_trap_in_two_populations():
    with pytest.raises(Rejected, match="no region"):
        confirm(crowd(two_players("1 0; 0 1", "1 0; 0 1"), "smith"), [0])
