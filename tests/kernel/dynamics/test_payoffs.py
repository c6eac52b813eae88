import pytest

from tests.dynamics import asked, vector
from tests.reference_fields import GAMES, payoffs_of
from verify.base.errors import InputError, LimitError
from verify.exact.expressions import parse
from verify.kernel.dynamics import payoffs
from verify.kernel.dynamics.payoffs import constants_in
from verify.kernel.dynamics.program import EXACT
from verify.search.basins.floating import FLOATS


@pytest.mark.parametrize("game", GAMES)
def test_each_form_of_a_game_has_its_payoffs(game):
    (sizes, expected), model = payoffs_of(GAMES[game], float), asked(GAMES[game]).model
    x = [2 * (k + 1) / (size * (size + 1)) for size in sizes for k in range(size)]
    assert model.payoffs(x, FLOATS) == pytest.approx(expected(x))


def test_formulas_in_the_shares_and_in_the_counts():
    assert asked({"fitness": ["x2^2", "sqrt(2)^2*x1"]}).model.payoffs(vector("1/4 3/4"), EXACT) == vector("9/16 1/2")
    assert asked({"group": 3, "payoff": ["n1", "n2^2"]}).model.payoffs(vector("1/4 3/4"), EXACT) == vector("1/2 21/8")
    with pytest.raises(InputError, match="--set a="):
        payoffs.numbers_in("a*x1 + b", ["x1"])


@pytest.mark.parametrize("limit", ["MAX_GROUP", "MAX_COUNTS"])
def test_the_limits_on_a_group_are_met_exactly(monkeypatch, limit):
    monkeypatch.setattr(payoffs, limit, 4)
    assert asked({"group": 4, "payoff": ["n1", "0"]}).model.size == 2
    with pytest.raises(LimitError):
        asked({"group": 5, "payoff": ["n1", "0"]})


def test_a_group_may_have_irrational_payoffs():
    model = asked({"group": 2, "payoff": [["sqrt(2)", "sqrt(2)"], ["1/3", "1/3"]]}).model
    assert model.payoffs([0.25, 0.75], FLOATS) == pytest.approx([2**0.5, 1 / 3])


def test_the_constants_of_a_formula_are_its_largest_parts_without_symbols():
    assert constants_in(parse("x*log(2) + exp(y)^sqrt(3)")) == [parse("log(2)"), parse("sqrt(3)")]
