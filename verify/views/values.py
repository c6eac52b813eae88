"""Exact values and lists of names, within a sentence or a cell."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeVar

from verify.exact.rationals import match_fraction, to_digits
from verify.exact.values import read_exact, symbols_named

MAX_EXACT_WIDTH = 24
MAX_NAME_WIDTH = 200

Row = TypeVar("Row")


def number(exact: str | None) -> str:
    """An exact value as it is or, if it is a number too long to take in, rounded and marked so."""
    if exact is None:
        return "-"
    if len(exact) <= MAX_EXACT_WIDTH or (match_fraction(exact) is None and symbols_named(exact, any_length=True)):
        return exact
    if type(value := read_exact(exact)) is not Fraction:
        return f"~{float(value):.12g}"
    return f"~{to_digits(12).divide(*value.as_integer_ratio()):g}"


def shortened(name: str) -> str:
    """A state of a large network names every node's action."""
    return name if len(name) <= MAX_NAME_WIDTH else f"{name[:24]}...{name[-12:]}"


def several(names: Sequence[str], most: int = 8) -> str:
    """Names in a sentence. Semicolons separate them if they hold commas."""
    between = "; " if any("," in name for name in names[:most]) else ", "
    if len(names) > most:
        return f"{between.join(names[:most])} and {len(names) - most:,} more"
    return " and ".join(names) if len(names) < 3 else f"{between.join(names[:-1])} and {names[-1]}"


def leading(rows: list[Row]) -> list[Row]:
    """The rows that a summary needs, which are all of them unless they are made on demand."""
    return getattr(rows, "leading", rows)
