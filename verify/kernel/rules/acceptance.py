"""The acceptance functions F and G: exponents of ε, as exact functions of a payoff or of a gain."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import Any, cast

from verify.base.errors import InputError, at, brief
from verify.exact.expressions import Apply, NotRational, Tree, evaluate, parse, symbols_in
from verify.exact.rationals import Rational, divide, over_common_denominator, spell
from verify.exact.settings import Settings
from verify.exact.slopes import slope_bounds
from verify.games.game import Game

VARIABLE = {"F": "u", "G": "du"}


def _degree(tree: Tree, variable: str) -> int:
    """0 for a constant, 1 for what its form shows to be a straight line, and more for anything else."""
    if not isinstance(tree, Apply):
        return int(tree == variable)
    degrees = [_degree(arg, variable) for arg in tree.args]
    if tree.head in ("+", "-"):
        return max(degrees)
    return sum(degrees) if tree.head == "*" or (tree.head == "/" and not degrees[1]) else 2 * any(degrees)


@lru_cache(1 << 10)
def _read(text: str, name: str) -> tuple[Tree, set[str], int, tuple[Fraction, Fraction] | None]:
    """The tree, its other symbols and its degree. For a rational line, also its slope and its value at 0."""
    tree, variable, line = parse(text), VARIABLE[name], None
    free, degree = symbols_in(tree) - {variable}, _degree(tree, variable)
    if other := free.intersection(VARIABLE.values()):
        raise InputError(f"{name} is a function of {variable}; write it in place of {min(other)}")
    if degree <= 1:
        with suppress(NotRational):
            start = evaluate(tree, {variable: Fraction(0)})
            line = evaluate(tree, {variable: Fraction(1)}) - start, start
    return tree, free, degree, line


class Acceptance:
    """One player's F or G on [low, high]. Arguments are numerators over `denominator`, as in `Game.scaled`.

    `constants` gives values to names in the text. Any other name but the variable is a free symbol.
    """

    def __init__(
        self,
        name: str,
        player: int,
        text: str,
        domain: tuple[Rational, Rational],
        denominator: int,
        constants: Mapping[str, Fraction],
    ) -> None:
        self.name, (self.low, self.high), self.denominator = name, domain, denominator
        self.variable, self._constants = VARIABLE[name], constants
        self.place = f"player {player + 1}'s {name} = {brief(text)}"
        with at(self.place):
            self.tree, free, degree, line = _read(text, name)
        self.slopes = line and (line[0], line[0])
        self._known: dict[Rational, Fraction] = {}
        if not line and not free and all(isinstance(end, int | Fraction) for end in domain):
            self.slopes = slope_bounds(self.tree, (Fraction(self.low, denominator), Fraction(self.high, denominator)))
            if self.slopes and self.slopes[0] == self.slopes[1]:
                low = Fraction(self.low, denominator)
                line = self.slopes[0], evaluate(self.tree, {self.variable: low}) - self.slopes[0] * low
        self.line: tuple[int, int, int] | None = None
        if line:
            (top, bottom), (start, under) = (part.as_integer_ratio() for part in line)
            common = lcm(bottom * denominator, under)
            self.line = top * (common // (bottom * denominator)), start * (common // under), common
        self.is_straight = bool(line) or degree <= 1

    def value(self, argument: Rational) -> Fraction:
        if self.line:
            rise, start, common = self.line
            return divide(rise * argument + start, common)
        if argument not in self._known:
            try:
                self._known[argument] = self._evaluate(divide(argument, self.denominator))
            except InputError as error:
                raise type(error)(f"{self.place}: {error} at {self._point(argument)}") from None
        return self._known[argument]

    def _evaluate(self, x: Fraction) -> Fraction:
        if type(x) is Fraction and not self._constants:
            with suppress(NotRational):
                return evaluate(self.tree, {self.variable: x})
        from verify.exact import evaluation

        return cast(Fraction, evaluation.evaluate(self.tree, {**self._constants, self.variable: x}))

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
        if (exponent.numerator if type(exponent) is Fraction else exponent) < 0:
            note = " (gains also arise when others move at the same time)" if self.name == "G" else ""
            raise InputError(
                f"{self.place} is negative, {brief(spell(exponent))}, at {self._point(argument)}{note},"
                f" so eps^{self.name} is no probability"
            )
        return exponent

    def _point(self, argument: Rational) -> str:
        return f"{self.variable} = {brief(spell(argument, self.denominator))}"


def _range(game: Game) -> dict[str, Fraction]:
    tables, denominator = game.scaled
    low, high = divide(min(map(min, tables)), denominator), divide(max(map(max, tables)), denominator)
    return {"lo": low, "span": high - low or Fraction(1)}


def _defaults(game: Game) -> dict[str, str | None]:
    """Linear functions that stay well inside the bounds (3). Unless payoffs are rational they are left as None."""
    if not game.is_rational:
        return dict.fromkeys(VARIABLE)
    low, span = _range(game).values()
    slope, top, n = Fraction(4, 5) / span, Fraction(9, 10), game.players
    return {
        "F": f"{spell(top + slope * low, 2 * n)} - {spell(slope, 2 * n)}*u",
        "G": f"{spell(top, 2)} - {spell(slope, 2)}*du",
    }


def acceptance_texts(game: Game, parameters: Mapping[str, Any], settings: Settings) -> dict[str, list[str | None]]:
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
            texts[name] = [
                default if text is None else settings.apply(text, but=VARIABLE[name]).strip() for text in chosen
            ]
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


def acceptances(game: Game, name: str, texts: Sequence[str | None]) -> list[Acceptance]:
    tables, denominator = game.scaled
    default = f"(9/10 - 4/5*(u - lo)/span)/{2 * game.players}" if name == "F" else "(9/10 - 4/5*du/span)/2"
    result = []
    for player, (text, own) in enumerate(zip(texts, tables, strict=True)):
        domain = (min(own), max(own)) if name == "F" else (0, largest_gain(game, player))
        text, constants = (default, _range(game)) if text is None else (text, {})
        result.append(Acceptance(name, player, text, domain, denominator, constants))
    return result
