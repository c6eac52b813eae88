"""`--mass`: finding a power of ten ε at which the stable classes hold a given share."""

import math

from flint import arb

from verify.base.errors import InputError
from verify.base.progress import Progress
from verify.exact.balls import precision
from verify.exact.witnessed import read_fraction
from verify.kernel.rules.epsilon import MAX_PLACES, read_proportion
from verify.kernel.rules.process import Process
from verify.kernel.stationary.distribution import Shares, checked_epsilon
from verify.kernel.stationary.enough import exceeds
from verify.kernel.theory.ranking import Ranking
from verify.search.stationary.enclosures import MARGIN, Enclosed, enclose, refuse_early

_MARGINS = (MARGIN, 512, 8192)


def is_chain_at(process: Process, epsilon: str) -> bool:
    try:
        checked_epsilon(process, epsilon)
    except InputError:
        return False
    return True


def compare(process: Process, ranking: Ranking, epsilon: str, mass: str) -> tuple[Enclosed, bool | None]:
    """Whether the stable set holds more than `mass`, with enough digits for the checker to see that too."""
    for margin in _MARGINS:
        found = enclose(process, ranking, epsilon, margin=margin)
        with precision(found.bits):
            blurred = [ball * (1 + arb(0, 1) / 2**margin) for ball in found.shares.unstable]
            if (is_enough := exceeds(found.shares._replace(unstable=blurred), mass)) is not None:
                break
    return found, is_enough


def _log_odds(shares: Shares) -> float:
    """Against the stable classes. It soon falls in a straight line with the places of ε, at the rate of the gap."""
    pairs = zip(shares.unstable, shares.stable, strict=True)
    return max(float((unstable / stable).log()) if unstable > 0 else -math.inf for unstable, stable in pairs)


def sufficient_epsilon(
    process: Process, ranking: Ranking, mass: str, progress: Progress, states: int
) -> tuple[str, Enclosed]:
    """A 10^-k that is enough while 10^-(k-1) is not, or else the least ε allowed. Floats only guide the search."""
    share = read_fraction(mass)
    target = math.log(share.denominator - share.numerator) - math.log(share.numerator)
    short, enough, places = 0, MAX_PLACES + 1, 1
    odds: dict[int, float] = {}
    while short + 1 < enough:
        epsilon, is_enough = read_proportion(f"1e-{places}"), None
        progress(f"Finding the stable classes' mass at eps = {epsilon}")
        try:
            refuse_early(process, ranking, states, epsilon)
            found, is_enough = compare(process, ranking, epsilon, mass)
        except InputError:
            if places == MAX_PLACES or is_chain_at(process, epsilon):
                raise
        else:
            odds[places] = _log_odds(found.shares)
            if is_enough or places == MAX_PLACES:
                best = epsilon, found
        short, enough = (short, places) if is_enough else (places, enough)
        guess = 4.0 * places if enough > MAX_PLACES else (short + enough) / 2
        # Every fourth try is left to bisection, in case the line is a poor guide.
        if len(odds) > 1 and len(odds) % 4:
            (a, at_a), (b, at_b) = list(odds.items())[-2:]
            if math.isfinite(slope := (at_b - at_a) / (b - a)) and slope < 0:
                guess = b + (target - at_b) / slope
        places = min(max(math.ceil(min(guess, MAX_PLACES)), short + 1), enough - 1)
    return best
