"""`verify check`, for people."""

from typing import Any

from rich.console import Group, RenderableType

from verify.views.layout import MAX_ROWS, line, omitted


def verdict(answer: dict[str, Any]) -> RenderableType:
    if not answer["valid"]:
        return line(f"The certificate is rejected: {answer['reason']}.", "bold red")
    return Group(
        line("The certificate is valid.", "bold green"),
        line(f"Problem: {answer['problem']}"),
        line(f"Claim: {answer['claim']}"),
        line(f"Taken on trust: {'; '.join(answer['trusted'])}."),
    )


def table_verdict(answer: dict[str, Any]) -> RenderableType:
    if not answer["valid"]:
        return line(f"The table is rejected: {answer['reason']}.", "bold red")
    unproved, cells = answer["unproved"], answer["cells"]
    but = f", but no certificate proves {len(unproved):,} of its {cells:,} cells" * bool(unproved)
    return Group(
        line(f"The table is valid{but}.", "bold yellow" if unproved else "bold green"),
        line(f"Problem: {answer['problem']}"),
        line(f"Claim: {answer['claim']}"),
        *(
            line(f"Not proved: {', '.join(map(' = '.join, row['vary'].items()))} ({row['standing']}).")
            for row in unproved[:MAX_ROWS]
        ),
        *omitted(len(unproved), "such cells"),
        line(f"Taken on trust: {'; '.join(answer['trusted'])}."),
    )
