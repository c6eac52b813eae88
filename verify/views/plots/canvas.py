"""A figure, and saving it."""

import io
import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from verify.base.errors import InputError, brief, printable
from verify.base.writing import write_bytes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("pdf", "svg", "png")
# Okabe and Ito's colours, which stay distinct for colour-blind readers.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#f0e442", "#000000")


def label(text: str) -> str:
    """Users' text, which matplotlib must not read as mathematics or hide from a legend."""
    shown = printable(brief(text, 90)).replace("$", r"\$")
    return f" {shown}" if shown.startswith("_") else shown


class Canvas:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path, self.format = path, Path(path).suffix.lower().removeprefix(".")
        if self.format not in FORMATS:
            raise InputError(f"--plot {path}: the name must end in .pdf, .svg or .png")
        try:
            from matplotlib.figure import Figure
        except ImportError:
            raise InputError("--plot needs the extra `plot`. To add it, run: pip install matplotlib") from None
        self.figure = Figure(layout="constrained")

    def panels(self, count: int) -> list["Axes"]:
        self.figure.set_size_inches(6 * count, 5)
        return list(self.figure.subplots(1, count, squeeze=False)[0])

    def save(self) -> None:
        content = io.BytesIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            self.figure.savefig(content, format=self.format, dpi=150)
        write_bytes(self.path, content.getvalue())
