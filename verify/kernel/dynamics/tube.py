"""The path of a recorded field, enclosed in an ellipsoid round a smooth path. docs/theory/basin-proofs.md proves it."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, reduce
from itertools import compress, count
from math import ceil
from operator import mul

from flint import arb, arb_mat, arb_poly, ctx

from verify.base.errors import Rejected, require
from verify.exact.linear import dot
from verify.kernel.dynamics.charts import Anchors, Charts, Expander, Sides, Taylor
from verify.kernel.dynamics.curves import UNIT, ZERO, Curve, curves
from verify.kernel.dynamics.polynomials import scaled
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.program import BALLS, RECORDING, Recorded, record
from verify.kernel.dynamics.scalars import total
from verify.kernel.dynamics.soundness import is_always_sound, is_sound, is_sound_at

ROUNDS, PIECES, MAX_NORM = 6, 12, 32
UNSOUND = "a payoff or a rate may have no value on the path, or a rate may be negative"
Replay = Callable[[Sequence[Curve]], list[Curve]]


def _most(values: Sequence[arb]) -> arb:
    """At least the size of each. It is not finite if one of them is not."""
    return reduce(arb.max, [value.abs_upper() for value in values], ZERO).upper()


def _diagonal(entries: Sequence[arb]) -> arb_mat:
    matrix = arb_mat(len(entries), len(entries))
    for k, entry in enumerate(entries):
        matrix[k, k] = entry
    return matrix


def propagator(slopes: Sequence[Sequence[arb_poly]], norm: arb) -> arb_mat:
    """It holds the map from e(0) to e(1) of e' = A(s)·e, if A is within these curves and has at most that norm."""
    size, pieces = len(slopes), PIECES + 4 * ceil(float(norm.upper()))
    result = one = _diagonal([arb(1)] * size)
    tail = arb_mat(size, size, [arb(0, ((norm / pieces) ** 4 / 12).upper())] * size**2)
    for k in range(pieces):
        times = (k + UNIT) / pieces
        small = arb_mat([[slope(times) for slope in row] for row in slopes]) / pieces
        square = small * small  # Horner's form is narrower, and need not hold the series where A varies
        result = (one + small + square / 2 + small * square / 6 + tail) * result
    return result


class Tube:
    """Every solution from the start is, at one same time, at `centre` + e, where (v·e)² ≤ v·`shape`·v for all v.

    It is told each step, and keeps that true or raises Rejected. Where the field jumps, solutions are Filippov's.
    """

    def __init__(self, population: Population, order: int) -> None:
        self.charts, self.order = Charts(population), order
        self.expander, self.anchors = Expander(self.charts, BALLS, dot), self.charts.first
        self._replays, self._curves = cache(self._on_curves), curves(order + 1)
        self.loss = ZERO  # in the last step
        require(is_sound_at(population.law, population.whole, population.lifted(population.start)), UNSOUND)
        origin = self.charts.origin(BALLS)
        require(origin, "nothing can move")
        self._moved(origin, arb_mat(len(origin), len(origin)))

    def _moved(self, ends: Sequence[arb], shape: arb_mat) -> None:
        """To the sum of a box and an ellipsoid, since (a + b)² ≤ (1 + β)·a² + (1 + 1/β)·b² for any positive β."""
        size, tiny = len(ends), arb(4) ** -ctx.prec
        box = _diagonal([size * end.rad() ** 2 for end in ends])
        beta = ((box.trace() + tiny) / (shape.trace().abs_upper() + tiny)).sqrt().mid()
        require(beta > 0 and all(end.is_finite() for end in ends), "the field is not bounded over the step")
        shape, centre = shape * (1 + beta) + box * (1 + 1 / beta), [end.mid() for end in ends]
        if (anchors := self.charts.anchored(centre, self.anchors)) != self.anchors:
            old, self.anchors = self.anchors, anchors
            change = arb_mat([self.charts.moved(unit, old, anchors) for unit in _diagonal([arb(1)] * size).tolist()])
            return self._moved(self.charts.moved(centre, old, anchors), change.transpose() * shape * change)
        rounding = (size * _most([entry.rad() for entry in shape.entries()])).upper()
        self.centre, self.shape = centre, shape.mid() + _diagonal([rounding] * size)
        self.radii = [self.shape[k, k].abs_upper().sqrt().upper() for k in range(size)]
        self.position = [w + arb(0, r) for w, r in zip(centre, self.radii, strict=True)]
        self.leads = self.expander.switches(self.anchors)(self.position) if any(self.jumps) else []
        for name in ("sides", "expansion"):
            vars(self).pop(name, None)
        return None

    @property
    def shares(self) -> list[arb]:
        return self.charts.shares(self.position, self.anchors, BALLS)

    @cached_property
    def sides(self) -> Sides:
        return tuple(u.mid() > 0 for u in self.expander.switches(self.anchors)(self.centre))

    @cached_property
    def expansion(self) -> Taylor[arb]:
        return self.expander.expand(self.centre, self.anchors, self.sides, self.order)

    @property
    def jumps(self) -> list[bool]:
        return self.charts.jumps(self.anchors)

    def _on_curves(self, anchors: Anchors) -> tuple[Replay, Replay]:
        """The rates and their derivatives, with the value of each jump as a further input."""
        rates = self.charts.rates(anchors)

        def holding(inputs: list[Recorded]) -> list[Recorded]:
            values = iter(inputs[rates.size :])
            return rates(inputs[: rates.size], RECORDING._replace(step=lambda _: next(values)))

        held = record(rates.size + sum(self.jumps), holding)
        return held.bound(self._curves), held.derivatives(rates.size).bound(self._curves)

    def _hold(self, tube: Sequence[Curve], h: arb) -> tuple[list[Curve], list[arb]]:
        """The value of each jump while solutions are in the tube, and its argument at the end of the step.

        Just after a jump the tube is still astride it, and only `leads` and their rates show the side.
        """
        if not any(self.jumps):
            return [], []
        rates, numbers, size = self.charts.rates(self.anchors), self._curves, len(tube)
        velocity, gradients = rates(tube, numbers), rates.switches.jacobian(tube, numbers)
        arguments, values, leads = rates.switches(tube, numbers), [], []
        for k, lead in compress(enumerate(self.leads), self.jumps):
            change = h * total(list(map(mul, gradients[k * size : (k + 1) * size], velocity))).span()
            is_told = (lead > 0 and change > 0) or (lead < 0 and change < 0)
            values.append((arguments[k].like(lead) if is_told else arguments[k]).step())
            leads.append(lead + change)
        return values, leads

    def _is_sound(self, tube: Sequence[Curve]) -> bool:
        if is_always_sound(field := self.charts.field):
            return True
        return is_sound(field, [own.span() for own in self.charts.shares(tube, self.anchors, self._curves)])

    def flow(self, h: arb, tolerance: arb | None = None) -> None:
        """A step beside the Taylor polynomial, in units of h. With `tolerance`, one that would lose more is refused."""
        require(h > 0, "a step must go forward")
        (rates, jacobian), size, radius = self._replays(self.anchors), len(self.centre), _most(self.radii)
        terms = zip(self.centre, self.expansion.position, strict=True)
        guesses = [arb_poly([w, *(term.mid() for term in scaled(own, h)[1:])]) for w, own in terms]
        path = [Curve(guess, self.order + 1) for guess in guesses]
        reach = (4 * (radius + self.loss) + arb(2) ** -ctx.prec).upper()
        for _ in range(ROUNDS):
            tube = [own + own.like(arb(0, reach)) for own in path]
            held, leads = self._hold(tube, h)
            pairs = zip(rates(path + held), guesses, strict=True)
            defect = _most([(rate.terms * h - guess.derivative())(UNIT) for rate, guess in pairs])
            require(defect.is_finite() and (tolerance is None or defect < tolerance), "the step loses too much")
            stray = radius + defect
            if stray < reach:
                entries = [entry.terms * h for entry in jacobian(tube + held)]
                slopes = [entries[k : k + size] for k in range(0, len(entries), size)]
                spans = [[slope(UNIT) for slope in row] for row in slopes]
                require(
                    (norm := _most([total([abs(own) for own in row]) for row in spans])) < MAX_NORM,
                    "the step is too long",
                )
                # In the greatest of its coordinates, an error grows by at most this factor.
                rises = [
                    total([own if j == k else abs(own) for j, own in enumerate(row)]) for k, row in enumerate(spans)
                ]
                growth = reduce(arb.max, [rise.upper() for rise in rises], ZERO).exp()
                if (stray := growth * stray) < reach:
                    require(self._is_sound(tube), UNSOUND)
                    self.loss, anchors = defect, self.anchors
                    self._carried(guesses, propagator(slopes, norm), growth * defect)
                    for k, lead in zip(compress(count(), self.jumps), leads * (anchors == self.anchors), strict=False):
                        self.leads[k] = self.leads[k] if self.leads[k] > 0 or self.leads[k] < 0 else lead
                    return
            reach = (2 * stray).upper()
        raise Rejected("the step is too long")

    def _carried(self, guesses: Sequence[arb_poly], carry: arb_mat, added: arb) -> None:
        middle = carry.mid()
        unsure = ((carry - middle) * arb_mat([[arb(0, r)] for r in self.radii])).entries()
        ends = [guess(arb(1)) + more + arb(0, added.upper()) for guess, more in zip(guesses, unsure, strict=True)]
        self._moved(ends, middle * self.shape * middle.transpose())
