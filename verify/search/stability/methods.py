"""Choosing a method, and answering with it for one value of every symbol."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from verify.base.errors import InputError, LimitError
from verify.base.progress import Progress, quiet
from verify.kernel.rules.hypotheses import Hypotheses
from verify.kernel.rules.process import Process
from verify.kernel.theory.answer import Tree
from verify.kernel.theory.problem import Problem
from verify.kernel.theory.ranking import Ranking
from verify.kernel.theory.resistances import add_radii, check_count, resistance_rows
from verify.kernel.theory.theorem import Theorem, Unmet, theorem_for
from verify.search.graphs.choice import QUICK_STEPS, backend_for
from verify.search.graphs.enumeration import check_classes
from verify.search.stability.engines import ENGINES, Prebuilt
from verify.search.stability.explanation import Edge, chain_tree, tree_json
from verify.search.stability.hypotheses import refuse_negative, report, unmet
from verify.search.stability.reach import advice, steps_of
from verify.search.stability.sample import sample
from verify.search.stability.solution import Solution
from verify.search.stability.theorems.finder import finder_for

if TYPE_CHECKING:
    from verify.search.stationary.answer import Stationary

METHODS = ("auto", "chain", "enumerate", "theorem")
# Finding every resistance counts as so many more passes.
SEARCHES = 4


class Asked(NamedTuple):
    resistances: bool = False
    explain: bool = False
    limit: bool = False
    radius: bool = False
    states: bool = False


class Solved(NamedTuple):
    answer: dict[str, object]  # without the keys of `Problem.header`
    method: str
    rule: Process
    ranking: Ranking
    witness: Callable[[], dict[str, object]]
    trees: Callable[[], list[Tree]]


def needs_chain(problem: Problem, asked: Asked, has_tree: bool) -> str | None:
    options = {"resistances": asked.resistances, "radius": asked.radius, "explain": asked.explain and not has_tree}
    options |= {"epsilon": bool(problem.epsilon), "mass": bool(problem.mass), "states": asked.states}
    return next((f"--{name}" for name, is_asked in options.items() if is_asked), None)


def _no_trees(theorem: Theorem) -> list[Tree]:
    way = "Try --method chain." if steps_of(theorem.rule) else f"That is too large. {advice(theorem.problem)}"
    raise InputError(f"this answer has no tree, since it did not come from the chain. {way}")


def _trees(ranking: Ranking, tree: Callable[[int], list[Edge]]) -> list[Tree]:
    return [tree_json(ranking.names, stable[0], tree(stable[0])) for _, stable in sorted(ranking.stable.items())]


def _witness(solution: Solution, has_searches: bool, stationary: "Stationary | None") -> dict[str, object]:
    witness = solution.witness(has_searches)
    if stationary:
        state: Callable[[int], Hashable] = solution.state
        witness["stationary"] = stationary.witness(state, solution.count)
    return witness


def _by_theorem(theorem: Theorem, asked: Asked, progress: Progress) -> Solved:
    """Without any option that needs the chain."""
    hypotheses, finder = theorem.hypotheses, finder_for(theorem)
    if hypotheses and (reasons := unmet(hypotheses)):
        raise Unmet(reasons)
    witness = finder.witness(progress)
    answer, ranking = theorem.answer(witness, asked.limit)
    if hypotheses and not theorem.problem.symbols:
        answer |= report(hypotheses, ranking.stable_profiles)
    trees = partial(_trees, ranking, tree) if (tree := finder.tree()) else partial(_no_trees, theorem)
    if asked.explain and tree:
        answer["trees"] = trees()
    return Solved(answer, "theorem", theorem.rule, ranking, partial(dict, witness), trees)


def _solution(problem: Problem, rule: Process, asked: Asked, progress: Progress) -> Solution:
    """Raises LimitError where the chain is too large."""
    engine = ENGINES[rule.form](rule)
    steps = engine.steps()
    if problem.kind and problem.kind.has_theorem and (problem.epsilon or problem.mass):
        from verify.kernel.stationary.distribution import check_steps  # which needs python-flint

        check_steps(steps // 2)  # over half of the estimate are real steps
    backend = backend_for(steps * (1 + SEARCHES if asked.resistances or asked.radius else 1))
    if (point := sample.get()) is not None:
        from verify.search.graphs.placed import AtPoint  # which needs python-flint

        backend = AtPoint(backend, point)
    return Solution(engine, backend, progress)


def bare_answer(rule: Process, resistances: bool) -> dict[str, object]:
    """The classes of the whole chain and their potentials, for a caller who solves many and needs no more."""
    engine = ENGINES[rule.form](rule)
    solution = Solution(engine, backend_for(engine.steps() * (1 + SEARCHES * resistances)), quiet)
    answer = (ranking := solution.ranking()).to_json(rule, solution.count)
    return answer | {"resistances": resistance_rows(ranking, solution.resistances)} if resistances else answer


def _by_chain(
    problem: Problem, solution: Solution, method: str, hypotheses: Hypotheses | None, asked: Asked, progress: Progress
) -> Solved:
    rule, ranking, stationary = solution.engine.rule, solution.ranking(method == "enumerate"), None
    solution.add_members(answer := ranking.to_json(rule, solution.count))
    if asked.resistances:
        answer["resistances"] = resistance_rows(ranking, solution.resistances)
    if asked.radius:
        check_count(len(ranking.classes))
        add_radii(answer, ranking, solution.resistances)
    if hypotheses and not problem.symbols:
        answer |= report(hypotheses, ranking.stable_profiles)
    if asked.limit or problem.epsilon or problem.mass:
        from verify.search.stationary.answer import Stationary  # which needs python-flint

        stationary = Stationary(rule, ranking)
        stationary.add_to(answer, problem, asked.limit, asked.states, progress)
    trees = partial(_trees, ranking, partial(chain_tree, solution))
    if asked.explain:
        answer["trees"] = trees()
    witness = partial(_witness, solution, asked.resistances or asked.radius, stationary)
    return Solved(answer, method, rule, ranking, witness, trees)


def _only_theorem(theorem: Theorem | None, option: str | None, asked: Asked, progress: Progress) -> Solved:
    if theorem is None:
        raise InputError("--method theorem knows no theorem about this problem; its methods are chain and enumerate")
    if option:
        needed = "one size" if theorem.problem.for_large else "--method chain"
        raise InputError(f"the theorem lists no chain; {option} needs {needed}")
    try:
        return _by_theorem(theorem, asked, progress)
    except Unmet as reason:
        if theorem.problem.for_large:
            raise InputError(f"--for-large does not apply: {reason}") from None
        other = f"The chain is too large as well. {advice(theorem.problem)}" if steps_of(theorem.rule) is None else ""
        raise InputError(
            f"{theorem.title} does not apply: {reason}. {other or '--method chain needs no hypothesis.'}"
        ) from None


def solve_once(problem: Problem, method: str, asked: Asked, progress: Progress) -> Solved:
    """`auto` takes a quick chain, then a theorem that tells as much, then any chain, and then any theorem."""
    rule, kind = problem.rule(for_chain=method != "theorem"), theorem_for(problem.header(method))
    theorem = kind(problem, rule) if kind and not isinstance(rule, Prebuilt) else None
    if hypotheses := theorem.hypotheses if theorem else None:
        refuse_negative(hypotheses)
    option = needs_chain(problem, asked, bool(theorem and asked.explain and finder_for(theorem).tree()))
    if method == "theorem":
        return _only_theorem(theorem, option, asked, progress)
    may_turn = method == "auto" and not option
    if may_turn and theorem and theorem.is_full and (steps_of(rule) or inf) > QUICK_STEPS:
        with suppress(Unmet):
            return _by_theorem(theorem, asked, progress)
    if method == "enumerate" and hypotheses and not unmet(hypotheses):
        check_classes(len(hypotheses.welfare) + 1)
    try:
        solution = _solution(problem, rule, asked, progress)
    except LimitError as excess:
        others = []
        if theorem:
            try:
                solved = _by_theorem(theorem, asked if may_turn else Asked(), progress)
                if may_turn:
                    return solved
                scope = "some values of the symbols, and names any that it does not" if problem.symbols else "this game"
                others.append(f"--method theorem answers {scope}{f', without {option}' if option else ''}.")
            except Unmet as reason:
                others.append(f"{theorem.title[0].upper()}{theorem.title[1:]} does not apply either: {reason}.")
        others += [advice(problem)] if problem.kind and steps_of(rule) is None else []
        raise LimitError(" ".join([f"{excess}".rstrip(".") + ".", *others])) from None
    return _by_chain(problem, solution, "chain" if method == "auto" else method, hypotheses, asked, progress)
