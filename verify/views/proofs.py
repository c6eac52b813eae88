"""`verify prove`, for people."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction

from rich.console import Group, RenderableType

from verify.kernel.logic.claims import CORRECTED, PROVED, REFUTED, TESTED, UNDECIDED, Gap
from verify.kernel.logic.ledger import Row
from verify.views.claims import WordedRow
from verify.views.layout import line, table


def tally(rows: Sequence[Row], known: Mapping[str, Row]) -> str:
    """`known` has the whole ledger, in order. What is proved only given a tested claim is counted apart."""
    doubtful, given = set[str](), "proved given a tested claim"
    for name, row in known.items():
        if row["verdict"] == TESTED or not doubtful.isdisjoint(row["uses"]):
            doubtful.add(name)
    counts = Counter(given if row["verdict"] == PROVED and row["id"] in doubtful else row["verdict"] for row in rows)
    return ", ".join(f"{counts[name]} {name}" for name in (PROVED, given, TESTED, REFUTED, UNDECIDED) if counts[name])


def witness(row: WordedRow) -> str:
    example = row["counterexample"]
    if not example:
        return "it fails as it stands"
    if all(isinstance(value, str) for value in example.values()):
        return "it fails at " + ", ".join(f"{name} = {value}" for name, value in example.items())
    return f"it fails on {json.dumps({key: value for key, value in example.items() if value}, ensure_ascii=False)}"


def advice(gap: Gap) -> str:
    where = f"for {', '.join(gap['range'])}" if gap["range"] else "for all values"
    found = {
        True: f"it held at {gap['points']:,} sampled points, so try more --seconds, or add a step towards it",
        False: "it fails at a point there, so try another assumption or another step",
        None: "a numerical search could not test it there",
    }
    return f"the step {gap['step']} is open {where}; {found[gap['holds']]}"


def findings(row: WordedRow, rows: Mapping[str, WordedRow]) -> list[str]:
    """What there is to say about a claim besides its verdict and scope."""
    correction = rows.get(row["id"] + CORRECTED)
    parts = [witness(row)] if row["verdict"] == REFUTED else []
    parts += [row["reason"]] if row["reason"] else []
    parts += [advice(row["gap"])] if row["gap"] else []
    parts += [f"{correction['id']} is {correction['verdict']}"] if correction and row["verdict"] == REFUTED else []
    parts += [f"it holds from {row['threshold']} on"] if row["threshold"] else []
    return parts + ([f"the share is at least {float(Fraction(row['share'])):.6f}"] if row["share"] else [])


def answer(
    result: Mapping[str, Sequence[WordedRow]], failing: Sequence[str], known: Mapping[str, WordedRow]
) -> RenderableType:
    rows = result["claims"]
    if len(rows) == 1:
        headline = f"{rows[0]['id']} is {rows[0]['verdict']}."
    else:
        headline = f"Of {len(rows)} claims: {tally(rows, known)}."
    causes = [name for name in failing if not (known[name]["reason"] or "").startswith("it rests on ")]
    if len(rows) > 1 and failing:
        headline += f" The first that does not stand is {(causes or failing)[0]}."
    cells = ([row["id"], row["verdict"], row["statement"], row["scope"]] for row in rows)
    remarks = [f"{row['id']}: {'; '.join(parts)}." for row in rows if (parts := findings(row, known))]
    return Group(
        line(headline, "bold red" if failing else "bold green"),
        line(""),
        table(["Claim", "Verdict", "Statement", "Scope"], cells, words=range(4)),
        *map(line, ["", *remarks] if remarks else []),
    )
