"""From the moves of a witness to those of a best-response path."""

from collections.abc import Sequence

from verify.base.errors import Rejected, require
from verify.exact.quantities import Exact, Reader
from verify.kernel.certificate import listed, numbers, strings
from verify.kernel.dynamics.best_replies import End, Flow, Point
from verify.kernel.dynamics.uniqueness import Actions

MAX_ROUNDS = 64


def read_rows(reader: Reader, rows: object, length: int) -> list[list[Exact]]:
    table = [list(map(reader.read, strings(row, "a move's row", length))) for row in listed(rows, "a move's rows")]
    require(table, "a move has no rows")
    return table


def _actions(flow: Flow, items: object) -> Actions:
    return tuple(numbers(items, "a move's actions", 0, len(flow.rows)))


def _advance(flow: Flow, parts: object) -> tuple[Actions, int]:
    support, until = listed(parts, "an advance", 2)
    return _actions(flow, support), _actions(flow, [until])[0]


def _shortcut(flow: Flow, points: Sequence[Point], move: object, reader: Reader) -> list[Point] | End:
    from verify.kernel.dynamics.shortcuts import shortcuts_of  # most paths switch only finitely often

    shortcuts = shortcuts_of(flow)
    match move:
        case ["spiral", cycle]:
            return shortcuts.spiral(points, _actions(flow, cycle))
        case ["settle", support]:
            return shortcuts.settle(points, _actions(flow, support))
        case ["circle", corners, list(moves)]:
            advances = [_advance(flow, own) for own in moves]
            return shortcuts.circle(points, read_rows(reader, corners, flow.size), advances)
        case ["polygon", corners, list(moves), rounds]:
            advances = [_advance(flow, own) for own in moves]
            (count,) = numbers([rounds], "a polygon's rounds", 1, MAX_ROUNDS + 1)
            return shortcuts.polygon(points, read_rows(reader, corners, len(flow.rows)), advances, count)
    raise Rejected("the witness has a move that is not one of the format's")


def apply_move(flow: Flow, points: Sequence[Point], move: object, reader: Reader) -> list[Point] | End:
    """One move of a witness: [name, actions, ...]."""
    match move:
        case ["advance", support, until]:
            return flow.advance(points, *_advance(flow, [support, until]))
        case ["arrive", support]:
            return flow.arrive(points, _actions(flow, support))
        case ["stop", support]:
            return flow.stop(points, _actions(flow, support))
    return _shortcut(flow, points, move, reader)
