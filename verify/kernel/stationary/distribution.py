"""What masses, shares of play and waits mean, given each state's mass and wait, and their keys in an answer."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache, reduce
from typing import NamedTuple, cast

from flint import arb

from verify.base.errors import LimitError, at, brief
from verify.exact.balls import precision, to_fmpq
from verify.kernel.rules.epsilon import Epsilon
from verify.kernel.rules.process import GameRule, Process, reached
from verify.kernel.stationary.classes import Answer, members, need_coefficients, rows_of
from verify.kernel.theory.ranking import Ranking

MAX_STEPS = 10_000_000

Vector = Mapping[int, arb]  # by state
Weights = Callable[[Hashable], Vector]
Walk = Callable[[list[Hashable]], Iterable[Hashable]]
Bounds = Callable[[arb, bool], Answer]  # `low` and `high` of a ball, which may be a share


def check_steps(count: int) -> None:
    if count > MAX_STEPS:
        raise LimitError(f"masses at a given eps need every step, and there are more than the limit of {MAX_STEPS:,}")


def checked_epsilon(process: Process, text: str) -> Epsilon:
    """Refuses an ε at which the chain has other steps than for small ε, or is no chain at all."""
    need_coefficients(process, "masses")
    epsilon = Epsilon(text)
    with precision(128), at(f"at eps = {brief(text)}"):
        process.check_at(epsilon)
    return epsilon


def share_of(parts: Iterable[arb]) -> Callable[[arb], arb]:
    """From one of the parts to its share of them all. That of a sole part is exactly 1."""
    present = [part for part in parts if not part == 0]  # noqa: SIM201, since != asks for certainty
    whole = sum(present, arb(0))
    return lambda part: part if part == 0 else arb(1) if len(present) == 1 else part / whole


class Shares(NamedTuple):
    """Each is a share of the time within a closed class."""

    classes: list[arb]  # by recurrent class
    stable: Sequence[arb]  # by closed class
    unstable: Sequence[arb]  # by closed class: 1 - stable, to as many significant digits


class ChainAt:
    """The chain at one ε, at the current precision. `rows` has the probability of each step to another state."""

    def __init__(self, process: Process, ranking: Ranking, epsilon: Epsilon, walk: Walk = iter) -> None:
        check_steps(process.steps_in_full)
        self.process, self.ranking, self.weigh = process, ranking, cache(epsilon.weigh)
        self.states, self.rows = list(process.starts), dict[int, dict[int, arb]]()
        self.number = number = {state: k for k, state in enumerate(self.states)}
        self._list(walk)
        self.members = [[number[s] for s in members(process, ranking, k)] for k in range(len(ranking.classes))]
        stable = [ranking.stable[closed] for closed in range(len(ranking.stable))]
        self.goal = {state for own in stable for k in own for state in self.members[k]}
        # The states of each closed class, with a stable one first.
        self.closed: list[list[int]] = [reached(self.rows.__getitem__, self.members[own[0]][0]) for own in stable]

    def _list(self, walk: Walk) -> None:
        number, steps, work = self.number, self.process.weighted(self.weigh), 0
        for source, state in enumerate(walk(self.states)):  # which grows
            row = self.rows[source] = {}
            for after, weight in steps(state).items():
                if (target := number.setdefault(after, len(number))) == len(self.states):
                    self.states.append(after)
                row[target] = weight
            check_steps(work := work + len(row))

    def split(self, masses: Vector, states: Sequence[int], part: Collection[int]) -> list[arb]:
        """The shares of the time in these states that are spent inside a part of them, and outside."""
        sums = [sum((masses[own] for own in states if (own in part) == side), arb(0)) for side in (True, False)]
        return list(map(share_of(sums), sums))

    def by_state(self, masses: Vector) -> Vector:
        """Each state's share of the time in its closed class. Each of those may have its masses in its own unit."""
        result = dict.fromkeys(self.rows, arb(0))
        for states in self.closed:
            result.update(zip(states, map(share_of(own := [masses[state] for state in states]), own), strict=True))
        return result

    def shares(self, masses: Vector) -> Shares:
        stable, unstable = zip(*(self.split(masses, states, self.goal) for states in self.closed), strict=True)
        each, whole = self.by_state(masses), {own[0]: len(own) for own in self.closed}
        classes = [arb(1) if whole.get(own[0]) == len(own) else sum(each[k] for k in own) for own in self.members]
        return Shares(cast(list[arb], classes), stable, unstable)

    def _averages(self, masses: Vector, weights: Weights, labels: list[tuple[int, Answer]], bounds: Bounds) -> object:
        rows = []
        for closed, states in enumerate(self.closed, 1):
            time: dict[int, arb] = defaultdict(arb)
            for state in filter(masses.__contains__, states):  # the solver may pool those that play alike
                for position, weight in weights(self.states[state]).items():
                    time[position] += masses[state] * weight
            share = share_of([time[k] for k, _ in labels])
            rows += [own | {"closed_class": closed} | bounds(share(time[k]), True) for k, own in labels]
        return rows

    def add_to(self, answer: Answer, epsilon: str, masses: Vector, bounds: Bounds, with_actions: bool = True) -> None:
        """The keys of `--epsilon` that follow from the masses alone."""
        shares, rule = self.shares(masses), cast(GameRule[Hashable], self.process)
        for row, mass in zip(rows_of(answer), shares.classes, strict=True):
            row["mass"] = bounds(mass, True)
        answer |= {"epsilon": epsilon, "stable_mass": bounds(reduce(arb.min, shares.stable), True), "played": None}
        is_one_population = (first := rule.shares(self.states[0])) and len(first) == rule.game.shape[0]
        if plays := rule.plays(self.weigh):  # in one population, the rising order of a profile stands for all
            keys = (rule.game.position(sorted(own) if is_one_population else own) for own in rule.game.profiles)
            profiles = zip(keys, rule.game.numbered_profiles(), rule.game.profile_names(), strict=True)
            labels: list[tuple[int, Answer]] = [(k, {"profile": p, "name": n}) for k, p, n in profiles]
            answer["played"] = self._averages(masses, plays, labels, bounds)
        if with_actions and is_one_population:

            def weights(state: Hashable) -> dict[int, arb]:
                return {k: arb(to_fmpq(own)) for k, own in enumerate(rule.shares(state) or ()) if own}

            labels = [(k, {"name": name}) for k, name in enumerate(rule.game.actions[0])]
            answer["actions"] = self._averages(masses, weights, labels, bounds)


class Passage:
    """Play until it leaves the states `inside`, as it surely does. This one gives the waits for the stable set.

    Each of `gains` says what a period in a state adds to a sum. The expected sums are the vector of the same name.
    """

    prefix = ""  # of the names of its vectors

    def __init__(self, chain: ChainAt, inside: set[int]) -> None:
        self.chain, self.inside = chain, inside
        self.gains: Mapping[str, Vector] = {f"{self.prefix}waits": dict.fromkeys(inside, arb(1))}

    def gaining(self, name: str) -> set[int]:
        """The states from which that sum is positive."""
        return self.inside

    def longest(self, vectors: Mapping[str, Vector], states: Iterable[int]) -> arb:
        waits = [vectors[f"{self.prefix}waits"][state] for state in self.inside.intersection(states)]
        return reduce(arb.max, waits or [arb(0)])

    def add_to(self, answer: Answer, vectors: Mapping[str, Vector], bounds: Bounds) -> None:
        for row, states in zip(rows_of(answer), self.chain.members, strict=True):
            row["wait"] = bounds(self.longest(vectors, states), False)
        answer["wait"] = bounds(self.longest(vectors, range(len(self.chain.process.starts))), False)
