"""Whether a game of two players is symmetric."""

from verify.base.errors import InputError, brief
from verify.exact.values import are_equal, as_text
from verify.games.normal_form import NormalForm, spell_shape


def need_symmetry(game: NormalForm, user: str, advice: str = "") -> None:
    """`user` names what needs it, for a refusal, which ends with the `advice`."""
    if game.players != 2 or game.shape[0] != game.shape[1]:
        shape = spell_shape(game.shape)
        raise InputError(f"{user} needs a symmetric game of two players, but this one is {shape}{advice}")
    for position, (a, b) in enumerate(game.profiles):
        if not are_equal(game.tables[0][position], game.tables[1][mirror := game.position((b, a))]):
            raise InputError(
                f"{user} needs a symmetric game, but {game.place(0, position)} is"
                f" {brief(as_text(game.tables[0][position]))} and {game.place(1, mirror)} is"
                f" {brief(as_text(game.tables[1][mirror]))}{advice}"
            )


def need_one_population(game: NormalForm, user: str, advice: str = "") -> None:
    """Players whose actions differ in name have different roles, whatever their payoffs."""
    need_symmetry(game, user, advice)
    if game.actions[0] != game.actions[1]:
        first, second = (brief(", ".join(names)) for names in game.actions)
        raise InputError(
            f"{user} follows one population, but the players have different actions: {first} against {second}."
            f" If they are one population, give both the same names in the same order{advice or '.'}"
        )
