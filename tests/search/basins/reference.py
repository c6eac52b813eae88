"""Golman's equations in mpmath, in plain shares and with fixed steps. Nothing here comes from the product.

Small steps chatter across a tie of best responses, and so slide along it.
"""

from fractions import Fraction

from mpmath import MPContext

mp = MPContext()
mp.dps = 30


def _number(value):
    return mp.mpf(Fraction(value).numerator) / Fraction(value).denominator


def _field(matrix, dynamic, state):
    """The state is the shares x, and then the parts y of them that imitate the best. p and rho are 1/2."""
    x, y = state[: len(matrix)], state[len(matrix) :]
    pi = [mp.fdot(row, x) for row in matrix]
    mean = mp.fdot(x, pi) / sum(x)
    if dynamic == "replicator":
        return [share * (payoff - mean) for share, payoff in zip(x, pi, strict=True)]
    best, low = pi.index(max(pi)), min(pi)
    spread = pi[best] - low
    if dynamic == "two-subpopulations":
        dy = [(i == best) * x[i] / 2 - y[i] * x[best] for i in range(len(x))]
        dz = [(x[i] * (pi[i] - low) / 2 - (x[i] - y[i]) * (mean - low)) / spread for i in range(len(x))]
        return [a + b for a, b in zip(dy, dz, strict=True)] + dy
    p, unit = 0 if dynamic == "imitate-best" else 0.5, spread if dynamic == "combination" else 1
    return [x[i] * (p * (pi[i] - mean) / unit + (1 - p) * ((i == best) - x[best])) for i in range(len(x))]


def end_of(matrix, dynamic, weights, limits, time=40, h=1 / 8):
    """The number of the limit that the path comes within 1/50 of in that time, or -1."""
    matrix, state = [list(map(_number, row)) for row in matrix], [mp.mpf(weight) / sum(weights) for weight in weights]
    if dynamic == "two-subpopulations":
        state += [share / 2 for share in state]
    for _ in range(round(time / h)):
        for number, limit in enumerate(limits):
            if all(abs(float(share) - goal) < 1 / 50 for share, goal in zip(state, limit, strict=False)):
                return number
        middle = [a + h / 2 * b for a, b in zip(state, _field(matrix, dynamic, state), strict=True)]
        state = [a + h * b for a, b in zip(state, _field(matrix, dynamic, middle), strict=True)]
    return -1
