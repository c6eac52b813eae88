"""The text of a file. A call that may also write files reads through `files.read_text`, which guards its inputs."""

import os
from pathlib import Path

from verify.base.errors import InputError

MAX_FILE_BYTES = 2**30


def text_of(path: str | os.PathLike[str]) -> str:
    if "\0" in os.fspath(path):
        raise InputError("cannot read the file: its name holds a null character")
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"the file is too large: the limit is {MAX_FILE_BYTES >> 30} GiB")
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start + 1} is not UTF-8 text; save the file as UTF-8") from None
