"""An answer's values as entries. No number is rounded, unless as a bound and outwards."""

import math
from contextlib import suppress
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from fractions import Fraction

from verify.base.errors import InputError
from verify.exact.expressions import parse, symbols_in
from verify.exact.rationals import match_fraction, to_digits
from verify.exact.values import read_exact
from verify.kernel.sheets.entries import FORMULA, NUMBER, RANGE, TEXT, Entry

DIGITS = 6
MAX_FRACTION, MAX_FORMULA = 24, 40


def _rounded(bound: str, rounding: str, digits: int, places: int | None) -> str:
    context = to_digits(digits, rounding)
    top, _, bottom = bound.partition("/")
    value = context.divide(Decimal(top), Decimal(bottom or 1))
    if not value.is_finite():
        raise ValueError(f"{bound} is no bound")
    if places is not None:
        value = context.quantize(value, context.scaleb(1, -places))
    if value in (0, 1):
        return str(int(value))
    value = value if places else context.normalize(value)
    return f"{value:f}" if -5 <= value.adjusted() < digits else f"{value:e}".replace("e+", "e")


def between(low: str, high: str, places: int | None = None) -> Entry:
    """Rounded outwards: to DIGITS significant digits or, for a share, to so many decimal places."""
    digits = DIGITS if places is None else places + 1
    low, high = _rounded(low, ROUND_FLOOR, digits, places), _rounded(high, ROUND_CEILING, digits, places)
    return Entry(f"[{low}, {high}]", RANGE, low, high)


def _enclosed(formula: str) -> Entry | None:
    """The neighbours of an irrational number. A float suggests them, and exact comparisons confirm them."""
    with suppress(InputError):
        if not symbols_in(parse(formula, any_length=True)) and math.isfinite(float(value := read_exact(formula))):
            context = to_digits(DIGITS)
            near = context.create_decimal_from_float(float(value))
            if near:
                low, high = (
                    (near, context.next_plus(near)) if value >= Fraction(near) else (context.next_minus(near), near)
                )
                if Fraction(low) <= value <= Fraction(high):
                    return between(str(low), str(high))
    return None


def exact(value: str | None) -> Entry:
    """The value in full. A number too long to read gives way to bounds."""
    if value is None:
        return Entry()
    if match_fraction(value) is None:
        return (_enclosed(value) if len(value) > MAX_FORMULA else None) or Entry(value, FORMULA)
    return Entry(value, NUMBER, value, value) if len(value) <= MAX_FRACTION else between(value, value)


def joined(parts: list[tuple[str, Entry]]) -> Entry:
    """Several named values in one place. It counts as a range if one of them is."""
    text = "; ".join(f"{name}: {entry.text}" for name, entry in parts)
    return Entry(text, RANGE if any(entry.kind == RANGE for _, entry in parts) else TEXT)
