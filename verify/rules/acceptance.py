"""The acceptance functions F and G: exponents of ε, as exact functions of a payoff or of a gain."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from verify.errors import InputError, at, brief
from verify.exact.expressions import NotRational, evaluate, parse, symbols_in
from verify.exact.rationals import Rational, over_common_denominator, spell
from verify.exact.settings import Settings
from verify.exact.slopes import slope_bounds
from verify.games.game import Game

VARIABLE = {"F": "u", "G": "du"}


class Acceptance:
    """One player's F or G on [low, high]. Arguments are numerators over `denominator`, as in `Game.scaled`."""

    def __init__(self, name: str, player: int, text: str, low: Rational, high: Rational, denominator: int) -> None:
        self.name, self.text, self.low, self.high, self.denominator = name, text, low, high, denominator
        self.variable = VARIABLE[name]
        self.place = f"player {player + 1}'s {name} = {brief(text)}"
        with at(self.place):
            self.tree = parse(text)
            if free := symbols_in(self.tree) - {self.variable}:
                other = free.intersection(VARIABLE.values())
                advice = f"write it in place of {min(other)}" if other else f"give {min(free)} a value with --set"
                raise InputError(f"{name} is a function of {self.variable}; {advice}")
        self.slopes = slope_bounds(self.tree, (Fraction(low, denominator), Fraction(high, denominator)))
        self._known: dict[Rational, Fraction] = {}
        self.line: tuple[Rational, Rational, int] | None = None
        if self.slopes and self.slopes[0] == self.slopes[1]:
            slope = self.slopes[0] / denominator
            ((rise, start),), common = over_common_denominator([[slope, self.value(low) - slope * low]])
            self.line = rise, start, common

    def value(self, argument: Rational) -> Fraction:
        if self.line:
            rise, start, common = self.line
            return Fraction(rise * argument + start, common)
        if argument in self._known:
            return self._known[argument]
        try:
            value = self._known[argument] = evaluate(self.tree, {self.variable: Fraction(argument, self.denominator)})
            return value
        except NotRational:
            raise InputError(
                f"{self.place}: exponents must be rational, so log, exp and roots cannot be used"
            ) from None
        except InputError as error:
            raise InputError(f"{self.place}: {error} at {self._point(argument)}") from None

    def values(self, arguments: Sequence[Rational]) -> tuple[list[Rational], int]:
        """Many values at once, as numerators and their common denominator."""
        if self.line:
            rise, start, common = self.line
            return [rise * argument + start for argument in arguments], common
        distinct = list(set(arguments))
        (numerators,), common = over_common_denominator([list(map(self.value, distinct))])
        return list(map(dict(zip(distinct, numerators, strict=True)).__getitem__, arguments)), common

    def __call__(self, argument: Rational) -> Fraction:
        exponent = self.value(argument)
        if exponent.numerator < 0:
            note = " (gains also arise when others move at the same time)" if self.name == "G" else ""
            raise InputError(
                f"{self.place} is negative, {brief(spell(exponent))}, at {self._point(argument)}{note},"
                f" so eps^{self.name} is no probability"
            )
        return exponent

    def _point(self, argument: Rational) -> str:
        return f"{self.variable} = {brief(spell(argument, self.denominator))}"


def _defaults(game: Game) -> dict[str, str]:
    """Linear functions that stay well inside the bounds (3) on every payoff and gain of the game."""
    tables, denominator = game.scaled
    low, high = Fraction(min(map(min, tables)), denominator), Fraction(max(map(max, tables)), denominator)
    slope, top, n = Fraction(4, 5) / (high - low or 1), Fraction(9, 10), game.players
    return {
        "F": f"{spell(top + slope * low, 2 * n)} - {spell(slope, 2 * n)}*u",
        "G": f"{spell(top, 2)} - {spell(slope, 2)}*du",
    }


def acceptance_texts(game: Game, parameters: Mapping[str, Any], settings: Settings) -> dict[str, list[str]]:
    """Each player's F and G, from `F` (one expression, or a list with each player's) and `F.2` (player 2's own)."""
    known = [f"{name}{own}" for name in VARIABLE for own in ["", *(f".{k + 1}" for k in range(game.players))]]
    if unknown := parameters.keys() - set(known):
        raise InputError(
            f"unknown parameter {brief(min(unknown))}; trial-and-error takes F and G, and for a player's own,"
            f" F.1 to F.{game.players} and G.1 to G.{game.players}"
        )
    texts = {}
    for name, default in _defaults(game).items():
        with at(name):
            given = default if parameters.get(name) is None else parameters[name]
            own = given if isinstance(given, list | tuple) else [given] * game.players
            if len(own) != game.players:
                raise InputError(f"there are {len(own)} functions for {game.players} players")
            chosen = [parameters.get(f"{name}.{player}", text) for player, text in enumerate(own, 1)]
            texts[name] = [settings.apply(text, but=VARIABLE[name]).strip() for text in chosen]
    return texts


def largest_gain(game: Game, player: int) -> Rational:
    """The most by which a payoff of one of the player's actions exceeds a payoff of another, or 0."""
    own = payoffs_by_action(game, player)
    lowest = sorted((min(payoffs), action) for action, payoffs in enumerate(own))[:2]
    gains = [max(payoffs) - low for action, payoffs in enumerate(own) for low, other in lowest if other != action]
    return max([0, *gains])


def payoffs_by_action(game: Game, player: int) -> list[set[Rational]]:
    table, stride, count = game.scaled[0][player], game.strides[player], game.shape[player]
    result: list[set[Rational]] = [set() for _ in range(count)]
    if stride * stride * count < len(table):
        for offset in range(stride * count):
            result[offset // stride].update(table[offset :: stride * count])
    else:
        for start in range(0, len(table), stride):
            result[start // stride % count].update(table[start : start + stride])
    return result


def acceptances(game: Game, name: str, texts: Sequence[str]) -> list[Acceptance]:
    tables, denominator = game.scaled
    domains = [(min(own), max(own)) if name == "F" else (0, largest_gain(game, i)) for i, own in enumerate(tables)]
    return [Acceptance(name, i, text, *domains[i], denominator) for i, text in enumerate(texts)]
