"""Threads get the serial answers, and leave the libraries' precision as it was."""

import logging
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import flint
import mpmath
from distributed import LocalCluster

import verify
from verify.base.parallel import LOOPBACK

CURVED = {"transitions": [["x", "y", "eps^(a^2)"], ["y", "x", "eps^(k*a + 1)"]], "assume": ["a > 0"]}
LOGARITHM = {"transitions": [["x", "y", "eps^log(n)"], ["y", "x", "eps^(n/3)"]], "assume": ["n > 1"]}


def test_a_pool_of_threads(tmp_path):
    (claims := tmp_path / "claims.toml").write_text(
        '[[claim]]\nid = "mine/log"\nassume = ["x > 0"]\nshow = "log(x) < x"'
    )
    stag_hunt = {"matrix": [[4, 0, 1], [3, 2, 0], [0, 1, "log(20)"]]}
    questions = [
        partial(verify.stable, CURVED, set={"k": 2}),
        partial(verify.stable, LOGARITHM),
        partial(verify.stable, "example:assurance", "logit", epsilon="1/100"),
        partial(verify.basin, {"matrix": [["a", 0], [1, 2]], "assume": ["a > 1"]}, "replicator"),
        partial(verify.basin, stag_hunt, "replicator", start="1/2,1/4,1/4"),
        partial(verify.basin, stag_hunt, "replicator", start="1/2,1/4,1/4", digits=20),
        partial(verify.prove, claims),
    ]
    serial = [ask().to_json() for ask in questions]
    precision, interval = (flint.ctx.prec, mpmath.mp.prec), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(lambda ask: ask().to_json(), questions[::-1] * 2)) == serial[::-1] * 2
    finally:
        sys.setswitchinterval(interval)
    assert (flint.ctx.prec, mpmath.mp.prec) == precision


def test_a_symbolic_table_on_a_worker_with_several_threads():
    ask = partial(verify.table, "stable", CURVED, vary={"k": list(range(1, 9))})
    options = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=1, threads_per_worker=4, silence_logs=logging.CRITICAL, **options) as cluster:
        shared = ask(scheduler=cluster).to_json()
    assert shared == ask().to_json()
    assert all(len(row["result"]["regions"]) >= 3 for row in shared["rows"])


def meanwhile(action):
    """A rule that lets another thread act while it runs."""

    class Waiting(verify.Rule):
        def start(self):
            (thread := threading.Thread(target=action)).start()
            thread.join()
            return 0

        def step(self, state):
            yield 1, state

    return Waiting


def test_a_running_rule_leaves_other_threads_their_standard_output(capsys):
    verify.stable(rule=meanwhile(lambda: print("a result")))
    assert capsys.readouterr() == ("a result\n", "")


def test_a_table_leaves_other_threads_their_filters_of_warnings(capsys):
    before = list(warnings.filters)
    rule = meanwhile(lambda: print(warnings.filters == before))
    verify.table("stable", {"matrix": [["a", 0], [0, 1]]}, rule=rule, vary={"a": [1, 2]})
    assert set("".join(capsys.readouterr()).split()) == {"True"}
