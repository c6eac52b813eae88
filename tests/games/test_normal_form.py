from fractions import Fraction

import pytest
import sympy

import verify


def test_a_fingerprint_is_of_values_and_not_of_their_spelling():
    a, b = sympy.symbols("a b")
    spellings = [
        ["log(6) + b*a", "Max(b, a)"],
        ["a*b + ln(3) + log(2)", "max(a, b)"],
        [sympy.log(6) + a * b, sympy.Max(a, b)],
    ]
    assert {verify.Game([own]).fingerprint() for own in spellings} == {"b0636d4bddbe57a6c59fa88d63596312"}
    assert verify.load("example:pradelski-young-2").fingerprint() == "810aa2b066e32442d8fc7a42910157c2"


def test_two_profiles_never_share_a_name():
    payoffs = [[[0] * 3] * 3] * 2
    game = verify.Game(payoffs, [["a", "a,b", '"a'], ["b,c", "c", 'b",c']])
    assert len(set(game.profile_names())) == 9
    assert [game.name(profile) for profile in game.profiles] == game.profile_names()
    assert (game.name((0, 0)), game.name((1, 1))) == ('a,"b,c"', '"a,b",c')
    assert verify.Game(payoffs, [["a,b", "c", "d"], ["a", "b", "c"]]).name((0, 0)) == "a,b,a"


@pytest.mark.parametrize("rule", ["trial-and-error", "pareto", "logit"])
def test_nor_do_two_classes(rule):
    game = verify.Game([[[3, 0], [1, 2]], [[3, 1], [0, 2]]], [["a", "a,b"], ["b,c", "c"]])
    result = verify.stable(game, rule, rescale="0,9/10")
    assert len({own.name for own in result.classes}) == len(result.classes)
    assert verify.check(result.certificate).valid


def test_equal_surds_tie_for_every_command():
    game = verify.Game.symmetric([["sqrt(3 + 2*sqrt(2))", 0], ["1/(sqrt(2) - 1)", 1]])
    plain = verify.Game.symmetric([["1 + sqrt(2)", 0], ["1 + sqrt(2)", 1]])
    assert game == plain
    assert verify.inspect(game).pure_nash == [[1, 1], [2, 2]]
    assert verify.stable(game).stable == verify.stable(plain).stable
    assert verify.stable(game, "kmr").stable == verify.stable(plain, "kmr").stable
    assert [own.share for own in verify.basin(game, "replicator").basins] == [1]


def test_a_root_of_a_square_that_nearly_cancels():
    game = verify.Game.symmetric([["sqrt((2*N*log(1 + 1/N) - 1)^2)", 0], [0, "1/4"]]).adjusted(set={"N": "10^15"})
    assert verify.stable(game, "kmr").stable == ["10,0"]
    assert float(verify.basin(game, "replicator").basins[0].low) == pytest.approx(0.8)
    assert float(verify.Game([[game.payoffs[0][0][0]]]).tables[0][0]) == pytest.approx(1)


def test_users_get_fractions_and_sympy_expressions():
    game = verify.Game([["1/2", "log(4)", "Max(a, 1)"]], costs=True)
    assert game.payoffs == [[Fraction(-1, 2), -sympy.log(4), -sympy.Max(sympy.Symbol("a"), 1)]]
    assert game.adjusted(set={"a": 3}).payoffs[0][2] == -3


@pytest.mark.parametrize("actions", [["a", "a;a"], ['"', '";"']])
def test_two_histories_never_share_a_name(actions):
    names = verify.Game.symmetric([[0, 0], [0, 0]], actions).profile_names()
    assert len({f"{first};{second}" for first in names for second in names}) == 16
