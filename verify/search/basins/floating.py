"""Floats as the numbers of a program. They only suggest, and decide nothing."""

import math

from verify.exact.quantities import to_float
from verify.kernel.dynamics.scalars import Numbers

TINY = 1e-300  # keeps a divisor, or a logarithm's argument, from 0
FLOATS = Numbers[float](
    to_float,
    lambda u: math.exp(min(u, 700.0)),
    math.log,
    lambda u, exponent: math.pow(u, to_float(exponent)),
    lambda u: max(u, 0.0),
    lambda u: float(u > 0),
)
