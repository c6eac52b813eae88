"""JSON and TOML files of games and chains."""

import json
import tomllib
from collections.abc import Iterable, Mapping
from typing import Any

from verify.base.errors import InputError, brief
from verify.games.chain import Chain
from verify.games.game import Game, Options, assumptions_in

KEYS = ("payoffs", "matrix", "actions", "title", "assume", "description")
CHAIN_KEYS = ("states", "transitions", "title", "assume", "description")


def _fields(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    fields = {}
    for key, value in pairs:
        name = str(key).strip().lower()
        if name in fields:
            raise InputError(f"the key {brief(name)!r} appears twice")
        fields[name] = value
    return fields


def read_json(text: str) -> Any:
    try:
        # Numbers stay text, for the exact reader.
        return json.loads(text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_fields)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg})") from None
    except RecursionError:
        raise InputError("the lists are nested too deeply") from None


def read_toml(text: str) -> Any:
    try:
        return tomllib.loads(text, parse_float=lambda number: number.replace("_", ""))
    except ValueError as error:
        raise InputError(f"not valid TOML: {error}") from None
    except RecursionError:
        raise InputError("the lists are nested too deeply") from None


def from_document(document: Any, options: Options) -> Game | Chain:
    fields = _fields(document.items()) if isinstance(document, Mapping) else {}
    if sum(key in fields for key in ("payoffs", "matrix", "transitions")) != 1:
        found = f"; its keys are {brief(', '.join(fields))}" if fields else ""
        raise InputError(f'a game is an object with either "payoffs" or "matrix", and a chain has "transitions"{found}')
    kind, keys = ("chain", CHAIN_KEYS) if "transitions" in fields else ("game", KEYS)
    # A misspelt "assume" or "actions" must not pass unnoticed.
    if unknown := fields.keys() - set(keys):
        raise InputError(f"unknown key {brief(min(unknown))!r}; a {kind} has {', '.join(keys)}")
    options = {**options, "assume": assumptions_in(fields.get("assume")) + assumptions_in(options.get("assume"))}
    if kind == "chain":
        return Chain(fields.get("states"), fields["transitions"], fields.get("title") or "", **options)
    make = Game if "payoffs" in fields else Game.symmetric
    array = fields["payoffs" if "payoffs" in fields else "matrix"]
    return make(array, fields.get("actions"), fields.get("title") or "", **options)
