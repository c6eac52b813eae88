from collections import Counter

import pytest

import verify
from tests.stability import agrees_with_the_plain_way, holds_the_shares
from verify.kernel.rules.adaptive import Adaptive


@pytest.mark.parametrize(
    ("game", "sample"),
    [
        ("example:assurance", 1),
        ("example:battle-of-the-sexes", 2),
        ([[[1, 1, 0], [1, 0, 2]], [[2, 0, 2], [0, 1, 3]]], 1),
        ("example:battle-of-the-sexes", (2, 1)),
    ],
)
def test_against_the_plain_way(game, sample):
    result, mass = agrees_with_the_plain_way("adaptive", game, memory=2, sample=sample)
    shares = Counter()
    for name, own in mass.items():
        shares[name.split(";")[-1]] += own
    assert holds_the_shares(result, shares)


def test_defaults_and_conventions():
    result = verify.stable("example:assurance", "adaptive")
    assert result.parameters == Adaptive.defaults(verify.load("example:assurance")) == {"memory": 3, "sample": 1}
    assert [row.profile for row in result.classes] == [[1, 1], [2, 2]]


@pytest.mark.parametrize(
    ("game", "parameters", "message"),
    [
        ("example:assurance", {"sample": 4}, "longer than the memory"),
        ("example:assurance", {"sample": "1,4"}, "sample of 4 periods is longer"),
        ("example:assurance", {"sample": "1,2,1"}, "sample: expected one size, or one for each of the 2 players"),
        ("example:assurance", {"memory": 12, "method": "chain"}, "16,777,216 states"),
        ([[[0]]] * 2, {"memory": 23, "method": "chain"}, "8,388,608 states"),
        ([[1, 2]], {}, "two players"),
    ],
)
def test_refusals(game, parameters, message):
    with pytest.raises(verify.InputError, match=message):
        verify.stable(game, "adaptive", **parameters)


def test_each_profile_may_follow_each_history():
    rule = Adaptive(verify.Game([[[0] * 3] * 2] * 2), {"memory": 2, "sample": 1})
    assert (rule.steps_in_full, rule.samples) == (6**2 * 6, [1, 1])
    assert Adaptive(rule.game, {"memory": 2, "sample": "2,1"}).samples == [2, 1]


def test_too_many_steps_are_refused_before_any_is_listed():
    with pytest.raises(verify.InputError, match="large: 100,000,000 steps"):
        Adaptive(verify.Game([[[0] * 10] * 10] * 2), {"memory": 3, "sample": 1}).check_size()


def test_samples_are_spelled_once_if_they_agree():
    for given, spelled in (("2,2", 2), ([2, 1], "2,1"), ("1, 2", "1,2")):
        result = verify.stable("example:assurance", "adaptive", sample=given)
        assert result.parameters == {"memory": 3, "sample": spelled}
        assert verify.check(result.certificate).valid


def test_shares_are_each_players_in_the_memory():
    rule = Adaptive(verify.Game([[[0] * 3] * 2] * 2), {"memory": 2, "sample": 1})
    assert [2 * share for share in rule.shares(rule._named["1,3;2,3"])] == [1, 1, 0, 0, 2]
