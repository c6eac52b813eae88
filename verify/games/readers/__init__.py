"""Games and chains from files and objects. Each reader turns its input into the fields of a JSON file."""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Unpack, cast

from verify.base.errors import InputError, at
from verify.base.files import read_text
from verify.games import builtin
from verify.games.chain import Chain
from verify.games.game import Game, Options
from verify.games.readers.chains import chain_document
from verify.games.readers.documents import from_document, read_json, read_toml
from verify.games.readers.libraries import game_document
from verify.games.readers.nfg import read_nfg
from verify.games.readers.spreadsheet import read_csv

READERS = {".json": read_json, ".toml": read_toml, ".nfg": read_nfg, ".csv": read_csv, ".tsv": read_csv}


class Reading(Options, total=False):
    """The options of every command that reads a game."""


def split_reading(keywords: Mapping[str, object]) -> tuple[Reading, dict[str, object]]:
    """The keywords that say how to read the game, and the others."""
    reading = {name: value for name, value in keywords.items() if name in Reading.__annotations__}
    return cast(Reading, reading), {name: value for name, value in keywords.items() if name not in reading}


def load_game(source: Any, **options: Unpack[Reading]) -> Game:
    return only_game(load(source, **options))


def only_game(loaded: Game | Chain) -> Game:
    if isinstance(loaded, Chain):
        raise InputError("this is a Markov chain, which only `verify stable` takes; a game is needed here")
    return loaded


def load(source: Any, **options: Unpack[Reading]) -> Game | Chain:
    """A game or a chain from a path or a dict with the keys of a file.

    Also a game from an `example:` name, payoff arrays, or a game of Nashpy, QuantEcon or pygambit; and a chain from a
    sympy matrix or a networkx graph.
    """
    if isinstance(source, Game | Chain):
        return source.adjusted(**options)
    document = source if isinstance(source, Mapping) else chain_document(source) or game_document(source)
    if document is not None:
        return from_document(document, options)
    if not isinstance(source, str | os.PathLike):
        return Game(source, **options)
    document = read_document(source)
    with nullcontext() if _is_example(source) else at(os.fspath(source)):
        return from_document(document, options)


def _is_example(source: object) -> bool:
    return isinstance(source, str) and source.startswith(builtin.PREFIX)


def read_document(source: str | os.PathLike[str]) -> Any:
    """The fields of a file or an example, with each entry as it is written."""
    if _is_example(source):
        return builtin.document(str(source))
    with at(os.fspath(source)):
        reader = READERS.get(Path(source).suffix.lower())
        if reader is None:
            raise InputError(
                f"a game is a file whose name ends in {', '.join(READERS)}, or a name from `verify examples`"
            )
        text = read_text(source)
        if not text.strip():
            raise InputError("the file is empty")
        return reader(text)
