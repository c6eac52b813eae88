"""A sheet as LaTeX, Markdown and CSV. `checker.frames` must accept what stands here round the body."""

from collections.abc import Callable
from contextlib import suppress
from itertools import groupby

from verify.base.errors import InputError
from verify.base.markup import latex_text, markdown_text, spreadsheet_text
from verify.exact.values import read_value
from verify.kernel.sheets import body
from verify.kernel.sheets.body import WIDEST, is_numeric, latex_entry, with_standings
from verify.kernel.sheets.entries import NUMBER, Entry
from verify.views.table_sheet import Sheet
from verify.views.table_words import Heading

# A table with more lines than this, its notes included, may run over several pages.
LONGEST = 42
_OPENING = r"""% Written by `verify table`. You may edit the caption, the label, the headings and the notes, but no row.
% Compile it as it stands, or \input it in a paper that loads array, booktabs and longtable.
% In a paper that also loads graphicx, a wide table shrinks to fit the page.
\expandafter\ifx\csname @nodocument\endcsname\relax
\def\verifytableend{}
\else
\def\verifytableend{\end{document}}
\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[paperwidth=WIDTHmm,paperheight=297mm,margin=15mm]{geometry}
\usepackage{array,booktabs,graphicx,longtable}
\setlength{\LTcapwidth}{\textwidth}
\begin{document}
\fi
"""
_SHRINK = r"""\providecommand{\resizebox}[3]{#3}
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"""


def _is_set_right(column: tuple[Entry, ...]) -> bool:
    return all(is_numeric(entry) or not entry.text for entry in column)


def _length(entry: Entry) -> int:
    """An exponent is set as a power of ten."""
    return len(entry.text) + (3 * entry.text.count("e") if is_numeric(entry) else 0)


def _latex_head(headings: list[Heading]) -> str:
    spans: list[str] = []
    rules, done = "", 0
    for group, own in groupby(headings, lambda heading: heading.group):
        count = len(list(own))
        if group:
            spans.append(rf"\multicolumn{{{count}}}{{c}}{{{latex_text(group)}}}")
            rules += rf"\cmidrule(lr){{{done + 1}-{done + count}}}"
        else:
            spans += [""] * count
        done += count
    names = " & ".join(latex_entry(Entry(heading.name)) for heading in headings)
    groups = [" & ".join(spans) + r" \\", rules] if rules else []
    return "\n".join([r"\toprule", *groups, names + r" \\", r"\midrule"])


def latex(sheet: Sheet) -> str:
    rows, headings, notes = with_standings(sheet.lines), sheet.headings, sheet.notes
    columns = list(zip(*rows, strict=True))
    kinds, width = "", 55  # in millimetres, and ample
    for heading, column in zip(headings, columns, strict=True):
        size, is_right = max(len(heading.name), *(len(entry.text) for entry in column)), _is_set_right(column)
        is_wrapped = size > WIDEST and not is_right
        kinds += r">{\raggedright\arraybackslash}p{20em}" if is_wrapped else "r" if is_right else "l"
        width += 75 if is_wrapped else 2 * size + (13 if heading.group else 5)
    head, caption = _latex_head(headings), rf"\caption{{{latex_text(sheet.caption)}}}\label{{{sheet.label}}}"
    foot = [r"{\footnotesize\raggedright", *(rf"{latex_text(note)}\par" for note in notes), "}"]
    if sum(1 + max(len(own.text) for own in row) // WIDEST for row in rows) + len(notes) <= LONGEST:
        before = [
            r"\begin{table}[htbp]",
            r"\centering",
            caption,
            r"\medskip",
            _SHRINK,
            rf"\begin{{tabular}}{{{kinds}}}",
        ]
        before, after = [*before, head], [r"\bottomrule", r"\end{tabular}}\par\medskip", *foot, r"\end{table}"]
    else:
        # An unprinted row of the longest entries lines the columns up in LaTeX's first run.
        widest = " & ".join(latex_entry(max(column, key=_length)) for column in columns)
        before = [rf"\begin{{longtable}}{{{kinds}}}", rf"{widest} \kill", rf"{caption} \\", head, r"\endfirsthead"]
        before, after = [*before, head, r"\endhead", r"\bottomrule", r"\endfoot"], [r"\end{longtable}", *foot]
    opening = _OPENING.replace("WIDTH", str(min(max(width, 210), 5000)))
    return opening + "\n".join([*before, *body.latex(sheet.lines), *after, r"\verifytableend", ""])


def markdown(sheet: Sheet) -> str:
    titles = (markdown_text(heading.title) for heading in sheet.headings)
    dashes = ("---:" if _is_set_right(own) else "---" for own in zip(*with_standings(sheet.lines), strict=True))
    head = [markdown_text(sheet.caption), "", *(f"| {' | '.join(row)} |" for row in (titles, dashes))]
    return "\n".join([*head, *body.markdown(sheet.lines), "", *(f"- {markdown_text(own)}" for own in sheet.notes), ""])


def _flat_titles(sheet: Sheet) -> list[str]:
    split = zip(sheet.headings, [*body.split_columns(sheet.lines), False], strict=True)
    titles = [own.title + end for own, is_split in split for end in ((", low", ", high") if is_split else ("",))]
    return [*titles, "Confidence", "Remark"]


def comma_separated(sheet: Sheet) -> str:
    head = body.csv_line(map(spreadsheet_text, _flat_titles(sheet)))
    return "\n".join([head, *body.comma_separated(sheet.lines), ""])


def _value(entry: Entry) -> object:
    if entry.kind == NUMBER:
        with suppress(InputError):  # it is a division by zero, or too large to spell out
            return read_value(entry.text)
    return entry.text or None


def records(sheet: Sheet) -> tuple[list[str], list[list[object]]]:
    """The titles and rows of the CSV file, as values."""
    return _flat_titles(sheet), [list(map(_value, row)) for row in body.flat(sheet.lines)]


RENDERINGS: dict[str, Callable[[Sheet], str]] = {"table.tex": latex, "table.md": markdown, "table.csv": comma_separated}
