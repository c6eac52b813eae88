"""Answering `--limit`, `--epsilon` and `--mass`, and writing their witness as docs/mass-proofs.md specifies it."""

from collections.abc import Callable, Hashable, Sequence
from copy import deepcopy
from functools import partial

from verify.base.progress import Progress
from verify.exact.balls import precision
from verify.exact.rationals import spell
from verify.kernel.rules.epsilon import read_proportion
from verify.kernel.rules.process import Process
from verify.kernel.stationary.distribution import Answer
from verify.kernel.stationary.leading import LeadingChain
from verify.kernel.theory.ranking import Ranking
from verify.search.stationary.enclosures import Enclosed, Vectors, Witness, bounds, enclose
from verify.search.stationary.limit import Tie, solve_tie
from verify.search.stationary.sufficient import compare, sufficient_epsilon

_SPARE_BITS = 24  # of the checker's arithmetic, beyond the witness's

State = Callable[[int], Hashable]


def _ties(ties: Sequence[tuple[list[Hashable], Answer]], state: State, count: int) -> list[Answer]:
    position = {state(k): k for k in range(count if ties else 0)}
    return [{"states": [position[own] for own in states], **deepcopy(terms)} for states, terms in ties]


def _terms(tie: Tie, denominator: int) -> Answer:
    orders = [spell(order, denominator) for order in tie.orders.values()]
    return {"orders": orders, "coefficients": list(map(str, tie.coefficients.values()))}


def _vectors(witness: Callable[[], Witness], names: Sequence[str], state: State, count: int) -> Answer:
    vectors, number, bits = witness()
    order = [number[state(k)] for k in range(count)]
    spelled = {name: list(map(own.get, order)) for name, own in zip(names, vectors, strict=False)}
    return {"bits": bits + _SPARE_BITS, **spelled}


class Stationary:
    """It keeps what the witness needs, which is spelled only when asked for."""

    def __init__(self, process: Process, ranking: Ranking) -> None:
        self.process, self.ranking = process, ranking
        self._parts: dict[str, Callable[[State, int], object]] = {}

    def _limits(self) -> tuple[LeadingChain, list[Tie]]:
        chain = LeadingChain(self.process, self.ranking)
        ties = [solve_tie(chain, closed) for closed in chain.ties]
        self._parts["limit"] = partial(_ties, [([*tie.orders], _terms(tie, self.ranking.denominator)) for tie in ties])
        return chain, ties

    def _keep(self, part: str, found: Enclosed) -> None:
        self._parts[part] = partial(_vectors, found.witness, Vectors._fields if part == "epsilon" else ["masses"])

    def add_to(self, answer: Answer, limit: bool, epsilon: str | None, mass: str | None, progress: Progress) -> None:
        progress("Finding the stationary distribution")
        if limit:
            chain, ties = self._limits()
            chain.add_to(answer, [tie.coefficients for tie in ties])
        if epsilon:
            self._keep("epsilon", found := enclose(self.process, self.ranking, epsilon, with_waits=True))
            with precision(found.bits):
                found.chain.add_to(answer, epsilon, found.vectors.masses, found.vectors.waits, bounds)
        if mass:
            epsilon, found = sufficient_epsilon(self.process, self.ranking, mass, progress)
            self._keep("mass", found)
            with precision(found.bits):
                answer["sufficient"] = found.shares.sufficient(mass, epsilon, bounds)

    def witness(self, state: State, count: int) -> Answer:
        """For what was added. `state` gives each of the `count` states by its position in the chain's witness."""
        return {name: part(state, count) for name, part in self._parts.items()}

    def witness_for(
        self, state: State, count: int, limit: bool, epsilon: str | None, mass: str | None, sufficient: object
    ) -> Answer:
        """For a claim that came without one, and that tests `mass` at the ε `sufficient`."""
        if limit:
            self._limits()
        if epsilon:
            self._keep("epsilon", enclose(self.process, self.ranking, epsilon, with_waits=True, in_full=True))
        if mass:
            self._keep("mass", compare(self.process, self.ranking, read_proportion(sufficient), mass)[0])
        return self.witness(state, count)
