"""Payoffs that are not all rational. They are read again in each case of the symbols' values."""

from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING, cast

from verify.base.errors import at
from verify.exact.values import Value, in_case
from verify.games.normal_form import NormalForm

if TYPE_CHECKING:
    from verify.games.group import Group


def _one_formula_a_value(table: list[Value]) -> list[Value]:
    """A rational stands for its equals, and otherwise the first of them."""
    distinct = sorted(dict.fromkeys(table), key=lambda value: type(value) is not Fraction)
    first = {value: own for own, equals in groupby(sorted(distinct)) for value in equals}
    return [first[value] for value in table]


def in_current_case(game: NormalForm, merge_ties: bool) -> NormalForm:
    """With `merge_ties`, a player's equal payoffs are one key of a dict."""
    if hasattr(game, "earns") and not merge_ties:
        return cast("Group", game).in_current_case()
    tables = list(map(list, game.tables))
    for player, table in enumerate(tables):
        for position, payoff in enumerate(table):
            if type(payoff) is not Fraction:
                with at(game.place(player, position)):
                    table[position] = in_case(payoff)
    return game.with_tables(map(_one_formula_a_value, tables) if merge_ties else tables)
