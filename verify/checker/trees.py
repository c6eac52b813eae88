"""Replaying the trees of `--explain`. Once potentials are proved, a tree that costs its root's potential is least."""

from collections.abc import Hashable
from typing import cast

from verify.base.errors import Rejected, brief, require
from verify.exact.rationals import Rational, divide, spell
from verify.exact.values import read_exact
from verify.kernel.certificate import fields, listed, mapping, typed
from verify.kernel.rules.agents import AgentRule
from verify.kernel.rules.process import Process
from verify.kernel.theory.forest import ends
from verify.kernel.theory.ranking import Ranking, RecurrentClass


def _is_spelled(stated: object, value: Rational, place: str) -> None:
    require(read_exact(stated) == value, f"{place} is not {brief(spell(value))}")


def _root(rule: Process, own: RecurrentClass) -> Hashable:
    """The closed form gives no roots. Its classes are the profiles and the start."""
    if own.root is not None:
        return own.root
    return cast(AgentRule, rule).state_at([action - 1 for action in own.profile]) if own.profile else rule.starts[0]


def _replay(rule: Process, state: Hashable, periods: object, place: str) -> tuple[Hashable, Rational]:
    total: Rational = 0
    for period in listed(periods, place):
        stated = mapping(period, f"a period of {place}").get("resistance")
        if (step := rule.after(state, period)) is None:
            raise Rejected(f"{place} has a period that the rule does not allow at that resistance")
        state, resistance = step
        _is_spelled(stated, resistance, f"the resistance of a period of {place}")
        total += resistance
    return state, total


def check_trees(rule: Process, trees: object, ranking: Ranking) -> None:
    """There is one tree for each closed class, to any of its stable classes."""
    classes, number = ranking.classes, {name: k for k, name in enumerate(ranking.names)}

    def class_named(name: object, closed: int, place: str) -> int:
        found = number.get(typed(name, str, place))
        if found is None or classes[found].closed != closed:
            raise Rejected(f"{place} is no class of its closed class")
        return found

    for closed, tree in enumerate(listed(trees, "claim.trees", len(ranking.stable))):
        name, edges = fields(tree, "a tree", "root", "edges")
        root = class_named(name, closed, "a tree's root")
        require(root in ranking.stable[closed], "a tree's root is not stable")
        following = [-1] * len(classes)
        total: Rational = 0
        for edge in listed(edges, "a tree's edges", sum(own.closed == closed for own in classes) - 1):
            *names, stated, periods = fields(edge, "a tree's edge", "from", "to", "resistance", "periods")
            source, target = (class_named(name, closed, "an end of a tree's edge") for name in names)
            place = f"the tree's edge from {brief(ranking.names[source])}"
            require(source != root and following[source] < 0, f"{place} is one too many")
            state, resistance = _replay(rule, _root(rule, classes[source]), periods, place)
            require(state == _root(rule, classes[target]), f"the path of {place} ends elsewhere")
            _is_spelled(stated, resistance, f"the resistance of {place}")
            following[source] = target
            total += resistance
        ends(following, "a tree's edges")
        potential = divide(classes[root].potential or 0, ranking.denominator)
        require(total == potential, "a tree's resistance is not its root's potential")
