"""Claims about paths that come without hints, and about the user's own field."""

import pytest

from tests.kernel.logic.asking import COPIES, HAWK, STAG, follows, last_of, reasoner
from tests.kernel.logic.test_paths import DECAY, REPLY, UNTIL, pairs
from verify.kernel.logic.arguments import argue
from verify.kernel.logic.courses import _guesses
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.terms import FALSE, Open, number, read_formula, symbol, with_domain
from verify.kernel.logic.values import true_at

STAG_HUNT = {"matrix": STAG, "dynamic": "replicator", "assume": "x1 > 2/3"}
PURE = {"matrix": [["1", "0", "0"], ["0", "1", "0"], ["0", "0", "1"]], "dynamic": "replicator", "tends_to": 1}
PREY = {"x": "x*(1 - y)", "y": "y*(x - 1)"}
ARRIVAL = {**UNTIL, "reaches": "x2 == 1/4", "falls": 2, "rate": "1/4"}
SEQUEL = {**DECAY, "since": "c", "assume": "x1 >= 3/4", "tends_to": 1}
RING = {"x": "x*(1 - x^2 - y^2) - y", "y": "y*(1 - x^2 - y^2) + x"}


@pytest.mark.parametrize(
    ("claim", "changes"),
    [
        (STAG_HUNT | {"tends_to": 1}, {"assume": "x1 >= 2/3"}),
        (STAG_HUNT | {"tends_to": 1}, {"tends_to": 2}),
        (STAG_HUNT | {"tends_to": 1, "dynamic": "best-response"}, {"matrix": HAWK, "assume": []}),
        # The share rises for ever, but towards the rest point at 2/3.
        (STAG_HUNT | {"tends_to": 1}, {"matrix": HAWK, "assume": "x1 < 2/3"}),
        (STAG_HUNT | {"along": "x1 >= x1_0"}, {"assume": "x1 > 1/2"}),
        (PURE | {"assume": "x1 > x2, x1 > x3"}, {"assume": "x1 >= x2, x1 > x3"}),
        ({"field": PREY, "invariant": "x - log(x) + y - log(y) <= 3"}, {"field": PREY | {"x": "x*(2 - y)"}}),
        ({"field": RING, "invariant": "x^2 + y^2 < 1"}, {"invariant": "x^2 + y^2 < 1/2"}),
        # From 0 a solution may leave, or reach it in finite time, unless the field is Lipschitz there.
        ({"field": {"x": "Max(x, 0)"}, "invariant": "x <= 0"}, {"field": {"x": "sqrt(Max(x, 0))"}}),
        ({"field": {"x": "-x"}, "invariant": "x > 0"}, {"field": {"x": "-sqrt(x)"}}),
        ({"field": {"x": "-5*x"}, "invariant": "exp(x) > 1"}, {"field": {"x": "-(x^2)^(1/3)"}}),
        # The derivative vanishes on the boundary only because the gradient does.
        ({"field": {"x": "1"}, "invariant": "x^3 >= 0"}, {"invariant": "x^3 <= 0"}),
        ({"field": {"x": "t"}, "invariant": "x >= 0"}, {"field": {"x": "1 - t"}}),
        ({"field": {"x": "1"}, "assume": "x > 1", "along": "x > t"}, {"field": {"x": "0"}, "along": "x >= 1 + t"}),
        ({"field": {"x": "x^2"}, "assume": "x > 0", "along": "x >= x_0"}, {"along": "x <= 10^9*x_0"}),
    ],
)
def test_a_true_claim_follows_and_its_neighbour_does_not(claim, changes):
    assert follows(claim)
    assert not follows(claim | changes)


def test_a_claim_about_one_field_says_nothing_of_another():
    known = {"field": {"x": "1", "y": "0"}, "along": "x >= x_0 + a*t"}
    assert follows(known, known)
    assert not follows(known, known | {"field": {"x": "1", "y": "1"}})
    assert not follows(known, known | {"field": {"x": "1", "z": "0"}})


def test_a_relation_takes_the_instance_that_define_names():
    general = {"assume": "q > 0", "show": "a*q > 0"}
    assert follows(general, {"define": {"q": "x^2 + 1"}, "show": "a > 0"})
    assert not follows(general, {"define": {"q": "x^2"}, "show": "a > 0"})
    assert not follows({"show": "0*q == 0"}, {"define": {"q": "1/x"}, "show": "0*q == 0"})


def test_a_bound_that_fades_with_an_integral_gives_no_compact_set():
    paths = {"matrix": COPIES, "dynamic": "replicator"}  # x1 rises while x3 > 0, but x1/x2 stays as it is
    fading = {**paths, "integrals": {"I": "1"}, "along": "x3*exp(I) >= x3_0, x1 >= x1_0"}
    assert not follows(fading, {**paths, "tends_to": 1})
    assert follows({**paths, "along": "x3 >= x3_0, x1 >= x1_0"}, {**paths, "tends_to": 1})


def test_a_power_that_is_defined_on_an_open_set_gives_no_compact_set():
    paths = {"matrix": HAWK, "dynamic": "replicator", "assume": "x1 < 2/3, a == 0"}  # x1 rises only to 2/3
    claims = paths | {"invariant": "x1 < 2/3"}, paths | {"tends_to": 1, "steps": "a^(2/3 - x1) == 0"}
    shows = reasoner().shows
    keen = Reasoner(lambda formulas: shows(with_domain(formulas), FALSE))  # a lemma may use that terms are defined
    with pytest.raises(Open, match="in the limit"):
        argue(keen, *last_of(*claims)[:2])


def test_only_a_claim_that_reaches_shows_that_during_ends():
    stretch = STAG_HUNT | {"during": "x1 > 1/2"}
    assert not follows(stretch | {"along": "x1 >= 0"}, stretch | {"reaches": "x1 == 1/2", "falls": 1, "rate": "1/4"})


@pytest.mark.parametrize("action", [1, 2, 3])
def test_the_leads_of_the_action_that_wins_are_tried_as_a_region(action):
    regions = [own for own in _guesses(last_of(PURE | {"tends_to": action})[0]) if len(own) == 2]
    points = [{symbol(f"x{k}"): number(1 + 3 * (k == best)) / 6 for k in (1, 2, 3)} for best in (1, 2, 3)]
    assert [[true_at(own, point) for point in points] for own in regions] == [[k == action for k in (1, 2, 3)]]


@pairs(
    ({"assume": "x2 == 1/4", "show": "a > 0"}, ARRIVAL | {"reaches": "a > 0"}, {"uses": []}),
    (ARRIVAL, {"reaches": "x2 > 1/4"}),
    (ARRIVAL, {"rate": "1/2"}),
    (ARRIVAL, {"rate": ""}),
    (ARRIVAL, {"falls": 1}),
    (ARRIVAL, {"assume": []}),
    (ARRIVAL, {"during": "x2 >= 1/4"}),
    (ARRIVAL, {"during": "x2 > 0", "rate": "0"}),
    (ARRIVAL, {**UNTIL, "reaches": "x1 == 3/4"}, {"assume": []}),
    (ARRIVAL, {**UNTIL, "reaches": "x1 == 3/4"}, {"during": "x2 > 1/5"}),
    ({**DECAY, "tends_to": 1, "rate": "1"}, {"rate": "2"}),
    ({**DECAY, "tends_to": 1, "rate": "1"}, {"tends_to": 2}),
    (ARRIVAL, SEQUEL, {**DECAY, "assume": "x2 > 1/4", "tends_to": 1}, {"tends_to": 2}),
    (ARRIVAL, SEQUEL, {**DECAY, "assume": "x2 > 1/4", "tends_to": 1}, {"uses": ["1"]}),
    (
        ARRIVAL,
        SEQUEL,
        SEQUEL | {"assume": "x1 > 3/4"},
        {**DECAY, "assume": "x2 > 1/4", "tends_to": 1, "uses": ["0", "1"]},
        {"uses": ["0", "2"]},
    ),
    (
        ARRIVAL,
        SEQUEL,
        SEQUEL | REPLY,
        {**DECAY, "assume": "x2 > 1/4", "tends_to": 1, "uses": ["0", "1"]},
        {"uses": ["0", "2"]},
    ),
    (
        ARRIVAL,
        SEQUEL,
        ARRIVAL | {"during": "x2 > 1/5", "reaches": "x2 == 1/5"},
        {**DECAY, "assume": "x2 > 1/4", "tends_to": 1, "uses": ["0", "1"]},
        {"uses": ["0", "1", "2"]},
    ),
    (ARRIVAL, {"during": "x2 > 1/4, x1 >= 0"}),
)
def test_a_stretch_ends_and_a_share_tends_to_1_only_by_the_rules(claims, changes):
    assert follows(*claims)
    assert not follows(*claims[:-1], claims[-1] | changes)


def test_a_region_and_what_is_assumed_of_the_start_may_keep_each_other():
    assert follows({"field": {"x": "y - 9*x", "y": "x - 9*y"}, "assume": "y >= 0", "invariant": "x >= 0"})


def test_an_invariant_and_a_guess_are_each_tried_as_a_whole():
    field = {"x": "y", "y": "x", "z": "x"}
    assert follows({"field": field, "invariant": "x >= 0, y >= 0"})
    assert follows({"field": field, "assume": "x >= 0, y >= 0", "along": "z >= z_0"})


def test_the_share_of_the_action_that_wins_is_guessed_never_to_fall():
    regions = list(_guesses(last_of(PURE | {"tends_to": 2})[0]))
    assert regions[-1] == [read_formula("x2 >= x2_0")]
