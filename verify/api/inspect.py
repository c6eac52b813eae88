"""`verify inspect`: what a game holds."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, Unpack

from verify.api.calls import call
from verify.api.results import Result
from verify.exact.rationals import spell
from verify.exact.settings import read_settings
from verify.exact.values import Value, as_text, sign
from verify.games import incentives
from verify.games.entries import by_value
from verify.games.interdependence import isolated_group
from verify.games.readers import Reading, load_game
from verify.views.games import Inspected


class Inspection(Result):
    """Pure equilibria, interdependence, and each profile's payoffs, welfare and instability."""

    view = "games.inspection"


def _ranks(table: Sequence[Value]) -> list[int]:
    """Whole numbers with the order and the ties of irrational payoffs."""
    ordered = sorted(set(table), key=by_value)
    rank = {ordered[0]: 0}
    for lower, higher in pairwise(ordered):
        rank[higher] = rank[lower] + sign(higher - lower)
    return [rank[value] for value in table]


@call()
def inspect(game: object, **options: Unpack[Reading]) -> Inspection:
    """Describe a game, given as for `load`. What depends on a free symbol's value is None."""
    options["set"] = settings = read_settings(options.get("set"))
    game = load_game(game, **options)
    settings.refuse_unused()
    tables: incentives.Tables
    best: Callable[..., Any]
    text: Callable[[Any], str]
    if game.is_rational:
        tables, denominator = game.scaled
        best, text = max, partial(spell, denominator=denominator)
    else:
        from verify.exact import symbolic

        tables, best, text = game.tables, symbolic.greatest, as_text
    instability = incentives.instability(incentives.gains(tables, game.shape, game.strides, best), best)
    numbered, names = game.numbered_profiles(), game.profile_names()
    rows = zip(names, numbered, zip(*tables, strict=True), incentives.welfare(tables), instability, strict=True)
    answer: Inspected = {
        "title": game.title,
        "players": game.players,
        "shape": list(game.shape),
        "actions": list(map(list, game.actions)),
        "symbols": sorted(game.symbols),
        "fingerprint": game.fingerprint(),
        "pure_nash": None,
        "interdependent": None,
        "isolated": None,
        "profiles": [
            {
                "profile": numbers,
                "name": name,
                "payoffs": list(map(text, payoffs)),
                "welfare": text(total),
                "instability": text(gain),
            }
            for name, numbers, payoffs, total, gain in rows
        ],
    }
    if not game.symbols:
        ordinal = tables if game.is_rational else [_ranks(table) for table in tables]
        if not game.is_rational:
            instability = incentives.instability(incentives.gains(ordinal, game.shape, game.strides))
        answer["pure_nash"] = [numbers for numbers, gain in zip(numbered, instability, strict=True) if not gain]
        answer["isolated"] = isolated_group(game, ordinal)
        answer["interdependent"] = answer["isolated"] is None
    return Inspection(answer)
