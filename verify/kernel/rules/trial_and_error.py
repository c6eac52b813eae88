"""Trial-and-error learning (Pradelski and Young, section 3, with each player's own F and G from section 6)."""

from typing import Any

from verify.base.errors import at, brief
from verify.exact.expressions import parse, symbols_in
from verify.exact.rationals import Rational
from verify.exact.settings import Settings
from verify.games.game import Game
from verify.kernel.rules.acceptance import VARIABLE, acceptance_texts, acceptances
from verify.kernel.rules.agents import CONTENT, DISCONTENT, HOPEFUL, WATCHFUL, Agent, AgentRule
from verify.kernel.rules.parameters import Defaults, Parameters
from verify.kernel.rules.probability import Probability, always, eps


class TrialAndError(AgentRule):
    name, title = "trial-and-error", "Trial-and-error learning"

    @classmethod
    def defaults(cls, game: Game) -> Defaults:
        return dict.fromkeys(VARIABLE, "")

    @classmethod
    def read(cls, game: Game, given: Parameters, settings: Settings) -> dict[str, Any]:
        return acceptance_texts(game, given, settings)

    @classmethod
    def symbols(cls, game: Game, parameters: Parameters) -> set[str]:
        used = set()
        for name, own in parameters.items():
            for text in dict.fromkeys(filter(None, own)):
                with at(f"player {own.index(text) + 1}'s {name} = {brief(text)}"):
                    used |= symbols_in(parse(text))
        return used - set(VARIABLE.values())

    def __init__(self, game: Game, parameters: Parameters) -> None:
        super().__init__(game)
        self.F, self.G = (acceptances(game, name, parameters[name]) for name in "FG")

    def play(self, player: int, agent: Agent) -> list[tuple[Probability, int]]:
        actions = range(self.game.shape[player])
        if agent.mood == DISCONTENT:
            return [(always / len(actions), action) for action in actions]
        if agent.mood != CONTENT or len(actions) == 1:
            return [(always, agent.action)]
        experiment = eps / (len(actions) - 1)
        return [(1 - eps if action == agent.action else experiment, action) for action in actions]

    def update(self, player: int, agent: Agent, action: int, u: Rational) -> list[tuple[Probability, Agent]]:
        mood, benchmark, b = agent
        if mood == DISCONTENT:
            accept = eps ** self.F[player](u)
            return [(accept, Agent(CONTENT, action, u)), (1 - accept, agent)]
        if action != benchmark:
            if u <= b:
                return [(always, agent)]
            accept = eps ** self.G[player](u - b)
            return [(accept, Agent(CONTENT, action, u)), (1 - accept, agent)]
        if u > b:
            return [(always, Agent(CONTENT, action, u) if mood == HOPEFUL else Agent(HOPEFUL, action, b))]
        if u < b:
            return [(always, self.start if mood == WATCHFUL else Agent(WATCHFUL, action, b))]
        return [(always, Agent(CONTENT, action, b))]
