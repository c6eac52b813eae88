"""`verify table`, in a terminal and in a notebook."""

from html import escape

from rich.console import Group, RenderableType

from verify.base.markup import printable
from verify.kernel.sheets.body import with_standings
from verify.kernel.sheets.entries import TEXT
from verify.views.layout import MAX_ROWS, line, omitted, table
from verify.views.table_sheet import Sheet

MAX_ROWS_IN_HTML = 1000


def answer(_: object, sheet: Sheet) -> RenderableType:
    shown, headings = sheet._replace(lines=sheet.lines[:MAX_ROWS]), sheet.headings
    rows = with_standings(shown.lines)
    words = [k for k in range(len(headings)) if any(row[k].kind == TEXT and row[k].text for row in rows)]
    # A group is named once, in its first column.
    headers = [
        own.name if own.group == before.group else own.title
        for before, own in zip([headings[0], *headings], headings, strict=False)
    ]
    return Group(
        line(sheet.caption, "bold"),
        "",
        table(headers, ([entry.text for entry in row] for row in rows), words=words),
        *omitted(len(sheet.lines), "lines"),
        "",
        *(line(note, "dim") for note in shown.notes),
    )


def _tagged(tag: str, *texts: str) -> str:
    # A notebook reads what stands between two dollar signs as mathematics, unless a tag parts them.
    return "".join(f"<{tag}>{escape(printable(own)).replace('$', '<span>$</span>')}</{tag}>" for own in texts)


def as_html(sheet: Sheet) -> str:
    shown = sheet._replace(lines=sheet.lines[:MAX_ROWS_IN_HTML])
    rows = [_tagged("th", *(heading.title for heading in sheet.headings))]
    rows += [_tagged("td", *(entry.text for entry in row)) for row in with_standings(shown.lines)]
    more = [f"{left:,} more lines are in `rows`."] if (left := len(sheet.lines) - len(shown.lines)) else []
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table>{_tagged('caption', sheet.caption)}{body}</table>{_tagged('p', *more, *shown.notes)}"
