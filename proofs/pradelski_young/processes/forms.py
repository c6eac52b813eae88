"""Sums of unknown exponents, compared for all of their admissible values at once.

The values that one decreasing function takes, between 0 and a bound, fill the inside of an order polytope. Its corners
give the bound to a set of unknowns that is closed upwards, and 0 to the rest (Stanley, Two poset polytopes, 1986). So a
linear inequality holds throughout if it holds at those corners, and strictly unless its two sides are the same form.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import product
from typing import Any

# A form is one integer, with a field for the constant and one for each unknown's coefficient, so forms add as
# integers do. No path of a chain with 100 states, nor a tree of such paths, comes near a field's capacity.
Form = int
BITS = 16
_FIELD = (1 << BITS) - 1


class Unproved(Exception):
    """A comparison was shown neither to hold for all admissible values, nor to fail for all."""


class Unknowns:
    """Groups of unknowns, each with bounds and an order of its own. Bounds are in units of 1/`scale`."""

    def __init__(self, scale: int) -> None:
        self.scale, self._used = scale, 1
        self._groups: list[tuple[int, Callable[[Form, Form], int]]] = []

    def add(self, keys: Sequence[Hashable], bound: int, exceeds: Callable[[Any, Any], bool]) -> dict[Any, Form]:
        """One unknown for each key, strictly between 0 and `bound`, and greater than each that it `exceeds`."""
        shifts = [BITS * (self._used + k) for k in range(len(keys))]
        self._used += len(keys)
        order = [(a, b) for a, high in enumerate(keys) for b, low in enumerate(keys) if exceeds(high, low)]
        corners = [own for own in product((0, bound), repeat=len(keys)) if all(own[a] >= own[b] for a, b in order)]

        @cache
        def at_corners(form: Form) -> list[int]:
            return [sum(x * (form >> shift & _FIELD) for x, shift in zip(own, shifts, strict=True)) for own in corners]

        @cache
        def least_lead(low: Form, high: Form) -> int:
            return min(a - b for a, b in zip(at_corners(high), at_corners(low), strict=True))

        self._groups.append((sum(_FIELD << shift for shift in shifts), least_lead))
        return {key: 1 << shift for key, shift in zip(keys, shifts, strict=True)}

    def at_most(self, low: Form, high: Form) -> bool:
        """Groups vary independently, so the least lead of `high` is the sum of its least leads in each."""
        lead = self.scale * ((high & _FIELD) - (low & _FIELD))
        for mask, least_lead in self._groups:
            lead += least_lead(low & mask, high & mask)
        return lead >= 0

    def offer(self, kept: list[Form], form: Form) -> bool:
        """Add `form` unless one of `kept` is always as small, and drop those that it makes needless."""
        if any(self.at_most(own, form) for own in kept):
            return False
        kept[:] = [*(own for own in kept if not self.at_most(form, own)), form]
        return True


class Least:
    """The least of some forms. A comparison is True or False only if it is so for all values, and else raises."""

    def __init__(self, unknowns: Unknowns, forms: Iterable[Form]) -> None:
        self.unknowns, self.forms = unknowns, list[Form]()
        for form in sorted(set(forms), key=lambda own: own % _FIELD):  # those with few terms tend to win
            unknowns.offer(self.forms, form)
        if not self.forms:
            raise Unproved("a class cannot be reached")

    def _forms_of(self, other: "Least | int") -> list[Form]:
        if isinstance(other, Least):
            return other.forms
        if type(other) is not int or not 0 <= other < 100:
            raise Unproved(f"{other!r} is no small whole constant")
        return [other]

    def __add__(self, other: "Least | int") -> "Least":
        return Least(self.unknowns, (a + b for a in self.forms for b in self._forms_of(other)))

    __radd__ = __add__

    def _always(self, low: list[Form], high: list[Form], strictly: bool) -> bool:
        return all(any(self.unknowns.at_most(a, b) and not (strictly and a == b) for a in low) for b in high)

    def _below(self, low: list[Form], high: list[Form], strictly: bool) -> bool:
        if self._always(low, high, strictly):
            return True
        if self._always(high, low, not strictly):
            return False
        raise Unproved("a comparison depends on F and G")

    def __lt__(self, other: "Least | int") -> bool:
        return self._below(self.forms, self._forms_of(other), True)

    def __le__(self, other: "Least | int") -> bool:
        return self._below(self.forms, self._forms_of(other), False)

    def __gt__(self, other: "Least | int") -> bool:
        return not self <= other

    def __ge__(self, other: "Least | int") -> bool:
        return not self < other

    def __eq__(self, other: Any) -> bool:
        return bool(self <= other and self >= other)
