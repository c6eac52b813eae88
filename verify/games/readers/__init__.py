"""Games and chains from files and objects. Each reader turns its input into the fields of a JSON file."""

import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from itertools import chain, product
from pathlib import Path
from typing import Unpack, cast

from verify.base.errors import InputError, at
from verify.base.files import read_text
from verify.base.remarks import remark
from verify.base.toml import read_toml
from verify.exact.settings import read_settings
from verify.exact.values import as_text
from verify.games import builtin
from verify.games.arrays import is_frame
from verify.games.assumptions import assumptions_in
from verify.games.chain import Chain
from verify.games.documents import Reading, fields_of, from_document, needs_single_payoffs, split_single
from verify.games.game import Game
from verify.games.kinds import only_game
from verify.games.readers.chains import chain_document
from verify.games.readers.documents import read_json
from verify.games.readers.libraries import game_document
from verify.games.readers.nfg import read_nfg

__all__ = ["Reading", "load", "load_game", "read_document", "split_reading"]

_DOCUMENTS = {".json": read_json, ".toml": read_toml}
_TABLES = (".csv", ".tsv", ".md")


def split_reading(keywords: Mapping[str, object]) -> tuple[Reading, dict[str, object]]:
    """The keywords that say how to read the game, and the others."""
    reading = {name: value for name, value in keywords.items() if name in Reading.__annotations__}
    return cast(Reading, reading), {name: value for name, value in keywords.items() if name not in reading}


def load_game(source: object, **options: Unpack[Reading]) -> Game:
    return only_game(load(source, **options))


def _remark_on_cells(game: Game | Chain) -> None:
    """Only with two players and two actions do `payoffs` and `cells` have the same shape."""
    if isinstance(game, Game) and game.shape == (2, 2):
        typed = dict(zip(product((0, 1), repeat=3), map(as_text, chain(*game.tables)), strict=True))
        is_symmetric = all(typed[0, a, b] == typed[1, b, a] for a, b in game.profiles)
        if not is_symmetric and all(typed[a, b, 0] == typed[b, a, 1] for a, b in game.profiles):
            text = (
                "the payoffs were read as one array for each player, which gives an asymmetric game. If each inner pair"
                ' is a cell of the table, give them as "cells" in place of "payoffs"'
            )
            remark(text, stacklevel=3)


def load(source: object, **reading: Unpack[Reading]) -> Game | Chain:
    """A game or a chain from a path or a dict with the keys of a file.

    Also a game from an `example:` name, payoff arrays, or a game of Nashpy, QuantEcon, pygambit, egttools or
    OpenSpiel; and a chain from a sympy matrix or a networkx graph.
    """
    flag, options = split_single(reading)
    if isinstance(source, Game | Chain):
        if flag:
            raise needs_single_payoffs(flag)
        return source.adjusted(**options)
    if isinstance(source, str | os.PathLike):
        document = read_document(source, reading)
        with nullcontext() if _is_example(source) else at(os.fspath(source)):
            loaded = from_document(document, reading)
        is_typed = Path(source).suffix.lower() in _DOCUMENTS
    else:
        is_table = bool(flag) or is_frame(source)
        foreign = None if is_table else game_document(source) or chain_document(source)
        document = source if isinstance(source, Mapping) else foreign or {"matrix" if is_table else "payoffs": source}
        loaded, is_typed = from_document(document, reading), not foreign
    if is_typed and "payoffs" in fields_of(document):
        _remark_on_cells(loaded)
    return loaded


def _is_example(source: object) -> bool:
    return isinstance(source, str) and source.startswith(builtin.PREFIX)


def read_document(source: str | os.PathLike[str], reading: Reading | None = None, varied: Iterable[str] = ()) -> object:
    """The fields of a file or an example, with each entry as it is written."""
    if _is_example(source):
        return builtin.document(str(source))
    flag, options = split_single(reading or {})
    settings, assume = read_settings(options.get("set")), assumptions_in(options.get("assume"))
    with at(os.fspath(source)):
        if (suffix := Path(source).suffix.lower()) not in (endings := (*_DOCUMENTS, ".nfg", *_TABLES)):
            raise InputError(
                f"a game is a file whose name ends in {', '.join(endings)}, or a name from `verify examples`"
            )
        text = read_text(source)
        if not text.strip():
            raise InputError("the file is empty")
        if suffix in _TABLES:
            from verify.games.readers.spreadsheet import read_table  # its many patterns are slow to compile

            return read_table(text, not flag, [*settings, *settings.context, *assume, *varied])
        return _DOCUMENTS.get(suffix, read_nfg)(text)
