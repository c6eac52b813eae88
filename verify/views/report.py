"""A referee's report, in Markdown or LaTeX. Whatever a claim says stays text in both."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from verify.base.markup import latex_text, markdown_text, printable
from verify.kernel.logic.claims import CORRECTED, REFUTED, UNDECIDED, Claim
from verify.views.claims import WordedRow
from verify.views.latex_opening import opening
from verify.views.proofs import findings, tally, witness

_END = r"\verifyreportend"


class _Markdown:
    closing = ""

    def title(self, text: str) -> str:
        return f"# {text}\n"

    def text(self, text: str) -> str:
        return markdown_text(text)

    def code(self, text: str) -> str:
        return self.text(text) if "`" in text else "`" + printable(text).replace("|", r"\|") + "`"

    def heading(self, text: str) -> str:
        return f"## {self.text(text)}\n"

    def items(self, items: Sequence[str]) -> str:
        return "".join(f"- {item}\n" for item in items)

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        return "".join(f"| {' | '.join(cells)} |\n" for cells in [header, ["---"] * len(header), *rows])


class _Latex(_Markdown):
    closing = f"\\par\\endgroup\n{_END}\n"

    def title(self, text: str) -> str:
        comment = "% Compile it as it stands, or input it in a paper that loads array and longtable.\n"
        preamble = r"\usepackage[landscape,margin=15mm]{geometry}", r"\usepackage{array,longtable}"
        return f"{comment}{opening(_END, *preamble)}\\begingroup\\raggedright\n\\section*{{{text}}}\n"

    def text(self, text: str) -> str:
        return latex_text(text, may_break=True)

    def code(self, text: str) -> str:
        return rf"\texttt{{{self.text(text)}}}"

    def heading(self, text: str) -> str:
        return f"\\subsection*{{{self.text(text)}}}\n"

    def items(self, items: Sequence[str]) -> str:
        return "\\begin{itemize}\n" + "".join(f"\\item {item}\n" for item in items) + "\\end{itemize}\n"

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        widths = (0.15, 0.155, 0.3, 0.255, 0.14)
        columns = "".join(rf">{{\raggedright\arraybackslash}}p{{\dimexpr{w}\linewidth-2\tabcolsep}}" for w in widths)
        head, *body = (" & ".join(cells) + " \\\\ \\hline\n" for cells in [header, *rows])
        return f"{{\\small\\begin{{longtable}}{{{columns}}}\n{head}\\endhead\n{''.join(body)}\\end{{longtable}}}}\n"


def _words(style: _Markdown, claim: Claim, row: WordedRow) -> str:
    formula = style.code(row["statement"]) if claim.theorem or not claim.procedure else ""
    return " ".join(filter(None, [style.text(claim.says), formula]))


def _error(style: _Markdown, claim: Claim, claims: Mapping[str, Claim], rows: Mapping[str, WordedRow]) -> Iterator[str]:
    found = "; ".join(filter(None, [witness(rows[claim.id]), rows[claim.id]["reason"]]))
    yield f"{style.code(claim.id)}: {_words(style, claim, rows[claim.id])}"
    yield style.text(f"I{found[1:]}. {claim.note}".strip())
    if correction := claims.get(claim.id + CORRECTED):
        row = rows[correction.id]
        yield f"The correction is {row['verdict']}: {_words(style, correction, row)}"
    if resting := [name for name in claims if claim.id in rows[name]["uses"]]:
        yield style.text(f"It is used by {', '.join(resting)}.")


def report(claims: Sequence[Claim], rows: Mapping[str, WordedRow], titles: Mapping[str, str], latex: bool) -> str:
    """`titles` are those of the papers, by the prefix of their ids."""
    style, by_id = _Latex() if latex else _Markdown(), {claim.id: claim for claim in claims}

    def named(verdict: str) -> list[Claim]:
        return [claim for claim in claims if rows[claim.id]["verdict"] == verdict]

    def paper_of(claim: Claim) -> str:
        prefix = claim.id.partition("/")[0]
        return prefix if prefix in titles else ""

    totals = tally([rows[claim.id] for claim in claims], rows)
    count = f"{len(claims)} {'claim' if len(claims) == 1 else 'claims'}: {totals}."
    parts = [style.title("Report on the claims"), f"{count} Written by {style.code('verify prove')}.\n"]
    remarks = [claim for claim in claims if claim.note and rows[claim.id]["verdict"] != REFUTED]
    for heading, items in {
        "Errors": [" ".join(_error(style, claim, by_id, rows)) for claim in named(REFUTED) if not claim.caution],
        "Cautions": [" ".join(_error(style, claim, by_id, rows)) for claim in named(REFUTED) if claim.caution],
        "Open": [f"{style.code(c.id)}: {style.text(rows[c.id]['reason'] or '')}." for c in named(UNDECIDED)],
        "Remarks": [f"{style.code(claim.id)}: {style.text(claim.note)}" for claim in remarks],
    }.items():
        parts += [style.heading(heading), style.items(items)] if items else []
    for paper, own in groupby(claims, paper_of):
        cells = []
        for claim in own:
            row = rows[claim.id]
            more = "" if row["verdict"] in (REFUTED, UNDECIDED) else "".join(f"; {s}" for s in findings(row, rows))
            name, *uses = (name.removeprefix(f"{paper}/") for name in [claim.id, *row["uses"]])
            scope, rests = style.text(row["scope"] + more), style.text(", ".join(uses))
            cells.append([style.code(name), row["verdict"], _words(style, claim, row), scope, rests])
        title = f"{titles[paper]} ({paper}/)" if paper else "Claims"
        parts += [style.heading(title), style.table(["Claim", "Verdict", "Statement", "Scope", "Rests on"], cells)]
    return "\n".join(parts) + style.closing
