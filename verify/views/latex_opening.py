"""How a LaTeX file that `verify` writes can both stand alone and be input in a paper."""


def opening(end: str, *preamble: str) -> str:
    """The file's last line must be the command `end`. Only a file that stands alone runs the `preamble`."""
    lines = [r"\expandafter\ifx\csname @nodocument\endcsname\relax", rf"\def{end}{{}}", r"\else"]
    lines += [rf"\def{end}{{\end{{document}}}}", r"\documentclass{article}", r"\usepackage[T1]{fontenc}", *preamble]
    return "\n".join([*lines, r"\begin{document}", r"\fi", ""])
