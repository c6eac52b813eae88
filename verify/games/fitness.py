"""A population game without players: each action's payoff is a formula in the shares."""

import json
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from typing import NoReturn

from verify.base.errors import InputError
from verify.exact.expressions import Tree, parse, symbols_in
from verify.games.normal_form import NormalForm, Saved


class Fitness(NormalForm):
    """`actions` has a list for each population. `formulas` and the `shares` x1, x2, ... run on through them all."""

    def __init__(self, actions: Sequence[Sequence[str]], formulas: Sequence[str], title: str = "") -> None:
        named = NormalForm(actions, ())
        self.title, self.actions, self.players, self.shape = title, named.actions, named.players, named.shape
        if not formulas or not all(self.shape) or len(formulas) != sum(self.shape):
            raise InputError(f"there are {len(formulas)} fitnesses for {sum(self.shape)} actions")
        self.formulas = tuple(formulas)
        self.shares = tuple(f"x{number}" for number in range(1, len(formulas) + 1))

    @property
    def tables(self) -> NoReturn:  # type: ignore[override]
        raise InputError(
            'a "fitness" game has shares and no players, so only `basin` and claims about a dynamic take it'
        )

    @cached_property
    def trees(self) -> tuple[Tree, ...]:
        return tuple(parse(text, any_length=True) for text in self.formulas)

    @cached_property
    def symbols(self) -> set[str]:
        return set().union(*map(symbols_in, self.trees)) - set(self.shares)

    def stated(self) -> Saved:
        actions = list(self.actions[0]) if self.players == 1 else list(map(list, self.actions))
        saved = Saved(title=self.title, actions=actions, fitness=list(self.formulas))
        return {**saved, "assume": list(self.assume)} if self.assume else saved

    def fingerprint(self) -> str:
        return sha256(json.dumps([self.shape, self.formulas]).encode()).hexdigest()[:32]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fitness) and (self.actions, self.trees) == (other.actions, other.trees)

    def __hash__(self) -> int:
        return hash((self.actions, self.trees))
