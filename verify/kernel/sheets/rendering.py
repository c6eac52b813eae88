"""A sheet as LaTeX, Markdown and CSV."""

import csv
import io
import re
from collections.abc import Callable
from itertools import groupby

from verify.base.markup import latex_text, markdown_text, spreadsheet_text
from verify.kernel.sheets.columns import Column
from verify.kernel.sheets.entries import FORMULA, NUMBER, RANGE, TEXT, Entry
from verify.kernel.sheets.sheet import Sheet, with_footnotes

# A column with more characters than this is set as a paragraph.
WIDEST = 44
# A table with more lines than this, its notes included, may run over several pages.
LONGEST = 42
_OPENING = r"""% Written by `verify table`. Any edit makes `verify check` reject this folder.
% Compile it as it stands, or \input it in a paper that loads array, booktabs and longtable.
\expandafter\ifx\csname @nodocument\endcsname\relax
\def\verifytableend{}
\else
\def\verifytableend{\end{document}}
\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[paperwidth=WIDTHmm,paperheight=297mm,margin=15mm]{geometry}
\usepackage{array,booktabs,longtable}
\setlength{\LTcapwidth}{\textwidth}
\begin{document}
\fi
"""


def _is_numeric(entry: Entry) -> bool:
    return entry.kind == NUMBER or (entry.kind == RANGE and bool(entry.low))


def _is_set_right(sheet: Sheet, column: int) -> bool:
    return all(_is_numeric(line.entries[column]) or not line.entries[column].text for line in sheet.lines)


def _maths(number: str) -> str:
    number = re.sub(r"\^(-?[0-9]+)", r"^{\1}", number)
    return re.sub(r"[eE]\+?(-?[0-9]+)", r"\\times10^{\1}", number).removeprefix(r"1\times")


def _latex_entry(entry: Entry) -> str:
    if _is_numeric(entry):
        return f"${_maths(entry.text)}$" if entry.kind == NUMBER else rf"$[{_maths(entry.low)},\,{_maths(entry.high)}]$"
    text = latex_text(entry.text, may_break=len(entry.text) > WIDEST)
    return rf"\texttt{{{text}}}" if entry.kind == FORMULA else text


def _length(entry: Entry) -> int:
    return len(entry.text) + 3 * entry.text.count("e") * _is_numeric(entry)


def _latex_row(cells: list[str]) -> str:
    return " & ".join(cells) + " \\\\\n"


def _latex_head(columns: list[Column]) -> str:
    spans, rules, done = [], "", 0
    for group, own in groupby(columns, lambda column: column.group):
        count = len(list(own))
        spans += [rf"\multicolumn{{{count}}}{{c}}{{{latex_text(group)}}}"] if group else [""] * count
        rules += rf"\cmidrule(lr){{{done + 1}-{done + count}}}" * bool(group)
        done += count
    names = _latex_row([_latex_entry(Entry(column.name)) for column in columns])
    return "\\toprule\n" + f"{_latex_row(spans)}{rules}\n" * bool(rules) + names + "\\midrule\n"


def latex(sheet: Sheet) -> str:
    standings, notes = with_footnotes(sheet)
    kinds, width = "", 60 + 2 * max(map(len, standings))  # in millimetres, and ample
    for k, column in enumerate(sheet.columns):
        texts = [column.name, *(line.entries[k].text for line in sheet.lines)]
        size, is_right = max(map(len, texts)), _is_set_right(sheet, k)
        is_wrapped = size > WIDEST and not is_right
        kinds += r">{\raggedright\arraybackslash}p{70mm}" if is_wrapped else "r" if is_right else "l"
        width += 75 if is_wrapped else 5 + 2 * size + 8 * bool(column.group)
    head, caption = _latex_head([*sheet.columns, Column("Standing")]), f"\\caption{{{latex_text(sheet.caption)}}}"
    rows = [[*line.entries, Entry(word)] for line, word in zip(sheet.lines, standings, strict=True)]
    body = "".join(_latex_row(list(map(_latex_entry, row))) for row in rows)
    foot = "{\\footnotesize\\raggedright\n" + "".join(f"{latex_text(note)}\\par\n" for note in notes) + "}\n"
    if sum(1 + max(len(own.text) for own in row) // WIDEST for row in rows) + len(notes) <= LONGEST:
        parts = [r"\begin{table}[htbp]", r"\centering", caption, r"\medskip", rf"\begin{{tabular}}{{{kinds}l}}"]
        parts += [head + body + r"\bottomrule", r"\end{tabular}\par\medskip", foot + r"\end{table}"]
    else:
        # An unprinted row of the longest entries lines the columns up in LaTeX's first run.
        widest = " & ".join(_latex_entry(max(column, key=_length)) for column in zip(*rows, strict=True))
        parts = [rf"\begin{{longtable}}{{{kinds}l}}", rf"{widest} \kill", rf"{caption} \\", head + r"\endfirsthead"]
        parts += [head + r"\endhead", r"\bottomrule", r"\endfoot", body + r"\end{longtable}", foot]
    return _OPENING.replace("WIDTH", str(min(max(width, 210), 5000))) + "\n".join(parts) + "\n\\verifytableend\n"


def markdown(sheet: Sheet) -> str:
    standings, notes = with_footnotes(sheet)
    rows = [
        [*(markdown_text(column.title) for column in sheet.columns), "Standing"],
        [*("---:" if _is_set_right(sheet, k) else "---" for k in range(len(sheet.columns))), "---"],
        *(
            [*(own.text if _is_numeric(own) else markdown_text(own.text) for own in line.entries), markdown_text(word)]
            for line, word in zip(sheet.lines, standings, strict=True)
        ),
    ]
    table = "".join(f"| {' | '.join(cells)} |\n" for cells in rows)
    return f"{markdown_text(sheet.caption)}\n\n{table}\n" + "".join(f"- {markdown_text(note)}\n" for note in notes)


def _csv_entry(entry: Entry, is_split: bool) -> list[str]:
    if entry.kind == RANGE and is_split:
        return [entry.low, entry.high]
    return [entry.text if entry.kind == NUMBER else spreadsheet_text(entry.text)] * (1 + is_split)


def comma_separated(sheet: Sheet) -> str:
    """A column with ranges becomes two, of the low ends and the high."""
    split = [
        any(own.kind == RANGE for own in column) and all(own.low or own.kind in (TEXT, FORMULA) for own in column)
        for column in zip(*(line.entries for line in sheet.lines), strict=True)
    ]
    titles = [
        spreadsheet_text(column.title + end)
        for column, is_split in zip(sheet.columns, split, strict=True)
        for end in ((", low", ", high") if is_split else ("",))
    ]
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow([*titles, "Standing", "Confidence", "Remark"])
    for line in sheet.lines:
        cells = [cell for own in map(_csv_entry, line.entries, split) for cell in own]
        writer.writerow([*cells, line.standing, *map(spreadsheet_text, (line.confidence, line.remark))])
    return text.getvalue()


RENDERINGS: dict[str, Callable[[Sheet], str]] = {"table.tex": latex, "table.md": markdown, "table.csv": comma_separated}
