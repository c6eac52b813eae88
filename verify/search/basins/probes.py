"""Newton's method in balls round a rest point, to see whether it stands alone and whether it repels."""

from math import inf, isfinite

import numpy as np
from flint import acb_mat, arb, arb_mat

from verify.kernel.dynamics.program import BALLS, Program

LEEWAY, SLOWEST = 16, 0.95  # a probe's distance stays under so many times its first, which shrinks so in each step
VANISHED = 1e-60  # of a probe's first speed
PROBE_BITS = 1024  # a flat root's field is a high power of that distance
FLAT = 1e-6  # a slope that is this small beside the steepest counts as 0


def _gap(entries: arb_mat) -> float:
    sizes = [abs(float(own)) for own in entries.entries()]
    return max(sizes) if all(map(isfinite, sizes)) else inf


class Probe:
    """The field round a root, in balls, on the face that the rows of `moves` span. An offset is a row of such moves."""

    def __init__(self, field: Program, root: arb_mat, moves: arb_mat) -> None:
        self.field, self.root, self.moves = field, root, moves
        self.unit = arb_mat(np.eye(moves.nrows()).tolist())

    def value(self, offset: arb_mat) -> arb_mat:
        return arb_mat([self.field((self.root + offset * self.moves).entries(), BALLS)]) * self.moves.transpose()

    def slope(self, offset: arb_mat) -> arb_mat:
        nudge = arb(2) ** -(PROBE_BITS // 4)
        nudges = [arb_mat([row]) * nudge for row in self.unit.tolist()]
        rises = [(self.value(offset + own) - self.value(offset - own)).entries() for own in nudges]
        return (arb_mat(rises).transpose() / (2 * nudge)).mid()

    def step(self, offset: arb_mat, slope: arb_mat, damping: arb_mat) -> arb_mat:
        """By least squares, which is Newton's step if there is no damping."""
        pull = (self.value(offset) * slope).transpose().mid()
        return (slope.transpose() * slope + damping).mid().solve(pull, nonstop=True).transpose()

    def index(self, offset: arb_mat, radius: float) -> int:
        """0 unless Newton's method comes back within `radius` of the root.

        Else it is -1 if a flat direction or an odd number of any repel on that side of the root, and otherwise 1.
        It takes half steps where those come nearer, since whole ones go to and fro across a square root.
        """
        allowed, steepest = LEEWAY * _gap(offset), 0.0
        while _gap(offset) < (allowed := allowed * SLOWEST):
            slope = self.slope(offset)
            step = slope.solve(self.value(offset).transpose().mid(), nonstop=True).transpose()
            if _gap(step) > _gap(offset) * LEEWAY:  # along a flat direction, so the steep ones go first
                step = self.step(offset, slope, self.unit * arb(_gap(slope)) ** 2 * _gap(offset))
            if not inf > _gap(step) > _gap(offset) / 1000:
                break  # it has stopped at another rest point
            offset = min((offset - step).mid(), (offset - step / 2).mid(), key=_gap)
            steepest = steepest or _gap(slope)
            if _gap(offset) < radius:
                rates = acb_mat((self.moves * self.moves.transpose()).solve(slope).mid()).eig(algorithm="approx")
                is_left = any(own.real > 0 and abs(own) < FLAT * steepest for own in rates)
                return 1 if (-slope).det() > 0 and not is_left else -1
        return 0

    def rests_beside(self, offset: arb_mat) -> bool:
        """Whether a rest point is found with the offset's largest move held. Newton's method may slide along such."""
        held = np.abs(np.array(offset.entries(), dtype=float)).argmax()
        hold = arb_mat(np.diag(np.arange(offset.ncols()) == held).astype(int).tolist())
        reach, first, last = LEEWAY * _gap(offset), _gap(self.value(offset)), inf
        while _gap(offset) < reach and (speed := _gap(value := self.value(offset))) < last * SLOWEST:
            if speed <= first * VANISHED or all(own.contains(0) for own in value.entries()):
                return True
            damping = hold + self.unit * arb(speed) ** 2  # for the flat directions of a set
            offset, last = (offset - self.step(offset, self.slope(offset) * (self.unit - hold), damping)).mid(), speed
        return False
