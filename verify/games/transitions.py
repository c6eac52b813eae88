"""A perturbed Markov chain as the mathematics sees it: states, and transitions with probabilities in eps."""

import json
import re
from array import array
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from typing import TypedDict

from verify.base.errors import InputError, brief
from verify.exact.expressions import Tree, parse, symbols_in

# Nearly every probability is c*eps^r with whole or fractional c and r, and the parser is many times slower.
_WHOLE, _NOT_ZERO = "(0|[1-9][0-9]{0,17})", "([1-9][0-9]{0,17})"
_MONOMIAL = re.compile(
    rf"(?:{_NOT_ZERO}(?:/{_NOT_ZERO})?\*)?eps(?:(?:\^|\*\*)(?:{_WHOLE}|\({_WHOLE}(?:/{_NOT_ZERO})?\)))?(?:/{_NOT_ZERO})?"
)


def is_epsilon(name: str) -> bool:
    return name.lower() in ("eps", "epsilon", "ε", "ϵ")


class SavedChain(TypedDict, total=False):
    title: str
    states: list[str]
    transitions: list[list[str]]
    resistances: list[list[str]]
    assume: list[str]


class Transitions:
    """Transition k goes from state `sources[k]` to `targets[k]`, with the probability `texts[chances[k]]`.

    Each state keeps what they leave over, and repeated ones add up. A chain that `is_generated` comes from a rule whose
    rows are known to sum to 1, and its texts may have any length. One of `only_orders` is given by resistances r,
    and has eps^(r) for its texts.
    """

    assume: tuple[str, ...] = ()
    is_generated = False

    def __init__(
        self, states: list[str], rows: Sequence[Sequence[str]], title: str = "", *, only_orders: bool = False
    ) -> None:
        """Each row is (from, to, probability), or (from, to, resistance)."""
        self.title, self.only_orders = title, only_orders
        self._read(states, *([row[k] for row in rows] for k in range(3)))

    def _read(self, states: list[str], sources: list[str], targets: list[str], texts: list[str]) -> None:
        if not states:
            raise InputError('"states" must be a list of at least one name')
        self.states, self.number = states, {name: k for k, name in enumerate(states)}
        if len(self.number) < len(states):
            raise InputError(f"{brief(Counter(states).most_common(1)[0][0])!r} names more than one state")
        self.sources, self.targets = self._numbered(sources), self._numbered(targets)
        distinct = {text: k for k, text in enumerate(dict.fromkeys(texts))}
        self.chances, self.texts = list(map(distinct.__getitem__, texts)), list(distinct)
        self.written = self.texts
        if self.only_orders:
            self.texts = [f"eps^({text})" for text in self.written]
        self.monomials = [found and found.groups() for found in map(_MONOMIAL.fullmatch, self.texts)]
        self.trees: dict[int, Tree] = {}
        for chance, text in enumerate(self.texts):
            if not self.monomials[chance]:
                try:
                    if self.only_orders and any(map(is_epsilon, symbols_in(parse(self.written[chance])))):
                        raise InputError("a resistance is the power of eps, and has no eps in it")
                    self.trees[chance] = parse(text, any_length=self.is_generated)
                except InputError as error:
                    raise type(error)(f"{self.place(chance)}: {error}") from None

    def _numbered(self, names: Sequence[str]) -> Sequence[int]:
        try:
            return array("i", map(self.number.__getitem__, names))
        except KeyError as error:
            (name,) = error.args
            raise InputError(
                f"transition {names.index(name) + 1} has {brief(name)!r}, which is not among the states"
            ) from None

    def place(self, chance: int) -> str:
        first = self.chances.index(chance)
        source, target = (brief(self.states[own[first]]) for own in (self.sources, self.targets))
        what = "resistance" if self.only_orders else "probability"
        return f"the {what} {brief(self.written[chance])} from {source} to {target}"

    @cached_property
    def names(self) -> set[str]:
        """Every name in a probability, ε's too."""
        return set().union(*map(symbols_in, self.trees.values()), ["eps"] if any(self.monomials) else [])

    @property
    def symbols(self) -> set[str]:
        return {name for name in self.names if not is_epsilon(name)}

    @property
    def transitions(self) -> list[list[str]]:
        rows = zip(self.sources, self.targets, self.chances, strict=True)
        return [[self.states[source], self.states[target], self.written[chance]] for source, target, chance in rows]

    def stated(self) -> SavedChain:
        """The chain as a certificate holds it."""
        saved = SavedChain(title=self.title, states=list(self.states))
        saved["resistances" if self.only_orders else "transitions"] = self.transitions
        return {**saved, "assume": list(self.assume)} if self.assume else saved

    def fingerprint(self) -> str:
        return sha256(
            json.dumps([self.states, self.transitions, *["resistances"] * self.only_orders]).encode()
        ).hexdigest()[:32]
