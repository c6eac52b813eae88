"""`verify stable`, for people."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from heapq import nsmallest
from typing import Any

from rich.console import Group, RenderableType

from verify.exact.expressions import differences, is_algebraic
from verify.exact.values import read_exact
from verify.games.chain import Chain
from verify.games.game import Game
from verify.kernel.rules.process import OWN
from verify.kernel.theory.hypotheses import OPTIONAL
from verify.views import stability_words as wording
from verify.views.layout import MAX_ROWS, line, omitted, table
from verify.views.stability_words import number
from verify.views.trees import tree

Answer = dict[str, Any]

MAX_REGIONS = 8
# Below this, the next class keeps a tenth of the stable one's order of mass until ε is under 10^-10.
SMALL_GAP = Fraction(1, 10)


def _method(answer: Answer) -> str:
    if answer["method"] == "theorem":
        return "From the closed form of Theorem 1 of Pradelski and Young."
    listing = ", by listing every tree" if answer["method"] == "enumerate" else ""
    return f"From the whole chain of {answer['states']:,} state{'s' * (answer['states'] > 1)}{listing}."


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


def _game_columns(answer: Answer, game: Game, shown: list[Answer]) -> tuple[dict[str, list[str]], list[bool]]:
    """And whether each class is an equilibrium."""
    facts = [row["profile"] and answer["profiles"][game.position([a - 1 for a in row["profile"]])] for row in shown]
    headers = (("Welfare W", "welfare"), ("Instability S", "instability"))
    columns = {header: [number(fact[key]) if fact else "" for fact in facts] for header, key in headers}
    return columns, [bool(fact and fact["instability"] == "0") for fact in facts]


def _classes(answer: Answer, source: Game | Chain) -> Iterator[RenderableType]:
    def rank(row: Answer) -> Any:
        potential = 0 if "when" in answer else read_exact(row["potential"] or "0")
        size = potential if isinstance(potential, int | Fraction) else float(potential)
        return not row["stable"], row["closed_class"] or len(rows) + 1, size

    rows = answer["classes"]
    shown = nsmallest(MAX_ROWS, rows, key=rank)
    columns = {"Class": [row["name"] for row in shown], "Potential": [number(row["potential"]) for row in shown]}
    if isinstance(source, Game):
        played = [source.name([a - 1 for a in row["profile"]]) if row["profile"] else "" for row in shown]
        if any(own not in ("", row["name"].rstrip("'")) for own, row in zip(played, shown, strict=True)):
            columns = {"Class": columns["Class"], "Profile": played} | columns
    if "radius" in rows[0]:
        columns |= {key.title(): [number(row[key]) for row in shown] for key in ("radius", "coradius")}
    if "limit" in rows[0]:
        columns["Limit"] = [number(row["limit"]) for row in shown]
    if "mass" in rows[0]:
        columns["Mass"] = [wording.enclosure(row["mass"]) for row in shown]
        columns["Wait"] = [wording.enclosure(row["wait"], 4) for row in shown]
    equilibria = [False] * len(shown)
    if isinstance(source, Game) and "profiles" in answer:
        more, equilibria = _game_columns(answer, source, shown)
        columns |= more
    if any(row["size"] > 1 for row in shown):
        columns["States"] = [f"{row['size']:,}" for row in shown]
    if answer["closed_classes"] > 1:
        columns["Closed class"] = [str(row["closed_class"] or "-") for row in shown]
    columns[""] = [
        ", ".join(["stable"] * row["stable"] + ["equilibrium"] * own)
        for row, own in zip(shown, equilibria, strict=True)
    ]
    yield table(list(columns), zip(*columns.values(), strict=True), words=(0, len(columns) - 1))
    yield from omitted(len(rows), "classes")
    notes = []
    if answer.get("rule") in ("trial-and-error", "pareto"):
        notes += ["D: discontent."]
        notes += ["A@3: content with action A and payoff 3."] * any(
            "@" in c["name"] and not c["profile"] for c in shown
        )
    notes += ["No potential: the class is left for good."] * any(row["potential"] is None for row in shown)
    notes += ["~: rounded here, exact in --json."] * any(cell[:1] == "~" for cell in columns["Potential"])
    notes += ["Wait: the expected periods until the stable set is reached."] * ("mass" in rows[0])
    notes += ["Coradius: Ellison's modified one. A class whose radius exceeds it is the only stable one."] * (
        "radius" in rows[0]
    )
    if "wait_order" in answer:
        yield line(f"The wait for the stable set is of order (1/eps)^({number(answer['wait_order'])}) at worst.")
    if notes:
        yield line(" ".join(notes), "dim")


def _at_epsilon(answer: Answer) -> Iterator[RenderableType]:
    start = (
        "D"
        if answer["rule"] in ("trial-and-error", "pareto")
        else "the rule's start"
        if str(answer["rule"]).startswith(OWN)
        else "the worst start"
    )
    wait = wording.enclosure(answer["wait"], 4)
    yield line(f"From {start}, the stable set is first reached after {wait} periods on average.")
    if rows := answer["played"]:
        several = answer["closed_classes"] > 1
        shown = nsmallest(MAX_ROWS, rows, key=lambda row: (row["closed_class"], Decimal(row["low"]).copy_negate()))
        cells = ([row["name"], wording.enclosure(row), *[str(row["closed_class"])] * several] for row in shown)
        yield ""
        yield table(["Profile", "Share of time played", *["Closed class"] * several], cells)
        yield from omitted(len(rows), "profiles")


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


def _evidence(answer: Answer, source: Game | Chain) -> Iterator[RenderableType]:
    if rows := answer.get("resistances"):
        yield ""
        cells = ([row["from"], row["to"], number(row["resistance"])] for row in rows[: MAX_ROWS**2])
        yield table(["From", "To", "Resistance"], cells, words=(0, 1))
        yield from omitted(len(rows), "resistances", MAX_ROWS**2)
    for explained in answer.get("trees", []):
        yield ""
        yield from tree(explained, source)


def _question(answer: Answer, source: Game | Chain) -> RenderableType:
    fingerprint = f" Its fingerprint is {source.fingerprint()}." if isinstance(source, Chain) else ""
    return line(wording.question(source, answer) + fingerprint)


def _parts(answer: Answer, source: Game | Chain) -> Iterator[RenderableType]:
    selection, *masses = wording.conclusions(answer)
    yield line(selection, "bold")
    gap = f" The next class's potential is higher by {number(answer['gap'])}." if answer["gap"] else ""
    yield line(_method(answer) + gap)
    if answer["gap"] and not masses and read_exact(answer["gap"]) < SMALL_GAP:
        yield line("With so small a gap, eps must be tiny before the stable set dominates: --mass 0.99 says how tiny.")
    yield from map(line, masses)
    if "hypotheses" in answer:
        yield from map(line, _dependence(answer))
    yield ""
    yield from _classes(answer, source)
    yield ""
    if "epsilon" in answer:
        yield from _at_epsilon(answer)
        yield ""
    yield _question(answer, source)
    if "hypotheses" in answer and isinstance(source, Game):
        yield from _hypotheses(answer, source)
    yield from _evidence(answer, source)


def _regions(answer: Answer, source: Game | Chain) -> Iterator[RenderableType]:
    regions = answer["regions"]
    yield line("Stochastically stable:", "bold")
    for sentence, row in zip(wording.conclusions(answer), answer["outcomes"], strict=True):
        own = [regions[k] for k in row["regions"]]
        # z3 decides whether algebraic conditions can hold, even where no rational values meet them.
        links = (differences([*region["when"], *answer["assume"]], any_length=True) for region in own)
        is_doubtful = not any(region["example"] for region in own) and not any(
            all(is_algebraic(tree) for tree, _ in one) for one in links
        )
        yield line(
            f"  {sentence}{' (Undecided: no values were found that meet this, and there may be none.)' * is_doubtful}",
            "bold",
        )
    yield ""
    yield _question(answer, source)
    how = "Theorem 1 of Pradelski and Young" if answer["method"] == "theorem" else "the whole chain"
    yield line(
        f"From {how}. The potentials have their own formulas in {len(regions):,} region{'s' * (len(regions) > 1)}."
    )
    # Ties come last, so that they are what a long list leaves out.
    for region in sorted(
        regions, key=lambda row: sum("==" in own for own in row["when"]) * (len(regions) > MAX_REGIONS)
    )[:MAX_REGIONS]:
        where = wording.conjunction(region["when"]) or "the assumptions hold"
        values = ", ".join(f"{name} = {number(value)}" for name, value in (region["example"] or {}).items())
        yield ""
        yield line(f"Where {where}{f' (such as {values})' * bool(values)}:")
        yield from _classes(region, source)
        if region["gap"]:
            yield line(f"The next class's potential is higher by {number(region['gap'])}.")
        yield from _evidence(region, source)
    yield from omitted(len(regions), "regions", MAX_REGIONS)


def answer(result: Answer, source: Game | Chain) -> RenderableType:
    return Group(*(_regions if "regions" in result else _parts)(result, source))
