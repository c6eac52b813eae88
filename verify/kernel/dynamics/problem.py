"""From the options of `verify basin` to the `problem` of its certificate."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from verify.base.errors import InputError, at, brief
from verify.exact.relations import split_at_commas
from verify.exact.settings import Settings
from verify.exact.values import as_text, read_value
from verify.games.arrays import rows_of
from verify.games.documents import only_game
from verify.games.game import Game
from verify.games.symmetric import matrix_of
from verify.kernel.dynamics.catalogue import find_dynamic
from verify.kernel.dynamics.question import GameJson, Question

if TYPE_CHECKING:
    from verify.games.chain import Chain


def _start_texts(start: object, settings: Settings) -> list[str] | None:
    if start is None:
        return None
    with at("--from"):
        shares = split_at_commas(start) if isinstance(start, str) else rows_of(start)
        if shares is None:
            raise InputError(f"expected a list of shares but found {brief(repr(start))}")
        return [as_text(read_value(settings.apply(share))) for share in shares]


def pose(
    source: "Game | Chain",
    parameters: Mapping[str, object],
    settings: Settings,
    *,
    dynamic: str = "replicator",
    start: object = None,
    compare: str | None = None,
) -> Question:
    """With `compare`, each of the two dynamics takes those of the parameters that are its own."""
    game = only_game(source)
    matrix, shares = matrix_of(game, "`basin`"), _start_texts(start, settings)
    spelled = GameJson(title=game.title, actions=list(game.actions[0]), matrix=matrix, assume=list(game.assume))
    own, rival = find_dynamic(dynamic).defaults, {} if compare is None else find_dynamic(compare).defaults
    texts = {}
    for name, value in parameters.items():
        with at(brief(name)):
            texts[name] = as_text(read_value(settings.apply(value)))
    question = Question(spelled, dynamic, {k: text for k, text in texts.items() if k in own or k not in rival}, shares)
    if compare is not None:
        question.rival = Question(spelled, compare, {k: text for k, text in texts.items() if k in rival}, shares)
    settings.refuse_unused()
    return question
