"""Each rule about paths derives a true claim, and not the false one beside it."""

import pytest

from tests.kernel.logic.asking import HAWK, STAG, follows, last_of, reasoner
from verify.kernel.logic.paths import Aim, Stretch, show_along
from verify.kernel.logic.terms import Open, conjuncts, read_formula

REPLY, REPLICATOR = ({"matrix": STAG, "dynamic": name} for name in ("best-response", "replicator"))
# Action 1 dominates, so x2 = x2_0 exp(-t).
DECAY = {"matrix": [["1", "1"], ["0", "0"]], "dynamic": "best-response"}
REGION = {**REPLY, "invariant": "x1 > 2/3"}
UNTIL = {**DECAY, "assume": "x2 > 1/4", "during": "x2 > 1/4"}


def pairs(*rows):
    return pytest.mark.parametrize(("claims", "changes"), [(row[:-1], row[-1]) for row in rows])


@pairs(
    (REGION, {"invariant": "x1 > 1/2"}),
    (REGION, {"invariant": "x1 >= 2/3"}),
    (REGION, {"invariant": "x1 > 2/3, x1 < 3/4"}),
    (REGION, {"invariant": "x1 != 3/4"}),
    ({**REPLY, "matrix": HAWK, "invariant": "x1 <= 3/4"}, {"invariant": "x1 <= 2/3, x1 > 1/2, x1 < 2/3"}),
    ({**REPLICATOR, "invariant": "x1 >= 2/3"}, {"invariant": "x1 <= 3/4"}),
    ({**REPLICATOR, "invariant": "x1 == 2/3"}, {"invariant": "x1 == 3/4"}),
    ({**REPLICATOR, "invariant": "x1^2 >= 9/16"}, {"invariant": "(x1 - 3/4)^3 <= 0"}),
    ({**REPLICATOR, "invariant": "x1^2 >= 4/9"}, {"invariant": "x1^2 >= 1/4"}),
    ({**REPLICATOR, "invariant": "x1^2 > 4/9"}, {"invariant": "x1^2 > 1/4"}),
    ({**REPLY, "invariant": "x1 > 1/2", "assume": "x1 > 2/3"}, {"assume": "x1 > 3/5"}),
    ({**DECAY, "invariant": "log(x1) > -1"}, {"invariant": "1/(3/4 - x1) > 0"}),
    (
        {
            **DECAY,
            "dynamic": "imitate-best",
            "matrix": [["a", "a"], ["0", "0"]],
            "assume": "a > 0",
            "invariant": "x1 > 1/2",
        },
        {"assume": "a >= 0"},
    ),
    ({**DECAY, "along": "x2 == x2_0*exp(-t)", "cofactor": "1"}, {"along": "x2 == 2*x2_0*exp(-t)"}),
    ({**DECAY, "along": "x2 <= x2_0*exp(-t)", "cofactor": "1"}, {"along": "x2 <= x2_0*exp(-2*t)"}),
    ({**DECAY, "along": "x2 > 0", "cofactor": "1"}, {"along": "x2 > x2_0/2", "cofactor": "1/(x2 - x2_0/2)"}),
    ({**DECAY, "along": "x2 == x2_0 - X", "integrals": {"X": "x2"}}, {"integrals": {"X": "x1"}}),
    ({**DECAY, "along": "x1 > x1_0", "later": True}, {"later": False}),
    ({**DECAY, "along": "x1 > x1_0", "later": True}, {"along": "x1 + x2 > 1"}),
    ({**DECAY, "along": "x1 > x1_0", "later": True}, {"along": "x2 > x2_0"}),
    ({**REPLY, "along": "x1 >= x1_0", "during": "x1 > 2/3"}, {"during": "x1 >= 2/3"}),
    ({**UNTIL, "along": "x2 >= 1/4"}, {"along": "x2 > 1/4"}),
    ({**DECAY, "along": "x1 > 0", "steps": "x1 < 1"}, {"along": "x1 <= x1_0", "steps": "x1 <= x1_0"}),
    (REGION, {**REPLY, "assume": "x1 > 3/4", "along": "x1 >= x1_0"}, {"assume": "x1 > 1/2"}),
    (
        REGION,
        {**REPLY, "assume": "x1 > 3/4", "along": "x1 >= x1_0"},
        {"since": "c", "assume": "x1_0 > 3/4, x2_0 > 0, x1_0 + x2_0 == 1", "along": "x1 >= x1_c"},
    ),
    (REGION, {**REPLY, "assume": "x1 > 3/4", "along": "x1 > 2/3"}, {"matrix": STAG[::-1]}),
    ({**UNTIL, "along": "x2 >= 1/4"}, {**UNTIL, "along": "x2 > 1/5"}, {"during": "x2 > 1/9"}),
    ({"assume": "x2 > 1/4", "show": "x1 < 3/4"}, {**UNTIL, "along": "x1 < 4/5"}, {"along": "x1 < 3/4"}),
    ({"assume": "x2 > 0", "show": "a > 0"}, {**DECAY, "along": "a*t >= 0"}, {"uses": []}),
    (
        {**REPLY, "best": 1, "show": "a > 0"},
        {**REPLY, "during": "x1 > 2/3", "along": "a*t >= 0"},
        {"during": "x1 < 2/3"},
    ),
    (REGION, {"cofactor": "-5"}),
    ({**REPLY, "invariant": "x1^2 >= 4/9 + 1/10^9"}, {"invariant": "x1^2 >= 4/9"}),
    ({**REPLY, "assume": "x1 > 3/4", "along": "x1^2 >= 4/9 + 1/10^9"}, {"along": "x1^2 <= 9/10"}),
    ({"assume": "b > 0", "show": "a > 0"}, {**DECAY, "assume": "b > 0", "along": "a*t >= 0"}, {"assume": []}),
    (
        {"assume": "x2 > 1/4", "show": "a > 0"},
        {**DECAY, "during": "a > 0", "along": "b*t >= 0"},
        {**UNTIL, "along": "b*t >= 0"},
        {"uses": "1"},
    ),
)
def test_a_true_claim_follows_and_its_neighbour_does_not(claims, changes):
    assert follows(*claims)
    assert not follows(*claims[:-1], claims[-1] | changes)


def test_a_path_that_rests_on_the_boundary_is_not_inside_later():
    claim = {"field": {"x": "x"}, "assume": "x >= 0", "along": "x > 0", "later": True}
    assert follows(claim | {"field": {"x": "1"}})
    assert not follows(claim)


def test_a_rest_point_is_not_reached_however_negative_the_payoffs():
    assert follows({"matrix": [["-10", "0"], ["0", "-20"]], "dynamic": "replicator", "invariant": "x1^2 > 4/9"})


def test_a_whole_power_of_a_state_may_be_shown_though_not_assumed():
    assert follows({"field": {"x": "0"}, "integers": "n", "assume": "x > 0", "along": "x^n > 0"})


@pytest.mark.parametrize("region", ["x >= 0, y >= 0", "x^3 >= 1, y^3 >= 1"])
def test_two_sides_may_each_hold_only_because_the_other_does(region):
    """The field only touches the first region, and points into the second, which is not given as a polytope."""
    assert follows({"field": {"x": "y", "y": "x"}, "invariant": region})
    assert not follows({"field": {"x": "y", "y": "-x"}, "invariant": region})


def test_a_basin_takes_the_instance_that_define_names():
    general = {"matrix": [["A", "0"], ["0", "1"]], "dynamic": "replicator", "assume": "A*x1 > x2", "tends_to": 1}
    basin = {"matrix": [["N", "0"], ["0", "1"]], "dynamic": "replicator", "basin_of": 1, "for_large": "N"}
    assert follows(general, basin | {"define": {"A": "N"}})
    assert not follows(general, basin)
    assert not follows(general, basin | {"define": {"A": "N^2"}})
    assert not follows(general, basin | {"define": {"A": "1/N"}, "matrix": [["1/N", "0"], ["0", "1"]]})
    for changes in ({"tends_to": 2}, {"dynamic": "imitate-best"}):
        assert not follows(general | changes, basin | {"define": {"A": "N"}})


def test_a_basin_takes_no_instance_that_moves():
    paths = {"matrix": [["N", "0"], ["0", "1"]], "dynamic": "replicator"}
    general, basin = paths | {"assume": "a > 0, b > 0", "tends_to": 1}, paths | {"basin_of": 1, "for_large": "N"}
    assert follows(general, basin | {"define": {"a": "1", "b": "1"}})
    assert not follows(general, basin | {"define": {"a": "1", "b": "x1^2 + 1"}})


@pytest.mark.parametrize(
    ("system", "region", "lasting", "expected"),
    [
        ({"field": {"x": "y", "y": "0"}}, "x >= 0", "y > 0", True),
        ({"field": {"x": "y", "y": "0"}}, "x >= 0", "y >= 0", False),  # which need not hold beside the path
        ({"field": {"x": "1", "y": "-1"}}, "x >= 0, y^3 >= 0", "1 > 0", False),
        (REPLY, "x1 > 2/3", "1 > 0", True),  # one action is best inside, though two tie on the face
        (REPLY, "x1 >= 2/3", "1 > 0", False),
        (REPLY | {"matrix": HAWK}, "x1 <= 3/4", "1 > 0", True),  # and here one is best on the face
        (REPLY | {"matrix": [["1", "0", "0"], ["0", "1", "0"], ["-1"] * 3]}, "x3 <= 1/2", "1 > 0", False),
    ],
)
def test_nagumo_needs_a_polytope_and_one_field_near_each_face(system, region, lasting, expected):
    statement = last_of(system | {"invariant": region})[0]
    aim = Aim(conjuncts(statement.goals), conjuncts([read_formula(lasting)]))
    assert Stretch(reasoner(), statement, [], aim).only_touches(aim.region) == expected


def test_a_lipschitz_field_does_not_reach_a_curve_that_it_only_touches():
    statement = last_of({"field": {"x": "-5*x"}, "invariant": "exp(x) > 1"})[0]
    assert show_along(reasoner(), statement, [], Aim(statement.goals)) is None


def test_a_strict_relation_lasts_if_it_holds_at_the_start_and_not_if_it_only_nearly_does():
    region = [read_formula("x > 0")]
    above, on = (last_of({"field": {"x": "0"}, "assume": start, "along": "x > 0"})[0] for start in ("x > 0", "x >= 0"))
    assert show_along(reasoner(), above, [], Aim(region)) is None
    with pytest.raises(Open):
        show_along(reasoner(), on, [], Aim(region, later=True))


def test_a_lemma_counts_at_the_end_of_a_stretch_or_in_one_regime():
    statement, used, _ = last_of({"assume": "x2 > 0", "show": "a > 0"}, {**DECAY, "along": "x1 > 0"})
    assert read_formula("a > 0") in Stretch(reasoner(), statement, used, Aim()).end
    above, below = ({"assume": f"x1 {sign} 2/3", "show": "a > 0"} for sign in (">=", "<="))
    assert follows(above, below, {**REPLY, "along": "a*t >= 0"})
    assert not follows(above, {**REPLY, "along": "a*t >= 0"})
