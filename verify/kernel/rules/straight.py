"""Whether an F or a G, in any spelling, is a straight line."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from verify.base.errors import InputError
from verify.exact.expressions import Apply, NotRational, Tree, evaluate, parse, symbols_in
from verify.kernel.rules.acceptance import VARIABLE, Line


def degree(tree: Tree, variable: str) -> int:
    """0 for a constant, 1 for what its form shows to be a straight line, and more for anything else."""
    if not isinstance(tree, Apply):
        return int(tree == variable)
    degrees = [degree(arg, variable) for arg in tree.args]
    if tree.head in ("+", "-"):
        return max(degrees)
    return sum(degrees) if tree.head == "*" or (tree.head == "/" and not degrees[1]) else 2 * any(degrees)


@lru_cache(1 << 10)
def read_function(name: str, text: str) -> tuple[Tree, Line | None]:
    """Its tree, and the rational line that its form shows it to be."""
    tree, variable = parse(text), VARIABLE[name]
    if other := (symbols_in(tree) - {variable}).intersection(VARIABLE.values()):
        raise InputError(f"{name} is a function of {variable}; write it in place of {min(other)}")
    with suppress(NotRational):
        if degree(tree, variable) <= 1:
            start = evaluate(tree, {variable: Fraction(0)})
            return tree, (evaluate(tree, {variable: Fraction(1)}) - start, start)
    return tree, None
