"""A path enclosed in balls, with every rounding and truncation error. It is told each step, and only verifies it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import mul

from flint import arb

from verify.base.errors import Rejected, require
from verify.exact.linear import dot
from verify.exact.quantities import ball
from verify.kernel.dynamics.fields import lead, pull
from verify.kernel.dynamics.motion import Chart, Expansion, Mode, Motion, system_of
from verify.kernel.dynamics.polynomials import bernstein, integrals, scaled
from verify.kernel.dynamics.population import Population

BOX_ROUNDS = 6
GROWTH, SLACK = 1.125, 2**-10  # how a guessed bound is widened for the next round; each guess is then tested
ZERO, TINY = arb(0), arb(2) ** -20_000


def _stays_positive(coefficients: Sequence[arb], h: arb) -> bool:
    """Whether a polynomial that is known not to be negative at 0 is positive on (0, h], by its Bernstein form."""
    row = [term.lower() for term in scaled(coefficients, h)]
    return all(term > 0 for term in bernstein([row[0].max(ZERO), *row[1:]])[1:])


def _undominated(candidates: Sequence[int], beats: Callable[[int, int, list[int]], bool]) -> list[int]:
    left = list(candidates)
    while beaten := [j for j in left if any(i != j and beats(i, j, left) for i in left)]:
        left.remove(beaten[0])
    return left


class Box:
    """Where the path can be during one step: `state` as balls, and the weights' bounds, which a wide ball blurs."""

    def __init__(self, motion: Motion[arb], chart: Chart, lows: Sequence[arb], highs: Sequence[arb]) -> None:
        self.low, self.high = (
            [end.exp() if motion.is_logarithm(chart, k) else end for k, end in enumerate(own)] for own in (lows, highs)
        )
        self.state = motion.completed([low.union(high) for low, high in zip(self.low, self.high, strict=True)], chart)

    def keeps_positive(self, gap: Sequence[arb]) -> bool:
        ends = [
            low.lower() if entry > 0 else high.upper()
            for entry, low, high in zip(gap, self.low, self.high, strict=False)
        ]
        return bool(sum(map(mul, [entry.lower() for entry in gap], ends)) > 0)


class Enclosure:
    """Every Filippov solution from the start is, at one same time, within `position`.

    No guard of `mode` is negative there, and a slide's tie holds exactly. Each step keeps that true or raises Rejected.
    """

    def __init__(self, population: Population, order: int) -> None:
        self.population, self.order = population, order
        self.motion = motion = Motion(system_of(population, ball), dot, arb.exp, arb.log)
        self.system = motion.system
        self.mode: Mode | None = None
        position, self.chart = motion.start(list(map(ball, population.start)))
        self._moved(position, self.chart.plain)

    def _charted(self, position: list[arb], plain: Sequence[int]) -> tuple[list[arb], Chart]:
        chart = Chart(max(range(self.motion.size), key=lambda k: position[k].mid()), tuple(plain))
        return self.motion.recharted(position, self.chart, chart), chart

    def _moved(self, position: list[arb], plain: Sequence[int]) -> None:
        self.position, self.chart = self._charted(position, plain)
        self.state = self.motion.state(self.position, self.chart)
        self.__dict__.pop("expansion", None)

    @property
    def shares(self) -> list[arb]:
        weights = self.state[: self.motion.size]
        return [weight / sum(weights) for weight in weights]

    @property
    def current(self) -> Mode:
        if self.mode is None:
            raise Rejected("the path has not begun")
        return self.mode

    @cached_property
    def expansion(self) -> Expansion[arb]:
        return self.motion.expand(self.state, self.current, self.chart, self.order)

    def _spanned(self, down: Sequence[arb], up: Sequence[arb]) -> Box:
        lows = [(w.lower() + d).lower() for w, d in zip(self.position, down, strict=True)]
        return Box(
            self.motion, self.chart, lows, [(w.upper() + u).upper() for w, u in zip(self.position, up, strict=True)]
        )

    def _box(self, h: arb, modes: Sequence[Mode]) -> tuple[Box, list[list[arb]]]:
        """A box that no mix of the modes' fields can leave within time h, and each mode's rates on it."""
        require(h > 0, "a step must go forward")
        down, up, state = [ZERO] * len(self.position), [ZERO] * len(self.position), self.state
        for _ in range(BOX_ROUNDS):
            rates = [[rate[0] for rate in self.motion.expand(state, mode, self.chart, 0).rates] for mode in modes]
            require(all(rate.is_finite() for own in rates for rate in own), "the field is not bounded over the step")
            falls = [min(ZERO, *((h * rate).lower() for rate in own)) for own in zip(*rates, strict=True)]
            rises = [max(ZERO, *((h * rate).upper() for rate in own)) for own in zip(*rates, strict=True)]
            if all(d < fall and rise < u for d, fall, rise, u in zip(down, falls, rises, up, strict=True)):
                return self._spanned(falls, rises), rates
            slack = (min(arb(1), max(rises + [-fall for fall in falls])) + TINY) * SLACK
            down = [min(d, (fall * GROWTH - slack).lower()) for d, fall in zip(down, falls, strict=True)]
            up = [max(u, (rise * GROWTH + slack).upper()) for u, rise in zip(up, rises, strict=True)]
            state = self._spanned(down, up).state
        raise Rejected("the step is too long to enclose")

    def flow(self, h: arb, tolerance: arb | None = None) -> None:
        """A Taylor step within the mode. With `tolerance`, one that would lose more than that is refused as well."""
        mode, here = self.current, self.expansion
        box, _ = self._box(h, [mode])
        over = self.motion.expand(box.state, mode, self.chart, self.order)
        # Lagrange's remainder: the last coefficient is taken over the whole box.
        series = Expansion(
            *([[*a[:-1], b[-1]] for a, b in zip(*pair, strict=True)] for pair in zip(here, over, strict=True))
        )
        if tolerance is not None:
            for w, rate in zip(self.position, series.rates, strict=True):
                require(rate[-1].rad() * h ** len(rate) < tolerance * (1 + abs(w.mid())), "the step loses too much")
        for pair in self.motion.guards(mode):
            holds = box.keeps_positive(self.motion.gap(*pair)) or _stays_positive(
                self.motion.lead_series(pair, series), h
            )
            require(holds, "the best or worst response may change during the step")
        require(all(_stays_positive(share, h) for share in series.mix), "the slide may end during the step")
        powers = integrals(h, self.order + 1)
        position = [w + dot(rate, powers) for w, rate in zip(self.position, series.rates, strict=True)]
        if (spread := self._spread(h, box)) is not None:
            centre = [w.mid() for w in self.position]
            rates = self.motion.expand(self.motion.state(centre, self.chart), mode, self.chart, self.order - 1).rates
            for k, radius in spread.items():
                narrow = centre[k] + dot([*rates[k], over.rates[k][-1]], powers) + arb(0, radius)
                position[k] = narrow if narrow.rad() < position[k].rad() else position[k]
        self._moved(position, mode.best)

    def _spread(self, h: arb, box: Box) -> dict[int, arb] | None:
        """How far from the path through the centre any other can end. Ball arithmetic alone never sees paths converge.

        The distances obey r_k' ≤ J_kk·r_k + Σ |J_kj|·r_j, with J the field's derivative over the box.
        """
        slopes = self.motion.slopes(box.state, self.current, self.chart)
        own = {k: (h * column[k]).upper() for k, column in slopes.items()}
        # e^x and (e^x - 1) / x, the latter from above
        kept = {k: (x.exp(), x.expm1() / x if abs(x) > 0.001 else arb(1.001)) for k, x in own.items()}
        coupling = {k: [(h * slopes[j][k]).abs_upper() if j != k else ZERO for j in slopes] for k in slopes}
        starts = bounds = [self.position[k].rad() for k in slopes]
        for _ in range(BOX_ROUNDS):
            ends = [
                (kept[k][0] * r + kept[k][1] * dot(coupling[k], bounds)).upper()
                for k, r in zip(slopes, starts, strict=True)
            ]
            if all(start < bound and end < bound for start, end, bound in zip(starts, ends, bounds, strict=True)):
                return dict(zip(slopes, ends, strict=True))
            bounds = [(max(start, end) * GROWTH + TINY).upper() for start, end in zip(starts, ends, strict=True)]
        return None

    def _cross(self, h: arb, rates: list[list[arb]], mode: Mode) -> None:
        """First order is enough across a switch, as the step is as short as the enclosure is narrow."""
        position = []
        for w, (rate, *others) in zip(self.position, zip(*rates, strict=True), strict=True):
            for other in others:
                rate = rate.union(other)
            position.append(w + h * rate)
        self.mode = mode
        self._moved(position, mode.best)

    def _keeps_apart(self, box: Box, best: Sequence[int], worst: Sequence[int | None]) -> None:
        """No action beyond those given is best or worst anywhere in the box."""
        others = [j for j in range(self.system.rows) if j not in best]
        pairs = [(best[0], j) for j in others] + [(j, worst[0]) for j in range(self.system.rows) if j not in worst]
        require(not set(best) & set(worst), "all payoffs may be equal")
        apart = all(box.keeps_positive(self.motion.gap(a, b)) for a, b in pairs if b is not None)
        require(apart, "another action may become the best or the worst during a switch")

    def _resolve(self, h: arb, best: Sequence[int], worst: Sequence[int | None], hit: tuple[int, int] | None) -> None:
        """The step in which the path reaches these exact ties, by the guard `hit`, and goes on from them."""
        sets = {(b,) for b in best} | ({self.mode.best} if self.mode else set())
        modes = [Mode(own, w) for own in sorted(sets) for w in worst]
        self._moved(self.position, best)
        box, rates = self._box(h, modes)
        self._keeps_apart(box, best, worst)

        def gains(a: int, b: int, under: Sequence[tuple[int, ...]]) -> list[arb]:
            chosen = [own for mode, own in zip(modes, rates, strict=True) if mode.best in under]
            return [pull(self.system, a, b, box.state, own, 0) for own in chosen]

        def attracts(a: int, b: int) -> bool:
            return all(gain > 0 for gain in gains(a, b, [(b,)]) + gains(b, a, [(a,)]))

        if hit:
            before, start = self.current.best, lead(self.system, *hit, self.state)
            require(len(before) == 1 or attracts(*before), "the slide may end during a switch")
            require(all(start + h * gain < 0 for gain in gains(*hit, [before])), "no switch is certain")
        # From a tie, an action that falls behind another whichever of those left is best is never best again.
        left = _undominated(best, lambda i, j, among: all(gain > 0 for gain in gains(i, j, [(b,) for b in among])))
        require(len(left) == 1 or (len(left) == 2 and attracts(*left)), "the way on from a tie is not certain")
        under = [tuple(left)] if tuple(left) in sets else [(b,) for b in left]
        lowest = _undominated(worst, lambda i, j, _: all(gain > 0 for gain in gains(j, i, under)))  # type: ignore[arg-type]
        require(len(lowest) == 1, "the worst response after a tie is not certain")
        self._cross(h, rates, Mode(tuple(left), lowest[0]))

    def begin(self, h: arb) -> None:
        """Take the mode from the exact start. That needs a step only where it lies on a tie."""
        require(self.mode is None, "the path has begun already")
        payoffs = [dot(row, self.population.start) for row in self.population.matrix]
        best, lowest = ([j for j, u in enumerate(payoffs) if u == end] for end in (max(payoffs), min(payoffs)))
        worst: Sequence[int | None] = lowest if self.motion.has_worst else [None]
        if not self.motion.has_best:
            self.mode = Mode()
        elif len(best) == len(worst) == 1:
            self.mode = Mode((best[0],), worst[0])
            self._moved(self.position, best)
        else:
            self._resolve(h, best, worst, None)

    def rise(self, h: arb, action: int) -> None:
        """`action` catches up with the best responses."""
        best, worst = self.current
        require(best and action not in best, "that action cannot become best")
        self._resolve(h, sorted([*best, action]), [worst], (best[0], action))

    def sink(self, h: arb, action: int) -> None:
        """`action` falls to the worst payoff."""
        best, worst = self.current
        if worst is None or action == worst:
            raise Rejected("that action cannot become worst")
        self._resolve(h, best, [worst, action], (action, worst))

    def drop(self, h: arb, action: int) -> None:
        """A slide may end, with `action` falling behind. The next `flow` shows that it does."""
        mode = self.current
        require(len(mode.best) == 2 and action in mode.best, "there is no such slide to leave")
        after = Mode(tuple(b for b in mode.best if b != action), mode.worst)
        box, rates = self._box(h, [mode, after])
        self._keeps_apart(box, mode.best, [mode.worst])
        own = [rate[0] for rate in self.motion.expand(box.state, Mode((action,), mode.worst), self.chart, 0).rates]
        require(pull(self.system, after.best[0], action, box.state, own, 0) > 0, "the slide may end on its other side")
        self._cross(h, rates, after)
