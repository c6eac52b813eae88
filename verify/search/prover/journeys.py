"""The search for a path that breaks a claim after a while. Floats suggest a start, and a tube confirms it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from verify.base.errors import InputError
from verify.exact.rationals import spell
from verify.kernel.logic.refutations import point_of, written
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import Open, Term
from verify.kernel.logic.values import Point
from verify.search.prover.budget import Budget
from verify.search.prover.points import Space, as_float, length, seems_true

STARTS, FLOAT_STEPS, MAX_EFFORT = 8, 100, 64  # the first two for each unit of effort
HORIZON, SHORTEST, WIDEST = 1e6, Fraction(1, 2**60), 1e-3
FIRST_DIGITS, MAX_DIGITS = 8, 56
GLANCE = 24  # a tube's steps before a proof is tried, since floats raise false alarms where a true claim is tight
State = dict[Term, float]


class Journey(NamedTuple):
    values: dict[str, str]
    witness: dict[str, object]


def _drift(statement: Statement, point: Point, steps: int) -> Iterator[State]:
    """States on a path, roughly, by the midpoint rule."""
    fixed = {name: as_float(value, {}) for name, value in point.items()}
    regimes = statement.system.regimes

    def speeds(state: State) -> State:
        known = fixed | state
        regime = next((own for own in regimes if all(seems_true(lead, known) for lead in own.conditions)), regimes[0])
        return {x: as_float(rate, known) for x, rate in (regime.velocity | statement.clocks).items()}

    state, step = {x: as_float(x0, dict(fixed)) for x, x0 in statement.start.items()}, 0.01
    for _ in range(steps):
        first = speeds(state)
        try:
            middle = speeds({x: value + step / 2 * first[x] for x, value in state.items()})
            error = max(step * abs(middle[x] - first[x]) / (abs(value) + 1e-3) for x, value in state.items())
        except (ArithmeticError, ValueError):
            error = math.inf
        if error < 0.02:
            state = {x: value + step * middle[x] for x, value in state.items()}
            yield fixed | state
        step *= min(2, max(0.2, math.sqrt(0.01 / (error + 1e-12))))


def _seeming_failure(statement: Statement, point: Point, steps: int) -> float | None:
    """The time of the first of two steps in a row at which the claim seems to fail, or of the last under `during`."""
    since = None
    with suppress(ArithmeticError, ValueError):
        for state in _drift(statement, point, steps):
            time, fails = state[statement.time], not all(seems_true(goal, state) for goal in statement.goals)
            is_over = time > HORIZON or not all(seems_true(formula, state) for formula in statement.during)
            if is_over or (fails and since):
                return (since or time) if fails else None
            since = time if fails else None
    return None


def _enclosed(
    budget: Budget, statement: Statement, point: Point, until: float, digits: int, tries: int
) -> Journey | float:
    """With steps that err in so many digits. If that fails, the time for which the tube stayed thin."""
    from verify.kernel.logic.tubes import MAX_ORDER, MAX_STEPS, Tube, arithmetic

    steps, orders, step = list[str](), list[int](), Fraction(2) ** math.floor(math.log2(until / 16))
    order = min(digits, MAX_ORDER)
    allowed = {order: 10.0**-digits, 1: 10.0 ** -min(digits, 14)}
    with arithmetic():
        tube = Tube(statement, point)
        for _ in range(min(MAX_STEPS, tries)):
            budget.check()
            for own, error in allowed.items():
                with suppress(Open):
                    moved = tube.after(step, own)
                    if all(part < error for part in moved.errors):
                        break
            else:
                if (step := step / 2) < SHORTEST:
                    break
                continue
            tube.move(moved)
            steps.append(spell(step))
            orders.append(own)
            if tube.breaks_the_claim():
                values = written(statement, point) | {statement.time.label: spell(tube.time)}
                return Journey(values, {"steps": steps, "orders": orders})
            if tube.time > 2 * until + 1:
                return 0
            if (width := max(float((high - low) / (abs(low) + 1)) for low, high in tube.position.values())) > WIDEST:
                break
            allowed[1] = max(allowed[1], width / 2)  # or a switch would take many steps to cross
            if own == 1 or all(part < error / 2**order for part in moved.errors):
                step *= 2
    return float(tube.time)


def _confirmed(budget: Budget, statement: Statement, point: Point, until: float, is_thorough: bool) -> Journey | None:
    """A tube widens at a steady rate, so one that bursts tells how many digits are needed."""
    digits, before = FIRST_DIGITS, 0.0
    with suppress(Open, InputError):
        while digits <= MAX_DIGITS and point_of(statement, written(statement, point)):
            reached = _enclosed(budget, statement, point, until, digits, 40 * digits if is_thorough else GLANCE)
            if isinstance(reached, Journey):
                return reached
            if reached <= 1.1 * before or not is_thorough:
                break
            digits, before = int(6 + (digits - 3) * max(1.5, 1.1 * until / reached)), reached
    return None


def failing_path(budget: Budget, statement: Statement, is_thorough: bool) -> Journey | None:
    effort = budget.effort
    if statement.kind not in ("along", "invariant") or statement.claim.for_large or effort > MAX_EFFORT:
        return None
    if statement.functions:
        return None
    integers = [term.label for term in statement.integers if term.head == "symbol"]
    space = Space([*statement.hypotheses, *statement.at_start(statement.during)], statement.symbols, integers)
    drawn = {tuple(point.values()): point for point in islice(space.samples(1000 * effort), STARTS * effort)}
    found = []
    for point in sorted(drawn.values(), key=length):
        budget.check()
        if time := _seeming_failure(statement, point, FLOAT_STEPS * min(effort, 4)):
            found.append((time, point))
    found.sort(key=lambda pair: math.floor(2 * math.log2(pair[0])))
    journeys = (_confirmed(budget, statement, point, time, is_thorough) for time, point in found[: min(effort, 4)])
    return next(filter(None, journeys), None)
