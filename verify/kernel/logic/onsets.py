"""A path just after its start, where `during` may be on its edge. docs/theory/inference.md states the rule."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cmp_to_key, reduce
from itertools import combinations
from operator import mod

from verify.kernel.logic.algebra import Algebra, Polynomial
from verify.kernel.logic.flows import Regime, derivative, jumps
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import ZERO, Open, Term, compare, domain, rebuilt, replaced, subterms
from verify.kernel.logic.values import Point, exact_sign, holds, true_at

MAX_DERIVATIVES = 4


def _without_kinks(term: Term, sign: Callable[[Term], int]) -> Term:
    """Each Min and Max gives way to the argument that these signs pick."""

    def order(a: Term, b: Term) -> int:
        return sign(a - b)

    done: dict[Term, Term] = {}
    for part in subterms([term]):
        args, pick = tuple(done[arg] for arg in part.args), {"Min": min, "Max": max}.get(part.head)
        done[part] = pick(args, key=cmp_to_key(order)) if pick else rebuilt(part, args, part.body)
    return done[term]


def _is_combination(terms: list[Term]) -> bool:
    """Whether division shows the last to be a sum of multiples of the others, with factors that have no new pole."""
    algebra, divisors = Algebra(terms), list[Polynomial]()
    for term in terms:
        if rest := reduce(mod, divisors, algebra.form(term).top):
            divisors.append(rest)
    return not rest


def _ways(statement: Statement) -> Iterator[Regime]:
    """A path may follow the only best response, or slide along a tie of two towards which both lead."""
    regimes = statement.system.regimes
    alone = [own._replace(conditions=[compare(lead.args[0], ">") for lead in own.conditions]) for own in regimes]
    yield from alone
    for a, b in combinations((own for own in alone if own.action), 2):
        gap = statement.flow.payoffs[a.action - 1] - statement.flow.payoffs[b.action - 1]
        down, up = -derivative(gap, a.velocity), derivative(gap, b.velocity)
        mix = {x: (up * a.velocity[x] + down * b.velocity[x]) / (up + down) for x in a.velocity}
        leads = [lead for lead in a.conditions if lead.args[0] is not gap]
        yield Regime(0, [compare(gap, "=="), *leads, compare(down, ">"), compare(up, ">")], mix)


def _breaks(statement: Statement, point: Point, regime: Regime) -> bool:
    """Whether the regime's own solution is a path for a while, along which `during` holds and the claim fails."""
    start = point | {state: point.get(own, own) for state, own in statement.start.items()}
    moves = regime.velocity | statement.clocks
    rates = dict(zip(moves, replaced(moves.values(), point), strict=True))
    sums = [own.args[0] for own in replaced(statement.system.space, point) if own.head == "=="]
    # As written, since with n = 2 put in, x^n would no longer need a positive base.
    followed = [*moves.values(), *regime.conditions, *statement.during, *statement.goals]
    smooth = [*statement.system.regular, *domain(followed, statement.moving)]
    if jumps(followed, statement.moving) or not true_at(smooth, start):
        return False

    def now(term: Term) -> int:
        return exact_sign(*replaced([term], start))

    velocity = {state: _without_kinks(rate, now) for state, rate in rates.items()}
    if not any(now(move) or statement.time.label in move.symbols for move in map(rates.__getitem__, regime.velocity)):
        velocity |= dict.fromkeys(regime.velocity, ZERO)  # at rest

    @cache
    def soon(term: Term) -> int:
        """The sign of the first derivative that is not 0. Once one is a combination of the earlier, all are 0."""
        slopes = [_without_kinks(replaced([term], point)[0], soon)]
        while not (sign := now(slopes[-1])) and not _is_combination([*sums, *slopes]):
            if len(slopes) > MAX_DERIVATIVES:
                raise Open("a sign cannot be told")
            slopes.append(derivative(slopes[-1], velocity))
        return sign

    return (
        all(holds(formula, soon) for formula in [*regime.conditions, *statement.during])
        and not any(soon(rate - velocity[state]) for state, rate in rates.items())  # the kinks were picked rightly
        and not all(holds(goal, soon) for goal in statement.goals)
    )


def fails_at_once(statement: Statement, point: Point) -> bool:
    """Whether some path from this start breaks an `along` claim at all small times t > 0."""
    for regime in _ways(statement) if true_at([*statement.hypotheses, *statement.obligations], point) else ():
        with suppress(Open):
            if _breaks(statement, point, regime):
                return True
    return False
