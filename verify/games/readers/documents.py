"""JSON files."""

import json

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
