"""The witness of `--limit`, `--epsilon` and `--mass`. Each part has a checker of its own, loaded only for it."""

from collections.abc import Hashable, Mapping

from verify.checker.chain import CheckedChain
from verify.kernel.certificate import fields, listed, mapping
from verify.kernel.stationary.classes import Answer
from verify.kernel.theory.problem import Problem


def _add_limits(expected: Answer, witness: object, by_state: bool, checked: CheckedChain) -> dict[Hashable, str]:
    """It gives each stable state's limit, if `by_state`."""
    from verify.kernel.stationary.leading import LeadingChain

    chain, masses = LeadingChain(checked.rule, checked.ranking, by_state), []
    for closed, own in zip(chain.ties, listed(witness, "the witness of the limits", len(chain.ties)), strict=True):
        from verify.checker.limits import check_tie

        masses.append(check_tie(chain, closed, own, checked.chain.state, checked.states))
    chain.add_to(expected, masses)
    return chain.by_state(masses) if by_state else {}


def add_stationary(
    expected: Answer, stated: Answer, witness: object, problem: Problem, limit: bool, checked: CheckedChain
) -> None:
    """An enclosure is added as two objects that each `admit` any end that is right."""
    options = {"limit": limit, "epsilon": problem.epsilon, "mass": problem.mass}
    fields(parts := mapping(witness, "witness.stationary"), "witness.stationary", *filter(options.get, options))
    listed(stated.get("classes"), "claim.classes", len(checked.ranking.classes))
    limits = _add_limits(expected, parts["limit"], "state_masses" in stated, checked) if limit else {}
    each: Mapping[Hashable, Answer] = {}
    if problem.epsilon or problem.mass:
        from verify.checker.at_epsilon import Reader

        reader = Reader(checked.rule, checked.ranking, checked.chain.state, checked.states)
        if problem.epsilon:
            each = reader.add_at(expected, stated, mapping(parts["epsilon"], "its eps"), problem)
        if problem.mass:
            expected["sufficient"] = reader.sufficient(stated.get("sufficient"), parts["mass"], problem.mass)
    if limits or each:
        from verify.kernel.stationary.states import state_rows

        expected["state_masses"] = state_rows(checked.rule, limits, each)
