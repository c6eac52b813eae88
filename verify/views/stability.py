"""`verify stable`, for people."""

from collections.abc import Iterator
from fractions import Fraction
from heapq import nsmallest
from typing import cast

from rich.console import Group, RenderableType

from verify.exact.values import read_exact
from verify.games.normal_form import NormalForm
from verify.kernel.rules.acceptance_hypotheses import REQUIRED
from verify.kernel.rules.process import OWN
from verify.kernel.theory.answer import Answer, ClassRow
from verify.kernel.theory.problem import Problem
from verify.kernel.theory.theorem import theorem_for
from verify.search.stability.hypotheses import reason, statement
from verify.views.games import as_read
from verify.views.large_words import bounded
from verify.views.layout import MAX_ROWS, line, omitted, table
from verify.views.mass_words import enclosure
from verify.views.masses import mass_tables, ranking
from verify.views.names import all_playing, is_titled, titled
from verify.views.stability_words import conclusions, contents, question
from verify.views.theorem_words import theorem_sentences
from verify.views.trees import tree
from verify.views.values import leading, number, several, shortened

MAX_REGIONS = 8
# Below this, the next class keeps a tenth of the stable one's order of mass until ε is under 10^-10.
SMALL_GAP = Fraction(1, 10)


def _source(answer: Answer) -> str:
    theorem = theorem_for(answer) if answer["method"] == "theorem" else None
    return theorem.title if theorem else "the whole chain"


def _method(answer: Answer) -> str:
    if answer["method"] == "theorem":
        return f"From {_source(answer)}, without listing the chain."
    listing = ", by listing every tree" if answer["method"] == "enumerate" else ""
    return f"From the whole chain of {answer['states']:,} state{'' if answer['states'] == 1 else 's'}{listing}."


def _dependence(answer: Answer) -> Iterator[str]:
    if any(row["instability"] == "0" for row in leading(answer["profiles"])):
        return
    if (ratio := answer["ratio"]) is None:
        yield "There is no pure equilibrium, so other F and G may select another outcome."
        return
    value, low, high = map(number, (ratio["value"], ratio["low"], ratio["high"]))
    if ratio["low"] == ratio["high"]:
        span = "this tie holds at that value only"
    elif ratio["high"] is None:
        span = "this answer holds for every f1/g1" + ("" if low == "0" else f" > {low}")
    else:
        span = f"this answer holds for {'' if low == '0' else f'{low} < '}f1/g1 < {high}"
    yield "There is no pure equilibrium, so what is selected can depend on f1/g1, the ratio of the slopes of F and G."
    yield f"Here f1/g1 = {value}, and {span}."


def _has_agents(problem: Problem) -> bool:
    """Then the chain starts at D."""
    return bool(problem.kind and problem.kind.holds_payoffs and not problem.kind.name.startswith(OWN))


def _game_columns(answer: Answer, game: NormalForm, shown: list[ClassRow]) -> dict[str, list[str]]:
    profiles = answer["profiles"]
    facts = [profiles[game.position([a - 1 for a in row["profile"]])] if row["profile"] else None for row in shown]
    return {
        "Welfare W": [number(fact["welfare"]) if fact else "" for fact in facts],
        "Instability S": [number(fact["instability"]) if fact else "" for fact in facts],
    }


def _columns(answer: Answer, problem: Problem, shown: list[ClassRow]) -> dict[str, list[str]]:
    columns, game = {"Class": [shortened(row["name"]) for row in shown]}, problem.source
    if isinstance(game, NormalForm) and not is_titled(problem):
        played = [game.name([a - 1 for a in row["profile"]]) if row["profile"] else "" for row in shown]
        if not problem.for_large and any(
            own not in ("", row["name"].rstrip("'")) for own, row in zip(played, shown, strict=True)
        ):
            columns["Profile"] = played
    columns["Rate" if problem.for_large else "Potential"] = list(map(bounded, shown))
    if "radius" in shown[0]:
        columns["Radius"] = [number(row["radius"]) for row in shown]
        columns["Coradius"] = [number(row["coradius"]) for row in shown]
    if "limit" in shown[0]:
        columns["Limit"] = [number(row["limit"]) for row in shown]
    if "mass" in shown[0]:
        columns["Mass"] = [enclosure(row["mass"]) for row in shown]
        columns["Wait"] = [enclosure(row["wait"], 4) for row in shown]
    if isinstance(game, NormalForm) and "profiles" in answer:
        columns |= _game_columns(answer, game, shown)
    if any(row["size"] > 1 for row in shown):
        columns["States"] = [f"{row['size']:,}" for row in shown]
    if answer["closed_classes"] > 1:
        columns["Closed class"] = [str(row["closed_class"] or "-") for row in shown]
    instability = columns.get("Instability S", [""] * len(shown))
    marks = ((("stable", row["stable"]), ("equilibrium", s == "0")) for row, s in zip(shown, instability, strict=True))
    return columns | {"": [", ".join(word for word, applies in own if applies) for own in marks]}


def _notes(problem: Problem, shown: list[ClassRow], potentials: list[str]) -> Iterator[str]:
    if _has_agents(problem):
        yield "D: discontent."
        if any("@" in row["name"] and not row["profile"] for row in shown):
            yield "A@3: content with action A and payoff 3."
    if problem.for_large:
        yield f"Rate: the limit of the potential divided by {problem.for_large}."
    elif any(row["potential"] is None and "potential_range" not in row for row in shown):
        is_left = any(row["closed_class"] is None for row in shown)
        yield "No potential: the class is left for good." if is_left else "-: not found by this method."
    if any(cell.startswith("~") for cell in potentials):
        yield "~: rounded here, exact in --json."
    if "mass" in shown[0]:
        yield "Wait: the expected periods until the stable set is reached."
    if "radius" in shown[0]:
        yield "Coradius: Ellison's modified one. A class whose radius exceeds it is the only stable one."


def _classes(answer: Answer, problem: Problem) -> Iterator[RenderableType]:
    def rank(row: ClassRow) -> tuple[bool, int, Fraction | float]:
        potential = 0 if "when" in answer else read_exact(row["potential"] or "0")
        size = potential if isinstance(potential, int | Fraction) else float(potential)
        return not row["stable"], row["closed_class"] or len(rows) + 1, size

    shown = nsmallest(MAX_ROWS, leading(rows := answer["classes"]), key=rank)
    columns = _columns(answer, problem, shown)
    yield table(list(columns), zip(*columns.values(), strict=True), words=(0, len(columns) - 1))
    yield from omitted(len(rows), "classes")
    for row in shown:
        if "members" in row:
            yield line(f"{shortened(row['name'])} holds {several(list(map(shortened, row['members'])))}.")
    if not answer.get("complete", True):
        yield line("There may be other recurrent classes, but none of them is stable.")
    if "wait_order" in answer:
        wait = "The wait" if all(row["closed_class"] for row in rows) else "Within a closed class, the wait"
        yield line(f"{wait} for the stable set is of order (1/eps)^({number(answer['wait_order'])}) at worst.")
    if notes := " ".join(_notes(problem, shown, columns.get("Rate") or columns["Potential"])):
        yield line(notes, "dim")


def _at_epsilon(answer: Answer, problem: Problem) -> Iterator[RenderableType]:
    start = "the rule's start" if str(answer["rule"]).startswith(OWN) else "the worst start"
    start, wait = "D" if _has_agents(problem) else start, enclosure(answer["wait"], 4)
    yield line(f"From {start}, the stable set is first reached after {wait} periods on average.")


def _hypotheses(answer: Answer, game: NormalForm) -> Iterator[RenderableType]:
    rows, theorem = answer["hypotheses"], theorem_for(answer)
    title, general = theorem and theorem.title, "section 6" if "ratio" in answer else "the closed form"
    if not answer["theorem_applies"]:
        fails = any(row["holds"] is False and row["name"] in REQUIRED for row in rows)
        yield line(f"{title} {'does' if fails else 'may'} not apply; this answer does not rest on it.")
    else:
        is_general = "ratio" in answer and not all(row["holds"] for row in rows)
        yield line(f"{title} applies{' in the form of their section 6' if is_general else ''}.")
    for row in rows:
        if not row["holds"]:
            optional = f"; {general} does without it" if row["name"] not in REQUIRED else ""
            verdict = "Undecided" if row["holds"] is None else "Fails"
            yield line(f"  {verdict}: {statement(game, row['name'])} ({reason(game, row)}{optional}).")
    for about in (("two-players", "interdependence", "c-bound"), "F", "G"):
        held = [statement(game, row["name"]) for row in rows if row["holds"] and row["name"].startswith(about)]
        if held:
            yield line(f"  Holds: {'; '.join(held)}.")


def _evidence(answer: Answer, problem: Problem) -> Iterator[RenderableType]:
    if rows := answer.get("resistances"):
        yield ""
        cells = ([row["from"], row["to"], number(row["resistance"])] for row in rows[: MAX_ROWS**2])
        yield table(["From", "To", "Resistance"], cells, words=(0, 1))
        yield from omitted(len(rows), "resistances", MAX_ROWS**2)
    for explained in answer.get("trees", []):
        yield ""
        yield from tree(explained, problem.source)


def _question(answer: Answer, problem: Problem) -> Iterator[RenderableType]:
    if not isinstance(source := problem.source, NormalForm):
        yield line(f"{question(problem)} Its fingerprint is {source.fingerprint()}.")
        return
    yield line(question(problem))
    if "hypotheses" in answer:
        yield from _hypotheses(answer, source)
    if hasattr(source, "earns"):
        yield line(contents(problem))
    yield from as_read(source)


def _size_remark(answer: Answer, problem: Problem) -> Iterator[str]:
    if problem.for_large or answer["rule"] not in ("kmr", "population", "adaptive"):
        return
    from verify.search.stability.theorems.large import in_the_large

    profiles, here = in_the_large(problem), [row["profile"] or [] for row in answer["classes"] if row["stable"]]
    if profiles and sorted(profiles) != sorted([a - 1 for a in own] for own in here):
        names = several([all_playing(cast(NormalForm, problem.source), own) for own in profiles])
        sizes = "samples and memories in these proportions" if answer["rule"] == "adaptive" else "populations"
        yield f"Size matters here: all large {sizes} select {names}. --for-large says from which size on."


def _parts(answer: Answer, problem: Problem) -> Iterator[RenderableType]:
    selection, *masses = conclusions(answer)
    yield line(selection, "bold")
    gap = f" The next class's potential is higher by {number(answer['gap'])}." if answer["gap"] else ""
    yield line(_method(answer) + gap)
    if answer["gap"] and not masses and read_exact(answer["gap"]) < SMALL_GAP:
        yield line("With so small a gap, eps must be tiny before the stable set dominates: --mass 0.99 says how tiny.")
    yield from map(line, [*masses, *theorem_sentences(answer, problem.source)])
    yield from map(line, _size_remark(answer, problem))
    if "ratio" in answer:
        yield from map(line, _dependence(answer))
    yield ""
    yield from ranking(answer) if answer["rule"] == "moran" else _classes(answer, problem)
    yield ""
    if "epsilon" in answer:
        yield from _at_epsilon(answer, problem)
        yield ""
    yield from mass_tables(answer)
    yield from _question(answer, problem)
    yield from _evidence(answer, problem)


def _regions(answer: Answer, problem: Problem) -> Iterator[RenderableType]:
    from verify.kernel.theory.outcomes import is_in_doubt  # the regions' code needs python-flint
    from verify.views.region_words import conjunction

    regions = answer["regions"]
    yield line("Stochastically stable:", "bold")
    yield from (line(f"  {sentence}", "bold") for sentence in conclusions(answer))
    yield ""
    yield from _question(answer, problem)
    count = "1 region" if len(regions) == 1 else f"{len(regions):,} regions"
    yield ""
    yield line(f"From {_source(answer)}. The potentials have their own formulas in {count}.")
    # Ties come last, so that they are what a long list leaves out.
    fewest_ties = nsmallest(MAX_REGIONS, regions, key=lambda row: sum("==" in own for own in row["when"]))
    for region in fewest_ties if len(regions) > MAX_REGIONS else regions:
        where = conjunction(region["when"]) or "the assumptions hold"
        values = ", ".join(f"{name} = {number(value)}" for name, value in (region["example"] or {}).items())
        yield ""
        is_news = values and values != where.replace("==", "=")
        doubt = " (no values were found that meet this, and there may be none)" if is_in_doubt(answer, region) else ""
        yield line(f"Where {where}{f' (such as {values})' if is_news else doubt}:")
        yield from _classes(region, problem)
        if "threshold" in region:
            yield line(f"This holds for every {answer['for_large']} >= {region['threshold']}.")
        if region["gap"]:
            yield line(f"The next class's potential is higher by {number(region['gap'])}.")
        yield from mass_tables(region)
        yield from _evidence(region, problem)
    yield from omitted(len(regions), "regions", MAX_REGIONS)


def answer(result: Answer, problem: Problem) -> RenderableType:
    return Group(*(_regions if "regions" in result else _parts)(titled(problem, result), problem))
