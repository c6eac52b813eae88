"""Undoing what a user's class stores outside its instances, so that no run of it learns from an earlier one."""

import dis
import gc
import sys
from collections import ChainMap, UserDict, UserList, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, cached_property, lru_cache, partial, wraps
from types import CellType, CodeType, FunctionType, MemberDescriptorType, MethodType, ModuleType, SimpleNamespace
from typing import TYPE_CHECKING, cast

from verify.exact.formulas import Formula
from verify.kernel.rules.guard import holds_formula

if TYPE_CHECKING:
    import numpy as np

_TUPLES_KEEP_HASHES = sys.version_info >= (3, 14)
_CACHE = type(cache(len))
_HOLDERS = (
    tuple,
    frozenset,
    property,
    staticmethod,
    classmethod,
    cached_property,
    partial,
    MethodType,
    SimpleNamespace,
    ChainMap,
    UserDict,
    UserList,
)
# By name, so that no library is imported for this.
_HOLDERS_OF_LIBRARIES = ("argparse.Namespace", "networkx.Graph", "scipy.sparse.sparray", "scipy.sparse.spmatrix")
_ABSENT = object()

_Container = dict[object, object] | set[object] | list[object] | deque[object]


@lru_cache(1 << 10)
def _names(code: CodeType) -> tuple[frozenset[str], frozenset[str]]:
    """The global names in some code, and all its names."""
    inner = [_names(own) for own in code.co_consts if isinstance(own, CodeType)]
    used = frozenset(step.argval for step in dis.get_instructions(code) if step.opname.endswith("_GLOBAL"))
    return used.union(*(own for own, _ in inner)), frozenset(code.co_names).union(*(own for _, own in inner))


def screened(item: object) -> object:
    """A cache behind a function of ours, which may take formulas as keys: a miss there only costs time."""
    if isinstance(item, staticmethod | classmethod) and isinstance(item.__func__, _CACHE):
        return type(item)(screened(item.__func__))  # type: ignore[arg-type]
    if not isinstance(item, _CACHE):
        return item

    @wraps(item)
    def screen(*args: object, **named: object) -> object:
        holders = (own for own in (*args, *named.values()) if not isinstance(own, Formula))
        is_unsafe = _TUPLES_KEEP_HASHES and any(map(holds_formula, holders))
        return (item.__wrapped__ if is_unsafe else item)(*args, **named)

    vars(screen).update(cache_info=item.cache_info, cache_clear=item.cache_clear)
    return screen


def _put(space: dict[str, object], name: str, value: object) -> None:
    if value is not _ABSENT:
        space[name] = value
    elif not isinstance(space.get(name), ModuleType):  # Python would not import it again
        space.pop(name, None)


def _all_in(space: dict[str, object]) -> list[tuple[dict[str, object], str]]:
    return [(space, name) for name in space if not name.startswith("__")]


def _contents(holder: _Container) -> list[object]:
    return [*holder, *holder.values()] if isinstance(holder, dict) else list(holder)


def _refill(holder: _Container, before: list[object]) -> None:
    if list(map(id, _contents(holder))) == list(map(id, before)):
        return
    holder.clear()
    if isinstance(holder, dict):
        holder |= dict(zip(before, before[len(before) // 2 :], strict=False))
    elif isinstance(holder, set):
        holder.update(before)
    else:
        holder.extend(before)


def _reset(kind: type, attributes: dict[str, object]) -> None:
    for name in vars(kind).keys() - attributes.keys():
        delattr(kind, name)
    for name, value in attributes.items():
        if vars(kind).get(name, _ABSENT) is not value:
            setattr(kind, name, value)


def _loaded(*names: str) -> tuple[type, ...]:
    found = (getattr(sys.modules.get(module), own, None) for module, own in (name.rsplit(".", 1) for name in names))
    return tuple(own for own in found if isinstance(own, type))


def _rewrite(array: "np.typing.NDArray[np.generic]", before: "np.typing.NDArray[np.generic]") -> None:
    if array.tobytes() != before.tobytes() and array.flags.writeable:
        array[...] = before


def _empty(slot: MemberDescriptorType, item: object) -> None:
    with suppress(AttributeError):
        slot.__delete__(item)


class _Snapshot:
    """Of all that the user's code names, directly or not. The insides of libraries are left alone."""

    def __init__(self, root: type, later: Callable[..., object], builtins: Mapping[str, object]) -> None:
        self._packages = {kind.__module__.partition(".")[0] for kind in root.__mro__}
        self._later, self._builtins, self._is_users = later, builtins, cache(self._find_if_users)
        self._holders = (*_HOLDERS, *_loaded(*_HOLDERS_OF_LIBRARIES))
        self._arrays, self._frames = _loaded("numpy.ndarray"), _loaded("pandas.DataFrame", "pandas.Series")
        found: list[object] = [root]
        seen = {id(root)}
        for item in found:  # which grows
            for other in self._save(item):
                if type(other) not in (int, str, float) and id(other) not in seen:
                    seen.add(id(other))
                    found.append(other)

    def _find_if_users(self, module: str | None) -> bool:
        package, path = str(module).partition(".")[0], str(getattr(sys.modules.get(str(module)), "__file__", ""))
        is_installed = "-packages" in path and package not in self._packages
        return not (package == "verify" or package in sys.stdlib_module_names or is_installed)

    def _save(self, item: object) -> Iterator[object]:
        """Arranges for the item to be put back, and gives what it holds."""
        if isinstance(item, dict | set | list | deque):
            self._later(_refill, item, _contents(item))
        elif isinstance(item, _CACHE):
            item.cache_clear()
            self._later(item.cache_clear)
            yield item.__wrapped__
            return
        elif isinstance(item, CellType):
            with suppress(ValueError):  # it is empty
                self._later(setattr, item, "cell_contents", item.cell_contents)
                item.cell_contents = screened(item.cell_contents)
        elif isinstance(item, FunctionType):
            yield from self._save_function(item)
            return
        elif isinstance(item, type) and self._is_users(item.__module__):
            self._later(_reset, item, dict(vars(item)))
            _reset(item, {name: screened(own) for name, own in vars(item).items()})
            yield from (*vars(item).values(), *item.__bases__)
            return
        elif isinstance(item, self._arrays):
            array = cast("np.typing.NDArray[np.generic]", item)
            self._later(_rewrite, array, array.copy())
            yield from array.flat if array.dtype == object else ()
        elif isinstance(item, self._frames):
            self._later(item.__setstate__, item.copy().__getstate__())  # type: ignore[attr-defined]
            return
        elif not isinstance(item, self._holders) and not self._is_users(type(item).__module__):
            return
        self._save_slots(item)
        yield getattr(item, "__dict__", None)
        yield from gc.get_referents(item)

    def _save_slots(self, item: object) -> None:
        for kind in filter(lambda own: self._is_users(own.__module__), type(item).__mro__):
            for slot in vars(kind).values():
                if isinstance(slot, MemberDescriptorType) and "__slots__" in vars(kind):
                    try:
                        self._later(slot.__set__, item, slot.__get__(item))
                    except AttributeError:
                        self._later(_empty, slot, item)

    def _save_function(self, function: FunctionType) -> Iterator[object]:
        yield getattr(function, "__wrapped__", None)
        if not self._is_users(function.__globals__.get("__name__")):
            return
        yield from (function.__closure__, function.__defaults__, function.__kwdefaults__, vars(function))
        used, names = _names(function.__code__)
        # A name that is looked up as a text could be any.
        places = [(function.__globals__, name) for name in used]
        places += _all_in(function.__globals__) if "globals" in used else []
        for space, name in places:  # which grows
            self._later(_put, space, name, value := space.get(name, _ABSENT))
            if isinstance(value, _CACHE):
                space[name] = screened(value)
            if name in self._builtins:
                space.setdefault(name, self._builtins[name])
            if isinstance(value, ModuleType) and self._is_users(value.__name__):
                inside = vars(value)
                if not any(inside is known for known, _ in places):
                    places += _all_in(inside) if used & {"getattr", "vars"} else []
                    places += [(inside, own) for own in names]
            yield value


@contextmanager
def forgetting(kind: type, builtins: Mapping[str, object] = {}) -> Iterator[None]:
    """After the block, containers, attributes and variables are as they were, and caches of functools are empty.

    Within it, the user's code finds `builtins` in place of Python's own.
    """
    with ExitStack() as undoing:
        _Snapshot(kind, undoing.callback, builtins)
        yield
