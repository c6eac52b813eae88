"""Recurrent classes whose potentials have been found, or checked, and which of them are stable."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from verify.exact.rationals import Rational, spell
from verify.kernel.rules.process import Process


class RecurrentClass(NamedTuple):
    name: str
    profile: list[int] | None  # with actions numbered from 1
    size: int
    closed: int | None  # the closed class that holds it, numbered from 0
    potential: Rational | None
    root: Hashable = None  # the state that stands for it, where a chain was built


def _distinct(names: list[str]) -> list[str]:
    """Names can clash where an action is called D, or has a comma in its name."""
    if len(set(names)) == len(names):
        return names
    taken: dict[str, None] = {}
    for name in names:
        while name in taken:
            name += "'"
        taken[name] = None
    return list(taken)


class Ranking:
    """Potentials are numerators over `denominator`. `parent` and `depth` are those of a witness's groups, if any.

    Where potentials are only bounded, there is one closed class, and `stable` numbers its stable classes. Unless it is
    `complete`, only some of the others are listed.
    """

    def __init__(
        self,
        classes: Sequence[RecurrentClass],
        denominator: int,
        parent: Sequence[int] = (),
        depth: Sequence[Rational] = (),
        stable: Sequence[int] = (),
        complete: bool = True,
    ) -> None:
        self.complete, self.has_gap = complete, complete and not stable
        self.classes, self.denominator, self.parent, self.depth = classes, denominator, parent, depth
        self.names = _distinct([own.name for own in classes])
        least: dict[int | None, Rational] = {}
        for _, _, _, closed, potential, _ in classes:
            if potential is not None and (closed not in least or potential < least[closed]):
                least[closed] = potential
        self.excess = [None if own.potential is None else own.potential - least[own.closed] for own in classes]
        # By closed class, the numbers of its stable classes.
        self.stable: dict[int, list[int]] = defaultdict(list)
        for number in stable or (number for number, above in enumerate(self.excess) if above == 0):
            self.stable[classes[number].closed or 0].append(number)

    @property
    def stable_profiles(self) -> list[list[int]]:
        return [profile for own in self.stable.values() for k in own if (profile := self.classes[k].profile)]

    def row(self, name: str, own: RecurrentClass, is_stable: bool) -> dict[str, object]:
        _, profile, size, closed, potential, _ = own
        text = None if potential is None else spell(potential, self.denominator)
        place = {"name": name, "profile": profile, "size": size, "closed_class": None if closed is None else closed + 1}
        return {**place, "potential": text, "stable": is_stable}

    def rows(self, stable: set[int]) -> list[dict[str, object]]:
        return [self.row(self.names[k], own, k in stable) for k, own in enumerate(self.classes)]

    def to_json(self, process: Process | None, states: int | None) -> dict[str, object]:
        stable = {number for own in self.stable.values() for number in own}
        rows = self.rows(stable)
        for row, own in zip(rows, self.classes, strict=True) if process and process.lists_members else ():
            if process and own.size > 1:
                row["members"] = list(map(process.name_of, sorted(process.members(own.root), key=hash)))
        gap = min(filter(None, self.excess), default=None) if self.has_gap else None
        return {
            "states": states,
            "closed_classes": len(self.stable),
            "stable": [self.names[number] for number in sorted(stable)],
            "gap": None if gap is None else spell(gap, self.denominator),
            "classes": rows,
            **({} if self.complete else {"complete": False}),
        }
