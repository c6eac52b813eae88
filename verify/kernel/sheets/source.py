"""A table's game at a cell's values. A table holds only texts, so its payoffs need no lenient reader, and no guard."""

from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, cast

from verify.base.errors import require
from verify.exact.settings import Settings
from verify.exact.values import read_value
from verify.games.normal_form import NormalForm
from verify.kernel.certificate import fields, flat, listed, strings, typed
from verify.kernel.sheets.command import Json

if TYPE_CHECKING:
    from verify.games.documents import Reading
    from verify.games.options import Options
    from verify.games.transitions import Transitions

# The options that say how the game is read, with their types.
READING = {"assume": list, "round": int, "costs": bool, "rescale": str, "zero_sum": bool, "common": bool}


def _tables(key: str, array: object, reading: Json) -> tuple[list[int], list[list[str]]]:
    """The numbers of actions, and each player's payoffs."""
    shape, first = [], array
    while isinstance(first, list) and first:
        shape.append(len(first))
        first = first[0]
    texts, flags = (
        flat(array, shape, f"problem.game.{key}"),
        [own for own in ("zero_sum", "common") if reading.get(own)],
    )
    require(len(flags) <= (key == "matrix"), "a matrix may be zero-sum or common, and nothing else may be either")
    if key == "matrix":
        require(len(shape) == 2 and (flags or shape[0] == shape[1]), "the matrix has the wrong shape")
        mirrored = list(chain(*(texts[k :: shape[1]] for k in range(shape[1]))))
        return shape, [texts, [f"-({own})" for own in texts] if flags == ["zero_sum"] else texts if flags else mirrored]
    players = shape.pop(0 if key == "payoffs" else -1) if shape else 1
    require(players == len(shape), f"problem.game.{key} needs a dimension for each player")
    size = len(texts) // players
    return shape, [texts[k * size : (k + 1) * size] if key == "payoffs" else texts[k::players] for k in range(players)]


def _listed_game(key: str, document: Json, reading: Json, settings: Settings) -> NormalForm:
    array, actions, title, _ = fields(document, "problem.game", key, actions=None, title="", assume=[])
    shape, texts = _tables(key, array, reading)
    if actions is None:
        actions = [list(map(str, range(1, count + 1))) for count in shape]
    elif key == "matrix" and all(isinstance(own, str) for own in listed(actions, "the actions")):
        actions = [actions, actions]
    lists = zip(listed(actions, "the actions", len(shape)), shape, strict=True)
    names = [strings(own, "a player's actions", count) for own, count in lists]
    value = cache(lambda text: read_value(settings.apply(text)))
    game = NormalForm(names, [map(value, own) for own in texts], typed(title, str, "the title"))
    if reading.keys() & {"round", "costs", "rescale"}:
        from verify.games.changes import changed, rounded

        tables = [rounded(own, reading["round"]) for own in game.tables] if "round" in reading else game.tables
        game = game.with_tables(changed(tables, cast("Options", reading)))
    return game


def _is_plain_group(document: Json, reading: Json) -> bool:
    """Whether it has formulas that stand as they are. Decimals may get its payoffs listed, and options change them."""
    payoff = document.get("payoff")
    has_formulas = isinstance(payoff, list) and all(isinstance(own, str) and "." not in own for own in payoff)
    return has_formulas and all(own is False for name, own in reading.items() if name != "assume")


def _group(document: Json, settings: Settings) -> NormalForm:
    from verify.games.aggregates import read_formulas, read_names, read_size
    from verify.games.group import Group

    size, payoff, actions, title, _ = fields(
        document, "problem.game", "group", "payoff", actions=None, title="", assume=[]
    )
    texts = read_formulas(strings(payoff, "problem.game.payoff"), "n", settings)
    return Group(read_names(actions, len(texts)), read_size(size, settings), texts, typed(title, str, "the title"))


def source_at(document: Json, reading: Json, settings: Settings) -> "NormalForm | Transitions":
    if key := next((own for own in ("matrix", "payoffs", "cells") if own in document), None):
        game = _listed_game(key, document, reading, settings)
    elif _is_plain_group(document, reading):
        game = _group(document, settings)
    else:
        from verify.games.documents import from_document, no_game

        whole = cast("Reading", {**reading, "set": settings})
        return from_document(document, whole) if document else no_game(whole)
    if assume := [own["assume"] for own in (document, reading) if "assume" in own]:
        from verify.games.assumptions import assumptions_in, open_assumptions

        game.assume = open_assumptions(list(chain(*map(assumptions_in, assume))), settings)
    return game
