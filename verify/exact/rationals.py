"""Rational numbers: their spelling in JSON, and whole multiples of a common unit for fast arithmetic."""

import re
from collections.abc import Iterable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal, DivisionByZero, InvalidOperation, Overflow
from fractions import Fraction
from itertools import chain
from math import gcd, lcm
from operator import attrgetter
from typing import Protocol, cast

# Where a problem is not rational, a `formulas.Formula` takes the place of one. The functions here allow for that.
Rational = int | Fraction

# Beyond this, whole numbers over one denominator take more room than they save time.
MAX_DENOMINATOR_BITS = 4096

_FRACTION = re.compile(r"(-?[0-9]+)(?:/(0*[1-9][0-9]*))?")


class _Spelled(Protocol):
    def spelled(self, denominator: int) -> str: ...


def spell(value: Rational | _Spelled, denominator: int = 1) -> str:
    """`value / denominator` in lowest terms: "3" or "-181/40"."""
    if type(value) is not int:
        if hasattr(value, "spelled"):
            return value.spelled(denominator)
        value, denominator = value.numerator, value.denominator * denominator
    common = gcd(value, denominator)
    try:
        return str(value // common) if common == denominator else f"{value // common}/{denominator // common}"
    except ValueError:  # Python caps the length of conversions between int and str, but not of Decimal's
        return f"{Decimal(value // common)}/{Decimal(denominator // common)}".removesuffix("/1")


def match_fraction(text: str) -> Fraction | None:
    """The value of a whole number or a fraction, or None for any other text."""
    if (found := _FRACTION.fullmatch(text)) is None:
        return None
    top, bottom = found.groups("1")
    try:
        return Fraction(int(top), int(bottom))
    except ValueError:
        return Fraction(int(Decimal(top)), int(Decimal(bottom)))


def to_digits(digits: int, rounding: str = ROUND_HALF_EVEN) -> Context:
    """Every field is given, since `Context` takes the others from `decimal.DefaultContext`."""
    return Context(digits, rounding, MIN_EMIN, MAX_EMAX, 1, 0, [], [InvalidOperation, DivisionByZero, Overflow])


def common_denominator(values: Iterable[Rational]) -> int:
    """The least common denominator, or 1 if it is too long to be of use."""
    result = 1
    for denominator in set(map(attrgetter("denominator"), values)):
        result = lcm(result, denominator)
        if result.bit_length() > MAX_DENOMINATOR_BITS:
            return 1
    return result


def scale(value: Rational, factor: int) -> Rational:
    """`value * factor` exactly, as an int where it is whole."""
    try:
        top, bottom = value.as_integer_ratio()
    except AttributeError:
        return value * factor
    return value * factor if factor % bottom else top * (factor // bottom)


def divide(value: Rational, by: Rational) -> Fraction:
    """`value / by`, which for two ints would be a float."""
    return Fraction(value, by) if type(value) is int and type(by) is int else cast(Fraction, value / by)


def over_common_denominator(rows: Sequence[Sequence[Rational]]) -> tuple[list[list[Rational]], int]:
    """Numerators, and the denominator that they share. They are ints unless that denominator would be huge."""
    denominator = common_denominator(chain(*rows))
    return [[scale(value, denominator) for value in row] for row in rows], denominator
