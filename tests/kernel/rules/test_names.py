"""A state's default name is the same in every run, so that another process accepts the certificate."""

from dataclasses import dataclass
from enum import Enum

import pytest

from verify.kernel.rules.names import spelled


@dataclass(frozen=True, slots=True)
class Net:
    links: object


class Plain:
    def __init__(self, held):
        self.held = held


class Mood(Enum):
    CALM = 1


def tit_for_tat():
    pass


LETTERS = "frozenset({'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'})"


@pytest.mark.parametrize(
    ("state", "name"),
    [
        ((1, frozenset("ba"), "{x}"), "(1,{a,b},{x})"),
        (Net(frozenset("hgfedcba")), f"Net(links={LETTERS})"),
        (Net((1, Net(frozenset("hgfedcba")))), f"Net(links=(1, Net(links={LETTERS})))"),
        (Net(frozenset([2, 11])), "Net(links=frozenset({2, 11}))"),
        (Plain(frozenset("hgfedcba")), f"Plain(held={LETTERS})"),
        (Net(Plain(Mood.CALM)), "Net(links=Plain(held=<Mood.CALM: 1>))"),
        ((tit_for_tat, Mood.CALM), "(tit_for_tat,Mood.CALM)"),
    ],
)
def test_a_name_has_no_address_and_no_order_of_hashes(state, name):
    assert spelled(state) == name


def test_a_state_may_hold_itself():
    state = Plain(None)
    state.held = state
    assert spelled(state) == "Plain(held=...)"
