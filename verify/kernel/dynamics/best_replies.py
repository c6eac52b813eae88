"""Best-response paths, exactly (after Hofbauer 1995). Imitate-the-best follows the same paths at another speed.

In unnormalised weights a path only adds weight to best responses, so every move is linear. Each move here acts on the
corners of a convex piece of starts at once, and holds for almost every start in it. A single start is one corner.
A point lists the weights and then the payoffs that they give. Populations of equal speed all gain weight at one rate.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, pairwise, product
from typing import NamedTuple

from flint import fmpq

from verify.base.errors import Rejected, require
from verify.exact.linear import Matrix, Vector, dot, solve
from verify.exact.quantities import Exact, Reader
from verify.kernel.certificate import listed, numbers, strings
from verify.kernel.dynamics.equilibria import support_of
from verify.kernel.dynamics.limits import CYCLE, Limit
from verify.kernel.dynamics.polygons import polygon
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.uniqueness import Actions, balance, cycle_growth, is_only_profile, is_only_way, stakes

Point = list[Exact]
Advances = Sequence[tuple[Actions, int]]
MAX_ROUNDS = 64


class End(NamedTuple):
    limit: list[Exact] | None  # None: the path cycles for ever
    cycle: Limit = Limit(CYCLE)  # what more is known then

    def reached(self, lifted: Callable[[Vector], Vector] = list) -> Limit:
        """In the game's own actions."""
        if self.limit is not None:
            return Limit.at(lifted(self.limit))
        corners = tuple(map(lifted, self.cycle.corners or ()))
        ends = [list(map(lifted, zip(*corner, strict=True))) for corner in self.cycle.corner_bounds or ()]
        if not (highs := [*corners, *(high for _, high in ends)]):
            return self.cycle
        bounds = tuple(tuple(zip(*own, strict=True)) for own in ends)
        return Limit(CYCLE, tuple(support_of(highs[0])), corners=corners or None, corner_bounds=bounds or None)


def combined(a: Vector, factor: Exact | int, b: Vector) -> Point:
    return [x + factor * y for x, y in zip(a, b, strict=True)]


class Flow:
    """`matrix` may have more rows than columns, for actions that are absent and cannot be imitated.

    With `keep_starts` the weights of a point stay as they began, and only its payoffs move.
    """

    def __init__(self, matrix: Matrix, keep_starts: bool = False, sizes: Sequence[int] = ()) -> None:
        self.matrix, self.size, self.rows, self.keep_starts = matrix, len(matrix[0]), range(len(matrix)), keep_starts
        self.blocks = [range(*ends) for ends in pairwise([0, *accumulate(sizes[:-1]), len(matrix)])]
        self.block_of = [block for block in self.blocks for _ in block]
        self.direction, self.is_only_way = cache(self._direction), cache(self._is_only_way)
        self.attraction, self.mix, self.around = cache(self._attraction), cache(self._mix), cache(self._around)
        self.leaders, self.gaining = cache(self._leaders), cache(self._gaining)

    def point(self, weights: Vector) -> Point:
        return [*weights, *(dot(row, weights) for row in self.matrix)]

    def parts(self, actions: Actions) -> list[Actions]:
        return [tuple(k for k in actions if k in block) for block in self.blocks]

    def _leaders(self, support: Actions) -> list[int]:
        """For each action, the first of the support in its population."""
        return [part[0] for part, block in zip(self.parts(support), self.blocks, strict=True) for _ in block]

    def _mix(self, support: Actions) -> list[Exact]:
        require(support and list(support) == sorted(set(support) & set(range(self.size))), "no such set of actions")
        mix = balance(self.matrix, self.parts(support))
        if mix is None:
            raise Rejected("no mix of those actions keeps them tied")
        return mix

    def _direction(self, support: Actions) -> Point:
        point = self.point(self.mix(support))
        return [fmpq(0)] * self.size + point[self.size :] if self.keep_starts else point

    def lead(self, point: Vector, a: int, b: int) -> Exact:
        return point[self.size + a] - point[self.size + b]

    def lag(self, point: Vector, support: Actions, action: int) -> Exact:
        return self.lead(point, self.leaders(support)[action], action)

    def tied(self, points: Sequence[Vector]) -> Actions:
        """The actions that are best at every corner."""
        tied = tuple(self.rows)
        for point in points:
            payoffs = point[self.size :]
            best = {block: max(payoffs[block.start : block.stop]) for block in self.blocks}
            tied = tuple(action for action in tied if payoffs[action] == best[self.block_of[action]])
        return tied

    def present(self, actions: Actions) -> Actions:
        return tuple(action for action in actions if action < self.size)

    def _is_only_way(self, tied: Actions, support: Actions) -> bool:
        if len(self.blocks) > 1:
            return bool(self.mix(support)) and is_only_profile(self.matrix, self.parts(tied), self.parts(support))
        return is_only_way(self.matrix, tied, self.mix(support))

    def _gaining(self, support: Actions) -> Actions:
        """The actions that gain on the best responses while weight goes to this support."""
        return tuple(j for j in self.rows if self.lag(self.direction(support), support, j) < 0)

    def _steer(self, points: Sequence[Point], support: Actions) -> Actions:
        """Checks that the path can only head that way. Returns the absent actions that stop it at once."""
        tied = self.tied(points)
        present = self.present(tied)
        require(present and self.is_only_way(present, support), "the path need not go that way")
        blocking = tuple(j for j in self.gaining(support) if j in tied)
        require(blocking or present == tied, "the path may also wait, as an absent action is tied for best")
        return blocking

    def wait(self, point: Vector, support: Actions, until: int) -> Exact:
        """The weight that the support gains until that action catches up."""
        return -self.lag(point, support, until) / self.lag(self.direction(support), support, until)

    def shifted(self, point: Point, support: Actions, until: int) -> Point:
        """The point at which `until` catches up, whether or not the path gets there."""
        return combined(point, self.wait(point, support, until), self.direction(support))

    def advance(self, points: Sequence[Point], support: Actions, until: int) -> list[Point]:
        require(not self._steer(points, support) and until in self.gaining(support), "that action does not catch up")
        moved = [self.shifted(point, support, until) for point in points]
        require({until, *support} <= set(self.tied(moved)), "another action catches up first")
        return moved

    def arrive(self, points: Sequence[Point], support: Actions) -> End:
        require(not self._steer(points, support) and not self.gaining(support), "another action catches up")
        return End(self.mix(support))

    def stop(self, points: Sequence[Point], support: Actions) -> End:
        """Imitation stops where an absent action is, or would at once become, the only best response."""
        require(len(points) == 1 and not self.keep_starts, "only a single path can stop")
        require(self._steer(points, support) if support else not self.present(self.tied(points)), "the path goes on")
        return End([weight / sum(points[0][: self.size]) for weight in points[0][: self.size]])

    def rounds(self, point: Point, cycle: Actions, count: int) -> list[Point]:
        """The point, and where it is after each of so many switches round the cycle, if nothing interferes."""
        visited = [point]
        for k in range(count):
            visited.append(self.shifted(visited[-1], (cycle[k % 3],), cycle[(k + 1) % 3]))
        return visited

    def centre(self, point: Point, cycle: Actions, growth: Exact) -> Point:
        """Where a shrinking spiral ends: its rounds form a geometric series."""
        return combined(point, 1 / (1 - growth), combined(self.rounds(point, cycle, 3)[-1], -1, point))

    def spiral(self, points: Sequence[Point], cycle: Actions) -> list[Point] | End:
        """All the switches round a cycle of three, from a tie of its last and first. Each round scales the last."""
        fits = len(self.blocks) == 1 and len(set(self.present(cycle))) == len(cycle) == 3
        growth = cycle_growth(self.matrix, cycle) if fits else None
        if growth is None:
            raise Rejected("those actions do not form a cycle")
        visits = list(zip(*(self.rounds(point, cycle, 6) for point in points), strict=True))
        for k in range(3):
            require(set(self.tied(visits[k])) == {cycle[k - 1], cycle[k]}, "another action interferes with the cycle")
        if growth < 1:
            moved = [self.centre(point, cycle, growth) for point in points]
            require(cycle[0] in self.tied(moved), "another action interferes before the spiral ends")
            return moved
        for k in range(3):
            gained = [combined(later, -1, now) for now, later in zip(visits[k], visits[k + 3], strict=True)]
            require(cycle[k] in self.tied(gained), "another action gains on the cycle")
        if growth == 1:
            return End(self.mix(tuple(sorted(cycle))))
        behind: Point = [fmpq(-(k == self.size + cycle[1])) for k in range(len(points[0]))]
        return self._polygon([behind], [((cycle[k - 1],), cycle[k]) for k in (1, 2, 0)], [[growth]], 1)

    def _polygon(self, cone: Sequence[Point], moves: Advances, turn: Matrix, rounds: int) -> End:
        added: list[list[Point]] = []
        for point in cone:
            added.append([[fmpq(0)] * self.size])
            for support, until in moves:
                added[-1].append(combined(added[-1][-1], self.wait(point, support, until), self.mix(support)))
                point = self.shifted(point, support, until)
        used = sorted({k for support, _ in moves for k in support})
        return End(None, polygon(used, added, turn, rounds, len(self.blocks)))

    def _attraction(self, support: Actions) -> list[list[Exact]]:
        """Rows on the payoffs. Where all are positive, no other action is ever best, and the path tends to the mix.

        Among self-defeating actions the best one's lead M over the mix never grows. Against them another action pays an
        affine combination c of their payoffs, less a constant, so M bounds how near it can come.
        """
        parts = self.parts(support)
        scales = stakes(self.matrix, parts) if all(parts) and max(support) < self.size else []
        require(scales and not self.gaining(support), "that mix need not attract")
        mix, rows = self.mix(support), []
        stake = {k: scale for part, scale in zip(parts, scales, strict=True) for k in part}
        for j in (j for j in self.rows if j not in support):
            own = [i for i in support if i in self.block_of[j]]
            columns = [[*(self.matrix[i][k] for i in own), *(-fmpq(k in part) for part in parts)] for k in support]
            columns.append([fmpq(k < len(own)) for k in range(len(own) + len(parts))])
            solution = solve(columns, [*(self.matrix[j][k] for k in support), fmpq(1)])
            if solution is None:
                raise Rejected("that mix need not attract")
            c = dict(zip(own, solution, strict=False)) | {j: fmpq(-1)}
            reach = max(0, *(-c[i] / mix[i] for i in own)) / stake[own[0]]
            for best in product(*parts) if reach > 0 else [()]:
                gap = [stake[k] * ((k in best) - mix[k]) if k in stake else fmpq(0) for k in self.rows]
                rows.append(combined([c.get(k, fmpq(0)) for k in self.rows], -reach, gap))
        return rows

    def settle(self, points: Sequence[Point], support: Actions) -> End:
        for row in self.attraction(support):
            values = [dot(row, point[self.size :]) for point in points]
            require(min(values) >= 0 and max(values) > 0, "the path is not yet bound for that mix")
        return End(self.mix(support))

    def _carried(self, cone: list[Point], moves: Advances) -> list[Point]:
        for support, until in moves:
            require(all(self.tied([corner]) == self.tied(cone) for corner in cone), "the cone straddles a tie")
            cone = self.advance(cone, support, until)
        return cone

    def _in_terms_of(self, cone: Sequence[Point], point: Point) -> list[Exact]:
        """The multiples of the cone's corners that add up to the point's leads."""
        *columns, own = ([self.lead(at, k, self.block_of[k].start) for k in self.rows] for at in (*cone, point))
        if (multiples := solve(list(zip(*columns, strict=True)), own)) is None:
            raise Rejected("the path may leave the cone")
        return multiples

    def _around(self, corners: tuple[Vector, ...], moves: Advances, rounds: int) -> tuple[list[Point], End]:
        """So many rounds take a cone of payoffs strictly into itself and stretch it, so one ray of it attracts."""
        cone: list[Point] = [[*[fmpq(0)] * self.size, *corner] for corner in corners]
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
        is_single = len(self.blocks) == 1 and not self.keep_starts
        require(corners and is_single and all(sum(corner) > 0 for corner in corners), "there is no cone")
        cone = [self.point(corner) for corner in corners]
        for point in (*points, *self._carried(cone, moves)):
            shares = solve(list(zip(*corners, strict=True)), point[: self.size])
            require(shares and min(shares) >= 0, "the path may leave the cone")
        require(moves, "the cycle may shrink to a point")
        return End(None, Limit())


def best_reply_setting(question: Question, start: Vector) -> tuple[Flow, Vector, Callable[[Vector], Vector]]:
    """The flow of a linear law, the start in its terms, and the way back to the game's actions."""
    if not question.law.imitates:
        return Flow(question.matrix, sizes=question.model.sizes), start, list
    population = question.population(start)
    return Flow(population.matrix), population.start, population.lifted


def read_rows(reader: Reader, rows: object, length: int) -> list[list[Exact]]:
    table = [list(map(reader.read, strings(row, "a move's row", length))) for row in listed(rows, "a move's rows")]
    require(table, "a move has no rows")
    return table


def apply_move(flow: Flow, points: Sequence[Point], move: object, reader: Reader) -> list[Point] | End:
    """One move of a witness: [name, actions, ...]."""

    def actions(items: object) -> Actions:
        return tuple(numbers(items, "a move's actions", 0, len(flow.rows)))

    def advance(support: object, until: object) -> tuple[Actions, int]:
        return actions(support), actions([until])[0]

    match move:
        case ["advance", support, until]:
            return flow.advance(points, *advance(support, until))
        case ["arrive" | "stop" | "spiral" | "settle" as name, items]:
            result: list[Point] | End = getattr(flow, name)(points, actions(items))
            return result
        case ["circle", corners, list(moves)]:
            advances = [advance(*listed(own, "an advance", 2)) for own in moves]
            return flow.circle(points, read_rows(reader, corners, flow.size), advances)
        case ["polygon", corners, list(moves), rounds]:
            advances = [advance(*listed(own, "an advance", 2)) for own in moves]
            (count,) = numbers([rounds], "a polygon's rounds", 1, MAX_ROUNDS + 1)
            return flow.polygon(points, read_rows(reader, corners, len(flow.rows)), advances, count)
    raise Rejected("the witness has a move that is not one of the format's")
