"""A game as a certificate spells it, and the model that it stands for."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from typing import NotRequired, TypedDict

from verify.base.errors import InputError, LimitError, at, brief
from verify.exact.balls import to_fmpq
from verify.exact.expressions import Apply, Tree, parse, symbols_in
from verify.exact.linear import Vector
from verify.exact.quantities import Exact, Reader
from verify.exact.rationals import match_fraction
from verify.exact.values import as_text, read_value
from verify.kernel.certificate import listed, strings
from verify.kernel.dynamics.limits import Shown, flat, nested
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.program import RECORDING, record
from verify.kernel.dynamics.scalars import Numbers, S

MAX_GROUP, MAX_COUNTS = 500, 50_000


class GameJson(TypedDict):
    """As in a game file. It has one of `matrix`, `payoffs`, `group` and `fitness`."""

    title: str
    actions: Shown[str]
    assume: list[str]
    matrix: NotRequired[list[list[str]]]
    payoffs: NotRequired[list[list[object]]]
    group: NotRequired[int]
    payoff: NotRequired[list[str] | list[list[str]]]
    fitness: NotRequired[list[str]]


def constants_in(tree: Tree) -> list[Tree]:
    """Its largest parts without symbols."""
    if not symbols_in(tree):
        return [tree]
    return [own for arg in tree.args for own in constants_in(arg)] if isinstance(tree, Apply) else []


def numbers_in(text: str, variables: Sequence[str]) -> list[Tree]:
    """The numbers in an expression that may have only these symbols."""
    if stray := symbols_in(tree := parse(text)) - set(variables):
        name = brief(min(stray))
        raise InputError(f"{name} is none of {brief(', '.join(variables))}; give it a value with --set {name}=...")
    return list(constants_in(tree))


def entries(table: object, sizes: Sequence[int]) -> list[str]:
    """One player's payoffs, with the last player's action varying fastest."""
    level = [table]
    for size in sizes:
        level = [item for row in level for item in listed(row, "a row of a table of payoffs", size)]
    return strings(level, "a table of payoffs")


class Payoffs:
    """`rows` holds the texts: of a matrix, of each player's table, or of each action against a group's `counts`."""

    def __init__(self, game: GameJson) -> None:
        self.game, self.sizes = game, list(map(len, nested(game["actions"])))
        self.shares = [f"x{k + 1}" for k in range(sum(self.sizes))]
        self.rows = game.get("matrix", [])
        if "payoffs" in game:
            self.rows = [entries(table, self.sizes) for table in game["payoffs"]]
        if "group" in game:
            self.counts, self.rows = self._group()

    def _group(self) -> tuple[list[tuple[int, ...]], list[list[str]]]:
        from verify.games.counts import CountedPayoffs, compositions, count_compositions

        size, names = self.game["group"], flat(self.game["actions"])
        payoff = [own if isinstance(own, str) else list(map(read_value, own)) for own in self.game["payoff"]]
        group = CountedPayoffs(names, size, payoff)
        if size > MAX_GROUP or count_compositions(size - 1, len(names)) > MAX_COUNTS:
            raise LimitError(
                f"a group of {size} with {len(names)} actions is too large: the limits are {MAX_GROUP} members, and"
                f" {MAX_COUNTS:,} ways to share the others out among the actions"
            )
        counts = list(compositions(size - 1, len(names)))
        return counts, [list(map(as_text, row)) for row in zip(*map(group.earns, counts), strict=True)]

    def numbers(self) -> list[Tree]:
        """Those that are not plain fractions."""
        with at("fitness"):
            inner = [tree for text in self.game.get("fitness", ()) for tree in numbers_in(text, self.shares)]
        texts = dict.fromkeys(text for row in self.rows for text in row)
        return [*(parse(text) for text in texts if match_fraction(text) is None), *inner]

    def at(self, shares: Sequence[S], numbers: Numbers[S], exact: Callable[[Tree], Exact]) -> list[S]:
        """Every action's payoff, in any kind of number, unless the game is a matrix."""
        from verify.kernel.dynamics.expectations import group_payoffs, player_payoffs
        from verify.kernel.dynamics.expressions import evaluated

        values = dict(zip(self.shares, shares, strict=True))
        read = cache(lambda text: evaluated(parse(text), values, numbers, exact))
        if "fitness" in self.game:
            return list(map(read, self.game["fitness"]))
        if "payoffs" in self.game:
            left, tables = iter(shares), [list(map(read, row)) for row in self.rows]
            return player_payoffs([list(islice(left, size)) for size in self.sizes], tables)
        number = cache(lambda text: exact(parse(text)) if (own := match_fraction(text)) is None else to_fmpq(own))
        return group_payoffs(
            shares, [dict(zip(self.counts, map(number, row), strict=True)) for row in self.rows], numbers
        )

    def model(self, reader: Reader, speeds: Vector | None) -> Model:
        if "matrix" in self.game:
            return Model.linear([list(map(reader.read, row)) for row in self.rows], self.sizes, speeds)
        return Model(self.sizes, record(len(self.shares), lambda x: self.at(x, RECORDING, reader.value)), speeds)
