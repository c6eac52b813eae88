"""What the tests of `verify stable` share."""

from fractions import Fraction

import verify
from tests import chains, reference_rules
from tests.forgery import certificates

LOOP = [["a", "b", "eps"], ["b", "c", "1/2"], ["c", "b", "1/3"], ["c", "a", "eps^3"], ["d", "a", "eps"]]
GAMES = {
    "stag": ("example:stag-hunt", {"resistances": True, "explain": True}),
    "split": ([[[0, 0], [0, 0]], [[1, 1], [1, 0]]], {"resistances": True}),
    "cycle": ("example:pradelski-young-2", {}),
    "theorem": ("example:pradelski-young-2", {"method": "theorem", "explain": True}),
    "chain": ({"transitions": LOOP}, {"explain": True, "radius": True}),
}
certificate = certificates(verify.stable, GAMES)


def reason(document):
    """Why a certificate is rejected, or None. It must not be left to the net that catches a checker's own errors."""
    found = verify.check(document).reason
    assert "malformed" not in (found or ""), found
    return found


def agrees_with_the_plain_way(rule, game, unit=1, **parameters):
    """In potentials, in masses at one ε and in the limit, with a valid certificate. ε is 1/3 to the power `unit`."""
    game = verify.Game(verify.load(game).payoffs)  # the reference numbers the actions
    result = verify.stable(game, rule, explain=True, limit=True, epsilon=Fraction(1, 3) ** unit, **parameters)
    assert reference_rules.summary(result) == reference_rules.solve(rule, game.payoffs, **parameters)
    units = {"unit": unit} if unit > 1 else {}
    near, tiny = (
        chains.stationary(reference_rules.build(rule, game.payoffs, eps, **parameters, **units)[1])
        for eps in (Fraction(1, 3), Fraction(1, 10**12))
    )
    for row in result.classes:
        if row.size == 1:
            assert row.mass.low <= near[row.name] <= row.mass.high
            assert abs(tiny[row.name] - row.limit) < Fraction(1, 10**6)
    assert reason(result.certificate) is None
    return result, near


def holds_the_shares(result, shares):
    """That `played` encloses these, by the profile's name."""
    return all(row.low <= shares.get(row.name, 0) <= row.high for row in result.played)
