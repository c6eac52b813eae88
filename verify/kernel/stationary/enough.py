"""What `--mass` asks: whether the stable set holds more than a given share of the time."""

from functools import reduce

from flint import arb

from verify.base.errors import InputError, brief
from verify.exact.balls import to_fmpq
from verify.exact.witnessed import read_fraction
from verify.kernel.stationary.classes import Answer
from verify.kernel.stationary.distribution import Bounds, Shares


def exceeds(shares: Shares, mass: str) -> bool | None:
    """Whether the stable set holds more than this in every closed class. None if the balls do not show."""
    rest = arb(to_fmpq(1 - read_fraction(mass)))
    if all(ball < rest for ball in shares.unstable):
        return True
    return False if any(ball >= rest for ball in shares.unstable) else None


def sufficiency(shares: Shares, mass: str, epsilon: str, bounds: Bounds) -> Answer:
    if (is_enough := exceeds(shares, mass)) is None:
        raise InputError(f"at eps = {brief(epsilon)} it is undecided whether the stable set holds more than {mass}")
    held = bounds(reduce(arb.min, shares.stable), True)
    return {"mass": mass, "epsilon": epsilon, "reached": is_enough, "stable_mass": held}
