"""The process on one game with given F and G, as `verify stable --method chain` finds it."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property
from itertools import compress, product
from typing import TypedDict, cast

from verify.exact.expressions import evaluate, parse
from verify.exact.rationals import Rational, divide
from verify.exact.witnessed import read_fraction
from verify.games import incentives
from verify.games.normal_form import NormalForm
from verify.kernel.logic.claims import Solve
from verify.kernel.rules.agents import Agent, State
from verify.kernel.rules.process import Process
from verify.kernel.rules.trial_and_error import TrialAndError

# A class of C0 is the position of its profile in the game's tables.
D = -1
# F and G, each as one text or as one for each player.
Functions = Mapping[str, str | Sequence[str]]


class _Class(TypedDict):
    name: str
    profile: list[int] | None
    potential: str | None
    stable: bool


class _Answer(TypedDict):
    classes: list[_Class]
    resistances: list[dict[str, str]]


class Numeric:
    """Each quantity is computed when it is first asked for. With `solve`, the chain's come from a certificate."""

    others: list[str]  # the names of recurrent classes that are neither D nor in C0
    r: dict[tuple[int, int], Fraction]  # the resistance from each recurrent class to each other
    _potentials: dict[int, str | None]
    stable: list[int | None]  # None for one of `others`

    def __init__(self, game: NormalForm, functions: Functions, solve: Solve | None = None) -> None:
        self.game, self.n, self.players = game, game.players, range(game.players)
        self.u = cast("tuple[tuple[Fraction, ...], ...]", game.tables)
        self._gains = incentives.gains(game.scaled[0], game.shape, game.strides)  # numerators, which are quicker
        self.C0 = list(range(len(game.profiles)))
        self.unstable = list(compress(self.C0, map(any, zip(*self._gains, strict=True))))
        self.E0 = sorted(set(self.C0).difference(self.unstable))
        self.functions, self._solve = functions, solve
        self._texts = {name: [own] * self.n if isinstance(own, str) else list(own) for name, own in functions.items()}
        self._values: dict[tuple[str, int, Fraction | int], Fraction] = {}

    def _divided(self, numerators: list[Rational]) -> list[Fraction]:
        return [divide(own, self.game.scaled[1]) for own in numerators]

    @cached_property
    def W(self) -> list[Fraction]:
        return self._divided(incentives.welfare(self.game.scaled[0]))

    @cached_property
    def S(self) -> list[Fraction]:
        return self._divided(incentives.instability(self._gains))

    @cached_property
    def S_i(self) -> list[list[Fraction]]:
        return list(map(self._divided, self._gains))

    def _answer(self, resistances: bool) -> object:
        if self._solve:
            problem = {"game": self.game.stated(), "rule": TrialAndError.name, "parameters": self._texts}
            return self._solve(problem, True)  # a certificate has one chain for all that is asked
        from verify.search.stability.methods import bare_answer  # which a check must not load

        return bare_answer(cast(Process, self.rule), resistances)

    def __getattr__(self, name: str) -> object:
        if name not in ("others", "r", "_potentials", "stable"):
            raise AttributeError(name)
        answer = cast(_Answer, self._answer(name == "r"))
        rows = answer["classes"]
        known = {row["name"]: self.game.position([a - 1 for a in row["profile"]]) for row in rows if row["profile"]}
        known |= {"D": D}
        self.others = [row["name"] for row in rows if row["name"] not in known]
        self.stable = [known.get(row["name"]) for row in rows if row["stable"]]
        self._potentials = {known[row["name"]]: row["potential"] for row in rows if row["name"] in known}
        if "resistances" in answer:
            edges = [row for row in answer["resistances"] if row["from"] in known and row["to"] in known]
            self.r = {(known[row["from"]], known[row["to"]]): read_fraction(row["resistance"]) for row in edges}
        return vars(self)[name]

    @cached_property
    def rho(self) -> dict[int, Fraction]:
        """The stochastic potential of each recurrent class."""
        return {z: cast(Fraction, text and read_fraction(text)) for z, text in self._potentials.items()}

    def _value(self, name: str, variable: str, player: int, argument: Fraction | int) -> Fraction:
        if (key := (name, player, argument)) not in self._values:
            self._values[key] = evaluate(parse(self._texts[name][player]), {variable: Fraction(argument)})
        return self._values[key]

    def F(self, player: int, u: Fraction | int) -> Fraction:
        return self._value("F", "u", player, u)

    def G(self, player: int, gain: Fraction | int) -> Fraction:
        return self._value("G", "du", player, gain)

    def gainers(self, z: int) -> list[int]:
        return [i for i in self.players if self._gains[i][z]]

    def sum_F(self, z: int, players: Iterable[int] | None = None) -> Fraction:
        return Fraction(sum(self.F(i, self.u[i][z]) for i in (self.players if players is None else players)))

    def better_off(self, z: int, other: int) -> list[int]:
        """The players who earn more at `other`."""
        return [i for i in self.players if self.u[i][other] > self.u[i][z]]

    @cached_property
    def r_star(self) -> dict[int, Fraction]:
        """(9)."""
        return {z: min(self.r[z, w] for w in self.rho if w != z) for z in self.rho}

    def name(self, *classes: int) -> str:
        return " and ".join("D" if z == D else f"({self.game.name(self.game.profiles[z])})" for z in classes)

    @cached_property
    def coefficients(self) -> tuple[Fraction, Fraction, Fraction, Fraction]:
        """f1, f2, g1 and g2 of (1) and (2), where F and G are linear and shared."""
        return self.F(0, 0) - self.F(0, 1), self.F(0, 0), self.G(0, 0) - self.G(0, 1), self.G(0, 0)

    @cached_property
    def rule(self) -> TrialAndError:
        return TrialAndError(self.game, self._texts)

    def states(self) -> list[State]:
        """Those that the process can reach."""
        rule, tables = self.rule, self.game.scaled[0]

        @cache
        def next_ones(player: int, agent: Agent, z: int) -> list[Agent]:
            return [own for _, own in rule.update(player, agent, self.game.profiles[z][player], tables[player][z])]

        @cache
        def actions(player: int, agent: Agent) -> list[int]:
            return [action * self.game.strides[player] for _, action in rule.play(player, agent)]

        found = list(rule.starts)
        seen = set(found)
        for state in found:
            for z in map(sum, product(*map(actions, self.players, state))):
                new = [own for own in product(*(next_ones(i, state[i], z) for i in self.players)) if own not in seen]
                seen.update(new)
                found += new
        return found

    def undisturbed(self, state: State) -> State:
        """The next state when everyone plays their benchmark, which leaves nothing to chance."""
        position, tables = self.game.position([agent.action for agent in state]), self.game.scaled[0]
        return tuple(self.rule.update(i, own, own.action, tables[i][position])[0][1] for i, own in enumerate(state))
