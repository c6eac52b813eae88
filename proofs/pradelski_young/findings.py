"""The search for a game that refutes a claim as printed."""

from proofs.pradelski_young.predicates import CONJECTURES
from verify.api.falsify import falsify
from verify.games.normal_form import spell_shape
from verify.kernel.logic.claims import REFUTED, TESTED, Finding


def by_search(name: str) -> Finding:
    """From the smallest games up, so that a counterexample is easy to read."""
    result = falsify(CONJECTURES[name], examples=500)
    if result.game is None:
        return Finding(TESTED, result.scope, result.examples)
    scope, payoffs = f"a {spell_shape(result.game.shape)} game, by its whole chain", result.game.to_json()["payoffs"]
    return Finding(REFUTED, scope, None, {"payoffs": payoffs}, result.reason)
