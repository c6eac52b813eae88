from fractions import Fraction

import pytest

import verify
from tests import reference
from tests.forgery import changed
from tests.stability import reason
from verify.kernel.rules.agents import Agent
from verify.kernel.rules.trial_and_error import TrialAndError

GAME = verify.load("example:rock-paper-scissors")
RULE = TrialAndError(GAME, {"F": ["1/5 - u/10"] * 2, "G": ["1/3 - du/9"] * 2})
EPS = Fraction(1, 2**90)


def at_eps(options):
    return {outcome: sum(c * Fraction(1, 2 ** int(90 * r)) for r, c in chance.terms) for chance, outcome in options}


@pytest.mark.parametrize(
    "game",
    [
        "example:stag-hunt",
        "example:pradelski-young-2",
        [[[1, 1, 0]], [[2, 0, 2]]],
        [[[0, 0], [0, 0]], [[1, 1], [1, 0]]],
    ],
)
@pytest.mark.parametrize("texts", [{}, {"F": ["1/(5 + u)", "1/9"], "G": "1/(2 + du)"}])
def test_against_the_plain_way(game, texts):
    game = verify.load(game)
    result = verify.stable(game, method="chain", resistances=True, **texts)
    assert reference.summary(result) == reference.solve(game.payoffs, *(reference.functions(texts, 2) if texts else ()))
    assert reason(result.certificate) is None


def test_the_probabilities_of_play():
    assert at_eps(RULE.play(0, Agent("discontent"))) == dict.fromkeys(range(3), Fraction(1, 3))
    assert at_eps(RULE.play(0, Agent("content", 1, 0))) == {0: EPS / 2, 1: 1 - EPS, 2: EPS / 2}
    assert at_eps(RULE.play(0, Agent("hopeful", 2, 0))) == at_eps(RULE.play(1, Agent("watchful", 2, 0))) == {2: 1}


def test_the_probabilities_of_acceptance():
    searching, content = Agent("discontent"), Agent("content", 1, 0)
    f, g = Fraction(1, 2**9), Fraction(1, 2**20)
    assert at_eps(RULE.update(0, searching, 2, 1)) == {Agent("content", 2, 1): f, searching: 1 - f}
    assert at_eps(RULE.update(0, content, 2, 1)) == {Agent("content", 2, 1): g, content: 1 - g}
    assert at_eps(RULE.update(0, content, 2, 0)) == {content: 1}


def test_symbols_are_the_names_but_the_variables():
    assert TrialAndError.symbols(GAME, {"F": ["a - u", None], "G": ["1/3", "b*du"]}) == {"a", "b"}


def test_a_certificate_may_leave_a_function_at_its_default():
    good = verify.stable("example:stag-hunt").certificate
    short = changed(changed(good, ("problem", "parameters", "F"), ...), ("claim", "parameters", "F"), [None, None])
    assert reason(short) is None
    assert "must be a text" in reason(changed(good, ("problem", "parameters", "F", 0), 1))
    assert "list of 2" in reason(changed(good, ("problem", "parameters", "F", 0), ...))


def test_a_refusal_names_the_player():
    with pytest.raises(verify.InputError, match="player 2's G = u: G is a function of du"):
        verify.stable(GAME, **{"G.2": "u"})


def test_the_theorem_is_about_this_rule_and_its_four_moods():
    result = verify.stable("example:pradelski-young-2", method="chain")
    moods = {label.split()[0] for own in result.certificate["witness"]["agents"] for label in own}
    assert (result.theorem_applies, moods) == (True, {"content", "hopeful", "watchful", "discontent"})
    assert (RULE.has_theorem, RULE.has_moods) == (True, True)
