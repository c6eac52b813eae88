"""Where the command starts. It imports next to nothing before it is ready for Ctrl-C."""

import os
import signal
import sys


def main() -> None:
    if is_heeded := (usual := signal.getsignal(signal.SIGINT)) is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda *_: os._exit(128 + signal.SIGINT))  # there is nothing to tidy yet
    from verify.base.exiting import STATUS, exit_soon_after_ctrl_c

    if is_heeded:
        exit_soon_after_ctrl_c()
    from verify import cli
    from verify.base.interrupts import interruptible

    try:
        signal.signal(signal.SIGINT, usual)
        with interruptible():
            cli.main()
    except KeyboardInterrupt:
        sys.exit(STATUS)


if __name__ == "__main__":
    main()
