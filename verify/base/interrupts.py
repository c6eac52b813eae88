"""Ctrl-C never becomes a result, though a bare `except`, a finaliser or numba's compiler may swallow or convert it."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread, current_thread, main_thread

STATUS = 130
_GRACE_SECONDS = 0.7
_SHOW_CURSOR = b"\x1b[?25h\n"

_was_pressed = False


def _note(*_: object) -> None:
    global _was_pressed
    _was_pressed = True
    raise KeyboardInterrupt


def heed() -> None:
    """Raise again a Ctrl-C that came within `interruptible`."""
    if _was_pressed and current_thread() is main_thread():
        raise KeyboardInterrupt from None


@contextmanager
def interruptible() -> Iterator[None]:
    """After Ctrl-C the block ends in KeyboardInterrupt, whatever it did. A program's own handler is left alone."""
    global _was_pressed
    is_ours = current_thread() is main_thread() and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    try:
        if is_ours:
            signal.signal(signal.SIGINT, _note)
        yield
    finally:
        try:
            if not isinstance(sys.exception(), KeyboardInterrupt):
                heed()
        finally:
            if is_ours:
                if signal.getsignal(signal.SIGINT) is _note:
                    signal.signal(signal.SIGINT, signal.default_int_handler)
                _was_pressed = False


def _exit_after_ctrl_c(signals: int) -> None:
    while (number := os.read(signals, 1)) and number[0] != signal.SIGINT:
        pass
    if number:
        time.sleep(_GRACE_SECONDS)
        if os.isatty(2):
            os.write(2, _SHOW_CURSOR)  # which the display of progress hides
        os._exit(STATUS)  # solvers and workers end with their parent


def exit_soon_after_ctrl_c() -> None:
    """For a whole process: even from compiled code, or from code that goes on, if it has not ended in order by then."""
    report = sys.unraisablehook
    sys.unraisablehook = lambda lost: None if lost.exc_type is KeyboardInterrupt else report(lost)
    if os.name == "posix":
        reading, writing = os.pipe()
        os.set_blocking(writing, False)
        signal.set_wakeup_fd(writing, warn_on_full_buffer=False)
        Thread(target=_exit_after_ctrl_c, args=[reading], daemon=True).start()
