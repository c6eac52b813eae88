"""The one reader of numbers and expressions. It builds a tree and never runs code."""

import operator
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple, NoReturn, Protocol, TypeVar

from verify.base.errors import InputError, LimitError, brief

MAX_DIGITS = 20_000
MAX_TOKENS = 500
MAX_NESTING = 40
# A long sum is read in runs of so many terms, to keep its tree shallow.
_RUN = 250
# A definition may repeat its argument, so it counts as several levels of nesting.
_DEFINED_LEVELS = 5

T = TypeVar("T")


class _Operator(Protocol):
    def __call__(self, left: T, right: T, /) -> T: ...


FUNCTIONS = {"log": "log", "ln": "log", "exp": "exp", "sqrt": "sqrt", "min": "Min", "max": "Max", "floor": "floor"}
# These are read as their definitions, so nothing further on needs to know them.
DEFINED = {
    "abs": "Max(x, -x)",
    "ceil": "-floor(-x)",
    "ceiling": "-floor(-x)",
    "sinh": "(exp(x) - exp(-x))/2",
    "cosh": "(exp(x) + exp(-x))/2",
    "tanh": "1 - 2/(exp(2*x) + 1)",
}
ARITHMETIC: dict[str, _Operator] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
DECIMAL = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE]([-+]?[0-9]+))?")
_NAME = re.compile(r"[^\W\d]\w*")
TOKEN = re.compile(rf"{DECIMAL.pattern}|{_NAME.pattern}|\*\*|[<>=!]=|\S")
_NOT_NUMBERS = {"nan", "inf", "infinity"}
_TYPESET = str.maketrans({"−": "-", "–": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">=", "≠": "!="})


class Apply(NamedTuple):
    """An operator (+ - * / ^) or a function, with its arguments."""

    head: str
    args: tuple["Tree", ...]


Tree = Fraction | str | Apply


class NotRational(Exception):
    """The expression has a free symbol, a root, a logarithm or an exponential."""


class NotReal(InputError):
    """An expression has no real value."""


def too_large() -> NoReturn:
    raise LimitError(f"the number is too large: the limit is {MAX_DIGITS:,} digits")


def no_floor(symbols: Iterable[str]) -> NoReturn:
    raise InputError(f"floor and ceil take only numbers, but here one is given the symbol {brief(min(symbols))}")


def check_digits(bits: int) -> None:
    if bits * 3 > MAX_DIGITS * 10:
        too_large()


def is_symbol(text: str) -> bool:
    return bool(_NAME.fullmatch(text)) and text.isidentifier() and text.replace("_", "a").isalnum()


class Parser:
    def __init__(self, text: str, any_length: bool = False) -> None:
        self.tokens = [found[0] for found in TOKEN.finditer(text.translate(_TYPESET))][::-1]
        self.nesting = 0
        if not self.tokens:
            raise InputError("the expression is empty")
        if len(self.tokens) > MAX_TOKENS and not any_length:
            raise LimitError(f"the expression is longer than the limit of {MAX_TOKENS} numbers, names and signs")

    def take(self, *wanted: str) -> str | None:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in wanted else None

    def fail(self, wanted: str) -> NoReturn:
        raise InputError(f"expected {wanted} but found {brief(repr(self.tokens[-1])) if self.tokens else 'the end'}")

    def finish(self) -> None:
        if self.tokens:
            self.fail("an operator such as *")

    def sum(self) -> Tree:
        runs, count = [self.product()], 0
        while sign := self.take("+", "-"):
            if (count := count + 1) % _RUN == 0:
                runs.append(Fraction(0))
            runs[-1] = Apply(sign, (runs[-1], self.product()))
        return reduce(lambda left, right: Apply("+", (left, right)), runs)

    def product(self) -> Tree:
        tree = self.power()
        while sign := self.take("*", "/"):
            tree = Apply(sign, (tree, self.power()))
        return tree

    def power(self) -> Tree:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise LimitError(f"the expression is nested beyond the limit of {MAX_NESTING} levels")
        tree: Tree
        if sign := self.take("+", "-"):
            tree = Apply(sign, (Fraction(0), self.power()))
        else:
            tree = self.atom()
            if self.take("^", "**"):
                tree = Apply("^", (tree, self.power()))
        self.nesting -= 1
        return tree

    def atom(self) -> Tree:
        if self.take("("):
            tree = self.sum()
            self.close()
            return tree
        if self.tokens and (found := DECIMAL.fullmatch(self.tokens[-1])):
            if Decimal(found[2] or 0).copy_abs() > MAX_DIGITS - len(found[1]):
                too_large()
            return Fraction(Decimal(self.tokens.pop()))
        if not self.tokens or not is_symbol(self.tokens[-1]):
            self.fail("a number, a symbol or (")
        name = self.tokens.pop()
        if name.lower() in _NOT_NUMBERS:
            raise InputError(f"{name} is not a finite number")
        return self.call(name) if self.take("(") else name

    def call(self, name: str) -> Tree:
        if name.lower() in DEFINED:
            self.nesting += _DEFINED_LEVELS
            argument = self.sum()
            self.nesting -= _DEFINED_LEVELS
            self.close()
            return _with_argument(parse(DEFINED[name.lower()]), argument)
        if (head := FUNCTIONS.get(name.lower())) is None:
            known = ", ".join([*dict.fromkeys(FUNCTIONS.values()), "ln", *DEFINED])
            raise InputError(f"unknown function {brief(name)}; there are {known}")
        args = [self.sum()]
        while head in ("Min", "Max") and self.take(","):
            args.append(self.sum())
        self.close()
        return Apply(head, tuple(args))

    def close(self) -> None:
        if not self.take(")"):
            self.fail(")")


def _with_argument(tree: Tree, argument: Tree) -> Tree:
    if isinstance(tree, Apply):
        return Apply(tree.head, tuple(_with_argument(arg, argument) for arg in tree.args))
    return argument if tree == "x" else tree


@lru_cache(1 << 12)
def parse(text: str, any_length: bool = False) -> Tree:
    """`any_length` is for the formulas in answers."""
    parser = Parser(text, any_length)
    tree = parser.sum()
    parser.finish()
    return tree


def is_readable(text: str) -> bool:
    """Whether an expression is within the reader's limits."""
    try:
        parse(text)
    except InputError:
        return False
    return True


def symbols_in(tree: Tree) -> set[str]:
    if isinstance(tree, Apply):
        return set().union(*map(symbols_in, tree.args))
    return {tree} if isinstance(tree, str) else set()


def apply_rational(head: str, args: list[Fraction]) -> Fraction:
    """One operation on rationals. Raises NotRational where the result need not be rational."""
    if head in ("Min", "Max"):
        return min(args) if head == "Min" else max(args)
    if head == "floor":
        return Fraction(args[0] // 1)
    if len(args) == 1 or (head == "^" and args[1].denominator != 1):
        raise NotRational
    left, right = args
    if (head == "/" and right == 0) or (head == "^" and left == 0 and right < 0):
        raise NotReal("division by zero")
    if head == "^":
        check_digits((max(abs(left.numerator), left.denominator) - 1).bit_length() * abs(right.numerator))
        return left**right.numerator
    result: Fraction = left / right if head == "/" else ARITHMETIC[head](left, right)
    check_digits(max(result.numerator.bit_length(), result.denominator.bit_length()))
    return result


def evaluate(tree: Tree, values: Mapping[str, Fraction]) -> Fraction:
    """The rational value of `tree`, or NotRational."""
    if isinstance(tree, Apply):
        return apply_rational(tree.head, [evaluate(arg, values) for arg in tree.args])
    if not isinstance(tree, str):
        return tree
    if tree not in values:
        raise NotRational
    return values[tree]


def split_at_commas(text: str) -> list[str]:
    """The items of a list such as `1/2, Min(a, b)`, which may stand in square brackets."""
    items, depth = [""], 0
    for character in text.strip().removeprefix("[").removesuffix("]"):
        depth += (character == "(") - (character == ")")
        if character in ",;" and depth == 0:
            items.append("")
        else:
            items[-1] += character
    return items
