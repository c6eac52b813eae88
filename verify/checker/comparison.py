"""Checking a certificate of `--rule all`: one check for each rule that has a result."""

from verify.base.errors import require
from verify.checker.stability import Checked, check_stability
from verify.kernel.certificate import fields, listed, mapping, same, strings
from verify.kernel.rules.catalogue import ALL, RULES


def results_of(claim: object) -> dict[str, object]:
    """By rule. A rule without a result claims nothing."""
    name, rules = fields(claim, "claim", "rule", "rules")
    same(name, ALL, "claim.rule")
    rows = [fields(row, "a row of claim.rules", "rule", "result") for row in listed(rules, "claim.rules")]
    names = strings([rule for rule, _ in rows], "the names of the rules")
    require(
        len(set(names)) == len(names) and set(names) <= set(RULES), "claim.rules must name built-in rules, once each"
    )
    return {rule: result for rule, (_, result) in zip(names, rows, strict=True) if result is not None}


def check_comparison(problem: object, claim: object, witness: object) -> list[Checked]:
    game, rules = fields(problem, "problem", "game", "rules")
    require(results := results_of(claim), "no rule has a result")
    problems = [mapping(own, "each of problem.rules") for own in listed(rules, "problem.rules", len(results))]
    require(all("game" not in own for own in problems), "the rules must share the game")
    parts = zip(results.items(), problems, listed(witness, "witness", len(results)), strict=True)
    return [check_stability({**own, "game": game}, result, proof, RULES[rule]) for (rule, result), own, proof in parts]
