"""Reading text, and writing so that no input is replaced and a failure leaves the old file in place."""

import json
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from verify.base.errors import InputError

MAX_FILE_BYTES = 2**30

Place = str | os.PathLike[str]
Identity = tuple[int, int] | str


def _identity(path: Place) -> Identity:
    """The same for all names of one file, through links or in another letter case."""
    with suppress(OSError):
        status = os.stat(path)
        return status.st_dev, status.st_ino
    return os.path.realpath(path)


class Files:
    """Those that one call reads, and those that it is going to write."""

    def __init__(self) -> None:
        self.inputs: set[Identity] = set()
        self.outputs: dict[Identity, Place] = {}


_files: ContextVar[Files | None] = ContextVar("files", default=None)


def files_in_use() -> Files:
    return _files.get() or Files()


@contextmanager
def keeping_apart(files: Files) -> Iterator[None]:
    """Inside the block, no file is both read as an input and written."""
    token = _files.set(files)
    try:
        yield
    finally:
        _files.reset(token)


def _is_an_input(path: Place) -> InputError:
    return InputError(f"cannot write {path}: it is an input, which would be lost")


def read_text(path: Place, is_input: bool = True) -> str:
    """A file that is not an input is an earlier output, which this call may replace."""
    if "\0" in os.fspath(path):
        raise InputError("cannot read the file: its name holds a null character")
    if is_input:
        files, identity = files_in_use(), _identity(path)
        if identity in files.outputs:
            raise _is_an_input(files.outputs[identity])
        files.inputs.add(identity)
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"the file is too large: the limit is {MAX_FILE_BYTES >> 30} GiB")
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start + 1} is not UTF-8 text; save the file as UTF-8") from None


def check_writable(path: Place) -> None:
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise InputError(f"cannot write {path!r}: that is not the name of a file")
    target = Path(os.path.realpath(path))
    if _identity(path) in files_in_use().inputs:
        raise _is_an_input(path)
    if os.path.exists(target):
        if not os.path.isfile(target):
            raise InputError(f"cannot write {path}: it is not a regular file")
        # Renaming over it would succeed, and the administrator has access whatever the mode says.
        if not (os.access(target, os.W_OK) and target.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)):
            raise InputError(f"cannot write {path}: it is read-only")
    if not os.path.isdir(target.parent):
        raise InputError(f"cannot write {path}: its folder does not exist")


def will_write(*paths: Place | None) -> None:
    """Refuse a hopeless destination before any long work, and one that turns out to be an input when that is read."""
    outputs = files_in_use().outputs
    for path in paths:
        if path is not None:
            check_writable(path)
            if (identity := _identity(path)) in outputs:
                raise InputError(f"cannot write {path}: it is named for two outputs")
            outputs[identity] = path


def write_json(path: Place, document: object) -> None:
    write_bytes(path, json.dumps(document, separators=(",", ":")).encode() + b"\n")


def write_bytes(path: Place, content: bytes) -> None:
    check_writable(path)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".verify-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()
