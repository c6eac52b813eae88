"""The keys that `--limit`, `--epsilon` and `--mass` add to an answer."""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache, cached_property, reduce
from typing import Any, NamedTuple

from flint import arb

from verify.base.errors import InputError, at, brief
from verify.exact.balls import Ball, precision
from verify.exact.formulas import to_fmpq
from verify.exact.rationals import read_fraction, spell
from verify.kernel.rules.process import GameRule, Process, Weigh, reached
from verify.kernel.stationary.epsilon import ACCURACY, Epsilon, bounds, read_proportion
from verify.kernel.theory.ranking import Ranking
from verify.search.stationary.limit import limits
from verify.search.stationary.mass import Absorbed, check_steps, listing

PRECISIONS = (128, 256, 1024, 4096, 32768)


class Balls(NamedTuple):
    """Masses are shares of a closed class. The last three are empty unless asked for."""

    masses: list[Ball]  # by class
    unstable: list[Ball]  # by closed class: the mass outside its stable classes
    played: list[Ball]  # by closed class and then profile
    waits: list[Ball]  # by class
    longest: list[Ball]  # one wait: the longest from any start


class Distribution:
    def __init__(self, process: Process, ranking: Ranking) -> None:
        self.process, self.ranking = process, ranking

    def _members(self, number: int) -> list[Hashable]:
        if (own := self.ranking.classes[number]).root is None:
            raise InputError("the theorem gives potentials only; masses, and the weights of a tie, need --method chain")
        return [own.root] if own.size == 1 else self.process.members(own.root)

    @cached_property
    def _all_members(self) -> list[list[Hashable]]:
        return list(map(self._members, range(len(self.ranking.classes))))

    def add_to(self, answer: dict[str, Any], limit: bool, epsilon: str | None) -> None:
        if limit:
            self._add_limits(answer)
        if epsilon:
            self._add_masses(answer, epsilon)

    def _add_limits(self, answer: dict[str, Any]) -> None:
        for row in answer["classes"]:
            row["limit"] = "1" if row["stable"] else "0"
        for closed, stable in self.ranking.stable.items():
            if len(stable) > 1:
                weights = limits(self.process, self.ranking, closed, list(map(self._members, stable)))
                for number, weight in zip(stable, weights, strict=True):
                    answer["classes"][number]["limit"] = spell(weight)

    def _played(self, weigh: Weigh, states: list[Any], masses: list[dict[int, Ball]]) -> list[Ball]:
        if not isinstance(self.process, GameRule) or (plays := self.process.plays(weigh)) is None:
            return []
        result = []
        for own in masses:
            shares: dict[int, Ball] = defaultdict(arb)
            for state, mass in own.items():
                for position, weight in plays(states[state]).items():
                    shares[position] += mass * weight
            result += [shares[position] for position in range(len(self.process.game.profiles))]
        return result

    def _try(self, epsilon: Epsilon, in_full: bool) -> Balls:
        weigh = cache(lambda chance: chance.at(epsilon))
        states_of_classes = self._all_members
        number, rows = listing(self.process.weighted(weigh), self.process.starts)
        members = [[number[state] for state in own] for own in states_of_classes]
        stable = [self.ranking.stable[closed] for closed in range(len(self.ranking.stable))]
        roots = [members[own[0]][0] for own in stable]
        goal = {state for own in stable for found in own for state in members[found]}
        absorbed = Absorbed(rows, set(roots))
        relative, by_closed = absorbed.masses(), []
        for root in roots:
            whole = sum(map(relative.__getitem__, states := reached(rows.__getitem__, root)))
            by_closed.append({state: relative[state] / whole if len(states) > 1 else arb(1) for state in states})
        masses = [
            arb(0) if own.closed is None else sum(map(by_closed[own.closed].__getitem__, states))
            for own, states in zip(self.ranking.classes, members, strict=True)
        ]
        unstable = [sum((mass for state, mass in own.items() if state not in goal), arb(0)) for own in by_closed]
        if not in_full:
            return Balls(masses, unstable, [], [], [])
        times = (absorbed if len(goal) == len(roots) else Absorbed(rows, goal)).times()
        longest = reduce(arb.max, (times[number[start]] for start in self.process.starts))
        waits = [reduce(arb.max, map(times.__getitem__, states)) for states in members]
        return Balls(masses, unstable, self._played(weigh, list(number), by_closed), waits, [longest])

    def _check_at(self, text: str) -> None:
        with precision(PRECISIONS[0]), at(f"at eps = {brief(text)}"):
            self.process.check_at(Epsilon(text))

    def is_chain_at(self, text: str) -> bool:
        try:
            self._check_at(text)
        except InputError:
            return False
        return True

    def at(self, text: str, in_full: bool = False) -> Balls:
        check_steps(self.process.steps_in_full)
        self._check_at(text)
        epsilon = Epsilon(text)
        for bits in PRECISIONS:
            with precision(bits):
                balls = self._try(epsilon, in_full)
            if all(ball == 0 or ball.rel_accuracy_bits() >= ACCURACY for own in balls for ball in own):
                return balls
        raise InputError(f"at eps = {brief(text)} the masses are undecided: {bits:,} bits do not enclose them")

    def _add_masses(self, answer: dict[str, Any], epsilon: str) -> None:
        balls = self.at(epsilon, in_full=True)
        for row, mass, wait in zip(answer["classes"], balls.masses, balls.waits, strict=True):
            row |= {"mass": bounds(mass), "wait": bounds(wait, is_share=False)}
        answer |= {"epsilon": epsilon, "stable_mass": bounds(self.held(balls)), "played": None}
        answer["wait"] = bounds(balls.longest[0], is_share=False)
        if isinstance(self.process, GameRule):
            game, shares = self.process.game, iter(balls.played)
            answer["played"] = [
                {"profile": profile, "name": name, "closed_class": closed + 1, **bounds(next(shares))}
                for closed in range(len(self.ranking.stable))
                for profile, name in zip(game.numbered_profiles(), game.profile_names(), strict=True)
            ]

    def held(self, balls: Balls) -> Ball:
        """The stable classes' mass, in the closed class where it is least."""
        with precision(PRECISIONS[1]):
            return reduce(arb.min, (sum(balls.masses[k] for k in own) for own in self.ranking.stable.values()))  # type: ignore[arg-type]

    def is_enough(self, balls: Balls, mass: str) -> bool:
        with precision(PRECISIONS[1]):
            return all(ball < arb(to_fmpq(1 - read_fraction(mass))) for ball in balls.unstable)

    def add_sufficient(self, answer: dict[str, Any], mass: str, epsilon: str, balls: Balls | None = None) -> None:
        balls = balls or self.at(epsilon := read_proportion(epsilon))
        held, is_enough = bounds(self.held(balls)), self.is_enough(balls, mass)
        answer["sufficient"] = {"mass": mass, "epsilon": epsilon, "reached": is_enough, "stable_mass": held}
