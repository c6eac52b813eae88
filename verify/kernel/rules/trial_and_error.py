"""Trial-and-error learning (Pradelski and Young, section 3, with each player's own F and G from section 6)."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple, cast

from verify.base.errors import at, brief
from verify.exact.rationals import Rational
from verify.exact.values import symbols_named
from verify.games.normal_form import NormalForm
from verify.kernel.certificate import fields, listed, typed
from verify.kernel.rules.acceptance import VARIABLE, Acceptance, Line, largest_gain, match_line
from verify.kernel.rules.acceptance_hypotheses import AcceptanceHypotheses
from verify.kernel.rules.agents import CONTENT, DISCONTENT, HOPEFUL, WATCHFUL, Agent, AgentRule
from verify.kernel.rules.probability import Probability, always, eps

if TYPE_CHECKING:
    from verify.exact.expressions import Tree
    from verify.exact.settings import Settings


class _Function(NamedTuple):
    place: str  # for a refusal
    text: str | None  # which the default lacks
    tree: "Tree | None"
    line: Line | None


def _functions(parameters: Mapping[str, object], name: str) -> Iterator[_Function]:
    for player, text in enumerate(cast("list[str | None]", parameters[name]), 1):
        place, tree = f"player {player}'s {name} = {brief(text or 'the default')}", None
        if (line := match_line(name, text or "")) is None and text is not None:
            from verify.kernel.rules.straight import read_function

            with at(place):
                tree, line = read_function(name, text)
        yield _Function(place, text, tree, line)


class TrialAndError(AgentRule):
    name, title, has_theorem = "trial-and-error", "Trial-and-error learning", True

    @staticmethod
    def defaults(game: NormalForm) -> dict[str, str]:
        return dict.fromkeys(VARIABLE, "")

    @staticmethod
    def read(game: NormalForm, given: Mapping[str, object], settings: "Settings") -> dict[str, object]:
        from verify.kernel.rules.functions import read_functions

        return read_functions(game, given, settings)

    @staticmethod
    def stated(game: NormalForm, given: object, place: str) -> dict[str, object]:
        both = zip(VARIABLE, fields(given, place, **dict.fromkeys(VARIABLE, [None] * game.players)), strict=True)
        return {
            name: [None if text is None else typed(text, str, name) for text in listed(own, name, game.players)]
            for name, own in both
        }

    @staticmethod
    def symbols(game: NormalForm, parameters: Mapping[str, object]) -> set[str]:
        texts = (own.text for name in VARIABLE for own in _functions(parameters, name) if own.text and not own.line)
        return set().union(*map(symbols_named, texts)) - set(VARIABLE.values())

    def __init__(self, game: NormalForm, parameters: Mapping[str, object]) -> None:
        super().__init__(game)
        self.F, self.G = (list(self._acceptances(name, parameters)) for name in VARIABLE)

    def _acceptances(self, name: str, parameters: Mapping[str, object]) -> Iterator[Acceptance]:
        tables, denominator = self.game.scaled
        for player, (place, _, tree, line) in enumerate(_functions(parameters, name)):
            ends = (min(tables[player]), max(tables[player])) if name == "F" else (0, largest_gain(self.game, player))
            if line:
                yield Acceptance(name, place, ends, denominator, line)
            else:
                from verify.kernel.rules.functions import any_function

                yield any_function(self.game, name, place, ends, tree)

    def hypotheses(self) -> AcceptanceHypotheses:
        return AcceptanceHypotheses(self.game, self.F, self.G)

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
