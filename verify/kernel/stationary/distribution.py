"""What masses, shares of play and waits mean, given each state's mass and wait, and their keys in an answer."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache, reduce
from typing import NamedTuple, cast

from flint import arb

from verify.base.errors import InputError, LimitError, at, brief
from verify.exact.balls import precision, to_fmpq
from verify.exact.rationals import read_fraction
from verify.kernel.rules.epsilon import Epsilon
from verify.kernel.rules.process import GameRule, Process, reached
from verify.kernel.theory.ranking import Ranking

MAX_STEPS = 10_000_000

Answer = dict[str, object]
Vector = Mapping[int, arb]  # by state
Bounds = Callable[[arb, bool], Answer]  # `low` and `high` of a ball, which may be a share


def rows_of(answer: Answer) -> list[Answer]:
    return cast(list[Answer], answer["classes"])


def members(process: Process, ranking: Ranking, number: int) -> list[Hashable]:
    """The states of a recurrent class, with its root first."""
    if (own := ranking.classes[number]).root is None:
        raise InputError("the theorem gives potentials only; masses, and the weights of a tie, need --method chain")
    return [own.root] if own.size == 1 else process.members(own.root)


def check_steps(count: int) -> None:
    if count > MAX_STEPS:
        raise LimitError(f"masses at a given eps need every step, and there are more than the limit of {MAX_STEPS:,}")


def checked_epsilon(process: Process, text: str) -> Epsilon:
    """Refuses an ε at which the chain has other steps than for small ε, or is no chain at all."""
    epsilon = Epsilon(text)
    with precision(128), at(f"at eps = {brief(text)}"):
        process.check_at(epsilon)
    return epsilon


def _share_of(parts: Iterable[arb]) -> Callable[[arb], arb]:
    """From one of the parts to its share of them all. That of a sole part is exactly 1."""
    present = [part for part in parts if not part == 0]  # noqa: SIM201, since != asks for certainty
    whole = sum(present, arb(0))
    return lambda part: part if part == 0 else arb(1) if len(present) == 1 else part / whole


class Shares(NamedTuple):
    """Each is a share of the time within a closed class."""

    classes: list[arb]  # by recurrent class
    stable: list[arb]  # by closed class
    unstable: list[arb]  # by closed class: 1 - stable, to as many significant digits

    def exceed(self, mass: str) -> bool | None:
        """Whether the stable set holds more than this in every closed class. None if the balls do not show."""
        rest = arb(to_fmpq(1 - read_fraction(mass)))
        if all(ball < rest for ball in self.unstable):
            return True
        return False if any(ball >= rest for ball in self.unstable) else None

    def sufficient(self, mass: str, epsilon: str, bounds: Bounds) -> Answer:
        if (is_enough := self.exceed(mass)) is None:
            raise InputError(f"at eps = {brief(epsilon)} it is undecided whether the stable set holds more than {mass}")
        held = bounds(reduce(arb.min, self.stable), True)
        return {"mass": mass, "epsilon": epsilon, "reached": is_enough, "stable_mass": held}


class ChainAt:
    """The chain at one ε, at the current precision. `rows` has the probability of each step to another state."""

    def __init__(self, process: Process, ranking: Ranking, epsilon: Epsilon) -> None:
        check_steps(process.steps_in_full)
        self.process, self.ranking, self.weigh = process, ranking, cache(epsilon.weigh)
        self.states, steps, work = list(process.starts), process.weighted(self.weigh), 0
        self.number = number = {state: k for k, state in enumerate(self.states)}
        self.rows: dict[int, dict[int, arb]] = {}
        for source, state in enumerate(self.states):  # which grows
            row = self.rows[source] = {}
            for after, weight in steps(state).items():
                if (target := number.setdefault(after, len(number))) == len(self.states):
                    self.states.append(after)
                row[target] = weight
            check_steps(work := work + len(row))
        self.members = [[number[s] for s in members(process, ranking, k)] for k in range(len(ranking.classes))]
        stable = [ranking.stable[closed] for closed in range(len(ranking.stable))]
        self.goal = {state for own in stable for k in own for state in self.members[k]}
        # The states of each closed class, with a stable one first.
        self.closed: list[list[int]] = [reached(self.rows.__getitem__, self.members[own[0]][0]) for own in stable]

    def shares(self, masses: Vector) -> Shares:
        """Each closed class may have its masses in a unit of its own."""

        def total(states: Iterable[int]) -> arb:
            return sum(map(masses.__getitem__, states), arb(0))

        result = Shares([], [], [])
        wholes = list(map(total, self.closed))
        for own, states in zip(self.ranking.classes, self.members, strict=True):
            if own.closed is None or len(states) == len(self.closed[own.closed]):
                result.classes.append(arb(0 if own.closed is None else 1))
            else:
                result.classes.append(total(states) / wholes[own.closed])
        for states in self.closed:
            stable, unstable = total(self.goal.intersection(states)), total(set(states) - self.goal)
            share = _share_of([stable, unstable])
            result.stable.append(share(stable))
            result.unstable.append(share(unstable))
        return result

    def _played(self, masses: Vector, bounds: Bounds) -> list[Answer] | None:
        if (plays := self.process.plays(self.weigh)) is None:
            return None
        game, rows = cast(GameRule[Hashable], self.process).game, []
        for closed, states in enumerate(self.closed, 1):
            time: dict[int, arb] = defaultdict(arb)
            for state in states:
                for position, weight in plays(self.states[state]).items():
                    time[position] += masses[state] * weight
            share = _share_of(time.values())
            for position, (profile, name) in enumerate(
                zip(game.numbered_profiles(), game.profile_names(), strict=True)
            ):
                rows.append(
                    {"profile": profile, "name": name, "closed_class": closed} | bounds(share(time[position]), True)
                )
        return rows

    def add_to(self, answer: Answer, epsilon: str, masses: Vector, waits: Vector, bounds: Bounds) -> None:
        """The keys of `--epsilon`. `waits` has the expected periods until the stable set, for the states outside it."""

        def longest(states: Iterable[int]) -> Answer:
            return bounds(reduce(arb.max, (arb(0) if state in self.goal else waits[state] for state in states)), False)

        shares = self.shares(masses)
        for row, mass, states in zip(rows_of(answer), shares.classes, self.members, strict=True):
            row |= {"mass": bounds(mass, True), "wait": longest(states)}
        answer["epsilon"], answer["stable_mass"] = epsilon, bounds(reduce(arb.min, shares.stable), True)
        answer["played"], answer["wait"] = self._played(masses, bounds), longest(range(len(self.process.starts)))
