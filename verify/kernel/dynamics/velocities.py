"""A dynamic's field on a model, recorded."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from operator import sub

from verify.exact.quantities import Exact
from verify.kernel.dynamics.catalogue import Law
from verify.kernel.dynamics.crowd import Crowd
from verify.kernel.dynamics.expressions import evaluated
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.program import RECORDING, Program, Recorded, record


class Field:
    """A law on a model, as programs of all the shares, with the speeds in. They hold on the product of simplices."""

    def __init__(self, law: Law, model: Model) -> None:
        self.law, self.model = law, model

    def _recorded(self, part: Callable[[Crowd[Recorded]], Sequence[Recorded]]) -> Program:
        model, weight = self.model, RECORDING.constant(self.law.weight)

        read = partial(evaluated, numbers=RECORDING, exact=self.law.exact)

        def whole(shares: list[Recorded]) -> list[Recorded]:
            payoffs = model.payoffs(shares, RECORDING)
            if not model.matrix:  # linear payoffs are differenced pair by pair, before they are rounded
                lasts = [payoffs[model.blocks[owner][-1]] * self.law.sees_only_gaps for owner in model.owner]
                payoffs = list(map(RECORDING.keep, map(sub, payoffs, lasts)))
            crowds: zip[tuple[list[Recorded], list[Recorded], Exact]]
            crowds = zip(model.split(shares), model.split(payoffs), model.speeds, strict=True)
            return [
                own * RECORDING.constant(speed)
                for x, pi, speed in crowds
                for own in part(Crowd(self.law, x, pi, weight, RECORDING, read))
            ]

        return record(model.size, whole)

    @cached_property
    def velocity(self) -> Program:
        """x'."""
        return self._recorded(Crowd.velocity)

    @cached_property
    def growth(self) -> Program:
        """x_i'/x_i, if the law imitates."""
        return self._recorded(Crowd.growth)

    @cached_property
    def drift(self) -> Program:
        """That up to a term for each population, which is all that the logarithms of ratios need."""
        return self._recorded(Crowd.drift)

    @cached_property
    def rates(self) -> Program:
        """A protocol's r_ij, for each i and each other j of its population."""
        rate = self.law.rate
        return self._recorded(lambda crowd: [] if rate is None else list(crowd.rates(rate).values()))
