"""F and G in general: as users give them, their defaults, and those that are no rational line."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import cast

from verify.base.errors import InputError, at, brief
from verify.exact.expressions import NotRational, Tree, evaluate, parse, symbols_in
from verify.exact.rationals import Rational, divide, over_common_denominator, spell
from verify.exact.settings import Settings
from verify.exact.slopes import has_corners, slope_bounds
from verify.games.normal_form import NormalForm
from verify.kernel.rules.acceptance import VARIABLE, Acceptance
from verify.kernel.rules.straight import degree


class _Curve(Acceptance):
    """`constants` gives values to names in the tree. Any other name but the variable is a free symbol."""

    def __init__(
        self,
        name: str,
        place: str,
        ends: tuple[Rational, Rational],
        denominator: int,
        tree: Tree,
        constants: Mapping[str, Fraction],
        slopes: tuple[Fraction, Fraction] | None,
    ) -> None:
        self.name, self.place, self.ends, self.denominator = name, place, ends, denominator
        self.tree, self._constants, self.slopes = tree, constants, slopes
        self.is_straight = degree(tree, VARIABLE[name]) <= 1
        # A rational function that never rises cannot be flat on only a part of an interval.
        self.falls_throughout = slopes is not None and (slopes[1] < 0 or (slopes[1] == 0 and not has_corners(tree)))
        self._known: dict[Rational, Fraction] = {}

    def value(self, argument: Rational) -> Fraction:
        if argument not in self._known:
            try:
                self._known[argument] = self._evaluate(divide(argument, self.denominator))
            except InputError as error:
                raise type(error)(f"{self.place}: {error} at {self.point(argument)}") from None
        return self._known[argument]

    def _evaluate(self, x: Fraction) -> Fraction:
        if type(x) is Fraction and not self._constants:
            with suppress(NotRational):
                return evaluate(self.tree, {VARIABLE[self.name]: x})
        from verify.exact import evaluation  # which needs python-flint

        return cast(Fraction, evaluation.evaluate_again(self.tree, {**self._constants, VARIABLE[self.name]: x}))

    def values(self, arguments: Iterable[Rational], unit: int = 1) -> tuple[list[Rational], int]:
        distinct = list(set(arguments := list(arguments)))
        (numerators,), common = over_common_denominator([list(map(self.value, distinct))])
        return list(map(dict(zip(distinct, numerators, strict=True)).__getitem__, arguments)), common


def _range(game: NormalForm) -> dict[str, Fraction]:
    tables, denominator = game.scaled
    low, high = divide(min(map(min, tables)), denominator), divide(max(map(max, tables)), denominator)
    return {"lo": low, "span": high - low or Fraction(1)}


def any_function(
    game: NormalForm, name: str, place: str, ends: tuple[Rational, Rational], tree: Tree | None
) -> Acceptance:
    """Without a tree, the default."""
    denominator, slopes = game.scaled[1], None
    if tree is None:
        default = f"(9/10 - 4/5*(u - lo)/span)/{2 * game.players}" if name == "F" else "(9/10 - 4/5*du/span)/2"
        return _Curve(name, place, ends, denominator, parse(default), _range(game), None)
    if symbols_in(tree) <= {VARIABLE[name]} and all(isinstance(end, int | Fraction) for end in ends):
        low, high = (Fraction(end, denominator) for end in ends)
        if (slopes := slope_bounds(tree, (low, high))) and slopes[0] == slopes[1]:
            line = slopes[0], evaluate(tree, {VARIABLE[name]: low}) - slopes[0] * low
            return Acceptance(name, place, ends, denominator, line)
    return _Curve(name, place, ends, denominator, tree, {}, slopes)


def _defaults(game: NormalForm) -> dict[str, str | None]:
    """Linear functions that stay well inside the bounds (3). Unless payoffs are rational they are left as None."""
    if not game.is_rational:
        return dict.fromkeys(VARIABLE)
    low, span = _range(game).values()
    slope, top, n = Fraction(4, 5) / span, Fraction(9, 10), game.players
    return {
        "F": f"{spell(top + slope * low, 2 * n)} - {spell(slope, 2 * n)}*u",
        "G": f"{spell(top, 2)} - {spell(slope, 2)}*du",
    }


def read_functions(game: NormalForm, given: Mapping[str, object], settings: Settings) -> dict[str, object]:
    """Each player's F and G, from `F` (one expression, or a list with each player's) and `F.2` (player 2's own)."""
    known = [f"{name}{own}" for name in VARIABLE for own in ["", *(f".{k + 1}" for k in range(game.players))]]
    if unknown := given.keys() - set(known):
        raise InputError(
            f"unknown parameter {brief(min(unknown))}; trial-and-error takes F and G, and for a player's own,"
            f" F.1 to F.{game.players} and G.1 to G.{game.players}"
        )
    texts: dict[str, object] = {}
    for name, default in _defaults(game).items():
        with at(name):
            shared = given.get(name)
            own = shared if isinstance(shared, list | tuple) else [shared] * game.players
            if len(own) != game.players:
                raise InputError(f"there are {len(own)} functions for {game.players} players")
            chosen = [given.get(f"{name}.{player}", text) for player, text in enumerate(own, 1)]
            texts[name] = [
                default if text is None else settings.apply(text, but=VARIABLE[name]).strip() for text in chosen
            ]
    return texts
