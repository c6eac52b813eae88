"""Checking a witness for the whole chain: its states, recurrent classes, closed classes, potentials and resistances."""

from collections import defaultdict
from functools import cache
from typing import Any

from verify.base.errors import Rejected, require
from verify.checker.listing import listing_of
from verify.exact.rationals import Rational, common_denominator, scale
from verify.exact.values import read_exact
from verify.kernel.certificate import ends, fields, listed, numbers
from verify.kernel.rules.agents import AgentRule
from verify.kernel.theory.forest import Forest
from verify.kernel.theory.problem import Rule
from verify.kernel.theory.ranking import RecurrentClass

_KEYS = ("drift", "roots", "outside", "groups", "depths")


class CheckedChain:
    """Construction checks the witness. Potentials and resistances are numerators over `denominator`."""

    def __init__(self, rule: Rule, witness: Any, with_resistances: bool, has_symbols: bool) -> None:
        self.rule, self.has_symbols = rule, has_symbols
        listing_keys = ("agents", "states") if isinstance(rule, AgentRule) else ()
        drift, roots, outside, groups, depths, *rest = fields(
            witness, "witness", *_KEYS, *listing_keys, *["searches"] * with_resistances
        )
        searches = rest[len(listing_keys) :]
        require(isinstance(depths, dict), "witness.depths must be an object")
        self.denominator = common_denominator(map(read_exact, depths))
        self.chain = chain = listing_of(rule, self.denominator, *rest)
        self.count = count = len(chain.codes)
        self.drift = numbers(drift, "witness.drift", -1, count, count)
        self.roots = numbers(roots, "witness.roots", 0, count)
        require(
            sorted(self.roots) == [s for s in range(count) if self.drift[s] < 0], "drift must end at just the roots"
        )
        class_of_root = {root: c for c, root in enumerate(self.roots)}
        self.sink = [class_of_root[end] for end in ends(self.drift, "witness.drift")]
        self._read_groups(listed(groups, "witness.groups"))
        self.outside = set(numbers(outside, "witness.outside", 0, count))
        self.state_depth = self._by_code(depths, "witness.depths")

        self._check_steps()
        self._check_exits()
        self.classes = self._classes()
        self.resistances = [
            self._check_search(source, search)
            for source, search in enumerate(listed(searches[0], "witness.searches", len(roots)) if searches else [])
        ]

    def _value(self, text: Any) -> Rational:
        value = scale(read_exact(text), self.denominator)
        require(value >= 0, "the witness has a negative number")
        return value

    def _by_code(self, by_value: Any, place: str) -> dict[int, Rational]:
        require(isinstance(by_value, dict), f"{place} must be an object")
        result = {}
        for text, states in by_value.items():
            codes = [self.chain.codes[state] for state in numbers(states, place, 0, self.count)]
            result.update(dict.fromkeys(codes, self._value(text)))
        require(len(result) == sum(map(len, by_value.values())), f"{place} lists a state twice")
        return result

    def _read_groups(self, groups: list[Any]) -> None:
        """The first groups are the classes. A group's depth sums y from it up to, but without, its top."""
        require(len(groups) >= len(self.roots), "every class needs a group")
        rows = [fields(group, "a group", "parent", "y", "exit") for group in groups]
        self.parent = numbers([row[0] for row in rows], "the groups' parents", -1, len(groups))
        self.exits = [row[2] for row in rows]
        self.top = ends(self.parent, "the groups' parents")
        self.depth: list[Rational] = [0] * len(groups)
        self.total: dict[int, Rational] = defaultdict(int)
        for group, (parent, y, _) in reversed(list(enumerate(rows))):
            require((parent < 0) == (y is None), f"group {group} must have a y exactly if it has a parent")
            if parent >= 0:
                require(parent > group and parent >= len(self.roots), f"group {group} has an impossible parent")
                self.depth[group] = self.depth[parent] + self._value(y)
                self.total[self.top[group]] += self._value(y)
        self.forest = Forest(self.parent)

    def _check_steps(self) -> None:
        """One pass over every step: for reachability, drift, closure, and the lower bound on every tree."""
        chain, depth, sink = self.chain, self.state_depth, self.sink

        @cache
        def shared_depth(a: int, b: int) -> Rational:
            return self.depth[self.forest.meet(a, b)]

        inside = defaultdict(set)
        for state, code in enumerate(chain.codes):
            if state not in self.outside:
                inside[self.top[sink[state]]].add(code)
        unreached = set(chain.codes[chain.starts :])
        for state, code in enumerate(chain.codes):
            if code in unreached:
                raise Rejected(f"state {state} is not reached from an earlier one")
            steps = chain.steps(state)
            targets = {target for target, _ in steps}
            unreached.difference_update(targets)
            if state in self.outside or not targets <= inside[self.top[sink[state]]]:
                require(targets <= chain.number.keys(), f"state {state} has a step to a state that is not listed")
                require(state in self.outside, f"state {state} has a step out of its closed class")
                require(code not in depth, f"state {state} has a depth but lies outside the closed classes")
            if self.drift[state] >= 0 and (chain.codes[self.drift[state]], 0) not in steps:
                raise Rejected(f"the drift of state {state} is no step of resistance 0")
            if (own := depth.get(code)) is not None:
                # Most steps are dear enough by themselves, but with symbols asking that would split cases for nothing.
                for target, resistance in steps if self.has_symbols else [step for step in steps if step[1] < own]:
                    need = own - resistance
                    if depth.get(target, 0) < need or shared_depth(sink[state], sink[chain.number[target]]) < need:
                        raise Rejected(f"a step from state {state} is cheaper than the witness's lower bound")

    def _path(self, path: Any, place: str) -> tuple[int, int, Rational]:
        """The classes at the two ends of a path, and its resistance."""
        states = numbers(path, place, 0, self.count)
        require(states and max(self.drift[states[0]], self.drift[states[-1]]) < 0, f"{place} must join two roots")
        return self.sink[states[0]], self.sink[states[-1]], self.chain.resistance(states, place)

    def _check_exits(self) -> None:
        """Tight exits that take each group's members round one cycle give trees that meet the lower bound."""
        following, members = [-1] * len(self.parent), defaultdict(list)
        for group, (parent, path) in enumerate(zip(self.parent, self.exits, strict=True)):
            members[parent].append(group)
            if parent >= 0 or path is not None:
                place = f"the exit of group {group}"
                start, end, resistance = self._path(path, place)
                following[group] = self.forest.below(parent, end)
                require(self.forest.below(parent, start) == group, f"{place} does not start in it")
                require(following[group] not in (-1, group), f"{place} does not end in another member of its parent")
                require(parent < 0 or resistance == self.depth[start] - self.depth[parent], f"{place} is not tight")
        for parent in range(len(self.roots), len(self.parent)):
            require(members[parent], f"group {parent} has no members")
            first = group = members[parent][0]
            for _ in members[parent][1:]:
                group = following[group]
                require(group != first, f"the exits within group {parent} do not form one cycle")
            require(following[group] == first, f"the exits within group {parent} do not form one cycle")
        ends([after if parent < 0 else -1 for after, parent in zip(following, self.parent, strict=True)], "tops' exits")

    def _size(self, number: int) -> int:
        """List the class from its root. Every state that it reaches for free must drift back."""
        members = [self.roots[number]]
        known = set(members)
        for member in members:  # which grows
            for code, resistance in self.chain.steps(member):
                if resistance == 0 and (state := self.chain.number[code]) not in known:
                    require(self.sink[state] == number, f"class {number} is not recurrent: it drifts to another")
                    known.add(state)
                    members.append(state)
        return len(members) // self.chain.layers

    def _classes(self) -> list[RecurrentClass]:
        closed_numbers: dict[int, int] = {}
        classes = []
        for number, root in enumerate(self.roots):
            top, closed, potential = self.top[number], None, None
            if self.exits[top] is None:
                require(root not in self.outside, f"class {number} is in a closed class, but listed as outside")
                depth = self.state_depth.get(self.chain.codes[root], 0)
                require(depth == self.depth[number], f"the depth of class {number} is not that of its root")
                closed, potential = closed_numbers.setdefault(top, len(closed_numbers)), self.total[top] - depth
            state, size = self.chain.state(root), self._size(number)
            classes.append(RecurrentClass(*self.rule.describe(state, size), size, closed, potential, state))
        return classes

    def _check_search(self, source: int, search: Any) -> dict[int, Rational]:
        """Distances that no step undercuts bound every path from below, and the given paths meet them."""
        place, chain = f"the search from class {source}", self.chain
        by_value, limit, paths = fields(search, place, "distances", "beyond", "paths")
        distance, beyond = self._by_code(by_value, place), None if limit is None else self._value(limit)
        require(
            beyond is None or all(value <= beyond for value in distance.values()),
            f"{place} has a distance past `beyond`",
        )
        require(distance.get(chain.codes[self.roots[source]], beyond) == 0, f"{place} does not start at 0")
        for code, here in distance.items():
            for target, resistance in chain.steps(chain.number[code]):
                if (there := distance.get(target, beyond)) is None or there > here + resistance:
                    raise Rejected(f"{place} misses a cheaper step from state {chain.number[code]}")
        at_roots = enumerate(distance.get(chain.codes[root], beyond) for root in self.roots)
        result = {target: value for target, value in at_roots if target != source and value is not None}
        for (target, value), path in zip(result.items(), listed(paths, f"{place}: paths", len(result)), strict=True):
            require(self._path(path, place) == (source, target, value), f"{place} has no least path to class {target}")
        return result
