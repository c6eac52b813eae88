"""The parts of expressions that arithmetic cannot open up: symbols, logarithms, exponentials and roots."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from math import gcd

from verify.exact.expressions import Apply, NotRational, Tree, evaluate, symbols_in

MAX_POWER = 64


def fold(tree: Tree) -> Tree:
    """The tree with its rational parts worked out, so that equal atoms are equal trees."""
    if not isinstance(tree, Apply):
        return tree
    tree = Apply(tree.head, tuple(map(fold, tree.args)))
    if tree.head == "sqrt":
        return Apply("^", (tree.args[0], Fraction(1, 2)))
    try:
        return evaluate(tree, {}) if all(isinstance(arg, Fraction) for arg in tree.args) else tree
    except NotRational:
        return tree


def is_atom(tree: Tree) -> bool:
    if not isinstance(tree, Apply):
        return isinstance(tree, str)
    if tree.head == "^":
        return not (isinstance(power := tree.args[1], Fraction) and power.denominator == 1 and abs(power) <= MAX_POWER)
    return tree.head in ("log", "exp") or (tree.head in ("Min", "Max") and bool(symbols_in(tree)))


def atoms_in(tree: Tree) -> Iterator[Tree]:
    """Inner ones first."""
    for arg in tree.args if isinstance(tree, Apply) else ():
        yield from atoms_in(arg)
    if is_atom(tree):
        yield tree


def radicand(tree: Tree) -> Fraction | None:
    """The positive rational of which the tree is the logarithm, or a small fractional power."""
    match tree:
        case Apply("log", (Fraction() as number,)) if number > 0:
            return number
        case Apply("^", (Fraction() as number, Fraction() as power)) if number > 0:
            return number if max(abs(power.numerator), power.denominator) <= MAX_POWER else None
    return None


def coprime_base(trees: Iterable[Tree]) -> list[int]:
    """Numbers without common factors whose powers make up every radicand. It needs no factorising."""
    numbers = filter(None, (radicand(atom) for tree in trees for atom in atoms_in(tree)))
    waiting = [part for number in numbers for part in number.as_integer_ratio()]
    base: list[int] = []
    while waiting:
        number = waiting.pop()
        if shared := next((own for own in base if gcd(own, number) > 1), None):
            base.remove(shared)
            common = gcd(shared, number)
            waiting += [common, shared // common, number // common]
        elif number > 1:
            base.append(number)
    return sorted(base)


def over_base(tree: Tree, base: Sequence[int]) -> Tree:
    """The tree with log(6) as log(2) + log(3), and likewise roots, so that such identities hold as polynomials."""
    if not isinstance(tree, Apply):
        return tree
    if (rest := radicand(tree)) is None:
        return Apply(tree.head, tuple(over_base(arg, base) for arg in tree.args))
    parts: list[Tree] = [Fraction(tree.head == "^")]
    for number in base:
        times = 0
        for direction in (1, -1):
            while (rest**direction).numerator % number == 0:
                rest, times = rest / Fraction(number) ** direction, times + direction
        if times and isinstance(power := tree.args[-1], Fraction) and tree.head == "^":
            whole, left = divmod(times * power.numerator, power.denominator)
            root = Apply("^", (Fraction(number), Fraction(1, power.denominator)))
            parts += [Fraction(number) ** whole, *[Apply("^", (root, Fraction(left)))] * bool(left)]
        elif times:
            parts.append(Apply("*", (Fraction(times), Apply("log", (Fraction(number),)))))
    return reduce(lambda a, b: Apply("*" if tree.head == "^" else "+", (a, b)), parts) if rest == 1 else tree
