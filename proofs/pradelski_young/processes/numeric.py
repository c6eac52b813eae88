"""The process on one game with given F and G, as `verify stable --method chain` finds it."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

from proofs.pradelski_young.processes.notation import D, Process
from verify.api.stable import stable
from verify.base.progress import quiet
from verify.exact.expressions import evaluate, parse
from verify.exact.rationals import read_fraction
from verify.exact.settings import Settings
from verify.games import incentives
from verify.games.game import Game
from verify.kernel.rules.agents import State
from verify.kernel.rules.trial_and_error import TrialAndError
from verify.search.graphs.backend import Backend
from verify.search.stability.chain import build_chain
from verify.search.stability.tables import Tabulation


class Numeric(Process):
    """`functions` are the keywords F and G of `verify.stable`. Each quantity is computed when it is first asked for."""

    def __init__(self, game: Game, functions: Mapping[str, Any]) -> None:
        super().__init__(game)
        self.functions = functions
        self.W, self.S = incentives.welfare(game.tables), incentives.instability(self.S_i)
        self._values: dict[tuple[str, int, Fraction], Fraction] = {}

    def __getattr__(self, name: str) -> Any:
        if name not in ("others", "r", "rho", "stable"):
            raise AttributeError(name)
        answer = stable(self.game, method="chain", resistances=name == "r", **self.functions).to_json()
        rows = answer["classes"]
        known = {row["name"]: self.game.position([a - 1 for a in row["profile"]]) for row in rows if row["profile"]}
        known |= {"D": D}
        self.others = [row["name"] for row in rows if row["name"] not in known]
        self.stable = [known.get(row["name"]) for row in rows if row["stable"]]  # None for one of `others`
        self.rho = {
            known[row["name"]]: row["potential"] and read_fraction(row["potential"])
            for row in rows
            if row["name"] in known
        }
        if name == "r":
            edges = [row for row in answer["resistances"] if row["from"] in known and row["to"] in known]
            self.r = {(known[row["from"]], known[row["to"]]): read_fraction(row["resistance"]) for row in edges}
        return getattr(self, name)

    def _value(self, name: str, variable: str, player: int, argument: Fraction) -> Fraction:
        if (key := (name, player, argument)) not in self._values:
            text = self.functions[name] if isinstance(self.functions[name], str) else self.functions[name][player]
            self._values[key] = evaluate(parse(text), {variable: Fraction(argument)})
        return self._values[key]

    def F(self, player: int, u: Any) -> Fraction:
        return self._value("F", "u", player, u)

    def G(self, player: int, gain: Any) -> Fraction:
        return self._value("G", "du", player, gain)

    def least(self, exponents: Iterable[Fraction]) -> Fraction:
        return min(exponents)

    def raises_welfare(self, z: int, other: int) -> bool:
        return bool(self.W[z] < self.W[other])

    @cached_property
    def coefficients(self) -> tuple[Fraction, Fraction, Fraction, Fraction]:
        """f1, f2, g1 and g2 of (1) and (2), where F and G are linear and shared."""
        return self.F(0, 0) - self.F(0, 1), self.F(0, 0), self.G(0, 0) - self.G(0, 1), self.G(0, 0)

    @cached_property
    def rule(self) -> TrialAndError:
        return TrialAndError(self.game, TrialAndError.read(self.game, self.functions, Settings()))

    def states(self) -> list[State]:
        tabulation = Tabulation(self.rule)
        return list(map(tabulation.state, build_chain(tabulation, Backend(), quiet)[1]))

    def undisturbed(self, state: State) -> State:
        """The next state when everyone plays their benchmark, which leaves nothing to chance."""
        position, tables = self.game.position([agent.action for agent in state]), self.game.scaled[0]
        return tuple(self.rule.update(i, own, own.action, tables[i][position])[0][1] for i, own in enumerate(state))
