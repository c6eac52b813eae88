"""Exact bounds on the slope of an expression in one variable, over a whole interval."""

from fractions import Fraction

from verify.base.errors import InputError
from verify.exact.expressions import Apply, NotRational, Tree, apply_rational, evaluate, symbols_in

Interval = tuple[Fraction, Fraction]
_ZERO: Interval = (Fraction(0),) * 2
_ONE: Interval = (Fraction(1),) * 2


def _combine(head: str, left: Interval, right: Interval) -> Interval:
    if left[0] is left[1] and right[0] is right[1]:  # two constants, as in most of a linear function
        value = apply_rational(head, [left[0], right[0]])
        return value, value
    corners = [apply_rational(head, [a, b]) for a in left for b in right]
    return min(corners), max(corners)


def _power(base: Interval, exponent: Fraction) -> Interval:
    # Monotone on each side of zero, so the extremes are at the ends or at zero, where a negative power raises.
    points = [*base, *([Fraction(0)] if base[0] < 0 < base[1] else [])]
    values = [apply_rational("^", [point, exponent]) for point in points]
    return min(values), max(values)


def _bounds(tree: Tree, domain: Interval) -> tuple[Interval, Interval]:
    """Intervals that hold the value and the derivative."""
    if not isinstance(tree, Apply):
        return (domain, _ONE) if isinstance(tree, str) else ((tree, tree), _ZERO)
    if not symbols_in(tree):
        return (evaluate(tree, {}),) * 2, _ZERO
    values, slopes = zip(*[_bounds(arg, domain) for arg in tree.args], strict=True)
    if tree.head in ("Min", "Max"):
        low, high = (apply_rational(tree.head, list(ends)) for ends in zip(*values, strict=True))
        active = [slope for value, slope in zip(values, slopes, strict=True) if value[0] <= high and value[1] >= low]
        return (low, high), (min(slope[0] for slope in active), max(slope[1] for slope in active))
    if len(values) == 1:
        raise NotRational
    (f, g), (df, dg) = values, slopes
    if tree.head in ("+", "-"):
        return _combine(tree.head, f, g), _combine(tree.head, df, dg)
    if tree.head == "^":
        if g[0] != g[1]:
            raise NotRational
        return _power(f, g[0]), _combine("*", _combine("*", g, _power(f, g[0] - 1)), df)
    if tree.head == "/":
        g, dg = _power(g, Fraction(-1)), _combine("-", _ZERO, _combine("*", dg, _power(g, Fraction(-2))))
    return _combine("*", f, g), _combine("+", _combine("*", df, g), _combine("*", f, dg))


def slope_bounds(tree: Tree, domain: Interval) -> Interval | None:
    """An interval that holds the slope of every chord over `domain`, or None if none is found."""
    try:
        return _bounds(tree, domain)[1]
    except (NotRational, InputError):
        return None


def has_corners(tree: Tree) -> bool:
    return isinstance(tree, Apply) and (tree.head in ("Min", "Max") or any(map(has_corners, tree.args)))
