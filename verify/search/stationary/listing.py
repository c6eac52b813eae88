"""The steps of a large chain at one ε, as arrays. Where agents move independently, few probabilities are distinct."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, reduce
from itertools import accumulate, pairwise
from math import prod
from operator import add, mul
from typing import NamedTuple, cast

import numpy as np
from flint import arb
from numpy.typing import NDArray

from verify.kernel.rules.agents import Agent, AgentRule
from verify.kernel.rules.probability import Probability
from verify.kernel.rules.process import Weigh
from verify.kernel.stationary.classes import Answer
from verify.kernel.stationary.distribution import Bounds, ChainAt, Vector, Walk, Weights, check_steps

Ints = NDArray[np.int64]

_AT_A_TIME = 1 << 19  # ways in which a period can go, at most, so that the arrays stay in the cache


class Steps(NamedTuple):
    first: Ints  # by state: where its steps start
    targets: Ints  # by step
    kinds: Ints  # by step: the position of its probability in `rates`
    rates: list[arb]


class _Rates(list[arb]):
    """Probabilities by their positions, so that each sum and product is worked out once."""

    def put(self, rate: arb) -> int:
        self.append(rate)
        return len(self) - 1

    def on_arrays(self, operation: Callable[[arb, arb], arb]) -> Callable[[Ints, Ints], Ints]:
        of_pair = cache(lambda pair: self.put(operation(self[pair >> 32], self[pair & 0xFFFFFFFF])))

        def combined(left: Ints, right: Ints) -> Ints:
            pairs, which = np.unique(left << 32 | right, return_inverse=True)
            return np.fromiter(map(of_pair, pairs.tolist()), np.int64)[which]

        return combined


class _Moves(NamedTuple):
    """One player's, for each agent and then each profile. There are none where the agent does not play its part."""

    agents: list[Agent]  # by digit
    manners: Ints  # by digit: the first that has the same chances of playing each action
    first: Ints
    after: Ints  # the next agent's digit
    kinds: Ints  # of playing that part and becoming that agent


def _moves(rule: AgentRule, player: int, weigh: Weigh[arb], rates: _Rates) -> _Moves:
    kind = cache(lambda *both: rates.put(reduce(mul, (weigh(Probability(*terms)) for terms in both))))
    agents, digits, seen = [rule.start], {rule.start: 0}, rule.observations(player)
    alike, manners, moves, first = dict[object, int](), [], [], [0]
    for digit, agent in enumerate(agents):  # which grows
        playing = {action: chance.terms for chance, action in rule.play(player, agent) if chance.terms}
        manners.append(alike.setdefault(tuple(playing.items()), digit))
        for action, payoff in seen:
            for chance, after in rule.update(player, agent, action, payoff) if action in playing else ():
                if chance.terms:
                    if digits.setdefault(after, len(digits)) == len(agents):
                        agents.append(after)
                    moves.append((digits[after], kind(playing[action], chance.terms)))
            first.append(len(moves))
    return _Moves(agents, np.array(manners), np.array(first), *np.array(moves).T.copy())


class _Agents:
    """A state's code has a digit for each player's agent."""

    def __init__(self, rule: AgentRule, weigh: Weigh[arb]) -> None:
        self.rates, self.profiles = _Rates(), len(rule.game.profiles)
        self.moves = [_moves(rule, player, weigh, self.rates) for player in range(rule.game.players)]
        self.radix = [len(own.agents) for own in self.moves]
        self.most_ways = self.profiles * prod(int(np.diff(own.first).max()) for own in self.moves)  # of one state
        self.plus, self.times = self.rates.on_arrays(add), self.rates.on_arrays(mul)

    def _digits(self, codes: Ints) -> Iterator[tuple[_Moves, int, Ints]]:
        """For each player, with the worth of its digit."""
        for moves, place in zip(self.moves, accumulate(self.radix, mul, initial=1), strict=False):
            yield moves, place, codes // place % len(moves.agents)

    def states(self, codes: Ints) -> Iterator[tuple[Agent, ...]]:
        return zip(
            *(map(own.agents.__getitem__, digits.tolist()) for own, _, digits in self._digits(codes)), strict=True
        )

    def manners(self, codes: Ints) -> list[int]:
        """A number for each state, which it shares with those in which every player has the same chances of acting."""
        return list(reduce(add, (own.manners[digits] * place for own, place, digits in self._digits(codes))).tolist())

    def _ways(self, codes: Ints) -> tuple[Ints, Ints, Ints]:
        """Of each way in which a period can go: its source among these states, the next code, and its kind."""
        source, profile = np.divmod(np.arange(len(codes) * self.profiles), self.profiles)
        after, factors = np.zeros_like(source), list[Ints]()
        for moves, place, digits in self._digits(codes):
            entry = digits[source] * self.profiles + profile
            counts = np.diff(moves.first)[entry]
            way = np.repeat(np.arange(len(entry)), counts)
            move = (moves.first[entry] - np.cumsum(counts) + counts)[way] + np.arange(len(way))
            source, profile, after = source[way], profile[way], after[way] + moves.after[move] * place
            factors = [*(own[way] for own in factors), moves.kinds[move]]
        return source, after, reduce(self.times, factors)

    def steps(self, codes: Ints) -> tuple[Ints, Ints, Ints]:
        """How many steps each of these states has to others, and the next code and the kind of each."""
        source, after, kinds = self._ways(codes)
        leaves = np.flatnonzero(after != codes[source])
        step = (source * prod(self.radix) + after)[leaves]
        ways = leaves[order := np.argsort(step, kind="stable")]
        starts = np.flatnonzero(np.diff(step[order], prepend=-1))
        counts, sums = np.diff(starts, append=len(ways)), kinds[ways[starts]]
        for k in range(1, counts.max(initial=0)):
            longer = np.flatnonzero(counts > k)
            sums[longer] = self.plus(sums[longer], kinds[ways[starts[longer] + k]])
        return np.bincount(source[ways[starts]], minlength=len(codes)), after[ways[starts]], sums


class AgentsAt(ChainAt):
    """The same chain as the checker's, with the states in another order."""

    steps: Steps

    def _list(self, walk: Walk) -> None:
        agents = _Agents(cast(AgentRule, self.process), self.weigh)
        codes, number = [0], np.full(prod(agents.radix), -1, np.int32)
        number[0], done, work, parts = 0, 0, 0, []
        for source, _ in enumerate(walk(self.states)):  # which grows
            if source == done:
                batch = np.array(codes[done : done + 1 + _AT_A_TIME // agents.most_ways])
                counts, after, kinds = agents.steps(batch)
                check_steps(work := work + len(after))
                new = np.unique(after[number[after] < 0])
                number[new] = len(codes) + np.arange(len(new))
                codes += new.tolist()
                self.states += agents.states(new)
                parts.append((counts, number[after], kinds))
                done += len(batch)
        self.number.update(zip(self.states, numbers := list(range(done)), strict=True))
        self._manners = agents.manners(np.array(codes))
        counts, targets, kinds = map(np.concatenate, zip(*parts, strict=True))
        self.steps = Steps(first := np.append(0, np.cumsum(counts)), targets, kinds, agents.rates)
        # Rows share their numbers and their balls, which saves most of the memory.
        every, rates = np.array(numbers, object)[targets].tolist(), np.fromiter(agents.rates, object)[kinds].tolist()
        for source, (a, b) in zip(numbers, pairwise(first.tolist()), strict=True):
            self.rows[source] = dict(zip(every[a:b], rates[a:b], strict=True))

    def _averages(self, masses: Vector, weights: Weights, labels: list[tuple[int, Answer]], bounds: Bounds) -> object:
        pooled: dict[int, arb] = defaultdict(arb)
        for states in self.closed:
            first: dict[int, int] = {}
            for state in states:
                pooled[first.setdefault(self._manners[state], state)] += masses[state]
        return super()._averages(pooled, weights, labels, bounds)


def steps_of(chain: ChainAt) -> Steps:
    if isinstance(chain, AgentsAt):
        return chain.steps
    rows = chain.rows.values()
    rates = [rate for row in rows for rate in row.values()]
    targets = np.fromiter((target for row in rows for target in row), np.int64)
    return Steps(np.cumsum([0, *map(len, rows)]), targets, np.arange(len(rates)), rates)
