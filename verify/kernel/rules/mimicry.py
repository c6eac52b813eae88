"""What a user's code may ask of a Fraction, added to `Formula`. Without a user's rule it is not loaded."""

import dis
import numbers
import sys
from abc import ABCMeta
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from types import FrameType
from typing import NoReturn

from flint import fmpq, fmpz

from verify.base.errors import brief
from verify.exact import formulas
from verify.exact.formulas import Formula
from verify.exact.outward import for_users
from verify.exact.values import as_text, read_exact
from verify.kernel.rules.callers import refuse_form
from verify.kernel.rules.quotients import refuse_numpys

# These ask only whether the other is of their own class, which a number is not either.
_COMPARISONS = ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__")
_OPERANDS = (int, Formula, fmpq, fmpz, str, numbers.Number)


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
        refuse_form(self, sys._getframe(1))
        return 1

    def _lacking(self) -> NoReturn:
        refuse_form(self, sys._getframe(1))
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
                refuse_form(self, asking)
        elif _names_class(test):
            refuse_form(self, test)  # as in functools.singledispatch
        return type(self)


def _among_libraries(name: str) -> Callable[[Formula, object], object]:
    """The operator as a Fraction has it, which lets what is no number, such as an array, act on its right."""
    operation = getattr(Formula, name)

    def operate(formula: Formula, other: object) -> object:
        if name == "__pow__":
            refuse_numpys(other)
        if type(other) is not Fraction and not isinstance(other, _OPERANDS):
            if not hasattr(other, "free_symbols"):
                return NotImplemented
            if formulas.guard:
                if not getattr(other, "is_number", False):
                    float(formula)  # refuses a symbol, which sympy would compare without cases
                    return NotImplemented
                other = read_exact(as_text(other))
        return operation(formula, other)

    return operate


Formula.__bases__ = (_AsNumber, *Formula.__bases__)
numbers.Number.register(Formula)
for _name in "add", "sub", "mul", "truediv", "pow", "eq", "lt", "le", "gt", "ge":
    setattr(Formula, f"__{_name}__", _among_libraries(f"__{_name}__"))
