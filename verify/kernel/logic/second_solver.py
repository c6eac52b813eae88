"""cvc5, in a process of its own: on some problems it overruns its time limit, and only a process can be stopped."""

import json
import subprocess
import sys
import threading
from contextlib import suppress
from importlib.util import find_spec

_START_SECONDS = 20


def is_installed() -> bool:
    return find_spec("cvc5") is not None


def answers(scripts: list[str], seconds: float) -> list[str]:
    """What cvc5 says to each SMT-LIB problem, or "" where it says nothing within `seconds`."""
    found: list[str] = []
    while len(found) < len(scripts):
        pipe, command = subprocess.PIPE, [sys.executable, "-P", __file__]
        with suppress(BrokenPipeError), subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as worker:
            if not _ask(worker, "(set-logic QF_NRA)(check-sat)", _START_SECONDS):
                return found + [""] * (len(scripts) - len(found))
            for script in scripts[len(found) :]:
                found.append(_ask(worker, script, seconds))
                if not found[-1]:
                    break
    return found


def _ask(worker: "subprocess.Popen[str]", script: str, seconds: float) -> str:
    timer = threading.Timer(seconds, worker.kill)
    timer.start()
    try:
        print(json.dumps(script), file=worker.stdin, flush=True)
        return worker.stdout.readline().strip() if worker.stdout else ""
    except BrokenPipeError:
        return ""
    finally:
        timer.cancel()


def _serve() -> None:
    import cvc5

    for line in sys.stdin:
        terms = cvc5.TermManager()
        solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
        parser = cvc5.InputParser(solver, symbols)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, json.loads(line), "step")
        while not (command := parser.nextCommand()).isNull():
            printed = command.invoke(solver, symbols)
        print(printed.strip(), flush=True)


if __name__ == "__main__":
    _serve()
