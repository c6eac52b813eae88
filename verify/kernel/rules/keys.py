"""Where a formula would not act as a plain number in a user's rule: as a key, and as a divisor or a base."""

import math
import sys
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from types import FrameType

from verify.base.errors import InputError, brief
from verify.exact import evaluation, formulas
from verify.exact.balls import rational, to_fraction
from verify.exact.formulas import Formula, Number, Operand, Value

# A rational in disguise, as log(8)/log(2) is, is recognised up to a denominator of so many bits.
_DISGUISED_BITS = 512


def is_users(frame: FrameType) -> bool:
    return not frame.f_globals.get("__name__", "").startswith("verify.")


def line_of(frame: FrameType) -> str:
    """Or of its caller, where it is inside Python's own library."""
    while frame.f_globals.get("__name__", "").partition(".")[0] in sys.stdlib_module_names and frame.f_back:
        frame = frame.f_back
    return f" at {Path(frame.f_code.co_filename).name}, line {frame.f_lineno}"


def _hash_of_value(number: Formula) -> int:
    """The same for equal numbers, however they are written."""
    whole = math.floor(number)
    rest = number - whole
    near = to_fraction(rational(rest.accurate(3 * _DISGUISED_BITS))) if isinstance(rest, Formula) else rest
    near = near.limit_denominator(1 << _DISGUISED_BITS)
    return hash(whole + near if rest == near else math.floor(number * 2**32))


class _Guard(formulas.Guard):
    """A set or dict compares nothing whose hash differs, so no case would be split off where a symbol meets a key."""

    def __init__(self) -> None:
        self.refusal: InputError | None = None
        self._hashes: dict[Formula, int] = {}

    def hash(self, formula: Formula) -> int | None:
        frame = sys._getframe(1)
        while frame.f_code.co_name == "__hash__" and frame.f_back:
            frame = frame.f_back
        if not is_users(frame):
            return None
        if formula.symbols:
            self.refusal = InputError(
                f"{brief(formula)} is used in a set or as the key of a dict{line_of(frame)}, which cannot tell where"
                " it equals another key. Use a list or ==, as in u in [1, 2], and for a memo functools.cache"
            )
            raise self.refusal
        if formula not in self._hashes:
            self._hashes[formula] = _hash_of_value(formula)
        return self._hashes[formula]

    def power(self, base: Operand, exponent: Number) -> Value:
        """With the cases of its domain, so that u/u has no value at 0, and u**k is 0 there."""
        if isinstance(base, Formula) and "eps" not in base.symbols and is_users(sys._getframe(3)):
            return evaluation.apply("^", [base, Fraction(exponent) if isinstance(exponent, int) else exponent])
        return formulas.power(base, exponent)


@contextmanager
def guarded() -> Iterator[None]:
    token = formulas.guard.set(watching := _Guard())
    try:
        yield
    finally:
        formulas.guard.reset(token)
    if watching.refusal:  # the user's code has caught it
        raise watching.refusal


class States:
    """`first` gives the first state that was met with the same value, which may be written with other formulas."""

    def __init__(self) -> None:
        self._states: dict[Hashable, Hashable] = {}
        self._numbers: dict[tuple[int, ...], list[object]] = defaultdict(list)
        self.first, self._key = cache(self._first), cache(self._find_key)

    def _first(self, state: Hashable) -> Hashable:
        return self._states.setdefault(self._key(state, ()), state)

    def _find_key(self, part: Hashable, place: tuple[int, ...]) -> Hashable:
        """With each number as its position among the different ones that have stood in its place."""
        if isinstance(part, tuple):
            return tuple(self._key(own, (*place, k)) for k, own in enumerate(part))
        if is_dataclass(part):
            return id(type(part)), self._key(
                tuple(getattr(part, own.name) for own in fields(part) if own.compare), place
            )
        if not isinstance(part, Formula | Fraction | int) or (isinstance(part, Formula) and "eps" in part.symbols):
            return frozenset([part])
        if part not in (known := self._numbers[place]):
            known.append(part)
        return known.index(part)
