"""`--mass`: finding a power of ten ε at which the stable classes hold a given share."""

import math

from verify.base.progress import Progress
from verify.exact.rationals import read_fraction
from verify.kernel.stationary.claim import Balls, Distribution
from verify.kernel.stationary.epsilon import MAX_PLACES, read_proportion


def _log_odds(balls: Balls) -> float:
    """Against the stable classes. It soon falls in a straight line with the places of ε, at the rate of the gap."""
    worst = max(balls.unstable, key=lambda ball: ball.mid())
    odds = float((worst / (1 - worst)).log()) if worst > 0 else -math.inf
    return math.inf if math.isnan(odds) else odds


def sufficient_epsilon(distribution: Distribution, mass: str, progress: Progress) -> tuple[str, Balls]:
    """A 10^-k that is enough while 10^-(k-1) is not, or else the least ε allowed. Floats only guide the search."""
    share = read_fraction(mass)
    target = math.log(share.denominator - share.numerator) - math.log(share.numerator)
    short, enough, places = 0, MAX_PLACES + 1, 1
    found: dict[int, Balls] = {}
    while short + 1 < enough:
        epsilon = read_proportion(f"1e-{places}")
        progress(f"Finding the stable classes' mass at eps = {epsilon}")
        if places == MAX_PLACES or distribution.is_chain_at(epsilon):
            found[places] = distribution.at(epsilon)
        if places in found and distribution.is_enough(found[places], mass):
            enough = places
        else:
            short = places
        guess = 4.0 * places if enough > MAX_PLACES else (short + enough) / 2
        # Every fourth try is left to bisection, in case the line is a poor guide.
        if len(found) > 1 and len(found) % 4:
            (a, at_a), (b, at_b) = ((k, _log_odds(found[k])) for k in list(found)[-2:])
            if math.isfinite(slope := (at_b - at_a) / (b - a)) and slope < 0:
                guess = b + (target - at_b) / slope
        places = min(max(math.ceil(min(guess, MAX_PLACES)), short + 1), enough - 1)
    places = min(enough, MAX_PLACES)
    return read_proportion(f"1e-{places}"), found[places]
