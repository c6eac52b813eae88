"""Keys for the states of a user's rule, which are equal just where the states' values are."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import fields, is_dataclass

from verify.exact.formulas import Formula
from verify.kernel.rules.guard import holds_formula
from verify.kernel.rules.texts import freely


def _compares_fields(part: object) -> bool:
    """Whether a dataclass has the `==` that Python wrote for it."""
    code = getattr(type(part).__eq__, "__code__", None)
    return code is not None and code.co_filename == "<string>"


def _form(part: object) -> str:
    with freely():
        return repr(part.__getstate__())


class _Place:
    """Numbers the different values that have stood in one place of the states."""

    def __init__(self) -> None:
        self._plain: dict[Hashable, int] = {}
        self._by_form: dict[Hashable, list[tuple[object, int]]] = defaultdict(list)
        self._all: list[object] = []
        self._with_formulas: list[tuple[object, int]] = []

    def number(self, part: Hashable) -> int:
        if not isinstance(part, Formula) and not holds_formula(part):
            if part not in self._plain:
                self._plain[part] = self._find(part, self._with_formulas)
            return self._plain[part]
        alike = self._by_form[part if isinstance(part, Formula) else _form(part)]
        for other, number in alike:
            if other is part or other == part:
                return number
        count = len(self._all)
        alike.append((part, number := self._find(part, zip(self._all, range(count), strict=False))))
        if number == count:
            self._with_formulas.append((part, number))
        return number

    def _find(self, part: object, candidates: Iterable[tuple[object, int]]) -> int:
        for other, number in candidates:
            with suppress(AttributeError):  # a user's __eq__ may expect its own class, as a dict lets it
                if other == part:
                    return number
        self._all.append(part)
        return len(self._all) - 1


class States:
    """`key` is the same for states of the same value, which may be written with other formulas."""

    def __init__(self) -> None:
        self._places: dict[tuple[int, ...], _Place] = defaultdict(_Place)

    def key(self, part: Hashable, place: tuple[int, ...] = ()) -> Hashable:
        if isinstance(part, tuple):
            return tuple([self.key(own, (*place, k)) for k, own in enumerate(part)])
        if isinstance(part, Formula) and "eps" in part.symbols:
            return frozenset([part])
        if is_dataclass(part) and _compares_fields(part):
            compared = tuple(getattr(part, own.name) for own in fields(part) if own.compare)
            if all(type(own).__hash__ is not None for own in compared):  # a hash of its own may allow a list
                return id(type(part)), self.key(compared, place)
        return self._places[place].number(part)
