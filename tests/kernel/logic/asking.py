"""Claims put to the rules, with the search as their oracle and a budget of work."""

from verify.kernel.logic.arguments import argue
from verify.kernel.logic.ledger import Ledger, claim_from
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.refutations import refutes
from verify.kernel.logic.terms import Open
from verify.search.prover.library import Library
from verify.search.prover.search import Search

STAG, HAWK = [["4", "0"], ["3", "2"]], [["0", "3"], ["1", "1"]]  # both tie at x1 = 2/3
COPIES = [["1", "1", "1"], ["1", "1", "1"], ["0", "0", "0"]]
_LIBRARY = Library()


def reasoner():
    return Reasoner(Search(600, _LIBRARY))


def ledger_of(*claims, **values):
    """Their ids are "0", "1", ..., and the last uses all the others unless it says otherwise."""
    ids = list(map(str, range(len(claims))))
    data = [*claims[:-1], {"uses": ids[:-1], **claims[-1]}]
    return Ledger([claim_from({"id": name, **own}) for name, own in zip(ids, data, strict=True)], values)


def last_of(*claims, **values):
    ledger = ledger_of(*claims, **values)
    statement = list(ledger.statements.values())[-1]
    return statement, ledger.used(statement), ledger.point


def follows(*claims):
    """Whether the rules derive the last claim, taking the others as true."""
    try:
        argue(reasoner(), *last_of(*claims)[:2])
    except Open:
        return False
    return True


def is_refuted(claim, **values):
    return refutes(last_of(claim)[0], values)
