"""Checking a certificate of `verify stable`: work out the claim that follows, and compare it with the one stated."""

from itertools import chain
from typing import Any

from verify.checker.chain import CheckedChain
from verify.checker.format import fields, listed, same
from verify.checker.trees import check_trees
from verify.errors import require
from verify.exact.rationals import read_fraction
from verify.games.arrays import flatten, nest
from verify.games.game import Game
from verify.rules.trial_and_error import State, TrialAndError
from verify.theory.claim import claim, resistance_rows
from verify.theory.closed_form import closed_form
from verify.theory.hypotheses import Hypotheses
from verify.theory.wording import failure, payoffs_in_words, question, selection


def _read_rule(problem: Any) -> TrialAndError:
    game, name, parameters = fields(problem, "problem", "game", "rule", "parameters")
    title, actions, payoffs = fields(game, "problem.game", "title", "actions", "payoffs")
    require(name == TrialAndError.name, "problem.rule is not a rule that this checker knows")
    shape = [len(listed(own, "each player's actions")) for own in listed(actions, "problem.game.actions")]
    require(shape and all(shape), "problem.game needs players, and each of them an action")
    arrays = listed(payoffs, "problem.game.payoffs", len(shape))
    tables = [list(map(read_fraction, flatten(array, shape, "problem.game.payoffs"))) for array in arrays]
    texts = [listed(own, "F and G", len(shape)) for own in fields(parameters, "problem.parameters", "F", "G")]
    require(all(type(text) is str for text in chain(*texts)), "F and G must be texts")
    return TrialAndError(Game([nest(table, shape) for table in tables], actions, title), parameters)


def check_stability(problem: Any, stated: Any, witness: Any) -> dict[str, Any]:
    """Raises Rejected, or returns the problem, the claim and what was trusted, in words."""
    rule = _read_rule(problem)
    game, hypotheses = rule.game, Hypotheses(rule)
    require(isinstance(stated, dict), "the claim must be an object")
    method = stated.get("method")
    require(method in ("chain", "enumerate", "theorem"), "claim.method must be chain, enumerate or theorem")
    if method == "theorem":
        fields(witness, "the witness of a theorem certificate")
        require(not hypotheses.unmet, "; ".join(failure(game, row) for row in hypotheses.unmet))
        expected = claim(hypotheses, method, None, *closed_form(hypotheses))
        trusted = [
            "Theorem 1 of Pradelski and Young, with its Lemmas 1 to 6 and its section 6; its hypotheses were checked"
        ]
    else:
        checked = CheckedChain(rule, witness, "resistances" in stated)
        expected = claim(hypotheses, method, checked.count, checked.classes, checked.denominator)
        if "resistances" in stated:
            expected["resistances"] = resistance_rows(expected, checked.resistances, checked.denominator)
        trusted = ["Young (1993), Theorem 4: the stochastically stable classes are those of least potential"]

    def state_of(number: int) -> State:
        if method != "theorem":
            return checked.class_states[number]
        return rule.state_at(game.profiles[number]) if number < len(game.profiles) else (rule.start,) * game.players

    same({key: value for key, value in stated.items() if key != "trees"}, expected, "claim")
    if "trees" in stated:
        check_trees(rule, stated["trees"], expected, state_of)
    if expected["ratio"] and method != "theorem":
        trusted.append("Theorem 1 of Pradelski and Young, for the range of f1/g1 only")
    return {
        "problem": f"{question(game, expected)} {payoffs_in_words(game)}",
        "claim": selection(expected),
        "trusted": trusted,
    }
