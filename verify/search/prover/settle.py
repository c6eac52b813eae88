"""One claim's verdict, and the evidence for it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain, islice
from typing import Any

from verify.base.errors import InputError
from verify.kernel.logic.arguments import Point, argue, failures, refutes, written
from verify.kernel.logic.eventually import show_eventually
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import FALSE, ONE, Open, Term, compare, number, replaced, symbol
from verify.search.prover.attempts import OutOfTime
from verify.search.prover.points import Space, length, may_hold
from verify.search.prover.search import MAX_SAMPLES, Answers, Search

Evidence = dict[str, Any]
MAX_EFFORT = 10**4


class Contradiction(InputError):
    pass


def _check_assumptions(search: Search, statement: Statement) -> None:
    reasoner, large = Reasoner(search), statement.claim.for_large
    contradict = reasoner.shows(statement.hypotheses, FALSE)
    if not contradict and any(large in formula.symbols for formula in statement.hypotheses):
        with suppress(Open):
            show_eventually(reasoner, statement, [], [FALSE])
            contradict = True
    if contradict:
        what = "the assumptions and the region" if statement.kind == "invariant" else "the assumptions"
        others = " or the simplex" * bool(statement.claim.matrix) + f" for large {large}" * bool(large)
        raise Contradiction(f"{what} contradict each other{others}, so they would prove anything")


def _check_assumptions_harder(search: Search, statement: Statement) -> None:
    """A proof may have drawn on a contradiction that the first look missed."""
    with suppress(OutOfTime):
        for search.effort in (4, 16):
            _check_assumptions(search, statement)


def _solutions(search: Search, space: Space, formulas: list[Term], integers: Sequence[str]) -> Iterator[Point]:
    pending = [formulas]
    for _ in range(20 * search.effort):  # branch and bound, for whole values
        if not pending or (point := search.solution(case := pending.pop(0))) is None:
            continue
        yield space.completed(point) | point
        values = [(name, point.get(name, ONE)) for name in map(symbol, integers)]
        if broken := [(name, v.label // 1) for name, v in values if v.head == "number" and v.label.denominator > 1]:
            name, below = broken[0]
            pending += [[*case, compare(name, "<=", below)], [*case, compare(name, ">=", below + 1)]]


def _counterexample(search: Search, statement: Statement, suspect: list[Term] | None) -> Point | None:
    """`suspect` is the case in which a proof failed. Before there is one, only a few values are drawn."""
    large, integers = statement.claim.for_large, statement.claim.integers
    cases = failures(statement)

    def accepts(point: Point) -> bool:
        with suppress(InputError):  # a value may be too long to read back
            seems = large or any(may_hold(case, point) for case in cases)
            return bool(seems) and refutes(statement, written(statement, point))
        return False

    if large and cases:
        fixed = [formula for formula in statement.hypotheses if large not in formula.symbols]
        far = [replaced(case, {statement.large: number(10**12)}) for case in cases]
        cases = [[formula for formula in suspect or () if large not in formula.symbols] or fixed, *far, fixed]
    spaces = [[Space(case, statement.symbols - {large}, integers, last) for last in (True, False)] for case in cases]
    count = min(400 * search.effort, MAX_SAMPLES)
    drawn = ((own, sorted(islice(space.samples(count), 20), key=length)) for own in spaces for space in own)
    solved = ((own, _solutions(search, own[0], case, integers)) for own, case in zip(spaces, cases, strict=True))
    for own, points in drawn if suspect is None else chain(drawn, solved):
        for point in points:
            search.check_time()
            if accepts(point):
                return reduce(lambda point, space: space.simplified(point, accepts), own, point)
    return None


def settle(
    statement: Statement, used: Sequence[Statement] | None, seconds: float, answers: Answers, is_own: bool = False
) -> Evidence:
    """A proof, a counterexample, or what stayed open. Without `used`, only a counterexample is sought."""
    search, reason, suspect = Search(seconds, answers), "no proof was found", []
    try:
        if statement.kind == "invariant" and (point := _counterexample(search, statement, None)) is not None:
            return {"counterexample": written(statement, point)}  # every rule would be tried in vain first
        while True:
            search.gave_up = False
            _check_assumptions(search, statement)
            in_doubt = search.gave_up
            try:
                if used is not None:
                    search.steps = []
                    argue(Reasoner(search), statement, used)
                    proof = {"steps": list(search.steps)}
                    if in_doubt and is_own:
                        _check_assumptions_harder(search, statement)
                    return proof
            except Open as error:
                reason, suspect = str(error), error.case
            if (point := _counterexample(search, statement, suspect)) is not None:
                return {"counterexample": written(statement, point)}
            if not search.gave_up or used is None or search.effort > MAX_EFFORT:
                return {"open": reason}
            search.effort *= 4
    except OutOfTime:
        return {"open": f"{reason} within {seconds:g} s"}
