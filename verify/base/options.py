"""An option is declared once, where it is a keyword, as `Annotated[type, Option(...)]`.

The command line and tables are both built from those declarations.
"""

from typing import NamedTuple


class Option(NamedTuple):
    """`kind` is what the command line passes: a str, int, float or bool, a list of texts, or a dict from K=V items."""

    help: str
    metavar: str | None = None
    kind: type = str
    flag: str | None = None  # where it is not the keyword with dashes
    in_cells: bool = True  # whether it is part of the question that each cell of a table asks
    default: object = None  # which `options_of` takes from the signature
