"""Choosing a method, and answering with it for one value of every symbol."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from verify.base.errors import InputError
from verify.base.progress import Progress
from verify.kernel.rules.explicit import Explicit
from verify.kernel.rules.revision import Revision
from verify.kernel.rules.trial_and_error import TrialAndError
from verify.kernel.theory.claim import about_the_theorem, ranked, resistance_rows
from verify.kernel.theory.closed_form import closed_form
from verify.kernel.theory.hypotheses import Hypotheses
from verify.kernel.theory.problem import Problem, Rule
from verify.kernel.theory.radius import add_radii, check_count
from verify.kernel.theory.ranking import Ranking
from verify.search.graphs.backend import backend
from verify.search.graphs.enumeration import check_classes
from verify.search.stability.easy_tree import easy_tree
from verify.search.stability.explanation import Edge, chain_tree, tree_json
from verify.search.stability.size import Size
from verify.search.stability.solution import Solution
from verify.views.stability_words import failure, no_theorem

METHODS = ("auto", "chain", "enumerate", "theorem")
# Up to this many steps the interpreter is done before numba would have loaded, and `auto` counts the chain as quick.
QUICK_STEPS = 250_000
# A Python process usually solves many games, so there loading numba pays sooner.
REPEATED_STEPS = 20_000
# Most steps of a game's chain are only listed, but every transition of a given chain may pass through the heaps.
STEPS_OF_A_TRANSITION = 4
# Finding every resistance counts as so many more passes.
SEARCHES = 4


class Asked(NamedTuple):
    resistances: bool = False
    explain: bool = False
    limit: bool = False
    radius: bool = False
    compile_above: int = REPEATED_STEPS


class Solved(NamedTuple):
    answer: dict[str, Any]
    method: str
    rule: Rule
    ranking: Ranking
    witness: Callable[[], dict[str, Any]]
    trees: Callable[[], list[dict[str, Any]]]


def _needs_chain(problem: Problem, asked: Asked) -> str | None:
    if asked.resistances or asked.radius:
        return "--resistances" if asked.resistances else "--radius"
    return "--epsilon" if problem.epsilon else "--mass" if problem.mass else None


def _choose_method(method: str, hypotheses: Hypotheses, size: Size, option: str | None) -> str:
    """`option` is one that needs the chain."""
    unmet = "; ".join(failure(hypotheses.rule.game, row) for row in hypotheses.unmet)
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
        raise InputError(f"{excess}. {other}")
    return method


def _steps(rule: Rule) -> int:
    if isinstance(rule, Explicit):
        return STEPS_OF_A_TRANSITION * len(rule.chain.chances)
    if isinstance(rule, Revision):
        return len(rule.starts) * rule.movers * sum(rule.game.shape) if rule.has_slips else rule.steps_in_full
    if excess := (size := Size(rule.game, has_moods=False)).excess():
        raise InputError(excess)
    return size.steps


def _trees(rule: Rule, answer: dict[str, Any], ranking: Ranking, tree: Callable[[int], list[Edge]]) -> list[Any]:
    names = [row["name"] for row in answer["classes"]]
    return [tree_json(rule, names, stable[0], tree(stable[0])) for _, stable in sorted(ranking.stable.items())]


def solve_once(problem: Problem, wanted: str, asked: Asked, progress: Progress) -> Solved:
    """The answer lacks the keys of `Problem.header`."""
    rule, method, hypotheses = problem.rule(for_chain=wanted != "theorem"), wanted, None
    if isinstance(rule, TrialAndError):
        hypotheses, size = Hypotheses(rule), Size(rule.game)
        method, steps = _choose_method(wanted, hypotheses, size, _needs_chain(problem, asked)), size.steps
    elif wanted == "theorem":
        raise no_theorem()
    else:
        method, steps = wanted.replace("auto", "chain"), _steps(rule)
    witness: Callable[[], dict[str, Any]]
    if hypotheses and method == "theorem":
        ranking = closed_form(hypotheses)
        if asked.limit and len(ranking.stable[0]) > 1 and wanted == "auto":
            return solve_once(problem, "chain", asked, progress)
        answer, witness, tree = ranked(rule, None, ranking), dict, partial(easy_tree, hypotheses.rule)
    else:
        has_searches = asked.resistances or asked.radius
        solution = Solution(rule, backend(steps * (1 + SEARCHES * has_searches) > asked.compile_above), progress)
        ranking = solution.ranking(method == "enumerate")
        answer = ranked(rule, solution.count, ranking)
        witness, tree = partial(solution.witness, has_searches), partial(chain_tree, solution)
        if asked.resistances:
            answer["resistances"] = resistance_rows(answer, solution.resistances, solution.denominator)
        if asked.radius:
            check_count(len(ranking.classes))
            add_radii(answer, ranking, solution.resistances)
    if hypotheses and not problem.symbols:
        answer |= about_the_theorem(hypotheses, answer)
    if asked.limit or problem.epsilon or problem.mass:
        from verify.kernel.stationary.claim import Distribution
        from verify.search.stability.sufficient import sufficient_epsilon

        progress("Finding the stationary distribution")
        distribution = Distribution(rule, ranking)
        distribution.add_to(answer, asked.limit, problem.epsilon)
        if problem.mass:
            distribution.add_sufficient(answer, problem.mass, *sufficient_epsilon(distribution, problem.mass, progress))
    trees = partial(_trees, rule, answer, ranking, tree)
    if asked.explain:
        answer["trees"] = trees()
    return Solved(answer, method, rule, ranking, witness, trees)
