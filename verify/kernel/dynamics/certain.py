"""Certain shares under any dynamic: for each limit, one region whose paths all reach a trap round it."""

from collections import deque
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING

from flint import arb, fmpq

from verify.base.errors import require
from verify.exact.balls import precision, to_fmpq
from verify.exact.quantities import Exact, ball, floor, to_float
from verify.exact.witnessed import read_fraction
from verify.kernel.certificate import fields, listed, numbers, strings
from verify.kernel.dynamics.claims import SharesClaim
from verify.kernel.dynamics.fences import MAX_CELLS, fenced_share, span_share
from verify.kernel.dynamics.limits import POINT, Limit
from verify.kernel.dynamics.plane import GRID, Place, Plane, halves
from verify.kernel.dynamics.polytopes import simplices, split, volume, whole
from verify.kernel.dynamics.program import BALLS
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.shares import Outcome, shares_claim
from verify.kernel.dynamics.trapping.trap import Trap
from verify.kernel.dynamics.trapping.witnesses import confirm

if TYPE_CHECKING:
    from verify.kernel.dynamics.tube import Tube

BITS, ORDER, MAX_BITS = 128, 8, 4096
MAX_CUT_DIMENSION = 7  # beyond which a cone has too many corners for its volume


def is_cone(trap: Trap) -> bool:
    return type(trap).measured is Trap.measured


def are_apart(a: Limit, b: Limit) -> bool:
    """Whether two basins certainly differ. Exact points and sets with known corners each have only one spelling."""
    ranges = [own.bounds or [(share, share) for share in own.point or ()] for own in (a, b)]
    if any(p[1] < q[0] or q[1] < p[0] for p, q in zip(*ranges, strict=False)):
        return True
    return a != b and all(own.point is not None or (own.kind != POINT and own.nash and own.bounds) for own in (a, b))


def claim_of(question: Question, outcomes: Sequence[Outcome]) -> SharesClaim:
    shares = [share for _, share in outcomes]  # whose exact sum can be very long, so floats go first
    return shares_claim(question, outcomes, sum(map(to_float, shares)) > 1 - 1e-9 and sum(shares) == 1)


class Survey:
    """Measures regions, and raises Rejected for one that proves nothing."""

    def __init__(self, question: Question) -> None:
        self.question, self.model = question, question.model
        self.population = question.population(self.model.centre, merge=False)
        self.dimension = self.model.size - self.model.populations

    @property
    def is_planar(self) -> bool:
        """Whether the shares are the whole state, and have one or two free coordinates."""
        return self.dimension in (1, 2) and not self.population.law.is_split

    @cached_property
    def plane(self) -> Plane:
        require(self.is_planar, "a fence needs one or two dimensions")
        with precision(BITS):
            return Plane(self.population)

    def surrounds(self, trap: Trap) -> bool:
        """Whether a closed orbit could go round the trap's limit."""
        return self.dimension == 2 and len(trap.end.support or self.model.owner) == self.model.size

    def path_from(self, place: Place) -> "Tube":
        from verify.kernel.dynamics.tube import Tube  # only a limit inside the plane needs a path

        start = self.plane.shares([fmpq(own, GRID) for own in place])
        population = self.question.population(start, merge=False)
        require(population.size == self.model.size, "the path must start inside")
        return Tube(population, ORDER)

    def _trap_share(self, trap: Trap, count: int, bits: int = 0) -> Exact:
        """A cone's volume, after any rounding. Another shape gets the simplices inside it, of the first so many."""
        if not trap.rows:
            return fmpq(1)
        require(self.dimension <= MAX_CUT_DIMENSION, "the trap has too many dimensions to be measured")
        space = whole(self.model.sizes, [self.model.vertex(own) * 2 for own in self.model.vertices()])
        if is_cone(trap):  # no share is negative, so rounding its rows down can only shrink it
            rows = [[fmpq(floor(entry * 2**bits)) for entry in row] for row in trap.rows] if bits else trap.rows
            part = split(space, [[fmpq(0)] * self.model.size, *rows])[0]
            is_open = part and all(max(part.values(row)) > 0 for row in rows)
            return volume(part, simplices(part)) if part and is_open else fmpq(0)
        corners = [tuple(GRID * floor(share) for share in own[: space.size]) for own in space.corners]
        queue = deque((tuple(corners[k] for k in own), volume(space, [own])) for own in simplices(space))
        found: Exact = fmpq(0)
        with precision(BITS):
            margins = trap.margins(ball)
            while queue and (count := count - 1) >= 0:
                cell, share = queue.popleft()
                room = margins([arb(min(own)).union(arb(max(own))) / GRID for own in zip(*cell, strict=True)])
                if all(own > 0 for own in room):
                    found += share
                elif not any(own < 0 for own in room):
                    queue += ((half, share / 2) for half in halves(cell))
        return found

    def _hides_a_vertex(self, end: Limit) -> bool:
        """A strict equilibrium always has a row of its own, which would then leave out this region's starts."""
        vertices = map(self.model.vertex, self.question.strict_vertices if end.bounds else ())
        near = ([*map(ball, own)] for own in vertices if not are_apart(end, Limit.at(own)))
        return any(not any(abs(rate) > 0 for rate in self.population.field.velocity(own, BALLS)) for own in near)

    def outcome(self, region: object) -> Outcome:
        witness, corners, steps, count, bits = fields(region, "a region", "trap", fence=[], path=[], cells=0, bits=0)
        trap = confirm(self.population, witness)
        fence = [tuple(numbers(own, "a corner", 0, GRID + 1, self.dimension)) for own in listed(corners, "a fence")]
        lengths = [to_fmpq(read_fraction(text)) for text in strings(steps, "a region's path")]
        require(self.question.law.keeps_simplex, "a rate of the protocol may be negative")
        require(not self._hides_a_vertex(trap.end), "the trap's limit may be a strict equilibrium, and does not say so")
        if not fence:
            cells = numbers([count], "a region's cells", 0, MAX_CELLS + 1)
            return trap.limit, self._trap_share(trap, *cells, *numbers([bits], "a region's bits", 0, MAX_BITS + 1))
        with precision(BITS):
            if self.surrounds(trap):
                path = self.path_from(fence[0])
                for length in lengths:
                    path.flow(arb(length))
                require(trap.end.kind == POINT and trap.holds(path.shares), "no path leads from the fence to the trap")
            return trap.limit, (span_share if self.dimension == 1 else fenced_share)(self.plane, fence, trap.holds)

    def outcomes(self, regions: Sequence[object]) -> list[Outcome]:
        found = list(map(self.outcome, regions))
        require(all(are_apart(a, b) for (a, _), (b, _) in combinations(found, 2)), "two regions may share a basin")
        return found

    def claim(self, regions: Sequence[object]) -> SharesClaim:
        return claim_of(self.question, self.outcomes(regions))
