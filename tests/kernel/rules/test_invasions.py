"""Chances of fixation that can be worked out by hand."""

import pytest
from flint import arb

import verify
from verify.kernel.rules import invasions
from verify.kernel.rules.moran import Moran

HUNT = verify.Game.symmetric([["2", 0], ["3/2", 1]])
GROUP = verify.Game.from_group(None, 2, ["2*n1", "3/2*n1 + n2"])
TRIO = verify.Game.from_group(None, 3, ["n1", "n2"])


def chain(game, size=3, count=1, selection="2"):
    return invasions.Invasions(Moran(game, {"population": size, "populations": count, "selection": selection}))


@pytest.mark.parametrize("game", [HUNT, GROUP])
def test_one_population(game):
    """One hare among stags leads by 1/2, and two by 5/4."""
    assert chain(game).fixation(0, 0, 1).overlaps(1 / (1 + arb(-1).exp() + arb(-3.5).exp()))
    assert chain(game).fixation(0, 1, 0).overlaps(1 / (1 + arb(2.5).exp() + arb(3.5).exp()))
    assert (list(chain(game).pairs()), chain(game).profile([1])) == ([(0, 0, 1)], [2, 2])


def test_several_populations():
    own = chain(verify.Game([[[2, 0, 1], ["3/2", 1, 1]], [[0] * 3] * 2]), count=2)
    assert sorted(own.pairs()) == [(0, k, k + 3) for k in range(3)] + [
        (1, a + k, b + k) for k in (0, 3) for a, b in ((0, 1), (0, 2), (1, 2))
    ]
    assert own.fixation(0, 0, 3).overlaps(1 / (1 + arb(1).exp() + arb(2).exp()))
    assert own.fixation(0, 2, 5).overlaps(1 / arb(3))
    assert chain(HUNT, count=2, selection="0").fixation(0, 0, 2).rel_accuracy_bits() > 40


@pytest.mark.parametrize(
    ("limit", "most", "game", "count"),
    [
        ("CLASSES", 4, HUNT, 2),
        ("INVASIONS", 8, HUNT, 2),
        ("TERMS", 6, HUNT, 1),
        ("TERMS", 24, GROUP, 1),
        ("TERMS", 36, TRIO, 1),
    ],
)
def test_limits(monkeypatch, limit, most, game, count):
    monkeypatch.setattr(invasions, f"MAX_{limit}", most)
    chain(game, count=count)
    monkeypatch.setattr(invasions, f"MAX_{limit}", most - 1)
    with pytest.raises(verify.InputError, match=f"has {most}|have {most}"):
        chain(game, count=count)


def test_a_profile_has_an_action_for_each_player():
    assert [chain(HUNT).profile([1]), chain(HUNT, count=2).profile([1, 0])] == [[2, 2], [2, 1]]


def test_a_lead_of_one_is_no_tie():
    own = chain(verify.Game([[[0], [1]], [[0], [0]]]), count=2, selection="1")
    assert own.fixation(0, 0, 1).overlaps(1 / (1 + arb(-1).exp() + arb(-2).exp()))
