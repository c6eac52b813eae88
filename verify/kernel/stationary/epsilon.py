"""One value of ε, probabilities there as balls, and balls as decimal bounds."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import reduce

from flint import arb, ctx, fmpq, fmpz

from verify.base.errors import InputError, brief
from verify.exact.balls import Ball, precision
from verify.exact.expressions import ARITHMETIC, Apply, Tree
from verify.exact.formulas import Number, enclose, to_fmpq
from verify.exact.rationals import spell
from verify.exact.values import as_text, read_value

MAX_PLACES = 1_000_000
MAX_SHOWN_PLACES = 100_000_000
DIGITS = 14
# Balls are made accurate to this many bits, which is well beyond the digits shown.
ACCURACY = 72
_MAX_BITS = 1 << 24
_POWER_OF_TEN = re.compile(r"(?:1[eE]|10 *(?:\^|\*\*) *(\()?) *- *(?P<places>[0-9]{1,18})(?(1)\))")
_DECIMAL = re.compile(r"[0-9]+(\.[0-9]+)?(e[-+]?[0-9]{1,18})?")


def read_proportion(given: object, in_places: bool = True) -> str:
    """A rational strictly between 0 and 1, as answers spell it: `in_places`, a small power of ten is such as 1e-100."""
    text = as_text(given).strip()
    if in_places and (found := _POWER_OF_TEN.fullmatch(text)) and int(found["places"]) > 6:
        if int(found["places"]) > MAX_PLACES:
            raise InputError(f"the least value is 1e-{MAX_PLACES}")
        return f"1e-{int(found['places'])}"
    value = read_value(f"({text[:-1]})/100" if text.endswith("%") else text)
    if type(value) is not Fraction or not 0 < value < 1:
        raise InputError(f"expected a rational number between 0 and 1, but found {brief(text)}")
    return spell(value)


class Epsilon:
    """Its methods give balls at the current precision."""

    def __init__(self, text: str) -> None:
        found = _POWER_OF_TEN.fullmatch(text)
        self.value = fmpq(1, fmpz(10) ** int(found["places"])) if found else to_fmpq(read_value(text))
        self._powers: dict[tuple[int, Number], Ball] = {}

    def places(self) -> float:
        """k, if this is 10^-k."""
        return float(-arb(self.value).log() / arb(10).log())

    def sum(self, terms: Iterable[tuple[Number, Number]]) -> Ball:
        """Of c·ε^r, for these (r, c)."""
        return sum(self._power(r) * to_fmpq(c) for r, c in terms)

    def _power(self, exponent: Number) -> Ball:
        if (key := (ctx.prec, exponent)) not in self._powers:
            self._powers[key] = arb(self.value) ** enclose(exponent)
        return self._powers[key]

    def evaluate(self, tree: Tree, may_be_zero: bool = False) -> Ball:
        """An expression in ε alone, with as many more bits as its cancellation is seen to need."""
        wanted = bits = ctx.prec
        most = min(_MAX_BITS, 64 * (wanted + self.value.q.bit_length()))
        while True:
            with precision(bits := 2 * bits):
                ball = self._ball(tree, arb(self.value))
            if ball.rel_accuracy_bits() >= wanted or may_be_zero or bits > most:
                return +ball

    def _ball(self, tree: Tree, eps: Ball) -> Ball:
        if not isinstance(tree, Apply):
            return eps if isinstance(tree, str) else arb(to_fmpq(tree))
        head, args = tree.head, [self._ball(arg, eps) for arg in tree.args]
        if head in ("Min", "Max"):
            return reduce(getattr(arb, head.lower()), args)
        if head in ("log", "exp", "sqrt"):
            return getattr(args[0], head)()
        return args[0] / args[1] if head == "/" else args[0] ** args[1] if head == "^" else ARITHMETIC[head](*args)


class Bound(str):
    """One end of an enclosure. A certificate may state another that is as certain, and good to 12 digits."""

    ball: Ball
    side: int

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)  # flint's balls cannot be pickled

    def admits(self, stated: object) -> bool:
        if type(stated) is not str or not _DECIMAL.fullmatch(stated):
            return False
        with precision(256):
            beyond = (arb(stated) - self.ball) * self.side
            return bool(beyond >= 0 and beyond * 2 * 10**12 <= self.ball)


def _bound(ball: Ball, side: int, is_share: bool) -> Bound:
    with precision(256):
        if ball == 0:
            text = "0"
        elif is_share and (ball == 1 or (side > 0 and not ball * (1 + arb(10) ** -DIGITS) < 1)):
            text = "1"
        else:
            shift = int((ball.log() / arb(10).log()).mid().floor().unique_fmpz()) - DIGITS + 1
            if abs(shift) > MAX_SHOWN_PLACES:
                raise InputError(f"a mass or a wait has more than the limit of {MAX_SHOWN_PLACES:,} places")
            # The margin lets a checker whose last bits differ confirm the bound.
            scaled = ball * (1 + side * arb(2) ** (8 - ACCURACY)) / arb(10) ** shift
            whole = int((scaled.upper().ceil() if side > 0 else scaled.lower().floor()).unique_fmpz())
            while whole % 10 == 0 and shift < 0:
                whole, shift = whole // 10, shift + 1
            text = str(Decimal(f"{whole}e{shift}")).lower()
    bound = Bound(text)
    bound.ball, bound.side = ball, side
    return bound


def bounds(ball: Ball, is_share: bool = True) -> dict[str, str]:
    """Decimals that hold the ball between them. A share is at most 1."""
    return {"low": _bound(ball, -1, is_share), "high": _bound(ball, 1, is_share)}
