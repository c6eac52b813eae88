"""The one way to spread work: a map, in this process or on Dask."""

import logging
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain, islice, repeat
from queue import SimpleQueue
from threading import current_thread, main_thread
from typing import TYPE_CHECKING, TypeVar

from verify.base.arguments import whole
from verify.base.errors import InputError, brief
from verify.base.progress import Progress, quiet
from verify.base.threads import turn

if TYPE_CHECKING:
    from distributed import Client, Future, LocalCluster

Item = TypeVar("Item")
Value = TypeVar("Value")

LOOPBACK = "127.0.0.1"
MAX_WORKERS = 1024
CONNECT_SECONDS, WORKER_SECONDS, STOP_SECONDS = 10, 60, 0.05
# Tasks in flight for each worker thread. Results are read in order, so one slow task must not leave the rest idle.
AHEAD = 6
# A function with more data stays on the cluster as the result of a task, so that it need not go with every task.
LARGE_BYTES = 1_000_000
# Dask's watch on itself, which a local cluster has no dashboard to show, takes a tenth of each process's time.
UNWATCHED = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
    "distributed.admin.system-monitor.interval": "5s",
}


@contextmanager
def giving_way() -> Iterator[None]:
    """Let other threads have their turn while this one waits for them, or runs code that shares nothing."""
    depth = 0
    with suppress(RuntimeError):  # which says that this thread holds the lock no longer
        while True:
            turn.release()
            depth += 1
    try:
        yield
    finally:
        for _ in range(depth):
            turn.acquire()


class Workers:
    """`workers` starts a local cluster, and `scheduler` joins one: an address, or a Dask client or cluster.

    With neither, work stays in this process and Dask is never imported.
    """

    def __init__(self, workers: int | None = None, scheduler: object = None) -> None:
        if workers is not None and scheduler is not None:
            raise InputError("--workers starts a cluster and --scheduler joins one, so give only one of them")
        self._workers = None if workers is None else whole("--workers", workers, 1, MAX_WORKERS)
        self._scheduler = scheduler
        self.is_used = workers is not None or scheduler is not None
        self.client: Client | None = None
        self._pending: deque[Future] = deque()

    @property
    def size(self) -> int:
        """How many tasks can run at once."""
        return max(1, sum(self.client.nthreads().values())) if self.client else 1

    @contextmanager
    def started(self, progress: Progress = quiet) -> Iterator[None]:
        """Inside the block `map` uses the cluster. Leaving it drops the tasks that are not done."""
        with ExitStack() as stack:
            if self.is_used:
                progress("Waiting for the workers")
                self.client = self._connect(stack)
            try:
                yield
            finally:
                self._pending.clear()
                self.client = None

    def _connect(self, stack: ExitStack) -> "Client":
        try:
            import dask.config
            from distributed import Client, LocalCluster
        except ImportError:
            raise InputError(
                "--workers and --scheduler need the extra `dask`. To add it, run: pip install distributed"
            ) from None
        if isinstance(self._scheduler, Client):
            return self._scheduler
        target = self._scheduler
        try:
            if self._workers:
                stack.enter_context(dask.config.set(UNWATCHED))
                # Even without its dashboard a scheduler serves HTTP, and on every interface unless it is given one.
                with _holding_ctrl_c():
                    cluster = LocalCluster(
                        n_workers=self._workers,
                        threads_per_worker=1,
                        host=LOOPBACK,
                        dashboard_address=f"{LOOPBACK}:0",
                        scheduler_kwargs={"dashboard": False},
                        silence_logs=logging.CRITICAL,
                        memory_limit=0,  # a paused worker would wait for ever, since no results pile up to be spilled
                    )
                    target = stack.enter_context(cluster)
                    stack.push(lambda kind, *_: _stop_workers(cluster) if kind is KeyboardInterrupt else None)
            client = stack.enter_context(Client(target, timeout=CONNECT_SECONDS, set_as_default=False))
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            if self._workers:
                raise InputError(
                    f"cannot start a local cluster: {brief(error, 300)} A script must start it under"
                    ' `if __name__ == "__main__":`, since each worker imports the script.'
                ) from None
            raise InputError(f"cannot use the scheduler {brief(target)}: {brief(error, 300)}") from None
        if self._workers:  # Ctrl-C reaches the workers too, but it is this process that stops them
            client.run(_leave_ending_to_parent)
        return client

    def map(self, function: Callable[[Item], Value], items: Iterable[Item], in_order: bool = True) -> Iterator[Value]:
        """Lazily, and in order or as they finish. Dask runs a lost worker's tasks again, so `function` must be pure."""
        if self.client is None:
            yield from map(function, items)
            return
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        from verify.base.tasks import Task, pack, sent

        try:
            packed = pack(function)
        except Exception as error:  # whatever the user's objects raise
            raise InputError(
                f"the function cannot be sent to the workers: {brief(error, 300)}. Move the code that uses that object"
                " to a module, which each worker then imports"
            ) from None
        rest, pending = iter(items), self._pending
        finished: SimpleQueue[Future] = SimpleQueue()
        sent[key := os.urandom(16)] = function
        try:
            parcel = self.client.submit(partial(bytes, packed), pure=False) if len(packed) > LARGE_BYTES else packed
            # The first tasks bring their own, or they would all wait at the worker that has it.
            parcels = chain(repeat(packed, self.size), repeat(parcel))
            while True:
                for item in islice(rest, max(0, AHEAD * self.size - len(pending))):
                    # Packed together, so that Dask does not search a long list for its own keys and futures.
                    pending.append(self.client.submit(Task(key, item, bool(self._workers)), next(parcels), pure=False))
                    if not in_order:
                        pending[-1].add_done_callback(finished.put)
                if not pending:
                    return
                with giving_way():  # the workers may be threads of this process
                    pending.remove(future := pending[0] if in_order else finished.get())
                    value = future.result()
                yield value
        except KilledWorker:
            raise InputError(
                "the same task killed several workers in turn; it may crash Python or need more memory"
            ) from None
        except (CancelledError, OSError) as error:
            raise InputError(f"the connection to the scheduler was lost: {brief(error, 300)}") from None
        finally:
            sent[key] = id  # a task may yet start, though nobody wants its result


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """Until the block ends, since Dask cannot close a cluster that is half started. Its workers never see Ctrl-C."""
    is_ours = current_thread() is main_thread() and callable(signal.getsignal(signal.SIGINT))
    if not is_ours or not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # whose start would unblock the signal
    pressed: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # new threads and processes inherit it
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
        if pressed:
            signal.raise_signal(signal.SIGINT)


def _stop_workers(cluster: "LocalCluster") -> None:
    """Left to itself, a cluster would wait some seconds for tasks whose results nobody wants."""
    for nanny in list(cluster.workers.values()):
        with suppress(TimeoutError):
            cluster.sync(nanny.close, timeout=STOP_SECONDS)


def _leave_ending_to_parent() -> None:
    """Dask's own watch on the parent is a thread, which does not run during one long operation."""
    from multiprocessing import parent_process

    from verify.base.exiting import end_with_parent

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux" and (parent := parent_process()):
        end_with_parent(parent.sentinel)
