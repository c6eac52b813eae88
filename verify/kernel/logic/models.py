"""Claims about the models and dynamics beyond Golman's. Velocities are those of `dynamics/crowd.py`."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, chain, pairwise, product
from math import prod

from flint import fmpq

from verify.base.errors import InputError, LimitError, at, brief
from verify.exact.expressions import split_at_commas
from verify.kernel.dynamics.catalogue import LOGIT, Law, find_dynamic
from verify.kernel.dynamics.crowd import Crowd
from verify.kernel.dynamics.scalars import Numbers
from verify.kernel.logic.claims import Claim
from verify.kernel.logic.flows import Flow, Regime, Velocity, has_poles, jumps
from verify.kernel.logic.terms import (
    ONE,
    ZERO,
    Term,
    apply,
    compare,
    conjuncts,
    domain,
    named,
    number,
    read_term,
    symbol,
)

MAX_ACTIONS = MAX_REGIMES = 64
TERMS = Numbers[Term](
    lambda value: number(Fraction(str(value))),
    lambda u: apply("exp", u),
    lambda u: apply("log", u),
    lambda u, exponent: apply("^", u, Fraction(str(exponent))),
    lambda u: apply("Max", u, 0),
    lambda u: apply("if", compare(u, ">"), 1, 0),
)


def _total(terms: Sequence[Term]) -> Term:
    """As a shallow tree."""
    half = len(terms) // 2
    return _total(terms[:half]) + _total(terms[half:]) if half else terms[0] if terms else ZERO


def _read(text: object, values: Mapping[str, Term]) -> Term:
    """A rate or a speed, which may have symbols of its own."""
    return read_term(str(text), lambda name: values.get(name) or symbol(name))


class ModelFlow(Flow):
    """Where it `lasts`, the field is bounded on the closed simplices and x_i' >= -K x_i, so a path stays inside.

    Otherwise a path is followed only for as long as `staying` holds.
    """

    is_split = is_golman = False

    def __init__(self, claim: Claim, matrix: tuple[tuple[Term, ...], ...], weight: Term | None) -> None:
        self.matrix, self.size, self.scale, self.protocol = matrix, len(matrix), ONE, claim.protocol
        self.dynamic = own = find_dynamic(claim.dynamic or "replicator")
        self.weight = weight or symbol(own.parameter) if own.parameter else ONE
        self.is_smooth = own.name != "best-response"
        self.shares = self.states = [symbol(f"x{i + 1}") for i in range(self.size)]
        self.blocks, labels = self._blocks(claim), [share.label for share in self.shares]
        with at("speeds"):
            texts = split_at_commas(claim.speeds) if claim.speeds else []
            self.speeds = [_read(text, {own.parameter: self.weight} if own.parameter else {}) for text in texts]
            if len(self.speeds) not in (0, len(self.blocks)) or any(
                (not s.symbols and s.value < 0) or s is ZERO for s in self.speeds
            ):
                raise InputError(f"expected {len(self.blocks)}, one for each population, and all positive")
        rows = (
            matrix if claim.populations else [[a * x for a, x in zip(row, self.shares, strict=True)] for row in matrix]
        )
        self.payoffs = [named(f"pi{i + 1}", _total(row)) for i, row in enumerate(rows)]
        self.constants = [self.weight, *self.speeds, *(() if claim.populations else chain(*matrix))]
        self.bounds = [compare(speed, ">") for speed in self.speeds]
        self.bounds += [compare(self.weight, ">" if own.form == LOGIT else ">=")]
        self.allowed = " and ".join(
            filter(
                None,
                [
                    own.parameter and f"{own.parameter} {'>' if own.form == LOGIT else '>='} 0",
                    claim.speeds and "positive speeds",
                ],
            )
        )
        self._refuse_unfit(claim)
        parts = [*self.payoffs, *(self.field.velocity.values() if claim.protocol else ())]
        if claim.dynamic and (broken := jumps(parts, labels)):
            raise InputError(f"{brief(broken[0])} need not be continuous, so the field may have no paths")
        self.entries = [*parts, *self.constants, *(number(len(block)) for block in self.blocks)]
        self.regular = [own for own in conjuncts(domain(parts, labels)) if not own.symbols.isdisjoint(labels)]
        # Not by `regular`: at a = 0, a^(x1 - 1/2) is smooth wherever it is defined, yet a path may leave that set.
        self.lasts = not claim.protocol and not has_poles(parts, labels)
        inside = [*(compare(share, ">") for share in self.shares), *conjuncts(domain(parts))]
        self.space = inside + [compare(_total(self._of(block, self.shares)), "==", 1) for block in self.blocks]
        self.staying = [] if self.lasts else inside
        self.distinct = []
        if not self.lasts and claim.kind in ("reaches", "tends_to"):
            raise InputError(
                f"{claim.kind} needs paths that last, so a built-in dynamic and payoffs without poles or roots"
            )

    def _blocks(self, claim: Claim) -> list[range]:
        if claim.populations and not re.fullmatch(r"[1-9][0-9]?(, ?[1-9][0-9]?)*", claim.populations):
            raise InputError(f'populations lists their numbers of actions, as in "2,3", not {brief(claim.populations)}')
        sizes = list(map(int, claim.populations.split(","))) if claim.populations else [self.size]
        is_square = claim.populations or all(len(row) == self.size for row in self.matrix)
        if not is_square or not 2 <= sum(sizes) == self.size <= MAX_ACTIONS:
            raise InputError(f"the game needs a payoff for each action, and 2 to {MAX_ACTIONS} actions")
        return [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]

    def _refuse_unfit(self, claim: Claim) -> None:
        own = self.dynamic
        if own.imitates and not own.fixed_weight:
            raise InputError(f"claims about {own.name} need one population with a matrix of payoffs, and no speeds")
        if (own.rate == "") != bool(claim.protocol):
            raise InputError('the dynamic protocol, and no other, takes a rate, as in with = {rate = "x_j*pi_j"}')
        if unfit := [key for key in ("best", "scale", "basin_of", "apart") if getattr(claim, key)]:
            raise InputError(f"{unfit[0]} needs one of Golman's dynamics, in one population with a matrix of payoffs")
        if not self.is_smooth and prod(map(len, self.blocks)) > MAX_REGIMES:
            raise LimitError(f"best responses can combine in more than the limit of {MAX_REGIMES} ways")

    @staticmethod
    def _of(block: range, terms: Sequence[Term]) -> Sequence[Term]:
        return terms[block.start : block.stop]

    @cached_property
    def crowds(self) -> list[Crowd[Term]]:
        own = self.dynamic
        law = Law(own.form, fmpq(1), own.imitates, own.rate or self.protocol or None)
        return [
            Crowd(law, self._of(block, self.shares), self._of(block, self.payoffs), self.weight, TERMS, _read)
            for block in self.blocks
        ]

    @cached_property
    def names(self) -> dict[str, Term]:
        """With several populations, their mean payoffs are pibar1, pibar2, ..."""
        names = {term.label: term for term in [*self.shares, *self.payoffs]}
        for k, crowd in enumerate(self.crowds, 1):
            end = str(k) if len(self.blocks) > 1 else ""
            names[f"pibar{end}"] = named(f"pibar{end}", crowd.mean)
            names |= {f"pi{head.lower()}{end}": apply(head, *crowd.pi) for head in ("Max", "Min")}
        return names

    def leads(self, action: int) -> list[Term]:
        (block,) = (block for block in self.blocks if action in block)
        return [compare(self.payoffs[action], ">=", self.payoffs[j]) for j in block if j != action]

    def _hurried(self, moves: Sequence[Term]) -> Velocity:
        speeds = [speed for speed, block in zip(self.speeds, self.blocks, strict=False) for _ in block]
        moves = [speed * move for speed, move in zip(speeds, moves, strict=True)] if speeds else moves
        return {state: named(f"d{state.label}", move) for state, move in zip(self.shares, moves, strict=True)}

    @cached_property
    def regimes(self) -> list[Regime]:
        if self.is_smooth:
            return [Regime(0, [], self._hurried([move for crowd in self.crowds for move in crowd.velocity()]))]
        return [
            Regime(
                0, [*chain(*map(self.leads, best))], self._hurried([(k in best) - x for k, x in enumerate(self.shares)])
            )
            for best in product(*self.blocks)
        ]

    @cached_property
    def field(self) -> Regime:
        if self.is_smooth:
            return self.regimes[0]
        mix = [symbol(f"br{i + 1}") for i in range(self.size)]
        conditions = [compare(_total(self._of(block, mix)), "==", 1) for block in self.blocks]
        for i, part in enumerate(mix):
            conditions += [compare(part, ">="), apply("or", compare(part, "=="), apply("and", *self.leads(i)))]
        return Regime(0, conditions, self._hurried([part - x for part, x in zip(mix, self.shares, strict=True)]))
