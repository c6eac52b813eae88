"""Threads take turns, because python-flint and mpmath keep one precision for the whole process."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import RLock

turn = RLock()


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
