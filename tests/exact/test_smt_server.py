"""The solvers' program, run in this process. test_smt.py runs it as a child."""

import io
import pickle
import signal
import threading
from fractions import Fraction
from types import SimpleNamespace
from unittest.mock import Mock, call

import pytest

from tests.exact.test_smt import HARD
from verify.exact import smt_server
from verify.exact.smt import TACTICS, script

NEGATIVE_SQUARE, POSITIVE_SQUARE = (script([f"({sign} (* v0 v0) 0.0)"]) for sign in "<>")


@pytest.mark.parametrize("tactic", TACTICS[:3])
def test_values_of_every_kind(tactic):
    rationals = ["(= v0 5.0)", "(= v1 (- 7.0))", "(= (* 3.0 v2) 2.0)", "(= (* 3.0 v13) (- 20.0))", "(= v4 0.0)"]
    roots = ["(= (* v25 v25) 2.0)", "(< v25 0.0)", "(= (* other other) 3.0)"]
    problem = script(rationals + roots).replace("(assert", "(declare-const other Real)(assert", 1)
    verdict, values, work = smt_server._Z3().answer(problem, tactic, 10**6)
    root = values.pop(25)
    assert (verdict, values) == ("sat", {0: 5, 1: -7, 2: Fraction(2, 3), 13: Fraction(-20, 3), 4: 0})
    assert root < 0 < work < 10**6
    assert abs(root**2 - 2) < Fraction(1, 10**39)


def test_only_sat_has_values_and_unknown_costs_all_the_work():
    assert smt_server._Z3().answer(NEGATIVE_SQUARE, "nlsat", 10**5)[:2] == ("unsat", {})
    assert smt_server._Z3().answer(HARD, "nlsat", 100) == ("unknown", {}, 100)


def test_a_value_too_long_to_convert_is_no_verdict():
    problem = script([f"(= v0 {'1' * 5000}.0)"])
    assert smt_server._Z3().answer(problem, "nlsat", 10**6) == ("unknown", {}, 10**6)


@pytest.mark.parametrize(
    ("tactic", "last", "ordering"), [("core", "smt", []), ("nlsat", "qfnra-nlsat", []), ("nlsat-4", "qfnra-nlsat", [4])]
)
def test_a_tactic_is_the_one_that_is_named(tactic, last, ordering):
    solver = smt_server._Z3()
    assert solver.z3.get_param("ctrl_c") == "false"
    real, made = solver.z3, {}
    solver.z3 = z3 = Mock(wraps=real)
    z3.Tactic.side_effect = lambda name, context: made.setdefault(name, real.Tactic(name, context))
    assert solver.answer(NEGATIVE_SQUARE, tactic, 10**5)[0] == "unsat"
    assert z3.Tactic.call_args.args[0] == last
    assert z3.With.call_args_list == [call(made[last], variable_ordering_strategy=k) for k in ordering]
    assert not ordering or made[last] not in z3.Then.call_args.args


def test_the_second_solver_gives_only_a_verdict():
    problems = (NEGATIVE_SQUARE, POSITIVE_SQUARE, "(set-logic QF_NRA)")
    answers = [smt_server._Cvc5().answer(problem, "", 0) for problem in problems]
    assert answers == [(verdict, {}, 0) for verdict in ("unsat", "sat", "unknown")]


@pytest.mark.parametrize(("name", "solver"), [("z3", smt_server._Z3), ("cvc5", smt_server._Cvc5)])
def test_each_question_is_timed_and_answered_even_after_one_that_cannot_be_read(name, solver, monkeypatch):
    questions = [(script(["(< x)"]), "nlsat", 10**5, 3), (NEGATIVE_SQUARE, "nlsat", 10**5, 4)]
    given, sent = io.BytesIO(b"".join(map(pickle.dumps, questions))), io.BytesIO()
    signals, threads = Mock(), Mock(threading)
    stand_ins = {
        "sys": SimpleNamespace(stdin=SimpleNamespace(buffer=given), stdout=SimpleNamespace(buffer=sent)),
        "time": Mock(thread_time=Mock(side_effect=[1, 3, 10, 15])),
        "signal": signals,
        "threading": threads,
    }
    for module, stand_in in stand_ins.items():
        monkeypatch.setattr(smt_server, module, stand_in)
    with pytest.raises(EOFError):
        smt_server._serve(name)
    sent.seek(0)
    version, (error, first), (answer, second) = (pickle.load(sent) for _ in range(3))
    assert (version, type(error), answer[0], first, second) == (solver().version, str, "unsat", 2, 5)
    assert signals.setitimer.call_args_list == [call(signals.ITIMER_PROF, seconds) for seconds in (3, 0, 4, 0)]
    assert call(signals.SIGINT, signals.SIG_IGN) in signals.signal.call_args_list
    assert threads.Thread.call_args.kwargs["daemon"]


def test_without_a_timer_of_processor_time_the_clock_ends_it(monkeypatch):
    monkeypatch.delattr(signal, "setitimer", raising=False)
    monkeypatch.setattr(smt_server.faulthandler, "dump_traceback_later", later := Mock())
    smt_server._end_after(3)
    assert later.call_args == call(3, exit=True)
    smt_server._end_after(0)
    assert later.call_args.args[0] > 24 * 3600


def test_it_ends_when_its_parent_has_gone(monkeypatch):
    monkeypatch.setattr(smt_server, "os", system := Mock(getppid=Mock(side_effect=[7, 7, 1])))
    monkeypatch.setattr(smt_server, "time", Mock())
    smt_server._end_with(7)
    assert system.mock_calls == [call.getppid()] * 3 + [call._exit(0)]
