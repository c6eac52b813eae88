"""Undoing what a user's class stores outside its instances, so that no run of it learns from an earlier one."""

import dis
import gc
import sys
import threading
from array import array
from collections import ChainMap, OrderedDict, UserDict, UserList, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, cached_property, lru_cache, partial, partialmethod, singledispatchmethod, wraps
from itertools import chain, islice, pairwise
from operator import is_
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import TYPE_CHECKING, cast
from weakref import WeakKeyDictionary, WeakSet, WeakValueDictionary

from verify.exact.formulas import Formula
from verify.kernel.rules.guard import holds_formula
from verify.kernel.rules.imports import is_users_module
from verify.kernel.rules.stores import Data, is_store, size_of

if TYPE_CHECKING:
    import numpy as np

_TUPLES_KEEP_HASHES = sys.version_info >= (3, 14)
_CACHE = type(cache(len))
_CONTAINERS: tuple[type, ...] = (OrderedDict, dict, set, list, deque)
_HOLDERS = (
    *_CONTAINERS,
    tuple,
    frozenset,
    property,
    staticmethod,
    classmethod,
    cached_property,
    partial,
    partialmethod,
    singledispatchmethod,
    MethodType,
    BuiltinMethodType,
    SimpleNamespace,
    ChainMap,
    UserDict,
    UserList,
    WeakKeyDictionary,
    WeakSet,
    WeakValueDictionary,
)
# By name, so that no library is imported for this.
_HOLDERS_OF_LIBRARIES = (
    "argparse.Namespace",
    "mpmath.matrix",
    "networkx.Graph",
    "numpy.vectorize",
    "pandas.api.extensions.ExtensionArray",
    "scipy.sparse.sparray",
    "scipy.sparse.spmatrix",
    "sortedcontainers.SortedList",
    "sortedcontainers.SortedSet",
    "sympy.MatrixBase",
    "sympy.polys.matrices.DomainMatrix",
)
_ABSENT = object()
_BY_TEXT = {"import_module", "__import__"}  # which may import any module


@lru_cache(1 << 16)  # every run asks again for all the code that a rule reaches, which may be a whole package
def _names(code: CodeType) -> Mapping[str, set[str]]:
    """Those that some code has: "all", "global", "imported", and "passed", which have no dot after them."""
    names: dict[str, set[str]] = {"all": set(), "global": set(), "imported": set(), "passed": set()}
    for step, after in pairwise(dis.get_instructions(code)):
        if step.opcode in dis.hasname:
            names["all"].add(step.argval)
            if step.opname.endswith("_GLOBAL"):
                names["global"].add(step.argval)
            if step.opname.startswith("IMPORT_"):
                names["imported"].add(step.argval)
            if not after.opname.endswith(("_ATTR", "_METHOD", "_FROM")):
                names["passed"].add(step.argval.partition(".")[0])
    inner = [_names(own) for own in code.co_consts if isinstance(own, CodeType)]
    return {use: found.union(*(own[use] for own in inner)) for use, found in names.items()}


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


def _put(space: dict[str, object], names: set[str], before: dict[str, object]) -> None:
    for name in (space.keys() & names) - before.keys():
        if not isinstance(space.get(name), ModuleType):  # Python would not import it again
            space.pop(name, None)
    space.update(before)


def _contents(base: type, holders: Sequence[object]) -> Iterator[object]:
    """By the methods of `base`, since those of a subclass, such as a Counter or a sparse array, may do anything."""
    is_dict = issubclass(base, dict)
    entries = chain.from_iterable(map(vars(base)["items" if is_dict else "__iter__"], holders))
    return chain.from_iterable(entries) if is_dict else entries


def _sizes(base: type, holders: Sequence[object]) -> list[int]:
    return list(map(vars(dict if base is OrderedDict else base)["__len__"], holders))


def _refill(base: type, holders: Sequence[object], sizes: list[int], contents: list[object]) -> None:
    if _sizes(base, holders) == sizes and all(map(is_, _contents(base, holders), contents)):
        return
    rest, methods, is_dict = iter(contents), vars(base), issubclass(base, dict)
    for holder, size in zip(holders, sizes, strict=True):
        before = list(islice(rest, 2 * size if is_dict else size))
        if list(map(id, _contents(base, [holder]))) != list(map(id, before)):
            methods["clear"](holder)
            if is_dict:
                for key, value in zip(before[::2], before[1::2], strict=True):
                    methods["__setitem__"](holder, key, value)
            else:
                methods["update" if base is set else "extend"](holder, before)


def _reset(kind: type, attributes: dict[str, object]) -> None:
    for name in vars(kind).keys() - attributes.keys():
        delattr(kind, name)
    for name, value in attributes.items():
        if vars(kind).get(name, _ABSENT) is not value:
            setattr(kind, name, value)


def _loaded(*names: str) -> tuple[type, ...]:
    found = (getattr(sys.modules.get(module), own, None) for module, own in (name.rsplit(".", 1) for name in names))
    return tuple(own for own in found if isinstance(own, type))


def _rewrite(item: "np.typing.NDArray[np.generic]", before: "np.typing.NDArray[np.generic]") -> None:
    if not item.flags.writeable:  # the rule has frozen it, and perhaps the array of which it is a view
        for own in (item.base, item):
            if isinstance(own, type(before)):
                own.flags.writeable = True
    if item.shape != before.shape:
        item.resize(before.shape, refcheck=False)
    item.view(type(before))[...] = before


def _in_slot(slot: MemberDescriptorType, item: object) -> object:
    try:
        return slot.__get__(item)
    except AttributeError:
        return _ABSENT


def _put_slots(slot: MemberDescriptorType, items: Sequence[object], values: list[object]) -> None:
    for item, value in zip(items, values, strict=True):
        if value is not _ABSENT:
            slot.__set__(item, value)
        elif _in_slot(slot, item) is not _ABSENT:
            slot.__delete__(item)


class _Snapshot:
    """Of all that the user's code names, directly or not. The variables of libraries are left alone."""

    def __init__(self, root: type, later: Callable[..., object], builtins: Mapping[str, object]) -> None:
        self._root = root
        self._later, self._builtins, self._is_users = later, builtins, cache(self._find_if_users)
        self._holders = (*_HOLDERS, *_loaded(*_HOLDERS_OF_LIBRARIES))
        self._arrays, self._frames = _loaded("numpy.ndarray"), _loaded("pandas.DataFrame", "pandas.Series")
        self._special = (
            _CACHE,
            CellType,
            FunctionType,
            MappingProxyType,
            ModuleType,
            type,
            array,
            bytearray,
            threading.local,
            *self._arrays,
            *self._frames,
        )
        self.classes: list[type] = []
        self._names: set[str] = set()
        self._passed = {""}  # the names that are used with no dot after them
        self._modules: dict[ModuleType, set[str]] = defaultdict(set)  # and the variables that hold each, or ""
        self._saved: dict[ModuleType, set[str]] = defaultdict(set)
        self._stores: list[tuple[object, object]] = []
        self._data = Data(self._is_followed, (*self._arrays, *self._frames, *_loaded("pandas.Index")))
        found: list[object] = [root]
        seen: dict[int, object] = {}
        # All of one class at once, since every run pays for a large table that the rule only reads.
        while found:
            kinds = set(filter(self._matters, set(map(type, found))))
            new: dict[type, dict[int, object]] = defaultdict(dict)
            for item in found:
                if type(item) in kinds and id(item) not in seen:
                    new[type(item)][id(item)] = item
            found = []
            for kind, own in new.items():
                if items := self._restorable(kind, list(own.values())):
                    seen.update(zip(map(id, items), items, strict=True))
                    found += [kind, *self._save_all(kind, items)]
            found += self._save_modules()

    def _matters(self, kind: type) -> bool:
        return self._is_followed(kind) or self._data.is_open(kind) or is_store(kind)

    def _restorable(self, kind: type, items: list[object]) -> list[object]:
        if self._is_followed(kind):
            return items
        data = self._data.among(kind, items)
        if not data and is_store(kind):
            self._stores += [(item, size_of(item)) for item in items]
        return data

    def written(self) -> str | None:
        """The class of a store that cannot be put back, and whose size has changed."""
        kinds = (type(store) for store, size in self._stores if size_of(store) != size)
        return next((f"{str(kind.__module__).partition('.')[0]}.{kind.__name__}" for kind in kinds), None)

    def _find_if_users(self, module: str | None) -> bool:
        return is_users_module(self._root, str(module), getattr(sys.modules.get(str(module)), "__file__", ""))

    def _is_followed(self, kind: type) -> bool:
        return issubclass(kind, (*self._special, *self._holders)) or self._is_users(kind.__module__)

    def _save_all(self, kind: type, items: Sequence[object]) -> Iterable[object]:
        """Arranges for the items to be put back, and gives what they hold."""
        if issubclass(kind, self._special):
            return chain.from_iterable(map(self._save, items))
        if base := next((own for own in _CONTAINERS if issubclass(kind, own)), None):
            self._save_contents(base, items)
        self._save_slots(kind, items)
        spaces = [getattr(item, "__dict__", None) for item in items] if kind.__dictoffset__ else []
        return spaces + gc.get_referents(*items)

    def _save_contents(self, base: type, holders: Sequence[object]) -> None:
        self._later(_refill, base, holders, _sizes(base, holders), list(_contents(base, holders)))

    def _save(self, item: object) -> Iterable[object]:
        if isinstance(item, _CACHE):
            item.cache_clear()
            self._later(item.cache_clear)
            return [item.__wrapped__]
        if isinstance(item, FunctionType):
            return self._save_function(item)
        if isinstance(item, MappingProxyType):  # its dict may be that of a class, which only setattr may change
            return item.values()
        if isinstance(item, self._arrays):
            return self._save_array(cast("np.typing.NDArray[np.generic]", item))
        if isinstance(item, self._frames):
            return self._save_frame(vars(item))
        if isinstance(item, CellType):
            with suppress(ValueError):  # it is empty
                self._later(setattr, item, "cell_contents", item.cell_contents)
                item.cell_contents = screened(item.cell_contents)
                return [item.cell_contents]
        elif isinstance(item, ModuleType):
            self._modules[item].add("")
        elif isinstance(item, threading.local):
            return [vars(item)]
        elif isinstance(item, array | bytearray):
            self._later(item.__setitem__, slice(None), item[:])
        elif isinstance(item, type) and self._is_users(item.__module__):
            self.classes.append(item)
            self._later(_reset, item, dict(vars(item)))
            _reset(item, {name: screened(own) for name, own in vars(item).items()})
            return [*vars(item).values(), *item.__bases__]
        return []

    def _save_array(self, item: "np.typing.NDArray[np.generic]") -> Iterable[object]:
        import numpy as np

        plain = np.asarray(item)  # a mask is among the attributes
        if plain.flags.writeable and not isinstance(item, np.memmap):  # a file is not ours to write
            self._later(_rewrite, item, plain.copy(order="K"))
        return [getattr(item, "__dict__", None), *(plain.ravel().tolist() if plain.dtype.hasobject else ())]

    def _save_frame(self, inside: dict[str, object]) -> Iterable[object]:
        """The run gets its own rows and columns over the same arrays, which the frame may share with others."""
        self._save_contents(dict, [inside])
        inside["_mgr"] = manager = inside["_mgr"].copy(deep=False)  # type: ignore[attr-defined]
        return [*inside.values(), *(block.values for block in manager.blocks)]

    def _save_slots(self, kind: type, items: Sequence[object]) -> None:
        for own in kind.__mro__:
            if "__slots__" in vars(own):
                for slot in (slot for slot in vars(own).values() if isinstance(slot, MemberDescriptorType)):
                    self._later(_put_slots, slot, items, [_in_slot(slot, item) for item in items])

    def _note_imports(self, names: Mapping[str, set[str]], package: object) -> None:
        """The modules that some code may import. A text is not taken to name a whole notebook."""
        # `from . import` has no name.
        parts = {part for name in names["imported"] for part in (name or str(package)).split(".")}
        by_text, script = names["all"] & _BY_TEXT, sys.modules.get("__main__")
        for name, module in list(sys.modules.items()) if parts or by_text else ():
            is_any, last = by_text and module is not script, name.rpartition(".")[2]
            if (is_any or last in parts) and self._is_users(name) and isinstance(module, ModuleType):
                self._modules[module].add("" if is_any else last)

    def _save_function(self, function: FunctionType) -> Iterator[object]:
        yield from vars(function).values()  # a library's wrapper keeps the user's functions there
        if not self._is_users((space := function.__globals__).get("__name__")):
            return
        yield from (function.__closure__, function.__defaults__, function.__kwdefaults__, vars(function))
        used = (names := _names(function.__code__))["global"]
        self._names |= names["all"]
        self._passed |= names["passed"]
        self._note_imports(names, space.get("__package__"))
        yield from self._save_variables(space, used | self._by_text(space) if "globals" in used else used)

    def _by_text(self, space: dict[str, object]) -> set[str]:
        """A name that is a text could be any."""
        self._passed |= (names := {name for name in list(space) if not name.startswith("__")})
        return names

    def _save_modules(self) -> Iterator[object]:
        """One function may pass a module to another, so the names of all count. Only such a one gets to `getattr`."""
        for module, variables in list(self._modules.items()):
            if self._is_users((space := vars(module)).get("__name__")):
                is_asked = self._names & {"getattr", "vars"} and variables & self._passed
                new = (self._names | self._by_text(space) if is_asked else self._names) - self._saved[module]
                self._saved[module] |= new
                yield from self._save_variables(space, new)

    def _save_variables(self, space: dict[str, object], names: set[str]) -> Iterator[object]:
        self._later(_put, space, names, before := {name: space[name] for name in space.keys() & names})
        for name in self._builtins.keys() & names:
            space.setdefault(name, self._builtins[name])
        for name, value in before.items():
            if isinstance(value, _CACHE):
                space[name] = screened(value)
            if isinstance(value, ModuleType):
                self._modules[value].add(name)
            yield None if isinstance(value, ModuleType) else value  # the search goes on either way


@contextmanager
def forgetting(kind: type, builtins: Mapping[str, object] = {}) -> Iterator[_Snapshot]:
    """After the block, containers, attributes and variables are as they were, and caches of functools are empty.

    Within it, the user's code finds `builtins` in place of Python's own.
    """
    with ExitStack() as undoing:
        yield _Snapshot(kind, undoing.callback, builtins)
