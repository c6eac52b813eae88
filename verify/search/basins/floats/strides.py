"""How far a step may go. Where payoffs are flat it has no error, so it could leap over a narrow peak."""

from collections.abc import Sequence
from itertools import islice
from math import sqrt

from flint import arb

from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.program import Program
from verify.kernel.dynamics.series import EXP, LOG, POWER, PRODUCT, QUOTIENT, RAMP
from verify.kernel.dynamics.soundness import signed_values
from verify.search.basins.floats.lanes import IN_LANES, Lane, greatest, total
from verify.search.basins.floats.steps import TINY

PAST_KINK = 4e-3  # in shares: a step may cross a kink only from this near
GENTLE = 4  # an exponent that varies by less, or a divisor that varies by a smaller factor, makes no narrow place
LOW_DEGREE, SPREADS = 4, 4  # a peak of a polynomial is about as wide as the inverse root of its degree


class Strides:
    """What can make the payoffs change suddenly: kinks, steep exponents, divisors that get small, and a high degree."""

    def __init__(self, model: Model, jumps: bool) -> None:
        ops, degrees = model.payoffs.ops, [1] * model.size
        values, signed = signed_values(model, model.payoffs, [arb(0).union(arb(1))] * model.size)
        kinds: dict[tuple[int, str], None] = {}
        for op in ops:
            own, last = [degrees[k] for k in op.inputs], op.inputs[-1] if op.inputs else 0
            degrees.append(sum(own) if op.kind == PRODUCT else max(own, default=0))
            value = values[last]
            if op.kind == RAMP and not (signed[last] or value < 0):
                kinds[last, RAMP] = None
            elif op.kind == EXP and not 2 * value.rad() < GENTLE:
                kinds[last, EXP] = None
            elif op.kind in (QUOTIENT, LOG, POWER) and last >= model.size:
                is_edge = signed[last] and degrees[last] == 1 and not value > 0  # which is least on the boundary
                if not (is_edge or value.abs_upper() < GENTLE * value.abs_lower()):
                    kinds[last, QUOTIENT] = None
        self.arguments, self.kinds = Program(model.size, ops, [k for k, _ in kinds]), [kind for _, kind in kinds]
        # A field that jumps gives no warning of a tie ahead, however smooth the payoffs are.
        self.narrowness = sqrt(degree := max(degrees)) * (1 if jumps else (degree > LOW_DEGREE) / SPREADS)

    def __bool__(self) -> bool:
        return bool(self.kinds or self.narrowness)

    def excess(self, before: Sequence[Lane], x: Sequence[Lane]) -> Lane:
        """The step that led to x, over the longest allowed. Each argument may change by its own size."""
        travel = [abs(new - old) for old, new in zip(before, x, strict=True)]
        ratios = [total(travel) * self.narrowness]
        slopes = iter(self.arguments.jacobian(x, IN_LANES) if self.kinds else ())
        for kind, value in zip(self.kinds, self.arguments(x, IN_LANES), strict=True):
            steepness = [abs(own) for own in islice(slopes, len(x))]
            slack = PAST_KINK * greatest(steepness) if kind == RAMP else float(kind == EXP)
            change = total([a * b for a, b in zip(steepness, travel, strict=True)])
            ratios.append(change / (abs(value) + slack + TINY))
        return greatest(ratios)
