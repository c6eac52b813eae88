"""Three actions whose replicator equations separate, as in the optional public goods game of Hauert and others.

Let z be the last action's share, and f the first one's part of the rest. Their log-odds change at the rates a(f)·b(z)
and c(f)·d(z), with polynomials a, b, c and d. Then ∫ c/a d(logit f) - ∫ b/d d(logit z) is conserved.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly
from flint.utils.flint_exceptions import DomainError

from verify.exact.balls import complex_roots, precision
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.program import EXACT, Program
from verify.kernel.dynamics.scalars import Numbers
from verify.kernel.dynamics.series import PRODUCT, QUOTIENT, SUM

MAX_DEGREE, BITS = 100, 128


class Factor(NamedTuple):
    """A polynomial on (0, 1). Each pair is about the ends 0 and 1."""

    orders: Sequence[int]  # to which it vanishes
    signs: Sequence[int]  # just inside
    roots: int  # at most so many different ones lie inside

    @property
    def slope(self) -> int:
        """1 if it has one root inside and rises through it, -1 if it falls, and otherwise 0."""
        return (self.signs[1] - self.signs[0]) // 2 if self.roots == 1 else 0


def _factor(polynomial: fmpq_poly) -> Factor:
    orders = [0, 0]
    for end, divisor in enumerate([fmpq_poly([0, 1]), fmpq_poly([1, -1])]):
        while polynomial(end) == 0:
            polynomial, orders[end] = polynomial // divisor, orders[end] + 1
    with precision(BITS):
        inside = [x for x in complex_roots(polynomial) if x.imag.contains(0) and not (x.real < 0 or x.real > 1)]
    return Factor(orders, [1 if polynomial(end) > 0 else -1 for end in (0, 1)], len(inside))


def _factors(rate: fmpq_mpoly) -> list[Factor]:
    """The polynomials in f and in z whose product it is, or else none."""
    if not (terms := rate.to_dict()):
        return []
    i, j = max(terms)
    in_f = [terms.get((k, j), fmpq(0)) for k in range(i + 1)]
    in_z = [terms.get((i, k), fmpq(0)) / terms[i, j] for k in range(j + 1)]
    if terms != {(m, n): p * q for m, p in enumerate(in_f) for n, q in enumerate(in_z) if p * q != 0}:
        return []
    return [_factor(fmpq_poly(in_f)), _factor(fmpq_poly(in_z))]


def _is_modest(payoffs: Program) -> bool:
    """Whether it is arithmetic on fractions, of a degree that can be multiplied out."""
    degrees = [1] * payoffs.size
    for op in payoffs.ops:
        own = [degrees[k] for k in op.inputs]
        degrees.append(sum(own) if op.kind == PRODUCT else max(own, default=0))
        is_rational = all(isinstance(number, fmpq) for number in (*op.factors, op.constant))
        if op.kind not in (SUM, PRODUCT, QUOTIENT) or degrees[-1] > MAX_DEGREE or not is_rational:
            return False
    return True


def separated(model: Model) -> Iterator[tuple[int, list[Factor]]]:
    """Each action that can be taken as the last, with a, b, c and d. Neither a nor d has a root inside."""
    ring = fmpq_mpoly_ctx.get(("f", "z"))
    (f, z), numbers = ring.gens(), cast(Numbers[fmpq_mpoly], EXACT._replace(constant=ring.constant))  # type: ignore[arg-type]
    # A pole may cancel from the rates, and yet no path goes through it.
    ops = model.payoffs.ops
    whole = Program(3, ops, [*model.payoffs.outputs, *(op.inputs[1] for op in ops if op.kind == QUOTIENT)])
    for last in range(3) if _is_modest(whole) else ():
        shares = [f * (1 - z), (1 - f) * (1 - z)]
        try:
            values = whole([*shares[:last], z, *shares[last:]], numbers)
        except (DomainError, ZeroDivisionError):  # a quotient is no polynomial
            continue
        third, (first, second, *divisors) = values.pop(last), values
        if not all(own and not own[0].roots and not own[1].roots for own in map(_factors, divisors)):
            continue
        rates = _factors(first - second) + _factors(third - f * first - (1 - f) * second)
        if len(rates) == 4 and not rates[0].roots and not rates[3].roots:
            yield last, rates


def _diverges(above: Factor, below: Factor, end: int) -> bool:
    """Whether the integral of their ratio over the log-odds is infinite at that end."""
    return above.orders[end] <= below.orders[end]


def circles(rates: Sequence[Factor]) -> bool:
    """Whether every level of the conserved quantity is a closed curve round the one rest point inside."""
    a, b, c, d = rates
    is_centre = a.signs[0] * b.slope * c.slope * d.signs[0] < 0
    return is_centre and all(_diverges(c, a, end) and _diverges(b, d, end) for end in (0, 1))


def wins(rates: Sequence[Factor]) -> bool:
    """Whether f moves one way for ever, to where the last action gains, so that z tends to 1."""
    a, b, c, d = rates
    end = int(a.signs[0] == b.signs[0])
    return not b.roots and c.signs[end] == d.signs[0] and _diverges(c, a, end) and _diverges(b, d, 0)
