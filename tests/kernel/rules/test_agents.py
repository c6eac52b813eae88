from fractions import Fraction
from itertools import product

import pytest

import verify
from tests.forgery import changed
from tests.stability import agrees_with_the_plain_way, certificate, reason
from verify.base.errors import Rejected
from verify.kernel.rules import agents
from verify.kernel.rules.agents import Agent
from verify.kernel.rules.trial_and_error import TrialAndError

GAME = verify.Game([[["1/2", 0, 1], [2, 1, 0]], [[1, 0, 3], [0, 2, 2]]], [["A", "B"], ["x", "y", "z"]])
RULE = TrialAndError(GAME, {"F": ["1/5"] * 2, "G": ["1/3"] * 2})
D = Agent("discontent")


def test_labels_and_names():
    hopeful = Agent("hopeful", 0, 1)  # numerators are halves
    assert (RULE.label(hopeful), RULE.labelled(0, "hopeful 1 2/4"), RULE.labelled(1, "discontent")) == (
        "hopeful 1 1/2",
        hopeful,
        D,
    )
    states = [(D, D), RULE.state_at((1, 2)), (hopeful, D), (Agent("content", 1, 4), Agent("watchful", 2, 6))]
    assert list(map(RULE.name_of, states)) == ["D", "B,z", "A@1/2+,D", "B@2,z@3-"]
    assert list(map(RULE.profile_of, states)) == [None, (1, 2), None, None]


@pytest.mark.parametrize("label", ["", "content", "glad 1 0", "content x 0", "discontent 1 0"])
def test_what_is_no_agent(label):
    with pytest.raises(Rejected, match="is no agent"):
        RULE.labelled(0, label)


def test_a_period_costs_the_experiment_and_its_acceptance():
    start, period = RULE.state_at((0, 0)), {"play": [2, 1], "resistance": "", "agents": ["content 2 2", "watchful 1 1"]}
    assert RULE.after(start, period) == ((Agent("content", 1, 4), Agent("watchful", 0, 2)), Fraction(4, 3))
    assert RULE.after(start, period | {"play": [1, 1]}) is None
    assert RULE.after(start, period | {"agents": ["content 2 2", "hopeful 1 1"]}) is None
    last = {"play": [1, 3], "agents": ["hopeful 1 1/2", "content 3 3"]}
    assert RULE.after(start, period | last) == ((Agent("hopeful", 0, 1), Agent("content", 2, 6)), Fraction(4, 3))
    for play, why in [([3, 1], "game lacks"), ([0, 1], "from 1 to 3"), ([1, 4], "from 1 to 3"), ([1], "list of 2")]:
        with pytest.raises(Rejected, match=why):
            RULE.after(start, period | {"play": play})


def test_weights_are_the_probabilities():
    result, _ = agrees_with_the_plain_way("pareto", {"matrix": [["1/5", 0], ["4/5", "2/5"]]}, unit=5, c=1)
    assert sum(row.low for row in result.played) <= 1 <= sum(row.high for row in result.played)
    plays = RULE.plays(lambda chance: chance.leading[1])
    assert plays((D, Agent("content", 1, 0))) == {k: Fraction(1, 2 if k % 3 == 1 else 4) for k in range(6)}


@pytest.mark.parametrize(
    ("path", "value", "why"),
    [
        (("agents", 1), lambda own: [*own, "discontent"], "listed twice"),
        (("agents", 1), lambda own: own[::-1], "first agent"),
        (("agents", 1, 1), "content 1 77", "player 2's agent"),
        (("agents", 1), ..., "list of 2"),
        (("states",), lambda own: own[::-1], "first state"),
        (("states", 1), -1, "from 0"),
    ],
)
def test_forged_listings(path, value, why):
    assert why in reason(changed(certificate("cycle"), ("witness", *path), value))


def test_three_players_and_equal_formulas():
    payoffs = [
        [[["log(6)", "log(2) + log(3)"]], [[1, 0]]],
        [[[0, 1]], [[1, 2]]],
        [[[2, 0]], [["1/(sqrt(2) - 1)", "sqrt(2) + 1"]]],
    ]
    good = verify.stable(payoffs, F="1/9", G="1/5").certificate
    good["witness"]["agents"][2] = [
        own.replace("2 1 + sqrt(2)", "2 sqrt(3 + 2*sqrt(2))") for own in good["witness"]["agents"][2]
    ]
    assert reason(good) is None


def test_a_payoff_in_another_spelling_is_the_game_s_own():
    rule = TrialAndError(verify.Game([[0, "1 + sqrt(2)"]]), {"F": ["1/9"], "G": ["1/5"]})
    assert rule.labelled(0, "content 2 sqrt(3 + 2*sqrt(2))") in {rule.state_at((1,))[0]}
    assert rule.labelled(0, "content 2 7").payoff == 7


def test_the_weights_of_three_players_are_products():
    game = verify.Game.from_function([range(2), range(3), range(2)], lambda a: [a[0], a[1], a[0] + a[2]])
    rule = TrialAndError(game, {"F": ["0"] * 3, "G": ["0"] * 3})
    steps = rule.weighted(lambda chance: chance.leading[1])(rule.starts[0])
    assert steps == dict.fromkeys(map(rule.state_at, game.profiles), Fraction(1, 12))


def test_the_steps_of_a_state_are_limited(monkeypatch):
    """From the start, the first player may accept or not at each of the four profiles."""
    three = verify.Game.from_function([range(2), range(2), range(1)], lambda a: [0] * 3)
    rule = TrialAndError(three, {"F": ["1"] * 3, "G": ["1"] * 3})
    both = ["discontent", "content 1 0", "content 2 0"]
    listing = {"agents": [both, both, both[:2]], "states": [0]}
    monkeypatch.setattr(agents, "MAX_STEPS_OF_A_STATE", 8)
    assert len(set(rule.listing(listing, 1).steps(0))) == 3 * 3 * 2 - 1  # all but staying
    monkeypatch.setattr(agents, "MAX_STEPS_OF_A_STATE", 7)
    with pytest.raises(Rejected, match="too large"):
        rule.listing(listing, 1).steps(0)


def test_a_listing_has_every_step_that_leaves_a_state():
    rule = TrialAndError(verify.Game([[[0, 0]], [[0, 1]]]), {"F": ["1"] * 2, "G": ["2"] * 2})
    others = ["content 1 0", "content 2 1", "hopeful 1 0", "watchful 2 1"]
    witness = {"agents": [["discontent", "content 1 0"], ["discontent", *others]], "states": list(range(10))}
    listing = rule.listing(witness, 1)
    for number in listing.codes:
        state = listing.state(number)
        joint = (
            own for profile in rule.game.profiles for own in product(*map(dict.items, rule.period(state, profile)))
        )
        expected = {((a, b), r + s) for (a, r), (b, s) in joint if (a, b) != state}
        assert {(listing.state(code), r) for code, r in listing.steps(number)} == expected


def test_a_rule_has_the_passing_moods_unless_it_says_otherwise():
    assert RULE.has_moods
    assert RULE.start == ("discontent", 0, 0)
