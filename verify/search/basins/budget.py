"""How long a search may go on."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from verify.exact.balls import Undecided
from verify.exact.reals import Field


class GaveUp(Exception):
    """A method cannot settle the question. The message says why, as a clause."""


class NotUnique(GaveUp):
    def __init__(self) -> None:
        super().__init__("the path meets a tie of best responses that it can leave in more than one way")


class Budget:
    """A limit in seconds or, where the result must not depend on the machine, in steps."""

    def __init__(self, seconds: float = math.inf, steps: float = math.inf) -> None:
        self.deadline, self.steps = time.monotonic() + seconds, steps

    def is_spent(self) -> bool:
        return self.steps <= 0 or time.monotonic() > self.deadline

    def spend(self) -> None:
        if self.is_spent():
            raise GaveUp("the path had reached no region that it provably never leaves when the time ran out")
        self.steps -= 1

    def _check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise GaveUp("the time ran out")

    @contextmanager
    def watching(self, field: Field) -> Iterator[None]:
        """Arithmetic with many logarithms can be slow within a single step, or meet a tie that it cannot decide."""
        before, field.tick = field.tick, self._check_time
        try:
            yield
        except Undecided as error:
            raise GaveUp(str(error)) from None
        finally:
            field.tick = before
