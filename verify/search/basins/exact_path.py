"""One best-response path, followed exactly."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations, product

from flint import fmpq

from verify.base.errors import Rejected
from verify.exact.linear import Matrix, Vector, solve
from verify.exact.reals import Exact, Field, floor
from verify.kernel.dynamics.best_replies import End, Flow, Point, apply_move, combined
from verify.search.basins.budget import Budget, GaveUp, move_work
from verify.search.basins.moves import Guide, Move, last_round

MAX_MOVES = 2_000


def _cones(flow: Flow, point: Point) -> Iterator[Matrix]:
    """Small simplices round the point, within its tie. Their corners have few digits."""
    first, *others = flow.tied([point])
    ties = [combined(flow.matrix[first], -1, flow.matrix[j]) for j in others]
    ties.append([fmpq(1)] * flow.size)
    shares = [weight / sum(point[: flow.size]) for weight in point[: flow.size]]
    for bound in combinations(range(flow.size), len(ties)):
        if solve([[row[k] for k in bound] for row in ties], [0] * len(ties)):
            break
    else:
        return
    free = [k for k in range(flow.size) if k not in bound]

    def corner(values: Vector) -> list[Exact]:
        fixed = [[int(k == own) for k in range(flow.size)] for own in free]
        return solve([*ties, *fixed], [*(0 for _ in others), 1, *values]) or []

    for digits in (3, 6, 12):
        centre = [fmpq(floor(shares[k] * 10 ** (digits + 3)), 10 ** (digits + 3)) for k in free]
        offsets = [[fmpq(k == own) for k in free] for own in free] + [[fmpq(-1)] * len(free)]
        yield [corner(combined(centre, fmpq(1, 10**digits), offset)) for offset in offsets]


def _circles(flow: Flow, point: Point, history: Sequence[Move]) -> Iterator[Move]:
    """Proofs to try that the latest round repeats for ever."""
    for length in range(3, len(history) // 3 + 1):
        latest = list(history[-length:])
        if history[-2 * length : -length] == latest and all(move.name == "advance" for move in latest):
            for corners, rounds in product(_cones(flow, point), (2, 8)):
                if (move := Move("circle", rows=corners, advances=latest * rounds)).can_be_stored:
                    yield move
            return


def walk(
    guide: Guide, field: Field, start: Vector, shortcuts_after: int = 0, budget: Budget | None = None
) -> Iterator[tuple[Move, Point | End]]:
    """Each move, with where it leads. Raises GaveUp."""
    flow = guide.flow
    history: list[Move] = []
    point = flow.point(start)
    while len(history) < MAX_MOVES:
        count, shortcuts = len(history), len(history) >= shortcuts_after
        circles = _circles(flow, point, history) if shortcuts and count >= 16 and count.bit_count() == 1 else ()
        for move in chain(circles, guide.propose([point], history, shortcuts)):
            if budget and move.advances:
                budget.charge(len(move.advances) * move_work([point]) * len(move.rows) / 6)
            with suppress(Rejected):
                result = apply_move(flow, [point], move.to_json(), field)
                break
        else:
            raise GaveUp("no move applies")
        history.append(move)
        yield move, result if isinstance(result, End) else (point := result[0])
        if isinstance(result, End):
            return
    seems = "seems to cycle, but that is not proved" if last_round(history) else "has not settled"
    raise GaveUp(f"after {MAX_MOVES:,} switches the path {seems}")


def follow(guide: Guide, field: Field, start: Vector, budget: Budget) -> tuple[End, list[list[object]]]:
    moves = []
    for move, result in walk(guide, field, start, budget=budget):
        moves.append(move.to_json())
        if isinstance(result, End):
            return result, moves
        budget.spend(move_work([result]))
    raise AssertionError("a walk ends or gives up")
