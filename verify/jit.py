"""Compiling plain functions with numba, together with the plain functions of this package that they call."""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numba
from numba.extending import overload, register_jitable

_registered: set[Any] = set()


def replace(helper: Callable[..., Any], implementation: Callable[..., Any]) -> None:
    """Have compiled code call `implementation` where the source calls `helper`."""
    _registered.add(helper)
    overload(helper, strict=False)(lambda *_: implementation)


def _register_helpers(function: Any, options: dict[str, Any]) -> None:
    for name in function.__code__.co_names:
        helper = function.__globals__.get(name)
        if isinstance(helper, FunctionType) and helper.__module__.startswith("verify.") and helper not in _registered:
            _registered.add(helper)
            register_jitable(**options)(helper)
            _register_helpers(helper, options)


@cache
def compiled(function: Callable[..., Any], floats: bool = False) -> Any:
    """`floats` is for code that allocates nothing, and wants infinities where Python would raise."""
    # Without numba's runtime, passing an array to a helper costs no reference counting.
    options: dict[str, Any] = (
        {"error_model": "numpy", "_nrt": False, "forceinline": True, "fastmath": {"contract"}} if floats else {}
    )
    _register_helpers(function, options)
    try:
        return numba.njit(function, cache=True, nogil=True, **options)
    except RuntimeError:  # numba found no folder that it may write to
        return numba.njit(function, nogil=True, **options)
