"""Game files. Each reader turns text into the fields of a JSON game file."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

from verify.errors import InputError, at
from verify.files import read_text
from verify.formats.documents import game_from, read_json, read_toml
from verify.formats.nfg import read_nfg
from verify.formats.spreadsheet import read_csv
from verify.games import builtin
from verify.games.game import Game, Options

READERS = {".json": read_json, ".toml": read_toml, ".nfg": read_nfg, ".csv": read_csv, ".tsv": read_csv}


def load(source: Any, **options: Unpack[Options]) -> Game:
    """A game from a path, an `example:` name, a dict with the keys of a game file, payoff arrays, or a Game."""
    if isinstance(source, Game):
        return source.adjusted(**options)
    if isinstance(source, Mapping):
        return game_from(source, options)
    if not isinstance(source, str | os.PathLike):
        return Game(source, **options)
    if isinstance(source, str) and source.startswith(builtin.PREFIX):
        return game_from(builtin.document(source), options)
    with at(os.fspath(source)):
        reader = READERS.get(Path(source).suffix.lower())
        if reader is None:
            raise InputError(
                f"a game is a file whose name ends in {', '.join(READERS)}, or a name from `verify examples`"
            )
        text = read_text(source)
        if not text.strip():
            raise InputError("the file is empty")
        return game_from(reader(text), options)
