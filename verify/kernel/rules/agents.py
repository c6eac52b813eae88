"""Rules in which all players move at once, and each then updates a memory of their own on their own payoff."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple

from verify.exact.rationals import Rational, spell
from verify.games.game import Game
from verify.kernel.rules.probability import Probability
from verify.kernel.rules.process import GameRule, Weigh, Weight

CONTENT, HOPEFUL, WATCHFUL, DISCONTENT = "content", "hopeful", "watchful", "discontent"


class Agent(NamedTuple):
    """What one player remembers: a mood, a benchmark action and a benchmark payoff."""

    mood: str
    action: int = 0
    payoff: Rational = 0


State = tuple[Agent, ...]


class AgentRule(GameRule):
    """The chain starts with everyone at `start`."""

    start = Agent(DISCONTENT)

    def __init__(self, game: Game) -> None:
        self.game, self.starts = game, [(self.start,) * game.players]

    @abstractmethod
    def play(self, player: int, agent: Agent) -> list[tuple[Probability, int]]: ...

    @abstractmethod
    def update(self, player: int, agent: Agent, action: int, u: Rational) -> list[tuple[Probability, Agent]]: ...

    def label(self, agent: Agent) -> str:
        """How certificates spell an agent: "discontent", or "hopeful 2 3/4" with the action numbered from 1."""
        if agent.mood == DISCONTENT:
            return DISCONTENT
        return f"{agent.mood} {agent.action + 1} {spell(agent.payoff, self.game.scaled[1])}"

    def state_at(self, profile: Sequence[int]) -> State:
        """Everyone content with what `profile` pays them."""
        position, tables = self.game.position(profile), self.game.scaled[0]
        return tuple(Agent(CONTENT, action, own[position]) for action, own in zip(profile, tables, strict=True))

    def profile_of(self, state: State) -> tuple[int, ...] | None:
        profile = tuple(agent.action for agent in state)
        return profile if state == self.state_at(profile) else None

    def name_of(self, state: State) -> str:
        """ "D", a profile's name, or the players one by one: "A@3,D", with + for hopeful and - for watchful."""
        if all(agent.mood == DISCONTENT for agent in state):
            return "D"
        if (profile := self.profile_of(state)) is not None:
            return self.game.name(profile)
        marks, denominator = {CONTENT: "", HOPEFUL: "+", WATCHFUL: "-"}, self.game.scaled[1]
        return ",".join(
            "D" if mood == DISCONTENT else f"{names[action]}@{spell(payoff, denominator)}{marks[mood]}"
            for names, (mood, action, payoff) in zip(self.game.actions, state, strict=True)
        )

    def plays(self, weigh: Weigh) -> Callable[[State], dict[int, Weight]]:
        """From a state to the weight of each profile, by its position."""

        @cache
        def own(player: int, agent: Agent) -> list[tuple[int, Weight]]:
            return [(action * self.game.strides[player], weigh(p)) for p, action in self.play(player, agent)]

        def plays(state: State) -> dict[int, Weight]:
            joint = own(0, state[0])
            for player in range(1, len(state)):
                joint = [(part + more, v * w) for part, v in joint for more, w in own(player, state[player])]
            return dict(joint)

        return plays

    def weighted(self, weigh: Weigh) -> Callable[..., dict[State, Weight]]:
        plays, tables, profiles = self.plays(weigh), self.game.scaled[0], self.game.profiles

        @cache
        def updates(player: int, agent: Agent, position: int) -> tuple[list[Agent], list[Weight]]:
            options = self.update(player, agent, profiles[position][player], tables[player][position])
            return [after for p, after in options if p.terms], [weigh(p) for p, _ in options if p.terms]

        def steps(state: State, _most: object = None) -> dict[State, Weight]:
            row: dict[State, Weight] = {}
            for position, playing in plays(state).items():
                agents, weights = zip(*[updates(k, agent, position) for k, agent in enumerate(state)], strict=True)
                for after, own in zip(product(*agents), product(*weights), strict=True):
                    weight = prod(own, start=playing)
                    row[after] = row[after] + weight if after in row else weight
            row.pop(state, None)
            return row

        return steps
