import pytest

import verify
from tests.forgery import changed
from tests.stability import reason

RESULT = verify.stable("example:assurance", "all", population=3, memory=1)
GOOD = RESULT.certificate


def test_the_claim_has_no_refusal_in_words():
    assert RESULT.rules[-1].refused
    assert GOOD["claim"]["rules"][-1] == {"rule": "pareto", "result": None}
    assert reason(GOOD) is None


def test_the_rules_may_be_any_in_any_order():
    rows = [row for row in GOOD["claim"]["rules"] if row["result"]]
    fewer = changed(GOOD, ("claim", "rules"), rows[2::-1])
    fewer["problem"]["rules"], fewer["witness"] = GOOD["problem"]["rules"][2::-1], GOOD["witness"][2::-1]
    assert verify.check(fewer).claim.startswith("Under ring: ")


@pytest.mark.parametrize(
    ("path", "value", "why"),
    [
        (("claim", "rule"), "kmr", "claim.rule"),
        (("claim", "rules", 5, "rule"), "kmr", "once each"),
        (("claim", "rules", 5, "rule"), "best", "built-in"),
        (("claim", "rules", 5, "refused"), "it selects Stag", "unknown key"),
        (("claim", "rules", 0, "result"), None, "list of 4"),
        (("claim", "rules"), [], "no rule has a result"),
        (("claim", "rules", 1, "result", "gap"), "9", "gap"),
        (("problem", "rules", 1, "game"), GOOD["problem"]["game"], "share the game"),
        (("problem", "rules", 1, "rule"), "ring", "not kmr"),
        (("witness", 4), ..., "list of 5"),
    ],
)
def test_forgeries(path, value, why):
    assert why in reason(changed(GOOD, path, value))


def test_every_built_in_rule_may_have_a_row():
    rest = [{"rule": name, "result": None} for name in ("population", "network", "moran")]
    assert reason(changed(GOOD, ("claim", "rules"), lambda rows: rows + rest)) is None
