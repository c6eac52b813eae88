"""The `problem` of a certificate, and the process that it is about. docs/reference/certificates.md specifies it."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, cast

from verify.base.errors import InputError, at, brief
from verify.games.normal_form import NormalForm
from verify.kernel.rules.process import Process

if TYPE_CHECKING:
    from verify.games.transitions import Transitions
    from verify.kernel.rules.kind import Kind

STABLE = {"name": "eqverify/stable", "version": 2}
COMPARISON = {"name": "eqverify/comparison", "version": 2}


def _proportion(name: str, given: object) -> str | None:
    if given is None:
        return None
    from verify.kernel.rules.epsilon import read_proportion  # which needs python-flint

    with at(f"--{name}"):
        return read_proportion(given, is_eps=name == "epsilon")


class Problem:
    """A chain, with no `kind`, or a game with a rule and its parameters."""

    for_large: str | None = None  # the symbol of a `sizes.LargeProblem`

    def __init__(
        self,
        source: "NormalForm | Transitions",
        kind: "Kind | None",
        parameters: Mapping[str, object],
        assume: Sequence[str] = (),
        epsilon: object = None,
        mass: object = None,
        target: str | list[str] | None = None,
    ) -> None:
        self.source, self.kind, self.parameters, self.assume = source, kind, parameters, list(assume)
        self.epsilon, self.mass = _proportion("epsilon", epsilon), _proportion("mass", mass)
        self.target = target  # a relation, or the names of states
        if target is not None and not (target and self.epsilon):
            raise InputError("a target needs --epsilon" if target else "the target is empty")
        used = source.symbols | (kind.symbols(cast(NormalForm, source), parameters) if kind else set())
        if assume:
            from verify.exact.relations import symbols_related

            if not used:
                raise InputError(f"the assumption {brief(assume[0])!r} has a symbol that occurs nowhere else")
            used = used.union(*map(symbols_related, assume))
        self.symbols = sorted(used)
        if self.symbols and (self.epsilon or self.mass):
            names = brief(", ".join(self.symbols))
            raise InputError(f"masses at one eps need a value for every symbol. Give {names} values with --set")

    def rule(self, for_chain: bool = True) -> Process:
        """With symbols, it holds for the current case only."""
        if self.kind is None:
            from verify.kernel.rules.explicit import Explicit

            return cast(Process, Explicit(cast("Transitions", self.source)))
        game = cast(NormalForm, self.source)
        if not game.is_rational:
            from verify.kernel.theory.payoffs import in_current_case

            game = in_current_case(game, for_chain and self.kind.holds_payoffs)
        return self.kind(game, self.parameters)

    def header(self, method: str) -> dict[str, object]:
        """The keys with which every answer starts."""
        head = {"rule": self.kind and self.kind.name, "method": method, "parameters": deepcopy(self.parameters)}
        return {**head, "symbols": list(self.symbols), "assume": list(self.assume)} if self.symbols else {**head}

    def to_json(self) -> dict[str, object]:
        source = {key: value for key, value in self.source.stated().items() if key != "assume"}
        given = {key: deepcopy(own) for key in ("assume", "epsilon", "mass", "target") if (own := getattr(self, key))}
        if self.kind is None:
            return {"chain": source, **given}
        game = {"game": source} if source["actions"] else {}
        return {**game, "rule": self.kind.name, "parameters": deepcopy(self.parameters), **given}
