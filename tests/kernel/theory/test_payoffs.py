from fractions import Fraction

import pytest

import verify
from verify.games.group import Group
from verify.kernel.theory.payoffs import in_current_case


def test_a_rational_stands_for_its_equals():
    game = verify.Game([["sqrt(3 + 2*sqrt(2)) - sqrt(2)", 1, "log(2)"]])
    first, second, third = in_current_case(game, merge_ties=True).tables[0]
    assert (type(first), first, second) == (Fraction, 1, 1)
    assert 0 < third < 1


def test_a_payoff_that_a_case_leaves_undefined_is_named():
    with pytest.raises(verify.InputError, match="player 1's payoff at 2"):
        verify.stable([[0, "1/a"]], F="1/5", G="1/5")


def test_a_group_keeps_its_formulas_unless_ties_are_merged():
    group = verify.Game.from_group(None, 2, ["sqrt(3 + 2*sqrt(2))", "1 + sqrt(2)"])
    assert isinstance(in_current_case(group, merge_ties=False), Group)
    assert len(set(map(id, in_current_case(group, merge_ties=True).tables[0]))) == 1
    plain = verify.Game([["sqrt(3 + 2*sqrt(2))", "1 + sqrt(2)"]])
    assert len(set(map(str, in_current_case(plain, merge_ties=False).tables[0]))) == 2
