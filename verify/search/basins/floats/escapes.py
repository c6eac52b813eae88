"""Looking far ahead from where imitation seems to have come to rest.

Unused best responses fall only like a power of time. Meanwhile their proportions change, and they carry the path along
a set of equilibria, until after ages one of them may grow. All this depends on their proportions and not on their size,
which only sets the pace. So the ages are skipped by scaling them up again and again.
"""

from collections.abc import Callable

import numpy as np

from verify.search.basins.floating import TINY
from verify.search.basins.floats.machine import Floats, Marks
from verify.search.basins.floats.modes import Modes
from verify.search.basins.floats.paths import Paths
from verify.search.basins.floats.steps import Accuracy

ROUNDS, STEPS = 24, 24
ACCURACY = Accuracy(tolerance=1e-6, tie=0.0, push=0.0, drift=1e-4, floor=0.0, patience=1)
SMALL = 3e-3  # the greatest of the dying shares, when a round begins
LEAP = 1e6  # the most rounds that one stands for
SPOT_CHECKS = 16  # besides the paths on which some action has the greatest part of the dying


def _scaled_up(shares: Floats, dying: Marks) -> Floats:
    shares = shares.clip(TINY)
    top = (shares * dying).max(axis=1, keepdims=True)
    return np.where(dying, shares * (SMALL / top.clip(TINY, SMALL)), shares)


def _have_ties(modes: Modes, shares: Floats, dying: Marks) -> Marks:
    """Whether some action dies at a rate that rests on the dying shares. Any other is soon gone for good."""
    fewer = np.where(dying, shares / 16, shares)  # since they may be too large already to be scaled up
    both = np.vstack([fewer.clip(TINY), _scaled_up(shares, dying)])
    before, after = np.split(abs(Paths(modes, modes.at.code(), ACCURACY, both).growth(np.arange(len(both)))), 2)
    return np.asarray((dying & (2 * before < after)).any(axis=1))


def _carried_on(before: Floats, after: Floats, dying: Marks) -> Floats:
    """Proportions may change far more slowly than sizes. So they go on as they began, until they are notably others."""
    levels, change = np.log(after), np.log(after / before)
    top = np.where(dying, levels, -np.inf).argmax(axis=1, keepdims=True)
    height, rise = (np.take_along_axis(own, top, axis=1) for own in (levels, change))
    gain = np.where(dying, change - rise.clip(max=0), 0)
    haste = (gain / (1 + abs(height - levels) / 4)).max(axis=1, keepdims=True)
    return np.asarray(after * np.exp(gain * (1 / (2 * haste).clip(1 / LEAP, 1) - 1)))


def _escape(modes: Modes, shares: Floats, dying: Marks, is_away: Callable[[Floats], Marks]) -> Marks:
    rows, gone = np.arange(len(shares)), np.zeros(len(shares), dtype=bool)
    for _ in range(ROUNDS):
        paths = Paths(modes, modes.at.code(), ACCURACY, _scaled_up(shares, dying[rows]))
        before, paths[paths.at.until][:] = paths.shares(every := np.arange(len(rows))), STEPS
        paths.advance(every[paths.is_going(every)])
        gone[rows] = is_away(after := paths.shares(every).clip(TINY))
        shares, rows = _carried_on(before.clip(TINY), after, dying[rows])[~gone[rows]], rows[~gone[rows]]
        if not len(rows):
            break
    return gone


def escapes(modes: Modes, shares: Floats, used: Marks, is_away: Callable[[Floats], Marks]) -> Marks:
    """Which of the paths that rest at these shares go away in the end. All are tried only if some of a few do."""
    law, dying, gone = modes.law, ~used, np.zeros(len(shares), dtype=bool)
    if not (law.imitates and not law.jumps and dying.any()):
        return gone
    parts = np.where(dying, np.log(_scaled_up(shares, dying)), -np.inf)
    parts = parts - np.logaddexp.reduce(parts, axis=1, keepdims=True).clip(-1e3)
    few = np.unique([*parts.argmax(axis=0), *range(0, len(shares), 1 + len(shares) // SPOT_CHECKS)])
    for rows in (few, np.arange(len(shares))):
        if len(rows := rows[_have_ties(modes, shares[rows], dying[rows])]):
            gone[rows] = _escape(modes, shares[rows], dying[rows], is_away)
        if not gone.any():
            break
    return gone
