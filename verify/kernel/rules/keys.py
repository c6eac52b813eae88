"""Where a formula would not act as a number in a user's rule: as a key, a divisor or a base, by its type or text."""

import dis
import math
import numbers
import sys
from abc import ABCMeta
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path
from threading import get_ident
from traceback import walk_stack, walk_tb
from types import FrameType
from typing import NoReturn

from verify.base.errors import InputError, Stop, brief, stops
from verify.exact import formulas, operations
from verify.exact.balls import rational, to_fraction
from verify.exact.formulas import Formula, Number, Operand, Value
from verify.exact.outward import for_users
from verify.exact.values import as_text, read_exact
from verify.kernel.rules.texts import Texts, as_one_term, freely

# A rational in disguise, as log(8)/log(2) is, is recognised up to a denominator of so many bits.
_DISGUISED_BITS = 512
# These ask only whether the other is of their own class, which a number is not either.
_COMPARISONS = ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__")


def is_users(frame: FrameType) -> bool:
    return not frame.f_globals.get("__name__", "").startswith("verify.")


def _is_rules(frame: FrameType, formula: Formula) -> bool:
    """Whether a running rule asks. Another thread is the rule's unless verify is at work there."""
    if not (isinstance(guard := formulas.guard, _Guard) and is_users(frame)):
        return False
    if guard.thread == get_ident():
        return True
    # Any thread may hold eps, and may copy or unpickle a result with formulas inside.
    is_anyones = formula.symbols == {"eps"} or "is_copy" in vars(formula)
    if not is_anyones and all(is_users(own) for own, _ in walk_stack(frame)):
        raise InputError(f"a formula is used in another thread{line_of(frame)}; keep payoffs in the rule's own thread")
    return False


def texts() -> Texts:
    """Those of the rule that is running."""
    return guard.texts if isinstance(guard := formulas.guard, _Guard) else Texts()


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


class _FormulaMet(Exception):
    pass


def holds_formula(item: object) -> bool:
    """Its hash is broken off at the first. From Python 3.14 a tuple would keep it, and so get past the guard."""
    try:
        hash(item)
    except _FormulaMet:
        return True
    return False


def _refuse_form(item: object, frame: FrameType) -> None:
    if isinstance(item, Formula) and item.symbols - {"eps"} and _is_rules(frame, item):
        raise InputError(
            f"the type or form of {brief(item)} is tested{line_of(frame)}, and is not that of the numbers that it"
            " stands for. Use comparisons, or give values with --set"
        )


def _names_class(frame: FrameType) -> bool:
    """A `match` statement reads `__class__` too, as `isinstance` does, and learns no more."""
    code = frame.f_code
    if "__class__" not in code.co_names or code.co_name in _COMPARISONS:
        return False
    return dis.opname[code.co_code[frame.f_lasti]] != "MATCH_CLASS"


class _AsNumber:
    """What only a user's code asks of a formula. It answers as any number would, or refuses."""

    def conjugate(self) -> object:
        return self

    @property
    def denominator(self) -> int:
        _refuse_form(self, sys._getframe(1))
        return 1

    def _lacking(self) -> NoReturn:
        _refuse_form(self, sys._getframe(1))
        raise AttributeError(f"{brief(self)} is no Fraction")

    @property
    def _sympy_(self) -> Callable[[], object]:
        """Without this, sympy would round an irrational number to a float."""
        if not isinstance(self, Formula) or self.symbols:
            raise AttributeError("_sympy_")
        return partial(for_users, str(self))

    real, imag = property(conjugate), 0
    numerator = as_integer_ratio = limit_denominator = is_integer = property(_lacking)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Any test for Fraction or a class of `numbers` reads this, even within a library or a `match` statement."""
        if not formulas.guard:
            return type(self)
        if (test := sys._getframe(1)).f_code is ABCMeta.__instancecheck__.__code__:
            kind, asking = test.f_locals["cls"], sys._getframe(2)
            # The operators of Fraction and of Decimal ask too, and then go on to the formula's own.
            if asking.f_globals.get("__name__") == Fraction.__module__:
                is_operator = asking.f_code.co_name != "__new__"
            else:  # Decimal's have no frame, so their caller seems to ask for a class that it never names
                is_operator = kind is numbers.Rational and "Rational" not in asking.f_code.co_names
            if not is_operator and issubclass(Fraction, kind) != issubclass(Formula, kind):
                _refuse_form(self, asking)
        elif _names_class(test):
            _refuse_form(self, test)  # as in functools.singledispatch
        return type(self)


def _among_libraries(name: str) -> Callable[[Formula, object], object]:
    """The operator as a Fraction has it, which lets an array or sympy act on its right."""
    operation = getattr(Formula, name)

    def operate(formula: Formula, other: object) -> object:
        if type(other) not in (Formula, int, Fraction):
            if getattr(other, "ndim", 0):
                return NotImplemented
            if formulas.guard and hasattr(other, "free_symbols") and not isinstance(other, numbers.Number):
                if not getattr(other, "is_number", False):
                    float(formula)  # refuses a symbol, which sympy would compare without cases
                    return NotImplemented
                other = read_exact(as_text(other))
        return operation(formula, other)

    # The guard knows a formula's methods by their frames.
    operate.__code__ = operate.__code__.replace(co_name=name, co_qualname=f"Formula.{name}")
    return operate


# Added here, so that a problem without a user's rule neither loads these nor is slowed by them.
Formula.__bases__ = (_AsNumber, *Formula.__bases__)
numbers.Number.register(Formula)
for _name in "add", "sub", "mul", "truediv", "pow", "eq", "lt", "le", "gt", "ge":
    setattr(Formula, f"__{_name}__", _among_libraries(f"__{_name}__"))


class _Guard(formulas.Guard):
    """A set or dict compares nothing whose hash differs, so no case would be split off where a symbol meets a key."""

    def __init__(self) -> None:
        self._hashes: dict[Formula, int] = {}
        self.thread, self.texts = get_ident(), Texts()
        # To stand for Python's own in the user's code.
        asking = {own.__name__: partial(self._ask, own) for own in (type, isinstance, hasattr, getattr)}
        self.builtins = {**asking, "print": self.texts.print}

    def _ask(self, builtin: Callable[..., object], item: object, *rest: object) -> object:
        """Refuses a question that a number would answer otherwise, since no case records what turns on that."""
        answer = builtin(item, *rest)
        with suppress(AttributeError):  # no number has it
            if isinstance(item, Formula) and any(builtin(own, *rest) != answer for own in (1, Fraction(1, 2))):
                _refuse_form(item, sys._getframe(1))
        return answer

    def hash(self, formula: Formula) -> int | None:
        frame = sys._getframe(1)
        while frame.f_code.co_name == "__hash__" and frame.f_back:
            frame = frame.f_back
        if frame.f_code is holds_formula.__code__:
            raise _FormulaMet
        if not _is_rules(frame, formula):
            return None
        if formula.symbols:
            raise InputError(
                f"{brief(formula)} is used in a set or as the key of a dict{line_of(frame)}, which cannot tell where"
                " it equals another key. Use a list or ==, as in u in [1, 2], and for a memo functools.cache"
            )
        if formula not in self._hashes:
            self._hashes[formula] = _hash_of_value(formula)
        return self._hashes[formula]

    def power(self, base: Operand, exponent: Number) -> Value:
        """With the cases of its domain, so that u/u has no value at 0, and u**k is 0 there."""
        frame = sys._getframe(2)
        while (
            frame.f_code.co_name in ("__truediv__", "__rtruediv__", "__pow__") and not is_users(frame) and frame.f_back
        ):
            frame = frame.f_back
        if isinstance(base, Formula) and "eps" not in base.symbols and _is_rules(frame, base):
            return operations.apply("^", [base, Fraction(exponent) if isinstance(exponent, int) else exponent])
        return formulas.power(base, exponent)

    def text(self, formula: Formula, text: str) -> str:
        frame = sys._getframe(2)
        if formula.symbols - {"eps"} and _is_rules(frame, formula):
            return self.texts.take(text, line_of(frame))
        return as_one_term(text) if self.thread == get_ident() and is_users(frame) else text


def _is_method(frame: FrameType) -> bool:
    """A formula's methods catch nothing, so an error that was last seen in one went on to compiled code."""
    return frame.f_code.co_qualname.startswith("Formula.")


def _raise_what_was_caught(raised: Iterable[Stop]) -> None:
    """What a formula raises, a plain number might not. So the user's code must not get past it."""
    for error in raised:
        frames = [frame for frame, _ in walk_tb(error.__traceback__)]
        is_from_formula = any(frame.f_globals.get("__name__") in (formulas.__name__, __name__) for frame in frames)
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
            return id(type(part)), self.key(compared, place)
        return self._places[place].number(part)
