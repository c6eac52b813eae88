"""What stands in one place of a table."""

import re
from typing import NamedTuple

TEXT, NUMBER, FORMULA, RANGE = "text", "number", "formula", "range"
MAX_TYPED = 48  # a longer number is set as text
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+|/[0-9]+|\^-?[0-9]+)?")


class Entry(NamedTuple):
    """`low` and `high` bound its value, where that is a known number."""

    text: str = ""
    kind: str = TEXT
    low: str = ""
    high: str = ""


class Column(NamedTuple):
    """`key` says what it holds. Some are `of` a class, a limit or a dynamic."""

    key: str
    of: str = ""


def typed(text: str) -> Entry:
    """A value as the user gave it."""
    return Entry(text, NUMBER if _NUMBER.fullmatch(text) and len(text) <= MAX_TYPED else TEXT)
