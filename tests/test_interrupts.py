"""Ctrl-C, wherever it lands, ends the command with 130, and never becomes a result."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

import verify
from verify.base.interrupts import interruptible
from verify.exact import smt

ASSUME = ["0 < u < (v^2+23)^3", "0 < z < w - 1"]
LEFT, RIGHT = "(u + (v^2+23)^3 + z)^3", "(u + (v^2+23)^3 + w + 1)^5"
CHAIN = {"transitions": [["x", "y", "k*eps^u"], ["y", "x", "eps"]]}
HARD = [*ASSUME, f"{LEFT} >= {RIGHT}"]


def table(folder):
    (folder / "chain.json").write_text(json.dumps(CHAIN | {"assume": HARD}))
    return ["table", "stable", "chain.json", "--vary", "k=1/2,1/3", "--out", "table"]


def check(folder):
    certificate = verify.stable(CHAIN, set={"k": "1/2"}, assume="u > 0").certificate
    certificate["problem"]["assume"] = HARD
    (folder / "certificate.json").write_text(json.dumps(certificate))
    return ["check", "certificate.json"]


def prove(folder):
    claim = f'[[claim]]\nid = "mine/hard"\nassume = {json.dumps(ASSUME)}\nshow = "{LEFT} < {RIGHT} + u*v*z*w - v^7"\n'
    (folder / "claims.toml").write_text(claim)
    return ["prove", "claims.toml", "--seconds", "60"]


def busy_solver(command):
    while command.poll() is None:
        with suppress(psutil.NoSuchProcess):
            for worker in psutil.Process(command.pid).children():
                assert worker.cpu_times().user < 10, "the command keeps no solver busy"
                for child in worker.children():
                    if child.cpu_times().user > 0.3:
                        return child
        time.sleep(0.02)
    raise AssertionError("the command never kept a solver busy")


@pytest.mark.parametrize("arguments", [table, check, prove])
def test_ctrl_c_in_z3_exits_with_130(tmp_path, arguments):
    with subprocess.Popen(
        [sys.executable, "-m", "verify", *arguments(tmp_path)],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background jobs ignore it
    ) as command:
        try:
            solver = busy_solver(command)
            os.killpg(command.pid, signal.SIGINT)  # as a terminal does
            printed, errors = command.communicate(timeout=20)
        finally:
            command.kill()
    assert (command.returncode, printed) == (130, "")
    assert "Traceback" not in errors
    assert not solver.is_running()
    assert not any("refused" in path.read_text() for path in tmp_path.glob("table/**/*.json"))


def swallow_ctrl_c():
    with suppress(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


@pytest.fixture
def usual_handler():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


class Careless(verify.Rule):
    is_interrupted = False

    def start(self):
        if self.is_interrupted:
            swallow_ctrl_c()
        return 0

    def step(self, state):
        return [(verify.eps, 1 - state), (1 - verify.eps, state)]


def test_ctrl_c_that_a_rule_swallows_gives_no_answer(usual_handler, monkeypatch, tmp_path):
    certificate = verify.stable(rule=Careless).certificate
    monkeypatch.setattr(Careless, "is_interrupted", True)
    with pytest.raises(KeyboardInterrupt):
        verify.stable(rule=Careless, certificate=tmp_path / "certificate.json")
    with pytest.raises(KeyboardInterrupt):
        verify.check(certificate, rule=Careless)
    assert not list(tmp_path.iterdir())
    monkeypatch.undo()
    assert verify.check(certificate, rule=Careless)


@pytest.mark.parametrize("error", [None, AssertionError, RuntimeError])
def test_ctrl_c_that_a_conjecture_swallows_or_converts_ends_the_search(usual_handler, error):
    games = []

    def holds(game):
        games.append(game)
        swallow_ctrl_c()
        if error:
            raise error

    with pytest.raises(KeyboardInterrupt):
        verify.falsify(holds)
    assert len(games) == 1


def test_a_programs_own_handler_is_left_alone():
    seen = []
    before = signal.signal(signal.SIGINT, lambda *_: seen.append(1))
    try:
        assert verify.falsify(lambda game: swallow_ctrl_c(), examples=3)
    finally:
        signal.signal(signal.SIGINT, before)
    assert len(seen) == 3


DEAF = """
import os, signal

def holds(game):
    while True:
        try:
            os.write(2, b"\\n")
            signal.pause()
        except BaseException:
            pass
"""
# Like one long operation of flint's, this lets neither a handler nor a thread run.
STUCK = """
import itertools, os

def holds(game):
    os.write(2, b"\\n")
    sum(itertools.repeat(0))
"""
TIDY = """
import os, pathlib, time

def holds(game):
    try:
        os.write(2, b"\\n")
        time.sleep(60)
    finally:
        time.sleep(0.15)
        pathlib.Path("tidied").touch()
"""


@contextmanager
def running(folder, source, *options):
    (folder / "mine.py").write_text(source)
    with subprocess.Popen(
        [sys.executable, "-m", "verify", "falsify", "mine.py:holds", *options],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            assert command.stderr.readline() == b"\n"
            yield command
        finally:
            with suppress(ProcessLookupError):
                os.killpg(command.pid, signal.SIGKILL)


@pytest.mark.parametrize("send", [os.killpg, os.kill])
@pytest.mark.parametrize("source", [DEAF, STUCK, TIDY], ids=["deaf", "stuck", "tidy"])
def test_ctrl_c_ends_a_command_whatever_it_runs_and_comes_only_once(tmp_path, source, send):
    with running(tmp_path, source) as command:
        send(command.pid, signal.SIGINT)
        printed, errors = command.communicate(timeout=30)
    assert (command.returncode, printed, errors.strip()) == (130, b"", b"")
    assert (tmp_path / "tidied").exists() == (source == TIDY)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL, signal.SIGALRM])
@pytest.mark.parametrize("is_worker", [False, True])
def test_a_signal_that_ends_one_of_the_commands_processes_ends_both(tmp_path, number, is_worker):
    with running(tmp_path, STUCK if sys.platform == "linux" else DEAF) as command:
        os.kill(psutil.Process(command.pid).children()[0].pid if is_worker else command.pid, number)
        command.communicate(timeout=30)  # which waits until nothing holds its pipes
    assert command.returncode == -number


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker first finishes its operation")
def test_local_workers_end_with_the_command_even_within_one_long_operation(tmp_path):
    with running(tmp_path, STUCK, "--workers", "1") as command:
        command.terminate()
        command.communicate(timeout=30)  # which waits until nothing holds its pipes
    assert command.returncode == -signal.SIGTERM


EARLY = """
import runpy, signal, sys

def press(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        signal.raise_signal(signal.SIGINT)

sys.addaudithook(press)
runpy.run_module("verify", run_name="__main__")
"""


@pytest.mark.parametrize("module", ["click", "verify.base.interrupts", "verify.games.readers"])
def test_ctrl_c_during_the_first_imports_prints_nothing(module):
    done = subprocess.run(
        [sys.executable, "-c", EARLY.format(module=module), "inspect", "example:stag-hunt"],
        capture_output=True,
        timeout=60,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


def test_ctrl_c_leaves_no_library_half_imported(usual_handler, monkeypatch, tmp_path):
    (tmp_path / "fragile.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)\nis_whole = True\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(KeyboardInterrupt), interruptible():
        tmp_path.joinpath(__import__("fragile").__name__).touch()
    assert sys.modules.pop("fragile").is_whole
    assert not tmp_path.joinpath("fragile").exists()
    assert sys.getprofile() is None


def test_ctrl_c_at_the_very_end_of_a_call_does_not_end_the_next(usual_handler):
    kept = []  # as a notebook keeps the last traceback

    def cut_short():
        kept.append(block := interruptible())
        block.__enter__()
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        cut_short()
    assert verify.stable("example:stag-hunt").stable


def test_ctrl_c_as_the_solver_starts_does_not_hang_the_next_question(monkeypatch):
    def lose(stream):
        load(stream)
        raise KeyboardInterrupt

    load, question = smt.pickle.load, smt.script(["(> v0 1.0)"])
    smt._stop_all()
    monkeypatch.setattr(smt.pickle, "load", lose)
    with pytest.raises(KeyboardInterrupt):
        smt.ask(question, 10**6)
    monkeypatch.undo()
    assert smt._servers["z3"].process.poll() is not None
    assert smt.ask(question, 10**6).verdict == smt.SAT
