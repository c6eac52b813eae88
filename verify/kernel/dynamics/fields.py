"""The vector fields of Golman's dynamics, written once for floats, mpmath, balls and power series.

The functions use only arithmetic on flat sequences, so numba compiles them as they stand. A state is a weight X_i for
each action, in proportion to its share x_i. Two subpopulations add s_i = y_i / x_i, the part of action i's players who
imitate the best. Paths are followed in the logarithms of all these, so that a tiny one keeps its digits. The exception
is s_i while i is a best response: it can leap up from almost 0, and is then followed as it is, or *plain*.

Best response (1) has no field of its own here: inside the simplex it follows the paths of imitate-the-best (2).
"""

from typing import Generic, NamedTuple

from verify.kernel.dynamics.catalogue import COMBINATION, TWO_SUBPOPULATIONS
from verify.kernel.dynamics.scalars import N, Row, S


class System(NamedTuple, Generic[S]):
    """A dynamic on a game in which `size` of the `rows` actions are present, and those come first.

    gaps[(a * rows + b) * size + k] is row a less row b at column k, taken before any rounding.
    """

    form: int
    weight: S
    rest: S  # 1 - weight
    size: int
    rows: int
    gaps: Row[S] | dict[int, S]


class Work(NamedTuple, Generic[S]):
    """`plain` marks the plain s_i. The rest is room for `velocity`, which leaves a slide's `mix` there."""

    plain: Row[bool]
    lag: Row[S]
    pure: Row[S]
    table: Row[S]
    mix: Row[S]


def dimension(system: System[S]) -> int:
    """The length of a state."""
    return system.size * (2 if system.form == TWO_SUBPOPULATIONS else 1)


def lead(system: System[S], a: int, b: int, weights: Row[S]) -> S:
    """π_a - π_b, times the total weight."""
    start = (a * system.rows + b) * system.size
    total = system.gaps[start] * weights[0]
    for k in range(1, system.size):
        total = total + system.gaps[start + k] * weights[k]
    return total


def rates(system: System[S], state: Row[S], mass: S, spread: S, best: int, work: Work[S], out: Row[S], at: int) -> None:
    """While `best` is the best response: how fast each coordinate changes, into out[at:].

    `mass` is the total weight. `work.lag[i]` is π_max - π_i and `spread` is π_max - π_min, both times `mass`.
    """
    size, lag = system.size, work.lag
    if system.form != TWO_SUBPOPULATIONS:
        # A term common to all actions, such as the mean payoff, leaves the shares as they are.
        unit = -system.weight / (spread if system.form == COMBINATION else mass)
        for i in range(size):
            out[at + i] = lag[i] * unit
        if best < size:
            out[at + best] = out[at + best] + system.rest
        return
    # With q_i = (π_i - π_min) / (π_max - π_min), (8) is z_i' = ρ x_i q_i - z_i Σ x_j q_j.
    per_mass, per_spread = 1 / mass, 1 / spread
    lagging = state[0] * lag[0]
    for i in range(1, size):
        lagging = lagging + state[i] * lag[i]
    mean_q = 1 - lagging * per_mass * per_spread
    copied = state[best] * per_mass if best < size else 0 * per_mass
    for i in range(size):
        recruited = system.rest if i == best else 0 * system.rest
        growth = system.weight * (1 - lag[i] * per_spread) + recruited - mean_q + state[size + i] * (mean_q - copied)
        out[at + i] = growth
        out[at + size + i] = recruited - state[size + i] * (copied + growth) if work.plain[i] else -(copied + growth)


def pull(system: System[S], a: int, b: int, weights: Row[S], growth: Row[S], at: int) -> S:
    """How fast `lead(a, b)` changes under the growth rates in growth[at:]."""
    start = (a * system.rows + b) * system.size
    total = system.gaps[start] * (weights[0] * growth[at])
    for k in range(1, system.size):
        total = total + system.gaps[start + k] * (weights[k] * growth[at + k])
    return total


def balance(table: Row[S], count: int, mix: Row[S]) -> None:
    """The mix of `count` columns, summing to 1, that gives each row of the square table but the first a zero."""
    for j in range(1, count):
        for m in range(1, count):
            table[j * count + m] = table[j * count + m] - table[j * count]
    for j in range(1, count):
        if table[j * count + j] == 0:  # type: ignore[comparison-overlap]
            mix[0] = table[j * count + j] - 1  # no mix can be told, so none must look possible
            return
        for other in range(1, count):
            if other != j:
                factor = table[other * count + j] / table[j * count + j]
                for m in range(count):
                    table[other * count + m] = table[other * count + m] - factor * table[j * count + m]
    for j in range(1, count):
        mix[j] = -(table[j * count] / table[j * count + j])
        mix[0] = (1 - mix[j]) if j == 1 else mix[0] - mix[j]


def velocity(
    system: System[N], state: Row[N], best: Row[int], count: int, worst: int, work: Work[N], out: Row[N]
) -> None:
    """The field while best[:count] tie as best responses: the mix of their fields that keeps the tie (Filippov).

    `worst` is the worst response, or -1 to find it by comparing.
    """
    mass = state[0]
    for k in range(1, system.size):
        mass = mass + state[k]
    for i in range(system.rows):
        work.lag[i] = lead(system, best[0], i, state)
    spread = work.lag[max(worst, 0)]
    for i in range(system.rows if worst < 0 else 0):
        spread = max(spread, work.lag[i])
    if count == 1:
        rates(system, state, mass, spread, best[0], work, out, 0)
        return
    for m in range(count):
        rates(system, state, mass, spread, best[m], work, work.pure, m * len(out))
        for j in range(1, count):
            work.table[j * count + m] = pull(system, best[j], best[0], state, work.pure, m * len(out))
    balance(work.table, count, work.mix)
    for i in range(len(out)):
        out[i] = work.pure[i]
        for m in range(1, count):
            out[i] = out[i] + work.mix[m] * (work.pure[m * len(out) + i] - work.pure[i])
