"""The command ends soon after Ctrl-C, whatever it is running.

One operation of flint can hold the interpreter for seconds, and neither a handler nor a thread runs meanwhile. So the
command works in a child process, and its parent only waits.
"""

import os
import signal
import sys
from _thread import start_new_thread
from contextlib import suppress
from select import select
from typing import NoReturn

STATUS = 130
_HEARING_SECONDS, _GRACE_SECONDS = 0.05, 0.7
_SHOW_CURSOR = b"\x1b[?25h\n"


def _wait_for(child: int, its_signals: int) -> NoReturn:
    def on_ctrl_c(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGALRM, end_it)
        signal.setitimer(signal.ITIMER_REAL, _GRACE_SECONDS)
        # A terminal tells both processes, and `kill` only this one. A second Ctrl-C would cut the tidying short.
        heard = os.read(its_signals, 1 << 16) if select([its_signals], [], [], _HEARING_SECONDS)[0] else b""
        if signal.SIGINT not in heard:
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGINT)

    def end_it(*_: object) -> None:
        with suppress(ProcessLookupError):
            os.kill(child, signal.SIGKILL)  # solvers and workers end with it
            os.waitpid(child, 0)
        if os.isatty(2):
            os.write(2, _SHOW_CURSOR)  # which the display of progress hides
        os._exit(STATUS)

    signal.signal(signal.SIGINT, on_ctrl_c)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status < 0 and status != -signal.SIGINT:
        signal.raise_signal(-status)  # so that a shell says why
    os._exit(status if status >= 0 else 128 - status)


def end_with_parent(lifeline: int) -> None:
    """When the pipe closes, Linux ends this process with SIGIO, even within one operation. Elsewhere a thread must."""
    import fcntl  # which Windows lacks

    def watch() -> None:
        os.read(lifeline, 1)
        os._exit(STATUS)

    with suppress(OSError):
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    start_new_thread(watch, ())


def exit_soon_after_ctrl_c() -> None:
    """Returns in the child. Within a program that has threads, such as a notebook, it is not safe to make one."""
    report = sys.unraisablehook
    sys.unraisablehook = lambda lost: None if lost.exc_type is KeyboardInterrupt else report(lost)
    if os.name != "posix" or len(sys._current_frames()) > 1 or signal.getsignal(signal.SIGCHLD) != signal.SIG_DFL:
        return
    try:
        (its_signals, own_signals), (lifeline, held) = os.pipe(), os.pipe()
        child = os.fork()
    except OSError:  # the command can do without
        return
    if child:
        _wait_for(child, its_signals)
    os.close(held)
    os.set_blocking(own_signals, False)
    signal.set_wakeup_fd(own_signals, warn_on_full_buffer=False)
    end_with_parent(lifeline)
