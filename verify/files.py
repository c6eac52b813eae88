"""Reading text, and writing so that a failure leaves the old file in place."""

import json
import os
import shutil
from pathlib import Path

from verify.errors import InputError

MAX_FILE_BYTES = 2**30


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"the file is too large: the limit is {MAX_FILE_BYTES >> 30} GiB")
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start + 1} is not UTF-8 text; save the file as UTF-8") from None


def check_writable(path: str | os.PathLike[str], source: object = None) -> None:
    """Refuse a hopeless destination before any long work, and one that is the input file `source`."""
    target = Path(os.path.realpath(path))
    if isinstance(source, str | os.PathLike) and target == Path(os.path.realpath(source)):
        raise InputError(f"cannot write {path}: it is the game file")
    if os.path.exists(target) and not os.path.isfile(target):
        raise InputError(f"cannot write {path}: it is not a regular file")
    if not os.path.isdir(target.parent):
        raise InputError(f"cannot write {path}: its folder does not exist")


def write_json(path: str | os.PathLike[str], document: object) -> None:
    write_bytes(path, json.dumps(document, separators=(",", ":")).encode() + b"\n")


def write_bytes(path: str | os.PathLike[str], content: bytes) -> None:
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
