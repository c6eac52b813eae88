"""Users' text as terminals, LaTeX, Markdown and spreadsheets must get it to keep it text.

The bodies of stored tables are compared with what this returns, so a change there needs a new format version.
"""

import re

_TEX = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "<": r"\textless{}"}
_TEX |= {">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "`": r"\textasciigrave{}"}
_TEX |= {character: "\\" + character for character in "#$%&_{}"}
_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
)
_MATHS = dict(zip("αβγδεζηθικλμνξπρστφχψω×≤≥", [*_GREEK.split(), "times", "le", "ge"], strict=True))
_TEX |= {character: f"$\\{name}$" for character, name in _MATHS.items()} | {"−": "$-$"}
# What pdflatex sets as it is, with the T1 encoding.
_SETTABLE = re.compile("[ -~À-ÖØ-öø-ÿĂ-ćČ-ďĘ-ěĞğıŁ-ńŇňŐ-œŘ-śŞ-ťŮ-űŸ-ž–—‘’“”]")
_LIGATURE = re.compile(r"([-,'])(?=\1)")


def printable(text: str) -> str:
    """`text` with its control characters spelled out, so that a terminal cannot obey them."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def latex_text(text: str, may_break: bool = False) -> str:
    """With `may_break`, a formula can run on to the next line."""
    parts = (
        (_TEX.get(c) or (c if _SETTABLE.match(c) else f"(U+{ord(c):04X})"))
        + (r"\allowbreak{}" if may_break and c in "*/-" else "")
        for c in printable(text)
    )
    return _LIGATURE.sub(r"\1{}", "".join(parts))


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&#~$!]", r"\\\g<0>", printable(text))


def spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running it as a formula."""
    shown = printable(text)
    return f"'{shown}" if shown.lstrip().startswith(("=", "+", "-", "@")) else shown
