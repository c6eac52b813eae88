"""A path that refutes a claim, and forgeries of it."""

import pytest

from tests.kernel.logic.asking import last_of
from verify.base.errors import Rejected
from verify.checker.tubes import follow
from verify.kernel.logic.terms import Open

CLAIM = {"field": {"x": "x"}, "assume": "x <= 1", "along": "x < 3/2"}
VALUES, PATH = {"x_0": "1", "t": "1/2"}, {"steps": ["1/8"] * 4, "orders": [1, 4, 4, 40]}


def test_a_path_refutes_a_claim():
    assert follow(last_of(CLAIM)[0], VALUES, PATH) is None


@pytest.mark.parametrize(
    ("claim", "values", "path", "why"),
    [
        ({"along": "x < 2"}, VALUES, {}, "does not refute"),
        ({"during": "x < 5/4"}, VALUES, {}, "during"),
        ({"along": [], "show": "x < 3/2"}, VALUES, {}, "not about paths"),
        ({}, VALUES | {"x_0": "2"}, {}, "assumptions"),
        ({}, VALUES | {"t": "1"}, {}, "time given"),
        ({}, VALUES | {"y": "1"}, {}, "no start"),
        ({}, {"x_0": "1"}, {}, "no start"),
        ({}, VALUES, {"steps": ["1/4", "-1/4", "1/4", "1/4"]}, "forwards"),
        ({}, VALUES, {"steps": ["1/4", "0", "1/8", "1/8"]}, "forwards"),
        ({}, VALUES, {"steps": ["1/4002"] * 2001, "orders": [1] * 2001}, "forwards"),
        ({}, VALUES | {"t": "9"}, {"steps": ["9"], "orders": [9]}, "too long"),
        ({}, VALUES, {"orders": [0, 4, 4, 4]}, "orders"),
        ({}, VALUES, {"orders": [41, 4, 4, 4]}, "orders"),
        ({}, VALUES, {"orders": [4]}, "orders"),
    ],
)
def test_forgeries(claim, values, path, why):
    with pytest.raises((Rejected, Open), match=why):
        follow(last_of(CLAIM | claim)[0], values, PATH | path)
