"""A game or a chain from the fields of its file, which is what every reader gives."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Annotated, cast

from verify.base.arguments import switch
from verify.base.errors import InputError, brief
from verify.base.options import Option
from verify.exact.settings import read_settings
from verify.exact.values import as_text
from verify.games.arrays import flatten, has_labels
from verify.games.assumptions import assumptions_in, open_assumptions
from verify.games.game import Game, labelled, shape_of
from verify.games.kinds import CHAINS, is_chain
from verify.games.normal_form import NormalForm, nest, spell_shape
from verify.games.options import Options

if TYPE_CHECKING:
    from verify.games.chain import Chain

_SHARED_KEYS = ("title", "assume", "description")
# By the key that holds the body: what it describes, and its other keys.
KINDS = {
    **dict.fromkeys(("payoffs", "cells", "matrix"), ("game", ("actions",))),
    "group": ("group game", ("payoff", "actions")),
    "fitness": ("fitness game", ("actions",)),
    **dict.fromkeys(CHAINS, ("chain", ("states",))),
}


class Reading(Options, total=False):
    """The options of every command that reads a game."""

    zero_sum: Annotated[bool, Option("Single payoffs are the row player's, and the other's are minus them.", kind=bool)]
    common: Annotated[bool, Option("Single payoffs are both players'.", kind=bool)]


def lower_keys(pairs: Iterable[tuple[object, object]]) -> dict[str, object]:
    fields = {}
    for key, value in pairs:
        name = str(key).strip().lower()
        if name in fields:
            raise InputError(f"the key {brief(name)!r} appears twice")
        fields[name] = value
    return fields


def fields_of(document: object) -> dict[str, object]:
    """With its keys in lower case. They must be those of a game, or of a chain."""
    fields = lower_keys(document.items()) if isinstance(document, Mapping) else {}
    bodies = [key for key in KINDS if key in fields]
    if len(bodies) != 1:
        found = f"; its keys are {brief(', '.join(fields))}" if fields else ""
        raise InputError(
            f'a game is an object with "cells", "payoffs", "matrix", "group" or "fitness", and a chain has'
            f' "transitions" or "resistances"{found}'
        )
    kind, own = KINDS[bodies[0]]
    keys = (*bodies, *own, *_SHARED_KEYS)
    # A misspelt "assume" or "actions" must not pass unnoticed.
    if unknown := fields.keys() - set(keys):
        raise InputError(f"unknown key {brief(min(unknown))!r}; a {kind} has {', '.join(keys)}")
    return fields


def split_single(reading: Reading) -> tuple[str | None, Options]:
    """The flag that says whose a table's single payoffs are, if any, and the other options."""
    flags = {f"--{name.replace('_', '-')}": switch(name, reading.get(name)) for name in ("zero_sum", "common")}
    if all(flags.values()):
        raise InputError("--zero-sum and --common contradict each other")
    options = {name: value for name, value in reading.items() if name not in ("zero_sum", "common")}
    return next((flag for flag, is_given in flags.items() if is_given), None), cast(Options, options)


def needs_single_payoffs(flag: str) -> InputError:
    return InputError(f'{flag} is for a table of single payoffs, such as a "matrix"')


def _from_cells(cells: object) -> list[object]:
    *shape, players = shape_of(cells, '"cells"') or (0,)
    if players != len(shape) or not players:
        raise InputError(
            f'"cells" needs one dimension for each player, and then a payoff for each in every cell, but its shape is'
            f" {spell_shape([*shape, players])}"
        )
    entries = flatten(cells, [*shape, players], '"cells"')
    return [nest(entries[player::players], shape) for player in range(players)]


def _negative(entry: object) -> object:
    """A float stays one, for the guard against noise. An unsigned integer of numpy's would wrap round."""
    is_signed = type(entry) is int or (isinstance(entry, Real) and not isinstance(entry, Integral))
    return -cast(Real, entry) if is_signed else f"-({as_text(entry)})"


def _from_single(matrix: object, flag: str) -> list[object]:
    if len(shape := shape_of(matrix, "the matrix")) != 2:
        raise needs_single_payoffs(flag)
    entries = flatten(matrix, shape, "the matrix")
    return [nest(entries, shape), nest(entries if flag == "--common" else list(map(_negative, entries)), shape)]


def from_document(document: object, reading: Reading) -> "Game | Chain":
    fields, (flag, options) = fields_of(document), split_single(reading)
    options["assume"] = assumptions_in(fields.get("assume")) + assumptions_in(options.get("assume"))
    actions, title = fields.get("actions"), cast(str, fields.get("title") or "")
    if flag:
        if "matrix" not in fields:
            raise needs_single_payoffs(flag)
        (matrix,), actions = labelled([fields["matrix"]], actions)
        return Game(_from_single(matrix, flag), actions, title, **options)
    if is_chain(fields):
        from verify.games.chain import Chain

        return Chain(
            fields.get("states"), fields.get("transitions"), title, resistances=fields.get("resistances"), **options
        )
    if "group" in fields:
        return Game.from_group(actions, fields["group"], fields.get("payoff"), title, **options)
    if "fitness" in fields:
        return Game.from_fitness(actions, fields["fitness"], title, **options)
    if "matrix" in fields:
        if len(set((game := Game.symmetric(fields["matrix"], actions, title, **options)).actions)) > 1:
            raise InputError('a "matrix" is a symmetric game, so give one list of actions, or --zero-sum or --common')
        return game
    if has_labels(cells := fields.get("cells")):
        (fields["cells"],), actions = labelled([cells], actions)
    return Game(_from_cells(fields["cells"]) if "cells" in fields else fields["payoffs"], actions, title, **options)


def no_game(reading: Reading) -> Game:
    """One without players, for a user's rule that needs none."""
    if unfit := [
        name for name, value in reading.items() if name not in ("set", "assume") and value not in (None, False)
    ]:
        raise InputError(f"--{unfit[0].replace('_', '-')} is for the payoffs of a game, and none was given")
    game = Game.__new__(Game)
    NormalForm.__init__(game, (), ())
    game.assume = open_assumptions(reading.get("assume"), read_settings(reading.get("set")))
    return game
