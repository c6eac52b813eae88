"""The speed of `verify prove`, as whole commands. Run: python -m tests.benchmarks.prove"""

import tempfile
from pathlib import Path

from tests.benchmarks.timing import command, report

CLAIMS = {
    "polynomial": 'show = "x^2 + y^2 + z^2 >= x*y + y*z + z*x"',
    "logarithm": 'assume = "x > 0"\nshow = "log(x) <= x - 1"',
    "large N": 'assume = ["0 < p < 1", "x > 0"]\nshow = "N^(1-p)*log(N)/N < x"\nfor_large = "N"',
    "dx in Golman's game": 'game = "example:golman"\ndynamic = "replicator"\n'
    'assume = ["N >= 100", "x3 > log(N)/N"]\nshow = "dx3 > 0"',
}


def rows(folder):
    start, _ = command("-c", "import sympy")
    yield "import sympy", start, None, ""
    for name, text in CLAIMS.items():
        (path := folder / "claims.toml").write_text(f'[[claim]]\nid = "mine"\n{text}\n')
        yield f"One claim: {name}", command("-m", "verify", "prove", path)[0], 2 * start, "2 x import sympy"
    total = 0
    for paper in ("golman", "pradelski-young"):
        elapsed, _ = command("-m", "verify", "prove", paper, "--certificate", folder / f"{paper}.json", repeats=1)
        total += elapsed
        yield f"The ledger of {paper}", elapsed, None, ""
    yield "Both ledgers", total, 20, "20 s"
    yield "check of Golman's ledger", command("-m", "verify", "check", folder / "golman.json", repeats=1)[0], None, ""


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        report(rows(Path(name)))
