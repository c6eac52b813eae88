"""Ctrl-C inside a solver ends the command with 130, and never becomes a result."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

import verify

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
    while command.poll() is None and psutil.Process(command.pid).cpu_times().user < 10:
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(command.pid).children():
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
