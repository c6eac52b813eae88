"""Which objects of libraries keep all that they hold in attributes, and how to see that one of the others has grown."""

import gc
import sys
from collections.abc import Callable, Sequence
from functools import cache
from types import BuiltinMethodType, FunctionType, ModuleType, NoneType

_NOT_ENTERED = (type, ModuleType, FunctionType, BuiltinMethodType, NoneType)
_CHANGING: tuple[object, ...] = (None, object.__hash__)  # the hashes of what may change
_IS_ON_HEAP, _IS_IMMUTABLE = 1 << 9, 1 << 8


def _is_in_python(kind: type) -> bool:
    """A compiled class may keep what no attribute shows."""
    is_compiled = isinstance(vars(kind).get("__new__"), BuiltinMethodType)
    return kind.__flags__ & (_IS_ON_HEAP | _IS_IMMUTABLE) == _IS_ON_HEAP and not is_compiled


def _is_constant(kind: type) -> bool:
    return kind is object or kind.__hash__ not in _CHANGING


def _is_open(kind: type) -> bool:
    """With `__del__` it holds more than data, and so may those of Python's own that are not listed, such as loggers."""
    package = str(kind.__module__).partition(".")[0]
    if package == "verify" or package in sys.stdlib_module_names or hasattr(kind, "__del__"):
        return False
    return not _is_constant(kind) and all(map(_is_in_python, kind.__mro__[:-1]))


class Data:
    """The containers of libraries that can be put back whole. Half of one with a file or a lock must not be."""

    def __init__(self, is_followed: Callable[[type], bool], whole: tuple[type, ...]) -> None:
        self._is_followed, self._whole = is_followed, (*_NOT_ENTERED, *whole)
        self.is_open: Callable[[type], bool] = cache(_is_open)
        self._known: dict[int, object] = {}

    def among(self, kind: type, items: Sequence[object]) -> list[object]:
        """Such containers and their parts. Any other object, such as a registry, may be the library's own."""
        if any(hasattr(kind, name) for name in ("__getitem__", "__contains__", "__iter__")):
            self._look_into(items)
        return [item for item in items if id(item) in self._known]

    def _look_into(self, items: Sequence[object]) -> None:
        seen: dict[int, object] = {}
        while kinds := {own for own in set(map(type, items)) if not issubclass(own, self._whole)}:
            entered = {own for own in kinds if self._is_followed(own) or self.is_open(own)}
            if not all(map(_is_constant, kinds - entered)):
                return
            new = {id(own): own for own in items if type(own) in entered}
            new = {key: own for key, own in new.items() if key not in seen and key not in self._known}
            seen |= new
            items = gc.get_referents(*new.values())
        self._known |= seen


def is_store(kind: type) -> bool:
    """A mapping or a set, of any make, or a database of sqlite3."""
    has_entries = hasattr(kind, "__len__") and (hasattr(kind, "setdefault") or hasattr(kind, "add"))
    return kind.__module__ == "sqlite3" or (has_entries and hasattr(kind, "clear"))


def size_of(store: object) -> object:
    try:
        if type(store).__module__ == "sqlite3":
            return getattr(getattr(store, "connection", store), "total_changes", None)
        return len(store)  # type: ignore[arg-type]
    except Exception:  # it is closed, say, which matters only if the rule uses it
        return None
