"""The one or two payoffs in each cell of a table, and what people and spreadsheets write that only looks like one."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from itertools import chain, filterfalse
from math import gcd, isclose
from typing import NoReturn

from verify.base.errors import InputError, brief
from verify.exact.expressions import DECIMAL, parse
from verify.games.months import may_be_month
from verify.games.stray import stray_pattern, why_marked, why_stray

_Payoffs = dict[str, list[str]]  # of each cell
Place = Callable[[str], str]  # where a cell with this text stands

_NUMBER = re.compile(rf"[-−+]?{DECIMAL.pattern}")
_PLAIN = r"-?[0-9]++(?:\.[0-9]++)?+(?:[eE][-+]?[0-9]++)?+"
_SINGLES = re.compile(rf"(?:{_PLAIN};)*+")
_PAIRS = re.compile(rf"(?:{_PLAIN},(?!0[0-9]) ?{_PLAIN};|\({_PLAIN}, ?{_PLAIN}\);)*+")
_WITHOUT_DRESSING = str.maketrans("", "", "( )")
_ITEM = r"[-−–+]?[\w.]+(?:/[\w.]+)?"
DECIMAL_COMMA = re.compile(r"[-−+]?[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?")
_COMMA_PAIR = re.compile(r"(\()? ?([-−+]?[0-9]+(?:,[0-9]+)?) ?[;|] ?([-−+]?[0-9]+(?:,[0-9]+)?) ?(?(1)\))")
_STARTS_AS_DECIMAL = re.compile(r"[-−+]?[0-9]+(?:\.[0-9]{3})*,[0-9]++(?!\.)[^;|]*")
_THOUSANDS = re.compile(r"[-−+]?[1-9][0-9]{0,2},[0-9]{3}(?:\.[0-9]+)?")
_BELOW_A_MILLION = re.compile(r"(?:[-−]?(?:[1-9][0-9]{0,2}\.[0-9]{3}|[0-9]{1,3});)*+")
_BELOW_ONE = re.compile(r"[-−]?0,[0-9]+")
_BELOW_A_THOUSAND = re.compile(r"[-−]?[0-9]{1,3},[0-9]+")
_NO_PAIR = re.compile(r"[-−]0,0*[1-9]|,[0-9]{5,}[1-9]")  # as in -0,5 or 1,333333
_PADDED = re.compile(r"[-−+]?[0-9.]+[, ]0[0-9][0-9.]*")  # nobody writes a second payoff as 05 or 000
_BRACKETED = re.compile(r"\(\s*[0-9.]+\s*\)")
_NEGATIVE = re.compile(r"\(([-−–][0-9.]+)\)")
_SPACED = re.compile(rf"([(\[])?\s*({_ITEM})\s+({_ITEM})\s*(?(1)[)\]])")
_TWO_FORMULAS = re.compile(r"[^\s,;|]*[\w.)]\s+[-−–+]?[\w.(][^\s,;|]*")
_ONE_NUMBER = re.compile(r"[-−+]?[0-9]+\s(?:[0-9]{3}(?:\.[0-9]+)?|[0-9]+/[0-9]+)")  # thousands, or a mixed fraction
_SUM = r"[-−–+]?[\w.]+(?:\s*[-−–+*]\s*[\w.]+)*"
_SLASHED = re.compile(rf"({_SUM})\s*/\s*({_SUM})")
_DASHED = re.compile(r"[-−–+]?[0-9.]+(?:[-−–]|\s+[-−–]\s)\s*[-−–]?[0-9.]+")
_DAY_AND_MONTH = re.compile(r"(?:[0-9]{1,2}|(?:19|20)[0-9]{2})[-–][0-9]{1,2}")
_MONTH = r"[^\W\d_]{3,6}[0-9]{0,2}\.?"  # in any language
DATE = re.compile(rf"[0-3]?\d-{_MONTH}(?:-\d{{2,4}})?|{_MONTH}[-.]\d\d|(?:0[1-9][-/]|[0-3]\d\.)[^\W\d_]\S*")
_LETTERS = re.compile(r"[^\W\d_]+")
WORD = re.compile(r"(?![IVX]+$)[^\W\d_]{3}|[\u2e80-\ud7ff]")  # starts a name such as Low or 合計, but not s1 or III
_START = r"(?:\b|_|row|col|zeilen|spalten)"  # of a word, as in row_min or rowMeans
_MEAN = re.compile(rf"(?i){_START}(aver|avg|mean|m[eé]di[ao]\b|mittelw|durchs|moyenne|promedio)")
_EXTREMES = {min: "m[ií]n|мин|最小", max: "m[aá]x|maks|massim|макс|最大"}
_RANK = "worst|best|^security$|security.(level|val)|guaranteed|sicherheitsn"  # either extreme: payoffs may be losses
_EXTREME = re.compile("|".join((*_EXTREMES.values(), _RANK)), re.IGNORECASE)
_SUMMARY = re.compile(
    rf"{_MEAN.pattern}|{_START}({_EXTREME.pattern}|tot|sum|somm?[ae]\b|(over)?all\b|gesamt|σ)"
    "|∑|summe|minimum|maximum|最[小大]"
)
_NOTE = re.compile(r"(?i)(note|comment|remark|source)s?")
_ANALYSIS = re.compile(r"(?i)(prob(abilit(y|ie))?|expected\b.*|best re(ply|sponse))s?")
_AS_A_PAIR = 'For two payoffs, write a pair such as "(3, 0)"'


def parts(cell: str) -> list[str]:
    """A cell's payoffs: one, or a pair with or without brackets."""
    for text in (cell, cell[1:-1]) if cell[:1] + cell[-1:] in ("()", "[]") else (cell,):
        depth = 0
        for position, character in enumerate(text):
            depth += (character in "([") - (character in ")]")
            if depth < 0:
                break
            if depth == 0 and character in ",;|":
                return [text[:position].strip(), text[position + 1 :].strip()]
    return [cell]


def is_pair(cell: str, may_have_decimal_commas: bool) -> bool:
    return len(parts(cell)) == 2 and not (may_have_decimal_commas and DECIMAL_COMMA.fullmatch(cell))


def _refuse(place: Place, cell: str, why: str) -> NoReturn:
    raise InputError(f"{place(cell)}: {why}")


def refuse_dates(cells: Iterable[str], place: Place) -> None:
    for cell in cells:
        if (found := stray_pattern().fullmatch(cell)) and not found["missing"]:
            _refuse(place, cell, why_stray(cell))


def roughly(cell: str) -> float:
    """A decimal or fraction as a float, since the exact value of one such as 1e999999999 takes hours."""
    top, slash, bottom = re.sub("[−–]", "-", cell).replace(",", ".").partition("/")
    return float(top) / float(bottom) if slash else float(top)


def _sums_up(name: str, shown: str, rest: Sequence[str]) -> bool:
    """Whether this number is the summary of the rest that its name promises, as far as a sheet would show."""
    with suppress(ValueError, ArithmeticError):
        value, *others = map(roughly, (shown, *rest))
        mean = sum(others) / len(others)
        if _MEAN.search(name):
            return abs(value - mean) < 0.51 / 10 ** len(shown.partition(".")[2]) and ("/" not in shown or value == mean)
        extremes = [extreme(others) for extreme, word in _EXTREMES.items() if re.search(word, name.lower())]
        summaries = extremes or ([min(others), max(others)] if re.search(_RANK, name.lower()) else [sum(others), mean])
        return any(isclose(own, value, rel_tol=1e-4) for own in summaries)
    return False


def _is_total(lines: Iterable[Sequence[object]]) -> bool:
    """Whether each ends in its sum, and not by design or by chance, as in 1, 2, 3 over 2, 4, 6, or in 0, 1, 1."""
    ratios = set()
    with suppress(ValueError, ArithmeticError):
        for *terms, last in (map(roughly, map(str, line)) for line in lines):
            if not isclose(sum(terms), last, rel_tol=1e-4, abs_tol=1e-12):
                return False
            if len(set(map(abs, terms := list(filter(None, terms))))) > 1:
                ratios.add(tuple(round(own / terms[0], 4) for own in terms))
        return len(ratios) > 1
    return False


def _are_margins(rows: Sequence[Sequence[object]]) -> bool:
    """Whether every row and column ends in the same extreme of the rest, as those of a pivot table may."""
    lines = [list(map(str, own)) for own in (*rows, *zip(*rows, strict=True))]
    return any(all(_sums_up(name, own[-1], own[:-1]) for own in lines) for name in ("min", "max"))


def _stands_out(rows: Sequence[Sequence[object]], i: int, j: int) -> bool:
    """Whether a cell is above or below the rest of its row and column, and no 0 that only fills a gap."""
    with suppress(ValueError, ArithmeticError, IndexError):
        cells = rows[i][j], *rows[i][:j], *rows[i][j + 1 :], *(row[j] for k, row in enumerate(rows) if k != i)
        value, *rest = map(roughly, map(str, cells))
        return value != 0 and not min(rest) <= value <= max(rest)
    return False


def _is_scale(names: Sequence[str]) -> bool:
    """Whether they run from one extreme to the other, as e_min, e_mid, e_max do."""
    return len(names) > 2 and len({own.lower().replace("min", "max") for own in (names[0], names[-1])}) == 1


def _summaries(names: Sequence[str], others: Sequence[str], lines: Iterable[Sequence[object]]) -> set[str]:
    """Those of the names whose numbers bear them out in every line. Summaries stand before or after the actions."""
    inner, crossing = (_without_summaries(own) for own in (names, others))
    outer = [place for place in range(len(names)) if place not in inner]
    kept = (
        [list(map(str, line)) for place, line in enumerate(lines) if place in crossing or not others] if outer else []
    )
    return {
        names[place]
        for place in outer
        for stop in (inner.stop, place)  # the last action may have such a name too
        if all(_sums_up(names[place], line[place], line[inner.start : stop]) for line in kept)
    }


def _without_summaries(names: Sequence[str]) -> range:
    """The places that remain once such names are taken from both ends, as long as two do."""
    start, stop = 0, len(names)
    while stop - start > 2 and _SUMMARY.search(names[stop - 1]):
        stop -= 1
    while stop - start > 2 and _SUMMARY.search(names[start]):
        start += 1
    return range(start, stop)


def refuse_summaries(
    beside: Sequence[object], above: Sequence[object], rows: Sequence[Sequence[object]], is_single: bool
) -> None:
    """Of a row or column that is no action. An action may be called Total or Max, so the numbers must bear that out."""
    names = {"column": list(map(str, above)), "row": list(map(str, beside))}
    found = {}
    for what, other in (("column", "row"), ("row", "column")):
        lines = rows if what == "column" or len(beside) < 3 else list(zip(*rows, strict=True))
        found[what] = _summaries(names[what], names[other], lines)
        if is_single and names[what][2:] and WORD.match(names[what][-1]) and _is_total(lines):
            found[what].add(names[what][-1])
        if _is_scale(names[what]) and not found[what].issuperset((names[what][0], names[what][-1])):
            found[what].clear()
        last = names[what][-1] if names[what][2:] and names[other][2:] else ""
        if _SUMMARY.search(last) and not _EXTREME.search(last) and last == names[other][-1] and _are_margins(rows):
            found[what].add(last)
    for name in filter(_EXTREME.search, found["row"] & found["column"]):
        # Where extremes cross, nothing new appears. In a game of coordination, an action's own payoff does.
        if _stands_out(rows, names["row"].index(name), names["column"].index(name)):
            found["row"].remove(name)
    for what, other in (("column", "row"), ("row", "column")):
        for name in names[what] if len(names[what]) > 2 else ():
            # A name in both margins is an action of both players, unless it fails as one in both.
            is_note = _ANALYSIS.fullmatch(name) or (_NOTE.fullmatch(name) and name not in names[other])
            if is_note or (name in found[what] and (name in found[other] or name not in names[other])):
                why = "be no action" if is_note else "sum up the others"
                raise InputError(
                    f"the {what} {brief(name)} seems to {why}. Delete it, or rename the action to a letter"
                )


def _refuse_odd_cells(cells: Collection[str], place: Place, are_all_dashed: bool) -> None:
    for cell in cells:
        if not cell:
            raise InputError(f"{place(cell)} is empty")
        if stray_pattern().fullmatch(cell):
            _refuse(place, cell, why_stray(cell))
        if _BRACKETED.fullmatch(cell):
            _refuse(place, cell, f"spreadsheets show negative numbers as {brief(cell)}; use a sign, not brackets")
        if why := why_marked(cell):
            _refuse(place, cell, why)
        if are_all_dashed or _DAY_AND_MONTH.fullmatch(cell):
            _refuse(place, cell, f"{brief(cell)} may be a pair or a date. {_AS_A_PAIR}, and for one, its value")


def _is_odd_fraction(top: str, bottom: str) -> bool:
    """Whether nobody who meant a fraction below 1 would write it so."""
    if not (_NUMBER.fullmatch(top) and _NUMBER.fullmatch(bottom)):
        return top.lstrip("-−–+") == bottom.lstrip("-−–+")
    if not ((top := top.lstrip("-−+")).isdecimal() and bottom.isdecimal() and len(top) <= len(bottom) < 100):
        return True
    return int(top) >= int(bottom) or gcd(int(top), int(bottom)) > 1


def _bare(cells: Collection[str]) -> list[str]:
    """Without the brackets that mark no formula: those of a negative number, and those that every cell has."""
    texts = [_NEGATIVE.sub(r"\1", cell) if "(" in cell else cell for cell in cells]
    return [text[1:-1].strip() for text in texts] if all(text[:1] + text[-1:] == "()" for text in texts) else texts


def _refuse_slashed_pairs(cells: Collection[str], place: Place) -> None:
    found = {cell: own for cell, own in zip(cells, map(_SLASHED.fullmatch, _bare(cells)), strict=True) if own}
    or_zero = " or is 0" if "0" in cells else ""
    # A bare 0 may stand for 0/0, and b-c/2 may be a pair. But 3/2 beside either is an ordinary fraction.
    are_bare = "0" not in cells and not any(re.search(r"[\w.]\s*[-−–+*]", cell) for cell in found)
    for cell, own in found.items() if len(found) == len(cells) - ("0" in cells) else ():
        is_telling = are_bare or own[2] in ("0", "1", own[1]) or own[2][0] in "-−–"
        if is_telling and _is_odd_fraction(*own.groups()):
            _refuse(
                place,
                cell,
                f"every cell has a slash{or_zero}, so {brief(cell)} may be a fraction or a pair."
                f" {_AS_A_PAIR}. For fractions, put just one of them in brackets: ({brief(own[0])})",
            )


def _spaced_pairs(cells: Collection[str], place: Place) -> _Payoffs | None:
    """Pairs such as `1 -1`, which would otherwise be subtractions."""
    pairs = {own[0]: list(own.groups()[1:]) for own in map(_SPACED.fullmatch, cells) if own}
    numeric = [cell for cell, pair in pairs.items() if all(_NUMBER.match(part.replace("–", "-")) for part in pair)]
    if len(numeric) == len(cells) and not all(map(_ONE_NUMBER.fullmatch, cells)):
        return pairs
    for cell in cells if all(cell in pairs or _TWO_FORMULAS.fullmatch(cell) for cell in cells) else numeric:
        why = f"{brief(cell)} may be one payoff or a pair. {_AS_A_PAIR}; for one, use no space"
        _refuse(place, cell, why)
    return None


def _has_decimal_commas(cells: Collection[str], place: Place) -> bool:
    """Refuses where the commas inside cells could as well be something else."""
    commas = [cell for cell in cells if "," in cell and len(parts(cell)) == 2]
    if not commas or not all(map(DECIMAL_COMMA.fullmatch, commas)):
        return False
    if all(map(_THOUSANDS.fullmatch, commas)) or any("." in other for other in cells):
        cell = commas[0]
        _refuse(place, cell, f"{cell} is ambiguous; write {cell.replace(',', '.')} or {cell.replace(',', '')}")
    return True


def _pairs_with_decimal_commas(cells: Collection[str], place: Place) -> _Payoffs:
    """Such as (1,5; 2), if all cells are so written."""
    pairs = {own[0]: own.groups()[1:] for own in map(_COMMA_PAIR.fullmatch, cells) if own}
    if len(pairs) < len(cells):
        return {}
    homes = {part: cell for cell, pair in pairs.items() for part in pair}
    if not _has_decimal_commas(homes, lambda part: place(homes[part])):
        return {}
    return {cell: [part.replace(",", ".") for part in pair] for cell, pair in pairs.items()}


def _are_all(cells: re.Pattern[str], rows: Sequence[list[str]]) -> bool:
    return all(cells.fullmatch(text := ";".join(row) + ";") and text.count(";") == len(row) for row in rows)


def refuse_other_locales(rows: Sequence[list[str]], place: Place, may_have_decimal_commas: bool) -> None:
    """Of a table in which every cell is also one number, and another one, as some country writes them."""
    cell = rows[0][0]
    if all(map(_THOUSANDS.fullmatch, chain(*rows))):
        _refuse(place, cell, f"{cell} is ambiguous; write {cell.replace(',', '')} for one payoff, or ({cell}) for two")
    # Sheets and Calc keep a decimal comma in a file of commas. No game gives player 1 nothing but 0.
    decimal = _BELOW_A_THOUSAND if any(_NO_PAIR.search(" ".join(row)) for row in rows) else _BELOW_ONE
    if all(map((_STARTS_AS_DECIMAL if may_have_decimal_commas else decimal).fullmatch, chain(*rows))):
        point = cell.replace(".", "").replace(",", ".")
        _refuse(place, cell, f"{cell} may be a decimal or two payoffs; write {point} or ({cell})")


def refuse_thousands(array: Sequence[list[str]], lines: Sequence[int], may_have_decimal_commas: bool) -> None:
    """Decimals are padded all or none, so 2.500 beside 750 is no 2.5. But a program may pad each column on its own."""
    points = sum("".join(row).count(".") for row in array)
    if not (0 < points < len(array) * len(array[0]) and _are_all(_BELOW_A_MILLION, array)):
        return
    for alike in [set(chain(*array))] if may_have_decimal_commas else map(set, zip(*array, strict=True)):
        padded = min((own for own in alike if "." in own and own.endswith("0")), default="")
        if padded and any(len(own.lstrip("-−")) in (2, 3) for own in alike):
            line = next(line for line, row in zip(lines, array, strict=True) if padded in row)
            raise InputError(
                f"line {line}: {padded} is ambiguous; write {padded.replace('.', '')} or {roughly(padded):g}"
            )


def plain_arrays(rows: Sequence[list[str]]) -> list[list[list[str]]] | None:
    """Each player's array, quickly, where every cell is one number or every cell two, and none is in doubt."""
    if _are_all(_SINGLES, rows):
        return [list(rows)]
    if not _are_all(_PAIRS, rows):
        return None
    pairs = (",".join(row).translate(_WITHOUT_DRESSING).split(",") for row in rows)
    return [list(own) for own in zip(*((both[::2], both[1::2]) for both in pairs), strict=True)]


def payoffs_in(cells: Collection[str], place: Place, may_have_decimal_commas: bool, named: Iterable[str]) -> _Payoffs:
    """The payoffs of each of a table's distinct cells: one in all of them, or two."""
    first, special = next(iter(cells)), [cell for cell in cells if not _NUMBER.fullmatch(cell)]
    _refuse_odd_cells(special, place, all(map(_DASHED.fullmatch, _bare(cells))))
    result = {cell: [cell] for cell in cells}
    _refuse_slashed_pairs(cells, place)
    result |= _spaced_pairs(cells, place) or {cell: parts(cell) for cell in special}
    if may_have_decimal_commas and _has_decimal_commas(cells, place):
        result |= {cell: [cell.replace(",", ".")] for cell in special if DECIMAL_COMMA.fullmatch(cell)}
    result |= _pairs_with_decimal_commas(cells, place)
    for cell, own in result.items():
        if len(own) == 2 and _PADDED.fullmatch(cell):
            _refuse(place, cell, f"{brief(cell)} looks like one number; decimals take a point, thousands no mark")
        if len(own) != len(result[first]):
            why = (
                f"{brief(cell)!r} and the first cell differ in their number of payoffs: every cell needs one, or every"
                " cell two. Decimals take a point, and thousands no separator."
            )
            _refuse(place, cell, why)
    formulas = {part: cell for cell, own in result.items() for part in filterfalse(_NUMBER.fullmatch, own)}
    # A day beside a month is a formula only if that word is known as a symbol: it is `named`, or in another.
    known = set(_LETTERS.findall(" ".join(chain(named, filterfalse(DATE.fullmatch, formulas)))))
    for part, cell in formulas.items():
        word = _LETTERS.findall(part)[0] if DATE.fullmatch(part) else ""
        if stray_pattern().fullmatch(part) or (word and word not in known and may_be_month(word)):
            _refuse(place, cell, why_stray(part))
        try:
            parse(part)
        except InputError as error:
            _refuse(place, cell, f"cannot read {brief(part)!r}: {error}")
    return result
