from math import exp, log

import pytest

from tests.dynamics import asked
from tests.reference_fields import GAMES, LAWS, velocity
from verify.kernel.dynamics.charts import Charts, Expander
from verify.search.basins.floating import FLOATS

START, SHARES = "2/5,3/5;1/2,1/5,3/10", [0.4, 0.6, 0.5, 0.2, 0.3]


def charts(dynamic, start=START, **options):
    return Charts(asked(GAMES["two"], dynamic, start, **options).population())


@pytest.mark.parametrize("law", ["replicator", "copying", "logit", "smith"])
def test_a_short_step_along_the_series_follows_the_field(law):
    dynamic, options, parameter = LAWS[law]
    own, field, t = charts(dynamic, **options), velocity(GAMES["two"], dynamic, float, parameter), 1e-3
    position, expander = own.origin(FLOATS), Expander(own, FLOATS, lambda a, b: sum(map(float.__mul__, a, b)))
    assert (own.first, own.is_logarithmic) == ((1, 2), law in ("replicator", "copying"))
    assert own.shares(position, own.first, FLOATS) == pytest.approx(SHARES)
    switches = expander.switches(own.first)(position)
    series = expander.expand(position, own.first, tuple(u > 0 for u in switches), 3)
    assert [terms[0] for terms in series.switches] == pytest.approx(switches)
    assert own.jumps(own.first) == [False] * len(switches)
    after = own.shares([sum(c * t**k for k, c in enumerate(terms)) for terms in series.position], own.first, FLOATS)
    middle = field([x + v * t / 2 for x, v in zip(SHARES, field(SHARES), strict=True)])
    assert after == pytest.approx([x + v * t for x, v in zip(SHARES, middle, strict=True)], abs=1e-7)


def test_the_anchor_moves_to_an_action_that_is_well_ahead():
    own, position = charts("replicator"), [0.5, log(9), 0.0]
    assert own.anchored([0.5, 0.9, 0.0], (1, 2)) == (1, 2)
    assert own.anchored([1.5, 0.0, 0.0], (1, 2)) == (0, 2)
    assert (new := own.anchored(position, (1, 2))) == (0, 3)
    expected = [1 / (1 + exp(-0.5)), 1 / (1 + exp(0.5)), 1 / 11, 9 / 11, 1 / 11]
    assert own.shares(own.moved(position, (1, 2), new), new, FLOATS) == pytest.approx(expected)
    assert charts("smith").anchored(position, (1, 2)) == (1, 2)


def test_an_absent_action_has_no_logarithm():
    own = Charts(asked({"fitness": ["x1^2", "1"]}, "imitate-best", "1,0").population())
    assert own.origin(FLOATS) == [0]
    assert own.shares([0.25], own.first, FLOATS) == [0.75, 0.25]
