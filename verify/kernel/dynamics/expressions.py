"""A user's payoff or rate of switching, in any kind of number."""

from collections.abc import Callable, Mapping

from flint import arb, fmpq

from verify.base.errors import InputError
from verify.exact.expressions import ARITHMETIC, Apply, Tree, no_floor, symbols_in
from verify.exact.quantities import Exact, floor
from verify.kernel.dynamics.program import BALLS, RECORDING, UNIT, Program, record
from verify.kernel.dynamics.scalars import Numbers, S, is_exactly
from verify.kernel.dynamics.series import LOG, POWER, QUOTIENT, Traced


def whole_power(base: S, exponent: int) -> S:
    """The exponent is not 0."""
    if exponent <= 1:
        return base if exponent == 1 else 1 / whole_power(base, -exponent)
    half = whole_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


def _has_values(tree: Tree, exact: Callable[[Tree], Exact]) -> bool:
    """Whether it plainly has one at every state inside. The symbols that begin with x are shares."""
    names = sorted(symbols_in(tree))
    program = record(len(names), lambda x: [evaluated(tree, dict(zip(names, x, strict=True)), RECORDING, exact)])
    if program.is_total:
        return True
    values = Program(len(names), program.ops, range(len(names) + len(program.ops)))(
        [UNIT if own[0] == "x" else arb("nan") for own in names], BALLS
    )
    needs = ((op.kind, values[op.inputs[-1]]) for op in program.ops if op.kind in (QUOTIENT, LOG, POWER))
    return all(own is UNIT or own > 0 or (kind == QUOTIENT and own < 0) for kind, own in needs)


def _times_zero(value: S, tree: Tree, exact: Callable[[Tree], Exact]) -> S:
    """A recording would drop the factor, and with it the states at which it has no value. It keeps a divisor."""
    is_kept = isinstance(value, Traced) and not _has_values(tree, exact)
    return value * 0 / (value * value + 1) if is_kept else value * 0


def evaluated(tree: Tree, values: Mapping[str, S], numbers: Numbers[S], exact: Callable[[Tree], Exact]) -> S:
    """A user's expression. `exact` reads the parts without symbols."""
    if isinstance(tree, str):
        return values[tree]
    if not isinstance(tree, Apply) or not symbols_in(tree):
        return numbers.constant(exact(tree))
    if tree.head == "floor":
        no_floor(symbols_in(tree))
    if tree.head == "^" and not symbols_in(tree.args[1]):
        base, exponent = evaluated(tree.args[0], values, numbers, exact), exact(tree.args[1])
        if not -(10**6) <= exponent <= 10**6:
            raise InputError("an exponent is beyond the limit of 1,000,000")
        if exponent == 0:
            return _times_zero(base, tree.args[0], exact) + 1
        return whole_power(base, floor(exponent)) if exponent == floor(exponent) else numbers.power(base, exponent)
    args = [evaluated(arg, values, numbers, exact) for arg in tree.args]
    if tree.head == "Max":  # with the constants first, so that Max(u, 0) is one RAMP
        return numbers.greatest(args[k] for k in sorted(range(len(args)), key=lambda k: bool(symbols_in(tree.args[k]))))
    if tree.head == "Min":
        return -numbers.greatest(-arg for arg in args)
    for k, factor in enumerate(args) if tree.head == "*" else ():
        if isinstance(factor, Traced) and not factor.parts and is_exactly(factor.constant, 0):
            return _times_zero(args[1 - k], tree.args[1 - k], exact)
    if tree.head in ARITHMETIC:
        return ARITHMETIC[tree.head](*args)
    if tree.head in ("/", "^"):
        return args[0] / args[1] if tree.head == "/" else numbers.exp(args[1] * numbers.log(args[0]))
    return numbers.power(args[0], fmpq(1, 2)) if tree.head == "sqrt" else getattr(numbers, tree.head)(args[0])
