"""`verify stable --rule all`, for people."""

from collections.abc import Iterator
from typing import Any

from rich.console import Group, RenderableType

from verify.games.game import Game
from verify.views import stability_words as wording
from verify.views.layout import line, table

Answer = dict[str, Any]


def _cells(result: Answer, game: Game) -> Iterator[list[str]]:
    """What is selected, where, the gap, and the mass at the ε that was asked for."""
    for part in result.get("outcomes", [result]):
        own = result["regions"][part["regions"][0]] if "regions" in part else result
        limits = iter(part.get("limits", [row.get("limit") for row in own["classes"] if row["stable"]]))
        names = [
            game.name([a - 1 for a in row["profile"]]) if row["profile"] else row["name"]
            for row in own["classes"]
            if row["stable"]
        ]
        text = wording.outcome({**part, "stable": names, "limits": list(filter(None, limits))}).rstrip(",")
        if "where" in part:
            yield [text, ", or ".join(map(wording.conjunction, part["where"])) or "always"]
        else:
            more = [wording.enclosure(result["stable_mass"], 4)] if "epsilon" in result else []
            more += [result["sufficient"]["epsilon"]] if "sufficient" in result else []
            more += [wording.number(result["wait_order"])] if "wait_order" in result else []
            yield [text, wording.number(result["gap"]), *more]


def answer(comparison: Answer, game: Game) -> RenderableType:
    rows, results = [], [row["result"] for row in comparison["rules"] if row["result"]]
    for result in results:
        settings = "" if result["rule"] == "trial-and-error" else ", ".join(wording.settings(result["parameters"]))
        for count, cells in enumerate(_cells(result, game)):
            rows.append(([result["rule"] * (count == 0), *cells], settings * (count == 0)))
    has_symbols = ["regions" in result for result in results]
    headers = ["Rule", "Selects", "Where" if all(has_symbols) else "Gap, or where" if any(has_symbols) else "Gap"]
    headers += [f"Mass at eps = {results[0]['epsilon']}"] if "epsilon" in results[0] else []
    headers += ["An eps that is enough"] * ("sufficient" in results[0])
    headers += ["Order of the wait"] * any("wait_order" in result for result in results)
    filled = ([*cells, *[""] * (len(headers) - len(cells)), settings] for cells, settings in rows)
    refused = [
        line(f"Not {row['rule']}: {row['refused'].rstrip('.')}.", "dim")
        for row in comparison["rules"]
        if row["refused"]
    ]
    note = line("A population or a history that is all one profile is shown as that profile.", "dim")
    return Group(table([*headers, "With"], filled, words=range(len(headers) + 1)), note, *refused)
