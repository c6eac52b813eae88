"""Telling a game from a chain."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar

from verify.base.errors import InputError
from verify.games.normal_form import NormalForm

if TYPE_CHECKING:
    from verify.games.transitions import Transitions

AnyGame = TypeVar("AnyGame", bound=NormalForm)
CHAINS = ("transitions", "resistances")


def is_chain(fields: Mapping[str, object]) -> bool:
    return any(key in fields for key in CHAINS)


def only_game(loaded: "AnyGame | Transitions") -> AnyGame:
    if not isinstance(loaded, NormalForm):
        raise InputError("this is a Markov chain, which only `verify stable` takes; a game is needed here")
    return loaded
