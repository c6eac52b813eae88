"""Many paths in floats, in the logarithms of the weights, compiled by numba."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from verify.exact.reals import to_float
from verify.kernel.dynamics.fields import STRAIGHTFORWARD
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.traps import Trap
from verify.search.basins.floats.lanes import follow_in_lanes, program_of
from verify.search.basins.floats.scheme import UNSETTLED, as_arrays
from verify.search.basins.floats.single import follow_singly

# Payoff gaps must lie between this and its inverse, so that no product of a few overflows.
WIDEST_GAP = 1e130
# Lanes measure every payoff from one row, which loses the digits of the small gaps beside the large.
WIDEST_RATIO_IN_LANES = 1e7


class Integrator:
    """Calling it with rows of positive weights gives the number of the trap that each reaches, or UNSETTLED."""

    def __init__(self, population: Population, traps: Sequence[Trap], tolerance: float) -> None:
        system = population.system(to_float)
        sizes = [abs(own) for gap, own in zip(population.gaps, system.gaps, strict=True) if gap != 0] or [1.0]
        self.is_usable = bool(traps) and min(sizes) > 1 / WIDEST_GAP and max(sizes) < WIDEST_GAP
        is_replicator = system.form == STRAIGHTFORWARD and population.weight == 1
        if self.is_usable and is_replicator and max(sizes) < WIDEST_RATIO_IN_LANES * min(sizes):
            self.follow = partial(follow_in_lanes, program_of(system), as_arrays(traps), tolerance)
        else:
            self.follow = partial(
                follow_singly, system._replace(gaps=np.array(system.gaps)), as_arrays(traps), tolerance
            )

    def __call__(self, starts: Any) -> Any:
        outcomes = np.full(len(starts), UNSETTLED, dtype=np.int64)
        if self.is_usable:
            self.follow(np.ascontiguousarray(starts, dtype=float), outcomes)
        return outcomes
