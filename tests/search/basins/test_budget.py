"""A verdict depends on the work allowed, and not on the machine or on an interrupt."""

import time
from itertools import count

import flint
import numpy as np
import pytest
from flint import fmpq

import verify
from tests.dynamics import ROUND_FOUR, game, question
from tests.kernel.dynamics.trapping.setting import THREE_PLAYERS, asked
from verify.exact.quantities import sign
from verify.exact.reals import Field
from verify.kernel.dynamics import charts
from verify.kernel.dynamics.best_replies import Flow
from verify.kernel.dynamics.fields import lead
from verify.kernel.dynamics.motion import system_of
from verify.kernel.dynamics.shortcuts import Shortcuts
from verify.search.basins import proposals
from verify.search.basins.answers import follow, measure
from verify.search.basins.budget import WORK_PER_SECOND, Budget, GaveUp, Spent
from verify.search.basins.moves import Guide
from verify.search.basins.stepping import extreme_gaps

SPIRAL = "0 -2 1 -5 -5; 1 0 -2 -5 -5; -2 1 0 -5 -5; 2 -2 -2 -4 -6; -2 2 -2 -6 -4"
LINGERING = "0 -2 1 -9; 1 0 -2 -9; -2 1 0 -9; -9 -9 -9 1"
QUESTIONS = [
    ("-2 2 3; 0 1 2; -1 0 1", "combination", "1/5 1/10 7/10"),
    (LINGERING, "replicator", "1/2 3/10 19/100 1/100"),
    (ROUND_FOUR, "best-response", "7/10 1/5 1/10 0"),
    (SPIRAL, "best-response", None),
]


def answered(asked, budget):
    return follow(asked, asked.start, budget) if asked.start else measure(asked, budget)


@pytest.mark.parametrize("given", QUESTIONS)
@pytest.mark.parametrize("seconds", [0.0001, 0.05])
def test_the_answer_is_the_same_on_a_fast_machine_and_a_busy_one(given, seconds, monkeypatch):
    monkeypatch.setattr(time, "thread_time", lambda: 0.0)
    quiet = answered(question(*given), Budget(seconds))
    for clock in ("monotonic", "perf_counter", "time", "process_time"):  # an hour passes at each look
        monkeypatch.setattr(time, clock, count(0.0, 3600).__next__)
    assert answered(question(*given), Budget(seconds)) == quiet
    if seconds < 0.001:
        assert "time ran out" in quiet.why


def test_the_threads_processor_time_is_a_limit_too(monkeypatch):
    monkeypatch.setattr(time, "thread_time", count(0.0, 1).__next__)
    found = answered(question(*QUESTIONS[0]), Budget(5))
    assert found.claim["status"] == "undecided"
    assert "faster machine" in found.why


def test_a_share_of_the_work_leaves_the_rest():
    budget = Budget(100)
    with budget.limited_to(0.25):
        budget.spend(25 * WORK_PER_SECOND)
        with pytest.raises(Spent):
            budget.spend()
    budget.spend(74 * WORK_PER_SECOND)
    assert not budget.is_spent()


@pytest.mark.parametrize(("matrix", "dynamic", "start"), QUESTIONS)
def test_an_interrupt_is_never_a_result(matrix, dynamic, start, monkeypatch):
    def charge(*_):
        if next(calls) == 0:
            raise KeyboardInterrupt

    calls, bits = count(), flint.ctx.prec
    monkeypatch.setattr(Budget, "charge", charge)
    with pytest.raises(KeyboardInterrupt):
        verify.basin({"matrix": game(matrix)["matrix"]}, dynamic, start=start and start.split())
    assert flint.ctx.prec == bits


def test_running_out_of_work_at_any_moment_leaves_a_valid_certificate(monkeypatch):
    matrix = {"matrix": [["log(1 + sqrt(2))", 0, 0], [0, 1, 0], [0, 0, 2]]}
    charges = count()
    monkeypatch.setattr(Budget, "charge", lambda *_: next(charges))
    verify.basin(matrix, "best-response")
    for moment in range(0, next(charges), 17):
        remaining = count(moment, -1)

        def charge(*_, remaining=remaining):
            if next(remaining) <= 0:
                raise Spent("the time ran out")

        monkeypatch.setattr(Budget, "charge", charge)
        assert verify.check(verify.basin(matrix, "best-response").certificate).reason is None, moment


def test_an_interrupted_enclosure_of_atoms_is_not_kept():
    field = Field(["log(1 + sqrt(2))"])
    value = field.read("log(1 + sqrt(2))")
    with pytest.raises(GaveUp), Budget(0).watching(field):
        sign(value)
    assert sign(value) == 1


def test_a_trap_that_costs_more_than_the_budget_is_not_begun(monkeypatch):
    rows = [[-40 * (i == k) + 45 * (i == k == 0) for k in range(14)] for i in range(14)]
    matrix = "; ".join(" ".join(f"{entry}-({sum(row)})/14" for entry in row) for row in rows)
    monkeypatch.setattr(time, "thread_time", lambda: 0.0)
    monkeypatch.setattr("verify.search.basins.proposals.attempt", None)
    found = answered(question(matrix, "replicator", " ".join(f"{k}/105" for k in range(1, 15))), Budget(0.01))
    assert "time ran out;" in found.why


def test_ties_of_many_actions_are_charged_for(monkeypatch):
    def work(matrix, start):
        budget = Budget(1000, steps=12)
        follow(asked := question(matrix, "combination", start), asked.start, budget, digits=16)
        return 1000 * WORK_PER_SECOND - budget.work

    crowding = "; ".join(" ".join(str(-(i == k)) for k in range(6)) for i in range(6))
    assert work(crowding, "1/10 1/10 1/10 1/10 1/10 1/2") > 2 * work(crowding, "1/21 2/21 3/21 4/21 5/21 6/21")


def test_supports_without_a_lone_rest_point_are_not_charged_for_a_trap():
    """Cournot's matrix has rank 2, so nearly all of the 4,095 supports are singular."""
    cournot = verify.Game.symmetric([[own * (18 - own - other) for other in range(12)] for own in range(12)])
    result = verify.basin(cournot, start=["1/12"] * 12, seconds=5)
    assert (result.status, result.limit.index(1)) == ("proved", 6)


def uneven(size):
    return ",".join(f"{2 * k}/{size * (size + 1)}" for k in range(1, size + 1))


def test_a_step_that_would_outlast_the_budget_is_not_begun(monkeypatch):
    monkeypatch.setattr("verify.kernel.dynamics.tube.Tube.flow", lambda *_, **__: pytest.fail("a step was begun"))
    answer = verify.basin("example:lewis", dynamic="imitate-best", start=f"{uneven(27)};{uneven(27)}", seconds=1)
    assert answer.status == "undecided"


def test_derivatives_that_would_outlast_the_budget_are_not_recorded(monkeypatch):
    monkeypatch.setattr("verify.kernel.dynamics.tube.Tube.flow", lambda *_, **__: pytest.fail("a step was begun"))
    cyclic = {"matrix": [[(j - i) % 20 - 10 * (i != j) for j in range(20)] for i in range(20)]}
    assert verify.basin(cyclic, "smith", start=uneven(20), seconds=1).status != "proved"


def cyclic(size):
    return "; ".join(" ".join(str((j - i) % size - size // 2 * (i != j)) for j in range(size)) for i in range(size))


@pytest.mark.parametrize(("seconds", "recordings"), [(0.05, 0), (0.5, 1)])
def test_a_field_is_charted_once_for_all_attempts_if_the_work_allows(seconds, recordings, monkeypatch):
    made, record = [], charts.record
    monkeypatch.setattr(time, "thread_time", lambda: 0.0)
    monkeypatch.setattr(charts, "record", lambda *args: made.append(args) or record(*args))
    found = answered(question(cyclic(16), "smith", uneven(16).replace(",", " ")), Budget(seconds))
    assert "time ran out;" in found.why
    assert len(made) == recordings


def test_only_the_gaps_in_use_are_converted():
    system = system_of(question(cyclic(16), "replicator", uneven(16).replace(",", " ")).population(), fmpq)
    assert lead(system, 3, 5, [1] + [0] * 15) == 2
    assert len(system.gaps) == 16


def test_the_extreme_gaps_are_within_columns():
    gaps = extreme_gaps([[fmpq(own) for own in row] for row in ([9, 11], [0, 30], [7, 11])])
    assert (min(filter(None, gaps)), max(gaps)) == (2, 19)


@pytest.mark.parametrize(("seconds", "is_whole"), [(0.002, False), (20, True)])
def test_vertices_are_tried_as_far_as_the_work_allows(seconds, is_whole, monkeypatch):
    tried = []
    monkeypatch.setattr(time, "thread_time", lambda: 0.0)
    monkeypatch.setattr(proposals._Scout, "at_vertex", lambda _, vertex: tried.append(vertex))
    own = asked(THREE_PLAYERS, "replicator")
    proposals.find_traps(own.population(own.model.centre), Budget(seconds))
    assert (len(tried) == 27) == is_whole


def test_the_search_for_a_polygon_stops_within_its_move():
    flow = Flow([[fmpq(entry) for entry in row] for row in ([0, -2, 1], [1, 0, -2], [-2, 1, 0])])
    corners, moves = ((fmpq(0), fmpq(0), fmpq(-1)),), (((1,), 2), ((2,), 0), ((0,), 1))
    assert Shortcuts(flow).around(corners, moves, 1)
    Guide(flow, Budget(0))
    with pytest.raises(Spent):
        Shortcuts(flow).around(corners, moves, 1)


def test_a_callers_strict_numpy_does_not_lose_the_proof():
    with np.errstate(all="raise"):
        assert verify.basin("example:zeeman", start="1/5,1/5,3/5").status == "proved"


def test_a_sum_of_long_quotients_is_not_begun_without_the_work_for_it():
    field = Field(["log(2)", "log(3)"])
    first, second = (1 / field.read(f"(log(2) + log(3) + {k})^60") for k in (1, 2))
    budget = Budget()
    budget.work = 500  # less than the product of their lengths asks for
    with pytest.raises(GaveUp), budget.watching(field):
        first + second
    assert budget.work == 500


def test_long_coefficients_are_paid_for():
    field = Field(["sqrt(2)"])
    long = field.read("sqrt(2)") * 3**40_000 + 1
    budget = Budget()
    budget.work = 500
    with pytest.raises(GaveUp), budget.watching(field):
        long * long


def test_a_share_that_cannot_be_rounded_leaves_its_piece_open(monkeypatch):
    def refuse(share):
        raise GaveUp("it is too long")

    monkeypatch.setattr("verify.search.basins.exact_shares.to_float", refuse)
    found = verify.basin({"matrix": [["sqrt(2)", 0, 0], [0, 2, 0], [0, 0, 1]]}, "best-response")
    assert found.to_json()["undecided"] == "1"
    assert verify.check(found.certificate).valid
