"""Random games, acceptance functions, chains and points, rich in ties, near-ties and extreme scales."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain

from verify.exact.rationals import Rational, spell
from verify.games.game import Game
from verify.search.conjectures.choices import Choices
from verify.search.conjectures.drafts import TOPS, Draft, game_of
from verify.search.conjectures.family import Family, Shape

Shapes = Collection[Shape]
Scale = Callable[[int], Rational]

EXTREMES = (10, 1000, 10**9, 10**18, 10**40)


def _scale(choices: Choices, extremes: bool) -> Scale:
    """A strictly increasing map, so it keeps best replies and ties. Every kind takes the same choices."""
    if not extremes:
        return int
    kind, size, variant = choices.below(9), choices.pick(EXTREMES), choices.below(5)
    if kind < 5:
        return int
    if kind == 5:
        factor = (Fraction(1), Fraction(size), Fraction(1, size), Fraction(1), Fraction(1, 3))[variant]
        return lambda level: factor * level + (-2, 0, 0, size, -size)[variant]
    if kind == 6:  # outliers, above or below
        return lambda level: (level * size if level >= variant else level) if variant else level - size * (not level)
    together = 2 + variant % 2  # so many levels nearly tie
    return lambda level: level // together + Fraction(level % together, size)


def _scales(choices: Choices, symmetric: bool, extremes: bool) -> Callable[[Draft], Game]:
    """Now and then the last player has a scale of their own. This is chosen first, so that it is shrunk first."""
    common = _scale(choices, extremes)
    last = _scale(choices, extremes) if not symmetric and choices.below(8) == 7 else common

    def scaled(draft: Draft) -> Game:
        *others, own = draft.whole()
        return game_of(draft.shape, [*(list(map(common, table)) for table in others), list(map(last, own))])

    return scaled


def game(choices: Choices, family: Family, shape: Shape, extremes: bool = True, smaller: Shapes = ()) -> Game:
    scaled, draft = _scales(choices, family.symmetric, extremes), Draft(choices, shape, family.symmetric, smaller)
    degeneracy = choices.pick([None] * 3 + [draft.flatten] * 3 + [draft.duplicate, draft.align])
    if degeneracy and draft.movers:
        degeneracy()
    draft.mend(family)
    return scaled(draft)


def coordination_game(choices: Choices, shape: Shape, symmetric: bool, extremes: bool, smaller: Shapes) -> Game:
    scaled, draft = _scales(choices, symmetric, extremes), Draft(choices, shape, symmetric, smaller)
    for action in range(draft.shape[0]):
        for player in draft.players:
            draft.make_best(player, draft.frame.position([action] * len(shape)))
    return scaled(draft)


def _terms(
    choices: Choices, shape: Shape, symmetric: bool, extremes: bool, smaller: Shapes = ()
) -> tuple[Draft, list[list[Rational]]]:
    """Tables to add up. They are scaled first, since a sum would not survive that."""
    scale, draft = _scale(choices, extremes), Draft(choices, shape, symmetric, smaller)
    return draft, [list(map(scale, table)) for table in draft.whole()]


def potential_game(choices: Choices, shape: Shape, symmetric: bool, extremes: bool, smaller: Shapes) -> Game:
    """A potential, and for each player a term that their own action does not change."""
    draft, (potential, *others) = _terms(choices, shape, symmetric, extremes, smaller)
    if symmetric:
        potential = list(map(max, potential, others[0]))
    _, extras = _terms(choices, draft.shape, symmetric, extremes)
    return game_of(
        draft.shape,
        [
            [potential[k] + extras[player][draft.line(player, k)[0]] for k in draft.positions]
            for player in draft.players
        ],
    )


def zero_sum_game(choices: Choices, shape: Shape, symmetric: bool, extremes: bool, smaller: Shapes) -> Game:
    draft, tables = _terms(choices, shape, symmetric, extremes, smaller)
    first = [[a - b for a, b in zip(*tables, strict=True)]] if symmetric else tables[:-1]
    return game_of(draft.shape, [*first, [-sum(own[k] for own in first) for k in draft.positions]])


# Each rises strictly from 0 to 1 as t does. The first is the straight line.
CURVES = ("{t}", "({t})^2", "2*({t})/(1 + {t})", "Max(({t})/4, 1 - 4*(1 - ({t})))")
# A function's first and last value, as parts of its bound in (3).
_CLOSE = Fraction(1, 10**6)
WITHIN = (
    (Fraction(9, 10), Fraction(1, 10)),
    (Fraction(3, 4), Fraction(1, 2)),
    (Fraction(1, 2), Fraction(1, 4)),
    (1 - _CLOSE, _CLOSE),
    (1 - _CLOSE, 1 - 2 * _CLOSE),
    (2 * _CLOSE, _CLOSE),
)
OUTSIDE = ((0, 0), (2, 1), (2, 2), (1, 4), (12, 2), (4, 4))
PARTLY = ((1, 0), (4, 0), (0, 4), (Fraction(1, 4), Fraction(3, 4)), (Fraction(1, 2), Fraction(1, 2)))


def acceptance(game: Game, name: str, ends: tuple[Rational, Rational], curve: str = CURVES[0]) -> str:
    """F over the game's payoffs, or G over the gains that they allow."""
    tables, unit = game.scaled
    return _acceptance(min(map(min, tables)), max(map(max, tables)), unit, game.players, name, ends, curve)


@lru_cache(1 << 10)  # random games share few ranges of payoffs
def _acceptance(
    least: Rational, most: Rational, unit: int, players: int, name: str, ends: tuple[Rational, Rational], curve: str
) -> str:
    low, high = Fraction(least, unit), Fraction(most, unit)
    span, (first, last) = high - low or 1, (Fraction(end, 2 * players if name == "F" else 2) for end in ends)
    variable, origin = ("u", low) if name == "F" else ("du", Fraction(0))
    if curve == CURVES[0]:
        slope = (last - first) / span
        return f"{spell(first - slope * origin)} {'+' if slope > 0 else '-'} {spell(abs(slope))}*{variable}"
    t = f"({variable} {'+' if origin < 0 else '-'} {spell(abs(origin))})" if origin else variable
    part = curve.format(t=f"{t}*{spell(1 / Fraction(span))}")
    return f"{spell(first)} {'+' if last > first else '-'} {spell(abs(last - first))}*{part}"


def acceptance_functions(
    choices: Choices, game: Game, within_bounds: bool | None, linear: bool | None, per_player: bool | None
) -> dict[str, str | list[str]]:
    within = not choices.below(2) if within_bounds is None else within_bounds
    own = bool(choices.below(2)) if per_player is None else per_player
    curves = (
        CURVES[1:] if linear is False else CURVES[:1] if linear or (linear is None and not choices.below(2)) else CURVES
    )
    slots = [(name, player) for name in "FG" for player in range(game.players if own else 1)]
    broken = None if within else choices.pick(slots)
    texts: dict[str, list[str]] = {"F": [], "G": []}
    for slot in slots:
        ends: Sequence[tuple[Rational, Rational]] = (
            WITHIN if within else OUTSIDE if slot == broken else WITHIN + PARTLY + OUTSIDE
        )
        texts[slot[0]].append(acceptance(game, slot[0], choices.pick(ends), choices.pick(curves)))
    return {name: list(both) if own else both[0] for name, both in texts.items()}


EXPONENTS = ("1", "0", "2", "1", "1/2", "3/2", "3", "1/3", "1001/1000", "10")
# Each is at most 1 for 0 < eps <= 1, and tends to 1.
CORRECTIONS = ("", "", "", "/(1 + eps)", "*(1 - eps/2)")


def perturbed_chain(
    choices: Choices, sizes: Sequence[int], irreducible: bool, exponents: Sequence[str]
) -> dict[str, object]:
    size = choices.pick(sizes)
    names, density = [f"s{k + 1}" for k in range(size)], choices.pick([2, 1, 4])
    pairs = {(a, b) for a in range(size) for b in range(size) if a != b and choices.below(5) >= 5 - density}
    if irreducible and size > 1:
        order = choices.shuffled(range(size))
        pairs.update(zip(order, chain(order[1:], order[:1]), strict=True))
    transitions = []
    for source, target in sorted(pairs):
        # The weights out of a state sum to at most 1.
        weight = Fraction(1, sum(a == source for a, _ in pairs) * choices.pick([1, 2, 3, 1000]))
        text = f"{weight}*eps^({choices.pick(exponents)}){choices.pick(CORRECTIONS)}"
        transitions.append([names[source], names[target], text.replace("*eps^(0)", "").replace("^(1)", "")])
    return {"states": names, "transitions": transitions}


def simplex_point(choices: Choices, size: int, interior: bool | None, extremes: bool) -> tuple[Fraction, ...]:
    top, least = choices.pick(TOPS), int(choices.below(4) < 3 if interior is None else interior)
    weights = [Fraction(least + choices.below(top + 1)) for _ in range(size)]
    for _ in range(choices.pick([0, 0, 1, size]) if extremes else 0):
        weights[choices.below(size)] /= choices.pick(EXTREMES)
    if interior is False:
        weights[empty := choices.below(size)] = Fraction(0)
        weights[empty - 1] += not any(weights)
    weights[0] += not any(weights)
    return tuple(weight / sum(weights) for weight in weights)
