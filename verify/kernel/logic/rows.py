"""A claim's row in the answer: its statement and scope in words, and what its uses do to its verdict."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from verify.kernel.logic.claims import CORRECTED, PROVED, REFUTED, TESTED, UNDECIDED, Claim, Finding

Row = dict[str, Any]


def _listed(texts: Sequence[str]) -> str:
    return ", ".join(texts)


def _statement(claim: Claim, used: Sequence[Claim]) -> str:
    during = f" while {_listed(claim.during)}" if claim.during else ""
    if claim.kind == "apart":
        parts = [f"of action {other.basin_of} under {other.dynamic}" for other in used if other.basin_of]
        return f"the basins {_listed(parts)} have shares that tend to 1, so the dynamics' basins overlap ever less"
    return {
        "show": _listed(claim.show),
        "invariant": f"no path leaves {_listed(claim.invariant)}{during}",
        "along": f"{_listed(claim.along)}{during}{', for t > 0' * claim.later}",
        "reaches": f"{_listed(claim.during)} ends, and then {_listed(claim.reaches)}",
        "tends_to": f"x{claim.tends_to} tends to 1",
        "basin_of": f"the share of the basin of action {claim.basin_of} tends to 1",
        "procedure": claim.says,
    }[claim.kind]


def _scope(claim: Claim) -> str:
    if claim.kind in ("show", "apart"):
        parts = ["all states inside the simplex" if claim.matrix else "all real values"]
    else:
        parts = [f"all paths from x1_{claim.since}, x2_{claim.since}, ... inside the simplex"]
    parts[0] += f" with {_listed(claim.assume)}" * bool(claim.assume)
    parts += [f"under {claim.dynamic}" + f" on the payoffs times {claim.scale}" * bool(claim.scale)] * bool(
        claim.dynamic
    )
    parts += [f"where action {claim.best} is best"] * bool(claim.best)
    # Only an invariant has one threshold for all.
    each = ", from a value on that may depend on the rest" * (claim.kind == "show")
    parts += [f"for large {claim.for_large}{each}"] * bool(claim.for_large)
    names = [f"{name} = {text}" for name, text in claim.define.items()]
    names += [f"{name} = the integral of {text}" for name, text in claim.integrals.items()]
    return "; ".join(parts + [f"where {_listed(names)}"] * bool(names))


def weak_link(claim: Claim, rows: Mapping[str, Row]) -> str | None:
    """Why the claim cannot be proved, if it rests on one that does not stand."""
    for name in [*claim.uses, *claim.given]:
        if rows[name]["verdict"] == REFUTED:
            return f"it rests on {name}, which is refuted"
        if rows[name]["verdict"] == UNDECIDED:
            inherited = rows[name]["reason"].startswith("it rests on ")
            return rows[name]["reason"] if inherited else f"it rests on {name}, which is undecided"
    return None


def row(claim: Claim, used: Sequence[Claim], finding: Finding, rows: Mapping[str, Row]) -> Row:
    verdict, scope, reason = finding.verdict, finding.scope or _scope(claim), finding.reason
    tested = [name for name in claim.uses if rows[name]["verdict"] == TESTED]
    if (verdict != REFUTED or claim.procedure) and (broken := weak_link(claim, rows)):
        verdict, reason = UNDECIDED, broken
    elif verdict == PROVED and tested:
        verdict, scope = TESTED, f"{scope}; follows from {_listed(tested)}, tested on {rows[tested[0]]['scope']}"
    given = [*claim.given, *(name for use in claim.uses for name in rows[use]["given"])]
    return {
        "id": claim.id,
        "statement": _statement(claim, used),
        "verdict": verdict,
        "scope": scope + f"; given {_listed(list(dict.fromkeys(given)))}" * bool(given),
        "uses": list(dict.fromkeys([*claim.uses, *claim.given])),
        "counterexample": finding.counterexample,
        "given": list(dict.fromkeys(given)),
        "count": finding.count,
        "reason": (reason or "no proof was found") if verdict == UNDECIDED else reason,
        "threshold": None,
        "share": None,
    }


def stands(name: str, rows: Mapping[str, Row], enough: Sequence[str]) -> bool:
    """Whether a claim's verdict is enough, or it is refuted and has a correction that stands."""
    verdict = rows[name]["verdict"]
    corrected = verdict == REFUTED and name + CORRECTED in rows and stands(name + CORRECTED, rows, enough)
    return verdict in enough or corrected


def tally(rows: Sequence[Row]) -> str:
    counts = Counter(row["verdict"] for row in rows)
    return ", ".join(f"{counts[name]} {name}" for name in (PROVED, TESTED, REFUTED, UNDECIDED) if counts[name])
