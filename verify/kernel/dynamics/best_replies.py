"""Best-response paths, exactly (after Hofbauer 1995). Imitate-the-best follows the same paths at another speed.

In unnormalised weights a path only adds weight to best responses, so every move is linear. Each move here acts on the
corners of a convex piece of starts at once, and holds for almost every start in it. A single start is one corner.
A point lists the weights and then the payoffs that they give.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from flint import fmpq

from verify.base.errors import Rejected, require
from verify.exact.linear import Matrix, Vector, dot, solve
from verify.exact.reals import Exact, Field
from verify.kernel.certificate import listed, numbers, strings
from verify.kernel.dynamics.equilibria import equaliser, is_self_defeating
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.uniqueness import Actions, cycle_growth, is_only_way

Point = list[Exact]


class End(NamedTuple):
    limit: list[Exact] | None  # None: the path cycles for ever


def combined(a: Vector, factor: Exact | int, b: Vector) -> Point:
    return [x + factor * y for x, y in zip(a, b, strict=True)]


class Flow:
    """`matrix` may have more rows than columns, for actions that are absent and cannot be imitated.

    With `keep_starts` the weights of a point stay as they began, and only its payoffs move.
    """

    def __init__(self, matrix: Matrix, keep_starts: bool = False) -> None:
        self.matrix, self.size, self.rows, self.keep_starts = matrix, len(matrix[0]), range(len(matrix)), keep_starts
        self.direction, self.is_only_way = cache(self._direction), cache(self._is_only_way)
        self.attraction = cache(self._attraction)

    def point(self, weights: Vector) -> Point:
        return [*weights, *(dot(row, weights) for row in self.matrix)]

    def mix(self, support: Actions) -> list[Exact]:
        require(support and list(support) == sorted(set(support) & set(range(self.size))), "no such set of actions")
        mix = equaliser(self.matrix, support)
        if mix is None:
            raise Rejected("no mix of those actions keeps them tied")
        return mix

    def _direction(self, support: Actions) -> Point:
        point = self.point(self.mix(support))
        return [fmpq(0)] * self.size + point[self.size :] if self.keep_starts else point

    def lead(self, point: Vector, a: int, b: int) -> Exact:
        return point[self.size + a] - point[self.size + b]

    def tied(self, points: Sequence[Vector]) -> Actions:
        """The actions that are best at every corner."""
        tied = tuple(self.rows)
        for point in points:
            best = max(point[self.size :])
            tied = tuple(action for action in tied if point[self.size + action] == best)
        return tied

    def present(self, actions: Actions) -> Actions:
        return tuple(action for action in actions if action < self.size)

    def _is_only_way(self, tied: Actions, support: Actions) -> bool:
        return is_only_way(self.matrix, tied, self.mix(support))

    def gaining(self, support: Actions) -> Actions:
        """The actions that gain on the best responses while weight goes to this support."""
        return tuple(j for j in self.rows if self.lead(self.direction(support), j, support[0]) > 0)

    def _steer(self, points: Sequence[Point], support: Actions) -> Actions:
        """Checks that the path can only head that way. Returns the absent actions that stop it at once."""
        tied = self.tied(points)
        present = self.present(tied)
        require(present and self.is_only_way(present, support), "the path need not go that way")
        blocking = tuple(j for j in self.gaining(support) if j in tied)
        require(blocking or present == tied, "the path may also wait, as an absent action is tied for best")
        return blocking

    def shifted(self, point: Point, support: Actions, until: int) -> Point:
        """The point at which `until` catches up, whether or not the path gets there."""
        direction = self.direction(support)
        return combined(point, self.lead(point, support[0], until) / self.lead(direction, until, support[0]), direction)

    def advance(self, points: Sequence[Point], support: Actions, until: int) -> list[Point]:
        require(not self._steer(points, support) and until in self.gaining(support), "that action does not catch up")
        moved = [self.shifted(point, support, until) for point in points]
        require(until in self.tied(moved), "another action catches up first")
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
        growth = cycle_growth(self.matrix, cycle) if len(set(self.present(cycle))) == len(cycle) == 3 else None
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
        return End(self.mix(tuple(sorted(cycle))) if growth == 1 else None)

    def _attraction(self, support: Actions) -> list[list[Exact]]:
        """Rows on the payoffs. Where all are positive, no other action is ever best, and the path tends to the mix.

        Among self-defeating actions the best one's lead M over the mix never grows. Against them another action pays an
        affine combination c of their payoffs, less a constant, so M bounds how near it can come.
        """
        is_stable = support and max(support) < self.size and is_self_defeating(self.matrix, support, strictly=False)
        require(is_stable and not self.gaining(support), "that mix need not attract")
        mix = self.mix(support)
        columns: list[Vector] = [[*(self.matrix[i][k] for i in support), fmpq(-1)] for k in support]
        columns.append([fmpq(1)] * len(support) + [fmpq(0)])
        rows = []
        for j in (j for j in self.rows if j not in support):
            solution = solve(columns, [*(self.matrix[j][k] for k in support), fmpq(1)])
            if solution is None:
                raise Rejected("that mix need not attract")
            c = dict(zip(support, solution, strict=False))
            reach = max(0, *(-c[i] / mix[i] for i in support))
            for i in support if reach > 0 else support[:1]:
                rows.append([c[k] + reach * (mix[k] - (k == i)) if k in c else fmpq(-(k == j)) for k in self.rows])
        return rows

    def settle(self, points: Sequence[Point], support: Actions) -> End:
        for row in self.attraction(support):
            values = [dot(row, point[self.size :]) for point in points]
            require(min(values) >= 0 and max(values) > 0, "the path is not yet bound for that mix")
        return End(self.mix(support))

    def circle(self, points: Sequence[Point], corners: Matrix, moves: Sequence[tuple[Actions, int]]) -> End:
        """The moves take a cone that holds the path into itself, and one of their actions lags all over the cone."""
        require(corners and not self.keep_starts and all(sum(corner) > 0 for corner in corners), "there is no cone")
        images = cone = [self.point(corner) for corner in corners]
        for support, until in moves:
            require(all(self.tied([image]) == self.tied(images) for image in images), "the cone straddles a tie")
            images = self.advance(images, support, until)
        for point in (*points, *images):
            shares = solve(list(zip(*corners, strict=True)), point[: self.size])
            require(shares and min(shares) >= 0, "the path may leave the cone")
        require(any(until not in self.tied(cone) for _, until in moves), "the cycle may shrink to a point")
        return End(None)


def best_reply_setting(question: Question, start: Vector) -> tuple[Flow, Vector, Callable[[Vector], Vector]]:
    """The flow of a linear law, the start in its terms, and the way back to the game's actions."""
    if not question.law.imitates:
        return Flow(question.matrix), start, list
    population = question.population(start)
    return Flow(population.matrix), population.start, population.lifted


def read_rows(field: Field, rows: object, length: int) -> list[list[Exact]]:
    table = [list(map(field.read, strings(row, "a move's row", length))) for row in listed(rows, "a move's rows")]
    require(table, "a move has no rows")
    return table


def apply_move(flow: Flow, points: Sequence[Point], move: object, field: Field) -> list[Point] | End:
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
            return flow.circle(points, read_rows(field, corners, flow.size), advances)
    raise Rejected("the witness has a move that is not one of the format's")
