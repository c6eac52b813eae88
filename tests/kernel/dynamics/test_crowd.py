"""In floats, without the recording, against the textbook fields."""

from functools import partial

import pytest

from tests.dynamics import asked
from tests.reference_fields import GAMES, LAWS, payoffs_of, velocity
from verify.kernel.dynamics.crowd import Crowd
from verify.kernel.dynamics.expressions import evaluated
from verify.search.basins.floating import FLOATS


def crowd(law, x, payoffs):
    return Crowd(
        law, x, payoffs, FLOATS.constant(law.weight), FLOATS, partial(evaluated, numbers=FLOATS, exact=law.exact)
    )


@pytest.mark.parametrize("game", ["one", "nine"])
@pytest.mark.parametrize("law", LAWS)
def test_each_velocity(game, law):
    (dynamic, options, parameter), ((size,), payoffs) = LAWS[law], payoffs_of(GAMES[game], float)
    for weights in (range(1, size + 1), [k**3 for k in range(size, 0, -1)]):
        x = [own / sum(weights) for own in weights]
        found = crowd(asked(GAMES[game], dynamic, **options).law, x, payoffs(x)).velocity()
        assert found == pytest.approx(velocity(GAMES[game], dynamic, float, parameter)(x), abs=1e-11)


@pytest.mark.parametrize(("dynamic", "unit"), [("straightforward", 1), ("combination", 1 / 7)])
def test_a_combination_weighs_payoffs_against_the_best_response(dynamic, unit):
    found = crowd(asked(GAMES["one"], dynamic, p="1/3").law, [0.2, 0.3, 0.5], [1.0, 5.0, -2.0]).drift()
    assert found == pytest.approx([unit / 3, 5 * unit / 3 + 2 / 3, -2 * unit / 3])


def test_logit_does_not_overflow_with_many_actions():
    found = crowd(asked(GAMES["nine"], "logit", noise="1").law, [0.0] * 9, [5000.0, 4000.0] + [0.0] * 7).velocity()
    assert found == pytest.approx([1] + [0] * 8)


@pytest.mark.parametrize("law", [*LAWS, "imitate-best"])
def test_a_population_with_one_action_stands_still(law):
    dynamic, options, _ = LAWS.get(law, (law, {}, None))
    assert crowd(asked(GAMES["one"], dynamic, **options).law, [1.0], [2.0]).velocity() == [0]
