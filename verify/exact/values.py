"""Exact values from whatever users bring: a Fraction where that will do, and otherwise a sympy expression."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, cast

from verify.base.errors import InputError, brief
from verify.exact.expressions import (
    COMPARISONS,
    NotRational,
    Tree,
    differences,
    evaluate,
    parse,
    symbols_in,
)
from verify.exact.rationals import Rational, match_fraction, spell

# A Fraction or a sympy expression. sympy is imported only when one of the latter is met.
Value = Any

_PLAIN_DECIMAL = re.compile(r"(-?[0-9]+)\.([0-9]+)")


def as_text(entry: object) -> str:
    """The spelling of a number or an expression. A float is the decimal that it prints as."""
    if isinstance(entry, str):
        return entry
    if type(entry) is float:
        return repr(entry)
    if type(entry) is int or isinstance(entry, Fraction) or hasattr(entry, "spelled"):
        return spell(cast(Rational, entry))
    if hasattr(entry, "free_symbols"):
        from verify.exact import symbolic

        return symbolic.spell_expression(entry)
    if isinstance(entry, Integral | Real | Decimal) and not isinstance(entry, bool):
        return str(entry)
    if entry is None:
        raise InputError("the value is missing")
    raise InputError(f"expected a real number or an expression, but found {brief(repr(entry))}")


def value_of(tree: Tree) -> Value:
    try:
        return evaluate(tree, {})
    except NotRational:
        from verify.exact import symbolic

        return symbolic.build(tree)


def read_value(text: str) -> Value:
    if len(text) < 100:  # nearly every payoff is one of these two, and the parser is several times slower
        if (plain := match_fraction(text)) is not None:
            return plain
        if found := _PLAIN_DECIMAL.fullmatch(text):
            return Fraction(int(found[1] + found[2]), 10 ** len(found[2]))
    try:
        return value_of(parse(text))
    except InputError as error:
        raise InputError(f"cannot read {brief(text)!r}: {error}") from None


def read_exact(text: object) -> Any:
    """A value of an answer or a witness, as a Fraction or a Formula. Only the latter needs python-flint."""
    if isinstance(text, str) and (fraction := match_fraction(text)) is not None:
        return fraction
    from verify.exact.evaluation import read_number

    return read_number(text)


def free_symbols(values: Iterable[Value]) -> set[str]:
    return {symbol.name for value in values if type(value) is not Fraction for symbol in value.free_symbols}


def sign(value: Value) -> int:
    """-1, 0 or 1, for a value without symbols."""
    if isinstance(value, Fraction):
        return (value > 0) - (value < 0)
    from verify.exact import symbolic

    return symbolic.sign(value)


def is_false(relations: str) -> bool:
    """Whether a chain of comparisons has a link that is free of symbols and fails."""
    return any(
        not symbols_in(difference) and not COMPARISONS[comparison](sign(value_of(difference)), 0)
        for difference, comparison in differences([relations])
    )


def symbols_related(relations: str) -> set[str]:
    return {name for difference, _ in differences([relations]) for name in symbols_in(difference)}
