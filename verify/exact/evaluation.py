"""The values of expressions and relations, with symbols left open or at a point."""

from collections.abc import Hashable, Iterable, Mapping
from contextvars import ContextVar
from fractions import Fraction

from flint import fmpq

from verify.base.errors import InputError, brief
from verify.exact import formulas
from verify.exact.balls import Undecided
from verify.exact.expressions import Apply, NotReal, Tree, parse
from verify.exact.formulas import Formula, Number, Value
from verify.exact.monomials import Monomial, Terms
from verify.exact.operations import RealAtWholePowers, apply, real_power
from verify.exact.rationals import match_fraction
from verify.exact.relations import COMPARISONS
from verify.exact.sums import add_into

# By a tree's id and its symbols' values: the tree, so that the id stays its own, and its values with their comparisons.
Evaluated = dict[Hashable, tuple[Tree, list[tuple[list[tuple[Formula, bool]], Value]]]]
evaluated: ContextVar[Evaluated | None] = ContextVar("evaluated", default=None)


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
        except RealAtWholePowers as error:
            unsettled = error
        except NotReal:
            return False
    if unsettled:
        raise Undecided(f"an assumption is undecided: {unsettled}. Assume that its base is not negative.")
    return True


class Point(dict[str, Fraction]):
    """A rational value for each symbol."""

    def __init__(self, values: Mapping[str, Fraction] | Iterable[tuple[str, Fraction]] = ()) -> None:
        super().__init__(values)
        self._known: dict[Monomial, Terms] = {}
        self._verdicts: dict[object, bool] = {}

    def value(self, number: Number) -> Value:
        total: Terms = {}
        for monomial, times in formulas.terms_of(number).items():
            add_into(total, self._at(monomial), times)
        return formulas.from_terms(total)

    def _at(self, monomial: Monomial) -> Terms:
        if not monomial.symbols:
            return {monomial: fmpq(1)}
        if monomial not in self._known:
            result: Value = Fraction(1)
            for atom, exponent in monomial.factors.items():
                inner = self[atom] if atom.head == "symbol" else self.value(formulas.argument_of(atom))
                result *= real_power(apply(atom.head, [inner]) if atom.head in ("exp", "log") else inner, exponent)
            self._known[monomial] = formulas.terms_of(result)
        return self._known[monomial]

    def judge(self, formula: Formula) -> bool:
        if (key := formula.key) not in self._verdicts or key is None:
            self._verdicts[key] = self.value(formula) >= 0
        return self._verdicts[key]
