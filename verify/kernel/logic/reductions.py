"""Rules that refute formulas by way of other lemmas. Each raises Open unless all its conditions are shown."""

from collections.abc import Sequence
from functools import cache

from verify.kernel.logic.derivatives import slope, smooth
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.terms import (
    FALSE,
    ONE,
    RELATIONS,
    ZERO,
    Open,
    Term,
    apply,
    compare,
    domain,
    negated,
    replaced,
    symbol,
    whole_number,
    with_domain,
)

Terms = Sequence[Term]


def sides(relation: Term) -> tuple[Term, Term]:
    """Two terms that have this relation to each other."""
    (gap,) = relation.args
    if gap.head == "-" and gap.args[0] is ZERO and gap.args[1].head == "-":
        return gap.args[1].args[1], gap.args[1].args[0]
    return (gap.args[0], gap.args[1]) if gap.head == "-" else (gap, ZERO)


def by_equation(reasoner: Reasoner, formulas: Terms, variable: Term, value: Term) -> None:
    if variable.head != "symbol":  # n == 2 does not turn (-1)^2 into (-1)^n
        raise Open("an equation gives a value to a symbol")
    reasoner.need(formulas, [compare(variable, "==", value)])
    reasoner.need(with_domain(replaced(formulas, {variable: value})), [FALSE])


def by_split(reasoner: Reasoner, formulas: Terms, cases: Terms) -> None:
    """One of the cases holds, and each contradicts the formulas."""
    reasoner.need(formulas, [apply("or", *cases)])
    for case in cases:
        reasoner.need([case, *formulas], [FALSE])


def by_instance(reasoner: Reasoner, formulas: Terms, general: Terms, symbols: Terms, values: Terms) -> None:
    """The `general` formulas cannot all hold, yet these imply that they do with the values put for the symbols."""
    if len(symbols) != len(values) or any(name.head != "symbol" for name in symbols):
        raise Open("an instance gives one value to each of some symbols")
    reasoner.need(general, [FALSE])
    # The domain is taken first, since (-1)^n is undefined even where n is given the value 2.
    instance = replaced(with_domain(general), dict(zip(symbols, values, strict=True)))
    reasoner.need(with_domain(formulas), [*domain(values), *instance])


def by_slope(reasoner: Reasoner, formulas: Terms, variable: Term, anchor: Term, strictly: bool) -> None:
    """The last formula says that g is positive, or not negative. But g rises towards the anchor, and fails there."""
    if not formulas or formulas[-1].head not in (">", ">="):
        raise Open("a slope needs an inequality")
    if variable.head != "symbol" or variable.label in anchor.symbols:
        raise Open("a slope is taken in a symbol, from an anchor that is free of it")
    region, (g,) = with_domain(formulas[:-1]), formulas[-1].args
    rate, names = slope(g, variable), anchor.symbols.union(variable.symbols, *(own.symbols for own in formulas))
    between = symbol(max(sorted(names), key=len) + "'")
    reasoner.need(region, [*domain([anchor]), *([compare(variable, "!=", anchor)] if strictly else [])])
    for side, falls in ((">", "<"), ("<", ">")):
        part = [*region, compare(variable, side, anchor)]
        if not reasoner.shows(part, FALSE):
            way = [compare(variable, side, between), compare(between, side, anchor)]
            reasoner.need([*part, *way], replaced(region, {variable: between}))
            reasoner.need(part, [*smooth(g, variable), compare(rate, falls if strictly else f"{falls}=")])
    # A term with a slope is continuous wherever it is defined, so it needs none at the anchor itself.
    failure = compare(g, "<=") if strictly else negated(formulas[-1])
    reasoner.need(region, replaced(with_domain([failure]), {variable: anchor}))


def by_tangents(reasoner: Reasoner, formulas: Terms, powers: Terms, points: Terms) -> None:
    """b^e is strictly convex in b > 0 where e (e - 1) > 0, and strictly concave where that is negative."""
    if len(powers) != len(points) or any(power.head != "^" for power in powers):
        raise Open("a tangent touches a power at a point")
    facts = []
    for power, point in zip(powers, points, strict=True):
        base, e = power.args
        reasoner.need(with_domain(formulas), [compare(base, ">"), compare(point, ">"), *domain([e])])
        value, height = (ONE if own is ONE else apply("^", own, e) for own in (base, point))
        gap, bend = value - height * (1 + e * (base / point - 1)), e * (e - 1)
        touches = apply("and", compare(bend * (base - point), "=="), compare(gap, "=="))
        facts.append(apply("or", compare(bend * gap, ">"), touches))
    reasoner.need([*facts, *formulas], [FALSE])


def in_logarithms(reasoner: Reasoner, formulas: Terms, targets: Terms) -> dict[Term, Term]:
    """For each target, an equal term or an equivalent relation in the logarithms of its factors, if it has one."""
    known = with_domain(formulas)

    @cache
    def polar(term: Term) -> tuple[int, Term]:
        """s and u with term = s exp(u), wherever the formulas hold and the term is defined. s is 0 if none is shown."""
        if term.head == "exp":
            return 1, term.args[0]
        if term.head in ("*", "/"):
            (s, u), (t, v) = map(polar, term.args)
            if s * t:
                return s * t, u + v if term.head == "*" else u - v
        elif term.head == "^":
            (s, u), (base, e) = polar(term.args[0]), term.args
            whole = whole_number(e)
            if s > 0 or (s and whole is not None):
                return s if (whole or 0) % 2 else 1, e * u
            if whole is not None and whole % 2 == 0 and reasoner.shows(known, compare(base, "!=")):
                return 1, e / 2 * apply("log", apply("^", base, 2))
        for sign, size in ((1, term), (-1, -term)):
            if reasoner.shows(known, compare(size, ">")):
                return sign, apply("log", size)
        return 0, ZERO

    changes = {}
    for target in targets:
        if target.head in RELATIONS:
            (s, u), (t, v) = map(polar, sides(target))
            if s == t != 0:
                changes[target] = apply(target.head, u - v if s > 0 else v - u)
        elif target.head == "log" and polar(target.args[0])[0] > 0:
            changes[target] = polar(target.args[0])[1]
        elif target.head == "^" and polar(target)[0]:
            sign, size = polar(target)
            changes[target] = apply("exp", size) if sign > 0 else -apply("exp", size)
        elif target.head == "^" and reasoner.shows(known, compare(target.args[0], "=="), compare(target.args[1], ">")):
            changes[target] = ZERO
    return changes


def by_logarithms(reasoner: Reasoner, formulas: Terms, targets: Terms) -> None:
    reasoner.need(with_domain(replaced(formulas, in_logarithms(reasoner, formulas, targets))), [FALSE])
