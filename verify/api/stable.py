"""`verify stable`: read the question, and put the answer together."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from verify.api.calls import Certificate, Plot, call, merged
from verify.api.comparison import Comparison, compare
from verify.api.stable_result import Stability
from verify.base.errors import InputError, brief
from verify.base.files import Place, will_write
from verify.base.options import Option
from verify.base.progress import Progress, is_command, quiet, tell
from verify.exact.settings import Settings, read_settings
from verify.exact.values import as_text
from verify.games.chain import Chain, is_epsilon
from verify.games.game import Game
from verify.games.readers import load, split_reading
from verify.kernel.rules.catalogue import ALL, find_rule
from verify.kernel.rules.parameters import Parameters
from verify.kernel.rules.trial_and_error import TrialAndError
from verify.kernel.theory.problem import Problem
from verify.search.stability.methods import METHODS, QUICK_STEPS, REPEATED_STEPS, Asked, solve_once
from verify.search.stability.noise import refuse_noisy_answer, refuse_noisy_selection, without_noise
from verify.search.stability.size import Size


@call()
def stable(
    game: object,
    rule: Annotated[
        object, Option("trial-and-error (the default), kmr, ring, adaptive, logit, pareto, all, or FILE.py:NAME.")
    ] = None,
    *,
    with_: Annotated[
        Mapping[str, object] | None,
        Option("Set a parameter of the rule, such as population=20, or F in u and G in du.", "K=V", dict),
    ] = None,
    method: Annotated[str, Option("How to find the potentials.", "|".join(METHODS))] = "auto",
    resistances: Annotated[bool, Option("Add the resistance between every two classes.", kind=bool)] = False,
    explain: Annotated[bool, Option("Add a least tree, with a cheapest path for each edge.", kind=bool)] = False,
    limit: Annotated[bool, Option("Add each class's exact share of time as eps tends to 0.", kind=bool)] = False,
    radius: Annotated[bool, Option("Add radii, modified coradii, and the order of the wait.", kind=bool)] = False,
    epsilon: Annotated[object, Option("Add shares of time and waiting times at this eps, as 1e-100.", "EPS")] = None,
    mass: Annotated[object, Option("Find an eps at which the stable classes hold this share.", "SHARE")] = None,
    certificate: Certificate = None,
    plot: Plot = None,
    picture: Annotated[
        str | None,
        Option("Which one. By default it fits the other options.", "phase|welfare|tree|mass", in_cells=False),
    ] = None,
    **keywords: object,
) -> Any:
    """Which states are stochastically stable, and with what potentials?

    `game` is a game or a chain, or anything that `load` takes. `rule` is a name, trial and error by default, or a
    subclass of `Rule`. Its parameters are keywords, such as `population=20` or `F="1/5 - u/100"`, and so are the
    options of `load`. The result is a `Stability`, or for the rule "all" a `Comparison`.
    """
    will_write(certificate, plot)
    reading, parameters = split_reading(keywords)
    reading["set"] = settings = read_settings(reading.get("set"))
    source = load(game, **reading)
    asked = Asked(resistances, explain, limit, radius, QUICK_STEPS if is_command() else REPEATED_STEPS)
    parameters = merged(parameters, with_)
    result = answer(source, rule, parameters, settings, method, asked, (epsilon, mass), (plot, picture), tell)
    if certificate is not None:
        result.save_certificate(certificate)
    return result


def read_problem(source: Game | Chain, rule: Any, given: Parameters, settings: Settings, *masses: object) -> Problem:
    """`masses` are the last two arguments of `Problem`."""
    kind, parameters = None, {}
    if isinstance(source, Game):
        rows = source.payoffs[0] if source.players == 2 and any(map(is_epsilon, source.symbols)) else []
        if rows and all(as_text(sum(row)) == "1" for row in rows):
            raise InputError(
                'these payoffs look like transition probabilities; a chain has "transitions", or is a sympy Matrix'
            )
        kind = find_rule(rule)
        parameters = kind.read(source, given, settings)
    elif rule is not None or given:
        raise InputError("a chain is its own rule, so it takes neither --rule nor --with; symbols take --set")
    settings.refuse_unused()
    return Problem(source, kind, parameters, source.assume, *masses)


def answer(
    source: Game | Chain,
    rule: Any,
    given: Parameters,
    settings: Settings,
    method: str,
    asked: Asked,
    masses: tuple[object, object],
    drawing: tuple[Place | None, str | None],
    progress: Progress = quiet,
) -> Stability | Comparison:
    """`masses` is ε and the share for --mass, and `drawing` is the file and the picture."""
    if method not in METHODS:
        raise InputError(f"unknown method {brief(method)!r}; the methods are: {', '.join(METHODS)}")
    if not (isinstance(rule, str) and rule.strip().lower() == ALL and isinstance(source, Game)):
        return solve(read_problem(source, rule, given, settings, *masses), method, asked, *drawing, progress=progress)
    if any(drawing):
        raise InputError("a picture shows one rule; name it with --rule")
    return compare(source, given, settings, lambda problem: solve(problem, method, asked, progress=progress), *masses)


def _in_regions(problem: Problem, method: str, asked: Asked, progress: Progress) -> Stability:
    from verify.search.stability.symbolic import solve_regions

    if method == "auto":
        if (
            problem.kind is TrialAndError
            and isinstance(problem.source, Game)
            and Size(problem.source).steps > QUICK_STEPS
        ):
            with suppress(InputError):  # a hypothesis fails somewhere
                return _in_regions(problem, "theorem", asked, progress)
        method = "chain"

    def solve_one() -> tuple[dict[str, Any], Any]:
        solved = solve_once(problem, method, asked, quiet)
        return solved.answer, solved.witness()

    found, witness, cases = solve_regions(problem, method, solve_one, progress)
    return Stability(found, problem, partial(dict, witness), cases)


def _solve(problem: Problem, method: str, asked: Asked, progress: Progress) -> Stability:
    if problem.symbols:
        return _in_regions(problem, method, asked, progress)
    solved = solve_once(problem, method, asked, progress)
    refuse_noisy_selection(solved.rule, solved.ranking, solved.answer)
    return Stability(problem.header(solved.method) | solved.answer, problem, solved.witness, solved)


def solve(
    problem: Problem,
    method: str,
    asked: Asked,
    plot: Place | None = None,
    picture: str | None = None,
    progress: Progress = quiet,
) -> Stability:
    if plot is not None or picture is not None:
        from verify.views.plots.stability import choose_picture

        picture = choose_picture(problem, plot, picture, asked.explain)
    result = _solve(problem, method, asked, progress)
    # Under trial and error only the order of payoffs and the potentials matter, and both have guards of their own.
    if (problem.kind is not TrialAndError or problem.symbols) and (cleaned := without_noise(problem.source)):
        again = _solve(Problem(cleaned, problem.kind, problem.parameters, problem.assume), method, Asked(), progress)
        refuse_noisy_answer(result.to_json(), again.to_json())
    if plot is not None:
        progress("Drawing")
        result.plot(plot, picture)
    return result
