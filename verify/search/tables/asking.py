"""From the arguments of `verify table` to a grid, whose problem is plain JSON."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import nullcontext, suppress
from numbers import Integral, Real
from typing import Any

from verify.base.errors import InputError, at, brief
from verify.exact.expressions import split_at_commas
from verify.exact.settings import read_settings
from verify.exact.values import as_text
from verify.games.arrays import rows_of
from verify.games.options import assumptions_in
from verify.games.readers import load, read_document
from verify.games.readers.documents import from_document
from verify.kernel.rules.catalogue import ALL, RULES, find_rule
from verify.kernel.rules.kind import Kind
from verify.kernel.sheets.grid import GAME_OPTIONS, MAX_CELLS, OPTIONS, Grid


def _texts(value: Any) -> Any:
    """A text, or a list of them."""
    items = None if isinstance(value, str) else rows_of(value)
    return None if value is None else as_text(value) if items is None else list(map(_texts, items))


def _option(name: str, value: Any) -> Any:
    with at(f"--{name}"):
        if name == "assume":
            return assumptions_in(value)
        if name in ("costs", "resistances", "explain", "limit", "radius"):
            return bool(value)
        if name in ("round", "samples", "seed", "digits", "seconds") and isinstance(value, Real):
            return value if isinstance(value, bool) else int(value) if isinstance(value, Integral) else float(value)
        return _texts(value)


def _values(given: Any) -> list[Any]:
    if isinstance(given, str):
        return [value.strip() for value in split_at_commas(given)]
    if not isinstance(given, Iterable):
        raise InputError(f"expected a list of values but found {brief(repr(given))}")
    return [value for value, _ in zip(given, range(MAX_CELLS + 1), strict=False)]


def _is_all(rule: Any) -> bool:
    return isinstance(rule, str) and rule.strip().lower() == ALL


def _is_json(game: Any) -> bool:
    with suppress(TypeError, ValueError, RecursionError):
        return isinstance(game, dict) and bool(json.loads(json.dumps(game)) == game)
    return False


def _source(game: Any, digits: Any) -> tuple[dict[str, Any], Any]:
    """The game as a document, and as cells load it. A file's entries stay as written, for the guard against noise."""
    is_file = isinstance(game, str | os.PathLike)
    if not (is_file or _is_json(game)):
        document = (loaded := load(game, round=digits)).to_json()
        return document, loaded if getattr(loaded, "noise", 0) else document
    document = read_document(game) if is_file else game
    with at(os.fspath(game)) if is_file else nullcontext():
        fields = {key.strip().lower(): own for key, own in document.items()} if isinstance(document, dict) else {}
        if not fields.keys() & {"payoffs", "matrix", "transitions"} or len(fields) < len(document):
            from_document(document, {})  # which says what is wrong
        fields.pop("description", None)
        plain: dict[str, Any] = json.loads(json.dumps(fields, default=as_text))
        return plain, plain


def read_grid(
    command: str, game: Any, vary: Any, parameters: Mapping[str, Any], given: Mapping[str, Any]
) -> tuple[Grid, Any, dict[str, Any]]:
    """The grid, the game as its cells load it, and each rule as it was given. An option that is None is not given."""
    if not isinstance(vary, Mapping | None):
        raise InputError(f'vary takes a dict such as {{"N": [10, 100]}}, not {brief(repr(vary))}')
    axes, given = dict(vary or {}), {name: value for name, value in given.items() if value is not None}
    document, source = _source(game, given.get("round"))
    if _is_all(given.get("rule")) and "rule" not in axes:
        axes["rule"] = [given.pop("rule")]
    if not axes:
        raise InputError("a table needs something to vary, as in --vary N=10,100")
    kinds: dict[str, Kind] = {}
    rules: dict[str, Any] = {}

    def named(rule: Any) -> str:
        kind = find_rule(rule)
        if rules.setdefault(kind.name, rule) != rule and kind.name not in RULES:
            raise InputError(f"two rules are called {kind.name}; give their classes different names")
        kinds[kind.name] = kind
        return str(kind.name)

    for name, values in axes.items():
        with at(f"--vary {brief(name)}"):
            values = _values(values)
            if name == "rule" and command == "stable":
                values = [named(one) for rule in values for one in (RULES if _is_all(rule) else [rule])]
            axes[name] = values = [as_text(value).strip() for value in values]
            if not values or not all(values):
                raise InputError("a value is missing")
            if len(set(values)) < len(values):
                raise InputError(f"{brief(Counter(values).most_common(1)[0][0])} is listed twice")
    if command == "stable" and ("rule" in given or not ("rule" in axes or "transitions" in document)):
        given["rule"] = named(given.get("rule"))
    defaults = {name: None if name in axes and name == "dynamic" else own for name, own in OPTIONS[command].items()}
    problem = {
        "command": command,
        "game": document,
        "set": dict(read_settings(given.get("set"))),
        "parameters": {name: _texts(value) for name, value in parameters.items() if value is not None},
        "options": {name: _option(name, given.get(name, own)) for name, own in (defaults | GAME_OPTIONS).items()},
        "vary": [{"name": str(name), "values": values} for name, values in axes.items()],
    }
    return Grid(problem, kinds), source, rules
