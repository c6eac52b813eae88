"""Choosing the next move of an exact best-response path, or of a whole piece of starts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, product
from typing import NamedTuple

from flint import arb_mat, fmpq

from verify.base.errors import Rejected
from verify.exact.balls import precision
from verify.exact.expressions import is_readable
from verify.exact.linear import Matrix, dot
from verify.exact.quantities import Exact, ball
from verify.kernel.dynamics.best_replies import Flow, Point
from verify.kernel.dynamics.equilibria import equaliser, extreme_equilibria, is_equilibrium
from verify.kernel.dynamics.shortcuts import shortcuts_of
from verify.kernel.dynamics.uniqueness import (
    MAX_LISTED,
    Actions,
    balance,
    cycle_growth,
    growth_among,
    surviving,
    undominated,
)
from verify.search.basins.budget import Budget, GaveUp, NotUnique, cone_work
from verify.search.basins.proposals import supports

MAX_PROFILES = 2_000
_UNCLEAR = "the path meets a tie of best responses from which it may have more than one way on"


class Move(NamedTuple):
    name: str
    actions: Actions = ()
    until: int | None = None
    rows: Matrix = ()  # the functions of a split, or the corners of a polygon's cone
    advances: Sequence["Move"] = ()  # of a polygon
    rounds: int = 1

    def to_json(self) -> list[object]:
        if not self.rows:
            return [self.name, list(self.actions)] + ([] if self.until is None else [self.until])
        advances = [[move.to_json()[1:] for move in self.advances], self.rounds] if self.advances else []
        return [self.name, [list(map(str, row)) for row in self.rows], *advances]

    @property
    def can_be_stored(self) -> bool:
        """Whether a checker would read its numbers."""
        return all(len(text) <= 100 or is_readable(text) for row in self.rows for text in map(str, row))


def last_round(history: Sequence[Move]) -> Sequence[Move]:
    """The advances since the latest one was last made, if it has been."""
    for back in range(2, len(history) + 1):
        if history[-back].name != "advance":
            break
        if history[-back] == history[-1]:
            return history[1 - back :]
    return []


def _repeated(history: Sequence[Move]) -> Sequence[Move]:
    """The latest advances, if they were just made twice over. A round that repeats an advance is seldom sought."""
    count = len(history)
    for length in range(3, count // 2 + 1) if count.bit_count() == 1 else [len(last_round(history))]:
        latest = history[-length:]
        if length > 2 and history[-2 * length : -length] == latest and all(own.name == "advance" for own in latest):
            return latest
    return ()


class Guide:
    """`propose` gives the moves worth trying, best first. A piece that needs cutting gets a split."""

    def __init__(self, flow: Flow, budget: Budget | None = None) -> None:
        self.flow = flow
        if budget:
            flow.tick = lambda cone, passes: budget.charge(cone_work(cone, passes))
        self.way, self.waits, self.polygons = cache(self._way), cache(self._waits), cache(self._polygons)
        # Every move is linear in the payoffs, so what it does to these gives it as rows.
        self.units: list[Point] = [
            [fmpq(k == flow.size + j) for k in range(flow.size + len(flow.rows))] for j in flow.rows
        ]
        self.zero = [fmpq(0)] * len(flow.rows)

    def _way(self, tied: Actions) -> Actions | GaveUp:
        if len(self.flow.blocks) > 1:
            return self._profile(tied)
        flow, left = self.flow, undominated(self.flow.matrix, tied)
        mixes = {own: mix for own in supports(left) if (mix := equaliser(flow.matrix, own))}
        ways = [own for own, mix in mixes.items() if is_equilibrium(flow.matrix, tied, mix)]
        if ways and flow.is_only_way(tied, ways[0]):
            return ways[0]
        spirals_out = growth_among(flow.matrix, left) is not None
        if len(ways) > 1 or spirals_out or (len(left) <= MAX_LISTED and len(extreme_equilibria(flow.matrix, left)) > 1):
            return NotUnique()
        return GaveUp(_UNCLEAR)

    def _profile(self, tied: Actions) -> Actions | GaveUp:
        flow, left = self.flow, surviving(self.flow.matrix, self.flow.parts(tied))
        if balance(flow.matrix, left) and flow.is_only_way(tied, sum(left, ())):
            return sum(left, ())
        mixes = (
            sum(own, ()) for own in islice(product(*map(supports, left)), MAX_PROFILES) if balance(flow.matrix, own)
        )
        ways = (own for own in mixes if not set(flow.gaining(own)) & set(tied))
        return NotUnique() if len(list(islice(ways, 2))) > 1 else GaveUp(_UNCLEAR)

    def _polygons(self, tied: Actions, latest: tuple[Move, ...]) -> list[Move]:
        """The widest cone that is found round the leads that this round of advances stretches most, if there is one."""
        flow, moves = self.flow, tuple((move.actions, move.until or 0) for move in latest)
        images = self.units
        for move in moves:
            images = [flow.shifted(image, *move) for image in images]
        with precision(256):
            turn = arb_mat([[ball(flow.lag(image, tied, j)) for j in flow.rows] for image in images])
            (lags,) = (arb_mat([[int(j not in tied) for j in flow.rows]]) * (-turn) ** 2**16).tolist()
            top = max(lags, key=lambda lag: abs(lag.mid()))
            if not abs(top) > 10**9 or not all(j in tied or lags[j] / top > 0 for j in flow.rows):
                return []
            ray = [fmpq(0) if j in tied else fmpq(round(float(lags[j] / top) * 10**9), -(10**9)) for j in flow.rows]
        free = [j for j in flow.rows if j not in tied]
        for width, rounds in product((8, 64, 10**4), (1, 4, 16)):
            spreads = [[1 + fmpq(len(free) * (j == own) - 1, len(free) * width) for j in flow.rows] for own in free]
            corners = tuple(tuple(a * b for a, b in zip(ray, spread, strict=True)) for spread in spreads)
            with suppress(Rejected):
                shortcuts_of(flow).around(corners, moves, rounds)
                return [Move("polygon", rows=corners, advances=latest, rounds=rounds)]
        return []

    def _waits(self, support: Actions) -> list[list[Exact]]:
        return [[self.flow.wait(unit, support, j) for unit in self.units] for j in self.flow.gaining(support)]

    def _leads(self, images: Sequence[Point], support: Actions, others: Sequence[int]) -> list[list[Exact]]:
        return [[self.flow.lag(image, support, j) for image in images] for j in others]

    def _shortcuts(self, tied: Actions, support: Actions, history: Sequence[Move]) -> list[tuple[Move, Matrix]]:
        """Moves that stand for infinitely many switches, each with the rows that must be positive for it."""
        flow = self.flow
        found: list[tuple[Move, Matrix]] = []
        circling = tuple(sorted({action for move in last_round(history) for action in move.actions}))
        for after in range(flow.size) if len(tied) == 2 and len(support) == 1 else ():
            cycle = (support[0], after, sum(tied) - support[0])
            if after not in tied and (growth := cycle_growth(flow.matrix, cycle)) is not None:
                ends = [shortcuts_of(flow).centre(unit, cycle, growth) for unit in self.units] if growth < 1 else []
                outside = [j for j in flow.rows if j not in cycle] if ends and set(circling) == set(cycle) else []
                found.append((Move("spiral", cycle), self._leads(ends, cycle, outside)))
        found += self._settling(circling if len(circling) > 3 else ())
        latest = _repeated(history) if circling else ()
        return found + [(move, []) for move in (self.polygons(tied, tuple(latest)) if latest else ())]

    def _settling(self, support: Actions) -> list[tuple[Move, Matrix]]:
        try:
            return [(Move("settle", support), shortcuts_of(self.flow).attraction(support))]
        except Rejected:
            return []

    def propose(self, points: Sequence[Point], history: Sequence[Move], shortcuts: bool = True) -> Iterator[Move]:
        flow = self.flow
        tied = flow.tied(points)
        if shortcuts and not history:
            yield from (move for move, _ in self._settling(tuple(range(flow.size))))
        for block, part in zip(flow.blocks, flow.parts(tied), strict=True):
            if not part:
                yield Move("split", rows=[[-entry for entry in self.units[k][flow.size :]] for k in block])
                return
        present = flow.present(tied)
        support = self.way(present) if present else ()
        if isinstance(support, GaveUp):
            yield from (move for move, _ in self._settling(present))
            raise support.with_traceback(None)
        if not support or set(flow.gaining(support)) & set(tied):
            yield Move("stop", support)
            return
        if present != tied:
            raise NotUnique
        for move, rows in self._shortcuts(present, support, history) if shortcuts else ():
            yield move
            if rows and len(points) > 1:
                yield Move("split", rows=[self.zero, *rows])
        gaining = flow.gaining(support)
        if not gaining:
            yield Move("arrive", support)
            return
        waits = self.waits(support)
        times = [[dot(row, point[flow.size :]) for row in waits] for point in points]
        soonest = list(map(min, times))
        for k, until in enumerate(gaining):
            if all(own[k] == least for own, least in zip(times, soonest, strict=True)):
                yield Move("advance", support, until)
                return
        yield Move("split", rows=waits)
