import numpy as np
import pytest
from flint import arb, fmpq

from tests.dynamics import BAD, GOOD, IDENTITY, question, rows, vector
from tests.kernel.dynamics.test_fences import FIRST, SQUARE, TWO, places, region
from verify.base.errors import Rejected
from verify.kernel.dynamics import certain
from verify.kernel.dynamics.certain import Survey, are_apart
from verify.kernel.dynamics.limits import SET, Limit
from verify.kernel.dynamics.plane import GRID
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.trapping.trap import Trap
from verify.kernel.dynamics.trapping.witnesses import confirm
from verify.search.basins.proposals import traps_near


@pytest.mark.parametrize(
    ("asked", "regions", "reason"),
    [
        (SQUARE, [region({"kind": "ranking", "order": [1, 3]}, "0 0; 3/4 0; 0 3/4")], "rest point"),
        (SQUARE, [region(FIRST, "0 0; 3/4 0; 0 3/4"), {"trap": FIRST}], "share a basin"),
        (question(IDENTITY, "two-subpopulations"), [region([0], "0 0; 1/4 0; 0 1/4")], "one or two dimensions"),
        (question(IDENTITY), [{"trap": [0], "cells": 200_001}], "cells must"),
        (question(IDENTITY), [{"trap": [0], "bits": -1}], "bits must"),
        (question(IDENTITY), [{"trap": [0], "bits": 10**9}], "bits must"),
        (question(IDENTITY), [{"trap": [0]}, {"trap": [1]}, {"trap": [0]}], "share a basin"),
        (SQUARE, [{"trap": FIRST, "fence": [[0, 0], [GRID + 1, 0], [0, GRID // 2]]}], "a corner must"),
        (question(GOOD), [{"trap": [0]}], "no region"),
        (question(GOOD), [region([0, 1, 2], "0 0; 1 0; 0 1")], "must start inside"),
    ],
)
def test_forged_regions(asked, regions, reason):
    with pytest.raises(Rejected, match=reason):
        Survey(asked).outcomes(regions)


def test_a_region_cannot_take_a_strict_equilibrium_s_starts_under_another_name():
    survey = Survey(Question({**TWO, "fitness": ["1 + x1^2", "x2/2"]}, "smith", {}))
    trap = {"kind": "sink", "centre": ["0"], "axes": [["1/100"]], "free": 0, "rate": "1/2"}
    assert survey.outcome(region(trap, "0; 1")) == (Limit.at(vector("1 0")), 1)
    with pytest.raises(Rejected, match="may be a strict equilibrium"):
        survey.outcome(region(trap | {"centre": [f"1/{10**13}"]}, "0; 1"))


def test_another_trap_is_measured_from_inside():
    survey = Survey(question("0 1 -3; 1 0 0; 0 0 0"))
    starts = np.random.default_rng(0).dirichlet([1, 1, 1], 40_000).T
    share = (confirm(survey.population, [0, 1]).margins(float)(starts)[0] > 0).mean()
    assert survey.outcome({"trap": [0, 1]})[1] == 0
    assert 0.6 * share < float(survey.outcome({"trap": [0, 1], "cells": 3000})[1]) < share


def test_a_cone_is_measured_exactly():
    assert Survey(question(IDENTITY)).outcome({"trap": [0]})[1] == fmpq(1, 3)
    assert Survey(question(GOOD)).outcome({"trap": [0, 1, 2]})[1] == 1
    assert Survey(SQUARE).outcome({"trap": FIRST, "cells": 200_000})[1] == fmpq(1, 4)


def test_which_basins_certainly_differ():
    def enclosed(*ends):
        return Limit("point", (0, 1), bounds=(tuple(map(fmpq, ends)),) * 2)

    point, line = Limit.at(vector("1/2 1/2")), Limit(SET, (0, 1), bounds=((0, 1), (0, 1)), nash=True)
    assert are_apart(point, enclosed("1/4", "1/3"))
    assert are_apart(enclosed("1/4", "1/3"), point)
    assert are_apart(point, line)
    assert not are_apart(enclosed("1/4", "3/4"), point)
    assert not are_apart(point, enclosed("1/4", "3/4"))
    for a, b in [(point, point), (point, enclosed("1/4", "1/2")), (line, line), (line, Limit(SET, nash=True))]:
        assert not are_apart(a, b)


class Curved(Trap):
    """A cone that does not say so, and is measured cell by cell."""

    def measured(self, rows, shares):
        return super().measured(rows, shares)


def share_of(kind, walls, cells=0):
    survey = Survey(question(IDENTITY))
    return survey._trap_share(kind(survey.population, Limit.at(vector("1 0 0")), rows(walls)), cells)


def test_a_cell_counts_only_if_it_is_inside_every_margin():
    assert 0.3 < float(share_of(Curved, "1 -1 0; 1 0 -1", 1500)) < 1 / 3
    assert share_of(Curved, "0 0 0", 9) == 0


@pytest.mark.parametrize("walls", ["0 0 0", "1 -1 0; 0 0 0", "1 -1 0; -1 1 0", "-1 -1 -1"])
def test_a_cone_without_an_inside_has_no_share(walls):
    assert share_of(Trap, walls) == 0


def test_a_cone_is_measured_in_up_to_seven_dimensions():
    def share(size):
        matrix = ";".join(" ".join(map(str, row)) for row in np.eye(size, dtype=int))
        return Survey(question(matrix)).outcome({"trap": [0]})[1]

    assert share(8) == fmpq(1, 8)
    with pytest.raises(Rejected, match="too many dimensions"):
        share(9)


def test_a_vertex_at_which_a_protocol_moves_is_no_limit_to_hide():
    end = Limit("point", bounds=tuple(rows("99/100 1; 0 1/100; 0 1/100")))
    for rate, is_hidden in (("Max(pi_j, 0)/1000", False), ("Max(pi_j - 1, 0)", True)):
        assert Survey(question("2 2 2; 1 1 1; -1 -1 -1", "protocol", rate=rate))._hides_a_vertex(end) == is_hidden


def test_a_protocol_whose_rate_may_be_negative_has_no_certain_region():
    survey = Survey(question("0 1; 1 0", "protocol", rate="pi_j"))
    (trap,) = traps_near(survey.population, [1 / 2] * 2)
    with pytest.raises(Rejected, match="may be negative"):
        survey.outcome({"trap": trap.witness})


def test_a_fence_round_an_inner_sink_needs_a_path_to_it_from_its_first_corner():
    survey = Survey(question(BAD, "logit", noise="1"))
    (trap,) = traps_near(survey.population, [1 / 3] * 3)
    assert survey.outcome(region(trap.witness, "0 0; 1 0; 0 1", path=["1/8"] * 64))[1] == 1
    for fence, steps in (("0 0; 1 0; 0 1", 4), ("0 0; 1/3 1/3; 0 1", 0)):
        with pytest.raises(Rejected, match="no path leads"):
            survey.outcome(region(trap.witness, fence, path=["1/8"] * steps))


def test_a_path_from_a_symmetric_corner_keeps_all_its_shares():
    assert list(map(float, Survey(SQUARE).path_from(*places("1/4 1/4")).shares)) == pytest.approx([0.75, 0.25] * 2)


@pytest.mark.parametrize(
    ("margins", "cells", "share", "tried"),
    [([1], {}, 0, 0), ([1], {"cells": 1}, 1, 1), ([-1, 1], {"cells": 9}, 0, 1), ([0, 1], {"cells": 9}, 0, 9)],
)
def test_the_cells_that_are_tried_are_those_in_doubt_and_no_more_than_stated(margins, cells, share, tried, monkeypatch):
    seen, survey = [], Survey(question(IDENTITY))

    class Even(Trap):
        def measured(self, rows, shares):
            seen.append(shares)
            return list(map(arb, margins))

    monkeypatch.setattr(certain, "confirm", lambda own, _: Even(own, Limit.at(vector("1 0 0")), rows("1 1 1")))
    assert (survey.outcome({"trap": [0], **cells})[1], len(seen)) == (share, tried)


def test_rounding_only_shrinks_a_cone():
    matrix = [["sqrt(5)", "0", "log(2)"], ["1/3", "log(7)", "0"], ["0", "sqrt(2)/2", "2"]]
    survey = Survey(Question({**question(IDENTITY).game, "matrix": matrix}, "replicator", {}))
    for vertex in range(3):
        exact, *rounded = (survey.outcome({"trap": [vertex], "bits": bits})[1] for bits in (0, 1, 4, 60))
        assert 0 < rounded[0] <= rounded[1] < rounded[2] < exact < rounded[2] + fmpq(1, 10**15)
