"""Logit choice in which the cost of what an action gives up is any function of it."""

from contextlib import suppress
from fractions import Fraction
from typing import cast

from verify.base.errors import InputError, at, brief
from verify.exact.expressions import NotRational, evaluate, parse
from verify.exact.rationals import Rational, divide, spell
from verify.kernel.rules.odds import Odds


class CostlyOdds(Odds):
    """`cost` is an expression in the loss w."""

    def __init__(self, cost: str) -> None:
        self.tree, self._known = parse(cost), dict[Rational, Rational]()
        if (value := self._value(Fraction(0))) != 0:
            raise InputError(f"cost: it must be 0 at w = 0, but it is {brief(spell(value))}")

    def _value(self, loss: Fraction) -> Fraction:
        with at(f"cost at w = {brief(spell(loss))}"):
            if type(loss) is Fraction:
                with suppress(NotRational):
                    return evaluate(self.tree, {"w": loss})
            from verify.exact import evaluation  # which needs python-flint

            return cast(Fraction, evaluation.evaluate(self.tree, {"w": loss}))

    def cost(self, gap: Rational, unit: int) -> Rational:
        loss = divide(gap, unit)
        if not gap > 0:
            return loss
        if loss not in self._known:
            if not (cost := self._value(loss)) > 0:
                raise InputError(f"cost: at w = {brief(spell(loss))} it must be positive, not {brief(spell(cost))}")
            self._known[loss] = cost
        return self._known[loss]
