"""Interdependence: at every profile, every proper group of players can change the payoff of someone outside it."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress
from operator import ne
from typing import TypedDict

from verify.games.incentives import lines
from verify.games.normal_form import NormalForm


class Isolated(TypedDict):
    profile: list[int]
    players: list[int]


def isolated_group(game: NormalForm, tables: Sequence[Sequence[object]]) -> Isolated | None:
    """A profile and a proper group that can affect no outsider there, numbered from 1; None if there is none.

    Such a group holds everyone whom any part of it can affect. So it is enough to grow a group from each single
    player, instead of trying all 2^n. The witness is the least group around the first player, at the first profile.
    `tables` may be anything that has the ties of the game's payoffs.
    """
    bits, everyone = [1 << player for player in range(game.players)], (1 << game.players) - 1

    def affected(group: int, within: Iterable[Sequence[object]]) -> int:
        """`within` has the players' payoffs at each of some profiles."""
        first = next(outcomes := iter(within))
        for outcome in outcomes:
            group |= sum(compress(bits, map(ne, outcome, first)))
            if group == everyone:
                break
        return group

    # With many players the lines are short, and to cut each from every table would cost more than to list them all.
    listed = list(zip(*tables, strict=True)) if game.players > 3 else []
    alone = [[0] * len(tables[0]) for _ in bits]
    for player, bit in enumerate(bits):
        for line in lines(game.shape, game.strides, player):
            outcomes = listed[line] if listed else zip(*(table[line] for table in tables), strict=True)
            alone[player][line] = [affected(bit, outcomes)] * game.shape[player]
    if all(own.count(everyone) == len(own) for own in alone):
        return None

    def members(group: int) -> list[int]:
        return [player for player, bit in enumerate(bits) if group & bit]

    @cache
    def together(group: int, corner: int) -> int:
        positions = [corner]
        for player in members(group):
            positions = [p + action * game.strides[player] for p in positions for action in range(game.shape[player])]
        return affected(group, ([table[position] for table in tables] for position in positions))

    def grown(group: int, position: int) -> int:
        asked = 0
        while group != everyone:
            if waiting := group & ~asked:
                player = waiting.bit_length() - 1
                asked |= bits[player]
                group |= alone[player][position]
                continue
            corner = position - sum(game.profiles[position][p] * game.strides[p] for p in members(group))
            group = together(group, corner)
            if group == asked:
                break
        return group

    for player in range(game.players):
        # A group is isolated whatever its members play, so the player's first action stands for them all.
        for line in lines(game.shape, game.strides, player):
            if (group := grown(alone[player][line.start], line.start)) != everyone:
                profile = [action + 1 for action in game.profiles[line.start]]
                return {"profile": profile, "players": [member + 1 for member in members(group)]}
    return None
