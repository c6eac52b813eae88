"""Version 1 of `eqverify/stable` and `eqverify/comparison`. No stated result is changed, so a false one stays false."""

from collections.abc import Mapping
from copy import deepcopy

from verify.checker.chain import CheckedChain
from verify.checker.comparison import results_of
from verify.checker.stability import has_limits, read_problem
from verify.kernel.certificate import fields, listed, mapping
from verify.kernel.rules.kind import Kind
from verify.kernel.theory.closed_form import closed_form
from verify.kernel.theory.problem import Problem
from verify.search.stability.hypotheses import rows_of

Parts = tuple[object, object, object]  # problem, claim and witness


def _with_line(problem: Problem, row: object) -> object:
    """A point was said to be off the line, and the line was left to be found."""
    name, holds, witness = fields(row, "a hypothesis", "name", "holds", "witness")
    if name not in ("F-linear", "G-linear") or holds is not False or not (hypotheses := problem.rule().hypotheses()):
        return row
    line = (rows_of(hypotheses, [str(name)])[0]["witness"] or {}).get("line", [])
    return {"name": name, "holds": holds, "witness": mapping(witness, f"the witness of {name}") | {"line": line}}


def _add_stationary(problem: Problem, method: object, claim: object, given: object, *_: object) -> None:
    """Limits and masses had no witness. This takes the arguments of `checker.stability.confirm`."""
    stated, witness = mapping(claim, "the claim"), mapping(given, "the witness")
    if "stationary" in witness or not (has_limits(stated) or problem.epsilon or problem.mass):
        return
    from verify.search.stationary.answer import Stationary  # which needs python-flint

    rule = problem.rule(for_chain=method != "theorem")
    asked = (
        has_limits(stated),
        problem.epsilon,
        problem.mass,
        mapping(stated.get("sufficient", {}), "it").get("epsilon"),
    )
    if method != "theorem":
        checked = CheckedChain(rule, witness, bool(problem.symbols))
        count = checked.count // checked.chain.layers
        witness["stationary"] = Stationary(rule, checked.ranking).witness_for(checked.chain.state, count, *asked)
    elif hypotheses := rule.hypotheses():
        witness["stationary"] = Stationary(rule, closed_form(hypotheses)).witness_for(int, 0, *asked)


def migrate(given: object, claim: object, witness: object, own: Kind | None = None) -> Parts:
    problem, stated = read_problem(given, own), dict(mapping(claim, "the claim"))
    if "hypotheses" in stated:
        stated["hypotheses"] = [_with_line(problem, row) for row in listed(stated["hypotheses"], "claim.hypotheses")]
    if not problem.symbols:
        _add_stationary(problem, stated.get("method"), stated, witness := dict(mapping(witness, "the witness")))
    elif any(has_limits(mapping(row, "a region")) for row in listed(stated.get("regions"), "claim.regions")):
        from verify.checker.regions import check_regions

        check_regions(problem, str(stated.get("method")), stated, witness := deepcopy(witness), _add_stationary)
    return given, stated, witness


def migrate_comparison(problem: object, claim: object, witness: object) -> Parts:
    """The reasons for refusals are dropped."""
    name, rules = fields(claim, "claim", "rule", "rules")
    rows = [fields(row, "a row of claim.rules", "rule", "result", "refused") for row in listed(rules, "claim.rules")]
    results = results_of({"rule": name, "rules": [{"rule": rule, "result": result} for rule, result, _ in rows]})
    game, problems = fields(problem, "problem", "game", "rules")
    parts = zip(listed(problems, "problem.rules", len(results)), listed(witness, "witness", len(results)), strict=True)
    found: Mapping[object, Parts] = {
        rule: migrate(mapping(own, "each of problem.rules") | {"game": game}, result, proof)
        for (rule, result), (own, proof) in zip(results.items(), parts, strict=True)
    }
    stated = [{"rule": rule, "result": found[rule][1] if rule in found else None} for rule, _, _ in rows]
    return problem, {"rule": name, "rules": stated}, [proof for _, _, proof in found.values()]
