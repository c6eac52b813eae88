"""One claim's verdict, and the evidence for it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain, islice
from typing import NamedTuple

from verify.base.errors import InputError
from verify.kernel.logic.arguments import argue
from verify.kernel.logic.claims import PROVED, REFUTED, UNDECIDED, Finding
from verify.kernel.logic.eventually import show_eventually
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.refutations import failures, refutes, written
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import FALSE, ONE, Open, Term, compare, number, replaced, subterms, symbol
from verify.kernel.logic.values import Point
from verify.search.prover import examples
from verify.search.prover.aids import guesses
from verify.search.prover.budget import Exhausted, watched
from verify.search.prover.cuts import Cuts
from verify.search.prover.gaps import gap_in
from verify.search.prover.journeys import failing_path
from verify.search.prover.library import Lemma
from verify.search.prover.points import Space, length, may_hold
from verify.search.prover.search import MAX_SAMPLES, Search
from verify.search.prover.shapes import curves

Evidence = dict[str, object]  # as in a certificate, but with lemmas and terms in place
MAX_EFFORT = 10**4
LATE_MOVES = 256  # the effort from which a paper's steps get moves, since they are cut to suit the polynomials


class Settled(NamedTuple):
    finding: Finding
    evidence: Evidence


class Contradiction(InputError):
    pass


def _check_assumptions(search: Search, statement: Statement) -> None:
    reasoner, large = Reasoner(search, Cuts(search)), statement.claim.for_large
    contradict = reasoner.shows(statement.hypotheses, FALSE)
    if not contradict and any(large in formula.symbols for formula in statement.hypotheses):
        with suppress(Open):
            show_eventually(reasoner, statement, [], [FALSE])
            contradict = True
    if contradict:
        what = "the assumptions and the region" if statement.kind == "invariant" else "the assumptions"
        game, when = " or the game" if statement.claim.matrix else "", f" for large {large}" if large else ""
        raise Contradiction(f"{what} contradict each other{game}{when}, so they would prove anything")


def _solutions(search: Search, space: Space, formulas: list[Term], integers: Sequence[str]) -> Iterator[Point]:
    pending = [formulas]
    for _ in range(20 * search.effort):  # branch and bound, for whole values
        if not pending or (point := search.solution(case := pending.pop(0))) is None:
            continue
        yield space.completed(point) | point
        values = [(name, point.get(name, ONE)) for name in map(symbol, integers)]
        if broken := [(name, v.value // 1) for name, v in values if v.head == "number" and v.value.denominator > 1]:
            name, below = broken[0]
            pending += [[*case, compare(name, "<=", below)], [*case, compare(name, ">=", below + 1)]]


def _counterexample(search: Search, statement: Statement, suspect: list[Term] | None) -> Point | None:
    """`suspect` is the case in which a proof failed. Before there is one, only a few values are drawn."""
    large, cases = statement.claim.for_large, failures(statement)
    integers = [term.label for term in statement.integers if term.head == "symbol"]

    def accepts(point: Point) -> bool:
        with suppress(InputError):  # a value may be too long to read back
            seems = large or any(may_hold(case, point) for case in cases)
            return bool(seems) and refutes(statement, written(statement, point))
        return False

    if large and cases:
        fixed = [formula for formula in statement.hypotheses if large not in formula.symbols and formula.is_plain]
        far = [replaced(case, {statement.large: number(10**12)}) for case in cases]
        cases = [[own for own in suspect or () if large not in own.symbols and own.is_plain] or fixed, *far, fixed]
    spaces = [[Space(case, statement.symbols - {large}, integers, last) for last in (True, False)] for case in cases]
    count = min(400 * search.effort, MAX_SAMPLES)
    drawn = ((own, sorted(islice(space.samples(count), 20), key=length)) for own in spaces for space in own)
    solved = ((own, _solutions(search, own[0], case, integers)) for own, case in zip(spaces, cases, strict=True))
    climbed = ((own, own[0].climbs(search.effort)) for own in spaces if curves(*own[0].formulas))
    for own, points in drawn if suspect is None else chain(drawn, solved, climbed):
        for point in points:
            search.check()
            if accepts(point):
                with suppress(Exhausted):
                    return reduce(lambda point, space: space.simplified(point, accepts), own, point)
                return point
    return None


def _refutation(search: Search, statement: Statement, suspect: list[Term] | None) -> Settled | None:
    if statement.functions or not all(formula.is_plain for case in failures(statement) for formula in case):
        values = examples.counterexample(search, statement, is_thorough=suspect is not None)
    else:
        point = _counterexample(search, statement, suspect)
        values = None if point is None else written(statement, point)
    finding = Finding(REFUTED, counterexample=values, is_certified=True)
    return None if values is None else Settled(finding, {"counterexample": values})


def _later_failure(search: Search, statement: Statement, is_thorough: bool) -> Settled | None:
    if not (path := failing_path(search, statement, is_thorough)):
        return None
    finding = Finding(REFUTED, counterexample=path.values, is_certified=True)
    return Settled(finding, {"counterexample": path.values, "path": path.witness})


def _derivation(search: Search, statement: Statement, used: Sequence[Statement]) -> Settled:
    """The checker puts every cut into every question, so the last run must do the same."""
    cuts, count, lemmas = Cuts(search), -1, list[Lemma]()
    while count < (count := len(cuts.used)):
        lemmas = search.lemmas_for(lambda reasoner: argue(reasoner, statement, used), advice=cuts)
    evidence: Evidence = {"lemmas": lemmas, "cuts": list(cuts.used)} if cuts.used else {"lemmas": lemmas}
    return Settled(Finding(PROVED, is_certified=True), evidence)


def _proof(search: Search, statement: Statement, used: Sequence[Statement]) -> Settled:
    """If there is none as the claim stands, one that first proves a guess about a sum."""
    try:
        return _derivation(search, statement, used)
    except Open:
        for aid in guesses(statement.goals) if statement.kind == "show" else ():
            with suppress(Open, InputError):
                finding, evidence = _derivation(search, statement.aided([aid]), used)
                return Settled(finding, evidence | {"aids": [aid]})
        raise


def proof_or_refutation(
    search: Search, statement: Statement, used: Sequence[Statement] | None, each_round: Callable[[], None]
) -> Settled:
    """With more effort in each round. Without `used`, only a counterexample is sought."""
    reason, suspect = "no proof was found", []
    with suppress(Exhausted), watched(search.check):
        has_sums = any(term.body for term in subterms(statement.goals))
        is_bare = statement.is_path and not (statement.claim.uses or statement.cofactor or statement.rate)
        is_costly = statement.kind == "invariant" or is_bare or has_sums  # every rule would be tried in vain first
        if is_costly and (refutation := _refutation(search, statement, None)):
            return refutation
        while True:
            search.gave_up = False
            each_round()
            if is_bare and (refutation := _later_failure(search, statement, is_thorough=False)):
                return refutation
            try:
                if used is not None:
                    return _proof(search, statement, used)
            except Open as error:
                reason, suspect = str(error), error.case
            if refutation := _refutation(search, statement, suspect):
                return refutation
            if refutation := _later_failure(search, statement, is_thorough=True):
                return refutation
            is_over = not search.gave_up and not (statement.is_path and search.effort < 16)  # more starts may be tried
            if is_over or used is None or search.effort > MAX_EFFORT:
                return Settled(Finding(UNDECIDED, reason=reason, gap=gap_in(suspect, search.narrowed)), {})
            search.effort *= 4
    gap = gap_in(suspect or search.asked.get(0, []), search.narrowed)
    return Settled(Finding(UNDECIDED, reason=f"{reason} within {search.seconds:g} s", gap=gap), {})


def settle(search: Search, statement: Statement, used: Sequence[Statement] | None, is_own: bool = False) -> Settled:
    """A proof, a counterexample, or what stayed open. Raises Contradiction if the assumptions are found to be false."""
    search.moves_from = 1 if is_own else LATE_MOVES
    settled = proof_or_refutation(search, statement, used, lambda: _check_assumptions(search, statement))
    if is_own and settled.finding.verdict == PROVED:  # the proof may have drawn on a contradiction that was missed
        with suppress(Exhausted), watched(search.check):
            for effort in (4, 16):
                search.effort = effort
                _check_assumptions(search, statement)
    return settled
