"""Traps for linear payoffs where the rest point is not hyperbolic, or the field has kinks there."""

from collections.abc import Sequence

from flint import arb, arb_mat, fmpq

from verify.exact.balls import rational
from verify.exact.linear import Matrix, Vector, dot
from verify.exact.quantities import Exact, ball
from verify.kernel.dynamics.catalogue import BNN
from verify.kernel.dynamics.equilibria import curvature, is_self_defeating
from verify.kernel.dynamics.limits import SET, Limit
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.scalars import M, magnitude, total
from verify.kernel.dynamics.sets import basin_of, equilibria_on, pattern
from verify.kernel.dynamics.trapping.trap import Trap, applied, greatest, least


def widest(model: Model) -> Exact:
    """The greatest difference between two payoffs of one population against one action."""
    columns: list[Vector] = list(zip(*model.matrix, strict=True))
    return max(max(own) - min(own) for column in columns for own in model.split(column))


class Flat(Trap):
    """The other actions die out too fast for the mix of those of a face of rest points to drift far."""

    def __init__(self, population: Population, face: Sequence[int], rows: Matrix, sway: Exact) -> None:
        super().__init__(population, Limit(SET, tuple(face)), rows)
        self.face, self.sway = face, sway

    @property
    def limit(self) -> Limit:
        model = self.population.model
        found = equilibria_on(model, self.face)
        return basin_of(model, Limit.at(found[0], SET)) if found else self.end

    def arrival(self, shares: Sequence[arb]) -> Limit | None:
        if not self.holds(shares):
            return None
        drift = ball(self.sway) * sum(share for k, share in enumerate(shares) if k not in self.face)
        inside = [k in self.face for k in range(len(shares))]
        return self.drifted([own * x for own, x in zip(inside, shares, strict=True)], [own * drift for own in inside])


def flat(population: Population, face: Sequence[int], lead: fmpq) -> Trap | None:
    """Where the actions of `face` earn the same against one another, and the others stay `lead` behind them."""
    model, law, matrix = population.model, population.law, population.model.matrix
    first = {model.owner[k]: k for k in face}
    if not (
        matrix and (law.is_replicator or law.is_smith) and lead > 0 and len(face) > len(first) == model.populations
    ):
        return None
    if any(matrix[i][k] != matrix[first[model.owner[i]]][k] for i in face for k in face):
        return None
    wide, outside = widest(model), [int(k not in face) for k in range(model.size)]
    pace = (4 * max(model.sizes) if law.is_smith else 6) * model.populations * wide
    sway = pace * sum(model.speeds, fmpq(0)) / (min(model.speeds) * lead)
    one = [fmpq(k in model.blocks[0]) for k in range(model.size)]  # as a row
    rows: list[Vector] = [[unit / 2 - out for unit, out in zip(one, outside, strict=True)]]
    for j in filter(outside.__getitem__, range(model.size)):
        terms = zip(matrix[first[model.owner[j]]], matrix[j], one, outside, strict=True)
        rows.append([a - b - lead * unit - wide * (1 + sway) * out for a, b, unit, out in terms])
    return Flat(population, face, rows, sway)


class Gains(Trap):
    """A level set of the squared gains from switching. `rows` are the payoffs', then √C·w's, and then the level's."""

    def measured(self, rows: Sequence[Sequence[M]], shares: Sequence[M]) -> list[M]:
        *payoffs, stray, level = super().measured(rows, shares)

        def squares(own: M) -> M:
            doubled = [gain + magnitude(gain) for gain in (pi - own for pi in payoffs)]
            return total([twice * twice for twice in doubled]) / 4

        is_bnn = self.population.law.form == BNN
        gains = squares(applied(payoffs, shares)) if is_bnn else applied(list(map(squares, payoffs)), shares)
        return [level - gains - stray * stray]


def gains(population: Population, point: Vector) -> Trap | None:
    """Under `smith` and `bnn`, round an equilibrium whose best responses are self-defeating."""
    model, size = population.model, population.size
    used, best = pattern(model, point)
    if not (set(used) <= set(best) and is_self_defeating(model.matrix, best)):
        return None
    if not (behind := [j for j in range(size) if j not in best]):
        return Trap(population, Limit.at(point), [])
    unit, mix = widest(model), list(map(ball, point))  # payoffs are in this unit, and measured from a best response's
    exact = [[(a - b) / unit for a, b in zip(row, model.matrix[best[0]], strict=True)] for row in model.matrix]
    matrix, bending = [list(map(ball, row)) for row in exact], curvature(exact, best)
    inverse = arb_mat([[ball(entry / 2) for entry in row] for row in bending]).inv() if bending else arb_mat(0, 0)

    def reach(row: Sequence[arb]) -> arb:
        """The most that a row changes over the moves d among the best responses with -d·Ad ≤ 1, or a little more."""
        change = [row[k] - row[best[0]] for k in best[1:]]
        return (sum(map(lambda own, a: a * dot(own, change), inverse.tolist(), change)) + arb(2) ** -60).sqrt()

    both = [[a + b for a, b in zip(*pair, strict=True)] for pair in zip(matrix, zip(*matrix, strict=True), strict=True)]
    gaps = {j: -ball(dot(exact[j], point)) for j in behind}
    cross = {j: reach([row[j] - dot(row, mix) for row in both]) for j in behind}
    slopes = {
        j: greatest(reach([a - b for a, b in zip(matrix[i], matrix[j], strict=True)]) for i in best) for j in gaps
    }
    radius = least([arb(1), *(gap / (2 * cross[j].max(slopes[j])) for j, gap in gaps.items())])
    gap, steepest = least(gaps.values()), greatest(cross.values())
    stray, push = (gap / 16).min(radius / steepest), steepest**2 / 4 + 2
    weight = push * size * radius**2 if population.law.form == BNN else 11 * push * size**2 / gap
    root, level = weight.sqrt().max(radius**2 / stray), radius**4
    if not (level > 0 and root.is_finite()):
        return None
    strays = [rational(root.upper()) * int(k in behind) for k in range(size)]
    return Gains(population, Limit.at(point), [*exact, strays, [rational(level.lower())] * size])
