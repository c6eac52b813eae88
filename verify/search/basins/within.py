"""`--within`: for each sink, a region that is fenced as closely as is asked, or else its trap alone."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, combinations, filterfalse, product
from math import frexp, inf, log
from typing import NamedTuple

from flint import arb, fmpq

from verify.base.errors import Rejected
from verify.base.progress import tell
from verify.exact.balls import precision
from verify.exact.quantities import is_formula, to_float
from verify.kernel.dynamics.certain import BITS, Survey, are_apart, is_cone
from verify.kernel.dynamics.fences import MAX_CELLS, area
from verify.kernel.dynamics.plane import GRID, Cell, Place, halves
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.shares import Outcome
from verify.kernel.dynamics.trapping.trap import Trap
from verify.search.basins.budget import Budget, GaveUp, Spent
from verify.search.basins.proposals import find_traps, traps_near

COARSEST, MAX_ROUNDS, FINEST = 1 / 50, 8, GRID // 10**12
MAX_UNSURE = 3_000  # cells that may hold a rest point, beyond which none is cut again
ROW_BITS, NEARLY_ALL = 64, 1e-9
Fence = list[Place]


class Region(NamedTuple):
    outcome: Outcome
    witness: dict[str, object]
    size: float  # the share, rounded once, since that can be slow


def _rounding(cone: Trap) -> dict[str, int]:
    """If it is irrational and within a float's range, the binary places that keep so many significant in each row."""
    if not any(map(is_formula, chain(*cone.rows))):
        return {}
    least = min(max(abs(to_float(entry)) for entry in row) for row in cone.rows)
    return {"bits": ROW_BITS - min(frexp(least)[1], 0)} if 0 < least < inf else {}


def _width(cell: Cell) -> int:
    return max(abs(p - q) for a, b in combinations(cell, 2) for p, q in zip(a, b, strict=True))


def _clusters(cells: Sequence[Cell]) -> Iterator[list[Cell]]:
    """The groups of cells that lie within a few of their widths of one another."""
    width = 4 * max(map(_width, cells), default=1)
    squares: dict[Place, list[Cell]] = {}
    for cell in cells:
        squares.setdefault(tuple(own // width for own in cell[0]), []).append(cell)
    while squares:
        group = [squares.popitem()]
        for square, _ in group:  # which grows
            around = product(*(range(k - 1, k + 2) for k in square))
            group += [(own, squares.pop(own)) for own in around if own in squares]
        yield [cell for _, own in group for cell in own]


class _Surveyor:
    def __init__(self, question: Question, budget: Budget) -> None:
        self.survey, self.budget = Survey(question), budget
        self.traps: list[Trap] = []
        self.measured: set[Trap] = set()
        self.regions: list[Region] = []

    @property
    def undecided(self) -> float:
        return 1 - sum(region.size for region in self.regions)

    def offer(self, trap: Trap, **more: object) -> None:
        """Keeps the region if it holds, and is the largest of its basin."""
        witness = {"trap": trap.witness, **more}
        with suppress(Rejected):
            limit, share = outcome = self.survey.outcome(witness)
            rivals = [own for own in self.regions if not are_apart(limit, own.outcome[0])]
            if share > sum(own.outcome[1] for own in rivals):
                region = Region(outcome, witness, to_float(share))
                self.regions = [own for own in self.regions if own not in rivals] + [region]

    def first_traps(self) -> None:
        """Finds them, and measures the cones. Irrational volumes are slow, and only pay if they may add up to 1."""
        with self.budget.watching(self.survey.question.reader.field):
            self.traps = find_traps(self.survey.population, self.budget)
            for trap in filter(is_cone, self.traps):
                self.offer(trap, **_rounding(trap))
                self.measured.add(trap)
            if self.undecided < NEARLY_ALL:
                for trap in filter(_rounding, filter(is_cone, self.traps)):
                    self.offer(trap)

    def bare_traps(self) -> None:
        """Measures the traps of the basins that have no fence."""
        fenced = [own.outcome[0] for own in self.regions if "fence" in own.witness]
        bare = [trap for trap in self.traps if all(are_apart(trap.limit, limit) for limit in fenced)]
        work = max(self.budget.work, 0) / (2 * len(bare) + 1) / (10 * self.survey.model.size**2)
        for trap in filterfalse(self.measured.__contains__, bare):
            self.offer(trap, **(_rounding(trap) if is_cone(trap) else {"cells": int(min(work, MAX_CELLS // 4))}))

    def charge(self, tests: int) -> None:
        self.budget.charge(tests * (40 + 4 * len(self.survey.plane.field.ops)))

    def pay_for_cells(self) -> None:
        """Also those that the check of a fence cuts, which can be many where the fence fails."""
        test = self.survey.plane.moves.__wrapped__

        def paid(cell: Cell) -> bool:
            self.charge(1)
            return test(cell)

        self.survey.plane.moves = cache(paid)

    def unsure(self, width: float) -> list[Cell]:
        """The cells of that width that may hold a rest point."""
        cells = self.survey.plane.cells
        while True:
            cells = list(filterfalse(self.survey.plane.moves, cells))
            if not 0 < len(cells) <= MAX_UNSURE or _width(cells[0]) <= max(width * GRID, 4):
                return cells
            cells = [part for cell in cells for part in halves(cell)]

    def holds_all(self, trap: Trap, cluster: list[Cell]) -> bool:
        """Its rest points. Going deep first soon finds one that is outside."""
        plane, stack = self.survey.plane, list(cluster)
        while stack:
            if not (plane.moves(cell := stack.pop()) or trap.holds(plane.over(cell))):
                if _width(cell) < FINEST:
                    return False
                stack += halves(cell)
        return True

    def trap_over(self, cluster: list[Cell]) -> tuple[Trap, list[float]] | None:
        """A trap that holds all its rest points, and a place near them."""
        middle = [sum(own) / len(own) / GRID for own in zip(*(own for cell in cluster for own in cell), strict=True)]
        shares = self.survey.plane.shares(middle)
        self.traps = list(dict.fromkeys([*self.traps, *traps_near(self.survey.population, shares)]))
        for trap in self.traps:
            point = trap.end.point or [low for low, _ in trap.end.bounds or ()]
            place = [to_float(point[k]) for k in self.survey.plane.free] if point else middle
            is_near = max(abs(a - b) for a, b in zip(place, middle, strict=True)) < 0.01
            if is_near and self.holds_all(trap, cluster):
                return trap, place
        return None

    def spans(self, tolerance: float) -> None:
        plane = self.survey.plane
        clusters = sorted(map(sorted, _clusters(self.unsure(tolerance / 100))))
        clusters = [own for own in clusters if not all(map(plane.repels, own))]
        ends = [(0,), *(end for own in clusters for end in (own[0][0], own[-1][1])), (GRID,)]
        for k, cluster in enumerate(clusters):
            if found := self.trap_over(cluster):
                self.offer(found[0], fence=[list(ends[2 * k]), list(ends[2 * k + 3])])

    def path(self, place: Place, trap: Trap) -> list[str]:
        """The steps that take it into the trap. Raises Rejected."""
        path, steps, length = self.survey.path_from(place), [], fmpq(1, 4)
        while not trap.holds(path.shares):
            self.charge(50)
            try:
                path.flow(arb(length), arb(10) ** -9)
            except Rejected:
                if length < fmpq(1, 2**100) or any(own.rad() > 0.01 for own in path.shares):
                    raise
                length /= 2
            else:
                steps.append(str(length))
                length = fmpq(*float(length * 5 / 4).as_integer_ratio()) if len(steps) % 4 else length
        return steps

    def fences(self, tolerance: float) -> Iterator[tuple[Trap, Fence]]:
        from verify.search.basins.tracing import Drawing  # which loads numpy

        plane = self.survey.plane
        clusters = [(own, self.trap_over(own)) for own in _clusters(self.unsure(tolerance / 16))]
        sinks = [found for _, found in clusters if found]
        others = [own for own, found in clusters if sinks and not found]
        drawing = Drawing(plane, others, any(self.survey.surrounds(trap) for trap, _ in sinks), tolerance, self.budget)
        for (trap, _), walks in zip(sinks, drawing.fences([complex(*own) for _, own in sinks]), strict=True):
            if fence := max(walks, key=lambda own: area(plane, own), default=[]):
                first = drawing.steepest(fence) if self.survey.surrounds(trap) else 0
                yield trap, fence[first:] + fence[:first]

    def refine(self, within: float) -> None:
        """A fence's loss goes as a power of its tolerance, and its work as the inverse."""
        tolerance, factor = COARSEST, 1.0
        for number in range(MAX_ROUNDS):
            tell(f"Fencing the basins: {self.undecided:.2%} undecided")
            before, work = self.undecided, self.budget.work
            for trap, fence in self.fences(tolerance):
                self.charge(len(fence))
                with suppress(Rejected):
                    steps = self.path(fence[0], trap) if self.survey.surrounds(trap) else []
                    self.offer(trap, fence=list(map(list, fence)), **({"path": steps} if steps else {}))
            if self.undecided <= within or (number > 1 and self.undecided > 0.9 * before):
                return
            power = min(max(log(self.undecided / before) / log(factor), 1 / 3), 1) if number else 1
            factor = 1 / 4 if self.undecided > 1 / 4 else (0.9 * within / self.undecided) ** (1 / power)
            factor = factor if factor > 1 / 16 else max(8 * factor, 1 / 16)  # first a cheap one, to aim better
            factor = min(max(factor, 1.2 * (work - self.budget.work) / max(self.budget.work, 1)), 0.7)
            tolerance *= factor

    def found(self, within: fmpq, why: str) -> tuple[list[Outcome], dict[str, object], str]:
        witness: dict[str, object] = {"kind": "regions", "regions": [region.witness for region in self.regions]}
        return [region.outcome for region in self.regions], witness, why if self.undecided > float(within) else ""


def survey(question: Question, within: fmpq, budget: Budget) -> tuple[list[Outcome], dict[str, object], str]:
    """The certain shares, their witness, and why more is undecided than was asked for, if it is."""
    surveyor, why = (
        _Surveyor(question, budget),
        "in more than two dimensions, only the traps round the limits are measured",
    )
    try:
        surveyor.first_traps()
    except GaveUp as error:
        return surveyor.found(within, str(error))
    if not question.law.keeps_simplex:
        why = "the protocol's rate is not plainly positive or 0, as Max(..., 0) would make it"
    elif surveyor.survey.is_planar and surveyor.undecided > 0:
        why = "they may cycle, or end at a rest point that has no trap all round it"
        try:
            surveyor.pay_for_cells()
            with precision(BITS):
                (surveyor.spans if surveyor.survey.dimension == 1 else surveyor.refine)(float(within))
        except Spent as error:
            why = str(error)
    if surveyor.undecided > float(within):
        surveyor.bare_traps()
    return surveyor.found(within, why)
