"""Ancestors in a forest of any height, each in logarithmic time, by Myers's skew-binary jumps."""

from collections.abc import Sequence

from verify.base.errors import Rejected


class Forest:
    """A parent comes later than its members, and -1 stands above every top."""

    def __init__(self, parent: Sequence[int]) -> None:
        self._parent = [*parent, -1]
        self._level, self._jump = [0] * len(self._parent), [-1] * len(self._parent)
        level, jump = self._level, self._jump
        for node in reversed(range(len(parent))):
            above = parent[node]
            is_even = level[above] - level[jump[above]] == level[jump[above]] - level[jump[jump[above]]]
            level[node], jump[node] = level[above] + 1, jump[jump[above]] if is_even else above

    def _raised(self, node: int, level: int) -> int:
        while self._level[node] > level:
            node = self._jump[node] if self._level[self._jump[node]] >= level else self._parent[node]
        return node

    def below(self, parent: int, node: int) -> int:
        """The member of `parent` that holds the node, or -1 if there is none."""
        member = self._raised(node, self._level[parent] + 1)
        return member if self._parent[member] == parent else -1

    def meet(self, a: int, b: int) -> int:
        """The lowest node that holds both."""
        a, b = self._raised(a, self._level[b]), self._raised(b, self._level[a])
        while a != b:
            step = self._jump if self._jump[a] != self._jump[b] else self._parent
            a, b = step[a], step[b]
        return a


def ends(pointers: Sequence[int], place: str) -> list[int]:
    """For each item, the last item met by following `pointers` until -1. A cycle is rejected."""
    unknown, visiting = -1, -2
    result = [item if pointer < 0 else unknown for item, pointer in enumerate(pointers)]
    for item in range(len(pointers)):
        path = []
        while result[item] == unknown:
            result[item] = visiting
            path.append(item)
            item = pointers[item]
        if result[item] == visiting:
            raise Rejected(f"following {place} leads round a cycle")
        for earlier in path:
            result[earlier] = result[item]
    return result
