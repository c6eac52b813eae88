"""Polynomials in time, as lists of coefficients in any kind of number."""

from collections.abc import Sequence
from itertools import accumulate, repeat
from math import comb
from operator import add, mul

from verify.kernel.dynamics.scalars import N


def integrals(h: N, count: int) -> list[N]:
    """The integrals of 1, t, t², ... from 0 to h."""
    return [power / k for k, power in enumerate(accumulate(repeat(h, count), mul), 1)]


def scaled(coefficients: Sequence[N], h: N) -> list[N]:
    """The same polynomial in units of h."""
    return list(map(mul, coefficients, accumulate(repeat(h), mul, initial=1)))


def bernstein(coefficients: Sequence[N]) -> list[N]:
    """The Bernstein coefficients on [0, 1]. The polynomial is a weighted mean of them."""
    row, result = [term / comb(len(coefficients) - 1, k) for k, term in enumerate(coefficients)], []
    while row:
        result.append(row[0])
        row = list(map(add, row, row[1:]))
    return result
