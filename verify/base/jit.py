"""Compiling plain functions with numba, together with the plain functions of this package that they call."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from pickle import loads
from threading import Lock
from types import FunctionType
from typing import cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys
from numba.extending import overload, register_jitable

from verify.base import release

Function = Callable[..., object]

_registered: set[Function] = set()
_lock = Lock()


def replace(helper: Function, implementation: Function) -> None:
    """Have compiled code call `implementation` where the source calls `helper`."""
    _registered.add(helper)
    overload(helper, strict=False)(lambda *_: implementation)


def _register_helpers(function: Function, options: dict[str, object]) -> None:
    for name in function.__code__.co_names:
        helper = function.__globals__.get(name)
        if isinstance(helper, FunctionType) and helper.__module__.startswith("verify.") and helper not in _registered:
            _registered.add(helper)
            register_jitable(**options)(helper)
            _register_helpers(helper, options)


def _named_for_this_release(function: Function) -> Function:
    """numba names its cache after the function, and would notice a change in that function's own file alone."""
    renamed = FunctionType(function.__code__, function.__globals__, None, function.__defaults__, function.__closure__)
    renamed.__qualname__ = f"{function.__qualname__}_{release.digest()[:16]}"
    return renamed


class _Files(IndexDataCacheFile):  # type: ignore[misc]
    """numba would run whatever machine code its index names. So code is stored with its key and a digest of both."""

    def save(self, key: object, code: object) -> None:
        content = self._dump((key, code))
        super().save(key, (sha256(content).digest(), content))

    def load(self, key: object) -> object:
        digest, content = super().load(key) or (None, b"")
        if sha256(content).digest() != digest:
            return None
        its_key, code = loads(content)
        return code if its_key == key else None


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Function) -> None:
        super().__init__(function)
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, self._impl.locator.get_source_stamp())

    def load_overload(self, signature: object, context: object) -> object:
        """numba's own first imports all that it can compile, which takes longer than most commands."""
        rtsys.initialize(context)
        with self._dispensable():
            return self._load_overload(signature, context)
        return None

    def save_overload(self, signature: object, code: object) -> None:
        with self._dispensable():
            self._save_overload(signature, code)

    @contextmanager
    def _dispensable(self) -> Iterator[None]:
        """A full disk or a damaged file costs only time. The indexes go, since a damaged one blocks saving too."""
        try:
            yield
        except Exception:  # reading a damaged pickle can raise any
            with suppress(OSError):
                for path in Path(self.cache_path).glob("*.nbi"):
                    path.unlink()


@cache
def _compiled(function: Function, floats: bool) -> Function:
    options: dict[str, object] = {"nogil": True}
    if floats:
        # Without numba's runtime, passing an array to a helper costs no reference counting.
        options |= {"error_model": "numpy", "_nrt": False, "forceinline": True, "fastmath": {"contract"}}
    _register_helpers(function, options)
    dispatcher = numba.njit(_named_for_this_release(function), **options)
    # A RuntimeError says that numba found no folder that it may write to.
    with suppress(OSError, RuntimeError):
        dispatcher._cache = _Cache(dispatcher.py_func)
        for path in Path(dispatcher.stats.cache_path).glob("*.nb[ci]"):
            if release.digest()[:16] not in path.name:
                path.unlink()
    return cast(Function, dispatcher)


def compiled(function: Function, floats: bool = False) -> Function:
    """`floats` is for code that allocates nothing, and wants infinities where Python would raise."""
    with _lock:  # no thread may compile while another is still registering helpers
        return _compiled(function, floats)
