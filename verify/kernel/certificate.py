"""A certificate's envelope, and strict readers for its parts. docs/reference/certificates.md specifies them."""

import json
from collections.abc import Collection, Sequence
from hashlib import sha256
from typing import NamedTuple, TypeVar

from verify.base.errors import Rejected, brief, require
from verify.exact.rationals import match_fraction
from verify.exact.values import read_exact

MANIFEST = "table.json"
IN_A_TABLE = "it belongs to a table; check the folder that holds it"

Kind = TypeVar("Kind", str, int, bool)
_KINDS = {str: "a text", int: "a whole number", bool: "true or false"}


class Certificate(NamedTuple):
    """The envelope that all formats share. Its three parts are not yet checked in any way."""

    name: str
    version: int
    problem: object
    claim: object
    witness: object


def opened(document: object) -> Certificate:
    kind = document.get("format") if isinstance(document, dict) else None
    require(not (isinstance(kind, dict) and kind.get("name") == "eqverify/table"), IN_A_TABLE)
    kind, *parts = fields(document, "the certificate", "format", "problem", "claim", "witness")
    name, version = fields(kind, "format", "name", "version")
    return Certificate(typed(name, str, "format.name"), typed(version, int, "format.version"), *parts)


def digest(problem: object) -> str:
    """Stands for a JSON value that is too long to print. The order of an object's keys does not matter."""
    return sha256(json.dumps(problem, sort_keys=True).encode()).hexdigest()[:32]


def _unambiguous(pairs: list[tuple[str, object]]) -> dict[str, object]:
    result = dict(pairs)
    require(len(result) == len(pairs), "an object has the same key twice")
    return result


def parse_json(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_unambiguous)
    except (ValueError, RecursionError) as error:
        raise Rejected(f"the file is not valid JSON: {error}") from None


def mapping(item: object, place: str) -> dict[str, object]:
    if not isinstance(item, dict):
        raise Rejected(f"{place} must be an object")
    return item


def fields(item: object, place: str, /, *names: str, **defaults: object) -> list[object]:
    """The values of an object that has these keys and no others. Those with defaults may be absent, and come last."""
    given = defaults | mapping(item, place)
    for name in [*names, *given] if given.keys() != {*names, *defaults} else ():
        require(name in given, f"{place} lacks the key {name}")
        require(name in names or name in defaults, f"{place} has the unknown key {brief(name)}")
    return [given[name] for name in (*names, *defaults)]


def listed(items: object, place: str, length: int | None = None) -> list[object]:
    if not isinstance(items, list) or length not in (None, len(items)):
        raise Rejected(f"{place} must be a list" + ("" if length is None else f" of {length} items"))
    return items


def typed(item: object, kind: type[Kind], place: str) -> Kind:
    """A text, a whole number, or true or false, none of which may stand for another."""
    if type(item) is not kind:
        raise Rejected(f"{place} must be {_KINDS[kind]}, not {brief(repr(item))}")
    return item


def strings(items: object, place: str, length: int | None = None) -> list[str]:
    texts = [item for item in listed(items, place, length) if type(item) is str]
    require(texts == items, f"{place} must hold texts")
    return texts


def flat(array: object, shape: Sequence[int], place: str) -> list[str]:
    level = [array]
    for length in shape:
        level = [item for row in level for item in listed(row, f"each row of {place}", length)]
    return strings(level, place)


def numbers(items: object, place: str, low: int, high: int, length: int | None = None) -> list[int]:
    """A list of integers from `low` up to, but without, `high`."""
    whole = [item for item in listed(items, place, length) if type(item) is int and low <= item < high]
    require(whole == items, f"{place} must hold integers from {low} to {high - 1}")
    return whole


def _is_same_value(stated: object, expected: object) -> bool:
    """Whether two texts, of which one at least is a formula, have one value."""
    if type(stated) is not str or type(expected) is not str or None not in map(match_fraction, (stated, expected)):
        return False
    return bool(read_exact(stated) == read_exact(expected))


def same(stated: object, expected: object, place: str, values: Collection[str] = ()) -> None:
    """Reject at the first difference. Unlike `==`, this tells true from 1.

    Under the keys in `values` a formula may be spelled in any way. A text that `admits` others is a bound.
    """
    if isinstance(expected, dict):
        if (stated := mapping(stated, place)).keys() != expected.keys():
            fields(stated, place, *expected)
        for key, value in expected.items():
            own = stated[key]
            if (type(own) is not str or own != value) and not (key in values and _is_same_value(own, value)):
                same(own, value, f"{place}.{key}", values)
    elif isinstance(expected, Sequence) and not isinstance(expected, str | tuple):
        for index, (item, value) in enumerate(zip(listed(stated, place, len(expected)), expected, strict=True)):
            if type(item) is not int or type(value) is not int or item != value:
                same(item, value, f"{place}[{index}]", values)
    elif (type(stated) is not type(expected) or stated != expected) and not (
        hasattr(expected, "admits") and expected.admits(stated)
    ):
        raise Rejected(f"{place} is {brief(repr(stated))}, but {brief(repr(expected))} follows from the problem")
