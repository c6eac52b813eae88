"""`verify examples`: the built-in games."""

from verify.api.results import Result
from verify.games.builtin import GAMES, PREFIX


class Examples(Result):
    """`examples`: the name, title and shape of each built-in game."""

    view = "games.examples"


def examples() -> Examples:
    """The built-in games. Any `name` stands wherever a game file can."""
    rows = []
    for key, game in GAMES.items():
        first = game.get("matrix") or game["payoffs"][0]
        rows.append({"name": PREFIX + key, "title": game["title"], "shape": [len(first), len(first[0])]})
    return Examples({"examples": rows})
