import os
import random

import pytest

import verify
from tests.forgery import changed
from tests.stability import reason
from tests.theorems import agrees, proved, refusal
from verify.kernel.theory import contagion

STAG = {"matrix": [[4, 0], [3, 2]]}


def test_it_agrees_with_the_chain_on_odd_and_even_rings():
    rng, answered = random.Random(1), 0
    for _ in range(2000 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 50):
        width = rng.choice([2, 2, 3])
        game = {"matrix": [[rng.randint(0, 2) + 2 * (a == b) for b in range(width)] for a in range(width)]}
        size, revision = rng.randint(5, 7 if width == 2 else 5), rng.choice(["sequential", "independent"])
        for rule, options in (
            ("ring", {"population": size, "neighbours": rng.randint(1, 2)}),
            ("network", {"graph": f"ring:{size}", "revision": revision}),
        ):
            if refusal(game, rule, **options) is None:
                bounds, chain = agrees(game, rule, **options), verify.stable(game, rule, radius=True, **options)
                (row,) = (row for row in chain.classes if row.stable)
                assert row.radius is None or bounds.radius_at_least <= row.radius
                assert (row.coradius or 0) <= bounds.coradius_at_most
                answered += 1
    assert answered > 15


@pytest.mark.parametrize(
    ("matrix", "reach", "block"),
    [
        ([[4, 0], [3, 2]], 1, 2),
        ([[4, 0], [3, 2]], 3, 4),
        ([[1, 0], [0, 9]], 5, 3),
        ([[1, 0], [0, 9]], 4, 2),
        ([[0, 0], [1, 1]], 2, 1),
    ],
)
def test_the_block_is_one_more_than_the_neighbours_who_force_the_action(matrix, reach, block):
    result = proved({"matrix": matrix}, "ring", population=1001, neighbours=reach, method="auto", limit=True)
    assert (result.radius_at_least, result.coradius_at_most) == (1001 // block, block)
    assert [(row.profile, row.size, row.potential, row.limit) for row in result.classes] == [([2, 2], 1, None, 1)]
    assert result.stable == [",".join("2" * 1001)]
    assert len(repr(result)) < 2000 > len(verify.check(result.certificate).claim)


def test_it_says_from_what_size_it_would_work():
    assert "from 20 players on" in refusal(STAG, "ring", population=19, neighbours=3)
    assert refusal(STAG, "ring", population=20, neighbours=3) is None
    assert proved(STAG, "ring", population=9, neighbours=4).radius_at_least == 6
    assert "1,000,000 players" in refusal(STAG, "ring", population=10**6 + 1)
    assert "ring:1000" in refusal(STAG, "network", graph="star:9")


@pytest.mark.parametrize("matrix", [[[1, 0], [0, 1]], [[6, 0, 0], [5, 7, 5], [0, 5, 8]], [[0, 3], [1, 0]]])
def test_a_tie_or_mere_risk_dominance_is_not_enough(matrix):
    assert "no action is the only best reply" in refusal({"matrix": matrix}, "ring", population=1000, method="auto")


def test_forgeries():
    certificate = proved(STAG, "ring", population=30).certificate
    assert "radius_at_least" in reason(changed(certificate, ("claim", "radius_at_least"), "16"))
    assert "no action" in reason(changed(certificate, ("problem", "game", "payoffs"), [[["1", "0"], ["0", "1"]]] * 2))
    assert "Ellison" in verify.check(certificate).trusted[0]


def test_a_refusal_in_symbols_promises_only_what_the_theorem_gives():
    game, options = {"matrix": [["a", 0], [0, 1]]}, {"population": 1000, "assume": "a > 0"}
    assert "answers some values of the symbols" in refusal(game, "ring", method="auto", **options)
    assert "population=21. That is so where a = 1" in refusal(game, "ring", **options)


def test_the_limit_on_players_is_met_exactly(monkeypatch):
    monkeypatch.setattr(contagion, "MAX_PLAYERS", 30)
    assert refusal(STAG, "ring", population=30) is None
    assert "limit is 30 players" in refusal(STAG, "ring", population=31)
