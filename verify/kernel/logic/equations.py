"""The user's own differential equations, in place of a game and a dynamic."""

from collections.abc import Sequence

from verify.base.errors import InputError, brief
from verify.kernel.logic.claims import Claim
from verify.kernel.logic.flows import Regime, Velocity, jumps
from verify.kernel.logic.terms import Term, conjuncts, domain, symbol


class Equations:
    """The field is continuous on `space`, and Lipschitz near each state that is `regular`."""

    is_smooth, is_bounded, time = True, False, symbol("t")
    staying: Sequence[Term] = ()

    def __init__(self, claim: Claim, velocity: Velocity) -> None:
        self.states, self.entries = list(velocity), list(velocity.values())
        self.start = {state: symbol(f"{state.label}_{claim.since}") for state in velocity}
        moving = [*claim.field, self.time.label]
        if broken := jumps(self.entries, moving):
            raise InputError(f"{brief(broken[0])} need not be continuous, so the field may have no paths")
        self.space, self.regular = (conjuncts(domain(self.entries, own)) for own in ((), moving))
        self.regimes, self.distinct = [Regime(0, [], velocity)], list[Term]()
