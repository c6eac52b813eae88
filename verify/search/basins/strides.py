"""How far a step may go. Where a field is flat it has no error, so it could leap over a narrow peak."""

from collections.abc import Container, Iterable, Sequence
from functools import reduce
from itertools import islice
from math import sqrt
from operator import add, mul
from typing import Protocol, Self, TypeVar

from flint import arb

from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.program import Program
from verify.kernel.dynamics.scalars import Normed, Numbers
from verify.kernel.dynamics.series import EXP, LOG, POWER, PRODUCT, QUOTIENT, RAMP, SUM
from verify.kernel.dynamics.soundness import signed_values


class Real(Normed, Protocol):
    """A lane, or a number of mpmath."""

    def __add__(self, other: Self | float, /) -> Self: ...
    def __mul__(self, other: Self | float, /) -> Self: ...


R = TypeVar("R", bound=Real)
# In each share: how far a step may go beside a kink, and from how near its error is held no lower.
ALONG_KINK, AT_KINK = 4e-3, 1e-7
SMALL = 0.02  # a share, beside which a smaller one may change by any factor
GENTLE = 4  # an exponent that varies by less, or a divisor that varies by a smaller factor, makes no narrow peak
LOW_DEGREE, SPREADS = 4, 4  # a peak of a polynomial is about as wide as the inverse root of its degree


def magnitudes(terms: Iterable[R]) -> list[R]:
    return [term.__abs__() for term in terms]  # mypy would take abs() for any Real


def summed(terms: Iterable[R]) -> R:
    return reduce(add, terms)


def _room(kind: str, value: R, slopes: Sequence[R], near: float) -> R:
    """By how much an argument may change."""
    size, *steepness = magnitudes([value, *slopes])
    return size + (summed(steepness) * near if kind == RAMP else float(kind == EXP)) + 1e-300


class Strides:
    """What can make a program change suddenly: kinks, steep exponents, divisors that get small, and a high degree."""

    def __init__(self, model: Model, program: Program, watched: Container[str], jumps: bool = False) -> None:
        """The kinds that may be `watched` are RAMP, EXP, QUOTIENT and, for the degree, PRODUCT."""
        values, signed = signed_values(model, program, [arb(0).union(arb(1))] * model.size)
        degrees, found = [1] * model.size, set[tuple[int, str]]()
        exponentials = set[int]()  # and their sums, which are as sudden as their exponents and no more
        for k, op in enumerate(program.ops, model.size):
            own, last = [degrees[k] for k in op.inputs], op.inputs[-1] if op.inputs else 0
            degrees.append(sum(own) if op.kind == PRODUCT else max(own, default=0))
            value, is_added = values[last], op.kind == SUM and all(own >= 0 for own in (*op.factors, op.constant))
            if op.kind == EXP or (is_added and exponentials.issuperset(op.inputs)):
                exponentials.add(k)
            if op.kind == RAMP and not (signed[last] or value < 0):
                found.add((last, RAMP))
            elif op.kind == EXP and not 2 * value.rad() < GENTLE:
                found.add((last, EXP))
            elif op.kind in (QUOTIENT, LOG, POWER) and last not in exponentials:
                is_edge = signed[last] and degrees[last] == 1 and not value > 0  # which is least on the boundary
                if not (is_edge or value.abs_upper() < GENTLE * value.abs_lower()):
                    found.add((last, QUOTIENT))
        kept = sorted(own for own in found if own[1] in watched)
        self.arguments, self.kinds = Program(model.size, program.ops, [k for k, _ in kept]), [kind for _, kind in kept]
        degree = max(degrees) * (PRODUCT in watched)
        # A field that jumps gives no warning of a tie ahead, however smooth the payoffs are.
        self.jumps = jumps
        self.narrowness = sqrt(degree) * (1 if jumps else (degree > LOW_DEGREE) / SPREADS)

    def __bool__(self) -> bool:
        return bool(self.kinds or self.narrowness)

    def excesses(self, before: Sequence[R], x: Sequence[R], numbers: Numbers[R]) -> list[R]:
        """The step that led to x, over each length that it is allowed. An argument may change by its own size."""
        travel = magnitudes(new - old for old, new in zip(before, x, strict=True))
        ratios = [summed(travel) * self.narrowness]
        if self.jumps:  # a lead's slopes at both ends say little if the shares move at very different speeds there
            ratios += [own / (share + SMALL) for end in (before, x) for own, share in zip(travel, end, strict=True)]
        for kind, (value, slopes) in zip(self.kinds, self._at(x, numbers), strict=True):
            ratios.append(summed(map(mul, map(abs, slopes), travel)) / _room(kind, value, slopes, ALONG_KINK))
        return ratios

    def sharpnesses(self, x: Sequence[R], numbers: Numbers[R]) -> list[R]:
        """For each argument, 1 over the relative error in the shares that would change it by its own size."""
        return [
            summed(map(mul, x, map(abs, slopes))) / _room(kind, value, slopes, AT_KINK)
            for kind, (value, slopes) in zip(self.kinds, self._at(x, numbers), strict=True)
        ]

    def _at(self, x: Sequence[R], numbers: Numbers[R]) -> list[tuple[R, list[R]]]:
        """Each argument, with its slopes."""
        slopes = iter(self.arguments.jacobian(x, numbers) if self.kinds else ())
        return [(value, list(islice(slopes, len(x)))) for value in self.arguments(x, numbers)]
