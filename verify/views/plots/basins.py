"""`verify basin --plot`: shares over time, and the states coloured by basin. Each drawing takes its axes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, cycle
from typing import TYPE_CHECKING, cast

import numpy as np

from verify.base.errors import InputError, LimitError
from verify.base.files import Place
from verify.kernel.dynamics.catalogue import REPLICATOR
from verify.kernel.dynamics.claims import head
from verify.kernel.dynamics.limits import CYCLE, POINT, Limit, Range, Shown, flat, limit_json
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.rest_points import Census
from verify.kernel.dynamics.velocities import Field
from verify.search.basins.floating import FLOATS
from verify.search.basins.floats.endings import UNSETTLED
from verify.search.basins.floats.machine import Floats, Integers
from verify.search.basins.sorter import Sorter
from verify.views import basin_words as wording
from verify.views.plots.canvas import COLOURS, Canvas, label, legend
from verify.views.plots.planes import Plane, plane_of
from verify.views.plots.traces import Trace, as_floats, traces

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

COARSE, HALVINGS, MOST_AT_BORDERS = 64, 4, 30_000  # pixels across, which are then halved along the borders alone
GREY = "#bbbbbb"
# Actions off a face get this little weight, where none would leave ties of best responses or formulas without a value.
TRACE_WEIGHT = 1e-12
PATH, SKETCH = (20.0, 4000), (2.2, 400)  # how far a path is drawn, and in how many steps at most
CENSUS_WORK = 10**6
MARKS: dict[str, dict[str, object]] = {
    "sink": {"color": "black"},
    "attractor": {"color": "black"},
    "source": {"color": "white"},
    "rest point": {"color": "white", "marker": "s", "ms": 6},
    "saddle": {"color": "black", "fillstyle": "left", "markerfacecoloralt": "white"},
    "neutral": {"color": "#999999"},
    "line of rest points": {"color": "black", "linewidth": 4},
}


def _pale(colour: str) -> Floats:
    return np.array([1 - 0.4 * (1 - part / 255) for part in bytes.fromhex(colour[1:])])


def _roughly(near: Shown[Range]) -> Floats:
    return np.array([float(Fraction(own["low"])) for own in flat(near)])


def draw_shares(axes: "Axes", question: Question, path: Trace, end: Floats | None) -> None:
    """Over time. Each population has its own dashes. The `end` is marked if floats cannot follow the path so far."""
    times, shares = (np.array([0.0, 1.0]), path.shares.repeat(2, axis=0)) if len(path.times) == 1 else path[:2]
    named = [(name, owner, k) for owner, names in enumerate(question.actions) for k, name in enumerate(names)]
    for place, (name, owner, k) in enumerate(named):
        dashes = ("-", "--", "-.", ":")[(owner + k // len(COLOURS)) % 4]
        text = label(f"{name}, population {owner + 1}" if question.populations > 1 else name, 24)
        width = 2.6 - 1.4 * place / len(named)
        axes.plot(times, shares[:, place], dashes, color=COLOURS[k % len(COLOURS)], linewidth=width, label=text)
    if end is not None and abs(end - shares[-1]).max() > 0.05:
        colours = [COLOURS[k % len(COLOURS)] for *_, k in named]
        axes.scatter([0.985] * len(end), end, 90, colours, marker=">", transform=axes.get_yaxis_transform(), zorder=3)
        axes.plot([], [], ">", color="grey", label="limit, reached later")
    for k, time in enumerate(path.switches):
        axes.axvline(time, color="grey", linestyle=":", linewidth=1, label=None if k else "best response changes")
    moved = np.flatnonzero(abs(shares - shares[0]).max(axis=1) > 0.02)
    if len(moved) and times[-1] > 1000 * times[moved[0]]:  # the path has several scales of time
        axes.set_xscale("log")
        axes.set_xlim(times[moved[0]] / 10, times[-1])
    is_rescaled = question.law.is_replicator and question.law.is_normalised
    axes.set(xlabel="time, on the replicator's clock" if is_rescaled else "time", ylabel="share", ylim=(-0.02, 1.02))
    legend(axes, side="left upper", columns=1 + len(named) // 20)


def _arrow(axes: "Axes", tail: Floats, tip: Floats, colour: str) -> None:
    arrow = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0, "linewidth": 0.1}
    axes.annotate("", tuple(tip), tuple(tail), arrowprops=arrow)


def draw_path(axes: "Axes", plane: Plane, shares: Floats, colour: str, width: float, name: str | None = None) -> None:
    points = plane.places(shares)
    axes.plot(*points.T, color=colour, linewidth=width, label=name, zorder=2 + width / 2)  # bold paths lie on top
    for ahead in np.flatnonzero(np.linalg.norm(points - points[:1], axis=1) > 0.04)[:1]:
        _arrow(axes, points[ahead - 1], points[ahead], colour)


def _refined(outcomes: Callable[[Floats, Floats], Integers], is_flat: bool) -> Integers:
    """The outcome at each pixel of the unit square. Only pixels beside a border are followed anew at each halving."""
    image = np.zeros((1 if is_flat else COARSE, COARSE), dtype=np.int64)
    is_due = np.ones(image.shape, dtype=bool)
    for _ in range(HALVINGS + 1):
        if is_due.any():
            up, across = np.nonzero(is_due)
            # A little off each pixel's centre, which in a symmetric game can lie just on a border.
            image[is_due] = outcomes((across + 0.51) / image.shape[1], (up + 0.513) / len(image))
        round_about = np.lib.stride_tricks.sliding_window_view(np.pad(image, 1, mode="edge"), (3, 3))
        is_due = np.any([round_about[..., a, b] != image for a in range(3) for b in range(3)], axis=0)
        if 4 * is_due.sum() > MOST_AT_BORDERS or image.shape[1] == COARSE << HALVINGS:
            break
        image, is_due = (own.repeat(2 - is_flat, axis=0).repeat(2, axis=1) for own in (image, is_due))
    return image


def _colours(limits: Sequence[Limit]) -> list[str]:
    """In one population, a lone action keeps the colour that it has over time."""
    pure = [own.support[0] % len(COLOURS) if own.support and len(own.support) == 1 else None for own in limits]
    spare = cycle([colour for k, colour in enumerate(COLOURS[:-1]) if k not in pure] or COLOURS)
    return [next(spare) if own is None else COLOURS[own] for own in pure]


def draw_basins(axes: "Axes", question: Question, plane: Plane) -> list[Limit]:
    """Colours each start by where it goes, draws the cycles, and returns the limits."""
    from matplotlib.patches import Polygon

    face, law = plane.face, question.law
    is_closed = len(face) < question.size and law.imitates
    sorter = Sorter(question, 10**5, plane.point([1] * len(face)) if is_closed else None)
    field, cells = sorter.population.field, [cell[0] for cell in sorter.population.cells]
    is_exact = is_closed or (not law.jumps and field.model.payoffs.is_total and field.rates.is_total)

    def outcomes(across: Floats, up: Floats) -> Integers:
        starts = np.zeros((len(across), question.size))
        starts[:, face] = plane.shares(across, up)
        # Absent actions leave ties of best responses, between which their little weights must not choose.
        known = [None if len(face) == question.size else sorter.by_first_moves(own) for own in starts]
        found = np.array([UNSETTLED if own is None else own for own in known])
        if left := [row for row, own in enumerate(known) if own is None]:
            found[left] = sorter(starts[left][:, cells].clip(0 if is_exact else TRACE_WEIGHT))
        return found

    image, (low, high) = _refined(outcomes, not plane.sketched), plane.outline[[0, -1], 1]
    seen = sorted(np.unique(image).tolist(), key=lambda own: (own < 0, own))
    limits = [sorter.population.lifted_limit(sorter.limits[own]) for own in seen if own != UNSETTLED]
    palette = np.ones((len(sorter.limits) + 1, 3))
    names = [wording.limit(question.actions, limit_json(question.model, own)) for own in limits]
    for outcome, name, colour in zip(seen, [*names, "not settled"], [*_colours(limits), GREY], strict=False):
        palette[outcome] = _pale(colour)
        axes.fill([], [], color=tuple(palette[outcome]), label=label(f"to {name}" if outcome >= 0 else name, 26))
        if outcome >= 0 and sorter.limits[outcome].kind == CYCLE and not sorter.shared:
            up, across = np.argwhere(image == outcome)[np.count_nonzero(image == outcome) // 3] / len(image)
            weights = plane.shares(np.array([across]), np.array([up]))[0] * 10**6
            (path,) = traces(question, [plane.point(weights.astype(int).tolist())], *PATH)
            draw_path(axes, plane, path.shares[path.lengths > path.lengths[-1] - 3.5], colour, 2.5, "cycle")
    rim = axes.add_patch(Polygon(plane.outline, fill=False, linewidth=1))
    extent = (0, 1, 0, 1) if plane.sketched else (0, 1, low, high)
    axes.imshow(palette[image], origin="lower", extent=extent, interpolation="antialiased").set_clip_path(rim)
    return limits


def _rest_points(question: Question) -> Iterator[tuple[str | None, Floats]]:
    """Each point with its stability, and the corners of each set. Imitators who wait rest where the replicator does."""
    is_own = not (question.law.may_wait and question.law.imitates)
    with suppress(LimitError):
        for row in Census(question if is_own else Question(question.game, "replicator", {}), CENSUS_WORK).claim()[
            "rest_points"
        ]:
            corners = [as_floats(list(map(question.reader.read, flat(own)))) for own in row.get("corners", [])]
            if not corners and row["kind"] == POINT and row["near"]:
                corners = [_roughly(row["near"])]
            yield row["stability"] if is_own else None, np.array(corners).reshape(-1, question.size)


def draw_rest_points(axes: "Axes", question: Question, plane: Plane, limits: Sequence[Limit] = ()) -> None:
    """Where stability is not known, a point is an attractor if it is among the `limits` of starts."""
    ends, named = [as_floats(own.point) for own in limits if own.point], set[str]()

    def draw(shares: Floats, name: str) -> None:
        style = MARKS[name] if len(shares) > 1 else {"marker": "o", "ms": 8, "mec": "black", "ls": "", **MARKS[name]}
        axes.plot(*plane.places(shares).T, zorder=7 - len(shares), label=None if name in named else name, **style)
        named.add(name)

    def is_at_rest(shares: Floats) -> bool:
        payoffs = np.array(question.model.payoffs(shares.tolist(), FLOATS))
        used = (payoffs[[k for k in block if shares[k]]] for block in question.model.blocks)
        return all(np.ptp(own) <= 1e-9 * abs(payoffs).max() for own in used)

    for stability, corners in _rest_points(question):
        shown = corners[~np.delete(corners, plane.face, axis=1).any(axis=1)]
        if len(shown) == 1:
            draw(shown, stability or ("attractor" if any(np.allclose(shown, own) for own in ends) else "rest point"))
        for pair in map(np.array, combinations(shown, 2)):
            if is_at_rest(pair.mean(axis=0)):
                draw(pair, "line of rest points")


def draw_flow(axes: "Axes", question: Question, plane: Plane) -> None:
    """Some paths or, on a line, arrows."""
    if plane.sketched:
        for path in traces(question, list(map(plane.point, plane.sketched)), *SKETCH):
            draw_path(axes, plane, path.shares, "#555555", 0.7)
        return
    field = question.population(question.model.centre, merge=False).field
    if field.law.is_split:  # both subpopulations move to the better of two actions, as the replicator does
        field = Field(REPLICATOR, field.model)
    velocity = field.velocity.bound(FLOATS)
    for share in (np.arange(12) + 0.5) / 12:
        with suppress(ArithmeticError, ValueError):
            if way := 0.01 * np.sign(velocity([share, 1 - share])[0]):
                _arrow(axes, np.array([share - way, 0]), np.array([share + way, 0]), "#555555")


class Picture:
    """Construction refuses what cannot be drawn, before any long work."""

    def __init__(self, question: Question, path: Place | None, face: object, ax: object = None) -> None:
        if question.symbols:
            raise InputError(f"plots need numbers; use --set {min(question.symbols)}=...")
        self.canvas, self.question, self.plane = Canvas(path, ax), question, plane_of(question, face)
        if question.start is None and self.plane is None:
            raise InputError(
                "a picture of basins shows three actions, or two of each of two populations: choose them with --face,"
                " or a start with --from"
            )

    def draw(self, answer: Mapping[str, object]) -> "Figure":
        question, plane, start = self.question, self.plane, self.question.start
        plane = None if start and plane and not (plane.sketched and self.canvas.has_room_for(2)) else plane
        count, is_flat = bool(start) + bool(plane), plane and not plane.sketched
        panels = self.canvas.panels(count, size=(8 * count, 2.8 if is_flat else 5))
        path = start and traces(question, [start], *PATH)[0]
        if path:
            near = cast("Shown[Range] | None", answer["near"])
            draw_shares(panels[0], question, path, _roughly(near) if near else None)
        if plane:
            draw_rest_points(panels[-1], question, plane, draw_basins(panels[-1], question, plane))
            draw_flow(panels[-1], question, plane)
            if path:
                draw_path(panels[-1], plane, path.shares, "black", 2.2)
            plane.frame(panels[-1])
            legend(panels[-1], side="right center")
        self.canvas.title(question.game["title"], wording.dynamic(head(question)).replace("the", "The", 1))
        return self.canvas.finish()
