"""Threads take turns, because python-flint and mpmath keep one precision for the whole process."""

import os
from threading import RLock

turn = RLock()


def _free_in_child() -> None:
    """A fork copies only its own thread, so another that held the turn would never give it back."""
    if turn.acquire(blocking=False):
        turn.release()
    else:
        turn._at_fork_reinit()  # type: ignore[attr-defined]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_free_in_child)
