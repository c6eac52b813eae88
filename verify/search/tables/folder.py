"""The folder of `--out`. A cell's file is written when the cell is done, and the table's files when all are."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from verify.base.errors import InputError
from verify.base.files import check_writable, read_text, write_bytes
from verify.kernel.certificate import MANIFEST, TABLE
from verify.kernel.sheets.rendering import RENDERINGS
from verify.search.tables.cells import Done

PROVED, UNPROVED = "certificates", "unproved"
# A digest of the question, and one of the content. The latter shows up a file that was cut short or edited.
_CELL = re.compile(r"cell-([0-9a-f]{24})-([0-9a-f]{8})\.json")


def key_of(*question: Any) -> str:
    return sha256(json.dumps(question, sort_keys=True).encode()).hexdigest()[:24]


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:8]


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        """Refuses a folder in which a file of somebody else's would be replaced."""
        if not (isinstance(path, str | os.PathLike) and os.fspath(path)):
            raise InputError(f"--out needs the name of a folder, not {path!r}")
        self.path = Path(path)
        self._known: dict[str, list[str]] = {}
        with self._writing():
            if self.path.exists() and not self.path.is_dir():
                raise InputError(f"--out {path}: it is a file, and a folder is needed")
            if not os.access(next(own for own in [self.path, *self.path.parents] if own.exists()), os.W_OK | os.X_OK):
                raise InputError(f"--out {path}: cannot write there")
            taken = [name for name in (MANIFEST, *RENDERINGS) if os.path.lexists(self.path / name)]
            if taken and not self._holds_a_table():
                raise InputError(
                    f"--out {path}: `verify table` did not write the {taken[0]} there; move it, or name another folder"
                )
            for name in taken:
                check_writable(self.path / name)
            for part in (PROVED, UNPROVED):
                for name in os.listdir(self.path / part) if (self.path / part).exists() else ():
                    if found := _CELL.fullmatch(name):
                        self._known.setdefault(found[1], []).append(f"{part}/{name}")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"--out {self.path}: cannot write there: {error.strerror}") from None

    def _holds_a_table(self) -> bool:
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            return bool(json.loads(read_text(self.path / MANIFEST, is_input=False))["format"]["name"] == TABLE["name"])
        return False

    def stored(self, key: str) -> Iterator[tuple[str, dict[str, Any]]]:
        """The intact files for this question, by name."""
        for name in self._known.get(key, ()):
            with suppress(OSError):
                if name.endswith(f"-{_digest(content := (self.path / name).read_bytes())}.json"):
                    yield name, json.loads(content)

    def keep(self, key: str, done: Done) -> str:
        """Not by `write_bytes`, whose wait for the disk is longer than a small cell takes. The digest stands in."""
        name = f"{PROVED if done.is_proved else UNPROVED}/cell-{key}-{_digest(done.content)}.json"
        with self._writing():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(done.content)
        return name

    def finish(self, problem: dict[str, Any], rows: list[dict[str, Any]], files: Mapping[str, str]) -> None:
        """The manifest goes first, since it marks the other files as ours. Cells of earlier tables go last."""
        head = json.dumps({"format": TABLE, "problem": problem})[:-1]
        manifest = head + ',\n"rows": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]}\n"
        for name, text in {MANIFEST: manifest, **files}.items():
            write_bytes(self.path / name, text.encode())
        with self._writing():
            for name in {name for own in self._known.values() for name in own} - {row["file"] for row in rows}:
                (self.path / name).unlink(missing_ok=True)
