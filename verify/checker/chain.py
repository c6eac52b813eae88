"""Checking a witness for the whole chain: its states, recurrent classes, closed classes and potentials."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import filterfalse, pairwise
from operator import itemgetter

from verify.base.errors import Rejected, require
from verify.exact.rationals import Rational, common_denominator
from verify.kernel.certificate import fields, listed, mapping, numbers
from verify.kernel.rules.process import MAX_MEMBERS, Process, reached, read_scaled
from verify.kernel.theory.forest import Forest, ends
from verify.kernel.theory.ranking import Ranking, RecurrentClass

KEYS = ("drift", "roots", "outside", "groups", "depths")


class CheckedChain:
    """Construction checks the witness, and gives the `ranking`. Values are numerators over `denominator`."""

    def __init__(self, rule: Process, witness: Mapping[str, object], has_symbols: bool) -> None:
        self.rule, self.has_symbols = rule, has_symbols
        depths = mapping(witness["depths"], "witness.depths")
        self.denominator = 1 if has_symbols else common_denominator(map(read_scaled, depths))
        self.chain = chain = rule.listing(witness, self.denominator)
        self.count, self.number = len(chain.codes), {code: state for state, code in enumerate(chain.codes)}
        self.states = self.count // chain.layers  # without those in the making
        require(len(self.number) == self.count, "a state is listed twice")
        self.drift = numbers(witness["drift"], "witness.drift", -1, self.count, self.count)
        self.roots = numbers(witness["roots"], "witness.roots", 0, self.count)
        require(sorted(self.roots) == [s for s, to in enumerate(self.drift) if to < 0], "drift must end at the roots")
        class_of_root = {root: c for c, root in enumerate(self.roots)}
        self.sink = [class_of_root[end] for end in ends(self.drift, "witness.drift")]
        self._read_groups(listed(witness["groups"], "witness.groups"))
        self.outside = set(numbers(witness["outside"], "witness.outside", 0, self.count))
        self.state_depth = self.by_code(depths, "witness.depths")
        self._check_steps()
        self._check_exits()
        self.members: list[list[int]] = []  # of each class, with those in the making
        self.ranking = Ranking(list(self._classes()), self.denominator, self.parent, self.depth)

    def value(self, text: object) -> Rational:
        value = read_scaled(text, self.denominator)
        require(value >= 0, "the witness has a negative number")
        return value

    def by_code(self, by_value: object, place: str) -> dict[int, Rational]:
        result, count = {}, 0
        for text, states in mapping(by_value, place).items():
            codes = [self.chain.codes[state] for state in numbers(states, place, 0, self.count)]
            result.update(dict.fromkeys(codes, self.value(text)))
            require(len(result) == (count := count + len(codes)), f"{place} lists a state twice")
        return result

    def _read_groups(self, groups: list[object]) -> None:
        """The first groups are the classes. A group's depth sums y from it up to, but without, its top."""
        require(len(groups) >= len(self.roots), "every class needs a group")
        rows = [fields(group, "a group", "parent", "y", "exit") for group in groups]
        self.parent = numbers([row[0] for row in rows], "the groups' parents", -1, len(groups))
        self.exits = [row[2] for row in rows]
        self.top = ends(self.parent, "the groups' parents")
        self.depth: list[Rational] = [0] * len(groups)
        self.total: dict[int, Rational] = defaultdict(int)
        for group in reversed(range(len(rows))):
            parent, y = self.parent[group], rows[group][1]
            require((parent < 0) == (y is None), f"group {group} must have a y exactly if it has a parent")
            if parent >= 0:
                require(parent > group and parent >= len(self.roots), f"group {group} has an impossible parent")
                self.depth[group] = self.depth[parent] + (value := self.value(y))
                self.total[self.top[group]] += value
        self.forest = Forest(self.parent)

    def _closed(self, state: int) -> int:
        return -1 if state in self.outside else self.top[self.sink[state]]

    def _check_steps(self) -> None:
        """One pass over every step: for reachability, drift, closure, and the lower bound on every tree."""
        chain, depth, sink = self.chain, self.state_depth, self.sink

        @cache
        def shared(a: int, b: int) -> Rational:
            return self.depth[self.forest.meet(a, b)]

        def exceeds(need: Rational, state: int, target: int) -> bool:
            return need > depth[target] or need > shared(sink[state], sink[self.number[target]])

        met = set(chain.codes[: chain.starts])
        allowed: dict[int, set[int]] = defaultdict(set)  # the targets so far from each closed class, or from outside
        for state, code in enumerate(chain.codes):
            if code not in met:
                raise Rejected(f"state {state} is not reached from an earlier one")
            steps, top = chain.steps(state), self._closed(state)
            require(top >= 0 or code not in depth, f"state {state} has a depth but lies outside the closed classes")
            for target in filterfalse(allowed[top].__contains__, map(itemgetter(0), steps)):
                require(target in self.number, f"state {state} has a step to a state that is not listed")
                require(
                    top in (-1, self._closed(self.number[target])), f"state {state} has a step out of its closed class"
                )
                allowed[top].add(target)
                met.add(target)
            if self.drift[state] >= 0 and (chain.codes[self.drift[state]], 0) not in steps:
                raise Rejected(f"the drift of state {state} is no step of resistance 0")
            if (own := depth.get(code)) is not None:
                # Most steps are dear enough by themselves, but with symbols asking that would split cases for nothing.
                for target, resistance in steps if self.has_symbols else [(to, r) for to, r in steps if r < own]:
                    if own > resistance if target not in depth else exceeds(own - resistance, state, target):
                        raise Rejected(f"a step from state {state} is cheaper than the witness's lower bound")

    def path(self, path: object, place: str) -> tuple[int, int, Rational]:
        """The classes at the two ends of a path, and its resistance."""
        states = numbers(path, place, 0, self.count)
        require(states and max(self.drift[states[0]], self.drift[states[-1]]) < 0, f"{place} must join two roots")
        total: Rational = 0
        for before, after in pairwise(states):
            ways = [resistance for code, resistance in self.chain.steps(before) if code == self.chain.codes[after]]
            require(ways, f"{place} goes from state {before} to state {after}, which the rule does not allow")
            total += min(ways)
        return self.sink[states[0]], self.sink[states[-1]], total

    def _check_exits(self) -> None:
        """Tight exits that take each group's members round one cycle give trees that meet the lower bound."""
        following, members = [-1] * len(self.parent), defaultdict(list)
        for group, (parent, path) in enumerate(zip(self.parent, self.exits, strict=True)):
            members[parent].append(group)
            if parent >= 0 or path is not None:
                place = f"the exit of group {group}"
                start, end, resistance = self.path(path, place)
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

    def _free_targets(self, state: int) -> set[int]:
        return {self.number[code] for code, resistance in self.chain.steps(state) if resistance == 0}

    def _classes(self) -> Iterator[RecurrentClass]:
        closed_numbers: dict[int, int] = {}
        for number, root in enumerate(self.roots):
            top, closed, potential = self.top[number], None, None
            if self.exits[top] is None:
                require(root not in self.outside, f"class {number} is in a closed class, but listed as outside")
                depth = self.state_depth.get(self.chain.codes[root], 0)
                require(depth == self.depth[number], f"the depth of class {number} is not that of its root")
                closed, potential = closed_numbers.setdefault(top, len(closed_numbers)), self.total[top] - depth
            self.members.append(members := reached(self._free_targets, root))
            require(all(self.sink[s] == number for s in members), f"class {number} is not recurrent: it drifts away")
            state, size = self.chain.state(root), len(members) // self.chain.layers
            yield RecurrentClass(*self.rule.describe(state, size), size, closed, potential, state)

    def add_members(self, rows: list[dict[str, object]]) -> None:
        for row, members in zip(rows, self.members, strict=True):
            if 1 < len(states := [number for number in members if number < self.states]) <= MAX_MEMBERS:
                row.setdefault("members", sorted(self.rule.name_of(self.chain.state(own)) for own in states))
