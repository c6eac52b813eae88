from fractions import Fraction

from tests.kernel.logic.asking import last_of
from tests.kernel.logic.test_arguments import BASIN, LIMIT
from verify.kernel.logic.shares import least_share


def test_shares():
    def share(*floors, limit=LIMIT):
        return least_share(*last_of(limit, BASIN, N="10", x1_0="1/2"), list(map(Fraction, floors)))

    assert share("1/8", "1/8") == Fraction(3, 4)
    assert {share("1/11", "1/8"), share("1/8"), share("1/2", "1/2"), share("1/8", "-1/8")} == {None}
    assert share("1/8", "1/8", limit=LIMIT | {"assume": "x1 < 4/5"}) is None
    assert share("1/8", "1/8", limit=LIMIT | {"assume": "log(N) > 3"}) is None


def test_a_floor_of_0_is_refused_even_where_every_start_would_do():
    statement = last_of(LIMIT | {"assume": []}, BASIN, N="10")
    assert least_share(*statement, [Fraction(1, 8), Fraction(1, 8)]) == Fraction(3, 4)
    assert least_share(*statement, [Fraction(1, 8), Fraction(0)]) is None
