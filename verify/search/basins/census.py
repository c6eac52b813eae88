"""Listing rest points within so many seconds' worth of work."""

from collections.abc import Callable
from contextlib import nullcontext

from verify.base.errors import InputError, LimitError
from verify.base.progress import tell
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.rest_points import MAX_WORK, Census
from verify.search.basins.answers import FoundRest
from verify.search.basins.budget import Budget, GaveUp, terms_in
from verify.search.basins.guards import refuse_change


def _setup_work(census: Census, terms: int) -> int:
    """For the equations of the faces so far, and for the derivatives at each rest point on them.

    `terms` are those of the payoffs.
    """
    model, points = census.model, len(census.rows) + len(census.pieces)
    faces = census.searched * (150 + terms // 50) + 3 * census.terms // 2
    return faces + points * model.size * (terms // 10 + model.size**2)


def find_rest_points(question: Question, seconds: float, meant: Callable[[], Question] | None = None) -> FoundRest:
    """`meant` has fractions for the decimals that round them, and must have the like on the same faces."""
    tell("Finding the rest points")
    allowed = (budget := Budget(seconds)).work
    census = Census(question, work := int(min(allowed / 2, MAX_WORK)))
    terms = terms_in(census.model.payoffs)
    is_exact = census.model.matrix and question.law.rests_at_ties
    try:
        with budget.watching(question.reader.field) if is_exact else nullcontext():
            claim = census.claim(lambda own: _setup_work(own, terms) > allowed)
    except GaveUp as error:
        raise LimitError(f"{error}. With --round 6 the payoffs are rational, which is far quicker") from None
    try:
        twin = meant and meant()
    except InputError:  # the fractions make no question, so they are not what was meant
        twin = None
    cut = {"faces": census.searched} if 0 < census.searched < len(census.faces()) else {}
    if twin:
        refuse_change(claim, Census(twin, work).claim(lambda own: own.searched == cut.get("faces")))
    return FoundRest(claim, {"kind": "rest-points", "work": work, **cut} if claim["status"] == "proved" else None)
