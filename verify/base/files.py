"""Keeping the files that a call reads apart from those that it writes."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar

from verify.base.errors import InputError
from verify.base.interrupts import interruptible
from verify.base.texts import text_of
from verify.base.threads import turn

Place = str | os.PathLike[str]
Identity = tuple[int, int] | str


def identity_of(path: Place) -> Identity:
    """The same for all names of one file, through links or in another letter case."""
    real = os.path.realpath(path)  # where a write would go, even for `missing/../file` or `file/`
    with suppress(OSError):
        status = os.stat(real)
        return status.st_dev, status.st_ino
    return real


class Files:
    """Those that one call reads, and those that it is going to write."""

    def __init__(self) -> None:
        self.inputs: set[Identity] = set()
        self.outputs: dict[Identity, Place] = {}


_files: ContextVar[Files | None] = ContextVar("files", default=None)


def files_in_use() -> Files:
    return _files.get() or Files()


@contextmanager
def call(files: Files | None = None) -> Iterator[None]:
    """What each entry point runs in: other threads wait, Ctrl-C gives no result, and no output replaces an input.

    A result goes on with the `files` of its own call.
    """
    # The searches' floats are meant to underflow, though the caller may have told numpy to raise on that.
    errstate = getattr(sys.modules.get("numpy"), "errstate", None)
    with turn, interruptible(), errstate(under="ignore") if errstate else nullcontext():
        token = _files.set(files or Files())
        try:
            yield
        finally:
            _files.reset(token)


def would_be_lost(path: Place) -> InputError:
    return InputError(f"cannot write {path}: it is an input, which would be lost")


def spare(path: Place) -> None:
    """An input of this call, which no output of it may replace."""
    files, identity = files_in_use(), identity_of(path)
    if identity in files.outputs:
        raise would_be_lost(files.outputs[identity])
    files.inputs.add(identity)


def read_text(path: Place) -> str:
    text = text_of(path)
    spare(path)
    return text
