"""`verify table`, for people."""

from typing import Any

from rich.console import Group, RenderableType

from verify.kernel.sheets.entries import TEXT
from verify.kernel.sheets.sheet import Sheet, with_footnotes
from verify.views.layout import MAX_ROWS, line, omitted, table


def answer(_: dict[str, Any], sheet: Sheet) -> RenderableType:
    standings, notes = with_footnotes(sheet._replace(lines=sheet.lines[:MAX_ROWS]))
    shown, count = sheet.lines[:MAX_ROWS], len(sheet.columns)
    rows = ([*(entry.text for entry in own.entries), word] for own, word in zip(shown, standings, strict=True))
    words = [k for k in range(count) if any(own.entries[k].kind == TEXT and own.entries[k].text for own in shown)]
    # A group is named once, in its first column.
    headers = [
        column.title if column.group and column.group != before.group else column.name
        for before, column in zip([sheet.columns[0], *sheet.columns], sheet.columns, strict=False)
    ]
    return Group(
        line(sheet.caption, "bold"),
        "",
        table([*headers, "Standing"], rows, words=[*words, count]),
        *omitted(len(sheet.lines), "lines"),
        "",
        *(line(note, "dim") for note in notes),
    )
