"""The pictures of `verify stable`: which one to draw, and welfare against instability, and mass against ε."""

from collections import defaultdict
from typing import TYPE_CHECKING

from verify.base.errors import InputError, brief
from verify.exact.values import read_exact
from verify.games import incentives
from verify.games.normal_form import NormalForm
from verify.kernel.rules.catalogue import MORAN
from verify.kernel.theory.answer import Answer
from verify.kernel.theory.problem import Problem
from verify.search.stability.methods import Solved
from verify.search.stability.solving import Found
from verify.views.names import titled
from verify.views.plots.canvas import COLOURS, Canvas, label, legend, logarithmic
from verify.views.values import number, several

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PICTURES = ("phase", "welfare", "tree", "mass", "invasions")
MAX_NAMED = 30
MASS_POINTS = 15
GREY = "#777777"


def choose_picture(problem: Problem, picture: str | None, explain: bool) -> str:
    """Refuses a picture that cannot be drawn, before any work is done."""
    if problem.for_large and not problem.symbols:
        raise InputError("an answer for large sizes has a picture only in symbols; draw one size, or a table of sizes")
    is_moran = bool(problem.kind and problem.kind.name == MORAN)
    if picture == "invasions" and not is_moran:
        raise InputError("the picture of invasions is for the rule moran")
    if picture is None and is_moran and not explain:
        return "invasions"
    if picture == "mass" and is_moran and not (problem.epsilon or problem.mass):
        raise InputError("under moran the mass picture needs the chain: add --epsilon")
    if picture is None:
        plain = "welfare" if problem.kind and problem.kind.has_theorem and not explain else "tree"
        picture = "phase" if problem.symbols else "mass" if problem.epsilon or problem.mass else plain
    if picture not in PICTURES:
        raise InputError(f"unknown picture {brief(picture)!r}; the pictures are: {', '.join(PICTURES)}")
    most = 2 if picture == "phase" else 0
    if len(problem.symbols) > most:
        allowed = "one or two symbols" if most else "no symbols"
        raise InputError(f"the {picture} picture takes {allowed}; --set some of {brief(', '.join(problem.symbols))}")
    if picture == "phase" and not problem.symbols:
        raise InputError("the phase picture needs one or two symbols that have no value")
    if picture == "welfare" and not getattr(problem.source, "players", 0):
        raise InputError("a chain has no payoffs, and so no welfare picture")
    return picture


def _welfare(axes: "Axes", answer: Answer, game: NormalForm) -> None:
    instability = incentives.instability(incentives.gains(game.tables, game.shape, game.strides))
    stable = {
        game.position([a - 1 for a in row["profile"]]) for row in answer["classes"] if row["stable"] and row["profile"]
    }
    places = list(zip(map(float, instability), map(float, incentives.welfare(game.tables)), strict=True))
    chosen = [places[position] for position in sorted(stable)]
    axes.scatter(*zip(*places, strict=True), color=COLOURS[0], s=28 if len(places) < 500 else 4, label="profile")
    if chosen:
        axes.scatter(*zip(*chosen, strict=True), color=COLOURS[4], marker="*", s=260, label="stochastically stable")
    names = defaultdict(list)
    for position, name in enumerate(game.profile_names()):
        if len(places) <= MAX_NAMED or (position in stable and len(stable) <= MAX_NAMED):
            names[places[position]].append(name)
    middle = [(min(own) + max(own)) / 2 for own in zip(*places, strict=True)]
    for (x, y), own in names.items():  # each name runs towards the middle, and so stays within the axes
        ha, right = ("right", -9) if x > middle[0] else ("left", 9)
        va, up = ("top", -4) if y > middle[1] else ("bottom", 4)
        axes.annotate(label(several(own, 3), 24), (x, y), (right, up), textcoords="offset points", ha=ha, va=va)
    axes.margins(0.15)
    if ratio := answer.get("ratio"):
        axes.autoscale_view()
        axes.set_autoscale_on(False)
        text = f"equal f1·W − g1·S, at f1/g1 = {number(ratio['value'])}"
        axes.axline(chosen[0], slope=1 / float(read_exact(ratio["value"])), color=GREY, linestyle="--", label=text)
    axes.set(xlabel="instability S (0 at a pure equilibrium)", ylabel="welfare W", title=label(game.title))
    legend(axes, side="lower center", columns=2)


def _places_to_draw(last: float) -> list[int]:
    """Evenly spaced, and closer near the start, where the masses change most."""
    steps = [k / (MASS_POINTS - 1) for k in range(MASS_POINTS)]
    return sorted({round(own) for step in steps for own in (1 + (last - 1) * step, last**step)})


def _mass(axes: "Axes", answer: Answer, solved: Solved) -> None:
    from verify.kernel.rules.epsilon import MAX_PLACES, Epsilon
    from verify.search.stationary.enclosures import enclose, places_of
    from verify.search.stationary.sufficient import is_chain_at

    sufficient = answer["sufficient"]["epsilon"] if "sufficient" in answer else None
    marked = list(filter(None, [answer.get("epsilon"), sufficient]))
    marks = [places_of(Epsilon(text)) for text in marked]
    # By 3/gap places, the next class has fallen behind by a factor of about a thousand.
    settled = 3 / max(float(read_exact(answer["gap"] or "1")), 1 / MAX_PLACES)
    last = min(max(6, settled, *(1.3 * mark for mark in marks)), MAX_PLACES)
    # The curves must pass through the masses that the text gives.
    texts: dict[float, str] = {places: f"1e-{places}" for places in _places_to_draw(last)}
    texts |= {round(mark, 9): text for mark, text in zip(marks, marked, strict=True)}
    masses = {}
    for places, text in sorted(texts.items()):
        if is_chain_at(solved.rule, text):
            masses[places] = list(map(float, enclose(solved.rule, solved.ranking, text).shares.classes))
    if not masses:
        raise InputError(
            f"the probabilities are none at any eps from 1e-1 to 1e-{last:.0f}, so there is nothing to draw"
        )
    rows, curves = answer["classes"], list(zip(*masses.values(), strict=True))
    shown = sorted(range(len(rows)), key=lambda k: (not rows[k]["stable"], -max(curves[k])))[: len(COLOURS)]
    place = logarithmic(axes, "ε", [-places for places in (*masses, *marks)])
    along = [place(-places) for places in masses]
    for colour, k in zip(COLOURS, shown, strict=False):
        name = label(rows[k]["name"], 24) + (" (stable)" if rows[k]["stable"] else "")
        axes.plot(along, curves[k], ".-", color=colour, linewidth=2.5 if rows[k]["stable"] else 1.2, label=name)
    for text, mark in zip(marked, marks, strict=True):
        axes.axvline(x := place(-mark), color=GREY, linestyle=":")
        axes.annotate(
            f"ε = {brief(text, 20)}", (x, 0.5), xytext=(-12, 0), textcoords="offset points", rotation=90, color=GREY
        )
    axes.set(ylim=(-0.02, 1.02), ylabel="stationary mass")
    legend(axes)


def draw(found: Found, canvas: Canvas, picture: str | None) -> "Figure":
    from verify.views.plots.phases import draw_phases
    from verify.views.plots.trees import draw_trees

    problem, answer, _, solved, cases = found
    picture = choose_picture(problem, picture, "trees" in answer)
    (axes,), answer = canvas.panels(1, size=(7.5, 5)), titled(problem, answer)
    try:
        if solved is None:
            draw_phases(axes, answer, cases)
        elif picture == "tree":
            draw_trees(axes, answer.get("trees") or titled(problem, solved.trees()), set(answer["stable"]))
        elif picture == "invasions":
            from verify.views.plots.invasions import draw_invasions

            draw_invasions(axes, answer, solved.rule)
        elif picture == "mass":
            _mass(axes, answer, solved)
        elif isinstance(problem.source, NormalForm):
            _welfare(axes, answer, problem.source)
    except OverflowError:
        raise InputError("a value is too large to draw") from None
    return canvas.finish()
