"""Masses and waits at one ε, as balls that are narrow enough for the answer's digits and for a witness."""

from decimal import Decimal
from typing import NamedTuple

from flint import arb

from verify.base.errors import LimitError
from verify.exact.balls import precision
from verify.kernel.rules.process import Process
from verify.kernel.stationary.distribution import Answer, ChainAt, Shares, Vector, checked_epsilon
from verify.kernel.theory.ranking import Ranking
from verify.search.stationary.mass import Absorbed

MAX_SHOWN_PLACES = 100_000_000
DIGITS = 14
# An answer's bounds stand off from their ball by 2^-MARGIN of it, which is the room that the checker's ball has.
MARGIN = 64


class Vectors(NamedTuple):
    """As the checker takes them. The last two are empty unless waits were asked for."""

    masses: Vector
    visits: Vector
    waits: Vector


class Enclosed(NamedTuple):
    chain: ChainAt
    vectors: Vectors
    shares: Shares
    good_bits: int  # of every entry
    bits: int  # the precision of the work


def _reduced(chain: ChainAt, with_waits: bool) -> Vectors:
    absorbed = Absorbed(chain.rows, roots := {states[0] for states in chain.closed})
    found = absorbed.masses()
    masses = {state: found[state] for states in chain.closed for state in states}
    if not with_waits:
        return Vectors(masses, {}, {})
    if chain.goal != roots:
        absorbed = Absorbed(chain.rows, chain.goal)
    return Vectors(masses, absorbed.visits(), absorbed.times())


def enclose(process: Process, ranking: Ranking, text: str, with_waits: bool = False, margin: int = MARGIN) -> Enclosed:
    """With vectors from which the checker's bounds come out within 2^-margin."""
    epsilon, bits = checked_epsilon(process, text), 2 * margin
    while True:
        with precision(bits):
            chain = ChainAt(process, ranking, epsilon)
            vectors = _reduced(chain, with_waits)
            # The checker's bound is at worst a few hundred times the states, the steps and the entries' error.
            wanted = margin + 9 + (len(chain.rows) * sum(map(len, chain.rows.values()))).bit_length()
            if all(ball.rel_accuracy_bits() >= wanted for vector in vectors for ball in vector.values()):
                return Enclosed(chain, vectors, chain.shares(vectors.masses), wanted, bits)
        bits *= 2


def _bound(ball: arb, side: int, is_share: bool) -> str:
    if ball == 0:
        return "0"
    if is_share and (ball == 1 or (side > 0 and not ball * (1 + arb(10) ** -DIGITS) < 1)):
        return "1"
    shift = int((ball.log() / arb(10).log()).mid().floor().unique_fmpz()) - DIGITS + 1
    if abs(shift) > MAX_SHOWN_PLACES:
        raise LimitError(f"a mass or a wait has more than the limit of {MAX_SHOWN_PLACES:,} places")
    scaled = ball * (1 + side * arb(2) ** -MARGIN) / arb(10) ** shift
    whole = int((scaled.upper().ceil() if side > 0 else scaled.lower().floor()).unique_fmpz())
    while whole % 10 == 0 and shift < 0:
        whole, shift = whole // 10, shift + 1
    return str(Decimal(f"{whole}e{shift}")).lower()


def bounds(ball: arb, is_share: bool) -> Answer:
    """Decimals that hold the ball between them. A share is at most 1."""
    with precision(256):
        return {"low": _bound(ball, -1, is_share), "high": _bound(ball, 1, is_share)}
