"""`verify falsify`: try games in a fixed order until one fails, shrink it, and confirm it."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, redirect_stdout
from functools import partial
from itertools import islice
from typing import Annotated, Any, NamedTuple

from verify.api.calls import LocalWorkers, Scheduler, call
from verify.api.results import Result
from verify.base.errors import InputError, brief, whole
from verify.base.files import Place, will_write, write_json
from verify.base.options import Option
from verify.base.parallel import Workers
from verify.base.progress import Progress, tell
from verify.games.documents import from_document
from verify.games.game import Game
from verify.games.readers import only_game
from verify.search.conjectures.claims import SKIPPED, Conjecture, Failure, attempt, read_claim
from verify.search.conjectures.exhaustive import MAX_LISTED
from verify.search.conjectures.family import Family, Shape, family
from verify.search.conjectures.plans import Entry, Plan, at_random, every_game
from verify.search.conjectures.shrinking import shrink

DEFAULT_EXAMPLES, MAX_EXAMPLES = 1_000, 10**12
# A task is long enough to hide what it costs to send, and short enough to keep all workers busy to the end.
MAX_BATCH, BATCHES_FOR_A_WORKER = 500, 20


class Falsification(Result):
    """The keys of `verify falsify --json` as attributes, and the counterexample as `game`. True unless refuted."""

    view = "conjectures.answer"

    def __init__(self, answer: dict[str, Any], game: Game | None) -> None:
        super().__init__(answer, game)
        self.game = game

    def __bool__(self) -> bool:
        return self.game is None


class _Tally(NamedTuple):
    """One batch, up to its first failure."""

    shapes: Counter[Shape]
    covered: int
    skipped: int
    failing: Game | None


def _try_batch(
    holds: Callable[[Game], object], source: Callable[[Any], Entry], divert: bool, batch: Iterable[Any]
) -> _Tally:
    shapes: Counter[Shape] = Counter()
    covered = skipped = 0
    with redirect_stdout(sys.stderr) if divert else nullcontext():
        for game, weight in filter(None, map(source, batch)):
            if (failure := attempt(holds, game)) is SKIPPED:
                skipped += 1
                continue
            shapes[game.shape] += 1
            covered += weight
            if failure:
                return _Tally(shapes, covered, skipped, game)
    return _Tally(shapes, covered, skipped, None)


def _batches(items: Iterable[Any], largest: int) -> Iterator[list[Any]]:
    """Small at first, since most false claims fail early."""
    rest, size = iter(items), 4
    while batch := list(islice(rest, min(size, largest))):
        yield batch
        size = min(size + size // 2, largest)


def _confirmed(conjecture: Conjecture, game: Game) -> Failure:
    """The failure once more, on the game as its file would give it."""
    failure = attempt(conjecture.holds, only_game(from_document(game.to_json(), {})))
    if failure is None or failure is SKIPPED:
        raise InputError(
            f"{conjecture.name} failed on {game!r} once, but not when it was tried again."
            " Its verdict must depend on the game alone."
        )
    return failure


def _smallest(conjecture: Conjecture, games: Family, first: Game) -> tuple[Game, str]:
    crash = _confirmed(conjecture, first).crash
    game = shrink(
        first, games, lambda own: (found := attempt(conjecture.holds, own)) is not None and found.crash == crash
    )
    failure = _confirmed(conjecture, game)
    if failure.crash:
        raise InputError(f"{conjecture.name} crashed, which is no verdict, on {game!r}. It raised {failure.reason}")
    return game, failure.reason


def _family(conjecture: Conjecture, shape: Any, asked: dict[str, Any]) -> Family:
    for name, needed in conjecture.requires.items():
        if asked[name] not in (None, needed) and name != "symmetric":
            raise InputError(f"{conjecture.name} is only about games with {name} = {needed}")
    return family(conjecture.shape if shape is None else shape, **{**asked, **conjecture.requires})


def _search(conjecture: Conjecture, plan: Plan, cluster: Workers, progress: Progress) -> _Tally:
    """Batches are read in order, so the first failure is the same however many workers there are."""
    shapes: Counter[Shape] = Counter()
    covered = skipped = 0
    with cluster.started(progress):
        largest = max(1, min(MAX_BATCH, plan.total // (BATCHES_FOR_A_WORKER * cluster.size)))
        task = partial(_try_batch, conjecture.holds, plan.source, cluster.is_used)
        for tally in cluster.map(task, _batches(plan.items, largest)):
            shapes, covered, skipped = shapes + tally.shapes, covered + tally.covered, skipped + tally.skipped
            if tally.failing:
                return _Tally(shapes, covered, skipped, tally.failing)
            progress(f"No counterexample in {covered:,} of at most {plan.total:,} games")
    return _Tally(shapes, covered, skipped, None)


def _scope(games: Family, plan: Plan, tally: _Tally) -> str:
    count, kind = tally.shapes.total(), games.describe([shape for shape in games.shapes if shape in tally.shapes])
    skipped = f", besides {tally.skipped:,} that the claim skipped" * bool(tally.skipped)
    if plan.seed is not None:
        return f"{count:,} random {kind} from seed {plan.seed}{skipped}"
    bound, every = plan.up_to, "" if tally.failing or tally.skipped else "all "
    what = f"order types of {kind}" if bound is None else f"{kind} with whole payoffs from 0 to {bound}"
    return f"{count:,} games that stand, up to relabelling, for {every}{tally.covered:,} {what}{skipped}"


@call()
def falsify(
    claim: object,
    shape: Annotated[
        object, Option("Each player's actions; commas part several shapes.  [default: up to 3x3, 2x2x2]", "2x3")
    ] = None,
    *,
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
    progress: Progress = tell,
) -> Falsification:
    """Is there a game on which `claim` fails?

    `claim` is a function of a game that fails by returning False or by `assert`, or "FILE.py:FUNCTION", or an id from
    the ledger. The games are chosen as by `verify.strategies.games`. `save` is a file for the counterexample.
    """
    cluster = Workers(workers, scheduler)
    if save is not None:
        will_write(save)
        if not os.fspath(save).lower().endswith(".json"):
            raise InputError(f"cannot write {brief(save)}: the game is saved as JSON, so the name must end in .json")
    conjecture = read_claim(claim)
    asked = {
        "symmetric": symmetric,
        "interdependent": interdependent,
        "generic": generic,
        "has_pure_nash": has_pure_nash,
    }
    games = _family(conjecture, shape, asked)
    if exhaustive or up_to is not None:
        if examples is not None:
            raise InputError("--exhaustive and --up-to try every game, so they do not go with --examples")
        bound = None if up_to is None else whole("--up-to", up_to, 1, MAX_LISTED)
        plan = every_game(games, games.shapes[:1] if shape is None else games.shapes, bound)
    else:
        count = whole("--examples", DEFAULT_EXAMPLES if examples is None else examples, 1, MAX_EXAMPLES)
        plan = at_random(games, count, whole("--seed", seed, 0, 2**64), shape is None, conjecture.sample)
    tally = _search(conjecture, plan, cluster, progress)
    if not tally.shapes:
        raise InputError(f"no game was tested: none of these {games.describe(games.shapes)} met the claim's hypotheses")
    game = reason = None
    if tally.failing:
        progress("Shrinking the counterexample")
        game, reason = _smallest(conjecture, games, tally.failing)
        if save is not None:
            write_json(save, game.to_json())
    answer = {
        "claim": conjecture.name,
        "verdict": "refuted" if game else "tested",
        "examples": tally.shapes.total(),
        "skipped": tally.skipped,
        "scope": _scope(games, plan, tally),
        "seed": plan.seed,
        "up_to": plan.up_to,
        "covered": tally.covered if plan.seed is None else None,
        "counterexample": game and game.to_json(),
        "reason": reason,
    }
    return Falsification(answer, game)
