from fractions import Fraction
from itertools import product
from math import comb

import pytest

from verify import InputError
from verify.base.errors import LimitError
from verify.exact.values import read_value
from verify.games.counts import CountedPayoffs, compositions, count_compositions


def test_compositions_are_all_there_in_order():
    assert list(compositions(4, 3)) == [own for own in product(range(5), repeat=3) if sum(own) == 4]
    assert count_compositions(4, 3) == comb(6, 2)


def test_formulas_and_rows_give_the_payoffs_at_the_counts():
    assert CountedPayoffs("ab", 4, ["n1/n2", "log(n1)"]).earns((2, 1)) == (2, read_value("log(2)"))
    rows = [list(map(Fraction, own)) for own in ("123", "456")]
    assert [CountedPayoffs("ab", 3, rows).earns(others) for others in ((0, 2), (2, 0))] == [(1, 4), (3, 6)]
    with pytest.raises(InputError, match="the payoff of b at n1 = 0, n2 = 1"):
        CountedPayoffs("ab", 2, ["1", "1/n1"]).earns((0, 1))


def test_a_group_has_from_two_to_a_million_players():
    assert CountedPayoffs("a", 10**6, ["n1"]).earns((10**6 - 1,)) == (10**6 - 1,)
    with pytest.raises(LimitError, match="1,000,000"):
        CountedPayoffs("a", 10**6 + 1, ["n1"])
    with pytest.raises(InputError, match="at least 2"):
        CountedPayoffs("a", 1, ["n1"])
