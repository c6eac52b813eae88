"""A table's values against its numeric axis with the most values."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from verify.base.errors import InputError
from verify.base.files import Place
from verify.exact.rationals import to_digits
from verify.exact.values import read_exact, read_value
from verify.kernel.sheets import rest
from verify.kernel.sheets.body import REFUSED, Line
from verify.kernel.sheets.entries import FORMULA, Column, Entry
from verify.views.plots.canvas import COLOURS, Canvas, above_least, label, legend, logarithmic
from verify.views.table_sheet import Sheet

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_SERIES, ACROSS = 24, 3
POTENTIAL, RATE, AT_REST = "Potential above the least", "Rate above the least", "Share of the first action at rest"
MARKERS, DASHES = "osD^v<>P", ("-", "--", ":")


def _number(text: str) -> Decimal | None:
    """A Decimal, since 10^400 and 1e-1000 are beyond floats."""
    try:
        return Decimal(text) if Decimal(text).is_finite() else None
    except ArithmeticError:
        pass
    try:
        value = read_value(text)
        return (
            to_digits(28).divide(*value.as_integer_ratio()) if type(value) is Fraction else Decimal(str(float(value)))
        )
    except (InputError, TypeError):
        return None


def _axis(axes: Mapping[str, Sequence[str]]) -> str:
    sizes = {name: sum(_number(value) is not None for value in values) for name, values in axes.items()}
    if not sizes[name := max(sizes, key=sizes.__getitem__)]:
        raise InputError("--plot draws against a number that varies, and this table has none")
    if math.prod(len(values) for own, values in axes.items() if own != name) > 10 * MAX_SERIES:
        raise InputError(f"--plot would draw too many curves against {name}; vary fewer other values")
    return name


def check_drawable(axes: Mapping[str, Sequence[str]], path: Place) -> None:
    Canvas(path)
    _axis(axes)


def _bounds(entry: Entry) -> tuple[float, float]:
    if entry.low:
        return float(_number(entry.low) or 0), float(_number(entry.high) or 0)
    is_number = entry.kind == FORMULA and _number(entry.text) is not None
    return (float(read_exact(entry.text)),) * 2 if is_number else (math.nan, math.nan)


def _style(number: int) -> dict[str, object]:
    own: dict[str, object] = {
        "color": COLOURS[number % len(COLOURS)],
        "linestyle": DASHES[number // len(COLOURS) % len(DASHES)],
    }
    return own | {"marker": MARKERS[number % len(MARKERS)], "markersize": 5, "fillstyle": "none"}


def _above_least(line: Line, columns: Sequence[int]) -> Line:
    """Potentials may be large and close, so that only their differences show a change of winner."""
    bounds = {k: _bounds(line.entries[k]) for k in columns}
    least = min((low for low, _ in bounds.values() if not math.isnan(low)), default=0)
    entries = list(line.entries)
    for k, (low, high) in bounds.items():
        entries[k] = Entry() if math.isnan(low) else Entry(low=repr(low - least), high=repr(high - least))
    return line._replace(entries=entries)


def _curve(panel: "Axes", points: Sequence[tuple[float, Line]], column: int, number: int, name: str) -> None:
    places = [place for place, _ in points]
    low, high = zip(*(_bounds(line.entries[column]) for _, line in points), strict=True)
    style = _style(number) | ({"marker": ""} if len(points) > 40 else {})
    panel.plot(places, [(a + b) / 2 for a, b in zip(low, high, strict=True)], label=label(name, 28), **style)
    panel.fill_between(places, low, high, color=style["color"], alpha=0.25, linewidth=0)


def _rest_points(panel: "Axes", points: Sequence[tuple[float, Line]], column: int, number: int, name: str) -> None:
    """Each by the first of its shares, or that share's lower bound. They are not joined, since branches may split."""
    firsts = [(x, own) for x, line in points for own in re.findall(r"(?:^|, )\(\[?([^,;]+)", line.entries[column].text)]
    shares = [math.nan if (share := _number(own)) is None else float(share) for _, own in firsts]
    panel.plot([x for x, _ in firsts], shares, label=label(name, 28), **_style(number) | {"linestyle": ""})


def _measures(sheet: Sheet) -> tuple[list[int], str]:
    """The columns to draw, and what they measure. With none, the outcome itself is drawn."""
    own = list(enumerate(sheet.columns, len(sheet.axes)))
    for meaning, columns in (
        ("Time in the target", [k for k, column in own if column.key == "target_mass"]),
        ("Share of time", [k for k, column in own if column.key == "limit_range" and column.of]),
        ("Stable mass", [k for k, column in own if column == Column("stable_mass")]),
        (POTENTIAL, [k for k, column in own if column.key == "potential" and column.of]),
        (RATE, [k for k, column in own if column.key == "rate" and column.of]),
        (AT_REST, [k for k, column in own if column in rest.COLUMNS]),
        ("Share of the starts", [k for k, column in own if column.key in ("share", "basin") and column.of]),
    ):
        if columns:
            return columns, meaning
    return [], sheet.headings[len(sheet.axes)].name if own else ""


def _series(sheet: Sheet, along: int, places: Mapping[str, float]) -> dict[str, list[tuple[float, Line]]]:
    """A line on which the axis has no bearing is drawn at each of its values."""
    series: dict[str, list[tuple[float, Line]]] = defaultdict(list)
    for line in sheet.lines:
        settings = [(axis, line.entries[k].text) for k, axis in enumerate(sheet.axes) if k != along]
        name = ", ".join(own if key in ("rule", "dynamic") else f"{key} = {own}" for key, own in settings if own)
        series[name] += [(place, line) for text, place in places.items() if line.entries[along].text in (text, "")]
    return {name: sorted(points, key=lambda point: point[0]) for name, points in series.items() if points}


def draw(sheet: Sheet, canvas: Canvas) -> "Figure":
    axes = {
        axis: [text for text in dict.fromkeys(line.entries[k].text for line in sheet.lines) if text]
        for k, axis in enumerate(sheet.axes)
    }
    name = _axis(axes)
    along = list(axes).index(name)
    answered = {line.entries[along].text for line in sheet.lines if line.standing != REFUSED}
    values = {text: value for text in axes[name] if (value := _number(text)) is not None}
    values = {text: value for text, value in values.items() if text in answered} or values
    is_logarithmic = min(values.values()) > 0 and max(values.values()) >= 100 * min(values.values())
    # Evenly spaced values, such as 1 to 1000, stay on a linear scale.
    is_logarithmic &= 10 * sorted(values.values())[(len(values) - 1) // 2] <= 2 * max(values.values())
    is_logarithmic |= name == "epsilon" and min(values.values()) > 0
    places = {text: float(value.log10() if is_logarithmic else value) for text, value in values.items()}
    series, (columns, meaning) = _series(sheet, along, places), _measures(sheet)
    if meaning in (POTENTIAL, RATE):
        series = {own: [(x, _above_least(line, columns)) for x, line in points] for own, points in series.items()}
    count = len(columns) if len(series) > 1 and columns else 1
    across = min(count, 2 if count == 4 else ACROSS)
    panels = canvas.panels(count, across, (max(4 * across, 5.5) + 2.5, 3.2 * -(-count // across) + 1))
    title, curve = "ε" if name == "epsilon" else label(name), _rest_points if meaning == AT_REST else _curve
    for panel in panels:
        panel.set(xlabel=title, ylabel=meaning)
        place = logarithmic(panel, title, list(places.values())) if is_logarithmic else float
    for number, (own, unplaced) in enumerate(series.items()):
        points = [(place(x), line) for x, line in unplaced]
        for k, column in enumerate(columns):
            if len(series) == 1:
                curve(panels[0], points, column, k, sheet.headings[column].name)
            else:
                curve(panels[k], points, column, number, own)
                panels[k].set_title(label(sheet.headings[column].name) if count > 1 else "")
        if not columns and meaning:
            known = [(x, text) for x, line in points if (text := line.entries[len(sheet.axes)].text)]
            style = _style(number) | {"linestyle": "", "markersize": 6 + 3 * (number % len(MARKERS))}
            panels[0].plot([x for x, _ in known], [label(y) for _, y in known], label=label(own), **style)
    for panel in panels:
        panel.grid(alpha=0.3)
        if meaning.startswith("Share"):
            panel.set_ylim(-0.03, 1.03)
    if meaning in (POTENTIAL, RATE) and len(series) == 1:
        above_least(panels[0], panels[0].lines[-len(columns) :])
    handles, names = panels[0].get_legend_handles_labels()
    legend(panels[0], handles[:MAX_SERIES], names[:MAX_SERIES])
    return canvas.finish()
