"""`verify falsify`: a small game on which a conjecture fails."""

import os
from collections.abc import Mapping
from typing import Annotated

from verify.api.answers import Exact
from verify.api.options import LocalWorkers, Scheduler, merged
from verify.api.papers import papers
from verify.base.arguments import switch, whole
from verify.base.errors import InputError, brief
from verify.base.files import Place, call
from verify.base.options import Option
from verify.base.parallel import Workers
from verify.base.progress import Progress, quiet, tell
from verify.base.writing import will_write, write_json
from verify.games.game import Game
from verify.search.conjectures.claims import read_claim
from verify.search.conjectures.exhaustive import MAX_LISTED
from verify.search.conjectures.plans import Listed, Plan, at_random, every_game
from verify.search.conjectures.search import family_of, first_failure, smallest
from verify.views.conjectures import Falsified, scope

DEFAULT_EXAMPLES, MAX_EXAMPLES = 1_000, 10**12


class Falsification(Exact):
    """The keys of `verify falsify --json` as attributes, and the counterexample as `game`. True unless refuted."""

    view = "conjectures.answer"

    def __init__(self, answer: Falsified, game: Game | None) -> None:
        super().__init__(answer, game)
        self.game = game

    def __bool__(self) -> bool:
        return self.game is None


@call()
def falsify(
    claim: object,
    shape: Annotated[
        object, Option("Each player's actions; commas part several shapes.  [default: up to 3x3, 2x2x2]", "2x3")
    ] = None,
    *,
    rule: Annotated[
        object, Option("Solve each game under this rule, and call the function with the game and the result.")
    ] = None,
    with_: Annotated[Mapping[str, object] | None, Option("Set a parameter of that rule.", "K=V", dict)] = None,
    symmetric: Annotated[bool, Option("Only symmetric games of two players.", kind=bool)] = False,
    interdependent: Annotated[
        bool | None, Option("Only games that are, or are not.", kind=bool, flag="--interdependent/--not-interdependent")
    ] = None,
    generic: Annotated[
        bool | None, Option("Only games without ties, or with one.", kind=bool, flag="--generic/--not-generic")
    ] = None,
    has_pure_nash: Annotated[
        bool | None,
        Option("Only games with a pure equilibrium, or without.", kind=bool, flag="--has-pure-nash/--no-pure-nash"),
    ] = None,
    examples: Annotated[
        int | None, Option(f"How many random games to try.  [default: {DEFAULT_EXAMPLES}]", "N", int)
    ] = None,
    seed: Annotated[int, Option("For the random games.", "S", int)] = 0,
    exhaustive: Annotated[bool, Option("Try one game of every order type, by default of 2x2.", kind=bool)] = False,
    up_to: Annotated[int | None, Option("Try every game with whole payoffs from 0 to B.", "B", int)] = None,
    save: Annotated[Place | None, Option("Write the counterexample as a JSON game file.", "FILE")] = None,
    workers: LocalWorkers = None,
    scheduler: Scheduler = None,
    progress: Progress | None = tell,
    **parameters: object,
) -> Falsification:
    """Is there a game on which `claim` fails?

    `claim` is a function of a game that fails by returning False or by `assert`, or "FILE.py:FUNCTION", or an id from
    the ledger. The games are chosen as by `verify.strategies.games`. `save` is a file for the counterexample.
    With a `rule`, whose parameters are keywords, the function also takes the result of `stable` for the game.
    """
    cluster, progress = Workers(workers, scheduler), progress or quiet
    if save is not None:
        will_write(save)
        if not os.fspath(save).lower().endswith(".json"):
            raise InputError(f"cannot write {brief(save)}: the game is saved as JSON, so the name must end in .json")
    conjecture = read_claim(claim, lambda: papers().conjectures(), has_rule=rule is not None)
    parameters = merged(parameters, with_)
    if rule is not None:
        from verify.api.under_rule import under_rule

        conjecture = under_rule(conjecture, rule, parameters, shape)
    elif parameters:
        raise InputError(f"{brief(min(parameters))} is no option of falsify, and parameters need --rule")
    asked = {
        "interdependent": interdependent,
        "generic": generic,
        "has_pure_nash": has_pure_nash,
    }
    games = family_of(conjecture, shape, switch("symmetric", symmetric), asked)
    plan: Plan[int] | Plan[Listed]
    if exhaustive or up_to is not None:
        if examples is not None:
            raise InputError("--exhaustive and --up-to try every game, so they do not go with --examples")
        bound = None if up_to is None else whole("--up-to", up_to, 1, MAX_LISTED)
        plan = every_game(games, games.shapes[:1] if shape is None else games.shapes, bound)
        tally = first_failure(conjecture, plan, cluster, progress)
    else:
        count = whole("--examples", DEFAULT_EXAMPLES if examples is None else examples, 1, MAX_EXAMPLES)
        plan = at_random(games, count, whole("--seed", seed, 0, 2**64), shape is None, conjecture.sample)
        tally = first_failure(conjecture, plan, cluster, progress)
    if not tally.shapes:
        raise InputError(f"no game was tested: none of these {games.describe(games.shapes)} met the claim's hypotheses")
    game = reason = None
    if tally.failing:
        progress("Shrinking the counterexample")
        game, reason = smallest(conjecture, games, tally.failing)
        if save is not None:
            write_json(save, game.to_json())
    answer: Falsified = {
        "claim": conjecture.name,
        "verdict": "refuted" if game else "tested",
        "examples": tally.shapes.total(),
        "skipped": tally.skipped,
        "scope": scope(games, tally, plan.seed, plan.up_to),
        "seed": plan.seed,
        "up_to": plan.up_to,
        "covered": tally.covered if plan.seed is None else None,
        "counterexample": None if game is None else game.to_json(),
        "reason": reason,
    }
    return Falsification(answer, game)
