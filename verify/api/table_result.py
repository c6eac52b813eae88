"""What `verify.table` returns."""

import os
from html import escape
from typing import Any

from verify.api.calls import call
from verify.api.results import Result
from verify.base.errors import printable
from verify.kernel.sheets import rendering
from verify.kernel.sheets.sheet import Sheet, with_footnotes

MAX_LINES_SHOWN = 1000


class Table(Result):
    """`rows` has each cell's `vary`, `standing`, and its `result` or why it was `refused`."""

    view = "tables.answer"

    def __init__(self, rows: list[dict[str, Any]], sheet: Sheet, reused: int, own_rules: list[Any]) -> None:
        """So many cells were `reused` from an earlier run. `own_rules` are those that `check` must be given."""
        super().__init__({"rows": rows}, sheet)
        self._sheet, self.reused, self.own_rules = sheet, reused, own_rules

    def to_latex(self) -> str:
        return rendering.latex(self._sheet)

    def to_markdown(self) -> str:
        return rendering.markdown(self._sheet)

    def to_csv(self) -> str:
        return rendering.comma_separated(self._sheet)

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the table against its numeric axis with the most values, to a .pdf, .svg or .png file."""
        from verify.views.plots.tables import draw

        with call(self._files):
            draw(self._sheet, path)

    def written_to(self, folder: str) -> str:
        reused = f" {self.reused:,} of the cells came from an earlier run." if self.reused else ""
        return f"Written to {printable(folder)}: table.tex, table.md, table.csv and the cells.{reused}"

    def _repr_html_(self) -> str:
        def tagged(tag: str, *texts: str) -> str:
            # A notebook reads what stands between two dollar signs as mathematics, unless a tag parts them.
            return "".join(f"<{tag}>{escape(printable(own)).replace('$', '<span>$</span>')}</{tag}>" for own in texts)

        sheet, (standings, notes) = self._sheet, with_footnotes(self._sheet)
        rows = [tagged("th", *(column.title for column in sheet.columns), "Standing")]
        for line, word in zip(sheet.lines[:MAX_LINES_SHOWN], standings, strict=False):
            rows.append(tagged("td", *(entry.text for entry in line.entries), word))
        more = [f"{len(sheet.lines) - MAX_LINES_SHOWN:,} more lines are in `rows`."] * (len(sheet.lines) >= len(rows))
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        return f"<table>{tagged('caption', sheet.caption)}{body}</table>{tagged('p', *more, *notes)}"
