"""What the form of a group's payoffs shows, where there are too many counts to try them all."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product

from verify.base.errors import InputError
from verify.exact.expressions import Apply, NotRational, Tree, apply_rational, evaluate, symbols_in
from verify.games.counts import Counts
from verify.games.group import Group
from verify.games.normal_form import NormalForm

Range = tuple[Fraction, Fraction]


class _Varies(Exception):
    """No bounds are known."""


def is_affine(tree: Tree, variables: Collection[str]) -> bool:
    if not isinstance(tree, Apply):
        return True
    moving = [arg for arg in tree.args if not symbols_in(arg).isdisjoint(variables)]
    is_scaled = len(moving) == 1 and (tree.head == "*" or (tree.head == "/" and moving[0] is tree.args[0]))
    return not moving or ((tree.head in "+-" or is_scaled) and all(is_affine(arg, variables) for arg in moving))


def is_pairwise(game: NormalForm) -> bool:
    """Whether it is a group of more than two that is shown to be a sum of games of two."""
    if not isinstance(game, Group) or game.size == 2 or not game.trees:
        return False
    return all(is_affine(tree, game.counts) for tree in game.trees)


def _range(tree: Tree, cell: Sequence[Mapping[str, Fraction]]) -> Range | None:
    """Bounds over the counts between the corners of a cell, or None for one value that is not known, as of a symbol."""
    if is_affine(tree, cell[0]):
        with suppress(NotRational):
            values = [evaluate(tree, corner) for corner in cell]
            return min(values), max(values)
    if not isinstance(tree, Apply):
        return None
    args = [_range(arg, cell) for arg in tree.args]
    known = [own for own in args if own]
    try:
        if len(known) < len(args):
            raise NotRational
        if tree.head == "/" and known[1][0] <= 0 <= known[1][1]:
            raise NotRational
        if tree.head == "^" and known[0][0] < 0:
            raise NotRational
        # Each operation is now monotone in each argument while the others are fixed, so its extremes are at corners.
        corners = zip(*known, strict=True) if tree.head in ("Min", "Max") else product(*known)
        values = [apply_rational(tree.head, list(corner)) for corner in corners]
    except (NotRational, InputError):
        if any(low < high for low, high in known):
            raise _Varies from None
        return None
    return min(values), max(values)


def spread(total: int, parts: int, cap: int) -> Iterator[Counts]:
    """The ways to put `total` players on `parts` actions with more than `cap` on one of them at most."""
    for counts in product(range(cap + 1), repeat=parts):
        if (left := total - sum(counts)) == 0:
            yield counts
        elif left > 0:
            yield from ((*counts[:a], cap + left, *counts[a + 1 :]) for a in range(parts) if counts[a] == cap)


def alike(counts: Counts, cap: int) -> Counts:
    """The same for all counts that differ only from `cap` on: the first such action takes all that is over."""
    lowered = [min(n, cap) for n in counts]
    if over := sum(counts) - sum(lowered):
        lowered[lowered.index(cap)] += over
    return tuple(lowered)


def saturates(game: Group, cap: int) -> bool:
    """Whether it is shown that counts that are `alike` give the same payoffs."""
    cells = defaultdict(list)
    for counts in spread(game.size - 1, len(game.names), cap):
        cells[alike(counts, cap)].append(dict(zip(game.counts, map(Fraction, counts), strict=True)))
    try:
        ranges = (_range(tree, cell) for cell in cells.values() for tree in game.trees)
        return bool(game.trees) and not any(own and own[0] < own[1] for own in ranges)
    except _Varies:
        return False
