"""The JSON answers of `verify basin`, and the cases that need no path to be followed."""

from collections.abc import Callable, Sequence
from typing import Any

from flint import fmpq

from verify.exact.expressions import is_readable
from verify.exact.linear import Vector, dot
from verify.exact.reals import Exact, Real, floor, is_zero, rounded
from verify.kernel.dynamics import two_actions
from verify.kernel.dynamics.best_replies import Flow
from verify.kernel.dynamics.polytopes import total
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.traps import has_closed_orbits
from verify.kernel.dynamics.two_actions import Sign

DIGITS = 13
# Where a subdivision is unfinished, each piece counts as a whole number of these.
GRAIN = 10**18

Outcome = tuple[Sequence[Exact] | None, Exact]  # a limit, or None for a cycle, and a share of the simplex


def population_of(question: Question) -> Population:
    assert question.start is not None
    return Population(question.form, question.weight, question.matrix, question.start)


def best_reply_setting(question: Question) -> tuple[Flow, Vector, Callable[[Vector], Vector]]:
    """The flow that a start follows under weight 0, the start in its terms, and the way back to the game's actions."""
    if question.dynamic == "best-response":
        return Flow(question.matrix), question.start or [], list
    population = population_of(question)
    return Flow(population.matrix), population.start, population.lifted


def plain_limit(question: Question, sign: Sign) -> list[list[Exact] | None]:
    """The limit, or None for none, as a list of one, where it follows at once from the start. Otherwise no items."""
    assert question.start is not None
    start, imitates = question.start, question.dynamic != "best-response"
    if imitates and 1 in start:
        return [start]
    if question.size <= 2:
        limit = two_actions.limit_from(question.matrix, start, sign) if question.size == 2 else start
        return [limit or start] if limit or imitates else []
    if not imitates:
        return []
    population = population_of(question)
    if population.is_at_rest():
        return [start]
    if population.size == len(population.rivals) == 2:
        return [population.lifted(two_actions.limit_from(population.matrix, population.start, sign) or start)]
    return [None] if population.is_replicator and has_closed_orbits(population.matrix) else []


def _is_nash(question: Question, point: Vector, sign: Sign) -> bool:
    payoffs = [dot(row, point) for row in question.matrix]
    return all(sign(dot(payoffs, point) - payoff, weakly=True) >= 0 for payoff in payoffs)


def head(question: Question) -> dict[str, Any]:
    return {"dynamic": question.dynamic, "parameters": question.parameters}


def path_claim(question: Question, limit: Vector | None, status: str, sign: Sign, remark: str = "") -> dict[str, Any]:
    """The sentences of a proved claim are part of the certificate format."""
    start = list(map(str, question.start or ()))
    spelled = None if limit is None else list(map(str, limit))
    nash = None if limit is None else _is_nash(question, limit, sign)
    sentences = [remark] if remark else []
    sentences += ["The path cycles for ever, so it has no limit."] * (limit is None and status == "proved")
    sentences += ["The start is a rest point."] * (spelled == start)
    sentences += ["The limit is not a Nash equilibrium."] * (nash is False)
    note = " ".join(sentences) or None
    return {**head(question), "start": start, "limit": spelled, "status": status, "nash": nash, "note": note}


def grouped(question: Question, outcomes: Sequence[Outcome]) -> list[tuple[Vector, list[Exact]]]:
    """Every strict equilibrium and every limit among the outcomes, by support, each with its outcomes' shares."""
    strict = [] if question.symbols else question.strict_equilibria
    groups = {(1, b): ([fmpq(k == b) for k in range(question.size)], []) for b in strict}  # type: ignore[var-annotated]
    for limit, share in outcomes:
        if limit is not None:
            support = [k for k, weight in enumerate(limit) if not is_zero(weight)]
            groups.setdefault((len(support), *support), (list(limit), []))[1].append(share)  # type: ignore[arg-type]
    return [groups[key] for key in sorted(groups)]


def _exactly(share: Exact, symbolic: bool) -> dict[str, Any]:
    if symbolic or not isinstance(share, Real):
        return dict.fromkeys(("share", "low", "high"), str(share))
    if share == 0:
        return _exactly(fmpq(0), symbolic)
    spelled = str(share) if is_readable(str(share)) else None
    return {"share": spelled, "low": rounded(share, DIGITS), "high": rounded(share, DIGITS, up=True)}


def decimal(value: Exact, up: bool = False) -> str:
    return str(value) if value in (0, 1) else rounded(value, DIGITS, up)


def shares_claim(question: Question, outcomes: Sequence[Outcome], complete: bool) -> dict[str, Any]:
    """With `complete`, the outcomes cover the simplex, but for a set without volume."""

    def summed(shares: Sequence[Exact]) -> Exact:
        return total(shares) if complete else fmpq(sum(floor(share * GRAIN) for share in shares), GRAIN)

    basins = [(limit, summed(shares)) for limit, shares in grouped(question, outcomes)]
    cycling = summed([share for limit, share in outcomes if limit is None])
    if complete:
        rows = [_exactly(share, bool(question.symbols)) for _, share in basins]
        bounds = _exactly(cycling, symbolic=False)
        undecided, no_limit = bounds["high"], bounds["low"]
    else:
        rest = 1 - sum(share for _, share in basins)
        rows = [{"share": None, "low": decimal(low), "high": decimal(low + rest - cycling, True)} for _, low in basins]
        undecided, no_limit = decimal(rest, True), decimal(cycling)
    return {
        **head(question),
        "basins": [{"limit": list(map(str, limit)), **row} for (limit, _), row in zip(basins, rows, strict=True)],
        "undecided": undecided,
        "no_limit": no_limit,
        "confidence": "1",
        "samples": 0,
        "status": "proved",
    }
