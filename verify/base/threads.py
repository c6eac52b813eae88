"""Threads take turns, because python-flint and mpmath keep one precision for the whole process."""

from threading import RLock

turn = RLock()
