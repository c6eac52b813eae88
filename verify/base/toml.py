"""TOML, for games and for claims."""

from verify.base.errors import InputError


def read_toml(text: str) -> object:
    import tomllib  # most commands read none

    try:
        return tomllib.loads(text, parse_float=lambda number: number.replace("_", ""))
    except ValueError as error:
        raise InputError(f"not valid TOML: {error}") from None
    except RecursionError:
        raise InputError("the lists are nested too deeply") from None
