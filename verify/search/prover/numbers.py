"""From the limit to numbers: a threshold for N, and a lower bound on a basin's share."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction

from verify.exact.balls import precision, rational, to_fraction
from verify.exact.rationals import spell
from verify.kernel.logic.arguments import Point, holds_from, least_share
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import Open, read_term, replaced
from verify.kernel.logic.values import Ranges
from verify.search.prover.attempts import OutOfTime
from verify.search.prover.points import rounded
from verify.search.prover.search import Search
from verify.search.prover.settle import Evidence

_SOLVER_SECONDS = 2
_LEAST_FLOOR = Fraction(1, 10**30)


def _candidate(rank: int) -> str:
    """The whole numbers up to 99, and then those with two significant digits, in order."""
    if rank < 100:
        return str(rank)
    zeros, lead = divmod(rank - 10, 90)
    return str((lead + 10) * 10**zeros) if zeros < 5 else f"{(lead + 10) / 10:g}*10^{zeros + 1}"


def _least_rank(works: Callable[[int], bool], limit: int) -> int | None:
    low, high = 0, 16
    while not works(high):
        low, high = high, 3 * high
        if high > limit:
            return None
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if works(middle) else (middle, high)
    return high


def threshold(statement: Statement, used: Sequence[Statement], point: Point) -> Evidence:
    """A value from which the claim is proved to hold. A smaller one may do too."""
    if statement.symbols - {name.label for name in point} - {statement.claim.for_large}:
        return {}
    search = Search(_SOLVER_SECONDS, {})
    found: dict[int, Evidence] = {}

    def works(rank: int, with_solver: bool) -> bool:
        search.steps = []
        reasoner = Reasoner(search if with_solver else lambda *_: False)
        if holds_from(reasoner, statement, used, point, read_term(_candidate(rank))):
            found[rank] = {"threshold": {"least": _candidate(rank), "steps": search.steps}}
        return rank in found

    if _least_rank(lambda rank: works(rank, False), 10**14) is None:
        with suppress(OutOfTime):
            _least_rank(lambda rank: works(rank, True), 5000)
    return found[min(found)] if found else {}


def share(statement: Statement, used: Sequence[Statement], point: Point) -> Evidence:
    """Floors for the shares of a start, above which it is proved to be in the basin."""
    with suppress(Open), precision(256):
        ends = [Ranges({}).range(floor).high for floor in replaced(statement.floors, point)]
        floors = [rounded(max(to_fraction(rational(end)), _LEAST_FLOOR) * Fraction(1001, 1000), 5) for end in ends]
        if least_share(statement, used, point, floors):
            return {"floors": list(map(spell, floors))}
    return {}
