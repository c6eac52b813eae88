"""A rule's definition as tables of integers, one entry for each agent and observation."""

from array import array
from fractions import Fraction
from itertools import chain
from math import prod
from operator import add, sub
from typing import NamedTuple

from verify.exact.rationals import Rational, over_common_denominator
from verify.kernel.rules.agents import Agent, AgentRule, State
from verify.kernel.rules.probability import always
from verify.search.graphs.graph import Ints


class Tables(NamedTuple):
    """A state's code has one digit for each player's agent. Agents are numbered through all players, from `base`."""

    radix: Ints  # by player: how many agents
    base: Ints  # by player: the number of the first agent
    seen: Ints  # by profile and then player: which of the player's observations it gives
    first_play: Ints  # by agent: where its entries in `play` start
    play: Ints  # an action that the agent may play, as its part of the profile's position
    row: Ints  # by agent: where its entries in `first_move` start
    first_move: Ints  # by agent and observation: where its entries in `after` and `term` start
    after: Ints  # the next agent, as its part of the code
    term: Ints  # the number of the move's resistance, 0 for none


class Tabulation:
    """`terms` holds the resistances of moves, as numerators over `denominator`, with 0 first."""

    def __init__(self, rule: AgentRule) -> None:
        game = rule.game
        radix, base, first_play, play, row, first_move, next_parts, next_terms = (list[int]() for _ in range(8))
        self.agents: list[list[Agent]] = []
        self.most_outcomes = 1
        costs: list[tuple[Rational, Rational]] = [(0, 0)]  # of playing and of becoming, added up once they are whole
        numbers: dict[object, int] = {(0, 0): 0}
        seen_by_player, update = [], rule.update
        for player, stride in enumerate(game.strides):
            at_profile = rule.observations(player)
            distinct = {observation: k for k, observation in enumerate(dict.fromkeys(at_profile))}
            seen_by_player.append(map(distinct.__getitem__, at_profile))
            place, before = prod(radix), len(first_move)
            agents, parts = [rule.start], {rule.start: 0}
            plays: dict[tuple[str, int], dict[int, Rational | None]] = {}
            base.append(len(row))
            for agent in agents:  # which grows as new ones are met
                first_play.append(len(play))
                if (playing := plays.get(kind := agent[:2])) is None:  # no rule's play looks at the payoff
                    playing = plays[kind] = {action: chance.resistance for chance, action in rule.play(player, agent)}
                play += [action * stride for action in playing]
                own_part = parts[agent]
                row.append(len(first_move))
                for action, payoff in distinct:
                    first_move.append(len(next_parts))
                    if (first := playing.get(action)) is None:
                        continue
                    for chance, after in update(player, agent, action, payoff):
                        if (second := 0 if chance is always else chance.resistance) is None:
                            continue
                        if (part := own_part if after is agent else parts.get(after)) is None:
                            part = parts[after] = len(agents) * place
                            agents.append(after)
                        next_parts.append(part)
                        # Ints hash several times faster than a Fraction.
                        key = first, second.as_integer_ratio() if type(second) is Fraction else second
                        if (number := numbers.get(key)) is None:
                            number = numbers[key] = len(costs) if first or second else 0
                            costs += [(first, second)] if number else []
                        next_terms.append(number)
            radix.append(len(agents))
            self.agents.append(agents)
            starts = [*first_move[before:], len(next_parts)]
            self.most_outcomes *= max(1, *map(sub, starts[1:], starts))
        first_play.append(len(play))
        first_move.append(len(next_parts))
        seen = list(chain.from_iterable(zip(*seen_by_player, strict=True)))
        columns = radix, base, seen, first_play, play, row, first_move, next_parts, next_terms
        self.tables = Tables._make([array("q", column) for column in columns])
        halves, self.denominator = over_common_denominator(list(zip(*costs, strict=True)))
        self.terms: list[Rational] = list(map(add, *halves))

    def state(self, code: int) -> State:
        result = []
        for agents in self.agents:
            code, digit = divmod(code, len(agents))
            result.append(agents[digit])
        return tuple(result)
