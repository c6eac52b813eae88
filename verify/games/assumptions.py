"""The assumptions on a game's symbols."""

import re
from collections.abc import Sequence

from verify.base.errors import InputError, at, brief
from verify.exact.expressions import split_at_commas, symbols_in
from verify.exact.relations import COMPARISONS, differences, symbols_related
from verify.exact.settings import Settings
from verify.exact.values import as_text, from_tree, sign


def _relation_text(relation: object) -> str:
    if hasattr(relation, "rel_op") and hasattr(relation, "args"):
        return f" {relation.rel_op} ".join(map(as_text, relation.args))
    if not isinstance(relation, str):
        raise InputError(f'assumptions are texts such as "a > d", not {brief(repr(relation))}')
    return relation


def assumptions_in(assume: object) -> list[str]:
    """They are texts or sympy relations. A text may list several, with commas or `and` between them."""
    given: Sequence[object] = assume if isinstance(assume, list | tuple) else [] if assume is None else [assume]
    texts = list(map(_relation_text, given))
    parts = [split_at_commas(re.sub(r"\band\b", ",", text)) for text in texts]
    return [one for text, own in zip(texts, parts, strict=True) for one in (map(str.strip, own) if own[1:] else [text])]


def is_false(relations: str) -> bool:
    """Whether a chain of comparisons has a link that is free of symbols and fails."""
    return any(
        not symbols_in(difference) and not COMPARISONS[comparison](sign(from_tree(difference)), 0)
        for difference, comparison in differences([relations])
    )


def open_assumptions(assume: object, settings: Settings) -> tuple[str, ...]:
    """The assumptions that still have a free symbol. Values that break one are refused."""
    remaining = []
    for text in assumptions_in(assume):
        with at(f"the assumption {brief(text)!r}"):
            known = settings.apply(text)
            if is_false(known):
                raise InputError(f"{brief(known)} is false")
        if symbols_related(known):
            remaining.append(known)
    return tuple(remaining)
