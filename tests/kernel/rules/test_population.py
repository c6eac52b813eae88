import pytest

import verify
from verify.kernel.rules.population import Population

STAG_HUNT = verify.Game.symmetric([[4, 0], [3, 2]])


@pytest.mark.parametrize(
    ("game", "options", "expected"),
    [
        (STAG_HUNT, {}, (10, 1)),
        (STAG_HUNT, {"populations": 2}, (10, 2)),
        (STAG_HUNT, {"population": "3, 3"}, (3, 2)),
        ("example:battle-of-the-sexes", {"population": (2, 3)}, ("2,3", 2)),
        ({"payoffs": STAG_HUNT.payoffs, "actions": [["U", "D"], ["L", "R"]]}, {"population": 1}, (1, 2)),
    ],
)
def test_how_many_populations(game, options, expected):
    usual = {"choice": "best-reply", "revision": "sequential"}
    parameters = verify.stable(game, "population", **options).parameters
    assert parameters == {"population": expected[0], "populations": expected[1], **usual}


def test_the_defaults_are_what_a_symmetric_game_gets():
    defaults, read = Population.defaults(STAG_HUNT), Population.read(STAG_HUNT, {}, None)
    assert [defaults[name] for name in ("population", "populations")] == [read["population"], read["populations"]]
