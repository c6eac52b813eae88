"""Where a model makes sense: its payoffs and rates of switching are real, and no rate is negative.

The velocity does not show that, since a term that all payoffs or all rates share can cancel there.
"""

from collections import defaultdict
from collections.abc import Sequence

from flint import arb, fmpq

from verify.exact.balls import precision
from verify.exact.linear import Vector
from verify.exact.quantities import Exact, ball
from verify.kernel.dynamics.catalogue import PROTOCOL, Law
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.program import BALLS, Program
from verify.kernel.dynamics.series import LOG, POWER, PRODUCT, QUOTIENT, SUM
from verify.kernel.dynamics.velocities import Field

BITS = 256


def signed_values(model: Model, program: Program, box: Sequence[arb]) -> tuple[list[arb], list[bool]]:
    """Each register's value, and whether it is shown not to be negative at any state in the box."""
    values = Program(model.size, program.ops, range(model.size + len(program.ops)))(box, BALLS)
    signed = [True] * model.size
    for op, value in zip(program.ops, values[model.size :], strict=True):
        if op.kind == SUM:
            terms = defaultdict[int, Exact](fmpq)
            for k, factor in zip(op.inputs, op.factors, strict=True):  # a term that is written twice comes twice
                terms[k] += factor
            least = sum((min(terms[k] for k in block) for block in model.blocks), op.constant)
            by_form = least >= 0 and all(signed[k] and own >= 0 for k, own in terms.items() if k >= model.size)
        elif op.kind in (PRODUCT, QUOTIENT):
            by_form = len(set(op.inputs)) == 1 or all(signed[k] for k in op.inputs)
        else:
            by_form = op.kind != LOG
        signed.append(value >= 0 or by_form)
    return values, signed


def is_defined(model: Model, program: Program, box: Sequence[arb], as_rates: bool = False) -> bool:
    """Whether it has real values, and `as_rates` no negative one, at every state in the box.

    A ball's root leaves out its negative part, so a finite value is not enough.
    """
    if program.is_total and not as_rates:
        return True
    values, signed = signed_values(model, program, box)
    has_roots = all(signed[op.inputs[0]] for op in program.ops if op.kind == POWER)
    return has_roots and all(values[k].is_finite() and (signed[k] or not as_rates) for k in program.outputs)


def _has_own_rate(law: Law) -> bool:
    return law.form == PROTOCOL and not law.is_smith


def is_always_sound(field: Field) -> bool:
    return field.model.payoffs.is_total and not _has_own_rate(field.law)


def is_sound(field: Field, box: Sequence[arb]) -> bool:
    """True only if every state in the box is."""
    model, law = field.model, field.law
    has_rates = not _has_own_rate(law) or is_defined(model, field.rates, box, as_rates=not law.keeps_simplex)
    return has_rates and is_defined(model, model.payoffs, box)


def is_sound_at(law: Law, model: Model, state: Vector) -> bool:
    with precision(BITS):
        return is_always_sound(field := Field(law, model)) or is_sound(field, list(map(ball, state)))
