"""A game and its dynamic as terms. The velocities are those of `dynamics/fields.py`, which `verify basin` follows."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from verify.base.errors import InputError, brief
from verify.kernel.dynamics import fields
from verify.kernel.logic.terms import ONE, ZERO, Open, Term, apply, compare, named, number, subterms, symbol

MAX_ACTIONS = 30
Velocity = dict[Term, Term]


class Mode(NamedTuple):
    """Where `conditions` hold, `action` is a best response, and a path may move with this velocity."""

    action: int
    conditions: list[Term]
    velocity: Velocity


def _total(terms: Sequence[Term]) -> Term:
    return sum(terms[1:], terms[0])


def derivative(term: Term, velocity: Mapping[Term, Term]) -> Term:
    moving = {state.label for state in velocity}
    rates = dict(velocity)
    for part in subterms([term], lambda part: part.symbols.isdisjoint(moving)):
        if part.symbols.isdisjoint(moving):
            rates[part] = ZERO
        elif part.head in ("Min", "Max", "if"):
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


class Motion:
    """`states` are the shares x1, x2, ..., and with two subpopulations y1, y2, ..., which imitate the best."""

    def __init__(self, matrix: tuple[tuple[Term, ...], ...], dynamic: str, scale: Term, weight: Term | None) -> None:
        self.matrix, self.dynamic, self.size, self._scale = matrix, dynamic, len(matrix), scale
        if not 2 <= self.size <= MAX_ACTIONS or any(len(row) != self.size for row in matrix):
            raise InputError(f"the matrix must be square, with 2 to {MAX_ACTIONS} actions")
        if dynamic and dynamic not in fields.DYNAMICS:
            raise InputError(f"unknown dynamic {brief(dynamic)!r}; the dynamics are: {', '.join(fields.DYNAMICS)}")
        self._form, own = fields.DYNAMICS[dynamic or "replicator"]
        self._weight = number(own) if isinstance(own, int) else weight or symbol(own)
        self.is_smooth, self.is_split = own == 1, self._form == fields.TWO_SUBPOPULATIONS
        self.shares = [symbol(f"x{i + 1}") for i in range(self.size)]
        self.states = self.shares + [symbol(f"y{i + 1}") for i in range(self.size if self.is_split else 0)]
        self.payoffs = [
            named(f"pi{i + 1}", _total([entry * share for entry, share in zip(row, self.shares, strict=True)]))
            for i, row in enumerate(matrix)
        ]
        self.entries = [*(entry for row in matrix for entry in row), scale, self._weight]
        self.parameters = [compare(self._weight, ">="), compare(self._weight, "<=", 1), compare(scale, ">")]
        self.space = [*(compare(state, ">") for state in self.states), compare(_total(self.shares), "==", 1)]
        if self.is_split:
            imitating = self.states[self.size :]
            self.space += [compare(x, ">", y) for x, y in zip(self.shares, imitating, strict=True)]
            self.space.append(compare(_total(imitating), "==", 1 - self._weight))

    @cached_property
    def names(self) -> dict[str, Term]:
        mean = _total([share * payoff for share, payoff in zip(self.shares, self.payoffs, strict=True)])
        names = {term.label: term for term in [*self.states, *self.payoffs, named("pibar", mean)]}
        for x, y in zip(self.shares, self.states[self.size :], strict=False):
            names[f"z{x.label[1:]}"] = x - y
        return {**names, "pimax": apply("Max", *self.payoffs), "pimin": apply("Min", *self.payoffs)}

    def leads(self, action: int, comparison: str = ">=") -> list[Term]:
        own = self.payoffs[action]
        return [compare(own, comparison, other) for other in self.payoffs if other is not own]

    def _towards(self, best: int, top: Term) -> list[Term]:
        """The velocity if `best` alone is imitated, or no action if it is `size`. `top` is the greatest payoff."""
        size, shares = self.size, self.shares
        if self.dynamic == "best-response":
            return [int(i == best) - share for i, share in enumerate(shares)]
        lag = [(top - payoff) * self._scale for payoff in self.payoffs]
        spread = (top - self.names["pimin"]) * self._scale
        parts = [y / x for x, y in zip(shares, self.states[size:], strict=False)]
        system = fields.System(self._form, self._weight, 1 - self._weight, size, size, None)
        out = [ZERO] * len(self.states)
        work = fields.Work([True] * size, lag, None, None, None)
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
    def modes(self) -> list[Mode]:
        """A path's velocity is a mix of those of the modes that apply, provided that `distinct` holds."""
        if self.is_smooth:
            return [Mode(0, [], self._mixed({self.size: ONE}, ZERO))]
        modes = []
        for best, row in enumerate(self.matrix):
            copies = [best] if self.dynamic == "best-response" else [i for i, r in enumerate(self.matrix) if r == row]
            modes.append(Mode(best + 1, self.leads(best), self._mixed(dict.fromkeys(copies, ONE), self.payoffs[best])))
        return modes

    @cached_property
    def distinct(self) -> list[Term]:
        """Rows that are written differently are different, so that they tie on no open set."""
        rows = [] if self.is_smooth or self.dynamic == "best-response" else list(dict.fromkeys(self.matrix))
        pairs = [zip(a, b, strict=True) for k, a in enumerate(rows) for b in rows[:k]]
        return [apply("or", *(compare(a, "!=", b) for a, b in pair if a is not b)) for pair in pairs]

    @cached_property
    def field(self) -> Mode:
        """The right-hand side of Golman's equation at any state. Best response moves towards the mix br1, br2, ..."""
        if self.is_smooth:
            return self.modes[0]
        best = [apply("and", *self.leads(i)) for i in range(self.size)]
        if self.dynamic != "best-response":
            indicators = {i: apply("if", test, 1, 0) for i, test in enumerate(best)}
            return Mode(0, [], self._mixed(indicators, self.names["pimax"] if self._weight is not ZERO else ZERO))
        mix = [symbol(f"br{i + 1}") for i in range(self.size)]
        conditions = [*(compare(part, ">=") for part in mix), compare(_total(mix), "==", 1)]
        conditions += [apply("or", compare(part, "=="), test) for part, test in zip(mix, best, strict=True)]
        return Mode(0, conditions, self._mixed(dict(enumerate(mix)), ZERO))


motion_of = lru_cache(maxsize=16)(Motion)
