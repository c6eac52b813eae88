"""Proposing traps: the cheap ones at the outset, and others from where a path has come to."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import chain, combinations, islice
from math import exp, log2
from operator import mul, sub
from typing import TYPE_CHECKING

from flint import acb_mat, arb, arb_mat, fmpq

from verify.base.errors import LimitError
from verify.exact.balls import precision, to_fmpq
from verify.exact.linear import Matrix, Vector, dot, solve, total
from verify.exact.quantities import Exact, ball, to_float
from verify.kernel.dynamics.catalogue import BNN
from verify.kernel.dynamics.equilibria import equaliser, is_self_defeating, support_of
from verify.kernel.dynamics.limits import POINT, SET, Limit
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.sets import basin_of, corners, equilibria_on, pattern
from verify.kernel.dynamics.trapping.classic import Near
from verify.kernel.dynamics.trapping.trap import Trap
from verify.kernel.dynamics.trapping.witnesses import attempt
from verify.kernel.dynamics.uniqueness import stakes
from verify.search.basins.budget import Budget, terms_in
from verify.search.basins.floating import FLOATS

if TYPE_CHECKING:
    from verify.search.basins.settling import Settler

FEW, MAX_SUPPORTS, SUPPORT_WORK = 12, 5_000, 25
FLOAT_TERMS = 12  # of a program, replayed in a microsecond
STRAYS = [fmpq(top, 2**power) for power in range(2, 12) for top in (3, 2)] + [fmpq(1, 4**k) for k in range(6, 30)]
# A share under one of these may be on its way to 0. A path that has come to rest is within ARRIVED of its limit.
THRESHOLDS, ARRIVED = (1e-9, 1e-6, 1e-4, 3e-3, 5e-2), 3e-3
REACH = 0.1  # how far from a state a sink is sought
TURNS = 400  # steps in which the proportions among dying actions are followed


def supports(actions: Sequence[int], most: int = MAX_SUPPORTS) -> Iterator[tuple[int, ...]]:
    """The smallest subsets, which by default is all of them for up to 12 actions, and the whole."""
    proper = chain.from_iterable(combinations(actions, size) for size in range(1, len(actions)))
    return chain(islice(proper, most), [tuple(actions)])


@cache
def _last_unit(size: int) -> arb_mat:
    return arb_mat([[0]] * (size - 1) + [[1]])


def _may_attract(matrix: list[list[arb]], support: Sequence[int]) -> bool:
    """A quick test in balls, to spare most supports the exact work.

    Every trap is round an equilibrium at which the trace of the replicator's derivative is not positive.
    """
    system = arb_mat([*([matrix[i][k] for k in support] + [-1] for i in support), [1] * len(support) + [0]])
    *shares, value = system.solve(_last_unit(len(support) + 1), nonstop=True).entries()
    if any(share < 0 for share in shares) or dot([matrix[k][k] for k in support], shares) > value:
        return False
    return not any(dot([row[k] for k in support], shares) > value for i, row in enumerate(matrix) if i not in support)


def _is_near(x: Sequence[float], ends: Sequence[Vector], distance: float) -> bool:
    """To the box round these corners."""
    ranges = [list(map(to_float, own)) for own in zip(*ends, strict=True)]
    return all(min(own) - distance < share < max(own) + distance for share, own in zip(x, ranges, strict=True))


def rare_gains(model: Model, used: Sequence[int], tied: Sequence[int]) -> Matrix:
    """What each unused best response gains by a few players of each, once the used have settled, if they can."""
    first = {model.owner[k]: k for k in reversed(used)}
    rows = {i: list(map(sub, model.matrix[i], model.matrix[first[model.owner[i]]])) for i in (*used, *tied)}
    sums = [[fmpq(k in block) for k in range(model.size)] for block in model.blocks]
    held: Matrix = [*sums, *(rows[i] for i in used if i not in first.values())]
    columns = list[Vector]()
    for k in tied:
        if not (shift := solve([[row[i] for i in used] for row in held], [-row[k] for row in held])):
            return []
        columns.append([rows[j][k] + dot([rows[j][i] for i in used], shift) for j in tied])
    return list(zip(*columns, strict=True))


def _grows_later(growth: Matrix, shares: Sequence[float]) -> bool:
    """For small shares with y_j' = y_j (growth·y)_j. All may fall for ages, until one has outlasted the rest."""
    rates, y = [list(map(to_float, row)) for row in growth], list(shares)
    for _ in range(TURNS):
        y = [own / top for top in [max(y)] for own in y]
        if sum(a * sum(map(mul, row, y)) for a, row in zip(y, rates, strict=True)) > 0:
            return True
        # Measured from the commonest, so that a lead which rests on a tiny share keeps its digits.
        leads = [sum(map(mul, map(sub, row, rates[y.index(1)]), y)) for row in rates]
        mean = sum(map(mul, leads, y)) / sum(y)
        if not (fastest := max(lead for lead, own in zip(leads, y, strict=True) if own) - mean) > 0:
            return False
        y = [own * exp(min((lead - mean) / fastest, 1) / 4) for own, lead in zip(y, leads, strict=True)]
    return False


class _Scout:
    """What has been tried for one population."""

    def __init__(self, population: Population) -> None:
        self.population, self.model, self.law = population, population.model, population.law
        self.tried: dict[str, Trap | None] = {}
        self.faces: dict[tuple[int, ...], list[Vector]] = {}
        self.is_linear = bool(self.model.matrix) and self.law.rests_at_ties

    @cached_property
    def payoffs(self) -> Callable[[Sequence[float]], list[float]]:
        return self.model.payoffs.bound(FLOATS)

    def first(self, witnesses: Iterable[object]) -> Trap | None:
        for witness in witnesses:
            if (key := repr(witness)) not in self.tried:
                self.tried[key] = attempt(self.population, witness)
            if self.tried[key]:
                return self.tried[key]
        return None

    def at_vertex(self, vertex: Sequence[int]) -> Trap | None:
        if not self.law.rests_at_ties:
            return None
        if self.population.is_classic:
            return self.first([list(vertex)])
        with suppress(ArithmeticError, ValueError):
            payoffs = self.payoffs([float(k in vertex) for k in range(self.model.size)])
            if any(
                own > payoffs[vertex[owner]] + 1e-9 * abs(own)
                for owner, own in zip(self.model.owner, payoffs, strict=True)
            ):
                return None
        boxes = [{"kind": "corner", "vertex": list(vertex), "stray": str(stray)} for stray in STRAYS]
        cone = self.first([{"kind": "ranking", "order": list(vertex)}])
        return cone or (self.first(boxes[-1:]) and self.first(boxes)) or self.first([list(vertex)])

    def ranked(self, vertex: list[int], x: Sequence[float]) -> Trap | None:
        """With the actions in the order of their payoffs."""
        if not self.population.is_classic:
            return None
        matrix, top = self.model.matrix, self.model.matrix[vertex[0]]
        lags = [sum(to_float(a - b) * share for a, b, share in zip(top, row, x, strict=True)) for row in matrix]
        others = sorted(set(range(self.model.size)) - set(vertex), key=lags.__getitem__)
        return self.first([{"kind": "ranking", "order": vertex + others}])

    def interval(self, share: float) -> Trap | None:
        ties = [point[1] for point in corners(self.model, (0, 1), (0, 1))] if self.model.matrix else []
        shorts = [to_fmpq(Fraction(share).limit_denominator(longest)) for longest in (1, 12, 100)]
        centres = [own for own in (*ties, *shorts) if isinstance(own, fmpq) and abs(float(own) - share) < REACH]
        ends = [(own, own + (stray if share > float(own) else -stray)) for own in centres for stray in STRAYS[1:20:2]]
        return self.first({"kind": "interval", "centre": str(centre), "end": str(end)} for centre, end in ends)

    def faces_at(self, x: Sequence[float]) -> Iterator[tuple[tuple[int, ...], list[Vector]]]:
        """The actions that may be in use where the path ends, from the most, with the corners of their equilibria."""
        for face in dict.fromkeys(tuple(k for k, share in enumerate(x) if share > own) for own in THRESHOLDS):
            if face not in self.faces and len({self.model.owner[k] for k in face}) == self.model.populations:
                self.faces[face] = []
                with suppress(LimitError):
                    self.faces[face] = equilibria_on(self.model, face)
            if self.faces.get(face):
                yield face, self.faces[face]

    def on_face(self, face: Sequence[int], ends: Sequence[Vector], x: Sequence[float]) -> Trap | None:
        """A lemma for linear payoffs, or else an ellipsoid. Golman's setting has one for a sink on an edge."""
        if len(ends) == 1:
            found = self.first([used := support_of(ends[0])])
            may_be_sink = len(used) > self.model.populations + self.population.is_classic
        else:
            payoffs, owners = self.payoffs(x), self.model.owner
            level = {owners[k]: payoffs[k] for k in face}
            lag = min((level[owner] - payoffs[k] for k, owner in enumerate(owners) if k not in face), default=0)
            leads = [fmpq(4) ** int(log2(lag) // 2 - 1)] if 0 < lag < 1e300 else []
            found = self.first({"kind": "flat", "face": list(face), "lead": str(lead)} for lead in leads)
            may_be_sink = lag > 0 or len(face) == self.model.size
        return found or (self.sink(x) if may_be_sink and _is_near(x, ends, REACH) else None)

    def is_invaded(self, point: Vector, x: Sequence[float]) -> bool:
        """Whether an unused best response would grow, however slowly, once the others had settled round it."""
        (used, best), model = pattern(self.model, point), self.model
        if not (tied := [k for k in best if k not in used]) or (model.populations > 1 and self.law.jumps):
            return False
        weights = [to_fmpq(Fraction(x[k])) for k in tied]
        if not (gains := rare_gains(model, used, tied)):
            return not any(weights)
        growth = [[model.speeds[model.owner[j]] * gain for gain in row] for j, row in zip(tied, gains, strict=True)]
        if not any(weights) or any(dot(row, weights) > 0 for row in growth):
            return True
        return self.law.is_replicator and _grows_later(growth, [x[k] for k in tied])

    def ways_out(self, point: Vector, used: Sequence[int]) -> int:
        """The replicator's eigenvalues with a positive real part, on the point's face. Floats would miss a slow one."""
        matrix, owner = self.model.matrix, self.model.owner

        def slope(i: int, k: int) -> Exact:
            mean = total([point[j] * matrix[j][k] for j in used if owner[j] == owner[i]])
            return self.model.speeds[owner[i]] * point[i] * (matrix[i][k] - mean)

        with precision(512):
            roots = acb_mat([[ball(slope(i, k)) for k in used] for i in used]).eig(algorithm="approx")
            noise = max(abs(root).mid() for root in roots) / 2**200
            return sum(root.real.mid() > noise for root in roots)

    def repels(self, point: Vector, x: Sequence[float]) -> bool:
        """Paths may come very near such an equilibrium, as on a tiny cycle round it, but they do not end there."""
        (used, best), law, matrix = pattern(self.model, point), self.law, self.model.matrix
        if law.is_normalised and len(best) == self.model.size and len(used) > 2 and not _is_near(x, [point], 1e-5):
            return True  # the field does not slow down where all payoffs tie, so a path that ends there gets there
        parts = [tuple(k for k in used if k in block) for block in self.model.blocks]
        if stakes([[-entry for entry in row] for row in matrix], parts) and not stakes(matrix, parts):
            return True
        # An odd number makes its index -1, and no dynamic that climbs towards better replies holds such a point.
        ways = self.ways_out(point, used)
        if (ways and law.is_replicator) or (ways % 2 and (law.imitates or used == best)):
            return True
        has_slope = (law.is_replicator or (used == best and not law.jumps)) and len(used) > len(parts)
        return (has_slope and self.settler.repels(list(map(to_float, point)))) or (
            law.imitates and not law.is_linear and self.is_invaded(point, x)
        )

    @cached_property
    def settler(self) -> "Settler":
        from verify.search.basins.settling import Settler  # which loads numpy

        return Settler(self.population)

    def sink(self, x: Sequence[float]) -> Trap | None:
        if (self.law.jumps and self.model.size > 2) or not (rest := self.settler.rest(x, REACH)):
            return None
        if (key := str([round(share, 8) for share in rest])) not in self.tried:
            witnesses = self.settler.ellipsoids(rest)
            self.tried[key] = self.first(witnesses[-1:]) and self.first(witnesses)
        return self.tried[key]


_scout = lru_cache(maxsize=8)(_Scout)


def find_traps(population: Population, budget: Budget | None = None) -> list[Trap]:
    """Those round vertices and, for one population with linear payoffs, round the equilibria on few actions."""
    budget, scout, size = budget or Budget(), _scout(population), population.size
    if not (scout.is_linear and population.model.populations == 1):
        # Each takes a replay of the payoffs, and they get a fifth of the time. `traps_near` finds any other.
        most = min(MAX_SUPPORTS, max(budget.work, 0) / 5 * FLOAT_TERMS / (1 + terms_in(population.model.payoffs)))
        vertices = list(islice(population.model.vertices(), int(most)))
        budget.charge(SUPPORT_WORK * len(vertices))
        return list(filter(None, map(scout.at_vertex, vertices)))
    tried = list(supports(range(size), MAX_SUPPORTS if size <= FEW else size * (size + 1) // 2))
    budget.charge(SUPPORT_WORK * len(tried))
    with precision(128):
        matrix = [list(map(ball, row)) for row in population.matrix[:size]]
        likely = [own for own in tried if _may_attract(matrix, own)]
    # Balls cannot rule out a singular system, and in a game of low rank, such as Cournot's, most are singular.
    budget.prepay(sum(3 * len(support) ** 2 for support in likely))
    isolated = [support for support in likely if equaliser(population.matrix, support)]
    budget.prepay(sum(2 * size**2 + 4 * len(support) ** 3 for support in isolated))
    return list(filter(None, (scout.at_vertex(own) if len(own) == 1 else scout.first([list(own)]) for own in isolated)))


def traps_near(population: Population, shares: Sequence[float]) -> list[Trap]:
    """Traps that a path at these shares may soon be in. The same trap is always the same object."""
    scout, model, x = _scout(population), population.model, list(map(float, shares))
    vertex, found = [max(block, key=x.__getitem__) for block in model.blocks], list[Trap | None]()
    with suppress(ArithmeticError, ValueError):  # floats may overflow, or leave a payoff's domain
        if min(x[b] for b in vertex) > 1 - REACH:
            found.append(scout.at_vertex(vertex) or scout.ranked(vertex, x))
        if scout.is_linear:
            found += (scout.on_face(face, ends, x) for face, ends in scout.faces_at(x))
        elif not (any(found) and min(x[b] for b in vertex) > 1 - ARRIVED):
            found.append(scout.sink(x) or (scout.interval(x[1]) if model.sizes == (2,) else None))
    return list(dict.fromkeys(filter(None, found)))


def limit_near(population: Population, shares: Sequence[float]) -> Limit | None:
    """The rest point or the set at which a path has numerically come to rest, unless it repels. It is no proof.

    A set that is no union of polytopes is given by a point of it, as `Continua` needs.
    """
    scout, x = _scout(population), list(map(float, shares))
    with suppress(ArithmeticError, ValueError):
        if not scout.is_linear:
            trap = scout.sink(x)
            return trap.end if trap and min(trap.margins(to_float)(x)) > 0 else scout.settler.limit(x, ARRIVED)
        for _, ends in scout.faces_at(x):
            if _is_near(x, ends, ARRIVED):
                if len(ends) == 1 and scout.repels(ends[0], x):
                    return None
                return basin_of(population.model, Limit.at(ends[0], SET if len(ends) > 1 else POINT))
    return None


def slow_end(population: Population, shares: Sequence[float]) -> Vector | None:
    """A corner of the equilibria beside these shares, if paths may close in on them only like a power of time.

    What is left of the unused actions then adds up to no finite sum, and may carry a path the whole way along a set.
    Under `bnn` any unused action may fall so slowly, and otherwise one that is best all over them, however rare it is.
    """
    scout, x = _scout(population), list(map(float, shares))
    pieces = [ends for _, ends in scout.faces_at(x) if _is_near(x, ends, ARRIVED)] if scout.is_linear else []
    if not pieces:
        return None
    ends = next((own for own in pieces if len(own) > 1), pieces[0])
    model, patterns = population.model, [pattern(population.model, end) for end in ends]
    used = {k for own, _ in patterns for k in own}
    slow = [k for k in range(model.size) if k not in used and all(k in best for _, best in patterns)]
    # Only payoff gaps move a path along. Imitation ignores rare actions, and `escapes` looks for any that grow again.
    movers = used if population.law.imitates else [*used, *slow]
    pairs = [(i, j) for i, j in combinations(movers, 2) if model.owner[i] == model.owner[j]]
    slow = [k for k in slow if not pairs or any(model.matrix[i][k] != model.matrix[j][k] for i, j in pairs)]
    return ends[0] if slow or population.law.form == BNN else None


def joined_corners(model: Model, point: Vector) -> Iterator[Vector]:
    """Of all convex pieces of the connected set of equilibria that holds this corner, from the nearest."""
    queue = [pattern(model, point)]
    yield point
    for used, best in queue:
        for corner in corners(model, best, used, range(model.size)):
            if (own := pattern(model, corner)) not in queue and set(own[0]) <= set(own[1]):
                queue.append(own)
                yield corner


def holds_best_responses(model: Model, limit: Limit) -> bool:
    """Whether no path that follows best responses can leave this set of equilibria, whichever of them it takes.

    That is so if the actions that are best somewhere on it make a stable game. The gain from switching then never rises
    (Hofbauer and Sandholm 2009), and the set is convex.
    """
    with suppress(LimitError):
        ends = equilibria_on(model, limit.support) if limit.support else []
        best = sorted({k for end in ends for k in pattern(model, end)[1]})
        return bool(ends and stakes(model.matrix, [tuple(k for k in best if k in block) for block in model.blocks]))
    return False


def may_outlast(population: Population, limit: Limit, shares: Sequence[float]) -> bool:
    """Whether, under `smith`, a rare best response might outlast the others and then grow, at shares too small to see.

    None can if no shift towards a best response makes an unused one better.
    """
    if not (population.law.is_smith and (end := slow_end(population, shares))):
        return False
    model, (used, best) = population.model, pattern(population.model, end)
    shifts = [(k, m) for k in best for m in used if model.owner[k] == model.owner[m]]
    gaps = [list(map(sub, model.matrix[j], model.matrix[i])) for j, i in shifts if j not in used]
    return any(gap[k] > gap[m] for gap in gaps for k, m in shifts) and not holds_best_responses(model, limit)


def full_tie(population: Population, distance: Exact, start: Sequence[Exact] | None = None) -> list[Trap]:
    """The evolutionarily stable point, if any, at which every payoff is the same.

    (4) and (8) do not slow down near it. A path that closes in gets there in finite time and is then at rest, so a
    numerical path counts as there once it is within `distance`, or that part of its distance at `start`: merely
    starting near is not closing in. The field looks alike at all distances well under the least share, and only there,
    so a tiny share shortens the distance too. No proof may use this.
    """
    everyone, law = range(population.size), population.law
    is_whole = len(population.matrix) == population.size and (law.is_normalised or law.is_linear)
    limit = equaliser(population.matrix, everyone) if is_whole and population.is_classic else None
    if not limit or not is_self_defeating(population.matrix, everyone):
        return []
    away = total([max(a - b, b - a) for a, b in zip(limit, start, strict=True)]) / 2 if start else fmpq(1)
    return [Near(population, Limit.at(limit), [limit, [distance * min(away, 10 * min(limit))]])]
