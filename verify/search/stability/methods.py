"""Choosing a method, and answering with it for one value of every symbol."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

from verify.base.errors import InputError, LimitError
from verify.base.progress import Progress
from verify.kernel.rules.hypotheses import NAMES, REQUIRED, Hypotheses
from verify.kernel.rules.process import Process
from verify.kernel.rules.trial_and_error import TrialAndError
from verify.kernel.theory.answer import Tree
from verify.kernel.theory.closed_form import closed_form
from verify.kernel.theory.problem import Problem
from verify.kernel.theory.ranking import Ranking
from verify.kernel.theory.resistances import add_radii, check_count, resistance_rows
from verify.search.graphs.choice import backend
from verify.search.graphs.enumeration import check_classes
from verify.search.stability.easy_tree import easy_tree
from verify.search.stability.engines import ENGINES
from verify.search.stability.explanation import Edge, chain_tree, tree_json
from verify.search.stability.hypotheses import failure, refuse_negative, rows_of
from verify.search.stability.size import Size
from verify.search.stability.solution import Solution

if TYPE_CHECKING:
    from verify.search.stationary.answer import Stationary

METHODS = ("auto", "chain", "enumerate", "theorem")
# Up to this many steps the interpreter is done before numba would have loaded, and `auto` counts the chain as quick.
QUICK_STEPS = 250_000
# A Python process usually solves many games, so there loading numba pays sooner.
REPEATED_STEPS = 20_000
# Finding every resistance counts as so many more passes.
SEARCHES = 4


class Asked(NamedTuple):
    resistances: bool = False
    explain: bool = False
    limit: bool = False
    radius: bool = False
    compile_above: int = REPEATED_STEPS


class Solved(NamedTuple):
    answer: dict[str, object]  # without the keys of `Problem.header`
    method: str
    rule: Process
    ranking: Ranking
    witness: Callable[[], dict[str, object]]
    trees: Callable[[], list[Tree]]


def _needs_chain(problem: Problem, asked: Asked) -> str | None:
    if asked.resistances or asked.radius:
        return "--resistances" if asked.resistances else "--radius"
    return "--epsilon" if problem.epsilon else "--mass" if problem.mass else None


def _choose_method(method: str, hypotheses: Hypotheses | None, option: str | None) -> str:
    """`option` is one that needs the chain."""
    if hypotheses is None:
        if method == "theorem":
            raise InputError(
                "--method theorem is about games under trial-and-error; here the methods are chain and enumerate"
            )
        return "chain" if method == "auto" else method
    refuse_negative(hypotheses)
    size = Size(hypotheses.game, has_moods=True)
    unmet = "; ".join(failure(hypotheses.game, row) for row in rows_of(hypotheses, REQUIRED) if not row["holds"])
    if method == "auto":
        method = "chain" if size.steps <= QUICK_STEPS or unmet or option else "theorem"
    if method == "theorem":
        if unmet:
            other = "The chain is too large as well." if size.excess() else "--method chain needs no hypothesis."
            raise InputError(f"Theorem 1 does not apply: {unmet}. {other}")
        if option:
            raise InputError(f"the theorem gives potentials only; {option} needs --method chain")
        return method
    if method == "enumerate" and not unmet:
        check_classes(len(hypotheses.welfare) + 1)
    if excess := size.excess():
        other = (
            f"Theorem 1 does not apply either: {unmet}. Fewer players, actions or distinct payoffs would work."
            if unmet
            else f"--method theorem answers this game{f', without {option}' if option else ''}."
        )
        raise LimitError(f"{excess}. {other}")
    return method


def _trees(ranking: Ranking, tree: Callable[[int], list[Edge]]) -> list[Tree]:
    return [tree_json(ranking.names, stable[0], tree(stable[0])) for _, stable in sorted(ranking.stable.items())]


def _witness(solution: Solution | None, has_searches: bool, stationary: "Stationary | None") -> dict[str, object]:
    witness = solution.witness(has_searches) if solution else {}
    if stationary:
        state: Callable[[int], Hashable] = solution.state if solution else int
        witness["stationary"] = stationary.witness(state, solution.count if solution else 0)
    return witness


def solve_once(problem: Problem, wanted: str, asked: Asked, progress: Progress) -> Solved:
    rule = problem.rule(for_chain=wanted != "theorem")
    hypotheses, has_searches, stationary = rule.hypotheses(), asked.resistances or asked.radius, None
    method = _choose_method(wanted, hypotheses, _needs_chain(problem, asked))
    if hypotheses and method == "theorem":
        solution, ranking, tree = None, closed_form(hypotheses), partial(easy_tree, cast(TrialAndError, rule))
        if asked.limit and len(ranking.stable[0]) > 1 and wanted == "auto":
            return solve_once(problem, "chain", asked, progress)
    else:
        engine = ENGINES[rule.form](rule)
        steps = engine.steps()
        if hypotheses and (problem.epsilon or problem.mass):
            from verify.kernel.stationary.distribution import check_steps  # which needs python-flint

            check_steps(steps // 2)  # over half of the estimate are real steps
        work = steps * (1 + SEARCHES if has_searches else 1)
        solution = Solution(engine, backend(work > asked.compile_above), progress)
        ranking, tree = solution.ranking(method == "enumerate"), partial(chain_tree, solution)
    answer = ranking.to_json(rule, solution.count if solution else None)
    if solution and asked.resistances:
        answer["resistances"] = resistance_rows(ranking, solution.resistances)
    if solution and asked.radius:
        check_count(len(ranking.classes))
        add_radii(answer, ranking, solution.resistances)
    if hypotheses and not problem.symbols:
        verdicts = {name: hypotheses.holds(name) for name in NAMES}
        answer |= hypotheses.to_json(rows_of(hypotheses), verdicts, ranking.stable_profiles)
    if asked.limit or problem.epsilon or problem.mass:
        from verify.search.stationary.answer import Stationary  # which needs python-flint

        stationary = Stationary(rule, ranking)
        stationary.add_to(answer, asked.limit, problem.epsilon, problem.mass, progress)
    trees = partial(_trees, ranking, tree)
    if asked.explain:
        answer["trees"] = trees()
    return Solved(answer, method, rule, ranking, partial(_witness, solution, has_searches, stationary), trees)
