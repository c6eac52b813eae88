"""A user's module is loaded between runs. Within one, its effects would be undone, and its own data would not."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec
from itertools import takewhile
from numbers import Number
from threading import get_ident
from traceback import walk_stack
from types import ModuleType
from typing import cast

from verify.base.errors import InputError
from verify.exact.formulas import Formula, judged_by, no_value

_DATA = (Number, Formula, str, tuple, list)
_Settings = dict[tuple[str, str | int], object]


def is_users_module(kind: type, module: str, path: object) -> bool:
    """One that is installed is a library's, unless it is in the package of the rule or of a base of the rule."""
    package = module.partition(".")[0]
    is_installed = "-packages" in str(path) and all(own.__module__.partition(".")[0] != package for own in kind.__mro__)
    return not (package == "verify" or package in sys.stdlib_module_names or is_installed)


def _inside(item: object) -> Mapping[object, object]:
    """Asked in a way that wakes no lazy module or proxy."""
    with suppress(AttributeError):
        inside = item if issubclass(type(item), dict) else object.__getattribute__(item, "__dict__")
        return dict(cast(Mapping[object, object], inside))
    return {}


def _settings(kind: type, with_script: bool) -> _Settings:
    """The data of the user's modules, and of the dicts and objects there."""
    spaces = [(str(space.get("__name__")), space) for space in map(_inside, list(sys.modules.values()))]
    return {
        (f"{module}.{name}", key if isinstance(key, str) else id(key)): own
        for module, space in spaces
        if (with_script or module != "__main__") and is_users_module(kind, module, space.get("__file__"))
        for name, holder in space.items()
        if not issubclass(type(holder), ModuleType)
        for key, own in [("", holder), *_inside(holder).items()]
        if not (isinstance(key, str) and key.startswith("__"))  # Python's own, as that which `copy` leaves on a class
        if issubclass(type(own), _DATA) or hasattr(type(own), "__array__")
    }


class _BrokenOff(BaseException):
    pass


class _Watch:
    """A finder that finds nothing, but breaks off a run that is about to load a module of the user's."""

    def __init__(self, kind: type) -> None:
        self._kind, self._thread = kind, get_ident()
        self.met: dict[str, Callable[[], None]] = {}  # and how to load each

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        if get_ident() != self._thread or name in self.met:
            return
        frames = (frame.f_code for frame, _ in walk_stack(sys._getframe(1)))
        calls = [code.co_name for code in takewhile(lambda code: code is not with_imports.__code__, frames)]
        # A mere search loads nothing, and a library that is half loaded must go on.
        is_loading = "_find_and_load_unlocked" in calls[:2] and "_load_unlocked" not in calls
        if is_loading and (spec := find_spec(name)) and is_users_module(self._kind, name, spec.origin):
            code = spec.loader.get_code(name) if isinstance(spec.loader, SourceFileLoader) else None
            reads = partial(_settings, self._kind, code is not None and "__main__" in code.co_names)
            self.met[name] = partial(_load, name, list(sys.path), reads, reads())
            raise _BrokenOff

    @contextmanager
    def watching(self) -> Iterator[None]:
        sys.meta_path = [self, *sys.meta_path]  # a new list, since another thread may be going through the old one
        try:
            yield
        finally:
            sys.meta_path = [own for own in sys.meta_path if own is not self]


def _load(name: str, path: list[str], reads: Callable[[], _Settings], in_run: _Settings) -> None:
    """On the path that the run had. One that fails is left to fail in the run, where the rule may expect that."""
    now = reads()
    for (place, key), own in in_run.items():
        # A new entry whose key is no text is a memo's.
        if now.get((place, key), None if isinstance(key, str) else own) is not own:
            raise InputError(
                f"it changes {place}, and then imports {name}. If that changes what {name} reads, pass it the values,"
                f" since a module is loaded only once. In any case, import {name} before the rule runs"
            )
    sys.path[:0] = added = [own for own in path if own not in sys.path]
    try:
        with judged_by(no_value):
            import_module(name)
    except (Exception, SystemExit) as error:
        if isinstance(error, InputError):  # a run would let it compare eps, and it would keep the result
            raise InputError(f"in {name}: {error}") from None
    finally:
        for own in added:
            with suppress(ValueError):  # the module has taken it off
                sys.path.remove(own)


def with_imports(kind: type, run: Callable[[], None]) -> None:
    """Starts the run again until it needs no further module. The rule may have caught what broke it off."""
    watch = _Watch(kind)
    while True:
        known = len(watch.met)
        try:
            with watch.watching():
                run()
        except (_BrokenOff, Exception):
            if len(watch.met) == known:
                raise
        if len(watch.met) == known:
            return
        name, *later = list(watch.met)[known:]
        for own in later:  # only a run that went astray asked for these
            del watch.met[own]
        watch.met[name]()
