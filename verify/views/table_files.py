"""A sheet as Markdown and CSV. `checker.frames` must accept what stands here round the body."""

from contextlib import suppress

from verify.base.errors import InputError
from verify.base.markup import markdown_text, spreadsheet_text
from verify.exact.values import read_value
from verify.kernel.sheets import body
from verify.kernel.sheets.body import with_standings
from verify.kernel.sheets.entries import NUMBER, Entry
from verify.views.table_latex import is_set_right
from verify.views.table_sheet import Sheet


def markdown(sheet: Sheet) -> str:
    titles = (markdown_text(heading.title) for heading in sheet.headings)
    dashes = ("---:" if is_set_right(own) else "---" for own in zip(*with_standings(sheet.lines), strict=True))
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
