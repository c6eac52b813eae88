"""Perturbed Markov chains as users give them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, compress
from numbers import Real
from typing import Unpack, cast

from verify.base.errors import InputError, LimitError, at, brief
from verify.exact.relations import symbols_related
from verify.exact.settings import read_settings
from verify.exact.values import as_text, read_value
from verify.games.arrays import has_labels, rows_of
from verify.games.assumptions import assumptions_in, open_assumptions
from verify.games.options import Options
from verify.games.stray import stray_pattern
from verify.games.transitions import SavedChain, Transitions, is_epsilon

MAX_TRANSITIONS = 20_000_000
_INFINITE = ("inf", "infinity", "oo", "∞")  # the resistance of a step that never happens


def _name(state: object) -> str:
    if state is None or isinstance(state, list | dict):
        raise InputError(f"a state's name must be a text or a number, not {brief(repr(state))}")
    return str(state).strip()


def _columns(transitions: object, only_orders: bool) -> list[list[object]]:
    key, entry = ("resistances", "resistance") if only_orders else ("transitions", "probability")
    if hasattr(transitions, "iloc") or (isinstance(transitions, list | tuple) and has_labels(transitions[:1])):
        from verify.games.frames import steps

        transitions = steps(transitions, only_orders)
    rows = rows_of(transitions)
    if rows is None:
        raise InputError(f'"{key}" must be a list of [from, to, {entry}]')
    if len(rows) > MAX_TRANSITIONS:
        raise LimitError(f"there are {len(rows):,} transitions, and the limit is {MAX_TRANSITIONS:,}")
    triples = cast(Sequence[Sequence[object]], rows)
    if not (set(map(type, rows)) <= {list, tuple} and set(map(len, triples)) <= {3}):
        for count, row in enumerate(rows, 1):
            if len(rows_of(row) or ()) != 3:
                raise InputError(f"transition {count} must be [from, to, {entry}], not {brief(repr(row))}")
        triples = [rows_of(row) or () for row in rows]
    return [[row[k] for row in triples] for k in range(3)]


def _plain_texts(items: list[object]) -> list[str] | None:
    """The items, if they are all texts, as they nearly always are."""
    return cast(list[str], items) if set(map(type, items)) <= {str} else None


def _refuse_twins(states: Iterable[object], names: Iterable[str]) -> None:
    """A column of floats would make 2.0 another state than 2."""
    first: dict[object, str] = {}
    for state, name in zip(states, names, strict=True):
        if isinstance(state, Real) and first.setdefault(state, name) != name:
            raise InputError(f"one state is written both as {brief(first[state])} and as {brief(name)}")


def _spelled(entries: Sequence[object]) -> list[str]:
    known: dict[object, str] = {}  # sympy is slow to print
    texts = []
    for count, entry in enumerate(entries, 1):
        key = entry if hasattr(entry, "is_commutative") else count
        if (type(entry), key) not in known:
            with at(f"transition {count}"):
                known[type(entry), key] = as_text(entry)
        texts.append(known[type(entry), key])
    return texts


def _sums_to_one(row: Sequence[str]) -> bool:
    with suppress(InputError):
        values = list(map(read_value, row))
        return all(type(own) is Fraction for own in values) and round(cast(Fraction, sum(values)), 2) == 1
    return False


def _refuse_matrix(columns: Sequence[Sequence[str]], only_orders: bool) -> None:
    """A matrix for three states has the shape of three transitions."""
    diagonal = {own[k].strip().lower() for k, own in enumerate(columns)}
    names = [*columns[0], *columns[1]]
    formulas = " ".join(name for name in names if re.search("[-+*/^]", name) or "0" in names)
    has_eps, fits = any(map(is_epsilon, re.findall(r"\w+", formulas))), diagonal <= {"0", "0.0", *_INFINITE}
    if has_eps or (fits if only_orders else all(map(_sums_to_one, zip(*columns, strict=True)))):
        entry = "resistance" if only_orders else "probability"
        raise InputError(f'this looks like a matrix. List each step as [from, to, {entry}], and give the "states"')


def _resistances(texts: list[str], entries: list[object]) -> list[str]:
    """A text such as n/a may stand for a step that never happens. A formula of sympy's that prints so gets brackets."""
    strays = {text for text in set(texts) if stray_pattern().fullmatch(text.strip())}
    for count, entry in enumerate(entries if strays else (), 1):
        if isinstance(entry, str) and entry in strays:
            raise InputError(
                f"transition {count}: {entry} is no resistance. Leave out a step that never happens, or put a formula"
                " in brackets"
            )
    return [f"({text})" if text in strays else text for text in texts] if strays else texts


class Chain(Transitions):
    """`transitions` lists (from, to, probability). Each state keeps what they leave over, and repeated ones add up.

    Or `resistances` lists (from, to, resistance), and then only the probabilities' orders are known.
    """

    def __init__(
        self,
        states: object,
        transitions: object = None,
        title: str = "",
        *,
        resistances: object = None,
        is_generated: bool = False,
        **options: Unpack[Options],
    ) -> None:
        for name, value in options.items():
            if name not in ("set", "assume") and value is not None and value is not False:
                raise InputError(f"--{name} is for the payoffs of a game, and this is a chain")
        if not isinstance(title, str):
            raise InputError(f"the title must be text, not {brief(repr(title))}")
        if transitions is not None and resistances is not None:
            raise InputError("a chain has either transitions or resistances")
        self.title, self.is_generated, self.only_orders = title, is_generated, resistances is not None
        *ends, entries = _columns(transitions if resistances is None else resistances, self.only_orders)
        sources, targets = (list(map(str.strip, _plain_texts(own) or map(_name, own))) for own in ends)
        if states is None and len(set(map(type, chain(*ends)))) > 1:
            _refuse_twins(chain(*ends), chain(sources, targets))
        given = list(dict.fromkeys(chain(*zip(sources, targets, strict=True)))) if states is None else rows_of(states)
        settings = read_settings(options.get("set"))
        self.assume = open_assumptions(options.get("assume"), settings)
        if any(map(is_epsilon, chain(settings, *map(symbols_related, self.assume)))):
            raise InputError(
                "eps tends to 0, so it takes no --set or --assume. --epsilon gives the masses at one value"
            )
        texts = _plain_texts(entries) or _spelled(entries)
        if states is None and len(texts) == 3:
            _refuse_matrix([sources, targets, texts], self.only_orders)
        if self.only_orders:
            texts = _resistances(texts, entries)
        if settings:
            texts = list(map({text: settings.apply(text) for text in set(texts)}.__getitem__, texts))
        if self.only_orders:
            finite = [text.strip().lower() not in _INFINITE for text in texts]
            sources, targets, texts = (list(compress(own, finite)) for own in (sources, targets, texts))
        self._read(list(map(_name, given or ())), sources, targets, texts)

    def adjusted(self, **options: Unpack[Options]) -> "Chain":
        """This chain with symbols set or assumptions added."""
        if not any(options.values()) and options.get("round") is None:
            return self
        options["assume"] = [*self.assume, *assumptions_in(options.get("assume"))]
        return chain_like(self, self.transitions, **options)

    def to_json(self) -> SavedChain:
        """The chain as a JSON file holds it."""
        return self.stated()

    def __repr__(self) -> str:
        return f"<Chain {self.title!r}, {len(self.states):,} states, {len(self.chances):,} transitions>"


def chain_like(model: Transitions, rows: Sequence[Sequence[str]], **options: Unpack[Options]) -> Chain:
    """With its states and title, and rows of the same kind as its own."""
    transitions, resistances = (None, rows) if model.only_orders else (rows, None)
    return Chain(model.states, transitions, model.title, resistances=resistances, **options)
