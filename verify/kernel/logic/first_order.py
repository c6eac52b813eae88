"""Formulas of first-order logic with sorts, read from Python's notation into SMT-LIB. Nothing is ever run."""

import ast
import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from verify.base.errors import Rejected, brief, require

BOOL, INT, REAL = "Bool", "Int", "Real"
MAX_LENGTH = 10**6  # a chain of comparisons repeats its middle terms, so a text can double at each level
KEYWORDS = ("all", "any", "implies", "sum", "at")  # calls that the notation reads by itself, so no symbol's name
_COMPARISONS = {ast.Eq: "=", ast.NotEq: "distinct", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}


class Term(NamedTuple):
    text: str
    sort: str
    free: frozenset["Term"] = frozenset()

    def to(self, sort: str) -> "Term":
        if (self.sort, sort) == (INT, REAL):
            return node("to_real", REAL, self)
        require(self.sort == sort, f"a term of the sort {self.sort} stands where one of {sort} is needed")
        return self


def node(head: str, sort: str, *parts: Term) -> Term:
    text = f"({head} {' '.join(part.text for part in parts)})" if parts else head
    require(len(text) <= MAX_LENGTH, "a formula is too long")
    return Term(text, sort, frozenset().union(*map(variables, parts)))


def variables(term: Term) -> frozenset[Term]:
    """The free ones. A variable is a term whose text starts with "?"."""
    return frozenset([term]) if term.text[0] == "?" else term.free


def logical(head: str, *parts: Term) -> Term:
    return node(head, BOOL, *(part.to(BOOL) for part in parts))


def arithmetic(head: str, *parts: Term) -> Term:
    """Sorts are checked here, since z3 would take a truth value for 0 or 1."""
    return node(head, REAL, *(part.to(REAL) for part in parts))


def _alike(*parts: Term) -> list[Term]:
    return [part.to(REAL if any(own.sort == REAL for own in parts) else parts[0].sort) for part in parts]


def compared(head: str, left: Term, right: Term) -> Term:
    require(head in ("=", "distinct") or left.sort in (INT, REAL), "only numbers have an order")
    return node(head, BOOL, *_alike(left, right))


def chosen(condition: Term, yes: Term, no: Term) -> Term:
    yes, no = _alike(yes, no)
    return node("ite", yes.sort, condition.to(BOOL), yes, no)


def binders(bound: Iterable[Term]) -> str:
    return "(" + " ".join(f"({own.text} {own.sort})" for own in bound) + ")"


def quantified(head: str, bound: Iterable[Term], body: Term) -> Term:
    used = sorted(variables(body.to(BOOL)).intersection(bound))  # no sort is empty
    return Term(f"({head} {binders(used)} {body.text})", BOOL, variables(body).difference(used)) if used else body


def substituted(term: Term, values: Mapping[Term, Term]) -> Term:
    """All at once. A `let` of SMT-LIB captures no variable."""
    used = {own: value.to(own.sort) for own, value in values.items() if own in variables(term)}
    pairs = " ".join(f"({own.text} {value.text})" for own, value in used.items())
    free = variables(term).difference(used).union(*map(variables, used.values()))
    return Term(f"(let ({pairs}) {term.text})", term.sort, free) if used else term


class Language:
    """A variable is a letter, which tells its sort, and perhaps digits. Every other name is a symbol."""

    def __init__(self, letters: Mapping[str, str]) -> None:
        self._sorts = {letter: sort for sort, own in letters.items() for letter in own}
        self.symbols: dict[str, tuple[list[str], str]] = {}

    def is_variable(self, name: str) -> bool:
        return name[0] in self._sorts and bool(re.fullmatch(".[0-9]*", name))

    def variable(self, tree: ast.expr) -> Term:
        if not isinstance(tree, ast.Name) or not self.is_variable(tree.id):
            raise Rejected(f"{brief(ast.unparse(tree))} is no variable")
        return Term("?" + tree.id, self._sorts[tree.id[0]])

    def applied(self, name: str, *arguments: Term) -> Term:
        require(name in self.symbols, f"there is no symbol {brief(name)}")
        sorts, sort = self.symbols[name]
        require(len(sorts) == len(arguments), f"{name} takes {len(sorts)} arguments")
        return node("$" + name, sort, *map(Term.to, arguments, sorts))

    def ranged(self, loops: list[ast.comprehension]) -> tuple[list[Term], Term]:
        """The variables of `for i in Player if ...`, and the condition."""
        bound = [self.variable(loop.target) for loop in loops]
        require([own.sort for own in bound] == [ast.unparse(loop.iter) for loop in loops], "a variable leaves its sort")
        return bound, logical("and", Term("true", BOOL), *(self.read(own) for loop in loops for own in loop.ifs))

    def read(self, tree: ast.expr) -> Term:
        match tree:
            case ast.Constant(bool(value)):
                return Term(str(value).lower(), BOOL)
            case ast.Constant(int(value)):
                return Term(str(value), INT)
            case ast.Name(name):
                return self.variable(tree) if self.is_variable(name) else self.applied(name)
            case ast.UnaryOp(ast.Not(), operand):
                return logical("not", self.read(operand))
            case ast.UnaryOp(ast.USub(), operand):
                return arithmetic("-", self.read(operand))
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                return arithmetic(_ARITHMETIC[type(operator)], self.read(left), self.read(right))
            case ast.BoolOp(connective, parts):
                return logical("and" if isinstance(connective, ast.And) else "or", *map(self.read, parts))
            case ast.Compare(left, signs, rest) if all(type(sign) in _COMPARISONS for sign in signs):
                pairs = zip(signs, pairwise(map(self.read, [left, *rest])), strict=True)
                return logical("and", *(compared(_COMPARISONS[type(sign)], *pair) for sign, pair in pairs))
            case ast.IfExp(condition, yes, no):
                return chosen(self.read(condition), self.read(yes), self.read(no))
            case ast.Call(ast.Name("all" | "any" as name), [ast.GeneratorExp(body, loops)], []):
                bound, within = self.ranged(loops)
                head, link = ("forall", "=>") if name == "all" else ("exists", "and")
                return quantified(head, bound, logical(link, within, self.read(body)))
            case ast.Call(ast.Name("implies"), [condition, body], []):
                return logical("=>", self.read(condition), self.read(body))
            case ast.Call(ast.Name(name), arguments, []):
                return self.applied(name, *map(self.read, arguments))
        raise Rejected(f"{brief(ast.unparse(tree))} is no term")


def parsed(text: str) -> list[ast.expr]:
    """The expressions between the commas."""
    try:
        tree = ast.parse(f"[{text}]", mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        tree = None
    if not isinstance(tree, ast.List):
        raise Rejected(f"cannot read {brief(text)}")
    return tree.elts
