"""Games from the objects of Nashpy, QuantEcon, pygambit, egttools and OpenSpiel, none of which is imported."""

from verify.base.errors import InputError
from verify.games.arrays import rows_of
from verify.games.counts import compositions, count_compositions
from verify.games.readers.nfg import read_nfg


def _of_egttools(source: object) -> dict[str, object]:
    """A repeated game's `payoffs` are those of one round. A group's have a column for each make-up of it."""
    method = getattr(source, "expected_payoffs", None) or getattr(source, "payoffs", None)
    rows = [rows_of(row) or () for row in (method and rows_of(method())) or ()]
    size = getattr(source, "group_size", None)
    size, widths = size() if callable(size) else size, set(map(len, rows))
    if size is None and widths == {len(rows)}:
        return {"matrix": rows}
    if size is None or not rows or widths != {count_compositions(size, len(rows))}:
        raise InputError(
            "this game of egttools has no table of payoffs; give its matrix to Game.symmetric, or its payoffs as a"
            " function of the other members' counts to Game.from_group"
        )
    groups = list(compositions(size, len(rows)))  # egttools lists them in the opposite order
    payoff = [[u for u, own in zip(row[::-1], groups, strict=True) if own[action]] for action, row in enumerate(rows)]
    return {"group": size, "payoff": payoff}


def _of_openspiel(source: object) -> dict[str, object]:
    if not (hasattr(source, "player_utilities") and hasattr(source, "num_players")):
        raise InputError(
            "this game of OpenSpiel has no table of payoffs; pyspiel.load_tensor_game(name) gives one for a game of one"
            " move, and pyspiel.extensive_to_matrix_game(game) for a small one of two players"
        )
    payoffs = [source.player_utilities(player) for player in range(source.num_players())]

    def name(player: int, action: int) -> str:
        if hasattr(source, "action_name"):
            return str(source.action_name(player, action))
        return str(getattr(source, ("row_action_name", "col_action_name")[player])(action))

    actions = [[name(player, k).strip() for k in range(count)] for player, count in enumerate(payoffs[0].shape)]
    are_named = all(len(set(own) - {""}) == len(own) for own in actions)
    return {"payoffs": payoffs, "actions": actions if are_named else None}


def game_document(source: object) -> dict[str, object] | None:
    """The fields of a game file, or None if the source is no such object."""
    if hasattr(source, "payoff_matrices"):  # nashpy.Game
        return {"payoffs": list(source.payoff_matrices)}
    if hasattr(source, "payoff_profile_array"):  # quantecon's NormalFormGame, whose last axis is the player
        array = source.payoff_profile_array
        return {"payoffs": [array[..., player] for player in range(array.shape[-1])]}
    if hasattr(source, "to_nfg"):  # pygambit.Game gives a file's text, and quantecon's PolymatrixGame a game
        converted = source.to_nfg()
        return read_nfg(converted) if isinstance(converted, str) else game_document(converted)
    if hasattr(source, "calculate_fitness"):
        return _of_egttools(source)
    return _of_openspiel(source) if hasattr(source, "new_initial_state") else None
