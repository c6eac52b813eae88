import pytest

from tests.kernel.logic.asking import HAWK, STAG, is_refuted


@pytest.mark.parametrize(
    ("matrix", "dynamic", "keys", "x1", "expected"),
    [
        (STAG, "replicator", {"invariant": "x1 > 1/2"}, "1/2", True),
        (STAG, "replicator", {"invariant": "x1 >= 1/2"}, "1/2", True),
        (STAG, "replicator", {"invariant": "x1 >= 1/2"}, "3/5", False),
        (STAG, "replicator", {"invariant": "x1 >= 2/3"}, "2/3", False),
        (STAG, "replicator", {"invariant": "x1 >= 1/2", "assume": "x1 > 2/3"}, "1/2", False),
        (STAG, "replicator", {"invariant": "x1 > 1/2", "assume": "x1 > 2/3"}, "1/2", False),
        (STAG, "replicator", {"invariant": "x1 > 1/2", "assume": "x1 <= 1/2"}, "1/2", False),
        (STAG, "replicator", {"invariant": "x1 >= 1/2", "during": "x1 >= 1/2"}, "1/2", False),
        (STAG, "replicator", {"invariant": "x1 > 1/2", "assume": "log(2) > 0"}, "1/2", True),
        (STAG, "best-response", {"invariant": "x1 >= 2/3"}, "2/3", True),
        (STAG, "best-response", {"invariant": "x1 > 2/3"}, "2/3", False),
        (STAG, "imitate-best", {"invariant": "x1 >= 2/3"}, "2/3", False),
        (STAG, "imitate-best", {"invariant": "x1 >= 1/2"}, "1/2", True),
        (STAG, "imitate-best", {"invariant": "x1 >= 3/4"}, "3/4", False),
        (HAWK, "best-response", {"invariant": "x1 <= 2/3"}, "2/3", False),
        (HAWK, "imitate-best", {"invariant": "x1 < 2/3"}, "2/3", True),
    ],
)
def test_states_through_which_a_path_leaves(matrix, dynamic, keys, x1, expected):
    assert is_refuted({"matrix": matrix, "dynamic": dynamic, **keys}, x1=x1, x2=f"1 - {x1}") == expected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"along": "x1 > x1_0"}, True),
        ({"along": "x1 > x1_0", "later": True}, False),
        ({"along": "x2 > x2_0", "later": True}, True),
        ({"along": "x1 >= x1_0 + t"}, True),
        ({"along": "x1 >= x1_0 - t"}, False),
        ({"along": "x1 > 4/5", "during": "x1 > 4/5"}, False),
        ({"along": "log(x2 - 1/2) > 0"}, False),
        ({"along": "x2 > 1/4", "assume": "x2 > 1/4"}, False),
    ],
)
def test_starts_that_break_a_claim_at_once(keys, expected):
    assert is_refuted({"matrix": STAG, "dynamic": "replicator", **keys}, x1_0="3/4", x2_0="1/4") == expected
