"""Answering cells, in this process or on a worker."""

import json
import os
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, cast

from verify.base import release
from verify.base.errors import InputError, LimitError
from verify.base.files import read_text
from verify.base.parallel import Workers
from verify.base.progress import listening
from verify.base.remarks import without_remarks
from verify.base.user_code import named
from verify.kernel.sheets.command import Json
from verify.kernel.sheets.grid import Cell
from verify.search.tables.asking import Asked

# Quick cells go to a worker in batches of about so many seconds, since a task costs more than a 2x2 game.
BATCH_SECONDS = 0.5


class Answer(Protocol):
    """What `verify.stable` and `verify.basin` return. Only an answer without a certificate needs its `problem`."""

    problem: Json
    certificate: Json | None

    def to_json(self) -> Json: ...


class Done(NamedTuple):
    """`content` is the cell's file: a certificate if it `is_certified`, and else its problem and result.

    A certificate's claim has no sentences, so the keys of the result that do are kept in `sentences`.
    """

    result: Json | None
    refused: str | None = None
    content: bytes = b""
    sentences: bytes = b""
    is_certified: bool = False


def _encoded(document: Json) -> bytes:
    return json.dumps(document, separators=(",", ":"), default=list).encode() + b"\n"


class _RuleFile(NamedTuple):
    source: str
    path: str
    name: str


def _sendable(rule: object) -> object:
    if not isinstance(rule, str):
        return rule
    path, _, name = rule.rpartition(":")
    return _RuleFile(read_text(path), os.path.abspath(path), name)


class Solver:
    """All that a worker needs. Called with numbered cells, it answers the first, and more while time is left."""

    def __init__(self, ask: Callable[..., Answer], asked: Asked, with_files: bool) -> None:
        """`ask` is the command's function."""
        self.ask, self.source, self.options, self.with_files = ask, asked.source, asked.options, with_files
        self.own_rules = {name: _sendable(rule) for name, rule in asked.own_rules.items()}
        self.release = release.digest()

    def _result(self, cell: Cell) -> Answer:
        options = {**self.options, **cell.options}
        if rule := self.own_rules.get(str(options.get("rule"))):
            options["rule"] = named(rule.source, rule.path, rule.name, "class") if isinstance(rule, _RuleFile) else rule
        # A remark on the game is made once, for the whole table.
        with listening(None), without_remarks():
            return self.ask(self.source, with_=cell.parameters, set=cell.set, **options)

    def answer(self, cell: Cell) -> Done:
        """Only a refusal of these values is an answer. Ctrl-C and a lack of memory end the run."""
        try:
            result = self._result(cell)
            answer, certificate = result.to_json(), result.certificate if self.with_files else None
        except InputError as error:
            return Done(None, str(error))
        except MemoryError:
            raise LimitError(f"there is not enough memory for the cell with {cell.place}") from None
        if certificate is None:
            content = _encoded({"problem": result.problem, "result": answer}) if self.with_files else b""
            return Done(answer, None, content)
        claim = cast(Json, certificate["claim"])
        sentences = {key: own for key, own in answer.items() if key not in claim or claim[key] != own}
        return Done(answer, None, _encoded(certificate), _encoded(sentences) if sentences else b"", True)

    def __call__(self, batch: Sequence[tuple[int, Cell]]) -> tuple[list[tuple[int, Done]], list[int], float]:
        """The answers, the numbers of the cells that are left, and the seconds that the last answer took."""
        if release.digest() != self.release:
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
