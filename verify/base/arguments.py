"""Tests of the values that options are given."""

from numbers import Integral

from verify.base.errors import InputError, brief


def whole(option: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{option} takes a whole number from {low:,} to {high:,}, not {brief(value)}")
    return int(value)
