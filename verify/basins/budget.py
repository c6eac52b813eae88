"""How long a search may go on."""

import math
import time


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
