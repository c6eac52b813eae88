"""Masses and waits at one ε, as balls that are narrow enough for the answer's digits and for a witness."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial
from typing import NamedTuple

from flint import arb

from verify.base.errors import LimitError, brief
from verify.base.pace import Count
from verify.checker.at_epsilon import passages
from verify.exact.balls import precision
from verify.exact.rationals import divide
from verify.kernel.rules.agents import AgentRule
from verify.kernel.rules.epsilon import Epsilon
from verify.kernel.rules.process import Process
from verify.kernel.rules.trial_and_error import TrialAndError
from verify.kernel.stationary.classes import Answer
from verify.kernel.stationary.distribution import ChainAt, Passage, Shares, Vector, checked_epsilon
from verify.kernel.theory.forest import Forest
from verify.kernel.theory.ranking import Ranking
from verify.search.stationary.mass import Absorbed

MAX_SHOWN_PLACES = 100_000_000
DIGITS = 14
# An answer's bounds stand off from their ball by 2^-MARGIN of it, which is the room that the checker's ball has.
MARGIN = 64
MAX_ABSORPTION = 2_000_000  # closed classes times states
_WIDE, _MAX_HUBS = 1_000, 600
# In trial and error on an interdependent game a seventh of the states or more stay entangled, which is here too many.
_MAX_REDUCED = 30_000
_MAX_STIFFNESS = 24  # the digits of the longest wait
_BEYOND_REDUCTION = (
    f"Larger chains are answered if they have at most {_MAX_HUBS} classes, play soon reaches one, and eps is so large"
    f" that no wait exceeds about 10^{_MAX_STIFFNESS} periods"
)


Vectors = dict[str, Vector]  # by their names in a witness


class Passages(NamedTuple):
    """Which are asked for, besides the waits for the stable set."""

    target: str | Sequence[str] | None = None
    with_absorption: bool = False


class Witness(NamedTuple):
    vectors: dict[str, dict[int, str]]
    number: dict[Hashable, int]  # of each state
    bits: int  # of each entry


def in_binary(ball: arb) -> str:
    """Its midpoint, to the current precision."""
    return "{}*2^{}".format(*(+ball).mid().man_exp())


@dataclass
class _Unspelled:
    vectors: Vectors
    number: dict[Hashable, int]
    bits: int

    def __call__(self) -> Witness:
        with precision(self.bits):
            spelled = {name: {k: in_binary(x) for k, x in own.items()} for name, own in self.vectors.items()}
        return Witness(spelled, self.number, self.bits)

    def __reduce__(self) -> tuple[object, ...]:
        return partial, (Witness, *self())  # flint's balls cannot be pickled


@dataclass
class Enclosed:
    chain: ChainAt
    vectors: Vectors
    passages: list[Passage]
    bits: int  # the precision of the work
    witness: Callable[[], Witness]  # which keeps none of the chain's steps

    @cached_property
    def shares(self) -> Shares:
        with precision(self.bits):
            return self.chain.shares(self.vectors["masses"])


def _passed(passage: Passage, absorbed: Absorbed | None = None) -> Vectors:
    if absorbed is None or len(absorbed.kept) + len(passage.inside) != absorbed.count:
        absorbed = Absorbed(passage.chain.rows, passage.chain.rows.keys() - passage.inside)
    vectors: Vectors = {f"{passage.prefix}visits": absorbed.visits()}
    for name, gains in passage.gains.items():
        sums = absorbed.sums(gains)
        vectors[name] = {state: sums[state] for state in passage.gaining(name)}
    return vectors


def _reduced(chain: ChainAt, waiting: Passage | None) -> Vectors:
    """The masses, and the waits for the stable set, which one reduction serves where that has no other states."""
    absorbed = Absorbed(chain.rows, {states[0] for states in chain.closed})
    found = absorbed.masses()
    masses = {state: found[state] for states in chain.closed for state in states}
    return {"masses": masses, **(_passed(waiting, absorbed) if waiting else {})}


def _iterated(chain: ChainAt, asked: Sequence[Passage], with_visits: bool, good_bits: int) -> Vectors:
    """As many of the vectors as floats serve for."""
    import numpy as np

    from verify.search.stationary.iteration import Iterated, Stalled  # which needs scipy
    from verify.search.stationary.listing import steps_of

    vectors: Vectors = {}
    with suppress(Stalled), np.errstate(all="ignore"):
        count = Count("Solving for masses and waits", 2 + len(asked))
        count.reach(0)
        system = Iterated(steps_of(chain), [own[0] for own in chain.members])
        count.reach(1)
        vectors["masses"] = system.masses(chain.closed, good_bits)
        for done, passage in enumerate(asked, 2):
            count.reach(done)
            if (name := f"{passage.prefix}waits") in passage.gains:
                visits = system.visits(passage.inside, good_bits) if with_visits else {}
                vectors |= {f"{passage.prefix}visits": visits, name: system.times(passage.inside, good_bits)}
    return vectors


def _completed(chain: ChainAt, asked: Sequence[Passage], vectors: Vectors) -> Vectors:
    """By state reduction. Absorption is given unasked, so beyond that it is null, and no refusal."""
    vectors = vectors or _reduced(chain, asked[0] if asked else None)
    for passage in asked:
        if f"{passage.prefix}visits" not in vectors:
            with suppress(*([] if f"{passage.prefix}waits" in passage.gains else [LimitError])):
                vectors |= _passed(passage)
    return vectors


def _width(chain: ChainAt) -> int:
    """The most states that lie equally many steps from a stable one. State reduction fills in on about so many."""
    level = {states[0] for states in chain.closed}
    seen, widest = set(level), 0
    while level := set().union(*map(chain.rows.__getitem__, level)) - seen:
        seen |= level
        widest = max(widest, len(level))
    return widest


def _slowest(ranking: Ranking) -> float:
    """The order in 1/ε of the longest wait for the first stable class of a closed class."""
    forest, depth = Forest(ranking.parent), ranking.depth
    goals = ((k, ranking.stable[own.closed][0]) for k, own in enumerate(ranking.classes) if own.closed is not None)
    return float(divide(max(depth[k] - depth[forest.meet(k, goal)] for k, goal in goals), ranking.denominator))


def _may_suit_floats(ranking: Ranking, count: int, epsilon: Epsilon) -> bool:
    """Whether the classes are few among so many states, and the waits between them not too long."""
    is_few = count >= _WIDE and len(ranking.classes) <= min(_MAX_HUBS, count // 10)
    return is_few and _slowest(ranking) * places_of(epsilon) <= _MAX_STIFFNESS


def _suits_floats(chain: ChainAt, epsilon: Epsilon) -> bool:
    # With ε near 1, play is slow to reach a class, and sweeps are many.
    width = min(1, 4 * places_of(epsilon))
    return _may_suit_floats(chain.ranking, len(chain.rows), epsilon) and _width(chain) * width >= _WIDE


def refuse_early(process: Process, ranking: Ranking, count: int, text: str) -> None:
    """Before any probability is worked out, where state reduction would only find that out at length."""
    if isinstance(process, TrialAndError) and count > _MAX_REDUCED and not process.hypotheses().isolated:
        with precision(128):
            if not _may_suit_floats(ranking, count, Epsilon(text)):
                raise LimitError(
                    f"at eps = {brief(text)}, the chain has {count:,} states, and the limit is {_MAX_REDUCED:,}."
                    f" {_BEYOND_REDUCTION}"
                )


def places_of(epsilon: Epsilon) -> float:
    """k, if this is 10^-k."""
    return float(-epsilon.ball().log() / arb(10).log())


def _counted(total: int, states: list[Hashable]) -> Iterator[Hashable]:
    count = Count("Listing the probabilities of each state", total)
    for done, state in enumerate(states):
        if 0 < done < total and not done % 1_000:
            count.reach(done)
        yield state


def _chain_at(process: Process, ranking: Ranking, epsilon: Epsilon, count: int) -> ChainAt:
    kind = ChainAt
    if count >= _WIDE and process.form == AgentRule.form:
        from verify.search.stationary.listing import AgentsAt  # which needs numpy

        kind = AgentsAt
    return kind(process, ranking, epsilon, partial(_counted, count))


def enclose(
    process: Process,
    ranking: Ranking,
    text: str,
    wanted: Passages | None = None,
    margin: int = MARGIN,
    in_full: bool = False,
    count: int = 0,
) -> Enclosed:
    """From its witness, the checker's bounds come out within 2^-margin. `count` is of states, if that is known.

    In floats a witness costs as much again as the answer, so there it is found later, unless `in_full`.
    """
    epsilon, bits, for_answer = checked_epsilon(process, text), 2 * margin, margin - 4
    while True:
        with precision(bits):
            chain, asked = _chain_at(process, ranking, epsilon, count), []
            if wanted:
                fits = len(chain.closed) * len(chain.rows) <= MAX_ABSORPTION
                asked = list(passages(chain, wanted.target, wanted.with_absorption and fits))
            # The checker's bound is at worst a few hundred times the states, the steps and the entries' error.
            for_witness = margin + 9 + (len(chain.rows) * sum(map(len, chain.rows.values()))).bit_length()
            iterated: Vectors = {}
            if _suits_floats(chain, epsilon):
                iterated = _iterated(chain, asked, in_full, for_witness if in_full else for_answer)
            try:
                vectors = _completed(chain, asked, iterated)
            except LimitError as error:
                raise LimitError(f"at eps = {brief(text)}, {error}. {_BEYOND_REDUCTION}") from None
            # The midpoints of state reduction are far better than its balls show, and serve for the witness too.
            least = for_answer - 4 if iterated and not in_full else margin + 4
            if all(ball.rel_accuracy_bits() >= least for own in vectors.values() for ball in own.values()):
                break
        bits *= 2
    witness: Callable[[], Witness] = _Unspelled(vectors, chain.number, for_witness)
    if iterated and not in_full:
        witness = partial(_found_in_full, process, ranking, text, wanted, margin, len(chain.rows))
    return Enclosed(chain, vectors, [own for own in asked if f"{own.prefix}visits" in vectors], bits, witness)


def _found_in_full(
    process: Process, ranking: Ranking, text: str, wanted: Passages | None, margin: int, count: int
) -> Witness:
    return enclose(process, ranking, text, wanted, margin, in_full=True, count=count).witness()


def _whole(point: arb) -> int:
    return int(point.fmpz())


def _bound(ball: arb, side: int, is_share: bool, most_places: int) -> str:
    if ball == 0:
        return "0"
    if is_share and (ball == 1 or (side > 0 and not ball * (1 + arb(10) ** -DIGITS) < 1)):
        return "1"
    shift = _whole((ball.log() / arb(10).log()).mid().floor()) - DIGITS + 1
    if abs(shift) > most_places:
        raise LimitError(f"a mass or a wait has more than the limit of {most_places:,} places")
    scaled = ball * (1 + side * arb(2) ** -MARGIN) / arb(10) ** shift
    whole = _whole(scaled.upper().ceil() if side > 0 else scaled.lower().floor())
    while whole % 10 == 0 and shift < 0:
        whole, shift = whole // 10, shift + 1
    return str(Decimal(f"{whole}e{shift}")).lower()


def bounds(ball: arb, is_share: bool, most_places: int = MAX_SHOWN_PLACES) -> Answer:
    """Decimals that hold the ball between them. A share is at most 1."""
    with precision(256):
        return {"low": _bound(ball, -1, is_share, most_places), "high": _bound(ball, 1, is_share, most_places)}
