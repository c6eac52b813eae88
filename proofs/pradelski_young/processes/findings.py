"""Verdicts for the ledger on claims about games: by a search, or over every order type."""

from collections.abc import Callable

from proofs.pradelski_young.predicates import CONJECTURES, lemmas_and_theorem
from proofs.pradelski_young.processes.ordinal import Ordinal, holds_always, order_types
from verify.api.falsify import falsify
from verify.games.arrays import spell_shape
from verify.kernel.logic.claims import PROVED, REFUTED, TESTED, UNDECIDED, Finding
from verify.search.conjectures.family import Shape


def by_search(name: str, shapes: str | None, examples: int) -> Finding:
    result = falsify(CONJECTURES[name], shapes, examples=examples)
    if result.game is None:
        return Finding(TESTED, result.scope, result.examples)
    payoffs = {"payoffs": result.game.to_json()["payoffs"]}
    return Finding(
        REFUTED, f"a {spell_shape(result.game.shape)} game, by its whole chain", None, payoffs, result.reason
    )


def by_order_types(shape: Shape, statement: Callable[..., object] = lemmas_and_theorem) -> Finding:
    """A comparison that stays open refutes nothing, since the unknowns have more freedom than F and G."""
    scope = f"every interdependent {spell_shape(shape)} game, and all strictly decreasing F_i and G_i that meet (27)"
    solved = covered = 0
    for ranks, count in order_types(shape):
        if not holds_always(statement, Ordinal(shape, ranks)):
            return Finding(UNDECIDED, scope, reason=f"it stays open where the players rank the profiles as {ranks}")
        solved, covered = solved + 1, covered + count
    return Finding(PROVED, f"{scope}: {covered:,} order types, which are {solved:,} up to relabelling", covered)
