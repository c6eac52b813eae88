"""Version 1 joined actions' names with commas even where that made two profiles' names alike. They are quoted now."""

from collections.abc import Mapping
from copy import copy
from typing import cast

from verify.checker.chain import CheckedChain
from verify.games.normal_form import NormalForm
from verify.kernel.certificate import mapping
from verify.kernel.theory.closed_form import ClosedForm
from verify.kernel.theory.problem import Problem

Names = Mapping[str, Mapping[str, str]]  # by the key under which a name stands, from the old name to the new


class _Unquoted(NormalForm):
    @property
    def labels(self) -> tuple[tuple[str, ...], ...]:
        return self.actions


def new_names(problem: Problem, method: object, witness: Mapping[str, object]) -> Names:
    old, game = copy(problem), cast(NormalForm, problem.source)
    old.source = _Unquoted(game.actions, game.tables)
    classes, states = [], []
    for rule in (own.rule(for_chain=method != "theorem") for own in (old, problem)):
        if method == "theorem":
            classes.append(ClosedForm(problem, rule).conclude({}).names)
        else:
            checked = CheckedChain(rule, witness, bool(problem.symbols))
            classes.append(checked.ranking.names)
            states.append([rule.name_of(checked.chain.state(k)) for k in range(checked.states)])
    of_classes, of_states = dict(zip(*classes, strict=True)), dict(zip(*states, strict=True))
    return dict.fromkeys(("name", "stable", "from", "to", "root"), of_classes) | dict.fromkeys(
        ("state", "members"), of_states
    )


def renamed(item: object, names: Names, game: NormalForm, key: str = "") -> object:
    """Part of a claim. A row of `played` has its profile's name."""
    if isinstance(item, list):
        return [renamed(own, names, game, key) for own in item]
    if key == "played" and item is not None:
        row = mapping(item, "played")
        profile = [action - 1 for action in cast(list[int], row["profile"])]
        is_right = row["name"] == ",".join(map(tuple.__getitem__, game.actions, profile))
        return row | {"name": game.name(profile) if is_right else None}
    if isinstance(item, dict) and key not in ("hypotheses", "parameters", "example"):
        return {name: renamed(own, names, game, name) for name, own in item.items()}
    return names[key].get(item, item) if key in names and isinstance(item, str) else item
