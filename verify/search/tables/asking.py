"""From the arguments of `verify table` to a grid, whose problem is plain JSON."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import nullcontext, suppress
from numbers import Integral, Real
from typing import TYPE_CHECKING, NamedTuple, cast

from verify.base.arguments import switch
from verify.base.errors import InputError, at, brief
from verify.base.options import Option
from verify.base.remarks import without_remarks
from verify.exact.expressions import split_at_commas
from verify.exact.settings import Settings, read_settings
from verify.exact.values import as_text
from verify.games.aggregates import by_population
from verify.games.arrays import has_labels, in_order, is_frame, rows_of
from verify.games.assumptions import assumptions_in
from verify.games.documents import Reading, fields_of, from_document, no_game
from verify.games.game import Game
from verify.games.kinds import is_chain
from verify.games.options import Options
from verify.games.readers import load, read_document
from verify.kernel.rules.catalogue import ALL, COMPARED, RULES
from verify.kernel.rules.kind import Kind
from verify.kernel.sheets.command import Command, Json
from verify.kernel.sheets.grid import MAX_CELLS, Axis, Grid, TableProblem
from verify.kernel.theory.posing import find_rule

if TYPE_CHECKING:
    from verify.games.chain import Chain

_NUMBER = r"[-+−]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_RANGE = re.compile(rf"({_NUMBER})\s*[-−–—]\s*({_NUMBER})")

_SPACED = re.compile(rf"{_NUMBER}(?:/[0-9]+)?(?: +(?=[-+−]){_NUMBER}(?:/[0-9]+)?)+")


class _AskedGrid(Grid):
    """It reads the game as its cells do, with the guards and the messages that users need."""

    def source(self, settings: Settings) -> "Game | Chain":
        reading = cast(Reading, {**self.reading, "set": settings})
        return from_document(self.document, reading) if self.document else no_game(reading)

    def advice(self) -> str:
        names = sorted(key for key in self.parameter_names if "." not in key)
        with suppress(InputError):
            names[:0] = sorted(self.source(Settings()).symbols - self.problem["set"].keys())
        names += self.command.axes[1:] if self.is_chain else self.command.axes
        return f" Besides a symbol in --with, these can vary here: {brief(', '.join(names), 300)}"


class Asked(NamedTuple):
    """`source` is the game as its cells load it, and `options` are those that only say how a cell is answered.

    `own_rules` has the user's rules by name, as they were given.
    """

    grid: Grid
    source: object
    options: dict[str, object]
    own_rules: dict[str, object]

    @property
    def doubts(self) -> str:
        """All by which the guard against noise may tell two sources with the same payoffs apart."""
        if isinstance(self.source, Game):
            return repr([self.source.noise, self.source.unrounded and self.source.unrounded.to_json()])
        return repr(self.source) if isinstance(self.source, dict) else ""


def _texts(value: object) -> object:
    """A text, or lists of them."""
    items = None if isinstance(value, str) else rows_of(value)
    return None if value is None else as_text(value) if items is None else list(map(_texts, items))


def in_texts(given: Json) -> dict[str, object]:
    return {key: _texts(own) for key, own in given.items() if own is not None}


def _plain(name: str, value: object, option: Option) -> object:
    """As JSON. What does not fit the option is left for the command to refuse."""
    with at(option.flag or f"--{name.replace('_', '-')}"):
        if name == "assume":
            return assumptions_in(value)
        if option.kind is bool:
            return switch(name, value)
        if option.kind in (int, float) and isinstance(value, Real):
            return value if isinstance(value, bool) else int(value) if isinstance(value, Integral) else float(value)
        return [value] if option.kind is list and isinstance(value, str) else _texts(value)


def _listed(given: object) -> list[object]:
    if isinstance(given, str):
        values = split_at_commas(given)
        if len(values) > len(split_at_commas(given.replace(";", " "))) > 1:
            raise InputError(
                "commas and semicolons both separate values, so use only one of them. Write decimals with a point, and"
                " vary an item of a list through a symbol, as in --with speeds=1,k --vary k=1,3"
            )
        return list(values)
    if hasattr(given, "shape") and not is_frame(given):
        return _listed(rows_of(given) if given.shape else str(given))
    if not isinstance(given, Iterable) or isinstance(given, Mapping) or is_frame(given):  # those would give their keys
        raise InputError(f"expected a list of values but found {brief(repr(given))}")
    return [value for value, _ in zip(given, range(MAX_CELLS + 1), strict=False)]


def _refuse_range(name: str, value: str) -> None:
    if found := _RANGE.fullmatch(value):
        low, high = (end.replace("−", "-") for end in found.groups())
        values = [low, "...", high]
        with suppress(ValueError):
            if 0 < int(high) - int(low) < 10:
                values = list(map(str, range(int(low), int(high) + 1)))
        raise InputError(
            f"{brief(value)} looks like a range, but would be read as a subtraction. List every value, as in"
            f" {brief(name)}={brief(','.join(values), 100)}; for the difference, write ({brief(value)})"
        )
    if _SPACED.fullmatch(value):
        raise InputError(f"{brief(value)} would be read as one sum; put commas between the values")


def _axis(name: str, given: Iterable[object]) -> Axis:
    values = [as_text(value).strip() for value in given]
    if not values or not all(values):
        raise InputError("a value is missing")
    if any(re.fullmatch("0[0-9]+", value) for value in values[1:]) and not re.fullmatch("0[0-9]+", values[0]):
        raise InputError("commas separate the values, so 1,000 or 0,05 would be two of them; write 1000 or 0.05")
    if len(set(values)) < len(values):
        raise InputError(f"{brief(Counter(values).most_common(1)[0][0])} is listed twice")
    for value in values:
        _refuse_range(name, value)
    return Axis(name=name, values=values)


def _whole(key: str, value: object) -> object:
    """A graph itself in place of its file, so that a table is checked without that."""
    if key not in ("graph", "network.graph") or value is None:
        return value
    if isinstance(value, str) and "." not in value and not os.path.isfile(value):
        return value
    from verify.games.graph_text import graph_text

    return graph_text(value, read_settings(None))


def _is_all(rule: object) -> bool:
    return isinstance(rule, str) and rule.strip().lower() == ALL


def _is_json(game: object) -> bool:
    with suppress(TypeError, ValueError, RecursionError):
        return isinstance(game, dict) and bool(json.loads(json.dumps(game)) == game)
    return False


def _source(game: object, given: dict[str, object], varied: Iterable[str]) -> tuple[Json, object]:
    """The game as table.json holds it, and as cells load it. Entries stay as written, for the guard against noise."""
    if game is None:
        return {}, None
    # Options such as zero_sum say what the entries are, and not what is done to the payoffs.
    layout = {name: given[name] for name in Reading.__annotations__.keys() - Options.__annotations__ if name in given}
    if isinstance(game, str | os.PathLike):
        document, place = read_document(game, cast(Reading, given), varied), at(os.fspath(game))
    elif _is_json(game):
        document, place = game, nullcontext()  # type: ignore[assignment]
    else:
        with without_remarks():  # it is made once the symbols have values
            loaded = load(game, **cast(Reading, {**layout, "round": given.get("round")}))
        for name in layout:
            del given[name]
        return loaded.to_json(), loaded
    with place:
        fields = {key: own for key, own in fields_of(document).items() if key != "description"}
        return in_texts(fields), fields


def _command(name: str, kinds: Mapping[str, Kind]) -> Command:
    """Only one is loaded, since `basin` needs python-flint."""
    if name == "stable":
        from verify.kernel.sheets.stable import Stable

        return Stable(kinds)
    from verify.kernel.sheets.basin import Basin

    return Basin()


def read_question(
    name: str, game: object, vary: object, parameters: Json, keywords: Json, declared: Mapping[str, Option]
) -> Asked:
    """`keywords` are options of the command called `name`, and each is `declared`. One that is None is not given."""
    if not isinstance(vary, Mapping | None):
        raise InputError(f'vary takes a dict such as {{"N": [10, 100]}}, not {brief(repr(vary))}')
    varied, given = dict(vary or {}), {key: value for key, value in keywords.items() if value is not None}
    (document, source), axes = _source(game, given, map(str, varied)), []
    if has_labels(start := given.get("start")):
        given["start"] = in_order(start, by_population(document.get("actions")))
    kinds: dict[str, Kind] = {}
    own_rules: dict[str, object] = {}

    def named(rule: object) -> str:
        kind = find_rule(rule)
        if kind.name not in RULES and own_rules.setdefault(kind.name, rule) != rule:
            raise InputError(f"two rules are called {kind.name}; give their classes different names")
        kinds[kind.name] = kind
        return kind.name

    if _is_all(given.get("rule")) and "rule" not in varied:
        varied["rule"] = [given.pop("rule")]
    if name == "stable":
        parameters = {key: _whole(key, own) for key, own in parameters.items()}
    if len(set(map(str, varied))) < len(varied):
        raise InputError(f"{brief(Counter(map(str, varied)).most_common(1)[0][0])} is varied twice")
    if not varied:
        raise InputError("a table needs something to vary, as in --vary N=10,100")
    for key, own in varied.items():
        with at(f"--vary {brief(key)}"):
            values = _listed(own)
            if key == "rule" and name == "stable":
                listed = (rule.strip() if isinstance(rule, str) else rule for rule in values)
                values = [named(one) for rule in listed for one in (COMPARED if _is_all(rule) else [rule])]
            axes.append(_axis(str(key), [_whole(str(key), value) for value in values]))
    if name == "stable" and ("rule" in given or not ("rule" in varied or is_chain(document))):
        given["rule"] = named(given.get("rule"))
    command, settings = _command(name, kinds), dict(read_settings(given.pop("set", None)))
    plain = {key: _plain(key, given[key], option) for key, option in declared.items() if key in given}
    options = {key: own for key, own in plain.items() if own != [] and (own is not False or declared[key].default)}
    recorded = [key for key in options if key in command.defaults or key in Reading.__annotations__]
    problem = TableProblem(
        command=name,
        game=document,
        set=settings,
        parameters=in_texts(parameters),
        options={key: options.pop(key) for key in recorded},
        vary=axes,
    )
    return Asked(_AskedGrid(problem, command), source, options, own_rules)
