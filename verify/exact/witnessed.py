"""A number of a witness that has to be rational."""

from fractions import Fraction

from verify.base.errors import InputError, brief
from verify.exact.rationals import match_fraction


def read_fraction(text: object) -> Fraction:
    """The inverse of `spell`."""
    value = match_fraction(text) if isinstance(text, str) else None
    if value is None:
        raise InputError(f'expected a fraction in quotes, such as "3/4", but found {brief(repr(text))}')
    return value
