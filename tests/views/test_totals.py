"""The totals of a ledger."""

from verify.kernel.logic.claims import Claim, Finding
from verify.kernel.logic.ledger import Ledger
from verify.views.proofs import tally


def test_what_is_given_a_tested_claim_is_counted_apart():
    given = {"b": ["a"], "c": ["b"], "d": [], "e": ["d"], "f": []}
    ledger = Ledger([Claim(id="a", procedure=list), *(Claim(id=k, show="1 > 0", given=given[k]) for k in given)], {})
    for statement in ledger.statements.values():
        ledger.record(statement, Finding("tested" if statement.claim.procedure else "proved"))
    assert tally(list(ledger.rows.values()), ledger.rows) == "3 proved, 2 proved given a tested claim, 1 tested"
