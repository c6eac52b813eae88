"""A rule with agents, worked out once for all cases of the symbols in which its own comparisons come out the same."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial
from operator import is_
from typing import cast

from verify.base.progress import quiet
from verify.exact.rationals import Rational, divide, scale
from verify.exact.regions.cases import Case
from verify.exact.regions.region import Region
from verify.kernel.rules.agents import Agent, AgentRule
from verify.kernel.rules.probability import Probability
from verify.kernel.rules.process import Listing, Process
from verify.kernel.theory.problem import Problem
from verify.search.graphs.choice import backend_for
from verify.search.graphs.graph import add_edge_cost
from verify.search.stability.engines import Built, Prebuilt, built_of
from verify.search.stability.reach import steps_of


class _Edges:
    """The solver's graph as the checker reads a chain. Here the checker only marks out a case; `check` lists anew."""

    starts = layers = 1

    def __init__(self, built: Built) -> None:
        self._graph = built.graph
        self.codes: Sequence[int] = range(len(built.graph.first) - 1)
        self._cost = cache(partial(add_edge_cost, 0, bits=built.graph.bits, terms=built.terms))
        self.state, self.steps = cache(built.state), cache(self._steps)  # the cases of one order share them

    def _steps(self, number: int) -> Collection[tuple[int, Rational]]:
        first, target, label, _ = self._graph
        edges = slice(first[number], first[number + 1])
        return list(zip(target[edges], map(self._cost, label[edges]), strict=True))


class _Settled(Prebuilt):
    """Construction asks the rule for every move. So it makes every comparison behind what is kept, even in caches."""

    def __init__(self, rule: AgentRule, steps: int) -> None:
        super().__init__(rule.game)
        self._rule, self.has_moods = rule, rule.has_moods
        built = built_of(rule, backend_for(steps), quiet)
        # Over no common denominator, the formulas are those of other cases, whose arithmetic is remembered.
        terms: list[Rational] = [scale(divide(term, built.denominator), 1) for term in built.terms]
        self.built = built._replace(terms=terms, denominator=1, listing=built.listing().copy)
        self._edges = _Edges(self.built)

    def play(self, player: int, agent: Agent) -> list[tuple[Probability, int]]:
        return self._rule.play(player, agent)

    def update(self, player: int, agent: Agent, action: int, u: Rational) -> list[tuple[Probability, Agent]]:
        return self._rule.update(player, agent, action, u)

    def listing(self, witness: Mapping[str, object], factor: int) -> Listing:
        return self._edges


def _is_split_from(part: Region, whole: Region) -> bool:
    return len(part.conditions) >= len(whole.conditions) and all(map(is_, part.conditions, whole.conditions))


class SettledProblem(Problem):
    """The problem within `where`: the region to which settling its rule narrowed a case."""

    def __init__(self, problem: Problem, rule: AgentRule, where: Region) -> None:
        vars(self).update(vars(problem))
        self._rule, self.where = rule, where

    def rule(self, for_chain: bool = True) -> Process:
        return cast(Process, self._rule)


def settled(problem: Problem, case: Case, latest: Problem) -> Problem:
    """The problem for this case, whose own judge must be the current one. Cases of one order follow each other."""
    if isinstance(latest, SettledProblem) and _is_split_from(case.region, latest.where):
        return latest
    if not (isinstance(problem.kind, type) and issubclass(problem.kind, AgentRule)):
        return problem
    if (steps := steps_of(rule := problem.rule())) is None:
        return problem
    own = _Settled(cast(AgentRule, rule), steps)
    return SettledProblem(problem, own, case.region)
