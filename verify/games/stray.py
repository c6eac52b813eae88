"""What a spreadsheet leaves in place of a payoff and would read as a formula: a date, or a mark for a missing value."""

import re
from collections.abc import Iterable
from functools import cache

from verify.base.errors import InputError, brief
from verify.exact.expressions import DECIMAL

# A certificate may hold any other word, so this list cannot grow. In a table, cells.py tells a date by its form.
_MONTH = (
    r"(?:jan(?:v|uary)?|ene|feb(?:ruary)?|févr?|mar(?:s|ch)?|mär|mrz|apr(?:il)?|avr|abr|ma[yi]|june?|juin|july?|juil"
    r"|aug(?:ust)?|août|sep(?:t|tember)?|oct(?:ober)?|okt|nov(?:ember)?|dec(?:ember)?|dez|déc|dic"
    r"|gen|mag|giu|lug|ago|set|ott|fev|out|mrt|mei|maj|sty|lut|kwi|cze|lip|sie|wrz|paź|lis|gru"
    r"|oca|şub|nis|haz|tem|ağu|eyl|eki|kas|ara"
    r"|янв|фев|мар|апр|май|июн|июл|авг|сен|окт|ноя|дек)\.?"
)
_STRAY = (
    rf"[0-9]{{1,2}}(?:[-/ ]|\. ?){_MONTH}(?:[-/ ][0-9]{{2,4}})?|{_MONTH}[-/ ][0-9]{{1,4}}(?:[-/ ][0-9]{{2,4}})?"
    r"|(?:[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\2(?:[0-9]{2}){1,2})(?:[ T][0-9:]+)?"
    r"|0[1-9]/[0-9]{2}|[0-9]{2}/0[1-9]|(?P<missing>n/a|na|null|none|tbd|true|false|wahr|falsch|vrai|faux)"
)
_NAME = r"[^\W\d]\w*"


@cache
def stray_pattern() -> re.Pattern[str]:
    """It is slow to compile, and a game of plain numbers never needs it."""
    return re.compile(_STRAY, re.IGNORECASE)


def why_stray(text: str) -> str:
    if (found := stray_pattern().fullmatch(text)) and found["missing"]:
        return f"the payoff is missing ({text}). Give a number or, if this is a formula, put it in brackets"
    return f"{text} is a date, as spreadsheets make of fractions. Retype it or, if a formula, put it in brackets"


def why_marked(text: str) -> str:
    """Empty unless it is written as w* - c or 3.1 +- 0.2, which would be a product and a difference."""
    if "+" in text and re.fullmatch(rf"\s*[-−–+]?{DECIMAL.pattern}\s*\+[-−–]\s*{DECIMAL.pattern}\s*", text):
        return f"{brief(text)} may be a mean with its error, or a difference; give one number"
    is_starred = "*" in text and re.search(r"[\w)]\*\s+[-−–+]\s", text)
    return f"a star in {brief(text)} may be a mark or a product; write w_star - c, or w*(-c)" if is_starred else ""


def refuse_stray(entry: object, context: Iterable[object] = ()) -> None:
    """Only a text can be one, and it is a formula if the formulas of its `context` have all its symbols too."""
    if isinstance(entry, str) and (why := why_marked(entry)):
        raise InputError(why)
    if isinstance(entry, str) and stray_pattern().fullmatch(entry.strip()):
        others = " ".join(own for own in context if isinstance(own, str) and not stray_pattern().fullmatch(own.strip()))
        if not set() < set(re.findall(_NAME, entry)) <= set(re.findall(_NAME, others)):
            raise InputError(why_stray(entry.strip()))


def bracketed(item: object) -> object:
    """A formula's text, or lists of them, written so that none is taken for a stray when it is read again."""
    if isinstance(item, list):
        return list(map(bracketed, item))
    return f"({item})" if isinstance(item, str) and stray_pattern().fullmatch(item) else item
