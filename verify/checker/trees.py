"""Replaying the trees of `--explain`. Once potentials are proved, a tree that costs its root's potential is least."""

from collections.abc import Sequence
from typing import Any

from verify.base.errors import Rejected, brief, require
from verify.exact.rationals import Rational, spell
from verify.exact.values import read_exact
from verify.kernel.certificate import ends, fields, listed, numbers, same
from verify.kernel.rules.agents import AgentRule, State
from verify.kernel.rules.explicit import Explicit
from verify.kernel.rules.moves import period
from verify.kernel.rules.revision import Revision
from verify.kernel.theory.problem import Rule
from verify.kernel.theory.ranking import Ranking


def _period(rule: AgentRule, state: State, step: Any, place: str) -> tuple[State, Rational]:
    game = rule.game
    play, _, labels = fields(step, f"a period of {place}", "play", "resistance", "agents")
    profile = [action - 1 for action in numbers(play, f"a play of {place}", 1, max(game.shape) + 1, game.players)]
    require(all(map(int.__lt__, profile, game.shape)), f"{place} plays an action that the game lacks")
    chosen = []
    for own, label in zip(period(rule, state, profile), listed(labels, place, game.players), strict=True):
        matching = [move for move in own.items() if rule.label(move[0]) == label]
        require(matching, f"{place} has a period that the rule does not allow")
        chosen.append(matching[0])
    return tuple(agent for agent, _ in chosen), sum(r for _, r in chosen)


def _transition(rule: Explicit | Revision, state: int, step: Any, place: str) -> tuple[int, Rational]:
    name, stated = fields(step, f"a period of {place}", "state", "resistance")
    after = rule.state_named(name) if type(name) is str else None
    if after is None or (resistance := rule.resistance(state, after, read_exact(stated))) is None:
        raise Rejected(f"{place} has a step that the chain lacks at that resistance")
    return after, resistance


def _is_spelled(stated: Any, value: Rational, place: str) -> None:
    require(read_exact(stated) == value, f"{place} is not {brief(spell(value))}")


def _replay(rule: Rule, state: Any, periods: Any, place: str) -> tuple[Any, Rational]:
    total: Rational = 0
    for step in listed(periods, place):
        take: Any = _period if isinstance(rule, AgentRule) else _transition
        state, resistance = take(rule, state, step, place)
        _is_spelled(step["resistance"], resistance, f"the resistance of a period of {place}")
        total += resistance
    return state, total


def check_trees(rule: Rule, trees: Any, claim: dict[str, Any], ranking: Ranking) -> None:
    """`claim` is already checked. There is one tree for each closed class, to its first stable class."""

    def state_of(number: int) -> Any:
        own = ranking.classes[number]
        if own.root is not None or not isinstance(rule, AgentRule):
            return own.root
        return rule.state_at([action - 1 for action in own.profile]) if own.profile else rule.starts[0]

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
            _is_spelled(stated, resistance, f"the resistance of {place}")
            following[source] = number[end]
            total += resistance
        ends(following, "a tree's edges")
        require(total == read_exact(rows[root]["potential"]), "a tree's resistance is not its root's potential")
