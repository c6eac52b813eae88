"""How far a step may go past kinks. A peak between them may be of any width, so it is told by its height.

From each end of the step, the argument of each kink is carried on straight to the other end. What it has beyond 0 was
not felt at that end, and passes through the rest of the formula as the radius of a ball would.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from flint import arb

from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.program import BALLS, Op, Program
from verify.kernel.dynamics.series import EXP, LOG, PRODUCT, QUOTIENT, RAMP, SUM
from verify.search.basins.floats import lanes
from verify.search.basins.floats.lanes import IN_LANES, ZERO, Lane, combined, greatest, if_less
from verify.search.basins.floats.steps import TINY

# An output near 0 may change unseen by this part of its least size at so many states. That is more than a push does.
UNSEEN, STATES = 1e-5, 8


def _radius(op: Op, value: Lane, inputs: Sequence[Lane], radii: Sequence[Lane]) -> Lane:
    a, b, r, s = inputs[0], inputs[-1], radii[0], radii[-1]
    if op.kind == SUM:
        return combined(radii, [abs(IN_LANES.constant(factor).constant) for factor in op.factors])
    if op.kind == PRODUCT:
        return abs(a) * s + r * (abs(b) + s)
    if op.kind == QUOTIENT:
        return (r + abs(value) * s) / greatest([abs(b) - s, TINY])
    if op.kind == EXP:
        return lanes.exp(a + r) - value
    if op.kind == LOG:
        return r / greatest([a - r, TINY])
    return abs(IN_LANES.power(a + r + TINY, op.constant) - IN_LANES.power(greatest([a - r, ZERO]) + TINY, op.constant))


def _unseen(program: Program, x: Sequence[Lane], other: Sequence[Lane]) -> list[tuple[Lane, Lane]]:
    """Each output at x, and by how much the kinks on the way to the other end may change it."""
    values = Program(program.size, program.ops, range(program.size + len(program.ops)))(x, IN_LANES)
    moves = {own: end - own for own, end in zip(x, other, strict=True)}
    turns = iter(lanes.slopes([values[op.inputs[0]] for op in program.ops if op.kind == RAMP], moves))
    radii = [ZERO] * program.size
    for op, value in zip(program.ops, values[program.size :], strict=True):
        inputs, own = [values[k] for k in op.inputs], [radii[k] for k in op.inputs]
        if op.kind == RAMP:
            far = inputs[0] + next(turns)
            radii.append(if_less(0, inputs[0], greatest([-far, ZERO]) + own[0], greatest([far + own[0], ZERO])))
        else:
            radii.append(_radius(op, value, inputs, own) if any(part is not ZERO for part in own) else ZERO)
    return [(values[k], radii[k]) for k in program.outputs]


def has_kinks(program: Program) -> bool:
    return any(op.kind == RAMP for op in program.ops)


def leaps(model: Model, program: Program, before: Sequence[Lane], x: Sequence[Lane]) -> Iterator[Lane]:
    """For a program whose signs steer the path: what the step's kinks may hide, over what could not change a sign."""
    weights = np.random.default_rng(0).standard_exponential((STATES, model.size)).tolist()
    states = ([arb(weight / sum(mix)) for mix in model.split(own) for weight in mix] for own in weights)
    sizes = zip(*([float(own.abs_lower()) for own in program(state, BALLS)] for state in states), strict=True)
    floors = [UNSEEN * min((size for size in own if size > 0), default=0) + TINY for own in sizes]
    for ends in ((before, x), (x, before)):
        for (value, radius), floor in zip(_unseen(program, *ends), floors, strict=True):
            if radius is not ZERO:
                yield radius / (abs(value) / 2 + floor)
