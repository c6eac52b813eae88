"""Answering a problem of `verify stable`, at one point or in regions, and under each rule in turn."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

from verify.base.errors import InputError, LimitError, brief
from verify.base.progress import Progress, quiet
from verify.exact.settings import Settings
from verify.games.normal_form import NormalForm
from verify.kernel.rules.catalogue import COMPARED, MORAN
from verify.kernel.theory.answer import Answer
from verify.kernel.theory.posing import pose, shared_out
from verify.kernel.theory.problem import Problem
from verify.search.graphs.choice import QUICK_STEPS
from verify.search.stability.methods import METHODS, Asked, Solved, needs_chain, solve_once
from verify.search.stability.noise import refuse_broken_ties, refuse_small_gap
from verify.search.stability.size import Size

if TYPE_CHECKING:
    from verify.exact.regions.region import Region


class Found(NamedTuple):
    """Pictures are drawn from the last two: `solved` without symbols, and `cases` with them."""

    problem: Problem
    answer: Answer
    witness: Callable[[], dict[str, object]]
    solved: Solved | None = None
    cases: "Sequence[Region]" = ()


def _in_regions(problem: Problem, method: str, asked: Asked, progress: Progress) -> Found:
    from verify.search.stability.symbolic import solve_regions  # which needs python-flint

    if method == "auto":  # one method serves all cases
        kind, game = problem.kind, cast(NormalForm, problem.source)
        if kind and kind.has_theorem and Size(game, has_moods=True).steps > QUICK_STEPS:
            with suppress(InputError):  # a hypothesis fails somewhere
                return _in_regions(problem, "theorem", asked, progress)
        try:
            return _in_regions(problem, "chain", asked, progress)
        except LimitError:
            with suppress(InputError):
                return _in_regions(problem, "theorem", asked, progress)
            raise

    def solve_one(own: Problem) -> tuple[dict[str, object], dict[str, object]]:
        solved = solve_once(own, method, asked, quiet)
        return solved.answer, solved.witness()

    answer, witness, cases = solve_regions(problem, method, solve_one, progress)
    return Found(problem, cast(Answer, answer), partial(dict, witness), cases=cases)


def _solve(problem: Problem, method: str, asked: Asked, progress: Progress) -> Found:
    method = "theorem" if problem.for_large and method == "auto" else method
    if problem.symbols:
        return _in_regions(problem, method, asked, progress)
    solved = solve_once(problem, method, asked, progress)
    answer = cast(Answer, problem.header(solved.method) | solved.answer)
    refuse_small_gap(problem, solved.rule, solved.ranking, answer)
    return Found(problem, answer, solved.witness, solved)


def _with_ranges(problem: Problem, method: str, asked: Asked, progress: Progress) -> Found:
    """Enclosures stand in for exact limits. They are continuous in the payoffs, so noise needs no guard."""
    from verify.search.stationary.fixation import add_ranges  # which needs python-flint

    asked = asked._replace(limit=False, states=asked.states and bool(problem.epsilon))
    if method == "auto" and not needs_chain(problem, asked, has_tree=False):
        method = "theorem"
    solved = solve_once(problem, method, asked, progress)
    ranges = add_ranges(solved.answer, solved.rule, progress)
    answer = cast(Answer, problem.header(solved.method) | solved.answer)
    return Found(problem, answer, partial(_with_key, solved.witness, "fixation", ranges), solved)


def _with_key(witness: Callable[[], dict[str, object]], key: str, part: object) -> dict[str, object]:
    return witness() | {key: deepcopy(part)}


def _check_method(method: str) -> None:
    if method not in METHODS:
        raise InputError(f"unknown method {brief(method)!r}; the methods are: {', '.join(METHODS)}")


def solve(problem: Problem, method: str, asked: Asked, progress: Progress = quiet) -> Found:
    _check_method(method)
    if problem.kind and problem.kind.name == MORAN:
        return _with_ranges(problem, method, asked, progress)
    found = _solve(problem, method, asked, progress)
    rule = found.solved.rule if found.solved else None
    refuse_broken_ties(problem, rule, found.answer, lambda other: _solve(other, "auto", Asked(), progress).answer)
    return found


def compare(
    game: NormalForm,
    given: Mapping[str, object],
    settings: Settings,
    method: str,
    asked: Asked,
    progress: Progress,
    **masses: object,
) -> dict[str, Found | str]:
    """For each built-in rule, its answer or why it was refused. `masses` are options of `pose`."""
    _check_method(method)
    shares = {
        name: {key: given[own] for key, own in keys.items()} for name, keys in shared_out(game, given, COMPARED).items()
    }
    for name, own in shares.items():  # a bad parameter is no refusal by one rule, but bad input
        COMPARED[name].read(game, own, settings)
    settings.apply(" ".join(own for own in masses.values() if isinstance(own, str)))  # these may use symbols too
    settings.refuse_unused()
    results: dict[str, Found | str] = {}
    for name, own in shares.items():
        try:
            results[name] = solve(pose(game, own, settings, rule=COMPARED[name], **masses), method, asked, progress)
        except InputError as error:
            results[name] = str(error)
    if all(isinstance(result, str) for result in results.values()):
        raise InputError(f"no rule applies; for trial and error, {next(iter(results.values()))}")
    return results
