"""Which way a numerical path goes on from a tie of best responses. numba compiles this as it stands."""

from verify.kernel.dynamics.fields import System, Work, pull, velocity
from verify.kernel.dynamics.scalars import N, Row

MAX_TIED = 7
NO_WAY, SEVERAL_WAYS = 0, -1


def _members(mask: int, tied: Row[int], count: int, best: Row[int]) -> int:
    size = 0
    for k in range(count):
        if mask >> k & 1:
            best[size] = tied[k]
            size += 1
    return size


def way_on(
    system: System[N], state: Row[N], tied: Row[int], count: int, work: Work[N], out: Row[N], best: Row[int]
) -> int:
    """Finds the one set among tied[:count] whose slide leaves the rest behind, and puts it in `best`.

    Returns its size, NO_WAY or SEVERAL_WAYS.
    """
    found = 0
    for mask in range(1, 1 << count):
        size = _members(mask, tied, count, best)
        velocity(system, state, best, size, -1, work, out)
        fits = True
        for m in range(size if size > 1 else 0):
            fits = fits and work.mix[m] > 0
        for k in range(count):
            fits = fits and (mask >> k & 1 == 1 or pull(system, tied[k], best[0], state, out, 0) < 0)
        if fits and found:
            return SEVERAL_WAYS
        if fits:
            found = mask
    return _members(found, tied, count, best)
