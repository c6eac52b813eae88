"""Replaying the trees of `--explain`. Once potentials are proved, a tree that costs its root's potential is least."""

from collections.abc import Callable, Sequence
from typing import Any

from verify.checker.format import ends, fields, listed, numbers, same
from verify.errors import require
from verify.exact.rationals import Rational, spell
from verify.rules.moves import period
from verify.rules.trial_and_error import State, TrialAndError


def _replay(rule: TrialAndError, state: State, periods: Any, place: str) -> tuple[State, Rational]:
    game = rule.game
    total: Rational = 0
    for step in listed(periods, place):
        play, stated, labels = fields(step, f"a period of {place}", "play", "resistance", "agents")
        profile = [action - 1 for action in numbers(play, f"a play of {place}", 1, max(game.shape) + 1, game.players)]
        require(all(map(int.__lt__, profile, game.shape)), f"{place} plays an action that the game lacks")
        chosen = []
        for own, label in zip(period(rule, state, profile), listed(labels, place, game.players), strict=True):
            matching = [move for move in own.items() if rule.label(move[0]) == label]
            require(matching, f"{place} has a period that the rule does not allow")
            chosen.append(matching[0])
        state, resistance = tuple(agent for agent, _ in chosen), sum(r for _, r in chosen)
        same(stated, spell(resistance), f"the resistance of a period of {place}")
        total += resistance
    return state, total


def check_trees(rule: TrialAndError, trees: Any, claim: dict[str, Any], state_of: Callable[[int], State]) -> None:
    """`claim` is already checked. There is one tree for each closed class, to its first stable class."""
    rows: Sequence[dict[str, Any]] = claim["classes"]
    number = {row["name"]: k for k, row in enumerate(rows)}
    for closed, tree in enumerate(listed(trees, "claim.trees", claim["closed_classes"]), 1):
        root_name, edges = fields(tree, "a tree", "root", "edges")
        members = [k for k, row in enumerate(rows) if row["closed_class"] == closed]
        root = next(k for k in members if rows[k]["stable"])
        same(root_name, rows[root]["name"], "a tree's root")
        members.remove(root)
        following = [-1] * len(rows)
        total: Rational = 0
        for source, edge in zip(members, listed(edges, "a tree's edges", len(members)), strict=True):
            place = f"the tree's edge from {rows[source]['name']}"
            start, end, stated, periods = fields(edge, place, "from", "to", "resistance", "periods")
            same(start, rows[source]["name"], place)
            require(type(end) is str and end in number, f"{place} ends at no class")
            state, resistance = _replay(rule, state_of(source), periods, place)
            require(state == state_of(number[end]), f"the path of {place} ends elsewhere")
            same(stated, spell(resistance), f"the resistance of {place}")
            following[source] = number[end]
            total += resistance
        ends(following, "a tree's edges")
        same(spell(total), rows[root]["potential"], "the resistance of a tree")
