"""Each rule of a certain region, with a forgery that only it rejects."""

from cmath import phase
from fractions import Fraction
from itertools import pairwise, product
from math import tau
from random import Random

import pytest
from flint import arb, fmpq

from tests.dynamics import BAD, IDENTITY, question, two_players, vector
from verify.base.errors import Rejected
from verify.kernel.dynamics import fences
from verify.kernel.dynamics.certain import Survey
from verify.kernel.dynamics.fences import _beside, fenced_share, span_share, winding
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.plane import GRID
from verify.kernel.dynamics.question import Question
from verify.search.basins.proposals import traps_near

SQUARE = two_players("1 0; 0 1", "1 0; 0 1")  # its basins meet on u + v = 1
TWO = {"title": "", "actions": ["A", "B"], "assume": []}
FIRST = {"kind": "ranking", "order": [0, 2]}


def places(text):
    return [tuple(int(Fraction(own) * GRID) for own in place.split()) for place in text.split(";")]


def region(trap, fence, **more):
    return {"trap": trap, "fence": list(map(list, places(fence))), **more}


def test_a_fence_is_measured_in_the_square_and_in_the_triangle():
    assert Survey(SQUARE).outcome(region(FIRST, "0 0; 3/4 0; 0 3/4")) == (Limit.at(vector("1 0 1 0")), fmpq(9, 32))
    assert Survey(question(IDENTITY)).outcome(region([0], "0 0; 1/4 0; 0 1/4"))[1] == fmpq(1, 16)


@pytest.mark.parametrize(
    ("fence", "reason"),
    [
        ("0 0; 0 3/4; 3/4 0", "anticlockwise"),
        ("0 0; 1/2 0", "anticlockwise"),
        ("0 0; 3/4 0; 0 3/4; 0 0; 3/4 0; 0 3/4", "rest point"),  # which would count its starts twice
        ("0 0; 1 0; 1 1; 0 1", "rest point"),
        ("0 0; 7/8 0; 5/8 5/8; 0 7/8", "rest point"),
        ("0 0; 7/8 0; 1/2 1/2; 0 7/8", "rest point"),
        ("0 0; 1/8 0; 1/8 3/4; 0 3/4", "cross the fence"),
        ("0 0; 3/4 0; 3/4 0; 0 3/4", None),
        ("1/8 1/8; 1/4 1/8; 1/8 1/4", "cross the fence"),
        ("0 0; 2 0; 0 1/2", "a corner must"),
        ("0; 1/2", "a corner must"),
    ],
)
def test_forged_fences(fence, reason):
    if reason is None:  # a corner may repeat on the rim
        assert Survey(SQUARE).outcome(region(FIRST, fence))[1] == fmpq(9, 32)
        return
    with pytest.raises(Rejected, match=reason):
        Survey(SQUARE).outcome(region(FIRST, fence))


def test_a_fence_may_hold_rest_points_that_repel_from_the_rim():
    everything = "0 0; 1 0; 1 1; 0 1"
    assert Survey(two_players("2 1; 0 0", "1 0; 0 3")).outcome(region(FIRST, everything))[1] == 1
    # This rim attracts, though each of its rest points repels. The source inside gives that away.
    plane = Survey(question(BAD)).plane
    assert plane.repels(tuple(places("0 0; 1/64 0; 0 1/64")))
    with pytest.raises(Rejected, match="rest point"):
        fenced_share(plane, places("0 0; 1 0; 0 1"), lambda _: False)
    # Paths from inside end at this saddle on a side.
    assert not Survey(question(IDENTITY)).plane.repels(tuple(places("31/64 0; 33/64 0; 1/2 1/64")))


@pytest.mark.parametrize(
    ("root", "dynamic"),
    [
        ("(x1 - 1/10)^(5/2)", "replicator"),
        ("(x1 - 1/100)^(3/2)", "smith"),
        ("sqrt(x1 - 1/10)", "best-response"),
        ("1/(10*x1 - 1)^2", "best-response"),
    ],
)
@pytest.mark.parametrize("others", [["0"], ["0", "1"]])
def test_a_region_holds_no_state_without_real_payoffs(root, dynamic, others):
    game = {**TWO, "actions": list("ABC")[: len(others) + 1], "fitness": [f"5 + {root}", *others]}
    survey, trap = Survey(Question(game, dynamic, {})), {"kind": "corner", "vertex": [0], "stray": "1/4"}
    half, everything = ("0 0; 1/2 0; 0 1/2", "0 0; 1 0; 0 1") if others[1:] else ("0; 1/2", "0; 1")
    assert survey.outcome(region(trap, half))[1] == fmpq(1, 2) ** len(others)
    with pytest.raises(Rejected, match="without real payoffs"):
        survey.outcome(region(trap, everything))


def test_a_pole_that_all_payoffs_share_is_no_part_of_a_region():
    survey = Survey(Question({**TWO, "fitness": ["1/(x1 - 1/3)", "1/(x1 - 1/3) - 1"]}, "replicator", {}))
    assert survey.plane.moves(tuple(places("1/4; 5/16")))
    assert not survey.plane.moves(tuple(places("5/8; 11/16")))


@pytest.mark.parametrize(
    ("ends", "result"),
    [
        ("0; 1/4", fmpq(1, 4)),
        ("3/4; 1", fmpq(1, 4)),
        ("0; 1/2", "leave the span"),
        ("1/8; 1/4", "leave the span"),
        ("0; 1", "rest point"),
        ("1/4; 0", "in order"),
        ("0; 0", "in order"),
        ("0; 1/8; 1/4", "two ends"),
    ],
)
def test_spans(ends, result):
    def measured():
        return span_share(Survey(question("1 0; 0 1")).plane, places(ends), lambda x: abs(x[0] - x[1]) > 0.9)

    if not isinstance(result, str):
        assert measured() == result
        return
    with pytest.raises(Rejected, match=result):
        measured()


def test_the_whole_space_is_a_fence_only_without_other_rest_points():
    def near_the_centre(shares):
        return all(abs(share - arb(1) / 3) < 0.01 for share in shares)

    everything = places("0 0; 1 0; 0 1")
    assert fenced_share(Survey(question(BAD, "logit", noise="1")).plane, everything, near_the_centre) == 1
    with pytest.raises(Rejected, match="rest point"):
        fenced_share(Survey(question(IDENTITY)).plane, everything, near_the_centre)


def test_a_fence_along_the_rim_cannot_show_that_no_cycle_surrounds_the_sink():
    """Every rest point repels or is the sink, so only the path from the first corner stands in the way."""
    game = {"title": "", "actions": list("ABC"), "assume": []}
    gains = [f"(x{b} - x{c}) + (x{b} + x{c} - 2*x{a})*(100*x1*x2*x3 - 3)/4" for a, b, c in ("123", "231", "312")]
    survey = Survey(Question({**game, "fitness": gains}, "replicator", {}))
    (trap,) = traps_near(survey.population, [1 / 3] * 3)
    for fence in ("0 0; 1 0; 0 1", "1/3 1/3; 1/2 0; 1 0; 0 1; 0 0; 1/2 0"):
        with pytest.raises(Rejected, match=r"must start inside|rest point"):
            survey.outcome(region(trap.witness, fence))


def test_both_sides_of_a_jump_must_cross():
    plane = Survey(two_players("1 0; 0 1", "1 0; 0 1", "imitate-best")).plane
    assert plane.crosses(*places("7/16 1/8; 7/16 3/8"))
    assert not plane.crosses(*places("7/16 1/8; 7/16 1/2"))
    assert not plane.moves(tuple(places("7/16 7/16; 9/16 7/16; 1/2 9/16")))
    assert plane.moves(tuple(places("7/16 1/8; 9/16 1/8; 1/2 3/16")))


@pytest.mark.parametrize("rest", [fmpq(9, 32), fmpq(1, 2), fmpq(23, 32)])
def test_no_part_of_a_span_is_passed_over(rest):
    """The field heads in at both ends, and the trap holds everything but the rest point between them."""
    plane = Survey(question(f"0 {1 - rest}; {rest} 0")).plane
    assert span_share(plane, places("1/4; 3/4"), lambda x: abs(x[1] - rest) < 0.01) == fmpq(1, 2)
    with pytest.raises(Rejected, match="rest point"):
        span_share(plane, places("1/4; 3/4"), lambda x: abs(x[1] - rest) > 0.01)


def test_winding_numbers_add_up_the_angles():
    source, seen = Random(0), set()
    for _ in range(300):
        loop = [(source.randint(-4, 4), source.randint(-4, 4)) for _ in range(7)]
        cell = [(source.randint(-2, 2), source.randint(-2, 2)) for _ in range(3)]
        edges, middle = list(pairwise([*loop, loop[0]])), sum(complex(*own) for own in cell) / 3
        rays = [(complex(*a) - middle, complex(*b) - middle) for a, b in edges]
        if all(abs(a) + abs(b) > abs(a - b) + 1e-9 for a, b in rays):
            seen.add(count := round(sum(phase(b / a) for a, b in rays) / tau))
            assert winding(edges, cell) == count
    assert seen >= {-1, 0, 1, 2}


def test_an_edge_is_beside_a_cell_if_it_so_much_as_touches_it():
    """The cell is x ≥ 0, y ≥ 4, x + y ≤ 6. An edge of this grid meets those lines at whole 60ths of its length."""
    cell, grid = ((0, 4), (2, 4), (0, 6)), list(product(range(-1, 4), range(3, 8)))
    for (p, q), (r, s) in product(grid, grid):
        points = [(60 * p + k * (r - p), 60 * q + k * (s - q)) for k in range(61)]
        is_beside = bool(_beside([((p, q), (r, s))], cell))
        if any(x >= 0 and y >= 240 and x + y <= 360 for x, y in points):
            assert is_beside
        elif max(p, r) < 0 or min(p, r) > 2 or max(q, s) < 4 or min(q, s) > 6 or (p + q == r + s > 6 and p != r):
            assert not is_beside


def test_a_region_is_rejected_if_its_cells_run_out(monkeypatch):
    monkeypatch.setattr(fences, "MAX_CELLS", 3)
    with pytest.raises(Rejected, match="cannot be told apart"):
        Survey(SQUARE).outcome(region(FIRST, "0 0; 3/4 0; 0 3/4"))


def test_no_corner_lies_beyond_any_side():
    with pytest.raises(Rejected, match="leaves the state space"):
        Survey(question(IDENTITY)).outcome(region([0], "0 0; 1 0; 1 1"))
