"""Unknown functions of one real: what their properties say of their values, and which terms have those properties."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, permutations

from verify.base.errors import InputError, at, brief
from verify.exact.expressions import DEFINED, FUNCTIONS, is_symbol
from verify.kernel.logic.terms import (
    Term,
    apply,
    compare,
    has,
    read_term,
    rebuilt,
    replaced,
    subterms,
    symbol,
    whole_number,
)

X = symbol("x")  # the argument of a concrete function
MAX_POINTS = 10  # of one function, beyond which its convexity is not stated
_OPPOSITE = {"increasing": "decreasing", "decreasing": "increasing", "convex": "concave", "concave": "convex"}
_STRICT = frozenset(f"strictly {name}" for name in _OPPOSITE)
_MONOTONE = frozenset(name for name in (*_OPPOSITE, *_STRICT) if name.endswith("creasing"))
_NONE = frozenset[str]()


def flipped(properties: Collection[str]) -> frozenset[str]:
    """Those of -f."""
    parts = (name.rpartition(" ") for name in properties if name != "positive")
    return frozenset(strictly + space + _OPPOSITE[name] for strictly, space, name in parts)


def _read(text: str) -> frozenset[str]:
    words = (" ".join(part.split()) for part in re.split(r",|\band\b", text))
    found = {"positive" if name == "strictly positive" else name for name in words if name}
    if wrong := found - {*_OPPOSITE, *_STRICT, "positive"}:
        known = f"{', '.join(_OPPOSITE)} and positive, each with or without strictly in front"
        raise InputError(f"there is no property {brief(min(wrong))!r}; there are {known}")
    found |= {name.removeprefix("strictly ") for name in found}
    if found & _STRICT - _MONOTONE:  # such a function is nowhere constant
        found |= {f"strictly {name}" for name in found & _MONOTONE - _STRICT}
    if any(name.split()[1] in flipped(found) for name in found & _STRICT):
        raise InputError("no function has all these properties, so they would prove anything")
    if {"positive", "concave"} <= found and found & _STRICT:
        raise InputError("only a constant is concave and positive on all reals; assume the signs of its values instead")
    return frozenset(found)


def read_functions(texts: Mapping[str, str]) -> dict[str, frozenset[str]]:
    """Each function's properties, with the weaker ones that they imply."""
    functions = {}
    for name, text in texts.items():
        with at(f"functions {brief(name)}"):
            if not is_symbol(name) or name.lower() in (*FUNCTIONS, *DEFINED, "diff", "sum", "and", "or"):
                raise InputError("this name is not free for a function")
            functions[name] = _read(text)
    return functions


def facts(calls: Sequence[Term], known: Collection[Term]) -> Iterator[tuple[Sequence[Term], Term]]:
    """Formulas that follow from what is `known` of one function, each wherever the listed calls are defined."""

    def relation(name: str) -> str | None:
        is_weak, is_strict = (has(calls[0].label, own) in known for own in (name, f"strictly {name}"))
        return ">" if is_strict else ">=" if is_weak else None

    for call in calls if relation("positive") else ():
        yield [call], compare(call, ">")
    for a, b in combinations(calls, 2):
        yield [a, b], apply("or", compare(a.args[0], "!=", b.args[0]), compare(a, "==", b))
    for name, sign in (("increasing", 1), ("decreasing", -1)):
        for a, b in permutations(calls, 2) if (own := relation(name)) else ():
            yield [a, b], apply("or", compare(a.args[0], ">=", b.args[0]), compare(sign * (b - a), str(own)))
    for name, sign in (("convex", 1), ("concave", -1)):
        for a, b, c in permutations(calls[:MAX_POINTS], 3) if (own := relation(name)) else ():
            x, y, z = (call.args[0] for call in (a, b, c))
            bend = compare(sign * ((c - b) * (y - x) - (b - a) * (z - y)), str(own))
            yield [a, b, c], apply("or", compare(x, ">=", y), compare(y, ">=", z), bend)


def _of_sum(a: frozenset[str], b: frozenset[str]) -> frozenset[str]:
    return a & b | {name for name in (a | b) & _STRICT if name.split()[1] in a & b}


def properties_of(term: Term) -> frozenset[str] | None:
    """Some that a term in x has on all reals, as its form shows. None if its form does not show it to be defined."""
    head, args = term.head, term.args
    if head == "number":
        return frozenset([*_OPPOSITE, "positive"] if term.value > 0 else _OPPOSITE)
    if term is X:
        return frozenset(["increasing", "strictly increasing", "convex", "concave"])
    parts = [own for own in map(properties_of, args) if own is not None]
    if not args or len(parts) < len(args):
        return None
    first, last = parts[0], parts[-1]
    curved = {"convex", "strictly convex"} if "convex" in first and first & _STRICT else first & {"convex"}
    if head in ("+", "-"):
        return _of_sum(first, last if head == "+" else flipped(last))
    if head == "*" and args[0].head == "number" and args[0].value:
        return last if args[0].value > 0 else flipped(last)
    if head in ("Min", "Max"):
        shared = first.intersection(*parts)
        signs = {"positive"} if head == "Max" and any("positive" in own for own in parts) else _NONE
        return shared - {name for name in shared if name.endswith("concave" if head == "Max" else "convex")} | signs
    if head == "exp":
        return first & _MONOTONE | curved | {"positive"}
    if head == "^" and whole_number(args[1]) == 2 and first >= {"convex", "concave"}:
        return frozenset(curved)
    return None


def concrete(values: Mapping[str, str], functions: Mapping[str, frozenset[str]]) -> dict[str, Term] | None:
    """A counterexample's term for each function F, under the name F(x), if it has the properties stated."""
    terms = {name: read_term(values[f"{name}(x)"]) for name in functions if f"{name}(x)" in values}
    found = {name: own for name, term in terms.items() if (own := properties_of(term)) is not None}
    return terms if all(name in found and found[name] >= stated for name, stated in functions.items()) else None


def made_concrete(formulas: Sequence[Term], functions: Mapping[str, Term]) -> list[Term]:
    """With terms in x for the unknown functions. An argument stays, since it must be defined even for a constant."""
    done: dict[Term, Term] = {}
    for term in subterms(formulas):
        args = tuple(done[arg] for arg in term.args)
        if term.head == "call":
            own = functions[term.label]
            done[term] = replaced([own if own.symbols else own + 0 * X], {X: args[0]})[0]
        else:
            done[term] = rebuilt(term, args, term.body and made_concrete([term.body], functions)[0])
    return [done[formula] for formula in formulas]
