"""The numbers of geometry: an fmpq, or a `Quotient` of `reals.py`. A rational problem loads no formulas."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, TypeGuard, Union, cast

from flint import arb, ctx, fmpq

from verify.exact.balls import FLOAT_BITS, precision, to_fmpq
from verify.exact.expressions import NotRational, Tree, evaluate, parse
from verify.exact.rationals import match_fraction

if TYPE_CHECKING:
    from verify.exact.reals import Field, Quotient

Exact = Union[fmpq, "Quotient"]


class Reader:
    """Reads the numbers of a problem that has these expressions."""

    def __init__(self, trees: Iterable[Tree]) -> None:
        self._trees = list(trees)
        try:
            for tree in self._trees:
                evaluate(tree, {})
        except NotRational:
            _ = self.field  # so that a number without a value is refused here, and not where another is read

    @cached_property
    def field(self) -> "Field":
        from verify.exact.reals import Field

        return Field(self._trees)

    def read(self, text: str) -> Exact:
        plain = match_fraction(text) if len(text) < 100 else None  # the parser is several times slower
        return self.value(parse(text)) if plain is None else to_fmpq(plain)

    def value(self, tree: Tree) -> Exact:
        try:
            return to_fmpq(evaluate(tree, {}))
        except NotRational:
            return self.field.value(tree)


def is_formula(value: object) -> TypeGuard["Quotient"]:
    return hasattr(value, "enclosure")


def sign(value: Exact | int) -> int:
    """-1, 0 or 1, for a value without symbols."""
    return value.sign() if is_formula(value) else int(value > 0) - int(value < 0)


def is_zero(value: Exact) -> bool:
    """Unlike `== 0`, this may be asked of a value with symbols. It is then whether an identity shows that."""
    if is_formula(value) and value.symbols:
        from verify.exact.signs import vanishes

        return vanishes(value.terms)
    return value == 0


def ball(value: Exact | int) -> arb:
    """A ball whose radius is small beside its value, at the current precision."""
    return +value.accurate(ctx.prec) if is_formula(value) else arb(cast(fmpq, value))


def floor(value: Exact) -> int:
    return math.floor(value) if is_formula(value) else int(fmpq(cast(fmpq, value)).floor())


def to_float(value: Exact) -> float:
    with precision(FLOAT_BITS):
        return float(ball(value))
