"""`verify examples`: the built-in games."""

from verify.api.answers import Exact
from verify.games.builtin import GAMES, PREFIX
from verify.games.readers import load_game
from verify.views.games import Example


class Examples(Exact):
    """`examples`: the name, title and shape of each built-in game."""

    view = "games.examples"


def examples() -> Examples:
    """The built-in games. Any `name` stands wherever a game file can."""
    games = {PREFIX + key: load_game(PREFIX + key) for key in GAMES}
    rows = [Example(name=name, title=game.title, shape=list(game.shape)) for name, game in games.items()]
    return Examples({"examples": rows})
