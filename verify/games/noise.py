"""Finding rounding noise that would decide a tie."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from verify.exact.expressions import DECIMAL
from verify.exact.rationals import Rational, over_common_denominator

NOISE = Fraction(1, 10**12)
LONG_DECIMAL = 15
ADVICE = "Round it away with --round DIGITS, or write the payoffs as fractions if the gap is meant."


def is_long_decimal(text: str) -> bool:
    """Whether `text` holds a decimal with so many digits that it is probably a rounded float."""
    return len(text) > LONG_DECIMAL and any(
        not found[0].isdigit() and len(found[1].replace(".", "").lstrip("0")) >= LONG_DECIMAL
        for found in DECIMAL.finditer(text)
    )


def noise_of(entry: Any, text: str) -> Fraction | None:
    """The relative error that an entry may carry, or None if it is exact."""
    if getattr(getattr(entry, "dtype", None), "kind", "") == "f" and entry.itemsize < 8:
        return Fraction(4, 2 ** {2: 10, 4: 23}[entry.itemsize])  # four units in the last place
    return NOISE if isinstance(entry, float) or getattr(entry, "is_Float", False) or is_long_decimal(text) else None


def near_tie(payoffs: Sequence[Any], noise: Mapping[int, Fraction], long: Sequence[int]) -> tuple[int, int] | None:
    """The positions of two payoffs of one player that differ only by what may be noise.

    `noise` maps the position of each inexact payoff to its relative error, and `long` lists the long decimals.
    """
    positions = [k for k, payoff in enumerate(payoffs) if type(payoff) is Fraction]
    (numerators,), _ = over_common_denominator([[payoffs[k] for k in positions]])
    scaled = dict(zip(positions, numerators, strict=True))
    where: dict[Rational, int] = {value: k for k, value in scaled.items()}
    where |= {scaled[k]: k for k in noise if k in scaled}
    for low, high in pairwise(sorted(where)):
        for k in (where[low], where[high]):
            if k in noise and (high - low) * noise[k].denominator <= max(-low, high) * noise[k].numerator:
                return where[low], where[high]
    # What is left of 0.1 + 0.2 - 0.3 is far from 0 in relative terms, but dwarfed by every other payoff.
    residues = {scaled[k] for k in long if k in scaled} | {0}
    by_size: list[Any] = sorted(where, key=lambda value: max(value, -value))
    for count, (small, large) in enumerate(pairwise(by_size), 1):
        if small not in residues:
            break
        if count > 1 and abs(small) * NOISE.denominator <= abs(large):
            return where[by_size[0]], where[small]
    return None
