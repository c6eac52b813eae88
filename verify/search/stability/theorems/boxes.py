"""The search for the counts at which one population's meetings fall least short of the greatest potential."""

from collections.abc import Sequence
from itertools import combinations_with_replacement, permutations
from operator import gt

from verify.exact.rationals import Rational
from verify.games.counts import Counts
from verify.kernel.theory.maxima.boxes import Box, halves
from verify.kernel.theory.maxima.functions import Symmetric, moved
from verify.kernel.theory.theorem import Unmet

MAX_WORK = 20_000_000  # terms that are added up
MAX_PAIRED = 60  # actions, for which all moves of two players are compared

Step = list[str | int]


def _always_gains(gains: Sequence[tuple[Rational, int]], source: int, low: Counts, high: Counts, size: int) -> bool:
    """Whether a player on `source` gains by a move throughout the box. `gains` are against each action, least first."""
    left, least = size - sum(low), list[Rational]()
    for gain, action in gains:
        left -= (more := min(left, high[action] - low[action]))
        least.append(gain * (low[action] + more - (action == source)))
    return sum(least) > 0


def _joint_moves(pairs: Sequence[Sequence[Rational]], size: int) -> list[list[tuple[int, Step]]]:
    """By one player's action, those of another with whom it can raise the potential whatever the rest play, and how."""
    totals = {
        (a, b): [pairs[a][b] + (size - 2) * (u + v) for u, v in zip(pairs[a], pairs[b], strict=True)]
        for a, b in combinations_with_replacement(range(len(pairs) if len(pairs) <= MAX_PAIRED else 0), 2)
    }
    moves: list[list[tuple[int, Step]]] = [[] for _ in pairs]
    for (a, b), own in totals.items():
        if better := next((pair for pair, other in totals.items() if all(map(gt, other, own))), None):
            step: Step = ["move", a, better[0], b, better[1]]
            moves[a].append((b, step))
            moves[b].append((a, step))
    return moves


def partition(potential: Symmetric, size: int) -> tuple[Rational, list[Step]]:
    """The least shortfall, and the steps that show it, by halving boxes of counts.

    A box is dropped if the players whom all its states share fall too far short, or if one or two can always gain.
    """
    width, steps, work = potential.width, list[Step](), 0
    facing = [potential.earns(moved((0,) * width, None, c)) for c in range(len(potential.pairs))]
    pairs = permutations(range(len(facing)), 2)
    alone = [(sorted((u[b] - u[a], c) for c, u in enumerate(facing)), a, b) for a, b in pairs]
    joint = _joint_moves(potential.pairs, size)
    least = min(potential.shortfall(tuple(size * (a == b) for b in range(width))) for a in range(width))

    def settle(low: Counts, high: Counts) -> Step:
        nonlocal least, work
        for a, b, step in ((a, *own) for a, moves in enumerate(joint) if low[a] for own in moves):
            if high[b] > (a == b):
                return step if low[b] > (a == b) else ["cut", b, int(a == b)]
        work += len(potential.losses) + len(alone) + sum(map(bool, low)) * len(facing) ** 2
        for gains, a, b in alone:
            if low[a] and _always_gains(gains, a, low, high, size):
                return ["move", a, b]
        if (shared := potential.shortfall(low)) > least:
            return ["sum"]
        if low == high:
            least = shared
            return ["sum"]
        a = max(range(width), key=lambda a: high[a] - low[a])
        return ["cut", a, (low[a] + high[a]) // 2]

    boxes: list[Box] = [((0,) * width, (size,) * width)]
    while boxes:
        if (work := work + 20 + width) > MAX_WORK:
            raise Unmet(f"not every meeting can be at its best at once, and the search passes {MAX_WORK:,} steps")
        steps.append(step := settle(*(box := boxes.pop())))
        if step[0] == "cut":
            boxes += halves(box, int(step[1]), int(step[2]), size)
    return least, steps
