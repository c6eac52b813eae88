"""Whether sampled paths keep to an equilibrium at which best responses tie, for linear payoffs."""

from operator import sub

import numpy as np
from flint import fmpq

from verify.exact.linear import Matrix, Vector, dot, solve
from verify.exact.quantities import to_float
from verify.kernel.dynamics.equilibria import equaliser, extreme_equilibria, is_self_defeating, support_of
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.sets import pattern
from verify.kernel.dynamics.uniqueness import MAX_LISTED, Actions, is_only_way
from verify.search.basins.floating import TINY
from verify.search.basins.floats import SAME_PLACE
from verify.search.basins.floats.machine import Floats, Marks
from verify.search.basins.proposals import holds_best_responses, rare_gains, supports

TRACE = 1e-9  # of an action that is all but absent


def stay_behind(model: Model, point: Vector, shares: Floats) -> Marks:
    """Whether every unused best response is behind under `smith`, and no share gains on those that keep it so.

    Near the point that depends only on their proportions, which may change for ages while all of them fall.
    """
    used, best = pattern(model, point)
    if not (exact := rare_gains(model, used, tied := [k for k in best if k not in used])):
        return np.zeros(len(shares), dtype=bool)
    gains, owners = np.array([list(map(to_float, row)) for row in exact]), np.array(model.owner)
    rare = (shares[:, tied] / shares[:, tied].max(axis=1, keepdims=True).clip(TINY)).clip(TRACE)
    leads, rivals = rare @ gains.T, owners[tied, None] == owners[tied]
    gaps = (leads[:, :, None] - leads[:, None]) * rivals
    rates = leads * np.bincount(owners[list(used)])[owners[tied]] + gaps.clip(max=0).sum(axis=2)
    rates += (gaps.clip(0) * rare[:, None]).sum(axis=2) / rare
    rates *= np.array(list(map(to_float, model.speeds)))[owners[tied]]
    kept, pace = (own @ -gains.clip(max=0).T for own in (rare, rare * rates))
    is_gaining = (rates[:, None] * kept[:, :, None] >= pace[:, :, None]) | (leads[:, :, None] >= 0)
    return np.asarray(~(is_gaining & (gains > 0)).any(axis=(1, 2)))


def stay_below_the_mean(model: Model, point: Vector, shares: Floats) -> Marks:
    """Whether every unused action clearly earns less than the mean under `bnn`, once the used have settled.

    They then fall at one rate and keep their proportions, so that stays true. One that is all but best may still gain.
    """
    used = list(pattern(model, point)[0])
    if model.populations > 1 or not is_self_defeating(model.matrix, used):
        return np.zeros(len(shares), dtype=bool)
    rows = [list(map(sub, row, model.matrix[used[0]])) for row in model.matrix]
    system = [[fmpq(1)] * len(used), *([rows[i][k] for k in used] for i in used[1:])]
    columns = [solve(system, [int(i == k) for i in used]) or [] for k in used]  # it may be all but singular
    matrix, inverse, (mix,) = (np.array([list(map(to_float, row)) for row in own]) for own in (rows, columns, [point]))
    shift = shares * (mix == 0)
    shift *= SAME_PLACE / shift.sum(axis=1, keepdims=True).clip(TINY)  # the path may be that far from its end
    # The used actions take in players in proportion to their shares, and so are that far ahead of the mean.
    leads = np.outer(shift @ -(matrix @ mix), mix[used]) / (mix @ mix)
    gaps = leads - leads[:, :1] - shift @ matrix[used].T
    gaps[:, 0] = -shift.sum(axis=1)
    shift[:, used] = gaps @ inverse
    excess = leads[:, :1] + (mix + shift) @ matrix[mix == 0].T
    doubt = SAME_PLACE * np.ptp(matrix, axis=0).max() * abs(shift).sum(axis=1)  # for the terms of second order
    return np.asarray((excess < -doubt[:, None]).all(axis=1))


def _keeps_the_tie(matrix: Matrix, tied: Actions) -> bool:
    """Whether these best responses stay tied whichever are taken, as in a hypercycle.

    Let each earn 0 against itself, and some mix of all earn v against each. The best payoff is never under v, and is
    above it unless all tie. A path adds weight only in equilibria of parts of the game. If none pays more, all tie.
    """
    game = [[matrix[i][k] - matrix[k][k] for k in tied] for i in tied]
    everyone, columns = range(len(tied)), list(zip(*game, strict=True))
    if len(tied) > MAX_LISTED or not (mix := equaliser(columns, everyone)):
        return False
    value, ways = dot(columns[0], mix), (way for part in supports(everyone) for way in extreme_equilibria(game, part))
    return all(dot(game[support_of(way)[0]], way) <= value for way in ways)


def has_no_way_out(model: Model, limit: Limit) -> bool:
    """For a path that follows best responses. From a point it is enough that the only way on is to stay."""
    if holds_best_responses(model, limit):
        return True
    if not limit.point or model.populations > 1:
        return False
    best = pattern(model, limit.point)[1]
    return is_only_way(model.matrix, best, limit.point) or _keeps_the_tie(model.matrix, best)
