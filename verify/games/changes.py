"""What `--round`, `--costs` and `--rescale` do to exact payoffs."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import floor
from numbers import Integral

from verify.base.errors import InputError, at, brief
from verify.exact.expressions import MAX_DIGITS
from verify.exact.values import Value, as_text, free_symbols, read_value, sign
from verify.games.arrays import rows_of
from verify.games.options import Options


def rounded(values: Iterable[Value], digits: object) -> list[Value]:
    """Halves go away from zero, as in a spreadsheet. A value with a symbol stays."""
    if isinstance(digits, bool) or not isinstance(digits, Integral) or not 0 <= int(digits) <= MAX_DIGITS:
        raise InputError(f"--round takes a number of decimal places from 0 to {MAX_DIGITS:,}, not {brief(digits)}")
    unit, half = 10 ** int(digits), Fraction(1, 2)
    return [own if free_symbols([own]) else Fraction(sign(own) * floor(abs(own) * unit + half), unit) for own in values]


def _negated(value: Value) -> Value:
    """By way of its text, which says where a formula in symbols is defined."""
    return -value if isinstance(value, Fraction) else read_value(f"-({as_text(value)})")


def _rescaled(tables: Sequence[Sequence[Value]], bounds: str | Sequence[object]) -> list[list[Value]]:
    """All players' payoffs under the one increasing affine map onto `bounds`."""
    with at("--rescale"):
        ends = bounds.split(",") if isinstance(bounds, str) else rows_of(bounds)
        if ends is None or len(ends) != 2:
            raise InputError(f"expected LO,HI but found {brief(bounds)}")
        low, high = (read_value(as_text(end)) for end in ends)
        values = {low, high}.union(*tables)
        if symbols := free_symbols(values):
            raise InputError(f"the symbol {min(symbols)} has no value; give it one with --set")
        if sign(high - low) <= 0:
            raise InputError(f"LO must be below HI, but they are {brief(as_text(low))} and {brief(as_text(high))}")
    payoffs = set().union(*tables)
    least, greatest = min(payoffs), max(payoffs)
    factor = (high - low) / (greatest - least) if greatest > least else 0
    image = {value: low + (value - least) * factor for value in payoffs}
    return [[image[value] for value in table] for table in tables]


def changed(tables: Sequence[Sequence[Value]], options: Options) -> tuple[tuple[Value, ...], ...]:
    if options.get("costs"):
        tables = [list(map(_negated, table)) for table in tables]
    bounds = options.get("rescale")
    return tuple(map(tuple, tables if bounds is None else _rescaled(tables, bounds)))
