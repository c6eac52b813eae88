"""A game or an option as table.json holds it: in texts, and lists of them."""

from collections.abc import Mapping

from verify.exact.values import as_text
from verify.games.arrays import rows_of


def texts(value: object) -> object:
    items = None if isinstance(value, str) else rows_of(value)
    return None if value is None else as_text(value) if items is None else list(map(texts, items))


def in_texts(document: Mapping[str, object]) -> dict[str, object]:
    return {key: texts(own) for key, own in document.items() if own is not None}
