"""Each dynamic's one definition on any model, in any kind of number."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Generic

from flint import fmpq

from verify.exact.expressions import Tree
from verify.kernel.dynamics.catalogue import BNN, LOGIT, MUTATOR, Law
from verify.kernel.dynamics.scalars import Numbers, S, total

# Up to so many actions, logit compares them in pairs. That cannot overflow, and needs no switch.
PAIRWISE = 8


class Crowd(Generic[S]):
    """One population at one state. `weight` is the value of the law's parameter, and `read` evaluates a rate."""

    def __init__(
        self,
        law: Law,
        shares: Sequence[S],
        payoffs: Sequence[S],
        weight: S,
        numbers: Numbers[S],
        read: Callable[[Tree, Mapping[str, S]], S],
    ) -> None:
        self.law, self.x, self.pi, self.weight, self.numbers = law, shares, payoffs, weight, numbers
        self.actions, self.read = range(len(shares)), read

    def average(self, values: Sequence[S]) -> S:
        return self.numbers.keep(total([x * value for x, value in zip(self.x, values, strict=True)]))

    @cached_property
    def mean(self) -> S:
        return self.average(self.pi)

    def rate(self, tree: Tree, i: int, j: int) -> S:
        values = {"x_i": self.x[i], "x_j": self.x[j], "pi_i": self.pi[i], "pi_j": self.pi[j], "pibar": self.mean}
        return self.read(tree, values)

    def _best(self) -> list[S]:
        """I(i|x): 1 for a best response, and 0 for another."""
        found = [self.x[0] * 0 + 1] * len(self.x)
        for i in self.actions:
            for j in range(i):
                ahead = self.numbers.step(self.pi[i] - self.pi[j])
                found[i], found[j] = found[i] * ahead, found[j] * (1 - ahead)
        return found

    def _logit(self) -> list[S]:
        exp, scores = self.numbers.exp, [payoff / self.weight for payoff in self.pi]
        if len(scores) <= PAIRWISE:
            return [
                1 / sum((exp(scores[j] - scores[i]) for j in self.actions if j != i), self.x[0] * 0 + 1)
                for i in self.actions
            ]
        top = self.numbers.greatest(scores)
        odds = [exp(score - top) for score in scores]
        return [own / whole for whole in [total(odds)] for own in odds]

    def drift(self) -> list[S]:
        """For a law that imitates: x_i'/x_i, up to a term that all actions share."""
        if (copying := self.law.copying) is not None:
            zero, rates = self.x[0] * 0, self.rates(copying)
            return [sum((self.x[j] * (rates[j, i] - rates[i, j]) for j in self.others(i)), zero) for i in self.actions]
        if self.law.is_replicator:
            return list(self.pi)
        if self.law.is_split:
            raise ValueError("two subpopulations are not a field of the shares alone")
        unit, greatest = self.weight, self.numbers.greatest
        if self.law.is_normalised:
            unit /= greatest(self.pi) + greatest(-pi for pi in self.pi)
        return [unit * pi + (1 - self.weight) * best for pi, best in zip(self.pi, self._best(), strict=True)]

    def growth(self) -> list[S]:
        drift = self.drift()
        if self.law.copying is not None:
            return drift
        return [own - mean for mean in [self.average(drift)] for own in drift]

    def others(self, i: int) -> list[int]:
        return [j for j in self.actions if j != i]

    def rates(self, tree: Tree) -> dict[tuple[int, int], S]:
        return {(i, j): self.rate(tree, i, j) for i in self.actions for j in self.others(i)}

    def velocity(self) -> list[S]:
        form, x, zero = self.law.form, self.x, self.x[0] * 0
        if self.law.imitates:
            return [share * own for share, own in zip(x, self.growth(), strict=True)]
        if form == BNN:  # the protocol, with its sums worked out
            excess = [self.numbers.ramp(payoff - self.mean) for payoff in self.pi]
            return [excess[i] - x[i] * whole for whole in [total(excess)] for i in self.actions]
        if self.law.rate is not None:
            flows = {(i, j): x[i] * rate for (i, j), rate in self.rates(self.law.rate).items()}
            return [sum((flows[j, i] - flows[i, j] for j in self.others(i)), zero) for i in self.actions]
        if form == MUTATOR:
            even = self.numbers.constant(fmpq(1, len(x)))
            return [x[i] * (self.pi[i] - self.mean) + self.weight * (even - x[i]) for i in self.actions]
        return [aim - share for aim, share in zip(self._logit() if form == LOGIT else self._best(), x, strict=True)]
