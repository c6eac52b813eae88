"""`verify stable`, for people."""

from collections.abc import Iterator
from heapq import nsmallest
from typing import Any

from rich.console import Group, RenderableType

from verify.display.layout import MAX_ROWS, line, omitted, table
from verify.display.trees import tree
from verify.exact.rationals import read_fraction
from verify.games.game import Game
from verify.theory import wording
from verify.theory.hypotheses import OPTIONAL
from verify.theory.wording import number

Answer = dict[str, Any]


def _method(answer: Answer) -> str:
    if answer["method"] == "theorem":
        return "From the closed form of Theorem 1 of Pradelski and Young."
    listing = ", by listing every tree" if answer["method"] == "enumerate" else ""
    return f"From the whole chain of {answer['states']:,} states{listing}."


def _dependence(answer: Answer) -> Iterator[str]:
    if any(row["instability"] == "0" for row in answer["profiles"]):
        return
    if (ratio := answer["ratio"]) is None:
        yield "There is no pure equilibrium, so other F and G may select another outcome."
        return
    value, low, high = (number(ratio[key]) for key in ("value", "low", "high"))
    if ratio["low"] == ratio["high"]:
        span = "this tie holds at that value only"
    elif ratio["high"] is None:
        span = "this answer holds for every f1/g1" + ("" if low == "0" else f" > {low}")
    else:
        span = f"this answer holds for {'' if low == '0' else f'{low} < '}f1/g1 < {high}"
    yield "There is no pure equilibrium, so what is selected can depend on f1/g1, the ratio of the slopes of F and G."
    yield f"Here f1/g1 = {value}, and {span}."


def _classes(answer: Answer, game: Game) -> Iterator[RenderableType]:
    def rank(row: Answer) -> Any:
        return not row["stable"], row["closed_class"] or len(rows) + 1, read_fraction(row["potential"] or "0")

    rows = answer["classes"]
    shown = nsmallest(MAX_ROWS, rows, key=rank)
    columns = {"Class": [row["name"] for row in shown], "Potential": [number(row["potential"]) for row in shown]}
    facts = [row["profile"] and answer["profiles"][game.position([a - 1 for a in row["profile"]])] for row in shown]
    for header, key in (("Welfare W", "welfare"), ("Instability S", "instability")):
        columns[header] = [number(fact[key]) if fact else "" for fact in facts]
    if any(row["size"] > 1 for row in shown):
        columns["States"] = [f"{row['size']:,}" for row in shown]
    if answer["closed_classes"] > 1:
        columns["Closed class"] = [str(row["closed_class"] or "-") for row in shown]
    columns[""] = [
        ", ".join(["stable"] * row["stable"] + ["equilibrium"] * bool(fact and fact["instability"] == "0"))
        for row, fact in zip(shown, facts, strict=True)
    ]
    yield table(list(columns), zip(*columns.values(), strict=True), words=(0, len(columns) - 1))
    yield from omitted(len(rows), "classes")
    notes = ["D: discontent."]
    notes += ["A@3: content with action A and payoff 3."] * any("@" in c["name"] and not c["profile"] for c in shown)
    notes += ["No potential: the class is left for good."] * any(row["potential"] is None for row in shown)
    notes += ["~: rounded here, exact in --json."] * any(cell[:1] == "~" for cell in columns["Potential"])
    yield line(" ".join(notes), "dim")


def _hypotheses(answer: Answer, game: Game) -> Iterator[RenderableType]:
    rows = answer["hypotheses"]
    if not answer["theorem_applies"]:
        yield line("Theorem 1 of Pradelski and Young does not apply; this answer does not rest on it.")
    elif all(row["holds"] for row in rows):
        yield line("Theorem 1 of Pradelski and Young applies.")
    else:
        yield line("Theorem 1 of Pradelski and Young applies in the form of their section 6.")
    for row in rows:
        if not row["holds"]:
            optional = "; section 6 does without it" if row["name"] in OPTIONAL else ""
            verdict = "Undecided" if row["holds"] is None else "Fails"
            yield line(f"  {verdict}: {wording.statement(game, row['name'])} ({wording.reason(game, row)}{optional}).")
    for about in (("two-players", "interdependence"), "F", "G"):
        held = [wording.statement(game, row["name"]) for row in rows if row["holds"] and row["name"].startswith(about)]
        if held:
            yield line(f"  Holds: {'; '.join(held)}.")


def _parts(answer: Answer, game: Game) -> Iterator[RenderableType]:
    yield line(wording.selection(answer), "bold")
    gap = f" The next class's potential is higher by {number(answer['gap'])}." if answer["gap"] else ""
    yield line(_method(answer) + gap)
    yield from map(line, _dependence(answer))
    yield ""
    yield from _classes(answer, game)
    yield ""
    yield line(wording.question(game, answer))
    yield from _hypotheses(answer, game)
    if rows := answer.get("resistances"):
        yield ""
        cells = ([row["from"], row["to"], number(row["resistance"])] for row in rows[: MAX_ROWS**2])
        yield table(["From", "To", "Resistance"], cells, words=(0, 1))
        yield from omitted(len(rows), "resistances", MAX_ROWS**2)
    for explained in answer.get("trees", []):
        yield ""
        yield from tree(explained, game)


def answer(result: Answer, game: Game) -> RenderableType:
    return Group(*_parts(result, game))
