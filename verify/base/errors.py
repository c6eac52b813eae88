"""The two ways to say no: to an input, and to a certificate."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

stops: ContextVar[list["Stop"] | None] = ContextVar("stops", default=None)


class Stop(Exception):
    """Ends a computation. While a user's code runs, each is listed in `stops`, since that code could catch it."""

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        if (listed := stops.get()) is not None:
            listed.append(self)


class InputError(Stop, ValueError):
    """The input is refused. The message names the cause and the place."""


class LimitError(InputError):
    """The input is well formed, but past one of the limits in docs/performance.md."""


class Rejected(Exception):
    """A certificate does not prove its claim."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put `place` in front of any refusal raised inside the block."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise


def brief(value: object, width: int = 60) -> str:
    """`value` as text that is short enough for a message. What may be too long to spell has an `abridged` text."""
    text = str(getattr(value, "abridged", value))
    return text if len(text) <= width else f"{text[: width - 13]}...{text[-10:]}"
