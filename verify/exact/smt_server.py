"""The program in which `smt` runs a solver. Questions come on standard input, and it imports nothing of the project."""

import faulthandler
import gc
import os
import pickle
import re
import signal
import sys
import threading
import time
from fractions import Fraction

Answer = tuple[str, dict[int, Fraction], int]  # the verdict, each variable's value, and the work done

_RATIONAL = re.compile(r"define-fun v(\d+) \(\) Real\s+(\(-\s+)?(?:\(/\s+)?(\d+)\.0(?:\s+(\d+)\.0)?")
_PREPARATION = ("simplify", "propagate-values", "solve-eqs", "tseitin-cnf")


class _Z3:
    def __init__(self) -> None:
        import z3

        z3.set_param("ctrl_c", False)
        self.z3, self.version = z3, z3.get_version_string()

    def answer(self, script: str, tactic: str, work: int) -> Answer:
        # In a new context nothing depends on earlier questions. z3's own mixes of tactics switch by the clock.
        z3, context = self.z3, self.z3.Context()
        steps = [
            z3.Tactic(name, context) for name in (("smt",) if tactic == "core" else (*_PREPARATION, "qfnra-nlsat"))
        ]
        if ordering := tactic.partition("-")[2]:
            steps[-1] = z3.With(steps[-1], variable_ordering_strategy=int(ordering))
        solver = (z3.Then(*steps) if len(steps) > 1 else steps[0]).solver()
        solver.from_string(script)
        solver.set(rlimit=work)
        try:
            verdict = str(solver.check())
            if verdict == "unknown":
                return verdict, {}, work
            spent, values = getattr(solver.statistics(), "rlimit_count", 0), {}
            if verdict == "sat":
                # Reading the model's text is many times quicker than asking for each value.
                text = (model := solver.model()).sexpr()
                for k, minus, top, bottom in _RATIONAL.findall(text):
                    values[int(k)] = Fraction(int(top), int(bottom or 1)) * (-1 if minus else 1)
                for name in model if "root-obj" in text else ():
                    if name.name()[0] == "v" and z3.is_algebraic_value(model[name]):
                        values[int(name.name()[1:])] = model[name].approx(40).as_fraction()
        except (z3.Z3Exception, ValueError):  # out of memory, or more digits than Python converts
            return "unknown", {}, work
        return verdict, values, spent


class _Cvc5:
    def __init__(self) -> None:
        import cvc5

        self.cvc5, self.version = cvc5, cvc5.__version__

    def answer(self, script: str, tactic: str, work: int) -> Answer:
        cvc5, terms = self.cvc5, self.cvc5.TermManager()
        solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
        solver.setOption("rlimit-per", str(work))
        parser = cvc5.InputParser(solver, symbols)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "step")
        while not (command := parser.nextCommand()).isNull():
            printed = command.invoke(solver, symbols).strip()
        return printed if printed in ("sat", "unsat") else "unknown", {}, 0


def _end_after(seconds: float) -> None:
    """Have the system end this process after so much more processor time, or never for 0."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds)
    else:  # Windows offers only the clock
        faulthandler.dump_traceback_later(seconds or 10**6, exit=True)


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)


def _send(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _serve(name: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends this process
    if hasattr(signal, "SIGPROF"):
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    gc.disable()  # loading a solver makes many objects, and all of them stay
    solver = _Z3() if name == "z3" else _Cvc5()
    gc.freeze()
    gc.enable()
    _send(solver.version)
    while True:
        script, tactic, work, seconds = pickle.load(sys.stdin.buffer)
        began = time.thread_time()
        _end_after(seconds)
        try:
            answer: Answer | str = solver.answer(script, tactic, work)
        except Exception as error:
            answer = repr(error)
        _end_after(0)
        _send((answer, time.thread_time() - began))


if __name__ == "__main__":
    _serve(sys.argv[1])
