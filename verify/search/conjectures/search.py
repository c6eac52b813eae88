"""Try games in a fixed order until one fails, shrink it, and confirm it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import islice
from math import prod
from typing import NamedTuple

from verify.base.errors import InputError, LimitError
from verify.base.pace import Count
from verify.base.parallel import Workers, giving_way
from verify.base.progress import Progress
from verify.games.documents import from_document
from verify.games.game import Game
from verify.games.kinds import only_game
from verify.games.normal_form import spell_shape
from verify.search.conjectures.claims import SKIPPED, Conjecture, Failure, attempt
from verify.search.conjectures.family import Family, Shape, family
from verify.search.conjectures.plans import Entry, Item, Plan
from verify.search.conjectures.shrinking import shrink
from verify.search.graphs.choice import expect_many

# A task is long enough to hide what it costs to send, and short enough to keep all workers busy to the end.
MAX_BATCH, BATCHES_FOR_A_WORKER = 500, 20
LONG_BATCH = 25  # which only a long search reaches, and only if the claim has held so far
MAX_PAYOFFS = 200_000  # of one game


class Tally(NamedTuple):
    """One batch, up to its first failure."""

    shapes: Counter[Shape]
    covered: int
    skipped: int
    failing: Game | None


def _try_batch(
    holds: Callable[[Game], object], source: Callable[[Item], Entry], on_worker: bool, batch: Sequence[Item]
) -> Tally:
    shapes: Counter[Shape] = Counter()
    covered = skipped = 0
    if len(batch) >= LONG_BATCH:
        expect_many()
    # A worker's threads run the claim one at a time. Elsewhere the claim may start threads that call verify.
    with nullcontext() if on_worker else giving_way():
        for game, weight in filter(None, map(source, batch)):
            if (failure := attempt(holds, game)) is SKIPPED:
                skipped += 1
                continue
            shapes[game.shape] += 1
            covered += weight
            if failure:
                return Tally(shapes, covered, skipped, game)
    return Tally(shapes, covered, skipped, None)


def _batches(items: Iterable[Item], largest: int) -> Iterator[list[Item]]:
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


def smallest(conjecture: Conjecture, games: Family, first: Game) -> tuple[Game, str]:
    reason, crash = _confirmed(conjecture, first)
    if crash == LimitError.__name__:  # shrinking would try ever so many games just under the limit
        raise LimitError(f"{conjecture.name} cannot be tested on a {spell_shape(first.shape)} game. It raised {reason}")
    game = shrink(
        first, games, lambda own: (found := attempt(conjecture.holds, own)) is not None and found.crash == crash
    )
    failure = _confirmed(conjecture, game)
    if failure.crash:
        raise InputError(f"{conjecture.name} crashed, which is no verdict, on {game!r}. It raised {failure.reason}")
    return game, failure.reason


def family_of(conjecture: Conjecture, shape: object, symmetric: bool, asked: dict[str, bool | None]) -> Family:
    for name, needed in conjecture.requires.items():
        if asked.get(name) not in (None, needed):
            raise InputError(f"{conjecture.name} is only about games with {name} = {needed}")
    properties = {"symmetric": symmetric, **asked, **conjecture.requires}
    games = family(conjecture.shape if shape is None else shape, bool(properties.pop("symmetric")), **properties)
    for own in games.shapes:
        if (count := len(own) * prod(own)) > MAX_PAYOFFS:
            raise LimitError(
                f"--shape: a {spell_shape(own)} game has {count:,} payoffs, and the limit here is {MAX_PAYOFFS:,}"
            )
    return games


def first_failure(conjecture: Conjecture, plan: Plan[Item], cluster: Workers, progress: Progress) -> Tally:
    """Batches are read in order, so the first failure is the same however many workers there are."""
    shapes: Counter[Shape] = Counter()
    covered = skipped = 0
    with cluster.started(progress):
        largest = max(1, min(MAX_BATCH, plan.total // (BATCHES_FOR_A_WORKER * cluster.size)))
        task = partial(_try_batch, conjecture.holds, plan.source, cluster.is_used)
        count = Count("Games without a counterexample", plan.total, progress)
        for tally in cluster.map(task, _batches(plan.items, largest)):
            shapes, covered, skipped = shapes + tally.shapes, covered + tally.covered, skipped + tally.skipped
            if tally.failing:
                return Tally(shapes, covered, skipped, tally.failing)
            count.reach(covered)
    return Tally(shapes, covered, skipped, None)
