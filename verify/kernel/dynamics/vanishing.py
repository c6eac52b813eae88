"""The signs that a program keeps all over a flat set, by replaying it on polynomials."""

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx
from flint.utils.flint_exceptions import DomainError

from verify.exact.expressions import NotRational
from verify.exact.linear import Matrix, Vector
from verify.exact.quantities import Exact, is_zero
from verify.kernel.dynamics.program import EXACT, Program
from verify.kernel.dynamics.scalars import Numbers


def _refuse(*_: object) -> fmpq_mpoly:
    raise NotRational


def _sign(u: fmpq_mpoly, is_ray: bool) -> int:
    """That of the constant term or, on a ray, of the lowest, which must outweigh all the others."""
    if u.is_zero():
        return 0
    degrees, lowest = min(u.terms())
    if not ((is_ray or not any(degrees)) and 2 * abs(lowest) > sum(map(abs, u.coeffs()))):
        raise NotRational
    return 1 if lowest > 0 else -1


def signs_on(program: Program, centre: Vector, axes: Matrix, is_ray: bool = False) -> list[int] | None:
    """Each output's one sign at the centre plus the axes, each times any number from -1 to 1, if that is shown.

    With `is_ray` there is one axis, and the number is positive.
    """
    ring = fmpq_mpoly_ctx.get(("t", len(axes)))

    def constant(value: Exact) -> fmpq_mpoly:
        return ring.constant(value) if isinstance(value, fmpq) else _refuse()

    numbers = Numbers(constant, _refuse, _refuse, _refuse, lambda u: u * max(_sign(u, is_ray), 0), _refuse)
    try:
        moves = [[t * constant(entry) for entry in axis] for t, axis in zip(ring.gens(), axes, strict=True)]
        shares = [sum(parts, constant(share)) for share, *parts in zip(centre, *moves, strict=True)]
        return [_sign(own, is_ray) for own in program(shares, numbers)]
    except (NotRational, DomainError, ZeroDivisionError):
        return None


def vanishes(program: Program, centre: Vector, axes: Matrix) -> bool:
    return signs_on(program, centre, axes) == [0] * len(program.outputs)


def is_at_rest(program: Program, point: Vector) -> bool:
    """Whether every output is exactly 0 there."""
    try:
        return all(map(is_zero, program(point, EXACT)))
    except (NotRational, ZeroDivisionError):
        return False
