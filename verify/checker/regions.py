"""Checking an answer in regions: run the check of one answer on every case of the symbols' values."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, cast

from verify.base.errors import Rejected, require
from verify.exact.evaluation import Point, all_hold, read_number
from verify.exact.expressions import Tree
from verify.exact.formulas import judged_by
from verify.exact.regions.cases import Case, explore
from verify.exact.regions.region import Region
from verify.exact.relations import differences
from verify.exact.witnessed import read_fraction
from verify.games.normal_form import NormalForm
from verify.kernel.certificate import fields, listed, mapping, numbers, same, strings, typed
from verify.kernel.rules.process import OWN
from verify.kernel.theory.outcomes import outcomes_of
from verify.kernel.theory.problem import Problem

if TYPE_CHECKING:
    from verify.kernel.rules.own import Expanded
    from verify.kernel.theory.answer import Answer

# As `checker.stability.confirm`, which checks one answer in the current case.
Confirm = Callable[[Problem, str, object, object, Mapping[str, object], str], None]


@cache
def _link(relation: str) -> list[tuple[Tree, str]]:
    links = differences([relation], any_length=True)
    require(len(links) == 1, "a condition must be one comparison")
    return links


def _holds(relations: tuple[str, ...], point: Point | None = None) -> bool:
    return all(all_hold(_link(relation), point or {}) for relation in relations)


def _without(row: Mapping[str, object], *keys: str) -> dict[str, object]:
    return {key: value for key, value in row.items() if key not in keys}


def _leaf(tree: object) -> list[object]:
    """The region and the witness of the current case."""
    node = mapping(tree, place := "a node of witness.cases")
    while "if" in node:
        relation, then, otherwise = fields(node, place, "if", "then", "else")
        node = mapping(then if _holds((typed(relation, str, "a split"),)) else otherwise, place)
    if "empty" in node:
        # No sign is possible on an empty region, and asking for one ends the case.
        is_positive = read_number(*fields(node, place, "empty")) >= 0
        raise Rejected(f"a case is called empty, but has values that are {'at least' if is_positive else 'below'} 0")
    return fields(node, place, "region", "witness")


def _check_conditions(region: Region, wheres: list[list[tuple[str, ...]]], own: int, what: str) -> bool:
    """That throughout the region one of `wheres[own]` holds, and none of any other's. Says if that took no z3."""
    is_linear = True

    def truths(job: Callable[[], bool]) -> set[bool]:
        nonlocal is_linear
        cases = list(explore(region, lambda _: job()))
        is_linear &= not any(case.used_z3 for case, _ in cases)
        return {truth for _, truth in cases}

    @cache
    def can_hold(relations: tuple[str, ...]) -> bool:
        # One relation settles most conjunctions, and many of them share it.
        if len(relations) > 1 and not all(can_hold((relation,)) for relation in relations):
            return False
        return True in truths(lambda: _holds(relations))

    require(
        False not in truths(lambda: any(map(_holds, wheres[own]))),
        f"the conditions of {what} {own} leave out values that belong to it",
    )
    for other, conjunctions in enumerate(wheres):
        require(
            other == own or not any(map(can_hold, conjunctions)),
            f"the conditions of {what} {other} hold in {what} {own}",
        )
    return is_linear


def all_values(problem: Problem) -> Region:
    return Region.charted(problem.symbols, problem.source.values() if isinstance(problem.source, NormalForm) else ())


def confirm_in_numbers(problem: Problem, case: Region) -> None:
    """A user's code may tell symbols from numbers in ways that no case records, so it is run at each one's example."""
    if problem.kind and problem.kind.name.startswith(OWN) and (point := case.example()):
        with judged_by(point.judge):
            cast("Expanded", problem.rule()).confirm_at(point)


def check_regions(
    problem: Problem, method: str, stated: Mapping[str, object], witness: object, confirm: Confirm
) -> bool:
    """Raises Rejected, or says whether linear arithmetic was enough."""
    regions, outcomes = (
        [mapping(row, f"each of claim.{key}") for row in listed(stated.get(key), f"claim.{key}")]
        for key in ("regions", "outcomes")
    )
    whens = [[tuple(strings(row.get("when"), "a region's conditions"))] for row in regions]
    wheres = [
        [tuple(strings(own, "an outcome's conditions")) for own in listed(row.get("where"), "where")]
        for row in outcomes
    ]
    (tree,), allowed = fields(witness, "witness", "cases"), differences(problem.assume)

    def job(_: Case) -> int | None:
        if not all_hold(allowed, {}):
            return None
        region, own = _leaf(tree)
        (number,) = numbers([region], "a case's region", 0, len(regions))
        confirm(problem, method, _without(regions[number], "when", "example"), own, {}, f"claim.regions[{number}]")
        return number

    cases = list(explore(all_values(problem), job))
    found = [(case.region, number) for case, number in cases if number is not None]
    require(found, "no values meet the assumptions")
    require(len({number for _, number in found}) == len(regions), "a region holds no case")
    expected = outcomes_of(cast("list[Answer]", regions))
    same([_without(row, "where") for row in outcomes], expected, "claim.outcomes")
    same(_without(stated, "regions", "outcomes"), problem.header(method), "claim")
    outcome_of = {number: k for k, row in enumerate(expected) for number in row["regions"]}
    is_linear = not any(case.used_z3 for case, _ in cases)
    for region, number in found:
        confirm_in_numbers(problem, region)
        is_linear &= _check_conditions(region, whens, number, "region")
        is_linear &= _check_conditions(region, wheres, outcome_of[number], "outcome")
    for number, (row, (when,)) in enumerate(zip(regions, whens, strict=True)):
        if row.get("example", False) is not None:
            values = map(read_fraction, fields(row.get("example"), "a region's example", *problem.symbols))
            point = Point(zip(problem.symbols, values, strict=True))
            require(all_hold(allowed, point) and _holds(when, point), f"the example of region {number} is outside it")
    return is_linear
