"""Payoffs that depend only on how many of the others in a group take each action."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import comb

from verify.base.errors import InputError, LimitError, at, brief
from verify.exact.expressions import NotRational, Tree, evaluate, parse
from verify.exact.settings import substitute
from verify.exact.values import Value, free_symbols, in_case, read_value

Counts = tuple[int, ...]

MAX_GROUP = 1_000_000


def compositions(total: int, parts: int) -> Iterator[Counts]:
    """Every way to put `total` players on `parts` actions, in lexicographic order."""
    counts = [0] * parts
    counts[last := parts - 1] = total  # the last action that has players
    yield tuple(counts)
    while total and last:
        left, counts[last] = counts[last] - 1, 0
        counts[last - 1] += 1
        counts[-1] = left
        last = parts - 1 if left else last - 1
        yield tuple(counts)


def count_compositions(total: int, parts: int) -> int:
    return comb(total + parts - 1, parts - 1)


class CountedPayoffs:
    """It has `formulas`, one for each action, in the `counts` n1, n2, ... of the other members, or else `rows`.

    A row holds an action's payoffs in the order of `compositions`.
    """

    def __init__(self, names: Sequence[str], size: int, payoff: Sequence[str | Sequence[Value]]) -> None:
        if size < 2:
            raise InputError(f"a group needs at least 2 players, not {size}")
        if size > MAX_GROUP:
            raise LimitError(f"the group has {brief(size)} players, and the limit is {MAX_GROUP:,}")
        if not names or len(payoff) != len(names):
            raise InputError(f"there are {len(payoff)} payoffs for {len(names)} actions")
        self.names, self.size = tuple(names), size
        self.counts = tuple(f"n{number}" for number in range(1, len(names) + 1))
        self.formulas = tuple(own for own in payoff if isinstance(own, str))
        self.rows = tuple(tuple(own) for own in payoff if not isinstance(own, str))
        if self.rows and (self.formulas or set(map(len, self.rows)) != {count_compositions(size - 1, len(names))}):
            raise InputError("each action needs a formula, or each a list with a payoff for every count of the others")
        if slips := free_symbols(chain(*self.rows)).intersection(self.counts):
            raise InputError(f"{min(slips)} is a count, so it may stand in a formula, but not among listed payoffs")
        self._known: dict[Counts, tuple[Value, ...]] = {}
        self._is_in_case = False

    def earns(self, others: Counts) -> tuple[Value, ...]:
        """Each action's payoff, when so many of the `size` - 1 others take each action."""
        if others not in self._known:
            own = (row[self._places[others]] for row in self.rows) if self.rows else self._evaluated(others)
            self._known[others] = tuple(map(in_case, own) if self._is_in_case else own)
        return self._known[others]

    @cached_property
    def _places(self) -> dict[Counts, int]:
        return {others: place for place, others in enumerate(compositions(self.size - 1, len(self.names)))}

    @cached_property
    def trees(self) -> tuple[Tree, ...]:
        return tuple(parse(text, any_length=True) for text in self.formulas)

    def _evaluated(self, others: Counts) -> Iterator[Value]:
        values = dict(zip(self.counts, map(Fraction, others), strict=True))
        for action, tree in enumerate(self.trees):
            try:
                try:
                    yield evaluate(tree, values)
                except NotRational:
                    texts = {name: str(count) for name, count in values.items()}
                    yield read_value(substitute(self.formulas[action], texts), any_length=True)
            except InputError:
                with at(self.place_of(action, others)):
                    raise

    def place_of(self, action: int, others: Counts) -> str:
        counts = ", ".join(f"{name} = {count}" for name, count in zip(self.counts, others, strict=True))
        return f"the payoff of {brief(self.names[action])} at {brief(counts)}"
