"""Every order type of a shape, or every game with payoffs up to a bound, once each up to relabelling."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, combinations, permutations, product
from math import comb, factorial, prod
from operator import itemgetter
from random import Random

from verify.base.errors import InputError
from verify.games.normal_form import spell_shape
from verify.search.conjectures.drafts import layout
from verify.search.conjectures.family import Shape

Table = tuple[int, ...]

MAX_LISTED, MAX_RELABELLINGS = 10**8, 10**4


@cache
def _count_orders(size: int) -> int:
    return sum(comb(size, lowest) * _count_orders(size - lowest) for lowest in range(1, size + 1)) if size else 1


def _orders(size: int) -> Iterator[Table]:
    """Every ranking of so many payoffs, ties included, as ranks from 0."""
    ranks = [0] * size

    def extend(left: Sequence[int], rank: int) -> Iterator[Table]:
        if not left:
            yield tuple(ranks)
        for count in range(len(left), 0, -1):
            for lowest in combinations(left, count):
                for position in lowest:
                    ranks[position] = rank
                yield from extend([position for position in left if position not in lowest], rank + 1)

    return extend(range(size), 0)


def count(shape: Shape, symmetric: bool, bound: int | None) -> int:
    """How many there are, before relabelling. Refuses more than can be listed."""
    size, tables = prod(shape), 1 if symmetric else len(shape)
    huge = size * tables > 30
    total = 0 if huge else (_count_orders(size) if bound is None else (bound + 1) ** size) ** tables
    name = f"{'symmetric ' * symmetric}{spell_shape(shape)} games"
    if huge or total > MAX_LISTED:
        what = f"order types of {name}" if bound is None else f"{name} with payoffs up to {bound}"
        raise InputError(
            f"there are {'too many' if huge else f'{total:,}'} {what}, and the limit is {MAX_LISTED:,}."
            " Take a smaller shape, --symmetric, or a small --up-to."
        )
    if prod(map(factorial, shape[:1] if symmetric else shape)) * factorial(tables) > MAX_RELABELLINGS:
        raise InputError(f"{name} can be relabelled in more than the limit of {MAX_RELABELLINGS:,} ways")
    return total


def _relabellings(shape: Shape, symmetric: bool) -> list[Callable[[Table], Table]]:
    """For each way to reorder actions, and players with equally many, a function from cells to moved cells."""
    frame, cells = layout(shape, symmetric)
    players, moves = range(len(shape)), set()
    for order in permutations(players):
        for actions in (
            product(*map(permutations, map(range, shape))) if [shape[p] for p in order] == list(shape) else ()
        ):
            if not symmetric or actions[0] == actions[1]:
                positions = [sum(actions[p][a[p]] * frame.strides[order[p]] for p in players) for a in frame.profiles]
                moves.add(tuple(cells[p][k] for p in (order[:1] if symmetric else order) for k in positions))
    return [itemgetter(*move) if len(move) > 1 else tuple for move in sorted(moves)]


def representatives(shape: Shape, symmetric: bool, bound: int | None = None) -> Iterator[tuple[list[Table], int]]:
    """Each game's tables, and how many games it stands for. Without a `bound`, there is one for each order type."""
    count(shape, symmetric, bound)
    size, cells, moves = prod(shape), layout(shape, symmetric)[1], _relabellings(shape, symmetric)

    def tables() -> Iterator[Table]:
        return _orders(size) if bound is None else product(range(bound + 1), repeat=size)

    source = Random(0)
    others = [] if symmetric or len(shape) == 1 else [list(tables())] * (len(shape) - 1)
    for first in tables():
        for rest in product(*others):
            values, fixed = tuple(chain(first, *rest)), 0
            for move in moves:
                if (moved := move(values)) < values:
                    break
                fixed += moved == values
            else:
                # Always taking the least labelling would hide, every time, a claim that fails only under another.
                values = moves[source.randrange(len(moves))](values)
                yield [tuple(values[cell] for cell in own) for own in cells], len(moves) // fixed
