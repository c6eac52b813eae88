from random import Random

import pytest
from flint import fmpq

from tests.dynamics import asked
from tests.reference_fields import GAMES, LAWS, velocity
from verify.base.errors import InputError
from verify.kernel.dynamics.velocities import Field
from verify.search.basins.floating import FLOATS


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("law", LAWS)
def test_each_field_is_the_textbook_one(game, law):
    (dynamic, options, parameter), source = LAWS[law], Random(0)
    speeds = [2, 3][: 1 + ("payoffs" in GAMES[game])]
    question = asked(GAMES[game], dynamic, speeds=speeds, **options)
    field = Field(question.law, question.model)
    for _ in range(3):
        mixes = [[source.random() for _ in block] for block in question.model.blocks]
        x = [weight / sum(mix) for mix in mixes for weight in mix]
        expected = velocity(GAMES[game], dynamic, float, parameter, speeds)(x)
        assert field.velocity(x, FLOATS) == pytest.approx(expected, abs=1e-11)
        if question.law.imitates:
            growth, drift = field.growth(x, FLOATS), field.drift(x, FLOATS)
            assert [own * share for own, share in zip(growth, x, strict=True)] == pytest.approx(expected, abs=1e-11)
            assert drift[1] - drift[0] == pytest.approx(growth[1] - growth[0])


def test_the_combinations_by_hand():
    """At (1/4, 3/4) the payoffs are 2 and 0."""
    for dynamic, gap in (("straightforward", 2 / 3 + 2 / 3), ("combination", 1 / 3 + 2 / 3)):
        field = asked({"matrix": [[8, 0], [0, 0]]}, dynamic, p="1/3").population([fmpq(1, 4), fmpq(3, 4)]).field
        assert field.velocity([0.25, 0.75], FLOATS)[0] == pytest.approx(gap * 3 / 16)


def test_a_large_group_has_a_short_form():
    goods = asked({"group": 50, "payoff": ["3*(n1 + 1)/50 - 1", "3*n1/50", "1"]})
    assert goods.matrix[1][0] - goods.matrix[1][1] == fmpq(3 * 49, 50)
    threshold = asked({"group": 50, "payoff": ["Min(1, Max(0, n1 - 19))", "1/2", "n2"]})
    assert len(threshold.model.payoffs.ops) < 300


@pytest.mark.parametrize(
    ("game", "dynamic", "options", "message"),
    [
        ("two", "combination", {}, "one population with linear"),
        ("group", "two-subpopulations", {}, "one population with linear"),
        ("two", "replicator", {"speeds": "1"}, "expected 2"),
        ("two", "replicator", {"speeds": "1,0"}, "positive"),
        ("two", "replicator", {"start": "1/2,1/2"}, "2 populations"),
        ("two", "replicator", {"start": "1/2,1/2;1,1,0"}, "population 2: the shares must sum"),
        ("one", "logit", {"noise": 0}, "positive"),
        ("one", "replicator-mutator", {"mutation": -1}, "positive"),
        ("one", "protocol", {}, "needs a rate"),
        ("one", "protocol", {"rate": "k"}, "--set k"),
    ],
)
def test_refusals(game, dynamic, options, message):
    with pytest.raises(InputError, match=message):
        asked(GAMES[game], dynamic, **options)


def test_a_large_term_that_all_payoffs_share_costs_no_digits():
    question = asked({"actions": [["a", "b"], ["c"]], "fitness": ["10^20 + x1^2", "10^20", "x1"]})
    assert Field(question.law, question.model).velocity([0.5, 0.5, 1.0], FLOATS) == [1 / 16, -1 / 16, 0]


@pytest.mark.parametrize(("dynamic", "rates"), [("smith", [0, 2]), ("replicator", [])])
def test_only_a_protocol_has_rates_of_switching(dynamic, rates):
    question = asked({"matrix": [[8, 0], [0, 0]]}, dynamic)
    assert Field(question.law, question.model).rates([0.25, 0.75], FLOATS) == rates
