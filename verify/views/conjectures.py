"""`verify falsify`, for people."""

from collections.abc import Mapping
from itertools import product
from typing import TypedDict

from rich.console import Group, RenderableType

from verify.exact.values import as_text
from verify.games.game import Game
from verify.search.conjectures.family import Family
from verify.search.conjectures.search import Tally
from verify.views.layout import line, table

MAX_PROFILES = 400


class Falsified(TypedDict):
    claim: str
    verdict: str
    examples: int
    skipped: int
    scope: str
    seed: int | None
    up_to: int | None
    covered: int | None
    counterexample: Mapping[str, object] | None
    reason: str | None


def scope(games: Family, tally: Tally, seed: int | None, bound: int | None) -> str:
    count, kind = tally.shapes.total(), games.describe([shape for shape in games.shapes if shape in tally.shapes])
    skipped = f", besides {tally.skipped:,} that the claim skipped" if tally.skipped else ""
    if seed is not None:
        return f"{count:,} random {kind} from seed {seed}{skipped}"
    every = "" if tally.failing or tally.skipped else "all "
    what = f"order types of {kind}" if bound is None else f"{kind} with whole payoffs from 0 to {bound}"
    return f"{count:,} games that stand, up to relabelling, for {every}{tally.covered:,} {what}{skipped}"


def payoff_table(game: Game) -> list[RenderableType]:
    """Player 1 picks the row and player 2 the column. There is one table for each choice of the rest."""

    def cell(*profile: int) -> str:
        return ", ".join(as_text(own[game.position(profile)]) for own in game.tables)

    if len(game.profiles) > MAX_PROFILES:
        return [line("It is too large for a table; --save or --json gives it."), ""]
    if game.players == 1:
        return [table(game.actions[0], [list(map(cell, range(game.shape[0])))], words=())]
    parts: list[RenderableType] = []
    for rest in product(*map(range, game.shape[2:])):
        if rest:
            parts.append(line(", ".join(f"Player {k + 3} plays {game.actions[k + 2][a]}" for k, a in enumerate(rest))))
        rows = [[name, *(cell(a, b, *rest) for b in range(game.shape[1]))] for a, name in enumerate(game.actions[0])]
        parts += [table(["", *game.actions[1]], rows), ""]
    return parts


def answer(result: Falsified, game: Game | None) -> RenderableType:
    if game is None:
        return Group(
            line(f"{result['claim']} held on every game tried.", "bold green"), line(f"Tested: {result['scope']}.")
        )
    return Group(
        line(f"{result['claim']} is refuted by this game.", "bold red"),
        "",
        *payoff_table(game),
        line(f"Shrunk, and confirmed once more: {result['reason']}."),
        line(f"Tried: {result['scope']}."),
        line(f"In Python: verify.{game!r}"),
    )
