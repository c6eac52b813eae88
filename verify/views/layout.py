"""Text and tables in which users' names are never markup or terminal codes."""

import io
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from verify.base.markup import printable

MAX_ROWS = 70
# Where the output is no terminal, nothing is folded to fit one.
WIDTH = 400


def line(text: str, style: str = "") -> Text:
    return Text(printable(text), style=style)


def table(headers: Sequence[str], rows: Iterable[Sequence[str]], words: Iterable[int] = (0,)) -> Table:
    """Columns are set right, but for those in `words`."""
    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, header in enumerate(headers):
        result.add_column(line(header), justify="left" if column in words else "right", overflow="fold")
    for row in rows:
        result.add_row(*map(line, row))
    return result


def omitted(total: int, what: str, shown: int = MAX_ROWS) -> list[Text]:
    return [line(f"{total - shown:,} more {what} are in --json.", "dim")] if total > shown else []


def _recorded(result: RenderableType) -> Console:
    console = Console(file=io.StringIO(), record=True, width=WIDTH, force_jupyter=False, emoji=False, highlight=False)
    console.print(result)
    return console


def as_text(result: RenderableType) -> str:
    return "\n".join(row.rstrip() for row in _recorded(result).export_text().splitlines())


def as_html(result: RenderableType) -> str:
    return _recorded(result).export_html(inline_styles=True, code_format="<pre>{code}</pre>")
