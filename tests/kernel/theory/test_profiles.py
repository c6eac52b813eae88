import pickle
from random import Random

import pytest

import verify
from verify.base.lazy import Lazy
from verify.kernel.rules import hypotheses
from verify.kernel.theory import profiles


@pytest.mark.parametrize(("seed", "levels"), [(1, 1000), (2, 1000), (3, 9)])
def test_rows_on_demand_are_the_rows_spelled_out(monkeypatch, seed, levels):
    draw = Random(seed).randrange
    game = verify.Game([[[draw(levels) for _ in range(11)] for _ in range(13)] for _ in range(2)])
    spelled = verify.stable(game, method="theorem")
    for module in (hypotheses, profiles):
        monkeypatch.setattr(module, "MAX_SPELLED", 0)
    lazy = verify.stable(game, method="theorem")
    assert isinstance(lazy._answer["classes"], Lazy)
    assert (lazy.to_json(), repr(lazy), lazy.classes) == (spelled.to_json(), repr(spelled), spelled.classes)
    assert pickle.loads(pickle.dumps(lazy._answer)) == spelled.to_json()
    assert verify.check(lazy.certificate).valid
    assert (
        verify.table("stable", game, method="theorem", vary={"rule": ["trial-and-error"]}).rows[0].standing == "exact"
    )
    forged = lazy.certificate
    forged["claim"]["classes"][-2]["potential"] = "1"
    assert not verify.check(forged).valid


@pytest.mark.parametrize("most", [3, 4])
def test_rows_are_spelled_out_up_to_a_limit(monkeypatch, most):
    monkeypatch.setattr(profiles, "MAX_SPELLED", most)
    ranking = profiles.of_profiles(verify.load("example:assurance"), [5, 2, 7, 2], 9, 1)
    assert (ranking.stable, isinstance(ranking.classes, list)) == ({0: [1, 3]}, most == 4)
