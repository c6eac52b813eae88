import pytest

from tests.kernel.logic.asking import HAWK, STAG, is_refuted


@pytest.mark.parametrize(
    ("matrix", "dynamic", "keys", "x1", "expected"),
    [
        (STAG, "replicator", {"invariant": "x1 > 1/2"}, "1/2", True),
        (STAG, "replicator", {"invariant": "x1 >= 1/2"}, "1/2", True),
        (STAG, "replicator", {"invariant": "x1 >= 1/2"}, "3/5", False),
        (STAG, "replicator", {"invariant": "x1 >= 2/3"}, "2/3", False),
        (STAG, "replicator", {"invariant": "x1 >= 1/2", "assume": "x1 > 2/3"}, "1/2", False),
        (STAG, "replicator", {"invariant": "x1 > 1/2", "assume": "x1 > 2/3"}, "1/2", False),
        (STAG, "replicator", {"invariant": "x1 > 1/2", "assume": "x1 <= 1/2"}, "1/2", False),
        (STAG, "replicator", {"invariant": "x1 >= 1/2", "during": "x1 >= 1/2"}, "1/2", False),
        (STAG, "replicator", {"invariant": "x1 > 1/2", "assume": "log(2) > 0"}, "1/2", True),
        (STAG, "best-response", {"invariant": "x1 >= 2/3"}, "2/3", True),
        (STAG, "best-response", {"invariant": "x1 > 2/3"}, "2/3", False),
        (STAG, "imitate-best", {"invariant": "x1 >= 2/3"}, "2/3", False),
        (STAG, "imitate-best", {"invariant": "x1 >= 1/2"}, "1/2", True),
        (STAG, "imitate-best", {"invariant": "x1 >= 3/4"}, "3/4", False),
        (HAWK, "best-response", {"invariant": "x1 <= 2/3"}, "2/3", False),
        (HAWK, "imitate-best", {"invariant": "x1 < 2/3"}, "2/3", True),
    ],
)
def test_states_through_which_a_path_leaves(matrix, dynamic, keys, x1, expected):
    assert is_refuted({"matrix": matrix, "dynamic": dynamic, **keys}, x1=x1, x2=f"1 - {x1}") == expected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"along": "x1 > x1_0"}, True),
        ({"along": "x1 > x1_0", "later": True}, False),
        ({"along": "x2 > x2_0", "later": True}, True),
        ({"along": "x1 >= x1_0 + t"}, True),
        ({"along": "x1 >= x1_0 - t"}, False),
        ({"along": "x1 > 4/5", "during": "x1 > 4/5"}, False),
        ({"along": "log(x2 - 1/2) > 0"}, False),
        ({"along": "x2 > 1/4", "assume": "x2 > 1/4"}, False),
    ],
)
def test_starts_that_break_a_claim_at_once(keys, expected):
    assert is_refuted({"matrix": STAG, "dynamic": "replicator", **keys}, x1_0="3/4", x2_0="1/4") == expected


@pytest.mark.parametrize(
    ("matrix", "dynamic", "x1", "expected"),
    [
        (STAG, "best-response", "3/5", True),
        (STAG, "best-response", "2/3", False),
        (STAG, "replicator", "2/3", True),
        (STAG, "replicator", "3/4", False),
        (HAWK, "combination", "3/4", True),
        ([["1", "1"], ["1", "0"]], "replicator", "1/2", False),
    ],
)
def test_starts_that_do_not_tend_to_an_action(matrix, dynamic, x1, expected):
    claim = {"matrix": matrix, "dynamic": dynamic, "tends_to": 1, "define": {"p": "1/2"}}
    assert is_refuted(claim, x1_0=x1, x2_0=f"1 - {x1}") == expected


@pytest.mark.parametrize(
    ("speed", "keys", "expected"),
    [
        ("-1", {"invariant": "x >= 0"}, True),
        ("-1", {"invariant": "x > 0"}, True),
        ("-1 - sqrt(x)", {"invariant": "x >= 0"}, False),  # no solution starts at 0
        ("-1 + 10^9*t^2", {"invariant": "x > 0"}, False),  # nor was there a time before 0
    ],
)
def test_a_field_must_have_the_path_that_leaves(speed, keys, expected):
    assert is_refuted({"field": {"x": speed}, **keys}, x="0") == expected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"along": "x > 2"}, True),
        ({"along": "abs(x) > 2", "during": "x > 0, x != 3"}, True),
        ({"along": "floor(x) < 1/2"}, False),  # it holds as soon as x has fallen
        ({"along": "x > 2", "during": "x >= 1"}, False),  # during ceases at once, here and below
        ({"along": "x > 2", "during": "floor(x) > 1/2"}, False),
        ({"along": "x > 2", "during": "sqrt(x - 1) > -1"}, False),
        ({"along": "x > 2", "during": "I < 1", "integrals": {"I": "sqrt(x - 1)"}}, False),
        ({"along": "x > 2", "during": "I < 1", "integrals": {"I": "1/floor(x)"}}, False),
    ],
)
def test_a_claim_for_later_must_fail_after_the_start(keys, expected):
    claim = {"field": {"x": "-1"}, **keys}
    assert is_refuted(claim, x_0="1")
    assert is_refuted(claim | {"later": True}, x_0="1") == expected


def test_a_whole_start_cannot_be_moved_back_from_the_boundary():
    claim = {"field": {"x": "Min(0, x - 1/2)"}, "invariant": "x > 0"}
    assert is_refuted(claim, x="0")
    assert not any(is_refuted(claim | {"integers": "x_0"}, **{name: "0"}) for name in ("x", "x_0"))


@pytest.mark.parametrize(
    ("dynamic", "during", "x1", "expected"),
    [
        ("replicator", "x1 >= 3/4", "3/4", True),
        ("replicator", "x1 <= 3/4", "3/4", False),
        ("replicator", "x1 >= 3/4, t <= 0", "3/4", False),
        ("replicator", "x1 >= 3/4, t >= 0", "3/4", True),
        ("best-response", "x1 >= 3/4", "3/4", True),
        ("best-response", "x1 >= 1/2", "1/2", False),
    ],
)
def test_a_start_on_the_edge_of_during_counts_if_its_path_goes_in(dynamic, during, x1, expected):
    claim = {"matrix": STAG, "dynamic": dynamic, "along": "x1 > 4/5", "during": during, "later": True}
    assert is_refuted(claim, x1_0=x1, x2_0=f"1 - {x1}") == expected


def test_a_field_has_no_past_if_any_of_its_rates_depends_on_time():
    field = {"x": "-1 + 10^9*t^2", "y": "0"}
    assert not is_refuted({"field": field, "invariant": "x > 0"}, x="0", y="0")
    assert is_refuted({"field": field | {"x": "-1"}, "invariant": "x > 0"}, x="0", y="0")


def test_an_equation_under_during_ceases_at_once_on_a_path_that_moves():
    assert not is_refuted({"field": {"x": "1"}, "along": "x > 2", "during": "x == 1", "later": True}, x_0="1")


@pytest.mark.parametrize(
    ("dynamic", "x1", "expected"), [("smith", "2/3", True), ("smith", "3/4", False), ("logit", "2/3", False)]
)
def test_under_another_dynamic_a_path_at_rest_tends_to_no_action(dynamic, x1, expected):
    claim = {"matrix": STAG, "dynamic": dynamic, "tends_to": 1, "define": {"noise": "1"}}
    assert is_refuted(claim, x1_0=x1, x2_0=f"1 - {x1}") == expected


def test_a_population_with_one_action_rests_at_its_limit():
    claim = {"matrix": [["0"], ["0"], ["0"]], "populations": "1,2", "dynamic": "smith"}
    start = {"x1_0": "1", "x2_0": "1/2", "x3_0": "1/2"}
    assert [is_refuted(claim | {"tends_to": action}, **start) for action in (1, 2)] == [False, True]
