"""Rules in which all players move at once, and each then updates a memory of their own on their own payoff."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from verify.base.errors import Rejected, brief, require
from verify.exact.rationals import Rational, scale, spell
from verify.games.normal_form import NormalForm
from verify.kernel.certificate import fields, listed, numbers, strings
from verify.kernel.rules.probability import Probability
from verify.kernel.rules.process import GameRule, Listing, Weigh, Weight, read_scaled

CONTENT, HOPEFUL, WATCHFUL, DISCONTENT = "content", "hopeful", "watchful", "discontent"
MAX_STEPS_OF_A_STATE = 5_000_000


class Agent(NamedTuple):
    """What one player remembers: a mood, a benchmark action and a benchmark payoff."""

    mood: str
    action: int = 0
    payoff: Rational = 0


State = tuple[Agent, ...]
Observation = tuple[int, Rational]  # an action, and the payoff that came with it: all that a player sees of a period


class AgentRule(GameRule[State]):
    """The chain starts with everyone at `start`."""

    form, listing_keys, holds_payoffs = "agents", ("agents", "states"), True
    start, has_moods = Agent(DISCONTENT), True  # moods besides content and discontent

    def __init__(self, game: NormalForm) -> None:
        self.game, self.starts = game, [(self.start,) * game.players]

    @abstractmethod
    def play(self, player: int, agent: Agent) -> list[tuple[Probability, int]]: ...

    @abstractmethod
    def update(self, player: int, agent: Agent, action: int, u: Rational) -> list[tuple[Probability, Agent]]: ...

    def observations(self, player: int) -> list[Observation]:
        """What the player sees at each profile."""
        return [
            (profile[player], u) for profile, u in zip(self.game.profiles, self.game.scaled[0][player], strict=True)
        ]

    def moves(self, player: int, agent: Agent, seen: Iterable[Observation]) -> list[list[tuple[Agent, Rational]]]:
        """For each observation, what the agent can become, with the resistance of playing so and becoming it."""
        playing = {action: chance.resistance for chance, action in self.play(player, agent)}
        result = []
        for action, payoff in seen:
            options = []
            if (first := playing.get(action)) is not None:
                for chance, after in self.update(player, agent, action, payoff):
                    if (second := chance.resistance) is not None:
                        options.append((after, first + second if first else second))
            result.append(options)
        return result

    def period(self, state: State, profile: Sequence[int]) -> list[dict[Agent, Rational]]:
        """Each player's moves from `state` when `profile` is played."""
        paid = self.state_at(profile)
        return [dict(self.moves(k, agent, [(profile[k], paid[k].payoff)])[0]) for k, agent in enumerate(state)]

    def label(self, agent: Agent) -> str:
        """How certificates spell an agent: "discontent", or "hopeful 2 3/4" with the action numbered from 1."""
        if agent.mood == DISCONTENT:
            return DISCONTENT
        return f"{agent.mood} {agent.action + 1} {spell(agent.payoff, self.game.scaled[1])}"

    def labelled(self, player: int, label: str) -> Agent:
        """The payoff may be spelled in any way."""
        if label == DISCONTENT:
            return self.start
        mood, action, text = [*label.split(" ", 2), "", ""][:3]
        require(mood in (CONTENT, HOPEFUL, WATCHFUL) and action.isdecimal(), f"{brief(label)!r} is no agent")
        tables, denominator = self.game.scaled
        payoff = read_scaled(text, denominator)
        if not self.game.is_rational and payoff not in set(tables[player]):  # equal formulas may hash apart
            payoff = next((own for own in tables[player] if own == payoff), payoff)
        return Agent(mood, int(action) - 1, payoff)

    def after(self, state: State, period: object) -> tuple[State, Rational] | None:
        play, _, labels = fields(period, "a period", "play", "resistance", "agents")
        profile = [action - 1 for action in numbers(play, "a period's play", 1, max(self.game.shape) + 1, len(state))]
        agents = tuple(map(self.labelled, range(len(state)), strings(labels, "a period's agents", len(state))))
        require(all(map(int.__lt__, profile, self.game.shape)), "a period plays an action that the game lacks")
        moves = list(zip(self.period(state, profile), agents, strict=True))
        return (agents, sum(own[agent] for own, agent in moves)) if all(agent in own for own, agent in moves) else None

    def listing(self, witness: Mapping[str, object], factor: int) -> Listing:
        return _Listing(self, witness["agents"], witness["states"], factor)

    def state_at(self, profile: Sequence[int]) -> State:
        """Everyone content with what `profile` pays them."""
        position, tables = self.game.position(profile), self.game.scaled[0]
        return tuple([Agent(CONTENT, action, own[position]) for action, own in zip(profile, tables, strict=True)])

    def profile_of(self, state: State) -> tuple[int, ...] | None:
        profile = tuple([agent.action for agent in state])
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

    def plays(self, weigh: Weigh[Weight]) -> Callable[[State], dict[int, Weight]]:
        from verify.kernel.rules.joint import plays

        return plays(lambda k, agent: [(action * self.game.strides[k], weigh(p)) for p, action in self.play(k, agent)])

    def weighted(self, weigh: Weigh[Weight]) -> Callable[..., dict[State, Weight]]:
        from verify.kernel.rules.joint import steps

        seen = list(map(self.observations, range(self.game.players)))

        def moves(player: int, agent: Agent) -> list[list[tuple[Agent, Weight]]]:
            playing = {action: weigh(p) for p, action in self.play(player, agent)}
            updates = ((a, self.update(player, agent, a, u) if a in playing else []) for a, u in seen[player])
            return [[(after, playing[a] * weigh(p)) for p, after in own if p.terms] for a, own in updates]

        return steps(moves)


class _Listing:
    """A state's code has one digit for each player: the position of their agent in the witness's list."""

    starts = layers = 1

    def __init__(self, rule: AgentRule, agents: object, states: object, factor: int) -> None:
        self.rule, self.factor = rule, factor
        rows = enumerate(listed(agents, "witness.agents", rule.game.players))
        self.agents = [[rule.labelled(player, own) for own in strings(row, "witness.agents")] for player, row in rows]
        require(all(own[:1] == [rule.start] for own in self.agents), "each player's first agent must be the start")
        self.digits = [{agent: digit for digit, agent in enumerate(own)} for own in self.agents]
        require(list(map(len, self.digits)) == list(map(len, self.agents)), "an agent is listed twice")
        self.places = list(accumulate(map(len, self.agents), mul, initial=1))
        self.codes: Sequence[int] = numbers(states, "witness.states", 0, self.places[-1])
        require(self.codes[:1] == [0], "the first state must be the start")
        self._moves, self._partial = cache(self._find_moves), cache(self._find_partial)
        self._seen = list(map(rule.observations, range(rule.game.players)))
        self._plays = [tuple(a for _, a in rule.play(rule.game.players - 1, agent)) for agent in self.agents[-1]]

    def state(self, number: int) -> State:
        return tuple(
            own[self.codes[number] // at % len(own)] for own, at in zip(self.agents, self.places, strict=False)
        )

    def _find_moves(self, player: int, digit: int) -> list[list[tuple[int, Rational]]]:
        """For each profile, the player's next agents as parts of a code, with their resistances."""
        parts: dict[Observation, list[tuple[int, Rational]]] = {seen: [] for seen in self._seen[player]}
        moves = self.rule.moves(player, self.agents[player][digit], parts)
        for own, options in zip(parts.values(), moves, strict=True):
            for agent, resistance in options:
                if (after := self.digits[player].get(agent)) is None:
                    raise Rejected(f"the witness does not list player {player + 1}'s agent {self.rule.label(agent)!r}")
                own.append((after * self.places[player], scale(resistance or 0, self.factor)))
        return [parts[seen] for seen in self._seen[player]]

    def _find_partial(self, players: int, code: int, plays: tuple[int, ...]) -> list[tuple[int, int, Rational]]:
        """(profile, part of the next code, resistance) for the first so many players, if the last one `plays` so."""
        if not players:
            return [(at, 0, 0) for at, profile in enumerate(self.rule.game.profiles) if profile[-1] in plays]
        digit, rest = divmod(code, self.places[players - 1])
        own, others = self._moves(players - 1, digit), self._partial(players - 1, rest, plays)
        require(len(others) <= MAX_STEPS_OF_A_STATE, "the chain is too large to check")
        return [(at, part + more, r + s) for at, part, r in others for more, s in own[at]]

    def steps(self, number: int) -> list[tuple[int, Rational]]:
        digit, rest = divmod(code := self.codes[number], self.places[last := len(self.agents) - 1])
        own, others, stay = self._moves(last, digit), self._partial(last, rest, self._plays[digit]), code - rest
        return [(part + more, r + s) for at, part, r in others for more, s in own[at] if more != stay or part != rest]
