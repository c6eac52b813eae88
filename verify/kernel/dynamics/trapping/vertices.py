"""Traps in which one action of each population stays the only best response."""

from collections.abc import Sequence

from flint import arb, fmpq

from verify.exact.linear import Vector
from verify.exact.quantities import Exact, ball
from verify.kernel.dynamics.catalogue import BNN
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.program import BALLS
from verify.kernel.dynamics.trapping.trap import Trap, greatest


def ranking(population: Population, order: Sequence[int]) -> Trap | None:
    """Ranks of payoffs that keep one another up. `order` has the vertex, and then others that may hold one up."""
    model, law, matrix, size = population.model, population.law, population.matrix, population.size
    vertex, rows = order[: model.populations], list[Vector]()
    if not (matrix and law.is_golman and [model.owner[b] for b in vertex] == list(range(model.populations))):
        return None
    if law.imitates and not all(population.start[b] > 0 for b in vertex):  # it would be best, and never appear
        return None
    leaders = order if population.is_classic and not law.is_split else vertex
    rivals = [population.rivals] if population.is_classic else model.blocks
    pairs = [(b, j) for b, own in zip(vertex, rivals, strict=True) for j in own if j != b]
    is_copied = law.jumps and sum(map(len, rivals)) == len(matrix)  # the vertex is best, so it gains however little
    for i, j in pairs:
        gap = [a - b for a, b in zip(matrix[i], matrix[j], strict=True)]
        lead, against = next((k for k in leaders if gap[k] > 0), None), [k for k in range(size) if gap[k] < 0]
        if i in vertex and (max(gap) <= 0 or not (is_copied or lead in vertex or gap[j] != 0)):
            return None
        if against or not population.is_classic:
            if lead is None or any(k in vertex or model.owner[k] != model.owner[lead] for k in against):
                return None
            rows.append([entry if k == lead or k in against else fmpq(0) for k, entry in enumerate(gap)])
            pairs += [(lead, k) for k in against if (lead, k) not in pairs]
    if law.is_split:
        rows.append([int(k in vertex) - law.weight for k in range(size)])
    return Trap(population, Limit.at(model.vertex(vertex)), rows)


def _lags(population: Population, vertex: Sequence[int], stray: fmpq) -> list[arb]:
    """How much less each action earns than the vertex's, wherever at most `stray` of each population is elsewhere."""
    model = population.model
    if not model.matrix:
        from verify.kernel.dynamics.soundness import is_defined

        box = [arb(int(k in vertex)).union(arb(1 - stray if k in vertex else stray)) for k in range(model.size)]
        payoffs = model.payoffs(box, BALLS) if is_defined(model, model.payoffs, box) else [arb("nan")] * model.size
        return [payoffs[vertex[owner]] - own for owner, own in zip(model.owner, payoffs, strict=True)]

    def lag(gap: Vector) -> arb:
        at = sum((gap[b] for b in vertex), fmpq(0))
        low, high = (at + stray * (sum(map(end, model.split(gap))) - at) for end in (min, max))
        return ball(low).union(ball(high))

    tops = [model.matrix[vertex[owner]] for owner in model.owner]
    return [lag([a - b for a, b in zip(*rows, strict=True)]) for rows in zip(tops, model.matrix, strict=True)]


def corner(population: Population, vertex: Sequence[int], stray: fmpq) -> Trap | None:
    """Round a strict equilibrium of any model: the best response's share can only grow."""
    model, law = population.model, population.law
    if not law.rests_at_ties or (law.is_golman and population.is_classic) or not 0 < stray < 1:
        return None
    if [model.owner[b] for b in vertex] != list(range(model.populations)):
        return None
    lags, rows = _lags(population, vertex, stray), list[list[Exact]]()
    for b, block in zip(vertex, model.blocks, strict=True):
        others = [lags[j] for j in block if j != b]
        floor = stray * greatest([arb(0), *others]) if law.form == BNN else 0  # above how much the mean lags
        if not all(lag > floor for lag in others):
            return None
        rows.append([int(k == b) - (1 - stray) * int(k in block) for k in range(model.size)])
    return Trap(population, Limit.at(model.vertex(vertex)), rows)
