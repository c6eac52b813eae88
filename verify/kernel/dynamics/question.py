"""What `verify basin` is asked, in exact numbers. It is the `problem` of a certificate."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import TypedDict

from verify.base.errors import InputError, LimitError, at, brief
from verify.exact.expressions import parse, symbols_in
from verify.exact.linear import Vector
from verify.exact.reals import Exact, Field
from verify.kernel.dynamics.catalogue import find_dynamic
from verify.kernel.dynamics.population import Population

FORMAT = {"name": "eqverify/basin", "version": 2}
MAX_ACTIONS = 30


class GameJson(TypedDict):
    title: str
    actions: list[str]
    matrix: list[list[str]]
    assume: list[str]


class ProblemJson(TypedDict):
    game: GameJson
    dynamic: str
    parameters: dict[str, str]
    start: list[str] | None


class Question:
    """Everything comes as text. A parameter that is left out has its default."""

    populations = 1
    rival: "Question | None" = None  # the same game under a dynamic to compare with, which no certificate is about

    def __init__(
        self, game: GameJson, dynamic: str, parameters: Mapping[str, str], start: Sequence[str] | None = None
    ) -> None:
        definition, matrix = find_dynamic(dynamic), game["matrix"]
        if len(matrix) > MAX_ACTIONS:
            raise LimitError(f"the game has {len(matrix)} actions, and the limit for `basin` is {MAX_ACTIONS}")
        if unknown := parameters.keys() - definition.defaults.keys():
            takes = ", ".join(definition.defaults) or "none"
            raise InputError(f"unknown parameter {brief(min(unknown))}; {dynamic} takes {takes}")
        self.game, self.dynamic, self.size, self.assume = game, dynamic, len(matrix), game["assume"]
        self._parameters, self._start = {**definition.defaults, **parameters}, None if start is None else list(start)
        self.symbols = set().union(*(symbols_in(parse(text)) for text in set(chain(*matrix))))
        self._refuse_stray_symbols()
        self.field = Field([*chain(*matrix), *self._parameters.values(), *(start or ())], self.assume)
        self.matrix = [list(map(self.field.read, row)) for row in matrix]
        self.parameters = {name: self.field.read(text) for name, text in self._parameters.items()}
        self.law = definition.law(self.parameters)
        self.start = None if start is None else self._read_start(start)

    def _refuse_stray_symbols(self) -> None:
        if self.symbols and self.size != 2:
            names = sorted(self.symbols)
            raise InputError(
                f"the payoffs have symbols without values: {brief(', '.join(names))}. Use --set {names[0]}=...;"
                " only a game with two actions may stay in symbols."
            )
        if self.assume and not self.symbols:
            raise InputError(f"the assumption {brief(self.assume[0])!r} has a symbol without a value; use --set")
        for place, text in [*self._parameters.items(), *(("--from", text) for text in self._start or ())]:
            with at(place):
                if symbols := symbols_in(parse(text)):
                    raise InputError(f"the symbol {min(symbols)} has no value; give it one with --set")

    def _read_start(self, texts: Sequence[str]) -> list[Exact]:
        with at("--from"):
            if len(texts) != self.size:
                raise InputError(f"the start has length {len(texts)}, but the game has {self.size} actions")
            start = list(map(self.field.read, texts))
            if min(start) < 0:
                raise InputError(f"the share {brief(min(start))} is negative")
            if sum(start) != 1:
                raise InputError(
                    f"the shares must sum to 1, but their sum is {brief(sum(start))}. Fractions such as 1/3 are exact."
                )
        return start

    def to_json(self) -> ProblemJson:
        return {"game": self.game, "dynamic": self.dynamic, "parameters": self._parameters, "start": self._start}

    def population(self, start: Vector | None = None, merge: bool = True) -> Population:
        """As it is at `start`, or at the question's own."""
        return Population(self.law, self.matrix, start or self.start or (), merge)

    @cached_property
    def strict_equilibria(self) -> list[int]:
        actions = range(self.size)
        return [b for b in actions if all(self.matrix[b][b] > self.matrix[j][b] for j in actions if j != b)]
