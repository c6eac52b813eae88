"""Where a formula may have no value inside the simplex, though it has one on both sides."""

from flint import arb

from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.program import Program
from verify.kernel.dynamics.series import LOG, POWER, PRODUCT, QUOTIENT, RAMP, SUM
from verify.kernel.dynamics.soundness import signed_values


def poles(model: Model, program: Program) -> Program:
    """The factors of its divisors, logarithms and roots that may be 0 inside."""
    values, signed = signed_values(model, program, [arb(0).union(arb(1))] * model.size)
    zeros, found = [set[int]() for _ in range(model.size)], set[int]()  # for each register, its factors that may be 0
    for k, op in enumerate(program.ops, model.size):
        parts = [zeros[own] for own in op.inputs]
        if values[k] > 0 or values[k] < 0:
            zeros.append(set())
        elif op.kind in (PRODUCT, QUOTIENT, POWER, RAMP) or (op.kind == SUM and len(parts) == 1 and op.constant == 0):
            zeros.append(set[int]().union(*parts))
        else:  # a sum of terms that are never negative is 0 only where they all are
            zeros.append({k} if not signed[k] or (op.kind == SUM and op.constant == 0 and all(parts)) else set())
        is_root = op.kind == POWER and op.constant > 0 and signed[op.inputs[0]]
        if op.kind in (QUOTIENT, LOG, POWER) and not is_root:
            found |= parts[-1]
    return Program(model.size, program.ops, sorted(found))
