"""Where a formula may have no value inside the simplex, though it has one on both sides."""

from collections.abc import Sequence

from flint import arb

from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.program import RECORDING, Program, Recorded, record
from verify.kernel.dynamics.series import LOG, POWER, PRODUCT, QUOTIENT, RAMP, SUM
from verify.kernel.dynamics.soundness import signed_values


def _gaps(model: Model, program: Program, least_power: int = 0) -> dict[int, set[int]]:
    """Each quotient, logarithm and root that may have no value inside, with the factors that may be 0 there."""
    values, signed = signed_values(model, program, [arb(0).union(arb(1))] * model.size)
    zeros, found = [set[int]() for _ in range(model.size)], {}  # for each register, its factors that may be 0
    for k, op in enumerate(program.ops, model.size):
        parts = [zeros[own] for own in op.inputs]
        if values[k] > 0 or values[k] < 0:
            zeros.append(set())
        elif op.kind in (PRODUCT, QUOTIENT, POWER, RAMP) or (op.kind == SUM and len(parts) == 1 and op.constant == 0):
            zeros.append(set[int]().union(*parts))
        else:  # a sum of terms that are never negative is 0 only where they all are
            zeros.append({k} if not signed[k] or (op.kind == SUM and op.constant == 0 and all(parts)) else set())
        is_root = op.kind == POWER and op.constant > least_power and signed[op.inputs[0]]
        if op.kind in (QUOTIENT, LOG, POWER) and not is_root and parts[-1]:
            found[k] = parts[-1]
    return found


def poles(model: Model, program: Program, least_power: int = 0) -> Program:
    """The factors of its divisors, logarithms and roots that may be 0 inside; with `least_power` 1, of all roots."""
    return Program(model.size, program.ops, sorted(set[int]().union(*_gaps(model, program, least_power).values())))


def face_with_gaps(whole: Model, actions: Sequence[int]) -> Model:
    """The face. A term that is multiplied by an absent share drops out, but the states where it has no value stay."""
    face = whole.face(actions)
    if face is whole or whole.payoffs.is_total:
        return face
    own = record(whole.size, lambda x: [payoffs[k] for payoffs in [whole.payoffs(x, RECORDING)] for k in actions])
    registers = Program(whole.size, own.ops, range(whole.size + len(own.ops)))
    terms = record(
        face.size,
        lambda x: registers([x[actions.index(k)] if k in actions else x[0] * 0 for k in range(whole.size)], RECORDING),
    )
    if len(gaps := _gaps(face, terms)) <= len(_gaps(face, face.payoffs)):
        return face

    def payoffs(x: list[Recorded]) -> list[Recorded]:
        first, *others = face.payoffs(x, RECORDING)
        doubtful = Program(face.size, terms.ops, list(gaps))(x, RECORDING)
        return [sum((0 / (term * term + 1) for term in doubtful), first), *others]

    return Model(face.sizes, record(face.size, payoffs), face.speeds)
