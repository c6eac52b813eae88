"""Enclosures against paths that are known in closed form, and each reason to refuse a step."""

import pytest
from flint import arb

from tests.dynamics import IDENTITY, question
from verify.base.errors import Rejected
from verify.exact.balls import precision
from verify.kernel.dynamics.enclosure import Enclosure
from verify.kernel.dynamics.motion import Mode
from verify.search.basins.budget import Budget
from verify.search.basins.prover import prove
from verify.search.basins.regions import find_traps

HAWK_DOVE = "-1/10 2/5; 0 1/5"
LOSER = "-2 2 3; 0 1 2; -1 0 1"


def after(matrix, dynamic, start, *steps, order=8):
    path = Enclosure(question(matrix, dynamic, start).population(), order)
    for name, h, *action in steps:
        getattr(path, name)(arb(h), *action)
    return path


def log_odds(path):
    return path.position[0] - path.position[1]


BEGIN = ("begin", 2**-20)


@pytest.mark.parametrize("order", [2, 3, 8])
def test_the_replicator_with_an_exact_solution(order):
    """With odds r, (log r)' = 1/(1 + r), so log r + r grows as the time does."""
    path = after("0 1; 0 0", "replicator", "1/2 1/2", BEGIN, *[("flow", 0.25)] * 8, order=order)
    reached = log_odds(path) + log_odds(path).exp()
    assert reached.contains(3)
    assert reached.rad() < 4.0**-order


@pytest.mark.parametrize(("matrix", "is_narrowed"), [("0 1; 1 0", True), ("1 0; 0 1", False)])
def test_a_wide_enclosure_holds_the_paths_from_its_ends(matrix, is_narrowed):
    def followed(ratio):
        path = after(matrix, "replicator", "2/3 1/3", BEGIN)
        path._moved([arb(0), ratio], ())
        for _ in range(8):
            path.flow(arb(0.25))
        return log_odds(path)

    wide = followed(arb(-0.5, 2**-6))
    assert all(wide.contains(followed(arb(-0.5 + end))) for end in (-(2**-6), 2**-6))
    assert (wide.rad() < 2**-7) == is_narrowed


def test_coupled_errors_are_carried_over():
    def followed(shift):
        path = after("0 -1 2; 2 0 -1; -1 2 0", "replicator", "1/2 1/4 1/4", BEGIN)
        path._moved([arb(0), -0.5 + shift, arb(-0.25)], ())
        path.flow(arb(0.25))
        return [w - path.position[0] for w in path.position]

    for end in (-(2**-10), 2**-10):
        assert all(map(arb.contains, followed(arb(0, 2**-10)), followed(arb(end))))


def test_a_switch_into_a_slide():
    """Imitating action 1, its odds are e^t / 3 until the payoffs tie at odds 2."""
    steps = [BEGIN, ("flow", 1), ("flow", 0.79)]
    assert log_odds(after(HAWK_DOVE, "imitate-best", "1/4 3/4", *steps)).overlaps(0.79 + 1 - arb(3).log())
    path = after(HAWK_DOVE, "imitate-best", "1/4 3/4", *steps, ("rise", 0.002, 1), ("flow", 0.125))
    assert path.mode == Mode((0, 1))
    assert log_odds(path).contains(arb(2).log())
    assert log_odds(path).rad() < 0.005


@pytest.mark.parametrize(
    ("matrix", "start", "steps", "mode"),
    [
        (LOSER, "1/5 1/10 7/10", [BEGIN], Mode((0,), 2)),
        ("3 3 3; 0 2 0; 5 4 0", "1/3 1/3 1/3", [BEGIN], Mode((0, 2), 1)),
        ("9 9 9; 1 0 0; 0 0 1", "1/3 1/3 1/3", [BEGIN], Mode((0,), 2)),
        ("9 9 9; 1 0 0; 0 0 1", "0.3333 0.3333 0.3334", [BEGIN, ("sink", 0.002, 2)], Mode((0,), 2)),
        ("1 1 1; 4 0 0; -1 -1 -1", "0.24999 0.5 0.25001", [BEGIN, ("rise", 0.002, 1)], Mode((0, 1), 2)),
        ("1 1 1; 2 2 -1; -1 -1 -1", "0.3333 0.3333 0.3334", [BEGIN, ("rise", 0.002, 1)], Mode((1,), 2)),
    ],
)
def test_modes(matrix, start, steps, mode):
    assert after(matrix, "combination", start, *steps, ("flow", 2**-6)).mode == mode


@pytest.mark.parametrize(
    ("matrix", "dynamic", "start", "steps", "reason"),
    [
        (HAWK_DOVE, "imitate-best", "1/4 3/4", [("flow", 1)], "not begun"),
        (HAWK_DOVE, "imitate-best", "1/4 3/4", [BEGIN, BEGIN], "begun already"),
        (HAWK_DOVE, "imitate-best", "1/4 3/4", [BEGIN, ("flow", 0)], "forward"),
        (HAWK_DOVE, "imitate-best", "1/4 3/4", [BEGIN, ("flow", 1), ("flow", 0.792)], "may change"),
        (HAWK_DOVE, "imitate-best", "1/4 3/4", [BEGIN, ("flow", 1), ("flow", 0.79), ("rise", 0.0017, 1)], "no switch"),
        (HAWK_DOVE, "imitate-best", "1/4 3/4", [BEGIN, ("rise", 0.1, 0)], "cannot become best"),
        (HAWK_DOVE, "imitate-best", "1/4 3/4", [BEGIN, ("sink", 0.1, 1)], "cannot become worst"),
        (HAWK_DOVE, "imitate-best", "1/4 3/4", [BEGIN, ("drop", 0.1, 0)], "no such slide"),
        (HAWK_DOVE, "imitate-best", "2/3 1/3", [BEGIN, ("drop", 0.001, 0), ("flow", 0.01)], "may change"),
        (HAWK_DOVE, "imitate-best", "2/3 1/3", [BEGIN, ("drop", 0.001, 2)], "no such slide"),
        (HAWK_DOVE, "replicator", "1/4 3/4", [BEGIN, ("rise", 0.1, 1)], "cannot become best"),
        (HAWK_DOVE, "replicator", "1/4 3/4", [BEGIN, ("flow", 10**6)], "too long|not bounded"),
        (IDENTITY, "combination", "2/5 2/5 1/5", [BEGIN], "way on from a tie"),
        (IDENTITY, "combination", "3/5 1/5 1/5", [BEGIN], "worst response after a tie"),
        (IDENTITY, "combination", "1/2 1/3 1/6", [BEGIN, ("sink", 0.001, 2)], "cannot become worst"),
        (IDENTITY, "combination", "1/2 1/3 1/6", [BEGIN, ("sink", 0.001, 1)], "no switch"),
        (IDENTITY, "combination", "1/2 1/3 1/6", [BEGIN, ("sink", 0.001, 0)], "may be equal|not bounded"),
        ("1 1 1; 4 0 0; 3.99 0 0", "imitate-best", "0.249 0.5 0.251", [BEGIN, ("rise", 0.02, 1)], "another action"),
    ],
)
def test_forged_steps(matrix, dynamic, start, steps, reason):
    with pytest.raises(Rejected, match=reason):
        after(matrix, dynamic, start, *steps)


def test_a_step_that_loses_too_much_is_refused_on_request():
    path = after("0 1; 0 0", "replicator", "1/2 1/2", BEGIN, order=2)
    with pytest.raises(Rejected, match="loses too much"):
        path.flow(arb(0.25), tolerance=arb(1e-9))
    path.flow(arb(0.25), tolerance=arb(1e-2))


def test_a_slide_that_ends_by_itself():
    asked = question("-3 7 -5 8; -3 3 -7 5; -7 -6 -4 6; -1 -2 6 7", "combination", "7/19 3/19 3/19 6/19", p="9/10")
    witness = prove(asked.population(), find_traps(asked.population()), Budget())[1]
    assert [step[0] for step in witness["steps"] if step[0] != "flow"] == ["begin", "rise", "drop", "rise"]
    with precision(witness["bits"]):
        path = Enclosure(asked.population(), witness["order"])
        for name, h, *action in witness["steps"]:
            h = arb(asked.field.read(h))
            if name == "drop":
                break
            getattr(path, name)(h, *action)
        (staying,) = set(path.mode.best) - set(action)
        with pytest.raises(Rejected, match="slide may end during the step"):
            path.flow(arb(2**-8))
        with pytest.raises(Rejected, match="its other side"):
            path.drop(h, staying)
        with pytest.raises(Rejected, match="slide may end during a switch"):
            path.sink(h, *({0, 1, 2, 3} - {*path.mode.best, path.mode.worst}))
        path.drop(h, *action)
        assert path.mode.best == (staying,)
