"""A rule with agents, worked out once for all cases of the symbols in which its own comparisons come out the same."""

from collections.abc import Collection, Hashable, Mapping
from operator import is_
from typing import cast

from verify.base.progress import quiet
from verify.exact.rationals import Rational, divide
from verify.exact.regions.cases import Case
from verify.exact.regions.region import Region
from verify.kernel.rules.agents import Agent, AgentRule
from verify.kernel.rules.probability import Probability
from verify.kernel.rules.process import Listing, Process
from verify.kernel.theory.problem import Problem
from verify.search.graphs.choice import QUICK_STEPS, backend_for
from verify.search.stability.engines import Prebuilt, built_of
from verify.search.stability.reach import steps_of


class _Kept:
    """The checker's own listing, with all its steps."""

    def __init__(self, listing: Listing) -> None:
        self.codes, self.starts, self.layers = listing.codes, listing.starts, listing.layers
        self._listing, self._steps = listing, list(map(listing.steps, range(len(listing.codes))))

    def state(self, number: int) -> Hashable:
        return self._listing.state(number)

    def steps(self, number: int) -> Collection[tuple[int, Rational]]:
        return self._steps[number]


class _Settled(Prebuilt):
    """Construction asks the rule for every move. So it makes every comparison behind what is kept, even in caches."""

    def __init__(self, rule: AgentRule, steps: int) -> None:
        super().__init__(rule.game)
        self._rule, self.has_moods = rule, rule.has_moods
        built = built_of(rule, backend_for(steps), quiet)
        self._keys = built.listing()
        # Over no common denominator, the formulas are those of other cases, whose arithmetic is remembered.
        terms: list[Rational] = [0, *(divide(term, built.denominator) for term in built.terms[1:])]
        self.built = built._replace(terms=terms, denominator=1, listing=self._keys.copy)
        self._kept = _Kept(rule.listing(self._keys, 1)) if steps <= QUICK_STEPS else None

    def play(self, player: int, agent: Agent) -> list[tuple[Probability, int]]:
        return self._rule.play(player, agent)

    def update(self, player: int, agent: Agent, action: int, u: Rational) -> list[tuple[Probability, Agent]]:
        return self._rule.update(player, agent, action, u)

    def listing(self, witness: Mapping[str, object], factor: int) -> Listing:
        is_kept = factor == 1 and all(witness[key] == own for key, own in self._keys.items())
        return self._kept if is_kept and self._kept else super().listing(witness, factor)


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
