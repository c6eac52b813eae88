"""Answering cells, in this process or on a worker."""

import json
import os
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import verify
from verify.base.errors import InputError
from verify.base.files import read_text
from verify.base.parallel import Workers
from verify.base.progress import listening
from verify.base.user_code import named
from verify.kernel.rules.catalogue import RULES
from verify.kernel.sheets.grid import Cell

# Quick cells go to a worker in batches of about so many seconds, since a task costs more than a 2x2 game.
BATCH_SECONDS = 0.5


class Done(NamedTuple):
    """`content` is the cell's file: a certificate if it `is_proved`, and else its problem and result."""

    result: dict[str, Any] | None
    refused: str | None = None
    content: bytes = b""
    is_proved: bool = False


@cache
def release() -> str:
    """A digest of this package's code, which tells apart even two commits with one version number."""
    digest = sha256(verify.__version__.encode())
    for path in sorted(Path(verify.__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


class _RuleFile(NamedTuple):
    source: str
    path: str
    name: str


def _sendable(name: str, rule: Any) -> Any:
    if name in RULES or not isinstance(rule, str):
        return name if name in RULES else rule
    path, _, own = rule.rpartition(":")
    return _RuleFile(read_text(path), os.path.abspath(path), own)


class Solver:
    """All that a worker needs. Called with numbered cells, it answers the first, and more while time is left."""

    def __init__(self, command: str, source: Any, rules: Mapping[str, Any], with_files: bool) -> None:
        self.command, self.source, self.with_files, self.release = command, source, with_files, release()
        self.rules = {name: _sendable(name, rule) for name, rule in rules.items()}

    def _result(self, cell: Cell) -> Any:
        options = {name: value for name, value in cell.options.items() if name != "rule"}
        if self.command == "stable":
            if isinstance(rule := self.rules.get(cell.options["rule"]), _RuleFile):
                rule = named(rule.source, rule.path, rule.name, "class")
            options["rule"] = rule
        with listening(None):
            return getattr(verify, self.command)(self.source, with_=cell.parameters, set=cell.set, **options)

    def answer(self, cell: Cell) -> Done:
        try:
            result = self._result(cell)
            if not self.with_files:
                return Done(result.to_json())
            document = result.certificate or {"problem": result.problem, "result": result.to_json()}
        except InputError as error:
            return Done(None, str(error))
        except MemoryError:
            return Done(None, "there is not enough memory for this cell")
        content = json.dumps(document, separators=(",", ":")).encode() + b"\n"
        return Done(document.get("claim") or document["result"], None, content, "claim" in document)

    def __call__(self, batch: Sequence[tuple[int, Cell]]) -> tuple[list[tuple[int, Done]], list[int], float]:
        """The answers, the numbers of the cells that are left, and the seconds that the last answer took."""
        if release() != self.release:
            raise InputError("a worker has another release of eqverify than this command")
        answers, began = [], time.monotonic()
        for number, cell in batch:
            before = time.monotonic()
            answers.append((number, self.answer(cell)))
            if time.monotonic() - began > 2 * BATCH_SECONDS:
                break
        return answers, [number for number, _ in batch[len(answers) :]], time.monotonic() - before


def answers(solver: Solver, cells: Mapping[int, Cell], cluster: Workers) -> Iterator[tuple[int, Done]]:
    """Each cell as soon as it is done, in any order."""
    if not cluster.is_used:
        yield from ((number, solver.answer(cell)) for number, cell in cells.items())
        return
    waiting, size = deque(cells), 1

    def batches() -> Iterator[list[tuple[int, Cell]]]:
        while waiting:
            # The last batches are small, so that the workers finish together.
            numbers = [waiting.popleft() for _ in range(min(size, 1 + len(waiting) // 4))]
            yield [(number, cells[number]) for number in numbers]

    while waiting:
        for done, left, seconds in cluster.map(solver, batches(), in_order=False):
            waiting.extendleft(reversed(left))
            size = max(1, min(2 * size, int(BATCH_SECONDS / max(seconds, 1e-3))))
            yield from done
