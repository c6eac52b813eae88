"""Rational numbers: their spelling in JSON, and whole multiples of a common unit for fast arithmetic."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import gcd, lcm

from verify.errors import InputError, brief

Rational = int | Fraction

# Beyond this, whole numbers over one denominator take more room than they save time.
MAX_DENOMINATOR_BITS = 4096

_FRACTION = re.compile(r"(-?[0-9]+)(?:/(0*[1-9][0-9]*))?")


def _digits(number: int) -> str:
    # Decimal is exempt from Python's cap on the length of int-str conversions, which is 640 digits at its lowest.
    return str(number) if number.bit_length() < 2000 else str(Decimal(number))


def _whole(digits: str) -> int:
    return int(digits) if len(digits) < 600 else int(Decimal(digits))


def spell(value: Rational, denominator: int = 1) -> str:
    """`value / denominator` in lowest terms: "3" or "-181/40"."""
    top, bottom = value.as_integer_ratio()
    bottom *= denominator
    common = gcd(top, bottom)
    return _digits(top // common) if bottom == common else f"{_digits(top // common)}/{_digits(bottom // common)}"


def match_fraction(text: str) -> Fraction | None:
    """The value of a whole number or a fraction, or None for any other text."""
    found = _FRACTION.fullmatch(text)
    return found and Fraction(_whole(found[1]), _whole(found[2] or "1"))


def read_fraction(text: object) -> Fraction:
    """The inverse of `spell`."""
    value = match_fraction(text) if isinstance(text, str) else None
    if value is None:
        raise InputError(f'expected a fraction in quotes, such as "3/4", but found {brief(repr(text))}')
    return value


def common_denominator(values: Iterable[Rational]) -> int:
    """The least common denominator, or 1 if it is too long to be of use."""
    result = 1
    for denominator in {value.denominator for value in values}:
        result = lcm(result, denominator)
        if result.bit_length() > MAX_DENOMINATOR_BITS:
            return 1
    return result


def scale(value: Rational, factor: int) -> Rational:
    """`value * factor` exactly, as an int where it is whole."""
    top, bottom = value.as_integer_ratio()
    return value * factor if factor % bottom else top * (factor // bottom)


def over_common_denominator(rows: Sequence[Sequence[Rational]]) -> tuple[list[list[Rational]], int]:
    """Numerators, and the denominator that they share. They are ints unless that denominator would be huge."""
    denominator = common_denominator(value for row in rows for value in row)
    return [[scale(value, denominator) for value in row] for row in rows], denominator
