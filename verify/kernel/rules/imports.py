"""A user's module is loaded between runs. Within one, its effects would be undone, and its own data would not."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import partial
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec
from itertools import takewhile
from threading import get_ident
from traceback import walk_stack
from types import ModuleType

from verify.base.errors import InputError
from verify.exact.formulas import Formula, judged_by, no_value


def is_users_module(kind: type, module: str, path: object) -> bool:
    """One that is installed is a library's, unless it is in the package of the rule or of a base of the rule."""
    package = module.partition(".")[0]
    is_installed = "-packages" in str(path) and all(own.__module__.partition(".")[0] != package for own in kind.__mro__)
    return not (package == "verify" or package in sys.stdlib_module_names or is_installed)


def _settings(kind: type, names: Sequence[str]) -> list[object]:
    """The plain values that the user's modules have by these names, or in the dicts and objects so named."""
    spaces = {name: getattr(own, "__dict__", {}) for name, own in list(sys.modules.items())}
    users = [space for name, space in spaces.items() if is_users_module(kind, name, space.get("__file__"))]
    found = [space[name] for space in users for name in names if name in space]
    holders = [own if isinstance(own, dict) else getattr(own, "__dict__", {}) for own in found]
    found += [
        value
        for own, holder in zip(found, holders, strict=True)
        if type(own) is not ModuleType
        for value in holder.values()
    ]
    return [own for own in found if isinstance(own, int | float | str | Fraction | Formula)]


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
            reads = partial(_settings, self._kind, code.co_names if code else ())
            self.met[name] = partial(_load, name, list(sys.path), reads, reads())
            raise _BrokenOff

    @contextmanager
    def watching(self) -> Iterator[None]:
        sys.meta_path = [self, *sys.meta_path]  # a new list, since another thread may be going through the old one
        try:
            yield
        finally:
            sys.meta_path = [own for own in sys.meta_path if own is not self]


def _load(name: str, path: list[str], reads: Callable[[], list[object]], in_run: list[object]) -> None:
    """On the path that the run had. One that fails is left to fail in the run, where the rule may expect that."""
    if list(map(id, reads())) != list(map(id, in_run)):
        raise InputError(
            f"it changes what {name} reads, and then imports it. A module is loaded only once, so import it at the top"
            " and pass it the values"
        )
    sys.path[:0] = added = [own for own in path if own not in sys.path]
    try:
        with suppress(Exception, SystemExit), judged_by(no_value):
            import_module(name)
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
