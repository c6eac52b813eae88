"""Where a formula would not act as a number in a user's rule: as a key, a divisor or a base, by its type or text."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import partial
from threading import get_ident
from traceback import walk_tb
from types import FrameType, GenericAlias

from verify.base.errors import InputError, Stop, brief, stops
from verify.exact import formulas, operations
from verify.exact.balls import rational, to_fraction
from verify.exact.formulas import Formula, Number, Operand, Value
from verify.kernel.rules import callers, mimicry
from verify.kernel.rules.callers import is_rules, is_users, line_of, refuse_form
from verify.kernel.rules.texts import Texts, as_one_term

# A rational in disguise, as log(8)/log(2) is, is recognised up to a denominator of so many bits.
_DISGUISED_BITS = 512
_POWERS = ("__truediv__", "__rtruediv__", "__pow__", "operate")
_FORMULA_MODULES = (formulas.__name__, mimicry.__name__, callers.__name__, __name__)


def _hash_of_value(number: Formula) -> int:
    """The same for equal numbers, however they are written."""
    whole = math.floor(number)
    rest = number - whole
    near = to_fraction(rational(rest.accurate(3 * _DISGUISED_BITS))) if isinstance(rest, Formula) else rest
    near = near.limit_denominator(1 << _DISGUISED_BITS)
    return hash(whole + near if rest == near else math.floor(number * 2**32))


class _FormulaMet(Exception):
    pass


def holds_formula(item: object) -> bool:
    """Its hash is broken off at the first. From Python 3.14 a tuple would keep it, and so get past the guard."""
    try:
        hash(item)
    except _FormulaMet:
        return True
    return False


class _AskingType(partial[object]):
    """Python's `type` is a class as well as a function."""

    def __instancecheck__(self, item: object) -> bool:
        return isinstance(item, type)

    def __getitem__(self, item: object) -> object:
        return GenericAlias(type, item)


class _Guard(formulas.Guard):
    """A set or dict compares nothing whose hash differs, so no case would be split off where a symbol meets a key."""

    def __init__(self) -> None:
        self._hashes: dict[Formula, int] = {}
        self.thread, self.texts = get_ident(), Texts()
        # To stand for Python's own in the user's code.
        asking = {own.__name__: partial(self._ask, own) for own in (isinstance, hasattr, getattr)}
        self.builtins = {**asking, "type": _AskingType(self._ask, type), "print": self.texts.print}

    def _ask(self, builtin: Callable[..., object], item: object, *rest: object) -> object:
        """Refuses a question that a number would answer otherwise, since no case records what turns on that."""
        answer = builtin(item, *rest)
        with suppress(AttributeError):  # no number has it
            if isinstance(item, Formula) and any(builtin(own, *rest) != answer for own in (1, Fraction(1, 2))):
                refuse_form(item, sys._getframe(1))
        return answer

    def hash(self, formula: Formula) -> int | None:
        frame = sys._getframe(1)
        while frame.f_code.co_name == "__hash__" and frame.f_back:
            frame = frame.f_back
        if frame.f_code is holds_formula.__code__:
            raise _FormulaMet
        if not is_rules(frame, formula):
            return None
        if formula.symbols:
            raise InputError(
                f"{brief(formula)} is used in a set or as the key of a dict{line_of(frame)}, which cannot tell where"
                " it equals another key. Use a list or ==, as in u in [1, 2]. A functools.cache takes it only on a"
                " method or top-level function of yours that you call by its name, so remove any other cache"
            )
        if formula not in self._hashes:
            self._hashes[formula] = _hash_of_value(formula)
        return self._hashes[formula]

    def power(self, base: Operand, exponent: Number) -> Value:
        """With the cases of its domain, so that u/u has no value at 0, and u**k is 0 there."""
        frame = sys._getframe(2)
        while frame.f_code.co_name in _POWERS and not is_users(frame) and frame.f_back:
            frame = frame.f_back
        if isinstance(base, Formula) and "eps" not in base.symbols and is_rules(frame, base):
            return operations.apply("^", [base, Fraction(exponent) if isinstance(exponent, int) else exponent])
        return formulas.power(base, exponent)

    def text(self, formula: Formula, text: str) -> str:
        frame = sys._getframe(2)
        if formula.symbols - {"eps"} and is_rules(frame, formula):
            return self.texts.take(text, line_of(frame))
        return as_one_term(text) if self.thread == get_ident() and is_users(frame) else text


def texts() -> Texts:
    """Those of the rule that is running."""
    return guard.texts if isinstance(guard := formulas.guard, _Guard) else Texts()


def _is_method(frame: FrameType) -> bool:
    """A formula's methods catch nothing, so an error that was last seen in one went on to compiled code."""
    return frame.f_code.co_qualname.startswith("Formula.") or frame.f_code.co_name == "operate"


def _raise_what_was_caught(raised: Iterable[Stop]) -> None:
    """What a formula raises, a plain number might not. So the user's code must not get past it."""
    for error in raised:
        frames = [frame for frame, _ in walk_tb(error.__traceback__)]
        is_from_formula = any(frame.f_globals.get("__name__") in _FORMULA_MODULES for frame in frames)
        # The first frame caught it. Compiled code, such as that of pandas, may drop it before it has a traceback.
        if not frames or (is_from_formula and (is_users(frames[0]) or _is_method(frames[0]))):
            raise error from None


@contextmanager
def guarded() -> Iterator[_Guard]:
    raised: list[Stop] = []
    outer, token = formulas.guard, stops.set(raised)
    try:
        formulas.guard = watching = _Guard()
        yield watching
    finally:
        formulas.guard = outer
        stops.reset(token)
        if not isinstance(sys.exception(), KeyboardInterrupt):
            _raise_what_was_caught(raised)
