"""The states that a witness lists, and their steps as the rule's definition gives them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise, starmap
from operator import mul
from typing import Any

from verify.base.errors import Rejected, require
from verify.exact.rationals import Rational, scale
from verify.kernel.certificate import listed, numbers
from verify.kernel.rules.agents import AgentRule
from verify.kernel.rules.explicit import Explicit
from verify.kernel.rules.moves import moves, observations
from verify.kernel.rules.revision import Revision
from verify.kernel.theory.problem import Rule

MAX_STEPS_OF_A_STATE = 5_000_000


class Listing(ABC):
    """A step names its target by a code, and `number` gives its position in `codes`. `starts` are reached by right.

    Resistances are multiplied by `factor`, which makes most of them integers.
    """

    codes: Sequence[int]
    number: dict[int, int]
    starts: int
    layers = 1  # codes for each state

    @abstractmethod
    def state(self, number: int) -> Any: ...

    @abstractmethod
    def steps(self, number: int) -> set[tuple[int, Rational]]:
        """Every (next code, resistance) of one period. The state must be a start, or a target of earlier steps."""

    def resistance(self, path: list[int], place: str) -> Rational:
        total: Rational = 0
        for before, after in pairwise(path):
            ways = [resistance for code, resistance in self.steps(before) if code == self.codes[after]]
            require(ways, f"{place} goes from state {before} to state {after}, which the rule does not allow")
            total += min(ways)
        return total


class ExplicitListing(Listing):
    def __init__(self, rule: Explicit, factor: int) -> None:
        self.rows, self.codes, self.starts = rule.rows, range(len(rule.chain.states)), len(rule.chain.states)
        self.number = dict(enumerate(self.codes))
        self.costs = [term and scale(term[0] or 0, factor) for term in rule.terms]

    def state(self, number: int) -> Any:
        return number

    def steps(self, number: int) -> set[tuple[int, Rational]]:
        return {(target, cost) for target, chance in self.rows[number] if (cost := self.costs[chance]) is not None}


class RevisionListing(Listing):
    """Every state is listed, in rising order. A rule with slips then lists each again, as an outcome in the making."""

    def __init__(self, rule: Revision, factor: int) -> None:
        self.rule, self.factor, self.size, self.layers = rule, factor, len(rule.starts), 1 + rule.has_slips
        self.starts = self.size * self.layers
        self.codes = range(self.starts)
        self.number = dict(enumerate(self.codes))
        self._target = {state: k + self.size * rule.has_slips for k, state in enumerate(rule.starts)}
        self._options = lru_cache(1 << 16)(self._find_options)

    def state(self, number: int) -> Any:
        require(number < self.size, "a root must be a state")
        return self.rule.starts[number]

    def _find_options(self, mover: int, seen: int) -> list[tuple[int, Rational]]:
        options = (
            (more, p.resistance or 0) for p, more in self.rule.options(mover, seen, 0 if self.layers > 1 else None)
        )
        return [(more, scale(r, self.factor)) for more, r in options if self.layers == 1 or r == 0]

    def steps(self, number: int) -> set[tuple[int, Rational]]:
        rule, state = self.rule, self.rule.starts[number % self.size]
        digits = rule.digits(state)
        if number >= self.size:
            slips = ((self._target[state + more], self.factor) for possible, more in rule.slips(digits) if possible)
            return {(number - self.size, 0), *slips}
        draws = list(starmap(self._options, rule.observations(digits)))
        outcomes: set[tuple[int, Rational]] = {(rule.kept(state), 0)}
        for draw in draws if rule.together else [list(chain(*draws))]:
            require(len(outcomes) * len(draw) <= MAX_STEPS_OF_A_STATE, "the chain is too large to check")
            outcomes = {(part + more, r + s) for part, r in outcomes for more, s in draw}
        return {(self._target[after], resistance) for after, resistance in outcomes}


class AgentListing(Listing):
    """A state's code has one digit for each player: the position of their agent in the witness's list."""

    starts = 1

    def __init__(self, rule: AgentRule, agents: Any, states: Any, factor: int) -> None:
        self.rule, self.factor = rule, factor
        self.digits = []
        for labels in listed(agents, "witness.agents", rule.game.players):
            require(all(type(label) is str for label in listed(labels, "witness.agents")), "an agent is not a text")
            require(labels[:1] == [rule.label(rule.start)], "each player's first agent must be the rule's start")
            self.digits.append({label: digit for digit, label in enumerate(labels)})
            require(len(self.digits[-1]) == len(labels), "an agent is listed twice")
        self.places = list(accumulate(map(len, self.digits), mul, initial=1))
        self.codes = numbers(states, "witness.states", 0, self.places[-1])
        self.number = {code: number for number, code in enumerate(self.codes)}
        require(list(self.codes[:1]) == [0], "the first state must be the start")
        require(len(self.number) == len(self.codes), "a state is listed twice")
        # Labels are never parsed: an agent becomes known when the rule produces it.
        self.agents = [{0: rule.start} for _ in self.digits]
        self._moves, self._partial = cache(self._find_moves), cache(self._find_partial)
        self._seen = [observations(rule, player) for player in range(rule.game.players)]

    def state(self, number: int) -> Any:
        places = zip(self.agents, self.places, self.digits, strict=False)
        return tuple(agents[self.codes[number] // place % len(digits)] for agents, place, digits in places)

    def _find_moves(self, player: int, digit: int) -> list[list[tuple[int, Rational]]]:
        """For each profile, the player's next agents as parts of a code, with their resistances."""
        distinct = list(dict.fromkeys(self._seen[player]))
        by_observation: dict[Any, list[tuple[int, Rational]]] = {observation: [] for observation in distinct}
        found = moves(self.rule, player, self.agents[player][digit], distinct)
        for observation, options in zip(distinct, found, strict=True):
            for agent, resistance in options:
                label = self.rule.label(agent)
                if (after := self.digits[player].get(label)) is None:
                    raise Rejected(f"player {player + 1} can become {label!r}, which the witness does not list")
                self.agents[player][after] = agent
                by_observation[observation].append((after * self.places[player], scale(resistance or 0, self.factor)))
        return [by_observation[observation] for observation in self._seen[player]]

    def _find_partial(self, players: int, code: int) -> list[tuple[int, int, Rational]]:
        """What the first so many players can do together: (profile, their part of the next code, resistance)."""
        if not players:
            return [(profile, 0, 0) for profile in range(len(self.rule.game.profiles))]
        digit, rest = divmod(code, self.places[players - 1])
        own, others = self._moves(players - 1, digit), self._partial(players - 1, rest)
        require(len(others) <= MAX_STEPS_OF_A_STATE, "the chain is too large to check")
        return [(profile, part + more, r + s) for profile, part, r in others for more, s in own[profile]]

    def steps(self, number: int) -> set[tuple[int, Rational]]:
        last = len(self.digits) - 1
        digit, rest = divmod(self.codes[number], self.places[last])
        own = self._moves(last, digit)
        return {(part + more, r + s) for profile, part, r in self._partial(last, rest) for more, s in own[profile]}


def listing_of(rule: Rule, factor: int, *own_keys: Any) -> Listing:
    """`own_keys` are the witness's agents and states, for a rule with agents."""
    if isinstance(rule, AgentRule):
        return AgentListing(rule, own_keys[0], own_keys[1], factor)
    return ExplicitListing(rule, factor) if isinstance(rule, Explicit) else RevisionListing(rule, factor)
