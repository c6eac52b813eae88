"""Straight-line programs with exact constants. A function is recorded once, and replayed in any kind of number."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from operator import mul
from typing import NamedTuple, cast, overload

from flint import arb, ctx, fmpq

from verify.exact.expressions import NotRational
from verify.exact.quantities import Exact, ball
from verify.kernel.dynamics.scalars import Numbers, S
from verify.kernel.dynamics.series import EXP, INPUT, LOG, POWER, PRODUCT, QUOTIENT, RAMP, STEP, SUM, Node, Tape, Traced

_ZERO, UNIT = arb(0), arb(0).union(arb(1))


def _irrational(*_: Exact) -> fmpq:
    raise NotRational


def _ball_power(base: arb, exponent: Exact) -> arb:
    if base.contains(0) and exponent > 0:  # only the part that is not negative has a power
        return _ZERO.union(base.upper() ** ball(exponent))
    return base ** ball(exponent)


def _ball_step(u: arb) -> arb:
    return arb(1) if u > 0 else _ZERO if u < 0 else UNIT


BALLS = Numbers[arb](ball, arb.exp, arb.log, _ball_power, _ZERO.max, _ball_step)
# For any exact numbers. They raise NotRational where the result need not be exact, and ZeroDivisionError.
EXACT = Numbers[fmpq](
    lambda value: cast(fmpq, value),
    lambda u: fmpq(1) if u == 0 else _irrational(),
    lambda u: fmpq(0) if u == 1 else _irrational(),
    lambda u, exponent: u if u == 1 or (u == 0 and exponent > 0) else _irrational(),
    lambda u: u if u > 0 else fmpq(0),
    lambda u: fmpq(int(u > 0)) if u != 0 else _irrational(),
)


def tracing(constant: Callable[[Exact], S]) -> Numbers[Traced[S]]:
    """Numbers that record what is done to them, with constants of this kind."""
    return Numbers(
        lambda value: Traced({}, constant(value)),
        lambda u: u.through(EXP),
        lambda u: u.through(LOG),
        lambda u, exponent: u.through(POWER, constant(exponent)),
        lambda u: u.through(RAMP),
        lambda u: u.through(STEP),
        lambda u: Traced.of(u.node, u.constant) if len(u.parts) > 1 else u,
    )


Recorded = Traced[fmpq]  # its constants may be any exact numbers
_TRACING = tracing(lambda value: cast(fmpq, value))
RECORDING = _TRACING._replace(ramp=lambda u: _TRACING.ramp(u) if u.parts else u * int(u.constant > 0))


class Op(NamedTuple):
    """A SUM is `constant` plus `factors` times `inputs`. A POWER's exponent is `constant`."""

    kind: str
    inputs: tuple[int, ...]
    factors: tuple[Exact, ...] = ()
    constant: Exact = fmpq(0)


class Program:
    """The first `size` registers hold the inputs, and register `size + k` the result of `ops[k]`."""

    def __init__(self, size: int, ops: Sequence[Op], outputs: Sequence[int]) -> None:
        self.size, self.ops, self.outputs = size, ops, outputs

    def bound(self, numbers: Numbers[S]) -> Callable[[Sequence[S]], list[S]]:
        """The program as a function. Its constants are converted now, so balls get the present precision."""
        converted = _in_balls(self, ctx.prec) if numbers.constant is ball else _converted(self, numbers.constant)
        steps = cast(list[tuple[Op, list[S], S]], converted)
        unary = {EXP: numbers.exp, LOG: numbers.log, RAMP: numbers.ramp, STEP: numbers.step}

        def replay(inputs: Sequence[S]) -> list[S]:
            values = list(inputs)
            get, put = values.__getitem__, values.append
            for (kind, at, _, exponent), factors, constant in steps:
                if kind == SUM:
                    total = sum(map(mul, map(get, at), factors), constant)
                    put(numbers.keep(total) if len(values) in self.shared else total)
                elif kind == PRODUCT:
                    put(get(at[0]) * get(at[1]))
                elif kind == QUOTIENT:
                    put(get(at[0]) / get(at[1]))
                else:
                    put(numbers.power(get(at[0]), exponent) if kind == POWER else unary[kind](get(at[0])))
            return list(map(get, self.outputs))

        return replay

    @overload
    def __call__(self, inputs: Sequence[Exact], numbers: Numbers[fmpq]) -> list[Exact]: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, inputs: Sequence[S], numbers: Numbers[S]) -> list[S]: ...
    def __call__(self, inputs: Sequence[S], numbers: Numbers[S]) -> list[S]:  # type: ignore[misc]
        return self.bound(numbers)(inputs)

    @cached_property
    def shared(self) -> set[int]:
        """The sums that were kept."""
        return {k for op in self.ops if op.kind == SUM for k in op.inputs}

    @cached_property
    def is_total(self) -> bool:
        """Whether it has values for all inputs."""
        return not any(op.kind in (QUOTIENT, LOG, POWER) for op in self.ops)

    @cached_property
    def switches(self) -> "Program":
        """The argument of each RAMP and STEP, in order. The program is analytic wherever none of them is 0."""
        return Program(self.size, self.ops, [op.inputs[0] for op in self.ops if op.kind in (RAMP, STEP)])

    def fixed(self, signs: Sequence[bool | None]) -> "Program":
        """As it is where each of the switches is positive (True) or negative (False). None leaves one as it is."""

        def resolved(inputs: list[Recorded]) -> list[Recorded]:
            left = iter(signs)
            return self(inputs, with_signs(RECORDING, lambda _: next(left)))

        return record(self.size, resolved)

    @cached_property
    def jacobian(self) -> "Program":
        return self.derivatives(self.size)

    def derivatives(self, count: int) -> "Program":
        """Output i·count + k is the derivative of output i in input k, for the first so many inputs.

        A RAMP's is a STEP, so in balls this holds the slopes on both sides of a kink. A STEP's jump is left out.
        """

        def derived(inputs: list[Recorded]) -> list[Recorded]:
            values = Program(self.size, self.ops, range(self.size + len(self.ops)))(inputs, RECORDING)
            zero = RECORDING.constant(fmpq(0))
            slopes = [{k: zero + 1} if k < count else {} for k in range(self.size)]
            for op, value in zip(self.ops, values[self.size :], strict=True):
                slope: dict[int, Recorded] = {}
                for at, partial in zip(op.inputs, _partials(op, [values[k] for k in op.inputs], value), strict=True):
                    for k, inner in slopes[at].items():
                        slope[k] = slope.get(k, zero) + inner * partial
                slopes.append(slope)
            return [slopes[at].get(k, zero) for at in self.outputs for k in range(count)]

        return record(self.size, derived)


def _converted(program: Program, convert: Callable[[Exact], S]) -> list[tuple[Op, list[S], S]]:
    return [(op, list(map(convert, op.factors)), convert(op.constant)) for op in program.ops]


_in_balls = lru_cache(32)(lambda program, _bits: _converted(program, ball))


def with_signs(numbers: Numbers[S], sign_of: Callable[[S], bool | None]) -> Numbers[S]:
    """Numbers in which each switch takes the side that `sign_of` gives its argument, if it gives one."""

    def ramp(u: S) -> S:
        return numbers.ramp(u) if (side := sign_of(u)) is None else u * int(side)

    def step(u: S) -> S:
        return numbers.step(u) if (side := sign_of(u)) is None else numbers.constant(fmpq(int(side)))

    return numbers._replace(ramp=ramp, step=step)


def _partials(op: Op, arguments: Sequence[Recorded], value: Recorded) -> list[Recorded]:
    if op.kind == SUM:
        return list(map(RECORDING.constant, op.factors))
    u, v = arguments[0], arguments[-1]
    if op.kind in (PRODUCT, QUOTIENT):
        return [v, u] if op.kind == PRODUCT else [1 / v, -value / v]
    if op.kind == POWER:
        return [RECORDING.power(u, op.constant - 1) * RECORDING.constant(op.constant)]
    return [{EXP: value, LOG: 1 / u, RAMP: RECORDING.step(u), STEP: u * 0}[op.kind]]


def record(size: int, function: Callable[[list[Recorded]], Sequence[Recorded]]) -> Program:
    """What `function` does to so many inputs, in the numbers RECORDING. Equal operations are done once."""
    inputs = [Node[fmpq](INPUT) for _ in range(size)]
    outputs = [own.node for own in function([Traced.of(node, fmpq(0)) for node in inputs])]
    place = {node: k for k, node in enumerate(inputs)}
    known: dict[tuple[str, tuple[int, ...], str], int] = {}
    ops: list[Op] = []
    for node in Tape(outputs, lambda *_: fmpq(0), fmpq(0)).nodes:
        op = Op(node.kind, tuple(place[part] for part in node.inputs), tuple(node.factors), fmpq(0) + node.constant)
        place[node] = known.setdefault((op.kind, op.inputs, str(op[2:])), size + len(ops))
        if place[node] == size + len(ops):
            ops.append(op)
    return Program(size, ops, [place[node] for node in outputs])
