"""What every entry point shares: its guard, and the options that several commands take."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated

from verify.base.errors import InputError
from verify.base.files import Files, Place, keeping_apart
from verify.base.options import Option
from verify.base.threads import turn

Certificate = Annotated[Place | None, Option("Write the evidence, for `verify check`.", "FILE", in_cells=False)]
Plot = Annotated[Place | None, Option("Draw a picture: .pdf, .svg or .png.", "FILE", in_cells=False)]
LocalWorkers = Annotated[int | None, Option("Share the work among N local Dask workers.", "N", int, in_cells=False)]
Scheduler = Annotated[object, Option("Share the work on your own Dask cluster.", "ADDRESS", in_cells=False)]


@contextmanager
def call(files: Files | None = None) -> Iterator[None]:
    """Other threads wait, and no output replaces an input. A result goes on with the `files` of its own call."""
    with turn, keeping_apart(files or Files()):
        yield


def merged(*assignments: Mapping[str, object] | None) -> dict[str, object]:
    result: dict[str, object] = {}
    for name, value in (item for given in assignments for item in (given or {}).items()):
        if name in result and result[name] != value:
            raise InputError(f"{name} is given two values")
        result[name] = value
    return result
