from fractions import Fraction
from itertools import product

import pytest

import verify
from verify import Game, InputError
from verify.checker.groups import read_group
from verify.games.counts import compositions

GOODS = {"actions": ["C", "D"], "group": 5, "payoff": ["3*(n1 + 1)/5 - 1", "3*n1/5"]}


def goods(n1, n2):
    return Fraction(3 * (n1 + 1), 5) - 1, Fraction(3 * n1, 5)


def test_formulas_functions_and_lists_give_one_game():
    def plain(profile):
        return [goods(profile.count("C") - (own == "C"), 0)[own == "D"] for own in profile]

    listed = Game.from_function([["C", "D"]] * 5, plain)
    rows = list(zip(*(goods(n1, 4 - n1) for n1 in range(5)), strict=True))
    for payoff in (GOODS["payoff"], goods, lambda counts: goods(*counts), lambda *counts: goods(*counts), rows):
        game = Game.from_group(["C", "D"], 5, payoff)
        assert game.tables == listed.tables
        assert game == verify.load(GOODS) == verify.load(game.to_json()) == read_group(game.to_json())
        assert game.is_rational
    assert verify.load(GOODS) != verify.load(GOODS, costs=True)


def test_a_large_group_lists_no_profiles():
    game = verify.load({**GOODS, "group": "g"}, set={"g": 500})
    assert game.earns((100, 399)) == goods(100, 399)
    with pytest.raises(InputError, match="listing the profiles of a group"):
        verify.stable(game)


def test_symbols_and_options():
    game = verify.load({**GOODS, "payoff": ["r^n1", "log(1 + n2)"], "assume": ["r > 0"]})
    assert (game.symbols, game.is_rational) == ({"r"}, False)
    assert verify.load(game, set={"r": 2}, costs=True).earns((4, 0)) == (-16, 0)
    assert verify.load(GOODS, rescale="0,1").earns((4, 0)) == (Fraction(6, 7), 1)
    assert verify.load(GOODS, round=0).earns((4, 0)) == (2, 2)
    assert verify.load({**GOODS, "payoff": ["0.666666667*n1", "2"]}).unrounded.earns((3, 1)) == (2, 2)


def test_a_rule_on_profiles_takes_a_group():
    small = {**GOODS, "group": 3}
    result = verify.stable(small, "logit")
    assert result.stable == ["D,D,D"]
    assert verify.check(result.certificate).valid


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"group": 1}, "at least 2"),
        ({"group": "5/2"}, "number of players"),
        ({"group": 10**9}, "limit"),
        ({"payoff": ["n1"]}, "1 payoffs for 2 actions"),
        ({"payoff": ["n1", "n3"]}, "there is no n3"),
        ({"payoff": ["n1", "2 n2"]}, "action 2"),
        ({"payoff": [[1, 2], [3, 4]]}, "needs 5 entries"),
        ({"payoff": ["n1 + 0.30000000000000004", "n1 + 0.3"]}, "rounding noise"),
        ({"payoff": None}, "a formula"),
        ({"actions": ["C", "C"]}, "more than one"),
    ],
)
def test_refusals(change, cause):
    with pytest.raises(InputError, match=cause):
        verify.load(GOODS | change)


def test_a_pole_is_named_with_its_place():
    with pytest.raises(InputError, match="payoff of D at n1 = 0, n2 = 4: division by zero"):
        verify.load({**GOODS, "payoff": ["1", "1/n1"]}).earns((0, 4))


def test_fitness_games():
    one = verify.load({"fitness": ["a*x2^2", "x1 - x3", "1/4"]})
    assert (one.actions, one.symbols) == ((("1", "2", "3"),), {"a"})
    assert verify.load(one.to_json()) == one != verify.load(one, set={"a": 2})
    two = verify.load({"actions": [["A", "B"], ["C"]], "fitness": ["x3", "0", "x1"]})
    assert two == Game.from_fitness([["A", "B"], ["C"]], [["x3", "0"], ["x1"]]) == verify.load(two.to_json())
    assert "x1 - x3" in repr(verify.inspect(one))
    with pytest.raises(InputError, match="only `basin`"):
        verify.stable(one)
    with pytest.raises(InputError, match="there is no x4"):
        verify.load({"fitness": ["x4", "0"]})


def test_inspect_lists_counts_and_not_profiles():
    volunteer = {"actions": ["help", "wait"], "group": 50, "payoff": ["1", "2*Min(1, n1)"]}
    result = verify.inspect(volunteer)
    assert (len(result.profiles), result.pure_nash) == (51, [[1] + [2] * 49])
    assert (result.profiles[-2].welfare, result.profiles[-1].instability) == (99, 1)
    assert "1 help, 49 wait" in repr(result)
    assert verify.inspect({"group": 100, "payoff": ["n1"] * 10}).pure_nash is None


def test_counts_are_listed_in_order_for_any_number_of_actions():
    for total, parts in product(range(5), range(1, 5)):
        expected = [own for own in product(range(total + 1), repeat=parts) if sum(own) == total]
        assert list(compositions(total, parts)) == expected
    assert len(set(compositions(1, 1100))) == 1100


def test_a_count_is_no_symbol_of_a_listed_payoff():
    with pytest.raises(InputError, match="n1 is a count"):
        Game.from_group(["C", "D"], 3, lambda counts: ["n1", 1])


def test_groups_in_symbols_can_be_compared():
    games = [Game.from_group(None, 3, [text, "1"]) for text in ("a*n1", "n1*a", "b*n1")]
    assert games[0] == games[1] != games[2]


def test_a_claim_sets_the_size_of_its_group():
    claim = {"game": {"group": "N", "payoff": ["n1", "0"]}, "show": "pi1 == 3*x1"}
    assert [verify.prove(claim, set={"N": size}).claims[0].verdict for size in (4, 5)] == ["proved", "refuted"]
