"""The name of the certificate format, and strict readers for its parts. docs/certificates.md is the specification."""

import json
from collections.abc import Collection, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from verify.base.errors import Rejected, brief, require
from verify.exact.rationals import match_fraction
from verify.exact.values import read_exact

STABILITY = {"name": "eqverify/stable", "version": 1}
COMPARISON = {"name": "eqverify/comparison", "version": 1}
BASIN = {"name": "eqverify/basin", "version": 1}
PROOF = {"name": "eqverify/prove", "version": 1}
TABLE = {"name": "eqverify/table", "version": 1}
MANIFEST = "table.json"
IN_A_TABLE = "it belongs to a table; check the folder that holds it"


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
    if type(name) is not str or type(version) is not int:
        raise Rejected("format needs a name and a whole version")
    return Certificate(name, version, *parts)


def digest(problem: object) -> str:
    """Stands for a JSON value that is too long to print. The order of an object's keys does not matter."""
    return sha256(json.dumps(problem, sort_keys=True).encode()).hexdigest()[:32]


def _unambiguous(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    require(len(result) == len(pairs), "an object has the same key twice")
    return result


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_unambiguous)
    except (ValueError, RecursionError) as error:
        raise Rejected(f"the file is not valid JSON: {error}") from None


def fields(item: Any, place: str, *names: str) -> list[Any]:
    """The values of an object that has exactly these keys."""
    require(isinstance(item, dict), f"{place} must be an object")
    for name in [*names, *item]:
        require(name in item, f"{place} lacks the key {name}")
        require(name in names, f"{place} has the unknown key {brief(name)}")
    return [item[name] for name in names]


def listed(items: Any, place: str, length: int | None = None) -> list[Any]:
    if not isinstance(items, list) or length not in (None, len(items)):
        raise Rejected(f"{place} must be a list" + ("" if length is None else f" of {length} items"))
    return items


def strings(items: Any, place: str, length: int | None = None) -> list[str]:
    require(all(type(item) is str for item in listed(items, place, length)), f"{place} must hold texts")
    return list(items)


def numbers(items: Any, place: str, low: int, high: int, length: int | None = None) -> list[int]:
    """A list of integers from `low` up to, but without, `high`."""
    if not all(type(item) is int and low <= item < high for item in listed(items, place, length)):
        raise Rejected(f"{place} must hold integers from {low} to {high - 1}")
    return list(items)


def ends(pointers: Sequence[int], place: str) -> list[int]:
    """For each item, the last item met by following `pointers` until -1. A cycle is rejected."""
    unknown, visiting = -1, -2
    result = [item if pointer < 0 else unknown for item, pointer in enumerate(pointers)]
    for item in range(len(pointers)):
        path = []
        while result[item] == unknown:
            result[item] = visiting
            path.append(item)
            item = pointers[item]
        if result[item] == visiting:
            raise Rejected(f"following {place} leads round a cycle")
        for earlier in path:
            result[earlier] = result[item]
    return result


def _is_same_value(stated: Any, expected: Any) -> bool:
    """Whether two texts, of which one at least is a formula, have one value."""
    if type(stated) is not str or type(expected) is not str or None not in map(match_fraction, (stated, expected)):
        return False
    return bool(read_exact(stated) == read_exact(expected))


def same(stated: Any, expected: Any, place: str, values: Collection[str] = ()) -> None:
    """Reject at the first difference. Unlike `==`, this tells true from 1.

    Under the keys in `values` a formula may be spelled in any way. A text that `admits` others is a bound.
    """
    if isinstance(expected, dict):
        if type(stated) is not dict or stated.keys() != expected.keys():
            fields(stated, place, *expected)
        for key, value in expected.items():
            own = stated[key]
            if (type(own) is not str or own != value) and not (key in values and _is_same_value(own, value)):
                same(own, value, f"{place}.{key}", values)
    elif isinstance(expected, list):
        for index, (item, value) in enumerate(zip(listed(stated, place, len(expected)), expected, strict=True)):
            if type(item) is not int or type(value) is not int or item != value:
                same(item, value, f"{place}[{index}]", values)
    elif (type(stated) is not type(expected) or stated != expected) and not (
        hasattr(expected, "admits") and expected.admits(stated)
    ):
        raise Rejected(f"{place} is {brief(repr(stated))}, but {brief(repr(expected))} follows from the problem")
