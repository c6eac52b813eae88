"""Choosing how to answer: by the exact argument that applies, else by enclosure, else numerically."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from verify.base.errors import InputError, Rejected
from verify.base.parallel import Workers
from verify.base.progress import tell
from verify.exact.expressions import is_readable
from verify.exact.linear import Vector
from verify.kernel.dynamics.best_replies import best_reply_setting
from verify.kernel.dynamics.claims import PathClaim, SharesClaim, path_claim
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.plain import plain_end, plain_shares
from verify.kernel.dynamics.question import Question, has_moves
from verify.kernel.dynamics.shares import shares_claim
from verify.search.basins import exact_path
from verify.search.basins.budget import Budget, GaveUp, NotUnique
from verify.search.basins.cycling import Circles, LapWatch
from verify.search.basins.exact_shares import subdivide
from verify.search.basins.guards import Rates, refuse_change
from verify.search.basins.moves import Guide
from verify.search.basins.prover import prove
from verify.search.basins.signs import FoundSigns

if TYPE_CHECKING:
    from verify.kernel.dynamics.rest_points import RestClaim

FALLBACK_DIGITS, ROUGH_SAMPLES = 16, 2_000
PROVING_SHARE = 0.6  # of the work
# With more actions the pieces have too many corners for exact volumes.
MAX_EXACT_ACTIONS = 8
ON_A_LINE = fmpq(1, 10**9)  # with one free coordinate, shares are enclosed this closely without being asked


class FoundPath(NamedTuple):
    claim: PathClaim
    witness: Mapping[str, object] | None = None
    why: str = ""  # it is not proved, as a clause
    digits: int | None = None  # at which a numerical path was followed
    is_ambiguous: bool = False  # whether solutions from the start are not unique


class FoundShares(NamedTuple):
    claim: SharesClaim
    witness: Mapping[str, object] | None
    why: str  # some starts are undecided, as a clause


class FoundRest(NamedTuple):
    claim: "RestClaim"
    witness: Mapping[str, object] | None
    why: str = ""


def _smooth(question: Question, signs: FoundSigns, digits: int | None, budget: Budget) -> FoundPath:
    population, why = question.population(stand_in=True), ""
    watch = LapWatch(population, budget, None if question.law.keeps_simplex else Rates(question))
    if digits is None:
        tell("Enclosing the path")
        try:
            with budget.limited_to(PROVING_SHARE):
                limit, witness = prove(watch, budget)
            return FoundPath(path_claim(question, population.lifted_limit(limit), "proved", signs), witness)
        except GaveUp as error:
            why = str(error)
    from verify.search.basins import precise  # which loads mpmath

    tell("Following the path at high precision")
    limit, used = precise.settle(watch, digits or FALLBACK_DIGITS, budget)
    return FoundPath(path_claim(question, population.lifted_limit(limit), "numerical", signs), None, why, used)


def follow(question: Question, start: Vector, budget: Budget, digits: int | None = None) -> FoundPath:
    """With `digits`, a path that has to be integrated is not enclosed."""
    signs = FoundSigns(question)
    if limit := plain_end(question, start, signs):
        return FoundPath(path_claim(question, limit, "proved", signs), signs.witness)
    if question.symbols:
        raise InputError("the start lies on the tie of the two actions; give the symbols values with --set")
    try:
        with budget.watching(question.reader.field):
            if not has_moves(question):
                return _smooth(question, signs, digits, budget)
            flow, weights, lifted = best_reply_setting(question, start)
            end, moves = exact_path.follow(Guide(flow, budget), question.reader, weights, budget)
    except Circles as found:
        if found.limit.kind is None:
            why = "the path is a spiral that moves by less than 0.001% in each round"
            return FoundPath(path_claim(question, Limit(), "undecided", signs), why=why)
        claim = path_claim(question, question.population().lifted_limit(found.limit), "numerical", signs)
        if found.period and question.law == question.law.simplest():  # else the paths ran at another speed
            claim["period"] = f"{found.period:.4g}"
        return FoundPath(claim, why="it rests on a few rounds of the path")
    except (GaveUp, Rejected) as error:
        claim = path_claim(question, Limit(), "undecided", signs)
        return FoundPath(claim, why=str(error), is_ambiguous=isinstance(error, NotUnique))
    claim = path_claim(question, end.reached(lifted), "proved", signs)
    return FoundPath(claim, {"kind": "moves", "moves": moves})


def _surveyed(question: Question, budget: Budget, within: fmpq) -> FoundShares:
    from verify.kernel.dynamics.certain import claim_of
    from verify.search.basins.within import survey

    outcomes, witness, why = survey(question, within, budget)
    return FoundShares(claim_of(question, outcomes), witness, why)


def measure(question: Question, budget: Budget, within: fmpq | None = None) -> FoundShares | None:
    """Exact shares, or certain bounds on them. None where shares are to be sampled, which `within` forbids."""
    signs = FoundSigns(question)
    if (outcomes := plain_shares(question, signs)) is not None:
        claim = shares_claim(question, outcomes, bool(outcomes))
        return FoundShares(claim, signs.witness, "the two actions always earn the same")
    if not has_moves(question) or question.size > MAX_EXACT_ACTIONS:
        if within is not None:
            return _surveyed(question, budget, within)
        found = _surveyed(question, budget, ON_A_LINE) if question.size == question.populations + 1 else None
        return found if found and not found.why else None
    division, witness, why = subdivide(question, budget, *([] if within is None else [float(within)]))
    claim = shares_claim(question, division.outcomes, division.is_complete)
    for basin in claim["basins"]:
        if basin["share"] not in (None, basin["low"]) and not is_readable(str(basin["share"])):
            basin["share"] = None
    return FoundShares(claim, witness, why)


def estimate(question: Question, samples: int, seed: int, confidence: fmpq, cluster: Workers) -> FoundShares:
    from verify.search.basins.sampling import sample  # which loads numba

    claim, why = sample(question, question.rival, samples, seed, confidence, cluster, tell)
    return FoundShares(claim, None, why)


def refuse_rounding(claim: PathClaim | SharesClaim, meant: Callable[[], Question], seconds: float) -> None:
    """A decimal that rounds a fraction can break a tie. So answer once more, roughly, with the fractions."""
    try:
        twin = meant()
    except InputError:  # the fractions make no question, so they are not what was meant
        return
    budget = Budget(seconds)
    if twin.start is not None:
        refuse_change(claim, follow(twin, twin.start, budget).claim)
    else:
        # Samples are compared with samples, since exact shares may leave other starts undecided.
        exact = None if claim.get("samples") else measure(twin, budget)
        found = exact or estimate(twin, ROUGH_SAMPLES, 0, 1 - fmpq(1, 10**9), Workers(None, None))
        refuse_change(claim, found.claim)
