"""A trap for any continuous field: an ellipsoid in which it contracts, round a sink or across a set of rest points."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from flint import arb, arb_mat, fmpq, fmpq_mat

from verify.exact.balls import rational
from verify.exact.linear import Matrix, Vector, dot, is_positive
from verify.exact.quantities import Exact, ball, is_zero
from verify.kernel.dynamics.catalogue import REPLICATOR
from verify.kernel.dynamics.equilibria import support_of
from verify.kernel.dynamics.limits import SET, Limit
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.program import BALLS, RECORDING, Program
from verify.kernel.dynamics.scalars import M, total
from verify.kernel.dynamics.series import INPUT, Node, Traced
from verify.kernel.dynamics.sets import basin_of, corners
from verify.kernel.dynamics.soundness import is_defined, is_sound
from verify.kernel.dynamics.trapping.trap import WIDEST, Trap, enclosed, norm
from verify.kernel.dynamics.vanishing import is_at_rest, signs_on, vanishes
from verify.kernel.dynamics.velocities import Field

MAX_KINKS = 4


def coordinates(model: Model) -> list[int]:
    """Each population's first share follows from the others."""
    return [k for block in model.blocks for k in block[1:]]


def completed(model: Model, values: Sequence[fmpq], mass: int) -> list[fmpq]:
    """From the coordinates of a point, whose `mass` is 1, or of a move, whose `mass` is 0."""
    left = iter(values)
    mixes = [[next(left) for _ in block[1:]] for block in model.blocks]
    return [share for mix in mixes for share in (mass - sum(mix, fmpq(0)), *mix)]


def is_continuous(population: Population) -> bool:
    return not population.law.jumps or (population.model.sizes == (2,) and not population.is_classic)


@lru_cache(maxsize=8)
def steering(population: Population) -> Program:
    """The field. On a line, the replicator's serves every law under which the better action gains."""
    law = population.law
    is_alike = law.rests_at_ties and population.model.sizes == (2,)
    return Field(REPLICATOR, population.model).velocity if is_alike else population.field.velocity


@lru_cache(maxsize=8)
def _pieces(velocity: Program, kinks: tuple[int, ...]) -> list[Program]:
    """The field on each side of these switches. Two opposite ones, as under `smith`, are never on together."""
    switches = velocity.switches([Traced.of(Node[fmpq](INPUT), fmpq(0)) for _ in range(velocity.size)], RECORDING)
    groups: list[dict[int, bool]] = []  # whether each member is its first's negative
    for k in kinks:
        sums = [(group, switches[min(group)] + switches[k]) for group in groups]
        if opposite := [group for group, own in sums if not own.parts and is_zero(own.constant)]:
            opposite[0][k] = True
        elif len(groups) < MAX_KINKS:
            groups.append({k: False})
    choices = [
        {k: side != is_negative for group, side in zip(groups, sides, strict=True) for k, is_negative in group.items()}
        for sides in product((True, False), repeat=len(groups))
    ]
    return [velocity.fixed(list(map(own.get, range(len(switches))))) if own else velocity for own in choices]


class Ellipsoid(Trap):
    """`rows` give how far a state is from the centre along each axis."""

    def measured(self, rows: Sequence[Sequence[M]], shares: Sequence[M]) -> list[M]:
        return [1 - total([own * own for own in super().measured(rows, shares)])]


class Tube(Ellipsoid):
    """Its last axes, `along`, lie in a set of rest points. Paths drift by `sway` times its distance at most."""

    def __init__(self, population: Population, centre: Vector, rows: Matrix, along: Matrix, sway: fmpq) -> None:
        super().__init__(population, Limit.at(centre, SET), rows)
        self.centre, self.along, self.sway = centre, list(zip(*along, strict=True)), sway

    @property
    def limit(self) -> Limit:
        model = self.population.model
        is_linear = model.matrix and self.population.law.rests_at_ties
        return basin_of(model, self.end) if is_linear else Limit(SET, self.end.support)

    def arrival(self, shares: Sequence[arb]) -> Limit | None:
        if not self.holds(shares):
            return None
        place = [dot(list(map(ball, row)), shares) for row in self.rows]
        free, along = len(self.along[0]), [list(map(ball, own)) for own in self.along]
        foot = [ball(share) + dot(own, place[-free:]) for share, own in zip(self.centre, along, strict=True)]
        return self.drifted(foot, [self.sway * norm(place[:-free]) * norm(own) for own in along])


def _fixed_point(population: Population, trap: Trap, centre: Vector, box: list[arb], near: list[arb]) -> Limit:
    """The only rest point in the ellipsoid, which is in the balls `near`."""
    model, velocity, used = population.model, steering(population), support_of(centre)
    is_linear = model.matrix and population.law.rests_at_ties
    for point in [centre, *(corners(model, used, used) if is_linear else ())]:
        if trap.holds(list(map(ball, point))) and is_at_rest(velocity, point):
            return Limit.at(point)

    def inflow(balls: Sequence[arb], absent: Sequence[int]) -> list[arb]:
        rates = velocity([arb(0) if k in absent else own for k, own in enumerate(balls)], BALLS)
        return [rates[k] for k in absent]

    # The path from the centre has the same limit, so a face that it cannot leave holds the limit.
    absent = [k for k in range(model.size) if k not in used]
    absent = absent if all(rate == 0 for rate in inflow(box, absent)) else []
    used = [k for k in range(model.size) if k not in absent]
    found = enclosed(population, [own if k in used else arb(0) for k, own in enumerate(near)], used)
    is_known = all(near[k] > 0 or inflow(near, [k])[0] > 0 for k in used)
    return found if is_known else replace(found, support=None, nash=None)


def sink(population: Population, at: Sequence[fmpq], axes: list[list[fmpq]], free: int, rate: fmpq) -> Trap | None:
    """The ellipsoid with these `axes`, if lengths across the last `free` of them shrink at more than this `rate`."""
    model, places = population.model, coordinates(population.model)
    centre, moves, across = completed(model, at, 1), [completed(model, axis, 0) for axis in axes], len(axes) - free
    if not is_continuous(population) or rate <= 0 or across <= 0:
        return None
    parts = [list(map(arb, own)) for own in zip(*moves, strict=True)]
    widths, lengths = [norm(own[:across]) for own in parts], [2 * norm(own[across:]) for own in parts]
    if not all(share >= length for share, length in zip(centre, lengths, strict=True)):
        return None
    box = [share + arb(0, width + length) for share, width, length in zip(centre, widths, lengths, strict=True)]
    if not (is_defined(model, velocity := steering(population), box) and is_sound(population.field, box)):
        return None
    frame, middle, sway = fmpq_mat(axes).transpose().inv(), list(map(arb, centre)), arb(0)
    kinks = tuple(k for k, own in enumerate(velocity.switches(middle, BALLS)) if abs(own) < 2.0**-30)
    for piece in _pieces(velocity, kinks) if kinks else [velocity]:
        slopes = piece.jacobian(box, BALLS)
        slope = arb_mat([slopes[k * model.size : (k + 1) * model.size] for k in places])
        turn = (arb_mat(frame) * slope * arb_mat(parts)).tolist()
        form = [[-(turn[i][k] + turn[k][i]) / 2 - rate * int(i == k) for k in range(across)] for i in range(across)]
        if not is_positive(form):
            return None
        sway = sway.max(norm(entry for row in turn[across:] for entry in row[:across]) / rate)
    # Shares sum to 1, so the first population's carry the constant.
    rows: list[list[Exact]] = []
    for row in frame.tolist():
        given, constant = dict(zip(places, row, strict=True)), dot(row, at)
        rows.append([given.get(k, fmpq(0)) - constant * int(k in model.blocks[0]) for k in range(model.size)])
    if free:
        is_held = sway < 1 and vanishes(velocity, centre, [[2 * own for own in move] for move in moves[across:]])
        return Tube(population, centre, rows, moves[across:], rational(sway.upper())) if is_held else None
    residual = velocity(middle, BALLS)
    error = norm(dot(list(map(arb, row)), [residual[k] for k in places]) for row in frame.tolist()) / rate
    if not (error < 1 and all(error * width < WIDEST for width in widths)):
        return None
    trap = Ellipsoid(population, Limit(), rows)
    near = [share + arb(0, error * width) for share, width in zip(centre, widths, strict=True)]
    trap.end = _fixed_point(population, trap, centre, box, near)
    return trap


def interval(population: Population, centre: fmpq, end: fmpq) -> Trap | None:
    """With two actions: the second's share moves towards `centre` from everywhere up to `end`, however slowly."""
    field, point, side = population.field, [1 - centre, centre], 1 if end > centre else -1
    if population.model.sizes != (2,) or population.law.jumps or not (0 <= centre <= 1 and 0 <= end <= 1):
        return None
    span = arb(centre).union(arb(end))
    if not all(is_defined(field.model, own, [1 - span, span]) for own in (field.model.payoffs, field.rates)):
        return None
    speeds, rates = (
        signs_on(own, point, [[centre - end, end - centre]], True) for own in (field.velocity, field.rates)
    )
    if speeds != [side, -side] or rates is None or -1 in rates or not is_at_rest(field.velocity, point):
        return None
    return Trap(population, Limit.at(point), [[-side * centre, side * (1 - centre)], [side * end, side * (end - 1)]])
