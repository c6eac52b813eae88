"""Packing a function for the workers of Dask, and running it there."""

import sys
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from functools import cached_property, lru_cache
from io import BytesIO
from pickle import loads
from typing import cast

from verify.base.errors import InputError, brief
from verify.base.threads import turn

_CACHE = type(lru_cache(len))
# For workers that are threads of this process. Unpacking here would give the user's own classes frozen variables.
sent: dict[bytes, Callable[..., object]] = {}


def _cached(function: Callable[..., object], maxsize: int | None, typed: bool) -> object:
    return lru_cache(maxsize, typed)(function)


def pack(function: object) -> bytes:
    """The functions of a script or notebook go whole, with their variables. One with a cache would go by its name."""
    from cloudpickle import Pickler

    class Packer(Pickler):  # type: ignore[misc]
        def reducer_override(self, item: object) -> object:
            if isinstance(item, _CACHE) and item.__module__ == "__main__":
                given = item.cache_parameters()
                return _cached, (item.__wrapped__, given["maxsize"], given["typed"]), vars(item)
            if type(item) is cached_property:  # which holds a lock before Python 3.12
                return cached_property, (item.func,), {"attrname": item.attrname}
            return super().reducer_override(item)

    Packer(file := BytesIO()).dump(function)
    return file.getvalue()


@lru_cache(1)
def _unpacked(key: bytes, packed: bytes) -> Callable[..., object]:
    """Once for each map, so that the function's caches last from one task to the next."""
    try:
        return cast(Callable[..., object], loads(packed))
    except Exception as error:  # whatever the user's modules raise
        raise InputError(f"the workers cannot load the function: {brief(error, 300)}") from None


class Task:
    """It unpacks its function itself, since Dask would wait for ever on a task that a worker cannot read."""

    def __init__(self, key: bytes, item: object, is_local: bool) -> None:
        self.key, self.item, self.is_local = key, item, is_local

    def __call__(self, packed: bytes) -> object:
        # A local worker shares our standard output, where a user's print would spoil --json.
        with turn, redirect_stdout(sys.stderr) if self.is_local else nullcontext():
            function = sent[self.key] if self.key in sent else _unpacked(self.key, packed)
            return function(self.item)
