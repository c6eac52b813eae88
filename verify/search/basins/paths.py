"""Where one start goes: by the exact argument that applies, else by enclosure, else numerically."""

from typing import Any

from verify.base.errors import InputError
from verify.base.progress import Progress
from verify.kernel.dynamics.claims import best_reply_setting, path_claim, plain_limit, population_of
from verify.kernel.dynamics.question import Question
from verify.search.basins import exact_path
from verify.search.basins.budget import Budget, GaveUp, NotUnique
from verify.search.basins.moves import Guide
from verify.search.basins.prover import prove
from verify.search.basins.regions import find_traps, full_tie
from verify.search.basins.signs import FoundSigns

Answer = tuple[dict[str, Any], dict[str, Any] | None]  # the claim, and its witness if it is proved
FALLBACK_DIGITS = 16
PROVING_SHARE = 0.6  # of the time


def _smooth(question: Question, signs: FoundSigns, digits: int | None, seconds: float, progress: Progress) -> Answer:
    population, budget, remark = population_of(question), Budget(seconds), ""
    traps = find_traps(population)
    if not traps and not full_tie(population, 0):
        raise GaveUp("no rest point within its reach has a region that provably draws paths in")
    if digits is None:
        progress("Enclosing the path")
        try:
            if not traps:
                raise GaveUp("no region is known that provably holds a path near this limit")
            trap, witness = prove(population, traps, Budget(seconds * PROVING_SHARE))
            return path_claim(question, population.lifted(trap.limit), "proved", signs), witness
        except GaveUp as error:
            remark = f" It is not proved: {error}."
    from verify.search.basins import precise

    progress("Following the path at high precision")
    trap, used = precise.settle(population, traps, digits or FALLBACK_DIGITS, budget)
    remark = f"The path was followed at {used} digits, without an enclosure.{remark}"
    return path_claim(question, population.lifted(trap.limit), "numerical", signs, remark), None


def follow(question: Question, digits: int | None, seconds: float, progress: Progress) -> Answer:
    signs = FoundSigns(question)
    for limit in plain_limit(question, signs):
        return path_claim(question, limit, "proved", signs), signs.witness
    if question.symbols:
        raise InputError("the start lies on the tie of the two actions; give the symbols values with --set")
    try:
        with Budget(seconds).watching(question.field):
            if question.weight > 0:
                return _smooth(question, signs, digits, seconds, progress)
            flow, start, lifted = best_reply_setting(question)
            end, moves = exact_path.follow(Guide(flow), question.field, start, Budget(seconds))
        return path_claim(question, end.limit and lifted(end.limit), "proved", signs), {"kind": "moves", "moves": moves}
    except GaveUp as error:
        opening = (
            "Solutions from this start are not unique" if isinstance(error, NotUnique) else "The limit is not known"
        )
        return path_claim(question, None, "undecided", signs, f"{opening}: {error}."), None
