"""Compiling plain functions with numba, together with the plain functions of this package that they call."""

from collections.abc import Callable
from functools import cache
from threading import Lock
from types import FunctionType
from typing import Any

import numba
from numba.extending import overload, register_jitable

_registered: set[Any] = set()
_lock = Lock()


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
def _compiled(function: Callable[..., Any], floats: bool) -> Any:
    options: dict[str, Any] = {"nogil": True}
    if floats:
        # Without numba's runtime, passing an array to a helper costs no reference counting.
        options |= {"error_model": "numpy", "_nrt": False, "forceinline": True, "fastmath": {"contract"}}
    _register_helpers(function, options)
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:  # numba found no folder that it may write to
        return numba.njit(function, **options)


def compiled(function: Callable[..., Any], floats: bool = False) -> Any:
    """`floats` is for code that allocates nothing, and wants infinities where Python would raise."""
    with _lock:  # no thread may compile while another is still registering helpers
        return _compiled(function, floats)
