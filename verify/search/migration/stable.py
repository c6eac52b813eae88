"""Version 1 of `eqverify/stable` and `eqverify/comparison`. No stated result is changed, so a false one stays false."""

from collections.abc import Mapping
from copy import deepcopy
from typing import cast

from verify.checker.chain import CheckedChain
from verify.checker.comparison import results_of
from verify.checker.stability import has_limits, read_problem
from verify.games.normal_form import NormalForm
from verify.kernel.certificate import fields, listed, mapping
from verify.kernel.rules.kind import Kind
from verify.kernel.theory.answer import Outcome
from verify.kernel.theory.problem import Problem
from verify.search.migration.names import Names, new_names, renamed
from verify.search.stability.hypotheses import rows_of

Parts = tuple[object, object, object]  # problem, claim and witness


def _with_line(problem: Problem, row: object) -> object:
    """A point was said to be off the line, and the line was left to be found."""
    name, holds, witness = fields(row, "a hypothesis", "name", "holds", "witness")
    if name not in ("F-linear", "G-linear") or holds is not False or not (hypotheses := problem.rule().hypotheses()):
        return row
    line = (rows_of(hypotheses, [str(name)])[0]["witness"] or {}).get("line", [])
    return {"name": name, "holds": holds, "witness": mapping(witness, f"the witness of {name}") | {"line": line}}


def _add_stationary(problem: Problem, method: object, stated: Mapping[str, object], witness: dict[str, object]) -> None:
    """Limits and masses had no witness."""
    if "stationary" in witness or method == "theorem" or not (has_limits(stated) or problem.epsilon or problem.mass):
        return
    from verify.search.stationary.answer import Stationary  # which needs python-flint

    rule = problem.rule()
    asked = (
        has_limits(stated),
        problem.epsilon,
        problem.mass,
        mapping(stated.get("sufficient", {}), "it").get("epsilon"),
    )
    checked = CheckedChain(rule, witness, bool(problem.symbols))
    count = checked.states
    witness["stationary"] = Stationary(rule, checked.ranking).witness_for(checked.chain.state, count, *asked)


def migrate(given: object, claim: object, witness: object, own: Kind | None = None) -> Parts:
    problem, stated = read_problem(given, own), dict(mapping(claim, "the claim"))
    if "hypotheses" in stated:
        stated["hypotheses"] = [_with_line(problem, row) for row in listed(stated["hypotheses"], "claim.hypotheses")]
    game, method, names = problem.source, stated.get("method"), dict[str, Names]()
    is_renamed = isinstance(game, NormalForm) and game.labels != game.actions

    def upgrade(_: Problem, __: object, part: object, proof: object, ___: object, place: str) -> None:
        """In the place of `checker.stability.confirm`, so that with symbols it runs within each case."""
        _add_stationary(problem, method, mapping(part, place), mapping(proof, "the witness"))
        if is_renamed:
            names[place] = new_names(problem, method, mapping(proof, "the witness"))

    regions = listed(stated.get("regions"), "claim.regions") if problem.symbols else []
    if not problem.symbols:
        upgrade(problem, method, stated, witness := dict(mapping(witness, "the witness")), {}, "claim")
    elif is_renamed or any(has_limits(mapping(row, "a region")) for row in regions):
        from verify.checker.regions import check_regions

        check_regions(problem, str(method), stated, witness := deepcopy(witness), upgrade)
    if not (is_renamed and isinstance(game, NormalForm)):
        return given, stated, witness
    if not problem.symbols:
        return given, renamed(stated, names["claim"], game), witness
    own_names = [names[f"claim.regions[{k}]"] for k in range(len(regions))]
    stated["regions"] = [renamed(row, own, game) for row, own in zip(regions, own_names, strict=True)]
    outcomes = cast(list[Outcome], stated["outcomes"])
    stated["outcomes"] = [renamed(row, own_names[row["regions"][0]], game) for row in outcomes]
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
