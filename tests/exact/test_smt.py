"""The encoding of polynomial conditions, and the solvers' budgets."""

import io
import os
import signal
import threading
from fractions import Fraction
from unittest.mock import Mock

import psutil
import pytest
from flint import fmpq

from verify.base.errors import InputError
from verify.exact import smt
from verify.exact.smt import SAT, UNKNOWN, UNSAT, polynomial, relation, script

SQUARE = polynomial([(1, ["v3", "v3"])])
_CUBE = "(* {0} {0} {0})".format("(+ (* v1 v1) 23.0)")
HARD = script(
    [
        f"(< 0.0 v0 {_CUBE})",
        "(< 0.0 v2 (- v3 1.0))",
        "(>= (* {0} {0} {0}) (* {1} {1} {1} {1} {1}))".format(f"(+ v0 {_CUBE} v2)", f"(+ v0 {_CUBE} v3 1.0)"),
    ]
)


def test_the_text_of_a_problem():
    assert list(map(smt.numeral, (0, -3, Fraction(-1, 2), fmpq(7, 3)))) == [
        "0.0",
        "(- 3.0)",
        "(- (/ 1.0 2.0))",
        "(/ 7.0 3.0)",
    ]
    assert [smt.joined(operator, []) for operator in ("+", "*", "and", "or")] == ["0.0", "1.0", "true", "false"]
    assert [smt.joined("+", parts) for parts in (["v0"], ["v0", "v1"])] == ["v0", "(+ v0 v1)"]
    assert polynomial([(2, ["v10", "v2"]), (1, []), (1, ["v2"])]) == "(+ (* 2.0 v10 v2) 1.0 v2)"
    assert script([relation("v10", "!=", "v2"), relation("v2", "==")]).splitlines() == [
        "(set-logic QF_NRA)",
        "(declare-const v2 Real)",
        "(declare-const v10 Real)",
        "(assert (distinct v10 v2))",
        "(assert (= v2 0.0))",
        "(check-sat)",
    ]


@pytest.mark.parametrize("tactic", smt.TACTICS)
def test_verdicts_and_values(tactic):
    assert smt.ask(script([relation(SQUARE, "<")]), 10**5, tactic).verdict == UNSAT
    assert smt.ask(script(["false"]), 10**5, tactic).verdict == UNSAT
    facts = [relation(SQUARE, "==", "2.0"), relation("v3", "<"), "(= (* 3.0 v1) (- 2.0))", "(= v12 5.0)"]
    verdict, values, work = smt.ask(script(facts), 10**6, tactic)
    assert (verdict, values[1], values[12]) == (SAT, Fraction(-2, 3), 5)
    assert values[3] < 0 < work < 10**6
    assert abs(values[3] ** 2 - 2) < Fraction(1, 10**39)


def test_a_reply_depends_on_the_work_allowed_and_on_nothing_earlier():
    problem = script([relation("(* v0 v1 v1)", ">", "(+ 2.0 v2)"), relation("(+ (* v0 v0) (* v1 v2))", "==", "7.0")])
    first = smt.ask(problem, 10**6)
    assert smt.ask(HARD, 20_000) == (UNKNOWN, {}, 20_000)
    assert smt.ask(problem, 10**6) == first
    assert [smt.ask(problem, work).verdict for work in (0, first.work // 2)] == [UNKNOWN, UNKNOWN]
    assert smt.ask_in_turn(problem, [1, 10**6]) == first
    assert smt.ask_in_turn(problem, [1]) == (UNKNOWN, {}, 0)


def test_the_limit_in_processor_time_ends_the_solver_and_the_next_question_is_answered():
    before = smt.processor_time()
    assert smt.ask(HARD, 10**12, seconds=0.2).verdict == UNKNOWN
    assert smt.processor_time() >= before + 0.2
    assert smt.ask(script([relation(SQUARE, "<")]), 10**5).verdict == UNSAT


def test_the_second_solver():
    assert [smt.second_opinion(script([relation(SQUARE, own)]), 10**4) for own in "<>"] == [UNSAT, SAT]
    assert smt.second_opinion(script([relation(SQUARE, "<")]), 1, seconds=60) == UNKNOWN  # work ends it, not time
    assert smt.second_opinion(HARD, 10**12, seconds=0.1) == UNKNOWN
    assert smt.is_installed("cvc5")
    assert not smt.is_installed("no_such_solver")
    assert smt.version("z3")[0].isdigit()


@pytest.mark.parametrize("solver", ["z3", "cvc5"])
def test_ctrl_c_is_no_verdict_and_leaves_no_solver_running(solver):
    smt.version(solver)
    (child,) = (own for own in psutil.Process().children() if own.status() != "zombie" and solver in own.cmdline())
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    (timer := threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            smt.ask(HARD, 10**12, seconds=20) if solver == "z3" else smt.second_opinion(HARD, 10**12, 20)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)
    assert not child.is_running()
    assert smt.ask(script([relation(SQUARE, ">")]), 10**5).verdict == SAT


def test_a_problem_that_cannot_be_read_is_no_verdict():
    with pytest.raises(RuntimeError, match="z3 cannot read"):
        smt.ask(script(["(< x)"]), 10**5)


def test_a_solver_that_does_not_start_is_named(monkeypatch, tmp_path):
    (tmp_path / "z3.py").write_text("raise ImportError\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(smt, "_servers", {})
    with pytest.raises(InputError, match="z3 does not start"):
        smt.ask(HARD, 1)


def test_a_solver_that_is_killed_gives_no_verdict(monkeypatch):
    smt.version("z3")
    process, dump = smt._servers["z3"].process, smt.pickle.dump

    def after_killing(*given):
        process.kill()
        process.wait()
        dump(*given)

    monkeypatch.setattr(smt.pickle, "dump", after_killing)
    assert smt.ask(smt.script(["(< (* v0 v0) 0.0)"]), 10**5).verdict == smt.UNSAT


def test_one_solver_answers_question_after_question():
    assert smt._server("z3") is smt._server("z3")


@pytest.mark.parametrize(
    ("status", "tries"), [(-signal.SIGKILL, 2), (-signal.SIGHUP, 2), (-signal.SIGPROF, 1), (0, 1), (1, 1)]
)
def test_only_a_signal_from_outside_earns_one_more_try(status, tries, monkeypatch):
    server = Mock(questions=io.BytesIO(), answers=io.BytesIO(), process=Mock(returncode=status))
    monkeypatch.setattr(smt, "_server", lambda _: server)
    assert (smt.ask(HARD, 7, seconds=0), server.stop.call_count) == ((UNKNOWN, {}, 7), tries)


@pytest.mark.parametrize(("asked", "given"), [(0, 1), (smt.WORK_PER_SECOND, smt.WORK_PER_SECOND), (10**12, 2**32 - 1)])
def test_work_is_a_limit_that_z3_takes_and_the_time_is_ample_for_it(asked, given, monkeypatch):
    monkeypatch.setattr(smt, "_ask", lambda *arguments: arguments[-2:])
    assert smt.ask(HARD, asked) == (given, pytest.approx(1 + 4 * given / smt.WORK_PER_SECOND))
