"""What `verify basin` is asked, in exact numbers. It is the `problem` of a certificate."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Protocol, TypedDict

from flint import fmpq

from verify.base.errors import InputError, LimitError, at, brief
from verify.exact.expressions import Tree, parse, split_at_commas, symbols_in
from verify.exact.linear import Vector
from verify.exact.quantities import Exact, Reader, ball, sign
from verify.exact.rationals import match_fraction
from verify.kernel.dynamics.catalogue import LOGIT, MUTATOR, RATE_SYMBOLS, find_dynamic
from verify.kernel.dynamics.limits import Shown, flat, nested
from verify.kernel.dynamics.payoffs import GameJson as GameJson
from verify.kernel.dynamics.payoffs import Payoffs, numbers_in
from verify.kernel.dynamics.population import Population, is_classic
from verify.kernel.dynamics.program import BALLS

FORMAT = {"name": "eqverify/basin", "version": 2}
MAX_ACTIONS = 64


class ProblemJson(TypedDict):
    game: GameJson
    dynamic: str
    parameters: dict[str, str]
    start: Shown[str] | None


class Sign(Protocol):
    """Weakly, 1 may also stand for "not negative"."""

    def __call__(self, value: Exact, weakly: bool = False) -> int: ...


def sign_of_number(value: Exact, weakly: bool = False) -> int:
    """The `Sign` of a question without symbols."""
    return sign(value)


class Question:
    """Everything comes as text. A parameter that is left out has its default.

    `matrix` and `size` are those of `model`. `parameters` has the numbers among the parameters, and `spelled` all.
    """

    rival: "Question | None" = None  # the same game under a dynamic to compare with, which no certificate is about

    def __init__(
        self, game: GameJson, dynamic: str, parameters: Mapping[str, str], start: Shown[str] | None = None
    ) -> None:
        definition, self.actions = find_dynamic(dynamic), nested(game["actions"])
        self.game, self.dynamic, self.assume = game, dynamic, game["assume"]
        self.size, self.populations = sum(map(len, self.actions)), len(self.actions)
        if self.size > MAX_ACTIONS:
            raise LimitError(f"the game has {self.size} actions in all, and the limit for `basin` is {MAX_ACTIONS}")
        if unknown := parameters.keys() - {*definition.defaults, "speeds"}:
            takes = " and ".join([*definition.defaults, "speeds"])
            raise InputError(f"unknown parameter {brief(min(unknown))}; {dynamic} takes {takes}")
        self._parameters, self._start = {**definition.defaults, **parameters}, start
        texts = {name: text for name, text in self._parameters.items() if name not in ("speeds", "rate")}
        speeds = split_at_commas(parameters["speeds"]) if "speeds" in parameters else []
        given = [
            *texts.items(),
            *(("speeds", text) for text in speeds),
            *(("--from", own) for own in flat(start or [])),
        ]
        numbers = (payoffs := Payoffs(game)).numbers()
        self.symbols = set().union(*map(symbols_in, numbers))
        self._refuse_stray_symbols(given)
        others = [parse(text) for _, text in given if match_fraction(text) is None]
        self.reader = Reader([*numbers, *others, *self._numbers_of_rate(), *self._assumed()])
        self.parameters = {name: self.reader.read(text) for name, text in texts.items()}
        self.law = definition.law(self.parameters, parameters.get("rate", ""), self.reader.value)
        self.model = payoffs.model(self.reader, self._read_speeds(speeds) if "speeds" in parameters else None)
        self.matrix, self.is_classic = self.model.matrix, is_classic(self.law, self.model)
        self.spelled = self._parameters | {name: str(value) for name, value in self.parameters.items()}
        self.spelled |= {"speeds": ",".join(map(str, self.model.speeds))} if speeds else {}
        self.start = None if start is None else self._read_start(nested(start))
        if self.law.is_normalised and not self.is_classic:
            raise InputError(
                f"{dynamic} divides payoffs by their spread, and is defined only for one population with linear"
                " payoffs. The straightforward dynamic mixes the same two protocols in any game."
            )
        if self.symbols and not self.is_classic:
            raise InputError(f"{dynamic} needs numbers for payoffs; use --set {min(self.symbols)}=...")

    def _numbers_of_rate(self) -> list[Tree]:
        if (rate := self._parameters.get("rate")) is None:
            return []
        if not rate:
            raise InputError('protocol needs a rate of switching from i to j, as in --with "rate=Max(pi_j - pi_i, 0)"')
        with at("rate"):
            return numbers_in(rate, RATE_SYMBOLS)

    def _assumed(self) -> list[Tree]:
        if not self.assume:
            return []
        from verify.exact.relations import differences

        return [difference for difference, _ in differences(self.assume)]

    def _read_speeds(self, texts: Sequence[str]) -> list[Exact]:
        with at("speeds"):
            if len(speeds := list(map(self.reader.read, texts))) != self.populations:
                raise InputError(f"expected {self.populations}, one for each population, but found {len(speeds)}")
            if not min(speeds) > 0:
                raise InputError(f"each must be positive, and {brief(min(speeds))} is not")
        return speeds

    def _refuse_stray_symbols(self, given: Sequence[tuple[str, str]]) -> None:
        if self.symbols and len(self.game.get("matrix", ())) != 2:
            names = sorted(self.symbols)
            raise InputError(
                f"the payoffs have symbols without values: {brief(', '.join(names))}. Use --set {names[0]}=...;"
                " only a game with two actions, in one population, may stay in symbols."
            )
        if self.assume and not self.symbols:
            raise InputError(f"the assumption {brief(self.assume[0])!r} has a symbol without a value; use --set")
        for place, text in given:
            with at(place):
                if symbols := symbols_in(parse(text)):
                    raise InputError(f"the symbol {min(symbols)} has no value; give it one with --set")

    def _read_start(self, mixes: Sequence[Sequence[str]]) -> list[Exact]:
        if len(mixes) != self.populations:
            count = "one population" if self.populations == 1 else f"{self.populations} populations"
            advice = "--populations 2 makes two" if self.populations == 1 else "Separate them by ;"
            raise InputError(f"--from: the game has {count}, but the start has {len(mixes)}. {advice}")
        start: list[Exact] = []
        for number, (texts, size) in enumerate(zip(mixes, self.model.sizes, strict=True), 1):
            with at("--from" if self.populations == 1 else f"--from, population {number}"):
                if len(texts) != size:
                    raise InputError(f"the start has length {len(texts)}, but the game has {size} actions")
                start += (own := list(map(self.reader.read, texts)))
                if min(own) < 0:
                    raise InputError(f"the share {brief(min(own))} is negative")
                if sum(own) != 1:
                    raise InputError(
                        f"the shares must sum to 1, but their sum is {brief(sum(own))}."
                        " Fractions such as 1/3 are exact."
                    )
        return start

    def to_json(self) -> ProblemJson:
        return {"game": self.game, "dynamic": self.dynamic, "parameters": self._parameters, "start": self._start}

    def population(self, start: Vector | None = None, merge: bool = True, stand_in: bool = False) -> Population:
        """As it is at `start`, or at the question's own."""
        return Population(self.law, self.model, start or self.start or (), merge, stand_in)

    @cached_property
    def strict_vertices(self) -> list[tuple[int, ...]]:
        """The strict equilibria, each by its one action in every population, unless the law does not rest there."""
        model, in_balls = self.model, self.model.payoffs.bound(BALLS)

        def is_strict(actions: Sequence[int]) -> bool:
            payoffs = [sum((row[b] for b in actions), fmpq(0)) for row in self.matrix]
            payoffs = payoffs or in_balls(list(map(ball, model.vertex(actions))))  # type: ignore[assignment]
            return all(payoffs[b] > payoffs[j] for b in actions for j in model.blocks[model.owner[b]] if j != b)

        return [] if self.law.form in (LOGIT, MUTATOR) else list(filter(is_strict, model.vertices()))


def has_moves(question: Question) -> bool:
    """Whether paths are piecewise linear. Imitation runs at the best response's share, which differs by population."""
    law, (speed, *speeds) = question.law, question.model.speeds
    return law.is_linear and bool(question.matrix) and all(own == speed and not law.imitates for own in speeds)
