"""From expressions to rationals and formulas, refusing what is not a real number."""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache
from math import floor, prod

from flint import fmpq

from verify.base.errors import InputError, brief
from verify.exact import formulas
from verify.exact.balls import Undecided, to_fraction
from verify.exact.expressions import ARITHMETIC, Apply, NotReal, Tree, parse
from verify.exact.formulas import Formula, Infinitesimal, Number, Value, symbols_of
from verify.exact.monomials import Monomial
from verify.exact.rationals import match_fraction
from verify.exact.relations import COMPARISONS

# By a tree's id and its symbols' values: the tree, so that the id stays its own, and its values with their comparisons.
Evaluated = dict[Hashable, tuple[Tree, list[tuple[list[tuple[Formula, bool]], Value]]]]
evaluated: ContextVar[Evaluated | None] = ContextVar("evaluated", default=None)


class _RealAtWholePowers(NotReal):
    """A negative number has a power with symbols. No case tells where that power is whole."""


def _factors(value: Number) -> list[tuple[Number, Number]]:
    """Bases that are not negative and their powers, whose product is this value, which is not negative either."""
    if not isinstance(value, Formula):
        return [(value, 1)]
    if len(value.terms) > 1:
        first = min(value.symbols, default=None)
        return first.factors(value) if isinstance(first, Infinitesimal) else [(value, 1)]
    ((monomial, times),) = value.terms.items()
    bases = [(formulas.product_of({atom: 1}), k) for atom, k in monomial.factors.items()]
    if len(bases) == 1 and bases[0][1] == 1:
        return [(value, 1)]
    return [(abs(to_fraction(times)), 1), *((abs(base), k) for base, k in bases)]


def _is_secretly(value: Number, whole: int) -> bool:
    """So that log(x) and exp(x - 1) are seen to be rational where x is 1 only by an identity."""
    with suppress(Undecided):
        return not symbols_of(value) and value == whole
    return False


def _exp(value: Number) -> Value:
    return Fraction(1) if _is_secretly(value, 0) else formulas.exp(value)


def _log(value: Number) -> Value:
    if value <= 0:
        raise NotReal("the logarithm of a number that is not positive is not real")
    if _is_secretly(value, 1):
        return Fraction(0)
    parts = _factors(value)
    return formulas.log(value) if len(parts) == 1 else sum((k * _log(base) for base, k in parts), Fraction(0))


def _power(base: Number, exponent: Number) -> Value:
    if isinstance(exponent, Formula) and not exponent.symbols and base < 0:
        whole = floor(exponent)
        exponent = whole if exponent == whole else exponent
    is_whole = not isinstance(exponent, Formula) and exponent.denominator == 1
    if is_whole and exponent >= 0:
        return formulas.power(base, exponent)
    if not is_whole and base < 0:
        if symbols_of(exponent):
            raise _RealAtWholePowers(
                f"a negative number to the power {brief(exponent)} is not real, unless that is whole"
            )
        raise NotReal("a root or power of a negative number is not real")
    # A root of a formula in symbols is right at 0 too, so that needs no case of its own.
    if (not symbols_of(base) or isinstance(exponent, Formula) or exponent < 0) and base == 0:
        if exponent < 0:
            raise NotReal("division by zero")
        return Fraction(exponent == 0)
    if isinstance(exponent, Formula):
        return _exp(exponent * _log(base))
    if is_whole or not isinstance(base, Formula) or len(base.terms) > 1:
        return formulas.power(base, exponent)
    return prod((formulas.power(own, k * exponent) for own, k in _factors(base)), start=Fraction(1))


def apply(head: str, args: list[Value]) -> Value:
    first, last = args[0], args[-1]
    if head in ARITHMETIC:
        return ARITHMETIC[head](first, last)
    if head in ("Min", "Max"):
        return min(args) if head == "Min" else max(args)
    if head == "floor":
        return Fraction(floor(first))
    if head == "/":
        return first * _power(last, -1)
    if head in ("^", "sqrt"):
        return _power(first, last if head == "^" else Fraction(1, 2))
    return _log(first) if head == "log" else _exp(first)


def evaluate(tree: Tree, values: Mapping[str, Value]) -> Value:
    """Symbols that have no value stay, and the current judge answers what is asked about them."""
    if isinstance(tree, Apply):
        return apply(tree.head, [evaluate(arg, values) for arg in tree.args])
    return (values[tree] if tree in values else formulas.symbol(tree)) if isinstance(tree, str) else tree


def evaluate_again(tree: Tree, values: Mapping[str, Value]) -> Value:
    """For a tree that every case evaluates. A value is used again wherever its comparisons come out the same."""
    if (known := evaluated.get()) is None:
        return evaluate(tree, values)
    if len(known) >= formulas.MAX_REMEMBERED:
        known.clear()
    decide, (_, earlier) = formulas.judge.get(), known.setdefault((id(tree), *values.items()), (tree, []))
    for asked, value in earlier:
        if all(decide(formula) == verdict for formula, verdict in asked):
            return value
    asked = []

    def noted(formula: Formula) -> bool:
        asked.append((formula, verdict := decide(formula)))
        return verdict

    with formulas.judged_by(noted):
        value = evaluate(tree, values)
    earlier.append((asked, value))
    return value


def read_number(text: object) -> Value:
    """The inverse of `spell`."""
    if not isinstance(text, str):
        raise InputError(f'expected a value in quotes, such as "3/4", but found {brief(repr(text))}')
    fraction = match_fraction(text)
    return evaluate_again(parse(text, any_length=True), {}) if fraction is None else fraction


def all_hold(links: list[tuple[Tree, str]], values: Mapping[str, Value]) -> bool:
    """For the `differences` of some relations. One that has no real value does not hold."""
    unsettled = None
    for difference, comparison in links:
        try:
            if not COMPARISONS[comparison](evaluate(difference, values), 0):
                return False
        except _RealAtWholePowers as error:
            unsettled = error
        except NotReal:
            return False
    if unsettled:
        raise Undecided(f"an assumption is undecided: {unsettled}. Assume that its base is not negative.")
    return True


@lru_cache(1 << 10)
def _constant(monomial: Monomial) -> Value:
    return formulas.from_terms({monomial: fmpq(1)})


class Point(dict[str, Fraction]):
    """A rational value for each symbol."""

    def __init__(self, values: Mapping[str, Fraction] | Iterable[tuple[str, Fraction]] = ()) -> None:
        super().__init__(values)
        self._known: dict[Monomial, Value] = {}
        self._verdicts: dict[object, bool] = {}

    def value(self, number: Number) -> Value:
        return formulas.combination((times, self._at(own)) for own, times in formulas.terms_of(number).items())

    def _at(self, monomial: Monomial) -> Value:
        if not monomial.symbols:
            return _constant(monomial)
        if monomial not in self._known:
            result: Value = Fraction(1)
            for atom, exponent in monomial.factors.items():
                inner = self[atom] if atom.head == "symbol" else self.value(formulas.argument_of(atom))
                result *= _power(apply(atom.head, [inner]) if atom.head in ("exp", "log") else inner, exponent)
            self._known[monomial] = result
        return self._known[monomial]

    def judge(self, formula: Formula) -> bool:
        if (key := formula.key) not in self._verdicts or key is None:
            self._verdicts[key] = self.value(formula) >= 0
        return self._verdicts[key]
