"""Reading the witness of `--epsilon` and `--mass`, and adding to a claim the keys that follow from it."""

import re
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple

from flint import arb, fmpz

from verify.base.errors import Rejected, require
from verify.checker.masses import enclose_masses, enclose_sums
from verify.exact.balls import precision
from verify.kernel.certificate import fields, listed, numbers, typed
from verify.kernel.rules.epsilon import read_proportion
from verify.kernel.rules.process import Process
from verify.kernel.stationary.classes import Answer, rows_of
from verify.kernel.stationary.distribution import ChainAt, Passage, Vector, checked_epsilon
from verify.kernel.theory.problem import Problem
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


def bounds(ball: arb, is_share: bool) -> Answer:
    return {"low": _End(ball, -1, is_share), "high": _End(ball, 1, is_share)}


def positive(entry: object, name: str) -> arb:
    if type(entry) is not str or not (found := _BINARY.fullmatch(entry)):
        raise Rejected(f'each entry of the witness\'s {name} must be such as "5*2^-3"')
    return arb((fmpz(found[1]), fmpz(found[2])))


def passages(chain: ChainAt, target: str | Sequence[str] | None, with_absorption: bool) -> Iterator[Passage]:
    """Those that an answer reports. No other is loaded."""
    yield Passage(chain, chain.rows.keys() - chain.goal)
    if target:
        from verify.kernel.stationary.target import Target

        yield Target(chain, target)
    if with_absorption:
        from verify.kernel.stationary.absorption import Absorption

        yield Absorption(chain)


class Reader(NamedTuple):
    """`ranking` has been checked. A vector has an entry for each of the `size` states that `state` numbers."""

    process: Process
    ranking: Ranking
    state: Callable[[int], Hashable]
    size: int

    @contextmanager
    def chain_at(self, epsilon: str, bits: object) -> Iterator[ChainAt]:
        with precision(*numbers([bits], "the witness's bits", 64, MAX_BITS + 1)):
            yield ChainAt(self.process, self.ranking, checked_epsilon(self.process, epsilon))

    def vector(self, own: ChainAt, given: Answer, name: str, states: Collection[int]) -> Vector:
        """One that is positive on these states, and null on the others."""
        entries = enumerate(listed(given[name], f"the witness's {name}", self.size))
        result = {own.number[self.state(k)]: positive(entry, name) for k, entry in entries if entry is not None}
        require(result.keys() == set(states), f"the witness's {name} are given for the wrong states")
        return result

    def masses(self, own: ChainAt, given: Answer) -> Vector:
        return enclose_masses(own.rows, own.closed, self.vector(own, given, "masses", list(chain(*own.closed))))

    def add_at(self, expected: Answer, stated: Answer, given: Answer, problem: Problem) -> Mapping[Hashable, Answer]:
        """The keys of `--epsilon`. It gives each state's mass, if the claim has those."""
        with self.chain_at(str(problem.epsilon), given.get("bits")) as own:
            asked = list(passages(own, problem.target, bool(rows_of(stated)[0].get("absorption"))))
            for row in rows_of(expected) if "absorption" in rows_of(stated)[0] else ():
                row["absorption"] = None  # as it stays where it is beyond the solver
            names = [name for passage in asked for name in (f"{passage.prefix}visits", *passage.gains)]
            fields(given, "the witness of eps", "bits", "masses", *names)
            vectors = {"masses": self.masses(own, given)}
            own.add_to(expected, str(problem.epsilon), vectors["masses"], bounds, "actions" in stated)
            for passage in asked:
                enclosed = enclose_sums(own.rows, self.vector(own, given, f"{passage.prefix}visits", passage.inside))
                for name, gains in passage.gains.items():
                    vectors[name] = enclosed(gains, self.vector(own, given, name, passage.gaining(name)))
                passage.add_to(expected, vectors, bounds)
            each = own.by_state(vectors["masses"]) if "state_masses" in stated else {}
            return {own.states[k]: bounds(mass, True) for k, mass in each.items()}

    def sufficient(self, stated: object, witness: object, mass: str) -> Answer:
        """The key of `--mass`."""
        from verify.kernel.stationary.enough import sufficiency

        _, given, *_ = fields(stated, "claim.sufficient", "mass", "epsilon", "reached", "stable_mass")
        found = read_proportion(typed(given, str, "claim.sufficient.epsilon"))
        bits, masses = fields(witness, "the witness of the mass", "bits", "masses")
        with self.chain_at(found, bits) as own:
            return sufficiency(own.shares(self.masses(own, {"masses": masses})), mass, found, bounds)
