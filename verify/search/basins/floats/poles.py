"""Where a formula may have no value inside the simplex, though it has one on both sides."""

from flint import arb

from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.program import Program
from verify.kernel.dynamics.series import LOG, POWER, PRODUCT, QUOTIENT, RAMP, SUM
from verify.kernel.dynamics.soundness import signed_values


def poles(model: Model, program: Program) -> Program:
    """The factors of its divisors, logarithms and roots that may be 0 inside.

    A sum of several terms that are never negative is left out. It is 0 only where they all are, which paths miss.
    """
    values, signed = signed_values(model, program, [arb(0).union(arb(1))] * model.size)
    ops, waiting, found = program.ops, list[int](), set[int]()
    for op in ops:
        is_root = op.kind == POWER and op.constant > 0 and signed[op.inputs[0]]
        waiting += op.inputs[-1:] if op.kind in (QUOTIENT, LOG, POWER) and not is_root else ()
    seen = set(range(model.size))
    for k in waiting:
        if k in seen or values[k] > 0 or values[k] < 0:
            continue
        seen.add(k)
        op = ops[k - model.size]
        if op.kind in (PRODUCT, QUOTIENT, POWER, RAMP) or (op.kind == SUM and len(op.inputs) == 1 and op.constant == 0):
            waiting += op.inputs
        elif not signed[k]:
            found.add(k)
    return Program(model.size, ops, sorted(found))
