"""A claim for t > 0, against a start on the edge of `during`."""

import pytest

from tests.kernel.logic.asking import HAWK, STAG, is_refuted

ALIKE = [["1", "0", "0"], ["0", "1", "0"], ["0", "0", "1"]]
CROWDED = [["-1", "0", "0"], ["0", "-1", "0"], ["0", "0", "-1"]]
CYCLE = [["0", "-1", "1"], ["1", "0", "-1"], ["-1", "1", "0"]]


@pytest.mark.parametrize(
    ("matrix", "dynamic", "during", "start", "expected"),
    [
        (STAG, "replicator", "x1 + x2 == 1", "1/2 1/2", True),
        (STAG, "replicator", "x1 == 2/3", "2/3 1/3", True),
        (STAG, "replicator", "x1 == 3/4", "3/4 1/4", False),
        (STAG, "replicator", "x1 >= x1_0", "1/2 1/2", False),
        (STAG, "replicator", "x1 >= 2/3 + t^2", "2/3 1/3", False),
        (STAG, "best-response", "pi1 >= pi2", "2/3 1/3", True),
        (HAWK, "best-response", "pi1 > pi2 or x1 > x1_0", "2/3 1/3", False),  # it slides, and follows neither reply
        (HAWK, "best-response", "pi1 == pi2", "2/3 1/3", True),
        (HAWK, "imitate-best", "pi1 >= pi2", "2/3 1/3", True),
        (HAWK, "best-response", "x1 == 1/2", "1/2 1/2", False),
        (CROWDED, "best-response", "x1 == x2, x3 <= x3_0", "1/4 1/4 1/2", True),
        (CROWDED, "best-response", "x3 >= x3_0", "1/4 1/4 1/2", False),
        (ALIKE, "replicator", "x1 == x2", "2/5 2/5 1/5", True),
        (ALIKE, "replicator", "x1 == 2*x2", "2/5 1/5 2/5", False),
        (ALIKE, "replicator", "pi1 == pimax", "1/2 1/4 1/4", True),
        (ALIKE, "combination", "x2 == x3", "1/2 1/4 1/4", True),
        (CYCLE, "replicator", "x1 <= 1/2", "1/2 1/4 1/4", True),
        (CYCLE, "replicator", "x1 >= 1/2", "1/2 1/4 1/4", False),
        (CYCLE, "replicator", "x1 + 3*x2^2 == 2/3", "1/3 1/3 1/3", True),
        (CYCLE, "replicator", "x2 == Max(x2, x3)", "1/2 1/4 1/4", True),
        (CYCLE, "replicator", "x3 == Max(x3, x2)", "1/2 1/4 1/4", False),
    ],
)
def test_during_must_last_on_some_path(matrix, dynamic, during, start, expected):
    claim = {"matrix": matrix, "dynamic": dynamic, "along": "x1 > 4/5", "during": during, "later": True}
    values = {f"x{k}_0": share for k, share in enumerate(start.split(), 1)}
    assert is_refuted(claim, **values, **({"p": "1/2"} if dynamic == "combination" else {})) == expected


@pytest.mark.parametrize(
    ("speed", "keys", "expected"),
    [
        ("t", {"during": "x >= 0"}, True),
        ("t", {"during": "x <= 0"}, False),
        ("t^9", {"during": "x <= 0"}, False),
        ("Max(0, t)", {"during": "x <= 0"}, False),
        ("-1", {"during": "x >= 0 or floor(x) >= 0"}, False),
        ("1", {"during": "x^2 >= 0", "assume": "x > 0"}, False),
        ("1", {"during": "x^2 >= 0", "along": "x > 0"}, False),
    ],
)
def test_a_start_that_only_seems_to_rest(speed, keys, expected):
    assert is_refuted({"field": {"x": speed}, "along": "x > 1", "later": True, **keys}, x_0="0") == expected


@pytest.mark.parametrize(("speed", "keys"), [("x^n - 1", {}), ("-1", {"during": "x^n >= 0"})])
def test_a_whole_value_does_not_widen_a_power(speed, keys):
    claim = {"field": {"x": speed}, "along": "x >= 0", "later": True, **keys}
    assert not is_refuted(claim, x_0="0", n="2")
    assert is_refuted({**claim, "along": "x >= 1"}, x_0="1/2", n="2")


def test_no_path_goes_where_a_payoff_is_undefined():
    game = {"matrix": [["sqrt(x1 - 2/3)"], ["0"]], "populations": "2", "dynamic": "protocol", "protocol": "1"}
    assert not is_refuted({**game, "along": "x1 >= 2/3", "later": True}, x1_0="2/3", x2_0="1/3")
