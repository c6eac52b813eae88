"""What a person would try on an inequality. Sample points say which moves are promising, and the rules then decide."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, pairwise, permutations
from itertools import product as combinations
from typing import NamedTuple

from verify.kernel.logic import reductions
from verify.kernel.logic.boxes import Box, Exclusion, by_boxes, halves
from verify.kernel.logic.derivatives import slope
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Open,
    Term,
    apply,
    compare,
    conjuncts,
    number,
    replaced,
    subterms,
)
from verify.search.prover.shapes import (
    Probe,
    Shape,
    core,
    curves,
    fresh,
    high_powers,
    is_curved,
    is_raised,
    roots,
    unknowns,
)

BOXES, MAX_SYMBOLS, MAX_GOALS, FARTHEST_CUT = 300, 4, 3, 40  # BOXES for each unit of effort
_PRODUCTS = ("*", "/", "^", "exp")
_INEQUALITIES, _SIGNS = (">", ">="), (">", ">=", "<", "<=")


class Step(NamedTuple):
    """A lemma to seek by a rule. The questions that the rule asks are easier without the formulas in `aside`."""

    rule: Callable[..., None]
    formulas: Sequence[Term]
    hints: Mapping[str, object]
    aside: Collection[Term] = ()


Move = list[Step]  # the last step refutes the formulas, by way of the others


def _instance(formulas: Sequence[Term], general: Sequence[Term], values: Mapping[Term, Term]) -> Step:
    hints = {"general": conjuncts(general), "symbols": list(values), "values": list(values.values())}
    return Step(reductions.by_instance, formulas, hints)


def _has_raised_factor(term: Term) -> bool:
    factors = subterms([term], lambda part: part.head not in ("*", "/"))
    return any(part.head in ("^", "exp") and (is_raised(part) or high_powers([part])) for part in factors)


def _factors(formula: Term) -> list[Term]:
    sides = reductions.sides(formula) if formula.head in RELATIONS else ()
    return subterms(sides, lambda part: part.head not in ("*", "/"))


class Moves:
    """The goal is a formula with a curve or a power, without which the rest can hold. The region has no curves."""

    def __init__(self, formulas: Sequence[Term], reasoner: Reasoner, effort: int) -> None:
        self._reasoner, self._effort = reasoner, effort
        hard = [own for own in formulas if high_powers([own]) or curves(own)]
        goals = [*hard, *(own for own in formulas[-1:] if own not in hard and any(map(is_raised, subterms([own]))))]
        probes = (
            (goal, Probe([own for own in formulas if own is not goal], unknowns(goal)))
            for goal in (goals or formulas)[: -MAX_GOALS - 1 : -1]
        )
        first = next(probes)
        self._goal, self._probe = next((pair for pair in chain([first], probes) if pair[1].points), first)
        self._rest = [own for own in formulas if own is not self._goal]
        self._formulas, self._symbols = [*self._rest, self._goal], unknowns(self._goal)
        self._region = [own for own in self._rest if own not in hard]

    def _split(self, *cases: Term) -> Move:
        return [Step(reductions.by_split, self._formulas, {"cases": cases})]

    def before_expanding(self) -> Iterator[Move]:
        if powers := high_powers(self._formulas):
            yield from self._names()
            if self._goal.head in _INEQUALITIES and len(self._symbols) <= MAX_SYMBOLS and not curves(self._goal):
                yield from self._scalings()
            yield from self._logarithms(powers)
            heavy = [own for own in self._formulas if high_powers([own])]
            light = [own for own in self._formulas if own not in heavy]
            for base in (power.args[0] for power in powers if not high_powers(power.args)):
                signs = [compare(base, sign) for sign in (">", "==", "<")]
                if not any(self._reasoner.shows(light, sign) for sign in signs):
                    yield self._split(*signs)
                    return

    def promising(self) -> Iterator[Move]:
        sums = [part for part in _factors(self._goal) if part.head in ("+", "-")]
        is_early = not curves(*sums) or any(own.head == "log" for own in curves(self._goal))
        ways: list[Callable[[], Iterator[Move]]] = [self._equations, *([self._logarithms] if is_early else [])]
        if (
            self._goal.head in _INEQUALITIES
            and curves(self._goal)
            and self._probe.points
            and len(self._symbols) <= MAX_SYMBOLS
        ):
            ways += [self._boxes, self._slopes, self._tangents, self._scalings, self._names, self._pieces]
        for way in ways if is_early else [*ways, self._logarithms]:
            with suppress(Open):
                yield from way()
        if self._goal.head == "!=" and curves(self._goal):
            yield self._split(*(compare(self._goal.args[0], sign) for sign in "><"))

    def _equations(self) -> Iterator[Move]:
        """Put in what an equation says of a symbol."""
        for equation in (own for own in self._region if own.head == "==" and curves(self._goal) and own.symbols):
            for x in (x for x in reversed(self._symbols) if x.label in equation.symbols):
                if len(values := roots(equation.args[0], x)) == 1 and x.label not in values[0].symbols:
                    yield [
                        Step(
                            reductions.by_equation,
                            self._formulas,
                            {"variable": x, "value": values[0]},
                            replaced([equation], {x: values[0]}),
                        )
                    ]
                    return

    def _logarithms(self, powers: Sequence[Term] = ()) -> Iterator[Move]:
        """Of both sides of a relation, and of the factors under a logarithm."""
        parts = subterms(self._formulas)
        relations = (own for own in parts if own.head in RELATIONS and own not in self._region)
        pairs = {own: pair for own in relations if ZERO not in (pair := reductions.sides(own))}
        targets = [own for own, pair in pairs.items() if any(map(_has_raised_factor, pair))]
        targets += [own for own in parts if own.head == "log" and own.args[0].head in _PRODUCTS and own.symbols]
        targets += powers
        light = [own for own in self._formulas if not high_powers([own]) and own is not self._goal]
        changes = reductions.in_logarithms(self._reasoner, light, targets)
        if changes := {old: new for old, new in changes.items() if old not in subterms([new])}:
            aside = [
                own for own in self._formulas if own not in light and not changes.keys().isdisjoint(subterms([own]))
            ]
            yield [Step(reductions.by_logarithms, self._formulas, {"targets": list(changes)}, aside)]

    def _ends(self, x: Term) -> list[Term]:
        return [root for own in self._region if own.head in _INEQUALITIES for root in roots(own.args[0], x)]

    def _range(self, x: Term) -> tuple[Fraction | None, Fraction | None]:
        """The nearest numbers of the region between which all the points lie."""
        ends = {end for name in unknowns(*self._region) for end in self._ends(name)}
        marks = sorted({*map(Fraction, (0, 1, -1, 10, -10)), *(end.value for end in ends if end.head == "number")})
        lows, highs = ([mark for mark in marks if s not in self._probe.signs(x - mark)] for s in (-1, 1))
        return max(lows, default=None), min(highs, default=None)

    def _boxes(self) -> Iterator[Move]:
        box: Box = {}
        for x in self._symbols:
            low, high = self._range(x)
            if low is None or high is None or low > high:
                return
            box[x] = low, high
        own = [formula for formula in self._rest if len(formula.symbols) > 1 or curves(formula)]
        exclusion = Exclusion([*(f for f in own if f.symbols <= self._goal.symbols), self._goal], self._symbols)
        pending, cuts, size = [(box, 0)], list[int](), len(box)
        while pending:
            part, depth = pending.pop()
            if exclusion.excludes(part):
                cuts.append(-1)
            elif len(cuts) > BOXES * self._effort or depth > size * (12 + 4 * self._effort.bit_length()):
                return
            else:
                cuts.append(depth % size)
                pending += [(half, depth + 1) for half in halves(part, self._symbols[depth % size])]
        ends = [number(end) for pair in box.values() for end in pair]
        yield [Step(by_boxes, self._formulas, {"symbols": self._symbols, "ends": ends, "cuts": cuts}, [self._goal])]

    def _forms(self, x: Term) -> Iterator[Term]:
        """Terms with the goal's sign. Dividing may leave a logarithm or an exponential that the slope gets rid of."""
        yield self._goal.args[0]
        yield (g := core(self._goal.args[0], self._probe))
        shape = Shape(g)
        for a, b, atom in shape.lines(shape.tops[0][0], x) if len(shape.tops) == 1 else ():
            divisor = b if atom.head == "log" else a
            if (
                atom is not x
                and x.label in divisor.symbols
                and not curves(divisor)
                and (sign := self._probe.sign(divisor))
            ):
                yield g / (divisor if sign > 0 else -divisor)

    def _anchors(self, x: Term, g: Term) -> list[Term]:
        plain = [ZERO, ONE, number(Fraction(1, 2)), *(other for other in self._symbols if other is not x)]
        inner = [root for curve in curves(g) for root in roots(curve.args[0] - int(curve.head != "exp"), x)]
        moving = [curve.args[0] for curve in curves(g) if x.label in curve.args[0].symbols][:MAX_SYMBOLS]
        inner += [root for a, b in pairwise(moving) for root in roots(a - b, x)]
        return list(dict.fromkeys([*self._ends(x), *plain, *inner, *roots(slope(g, x), x)]))

    def _slopes(self) -> Iterator[Move]:
        probe, found = self._probe, dict[tuple[Term, Term], tuple[tuple[int, ...], Term, bool]]()
        for x in self._symbols:
            with suppress(Open):
                anchors = self._anchors(x, self._goal.args[0])
                for g in self._forms(x):
                    rate = slope(g, x)
                    for anchor in anchors:
                        there = replaced([g], {x: anchor})[0]
                        signs = probe.signs(there)
                        if 1 in signs or 1 in probe.signs((x - anchor) * rate) or not probe.is_defined(there):
                            continue
                        left = curves(core(rate, probe)) if probe.signs(rate) else []
                        moving = sum(x.label in curve.symbols for curve in left)
                        cost = (moving + (len(curves(there)) if signs else 0), len(left), len(signs))
                        strictly = self._goal.head == ">=" and not signs
                        if (x, anchor) not in found or cost < found[x, anchor][0]:
                            found[x, anchor] = cost, g, strictly
        for (x, anchor), (_, g, strictly) in sorted(found.items(), key=lambda pair: pair[1][0])[: 1 + self._effort]:
            region = [f for f in self._rest if x.label not in f.symbols or (f in self._region and f.head != "==")]
            if tied := [f for f in region if x.label in f.symbols and not f.symbols <= self._goal.symbols]:
                ends = [end for end in self._range(x) if end is not None]  # in place of ties to other symbols
                bounds = [compare(x, sign, end) for end in ends for sign in _SIGNS]
                shown = [bound for bound in bounds if self._reasoner.shows(self._region, bound)]
                region = [*(f for f in region if f not in tied), *shown]
            formulas = conjuncts([*region, apply(self._goal.head, g)])
            step = Step(reductions.by_slope, formulas, {"variable": x, "anchor": anchor, "strictly": strictly})
            yield [step] if g is self._goal.args[0] and not tied else [step, _instance(self._formulas, formulas, {})]

    def _tangents(self) -> Iterator[Move]:
        """Of powers with several bases. With one base, the slope does as well."""
        powers = [curve for curve in curves(self._goal) if curve.head == "^" and curve.args[1].symbols]
        bases = list(dict.fromkeys(power.args[0] for power in powers))
        if len(bases) != 2 or any(own.head == "or" and curves(own) for own in self._rest):
            return
        at_1 = [(power.args[1], ONE, power.args[0]) for power in powers]
        shared = [e for e in dict.fromkeys(p.args[1] for p in powers) if all(apply("^", b, e) in powers for b in bases)]
        tangents = [(e, *pair) for e in shared for pair in permutations(bases)] or at_1
        hints = {"powers": [apply("^", b, e) for e, b, _ in tangents], "points": [point for *_, point in tangents]}
        yield [Step(reductions.by_tangents, self._formulas, hints)]

    def _scalings(self) -> Iterator[Move]:
        """Homogeneity: a symbol may be taken as 1, if the others are scaled with it."""
        g, probe = self._goal.args[0], self._probe
        for y in (y for y in reversed(self._symbols) if probe.sign(y) > 0):
            others = [x for x in self._symbols if x is not y]
            for scaled in combinations(*([x / y, x * y, x] for x in others)):
                values = {x: value for x, value in zip(others, scaled, strict=True) if value is not x}
                ratio = replaced([g], values | {y: ONE})[0] / g
                moved = replaced([ratio], {x: x * Fraction(6 + k, 7 + k) for k, x in enumerate(values)})[0]
                if values and not probe.signs(ratio - moved) and probe.sign(ratio) > 0:
                    general = [*replaced(self._region, {y: ONE}), *replaced([self._goal], {y: ONE})]
                    kept = [f for f in general[:-1] if self._reasoner.shows(self._region, *replaced([f], values))]
                    yield [_instance(self._formulas, [*kept, general[-1]], values)]
                    return

    def _names(self) -> Iterator[Move]:
        """A name for the largest repeated term outside which one of its symbols does not occur."""
        parts, name = subterms(self._formulas), fresh(self._formulas)
        uses = Counter(arg for part in parts for arg in part.args)
        for term in reversed(subterms(self._goal.args)):
            if uses[term] > 1 and term.args and not is_curved(term) and self._goal.head in RELATIONS:
                *rest, goal = replaced(self._formulas, {term: name})
                gone = term.symbols - goal.symbols
                if gone and (len(gone) > 1 or high_powers([term]) or high_powers([goal])):
                    signs = [compare(name, sign, end) for end in (0, 1) for sign in _SIGNS]
                    light = [own for own in self._rest if not high_powers([own])]
                    facts = [f for f in signs if self._reasoner.shows(light, *replaced([f], {name: term}))]
                    kept = [own for own in rest if own.symbols.isdisjoint(gone)]
                    step = _instance(self._formulas, [*kept, *facts, goal], {name: term})
                    yield [step._replace(aside=[own for own in self._formulas if high_powers([own])])]
                    return

    def _pieces(self) -> Iterator[Move]:
        """In one symbol: keep apart the far ends, and the points at which the goal is tight or undefined."""
        if len(self._symbols) != 1:
            return
        (x,), g = self._symbols, self._goal.args[0]
        low, high = self._range(x)
        near = (1 if low is None or high is None else high - low) / Fraction(16)
        special = [
            a for a in self._anchors(x, g) if a.head == "number" and not self._probe.signs(*replaced([g], {x: a}))
        ]
        cuts = {a.value + side * near for a in special for side in (-1, 1)}
        cuts |= {8 * Fraction(min(high or 0, 0)) - 4} if low is None and (high or 0) > -FARTHEST_CUT else set()
        cuts |= {8 * Fraction(max(low or 0, 0)) + 4} if high is None and (low or 0) < FARTHEST_CUT else set()
        if inner := sorted(cut for cut in cuts if (low is None or low < cut) and (high is None or cut < high)):
            middle = [apply("and", compare(x, ">=", a), compare(x, "<=", b)) for a, b in pairwise(inner)]
            yield self._split(compare(x, "<=", inner[0]), *middle, compare(x, ">=", inner[-1]))
