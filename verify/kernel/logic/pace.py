"""Where a long calculation may be stopped. The search sets a watch, and the checker sets none."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_watch: ContextVar[Callable[[], None] | None] = ContextVar("watch", default=None)


def tick() -> None:
    """Call this before each operation whose cost grows with the claim."""
    if watch := _watch.get():
        watch()


@contextmanager
def watched(watch: Callable[[], None]) -> Iterator[None]:
    """`watch` stops the calculation by raising an exception."""
    token = _watch.set(watch)
    try:
        yield
    finally:
        _watch.reset(token)
