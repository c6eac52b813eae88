"""From a state in floats to the rest point beside it, and to an ellipsoid round that. Nothing here is proved."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np
from flint import arb, arb_mat, fmpq
from numpy.typing import NDArray

from verify.exact.balls import precision, to_fmpq
from verify.exact.linear import Vector
from verify.exact.quantities import ball
from verify.kernel.dynamics.catalogue import LOGIT, MUTATOR, REPLICATOR
from verify.kernel.dynamics.limits import SET, Limit
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.program import BALLS, Program
from verify.kernel.dynamics.trapping.sinks import coordinates, is_continuous, steering
from verify.kernel.dynamics.trapping.trap import enclosed
from verify.kernel.dynamics.vanishing import is_at_rest
from verify.kernel.dynamics.velocities import Field
from verify.search.basins.continua import inside, spanning, towards
from verify.search.basins.cusps import Cusps
from verify.search.basins.floating import FLOATS
from verify.search.basins.kinks import has_kinks
from verify.search.basins.probes import FLAT, PROBE_BITS, Probe

Floats = NDArray[np.float64]
NUDGE, NEGLIGIBLE = 1e-7, 1e-13
HALVINGS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20)
SLIVER = fmpq(1, 10**30)  # of the way from a limit back to its path
FEW = fmpq(1, 10**4)  # the share of a would-be invader
INVASION_BITS = 2048  # in a large group, it gains only a high power of that share
AROUND = 0.01  # how far from a rest point others are sought
# How near a probe must come to a root in floats, which a kink can leave 1e-12 out, and to an exact one.
ENCLOSED, EXACTLY = 1e-10, 1e-30


def simplest(value: float, tolerance: float = NEGLIGIBLE) -> fmpq:
    """A short fraction, if one is that near."""
    short = Fraction(value).limit_denominator(10_000)
    return to_fmpq(short if abs(short - value) < tolerance else Fraction(value))


class Slopes:
    """Some `outputs` of a program of the shares, as they change with the `places`, which take from `anchors`."""

    def __init__(self, program: Program, outputs: Sequence[int], places: Sequence[int], anchors: Sequence[int]) -> None:
        self._replay: Callable[[Sequence[float]], list[float]] = program.bound(FLOATS)
        self.outputs, unit = list(outputs), np.eye(program.size)
        self.moves = unit[list(places)] - unit[list(anchors)]

    def value(self, x: Floats) -> Floats:
        values = np.array(self._replay(x.tolist()))[self.outputs]
        if not np.abs(values).max(initial=0) < 1e250:  # LAPACK would print its complaint on standard output
            raise OverflowError
        return values

    def slope(self, x: Floats) -> Floats:
        """At a kink, the mean of both sides. It does not step out of the simplex from a share of 0."""
        columns = []
        for step in NUDGE * self.moves:
            inside = [x + own for own in (step, -step) if (x + own).min() >= 0]
            a, b = inside if len(inside) == 2 else (inside[0] if inside else x + step, x)
            columns.append((self.value(a) - self.value(b)) * 2 * NUDGE / ((a - b) @ step))
        return np.array(columns).T

    def root(self, start: Floats, reach: float) -> Floats | None:
        """By Newton's method, which goes straight to a continuum, as it leaves out the flat directions."""
        x = start
        for _ in range(60):
            step = np.linalg.lstsq(self.slope(x), self.value(x), rcond=FLAT / 100)[0] @ self.moves
            x = x - step
            if not np.abs(x - start).max() < reach:
                return None
            if np.abs(step).max() < NEGLIGIBLE:
                return np.where(x > NEGLIGIBLE / 100, x, 0.0) if x.min() > -NEGLIGIBLE else None
        return None


def as_fractions(model: Model, x: Sequence[float]) -> list[fmpq]:
    """The greatest share of each population makes its sum 1."""
    shares = [simplest(own) if own > NEGLIGIBLE else to_fmpq(Fraction(own)) for own in x]
    for block in model.blocks:
        shares[max(block, key=lambda k: x[k])] += 1 - sum(shares[k] for k in block)
    return shares


def _round_axes(slope: Floats, rate: float) -> Floats:
    """Columns in whose units the linear field contracts at this rate. The series for Lyapunov's form is doubled."""
    unit = np.eye(len(slope))
    shifted = (slope + rate * unit) / np.sqrt(rate * np.abs(slope).max())
    back = np.linalg.inv(unit - shifted)
    form, turn = back.T @ back, (unit + shifted) @ back
    for _ in range(30):
        form, turn = form + turn.T @ form @ turn, turn @ turn
    axes = np.linalg.inv(np.linalg.cholesky(form)).T
    return np.asarray(axes / np.abs(axes).max())


def _flat_set(null: Floats, at: Floats) -> tuple[list[fmpq], list[list[fmpq]]]:
    """A point near `at` and the rows of `null`, made exact on the guess that the set's equations are short."""
    pivots: list[int] = []
    for row in range(len(null)):
        pivots.append(int(np.abs(null[row]).argmax()))
        own = null[row] / null[row, pivots[-1]]
        null = null - np.outer(null[:, pivots[-1]], own)
        null[row] = own
    along = [[simplest(entry, 1e-6) for entry in row] for row in null.tolist()]
    base = [simplest(own, 1e-9) for own in (at - at[pivots] @ np.array(along, dtype=float)).tolist()]
    steps = [simplest(own) for own in at[pivots].tolist()]
    return [sum((t * row[k] for t, row in zip(steps, along, strict=True)), own) for k, own in enumerate(base)], along


class Settler:
    """A population's field near its rest points. Floats may raise ArithmeticError or ValueError."""

    def __init__(self, population: Population) -> None:
        self.population, self.model, self.places = population, population.model, coordinates(population.model)
        anchors = [self.model.blocks[self.model.owner[k]][0] for k in self.places]
        self.slopes = Slopes(steering(population), self.places, self.places, anchors)
        self.cusps = Cusps(population)
        # On a face, the replicator rests wherever payoffs tie, and it has no jumps.
        is_alike = population.law.rests_at_ties
        self.resting = Field(REPLICATOR, self.model) if is_alike else population.field

    def rest(self, x: Sequence[float], reach: float) -> list[float]:
        """Empty if none is found."""
        start = np.concatenate([np.array(mix) / sum(mix) for mix in self.model.split(x)])  # Newton keeps each sum
        found = self.slopes.root(start, reach) if self.places and is_continuous(self.population) else None
        return [] if found is None else list(found.tolist())

    def repels(self, x: Sequence[float], least: float = 1e-4) -> bool:
        """At a rate of `least` beside the steepest slope. The default allows for a state that is only near rest."""
        slope = self.slopes.slope(np.array(x))
        return bool(np.linalg.eigvals(slope).real.max() > least * np.abs(slope).max())

    def _gaining(self, point: Sequence[fmpq], few: Sequence[int]) -> list[int]:
        """Those of these unused actions that earn more than the others, when each has a few players."""
        model = self.model
        left = [1 - FEW * sum(k in block for k in few) for block in model.blocks]
        with precision(INVASION_BITS):
            x = [arb(FEW if k in few else share * left[model.owner[k]]) for k, share in enumerate(point)]
            earned = model.payoffs(x, BALLS)
            return [k for k in few if earned[k] > sum(earned[j] * point[j] for j in model.blocks[model.owner[k]])]

    def is_invaded(self, point: Sequence[fmpq]) -> bool:
        """Whether a few players of unused actions earn more, however little, alone or together. That may take ages."""
        together = unused = [k for k, share in enumerate(point) if share == 0]
        for _ in unused:
            together = self._gaining(point, together)
        return bool(together) or any(self._gaining(point, [k]) for k in unused)

    def ellipsoids(self, rest: Sequence[float]) -> list[object]:
        """Witnesses of sinks round this rest point, from the largest down. There are none unless it attracts."""
        slope = self.slopes.slope(np.array(rest))
        left, sizes, right = np.linalg.svd(slope)
        rank = int((sizes > FLAT * sizes[0]).sum())
        inner = left[:, :rank].T @ slope @ left[:, :rank]
        if not rank or not (rate := -np.linalg.eigvals(inner).real.max()) > FLAT * sizes[0]:
            return []
        centre, along = [as_fractions(self.model, rest)[k] for k in self.places], list[list[fmpq]]()
        if rank < len(centre):
            centre, along = _flat_set(right[rank:], np.array(rest)[self.places])
        axes = (left[:, :rank] @ _round_axes(inner, rate / 2)).T
        rows = [[fmpq(round(entry * 2**24), 2**24) for entry in axis] for axis in axes.tolist()] + along
        shared = {
            "kind": "sink",
            "centre": list(map(str, centre)),
            "free": len(along),
            "rate": str(Fraction(f"{rate / 16:.2g}")),
        }
        return [{**shared, "axes": [[str(entry / 2**k) for entry in row] for row in rows]} for k in HALVINGS]

    def _is_alone(self, point: Sequence[fmpq | float], x: Sequence[float], radius: float) -> bool:
        """Whether Newton's method comes back to this rest point from all round it on its face, as from beyond x.

        On a curve, a region or a cluster of rest points that is wider than `radius` it would stop at others, and so
        would paths. Where the field is steep, as under logit with little noise, it comes back only from close by.
        On the side of x it must be no saddle, which floats cannot see if it is flat.
        """
        at = np.array(point, dtype=float)
        if not (moves := spanning(self.model, (at > NUDGE).tolist())):  # a rarer action leaves no room to probe
            return True
        unit = np.eye(len(moves))
        ways = [way / abs(way).max() for way in ((np.array(moves) > 0) @ (x - at), *unit, *-unit) if way.any()]
        with precision(PROBE_BITS):
            probe = Probe(self.resting.velocity, arb_mat([point]), arb_mat(moves))
            for around in (AROUND, AROUND**2):
                room = min(around, at[at > NUDGE].min() / 2)
                first, *others = (arb_mat([(way * room).tolist()]) for way in ways)
                is_regained = probe.index(first, radius) > 0 and all(probe.index(own, radius) for own in others)
                if is_regained and not probe.rests_beside(first):
                    return True
        return False

    def _lingering(self, point: Vector, x: Sequence[float]) -> dict[int, arb]:
        """The shares that the point lacks and that do not die at an exponential rate, with their speeds close to it.

        Those that do die so move the others only so far, so the others are measured without them.
        """
        left = [k for k, share in enumerate(point) if share == 0 and x[k] > 0]
        if not (left and (is_continuous(self.population) or has_kinks(self.population))):
            return {}
        between = [a + (b - a) * SLIVER for a, b in zip(point, as_fractions(self.model, x), strict=True)]
        with precision(INVASION_BITS):
            speeds = self.population.field.velocity(list(map(ball, between)), BALLS)
            dying = [k for k in left if speeds[k] < -ball(between[k]) * arb(SLIVER).sqrt()]
        if dying and not any(speeds[k].is_zero() for k in left):
            return self._lingering(point, [share * (k not in dying) for k, share in enumerate(x)])
        return {k: speeds[k] for k in left}

    def _stalls(self, point: Sequence[fmpq], x: Sequence[float]) -> bool:
        """Whether a share that the point lacks would stop falling on the way there, at a kink or on a set.

        If each that lingers rests when it is alone, then the last one does.
        """
        speeds, velocity = self._lingering(point, x), self.population.field.velocity
        if any(map(arb.is_zero, speeds.values())):
            return True
        return bool(speeds) and all(is_at_rest(velocity, towards(self.model, point, k, SLIVER)) for k in speeds)

    def _is_edge(self, point: Sequence[fmpq | float]) -> bool:
        """Whether rest points that use more actions lead up to this one.

        Without imitation, shares are not followed in logarithms, so a small one that stops looks like one that dies.
        """
        model = self.model
        if self.population.law.imitates or not is_continuous(self.population):
            return False
        with precision(PROBE_BITS):
            earned = list(map(float, model.payoffs(list(map(arb, point)), BALLS)))
            best = [max(own) - FLAT * (1 + max(map(abs, own))) for own in model.split(earned)]
            tied = [k for k, share in enumerate(point) if share == 0 and not earned[k] < best[model.owner[k]]]
            if not tied:
                return False
            anchors = [max(block, key=lambda k: point[k]) for block in model.blocks]
            places = [k for k, share in enumerate(point) if (share != 0 or k in tied) and k not in anchors]
            moves = [[(i == k) - (i == anchors[model.owner[k]]) for i in range(model.size)] for k in places]
            probe = Probe(self.resting.velocity, arb_mat([point]), arb_mat(moves))
            return any(probe.rests_beside(arb_mat([[FEW * int(i == k) for i in places]])) for k in tied)

    def _short(self, x: Sequence[float], reach: float) -> list[fmpq] | None:
        """A rest point in short fractions."""
        short = as_fractions(self.model, [float(Fraction(share).limit_denominator(12)) for share in x])
        is_near = np.abs(np.array(short, dtype=float) - x).max() < reach
        is_there = is_near and is_at_rest(self.population.field.velocity, short)
        return short if is_there and self._is_alone(short, x, EXACTLY) else None

    def _simple_root(self, x: Sequence[float], reach: float) -> Limit | None:
        if not ((rest := self.rest(x, reach)) and self._is_alone(rest, x, ENCLOSED)) or self._is_edge(rest):
            return None
        # Where all slopes vanish, floats cannot tell a root from a narrow pass. So they are measured beside it too.
        corner = np.array(self.model.vertex(next(self.model.vertices())), float)
        beside = (1 - float(FEW)) * np.array(rest) + float(FEW) * corner
        here, there = (np.linalg.svd(self.slopes.slope(own), compute_uv=False) for own in (np.array(rest), beside))
        if not here[-1] > max(FLAT * here[0], there[-1] / 100) or self.repels(rest, FLAT / 100):
            return None
        used = [k for k, share in enumerate(rest) if share or self.population.law.form in (LOGIT, MUTATOR)]
        return enclosed(self.population, [arb(share, ENCLOSED * (k in used)) for k, share in enumerate(rest)], used)

    def limit(self, x: Sequence[float], reach: float) -> Limit | None:
        """Where no trap is known: a set, by a point inside it, or a short exact rest point, or a simple root."""
        has_slope = is_continuous(self.population)
        near = as_fractions(self.model, [share * (share > reach) for share in x])
        if (has_slope and (self.repels(x) or self.cusps.may_leave(x, reach))) or self._stalls(near, x):
            return None
        if point := inside(self.population, near):
            # Shares that linger add up to no finite sum, and may carry a path along the set and off its end.
            return None if self.is_invaded(near) or self._lingering(point, x) else Limit.at(point, SET)
        if short := self._short(x, reach):
            is_left = has_slope and self.repels(list(map(float, short)), FLAT)
            return None if is_left or self.is_invaded(short) or self._is_edge(short) else Limit.at(short)
        return self._simple_root(x, reach)
