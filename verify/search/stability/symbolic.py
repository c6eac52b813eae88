"""An answer in regions. Each case is solved at one point, and the checker's comparisons mark out its extent."""

import json
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import accumulate, islice
from random import Random
from typing import TYPE_CHECKING, NamedTuple, cast

from verify.base.errors import InputError, LimitError, Rejected, Stop, brief
from verify.base.pace import Count
from verify.base.progress import Progress, listening
from verify.checker.regions import all_values, confirm_in_numbers
from verify.checker.stability import confirm
from verify.exact import smt
from verify.exact.balls import Undecided
from verify.exact.evaluation import Point, all_hold
from verify.exact.formulas import Formula, judged_by
from verify.exact.rationals import spell
from verify.exact.regions.cases import Case, Node, explore
from verify.exact.regions.region import Region
from verify.exact.relations import differences, is_algebraic
from verify.kernel.rules.process import OWN
from verify.kernel.theory.answer import Answer
from verify.kernel.theory.outcomes import outcomes_of
from verify.kernel.theory.problem import Problem
from verify.search.stability.merging import Cases, members
from verify.search.stability.sample import sampled
from verify.search.stability.settled import settled

if TYPE_CHECKING:
    from verify.kernel.rules.own import Expanded

# The answer and its witness, for whatever values the symbols are judged to have.
Solve = Callable[[Problem], tuple[dict[str, object], dict[str, object]]]

# The states of all cases together.
MAX_STATES = 3_000_000
MAX_NONLINEAR_SECONDS = 120  # of processor time, z3's included
# The same where each step adds up several players' nonlinear costs, which makes countless cases.
MAX_JOINT_SECONDS = 10
MAX_ORDERS = 2_500
MAX_ESTIMATED_CASES = 20_000  # The estimate may be out by a factor of 2, for which `MAX_CASES` leaves room.
_CASES_BEFORE_ESTIMATE, _STATES_BEFORE_ESTIMATE, _PROBES = 20, 40_000, 10
_NARROW = "; narrow the symbols with --assume, or --set some"


class _Late(Stop):
    """Time is up. This is no LimitError, on which a method would turn to another."""


class Regions(NamedTuple):
    answer: dict[str, object]
    witness: dict[str, object]
    cases: list[Region]


def _spelled(point: Point | None) -> dict[str, str] | None:
    return None if point is None else {name: spell(value) for name, value in point.items()}


def _refusal(error: InputError, region: Region) -> InputError:
    reason = str(error).rstrip(".")
    if isinstance(error, Undecided | LimitError):
        return error
    example = _spelled(region.example())
    if not example and not all(
        is_algebraic(tree) for tree, _ in differences(map(str, region.conditions), any_length=True)
    ):
        where = brief(" and ".join(map(str, region.conditions)), 200)
        return Undecided(
            f"it is undecided whether {where} can hold. If it can, {reason}. Rule it out with --assume, or use --set."
        )
    values = [f"{name} = {value}" for name, value in example.items()] if example else map(str, region.conditions)
    return InputError(
        f"{reason}. That is so where {brief(', '.join(values), 200)}; rule it out with --assume, or use --set."
    )


def _cases_within(regions: list[Region], job: Callable[[Case], object]) -> Iterator[float]:
    """Parts of an estimate of their number. A few regions of each kind are solved, and stand for the others.

    A kind is a number of conditions, with or without a tie. What a region splits off has more conditions than it.
    """
    source, kinds = Random(0), defaultdict(list)

    def add(region: Region, weight: float) -> None:
        kinds[len(region.conditions), region.thinness() > 0].append((region, weight))

    for region in regions:
        add(region, 1)
    while kinds:
        alike, weights = zip(*(chosen := kinds.pop(min(kinds))), strict=True)
        if len(chosen) > _PROBES:
            chosen = [(own, sum(weights) / _PROBES) for own in source.choices(alike, weights, k=_PROBES)]
        for region, weight in chosen:
            for case, _ in islice(explore(region, job), 1):
                for left in case.waiting:
                    add(left.region, weight)
                yield weight * len(case.waiting)


class _Tally:
    """Shows how many cases are done and, once the work has proved long, about how many are left."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._done, self._total, self._before = progress, 0, 0, 0
        self._count: Count | None = None

    def add(self) -> None:
        self._done += 1
        if self._count and self._done < self._total:
            self._count.reach(self._done - self._before)
        else:
            self._progress(f"Splitting the symbols' values: {self._done:,} cases so far")

    def estimate(self, waiting: list[Region], job: Callable[[Case], object], states: int) -> None:
        """Only the first call counts. It refuses what would end at a limit only after minutes."""
        if self._count or self._done < _CASES_BEFORE_ESTIMATE:
            return
        most = min(MAX_ESTIMATED_CASES, 2 * MAX_STATES * self._done // states)
        for total in accumulate(_cases_within(waiting, job), initial=self._done + len(waiting)):
            self._progress(f"Estimating the number of cases: {total:,.0f} so far")
            if total > most:
                raise LimitError(
                    f"by an estimate from a sample, the symbols give more than {most:,} cases, which is the limit for"
                    f" chains of this size{_NARROW}"
                )
        self._total, self._before = round(total), self._done
        self._count = Count("Solving the remaining cases, by an estimate", self._total - self._done, self._progress)


def _solved_cases(
    problem: Problem, method: str, solve_one: Solve, tree: Node, progress: Progress
) -> list[tuple[Region, Node, Answer]]:
    allowed, began = differences(problem.assume), smt.processor_time()
    is_joint = problem.parameters.get("cost", "w") != "w" and problem.parameters.get("revision") != "sequential"
    seconds = MAX_JOINT_SECONDS if is_joint else MAX_NONLINEAR_SECONDS
    found: list[tuple[Region, Node, Answer]] = []
    own, has_compared = problem, False

    def time_left() -> float:
        if (left := seconds - (smt.processor_time() - began)) <= 0:
            raise _Late
        return left

    def in_time(case: Case, formula: Formula) -> bool:
        """One case alone may have more comparisons than there is time for."""
        nonlocal has_compared
        if case.used_z3:
            time_left()
        has_compared = True
        return case.at_least_zero(formula)

    @contextmanager
    def limited() -> Iterator[None]:
        """Round a whole job, since wording a refusal asks z3 too."""
        limit = smt.TIME_LEFT.set(time_left)
        try:
            yield
        except _Late:
            others = ", or use cost=w or revision=sequential" if is_joint else ""
            raise LimitError(
                f"the conditions are not linear, and the answer is still undecided after the limit of {seconds} s"
                f"{_NARROW}{others}"
            ) from None
        finally:
            smt.TIME_LEFT.reset(limit)

    @limited()
    @listening(None)  # so that the count of one chain's states does not hide that of the cases
    def job(case: Case) -> Answer | None:
        nonlocal own
        if not all_hold(allowed, {}):
            return None
        solved, judge = None, partial(in_time, case)
        try:
            with judged_by(judge, case.verdicts):
                own = problem if method == "theorem" else settled(problem, case, own)
            if case.sample is not None:
                # A refusal is met again below, where the case narrows to the values that cause it.
                with suppress(InputError), judged_by(case.sample.judge, case.verdicts.copy()), sampled(case.sample):
                    solved = solve_one(own)
            with judged_by(judge, case.verdicts):
                solved = solved or solve_one(own)
                confirm(own, method, *solved, {}, "the answer")
        except InputError as error:
            # No value of the symbols is to blame for a refusal that came before any comparison, and any answer.
            raise (_refusal(error, case.region) if has_compared or found else error) from None
        except Rejected:
            if problem.kind and problem.kind.name.startswith(OWN):  # it may have taken other steps for the check
                deque(cast("Expanded", problem.rule()).later_runs(), 0)
            if case.sample is not None:
                raise
            where = brief(" and ".join(map(str, case.region.conditions)), 200)
            raise Undecided(f"the conditions are not linear, and the answer is undecided where {where}") from None
        case.node["witness"] = solved[1]
        return cast(Answer, solved[0])

    states, used_z3, tally = 0, False, _Tally(progress)
    for case, answer in explore(all_values(problem), job, tree):
        if answer:
            found.append((case.region, case.node, answer))
            if (states := states + (answer["states"] or len(answer["classes"]))) > MAX_STATES:
                raise LimitError(f"the cases' chains have more than the limit of {MAX_STATES:,} states in all{_NARROW}")
        tally.add()
        if not (used_z3 := used_z3 or case.used_z3) and states > _STATES_BEFORE_ESTIMATE:
            tally.estimate([own.region for own in case.waiting], job, states)
    if not found:
        raise InputError("the assumptions contradict each other: no values meet them all")
    for region, _, _ in found:
        confirm_in_numbers(problem, region)
    return found


def _refuse_many_orders(problem: Problem) -> None:
    """Each order of the payoffs makes several cases, and counting the orders is quick."""
    allowed = differences(problem.assume)

    def job(_: Case) -> bool:
        with suppress(InputError):  # which its own case will report
            return all_hold(allowed, {}) and bool(problem.rule())
        return True

    orders = (case for case, is_allowed in explore(all_values(problem), job) if is_allowed)
    if next(islice(orders, MAX_ORDERS, None), None):
        raise LimitError(f"the payoffs can stand in more than the limit of {MAX_ORDERS:,} orders{_NARROW}")


def solve_regions(problem: Problem, method: str, solve_one: Solve, progress: Progress) -> Regions:
    # Five symbols can stand in only 541 orders.
    if len(problem.symbols) > 5 and problem.kind and problem.kind.has_theorem and method != "theorem":
        _refuse_many_orders(problem)
    tree: Node = {}
    found = _solved_cases(problem, method, solve_one, tree, progress)
    progress(f"Merging {len(found):,} cases")
    cases = Cases([region for region, _, _ in found])
    alike: dict[str, int] = defaultdict(int)
    for number, (_, _, answer) in enumerate(found):
        alike[json.dumps(answer)] |= 1 << number
    rows = []
    for group in (group for own in alike.values() for group in cases.groups(own, may_overlap=False)):
        inside = sorted((found[number][0] for number in members(group)), key=Region.thinness)
        example = next(filter(None, map(Region.example, inside)), None)
        row = Answer(when=cases.describe(group, cases.everyone & ~group), example=_spelled(example))
        rows.append((row | found[next(members(group))][2], group, list((inside[0].sample or Point()).values())))
    # In one symbol, this is their order along its axis.
    rows.sort(key=lambda row: row[2])
    for index, (_, group, _) in enumerate(rows):
        for number in members(group):
            found[number][1]["region"] = index
    regions = [row for row, _, _ in rows]
    outcomes = outcomes_of(regions)
    for outcome in outcomes:
        own = sum(rows[index][1] for index in outcome["regions"])
        outcome["where"] = [
            cases.describe(group, cases.everyone & ~own) for group in cases.groups(own, may_overlap=True)
        ]
    return Regions(
        problem.header(method) | {"outcomes": outcomes, "regions": regions}, {"cases": tree}, list(cases.regions)
    )
