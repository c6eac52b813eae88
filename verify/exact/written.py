"""Values as users write them, read before anything is known of their symbols. Each keeps its spelling."""

from collections.abc import Iterable
from fractions import Fraction

from verify.exact import formulas, operations
from verify.exact.expressions import ARITHMETIC, Apply, NotRational, Tree, apply_rational, symbols_in, too_large
from verify.exact.formulas import Formula, Value, symbols_of
from verify.exact.rationals import spell

MAX_EXPONENT = 40_000
SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly a text binds
_RANK = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "^": POWER}


def apply(head: str, args: list[Value]) -> Value:
    """As `operations.apply`, but it asks nothing about a symbol. What would need that is left open."""
    first, last = args[0], args[-1]
    if head in ("^", "exp") and not symbols_of(last) and not -MAX_EXPONENT < last < MAX_EXPONENT:
        too_large()
    symbols = frozenset().union(*map(symbols_of, args))
    if not symbols or head in (*ARITHMETIC, "exp") or (head == "/" and not symbols_of(last)):
        return operations.apply(head, args)
    if head in ("Min", "Max"):
        choices = {spell(arg) for arg in args if symbols_of(arg)}
        if fixed := [arg for arg in args if not symbols_of(arg)]:
            choices.add(spell(operations.apply(head, fixed)))
        return formulas.unknown(f"{head}({', '.join(sorted(choices))})", "open", symbols) if len(choices) > 1 else first
    if head == "floor":
        return formulas.unknown(f"floor({spell(first)})", "open", symbols)
    if head == "^" and isinstance(last, Formula):
        base, exponent = (text if text.isalnum() else f"({text})" for text in map(spell, args))
        return formulas.unknown(f"({base}**{exponent})", "open", symbols)
    if head == "/":
        return first / last
    return formulas.log(first) if head == "log" else formulas.power(first, last if head == "^" else Fraction(1, 2))


def greatest(values: Iterable[Value]) -> Value:
    return apply("Max", list(values))


def _is_even(tree: Tree) -> bool:
    return isinstance(tree, Fraction) and tree > 0 and tree % 2 == 0


def tidied(tree: Tree) -> tuple[Tree, Value]:
    """The tree with its rational parts worked out, and its value."""
    if not isinstance(tree, Apply):
        return tree, formulas.symbol(tree) if isinstance(tree, str) else tree
    match tree:
        # Once the square is multiplied out, nothing shows that its root is |x|.
        case Apply("sqrt" | "^", (Apply("^", (x, k)), *outer)) if _is_even(k) and not symbols_in(x):
            own, value = tidied(x)
            size = (own, value) if value >= 0 else _step("-", [(Fraction(0), Fraction(0)), (own, value)])
            exponent = tidied(Apply("*", (k, *(outer or [Fraction(1, 2)]))))
            return size if exponent[0] == 1 else _step("^", [size, exponent])
    return _step(tree.head, list(map(tidied, tree.args)))


def _step(head: str, parts: list[tuple[Tree, Value]]) -> tuple[Tree, Value]:
    args = [value for _, value in parts]
    rationals = [arg for arg in args if isinstance(arg, Fraction)]
    try:
        value = apply_rational(head, rationals) if len(rationals) == len(args) else apply(head, args)
    except NotRational:
        value = apply(head, args)
    return Apply(head, tuple(tree for tree, _ in parts)) if isinstance(value, Formula) else value, value


def _conditions(tree: Tree) -> int:
    """How many of its operations may have no value at some values of the symbols."""
    if not isinstance(tree, Apply):
        return 0
    last = tree.args[-1]
    if tree.head == "^":
        is_partial = not (isinstance(last, Fraction) and last >= 0 and last.denominator == 1) and symbols_in(tree)
    else:
        is_partial = tree.head in ("/", "sqrt", "log") and symbols_in(last)
    return bool(is_partial) + sum(map(_conditions, tree.args))


def read(tree: Tree) -> Value:
    """What cancels is dropped, unless that would hide where there is no value, as in a/a."""
    tidy, value = tidied(tree)
    if (conditions := _conditions(tree)) > _conditions(tidy):
        tidy = tree
    if symbols_in(tidy) != symbols_of(value):
        if not conditions:
            return value
        value = formulas.unknown(f"({spell_tree(tidy)})", "open", symbols_in(tidy))
    if isinstance(value, Formula):
        value = Formula(value.terms)  # of its own, since a symbol's is shared
        value.written = spell_tree(tidy)
    return value


def spell_tree(tree: Tree, rank: int = SUM) -> str:
    """In brackets if it binds less tightly than `rank`."""
    if isinstance(tree, str):
        return tree
    if isinstance(tree, Fraction):
        text, own = spell(tree), SUM if tree < 0 else ATOM if tree.denominator == 1 else PRODUCT
    elif tree.head not in _RANK:
        return f"{tree.head}({', '.join(map(spell_tree, tree.args))})"
    elif tree.head == "-" and tree.args[0] == 0:
        text, own = f"-{spell_tree(tree.args[1], PRODUCT)}", SUM
    else:
        own, sign = _RANK[tree.head], {"+": " + ", "-": " - ", "^": "**"}.get(tree.head, tree.head)
        text = spell_tree(tree.args[0], own + (tree.head == "^")) + sign + spell_tree(tree.args[1], own + 1)
    return f"({text})" if own < rank else text
