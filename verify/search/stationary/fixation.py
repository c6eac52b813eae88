"""The limits of `moran`, from quicker forms of the chances of fixation than the checker's."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import accumulate, repeat
from math import isqrt
from operator import mul
from typing import cast

from flint import arb, arb_poly

from verify.base.errors import LimitError
from verify.base.progress import Progress
from verify.checker.at_epsilon import MAX_BITS
from verify.checker.fixation import give_ranges
from verify.checker.masses import enclose_masses
from verify.exact.balls import precision
from verify.exact.rationals import Rational
from verify.kernel.rules.invasions import Invasions
from verify.kernel.rules.moran import Moran, ball_of
from verify.kernel.rules.process import Process
from verify.kernel.stationary.classes import Answer
from verify.kernel.stationary.distribution import Vector
from verify.search.stationary.elimination import Rows
from verify.search.stationary.enclosures import bounds, in_binary
from verify.search.stationary.mass import Absorbed

MAX_PLACES = 10**17
_IN_BALLS = 150  # up to so many classes, balls are done before numba would have loaded
_RATE_BITS, _MASS_BITS = 104, 56

Both = tuple[arb, arb]  # the chances of fixation from the first of two classes to the second, and back


def _between_roles(chain: Invasions) -> Iterator[Both]:
    """With e = exp(-s·u), the geometric sum from a to b is (e_a^N - e_b^N) / (e_a - e_b) / e_a^(N - 1)."""
    tables, denominator = chain.rule.game.scaled
    strength, neutral = -ball_of(chain.rule.selection) / denominator, 1 / arb(chain.size)
    once, rest = ([[(strength * k * ball_of(u)).exp() for u in own] for own in tables] for k in (1, chain.size - 1))
    whole, is_neutral = [list(map(mul, *own)) for own in zip(once, rest, strict=True)], chain.rule.selection == 0
    for i, a, b in chain.pairs():
        if is_neutral or tables[i][a] == tables[i][b]:
            yield neutral, neutral
        else:
            common = (once[i][a] - once[i][b]) / (whole[i][a] - whole[i][b])
            yield common * rest[i][a], common * rest[i][b]


def _gaussian(first: arb, ratio: arb, count: int) -> list[arb]:
    """first^k · ratio^(k(k - 1)/2), for so many k from 0."""
    return list(accumulate(accumulate(repeat(ratio, count - 2), mul, initial=first), mul, initial=arb(1)))[:count]


def _in_a_matrix(chain: Invasions) -> Iterator[Both]:
    """The lead is linear in the number of mutants, so the N terms are about √N values of one polynomial."""
    size, (width,), (table,) = chain.size, chain.shape, chain.rule.meeting.tables
    strength, run = -ball_of(chain.rule.selection) / chain.rule.meeting.unit, isqrt(size)

    @cache
    def both(lead: Rational, slope: Rational) -> Both:
        def term(k: int) -> arb:
            return (strength * ball_of(k * lead + k * (k - 1) // 2 * slope)).exp()

        ratio, far = ((strength * ball_of(k * slope)).exp() for k in (1, run))
        factors, total, point = _gaussian(term(1), ratio, run), arb(0), arb(1)
        block = arb_poly(factors)
        for start in _gaussian(term(run), far**run, size // run):
            total, point = total + start * block(point), point * far
        if rest := size % run:
            total += term(size - rest) * arb_poly(factors[:rest])(point)
        return 1 / total, term(size - 1) / total

    for _, a, b in chain.pairs():
        aa, ab, ba, bb = (table[row * width + column] for row in (a, b) for column in (a, b))
        yield both((size - 1) * ba - (size - 2) * aa - ab, aa - ab - ba + bb)


def _rates(chain: Invasions) -> Rows[arb] | None:
    """None if this precision is too low."""
    found = _between_roles(chain) if len(chain.shape) > 1 else _in_a_matrix(chain)
    if chain.is_group:
        found = ((chain.fixation(0, a, b), chain.fixation(0, b, a)) for _, a, b in chain.pairs())
    rows: Rows[arb] = {k: {} for k in range(len(chain.classes))}
    for (_, a, b), (forth, back) in zip(chain.pairs(), found, strict=True):
        if forth.rel_accuracy_bits() < _RATE_BITS or back.rel_accuracy_bits() < _RATE_BITS:
            return None
        rows[a][b], rows[b][a] = forth, back
    return rows


def _masses(rows: Rows[arb]) -> tuple[Vector, Vector]:
    """Midpoints for a witness, and balls."""
    if len(rows) > _IN_BALLS:
        from verify.search.stationary.wide import nearly_stationary  # which needs numba

        if near := nearly_stationary(rows):
            return near, enclose_masses(rows, [near], near)
    masses = Absorbed(rows, [0]).masses()
    return masses, masses


def add_ranges(answer: Answer, rule: Process, progress: Progress) -> Answer:
    """Gives each class its `limit_range`, and returns the witness of that."""
    chain, bits = Invasions(cast(Moran, rule)), 192
    progress(f"Finding the chances of fixation between {len(chain.classes):,} classes")
    while 2 * bits <= MAX_BITS:
        with precision(bits):
            if rows := _rates(chain):
                near, masses = _masses(rows)
                if min(map(arb.rel_accuracy_bits, masses.values())) >= _MASS_BITS:
                    room = 1 + arb(0, 8) / 2**_MASS_BITS  # for the checker's ball
                    balls = {k: mass * room for k, mass in masses.items()}
                    give_ranges(answer, chain, balls, partial(bounds, most_places=MAX_PLACES))
                    break
        bits *= 2
    else:
        raise LimitError(f"the chances of fixation take more than the limit of {MAX_BITS // 2:,} bits")
    with precision(120):
        return {"bits": bits + 64, "masses": [in_binary(near[k]) for k in range(len(near))]}
