"""Terms and formulas, kept as typed: nothing cancels, so x/x still needs x != 0. Equal ones are the same object."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Union
from weakref import WeakValueDictionary

from verify.base.errors import InputError
from verify.exact.balls import tick
from verify.exact.expressions import MAX_NESTING, Apply, NotRational, Tree, apply_rational, parse, split_at_commas
from verify.exact.rationals import spell
from verify.exact.relations import COMPARISONS, parse_relations

RELATIONS = (">", ">=", "==", "!=")
CHOICES = ("Min", "Max", "if")
# What no lemma speaks of: a floor, a whole power of any base, a sum, how many of its terms are undefined, the value of
# an unknown function, and whether such a function has a property.
OPAQUE = ("floor", "power", "Sum", "gaps", "call", "has")
Operand = Union["Term", int, Fraction]
_RANK = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}
MAX_SHOWN = 10_000  # parts of a term in a message


class Open(Exception):
    """A step could not be justified. `case` lists conditions under which it seems to fail."""

    def __init__(self, reason: str, case: Iterable["Term"] = ()) -> None:
        super().__init__(reason)
        self.case = list(case)


class Term:
    """`head` is "number" or "symbol", an operator or function, "named", "if", a relation to 0, "and" or "or".

    A number has a `value`, and a symbol or a named term has a `label`. The arguments of a sum are its bounds,
    and then the parts of its terms that are free of the index. In its `body` the index is #0, and those are #1, #2, ...
    """

    def __init__(self, head: str, args: tuple["Term", ...], label: str, value: Fraction, body: "Term | None") -> None:
        self.head, self.args, self.label, self.value, self.body = head, args, label, value, body
        self.is_plain: bool = head not in OPAQUE and all(arg.is_plain for arg in args)

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset([self.label] if self.head == "symbol" else ()).union(*(arg.symbols for arg in self.args))

    @cached_property
    def length(self) -> int:
        """How many parts it has when written out. Each level of abbreviations may double that."""
        parts = [summand(self, symbol(self.label))[1], *self.args[:2]] if self.body else self.args
        return 1 if self.head == "named" else 1 + sum(part.length for part in parts)

    @property
    def abridged(self) -> str:
        return repr(self) if self.length <= MAX_SHOWN else "[a formula too long to write out]"

    def __add__(self, other: Operand) -> "Term":
        return apply("+", self, other)

    def __sub__(self, other: Operand) -> "Term":
        return apply("-", self, other)

    def __rsub__(self, other: Operand) -> "Term":
        return apply("-", other, self)

    def __mul__(self, other: Operand) -> "Term":
        return apply("*", self, other)

    def __truediv__(self, other: Operand) -> "Term":
        return apply("/", self, other)

    def __rtruediv__(self, other: Operand) -> "Term":
        return apply("/", other, self)

    def __neg__(self) -> "Term":
        return apply("-", 0, self)

    __radd__, __rmul__ = __add__, __mul__

    def __repr__(self) -> str:
        return _spelled(self, 0)


_TERMS: WeakValueDictionary[tuple[str, tuple[Term, ...], str | Fraction, Term | None], Term] = WeakValueDictionary()
_NO_VALUE = Fraction(0)


def _term(
    head: str, args: tuple[Term, ...] = (), label: str = "", value: Fraction = _NO_VALUE, body: Term | None = None
) -> Term:
    key = head, args, value if head == "number" else label, body
    return _TERMS.get(key) or _TERMS.setdefault(key, Term(head, args, label, value, body))


def number(value: int | Fraction) -> Term:
    return _term("number", value=Fraction(value))


def symbol(name: str) -> Term:
    return _term("symbol", label=name)


def named(name: str, body: Term) -> Term:
    """`body`, which a solver step may treat as an unknown."""
    return _term("named", (body,), name)


ZERO, ONE, TRUE, FALSE = number(0), number(1), _term("and"), _term("or")


def apply(head: str, *operands: Operand) -> Term:
    args = tuple(arg if isinstance(arg, Term) else number(arg) for arg in operands)
    if head in ("and", "or"):
        parts = tuple(dict.fromkeys(part for arg in args for part in (arg.args if arg.head == head else [arg])))
        decisive = FALSE if head == "and" else TRUE
        return decisive if decisive in parts else parts[0] if len(parts) == 1 else _term(head, parts)
    if head == "sqrt":
        return apply("^", args[0], Fraction(1, 2))
    if head == "power" and (whole_number(args[1]) is not None or args[0].value > 0):
        return apply("^", *args)
    if head != "power" and all(arg.head == "number" for arg in args):
        if head in RELATIONS:
            return TRUE if COMPARISONS[head](args[0].value, 0) else FALSE
        with suppress(NotRational, InputError):  # what is undefined or huge stays as it is
            return number(apply_rational(head, [arg.value for arg in args]))
    if (head, args) in (("log", (ONE,)), ("exp", (ZERO,))):
        return ZERO if head == "log" else ONE
    return args[0] if head in ("+", "-") and args[1] is ZERO else _term(head, args)


def compare(left: Operand, comparison: str, right: Operand = 0) -> Term:
    if comparison in ("<", "<="):
        return compare(right, comparison.replace("<", ">"), left)
    return apply(comparison, apply("-", left, right))


def whole(term: Term) -> Term:
    return compare(apply("floor", term), "==", term)


def unknown(name: str, argument: Term) -> Term:
    return _term("call", (argument,), name)


def has(function: str, name: str) -> Term:
    """The formula that an unknown function has this property."""
    return compare(_term("has", label=f"[{function} is {name}]"), ">")


def summed(term: Term, index: Term, low: Term, high: Term) -> Term:
    """The index is hidden in the body, so no substitution can reach it."""
    parts = subterms([term], lambda part: index.label not in part.symbols)
    free = [part for part in parts if index.label not in part.symbols and part.head != "number"]
    (body,) = replaced([term], {part: symbol(f"#{k}") for k, part in enumerate([index, *free])})
    return _term("Sum", (low, high, *free), index.label, body=body)


def summand(total: Term, index: Term) -> tuple[list[Term], Term]:
    """The conditions for one term of a sum to be defined, and that term."""
    body, changes = total.body or ZERO, {symbol(f"#{k}"): part for k, part in enumerate([index, *total.args[2:]])}
    term, *defined = replaced([body, *domain([body])], changes)
    return conjuncts(defined), term


def rebuilt(term: Term, args: tuple[Term, ...], body: Term | None) -> Term:
    if args == term.args and body is term.body:
        return term
    return _term(term.head, args, term.label, body=body) if term.label else apply(term.head, *args)


def is_formula(term: Term) -> bool:
    return term.head in (*RELATIONS, "and", "or")


def negated(formula: Term) -> Term:
    """Where a term is undefined, a relation and its negation both fail. Of `with_domain`'s formulas, one holds."""
    if formula.head in RELATIONS:
        return compare(formula.args[0], {">": "<=", ">=": "<", "==": "!=", "!=": "=="}[formula.head])
    return apply("or" if formula.head == "and" else "and", *map(negated, formula.args))


def conjuncts(formulas: Iterable[Term]) -> list[Term]:
    whole = apply("and", *formulas)
    return list(whole.args) if whole.head == "and" else [whole]


def subterms(roots: Iterable[Term], skip: Callable[[Term], bool] = lambda _: False) -> list[Term]:
    """Each subterm once, after those inside it. What `skip` picks is not entered."""
    tick()  # every costly operation on terms walks them, and comes this way
    seen: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term not in seen:
            for arg in () if skip(term) else term.args:
                visit(arg)
            seen[term] = None

    for root in roots:
        visit(root)
    return list(seen)


def replaced(formulas: Iterable[Term], changes: Mapping[Term, Term]) -> list[Term]:
    roots, done = list(formulas), dict(changes)
    for term in subterms(roots, changes.__contains__):
        if term not in done:
            done[term] = rebuilt(term, tuple(done[arg] for arg in term.args), term.body)
    return [done[root] for root in roots]


def whole_number(term: Term) -> int | None:
    return int(term.value) if term.head == "number" and term.value.denominator == 1 else None


def domain(terms: Iterable[Term], moving: Collection[str] = ()) -> Iterator[Term]:
    """The conditions for the terms to be defined, inner ones first, and to be smooth in the `moving` symbols."""
    for term in subterms(terms):
        if term.head == "/":
            yield compare(term.args[1], "!=")
        elif term.head == "log":
            yield compare(term.args[0], ">")
        elif term.head == "Sum" and term.body:
            low, high = term.args[:2]
            yield from (whole(low), whole(high), compare(high + 1, ">=", low))
            if conjuncts(domain([term.body])):
                yield compare(_term("gaps", term.args, term.label, body=term.body), "==")
        elif term.head == "power":
            yield from (whole(term.args[1]), apply("or", compare(term.args[0], "!="), compare(term.args[1], ">=")))
        elif term.head == "^":
            base, exponent = term.args
            if (power := whole_number(exponent)) is not None:
                yield compare(base, "!=") if power < 0 else TRUE
            elif not term.symbols.isdisjoint(moving):
                yield compare(base, ">")
            else:
                yield compare(base, ">=")
                yield apply("or", compare(base, ">"), compare(exponent, ">"))


def with_domain(formulas: Iterable[Term]) -> list[Term]:
    """What it means for the formulas to hold: a relation holds only where it is defined."""
    return conjuncts(
        apply("and", *domain([formula]), formula)
        if formula.head in RELATIONS
        else apply(formula.head, *(apply("and", *with_domain([part])) for part in formula.args))
        for formula in formulas
    )


def closure(formula: Term) -> Term:
    """What a formula in continuous terms leaves true in the limit."""
    if formula.head in ("and", "or"):
        return apply(formula.head, *map(closure, formula.args))
    return TRUE if formula.head == "!=" else apply(">=", *formula.args) if formula.head == ">" else formula


def is_affine(term: Term, moving: Collection[str]) -> bool:
    parts = (part for part in subterms([term]) if part.head not in ("+", "-", "named"))
    shapes = ((part.head, [arg.symbols.isdisjoint(moving) for arg in part.args]) for part in parts)
    return all(any(fixed) if head == "*" else all(fixed[1:] if head == "/" else fixed) for head, fixed in shapes)


def _from_tree(tree: Tree, names: Callable[[str], Term]) -> Term:
    if isinstance(tree, Apply):
        return apply(tree.head, *(_from_tree(arg, names) for arg in tree.args))
    return names(tree) if isinstance(tree, str) else number(tree)


def read_term(text: str, names: Callable[[str], Term] = symbol) -> Term:
    return _from_tree(parse(text), names)


def _split_at(word: str, text: str) -> list[str]:
    """At each place where the word stands outside all brackets."""
    parts = [""]
    for piece in re.split(rf"\b({word})\b", text):
        if piece == word and parts[-1].count("(") == parts[-1].count(")"):
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def joined(text: str, read_chain: Callable[[str], Term], depth: int = 0) -> Term:
    """Chains of comparisons, joined by `and`, then by `or`, then by commas for `and`, with brackets."""
    if len(parts := split_at_commas(text)) > 1:
        return apply("and", *(joined(part, read_chain, depth) for part in parts))
    for word in ("or", "and"):
        if len(parts := _split_at(word, text)) > 1:
            return apply(word, *(joined(part, read_chain, depth) for part in parts))
    inner = text.strip()[1:-1]
    opened = accumulate((character == "(") - (character == ")") for character in inner)
    if text.strip() == f"({inner})" and min(opened, default=0) >= 0 and depth < MAX_NESTING:
        return joined(inner, read_chain, depth + 1)
    return read_chain(text)


def read_formula(text: str, names: Callable[[str], Term] = symbol) -> Term:
    def read_chain(chain: str) -> Term:
        links = parse_relations(chain)
        return apply("and", *(compare(_from_tree(a, names), sign, _from_tree(b, names)) for a, sign, b in links))

    return joined(text, read_chain)


def _spelled(term: Term, rank: int) -> str:
    if term.length > MAX_SHOWN:
        tick()
    head, args = "^" if term.head == "power" else term.head, term.args
    if head in ("symbol", "named", "has"):
        return term.label
    if term.body:
        text = f"Sum({summand(term, symbol(term.label))[1]}, ({term.label}, {args[0]}, {args[1]}))"
        return text if head == "Sum" else f"the number of undefined terms in {text}"
    if head == "number":
        text, own = spell(term.value), 0 if term.value < 0 else 4 if term.value.denominator == 1 else 2
    elif head in RELATIONS:
        left, right = args[0].args if args[0].head == "-" else (args[0], ZERO)
        return f"{left} {head} {right}"
    elif head in ("and", "or"):
        text, own = f" {head} ".join(_spelled(arg, 1) for arg in args) or ("true" if term is TRUE else "false"), 0
    elif head == "-" and args[0] is ZERO:
        text, own = f"-{_spelled(args[1], 2)}", 1
    elif head in _RANK:
        own, sign = _RANK[head], f" {head} " if head in "+-" else head
        text = _spelled(args[0], own + (head == "^")) + sign + _spelled(args[1], own + 1)
    else:
        return f"{term.label or head}({', '.join(map(repr, args))})"
    return f"({text})" if own < rank else text
