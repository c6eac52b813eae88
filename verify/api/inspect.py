"""`verify inspect`: what a game holds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import repeat
from typing import Unpack, cast

from verify.api.answers import Exact
from verify.base.files import call
from verify.exact.rationals import Rational, spell
from verify.exact.settings import read_settings
from verify.exact.values import as_text, read_exact
from verify.games import incentives
from verify.games.counts import compositions, count_compositions
from verify.games.fitness import Fitness
from verify.games.group import Group
from verify.games.interdependence import isolated_group
from verify.games.normal_form import NormalForm
from verify.games.readers import Reading, load_game
from verify.views.games import Inspected, ProfileRow

MAX_GROUP_PAYOFFS = 1_000_000


class Inspection(Exact):
    """Pure equilibria, interdependence, and each profile's payoffs, welfare and instability."""

    view = "games.inspection"


def _row(
    name: str,
    profile: list[int],
    payoffs: Iterable[Rational],
    welfare: Rational,
    gain: Rational,
    text: Callable[[Rational], str],
) -> ProfileRow:
    values = {"payoffs": list(map(text, payoffs)), "welfare": text(welfare), "instability": text(gain)}
    return cast(ProfileRow, {"profile": profile, "name": name, **values})


def _by_profiles(game: NormalForm, best: Callable[..., Rational]) -> list[ProfileRow]:
    tables, denominator = game.scaled
    text: Callable[[Rational], str] = partial(spell, denominator=denominator) if game.is_rational else as_text
    instability = incentives.instability(incentives.gains(tables, game.shape, game.strides, best), best)
    columns = zip(*tables, strict=True), incentives.welfare(tables), instability, repeat(text)
    return list(map(_row, game.profile_names(), game.numbered_profiles(), *columns))


def _by_counts(game: Group, best: Callable[..., Rational]) -> Iterator[ProfileRow]:
    """One profile for each count of the actions, which stands for all its orders."""
    for counts in reversed(list(compositions(game.size, len(game.names)))):
        used = [action for action, count in enumerate(counts) if count]
        options = {
            a: cast(Sequence[Rational], game.earns((*counts[:a], counts[a] - 1, *counts[a + 1 :]))) for a in used
        }
        profile = [action for action in used for _ in range(counts[action])]
        name = ", ".join(f"{counts[action]} {game.names[action]}" for action in used)
        welfare = sum(counts[action] * options[action][action] for action in used)
        gain = best([best(options[action]) - options[action][action] for action in used])
        yield _row(name, [a + 1 for a in profile], (options[a][a] for a in profile), welfare, gain, as_text)


@call()
def inspect(game: object, **options: Unpack[Reading]) -> Inspection:
    """Describe a game, given as for `load`. What depends on a free symbol's value is None."""
    options["set"] = settings = read_settings(options.get("set"))
    game = load_game(game, **options)
    settings.refuse_unused()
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
        "profiles": [],
    }
    best: Callable[..., Rational] = max
    if game.symbols:
        from verify.exact.written import greatest

        best = cast(Callable[..., Rational], greatest)
    if isinstance(game, Fitness):
        return Inspection(answer | {"fitness": list(game.formulas)})
    if isinstance(game, Group):
        answer["payoff"] = list(game.formulas)
        if count_compositions(game.size, len(game.names)) * game.size > MAX_GROUP_PAYOFFS:
            return Inspection(answer)
        answer["profiles"] = list(_by_counts(game, best))
    else:
        answer["profiles"] = _by_profiles(game, best)
        if not game.symbols:
            answer["isolated"] = isolated_group(game, game.scaled[0])
            answer["interdependent"] = answer["isolated"] is None
    if not game.symbols:
        rows = answer["profiles"]
        is_zero = "0".__eq__ if game.is_rational else lambda text: not read_exact(text)
        answer["pure_nash"] = [row["profile"] for row in rows if is_zero(row["instability"])]
    return Inspection(answer)
