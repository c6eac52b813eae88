"""The command ends soon after Ctrl-C, whatever it is running."""

import os
import signal
import sys
import time
from threading import Thread

STATUS = 130
_GRACE_SECONDS = 0.7
_SHOW_CURSOR = b"\x1b[?25h\n"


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
