"""A rule's probabilities read as resistances. The resistance of a period is the sum of the players' own."""

from collections.abc import Iterable, Sequence

from verify.exact.rationals import Rational
from verify.kernel.rules.agents import Agent, AgentRule, State

# An action, and the payoff that came with it: all that a player sees of a period.
Observation = tuple[int, Rational]


def observations(rule: AgentRule, player: int) -> list[Observation]:
    """What the player sees at each profile."""
    game = rule.game
    return [(profile[player], payoff) for profile, payoff in zip(game.profiles, game.scaled[0][player], strict=True)]


def moves(
    rule: AgentRule, player: int, agent: Agent, seen: Iterable[Observation]
) -> list[list[tuple[Agent, Rational]]]:
    """For each observation, what the agent can become, with the resistance of playing that action and becoming it."""
    playing = {action: chance.resistance for chance, action in rule.play(player, agent)}
    result = []
    for action, payoff in seen:
        options = []
        if (first := playing.get(action)) is not None:
            for chance, after in rule.update(player, agent, action, payoff):
                if (second := chance.resistance) is not None:
                    options.append((after, first + second if first else second))
        result.append(options)
    return result


def period(rule: AgentRule, state: State, profile: Sequence[int]) -> list[dict[Agent, Rational]]:
    """Each player's moves from `state` when `profile` is played."""
    position, tables = rule.game.position(profile), rule.game.scaled[0]
    return [
        dict(moves(rule, player, agent, [(profile[player], tables[player][position])])[0])
        for player, agent in enumerate(state)
    ]
