"""Comparisons between expressions."""

import operator
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, Protocol

from verify.exact.expressions import Apply, Parser, Tree, symbols_in


class _Comparison(Protocol):
    def __call__(self, left: object, right: object, /) -> bool: ...


MAX_ROOT = 6  # the highest that z3 is given as an equation, and not only by bounds
COMPARISONS: dict[str, _Comparison] = {
    mark: getattr(operator, name)
    for mark, name in {"<": "lt", "<=": "le", "==": "eq", "!=": "ne", ">=": "ge", ">": "gt"}.items()
}


class Relation(NamedTuple):
    left: Tree
    comparison: str
    right: Tree


def parse_relations(text: str, any_length: bool = False) -> list[Relation]:
    """The links of a chain of comparisons such as `0 < a <= b`."""
    return relations_in(Parser(text, any_length))


def relations_in(parser: Parser) -> list[Relation]:
    left, relations = parser.sum(), []
    while mark := parser.take(*COMPARISONS, "="):
        relations.append(Relation(left, "==" if mark == "=" else mark, left := parser.sum()))
    if not relations:
        parser.fail("a comparison such as <")
    parser.finish()
    return relations


def differences(relations: Iterable[str], any_length: bool = False) -> list[tuple[Tree, str]]:
    """Each link of these relations as its left side less its right, with how that compares to 0."""
    return [
        (Apply("-", (left, right)), mark)
        for text in relations
        for left, mark, right in parse_relations(text, any_length)
    ]


def is_algebraic(tree: Tree) -> bool:
    """Whether its symbols meet only arithmetic, whole powers, Min and Max."""
    if not isinstance(tree, Apply) or not symbols_in(tree):
        return True
    if tree.head == "^":
        return isinstance(power := tree.args[1], Fraction) and power.denominator == 1 and is_algebraic(tree.args[0])
    return tree.head not in ("log", "exp", "sqrt", "floor") and all(map(is_algebraic, tree.args))


def symbols_related(relations: str) -> set[str]:
    return {name for difference, _ in differences([relations]) for name in symbols_in(difference)}
