"""`verify inspect`: what a game holds."""

from collections.abc import Callable
from functools import partial
from typing import Unpack, cast

from verify.api.answers import Exact
from verify.base.files import call
from verify.exact.rationals import Rational, spell
from verify.exact.settings import read_settings
from verify.exact.values import as_text
from verify.games import incentives
from verify.games.interdependence import isolated_group
from verify.games.readers import Reading, load_game
from verify.views.games import Inspected


class Inspection(Exact):
    """Pure equilibria, interdependence, and each profile's payoffs, welfare and instability."""

    view = "games.inspection"


@call()
def inspect(game: object, **options: Unpack[Reading]) -> Inspection:
    """Describe a game, given as for `load`. What depends on a free symbol's value is None."""
    options["set"] = settings = read_settings(options.get("set"))
    game = load_game(game, **options)
    settings.refuse_unused()
    tables, denominator = game.scaled
    best: Callable[..., Rational] = max
    text: Callable[[Rational], str] = partial(spell, denominator=denominator) if game.is_rational else as_text
    if game.symbols:
        from verify.exact.written import greatest

        best = cast(Callable[..., Rational], greatest)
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
        answer["pure_nash"] = [numbers for numbers, gain in zip(numbered, instability, strict=True) if not gain]
        answer["isolated"] = isolated_group(game, tables)
        answer["interdependent"] = answer["isolated"] is None
    return Inspection(answer)
