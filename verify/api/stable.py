"""`verify stable`: its options, and its entry point."""

from collections.abc import Mapping
from typing import Annotated

from verify.api.options import Certificate, Plot, merged
from verify.api.own_keywords import rule_first
from verify.api.stable_result import Comparison, Stability
from verify.base.errors import InputError
from verify.base.files import call
from verify.base.options import Option
from verify.base.progress import tell
from verify.base.writing import will_write
from verify.exact.settings import read_settings
from verify.exact.values import as_text
from verify.games.documents import no_game
from verify.games.game import Game
from verify.games.group import Group
from verify.games.readers import load, split_reading
from verify.games.transitions import is_epsilon
from verify.kernel.rules.catalogue import ALL
from verify.kernel.theory.posing import find_rule, pose
from verify.search.stability.methods import METHODS, Asked
from verify.search.stability.solving import compare, solve


def _looks_like_a_chain(game: Game) -> bool:
    if isinstance(game, Group) or game.is_rational:  # a fitness game has no payoffs, and is refused here
        return False
    if game.players != 2 or not any(map(is_epsilon, game.symbols)):
        return False
    table, width = game.tables[0], game.shape[-1]
    return {as_text(sum(table[start : start + width])) for start in range(0, len(table), width)} == {"1"}


@call()
@rule_first
def stable(
    game: object = None,
    rule: Annotated[
        object,
        Option(
            "trial-and-error (default), kmr, ring, adaptive, logit, pareto, population, network, moran, all,"
            " or FILE.py:NAME."
        ),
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
    states: Annotated[bool, Option("Add each state's mass with --epsilon, or else its limit.", kind=bool)] = False,
    target: Annotated[
        object, Option('With --epsilon, add the time spent where "x1 >= 3/4" holds, and the wait.', "RELATION")
    ] = None,
    target_states: Annotated[object, Option("The same for named states. It may repeat.", "NAME", list)] = None,
    for_large: Annotated[
        str | None, Option("Answer for all large values of a size, as with population=N.", "SYMBOL")
    ] = None,
    certificate: Certificate = None,
    plot: Plot = None,
    picture: Annotated[
        str | None,
        Option("Which one. By default it fits the other options.", "phase|welfare|tree|mass|invasions", in_cells=False),
    ] = None,
    **keywords: object,
) -> Stability | Comparison:
    """Which states are stochastically stable, and with what potentials?

    `game` is a game or a chain, or anything that `load` takes. `rule` is a name, trial and error by default, or a
    subclass of `Rule`, which may need no game. Its parameters are keywords, such as `population=20` or
    `F="1/5 - u/100"`, and so are the options of `load`. The result is a `Stability`, or for "all" a `Comparison`.
    """
    will_write(certificate, plot)
    is_comparison = isinstance(rule, str) and rule.strip().lower() == ALL
    kind = None if rule is None else find_rule(None if is_comparison else rule)
    reading, parameters = split_reading(keywords)
    reading["set"] = settings = read_settings(reading.get("set"))
    source = no_game(reading) if game is None else load(game, **reading)
    limit = limit or (states and epsilon is None)
    asked = Asked(resistances, explain, limit, radius, states)
    parameters = merged(parameters, with_)
    masses = {"epsilon": epsilon, "mass": mass, "target": target, "target_states": target_states}
    if for_large is None and isinstance(source, Game) and source.players and _looks_like_a_chain(source):
        raise InputError(
            'these payoffs look like transition probabilities; a chain has "transitions", or is a sympy Matrix'
        )
    result: Stability | Comparison
    if is_comparison and game is not None and isinstance(source, Game):
        if plot or picture or for_large is not None:
            raise InputError(
                f"{'a picture shows' if for_large is None else '--for-large is about'} one rule; name it with --rule"
            )
        result = Comparison(source, compare(source, parameters, settings, method, asked, tell, **masses))
    else:
        problem = pose(source, parameters, settings, rule=kind, for_large=for_large, **masses)
        if plot is not None or picture is not None:
            from verify.views.plots.canvas import Canvas
            from verify.views.plots.stability import choose_picture

            if plot is None:
                raise InputError("--picture needs a file to draw to: add --plot FILE")
            Canvas(plot)
            picture = choose_picture(problem, picture, explain)
        result = Stability(solve(problem, method, asked, tell))
        if plot is not None:
            tell("Drawing")
            result.plot(plot, picture)
    if certificate is not None:
        result.save_certificate(certificate)
    return result
