"""A sheet as a LaTeX table that fits the page. `checker.frames` must accept what stands here round the body.

Lengths are in ems. A table that is too wide first wraps its headings and entries, and then takes a smaller type.
"""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from verify.base.markup import latex_text, printable
from verify.kernel.sheets.body import is_numeric, latex_entry, with_standings
from verify.kernel.sheets.entries import NUMBER, Entry
from verify.views.latex_opening import opening
from verify.views.table_sheet import Sheet
from verify.views.table_words import Heading

# The text of a plain article is so wide in normal type, in that of footnotes and in the smallest. It has so many lines.
PAGE, SMALL_PAGE, TINY_PAGE, LINES = 34, 40, 50, 42
BREAK = r"\allowbreak{}"
SHORT = 2.5  # a word this narrow, such as A,B, is never broken
GAP = 0.7  # between the columns of a tight table
_END = r"\verifytableend"
_COMMENT = r"""% Written by `verify table`. You may edit the caption, the label, the headings and the notes, but no row.
% Compile it as it stands, or \input it in a paper that loads array, booktabs and longtable.
% A wide table takes a smaller type. If that is not enough, load graphicx or turn the page.
"""
_SIGNS = {0.3: " ,.:;'[]il", 0.4: "()fjrtI", 0.56: "bdhnpuk", 0.79: "+-=ABCDEFGHKLNOPQRTUVXYZ@&w", 1.03: "MWm%#"}
_WIDTHS = {sign: width for width, signs in _SIGNS.items() for sign in signs}


@lru_cache(1 << 14)
def _width(tex: str) -> float:
    """About that in Computer Modern, and rather more."""
    signs = re.sub(r"\\[a-zA-Z]+", "M ", re.sub(r"\\allowbreak|\\texttt", "", tex))
    signs = re.sub(r"[\\{}$^]", "", signs)
    if r"\texttt" in tex:
        return 0.54 * len(signs)
    return sum(_WIDTHS.get(sign, 0.53 if sign.isascii() else 0.79) for sign in signs)


def _breakable(tex: str) -> str:
    """With places to break within names, ranges and formulas, of those that `checker.frames` overlooks."""
    places = r"[^\W_]{16}(?=\w)|(?:[,;)@/]|\{\*\})(?![ },;)]|\{\}|\\,|\\allowbreak|$)"
    words = tex.split(" ")
    return " ".join(
        re.sub(places, lambda own: own[0] + BREAK, word) if _width(word) > SHORT else word for word in words
    )


def _pieces(tex: str) -> list[float]:
    """The widths of what cannot be broken."""
    font = r"\texttt" if r"\texttt" in tex else ""
    return [_width(font + own) for own in _breakable(tex).replace(BREAK, " ").split(" ")]


class _Column(NamedTuple):
    """It needs at `least` so much room, and `most` if nothing is wrapped. Its entries alone take `body`."""

    least: float
    body: float
    most: float
    is_right: bool

    def within(self, cap: float) -> float:
        # A range takes one line or two, so a width in between gains nothing.
        sizes = (self.least, max(self.least, self.body), self.most) if self.is_right else (self.least, self.most, cap)
        return max([self.least, *(size for size in sizes if size <= min(cap, self.most))])

    def kind(self, width: float) -> str:
        if width == self.most:
            return "r" if self.is_right else "l"
        return rf">{{\ragged{'left' if self.is_right else 'right'}\arraybackslash}}p{{{width + 0.05:.1f}em}}"


def is_set_right(column: tuple[Entry, ...]) -> bool:
    return all(is_numeric(entry) or not entry.text for entry in column)


def _column(heading: Heading, entries: tuple[Entry, ...]) -> _Column:
    name, cells = latex_entry(Entry(heading.name)), {latex_entry(own): own.kind for own in dict.fromkeys(entries)}
    body = max(map(_width, cells))
    most = max(body, _width(name))
    needs = [_width(tex) if kind == NUMBER else max(_pieces(tex)) for tex, kind in cells.items()]
    # A long text gets room enough not to run down the whole page.
    least = max(*needs, *_pieces(name), min(0.65 * body, 2 + 0.7 * math.sqrt(body), 25), 0.5 * math.sqrt(most))
    return _Column(min(least, most), body, most, is_set_right(entries))


def _head(headings: list[Heading], names: list[str], widths: list[float]) -> str:
    spans: list[str] = []
    rules, done = "", 0
    for group, own in groupby(headings, lambda heading: heading.group):
        count = len(list(own))
        if group:
            room = sum(widths[done : done + count]) + GAP * (count - 1)
            kind = "c" if _width(group) <= room else rf">{{\centering\arraybackslash}}p{{{max(room, 4.5):.1f}em}}"
            spans.append(rf"\multicolumn{{{count}}}{{{kind}}}{{{latex_text(group)}}}")
            rules += rf"\cmidrule(lr){{{done + 1}-{done + count}}}"
        else:
            spans += [""] * count
        done += count
    groups = [" & ".join(spans) + r" \\", rules] if rules else []
    return "\n".join([r"\toprule", *groups, " & ".join(names) + r" \\", r"\midrule"])


def _prose(text: str) -> str:
    """Only a word that could overrun a line is given places to break."""
    return " ".join(_breakable(own) if _width(own) > 15 else own for own in latex_text(text).split(" "))


def _smaller(width: float, *sizes: str) -> str:
    """The em shrinks with the type, so this stops at the first size that fits."""
    return "".join(rf"\ifdim\linewidth<{width:.1f}em\{size}\fi" for size in sizes)


def _into_margins(*skips: str) -> str:
    """What is still too wide runs into both margins, and so stays on the page."""
    return "".join(rf"\setlength{{\{skip}}}{{0pt plus 1fill minus 1in}}" for skip in skips)


def _layout(sheet: Sheet) -> tuple[list[_Column], list[float], float]:
    """The columns, their widths, and that of the table."""
    columns = list(map(_column, sheet.headings, zip(*with_standings(sheet.lines), strict=True)))
    # The widest columns give way first.
    for cap in range(2 * SMALL_PAGE, -1, -1):
        widths = [own.within(cap / 2) for own in columns]
        if (total := sum(widths) + GAP * len(widths)) <= SMALL_PAGE:
            break
    return columns, widths, total


def _spelled(entry: Entry, room: float) -> str:
    return _breakable(tex) if _width(tex := latex_entry(entry)) > room else tex


def _height(tex: str, room: float) -> int:
    """In lines, of which a wrapped one is seldom full."""
    return 1 if _width(tex) <= room else min(len(_pieces(tex)), math.ceil(1.2 * _width(tex) / room))


def latex(sheet: Sheet) -> str:
    columns, widths, total = _layout(sheet)
    kinds = "".join(map(_Column.kind, columns, widths))
    entries = [[Entry(own.name) for own in sheet.headings], *with_standings(sheet.lines)]
    names, *rows = (list(map(_spelled, row, widths)) for row in entries)
    head, body = _head(sheet.headings, names, widths), [" & ".join(row) + r" \\" for row in rows]
    caption, notes = rf"\caption{{{_prose(sheet.caption)}}}\label{{{sheet.label}}}", list(map(_prose, sheet.notes))
    foot = [r"{\footnotesize\raggedright", *(rf"{note}\par" for note in notes), "}"]
    is_tight = sum(widths) + 1.2 * len(widths) > PAGE
    tight = [_smaller(total, "small", "footnotesize") + r"\setlength{\tabcolsep}{2.6pt}"] if is_tight else []
    smallest = _smaller(total, "scriptsize", "tiny") if is_tight else ""
    # A smaller type has more lines to the page, and the smallest has twice as many.
    height = sum(max(map(_height, row, widths)) for row in [names, *rows]) * max(0.5, min(1, PAGE / total))
    if height + _height(caption, PAGE) + 0.8 * sum(_height(note, SMALL_PAGE) for note in notes) + 3 <= LINES:
        before = [r"\begin{table}[htbp]", r"\centering\sloppy", caption, r"\medskip", *tight]
        before += [_into_margins("leftskip", "rightskip")] if is_tight else []
        before.append(rf"\providecommand{{\resizebox}}[3]{{{smallest}#3}}")
        before.append(r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%")
        before += [rf"\begin{{tabular}}{{{kinds}}}", head]
        after = [r"\bottomrule", r"\end{tabular}}\par\medskip", *foot, r"\end{table}"]
    else:
        # An unprinted row of the longest entries lines the columns up in LaTeX's first run.
        widest = " & ".join(max(column, key=_width) for column in zip(*rows, strict=True))
        before = [r"\begingroup\sloppy", *(own + smallest for own in tight)]
        before += [_into_margins("LTleft", "LTright")] if is_tight else []
        before += [rf"\begin{{longtable}}{{{kinds}}}", rf"{widest} \kill", rf"{caption} \\", head, r"\endfirsthead"]
        before += [head, r"\endhead", r"\bottomrule", r"\endfoot"]
        after = [r"\end{longtable}", r"\endgroup", *foot]
    # By itself it is on A4, unless even the type of subscripts needs more.
    paper = min(max(math.ceil(30 + 2.85 * total), 210), 5000)
    preamble = [rf"\usepackage[paperwidth={paper}mm,paperheight=297mm,margin=15mm]{{geometry}}"]
    preamble += [r"\usepackage{array,booktabs,graphicx,longtable}", r"\setlength{\LTcapwidth}{\textwidth}"]
    return _COMMENT + opening(_END, *preamble) + "\n".join([*before, *body, *after, _END, ""])


def advice(sheet: Sheet, tex: str) -> Iterator[str]:
    """What the author should know before printing `tex`, which `latex` made of the sheet."""
    if _layout(sheet)[-1] > TINY_PAGE:
        cure = "put it on a landscape page" if r"\begin{longtable}" in tex else "load graphicx, and it shrinks to fit"
        yield f"table.tex is wider than the text of a plain article even in the smallest type: {cure}."
    if lacking := re.search(r"\(U\+([0-9A-F]{4,5})\)", tex):
        letter = printable(chr(int(lacking[1], 16)))
        yield f"pdflatex lacks letters such as {letter}, which table.tex spells {lacking[0]}."
