"""Differential equations as terms. A game's velocities are those of `dynamics/fields.py`, as in `verify basin`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from verify.base.errors import InputError, at, brief
from verify.kernel.dynamics import fields
from verify.kernel.dynamics.catalogue import TWO_SUBPOPULATIONS, find_dynamic
from verify.kernel.logic.claims import Claim
from verify.kernel.logic.terms import (
    ONE,
    ZERO,
    Open,
    Term,
    apply,
    compare,
    domain,
    is_formula,
    named,
    number,
    read_term,
    subterms,
    symbol,
    with_domain,
)
from verify.kernel.logic.values import true_at

MAX_ACTIONS = 30
Velocity = dict[Term, Term]
_SMOOTH = ("symbol", "named", "+", "-", "*", "/", "^", "log", "exp")


class Regime(NamedTuple):
    """Where `conditions` hold, `action` is a best response, and a path may move with this velocity."""

    action: int
    conditions: list[Term]
    velocity: Velocity


def _total(terms: Sequence[Term]) -> Term:
    return sum(terms[1:], terms[0])


def weight_of(dynamic: str, matrix: Sequence[Sequence[str]] = ()) -> str:
    """The name of the dynamic's parameter, if it has one. No payoff may have that symbol."""
    name = find_dynamic(dynamic or "replicator").parameter or ""
    with at("game"):
        if name and any(name in read_term(text).symbols for row in matrix for text in row):
            raise InputError(f"it has the symbol {name}, which is the parameter of {dynamic}; rename it")
    return name


def is_golmans(claim: Claim) -> bool:
    """Whether it is about one of his dynamics, in one population with a matrix of payoffs."""
    is_plain = not (claim.populations or claim.speeds or claim.protocol)
    return is_plain and find_dynamic(claim.dynamic or "replicator").form <= TWO_SUBPOPULATIONS


def jumps(terms: Iterable[Term], moving: Collection[str]) -> list[Term]:
    """The parts that need not be continuous in the `moving` symbols, where they are defined."""
    parts = (part for part in subterms(terms) if not (is_formula(part) or part.symbols.isdisjoint(moving)))
    return [part for part in parts if part.head not in (*_SMOOTH, "Min", "Max")]


def has_poles(terms: Iterable[Term], moving: Collection[str]) -> bool:
    """Whether the `moving` symbols may decide if the terms are defined. In log(2)^x they do not, and in a^x they do."""
    ways = (own.args if own.head == "or" else [own] for own in domain(terms) if not own.symbols.isdisjoint(moving))
    return not all(true_at(with_domain(own[:1]), {}) for own in ways)


def derivative(term: Term, velocity: Mapping[Term, Term]) -> Term:
    moving = {state.label for state in velocity}
    rates = dict(velocity)
    for part in subterms([term], lambda part: part.symbols.isdisjoint(moving)):
        if part.symbols.isdisjoint(moving):
            rates[part] = ZERO
        elif part.head not in _SMOOTH:
            raise Open(f"{brief(part)} has no derivative along a path")
        elif part.args:
            (a, b), (da, db) = (part.args[0], part.args[-1]), (rates[part.args[0]], rates[part.args[-1]])
            if part.head in ("+", "-"):
                rates[part] = apply(part.head, da, db)
            elif part.head in ("*", "/"):
                rates[part] = da * b + a * db if part.head == "*" else (da - part * db) / b
            elif part.head == "^":
                by_base = ZERO if b is ZERO or da is ZERO else b * apply("^", a, b - 1) * da
                rates[part] = by_base if db is ZERO else by_base + part * apply("log", a) * db
            else:
                rates[part] = da if part.head == "named" else da / a if part.head == "log" else part * da
    return rates[term]


class Flow:
    """`states` are the shares x1, x2, ..., and with two subpopulations y1, y2, ..., which imitate the best."""

    is_bounded = True
    regular: Sequence[Term] = ()
    staying: Sequence[Term] = ()  # a path is followed for as long as these hold
    is_golman = True

    def __init__(self, matrix: tuple[tuple[Term, ...], ...], dynamic: str, scale: Term, weight: Term | None) -> None:
        self.matrix, self.size, self.scale = matrix, len(matrix), scale
        if not 2 <= self.size <= MAX_ACTIONS or any(len(row) != self.size for row in matrix):
            raise InputError(f"the matrix must be square, with 2 to {MAX_ACTIONS} actions")
        self.dynamic = own = find_dynamic(dynamic or "replicator")
        self.weight = weight or symbol(own.parameter) if own.parameter else number(own.fixed_weight)
        self.is_smooth, self.is_split = not own.parameter and own.fixed_weight == 1, own.is_split
        self.shares = [symbol(f"x{i + 1}") for i in range(self.size)]
        self.states = self.shares + [symbol(f"y{i + 1}") for i in range(self.size if self.is_split else 0)]
        self.payoffs = [
            named(f"pi{i + 1}", _total([entry * share for entry, share in zip(row, self.shares, strict=True)]))
            for i, row in enumerate(matrix)
        ]
        self.entries = [*(entry for row in matrix for entry in row), scale, self.weight]
        self.constants, self.allowed = self.entries, f"0 <= {own.parameter} <= 1"
        self.bounds = [compare(self.weight, ">="), compare(self.weight, "<=", 1)]
        self.space = [*(compare(state, ">") for state in self.states), compare(_total(self.shares), "==", 1)]
        if self.is_split:
            imitating = self.states[self.size :]
            self.space += [compare(x, ">", y) for x, y in zip(self.shares, imitating, strict=True)]
            self.space.append(compare(_total(imitating), "==", 1 - self.weight))

    @cached_property
    def names(self) -> dict[str, Term]:
        mean = _total([share * payoff for share, payoff in zip(self.shares, self.payoffs, strict=True)])
        names = {term.label: term for term in [*self.states, *self.payoffs, named("pibar", mean)]}
        for x, y in zip(self.shares, self.states[self.size :], strict=False):
            names[f"z{x.label[1:]}"] = x - y
        for i in range(self.size if self.dynamic.imitates and not self.is_smooth else 0):
            names[f"br{i + 1}"] = apply("if", apply("and", *self.leads(i)), 1, 0)  # I(i|x)
        return {**names, "pimax": apply("Max", *self.payoffs), "pimin": apply("Min", *self.payoffs)}

    def leads(self, action: int) -> list[Term]:
        own = self.payoffs[action]
        return [compare(own, ">=", other) for other in self.payoffs if other is not own]

    def _towards(self, best: int, top: Term) -> list[Term]:
        """The velocity if `best` alone is imitated, or no action if it is `size`. `top` is the greatest payoff."""
        size, shares = self.size, self.shares
        if not self.dynamic.imitates:
            return [int(i == best) - share for i, share in enumerate(shares)]
        lag = [(top - payoff) * self.scale for payoff in self.payoffs]
        spread = (top - self.names["pimin"]) * self.scale
        parts = [y / x for x, y in zip(shares, self.states[size:], strict=False)]
        system = fields.System(self.dynamic.form, self.weight, 1 - self.weight, size, size, [])
        out = [ZERO] * len(self.states)
        work = fields.Work([True] * size, lag, [], [], [])
        fields.rates(system, [*shares, *parts], ONE, spread, best, work, out, 0)
        mean = ZERO if self.is_split else _total([share * rate for share, rate in zip(shares, out, strict=True)])
        moves = [share * (rate - mean) for share, rate in zip(shares, out, strict=False)]
        return moves + [moves[i] * part + shares[i] * out[size + i] for i, part in enumerate(parts)]

    def _mixed(self, indicators: Mapping[int, Term], top: Term) -> Velocity:
        """Each field is affine in the indicators I(i|x) of the best responses."""
        if list(indicators.values()) == [ONE]:
            moves = self._towards(min(indicators), top)
        else:
            moves = rest = self._towards(self.size, top)
            for best, indicator in indicators.items():
                pure = self._towards(best, top)
                moves = [move + indicator * (a - b) for move, a, b in zip(moves, pure, rest, strict=True)]
        return {state: named(f"d{state.label}", move) for state, move in zip(self.states, moves, strict=True)}

    @cached_property
    def regimes(self) -> list[Regime]:
        """A path's velocity is a mix of those of the regimes that apply, provided that `distinct` holds."""
        if self.is_smooth:
            return [Regime(0, [], self._mixed({self.size: ONE}, ZERO))]
        regimes = []
        for best, row in enumerate(self.matrix):
            copies = [i for i, other in enumerate(self.matrix) if other == row] if self.dynamic.imitates else [best]
            velocity = self._mixed(dict.fromkeys(copies, ONE), self.payoffs[best])
            regimes.append(Regime(best + 1, self.leads(best), velocity))
        return regimes

    def led_by(self, best: int) -> Velocity:
        """Where this action is a best response, and is imitated even without its copies."""
        return self.field.velocity if self.is_smooth else self._mixed({best: ONE}, self.payoffs[best])

    @cached_property
    def distinct(self) -> list[Term]:
        """Rows that are written differently are different, so that they tie on no open set."""
        rows = [] if self.is_smooth or not self.dynamic.imitates else list(dict.fromkeys(self.matrix))
        pairs = [zip(a, b, strict=True) for k, a in enumerate(rows) for b in rows[:k]]
        return [apply("or", *(compare(a, "!=", b) for a, b in pair if a is not b)) for pair in pairs]

    @cached_property
    def field(self) -> Regime:
        """The right-hand side of Golman's equation at any state. Best response moves towards the mix br1, br2, ..."""
        if self.is_smooth:
            return self.regimes[0]
        if self.dynamic.imitates:
            indicators = {i: self.names[f"br{i + 1}"] for i in range(self.size)}
            return Regime(0, [], self._mixed(indicators, self.names["pimax"] if self.dynamic.parameter else ZERO))
        best = [apply("and", *self.leads(i)) for i in range(self.size)]
        mix = [symbol(f"br{i + 1}") for i in range(self.size)]
        conditions = [*(compare(part, ">=") for part in mix), compare(_total(mix), "==", 1)]
        conditions += [apply("or", compare(part, "=="), test) for part, test in zip(mix, best, strict=True)]
        return Regime(0, conditions, self._mixed(dict(enumerate(mix)), ZERO))


flow_of = lru_cache(maxsize=16)(Flow)
