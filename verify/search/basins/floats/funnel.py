"""Three actions whose best responses chase each other round a mix, as in rock-paper-scissors.

In a zero-sum game a path at the distance r from the mix gains only about r² in a round, so it would take thousands of
rounds to arrive. But paths in a plane cannot cross. If those at every distance up to some radius come nearer in their
next round, then all within that radius go to the mix. This is seen in floats, and no proof may use it.
"""

import numpy as np

from verify.exact.quantities import to_float
from verify.kernel.dynamics.equilibria import equaliser
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.trapping.classic import Near
from verify.kernel.dynamics.trapping.trap import Trap
from verify.kernel.dynamics.uniqueness import stakes
from verify.search.basins.floats import Integrator
from verify.search.basins.floats.machine import Floats, Marks
from verify.search.basins.floats.paths import Paths

PROBES, SWITCHES, STEPS = 256, 7, 1_500
NEAREST, FARTHEST = 3e-5, 0.9  # of the mix's least share
TOLERANCE = 1e-13


def _close_in(paths: Paths, centre: Floats) -> Marks:
    """Whether each comes nearer, by more than its error, every time that it meets the same change of best response."""
    rows = np.arange(len(paths.table))
    switches, modes, distances = np.zeros_like(rows), *np.full((2, len(rows), SWITCHES), np.nan)
    for _ in range(STEPS):
        if not len(rows := rows[paths.is_going(rows) & (switches[rows] < SWITCHES)]):
            break
        before = paths.mode[rows]
        paths.advance(rows)  # by one step, as `until` is 0
        own = rows[paths.mode[rows] != before]
        modes[own, switches[own]], distances[own, switches[own]] = (
            paths.mode[own],
            np.ptp(paths.shares(own) - centre, 1),
        )
        switches[own] += 1
    is_round = (modes[:, 3:] == modes[:, :-3]) & (modes[:, 2:-1] != modes[:, :-3])
    return np.asarray((is_round & (distances[:, 3:] < distances[:, :-3] - 100 * TOLERANCE)).all(axis=1))


def funnel(integrator: Integrator) -> list[Trap]:
    population, matrix = integrator.modes.population, integrator.modes.population.matrix
    if not (integrator.is_usable and population.is_classic and len(matrix) == population.size == 3):
        return []
    law, limit = population.law, equaliser(matrix, range(3))
    if not (law.jumps and not law.is_linear and limit and stakes(matrix, [(0, 1, 2)])):
        return []
    # Two subpopulations have more than a plane of states. By symmetry alone do they end as evenly split as they began.
    if law.is_split and len({tuple(matrix[(k + i) % 3][k] - matrix[k][k] for i in (1, 2)) for k in range(3)}) > 1:
        return []
    centre, parts = np.array(list(map(to_float, limit))), np.geomspace(NEAREST, FARTHEST, PROBES)
    ways = np.sin(2.4 * np.arange(PROBES)[:, None] + 2 * np.pi / 3 * np.arange(3))  # a new direction for each
    starts = centre + ways * (2 * parts * centre.min() / abs(ways).sum(axis=1))[:, None]
    paths = integrator.paths(integrator.fine._replace(tolerance=TOLERANCE, tie=TOLERANCE, push=0.0), starts)
    # Probes at one distance lie on different rounds, so the region stops well short of the first that fails.
    good = np.append(_close_in(paths, centre), False).argmin()
    part = FARTHEST if good == PROBES else parts[good] / 4
    return [Near(population, Limit.at(limit), [limit, [min(limit) * int(1000 * part) / 1000]])] if part > 1e-3 else []
