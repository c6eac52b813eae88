"""The folder of `--out`. A cell's file is written when the cell is done, and the table's files when all are."""

import json
import os
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from verify.base.errors import InputError, Rejected
from verify.base.files import Place
from verify.base.remarks import Remark
from verify.base.texts import text_of
from verify.base.writing import check_writable, will_write, write_bytes
from verify.checker.frames import MARKUPS
from verify.kernel.certificate import MANIFEST, digest
from verify.kernel.sheets.command import Json
from verify.kernel.sheets.grid import TABLE
from verify.search.tables.cells import Done

PROVED, UNPROVED, SENTENCES = "certificates", "unproved", "sentences"
# A digest of the question, and one of the content. The latter shows up a file that was cut short or edited.
_CELL = re.compile(r"cell-([0-9a-f]{24})-([0-9a-f]{8})\.json")


def key_of(*question: object) -> str:
    return digest(question)[:24]


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:8]


def _marks(name: str, text: str) -> dict[str, str]:
    """By which a later run tells whether a file was edited, and whether its body was."""
    return {name: digest(text), f"body of {name}": digest(MARKUPS[name].parts(text).body)}


class Folder:
    def __init__(self, path: Place) -> None:
        """Refuses a folder in which a file of somebody else's, an input or a read-only file would be replaced."""
        if not (isinstance(path, str | os.PathLike) and os.fspath(path)) or "\0" in os.fspath(path):
            raise InputError(f"--out needs the name of a folder, not {path!r}")
        self.path = Path(path)
        self._known: dict[str, list[str]] = {}
        with self._writing():
            if self.path.exists() and not self.path.is_dir():
                raise InputError(f"--out {path}: it is a file, and a folder is needed")
            if not os.access(next(own for own in [self.path, *self.path.parents] if own.exists()), os.W_OK | os.X_OK):
                raise InputError(f"--out {path}: cannot write there")
            taken = [name for name in (MANIFEST, *MARKUPS) if os.path.lexists(self.path / name)]
            if taken and self._written() is None:
                raise InputError(
                    f"--out {path}: `verify table` did not write the {taken[0]} there; move it, or name another folder"
                )
            will_write(*(self.path / name for name in taken))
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

    def _written(self) -> Json | None:
        """The marks of the table that is here, or None if there is none. Version 1 kept no marks."""
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            manifest = json.loads(text_of(self.path / MANIFEST))
            if manifest["format"]["name"] == TABLE["name"]:
                return dict(manifest.get("written", {}))
        return None

    def _sentences(self, name: str) -> Path:
        return self.path / SENTENCES / Path(name).name

    def stored(self, key: str) -> Iterator[tuple[str, Json, Json]]:
        """The intact files for this question: the name of each, its content, and the answer."""
        for name in self._known.get(key, ()):
            with suppress(OSError):
                content = (self.path / name).read_bytes()
                sentences = path.read_bytes() if (path := self._sentences(name)).exists() else b""
                if name.endswith(f"-{_digest(content + sentences)}.json"):
                    document = json.loads(content)
                    yield name, document, document.get("result") or document["claim"] | json.loads(sentences or "{}")

    def _put(self, path: Path, content: bytes) -> None:
        """Not by `write_bytes`, whose wait for the disk is longer than a small cell takes. The digest stands in."""
        path.parent.mkdir(parents=True, exist_ok=True)
        if not os.path.lexists(path):
            path.write_bytes(content)
        elif not path.is_file() or path.read_bytes() != content:
            write_bytes(path, content)

    def keep(self, key: str, done: Done) -> str:
        name = f"{PROVED if done.is_certified else UNPROVED}/cell-{key}-{_digest(done.content + done.sentences)}.json"
        with self._writing():
            if done.sentences:
                self._put(self._sentences(name), done.sentences)
            self._put(self.path / name, done.content)
        return name

    def _set_aside(self, name: str, why: str) -> None:
        places = (self.path / name.replace(".", f"-earlier-{k}.") for k in count(1))
        with self._writing():
            write_bytes(
                copy := next(own for own in places if not os.path.lexists(own)), (self.path / name).read_bytes()
            )
        warnings.warn(f"{name} {why}, so the earlier file is kept as {copy}", Remark, stacklevel=1)

    def _with_edits(self, name: str, text: str, earlier: Json, wording: str) -> str:
        """The author's text round the new body, if our own would not have changed. No edit is ever lost."""
        if not (self.path / name).exists():
            return text
        with suppress(InputError, Rejected):
            old = text_of(self.path / name)
            if old == text or digest(old) == earlier.get(name):
                return text
            before, body, after = MARKUPS[name].parts(old)
            if earlier.get("wording") == wording and digest(body) == earlier.get(f"body of {name}"):
                return "\n".join([*before, *MARKUPS[name].parts(text).body, *after, ""])
        self._set_aside(name, "was edited, and is now written anew" if earlier else "may have been edited")
        return text

    def finish(self, head: Json, rows: Sequence[Json], files: Mapping[str, str], wording: str) -> None:
        """`wording` is a digest of all that stands round the bodies.

        The manifest goes first, since it marks the other files as ours. Cells of earlier tables go last.
        """
        earlier, written = self._written() or {}, {"wording": wording}
        for name, text in files.items():
            written |= _marks(name, text)
        opening = json.dumps({"format": TABLE, **head, "written": written})[:-1]
        manifest = opening + ',\n"rows": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]}\n"
        texts = {name: self._with_edits(name, text, earlier, wording) for name, text in files.items()}
        for name, text in {MANIFEST: manifest, **texts}.items():
            write_bytes(self.path / name, text.encode())
        for name in {name for own in self._known.values() for name in own} - {row.get("file") for row in rows}:
            with self._writing(), suppress(InputError):  # an input or a read-only file stays
                check_writable(self.path / name)
                (self.path / name).unlink(missing_ok=True)
                self._sentences(name).unlink(missing_ok=True)
