"""Refusing questions that have no answer, or whose answer turns on a rounded decimal."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice, product
from math import inf, sqrt
from random import Random
from typing import TYPE_CHECKING

from flint import arb, fmpq

from verify.base.errors import InputError, brief
from verify.exact.balls import precision
from verify.exact.expressions import NotReal, parse
from verify.exact.linear import Vector
from verify.exact.quantities import Exact, ball
from verify.exact.relations import differences
from verify.games.noise import TURNS_ON_ROUNDING
from verify.kernel.dynamics.claims import PathClaim, SharesClaim
from verify.kernel.dynamics.limits import LimitJson, flat
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.program import BALLS, Program
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.soundness import is_always_sound, is_defined
from verify.kernel.dynamics.velocities import Field
from verify.search.basins.budget import GaveUp
from verify.search.basins.states import the_state, with_absent

if TYPE_CHECKING:
    from verify.kernel.dynamics.rest_points import RestClaim

    Claim = PathClaim | SharesClaim | RestClaim

TRIED_RATES, MOST_SPANS = 20_000, 400
HAIR = 2.0**-20  # of a step
MATERIAL = Fraction(1, 1000)  # rounding a payoff at six digits moves no limit or share so far, unless it breaks a tie


def _states(question: Question) -> Iterator[Vector]:
    """The start, the centre, the vertices and points beside them, and then ever finer points, often on a face."""
    model, source = question.model, Random(0)
    yield from filter(None, [question.start, model.centre])
    for off, vertex in product(
        [fmpq(0), fmpq(1, 10**3), fmpq(1, 10**9)], map(model.vertex, islice(model.vertices(), 16))
    ):
        yield [(1 - off) * own + off * even for own, even in zip(vertex, model.centre, strict=True)]
    for scale in range(2, 300):
        weights = [
            [max(0, source.randint(-scale // 2, scale)) ** (1 + scale % 3) for _ in block] for block in model.blocks
        ]
        if all(map(any, weights)):
            yield [fmpq(weight, sum(own)) for own in weights for weight in own]


class Rates:
    """Called with shares, it refuses a protocol that certainly has a negative rate there."""

    def __init__(self, question: Question) -> None:
        self.question, blocks = question, question.model.blocks
        self.pairs = [(i, j) for block in blocks for i, j in product(block, block) if i != j]
        self.rates = Field(question.law, question.model).rates.bound(BALLS)

    def __call__(self, shares: Sequence[arb | Exact]) -> None:
        names = list(chain(*self.question.actions))
        balls = [own if isinstance(own, arb) else ball(own) for own in shares]
        for (i, j), rate in zip(self.pairs, self.rates(balls), strict=True):
            if rate < 0:
                raise InputError(
                    f"rate: it is negative, about {float(rate):.4g}, from action {brief(names[i])} to action"
                    f" {brief(names[j])} at {the_state(self.question.model, shares)}."
                    " Max(..., 0) would stop it at 0."
                )


def _gap(model: Model, program: Program, before: Sequence[arb], after: Sequence[arb]) -> list[arb] | None:
    """A state between two others at which the program has no value. It may have none at a face that they approach."""
    spans = [(arb(HAIR), arb(1 - HAIR))]
    for _ in range(MOST_SPANS):
        if not spans:
            break
        low, high = spans.pop()
        box = [a + (b - a) * low.union(high) for a, b in zip(before, after, strict=True)]
        if high - low < HAIR / 1000:
            if not all(own.is_finite() for own in program(box, BALLS)):
                return box
        elif not is_defined(model, program, box):
            spans += [((low + high) / 2, high), (low, (low + high) / 2)]
    return None


def stop_at_gap(population: Population, before: Sequence[arb], after: Sequence[arb]) -> None:
    """A step that is not enclosed can pass over a pole unawares, above all one that cancels from the velocity."""
    if is_always_sound(field := population.field):
        return
    for name, program in (("payoff", field.model.payoffs), ("rate", field.rates)):
        if not program.is_total and (box := _gap(field.model, program, before, after)):
            state = the_state(population.whole, with_absent(population, box, arb(0)))
            raise GaveUp(f"the path meets {state}, at which a {name} has no value")


def _refuse_undefined_symbols(question: Question) -> None:
    from verify.exact.evaluation import all_hold, evaluate
    from verify.exact.regions.cases import Case, explore
    from verify.exact.regions.region import Region
    from verify.exact.relations import symbols_related

    allowed = differences(question.assume)

    def job(case: Case) -> None:
        for row, column in product(range(2), repeat=2) if all_hold(allowed, {}) else ():
            try:
                evaluate(parse(question.game["matrix"][row][column]), {})
            except NotReal as error:
                example = case.region.example()
                where = [f"{name} = {value}" for name, value in example.items()] if example else case.region.conditions
                raise InputError(
                    f"player 1's payoff at {row + 1},{column + 1}: {error}. That is so where"
                    f" {brief(', '.join(map(str, where)), 200)}; rule it out with --assume, or use --set."
                ) from None

    list(explore(Region(sorted(question.symbols.union(*map(symbols_related, question.assume)))), job))


def refuse_senseless(question: Question) -> None:
    """A payoff that need have no value, or a rate that is negative at one of many states."""
    if question.symbols:
        if any(sign in text for text in chain(*question.game["matrix"]) for sign in ("/", "^", "**", "(")):
            _refuse_undefined_symbols(question)
        return
    with precision(128):
        state, field = question.start or question.model.centre, Field(question.law, question.model)
        for key in sorted({"fitness", "rate"} & {*question.game, *question.spelled}):
            program = field.rates if key == "rate" else question.model.payoffs
            if not all(own.is_finite() for own in program(list(map(ball, state)), BALLS)):
                raise InputError(f"{key}: a formula has no real value at {the_state(question.model, state)}")
        if not question.law.keeps_simplex:
            rates = Rates(question)
            for tried in islice(_states(question), 2 + TRIED_RATES // (1 + len(rates.pairs))):
                rates(tried)


def _is_apart(first: LimitJson, second: LimitJson) -> bool:
    pairs = zip(flat(first["near"] or []), flat(second["near"] or []), strict=False)
    is_moved = any(abs(Fraction(a["low"]) - Fraction(b["low"])) > MATERIAL for a, b in pairs)
    return is_moved or (first["kind"], first["support"]) != (second["kind"], second["support"])


def _exceeds(first: SharesClaim, second: SharesClaim) -> bool:
    """Whether one has more starts in some basin than the other leaves room for."""
    unseen = Fraction(second["undecided"]) + MATERIAL + (Fraction(20, second["samples"]) if second["samples"] else 0)
    for basin in first["basins"]:
        room = [Fraction(own["high"]) + MATERIAL for own in second["basins"] if not _is_apart(basin, own)]
        if Fraction(basin["low"]) > (sum(room) or unseen - Fraction(second["no_limit"])) or (
            basin["share"] and not room and not Fraction(second["undecided"])
        ):
            return True
    return False


def refuse_change(given: "Claim", meant: "Claim") -> None:
    """`meant` is the answer with fractions for the decimals that round them."""
    if "basins" in given and "basins" in meant:
        # A tie can leave starts with no one limit. The margin is six standard errors of the two samples.
        before, after = (float(Fraction(own["undecided"])) for own in (given, meant))
        spread = max(own * (1 - own) for own in (before, after)) * sum(
            1 / (own["samples"] or inf) for own in (given, meant)
        )
        is_tied = after > before + 1 / 50 + 6 * sqrt(spread)
        is_changed = is_tied or _exceeds(given, meant) or _exceeds(meant, given)
    elif "rest_points" in given and "rest_points" in meant:
        mine, theirs = (
            sorted(str([row["support"], row["stability"]]) for row in own["rest_points"]) for own in (given, meant)
        )
        is_changed = mine != theirs
    elif meant["status"] == "undecided":  # not even numerically, so the proof rests on leaving a tie or a separatrix
        is_changed = given["status"] == "proved"
    else:
        is_changed = (
            "start" in given and "start" in meant and given["status"] != "undecided" and _is_apart(given, meant)
        )
    if is_changed:
        raise InputError(TURNS_ON_ROUNDING)
