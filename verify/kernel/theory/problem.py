"""The `problem` of a certificate, read into the process that it is about."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from fractions import Fraction
from itertools import chain, groupby
from typing import Any, cast

from verify.base.errors import InputError, at, brief
from verify.exact.expressions import parse, symbols_in
from verify.exact.values import as_text, read_exact, symbols_related
from verify.games.chain import Chain
from verify.games.game import Game
from verify.kernel.rules.agents import AgentRule
from verify.kernel.rules.catalogue import Kind
from verify.kernel.rules.explicit import Explicit
from verify.kernel.rules.parameters import Parameters
from verify.kernel.rules.revision import Revision

Rule = AgentRule | Revision | Explicit


def _one_formula_a_value(table: list[Any]) -> list[Any]:
    """A player's states hold payoffs, so equal payoffs must be one key of a dict. A rational stands for its equals."""
    distinct = sorted(dict.fromkeys(table), key=lambda value: type(value) is not Fraction)
    first = {value: own for own, equals in groupby(sorted(distinct)) for value in equals}
    return [first[value] for value in table]


def _with_formulas(game: Game, texts: Mapping[Any, str], merge_ties: bool) -> Game:
    def read(player: int, position: int, payoff: Any) -> Any:
        if type(payoff) is Fraction:
            return payoff
        with at(game.place(player, position)):
            return read_exact(texts[payoff])

    tables = [[read(player, k, payoff) for k, payoff in enumerate(own)] for player, own in enumerate(game.tables)]
    return game.with_tables(map(_one_formula_a_value, tables) if merge_ties else tables)


def _proportion(name: str, given: object) -> str | None:
    if given is None:
        return None
    from verify.kernel.stationary.epsilon import read_proportion

    with at(f"--{name}"):
        return read_proportion(given, in_places=name == "epsilon")


class Problem:
    """A chain, with no `kind`, or a game with a rule and its parameters.

    A payoff that is no Fraction may be a text or a sympy expression.
    """

    def __init__(
        self,
        source: Game | Chain,
        kind: Kind,
        parameters: Parameters,
        assume: Sequence[str] = (),
        epsilon: object = None,
        mass: object = None,
    ) -> None:
        self.source, self.kind, self.parameters, self.assume = source, kind, parameters, list(assume)
        self.epsilon, self.mass = _proportion("epsilon", epsilon), _proportion("mass", mass)
        used = source.symbols if isinstance(source, Chain) else kind.symbols(source, parameters)
        if isinstance(source, Game) and not source.is_rational:
            self._texts = {own: as_text(own) for own in set(chain(*source.tables)) if type(own) is not Fraction}
            used = used.union(*(symbols_in(parse(text, any_length=True)) for text in self._texts.values()))
        if isinstance(source, Chain) and used and used == source.names:
            raise InputError(f"no probability has eps; if {brief(min(used))} is the small one, call it that")
        if assume and not used:
            raise InputError(f"the assumption {brief(assume[0])!r} has a symbol that occurs nowhere else")
        self.symbols = sorted(used.union(*map(symbols_related, assume)))
        if self.symbols and (self.epsilon or self.mass):
            names = brief(", ".join(self.symbols))
            raise InputError(f"masses at one eps need a value for every symbol. Give {names} values with --set")

    def rule(self, for_chain: bool = True) -> Rule:
        """With symbols, it holds for the current case only."""
        if isinstance(self.source, Chain):
            return Explicit(self.source)
        game = self.source
        if not game.is_rational:
            holds_payoffs = for_chain and not (isinstance(self.kind, type) and issubclass(self.kind, Revision))
            game = _with_formulas(game, self._texts, holds_payoffs)
        return cast(Rule, self.kind(game, self.parameters))

    def header(self, method: str) -> dict[str, Any]:
        """The keys with which every answer starts."""
        head = {"rule": self.kind and self.kind.name, "method": method, "parameters": deepcopy(self.parameters)}
        return head | {"symbols": list(self.symbols), "assume": list(self.assume)} if self.symbols else head

    def to_json(self) -> dict[str, Any]:
        source, head = self.source.to_json(), self.header("")
        source.pop("assume", None)
        optional = {"assume": list(self.assume), "epsilon": self.epsilon, "mass": self.mass}
        own = (
            {"game": source, "rule": head["rule"], "parameters": head["parameters"]}
            if head["rule"]
            else {"chain": source}
        )
        return own | {key: value for key, value in optional.items() if value}
