"""The border with sympy. It decides nothing: its automatic evaluation takes signs from floats."""

from contextlib import suppress
from fractions import Fraction

import sympy

from verify.base.errors import InputError, brief
from verify.exact.expressions import ARITHMETIC, Apply, Tree, is_symbol, parse, symbols_in
from verify.exact.formulas import judge, no_value, terms_of
from verify.exact.signs import vanishes
from verify.exact.written import ATOM, POWER, PRODUCT, SUM, spell_tree, tidied

MAX_EVALUATED = 1000


def _power(base: sympy.Basic, exponent: sympy.Basic) -> str:
    if exponent is sympy.S.Half:
        return f"sqrt({spell_expression(base)})"
    return _spelled(base, POWER) if exponent is sympy.S.One else f"{_spelled(base, ATOM)}**{_spelled(exponent, ATOM)}"


def _product(factors: tuple[sympy.Basic, ...]) -> str:
    is_negative, above, below = False, [], []
    for factor in sorted(
        factors,
        key=lambda own: (not own.is_Number, own.is_Add, spell_expression(own.as_base_exp()[0] if own.is_Pow else own)),
    ):
        if factor.is_Number:
            is_negative ^= bool(factor < 0)
            top, _, bottom = spell_expression(abs(factor)).partition("/")
            above += [] if top == "1" else [top]
            below += [bottom] if bottom else []
        elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            below.append(_power(factor.base, -factor.exp))
        else:
            above.append(_spelled(factor, POWER))
    top, bottom = "*".join(above) or "1", "*".join(below)
    text = top if not below else f"{top}/{bottom}" if len(below) == 1 else f"{top}/({bottom})"
    return f"-{text}" if is_negative else text


def _spelled(part: sympy.Basic, rank: int) -> str:
    """In brackets if it binds less tightly than `rank`. Parts are sorted here, so no release of sympy matters."""
    if part.is_Rational:
        return spell_tree(Fraction(int(part.p), int(part.q)), rank)
    if part.is_Float:
        # sympy's own spelling stops at 15 digits, which would hide a double's rounding noise. But 1e-400 is no double.
        is_double = part._prec == 53 and sympy.Float(float(part)) == part
        text, own = repr(float(part)) if is_double else str(part), SUM if part < 0 else ATOM
    elif part.is_Symbol and is_symbol(part.name):
        text, own = part.name, ATOM
    elif part is sympy.E:
        text, own = "exp(1)", ATOM
    elif part.is_Add:
        terms = sorted(
            (_spelled(term, PRODUCT if term.is_Add else SUM) for term in part.args),
            key=lambda t: (t[0] == "-", t[0].isdigit(), t),
        )
        text, own = terms[0] + "".join(f" - {t[1:]}" if t[0] == "-" else f" + {t}" for t in terms[1:]), SUM
    elif part.is_Mul or (part.is_Pow and part.exp.is_Rational and part.exp < 0):
        text, own = _product(part.args if part.is_Mul else (part,)), PRODUCT
    elif part.is_Pow:
        text, own = _power(part.base, part.exp), POWER
    elif part.args:
        args = list(map(spell_expression, part.args))
        text, own = f"{type(part).__name__}({', '.join(sorted(args))})", ATOM
    else:
        raise InputError(f"sympy's {brief(part)} is not among the real numbers and names that can be read")
    return f"({text})" if own < rank else text


def spell_expression(expression: sympy.Basic) -> str:
    """A text for `parse`, where E, I and pi are plain symbols."""
    return _spelled(expression, SUM)


def _built(tree: Tree, evaluate: bool) -> sympy.Expr:
    if not isinstance(tree, Apply):
        return sympy.Symbol(tree) if isinstance(tree, str) else sympy.Rational(tree)
    head, args = tree.head, [_built(arg, evaluate) for arg in tree.args]
    if head == "-":
        head, args[1] = "+", sympy.Mul(-1, args[1], evaluate=evaluate or args[1].is_Rational)
    elif head == "/":
        head, args[1] = "*", sympy.Pow(args[1], -1, evaluate=evaluate or args[1].is_Rational)
    if head == "+" and args[0] is sympy.S.Zero:
        return args[1]
    name = {"+": "Add", "*": "Mul", "^": "Pow"}.get(head, head)
    is_plain = evaluate or (head in ARITHMETIC and all(arg.is_Rational for arg in args))
    return getattr(sympy, name)(*args, evaluate=is_plain and head not in ("Min", "Max"))


def _is_delicate(tree: Tree, inside: bool = False) -> bool:
    """Whether sympy might ask for the sign of an irrational: there is one inside a power or a function."""
    if not isinstance(tree, Apply) or tree.head in (*ARITHMETIC, "/"):
        return isinstance(tree, Apply) and any(_is_delicate(arg, inside) for arg in tree.args)
    return (inside and not symbols_in(tree)) or any(_is_delicate(arg, True) for arg in tree.args)


def _is_vast(tree: Tree, in_exponent: bool = False) -> bool:
    """Whether an exponent has a large number. sympy would multiply out exp(10^15*log(3) - 10^15*log(2))."""
    if not isinstance(tree, Apply):
        return in_exponent and isinstance(tree, Fraction) and abs(tree.numerator) > MAX_EVALUATED
    *first, last = tree.args
    return any(_is_vast(arg, in_exponent) for arg in first) or _is_vast(last, in_exponent or tree.head in ("^", "exp"))


def to_sympy(tree: Tree) -> sympy.Expr:
    """In sympy's usual form where that is confirmed to have the same value, and otherwise unevaluated."""
    if judge.get() is not no_value and (names := symbols_in(tree)):
        raise InputError(
            f"another game or a result would give {min(names)} as sympy's symbol, whose comparisons make no cases; in a"
            " rule, take payoffs from self.payoffs or self.game.payoffs"
        )
    if not _is_delicate(tree):
        return _built(tree, True)
    with suppress(ArithmeticError, TypeError, ValueError):
        tree, value = tidied(tree)
        if not _is_vast(tree):
            usual = _built(tree, True)
            _, found = tidied(parse(spell_expression(usual), any_length=True))
            if vanishes(terms_of(found - value)):
                return usual
    return _built(tree, False)
