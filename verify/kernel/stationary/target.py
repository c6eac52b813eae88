"""`--target`: the time spent in a set of states that the user describes, and the wait for it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import cast

from flint import arb

from verify.base.errors import InputError, at, brief
from verify.exact.expressions import NotRational, Tree, evaluate, split_at_commas, symbols_in
from verify.exact.relations import COMPARISONS, differences
from verify.exact.values import Value
from verify.kernel.rules.process import GameRule, Process
from verify.kernel.stationary.classes import Answer
from verify.kernel.stationary.distribution import Bounds, ChainAt, Passage, Vector


def _value(tree: Tree, shares: Mapping[str, Fraction]) -> Value:
    try:
        return evaluate(tree, shares)
    except NotRational:
        from verify.exact import evaluation  # which needs formulas

        return evaluation.evaluate(tree, shares)


def relation_on(process: Process, text: str) -> Callable[[Hashable], bool]:
    """Whether all the relations in the text hold at a state."""
    with at("--target"):
        if (first := process.shares(process.starts[0])) is None:
            raise InputError("these states have no shares of actions; name the states, with --target-states")
        if not set(text) & set("<=>≤≥≠"):
            raise InputError("expected a comparison, such as x1 >= 9/10; to name a state, use --target-states")
        links = differences(split_at_commas(text))
        names = [f"x{k}" for k in range(1, len(first) + 1)]
        if unknown := {name for tree, _ in links for name in symbols_in(tree)} - set(names):
            raise InputError(f"{brief(min(unknown))} is none of the shares, which are x1 to {names[-1]}")

    @cache
    def holds(*shares: Fraction) -> bool:
        values = dict(zip(names, shares, strict=True))
        with at(f"--target, at the shares {brief(', '.join(map(str, shares)))}"):
            return all(COMPARISONS[mark](_value(tree, values), 0) for tree, mark in links)

    return lambda state: holds(*process.shares(state) or ())


def _named(chain: ChainAt, wanted: Sequence[str]) -> set[int]:
    """A class's name stands for all its states, unless it is a state's too. So does "all Hare", as text has it."""
    rule, named = cast(GameRule[Hashable], chain.process), dict(zip(chain.ranking.names, chain.members, strict=True))
    names, asked = list(map(rule.name_of, chain.states)), set(wanted)
    classes, agreed = asked - set(names), defaultdict[str, list[int]](list)
    for k, state in enumerate(chain.states) if classes - named.keys() else ():
        if profile := rule.profile_of(state):
            actions = [own[a] for own, a in zip(rule.game.actions, profile, strict=True)]
            agreed[f"all {','.join(actions if len(set(actions)) > 1 else actions[:1])}"].append(k)
    if unknown := classes - (named := agreed | named).keys():
        raise InputError(f"--target-states: no state is called {brief(min(unknown))!r}; one is {brief(names[0])!r}")
    return {k for k, name in enumerate(names) if name in asked}.union(*map(named.__getitem__, classes))


class Target(Passage):
    """The wait is finite just if each closed class holds a state of the target."""

    prefix = "target_"

    def __init__(self, chain: ChainAt, target: str | Sequence[str]) -> None:
        self.target = target
        if isinstance(target, str):
            holds = relation_on(chain.process, target)
            self.goal = {k for k, state in enumerate(chain.states) if holds(state)}
        else:
            self.goal = _named(chain, target)
        self.is_sure = all(map(self.goal.intersection, chain.closed))
        super().__init__(chain, chain.rows.keys() - self.goal if self.is_sure else set())

    def add_to(self, answer: Answer, vectors: Mapping[str, Vector], bounds: Bounds) -> None:
        masses = [self.chain.split(vectors["masses"], states, self.goal)[0] for states in self.chain.closed]
        answer["target"] = {
            "given": self.target,
            "states": len(self.goal),
            "mass": bounds(reduce(arb.min, masses), True),
            "masses": [bounds(mass, True) for mass in masses],
            "wait": bounds(self.longest(vectors, self.inside), False) if self.is_sure else None,
        }
