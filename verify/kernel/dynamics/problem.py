"""From the options of `verify basin` to the `problem` of its certificate."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, cast

from verify.base.errors import InputError, at, brief
from verify.exact.expressions import split_at_commas
from verify.exact.settings import Settings
from verify.exact.values import Value, are_equal, as_text, read_value
from verify.games.kinds import only_game
from verify.games.normal_form import NormalForm
from verify.kernel.dynamics.catalogue import find_dynamic
from verify.kernel.dynamics.limits import Shown
from verify.kernel.dynamics.question import GameJson, Question

if TYPE_CHECKING:
    from verify.games.transitions import Transitions


def _listed(given: object, settings: Settings, what: str) -> list[str]:
    items = split_at_commas(given) if isinstance(given, str) else given
    if not isinstance(items, list):
        raise InputError(f"expected a list of {what} but found {brief(repr(given))}")
    return [as_text(read_value(settings.apply(item))) for item in items]


def _start_texts(start: object, settings: Settings) -> Shown[str] | None:
    if start is None:
        return None
    mixes: Sequence[object] = start.split(";") if isinstance(start, str) else [start]
    if isinstance(start, list) and start and all(isinstance(mix, list) for mix in start):
        mixes = start
    with at("--from"):
        texts = [_listed(mix, settings, "shares") for mix in mixes]
    return texts if len(texts) > 1 else texts[0]


def _parameter(name: str, value: object, settings: Settings) -> str:
    with at(brief(name)):
        if name == "speeds":
            return ",".join(_listed(value if isinstance(value, list) else as_text(value), settings, "speeds"))
        return settings.apply(value) if name == "rate" else as_text(read_value(settings.apply(value)))


def _as_group(game: NormalForm) -> list[list[str]] | None:
    """Each action's payoffs by the others' counts, if the players are alike in their payoffs and actions."""
    actions = range(game.shape[0])
    if game.players < 2 or len(set(game.actions)) > 1:
        return None
    rows: list[dict[tuple[int, ...], Value]] = [{} for _ in actions]
    for position, profile in enumerate(game.profiles):
        for own, table in zip(profile, game.tables, strict=True):
            others = tuple(profile.count(action) - (action == own) for action in actions)
            if not are_equal(rows[own].setdefault(others, table[position]), table[position]):
                return None
    return [[as_text(row[others]) for others in sorted(row)] for row in rows]


def spelled(game: NormalForm, populations: int | None = None) -> GameJson:
    """A symmetric game has one population, and any other has one for each player."""
    head = GameJson(title=game.title, actions=list(game.actions[0]), assume=list(game.assume))
    if populations not in (None, 1, game.players):
        raise InputError(
            f"--populations takes 1, or one for each of the {game.players} players, not {brief(populations)}"
        )
    is_one, saved = populations in (None, 1), game.stated()
    if is_one and "payoffs" in saved and game.actions[1:] == game.actions[:1]:
        first, second = cast("list[list[list[str]]]", saved["payoffs"])
        if first == list(map(list, zip(*second, strict=True))):  # the usual case, in which texts alone tell
            return {**head, "matrix": first}
    if is_one and "payoffs" in saved and (rows := _as_group(game)):
        if game.players == 2:
            return {**head, "matrix": [row[::-1] for row in rows]}
        return {**head, "group": game.players, "payoff": rows}
    if populations == 1 and game.players > 1 and "group" not in saved:
        raise InputError("--populations 1 needs a symmetric game, whose players' actions have the same names")
    return cast(GameJson, {**head, **(NormalForm.stated(game) if "group" in saved and not is_one else saved)})


def pose(
    source: "NormalForm | Transitions",
    parameters: Mapping[str, object],
    settings: Settings,
    *,
    dynamic: str = "replicator",
    start: object = None,
    compare: str | None = None,
    populations: int | None = None,
) -> Question:
    """Arrays come as lists. With `compare`, each of the two dynamics takes those of the parameters that are its own."""
    game, shares = spelled(only_game(source), populations), _start_texts(start, settings)
    own, rival = find_dynamic(dynamic).defaults, {} if compare is None else find_dynamic(compare).defaults
    texts = {name: _parameter(name, value, settings) for name, value in parameters.items()}
    question = Question(game, dynamic, {k: text for k, text in texts.items() if k in own or k not in rival}, shares)
    if compare is not None:
        question.rival = Question(
            game, compare, {k: text for k, text in texts.items() if k in (*rival, "speeds")}, shares
        )
    settings.refuse_unused()
    return question
