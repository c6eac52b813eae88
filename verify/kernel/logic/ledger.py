"""A list of claims read in order, and the verdicts that follow from what is found of each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypedDict

from verify.base.errors import InputError, LimitError, at, brief
from verify.exact.rationals import spell
from verify.kernel.logic.claims import LISTS, PROVED, REFUTED, TESTED, UNDECIDED, Claim, Finding, Json
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.values import is_real, read_point

FORMAT = {"name": "eqverify/prove", "version": 2}
MAX_CLAIMS = 2000
REMARKS = ("says", "note", "caution")
_DEFAULTS = {
    key: value for key, value in vars(Claim(id="")).items() if key not in ("procedure", "theorem", "refuted_by")
}


class Row(TypedDict):
    """A claim's verdict. It is `certified` if it is proved or refuted, and rests on no procedure's word."""

    id: str
    verdict: str
    certified: bool
    uses: list[str]
    counterexample: Json | None
    given: list[str]
    count: int | None
    threshold: str | None
    share: str | None


def _are_texts(items: object) -> bool:
    return isinstance(items, list | tuple) and all(isinstance(item, str) for item in items)


def claim_from(data: Json) -> Claim:
    """A claim from the keys of a file, whose types are checked."""
    for key, value in data.items():
        if key not in _DEFAULTS:
            raise InputError(f"unknown key {brief(key)!r}; docs/how-to/claims.md lists the keys of a claim")
        default = _DEFAULTS[key]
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
    claim = replace(Claim(id=""), **data)  # type: ignore[arg-type]
    if not claim.id.strip():
        raise InputError("the claim has no id")
    return claim


def claim_to_json(claim: Claim) -> dict[str, object]:
    """Without the remarks, which nothing checks, and without defaults. A procedure is known by its id."""
    data = {key: getattr(claim, key) for key in _DEFAULTS if key not in REMARKS}
    data |= {key: list(data[key]) for key in LISTS} | {"matrix": list(map(list, claim.matrix))}
    data = {key: value for key, value in data.items() if value != _DEFAULTS[key] and (value or key == "since")}
    return data | {"procedure": True} if claim.procedure else data


class Ledger:
    def __init__(self, claims: Sequence[Claim], values: Mapping[str, str]) -> None:
        """`values` are those at which thresholds and shares are given."""
        if len(claims) > MAX_CLAIMS:
            raise LimitError(f"there are {len(claims):,} claims, and the limit is {MAX_CLAIMS:,}")
        self.values, self.point = dict(values), read_point(values)
        if not is_real(self.point):
            raise InputError("a value is not a real number")
        self.statements: dict[str, Statement] = {}
        self.findings: dict[str, Finding] = {}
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

    def share(self, statement: Statement, floors: Sequence[Fraction]) -> Fraction:
        """What the floors show the basin to have at least, which may be 0."""
        from verify.kernel.logic.shares import least_share

        return least_share(statement, self.used(statement), self.point, floors) or Fraction(0)

    def weak_link(self, claim: Claim) -> str | None:
        """A claim that this one rests on, and that does not stand."""
        fallen = (name for name in (*claim.uses, *claim.given) if self.rows[name]["verdict"] in (REFUTED, UNDECIDED))
        return next(fallen, None)

    def record(self, statement: Statement, finding: Finding) -> None:
        """Add the claim's row. A claim is no surer than those that it rests on."""
        claim, verdict, share = statement.claim, finding.verdict, None
        if statement.doubt and verdict != PROVED:
            raise InputError(f"claim {brief(claim.id)}: {statement.doubt}")
        stands_alone = verdict == REFUTED and not claim.procedure
        supports = [] if stands_alone else [self.rows[name] for name in (*claim.uses, *claim.given)]
        if not stands_alone and self.weak_link(claim):
            verdict = UNDECIDED
        elif verdict == PROVED and any(self.rows[name]["verdict"] == TESTED for name in claim.uses):
            verdict = TESTED
        if verdict == PROVED and self.has_share(statement):
            share = spell(Fraction(self.share(statement, finding.floors) * 10**6 // 1, 10**6))
        is_certified = finding.is_certified and all(row["certified"] for row in supports)
        self.findings[claim.id] = finding
        self.rows[claim.id] = Row(
            id=claim.id,
            verdict=verdict,
            certified=is_certified and verdict in (PROVED, REFUTED),
            uses=list(dict.fromkeys([*claim.uses, *claim.given])),
            counterexample=finding.counterexample,
            given=list(dict.fromkeys([*claim.given, *(own for use in claim.uses for own in self.rows[use]["given"])])),
            count=finding.count,
            threshold=finding.threshold if verdict == PROVED else None,
            share=share,
        )

    def problem(self, shown: Sequence[str]) -> dict[str, object]:
        claims = [claim_to_json(statement.claim) for statement in self.statements.values()]
        return {"claims": claims, "shown": list(shown), "values": self.values}

    def answer(self, shown: Sequence[str]) -> dict[str, object]:
        return {"claims": [dict(self.rows[name]) for name in shown]}
