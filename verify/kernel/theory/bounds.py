"""Potentials between bounds, at one size: for adaptive play of two players, and for best reply in one population."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import lcm
from typing import cast

from verify.base.errors import brief, require
from verify.exact.rationals import Rational, spell
from verify.games.normal_form import NormalForm, nest
from verify.kernel.rules.process import GameRule
from verify.kernel.theory.bounding.cases import Form, Matrix
from verify.kernel.theory.bounding.model import Model, Relaxed, hold
from verify.kernel.theory.bounding.trees import Pair, Range, verdicts
from verify.kernel.theory.bounding.two_actions import TwoActions
from verify.kernel.theory.ranking import Ranking, RecurrentClass
from verify.kernel.theory.theorem import Theorem, Unmet

MAX_ACTIONS = 5  # in one population
MAX_OWN_ACTIONS = 25  # of a player in adaptive play
MAX_NAMED = 1_000  # periods of a convention that its name repeats


def _whole(matrix: Sequence[Sequence[Rational]]) -> Matrix:
    unit = lcm(*(payoff.denominator for row in matrix for payoff in row))
    return [[int(payoff * unit) for payoff in row] for row in matrix]


class Bounds(Theorem):
    title = "the method of bounds"
    trusted = "the lemmas on classes, paths and relaxations in docs/theory/size-proofs.md"
    keys: tuple[str, ...] = ("cases", "cycles", "paths")
    ranges: list[Range]
    relaxed: Relaxed

    @cached_property
    def game(self) -> NormalForm:
        """With symbols, as it is in the current case."""
        game = cast(GameRule[int], self.rule).game
        if hasattr(game, "earns") or game.players != 2:
            raise Unmet("it needs a game of two players, given as a table of payoffs")
        if self.problem.parameters.get("populations", 1) != 1:
            raise Unmet("it is about one population, since two can come to rest in a mixed state")
        return game

    @property
    def has_memory(self) -> bool:
        return "memory" in self.problem.parameters

    def matrix(self, player: int) -> list[list[Rational]]:
        """With the player's own actions as rows."""
        rows = cast(list[list[Rational]], nest(self.game.scaled[0][player], self.game.shape))
        return list(map(list, zip(*rows, strict=True))) if player else rows

    @cached_property
    def two(self) -> TwoActions | None:
        if self.has_memory or self.game.shape[0] != 2:
            return None
        return TwoActions(self.matrix(0), str(self.problem.parameters["revision"]))

    @property
    def profiles(self) -> Sequence[Pair]:
        return [(a, a) for a in self.two.rates] if self.two else self.model.profiles

    @cached_property
    def model(self) -> Model:
        game, most = self.game, MAX_OWN_ACTIONS if self.has_memory else MAX_ACTIONS
        if not game.is_rational:
            raise Unmet("it needs rational payoffs without symbols, except for two actions in one population")
        if max(game.shape) > most:
            raise Unmet(f"a player has {max(game.shape)} actions, and its limit is {most}")
        if self.has_memory:
            from verify.kernel.theory.bounding.histories import Histories

            return Histories(game, [_whole(self.matrix(player)) for player in (0, 1)])
        from verify.kernel.theory.bounding.crowds import Crowd
        from verify.kernel.theory.bounding.together import Together

        matrix, timing = _whole(self.matrix(0)), str(self.problem.parameters["revision"])
        for a, b in game.profiles:
            if a != b and matrix[b][a] >= matrix[a][a]:
                own, other = (brief(game.actions[0][k]) for k in (a, b))
                raise Unmet(
                    f"this is no coordination game, since action {other} earns no less than {own} against {own}"
                )
        if len(matrix) == 1:
            raise Unmet("there is only one action")
        return (Together if timing == "simultaneous" else Crowd)(matrix, timing)

    def size_texts(self) -> list[str]:
        """The population, or the two samples and the memory."""
        given = self.problem.parameters
        if not self.has_memory:
            return [str(given["population"])]
        samples = str(given["sample"]).split(",")
        return [samples[0], samples[-1], str(given["memory"])]

    def need_classes(self, needs: Sequence[Form], sizes: Form) -> None:
        if not hold(needs, sizes) and self.has_memory:
            enough = "" if self.problem.for_large else f", which come to {sizes[0] + sizes[1]}"
            raise Unmet(f"the memory is shorter than the two samples together{enough}, so there may be other classes")
        if not hold(needs, sizes):
            least = max(-constant for _, constant in needs)
            raise Unmet(f"other recurrent classes are ruled out only from a population of {least}")

    def all_play(self, profile: Pair) -> str:
        return f"all {self.game.name(profile)}"

    def _name(self, profile: Pair, sizes: Form) -> str:
        if not self.has_memory:
            return ",".join(str(sizes[0] * (action == profile[0])) for action in range(self.game.shape[0]))
        memory = int(sizes[2])
        return ";".join([self.game.name(profile)] * memory) if memory <= MAX_NAMED else self.all_play(profile)

    def relax(self, witness: Mapping[str, object]) -> None:
        if self.two:
            require(all(witness[key] is None for key in Bounds.keys), "two actions need no witness of bounds")
        else:
            self.relaxed = Relaxed(self.model, witness)

    def ranges_at(self, sizes: Form, paths: object) -> list[Range]:
        """After `relax`. Raises Unmet where another class may be stable."""
        if not self.two:
            self.need_classes(self.relaxed.classes.needs, sizes)
            return self.relaxed.potentials(sizes, paths)
        if self.problem.symbols:
            raise Unmet("it takes symbols in the payoffs only with --for-large")
        if sizes[0] == 2 and self.two.swaps(2):
            raise Unmet("two players who swap their actions are a stable class too")
        return [(own, own) for own in self.two.potentials(int(sizes[0]))]

    def conclude(self, witness: Mapping[str, object]) -> Ranking:
        self.relax(witness)
        self.ranges = self.ranges_at(sizes := (*map(int, self.size_texts()), 1), witness["paths"])
        found = list(zip(self.profiles, self.ranges, stable := verdicts(self.ranges), strict=True))
        if None in stable:
            rivals = (f"{self.all_play(own)} ({low} to {high})" for own, (low, high), x in found if x is not False)
            raise Unmet(f"the bounds on the potentials overlap for {' and '.join(rivals)}")
        classes = [
            RecurrentClass(self._name(own, sizes), [own[0] + 1, own[1] + 1], 1, 0, low if low == high else None)
            for own, (low, high), _ in found
        ]
        is_exact = all(low == high for low, high in self.ranges)
        chosen = [] if is_exact else [number for number, is_stable in enumerate(stable) if is_stable]
        has_others = self.two.swaps(sizes[0]) if self.two else any(self.relaxed.classes.slack)
        return Ranking(classes, 1, stable=chosen, complete=not has_others)

    def amended(self, answer: dict[str, object]) -> dict[str, object]:
        for row, (low, high) in zip(cast(list[dict[str, object]], answer["classes"]), self.ranges, strict=True):
            if low != high:
                row["potential_range"] = {"low": spell(low), "high": spell(high)}
        return answer
