"""A perturbed Markov chain as users give it: states, and transitions whose probabilities are expressions in eps."""

import json
import re
from array import array
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from itertools import chain
from typing import NotRequired, TypedDict, Unpack, cast

from verify.base.errors import InputError, LimitError, at, brief
from verify.exact.expressions import Tree, parse, symbols_in, symbols_related
from verify.exact.settings import read_settings
from verify.exact.values import as_text
from verify.games.arrays import rows_of
from verify.games.options import Options, assumptions_in, open_assumptions

MAX_TRANSITIONS = 20_000_000

# Nearly every probability is c*eps^r with whole or fractional c and r, and the parser is many times slower.
_WHOLE, _NOT_ZERO = "(0|[1-9][0-9]{0,17})", "([1-9][0-9]{0,17})"
_MONOMIAL = re.compile(
    rf"(?:{_NOT_ZERO}(?:/{_NOT_ZERO})?\*)?eps(?:(?:\^|\*\*)(?:{_WHOLE}|\({_WHOLE}(?:/{_NOT_ZERO})?\)))?(?:/{_NOT_ZERO})?"
)


def is_epsilon(name: str) -> bool:
    return name.lower() in ("eps", "epsilon", "ε", "ϵ")


def _name(state: object) -> str:
    if state is None or isinstance(state, list | dict):
        raise InputError(f"a state's name must be a text or a number, not {brief(repr(state))}")
    return str(state).strip()


def _columns(transitions: object) -> list[list[object]]:
    rows = rows_of(transitions)
    if rows is None:
        raise InputError('"transitions" must be a list of [from, to, probability]')
    if len(rows) > MAX_TRANSITIONS:
        raise LimitError(f"there are {len(rows):,} transitions, and the limit is {MAX_TRANSITIONS:,}")
    triples = cast(Sequence[Sequence[object]], rows)
    if not (set(map(type, rows)) <= {list, tuple} and set(map(len, triples)) <= {3}):
        for count, row in enumerate(rows, 1):
            if len(rows_of(row) or ()) != 3:
                raise InputError(f"transition {count} must be [from, to, probability], not {brief(repr(row))}")
    return [[row[k] for row in triples] for k in range(3)]


def _plain_texts(items: list[object]) -> list[str] | None:
    """The items, if they are all texts, as they nearly always are."""
    return cast(list[str], items) if set(map(type, items)) <= {str} else None


class SavedChain(TypedDict):
    title: str
    states: list[str]
    transitions: list[list[str]]
    assume: NotRequired[list[str]]


class Chain:
    """`transitions` lists (from, to, probability). Each state keeps what they leave over, and repeated ones add up.

    Transition k goes from state `sources[k]` to `targets[k]`, with the probability `texts[chances[k]]`. A chain that
    `is_generated` comes from a rule whose rows are known to sum to 1, and its texts may have any length.
    """

    def __init__(
        self,
        states: object,
        transitions: object,
        title: str = "",
        *,
        is_generated: bool = False,
        **options: Unpack[Options],
    ) -> None:
        for name, value in options.items():
            if name not in ("set", "assume") and value is not None and value is not False:
                raise InputError(f"--{name} is for the payoffs of a game, and this is a chain")
        if not isinstance(title, str):
            raise InputError(f"the title must be text, not {brief(repr(title))}")
        self.title, self.is_generated = title, is_generated
        *ends, entries = _columns(transitions)
        sources, targets = (list(map(str.strip, _plain_texts(own) or map(_name, own))) for own in ends)
        given = list(dict.fromkeys(chain(*zip(sources, targets, strict=True)))) if states is None else rows_of(states)
        if not given:
            raise InputError('"states" must be a list of at least one name')
        self.states: list[str] = list(map(_name, given))
        self.number = {name: k for k, name in enumerate(self.states)}
        if len(self.number) < len(self.states):
            raise InputError(f"{brief(Counter(self.states).most_common(1)[0][0])!r} names more than one state")
        self.sources, self.targets = self._numbered(sources), self._numbered(targets)
        settings = read_settings(options.get("set"))
        self.assume = open_assumptions(options.get("assume"), settings)
        if any(map(is_epsilon, chain(settings, *map(symbols_related, self.assume)))):
            raise InputError(
                "eps tends to 0, so it takes no --set or --assume. --epsilon gives the masses at one value"
            )
        texts = _plain_texts(entries) or self._spelled(entries)
        distinct = {text: k for k, text in enumerate(dict.fromkeys(texts))}
        self.chances = list(map(distinct.__getitem__, texts))
        self.texts: list[str] = list(map(settings.apply, distinct)) if settings else list(distinct)
        self.monomials = [found and found.groups() for found in map(_MONOMIAL.fullmatch, self.texts)]
        self.trees: dict[int, Tree] = {}
        for chance, text in enumerate(self.texts):
            if not self.monomials[chance]:
                try:
                    self.trees[chance] = parse(text, any_length=is_generated)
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

    def _spelled(self, entries: Sequence[object]) -> list[str]:
        known: dict[object, str] = {}  # sympy is slow to print
        texts = []
        for count, entry in enumerate(entries, 1):
            key = entry if hasattr(entry, "is_commutative") else count
            if (type(entry), key) not in known:
                with at(f"transition {count}"):
                    known[type(entry), key] = as_text(entry)
            texts.append(known[type(entry), key])
        return texts

    def place(self, chance: int) -> str:
        first = self.chances.index(chance)
        source, target = (brief(self.states[own[first]]) for own in (self.sources, self.targets))
        return f"the probability {brief(self.texts[chance])} from {source} to {target}"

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
        return [[self.states[source], self.states[target], self.texts[chance]] for source, target, chance in rows]

    def adjusted(self, **options: Unpack[Options]) -> "Chain":
        """This chain with symbols set or assumptions added."""
        if not any(options.values()) and options.get("round") is None:
            return self
        options["assume"] = [*self.assume, *assumptions_in(options.get("assume"))]
        return Chain(self.states, self.transitions, self.title, **options)

    def to_json(self) -> SavedChain:
        """The chain as a JSON file holds it."""
        saved = SavedChain(title=self.title, states=list(self.states), transitions=self.transitions)
        return {**saved, "assume": list(self.assume)} if self.assume else saved

    def fingerprint(self) -> str:
        return sha256(json.dumps([self.states, self.transitions]).encode()).hexdigest()[:32]

    def __repr__(self) -> str:
        return f"<Chain {self.title!r}, {len(self.states):,} states, {len(self.chances):,} transitions>"
