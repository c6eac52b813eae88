"""Answers have the keys that their types declare."""

from typing import get_args, get_type_hints, is_typeddict

import pytest

import verify
from verify.kernel.theory.answer import Answer

CHAIN = {"transitions": [["a", "b", "eps^2"], ["b", "a", "eps"]]}


def objects(item, kind):
    """Each object of an answer, with its type."""
    if isinstance(item, list):
        for own in item:
            yield from objects(own, kind)
    elif isinstance(item, dict) and is_typeddict(kind):
        yield item, kind
        hints = get_type_hints(kind)
        for key, own in item.items():
            yield from objects(own, hints[key])
    elif isinstance(item, dict):
        for option in get_args(kind):
            yield from objects(item, option)


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("example:stag-hunt", {"explain": True, "resistances": True, "F": "1/(5 + u)"}),
        ("example:pradelski-young-2", {}),
        (CHAIN, {"explain": True, "radius": True, "limit": True, "epsilon": "1/10", "mass": "1/2"}),
        ({"transitions": [["a", "b", "eps^p"], ["b", "a", "eps"]]}, {"assume": "p > 0"}),
    ],
)
def test_every_key_is_declared_and_no_required_key_is_missing(source, options):
    found = list(objects(verify.stable(source, **options).certificate["claim"], Answer))
    assert len(found) > 3
    for item, kind in found:
        assert kind.__required_keys__ <= item.keys() <= kind.__annotations__.keys(), kind
