"""`verify examples`: the built-in games."""

from verify.api.results import Result
from verify.games.builtin import GAMES, PREFIX
from verify.games.game import shape_of
from verify.views.games import Example


class Examples(Result):
    """`examples`: the name, title and shape of each built-in game."""

    view = "games.examples"


def examples() -> Examples:
    """The built-in games. Any `name` stands wherever a game file can."""
    rows: list[Example] = []
    for key, game in GAMES.items():
        shape = shape_of(game.get("matrix") or game["payoffs"][0], key)
        rows.append({"name": PREFIX + key, "title": str(game["title"]), "shape": list(shape)})
    return Examples({"examples": rows})
