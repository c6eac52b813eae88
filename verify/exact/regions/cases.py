"""Running a job once for each case that its comparisons tell apart. The cases leave nothing out."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from typing import TypeVar

from verify.base.errors import LimitError, Stop
from verify.exact.evaluation import Evaluated, Point, evaluated
from verify.exact.formulas import Formula, Value, judged_by, no_value, results
from verify.exact.regions.conditions import Condition, factorised, normal
from verify.exact.regions.cones import ANY_SIGN
from verify.exact.regions.region import Region

MAX_CASES = 50_000

T = TypeVar("T")
Node = dict[str, object]


class _Empty(Stop):
    """The case has turned out to hold no point."""


class Case:
    """A region that narrows round its sample as the job compares. What it leaves behind becomes further cases.

    `node` is its leaf in the tree of splits, which certificates hold.
    """

    def __init__(self, region: Region, node: Node, waiting: list["Case"]) -> None:
        self.region, self.node, self.waiting = region, node, waiting
        self._start = region
        self.used_z3 = False
        # All three hold throughout the region as it is now, and so in each part that is split off later.
        self.verdicts: dict[Hashable, bool] = {}
        self._known: dict[Formula, bool] = {}
        self._signs: dict[Formula, int] = {}

    @property
    def sample(self) -> Point | None:
        return self._start.sample

    def _has(self, polynomial: Formula, *signs: int) -> bool:
        region, wanted = self.region, frozenset(signs)
        self.used_z3 |= not region.is_linear or normal(polynomial, region.symbols) is None
        if (possible := region.signs_at_most(polynomial)) <= wanted or not possible & wanted:
            return possible <= wanted
        sides = {True: Condition(polynomial, wanted), False: Condition(polynomial, ANY_SIGN - wanted)}
        if self.sample is not None:
            value = self.sample.value(polynomial)
            answer = (value > 0) - (value < 0) in wanted
        elif not (answer := region.takes(*sides[True])) and not region.takes(*sides[False]):
            self.node["empty"] = str(polynomial)
            raise _Empty
        if not region.takes(*sides[not answer]) or (rest := region.where(sides[not answer])).is_found_empty:
            return answer
        nodes: dict[bool, Node] = {True: {}, False: {}}
        self.node |= {"if": str(sides[True]), "then": nodes[True], "else": nodes[False]}
        self.waiting.append(part := Case(rest, nodes[not answer], self.waiting))
        part.verdicts, part._known, part._signs = self.verdicts.copy(), self._known.copy(), self._signs.copy()
        part.used_z3 = self.used_z3
        self.region, self.node = self.region.where(sides[answer]), nodes[answer]
        return answer

    def _sign(self, polynomial: Formula) -> int:
        if (sign := self._signs.get(polynomial)) is None:
            sign = -1 if not self._has(polynomial, 0, 1) else 0 if self._has(polynomial, -1, 0) else 1
            self._signs[polynomial] = sign
        return sign

    def _decide(self, formula: Formula) -> bool:
        if not formula.symbols.issubset(self.region.symbols):
            return no_value(formula)
        sign, factors = factorised(formula)
        unknown = []
        for factor in factors:
            if (known := self._signs.get(factor[0])) is None:
                unknown.append(factor)
            else:
                sign *= known ** factor[1]
        if len(unknown) > 1:
            unknown.sort(key=lambda factor: len(self.region.signs_at_most(factor[0])))
        for count, (polynomial, times) in enumerate(unknown, 1):
            if sign and count == len(unknown) and times % 2:
                return self._has(polynomial, 0, sign)
            sign = sign and sign * self._sign(polynomial) ** times
        return sign >= 0

    def at_least_zero(self, formula: Formula) -> bool:
        if (answer := self._known.get(formula)) is None:
            answer = self._known[formula] = self._decide(formula)
        return answer


def _run(job: Callable[[Case], T], case: Case, arithmetic: dict[Hashable, Value], trees: Evaluated) -> T:
    token, other = results.set(arithmetic), evaluated.set(trees)
    try:
        with judged_by(case.at_least_zero, case.verdicts):
            return job(case)
    finally:
        results.reset(token)
        evaluated.reset(other)


def explore(region: Region, job: Callable[[Case], T], tree: Node | None = None) -> Iterator[tuple[Case, T]]:
    """Each case, with the job's result, which holds throughout its region. `tree` is filled with the splits."""
    waiting: list[Case] = []
    waiting.append(Case(region, {} if tree is None else tree, waiting))
    arithmetic: dict[Hashable, Value] = results.get() or {}
    trees: Evaluated = {}
    for _ in range(MAX_CASES):
        case = waiting.pop()
        with suppress(_Empty):
            yield case, _run(job, case, arithmetic, trees)
        if not waiting:
            return
    raise LimitError(
        f"the symbols give more than the limit of {MAX_CASES:,} cases; narrow them with --assume, or --set some"
    )
