"""Where a picture goes: a figure of its own or the user's axes, and perhaps a file."""

import math
import textwrap
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from verify.base.errors import InputError, brief
from verify.base.files import Place
from verify.base.markup import printable
from verify.base.remarks import Remark
from verify.base.writing import write_bytes

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

FORMATS = ("pdf", "svg", "png")
# Okabe and Ito's colours, which stay distinct for colour-blind readers.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#f0e442", "#000000")
MAX_LINES = 6
MAX_POWER = 200  # with its margins and ticks, a longer axis would leave the range of floats


def label(text: str, width: int = 60) -> str:
    """Users' text, wrapped, which matplotlib must not read as mathematics or hide from a legend."""
    lines = textwrap.wrap(printable(text), width)
    if len(lines) > MAX_LINES:
        warnings.warn(f"the picture shortens {brief(printable(text))!r}", Remark, stacklevel=2)
        lines[MAX_LINES - 2 : -1] = ["..."]
    shown = "\n".join(lines).replace("$", r"\$")
    return f" {shown}" if shown.startswith("_") else shown


def _is_own(axes: "Axes") -> bool:
    from verify.views.plots.figure import OwnFigure

    return isinstance(axes.figure, OwnFigure)


def resize(axes: "Axes", width: float, height: float) -> None:
    """In inches. A figure that the user brought keeps its size."""
    if _is_own(axes):
        cast("Figure", axes.figure).set_size_inches(width, height)


def legend(
    axes: "Axes",
    handles: "Sequence[Artist | tuple[Artist, ...]]" = (),
    names: Sequence[str] = (),
    title: str | None = None,
    side: str = "right upper",
    columns: int = 1,
) -> None:
    """Beside a figure of our own, and inside the user's axes. By default it lists what has a label."""
    if not handles:
        handles, names = axes.get_legend_handles_labels()
    if handles and _is_own(axes):
        axes.figure.legend(handles, names, title=title, loc=f"outside {side}", ncols=columns, frameon=False)
    elif handles:
        earlier = axes.get_legend()
        axes.legend(handles, names, title=title, loc="lower left" if earlier else "best", fontsize="small")
        if earlier:
            axes.add_artist(earlier)


def logarithmic(axes: "Axes", name: str, powers: Sequence[float]) -> Callable[[float], float]:
    """Makes the horizontal axis logarithmic, and returns where on it a power of ten lies."""
    if all(abs(power) < MAX_POWER for power in powers):
        axes.set(xscale="log", xlabel=name)
        if max(powers) - min(powers) > 8:  # matplotlib would mark odd powers, and go well beyond the data
            from matplotlib.ticker import MaxNLocator

            ticks = MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]).tick_values(min(powers), max(powers))
            axes.set_xticks([10.0**own for own in ticks])
            axes.set_xlim(10 ** (min(powers) - 1), 10 ** (max(powers) + 1))
        return lambda power: math.pow(10, power)
    axes.set_xlabel(f"log₁₀ {name}")
    return lambda power: power


def above_least(axes: "Axes", curves: "Sequence[Line2D]") -> None:
    """Scales to the curves that reach 0, since one that is far above them would hide where they cross."""
    heights = [[y for y in map(float, curve.get_ydata(orig=False)) if not math.isnan(y)] for curve in curves]
    if top := 3 * max((max(own) for own in heights if 0 in own), default=0):
        highest = min(top, max(max(own) for own in heights if own and min(own) < top))
        axes.set_ylim(-0.04 * highest, 1.05 * highest)
        for curve, own in zip(curves, heights, strict=True):
            if own and min(own) >= top:
                curve.set_label(f"{curve.get_label()} (off the scale)")


class Canvas:
    def __init__(self, path: Place | None = None, ax: object = None) -> None:
        """`ax` is one of matplotlib's axes, or as many as the picture has panels."""
        self.path, self.format = path, Path(path or ".png").name.lower().rpartition(".")[2]
        if self.format not in FORMATS or (path is not None and not Path(path).suffix):
            raise InputError(f"--plot {path}: the name must end in .pdf, .svg or .png")
        try:
            from matplotlib.axes import Axes
        except ImportError:
            raise InputError("--plot needs the extra `plot`. To add it, run: pip install matplotlib") from None
        from verify.views.plots.figure import OwnFigure

        given = getattr(ax, "flat", ax if isinstance(ax, list | tuple) else [ax])
        self._given: list[Axes] = [] if ax is None else list(given)
        if ax is not None and not (self._given and all(isinstance(own, Axes) for own in self._given)):
            raise InputError(f"ax takes matplotlib's axes, not {brief(repr(ax))}")
        self.figure = cast("Figure", self._given[0].figure.figure) if self._given else OwnFigure(layout="constrained")

    def has_room_for(self, count: int) -> bool:
        return not 0 < len(self._given) < count

    def panels(self, count: int, across: int | None = None, size: tuple[float, float] | None = None) -> list["Axes"]:
        across = across or count
        down = -(-count // across)
        if not self.has_room_for(count):
            raise InputError(f"this picture has {count} panels, so ax must list {count} axes")
        if self._given:
            return self._given[:count]
        self.figure.set_size_inches(*size or (6 * across, 5 * down))
        return [self.figure.add_subplot(down, across, k + 1) for k in range(count)]

    def title(self, *lines: str) -> None:
        text = "\n".join(label(line, 80) for line in lines if line)
        if self._given:
            self._given[0].set_title(text, fontsize="medium")
        else:
            self.figure.suptitle(text, fontsize="medium")

    def finish(self) -> "Figure":
        """Saves the figure, if there is a path."""
        from verify.views.plots.figure import find_fonts, rendered

        find_fonts(self.figure)
        if self.path is not None:
            write_bytes(self.path, rendered(self.figure, self.format, 150))
        return self.figure
