"""Polynomial conditions over the reals as SMT-LIB text, and what z3 and cvc5 say of them. Variables are v0, v1, ...

Each solver runs in a child process. Some of their routines heed neither a budget nor a signal, and only a process can
be stopped in the middle of those. So no solver's object ever exists here, for a thread to share or to finalise.
"""

import atexit
import os
import pickle
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple, cast

from verify.base.errors import InputError
from verify.base.threads import turn
from verify.exact.rationals import spell

if TYPE_CHECKING:
    from flint import fmpq

SAT, UNSAT, UNKNOWN = "sat", "unsat", "unknown"
# The ways to run z3. How long each takes on a problem differs without limit, so a proof names the one that worked.
TACTICS = ("nlsat", "core", *(f"nlsat-{k}" for k in range(1, 6)))
# Work is z3's own count of its steps, which is the same on every machine. This much of it takes about a second.
WORK_PER_SECOND = 3_000_000
# It gives the seconds that z3 may still take, and raises once there are none.
TIME_LEFT = ContextVar[Callable[[], float]]("TIME_LEFT", default=lambda: float("inf"))

_OPERATORS = {"==": "=", "!=": "distinct"}
_VARIABLE = re.compile(r"\bv([0-9]+)")
# With these, glibc keeps a context's large tables for the next question, which halves the cost of a small one.
_ALLOCATION = {"MALLOC_MMAP_THRESHOLD_": str(30 << 20), "MALLOC_TRIM_THRESHOLD_": str(100 << 20)}


def numeral(value: "int | Fraction | fmpq") -> str:
    text = spell(abs(int(value.numerator))) + ".0"
    text = text if value.denominator == 1 else f"(/ {text} {spell(int(value.denominator))}.0)"
    return f"(- {text})" if value < 0 else text


def joined(operator: str, parts: Sequence[str]) -> str:
    """For "+", "*", "and" or "or"."""
    if len(parts) > 1:
        return f"({operator} {' '.join(parts)})"
    return parts[0] if parts else {"+": "0.0", "*": "1.0", "and": "true", "or": "false"}[operator]


def polynomial(terms: "Iterable[tuple[int | Fraction | fmpq, Sequence[str]]]") -> str:
    """Each term is a coefficient and its factors, which repeat to make a power."""
    return joined("+", [joined("*", factors if c == 1 else [numeral(c), *factors]) for c, factors in terms])


def relation(left: str, comparison: str, right: str = "0.0") -> str:
    """The comparison is spelled as in Python."""
    return f"({_OPERATORS.get(comparison, comparison)} {left} {right})"


def variables_in(text: str) -> set[int]:
    return set(map(int, _VARIABLE.findall(text)))


def script(assertions: Sequence[str]) -> str:
    declarations = [f"(declare-const v{k} Real)" for k in sorted(variables_in(" ".join(assertions)))]
    return "\n".join(["(set-logic QF_NRA)", *declarations, *(f"(assert {text})" for text in assertions), "(check-sat)"])


class Reply(NamedTuple):
    """`values` go with SAT. An irrational one is rounded, and a variable that is left out may have any."""

    verdict: str
    values: dict[int, Fraction]
    work: int  # for UNKNOWN all that was allowed, whichever limit was met first


class _Server:
    seconds = 0.0  # of processor time, used by all of them

    def __init__(self, solver: str) -> None:
        command, pipe = [sys.executable, "-P", str(Path(__file__).with_name("smt_server.py")), solver], subprocess.PIPE
        # A group of its own keeps the terminal's Ctrl-C from it while it starts.
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=_ALLOCATION | os.environ, process_group=0
        )
        self.questions, self.answers = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        self.owner, self.version = os.getpid(), ""

    def stop(self) -> None:
        if self.owner == os.getpid():
            with suppress(BrokenPipeError), self.process:
                self.process.kill()


_servers: dict[str, _Server] = {}


def start(solver: str = "z3") -> None:
    """Without waiting for it, so that a caller who will need it can do other work while it loads."""
    with turn:
        server = _servers.get(solver)
        if server is None or server.owner != os.getpid() or server.process.poll() is not None:
            if server:
                server.stop()
            _servers[solver] = _Server(solver)


def _server(solver: str) -> _Server:
    start(solver)
    server = _servers[solver]
    if not server.version:
        try:
            server.version = pickle.load(server.answers)
        except (EOFError, pickle.UnpicklingError):
            raise InputError(f'{solver} does not start; `{sys.executable} -c "import {solver}"` shows why') from None
        finally:
            if not server.version:  # also after Ctrl-C, which may have lost what it said
                server.stop()
    return server


@atexit.register
def _stop_all() -> None:
    for server in _servers.values():
        server.stop()


def _ask(solver: str, problem: str, tactic: str, work: int, seconds: float, tries: int = 2) -> Reply:
    with turn:
        server, answer = _server(solver), None
        try:
            pickle.dump((problem, tactic, work, max(seconds, 0.01)), server.questions)
            server.questions.flush()
            answer, seconds = pickle.load(server.answers)
        except (EOFError, pickle.UnpicklingError, BrokenPipeError):
            pass
        finally:
            if answer is None:  # also after Ctrl-C
                server.stop()
        # Its own timer ends it when its time is up. Any other signal may have come from outside, and is no verdict.
        if answer is None and 0 > server.process.returncode != -signal.SIGPROF and tries > 1:
            return _ask(solver, problem, tactic, work, seconds, tries - 1)
        _Server.seconds += seconds
    if answer is None:
        return Reply(UNKNOWN, {}, work)
    if isinstance(answer, str):
        raise RuntimeError(f"{solver} cannot read a problem: {answer}")
    return Reply(*answer)


def ask(problem: str, work: int, tactic: str = "nlsat", seconds: float | None = None) -> Reply:
    """What z3 finds for a `script` within this much work. The reply depends on nothing else, unless time runs out.

    `seconds` of processor time stop the routines that count no work. By default they are ample for the work.
    """
    work = min(max(work, 1), 2**32 - 1)  # z3 takes 0 for no limit
    seconds = 1 + 4 * work / WORK_PER_SECOND if seconds is None else seconds
    reply = _ask("z3", problem, tactic, work, min(seconds, TIME_LEFT.get()()))
    TIME_LEFT.get()()  # a reply that this limit cut short must not pass for z3's own
    return reply


def ask_in_turn(problem: str, rounds: Iterable[int], tactics: Sequence[str] = TACTICS) -> Reply:
    """The first reply that is not UNKNOWN, where each round gives each tactic so much work."""
    replies = (ask(problem, work, tactic) for work in rounds for tactic in tactics)
    return next((reply for reply in replies if reply.verdict != UNKNOWN), Reply(UNKNOWN, {}, 0))


def second_opinion(problem: str, work: int, seconds: float = 1) -> str:
    """cvc5's verdict, within so much of its own count of work. `seconds` are as in `ask`."""
    return _ask("cvc5", problem, "", work, seconds).verdict


def is_installed(solver: str) -> bool:
    return find_spec(solver) is not None


def version(solver: str) -> str:
    """Of "z3" or "cvc5"."""
    with turn:
        return _server(solver).version


def processor_time() -> float:
    """In seconds: this thread's, and the solvers'."""
    return time.thread_time() + _Server.seconds
