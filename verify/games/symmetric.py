"""A symmetric game's matrix."""

from verify.base.errors import InputError, brief
from verify.exact.values import as_text
from verify.games.arrays import nest, spell_shape
from verify.games.game import Game


def need_symmetry(game: Game, user: str) -> None:
    """`user` names what needs it, for a refusal."""
    if game.players != 2 or game.shape[0] != game.shape[1]:
        raise InputError(f"{user} needs a symmetric game of two players, but this one is {spell_shape(game.shape)}")
    for position, (a, b) in enumerate(game.profiles):
        if game.tables[0][position] != game.tables[1][mirror := game.position((b, a))]:
            raise InputError(
                f"{user} needs a symmetric game, but {game.place(0, position)} is"
                f" {brief(as_text(game.tables[0][position]))} and {game.place(1, mirror)} is"
                f" {brief(as_text(game.tables[1][mirror]))}"
            )


def matrix_of(game: Game, user: str) -> list[list[str]]:
    """The row player's payoffs as texts."""
    need_symmetry(game, user)
    return nest(list(map(as_text, game.tables[0])), game.shape)
