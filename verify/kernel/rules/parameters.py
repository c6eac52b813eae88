"""A rule's parameters, read by the type of their defaults."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from verify.base.errors import InputError, at, brief
from verify.exact.expressions import parse, symbols_in
from verify.exact.settings import Settings
from verify.exact.values import as_text, read_value

# An int is a count from 1, a Fraction any number or formula, a tuple a choice of words, and a str any text.
Defaults = Mapping[str, int | Fraction | tuple[str, ...] | str]
Parameters = Mapping[str, Any]


def _read(default: object, given: object, settings: Settings) -> int | str:
    if isinstance(default, tuple):
        if (word := str(given).strip().lower()) not in default:
            raise InputError(f"expected {' or '.join(default)}, but found {brief(given)!r}")
        return word
    if isinstance(default, str):
        return as_text(given)
    text = settings.apply(given).strip()
    if isinstance(default, Fraction):
        parse(text)
        return text
    if type(count := read_value(text)) is not Fraction or count.denominator != 1 or not 1 <= count <= 10**18:
        raise InputError(f"expected a whole number from 1, but found {brief(text)}")
    return int(count)


def read_parameters(rule: str, defaults: Defaults, given: Parameters, settings: Settings) -> dict[str, Any]:
    """As answers and certificates hold them."""
    if unknown := given.keys() - defaults.keys():
        raise InputError(f"unknown parameter {brief(min(unknown))}; {rule} takes {', '.join(defaults) or 'none'}")
    result = {}
    for name, default in defaults.items():
        usual = default[0] if isinstance(default, tuple) else default
        with at(name):
            result[name] = _read(default, usual if given.get(name) is None else given[name], settings)
    return result


def symbols_of(defaults: Defaults, parameters: Parameters) -> set[str]:
    texts = (parameters[name] for name, default in defaults.items() if isinstance(default, Fraction))
    return set().union(*(symbols_in(parse(text)) for text in texts))
