"""The search for values at which formulas hold. Floats suggest them, and the caller confirms them."""

import math
import operator
import random
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice

from verify.exact.balls import tick
from verify.exact.relations import COMPARISONS
from verify.kernel.logic.addition import MAX_SUMMANDS
from verify.kernel.logic.reductions import sides
from verify.kernel.logic.terms import ONE, ZERO, Term, apply, conjuncts, is_affine, number, replaced, subterms, symbol
from verify.kernel.logic.values import Point

MAX_TIDYING = 400  # tries at a plainer value
_SIMPLE = [Fraction(text) for text in ("0", "1", "-1", "2", "1/2", "3", "-2", "1/4", "3/4", "1/10", "10", "100")]
_FLOATS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "log": math.log,
    "exp": math.exp,
    "Min": lambda *args: min(args),
    "Max": lambda *args: max(args),
    "named": float,
    "floor": lambda value: float(math.floor(round(value, 10))),
    "power": math.pow,
    "if": lambda test, yes, no: yes if test else no,
    "and": lambda *args: all(args),
    "or": lambda *args: any(args),
    **{head: (lambda value, test=test: test(value, 0)) for head, test in COMPARISONS.items()},
    "==": lambda value: abs(value) < 1e-12,
}


def _clipped(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def as_float(term: Term, values: dict[Term, float]) -> float:
    if term not in values:
        if term.head in ("number", "symbol"):
            values[term] = _clipped(term.value) if term.head == "number" else 1
        elif term.body:
            values[term] = _added(term, term.body, [as_float(arg, values) for arg in term.args])
        elif term.head not in _FLOATS:
            raise ValueError(term.head)
        else:
            values[term] = _FLOATS[term.head](*[as_float(arg, values) for arg in term.args])
    return values[term]


def _added(total: Term, body: Term, args: list[float]) -> float:
    """A sum. Its terms are taken to be defined, since adding them up shows if they are not."""
    if total.head == "gaps":
        return 0
    if args[1] - args[0] > MAX_SUMMANDS:
        raise OverflowError
    tick()
    index, parts = symbol("#0"), {symbol(f"#{k}"): arg for k, arg in enumerate(args[2:], 1)}
    return math.fsum(as_float(body, {index: k, **parts}) for k in range(int(args[0]), int(args[1]) + 1))


def seems_true(formula: Term, values: dict[Term, float]) -> bool:
    try:
        return bool(as_float(formula, values))
    except (ArithmeticError, ValueError):
        return False


def may_hold(formulas: Sequence[Term], point: Point) -> bool:
    """False if floats show a relation to fail by far."""
    with suppress(ArithmeticError, ValueError):
        values = {name: as_float(value, {}) for name, value in point.items()}
        for formula in reversed(formulas):
            if formula.head in (">", ">=", "=="):
                gap = as_float(formula.args[0], values)
                room = 1e-6 * max(1, *(abs(values[side]) for side in formula.args[0].args or formula.args))
                if gap < -room or (formula.head == "==" and gap > room):
                    return False
    return True


def rounded(value: Fraction, digits: int) -> Fraction:
    """To so many significant digits, give or take one."""
    size = (abs(value.numerator).bit_length() - value.denominator.bit_length()) * 3 // 10
    return round(value, digits - size) if value else value


def length(point: Point) -> int:
    return sum(len(repr(value)) for value in point.values())


class Space:
    """The formulas, with each equation that is affine in a symbol solved for it."""

    def __init__(
        self, formulas: Sequence[Term], names: Collection[str], integers: Collection[str] = (), last: bool = True
    ) -> None:
        """An equation is solved for its `last` symbol in the alphabet, or else its first."""
        self.formulas, self._integers, self._last = list(formulas), integers, last
        self._solved: Point = {}
        while solution := next(self._solutions(), None):
            changes = dict([solution])
            self._solved = dict(zip(self._solved, replaced(self._solved.values(), changes), strict=True)) | changes
            self.formulas = conjuncts(replaced(self.formulas, changes))
        self.free = [symbol(name) for name in sorted(names) if symbol(name) not in self._solved]

    def _solutions(self) -> Iterator[tuple[Term, Term]]:
        for formula in self.formulas:
            for name in sorted(formula.symbols, reverse=self._last) if formula.head == "==" else ():
                if is_affine(gap := formula.args[0], [name]):
                    at_0, at_1 = (replaced([gap], {symbol(name): value})[0] for value in (ZERO, ONE))
                    if seems_true(apply("!=", at_0 - at_1), _generic(formula)):
                        self.formulas.remove(formula)
                        yield symbol(name), at_0 / (at_0 - at_1)

    def completed(self, point: Point) -> Point:
        """Values for all the symbols, from those of the free ones."""
        free = {name: point.get(name, ONE) for name in self.free}
        return free | dict(zip(self._solved, replaced(self._solved.values(), free), strict=True))

    def samples(self, count: int) -> Iterator[Point]:
        """Those of so many seeded draws at which the formulas seem to hold."""
        chance = random.Random(0)
        marks = [term.value for term in subterms(self.formulas) if term.head == "number" and abs(term.value) < 1e30]
        own = {name: [f for f in self.formulas if f.symbols == {name.label}] for name in self.free}

        def draw() -> Fraction:
            kind, sign = chance.random(), chance.choice((1, 1, -1))
            if kind < 0.25:
                return chance.choice(_SIMPLE + marks)
            if kind < 0.6:
                return Fraction(round(1000 * chance.random() ** 2), 1000) * chance.choice((1, 1, 1, -1, 10, -10))
            size = chance.randint(1, 9) * Fraction(10) ** round(chance.gauss(-1, 2 if kind < 0.93 else 25))
            return sign * size + (chance.choice(_SIMPLE[:2] + marks) if kind > 0.8 else 0)

        pools = {}
        for name in self.free:
            drawn = [
                Fraction(round(draw())) if name.label in self._integers else draw() for _ in range(count // 8 + 30)
            ]
            pools[name] = [v for v in drawn if all(seems_true(f, {name: float(v)}) for f in own[name])] or drawn
        for _ in range(count if self.free else 1):
            tick()
            values = {name: chance.choice(pool) for name, pool in pools.items()}
            floats = {name: float(value) for name, value in values.items()}
            if all(seems_true(formula, floats) for formula in self.formulas):
                yield self.completed({name: number(value) for name, value in values.items()})

    def climbs(self, effort: int) -> Iterator[Point]:
        """Points found by walking uphill from those at which the last formula, an inequality, is nearest to holding."""
        if not (self.free and self.formulas and self.formulas[-1].head in (">", ">=")):
            return
        *region, last = self.formulas
        (gap,), chance = last.args, random.Random(0)
        parts = subterms([gap], _is_no_sum) if ZERO in sides(last) else sides(last)

        def height(at: dict[Term, float]) -> float:
            values = dict(at)
            with suppress(ArithmeticError, ValueError):
                if all(seems_true(formula, values) for formula in region):
                    size = sum(abs(as_float(part, values)) for part in parts)
                    return max(-2.0, (as_float(gap, values) - 1e-12) / (size + 1e-12) - 1e-12)
            return -2.0

        drawn = islice(Space(region, [name.label for name in self.free]).samples(400), 30)
        starts = [{x: as_float(point[x], {}) for x in self.free} for point in drawn if set(self.free) <= point.keys()]
        for at in sorted(starts, key=height, reverse=True)[: min(2 + effort, 20)]:
            best = height(at)
            for _ in range(min(60 * len(at) * effort, 2000)):
                tick()
                reach = 10 ** chance.uniform(-2.5, 0)
                shift = chance.gauss(0, reach)  # common to all, so as to follow a ridge
                moved = {x: v + (abs(v) + reach) * (shift + chance.gauss(0, reach / 2)) for x, v in at.items()}
                moved = {x: v if chance.random() < 0.7 else at[x] for x, v in moved.items()}
                if (own := height(moved)) > best:
                    at, best = moved, own
            if best > 0 and all(map(math.isfinite, at.values())):
                yield self.completed({x: number(rounded(Fraction(value), 12)) for x, value in at.items()})

    def simplified(self, point: Point, accepts: Callable[[Point], object]) -> Point:
        """An accepted point, with each value in turn made as plain as it can be."""
        tries = 0
        for name in self.free * 2:
            if point[name].head != "number":
                continue
            value = point[name].value
            near = (rounded(value, digits) for digits in (0, 1, 2, 4, 8, 16, 32))
            for plainer in dict.fromkeys(chain(_SIMPLE, [value.limit_denominator(10)], near)):
                if plainer == value or (tries := tries + 1) > MAX_TIDYING:
                    break
                changed = self.completed(point | {name: number(plainer)})
                if length(changed) <= length(point) + 2 and accepts(changed):
                    point = changed
                    break
        return point


def _is_no_sum(term: Term) -> bool:
    return term.head not in ("+", "-")


def _generic(formula: Term) -> dict[Term, float]:
    return {symbol(name): 0.3 + 0.137 * k for k, name in enumerate(sorted(formula.symbols))}


def recognised(value: Fraction) -> Iterator[Term]:
    """Exact numbers of which `value` may be a rounding: roots, logarithms and exponentials of plain rationals."""
    if value.denominator < 10**20 or not 1e-30 < abs(value) < 1e30:
        return
    sign, size = (1 if value > 0 else -1), abs(value)
    for degree in range(2, 7):
        if abs((plain := (size**degree).limit_denominator(10**6)) / size**degree - 1) < 1e-25:
            root = apply("^", plain, Fraction(1, degree))
            yield root if sign > 0 else -root
            return
    for centre in (Fraction(top, bottom) for bottom in (1, 2, 3, 4, 5, 6, 8, 10) for top in range(-20, 21)):
        if abs((square := (value - centre) ** 2).limit_denominator(10**6) - square) < 1e-30:
            yield apply("+" if value > centre else "-", centre, apply("sqrt", square.limit_denominator(10**6)))
            return
