"""Checking the resistances between classes: distances that no step undercuts, and paths that meet them."""

from collections.abc import Mapping

from verify.base.errors import Rejected, require
from verify.checker.chain import CheckedChain
from verify.exact.rationals import Rational
from verify.kernel.certificate import fields, listed, strings
from verify.kernel.theory.resistances import add_radii, resistance_rows


def _check_search(checked: CheckedChain, source: int, search: object) -> dict[int, Rational]:
    place, chain = f"the search from class {source}", checked.chain
    by_value, limit, paths = fields(search, place, "distances", "beyond", "paths")
    distance, beyond = checked.by_code(by_value, place), None if limit is None else checked.value(limit)
    require(beyond is None or all(d <= beyond for d in distance.values()), f"{place} has a distance past `beyond`")
    at_roots = [distance.get(chain.codes[root], beyond) for root in checked.roots]
    require(at_roots[source] == 0, f"{place} does not start at 0")
    for code, here in distance.items():
        for target, resistance in chain.steps(checked.number[code]):
            if (there := distance.get(target, beyond)) is None or there > here + resistance:
                raise Rejected(f"{place} misses a cheaper step from state {checked.number[code]}")
    result = {target: value for target, value in enumerate(at_roots) if target != source and value is not None}
    for (target, value), path in zip(result.items(), listed(paths, f"{place}: paths", len(result)), strict=True):
        require(checked.path(path, place) == (source, target, value), f"{place} has no least path to class {target}")
    return result


def _in_stated_order(rows: list[dict[str, str]], stated: object) -> list[dict[str, str]]:
    pairs = (fields(row, "a resistance", "from", "to", "resistance")[:2] for row in listed(stated, "the resistances"))
    position = {tuple(strings(pair, "a resistance's ends")): k for k, pair in enumerate(pairs)}
    return sorted(rows, key=lambda row: position.get((row["from"], row["to"]), len(rows)))


def add_resistances(
    expected: dict[str, object], stated: Mapping[str, object], searches: object, checked: CheckedChain
) -> None:
    """The keys of `--resistances` and of `--radius`, whichever the claim has."""
    found = listed(searches, "witness.searches", len(checked.roots))
    resistances = [_check_search(checked, source, search) for source, search in enumerate(found)]
    if "resistances" in stated:
        expected["resistances"] = _in_stated_order(resistance_rows(checked.ranking, resistances), stated["resistances"])
    if "wait_order" in stated:
        add_radii(expected, checked.ranking, resistances)
