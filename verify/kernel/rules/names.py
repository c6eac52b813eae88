"""The default name of a state in a user's rule. A certificate rests on it, so it is the same in every run."""

import re
from types import FunctionType

_ADDRESS = " at 0x"
# Whole numbers hash alike in every run, so their sets keep the order that stored certificates have.
_ONLY_NUMBERS = re.compile(r"(?:frozenset|[-0-9(){}, ])*")


def spelled(state: object) -> str:
    if isinstance(state, tuple | frozenset):
        parts = list(map(spelled, state))
        return f"({','.join(parts)})" if isinstance(state, tuple) else f"{{{','.join(sorted(parts))}}}"
    return _steady(state, str(state), ())


def _attributes(item: object) -> dict[str, object]:
    held = object.__getstate__(item)  # a pair if it has slots
    parts = held if isinstance(held, tuple) else [held]
    return {name: own for part in parts if isinstance(part, dict) for name, own in part.items()}


def _steady(item: object, text: str, around: tuple[int, ...]) -> str:
    """Its `text` without what differs from run to run: the order within a set, and an object's address."""
    if isinstance(item, str | type) or ("{" not in text and _ADDRESS not in text):
        return text
    if id(item) in around:
        return "..."
    if isinstance(item, FunctionType):
        return item.__name__

    def inner(part: object) -> str:
        return _steady(part, repr(part), (*around, id(item)))

    if isinstance(item, set | frozenset):
        return text if _ONLY_NUMBERS.fullmatch(text) else f"frozenset({{{', '.join(sorted(map(inner, item)))}}})"
    attributes = _attributes(item)
    if text == object.__repr__(item):
        return f"{type(item).__name__}({', '.join(f'{name}={inner(own)}' for name, own in attributes.items())})"
    for part in item if isinstance(item, tuple | list) else attributes.values():
        text = text.replace(repr(part), inner(part))
    return text
