"""What `verify.table` returns."""

from functools import cached_property
from typing import TYPE_CHECKING

from verify.api.answers import Exact
from verify.base.errors import InputError
from verify.base.files import Place, call
from verify.base.markup import printable
from verify.kernel.sheets.command import Json
from verify.views import table_files, table_latex
from verify.views.table_sheet import Sheet

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


class Table(Exact):
    """`rows` has each cell's `vary`, `standing`, and its `result` or why it was `refused`."""

    view = "tables.answer"

    def __init__(self, rows: list[Json], sheet: Sheet, reused: int, own_rules: list[object]) -> None:
        """So many cells were `reused` from an earlier run. `own_rules` are those that `check` must be given."""
        super().__init__({"rows": rows}, sheet)
        self._sheet, self.reused, self.own_rules = sheet, reused, own_rules

    @cached_property
    def _latex(self) -> str:
        return table_latex.latex(self._sheet)

    def to_latex(self) -> str:
        return self._latex

    def to_markdown(self) -> str:
        return table_files.markdown(self._sheet)

    def to_csv(self) -> str:
        return table_files.comma_separated(self._sheet)

    def to_pandas(self) -> "DataFrame":
        """With the columns of the CSV file. A rational number is a Fraction, and a blank is None."""
        try:
            from pandas import DataFrame
        except ImportError:
            raise InputError("to_pandas needs pandas. To add it, run: pip install pandas") from None
        with call():
            titles, rows = table_files.records(self._sheet)
        return DataFrame(rows, columns=titles, dtype=object)

    def plot(self, path: Place | None = None, ax: object = None) -> "Figure":
        """Draw the table against its numeric axis with the most values, on `ax` and to `path` if given."""
        from verify.views.plots.canvas import Canvas
        from verify.views.plots.tables import draw

        with call(self._files):
            return draw(self._sheet, Canvas(path, ax))

    def written_to(self, folder: str) -> str:
        reused = f" {self.reused:,} of the cells came from an earlier run." if self.reused else ""
        written = f"Written to {printable(folder)}: table.tex, table.md, table.csv and the cells.{reused}"
        return " ".join([written, *table_latex.advice(self._sheet, self._latex)])

    def _repr_html_(self) -> str:
        from verify.views.tables import as_html

        return as_html(self._sheet)
