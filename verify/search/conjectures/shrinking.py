"""From a game that fails to a plain one that fails: fewer players and actions, then small whole payoffs."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, combinations
from math import floor, lcm
from typing import cast

from verify.exact.rationals import Rational
from verify.games.game import Game
from verify.search.conjectures.drafts import game_of, layout
from verify.search.conjectures.family import Family, Shape

Tables = tuple[tuple[Rational, ...], ...]
Candidate = tuple[Shape, Tables]

# Counts and not a time, so that a seed always gives the same game: of games tried, and of payoffs written.
MAX_TRIALS, MAX_WRITTEN = 3_000, 3_000_000


def _complexity(candidate: Candidate) -> tuple[object, ...]:
    values = list(chain(*candidate[1]))
    sizes = [abs(value.numerator) for value in values]
    return (
        len(values),
        lcm(*(v.denominator for v in values)),
        min(values) < 0,
        max(sizes),
        sum(sizes),
        candidate[0],
        sizes,
    )


def _tables(game: Game) -> Tables:
    """The games of a search are all rational."""
    return cast(Tables, game.tables)


def _restricted(game: Game, kept: Sequence[Sequence[int]], players: Sequence[int]) -> Candidate:
    """The game among `players`, in that order, with each player's `kept` actions."""
    positions = [sum(kept[p][0] * game.strides[p] for p in range(game.players) if p not in players)]
    for player in players:
        positions = [k + action * game.strides[player] for k in positions for action in kept[player]]
    return tuple(len(kept[p]) for p in players), tuple(tuple(_tables(game)[p][k] for k in positions) for p in players)


def _rearranged(game: Game, symmetric: bool) -> Iterator[Candidate]:
    """Without a player or an action, or with two of them exchanged."""
    players, actions = range(game.players), [list(range(count)) for count in game.shape]
    for player, own in enumerate(actions):
        for action in own if game.players > 1 else ():
            yield _restricted(
                game, [[action] if p == player else actions[p] for p in players], [p for p in players if p != player]
            )
        fewer = [own[:k] + own[k + 1 :] for k in own if len(own) > 1]
        swapped = [[{a: b, b: a}.get(k, k) for k in own] for a, b in combinations(own, 2)]
        for changed in fewer + swapped:
            kept = [changed if symmetric or p == player else actions[p] for p in players]
            yield _restricted(game, kept, players)
            yield _restricted(game, kept, players[::-1])


def _towards(goal: Rational, value: Rational) -> Iterator[Rational]:
    """Values between the two, those near the goal first."""
    gap, direction = floor(abs(Fraction(value - goal))), 1 if value > goal else -1
    steps = [
        *range(min(gap, 5)),
        *(gap >> (1 << k) for k in reversed(range(gap.bit_length().bit_length()))),
        gap - gap // 8,
        gap - 1,
        gap,
    ]
    return (goal + direction * step for step in dict.fromkeys(steps) if step >= 0)


def _rescalings(values: Sequence[Rational]) -> Iterator[dict[Rational, Rational]]:
    """Maps that keep the values' order, though they may make ties."""
    levels = sorted(set(values))
    low, span, unit = levels[0], levels[-1] - levels[0], lcm(*(level.denominator for level in levels))
    yield dict.fromkeys(levels, 0)
    yield {level: rank for rank, level in enumerate(levels)}
    for top in (1, 2, 3, 4, 6, 9, 20, 100, floor(span / 2), floor(span * unit)) if span else ():
        yield {level: round(Fraction(level - low) * top / span) for level in levels}
    for coarse in (1, 2, 10, 1000) if unit > 1 else ():
        yield {level: Fraction(level).limit_denominator(coarse) for level in levels}
    for rank, level in enumerate(levels):
        for nearer in _towards(levels[rank - 1] if rank else 0, level):
            yield {other: other + nearer - level for other in levels[rank:]}
            yield {level: nearer}


def _lowered(game: Game, symmetric: bool) -> Iterator[Candidate]:
    cells = layout(game.shape, symmetric)[1]
    values: dict[int, Rational] = dict(zip(chain(*cells), chain(*_tables(game)), strict=True))

    def changed(new: dict[int, Rational]) -> Candidate:
        return game.shape, tuple(tuple(new.get(cell, values[cell]) for cell in own) for own in cells)

    for group in [list(values), *([] if symmetric else cells)]:
        for image in _rescalings([values[cell] for cell in group]):
            yield changed({cell: image.get(values[cell], values[cell]) for cell in group})
    for parts in (2, 4, 16, 64):
        for part in range(parts) if parts < len(values) else ():
            yield changed(dict.fromkeys(range(part * len(values) // parts, (part + 1) * len(values) // parts), 0))
    for cell, value in values.items():
        yield from (changed({cell: nearer}) for nearer in _towards(0, value))
    for a, b in combinations(values, 2):
        yield changed({a: values[a] - 1, b: values[b] - 1})
        yield changed({a: values[b], b: values[a]})
        yield changed({a: values[a] + 1, b: values[b] - 1})
        yield changed({a: values[a] - 1, b: values[b] + 1})


def shrink(game: Game, family: Family, fails: Callable[[Game], bool]) -> Game:
    """A game of the family that fails, and that no single change of the kinds above improves."""
    tried: set[Candidate] = set()
    written = 0
    while True:
        current = _complexity((game.shape, _tables(game)))
        moves = [_lowered(game, family.symmetric), _rearranged(game, family.symmetric)]
        # Where no other shape is allowed, exchanging actions only tidies up, so it comes last.
        for candidate in chain(*moves if len(set(family.shapes)) == 1 else moves[::-1]):
            written += game.players * len(game.profiles)
            if len(tried) == MAX_TRIALS or written > MAX_WRITTEN:
                return game
            if candidate[0] in family.shapes and _complexity(candidate) < current and candidate not in tried:
                tried.add(candidate)
                if family.admits(simpler := game_of(*candidate)) and fails(simpler):
                    game = simpler
                    break
        else:
            return game
