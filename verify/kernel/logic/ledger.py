"""A list of claims read in order, and the answer that their evidence gives."""

from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields
from fractions import Fraction
from typing import Any

from verify.base.errors import InputError, at, brief
from verify.exact.rationals import spell
from verify.kernel.logic.arguments import is_real, least_share, read_point
from verify.kernel.logic.claims import LISTS, PROVED, REFUTED, UNDECIDED, Claim, Finding
from verify.kernel.logic.rows import Row, row
from verify.kernel.logic.statements import Statement

MAX_CLAIMS = 2000
_DEFAULTS = {
    own.name: own.default_factory() if own.default_factory is not MISSING else own.default for own in fields(Claim)
}
KEYS = [name for name in _DEFAULTS if name != "procedure"]


def _are_texts(items: Any) -> bool:
    return isinstance(items, list | tuple) and all(isinstance(item, str) for item in items)


def claim_from(data: Mapping[str, Any]) -> Claim:
    """A claim from the keys of a file, whose types are checked."""
    for key, value in data.items():
        if key not in KEYS:
            raise InputError(f"unknown key {brief(key)!r}; docs/claims.md lists the keys of a claim")
        default = "" if key == "id" else _DEFAULTS[key]
        if key == "matrix":
            fits, wanted = isinstance(value, list) and all(map(_are_texts, value)), "a list of rows of texts"
        elif key in LISTS:
            fits, wanted = isinstance(value, str) or _are_texts(value), "a text in quotes, or a list of them"
        elif isinstance(default, dict):
            fits, wanted = isinstance(value, dict) and _are_texts([*value, *value.values()]), "a table of texts"
        else:
            fits = type(value) is type(default)
            wanted = {str: "a text in quotes", int: "a whole number", bool: "true or false"}[type(default)]
        if not fits:
            raise InputError(f"{key} must be {wanted}, not {brief(repr(value))}")
    if not data.get("id", "").strip():
        raise InputError("the claim has no id")
    return Claim(**data)


def claim_to_json(claim: Claim) -> dict[str, Any]:
    """Without the remarks, which nothing checks. A procedure is known by its id."""
    if claim.procedure:
        return {"id": claim.id, "procedure": True}
    data = {key: getattr(claim, key) for key in KEYS if key not in ("says", "note")}
    data |= {key: list(data[key]) for key in LISTS} | {"matrix": list(map(list, claim.matrix))}
    return {key: value for key, value in data.items() if value and value != _DEFAULTS[key]}


class Ledger:
    def __init__(self, claims: Sequence[Claim], values: Mapping[str, str]) -> None:
        """`values` are those at which thresholds and shares are given."""
        if len(claims) > MAX_CLAIMS:
            raise InputError(f"there are {len(claims):,} claims, and the limit is {MAX_CLAIMS:,}")
        self.point = read_point(values)
        if not is_real(self.point):
            raise InputError("a value is not a real number")
        self.statements: dict[str, Statement] = {}
        self.rows: dict[str, Row] = {}
        for claim in claims:
            with at(f"claim {brief(claim.id)}"):
                if claim.id in self.statements:
                    raise InputError("an earlier claim has this id")
                if unknown := [name for name in (*claim.uses, *claim.given) if name not in self.statements]:
                    raise InputError(f"it uses {brief(unknown[0])}, which is no earlier claim")
                self.statements[claim.id] = Statement(claim)

    def used(self, statement: Statement) -> list[Statement]:
        return [self.statements[name] for name in statement.claim.uses]

    def has_share(self, statement: Statement) -> bool:
        """Whether the claim is about a basin, and all but the start has a value."""
        given = {term.label for term in [*self.point, *statement.start.values()]}
        return bool(statement.claim.basin_of) and statement.symbols <= given

    def record(self, statement: Statement, evidence: Mapping[str, Any]) -> None:
        """Add the claim's row. The evidence has been found or checked, and a procedure is run here."""
        claim, used = statement.claim, self.used(statement)
        if claim.procedure:
            finding = claim.procedure()
        elif "counterexample" in evidence:
            finding = Finding(REFUTED, "", counterexample=evidence["counterexample"])
        else:
            finding = Finding(PROVED if "steps" in evidence else UNDECIDED, "", reason=evidence.get("open"))
        own = self.rows[claim.id] = row(claim, [other.claim for other in used], finding, self.rows)
        if own["verdict"] == PROVED and "threshold" in evidence:
            own["threshold"] = evidence["threshold"]["least"]
        if own["verdict"] == PROVED and self.has_share(statement):
            floors = list(map(Fraction, evidence.get("floors", ())))
            share = least_share(statement, used, self.point, floors) or 0
            own["share"] = spell(Fraction(share * 10**6 // 1, 10**6))

    def answer(self, shown: Sequence[str]) -> dict[str, Any]:
        return {"claims": [self.rows[name] for name in shown]}
