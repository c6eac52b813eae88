"""Reading the witness of `--limit`, `--epsilon` and `--mass`, and adding to a claim the keys that follow from it."""

import re
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple

from flint import arb, fmpz

from verify.base.errors import Rejected, require
from verify.checker.masses import enclose_masses, enclose_waits
from verify.exact.balls import precision
from verify.kernel.certificate import fields, listed, numbers, typed
from verify.kernel.rules.epsilon import read_proportion
from verify.kernel.rules.process import Process
from verify.kernel.stationary.distribution import Answer, ChainAt, Vector, checked_epsilon
from verify.kernel.theory.ranking import Ranking

MAX_BITS = 1 << 16
_DECIMAL = re.compile(r"[0-9]+(\.[0-9]+)?(e[-+]?[0-9]{1,18})?")
_BINARY = re.compile(r"([1-9][0-9]*)\*2\^(0|-?[1-9][0-9]*)")


class _End:
    """Stands for any decimal on one side of the ball that is good to 12 digits."""

    def __init__(self, ball: arb, side: int, is_share: bool) -> None:
        self.ball, self.side, self.is_share = ball, side, is_share

    def admits(self, stated: object) -> bool:
        if type(stated) is not str or not _DECIMAL.fullmatch(stated):
            return False
        with precision(256):
            beyond = (arb(stated) - self.ball) * self.side
            is_certain = beyond >= 0 or (self.is_share and self.side > 0 and stated == "1")
            return is_certain and beyond * 2 * 10**12 <= self.ball

    def __repr__(self) -> str:
        return f"a bound on {self.ball.str(16)}"


def _bounds(ball: arb, is_share: bool) -> Answer:
    return {"low": _End(ball, -1, is_share), "high": _End(ball, 1, is_share)}


class _Reader(NamedTuple):
    """A vector has an entry for each of the `size` states that `state` numbers."""

    process: Process
    ranking: Ranking
    state: Callable[[int], Hashable]
    size: int

    @contextmanager
    def chain_at(self, epsilon: str, bits: object) -> Iterator[ChainAt]:
        with precision(*numbers([bits], "the witness's bits", 64, MAX_BITS + 1)):
            yield ChainAt(self.process, self.ranking, checked_epsilon(self.process, epsilon))

    def vector(self, own: ChainAt, entries: object, name: str, states: Collection[int]) -> Vector:
        """One that is positive on these states, and null on the others."""
        result = {}
        for position, entry in enumerate(listed(entries, f"the witness's {name}", self.size)):
            if entry is not None:
                if type(entry) is not str or not (found := _BINARY.fullmatch(entry)):
                    raise Rejected(f'the witness\'s {name} must be null or such as "5*2^-3"')
                result[own.number[self.state(position)]] = arb((fmpz(found[1]), fmpz(found[2])))
        require(result.keys() == set(states), f"the witness's {name} are given for the wrong states")
        return result

    def masses(self, own: ChainAt, entries: object) -> Vector:
        return enclose_masses(own, self.vector(own, entries, "masses", list(chain(*own.closed))))


def add_stationary(
    expected: Answer,
    stated: Answer,
    witness: object,
    process: Process,
    ranking: Ranking,
    state: Callable[[int], Hashable],
    count: int,
    limit: bool,
    epsilon: str | None,
    mass: str | None,
) -> None:
    """`ranking` has been checked. An enclosure is added as two objects that each `admit` any end that is right."""
    asked = [name for name, option in (("limit", limit), ("epsilon", epsilon), ("mass", mass)) if option]
    parts = dict(zip(asked, fields(witness, "witness.stationary", *asked), strict=True))
    reader = _Reader(process, ranking, state, count)
    if limit:
        from verify.checker.limits import add_limits

        add_limits(expected, parts["limit"], process, ranking, state, count)
    if epsilon:
        bits, masses, visits, waits = fields(
            parts["epsilon"], "the witness of eps", "bits", "masses", "visits", "waits"
        )
        with reader.chain_at(epsilon, bits) as own:
            rest = own.rows.keys() - own.goal
            times = enclose_waits(
                own, reader.vector(own, visits, "visits", rest), reader.vector(own, waits, "waits", rest)
            )
            own.add_to(expected, epsilon, reader.masses(own, masses), times, _bounds)
    if mass:
        _, given, *_ = fields(stated.get("sufficient"), "claim.sufficient", "mass", "epsilon", "reached", "stable_mass")
        found = read_proportion(typed(given, str, "claim.sufficient.epsilon"))
        bits, masses = fields(parts["mass"], "the witness of the mass", "bits", "masses")
        with reader.chain_at(found, bits) as own:
            expected["sufficient"] = own.shares(reader.masses(own, masses)).sufficient(mass, found, _bounds)
