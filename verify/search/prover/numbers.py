"""From the limit to numbers: a threshold for N, and a lower bound on a basin's share."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from verify.exact.balls import precision, rational, to_fraction
from verify.exact.rationals import spell
from verify.kernel.logic.ledger import Ledger
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.shares import least_share
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import Open, read_term, replaced
from verify.kernel.logic.thresholds import holds_from
from verify.kernel.logic.values import Point, Ranges
from verify.search.prover.budget import Exhausted, watched
from verify.search.prover.library import Lemma
from verify.search.prover.points import rounded
from verify.search.prover.search import Search
from verify.search.prover.settle import Settled

_WORK = 4_000_000  # that z3 may spend on a threshold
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


def threshold(
    search: Search, statement: Statement, used: Sequence[Statement], point: Point
) -> tuple[str, list[Lemma]] | None:
    """A value from which the claim is proved to hold, and the lemmas for it. A smaller one may do too."""
    if statement.symbols - {name.label for name in point} - {statement.claim.for_large}:
        return None
    search.effort, search.work = 1, _WORK
    found: dict[int, list[Lemma]] = {}

    def works(rank: int, with_solver: bool) -> bool:
        search.check()
        question, shown = (statement, used, point, read_term(_candidate(rank))), [False]

        def argument(reasoner: Reasoner) -> None:
            shown.append(holds_from(reasoner if with_solver else Reasoner(lambda _: False), *question))

        lemmas = search.lemmas_for(argument)
        if shown[-1]:
            found[rank] = lemmas
        return shown[-1]

    with suppress(Exhausted), watched(search.check):
        if _least_rank(lambda rank: works(rank, False), 10**14) is None:
            _least_rank(lambda rank: works(rank, True), 5000)
    return (_candidate(min(found)), found[min(found)]) if found else None


def floors_for(statement: Statement, used: Sequence[Statement], point: Point) -> list[Fraction]:
    """Shares above which a start is proved to be in the basin, or none."""
    with suppress(Open), precision(256):
        ends = [Ranges({}).range(floor).high for floor in replaced(statement.floors, point)]
        floors = [rounded(max(to_fraction(rational(end)), _LEAST_FLOOR) * Fraction(1001, 1000), 5) for end in ends]
        if least_share(statement, used, point, floors):
            return floors
    return []


def with_numbers(settled: Settled, search: Search, ledger: Ledger, statement: Statement) -> Settled:
    """A proof for large N, with what follows from it at the ledger's values."""
    (finding, evidence), question = settled, (statement, ledger.used(statement), ledger.point)
    if found := threshold(search, *question):
        finding = replace(finding, threshold=found[0])
        evidence = evidence | {"threshold": {"least": found[0], "lemmas": found[1]}}
    if ledger.has_share(statement) and (floors := floors_for(*question)):
        finding, evidence = replace(finding, floors=floors), evidence | {"floors": list(map(spell, floors))}
    return Settled(finding, evidence)
