"""A chain that is given transition by transition: its leading terms, and whether it is a chain for small ε."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from verify.exact.expressions import parse
from verify.exact.rationals import Rational, match_fraction, scale
from verify.games.transitions import Transitions
from verify.kernel.certificate import fields, strings
from verify.kernel.rules.process import ProcessOn, Weigh, Weight

if TYPE_CHECKING:
    from flint import arb

    from verify.kernel.rules.epsilon import Epsilon

MAX_NAMED = 6


def _monomial(numbers: tuple[str, ...]) -> tuple[Rational, Rational]:
    top, bottom, whole, numerator, denominator, divisor = numbers
    r = Fraction(int(numerator), int(denominator)) if denominator else int(whole or numerator or 1)
    return r, Fraction(int(top or 1), int(bottom or 1) * int(divisor or 1)) if bottom or divisor else int(top or 1)


class _Chance:
    __slots__ = ("leading", "text")

    def __init__(self, text: str, leading: tuple[Rational, Rational]) -> None:
        self.text, self.leading = text, leading

    def at(self, epsilon: "Epsilon") -> "arb":
        from verify.kernel.rules.at_epsilon import value_at  # which needs python-flint

        return value_at(epsilon, parse(self.text, any_length=True))


class Explicit(ProcessOn[int]):
    """States are the chain's numbers. `terms[k]` is the leading term of its kth text, or None if that is 0."""

    form, lists_members = "explicit", True

    def __init__(self, chain: Transitions, known: Mapping[str, tuple[Rational, Rational]] = {}) -> None:
        """The leading terms of some texts may be `known`."""
        self.chain, self.starts = chain, range(len(chain.states))
        self.only_orders |= chain.only_orders
        vars(self).pop("rows", None)
        self.terms = [
            _monomial(found) if found else known.get(text) or self._leading(k)
            for k, (text, found) in enumerate(zip(chain.texts, chain.monomials, strict=True))
        ]
        self.coefficients = [term[1] for k in chain.trees if (term := self.terms[k])]
        if not (chain.is_generated or chain.only_orders):
            self._check_rows()

    def _leading(self, chance: int) -> tuple[Rational, Rational] | None:
        if (constant := match_fraction(self.chain.texts[chance])) is not None and constant >= 0:
            return (0, constant) if constant else None
        from verify.kernel.rules.expansions import leading_of  # which needs python-flint

        return leading_of(self.chain, chance)

    def _check_rows(self) -> None:
        """Only a row with steps of no resistance can sum to more than 1 for small ε."""
        chain, free = self.chain, {k: term[1] for k, term in enumerate(self.terms) if term and term[0] == 0}
        states = {state for state, k in zip(chain.sources, chain.chances, strict=True) if k in free} if free else ()
        rows = {tuple(sorted([k for _, k in self.rows[state]])): state for state in sorted(states, reverse=True)}
        for row, state in rows.items():
            limit = sum(free[k] for k in row if k in free)
            if limit > 1 or (limit == 1 and not all(match_fraction(chain.texts[k]) for k in row)):
                from verify.kernel.rules.expansions import check_sum  # which needs python-flint

                check_sum(chain, state, row, limit)

    def check_at(self, epsilon: "Epsilon") -> None:
        from verify.kernel.rules.at_epsilon import check_chain  # which needs python-flint

        check_chain(epsilon, self.chain, list(map(bool, self.terms)))

    @cached_property
    def rows(self) -> dict[int, list[tuple[int, int]]]:
        """For each state, the targets of its transitions, with their chances."""
        rows = defaultdict(list)
        for source, target, chance in zip(self.chain.sources, self.chain.targets, self.chain.chances, strict=True):
            rows[source].append((target, chance))
        return rows

    def weighted(self, weigh: Weigh[Weight]) -> Callable[..., dict[int, Weight]]:
        weights: dict[int, Weight] = {}

        def steps(state: int, _most: object = None) -> dict[int, Weight]:
            row: dict[int, Weight] = {}
            for target, chance in self.rows[state]:
                if target != state and (term := self.terms[chance]):
                    if chance not in weights:
                        weights[chance] = weigh(_Chance(self.chain.texts[chance], term))
                    row[target] = row[target] + weights[chance] if target in row else weights[chance]
            return row

        return steps

    def listing(self, witness: Mapping[str, object], factor: int) -> "_Listing":
        return _Listing(self, factor)

    def after(self, state: int, period: object) -> tuple[int, Rational] | None:
        name, _ = strings(fields(period, "a period", "state", "resistance"), "a period")
        target = self.chain.number.get(name, -1)
        ways = [term[0] for after, chance in self.rows[state] if after == target and (term := self.terms[chance])]
        return (target, min(ways)) if ways else None

    def name_of(self, state: int) -> str:
        return self.chain.states[state]

    def describe(self, root: int, size: int) -> tuple[str, list[int] | None]:
        if size == 1:
            return super().describe(root, size)
        names = [self.chain.states[state] for state in sorted(self.members(root))[:MAX_NAMED]]
        return f"{{{';'.join(names)}{';...' if size > MAX_NAMED else ''}}}", None


class _Listing:
    layers = 1

    def __init__(self, rule: Explicit, factor: int) -> None:
        self.rows, self.starts = rule.rows, len(rule.chain.states)
        self.codes: Sequence[int] = range(self.starts)
        self.costs = [None if term is None else scale(term[0] or 0, factor) for term in rule.terms]

    def state(self, number: int) -> int:
        return number

    def steps(self, number: int) -> set[tuple[int, Rational]]:
        return {(target, cost) for target, chance in self.rows[number] if (cost := self.costs[chance]) is not None}
