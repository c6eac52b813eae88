"""Remarks that a caller may hold back. Python's filters of warnings would hold them back in every thread."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_wanted = ContextVar("is_wanted", default=True)


class Remark(UserWarning):
    """The input has one meaning, but may not be what its author meant."""


def remark(text: str, stacklevel: int) -> None:
    if _is_wanted.get():
        warnings.warn(text, Remark, stacklevel=stacklevel + 1)


@contextmanager
def without_remarks() -> Iterator[None]:
    token = _is_wanted.set(False)
    try:
        yield
    finally:
        _is_wanted.reset(token)
