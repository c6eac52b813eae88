"""Finding rounding noise that would decide a tie."""

import re
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import chain, filterfalse, islice, pairwise
from math import exp, frexp, inf, isqrt, log
from typing import cast

from verify.exact.expressions import DECIMAL
from verify.exact.rationals import Rational, over_common_denominator
from verify.games.decimals import Decimals

NOISE = Fraction(1, 10**12)
# Half and single precision, by size in bytes: four units in the last place.
NARROW_NOISE = {2: Fraction(1, 2**8), 4: Fraction(1, 2**21)}
# By noise: the significant digits from which a decimal is long.
LONG_DECIMAL = {NOISE: 15, NARROW_NOISE[4]: 7, NARROW_NOISE[2]: 4}
# A decimal of so many digits may be a spreadsheet's rounding of a fraction with at most such a denominator.
SHORTEST_ROUNDED, MAX_PLAIN_DENOMINATOR = 6, 1000
MAX_SHARED_DENOMINATOR = 10_000
SAMPLE = 200
_IF_SCALED = "Payoffs that were scaled in floats are best given unscaled."
ADVICE = f"Round it away with --round DIGITS, or write the payoffs as fractions if the gap is meant. {_IF_SCALED}"
TURNS_ON_ROUNDING = (
    "the answer changes if decimals such as 0.666667 or 0.30000000000000004 are taken for the fractions that they"
    " round, such as 2/3 or 3/10. Write the fractions if those are meant, and otherwise write the decimals so, as in"
    f" 666667/1000000. {_IF_SCALED}"
)


def _is_long(text: str, length: int = LONG_DECIMAL[NOISE]) -> bool:
    """Whether `text` holds a decimal with so many digits that it is probably a rounded float."""
    for digits, exponent in DECIMAL.findall(text) if len(text) > length else ():
        if (exponent or "." in digits) and len(digits.replace(".", "").lstrip("0")) >= length:
            return True
    return False


def long_decimals(text: str) -> list[str]:
    return [found[0] for found in DECIMAL.finditer(text) if _is_long(found[0])] if "." in text else []


def _places(number: str) -> int:
    """Its decimal places, if it has the digits of a spreadsheet's rounding, and otherwise 0."""
    _, digits, exponent = Decimal(number).as_tuple()
    return max(-int(exponent), 0) if SHORTEST_ROUNDED <= max(len(digits), -int(exponent)) < 40 else 0


def _as_saved(number: str) -> str:
    """Without the last bit of a float, since pandas' read_json makes 0.33333333330000003 of 0.3333333333."""
    short = f"{float(number):.15g}" if 16 < len(number) < 30 and 0 < float(number) < inf else number
    return number if _is_long(short) else short


def _rounded_fraction(number: str, step: Fraction | None) -> Fraction | None:
    """The multiple of `step`, or the simple fraction, of which a spreadsheet or a float32 would show this decimal."""
    if not (places := _places(number)):
        return None
    value, unit = Fraction(number), Fraction(1, 10**places)
    # So few fractions are tried that under one decimal in a hundred meets one by chance.
    simple = value.limit_denominator(min(MAX_PLAIN_DENOMINATOR, isqrt(10**places // 100) or 1))
    for near in (simple, round(value / step) * step) if step else (simple,):
        if -unit / 2 <= near - value < unit:  # rounded or cut
            return near if (near / unit).denominator > 1 else None
    # A float32 loses its type in a list or a file, as 0.20000000298023224 or 0.33333334. It has fewer true digits.
    short = Fraction(f"{Decimal(number):.5g}")
    for near in (short, simple) if value * simple.denominator**2 < 2**23 // 100 else (short,):
        if near != value < 2**24 and abs(Fraction(array("f", [float(near)])[0]) - value) <= unit / 2:
            return near
    return None


def _shared_step(numbers: Iterable[str], risk: float) -> Fraction | None:
    """A step 1/q or 10^k/q of which all these decimals round multiples. Measurements have one with about this risk."""
    # 0.250000 and 0.333333 are no evidence, since they fit many steps.
    telling = {own for own in numbers if _places(own) and not own.endswith("00") and not _rounded_fraction(own, None)}
    decimals = [(Fraction(own), 10 ** _places(own)) for own in sorted(telling)]
    if not decimals:
        return None
    for scale, chance in {10 ** (len(str(int(min(decimals)[0]))) - 1): risk / 5, 1: risk}.items():
        wholes = [(int(value * power), power * scale) for value, power in decimals]
        # A measurement fits q with the probability q/power, so one of 1, ..., q fits them all about this often.
        count, powers = len(wholes) + 1, sum(log(power) for _, power in wholes)
        rare = exp((log(chance * count) + powers) / count)
        # Nearly every decimal fits a step that is about its last digit, so such a step says nothing of the next one.
        coarse = min(power for _, power in wholes) // 4
        fitting = list(range(1, int(min(rare, coarse, MAX_SHARED_DENOMINATOR)) + 1))
        for whole, power in wholes:
            fitting = [q for q in fitting if (2 * whole * q + q) % (2 * power) <= 2 * q]
        if fitting:
            return Fraction(scale, fitting[0])
    return None


def _once(texts: Iterable[str]) -> Iterator[str]:
    seen: set[str] = set()
    for text in filterfalse(seen.__contains__, texts):
        seen.add(text)
        yield text


def unrounded_texts(texts: Iterable[str], risk: float = 1 / 20) -> dict[str, str]:
    """Those with a decimal that rounds a simple fraction, and each with the fraction in its place.

    A match by chance does little harm to a caller who only compares two answers. Others take a smaller `risk`.
    """

    def unrounded(found: re.Match[str]) -> str:
        near = _rounded_fraction(_as_saved(found[0]), step)
        return found[0] if near is None else f"({near})"

    distinct = _once(own for own in texts if "." in own and len(own) > SHORTEST_ROUNDED)
    sample = list(islice(distinct, SAMPLE))
    step = _shared_step((_as_saved(found[0]) for text in sample for found in DECIMAL.finditer(text)), risk)
    result: dict[str, str] = {}
    for count, text in enumerate(chain(sample, distinct)):
        if count == SAMPLE and len(result) < SAMPLE // 20:  # these are measurements, and any match is chance
            return {}
        if (plain := DECIMAL.sub(unrounded, text)) != text:
            result[text] = plain
    return result


def _noise_of_type(kind: type) -> Fraction | None:
    if hasattr(kind, "itemsize") and hasattr(kind, "as_integer_ratio"):  # one of numpy's floats
        return NARROW_NOISE.get(kind(0).itemsize, NOISE)
    return NOISE if issubclass(kind, float) or getattr(kind, "is_Float", False) else None


def _widest_noise(entries: Sequence[object]) -> Fraction:
    return max([NOISE, *filter(None, map(_noise_of_type, set(map(type, entries))))])


def _were_single(texts: Iterable[str]) -> bool:
    """Whether the long decimals are float32s that were widened. Exact ones, as k/65536 is, leave the last bits 0."""
    values = [float(own) for own in islice(chain.from_iterable(map(long_decimals, texts)), SAMPLE)]
    return list(array("f", values)) == values and any(frexp(own)[0] * 2**21 % 1 > 0 for own in values)


def noise_level(entries: Sequence[object], texts: Sequence[str]) -> Fraction:
    """The relative error of the long decimals among the entries, or 0 if there are none."""
    noise = _widest_noise(entries)
    length = LONG_DECIMAL[noise]
    is_any_long = max(map(len, texts), default=0) > length and any(_is_long(text, length) for text in texts)
    return max(noise, NARROW_NOISE[4] * _were_single(texts)) if is_any_long else Fraction(0)


def _rationals(values: Sequence[object]) -> tuple[Sequence[int], Sequence[Rational]]:
    """Their positions, and their numerators over one denominator."""
    if isinstance(values, Decimals):
        return range(len(values)), values.numerators
    (numerators,), _ = over_common_denominator([[value for value in values if type(value) is Fraction]])
    return [k for k, value in enumerate(values) if type(value) is Fraction], numerators


def near_tie(
    entries: Sequence[object], texts: Sequence[str], values: Sequence[object], carried: Fraction
) -> tuple[int, int] | None:
    """The positions of two of a player's payoffs that differ only by what may be noise.

    `texts` spells the entries, or is empty for those that are exact by their type. `carried` is their `noise_level`.
    """
    by_type = {kind: _noise_of_type(kind) for kind in set(map(type, entries))}
    if not any(by_type.values()) and not carried:
        return None
    positions, numerators = _rationals(values)
    ordered = cast(list[int], sorted(set(numerators)))
    level = _widest_noise(entries)
    widest = level.denominator
    close = [(low, high) for low, high in pairwise(ordered) if (high - low) * widest <= (high if high > -low else -low)]
    # What is left of 0.1 + 0.2 - 0.3 is far from 0 in relative terms, but dwarfed by the other payoffs.
    ordered.sort(key=abs)
    sizes = list(map(abs, ordered))
    small = bisect_right(sizes, sizes[-1], hi=len(sizes) - 1, key=lambda size: size * widest) if sizes else 0
    dwarfed = next((k for k in range(2, small + 1) if sizes[k - 1] * widest <= sizes[k]), 0)
    if not close and not dwarfed:
        return None
    where, suspects = defaultdict(list), {*chain(*close), *ordered[:dwarfed]}
    for position, numerator in zip(positions, numerators, strict=True):
        if numerator in suspects:
            where[numerator].append(position)
    for low, high in close:
        for own, other in ((low, high), (high, low)):
            for k in where[own]:
                noise = by_type[type(entries[k])] or NOISE * _is_long(texts[k])
                if high - low <= max(-low, high) * noise:
                    return k, where[other][0]
    if dwarfed and all(
        not value or _is_long(texts[where[value][0]], LONG_DECIMAL[level]) for value in ordered[:dwarfed]
    ):
        return where[ordered[1]][0], where[ordered[0]][0]
    return None
