"""The reader of a claim's terms: those of a payoff, and also diff, Sum, whole powers and unknown functions."""

import re
from collections.abc import Callable, Collection, Iterable

from verify.base.errors import InputError, LimitError, brief
from verify.exact.expressions import Apply, Parser, Tree, is_symbol
from verify.exact.relations import relations_in
from verify.kernel.logic.claims import Claim
from verify.kernel.logic.terms import (
    Open,
    Term,
    apply,
    compare,
    joined,
    number,
    subterms,
    summed,
    unknown,
    whole_number,
)

MAX_DIFFERENTIATED = 300  # each derivative may double a term, and no clock runs while a claim is read
_MIX = re.compile(r"br\d+")  # the weights of the best responses, which stand unseen in dx1
_INFINITE = ("oo", "inf", "infty", "infinity")
_KEEP_WHOLE = ("+", "-", "*", "Min", "Max")


def is_whole(term: Term, wholes: Collection[Term]) -> bool:
    """Whether its form shows a term to be whole wherever it is defined and the `wholes` are whole."""

    def is_open(part: Term) -> bool:
        return part not in wholes and part.head != "floor" and whole_number(part) is None

    parts = filter(is_open, subterms([term], lambda part: not is_open(part)))
    return all(own.head in _KEEP_WHOLE or (own.head == "^" and own.args[1].value > 0) for own in parts)


def _whole_powers(terms: Iterable[Term], wholes: Collection[Term]) -> list[Term]:
    """Those that were read as real powers, though the exponent is whole and the base may not be positive."""
    powers = (term for term in subterms(terms) if term.head == "^" and term.args[1].symbols)
    return [term for term in powers if is_whole(term.args[1], wholes) and term.args[0].value <= 0]


def need_positive_bases(entries: Iterable[Term], wholes: Collection[Term], assumed: Collection[Term]) -> None:
    for term in _whole_powers(entries, wholes):
        if compare(base := term.args[0], ">") not in assumed:
            raise InputError(f"in a game or a field, {brief(term)} needs the assumption {brief(base)} > 0")


def _sum(term: Term, index: Term, low: Term, high: Term) -> Term:
    """A factor that is free of the index moves outside, where an induction may let it change."""
    if term.head in ("*", "/") and index.label not in term.args[1].symbols:
        return apply(term.head, _sum(term.args[0], index, low, high), term.args[1])
    if term.head == "*" and index.label not in term.args[0].symbols:
        return term.args[0] * _sum(term.args[1], index, low, high)
    return summed(term, index, low, high)


class _Parser(Parser):
    def __init__(self, text: str, functions: Collection[str]) -> None:
        super().__init__(text)
        self._functions = functions

    def _expect(self, form: str, *marks: str) -> None:
        for mark in marks:
            if not self.take(mark):
                self.fail(f"{mark} as in {form}")

    def _variable(self, form: str) -> str:
        if not (self.tokens and is_symbol(self.tokens[-1])):
            self.fail(f"a symbol that has no value, as in {form},")
        return self.tokens.pop()

    def call(self, name: str) -> Tree:
        if name in self._functions:
            tree = Apply("call", (self.sum(), name))
        elif name.lower() == "diff":
            term = self.sum()
            self._expect("diff(f, x)", ",")
            tree = Apply("diff", (term, self._variable("diff(f, x)")))
        elif name.lower() == "sum":
            form, args = "Sum(f, (k, 1, n))", [self.sum()]
            self._expect(form, ",", "(")
            args.append(self._variable(form))
            for _ in range(2):
                self._expect(form, ",")
                args.append(self.sum())
            self._expect(form, ")")
            tree = Apply("Sum", tuple(args))
        else:
            return super().call(name)
        self.close()
        return tree


class Notation:
    def __init__(
        self,
        names: Callable[[str], Term],
        claim: Claim,
        wholes: list[Term],
        is_path: bool,
        taken: Collection[str],
        held: set[tuple[str, str]],
    ) -> None:
        """A power whose exponent is whole, given the `wholes` and the indices of sums, may have any base.

        No index is among the `taken` symbols, which stand unseen in such names as pi1, dx and an integral's.
        Each symbol that diff holds fixed is added to `held`, with the one that moves.
        """
        self._held = held
        self._names, self._claim, self._functions, self._taken = names, claim, claim.functions, taken
        is_real = claim.for_large or is_path  # orders of growth and paths need real powers
        self._stated, self._whole, self._is_path = wholes, frozenset(() if is_real else wholes), is_path

    def term(self, text: str) -> Term:
        parser = _Parser(text, self._functions)
        tree = parser.sum()
        parser.finish()
        return self._read(tree, self._whole)

    def formula(self, text: str, is_assumed: bool) -> Term:
        formula = joined(text, self._chain)
        if is_assumed and not self._whole:
            self._refuse_real_powers(formula)
        return formula

    def _refuse_real_powers(self, formula: Term) -> None:
        """To assume something of a real power is to assume that its base is positive, which a whole one need not be."""
        for term in _whole_powers([formula], self._stated):
            base, exponent = term.args
            if base.label != self._claim.for_large:
                raise InputError(
                    "along a path and for large N, a whole exponent needs a positive base in an assumption;"
                    f" if that is meant, write exp(({brief(exponent)})*log({brief(base)}))"
                )

    def _chain(self, text: str) -> Term:
        links, whole = relations_in(_Parser(text, self._functions)), self._whole
        return apply("and", *(compare(self._read(a, whole), sign, self._read(b, whole)) for a, sign, b in links))

    def _read(self, tree: Tree, whole: frozenset[Term]) -> Term:
        if tree in self._functions:
            raise InputError(f"{tree} is a function, so it needs an argument")
        if not isinstance(tree, Apply):
            return self._names(tree) if isinstance(tree, str) else number(tree)
        if tree.head == "call":
            return unknown(str(tree.args[1]), self._read(tree.args[0], whole))
        if tree.head not in ("diff", "Sum"):
            args = [self._read(arg, whole) for arg in tree.args]
            is_widened = tree.head == "^" and is_whole(args[1], whole)
            return apply("power" if is_widened else tree.head, *args)
        variable, *bounds = (self._read(arg, whole) for arg in tree.args[1:])
        if variable.head != "symbol":
            raise InputError(f"{tree.head} needs a symbol, but {tree.args[1]} stands for {brief(variable)}")
        if bounds:
            if variable.label in self._taken:
                raise InputError(
                    f"the index {variable} is also in the game, the field or an integrand; rename the index"
                )
            if any(name.lower() in _INFINITE for bound in bounds for name in bound.symbols):
                raise InputError("a sum must be finite; claim this for the sum up to each whole n")
            inside = frozenset(own for own in whole if variable.label not in own.symbols) | {variable}
            return _sum(self._read(tree.args[0], inside), variable, *bounds)
        return self._derivative(self._read(tree.args[0], whole), variable)

    def _is_state(self, name: str) -> bool:
        return bool(re.fullmatch(r"[xy]\d+", name)) if self._claim.dynamic else name in self._claim.field

    def _is_time(self, name: str) -> bool:
        """A payoff's symbol t is not."""
        texts = [*(text for row in self._claim.matrix for text in row), self._claim.speeds, self._claim.protocol]
        return name == "t" and not any(re.search(r"\bt\b", text) for text in texts)

    def _derivative(self, term: Term, variable: Term) -> Term:
        from verify.kernel.logic.derivatives import differentiated

        if (states := [*filter(self._is_state, term.symbols)]) and self._is_time(variable.label):
            raise InputError(f"diff would hold {min(states)} fixed; the velocity of a state x is written dx")
        if integrals := [name for name in term.symbols if name.startswith("∫")]:
            raise InputError(f"diff would hold {brief(min(integrals))} fixed; take diff of the integrand instead")
        # A path depends on its start and on the constants, as it does on the time.
        if variable.label.startswith("∫") or (self._is_path and states and not self._is_state(variable.label)):
            raise InputError(f"diff would hold the path fixed while {brief(variable)} moves")
        if self._claim.matrix and variable.label in self._taken and any(map(_MIX.fullmatch, term.symbols)):
            raise InputError("diff would hold the best response fixed, which jumps at a tie; name one under best")
        if len(subterms([term])) > MAX_DIFFERENTIATED:
            raise LimitError(f"diff takes a term of at most {MAX_DIFFERENTIATED} different parts")
        self._held |= {(name, variable.label) for name in term.symbols - {variable.label}}
        try:
            return differentiated(term, variable)
        except Open as error:
            raise InputError(str(error)) from None
