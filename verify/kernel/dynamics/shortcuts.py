"""The moves of a best-response path that stand for infinitely many switches."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product

from flint import fmpq

from verify.base.errors import Rejected, require
from verify.exact.linear import Matrix, Vector, dot, solve
from verify.exact.quantities import Exact
from verify.kernel.dynamics.best_replies import End, Flow, Point, combined
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.polygons import polygon
from verify.kernel.dynamics.uniqueness import Actions, cycle_growth, stakes

Advances = Sequence[tuple[Actions, int]]


class Shortcuts:
    """Like the flow's own moves, each acts on the corners of a convex piece of starts at once."""

    def __init__(self, flow: Flow) -> None:
        self.flow, self.attraction, self.around = flow, cache(self._attraction), cache(self._around)

    def rounds(self, point: Point, cycle: Actions, count: int) -> list[Point]:
        """The point, and where it is after each of so many switches round the cycle, if nothing interferes."""
        visited = [point]
        for k in range(count):
            visited.append(self.flow.shifted(visited[-1], (cycle[k % 3],), cycle[(k + 1) % 3]))
        return visited

    def centre(self, point: Point, cycle: Actions, growth: Exact) -> Point:
        """Where a shrinking spiral ends: its rounds form a geometric series."""
        return combined(point, 1 / (1 - growth), combined(self.rounds(point, cycle, 3)[-1], -1, point))

    def spiral(self, points: Sequence[Point], cycle: Actions) -> list[Point] | End:
        """All the switches round a cycle of three, from a tie of its last and first. Each round scales the last."""
        flow = self.flow
        fits = len(flow.blocks) == 1 and len(set(flow.present(cycle))) == len(cycle) == 3
        growth = cycle_growth(flow.matrix, cycle) if fits else None
        if growth is None:
            raise Rejected("those actions do not form a cycle")
        visits = list(zip(*(self.rounds(point, cycle, 6) for point in points), strict=True))
        for k in range(3):
            require(set(flow.tied(visits[k])) == {cycle[k - 1], cycle[k]}, "another action interferes with the cycle")
        if growth < 1:
            moved = [self.centre(point, cycle, growth) for point in points]
            require(cycle[0] in flow.tied(moved), "another action interferes before the spiral ends")
            return moved
        for k in range(3):
            gained = [combined(later, -1, now) for now, later in zip(visits[k], visits[k + 3], strict=True)]
            require(cycle[k] in flow.tied(gained), "another action gains on the cycle")
        if growth == 1:
            return End(flow.mix(tuple(sorted(cycle))))
        behind: Point = [fmpq(-(k == flow.size + cycle[1])) for k in range(len(points[0]))]
        return self._polygon([behind], [((cycle[k - 1],), cycle[k]) for k in (1, 2, 0)], [[growth]], 1)

    def _polygon(self, cone: Sequence[Point], moves: Advances, turn: Matrix, rounds: int) -> End:
        flow = self.flow
        added: list[list[Point]] = []
        for point in cone:
            added.append([[fmpq(0)] * flow.size])
            for support, until in moves:
                added[-1].append(combined(added[-1][-1], flow.wait(point, support, until), flow.mix(support)))
                point = flow.shifted(point, support, until)
        used = sorted({k for support, _ in moves for k in support})
        return End(None, polygon(used, added, turn, rounds, len(flow.blocks)))

    def _attraction(self, support: Actions) -> list[list[Exact]]:
        """Rows on the payoffs. Where all are positive, no other action is ever best, and the path tends to the mix.

        Among self-defeating actions the best one's lead M over the mix never grows. Against them another action pays an
        affine combination c of their payoffs, less a constant, so M bounds how near it can come.
        """
        flow = self.flow
        parts = flow.parts(support)
        scales = stakes(flow.matrix, parts) if all(parts) and max(support) < flow.size else []
        require(scales and not flow.gaining(support), "that mix need not attract")
        mix, rows = flow.mix(support), []
        stake = {k: scale for part, scale in zip(parts, scales, strict=True) for k in part}
        for j in (j for j in flow.rows if j not in support):
            own = [i for i in support if i in flow.block_of[j]]
            columns = [[*(flow.matrix[i][k] for i in own), *(-fmpq(k in part) for part in parts)] for k in support]
            columns.append([fmpq(k < len(own)) for k in range(len(own) + len(parts))])
            solution = solve(columns, [*(flow.matrix[j][k] for k in support), fmpq(1)])
            if solution is None:
                raise Rejected("that mix need not attract")
            c = dict(zip(own, solution, strict=False)) | {j: fmpq(-1)}
            reach = max(0, *(-c[i] / mix[i] for i in own)) / stake[own[0]]
            for best in product(*parts) if reach > 0 else [()]:
                gap = [stake[k] * ((k in best) - mix[k]) if k in stake else fmpq(0) for k in flow.rows]
                rows.append(combined([c.get(k, fmpq(0)) for k in flow.rows], -reach, gap))
        return rows

    def settle(self, points: Sequence[Point], support: Actions) -> End:
        flow = self.flow
        for row in self.attraction(support):
            values = [dot(row, point[flow.size :]) for point in points]
            require(min(values) >= 0 and max(values) > 0, "the path is not yet bound for that mix")
        return End(flow.mix(support))

    def _carried(self, cone: list[Point], moves: Advances) -> list[Point]:
        flow = self.flow
        for support, until in moves:
            flow.tick(cone, 4)
            require(len({flow.tied([corner]) for corner in cone}) <= 1, "the cone straddles a tie")
            cone = flow.advance(cone, support, until)
        return cone

    def _in_terms_of(self, cone: Sequence[Point], point: Point) -> list[Exact]:
        """The multiples of the cone's corners that add up to the point's leads."""
        self.flow.tick(cone, 1 + len(cone) // 6)
        flow = self.flow
        *columns, own = ([flow.lead(at, k, flow.block_of[k].start) for k in flow.rows] for at in (*cone, point))
        if (multiples := solve(list(zip(*columns, strict=True)), own)) is None:
            raise Rejected("the path may leave the cone")
        return multiples

    def _around(self, corners: tuple[Vector, ...], moves: Advances, rounds: int) -> tuple[list[Point], End]:
        """So many rounds take a cone of payoffs strictly into itself and stretch it, so one ray of it attracts."""
        cone: list[Point] = [[*[fmpq(0)] * self.flow.size, *corner] for corner in corners]
        images = self._carried(cone, moves)
        turn = [self._in_terms_of(cone, image) for image in images]
        for image in self._carried(images, [*moves] * (rounds - 1)):
            multiples = self._in_terms_of(cone, image)
            require(min(multiples) > 0, "the path may leave the cone")
            require(sum(multiples) > 1, "the cycle may shrink to a point")
        return cone, self._polygon(cone, moves, turn, rounds)

    def polygon(self, points: Sequence[Point], corners: Matrix, moves: Advances, rounds: int) -> End:
        cone, end = self.around(tuple(map(tuple, corners)), tuple(moves), rounds)
        for own in zip(*(self._in_terms_of(cone, point) for point in points), strict=True):
            require(min(own) >= 0 and max(own) > 0, "the path is not inside the cone")
        return end

    def circle(self, points: Sequence[Point], corners: Matrix, moves: Advances) -> End:
        """The moves take a cone that holds the path into itself, and the first to catch up lags all over the cone."""
        flow = self.flow
        is_single = len(flow.blocks) == 1 and not flow.keep_starts
        require(corners and is_single and all(sum(corner) > 0 for corner in corners), "there is no cone")
        cone = [flow.point(corner) for corner in corners]
        for point in (*points, *self._carried(cone, moves)):
            shares = solve(list(zip(*corners, strict=True)), point[: flow.size])
            require(shares and min(shares) >= 0, "the path may leave the cone")
        require(moves, "the cycle may shrink to a point")
        return End(None, Limit())


# Many pieces end by the same mix or cone, so what is known of those is kept with the flow.
shortcuts_of = lru_cache(maxsize=16)(Shortcuts)
