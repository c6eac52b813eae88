"""Values that are not rational: sympy holds them, and python-flint's balls decide their signs."""

from fractions import Fraction
from functools import reduce
from typing import Any

import flint
import sympy
from sympy.printing.str import StrPrinter

from verify.base.errors import InputError, brief
from verify.exact.balls import PRECISIONS, precision
from verify.exact.expressions import ARITHMETIC, Apply, NotRational, Tree, apply_rational, check_digits, too_large
from verify.exact.rationals import spell

MAX_EXPONENT = 40_000


class _Printer(StrPrinter):  # type: ignore[misc]
    """Prints what `parse` reads back, where E, I and pi are plain symbols."""

    def _print_Exp1(self, _: Any) -> str:
        return "exp(1)"

    def _print_Rational(self, number: Any) -> str:
        return spell(int(number.p), int(number.q))

    _print_Integer = _print_Rational

    def _print_Float(self, number: Any) -> str:
        # sympy's own spelling stops at 15 digits, which would hide a double's rounding noise.
        return repr(float(number)) if number._prec == 53 else str(number)


def spell_expression(expression: Any) -> str:
    for atom in expression.atoms():
        if not (atom.is_Symbol or atom.is_Rational or atom.is_Float or atom is sympy.E):
            raise InputError(f"sympy's {atom} is not among the real numbers that can be read")
    return str(_Printer().doprint(expression))


def _ball(expression: Any) -> Any:
    if expression.is_Rational:
        return flint.arb(flint.fmpq(int(expression.p), int(expression.q)))
    if expression is sympy.E:
        return flint.arb(1).exp()
    args = [_ball(arg) for arg in expression.args]
    if expression.is_Add or expression.is_Mul:
        return reduce(ARITHMETIC["+" if expression.is_Add else "*"], args)
    if expression.is_Pow:
        return args[0] ** args[1]
    if isinstance(expression, sympy.exp | sympy.log):
        return args[0].exp() if isinstance(expression, sympy.exp) else args[0].log()
    raise InputError(f"cannot evaluate {brief(expression)}")


def enclose(expression: Any, bits: int) -> Any:
    """A ball that holds the value of an expression without symbols."""
    with precision(bits):
        return _ball(expression)


def sign(expression: Any) -> int:
    """-1, 0 or 1. Zero is recognised by rewriting, and the others by a ball that leaves zero out."""
    if expression.is_Rational:
        return int(expression.p > 0) - int(expression.p < 0)
    for bits in PRECISIONS:
        ball = enclose(expression, bits)
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
        if bits == PRECISIONS[1] and sympy.expand(sympy.expand_log(expression, factor=True)) is sympy.S.Zero:
            return 0
    raise InputError(f"it is undecided whether {brief(spell_expression(expression))} is zero; write it more simply")


def floor(expression: Any) -> int:
    for bits in PRECISIONS:
        if (whole := enclose(expression, bits).floor().unique_fmpz()) is not None:
            return int(whole)
    raise InputError(f"it is undecided how {brief(spell_expression(expression))} rounds; write it more simply")


def simplest(expression: Any) -> Any:
    """The expression, or its Fraction if it is a rational."""
    return Fraction(int(expression.p), int(expression.q)) if expression.is_Rational else expression


def _power(base: Any, exponent: Any) -> Any:
    # sympy works powers out eagerly, exp(10^9*log(2) + x) included, so their size is bounded first.
    numbers = [abs(number.p) for number in exponent.atoms(sympy.Rational)]
    if max(numbers, default=0) > MAX_EXPONENT and not (base is sympy.E and exponent.is_Rational):
        too_large()
    if exponent.is_number and not abs(enclose(exponent, PRECISIONS[1])) < MAX_EXPONENT:
        too_large()
    if base is not sympy.E:
        lengths = [max(abs(number.p), number.q).bit_length() for number in base.atoms(sympy.Rational)]
        times = max((abs(number.p) // number.q for number in exponent.atoms(sympy.Rational)), default=1)
        check_digits(max(lengths, default=1) * times)
    if base.is_number and exponent.is_number:
        if sign(base) == 0:
            return sympy.Rational(apply_rational("^", [Fraction(0), Fraction(sign(exponent))]))
        if sign(base) < 0 and not exponent.is_Integer:
            raise InputError("a root or power of a negative number is not real")
    return base**exponent


def _apply(head: str, args: list[Any]) -> Any:
    first, last = args[0], args[-1]
    if head in ARITHMETIC:
        return ARITHMETIC[head](first, last)
    if head == "/":
        return first * _power(last, sympy.Integer(-1))
    if head in ("^", "sqrt", "exp"):
        return _power(sympy.E if head == "exp" else first, sympy.S.Half if head == "sqrt" else last)
    if head == "log":
        if first.is_number and sign(first) <= 0:
            raise InputError("the logarithm of a number that is not positive is not real")
        return sympy.log(first)
    if all(arg.is_number for arg in args):
        # sympy's Min and Max would compare floats.
        return reduce(lambda a, b: a if (sign(a - b) < 0) == (head == "Min") else b, args)
    return getattr(sympy, head)(*args, evaluate=False)


def build(tree: Tree) -> Any:
    """The value of a parsed expression: a Fraction if it comes out rational, else a sympy expression."""
    if not isinstance(tree, Apply):
        return sympy.Symbol(tree) if isinstance(tree, str) else tree
    args = [build(arg) for arg in tree.args]
    try:
        if all(isinstance(arg, Fraction) for arg in args):
            return apply_rational(tree.head, args)
    except NotRational:
        pass
    return simplest(_apply(tree.head, [sympy.Rational(arg) if isinstance(arg, Fraction) else arg for arg in args]))


def greatest(values: list[Any]) -> Any:
    """Max of values that may hold symbols."""
    return build(Apply("Max", tuple(dict.fromkeys(map(simplest, map(sympy.S.Zero.__add__, values))))))
