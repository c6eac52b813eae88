"""Clocks, and the table of results."""

import gc
import os
import subprocess
import sys
import time

import click
from rich.console import Console
from rich.table import Table


def seconds(work, repeats=1, clock=time.perf_counter):
    """The least time of several, and the result."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = clock()
        result = work()
        times.append(clock() - start)
    return min(times), result


def command(*args, repeats=3, **environment):
    """The least time of a whole Python process, and its peak memory in GiB."""

    def run():
        process = subprocess.Popen(
            [sys.executable, *map(str, args)], stdout=subprocess.DEVNULL, env=os.environ | environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise click.ClickException(f"{args} failed")
        return usage.ru_maxrss / 2 ** (30 if sys.platform == "darwin" else 20)

    return seconds(run, repeats)


def report(rows):
    """Rows of (work, seconds, seconds allowed or None, the rule for those)."""
    table, console = Table("Work", "Seconds", "Allowed", "Target", "Margin"), Console(width=120)
    with console.status("Measuring"):
        for work, elapsed, allowed, rule in rows:
            limit = ("", "", "") if allowed is None else (f"{allowed:.3g}", rule, f"{allowed / elapsed:.1f}x")
            table.add_row(work, f"{elapsed:.3g}", *limit)
    console.print(table)
