"""One best-response path, followed exactly."""

from collections.abc import Iterator
from contextlib import suppress

from verify.base.errors import Rejected
from verify.exact.linear import Vector
from verify.exact.quantities import Reader
from verify.kernel.dynamics.best_replies import End, Point
from verify.kernel.dynamics.moves import apply_move
from verify.search.basins.budget import Budget, GaveUp, move_work
from verify.search.basins.moves import Guide, Move, last_round

MAX_MOVES = 2_000


def walk(guide: Guide, reader: Reader, start: Vector, shortcuts_after: int = 0) -> Iterator[tuple[Move, Point | End]]:
    """Each move, with where it leads. Raises GaveUp."""
    flow = guide.flow
    history: list[Move] = []
    point = flow.point(start)
    while len(history) < MAX_MOVES:
        for move in guide.propose([point], history, len(history) >= shortcuts_after):
            with suppress(Rejected):
                result = apply_move(flow, [point], move.to_json(), reader)
                break
        else:
            raise GaveUp("no move applies")
        history.append(move)
        yield move, result if isinstance(result, End) else (point := result[0])
        if isinstance(result, End):
            return
    seems = "seems to cycle, but that is not proved" if last_round(history) else "has not settled"
    raise GaveUp(f"after {MAX_MOVES:,} switches the path {seems}")


def follow(guide: Guide, reader: Reader, start: Vector, budget: Budget) -> tuple[End, list[list[object]]]:
    moves = []
    for move, result in walk(guide, reader, start):
        moves.append(move.to_json())
        if isinstance(result, End):
            return result, moves
        budget.spend(move_work([result]))
    raise AssertionError("a walk ends or gives up")
