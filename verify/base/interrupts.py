"""Ctrl-C never becomes a result, though a bare `except`, a finaliser or numba's compiler may swallow or convert it."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from threading import current_thread, main_thread
from types import FrameType

_GENERATOR = 0x20  # among the flags of code

_was_pressed = False
_owner: FrameType | None = None  # which runs the outermost block


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _note(_: int, interrupted: FrameType | None) -> None:
    """The first Ctrl-C waits for the end of an import within the block, since a half-imported library stays broken."""
    global _was_pressed
    may_wait, _was_pressed = not (_was_pressed or sys.getprofile()), True
    within = takewhile(lambda frame: frame is not _owner, _stack(interrupted))
    imports = [frame for frame in within if frame.f_code.co_name == "_find_and_load"]
    if not (may_wait and imports):
        raise KeyboardInterrupt
    sys.setprofile(lambda frame, event, _: heed() if event == "return" and frame is imports[-1] else None)


def heed() -> None:
    """Raise again a Ctrl-C that came within `interruptible`."""
    if _was_pressed and current_thread() is main_thread():
        raise KeyboardInterrupt from None


@contextmanager
def interruptible() -> Iterator[None]:
    """After Ctrl-C the block ends in KeyboardInterrupt, whatever it did. A program's own handler is left alone."""
    global _owner
    is_ours = False
    if current_thread() is main_thread():
        if _was_pressed and _owner not in list(_stack(sys._getframe())):
            _release()  # Ctrl-C came just as an earlier block was ending
        is_ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    try:
        if is_ours:
            callers = (frame for frame in _stack(sys._getframe()) if not frame.f_code.co_flags & _GENERATOR)
            _owner = next(frame for frame in callers if frame.f_code.co_name != "__enter__")
            signal.signal(signal.SIGINT, _note)
        yield
    finally:
        try:
            if not isinstance(sys.exception(), KeyboardInterrupt | GeneratorExit):
                heed()
        finally:
            if is_ours:
                _release()


def _release() -> None:
    global _was_pressed, _owner
    if signal.getsignal(signal.SIGINT) is _note:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    _was_pressed, _owner = False, None
