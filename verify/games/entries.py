"""From payoffs as users give them to exact values: substitution, rounding and the noise guard."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from verify.base.errors import InputError, brief
from verify.exact.settings import Settings
from verify.exact.values import Value, as_text, read_value
from verify.games.assumptions import assumptions_in
from verify.games.changes import rounded
from verify.games.decimals import read_decimals
from verify.games.noise import ADVICE, near_tie, noise_level, unrounded_texts
from verify.games.options import Options
from verify.games.stray import refuse_stray

_SPACED_PAIR = re.compile(r"\s*[-−–+]?[0-9./]+\s+[-−–+][0-9./]+\s*")
# With no leading zero, as in 03/04, it can be no date. It needs none of the guards, which cost more than reading it.
_PLAIN_FRACTION = re.compile(r"(-?[1-9][0-9]{0,39})/([1-9][0-9]{0,39})")


class Payoffs(NamedTuple):
    """One player's."""

    values: Sequence[Value]
    noise: Fraction  # the relative error that they may carry
    unrounded: Sequence[Value] | None  # with fractions for the decimals that round them, if any do


def _read_each(
    entries: Sequence[object], place: Callable[[int], str], settings: Settings, assume: Sequence[str]
) -> tuple[list[Value], list[str]]:
    """The values, and the texts of those that are not exact by their type."""
    value: Value | None
    values: list[Value] = []
    texts = [""] * len(entries)
    known: dict[str | int, Value] = {}
    for position, entry in enumerate(entries):
        if type(entry) is Fraction:
            value = entry
        elif type(entry) is int:
            value = known[entry] if entry in known else known.setdefault(entry, Fraction(entry))
        elif type(entry) is str and entry not in known and (plain := _PLAIN_FRACTION.fullmatch(entry)):
            texts[position] = entry
            value = known[entry] = Fraction(int(plain[1]), int(plain[2]))
        else:
            try:
                text = texts[position] = settings.apply(entry)
                if (value := known.get(text)) is None:
                    refuse_stray(entry, chain(settings, settings.context, assume, entries))
                    if _SPACED_PAIR.fullmatch(text):
                        raise InputError(f'{brief(text)} may be one payoff or a pair. Use no space, or "cells"')
                    value = known[text] = read_value(text)
            except InputError as error:
                raise InputError(f"{place(position)}: {error}") from None
        values.append(value)
    return values, texts


def read_payoffs(
    entries: Sequence[object], place: Callable[[int], str], settings: Settings, options: Options
) -> Payoffs:
    """`place` describes a position."""
    assume = assumptions_in(options.get("assume"))
    values, texts = read_decimals(entries) or _read_each(entries, place, settings, assume)
    if (digits := options.get("round")) is not None:
        return Payoffs(rounded(values, digits), Fraction(0), None)
    noise = noise_level(entries, texts)
    if pair := near_tie(entries, texts, values, noise):
        first, second = (f"{brief(texts[k] or as_text(values[k]))} ({place(k)})" for k in pair)
        raise InputError(f"{first} and {second} differ by what may be rounding noise, and ties matter. {ADVICE}")
    meant = {text: read_value(plain) for text, plain in unrounded_texts(texts).items()}
    return Payoffs(values, noise, list(map(meant.get, texts, values)) if meant else None)
