"""What the tests of masses and limits share."""

from fractions import Fraction

from flint import arb, fmpq

import verify


def chain(*transitions, **more):
    return {"transitions": [row.split(" ", 2) for row in transitions], **more}


# Two wells, {a, b} and {c, d}, with slower steps between them. The limits are 2/17, 3/17, 8/17 and 4/17.
WELLS = chain("a b eps/2", "b a eps/3", "b c eps^3/3", "c b eps^3/8", "c d eps/4", "d c eps/2")


def solved(source, **options):
    """The process, and the ranking of its classes."""
    work = verify.stable(source, method="chain", **options)._found.solved
    return work.rule, work.ranking


def ball(value):
    return arb(fmpq(*Fraction(value).as_integer_ratio()))


def holds(bounds, value):
    return bounds.low <= value <= bounds.high and (bounds.high - bounds.low) * 10**12 <= value


def reason(certificate):
    verdict = verify.check(certificate)
    assert not verdict.valid
    return verdict.reason
