"""What refutes each kind of claim."""

from collections.abc import Mapping
from functools import lru_cache

from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import Term, conjuncts, negated, replaced, symbol, whole, whole_number, with_domain
from verify.kernel.logic.values import Point, is_real, read_point, true_at


@lru_cache(maxsize=4)
def failures(statement: Statement) -> list[list[Term]]:
    """Lists of formulas. Values at which all of one list hold, for large N if the claim is so, refute the claim."""
    found: list[list[Term]] = []
    if statement.kind == "show":
        found += [[*statement.hypotheses, negated(goal)] for goal in conjuncts(statement.goals)]
    elif statement.kind in ("along", "invariant", "tends_to"):
        from verify.kernel.logic.exits import breaches

        found += breaches(statement)
    apart = {*map(whole, statement.integers), *statement.premises["functions"]}  # `refutes` tests these by itself
    found = [[formula for formula in formulas if formula not in apart] for formulas in found]
    return [with_domain(statement.at_start([*statement.obligations, *formulas])) for formulas in found]


def written(statement: Statement, point: Point) -> dict[str, str]:
    """A counterexample as texts. Against an invariant it is a state, x1, x2, ..., through which a path leaves."""
    names = {start: state for state, start in statement.start.items() if statement.is_about_states}
    return dict(sorted((names.get(name, name).label, repr(value)) for name, value in point.items()))


def point_of(statement: Statement, values: Mapping[str, str]) -> Point | None:
    """A counterexample's values, if they are real, whole where they must be, and one for each symbol."""
    starts = statement.start if statement.is_about_states else {}
    point = {starts.get(name, name): value for name, value in read_point(values).items()}
    large = statement.claim.for_large
    is_complete = {name.label for name in point} == statement.symbols - {large} and len(point) == len(values)
    if not (is_complete and is_real(point)):
        return None
    absent = {name for name in map(symbol, statement.claim.integers) if name.label not in statement.symbols}
    exempt = {statement.large, *absent.difference(statement.start)}
    wholes = replaced([term for term in statement.integers if term not in exempt], point)
    return None if None in map(whole_number, wholes) else point


def refutes(statement: Statement, values: Mapping[str, str]) -> bool:
    cases, large = failures(statement), statement.claim.for_large
    if statement.functions:
        from verify.kernel.logic.functions import concrete, made_concrete

        terms = concrete(values, statement.functions)
        cases = [made_concrete(case, terms) for case in cases] if terms else []
        values = {name: text for name, text in values.items() if name not in [f"{f}(x)" for f in statement.functions]}
    if (point := point_of(statement, values)) is None:
        return False
    if large:
        from verify.kernel.logic.eventually import lasts_at

        return any(lasts_at(case, large, point) for case in cases)
    if (is_false := any(true_at(conjuncts(replaced(case, point)), {}) for case in cases)) or not statement.claim.later:
        return is_false
    from verify.kernel.logic.onsets import fails_at_once

    return fails_at_once(statement, point)
