"""What the search for one claim may spend. Its course depends on work alone, so it is the same on every machine."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import inf

from verify.exact import smt
from verify.exact.balls import watch

FIRST_SLICE = 200_000  # the work that a question gets at the least effort
_OVERHEAD = 4000  # what any question costs, in the same unit


class Exhausted(Exception):
    pass


@contextmanager
def watched(look: Callable[[], None]) -> Iterator[None]:
    """`look` is called at each `tick`, and stops the calculation by raising an exception."""
    token = watch.set(look)
    try:
        yield
    finally:
        watch.reset(token)


class Budget:
    """Processor time until a deadline, and `work` for z3 in all. `effort` scales what one question may take."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self._deadline = seconds, smt.processor_time() + seconds
        self.effort, self.work, self.spent = 1, inf, 0

    def is_late(self) -> bool:
        return smt.processor_time() > self._deadline

    def check(self) -> None:
        if self.work < 0 or self.is_late():
            raise Exhausted

    def ask(self, script: str, tactics: Sequence[str]) -> tuple[smt.Reply, str]:
        """The first tactic that decides, and its reply."""
        work = FIRST_SLICE * self.effort
        for tactic in tactics:
            self.check()
            ample = 0.5 + 4 * work / smt.WORK_PER_SECOND
            reply = smt.ask(script, work, tactic, min(ample, self._deadline - smt.processor_time()))
            self.work -= reply.work + _OVERHEAD
            self.spent += reply.work + _OVERHEAD
            if reply.verdict != smt.UNKNOWN:
                return reply, tactic
        self.check()
        return reply, tactic
