"""Older certificates of `eqverify/basin`, brought up to date. The checker judges the result."""

from verify.base.errors import InputError, Rejected
from verify.checker.basin import Checked, check_basin, read_question
from verify.kernel.certificate import mapping

# These witnesses rest on the trap that a path ends in, or on the order of facts about symbols, which may change.
REBUILT = ("enclosure", "plain")
SECONDS = 60


def check_version_1(problem: object, claim: object, witness: object) -> Checked:
    """The old claim without its sentences, with the old witness or, if that serves no longer, with a new one."""
    current = {"populations": 1} | {key: value for key, value in mapping(claim, "claim").items() if key != "note"}
    try:
        return check_basin(problem, current, witness)
    except (Rejected, InputError) as error:
        if mapping(witness, "witness").get("kind") not in REBUILT:
            raise
        return with_new_witness(problem, current, error)


def with_new_witness(problem: object, claim: object, error: Exception) -> Checked:
    """Raises the error if none is found."""
    from verify.search.basins.answers import follow, measure
    from verify.search.basins.budget import Budget

    question, budget = read_question(problem), Budget(SECONDS)
    found = follow(question, question.start, budget) if question.start else measure(question, budget)
    if found is None or found.witness is None:
        raise error
    return check_basin(problem, claim, found.witness)
