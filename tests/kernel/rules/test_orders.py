"""Rules and chains that give resistances in place of probabilities, and rules without a game."""

import json
import math
from fractions import Fraction

import networkx as nx
import pytest
from click.testing import CliRunner

import verify
from tests.forgery import changed
from verify import InputError, Rule, eps, resistance
from verify.cli import commands

ORDERS = {"resistances": [["a", "b", "3/2"], ["b", "a", 1], ["b", "c", 2], ["c", "b", 2.5], ["a", "c", math.inf]]}
LADDER = """
from verify import Rule, resistance

class Ladder(Rule):
    parameters = {"target": 2}

    def start(self):
        return 0

    def step(self, k):
        yield resistance(1), min(k + 1, self.target)
        yield resistance(2), max(k - 1, 0)
"""


class Probit(Rule):
    def start(self):
        return (0, 0)

    def profile(self, state):
        return state

    def step(self, state):
        draws = []
        for i in (0, 1):
            scores = [self.payoffs((*state[:i], b, *state[i + 1 :]))[i] for b in (0, 1)]
            draws.append(
                [
                    (Fraction(1, 2), state[i]),
                    *((resistance((max(scores) - u) ** 2) / 2, b) for b, u in enumerate(scores)),
                ]
            )
        return self.together(draws)


def test_probit_has_the_potentials_of_a_count_by_hand():
    result = verify.stable(verify.Game.symmetric([[4, 0], [3, 2]]), Probit, limit=True)
    assert result.potentials == {"1,1": 4, "2,2": 1}
    assert [row.limit for row in result.classes] == [0, 1]
    assert verify.check(result.certificate, rule=Probit).valid
    free = verify.stable(verify.Game.symmetric([["a", 0], [3, 2]]), Probit, assume="a > 3")
    assert sorted(row.stable for row in free.outcomes) == [["1,1"], ["1,1", "2,2"], ["2,2"]]


def test_arithmetic_keeps_the_order():
    two, half = resistance(2), Fraction(1, 2)
    found = [
        two + eps,
        eps**3 + two,
        0 + two,
        (1 - eps) * two,
        two / eps,
        eps**5 / two,
        two**half,
        1 - two,
        two - eps**3,
    ]
    assert two
    assert [(two * half).order, (two + half).order] == [2, 0]
    assert [own.order for own in found] == [1, 2, 2, 2, 1, 3, 1, 0, 2]
    assert [(eps ** Fraction(1, 2) * (1 + eps) ** half * two).order, 0 * two, resistance(math.inf)] == [2 + half, 0, 0]
    assert [resistance("inf"), two * (eps / (1 + eps) + 1 / (1 + eps) - 1)] == [0, 0]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: 1 - resistance(0), "is not known"),
        (lambda: 0 - resistance(1), "is not known"),
        (lambda: resistance(1) * (eps - 1), "negative"),
        (lambda: resistance(eps), "has no eps"),
        (lambda: resistance(1) ** 2 + 1 / (1 + eps) ** resistance(1), "no value"),
    ],
)
def test_what_has_no_order(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_a_chain_of_resistances():
    result = verify.stable(ORDERS)
    assert result.potentials == {"a": Fraction(7, 2), "b": 4, "c": Fraction(7, 2)}
    assert "given by its resistances" in verify.check(result.certificate).problem
    assert not verify.check(changed(result.certificate, ("problem", "chain", "resistances", 0, 2), "1")).valid
    graph = nx.DiGraph([(a, b, {"resistance": r}) for a, b, r in ORDERS["resistances"]])
    assert verify.stable(graph).potentials == result.potentials
    free = verify.load({"resistances": [["a", "b", 0], ["a", "c", 0], ["b", "a", "r"], ["c", "a", 1]]})
    assert verify.stable(free, set={"r": 2}, limit=True).stable == ["b"]


@pytest.mark.parametrize("options", [{"limit": True}, {"epsilon": "1/10"}, {"mass": "1/2"}])
def test_ties_and_masses_need_probabilities(options):
    for source, rule in ((ORDERS, None), (verify.Game.symmetric([[1, 0], [0, 1]]), Probit)):
        with pytest.raises(InputError, match=r"^only resistances"):
            verify.stable(source, rule, **options)


def test_a_certificate_of_masses_is_not_about_resistances():
    document = verify.stable({"transitions": [["a", "b", "eps"], ["b", "a", "eps"]]}, limit=True).certificate
    orders = {"states": ["a", "b"], "resistances": [["a", "b", "1"], ["b", "a", "1"]]}
    assert "only resistances" in verify.check(changed(document, ("problem", "chain"), orders)).reason


@pytest.mark.parametrize(
    ("text", "message"), [("-1", "resistance -1 from a to b is negative"), ("eps", "no eps"), ("1)*(2", "a to b")]
)
def test_bad_resistances(text, message):
    with pytest.raises(InputError, match=message):
        verify.stable({"resistances": [["a", "b", text]]})


def test_a_rule_without_a_game_whose_parameter_is_a_later_keyword(tmp_path):
    (tmp_path / "ladder.py").write_text(LADDER)
    rule = f"{tmp_path / 'ladder.py'}:Ladder"
    result = verify.stable(rule=rule, target=3)
    assert (result.stable, "game" in result.certificate["problem"]) == (["3"], False)
    assert "The rule Ladder, with target = 3." in repr(result)
    assert "There is no game" in verify.check(result.certificate, rule=rule).problem
    assert verify.table("stable", vary={"rule": [rule]}, target=4).rows[0].result.stable == ["4"]

    def run(*args):
        return CliRunner().invoke(commands, [*args, "--rule", rule, "--json"])

    assert json.loads(run("stable", "--with", "target=5").stdout)["stable"] == ["5"]
    assert "needs --epsilon" in run("stable", "--target", "x1 > 0").stderr
    assert run("table", "stable", "--vary", "target=1,2", "--check").exit_code == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "a game or a chain is needed"),
        ({"rule": "all"}, "is needed"),
        ({"rule": Probit}, "needs a game"),
        ({"rule": Probit, "costs": True}, "--costs"),
    ],
)
def test_what_needs_a_game(options, message):
    with pytest.raises(InputError, match=message):
        verify.stable(**options)


def test_a_resistance_may_be_given_as_text_or_a_float():
    assert [resistance(own).order for own in ("3/2", 1.5)] == [Fraction(3, 2)] * 2
