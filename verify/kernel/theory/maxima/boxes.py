"""Confirming the counts at which one population's meetings fall least short, from a partition of them into boxes."""

from collections.abc import Sequence
from itertools import combinations
from operator import gt

from verify.base.errors import require
from verify.exact.rationals import Rational
from verify.games.counts import Counts
from verify.kernel.certificate import listed, numbers
from verify.kernel.theory.maxima.functions import Symmetric

Box = tuple[Counts, Counts]  # the least and the greatest count of each action


def halves(box: Box, action: int, most: int, size: int) -> list[Box]:
    """The states with more than `most` on the action, then the others. Each box is tight, and none is empty."""
    result = []
    for ends in ((most + 1, box[1][action]), (box[0][action], most)):
        low, high = ((*own[:action], end, *own[action + 1 :]) for own, end in zip(box, ends, strict=True))
        room, spare = size - sum(low), sum(high) - size
        if room >= 0 and spare >= 0 and not any(map(gt, low, high)):
            tight_low = tuple(max(a, b - spare) for a, b in zip(low, high, strict=True))
            result.append((tight_low, tuple(min(b, a + room) for a, b in zip(low, high, strict=True))))
    return result


def _gains(pairs: Sequence[Sequence[Rational]], box: Box, size: int, old: list[int], new: list[int]) -> bool:
    """Whether every state in the box has players on the `old` actions, who raise the potential by taking the `new`."""
    low, high = box
    rest = [n - old.count(action) for action, n in enumerate(low)]
    slopes = [sum(row[a] for a in new) - sum(row[a] for a in old) for row in pairs]
    gain = sum(pairs[a][b] for a, b in combinations(new, 2)) - sum(pairs[a][b] for a, b in combinations(old, 2))
    gain += sum(n * slope for n, slope in zip(rest, slopes, strict=True))
    left = size - sum(low)
    for action in sorted(range(len(low)), key=slopes.__getitem__):  # the other players go where the gain is least
        left -= (more := min(left, high[action] - low[action]))
        gain += more * slopes[action]
    return min(rest) >= 0 and gain > 0


def confirmed_counts(potential: Symmetric, size: int, least: Rational, steps: object) -> list[Counts]:
    """All those with the shortfall `least`, where none has less. Each step settles the next box, or cuts it in two."""
    width, found, place = potential.width, [], "a step of witness.boxes"
    boxes: list[Box] = [((0,) * width, (size,) * width)]
    for step in listed(steps, "witness.boxes"):
        require(boxes, "witness.boxes goes on after the last box")
        low, high = box = boxes.pop()
        kind, *given = listed(step, place) or [None]
        if kind == "cut":
            action, most = numbers(given, place, 0, max(size, width), 2)
            require(action < width and low[action] <= most < high[action], "a cut of witness.boxes misses its box")
            boxes += halves(box, action, most, size)
        elif kind == "move":
            actions = numbers(given, place, 0, width, len(given) // 2 * 2)
            is_gain = potential.pairs and _gains(potential.pairs, box, size, actions[::2], actions[1::2])
            require(is_gain, "a move of witness.boxes does not raise the potential throughout its box")
        else:
            require(step == ["sum"], f"{place} must be a cut, a move or a sum")
            if (shared := potential.shortfall(low)) <= least:
                require(low == high and shared == least, "witness.shortfall is not the least of any state")
                found.append(low)
    require(not boxes, "witness.boxes leaves a box unsettled")
    return found
