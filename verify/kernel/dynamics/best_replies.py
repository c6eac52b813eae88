"""Best-response paths, exactly (after Hofbauer 1995). Imitate-the-best follows the same paths at another speed.

In unnormalised weights a path only adds weight to best responses, so every move is linear. Each move here acts on the
corners of a convex piece of starts at once, and holds for almost every start in it. A single start is one corner.
A point lists the weights and then the payoffs that they give. Populations of equal speed all gain weight at one rate.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from flint import fmpq

from verify.base.errors import Rejected, require
from verify.exact.linear import Matrix, Vector, dot
from verify.exact.quantities import Exact
from verify.kernel.dynamics.equilibria import support_of
from verify.kernel.dynamics.limits import CYCLE, Limit
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.uniqueness import Actions, balance, is_only_profile, is_only_way

Point = list[Exact]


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
        self.mix, self.leaders, self.gaining = cache(self._mix), cache(self._leaders), cache(self._gaining)
        # Told of so many passes over a cone, so that a search can stop within one move.
        self.tick: Callable[[Sequence[Point], int], None] = lambda cone, passes: None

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


def best_reply_setting(question: Question, start: Vector) -> tuple[Flow, Vector, Callable[[Vector], Vector]]:
    """The flow of a linear law, the start in its terms, and the way back to the game's actions."""
    if not question.law.imitates:
        return Flow(question.matrix, sizes=question.model.sizes), start, list
    population = question.population(start)
    return Flow(population.matrix), population.start, population.lifted
