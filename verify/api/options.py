"""The options that several commands take, and how to find those of one."""

import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, get_type_hints

from verify.base.errors import InputError, brief
from verify.base.files import Place
from verify.base.options import Option

Certificate = Annotated[Place | None, Option("Write the evidence, for `verify check`.", "FILE", in_cells=False)]
Plot = Annotated[Place | None, Option("Draw a picture: .pdf, .svg or .png.", "FILE", in_cells=False)]
LocalWorkers = Annotated[int | None, Option("Share the work among N local Dask workers.", "N", int, in_cells=False)]
Scheduler = Annotated[object, Option("Share the work on your own Dask cluster.", "ADDRESS", in_cells=False)]


def _plain(value: object) -> object:
    return value.tolist() if hasattr(value, "tolist") else value


def merged(*assignments: Mapping[str, object] | None) -> dict[str, object]:
    result: dict[str, object] = {}
    for given in assignments:
        if not isinstance(given, Mapping | None):
            raise InputError(f'with_ takes a dict such as {{"p": "1/2"}}, not {brief(repr(given))}')
        for key, value in (given or {}).items():
            if (name := str(key)) in result and _plain(result[name]) != _plain(value):
                raise InputError(f"{name} is given two values")
            result[name] = value
    return result


def options_of(declarer: Callable[..., object]) -> dict[str, Option]:
    """By keyword, for a function or a TypedDict."""
    keywords = inspect.signature(declarer).parameters if inspect.isfunction(declarer) else {}
    return {
        name: note._replace(default=keywords[name].default) if keywords else note
        for name, hint in get_type_hints(declarer, include_extras=True).items()
        for note in getattr(hint, "__metadata__", ())
    }
