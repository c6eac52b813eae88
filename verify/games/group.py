"""A symmetric game of many players, whose payoffs depend only on how many of the others take each action."""

import json
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from itertools import chain, product, starmap
from typing import Self

from verify.base.errors import at
from verify.exact.expressions import Apply, Tree, symbols_in
from verify.exact.rationals import spell
from verify.exact.values import Value, are_equal, as_text, free_symbols
from verify.games.arrays import check_size
from verify.games.counts import CountedPayoffs, compositions
from verify.games.normal_form import NormalForm, Profile, Saved


def _is_whole(tree: Tree, counts: Sequence[str]) -> bool:
    if isinstance(tree, Apply):
        return tree.head in ("+", "-", "*", "Min", "Max") and all(_is_whole(arg, counts) for arg in tree.args)
    return tree in counts if isinstance(tree, str) else tree.denominator == 1


def _is_rational(tree: Tree, counts: Sequence[str]) -> bool:
    if not isinstance(tree, Apply):
        return not isinstance(tree, str) or tree in counts
    if tree.head in ("log", "exp", "sqrt") or (tree.head == "^" and not _is_whole(tree.args[1], counts)):
        return False
    return all(_is_rational(arg, counts) for arg in tree.args)


class Group(CountedPayoffs, NormalForm):
    """As a game of so many players. `tables` are listed only when they are asked for."""

    listed_type: type[NormalForm] = NormalForm

    def __init__(
        self, names: Sequence[str], size: int, payoff: Sequence[str | Sequence[Value]], title: str = ""
    ) -> None:
        super().__init__(names, size, payoff)
        self.title, self.players = title, size
        self.actions, self.shape = NormalForm([names], ()).actions * size, (len(names),) * size

    def in_current_case(self) -> Self:
        """A copy whose payoffs are what they come to in the current case of the symbols."""
        game = self._fresh()
        game._is_in_case = True
        return game

    def _fresh(self) -> Self:
        game = copy(self)
        game._known = {}
        for name in ("tables", "scaled", "symbols", "is_rational"):
            vars(game).pop(name, None)
        return game

    @cached_property
    def tables(self) -> tuple[tuple[Value, ...], ...]:  # type: ignore[override]
        outcomes = []
        for profile in self.profiles:
            counts = [profile.count(action) for action in range(len(self.names))]
            own = {a: self.earns((*counts[:a], counts[a] - 1, *counts[a + 1 :]))[a] for a in set(profile)}
            outcomes.append([own[action] for action in profile])
        return tuple(zip(*outcomes, strict=True))

    @cached_property
    def profiles(self) -> list[Profile]:
        with at("listing the profiles of a group, which the rules population and moran do not need"):
            check_size(self.shape)
        return list(product(*map(range, self.shape)))

    def values(self) -> Iterable[Value]:
        return chain(*self.rows)  # formulas state none, and may have too many to list

    def mapped(self, change: Callable[[Value], Value]) -> NormalForm:
        if not self.rows:
            return super().mapped(change)
        game = self._fresh()
        game.rows = tuple(tuple(map(change, row)) for row in self.rows)
        return game

    @cached_property
    def symbols(self) -> set[str]:
        return free_symbols(chain(*self.rows)).union(*map(symbols_in, self.trees)) - set(self.counts)

    @cached_property
    def is_rational(self) -> bool:
        """It may be False though every payoff is rational."""
        are_plain = all(type(value) is Fraction for value in chain(*self.rows))
        return are_plain and all(_is_rational(tree, self.counts) for tree in self.trees)

    def _payoff(self, text: Callable[[Value], str]) -> list[object]:
        return [*self.formulas, *(list(map(text, row)) for row in self.rows)]

    def stated(self) -> Saved:
        saved = Saved(title=self.title, actions=list(self.names), group=self.size, payoff=self._payoff(as_text))
        return {**saved, "assume": list(self.assume)} if self.assume else saved

    def fingerprint(self) -> str:
        return sha256(json.dumps([self.size, self._payoff(spell)]).encode()).hexdigest()[:32]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Group) and self.actions == other.actions:
            every = compositions(self.size - 1, len(self.names))
            pairs = (pair for n in every for pair in zip(self.earns(n), other.earns(n), strict=True))
            return self.fingerprint() == other.fingerprint() or all(starmap(are_equal, pairs))
        return super().__eq__(other)

    def __hash__(self) -> int:
        return hash(self.actions)
