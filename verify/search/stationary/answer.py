"""Answering `--limit`, `--epsilon` and `--mass`, with the witness that docs/theory/mass-proofs.md specifies."""

from collections.abc import Callable, Hashable, Sequence
from copy import deepcopy
from functools import partial
from typing import cast

from verify.base.progress import Progress
from verify.exact.balls import precision
from verify.exact.rationals import spell
from verify.kernel.rules.epsilon import read_proportion
from verify.kernel.rules.process import Process
from verify.kernel.stationary.classes import Answer, need_coefficients, rows_of
from verify.kernel.stationary.enough import sufficiency
from verify.kernel.stationary.leading import LeadingChain
from verify.kernel.stationary.states import state_rows
from verify.kernel.theory.problem import Problem
from verify.kernel.theory.ranking import Ranking
from verify.search.stationary.enclosures import Enclosed, Passages, Witness, bounds, enclose, refuse_early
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


def _vectors(witness: Callable[[], Witness], state: State, count: int) -> Answer:
    vectors, number, bits = witness()
    order = [number[state(k)] for k in range(count)]
    spelled = {name: list(map(own.get, order)) for name, own in vectors.items()}
    return {"bits": bits + _SPARE_BITS, **spelled}


class Stationary:
    """It keeps what the witness needs, which is spelled only when asked for."""

    def __init__(self, process: Process, ranking: Ranking) -> None:
        self.process, self.ranking = process, ranking
        self._parts: dict[str, Callable[[State, int], object]] = {}

    def _limits(self, by_state: bool = False) -> tuple[LeadingChain, list[Tie]]:
        chain = LeadingChain(self.process, self.ranking, by_state)
        ties = [solve_tie(chain, closed) for closed in chain.ties]
        self._parts["limit"] = partial(_ties, [([*tie.orders], _terms(tie, self.ranking.denominator)) for tie in ties])
        return chain, ties

    def _keep(self, part: str, found: Enclosed) -> None:
        self._parts[part] = partial(_vectors, found.witness)

    def _add_at(self, answer: Answer, epsilon: str, wanted: Passages, by_state: bool) -> dict[Hashable, Answer]:
        count = cast(int, answer["states"])
        self._keep("epsilon", found := enclose(self.process, self.ranking, epsilon, wanted, count=count))
        with precision(found.bits):
            found.chain.add_to(answer, epsilon, found.vectors["masses"], bounds)
            for row in rows_of(answer) if wanted.with_absorption else ():
                row["absorption"] = None  # as it stays where it is beyond the limits
            for passage in found.passages:
                passage.add_to(answer, found.vectors, bounds)
            each = found.chain.by_state(found.vectors["masses"]) if by_state else {}
        return {found.chain.states[k]: bounds(mass, True) for k, mass in each.items()}

    def add_to(self, answer: Answer, problem: Problem, limit: bool, by_state: bool, progress: Progress) -> None:
        progress("Finding the stationary distribution")
        limits, each, count = {}, {}, cast(int, answer["states"])
        if problem.epsilon:
            refuse_early(self.process, self.ranking, count, problem.epsilon)
        if limit:
            chain, ties = self._limits(by_state)
            chain.add_to(answer, masses := [tie.coefficients for tie in ties])
            limits = chain.by_state(masses) if by_state else {}
        if problem.epsilon:
            each = self._add_at(
                answer, problem.epsilon, Passages(problem.target, len(self.ranking.stable) > 1), by_state
            )
        if by_state:
            answer["state_masses"] = state_rows(self.process, limits, each)
        if problem.mass:
            need_coefficients(self.process, "masses")
            epsilon, found = sufficient_epsilon(self.process, self.ranking, problem.mass, progress, count)
            self._keep("mass", found)
            with precision(found.bits):
                answer["sufficient"] = sufficiency(found.shares, problem.mass, epsilon, bounds)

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
            self._keep("epsilon", enclose(self.process, self.ranking, epsilon, Passages(), in_full=True))
        if mass:
            self._keep("mass", compare(self.process, self.ranking, read_proportion(sufficient), mass)[0])
        return self.witness(state, count)
