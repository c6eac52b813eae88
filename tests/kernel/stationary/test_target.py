import pytest

import verify
from tests.stationary import chain, holds

FORK = chain("s t 1/2", "t s 1/3", "s a eps", "t b eps^2", "b c 1/2", "c b 1/4", "u a eps", "z z 1", "v u eps")
HUNT = verify.Game.symmetric([[4, 0], [3, 2]], ["Stag", "Hare"])
KMR = {"rule": "kmr", "population": 4, "revision": "sequential", "epsilon": "1/10"}


def test_a_target_is_named_as_in_the_text_though_it_is_no_class():
    found = [
        verify.stable("example:prisoners-dilemma", **KMR, target_states=own).target.mass
        for own in ("all Cooperate", "4,0")
    ]
    assert found[0] == found[1]


def test_a_target_that_some_states_never_reach():
    result = verify.stable(FORK, epsilon="1/10", target_states="{b;c}")
    assert (result.target.states, result.target.wait, result.target.mass.high) == (2, None, 0)
    assert [own.low for own in result.target.masses] == [0, 1, 0]
    assert "never reached" in repr(result)
    assert verify.check(result.certificate).valid


@pytest.mark.parametrize(
    ("relation", "names"),
    [("x1 >= 3/4", ["3,1", "4,0"]), ("0 < x2 < 1, x1 != q", ["1,3", "3,1"]), ("sqrt(x1) > 2/3", ["2,2", "3,1", "4,0"])],
)
def test_a_relation_is_the_states_at_which_it_holds(relation, names):
    found = verify.stable(HUNT, **KMR, target=relation, set={"q": "1/2"} if "!= q" in relation else {}).target
    assert {**found, "given": names} == verify.stable(HUNT, **KMR, target_states=names).target


def test_the_time_in_a_target_is_at_most_1():
    found = verify.stable(chain("a b eps", "b a 1/2"), epsilon="1e-20", target_states="a").target
    assert [found.mass.high, found.masses[0].high] == [1, 1]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (HUNT, {"target": "x1 > 0", "epsilon": None}, "needs --epsilon"),
        (HUNT, {"target": "x3 > 0"}, "x1 to x2"),
        (HUNT, {"target": "x1"}, "a comparison"),
        (HUNT, {"target": "4,0"}, "--target-states"),
        (HUNT, {"target": "x1/x2 > 1"}, "at the shares 1, 0"),
        (HUNT, {"target": "x1 > 0", "target_states": ["0,4"]}, "either"),
        (HUNT, {"target_states": ["5,0"]}, "no state is called '5,0'"),
        (HUNT, {"target_states": []}, "empty"),
        (FORK, {"target": "x1 > 0"}, "--target-states"),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.stable(source, **(KMR if source is HUNT else {"epsilon": "1/10"}) | options)


def test_a_wait_is_no_share_and_may_be_above_1():
    assert holds(verify.stable(chain("a b eps", "b a 1/2"), epsilon="1/10", target_states="b").target.wait, 10)


def test_a_chain_of_one_state_has_its_shares():
    assert verify.stable([[[1]], [[1]]], "logit", epsilon="1/10", target="x1 = x2").target.mass.low == 1
