"""Enclosures against paths that are known in closed form, and each reason to refuse a step."""

from contextlib import suppress
from itertools import cycle, product
from types import SimpleNamespace
from unittest.mock import Mock

import mpmath
import numpy as np
import pytest
from flint import arb

from tests.dynamics import GOOD, IDENTITY, question, rows
from verify.base.errors import Rejected
from verify.exact.balls import precision
from verify.kernel.dynamics import enclosure
from verify.kernel.dynamics.enclosure import Box, Enclosure, _stays_positive
from verify.kernel.dynamics.motion import Mode
from verify.search.basins.budget import Budget
from verify.search.basins.prover import prove
from verify.search.basins.watch import Watch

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
@pytest.mark.parametrize("narrows", [True, False])
def test_the_replicator_with_an_exact_solution(order, narrows, monkeypatch):
    """With odds r, (log r)' = 1/(1 + r), so log r + r grows as the time does."""
    if not narrows:
        monkeypatch.setattr(Enclosure, "_spread", lambda *_: None)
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
    witness = prove(Watch(asked.population(), Budget()), Budget())[1]
    assert [step[0] for step in witness["steps"] if step[0] != "flow"] == ["begin", "rise", "drop", "rise"]
    with precision(witness["bits"]):
        path = Enclosure(asked.population(), witness["order"])
        for name, h, *action in witness["steps"]:
            h = arb(asked.reader.read(h))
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


@pytest.mark.parametrize(
    ("coefficients", "h", "expected"),
    [([0, 1], 1, True), ([0, 0], 1, False), ([1, -1], 1, False), ([1, -1], 0.5, True), ([0, -1, 9], 1, False)],
)
def test_a_guard_may_start_at_zero_but_not_end_there(coefficients, h, expected):
    assert _stays_positive(list(map(arb, coefficients)), arb(h)) == expected


@pytest.mark.parametrize(
    ("gap", "expected"), [((0.5, -0.125), True), ((0.5, -0.25), False), ((-1, 0.5), False), ((-0.25, 1), True)]
)
def test_a_gap_is_taken_at_the_worst_corner_of_a_box(gap, expected):
    box = SimpleNamespace(low=[arb(1), arb(1)], high=[arb(2), arb(2)])
    assert Box.keeps_positive(box, list(map(arb, gap))) == expected


def replicator_rates(matrix, weights, anchor):
    payoffs = np.array(rows(matrix), float) @ weights / sum(weights)
    return payoffs - payoffs[anchor]


@pytest.mark.parametrize("matrix", ["0 0; -1 2", "0 0; -2 5", "0 0; -3 4", "0 0; -1 3", GOOD, IDENTITY])
def test_no_path_leaves_the_box_of_a_step(matrix):
    """From the start, the field at any corner of the box stays in it for the whole step."""
    path, accepted = after(matrix, "replicator", "3/5 2/5" if matrix[:4] == "0 0;" else "1/2 1/3 1/6", BEGIN), 0
    start = np.array(list(map(float, path.position)))
    for h in (1 / 64, 1 / 8, 1 / 4, 1 / 2, 1, 2):
        with suppress(Rejected):
            box, (rates,) = path._box(arb(h), [path.mode])
            low, high = (np.array(list(map(float, own))) for own in (box.low, box.high))
            for corner in product(*zip(low, high, strict=True)):
                true = replicator_rates(matrix, np.array(corner), path.chart.anchor)
                assert all(rate.overlaps(arb(own, 1e-9)) for rate, own in zip(rates, true, strict=True))
                assert all(abs(np.clip(end := np.exp(start + h * true), low, high) - end) < 1e-9)
            accepted += 1
    assert accepted >= 2


@pytest.mark.parametrize("matrix", ["0 0; -1 -1", "0 0; 1 1"])
def test_the_box_of_a_constant_rate_is_the_path_itself(matrix):
    path = after(matrix, "imitate-best", "2/3 1/3", BEGIN)
    box, _ = path._box(arb(0.5), [path.mode])
    ends = sorted([0.5, 0.5 * np.exp(0.5 * float(rows(matrix)[1][0]))])
    assert [float(box.low[1]), float(box.high[1])] == pytest.approx(ends)


def test_the_spread_is_just_above_how_far_neighbouring_paths_end():
    def begun(shift):
        path = after(GOOD, "replicator", "1/2 1/4 1/4", BEGIN)
        path._moved([arb(0), -0.5 + shift, arb(-0.25)], ())
        return path

    h, wide, centre, edge = arb(2**-6), begun(arb(0, 2**-10)), begun(arb(0)), begun(arb(2**-10))
    spread = wide._spread(h, wide._box(h, [wide.mode])[0])
    centre.flow(h)
    edge.flow(h)
    assert list(spread) == [1, 2]
    assert all(1 < spread[k] / abs(edge.position[k] - centre.position[k]) < 1.5 for k in spread)


@pytest.mark.parametrize(
    ("slopes", "is_found"),
    [
        ("-1 0; 3 -1", True),
        ("0 1; 1 0", True),
        ("-1 0; 0 -1", True),
        ("1 2; 1 -9", True),
        ("0 0 0 0; 1 0 0 0; 0 1 0 0; 0 0 1 0", True),
        ("0 9; 9 0", False),
    ],
)
@pytest.mark.parametrize("others", [0, 2**-6, 1])
def test_the_spread_covers_the_linear_system_that_bounds_it(slopes, is_found, others):
    path, h, slopes = after(GOOD, "replicator", "1/2 1/4 1/4", BEGIN), 0.25, np.array(rows(slopes), float)
    radii = [1] + [others] * (len(slopes) - 1)
    path.position = [arb(0, radius) for radius in radii]
    path.motion.slopes = lambda *_: {k: list(map(arb, column)) for k, column in enumerate(slopes.T)}
    spread = path._spread(arb(h), SimpleNamespace(state=None))
    true = mpmath.expm(h * mpmath.matrix(slopes)) * mpmath.matrix(radii)
    assert (spread is not None) == is_found
    assert all(radius >= float(true[k]) for k, radius in (spread or {}).items())


def test_no_action_is_both_best_and_worst():
    path = after("1 1; 0 0", "combination", "1/2 1/2", BEGIN)
    with pytest.raises(Rejected, match="may be equal"):
        path._keeps_apart(path._box(arb(2**-6), [path.mode])[0], [0, 1], [1])


@pytest.mark.parametrize("unit", ["1/100", "100"])
def test_a_tie_is_left_for_an_action_that_gains_whichever_is_best(unit):
    matrix = f"{unit} {unit} -2*{unit}; 0 0 0; -{unit} -{unit} -{unit}"
    assert after(matrix, "imitate-best", "1/3 1/3 1/3", BEGIN).mode == Mode((0,))


def test_a_tie_that_one_of_its_actions_keeps_is_not_resolved():
    with pytest.raises(Rejected, match="way on from a tie"):
        after("0 1 -1; 0 0 0; -9 -9 -9", "imitate-best", "1/3 1/3 1/3", BEGIN)


@pytest.mark.parametrize("order", [3, 4])
def test_a_short_step_is_right_to_its_last_coefficient(order, monkeypatch):
    monkeypatch.setattr(Enclosure, "_spread", lambda *_: None)
    with precision(200):
        odds = log_odds(after("0 1; 0 0", "replicator", "2/3 1/3", BEGIN, ("flow", 2**-16), order=order))
        assert (odds + odds.exp()).overlaps(arb(2).log() + 2 + 2**-16)
        assert odds.rad() < 2.0 ** (-16 * (order + 1))


def test_a_slide_that_begins_on_a_tie_for_worst():
    def begun(lower):
        return after(f"0 1 0 0; 1 0 0 0; {lower}", "combination", "1/4 1/4 1/4 1/4", BEGIN).mode

    assert begun("-2 -2 0 0; 0 0 -2 -2") == Mode((0, 1), 2)
    assert begun("0 0 -2 -2; -2 -2 0 0") == Mode((0, 1), 3)
    with pytest.raises(Rejected, match="worst response after a tie"):
        begun("-4 0 0 0; 0 -4 0 0")


@pytest.mark.parametrize("gains", [(-1, 0), (0, -1)])
def test_a_switch_must_be_certain_whichever_action_is_worst(gains, monkeypatch):
    path = after("9 9 9; 1 0 0; 0 0 1", "combination", "0.3333 0.3333 0.3334", BEGIN)
    monkeypatch.setattr(enclosure, "pull", Mock(side_effect=cycle(map(arb, gains))))
    with pytest.raises(Rejected, match="no switch"):
        path.sink(arb(0.002), 2)


def test_a_gain_that_may_be_zero_does_not_settle_the_worst_response(monkeypatch):
    path = Mock(mode=None, _box=lambda _, modes: (Mock(), [None] * len(modes)))
    monkeypatch.setattr(enclosure, "pull", lambda _, a, b, *__: arb(a - b))
    Enclosure._resolve(path, arb(1), [0], [1, 2], None)
    assert path._cross.call_args.args[2] == Mode((0,), 1)
    monkeypatch.setattr(enclosure, "pull", lambda *_: arb(0))
    with pytest.raises(Rejected, match="worst response"):
        Enclosure._resolve(path, arb(1), [0], [1, 2], None)


def test_a_slide_needs_each_side_to_gain_strictly(monkeypatch):
    slide = after(HAWK_DOVE, "imitate-best", "2/3 1/3", BEGIN)
    monkeypatch.setattr(enclosure, "pull", lambda *_: arb(0))
    with pytest.raises(Rejected, match="its other side"):
        slide.drop(arb(2**-10), 0)
    with pytest.raises(Rejected, match="way on from a tie"):
        after(HAWK_DOVE, "imitate-best", "2/3 1/3", BEGIN)


def test_a_lead_that_may_just_reach_zero_is_no_switch(monkeypatch):
    path = after(HAWK_DOVE, "imitate-best", "1/4 3/4", BEGIN)
    monkeypatch.setattr(enclosure, "lead", lambda *_: arb(2**-10))
    monkeypatch.setattr(enclosure, "pull", lambda *_: arb(-1))
    with pytest.raises(Rejected, match="no switch"):
        path.rise(arb(2**-10), 1)


def test_a_step_may_lose_the_tolerance_and_no_more():
    def step(tolerance):
        path = after("0 1; 0 0", "replicator", "1/2 1/2", BEGIN, order=2)
        path.flow(arb(0.25), tolerance)
        return log_odds(path).rad()

    loss = 3 * step(None)  # the bound is on the last rate, which integrating divides by 3
    step(loss * 1.25)
    with pytest.raises(Rejected, match="loses too much"):
        step(loss * 0.75)


def test_a_path_that_only_falls_or_stands_still_has_a_box():
    for matrix, start in (("0 0; 0 0", "1/2 1/2"), ("0 0 0; -1 -1 -1; -9 -9 -9", "1/2 1/4 1/4")):
        path = Enclosure(question(matrix, "replicator", start).population(merge=False), 4)
        path.begin(arb(1))
        path.flow(arb(2**-6))
        assert float(log_odds(path)) == pytest.approx(0 if len(start) < 9 else np.log(2) + 2**-6)


def test_the_box_of_a_tiny_step_is_tiny():
    with precision(200):
        path = after(GOOD, "replicator", "1/2 1/4 1/4", BEGIN)
        _, (rates,) = path._box(arb(2) ** -100, [path.mode])
        assert all(rate.rad() < 2.0**-90 for rate in rates)
