"""JSON and TOML files."""

import json
import tomllib

from verify.base.errors import InputError
from verify.games.documents import lower_keys


def read_json(text: str) -> object:
    try:
        # Numbers stay text, for the exact reader.
        return json.loads(text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=lower_keys)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg})") from None
    except RecursionError:
        raise InputError("the lists are nested too deeply") from None


def read_toml(text: str) -> object:
    try:
        return tomllib.loads(text, parse_float=lambda number: number.replace("_", ""))
    except ValueError as error:
        raise InputError(f"not valid TOML: {error}") from None
    except RecursionError:
        raise InputError("the lists are nested too deeply") from None
