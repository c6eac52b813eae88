"""What the commands return: JSON keys as attributes, and a readable form."""

import json
from collections.abc import Mapping
from importlib import import_module
from typing import Any, ClassVar

from verify.base.threads import turn


class Result:
    view: ClassVar[str]  # the function under `verify.views` that lays the result out

    def __init__(self, answer: Mapping[str, object], *context: object) -> None:
        """The view is called with `answer` and then `context`."""
        self._answer, self._context = answer, context

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._answer:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        with turn:
            value = self.__dict__[name] = self._typed(self._answer[name], name)
        return value

    def _typed(self, item: object, key: str) -> object:
        """The attribute that stands for the JSON value under this key."""
        return item

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._answer})

    def to_json(self) -> dict[str, Any]:
        """What the command prints with --json, as a new dict."""
        answer: dict[str, Any] = json.loads(self.json_text())
        return answer

    def json_text(self) -> str:
        return json.dumps(self._answer, default=list)

    def __rich__(self) -> object:
        module, function = self.view.split(".")
        with turn:
            return getattr(import_module(f"verify.views.{module}"), function)(self._answer, *self._context)

    def __repr__(self) -> str:
        return str(import_module("verify.views.layout").as_text(self))

    def _repr_html_(self) -> str:
        return str(import_module("verify.views.layout").as_html(self))
