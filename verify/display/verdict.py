"""`verify check`, for people."""

from typing import Any

from rich.console import Group, RenderableType

from verify.display.layout import line


def verdict(answer: dict[str, Any]) -> RenderableType:
    if not answer["valid"]:
        return line(f"The certificate is rejected: {answer['reason']}.", "bold red")
    return Group(
        line("The certificate is valid.", "bold green"),
        line(f"Problem: {answer['problem']}"),
        line(f"Claim: {answer['claim']}"),
        *(line(f"Taken on trust: {item}.") for item in answer["trusted"]),
    )
