import pytest

import verify
from tests.kernel.logic.asking import follows, is_refuted, last_of


def test_a_path_of_the_user_s_own_field_leaves_where_it_points_outwards():
    assert is_refuted({"field": {"x": "-1"}, "invariant": "x >= 0"}, x="0")
    assert not is_refuted({"field": {"x": "1"}, "invariant": "x >= 0"}, x="0")


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        ({"field": {"t": "1"}}, "t"),
        ({"field": {"x": "1", "dx": "1"}}, "dx"),
        ({"field": {"x": "x_0"}}, "x_0"),
        ({"field": {"x": "I"}, "integrals": {"I": "x"}}, "I"),
        ({"field": {"x": "1"}, "define": {"x": "2"}}, "x"),
    ],
)
def test_a_name_has_one_meaning(keys, name):
    with pytest.raises(verify.InputError, match=f"the name {name} is taken"):
        last_of({"along": "1 > 0", **keys})


def test_a_field_must_be_continuous_in_the_states_and_in_time():
    for text in ("floor(x)", "floor(t)"):
        with pytest.raises(verify.InputError, match="need not be continuous"):
            last_of({"field": {"x": text}, "along": "x > 0"})
    assert follows({"field": {"x": "floor(a)^2"}, "along": "x >= x_0"})


def test_a_path_may_leave_a_rest_point_at_which_the_field_is_not_lipschitz():
    assert not follows({"field": {"x": "sqrt(x)"}, "invariant": "x <= 0"})


def test_a_field_s_one_velocity_belongs_to_no_action():
    """So a lemma about a game's best response is not taken for it."""
    assert [regime.action for regime in last_of({"field": {"x": "1"}, "along": "x > 0"})[0].system.regimes] == [0]


def test_a_lipschitz_field_does_not_cross_a_curve_that_it_only_touches():
    assert follows({"field": {"x": "-5*x"}, "invariant": "exp(x) > 1"})
