"""Numbers that stand for a value in every lane. Arithmetic on them is recorded, and assembled for the machine."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import reduce
from itertools import count
from operator import attrgetter
from typing import Self

import numpy as np

from verify.exact.quantities import to_float
from verify.kernel.dynamics.scalars import Numbers
from verify.search.basins.floats import machine
from verify.search.basins.floats.machine import CHOICE, EXP, LANES, LOG, LONG_SUM, MAX, PRODUCT, QUOTIENT, SQRT, SUM

PORT = -1  # a register that keeps its value from one piece of code to the next. Its number is the `constant`.
_serials, _is_positive = count(), attrgetter("is_positive")


class Lane:
    """A SUM is `constant` plus `factors` times `inputs`, and a MAX has factors too."""

    __slots__ = ("constant", "factors", "inputs", "is_positive", "op", "serial")

    def __init__(
        self, op: int, inputs: Sequence["Lane"] = (), factors: Sequence[float] = (), constant: float = 0.0
    ) -> None:
        self.op, self.inputs, self.factors, self.constant, self.serial = op, inputs, factors, constant, next(_serials)
        self.is_positive: bool = op in (EXP, SQRT)  # or 0
        if SUM <= op <= QUOTIENT and constant >= 0 and (not factors or min(factors) >= 0):
            self.is_positive = all(map(_is_positive, inputs))

    def positive(self) -> Self:
        self.is_positive = True
        return self

    def scaled(self) -> tuple["Lane", float]:
        """As a multiple of another."""
        is_multiple = self.op == SUM and len(self.inputs) == 1 and not self.constant
        return (self.inputs[0], self.factors[0]) if is_multiple else (self, 1.0)

    def __add__(self, other: "Lane | float") -> "Lane":
        return combined((self, other), (1.0, 1.0))

    def __sub__(self, other: "Lane | float") -> "Lane":
        return combined((self, other), (1.0, -1.0))

    def __rsub__(self, other: float) -> "Lane":
        return combined((self, other), (-1.0, 1.0))

    def __neg__(self) -> "Lane":
        return self * -1.0

    def __mul__(self, other: "Lane | float") -> "Lane":
        if not isinstance(other, Lane):
            return combined((self,), (other,))
        for fixed, rest in ((self, other), (other, self)):
            if fixed.op == SUM and not fixed.inputs:
                return rest * fixed.constant
        (a, p), (b, q) = self.scaled(), other.scaled()
        return Lane(PRODUCT, (a, b)) * (p * q)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: "Lane | float") -> "Lane":
        other = lane(other)
        if other.op == SUM and not other.inputs and other.constant:
            return self * (1 / other.constant)
        return Lane(QUOTIENT, (self, other))

    def __rtruediv__(self, other: float) -> "Lane":
        return lane(other) / self

    def __abs__(self) -> "Lane":
        return self if self.is_positive else greatest([self, -self]).positive()


Value = Lane | float
ZERO = Lane(SUM)


def lane(value: Value) -> Lane:
    return value if isinstance(value, Lane) else Lane(SUM, constant=value) if value else ZERO


def combined(values: Iterable[Value], factors: Iterable[float]) -> Lane:
    parts: dict[Lane, float] = {}
    constant = 0.0
    for value, factor in zip(values, factors, strict=False):
        if not isinstance(value, Lane):
            constant += value * factor
        elif value.op == SUM and len(value.inputs) < 2:
            constant += value.constant * factor
            for own in value.inputs:
                parts[own] = parts.get(own, 0.0) + value.factors[0] * factor
        else:
            parts[value] = parts.get(value, 0.0) + factor
    if 0 in parts.values():
        parts = {own: factor for own, factor in parts.items() if factor}
    if not parts:
        return lane(constant)
    inputs, multiples = tuple(parts), tuple(parts.values())
    return inputs[0] if multiples == (1,) and not constant else Lane(SUM, inputs, multiples, constant)


def total(values: Sequence[Value]) -> Lane:
    return combined(values, [1.0] * len(values))


def greatest(values: Iterable[Value]) -> Lane:
    """A NaN may be passed over."""

    def of_two(first: Lane, second: Lane) -> Lane:
        (a, p), (b, q) = first.scaled(), second.scaled()
        result = Lane(MAX, (a, b), (p, q))
        return result.positive() if first.is_positive or second.is_positive else result

    return reduce(of_two, map(lane, values))


def least(values: Iterable[Value]) -> Lane:
    return -greatest(-own for own in values)


def if_less(a: Value, b: Value, then: Value, otherwise: Value) -> Lane:
    """With a NaN, `otherwise`."""
    return Lane(CHOICE, list(map(lane, (a, b, then, otherwise))))


def exp(power: Lane, less: Lane = ZERO) -> Lane:
    return Lane(EXP, (power, less))


def log(value: Lane) -> Lane:
    return Lane(LOG, (value,))


def sqrt(value: Lane) -> Lane:
    return Lane(SQRT, (value,))


IN_LANES = Numbers[Lane](
    lambda value: lane(to_float(value)),
    exp,
    log,
    lambda base, exponent: sqrt(base) if 2 * exponent == 1 else exp(log(base) * to_float(exponent)),
    lambda value: greatest([value, ZERO]),
    lambda value: if_less(ZERO, value, 1.0, ZERO),
)


def needed_for(outputs: Iterable[Lane], known: Container[Lane] = ()) -> list[Lane]:
    found: set[Lane] = set()
    waiting = list(outputs)
    while waiting:
        if (own := waiting.pop()) not in found and own not in known:
            found.add(own)
            waiting += own.inputs
    return sorted(found, key=attrgetter("serial"))


def slopes(outputs: Sequence[Lane], given: Mapping[Lane, Lane]) -> list[Lane]:
    """Their derivatives, from the given ones."""
    d = dict(given)
    for own in needed_for(outputs, given):
        if own.op in (SUM, PORT, CHOICE):  # the only choice in a field is between constants
            d[own] = combined(map(d.__getitem__, own.inputs), own.factors)
            continue
        a, b = own.inputs[0], own.inputs[-1]
        if own.op == MAX:
            p, q = own.factors
            d[own] = if_less(a * p, b * q, d[b] * q, d[a] * p)
        elif own.op in (PRODUCT, QUOTIENT):
            d[own] = d[a] * b + a * d[b] if own.op == PRODUCT else (d[a] - own * d[b]) / b
        else:
            d[own] = own * (d[a] - d[b]) if own.op == EXP else d[a] / (a if own.op == LOG else 2 * own)
    return [d[own] for own in outputs]


def sizes(outputs: Sequence[Lane], given: Mapping[Lane, Lane]) -> list[Lane]:
    """How large their terms are before they cancel, which is what rounding is in proportion to."""
    size, steep = dict(given), set[Lane]()  # an exponential's size may be far more than its value
    for own in needed_for(outputs, given):
        if own.op == EXP or not steep.isdisjoint(own.inputs):
            steep.add(own)
        if own.op in (SUM, MAX):
            size[own] = combined(map(size.__getitem__, own.inputs), map(abs, own.factors)) + abs(own.constant)
        elif own.op == PRODUCT:
            a, b = sorted(own.inputs, key=_is_positive)
            is_plain = b.is_positive and b not in steep
            size[own] = size[a] * size[b] if is_plain else size[a] * abs(b) + abs(a) * size[b]
        elif own.op == QUOTIENT:
            a, b = own.inputs
            # A divisor may overflow, as logit's sum of exponentials does, and still give the right quotient of 0.
            size[own] = (size[a] + if_less(abs(b), 1e280, abs(own) * size[b], 0)) / abs(b)
        elif own.op in (EXP, LOG):
            a = own.inputs[0]
            size[own] = own * (1 + size[a]) if own.op == EXP else abs(own) + size[a] / abs(a)
        else:
            size[own] = abs(own)
    return [size[own] for own in outputs]


Step = tuple[int, Lane, Sequence[Lane], Sequence[float]]  # an op, its result, its inputs, and its k, p, q, ...


def _summing(result: Lane, terms: list[tuple[Lane, float]], constant: float, fused: Container[Lane]) -> list[Step]:
    """Up to four terms at a time, since storing costs more than adding. Products are added as they are made."""
    plain, products = [own for own in terms if own[0] not in fused], [own for own in terms if own[0] in fused]
    steps: list[Step] = []
    so_far = ZERO
    if products and len(plain) == 1 and plain[0][1] == 1 and not constant:
        so_far = plain.pop()[0]
    while plain or constant or not (steps or products):
        inputs, factors = zip(*plain[:4] or [(ZERO, 0.0)], strict=True)
        steps.append((SUM if len(inputs) < 3 else LONG_SUM, so_far := Lane(LONG_SUM), inputs, (constant, *factors)))
        plain, constant = [(so_far, 1.0), *plain[4:]] if plain[4:] else [], 0.0
    for product, factor in products:
        steps.append((PRODUCT, Lane(LONG_SUM), (*product.inputs, so_far), (0.0, factor)))
        so_far = steps[-1][1]
    return [*steps[:-1], (steps[-1][0], result, *steps[-1][2:])]


def _steps(needed: Sequence[Lane], outputs: Iterable[Lane]) -> list[Step]:
    uses = Counter([*outputs, *(part for own in needed for part in own.inputs)])
    terms = (part for own in needed if own.op == SUM for part in own.inputs)
    fused = {part for part in terms if uses[part] == 1 and part.op in (SUM, PRODUCT)}
    steps: list[Step] = []
    for own in needed:
        if own in fused or own.op == PORT or own is ZERO:
            continue
        if own.op != SUM:
            steps.append((own.op, own, own.inputs, (0.0, *(own.factors or [1.0]))))
            continue
        flat, constant, waiting = [], 0.0, [(own, 1.0)]
        while waiting:
            part, factor = waiting.pop()
            if part.op == SUM and (part is own or part in fused):
                constant += factor * part.constant
                waiting += [(inner, factor * by) for inner, by in zip(part.inputs, part.factors, strict=True)]
            else:
                flat.append((part, factor))
        steps += _summing(own, flat, constant, fused)
    return steps


def assemble(assignments: Mapping[Lane, Value], ports: int) -> machine.Code:
    """Code that gives these ports these values. The register after the ports stays 0, and the rest are for work."""
    wanted = {port: lane(value) for port, value in assignments.items()}
    needed = needed_for(wanted.values())
    steps = _steps(needed, wanted.values())
    place = {ZERO: ports} | {own: int(own.constant) for own in (*needed, *wanted) if own.op == PORT}
    last_use = {part: k for k, step in enumerate(steps) for part in step[2]}
    made = {step[1]: k for k, step in enumerate(steps)}
    copied = set(wanted.values())
    for port, value in wanted.items():
        if value not in place and port not in copied and last_use.get(port, -1) < made[value]:
            place[value] = place[port]
        else:  # a loop that wrote where it reads would not be vectorised
            last_use[value] = len(steps)
            steps.append((SUM, port, (value,), (0.0, 1.0)))
    rows, top = list[float](), ports
    free: list[int] = []
    for k, (op, result, inputs, numbers) in enumerate(steps):
        if result not in place:
            place[result] = free.pop() if free else (top := top + 1)
        registers = [place[own] for own in inputs]
        rows += (op, place[result], *registers, ports, ports, ports)[:6]
        rows += (*numbers, 0.0, 0.0, 0.0)[:5]
        free += {at for own, at in zip(inputs, registers, strict=True) if at > ports and last_use[own] == k}
    table = np.reshape(rows, (-1, 11)) * [1, *[LANES] * 5, *[1] * 5]
    return np.asarray(np.rec.fromarrays(table.T, dtype=machine.INSTRUCTION)).view(machine.INSTRUCTION)


def moved(code: machine.Code, old: Sequence[Lane], new: Sequence[Lane]) -> machine.Code:
    """The same code on another run of ports."""
    first, last, to = (int(port.constant) * LANES for port in (old[0], old[-1], new[0]))
    result = code.copy()
    registers = result.view(np.int32).reshape(len(code), -1)[:, 1:6]
    registers += ((first <= registers) & (registers <= last)) * np.int32(to - first)
    return result
