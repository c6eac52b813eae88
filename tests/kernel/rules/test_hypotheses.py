import pytest

import verify
from verify.kernel.rules import hypotheses
from verify.kernel.rules.hypotheses import Hypotheses

# The first player's payoff does not depend on the second.
APART, LINKED = verify.Game([[[1, 1], [2, 2]], [[1, 2], [3, 4]]]), verify.Game.symmetric([[4, 0], [3, 2]])


@pytest.mark.parametrize(("game", "is_linked"), [(APART, False), (LINKED, True)])
def test_each_hypothesis_is_asked_by_its_name(game, is_linked):
    own = Hypotheses(game, {"met": None, "broken": {"players": [3]}})
    holds = {name: own.holds(name) for name in own.names}
    assert holds == {"interdependence": is_linked, "met": True, "broken": False}
    assert own.to_json([], holds, [])["theorem_applies"] == is_linked


@pytest.mark.parametrize("spelled", [6, 5])
def test_profiles_are_the_same_when_made_on_demand(monkeypatch, spelled):
    monkeypatch.setattr(hypotheses, "MAX_SPELLED", spelled)
    game = verify.Game([[["1/2", 0, 1], [0, 2, 1]], [[1, 0, 0], [0, 1, 3]]])
    rows = Hypotheses(game, {}).to_json([], {"interdependence": True}, [])["profiles"]
    assert [row["profile"] for row in rows] == [[a, b] for a in (1, 2) for b in (1, 2, 3)]
    assert [row["welfare"] for row in rows] == ["3/2", "0", "1", "0", "3", "4"]
    assert [row["instability"] for row in rows] == ["0", "2", "1", "3", "2", "0"]
    assert isinstance(rows, list) == (spelled == 6)
    assert spelled == 6 or rows.leading == [rows[0]]  # a summary looks there for an equilibrium


def test_the_theorem_needs_every_hypothesis_that_is_required():
    own = Hypotheses(LINKED, {"broken": {"players": [3]}})
    own.required = own.names
    assert not own.to_json([], {"interdependence": True, "broken": False}, [])["theorem_applies"]
