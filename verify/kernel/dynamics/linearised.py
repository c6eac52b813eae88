"""What derivatives say of a rest point: its stability, and whether it is an equilibrium and evolutionarily stable."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from typing import cast

from flint import acb_mat, arb, fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from verify.base.errors import InputError
from verify.exact.balls import complex_roots
from verify.exact.expressions import NotRational
from verify.exact.linear import Matrix, Vector, dot, is_positive
from verify.exact.quantities import Exact
from verify.kernel.dynamics.catalogue import BNN
from verify.kernel.dynamics.equilibria import equaliser
from verify.kernel.dynamics.program import BALLS, EXACT, Program
from verify.kernel.dynamics.velocities import Field

NARROW = 2.0**-80


def _by_signs(parts: Sequence[arb]) -> str | None:
    if not all(part != 0 for part in parts):
        return None
    return "sink" if all(part < 0 for part in parts) else "source" if all(part > 0 for part in parts) else "saddle"


def _exactly(slope: fmpq_mat) -> str | None:
    """An eigenvalue iy makes both the real and the imaginary part of the characteristic polynomial 0."""
    terms = (polynomial := slope.charpoly()).coeffs()
    real, imaginary = (
        fmpq_poly([c * (-1) ** (k // 2) * int(k % 2 == odd) for k, c in enumerate(terms)]) for odd in (0, 1)
    )
    if any(root.imag == 0 for root in complex_roots(real.gcd(imaginary))):
        return "neutral"
    return _by_signs([root.real for root in complex_roots(polynomial)])


def _constant(value: object) -> object:
    return value.leading_coefficient() if isinstance(value, fmpq_mpoly) and value.is_constant() else value


class Linearised:
    """A rest point in the balls `near`, and exactly at `point` if that is known. None is for what is not decided."""

    def __init__(self, field: Field, near: Sequence[arb], point: Vector | None, used: Sequence[int]) -> None:
        self.field, self.model, self.near, self.point, self.used = field, field.model, near, point, used
        self.first = {self.model.owner[k]: k for k in used}
        self.places = [k for k in range(self.model.size) if k not in self.first.values()]
        self.is_proved, payoffs = True, self._at(self.model.payoffs)
        ties = used if field.law.rests_at_ties else self.first.values()
        self.lags = {
            k: payoffs[self.first[own]] - payoffs[k] for k, own in enumerate(self.model.owner) if k not in ties
        }
        self.is_regular = all(lag > 0 for lag in self.lags.values())

    def _at(self, program: Program) -> list[Exact]:
        """Exactly if that can be done, and else in balls, whose comparisons are true only if they are certain."""
        with suppress(NotRational, ZeroDivisionError):
            if self.point is not None:
                return list(program(cast(list[fmpq], self.point), EXACT))
        return cast(list[Exact], program(self.near, BALLS))

    def _along(self, flat: Sequence[Exact], i: int, k: int) -> Exact:
        """From a Jacobian: how output i changes as k takes from its population's first action."""
        return flat[i * self.model.size + k] - flat[i * self.model.size + self.first[self.model.owner[k]]]

    def nash(self) -> bool | None:
        if any(lag < 0 or (k in self.used and lag > 0) for k, lag in self.lags.items()):
            return False
        return all(lag == 0 if k in self.used else lag >= 0 for k, lag in self.lags.items()) or None

    def _curvature(self, tied: Sequence[int] = ()) -> Matrix:
        """The form -2·z·Dπz on the moves among the actions in use, and then towards `tied`."""
        flat = self._at(self.model.payoffs.jacobian)
        actions = [*(k for k in self.used if k not in self.first.values()), *tied]

        def entry(i: int, k: int) -> Exact:
            return self._along(flat, self.first[self.model.owner[i]], k) - self._along(flat, i, k)

        return [[entry(i, k) + entry(k, i) for k in actions] for i in actions]

    def ess(self, is_linear: bool) -> bool | None:
        """Whether that form is positive on moves to best responses. If `is_linear`, no finer terms can mend a 0."""
        if not (nash := self.nash()):
            return nash
        tied = [k for k, lag in self.lags.items() if k not in self.used and not lag > 0]
        form, lowest = self._curvature(tied), list[Exact]()
        while len(form) > len(tied) and all(value > 0 for value in lowest):
            (pivot, *top), *rest = form
            lowest.append(pivot)
            form = (
                [[a - row[0] * b / pivot for a, b in zip(row[1:], top, strict=True)] for row in rest]
                if pivot > 0
                else []
            )
        if any(isinstance(own, arb) for row in form for own in row):
            return None
        # Moves to unused actions go one way only. The form is least at some mix against which its own rows tie.
        for support in (own for size in range(len(form)) for own in combinations(range(len(form)), size + 1)):
            lowest += [dot(form[support[0]], mix) for mix in [equaliser(form, support)] if mix]
        if any(value < 0 or (is_linear and value == 0) for value in lowest):
            return False
        return all(value > 0 for value in lowest) or None

    def _at_kink(self) -> str | None:
        """Where the field has no derivative, the curvature of the payoffs decides a regular equilibrium."""
        law, is_interior = self.field.law, len(self.used) == self.model.size
        if not (law.rests_at_ties and self.is_regular) or ((form := self._curvature()) and law.imitates):
            return None
        if law.form == BNN and not is_interior:
            return "neutral"
        if is_positive(form):
            return "sink"
        return ("source" if is_interior else "saddle") if is_positive([[-own for own in row] for row in form]) else None

    def _reduced(self, flat: Sequence[Exact]) -> list[Exact]:
        return [self._along(flat, i, k) for i in self.places for k in self.places]

    def _exact_slopes(self, jacobian: Program) -> list[Exact]:
        """With an unknown for the side of each kink. Empty unless the rest is rational, and with kinks the point."""
        ring = fmpq_mpoly_ctx.get(("side", 1 + len(jacobian.switches.outputs)))
        sides = iter(ring.gens())
        numbers = EXACT._replace(step=lambda u: EXACT.step(u) if u != 0 else cast(fmpq, next(sides)))
        with suppress(NotRational, ZeroDivisionError, TypeError, InputError):  # polynomials take no irrational factor
            if self.point and (not jacobian.switches.outputs or all(isinstance(own, fmpq) for own in self.point)):
                return self._reduced(jacobian(cast(list[fmpq], self.point), numbers))
        return []

    def stability(self) -> str | None:
        if self.field.law.jumps or not (size := len(self.places)):
            return self._at_kink()
        jacobian = self.field.velocity.jacobian
        balls = cast(list[arb], self._reduced(cast(list[Exact], jacobian(self.near, BALLS))))
        scale = max(abs(own.mid()) for own in balls)
        is_smooth = all(own != 0 for own in jacobian.switches(self.near, BALLS))
        is_narrow = all(own.is_finite() and (is_smooth or own.rad() <= NARROW * scale) for own in balls)
        roots = acb_mat(size, size, balls).eig(multiple=True, nonstop=True) if is_narrow else []
        if (parts := [own.real for own in roots]) and (found := _by_signs(parts)):
            return found  # exact slopes can take minutes where payoffs are irrational
        slopes = [_constant(own) for own in self._exact_slopes(jacobian)]
        if slopes and len(exact := [own for own in slopes if isinstance(own, fmpq)]) == len(slopes):
            return _exactly(fmpq_mat(size, size, exact))
        if any(abs(part) < NARROW**0.5 and part.contains(0) for part in parts):
            self.is_proved = any(part == 0 for part in parts)
            return "neutral"
        return None if is_narrow else self._at_kink()
