"""Work on Dask gives the answers of one process. Every cluster here is on loopback."""

import json
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from functools import cached_property, partial
from pickle import dumps
from types import ModuleType

import psutil
import pytest
from distributed import Client, LocalCluster

import verify
from tests.api.test_falsify import MINE
from verify.base import parallel
from verify.base.parallel import LOOPBACK, Workers


@pytest.fixture(scope="module")
def cluster():
    options = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=logging.CRITICAL, **options) as own:
        yield own


def rarely_fails(game):
    return sum(game.tables[0]) != 47


@pytest.mark.parametrize(
    "options", [{"examples": 3000}, {"examples": 90}, {"exhaustive": True, "interdependent": False}], ids=str
)
def test_falsify_does_not_depend_on_the_workers(cluster, options):
    alone = verify.falsify(rarely_fails, **options)
    assert alone.examples > 80
    assert alone.verdict == ("refuted" if options.get("examples") == 3000 else "tested")
    assert verify.falsify(rarely_fails, scheduler=cluster.scheduler_address, **options).to_json() == alone.to_json()


@pytest.mark.parametrize("options", [{"dynamic": "replicator"}, {"dynamic": "imitate-best", "compare": "replicator"}])
def test_sampled_shares_do_not_depend_on_the_workers(cluster, options):
    question = {"game": {"matrix": [[4, 0, 1], [3, 2, 0], [0, 1, 3]]}, "samples": 230_000, "seed": 5, **options}
    assert verify.basin(**question, scheduler=cluster).to_json() == verify.basin(**question).to_json()


def test_a_worker_that_is_stopped_midway_loses_no_result(cluster):
    def slowly(number):
        time.sleep(0.02)
        return number, os.getpid()

    with Client(cluster, set_as_default=False) as client, (workers := Workers(scheduler=client)).started():
        results = []
        for result in workers.map(slowly, range(120)):
            results.append(result)
            if len(results) == 30:
                (victim := psutil.Process(result[1])).kill()
        assert [number for number, _ in results] == list(range(120))
        assert victim.pid not in [pid for _, pid in results[-40:]]
        assert client.status == "running"


NOTEBOOK = """
from functools import cache
@cache
def factorial(n): return n * factorial(n - 1) if n else 1
class Counts:
    @cache
    def orders(self, n): return factorial(n)
"""


def test_a_notebook_s_cached_functions_reach_the_workers(cluster, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", notebook := ModuleType("__main__"))
    exec(NOTEBOOK, vars(notebook))
    with (workers := Workers(scheduler=cluster)).started():
        assert list(workers.map(notebook.Counts().orders, [3, 5])) == [6, 120]


SCRIPT = """
from functools import cache
N = 4
@cache
def size():
    size.calls += 1
    return N
size.calls = 0
class Model:
    def read(self, _): return N, size(), size.calls
"""


@pytest.mark.parametrize("processes", [True, False])
def test_workers_see_a_script_s_variables_as_they_are_and_leave_its_classes_alone(processes, monkeypatch):
    options = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=1, threads_per_worker=2, processes=processes, protocol="tcp", **options) as own:
        monkeypatch.setitem(sys.modules, "__main__", script := ModuleType("__main__"))
        script.__file__ = "script.py"
        exec(SCRIPT, vars(script))
        script.N = 6
        with (workers := Workers(scheduler=own)).started():
            assert list(workers.map(script.Model().read, range(3))) == [(6, 6, 1)] * 3
    script.N = 8
    assert script.Model().read(0)[0] == 8


def test_a_class_with_a_cached_property_reaches_the_workers(cluster):
    class Model:
        @cached_property
        def size(self):
            return 6

    with (workers := Workers(scheduler=cluster)).started():
        assert list(workers.map(lambda _: Model().size, range(2))) == [6, 6]


def test_large_data_does_not_go_with_every_task_and_outlives_the_worker_that_holds_it(cluster, monkeypatch):
    data, sizes = bytes(2 * parallel.LARGE_BYTES), []

    def slowly(number):
        time.sleep(0.02)
        return number + data[number], os.getpid()

    with Client(cluster, set_as_default=False) as client, (workers := Workers(scheduler=client)).started():
        client.wait_for_workers(2)
        submit = client.submit
        monkeypatch.setattr(
            client, "submit", lambda *task, **own: sizes.append(len(dumps(task))) or submit(*task, **own)
        )
        results = []
        for result in workers.map(slowly, range(120)):
            results.append(result)
            if len(results) == 1:
                psutil.Process(result[1]).kill()
    assert [number for number, _ in results] == list(range(120))
    assert sum(sizes) < 4 * len(data)


def test_a_function_that_the_workers_cannot_load_is_refused(cluster, monkeypatch):
    monkeypatch.setitem(sys.modules, "only_here", module := ModuleType("only_here"))
    exec("def holds(game): return True", vars(module))
    with pytest.raises(verify.InputError, match="cannot load the function: No module named 'only_here'"):
        verify.falsify(module.holds, scheduler=cluster)


def test_a_function_that_cannot_travel_is_refused(cluster):
    with pytest.raises(verify.InputError, match=r"cannot be sent.* to a module"):
        verify.falsify(partial(lambda lock, game: True, threading.Lock()), scheduler=cluster)


def test_a_local_cluster_listens_on_loopback_only_and_leaves_no_worker():
    with (workers := Workers(2)).started():
        pids = set(workers.client.run(os.getpid).values())
        sockets = [own for pid in {*pids, os.getpid()} for own in psutil.Process(pid).net_connections()]
        assert {own.laddr.ip for own in sockets if own.status == psutil.CONN_LISTEN} == {LOOPBACK}
    assert len(pids) == 2
    assert not any(map(psutil.pid_exists, pids))


def test_the_command_on_two_workers_prints_the_answer_alone(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    command = [sys.executable, "-m", "verify", "falsify", f"{tmp_path}/mine.py:has_equilibrium", "--json"]
    alone, shared = (
        subprocess.run(command + more, capture_output=True, text=True) for more in ([], ["--workers", "2"])
    )
    assert (shared.returncode, json.loads(shared.stdout)) == (1, json.loads(alone.stdout))
    assert not shared.stderr.replace("looking", "").strip()


def test_a_scheduler_that_does_not_answer_is_refused(monkeypatch):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind((LOOPBACK, 0))
        with pytest.raises(verify.InputError, match="cannot use the scheduler"):
            verify.falsify(rarely_fails, scheduler=f"tcp://{LOOPBACK}:{closed.getsockname()[1]}")


def test_without_dask_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(verify.InputError, match="the extra `dask`"):
        verify.falsify(rarely_fails, workers=2)


def test_ctrl_c_stops_busy_workers_before_the_cluster_would_wait_for_them(monkeypatch, tmp_path):
    def endless(game):
        (tmp_path / str(os.getpid())).touch()
        threading.Event().wait()

    def interrupted(*_, **__):
        while not any(tmp_path.iterdir()):
            time.sleep(0.02)
        raise KeyboardInterrupt

    def leave(cluster, *error):
        busy = [int(path.name) for path in tmp_path.iterdir()]
        left.extend([[nanny.status.name for nanny in cluster.workers.values()], busy])
        return close(cluster, *error)

    left, close = [], LocalCluster.__exit__
    monkeypatch.setattr(LocalCluster, "__exit__", leave)
    monkeypatch.setattr(parallel, "giving_way", interrupted)  # where it waits for the first result
    with pytest.raises(KeyboardInterrupt):
        verify.falsify(endless, examples=10**6, workers=2)
    statuses, busy = left
    assert "running" not in statuses
    assert not any(map(psutil.pid_exists, busy))


def test_ctrl_c_waits_for_a_starting_cluster_and_never_reaches_its_workers(monkeypatch):
    def start(cluster, **options):
        signal.raise_signal(signal.SIGINT)
        usual(cluster, **options)
        with Client(cluster, set_as_default=False) as client:
            masks.update(client.run(lambda: (os.getpid(), signal.pthread_sigmask(signal.SIG_BLOCK, []))).values())

    masks, usual = {}, LocalCluster.__init__
    monkeypatch.setattr(LocalCluster, "__init__", start)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            verify.falsify(rarely_fails, workers=1)
    finally:
        signal.signal(signal.SIGINT, before)
    assert [(psutil.pid_exists(pid), signal.SIGINT in mask) for pid, mask in masks.items()] == [(False, True)]
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])


def test_what_a_local_worker_prints_stays_out_of_standard_output(capfd):
    with (cluster := parallel.Workers(1)).started():
        list(cluster.map(lambda text: print(text, flush=True), ["looking"]))
    out, err = capfd.readouterr()
    assert (out, "looking" in err) == ("", True)
