"""The shares of basins, summed and rounded outwards for an answer."""

from collections.abc import Sequence
from decimal import Decimal
from typing import cast

from flint import arb, fmpq

from verify.exact.balls import FLOAT_BITS, precision, rational
from verify.exact.linear import total
from verify.exact.quantities import Exact, ball, floor, is_formula
from verify.kernel.dynamics.claims import BasinRow, SharesClaim, head
from verify.kernel.dynamics.limits import POINT, SET, Limit, LimitJson, limit_json
from verify.kernel.dynamics.question import Question

DIGITS = 13
# Where a subdivision is unfinished, each piece counts as a whole number of these.
GRAIN = 10**18
Outcome = tuple[Limit, Exact]  # a limit, or the way in which there is none, and a share of the starts


def rounded(value: Exact, digits: int, up: bool = False) -> str:
    """A decimal of so many significant digits that is at most the positive `value`, or with `up` at least it."""
    with precision(FLOAT_BITS):
        exponent = floor(rational((near := ball(value)).log() / arb(10).log()))
        ends = {rounded(rational(end), digits, up) for end in (near.lower(), near.upper()) if is_formula(value)}
    if len(ends) == 1:  # which spares a long formula more enclosures
        return ends.pop()
    exponent += (value >= fmpq(10) ** (exponent + 1)) - (value < fmpq(10) ** exponent)
    places = digits - 1 - exponent
    whole = -floor(-value * fmpq(10) ** places) if up else floor(value * fmpq(10) ** places)
    while whole % 10 == 0 and places > 0:
        whole, places = whole // 10, places - 1
    return str(Decimal(f"{whole}e{-places}")).lower()


def grouped(question: Question, outcomes: Sequence[Outcome]) -> list[tuple[Limit, list[Exact]]]:
    """Every strict equilibrium and every limit among the outcomes, each with its outcomes' shares, by support."""
    strict = [] if question.symbols else question.strict_vertices
    groups: list[tuple[Limit, list[Exact]]] = [(Limit.at(question.model.vertex(own)), []) for own in strict]
    for limit, share in outcomes:
        if limit.kind in (POINT, SET):
            if (shares := next((own for known, own in groups if known == limit), None)) is None:
                groups.append((limit, shares := []))
            shares.append(share)
    return sorted(groups, key=lambda group: (len(group[0].support or ()), group[0].support))


def decimal(value: Exact, up: bool = False) -> str:
    return "0" if value == 0 else rounded(value, DIGITS, up)


def _bound(question: Question, share: Exact, up: bool = False) -> str:
    return str(share) if question.symbols or not is_formula(share) else decimal(share, up)


def _row(limit: LimitJson, share: str | None, low: str, high: str) -> BasinRow:
    return cast(BasinRow, {**limit, "share": share, "low": low, "high": high})


def shares_claim(question: Question, outcomes: Sequence[Outcome], complete: bool) -> SharesClaim:
    """With `complete`, the outcomes cover the simplex, but for a set without volume."""

    def summed(shares: Sequence[Exact]) -> Exact:
        return total(shares) if complete else fmpq(sum(floor(share * GRAIN) for share in shares), GRAIN)

    basins = [(limit_json(question.model, own), summed(shares)) for own, shares in grouped(question, outcomes)]
    cycling = summed([share for limit, share in outcomes if limit.kind not in (POINT, SET)])
    if complete:
        rows = [
            _row(limit, str(share), _bound(question, share), _bound(question, share, True)) for limit, share in basins
        ]
        undecided, no_limit = _bound(question, cycling, True), _bound(question, cycling)
    else:
        rest = 1 - total([share for _, share in basins])
        rows = [_row(limit, None, decimal(low), decimal(low + rest - cycling, True)) for limit, low in basins]
        undecided, no_limit = decimal(rest, True), decimal(cycling)
    return SharesClaim(
        **head(question),  # type: ignore[typeddict-item]
        basins=rows,
        undecided=undecided,
        no_limit=no_limit,
        confidence="1",
        samples=0,
        status="proved",
    )
