"""Tests of the values that options are given."""

import inspect
from collections.abc import Callable
from numbers import Integral

from verify.base.errors import InputError, brief


def whole(option: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{option} takes a whole number from {low:,} to {high:,}, not {brief(value)}")
    return int(value)


def switch(name: str, value: object) -> bool:
    """Python would take the text "False", or a list with one item for each player, for True."""
    if getattr(value, "shape", ()) or value not in (None, True, False):
        raise InputError(f"{name} takes True or False, not {brief(repr(value))}")
    return bool(value)


def takes(function: Callable[..., object], count: int) -> bool:
    """Whether it can be called with so many arguments."""
    # A decorator's wrapper speaks for itself, unless it just passes its arguments on.
    passes_on = not inspect.isfunction(function) or bool(function.__code__.co_flags & inspect.CO_VARARGS)
    try:
        inspect.signature(function, follow_wrapped=passes_on).bind(*[None] * count)
    except TypeError:
        return False
    except ValueError:  # a built-in that does not say
        pass
    return True
