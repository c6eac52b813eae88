"""Tables of plain decimals, read in bulk as whole numbers over one denominator."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal, Inexact
from fractions import Fraction
from functools import reduce
from itertools import chain, repeat
from math import gcd, lcm
from operator import floordiv, mul
from typing import cast, overload

from verify.exact.rationals import Rational, to_digits

# A text's form has 0 for every digit. With these lengths, no number or sum of numbers outgrows the precision.
_AS_FORM = str.maketrans("123456789", "0" * 9)
_FORM = re.compile(r"-?0{1,40}(?:\.0{1,40})?(?:[eE][-+]?00?)?")
_EXACTLY = to_digits(400)
_EXACTLY.traps[Inexact] = True
_AT_A_TIME = 4096  # texts, whose copies then stay in the processor's cache


class Decimals(Sequence[Fraction]):
    def __init__(self, numerators: list[int], denominator: int = 1) -> None:
        common = gcd(denominator, *numerators) if gcd(denominator, *numerators[:99]) > 1 else 1
        self.numerators = numerators if common == 1 else list(map(floordiv, numerators, repeat(common)))
        self.denominator = denominator // common

    def __len__(self) -> int:
        return len(self.numerators)

    def __iter__(self) -> Iterator[Fraction]:
        return map(Fraction, self.numerators, repeat(self.denominator))

    @overload
    def __getitem__(self, place: int) -> Fraction: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Fraction]: ...
    def __getitem__(self, place: int | slice) -> Fraction | Sequence[Fraction]:
        own = self.numerators[place]
        return Decimals(own, self.denominator) if isinstance(own, list) else Fraction(own, self.denominator)


def read_decimals(entries: Sequence[object]) -> tuple[Decimals, Sequence[str]] | None:
    """With their texts. None unless the entries are all floats, or all texts of plain decimals."""
    if (kinds := set(map(type, entries))) not in ({str}, {float}):
        return None
    texts = cast(Sequence[str], entries) if kinds == {str} else list(map(repr, entries))
    tables = [_read(texts[start : start + _AT_A_TIME]) for start in range(0, len(texts), _AT_A_TIME)]
    if not all(tables):
        return None
    parts, denominator = together(cast(list[Decimals], tables))
    return Decimals(cast(list[int], list(chain(*parts))), denominator), texts


def _read(texts: Sequence[str]) -> Decimals | None:
    forms = (joined := ",".join(texts)).translate(_AS_FORM).split(",")
    if len(forms) != len(texts) or not all(map(_FORM.fullmatch, distinct := set(forms))):
        return None
    if "e" in joined or "E" in joined:
        numbers = list(map(Decimal, texts))
        # An exact sum has as many places as the longest of its terms.
        most = -int(reduce(_EXACTLY.add, numbers, Decimal(0)).as_tuple().exponent)
        return Decimals(list(map(int, map(_EXACTLY.scaleb, numbers, repeat(Decimal(most))))), 10**most)
    places = {form: len(form.partition(".")[2]) for form in distinct}
    if not (most := max(places.values())):
        return Decimals(list(map(int, texts)))
    factors = map({form: 10 ** (most - own) for form, own in places.items()}.__getitem__, forms)
    return Decimals(list(map(mul, map(int, joined.replace(".", "").split(",")), factors)), 10**most)


def together(tables: Sequence[Decimals]) -> tuple[list[list[Rational]], int]:
    """Their numerators over the least denominator that they share."""
    common = lcm(*(own.denominator for own in tables))
    factors = [common // own.denominator for own in tables]
    return [
        list(own.numerators if factor == 1 else map(mul, own.numerators, repeat(factor)))
        for own, factor in zip(tables, factors, strict=True)
    ], common
