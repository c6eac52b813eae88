"""Formulas that confine their symbols to a box, and fail throughout each part of a subdivision of it."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from verify.exact.balls import precision, tick
from verify.kernel.logic.derivatives import slope, smooth
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.terms import Open, Term, compare
from verify.kernel.logic.values import Range, Ranges, holds

Box = dict[Term, tuple[Fraction, Fraction]]
BITS = 128


def halves(box: Box, x: Term) -> list[Box]:
    low, high = box[x]
    return [box | {x: (low, (low + high) / 2)}, box | {x: ((low + high) / 2, high)}]


class Exclusion:
    """Tests boxes in these symbols against the formulas."""

    def __init__(self, formulas: Sequence[Term], symbols: Sequence[Term]) -> None:
        self._formulas, self._symbols = formulas, symbols
        self._calculus: dict[Term, tuple[list[Term], list[Term]]] = {}

    def excludes(self, box: Box) -> bool:
        tick()
        with precision(BITS):
            ranges = Ranges({x: Range(Range.exactly(a).low, Range.exactly(b).high) for x, (a, b) in box.items()})
            return any(self._fails(formula, box, ranges) for formula in self._formulas)

    def _by_mean_value(self, g: Term, box: Box, ranges: Ranges) -> Range:
        """g is its value at any one point of the box, plus its slopes somewhere in the box times the way from there."""
        if g not in self._calculus:
            self._calculus[g] = [slope(g, x) for x in self._symbols], [c for x in self._symbols for c in smooth(g, x)]
        slopes, conditions = self._calculus[g]
        if not all(holds(condition, ranges.sign) for condition in conditions):
            raise Open("a term is not smooth")
        centre, change = {}, Range.exactly(0)
        for x, rate in zip(self._symbols, map(ranges.range, slopes), strict=True):
            low, high = box[x]
            centre[x] = Range.exactly(high if rate.low >= 0 else low if rate.high <= 0 else (low + high) / 2)
            change = change.plus(rate.times(ranges.range(x).plus(centre[x].negative())))
        return Ranges(centre).range(g).plus(change)

    def _fails(self, formula: Term, box: Box, ranges: Ranges) -> bool:
        if formula.head in ("and", "or"):
            return (any if formula.head == "and" else all)(self._fails(part, box, ranges) for part in formula.args)

        def rules_out(values: Range) -> bool:
            is_outside = values.high < 0 or (formula.head == "==" and values.low > 0)
            return bool(values.high <= 0 if formula.head == ">" else formula.head != "!=" and is_outside)

        with suppress(Open):
            (g,) = formula.args
            return rules_out(ranges.range(g)) or rules_out(self._by_mean_value(g, box, ranges))
        return False


def by_boxes(
    reasoner: Reasoner, formulas: Sequence[Term], symbols: Sequence[Term], ends: Sequence[Term], cuts: Sequence[int]
) -> None:
    """`ends` has two numbers for each symbol. `cuts` has the symbol in which each box is halved, or else -1."""
    heads = [term.head for term in (*symbols, *ends)]
    if heads != ["symbol"] * len(symbols) + ["number"] * 2 * len(symbols) or len(set(symbols)) < len(symbols):
        raise Open("a box has two numbers for each of some symbols")
    box = {x: (low.value, high.value) for x, low, high in zip(symbols, ends[::2], ends[1::2], strict=True)}
    if any(low > high for low, high in box.values()):
        raise Open("a box has its ends in the wrong order")
    for x, (low, high) in box.items():
        reasoner.need(formulas, [compare(x, ">=", low), compare(x, "<=", high)])
    pending, exclusion = [box], Exclusion(formulas, symbols)
    for cut in cuts:
        if not (pending and -1 <= cut < len(symbols)):
            raise Open("a cut is of no box or symbol")
        if cut >= 0:
            pending += halves(pending.pop(), symbols[cut])
        elif not exclusion.excludes(pending.pop()):
            raise Open("the formulas may hold in a box")
    if pending:
        raise Open("a box is left out")
