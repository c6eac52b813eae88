"""How a game or a chain is to be read, and the assumptions on its symbols."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, TypedDict, TypeVar

from verify.base.errors import InputError, at, brief
from verify.base.options import Option
from verify.exact.expressions import symbols_in
from verify.exact.relations import COMPARISONS, differences, split_at_commas, symbols_related
from verify.exact.settings import Settings
from verify.exact.values import as_text, from_tree, sign
from verify.games.normal_form import NormalForm

if TYPE_CHECKING:
    from verify.games.transitions import Transitions

AnyGame = TypeVar("AnyGame", bound=NormalForm)
CHAINS = ("transitions", "resistances")


class Options(TypedDict, total=False):
    """How payoffs are read. They apply in this order."""

    set: Annotated[Mapping[str, object] | None, Option("Give a symbol a value.", "SYMBOL=V", dict)]
    assume: Annotated[str | Sequence[str] | None, Option('Restrict symbols, as in "a > d".', "RELATION", list)]
    round: Annotated[int | None, Option("Round payoffs to this many decimal places first.", "DIGITS", int)]
    costs: Annotated[bool, Option("The numbers are costs: negate them.", kind=bool)]
    rescale: Annotated[str | Sequence[object] | None, Option("Map all payoffs onto this range together.", "LO,HI")]


def is_chain(fields: Mapping[str, object]) -> bool:
    return any(key in fields for key in CHAINS)


def only_game(loaded: "AnyGame | Transitions") -> AnyGame:
    if not isinstance(loaded, NormalForm):
        raise InputError("this is a Markov chain, which only `verify stable` takes; a game is needed here")
    return loaded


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
