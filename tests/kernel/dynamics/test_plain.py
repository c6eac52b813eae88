import pytest

from tests.dynamics import EVEN, GOOD, IDENTITY, question, sign, vector
from verify.kernel.dynamics.best_replies import End
from verify.kernel.dynamics.plain import best_reply_setting, plain_end

ABSENT_IS_BEST = "1 0 0; 0 2 0; 3 3 3"


@pytest.mark.parametrize(
    ("matrix", "dynamic", "start", "end"),
    [
        ("5", "best-response", "1", "1"),
        ("0 0; 1 1", "replicator", "1 0", "1 0"),
        ("0 0; 1 1", "best-response", "1 0", "0 1"),
        ("1 0; 0 1", "imitate-best", "1/2 1/2", "1/2 1/2"),
        ("1 0; 0 1", "best-response", "1/2 1/2", "not plain"),
        (IDENTITY, "combination", "1/3 1/3 1/3", "1/3 1/3 1/3"),
        (IDENTITY, "best-response", "1/3 1/3 1/3", "not plain"),
        (IDENTITY, "replicator", "2/5 2/5 1/5", "1/2 1/2 0"),
        (ABSENT_IS_BEST, "combination", "3/4 1/4 0", "1 0 0"),
        (ABSENT_IS_BEST, "imitate-best", "3/4 1/4 0", "not plain"),
        (ABSENT_IS_BEST, "two-subpopulations", "3/4 1/4 0", "not plain"),
        (EVEN, "replicator", "1/2 1/3 1/6", None),
        (EVEN, "combination", "1/2 1/3 1/6", "not plain"),
        (GOOD, "replicator", "1/2 1/3 1/6", "not plain"),
    ],
)
def test_what_follows_from_the_start_alone(matrix, dynamic, start, end):
    found = plain_end(question(matrix, dynamic), vector(start), sign)
    assert found == (None if end == "not plain" else End(vector(end)))


def test_only_best_response_can_add_weight_to_an_absent_action():
    for dynamic, size in (("best-response", 3), ("imitate-best", 2)):
        flow, weights, lifted = best_reply_setting(question(ABSENT_IS_BEST, dynamic), vector("0 3/4 1/4"))
        assert (flow.size, len(flow.rows), lifted(weights)) == (size, 3, vector("0 3/4 1/4"))
