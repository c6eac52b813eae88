"""The text of a formula is not that of its values, so a user's rule may print it or yield it, and nothing more."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from verify.base.errors import InputError, brief


class Texts:
    """Those that the rule has taken, and that have not yet turned up in a probability or in what it prints."""

    def __init__(self) -> None:
        self._held: Counter[str] = Counter()
        self._places: dict[str, str] = {}

    def take(self, text: str, place: str) -> None:
        self._held[text] += 1
        self._places.setdefault(text, place)

    def find_in(self, output: str) -> None:
        for text in sorted(self._held, key=len, reverse=True):  # since a + b holds a
            output, found = re.subn(rf"(?<!\w){re.escape(text)}(?!\w)", " ", output, count=self._held[text])
            self._held -= Counter({text: found})

    def print(self, *items: object, **options: object) -> None:
        self.find_in(" ".join(own for own in items if isinstance(own, str)))
        with self.freely():
            print(*items, **options)  # type: ignore[call-overload]

    @contextmanager
    def freely(self) -> Iterator[None]:
        """For texts on which no step turns, such as a state's name."""
        held, self._held = self._held, Counter()
        try:
            yield
        finally:
            self._held = held

    def refuse_any_left(self) -> None:
        for text in self._held:
            raise InputError(
                f"the text of {brief(text)} is taken{self._places[text]}, and is not that of the numbers that it stands"
                " for. It may only be printed, be part of a probability's text, or name a state in the method name"
            )
