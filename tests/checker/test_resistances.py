import pytest

import verify
from tests.forgery import changed
from tests.stability import certificate, reason


def _forget_a_distance(search):
    far = max(search["distances"], key=lambda text: text != "0")
    search["distances"]["100"] = search["distances"].pop(far)


@pytest.mark.parametrize(
    ("corrupt", "why"),
    [
        (lambda searches: searches[0].update(beyond="100"), "misses a cheaper step"),
        (lambda searches: searches[0].update(beyond=None), "misses a cheaper step"),
        (lambda searches: _forget_a_distance(searches[0]), "past `beyond`"),
        (lambda searches: searches[0]["paths"].reverse(), "no least path"),
        (lambda searches: searches[0]["paths"].pop(), "must be a list of"),
        (lambda searches: searches.reverse(), "does not start at 0"),
        (lambda searches: searches.pop(), "must be a list of"),
    ],
)
def test_forged_searches(corrupt, why):
    forged = certificate("stag")
    corrupt(forged["witness"]["searches"])
    assert why in reason(forged)


@pytest.mark.parametrize("name", ["stag", "split"])
def test_the_pairs_come_in_any_order_but_once_each(name):
    good = certificate(name)
    rows = good["claim"]["resistances"]
    assert reason(changed(good, ("claim", "resistances"), rows[::-1])) is None
    assert reason(changed(good, ("claim", "resistances"), rows[1:]))
    assert reason(changed(good, ("claim", "resistances"), [rows[1], *rows[1:]]))
    assert reason(changed(good, ("claim", "resistances", 0, "resistance"), "77"))


def test_radii_follow_from_the_searches():
    good = certificate("chain")
    assert reason(good) is None
    assert reason(changed(good, ("claim", "classes", 0, "radius"), "2"))
    assert reason(changed(good, ("claim", "wait_order"), "2"))


@pytest.mark.parametrize("distances", [{"0": [0]}, {"0": [0], "3": [1]}])
def test_a_state_at_the_distance_beyond_may_be_listed_or_not(distances):
    good = verify.stable({"transitions": [["a", "b", "eps^3"], ["b", "a", "eps"]]}, resistances=True).certificate
    search = {"distances": distances, "beyond": "3", "paths": [[0, 1]]}
    assert reason(changed(good, ("witness", "searches", 0), search)) is None
