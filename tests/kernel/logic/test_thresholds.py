from tests.kernel.logic.asking import last_of, reasoner
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.terms import read_term
from verify.kernel.logic.thresholds import holds_from


def test_thresholds():
    claim = {"show": "N > a", "assume": "N > b", "for_large": "N"}

    def holds(least, oracle=None, **values):
        return holds_from(oracle or reasoner(), *last_of(claim, **values), read_term(least))

    assert holds("4", a="3", b="0", N="1")
    assert holds("101", Reasoner(lambda _: False), a="100", b="0")
    assert not holds("100", a="100", b="0")
    assert not holds("4", a="3", b="5")
    assert not any([holds("4", a="3"), holds("a", a="3", b="0"), holds("1/0", a="3", b="0")])


def test_a_threshold_is_a_number_and_needs_a_value_for_every_other_symbol():
    claim, credulous = {"show": "N > 0, N > a", "for_large": "N"}, Reasoner(lambda _: True)
    assert holds_from(credulous, *last_of(claim, a="1"), read_term("5"))
    assert not holds_from(credulous, *last_of(claim), read_term("5"))
    assert not holds_from(credulous, *last_of(claim, a="1"), read_term("b"))
