"""Games from the objects of Nashpy, QuantEcon and pygambit, none of which is imported."""

from verify.games.readers.nfg import read_nfg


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
    return None
