"""Writing so that no input is replaced, and a failure leaves the old file in place."""

import json
import os
import stat
from pathlib import Path

from verify.base.errors import InputError
from verify.base.files import Place, files_in_use, identity_of, would_be_lost
from verify.base.interrupts import heed


def check_writable(path: Place) -> None:
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise InputError(f"cannot write {path!r}: that is not the name of a file")
    target = Path(os.path.realpath(path))
    if identity_of(path) in files_in_use().inputs:
        raise would_be_lost(path)
    if os.path.exists(target):
        if not os.path.isfile(target):
            raise InputError(f"cannot write {path}: it is not a regular file")
        if target.suffix == ".py":  # a user's rule may import it, unseen by `read_text`
            raise InputError(f"cannot write {path}: it is a Python file, which would be lost")
        # Renaming over it would succeed, and the administrator has access whatever the mode says.
        if not (os.access(target, os.W_OK) and target.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)):
            raise InputError(f"cannot write {path}: it is read-only")
    if not os.path.isdir(target.parent) or not (os.path.basename(path) or os.path.exists(target)):
        raise InputError(f"cannot write {path}: its folder does not exist")


def will_write(*paths: Place | None) -> None:
    """Refuse a hopeless destination before any long work, and one that turns out to be an input when that is read."""
    outputs = files_in_use().outputs
    for path in paths:
        if path is not None:
            check_writable(path)
            if (identity := identity_of(path)) in outputs:
                raise InputError(f"cannot write {path}: it is named for two outputs")
            outputs[identity] = path


def write_json(path: Place, document: object) -> None:
    write_bytes(path, json.dumps(document, separators=(",", ":")).encode() + b"\n")


def write_bytes(path: Place, content: bytes) -> None:
    heed()
    check_writable(path)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".verify-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()
