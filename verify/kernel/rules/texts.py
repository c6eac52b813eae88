"""The text of a formula is not that of its values, so a user's rule may print it or yield it, and nothing more.

Each text that the rule takes ends in a mark of its own, made of blanks, by which it is known when it turns up.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from verify.base.errors import InputError, brief

_MARK = re.compile(r"(?:\f|\\x0c)((?: |\t|\\t)+)(?:\f|\\x0c)")  # also as repr writes it
_BLANKS = str.maketrans("01", " \t")

_is_free: ContextVar[bool] = ContextVar("is_free", default=False)


@contextmanager
def freely() -> Iterator[None]:
    """For texts on which no step turns, such as a state's name."""
    token = _is_free.set(True)
    try:
        yield
    finally:
        _is_free.reset(token)


def as_one_term(text: str) -> str:
    """So that f"eps^(3 - {u})" means the same for a sum as for a number."""
    return text if _is_free.get() or re.fullmatch(r"\w+(\(\w+\))?", text) else f"({text})"


def unmarked(output: str) -> str:
    return _MARK.sub("", output)


def _marks(output: str) -> list[str]:
    return [own.replace("\\t", "\t") for own in _MARK.findall(output)]


class Texts:
    """Those that the rule has taken, and where."""

    def __init__(self) -> None:
        self.taken: dict[str, tuple[str, str]] = {}
        self._used: set[str] = set()

    def take(self, text: str, place: str) -> str:
        if _is_free.get():
            return text
        self.taken[mark := f"{len(self.taken):b}".translate(_BLANKS)] = text, place
        return f"{as_one_term(text)}\f{mark}\f"

    def use(self, output: str) -> str:
        self._used.update(_marks(output))
        return unmarked(output)

    def print(self, *items: object, **options: object) -> None:
        with freely():
            named = {name: self.use(own) if isinstance(own, str) else own for name, own in options.items()}
            print(*[self.use(str(own)) for own in items], **named)  # type: ignore[call-overload]

    def refuse_any_in(self, output: str) -> None:
        self._refuse(_marks(output))

    def refuse_any_left(self) -> None:
        self._refuse([mark for mark in self.taken if mark not in self._used])

    def _refuse(self, marks: list[str]) -> None:
        for text, place in filter(None, map(self.taken.get, marks)):
            raise InputError(
                f"the text of {brief(text)} is taken{place}, and is not that of the numbers that it stands for. It must"
                " be printed, be part of a probability that is yielded as a text, or name a state in the method name"
            )
