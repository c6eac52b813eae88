"""One step of Dormand and Prince's 5(4) pair, as code for the machine. The field is left out: `modes.py` has that."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count
from math import inf, sin
from typing import NamedTuple

from verify.search.basins.floating import TINY
from verify.search.basins.floats import lanes
from verify.search.basins.floats.lanes import PORT, Lane, Value, combined, greatest, if_less, least, sqrt, total
from verify.search.basins.floats.machine import Code

# Why a path has stopped. Arrival in basin k is k + 1.
PAUSED, LOST, DRIFTED, REFUSED, SWITCHED, CROSSED, RESTLESS = range(-1, -8, -1)
FIRST_STEP = 0.7  # over the fastest rate
ROUNDING = 2.0**-45  # of a rate, beside the sum of its terms' sizes: 256 roundings, for the exponentials and the sums
OF_A_PEAK = 1e-3  # the error of one step, beside the width of the narrowest feature of the payoffs nearby
BEND, LEAST_BEND = 0.1, 1e-3  # of a mean rate, and of the scale of a step's errors
AHEAD = 0.01  # of a step: how near a path comes to its section before it stops

# Row k gives stage k + 1 from the stages before it. The last row gives the error.
TABLEAU = (
    (1 / 5,),
    (3 / 40, 9 / 40),
    (44 / 45, -56 / 15, 32 / 9),
    (19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729),
    (9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656),
    (35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84),
    (71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40),
)


class Accuracy(NamedTuple):
    """The first four are lengths in a logarithm."""

    tolerance: float  # for the error of one step
    tie: float  # a lead this small is a tie
    push: float  # given at every step, in the direction of the path's `sign`
    drift: float  # what rounding may add to a whole path
    floor: float  # where shares are followed as they are, one under this may be less exact
    patience: int  # the steps allowed are in proportion to this


class Shape(NamedTuple):
    blocks: tuple[range, ...]  # each population's coordinates
    dimension: int  # any coordinates after those say who imitates
    guards: int
    in_logarithms: bool
    is_nonlinear: bool = False  # the field's code then limits the step, by its `excess` and `sharpness`


def column(port: Lane) -> int:
    return int(port.constant)


def columns(ports: Sequence[Lane]) -> slice:
    return slice(column(ports[0]), column(ports[-1]) + 1) if ports else slice(0)


class Ports:
    """The registers that last. The first are also the columns of a table with a row for each path."""

    def __init__(self, shape: Shape) -> None:
        self.shape, self.size, numbers = shape, shape.blocks[-1].stop, count()

        def take(how_many: int = shape.dimension) -> list[Lane]:
            return [Lane(PORT, constant=next(numbers)) for _ in range(how_many)]

        self.stop, self.steps, self.until, self.h, self.time, self.longest, self.crept, self.sign = take(8)
        self.position, self.rates, self.drift = take(), take(), take()
        self.margins, self.slopes = take(shape.guards), take(shape.guards)
        # A path that lasts is also watched for its return to a section: normal·position = level.
        self.level, self.side = take(2)
        self.normal, self.highest = take(self.size), take(self.size)  # the highest shares since the section was set
        self.peak = take(self.size)  # and since the last look at the path
        # What follows is within one step. The field's code says what holds at the trial's end.
        self.step, self.tie, self.creeping, self.verdict = take(4)
        self.further, self.share, self.is_creeping, self.anchor = take(4)
        self.excess, self.sharpness = take(2)
        self.trial, self.stages, self.noise = take(), [self.rates, *(take() for _ in range(6))], take()
        self.shares = [port.positive() for port in take(self.size)]
        self.new_margins, self.new_slopes = take(shape.guards), take(shape.guards)
        self.count = next(numbers)

    def width(self, is_watched: bool) -> int:
        return column(self.step if is_watched else self.level)

    def code(self, *assignments: Mapping[Lane, Value] | Iterable[tuple[Lane, Value]]) -> Code:
        return lanes.assemble({port: value for own in assignments for port, value in dict(own).items()}, self.count)

    def centred(self, position: Sequence[Lane]) -> list[Lane]:
        """With each population's largest logarithm at 0, or its shares summing to 1."""
        result: list[Lane] = []
        for block in self.shape.blocks:
            own = position[block.start : block.stop]
            if self.shape.in_logarithms:
                result += [w - top for top in [greatest(own)] for w in own]
            else:
                result += [abs(x) * part for part in [1 / total(own)] for x in own]
        return [*result, *position[self.size :]]


ports_of = lru_cache(maxsize=32)(Ports)


def scale(at: Ports, accuracy: Accuracy, k: int) -> Lane:
    """What errors are measured against. A logarithm far below the largest may be less exact."""
    return 1 - at.position[k] / 8 if at.shape.in_logarithms else at.position[k] + accuracy.floor


def _settings(at: Ports, accuracy: Accuracy) -> dict[Lane, Value]:
    return {at.tie: accuracy.tie, at.creeping: 8 * (accuracy.tolerance + accuracy.tie)} if at.margins else {}


def _along(at: Ports, vector: Sequence[Lane]) -> Lane:
    return total([a * b for a, b in zip(at.normal, vector, strict=False)])


@lru_cache(maxsize=32)
def stages(at: Ports, accuracy: Accuracy, is_watched: bool) -> list[Code]:
    """The code before each of the six evaluations of the field. It leaves the point in `trial`."""
    step = least([at.h, at.longest]) if at.margins else at.h
    if is_watched:
        distance = (at.level - _along(at, at.position)) / _along(at, at.rates)
        step = if_less(at.side, 0, if_less(0, distance, least([step, distance * (1 - AHEAD)]), step), step)
    pieces: list[Code] = []
    for row in TABLEAU[:6]:
        length = at.step if pieces else step
        trial = [w + length * combined(own, row) for w, *own in zip(at.position, *at.stages, strict=True)]
        push = at.sign * (length / at.h) * accuracy.push
        for k in range(at.size if accuracy.push and row is TABLEAU[5] else 0):
            size = scale(at, accuracy, k) if at.shape.in_logarithms else trial[k]
            trial[k] += push * size * sin((k + 1.0) ** 2)  # a direction that no tie of a game shares
        first = {} if pieces else {at.step: step, **_settings(at, accuracy)}
        pieces.append(at.code(first, zip(at.trial, trial, strict=True)))
    return pieces


def _taken(at: Ports) -> dict[Lane, Value]:
    """What a path keeps of the field at the trial's end."""
    new = [*at.centred(at.trial), *at.stages[6], *at.new_margins, *at.new_slopes]
    return dict(zip([*at.position, *at.rates, *at.margins, *at.slopes], new, strict=True))


@lru_cache(maxsize=32)
def beginning(at: Ports, accuracy: Accuracy) -> tuple[Code, Code]:
    """The code before and after the field, for a path that has just been given its mode. It takes no step."""
    before = at.code(_settings(at, accuracy), zip(at.trial, at.position, strict=True))
    speed = greatest([TINY, *(abs(rate) for rate in at.stages[6])])
    stop = if_less(0, abs(at.verdict), at.verdict, PAUSED)
    h = if_less(0, at.h, at.h, FIRST_STEP / speed)
    return before, at.code(_taken(at), {at.stop: stop, at.longest: at.further, at.h: h})


def _bends(at: Ports, accuracy: Accuracy) -> Iterator[Lane]:
    """How far each rate strays within the step from a straight line between its ends, over what is allowed.

    The estimate of the error can vanish by chance, even for a step that leaps over a pair of rest points.
    """
    for k, own in enumerate(zip(*at.stages, strict=True)):
        strays = [abs(combined([own[0], own[6], own[j]], [1 - c, c, -1])) for j, c in ((2, 0.3), (3, 0.8))]
        allowed = BEND * abs(combined(own, TABLEAU[5])) + LEAST_BEND * scale(at, accuracy, k) / at.step
        yield sqrt(greatest(strays) / allowed)


@lru_cache(maxsize=32)
def ending(at: Ports, accuracy: Accuracy, is_watched: bool) -> Code:
    """Accepts or rejects the step, chooses the next, and says whether the path stops."""
    per_tolerance = at.step / accuracy.tolerance
    errors = [
        combined(own, TABLEAU[6]) * per_tolerance / scale(at, accuracy, k)
        for k, own in enumerate(zip(*at.stages, strict=True))
    ]
    square = total([error * error for error in errors])
    if at.shape.is_nonlinear:
        finer = greatest([lanes.lane(1), at.sharpness * (accuracy.tolerance / OF_A_PEAK)])
        excess = greatest([at.excess, *_bends(at, accuracy)])  # which counts as an error of the step's own order
        square = square * (finer * finer) + (fourth := (second := excess * excess) * second) * fourth
    square = if_less(square, inf, square, 1e9)
    proposed = at.step * least([lanes.lane(20), greatest([0.2, 0.9 / sqrt(sqrt(sqrt(square + 1e-18)))])])
    h = if_less(square, 1, if_less(at.step, at.h, greatest([at.h, proposed]), proposed), proposed)
    rejection = if_less(at.share, 1, 2, square) if at.margins else square
    kept = _taken(at) | {at.time: at.time + at.step}
    if at.margins:
        kept |= {at.crept: at.crept + at.is_creeping, at.longest: at.further}

    # A rate is wrong in proportion to its terms, not to the game's payoffs. So a slow phase that rests on tiny weights
    # or gaps is followed to its end, and one that rests on a cancellation is not. A weight far below the largest may
    # drift further, until it comes back.
    position = [lanes.lane(kept[port]) for port in at.position]
    drift = [
        old + ROUNDING * (at.step * noise - w / 256) for old, noise, w in zip(at.drift, at.noise, position, strict=True)
    ]
    worst = greatest(own + w * (accuracy.drift / 8) for own, w in zip(drift, position, strict=True))
    kept |= zip(at.drift, drift, strict=True)
    # Once rounding begins to tell, payoffs are measured from the commonest action, which loses the fewest digits.
    stop = if_less(accuracy.drift / 1000, worst, if_less(at.anchor, -2, SWITCHED, 0), 0)
    if not at.shape.in_logarithms:  # on a scale below this, the errors that `floor` allows would steer the path
        reach = greatest(abs(rate) for rate in at.stages[6]) * kept[at.time]
        stop = if_less(reach, 5 * accuracy.tie, DRIFTED, stop)
    if is_watched:
        side = _along(at, position) + AHEAD * h * _along(at, at.stages[6]) - at.level
        stop = if_less(at.side, 0, if_less(side, 0, stop, CROSSED), stop)
        records = zip([*at.highest, *at.peak], 2 * at.shares, strict=True)
        kept |= {at.side: side} | {port: greatest([port, x]) for port, x in records}
    stop = if_less(worst, accuracy.drift, if_less(0, abs(at.verdict), at.verdict, stop), DRIFTED)
    stop = if_less(rejection, 1, stop, 0)

    new = {port: if_less(rejection, 1, value, port) for port, value in kept.items()}
    if at.margins:
        new[at.longest] = if_less(square, 1, if_less(at.share, 1, at.step * at.share, at.further), at.longest)
    is_due = if_less(at.steps + 1, at.until, stop, if_less(0, abs(stop), stop, PAUSED))
    return at.code(new, {at.h: h, at.steps: at.steps + 1, at.stop: is_due})
