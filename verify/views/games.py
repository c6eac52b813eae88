"""`verify inspect` and `verify examples`, for people."""

from typing import Any

from rich.console import Group, RenderableType

from verify.games.arrays import spell_shape
from verify.games.game import Game
from verify.views.layout import MAX_ROWS, line, omitted, table
from verify.views.stability_words import isolation, number, several

MAX_ACTIONS_SHOWN = 6


def as_read(game: Game) -> list[RenderableType]:
    """A small game of two players as papers print it, so that a misreading shows. Nothing for any other."""
    if game.players != 2 or max(game.shape) > MAX_ACTIONS_SHOWN:
        return []
    rows = [
        [name, *(f"{number(own)}, {number(other)}" for own, other in zip(first, second, strict=True))]
        for name, first, second in zip(game.actions[0], *game.to_json()["payoffs"], strict=True)
    ]
    return ["", table(["As read", *game.actions[1]], rows)]


def _findings(answer: dict[str, Any], equilibria: list[str]) -> list[str]:
    if answer["symbols"]:
        return [f"Equilibria and interdependence depend on {', '.join(answer['symbols'])}: give values with --set."]
    count = len(equilibria)
    return [
        f"Pure equilibri{'um' if count == 1 else 'a'}: {several(equilibria)}." if count else "No pure equilibrium.",
        "It is interdependent."
        if answer["interdependent"]
        else f"It is not interdependent: {isolation(answer['actions'], answer['isolated'])}.",
    ]


def inspection(answer: dict[str, Any]) -> RenderableType:
    nash, rows = set(map(tuple, answer["pure_nash"] or [])), answer["profiles"]
    title = f"{answer['title']}. " if answer["title"] else ""
    players = f"{answer['players']} player{'s' * (answer['players'] > 1)}"
    findings = _findings(answer, [row["name"] for row in rows if tuple(row["profile"]) in nash])
    cells = [
        [
            row["name"],
            ", ".join(map(number, row["payoffs"])),
            number(row["welfare"]),
            number(row["instability"]),
            "equilibrium" * (tuple(row["profile"]) in nash),
        ]
        for row in rows[:MAX_ROWS]
    ]
    return Group(
        line(f"{title}A {spell_shape(answer['shape'])} game of {players}.", "bold"),
        *map(line, findings),
        "",
        table(["Profile", "Payoffs", "Welfare W", "Instability S", ""], cells),
        *omitted(len(rows), "profiles"),
        line(f"Fingerprint of the payoffs: {answer['fingerprint']}", "dim"),
    )


def examples(answer: dict[str, Any]) -> RenderableType:
    rows = [[row["name"], spell_shape(row["shape"]), row["title"]] for row in answer["examples"]]
    return table(["Name", "Shape", "Title"], rows, words=(0, 2))
