from fractions import Fraction

import pytest

import verify
from verify.base.errors import Rejected
from verify.exact.settings import read_settings
from verify.kernel.rules.parameters import as_stated, read_parameters, symbols_of

DEFAULTS = {"size": 4, "c": Fraction(1, 2), "timing": ("fast", "slow"), "note": "a"}
USUAL = {"size": 4, "c": "1/2", "timing": "fast", "note": "a"}


def read(**given):
    return read_parameters("mine", DEFAULTS, given, read_settings({"n": 3}))


def test_each_is_read_by_the_type_of_its_default():
    assert read() == read(size=None) == USUAL
    assert read(size="n - 2", c=" x + 1 ", timing=" Slow", note=7) == {
        "size": 1,
        "c": "x + 1",
        "timing": "slow",
        "note": "7",
    }
    assert read(size=10**18)["size"] == 10**18
    assert symbols_of(DEFAULTS, read(c="x*y")) == {"x", "y"}


@pytest.mark.parametrize(
    "given",
    [{"size": 0}, {"size": "3/2"}, {"size": "x"}, {"size": 10**18 + 1}, {"c": "1 +"}, {"timing": "x"}, {"x": 1}],
)
def test_refusals(given):
    with pytest.raises(verify.InputError, match=f"^{min(given)}: |unknown parameter x; mine takes size"):
        read(**given)


def stated_parameters(given):
    return as_stated(read_parameters("mine", DEFAULTS, given, None), given, "it")


def test_a_certificate_spells_them_in_one_way():
    assert stated_parameters({"size": 5}) == USUAL | {"size": 5}
    for stated in ({"size": "5"}, {"size": None}, {"timing": "Slow"}, {"c": 1}):
        with pytest.raises(Rejected):
            stated_parameters(stated)


def test_a_rule_may_need_two_players():
    assert verify.stable([[[0]], [[0]]], "logit").stable == ["1,1"]
    with pytest.raises(verify.InputError, match="logit needs at least two players"):
        verify.stable([[0]], "logit")
