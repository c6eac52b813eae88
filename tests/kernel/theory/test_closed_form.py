import math

import pytest

import verify
from tests import reference
from verify.base.errors import LimitError, Rejected
from verify.kernel.rules.trial_and_error import TrialAndError
from verify.kernel.theory import closed_form

GAMES = ["example:pradelski-young-2", "example:battle-of-the-sexes", [[[1, 5, 0], [2, 3, 7]], [[4, 0, 2], [1, 6, 3]]]]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("texts", [{}, {"F": ["1/(5 + u)", "1/(7 + u)"], "G": ["1/(3 + du)", "1/(9 + du)"]}])
def test_against_the_plain_way(game, texts):
    game = verify.load(game)
    result = verify.stable(game, method="theorem", **texts)
    chain = verify.stable(game, method="chain", resistances=True, **texts)
    assert reference.summary(chain) == reference.solve(game.payoffs, *(reference.functions(texts, 2) if texts else ()))
    assert result.classes == chain.classes


def test_it_needs_the_hypotheses():
    rule = TrialAndError(verify.load(GAMES[0]), {"F": ["1/9"] * 2, "G": [None] * 2})
    with pytest.raises(Rejected, match="F-decreasing"):
        closed_form.closed_form(rule.hypotheses())


def test_the_limit_on_digits(monkeypatch):
    """Each of the four profiles' potentials has about the denominator of D's, and a numerator that is as long."""
    options = {"method": "theorem", "G": "1/(3 + du/7^900 + du^2/11^900)"}
    potentials = verify.stable(GAMES[0], **options).potentials
    digits = 4 * 2 * math.log10(potentials["D"].denominator)
    monkeypatch.setattr(closed_form, "MAX_ANSWER_DIGITS", int(1.05 * digits))
    assert verify.stable(GAMES[0], **options).potentials == potentials
    monkeypatch.setattr(closed_form, "MAX_ANSWER_DIGITS", int(0.95 * digits))
    with pytest.raises(LimitError, match="digits"):
        verify.stable(GAMES[0], **options)


def test_it_is_preferred_to_a_slow_chain():
    game = verify.Game.from_function([range(12)] * 2, lambda a: [13 * a[0] + a[1], a[0] + 13 * a[1]])
    assert verify.stable(game).method == "theorem"
