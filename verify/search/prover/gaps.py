"""Where the proof of an undecided claim stayed open, and whether that step seems true."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice

from verify.base.errors import brief
from verify.kernel.logic.claims import Gap
from verify.kernel.logic.reductions import sides
from verify.kernel.logic.terms import Open, Term, compare, conjuncts, negated, with_domain
from verify.kernel.logic.values import true_at
from verify.search.prover.budget import Budget, Exhausted, watched
from verify.search.prover.points import Space

DRAWS, SECONDS, MAX_TEXT = 1000, 1, 300


def _affirmed(denial: Term) -> Term:
    """The relation as it was before it was negated."""
    if denial.head not in (">", ">="):
        return negated(denial)
    right, left = sides(denial)
    return compare(left, ">=" if denial.head == ">" else ">", right)


def gap_in(case: Sequence[Term], narrowed: Mapping[frozenset[Term], Sequence[Term]]) -> Gap | None:
    """The last formula of the case denies the step. `narrowed` has the conditions of each split's open case."""
    if not case or not case[-1].symbols:
        return None
    *region, denial = case
    whole = frozenset(conjuncts(case))
    while extra := [formula for formula in narrowed.get(whole, ()) if formula not in whole]:
        region, whole = [*region, *extra], whole.union(extra)
    names = frozenset[str]().union(*(formula.symbols for formula in whole))
    points, fails, failure = 0, False, with_domain([*region, denial])
    with suppress(Exhausted, Open), watched(Budget(SECONDS).check):
        space = Space(failure, names)
        fails = any(true_at(failure, point) for point in chain(islice(space.samples(DRAWS), 5), space.climbs(1)))
        points = len({tuple(point.values()) for point in Space(region, names).samples(DRAWS)})
    near = [brief(own, MAX_TEXT) for own in conjuncts(region) if own.symbols & denial.symbols]
    holds = False if fails else True if points else None
    return Gap(step=brief(_affirmed(denial), MAX_TEXT), range=near, holds=holds, points=points)
