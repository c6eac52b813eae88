"""What the commands return: JSON keys as attributes, with exact values, and a readable form."""

import json
from collections.abc import Mapping
from functools import cached_property
from importlib import import_module
from typing import Any, ClassVar

from verify.api.calls import call
from verify.base.errors import InputError
from verify.base.files import Place, files_in_use, write_json
from verify.exact.values import for_users

# The JSON keys under which a string is an exact value.
_EXACT = {"payoffs", "welfare", "instability", "potential", "resistance", "gap", "value", "low", "high", "at", "values"}
_POINTS = {"limit", "start"}
_EXACT |= {
    "share",
    "undecided",
    "no_limit",
    "confidence",
    "epsilon",
    "mass",
    "limits",
    "radius",
    "coradius",
    "wait_order",
    *_POINTS,
}


# Any stands only where users read JSON through attributes or keys, whose types vary with the question.
class Record(dict[str, Any]):
    """A JSON object whose keys are attributes too. `from`, a Python keyword, is `from_`."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self["from" if name == "from_" else name]
        except KeyError:
            raise AttributeError(name) from None


def _typed(item: object, key: str) -> object:
    if isinstance(item, dict):
        if key == "vary":  # what varies in a table stays text, even under a name such as "epsilon"
            return Record(item)
        return Record({name: _typed(value, "value" if key == "example" else name) for name, value in item.items()})
    if isinstance(item, list):
        return (tuple if key in _POINTS else list)(_typed(value, key) for value in item)
    return for_users(item) if key in _EXACT and isinstance(item, str) else item


class Result:
    view: ClassVar[str]  # the function under `verify.views` that lays the result out

    def __init__(self, answer: Mapping[str, object], *context: object) -> None:
        """The view is called with `answer` and then `context`."""
        self._answer, self._context = answer, context
        self._files = files_in_use()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._answer:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        with call():
            value = self.__dict__[name] = _typed(self._answer[name], name)
        return value

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._answer})

    def to_json(self) -> dict[str, Any]:
        """What the command prints with --json, as a new dict."""
        answer: dict[str, Any] = json.loads(self.json_text())
        return answer

    def json_text(self) -> str:
        return json.dumps(self._answer)

    def __rich__(self) -> object:
        module, function = self.view.split(".")
        with call():
            return getattr(import_module(f"verify.views.{module}"), function)(self._answer, *self._context)

    def __repr__(self) -> str:
        return str(import_module("verify.views.layout").as_text(self))

    def _repr_html_(self) -> str:
        return str(import_module("verify.views.layout").as_html(self))


class Certified(Result):
    """A result that `verify.check` can confirm."""

    def _certify(self) -> Mapping[str, object] | None:
        raise NotImplementedError

    @cached_property
    def certificate(self) -> Any:
        """None if the answer is not proved."""
        with call():
            return self._certify()

    def save_certificate(self, path: Place) -> None:
        if self.certificate is None:
            raise InputError(f"the answer is {self.status}, so it has no certificate, and {path} was not written")
        with call(self._files):
            write_json(path, self.certificate)
