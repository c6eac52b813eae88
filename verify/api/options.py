"""The options that several commands take."""

from collections.abc import Mapping
from typing import Annotated

from verify.base.errors import InputError
from verify.base.files import Place
from verify.base.options import Option

Certificate = Annotated[Place | None, Option("Write the evidence, for `verify check`.", "FILE", in_cells=False)]
Plot = Annotated[Place | None, Option("Draw a picture: .pdf, .svg or .png.", "FILE", in_cells=False)]
LocalWorkers = Annotated[int | None, Option("Share the work among N local Dask workers.", "N", int, in_cells=False)]
Scheduler = Annotated[object, Option("Share the work on your own Dask cluster.", "ADDRESS", in_cells=False)]


def merged(*assignments: Mapping[str, object] | None) -> dict[str, object]:
    result: dict[str, object] = {}
    for name, value in (item for given in assignments for item in (given or {}).items()):
        if name in result and result[name] != value:
            raise InputError(f"{name} is given two values")
        result[name] = value
    return result
