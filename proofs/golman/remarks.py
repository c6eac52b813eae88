"""What the paper says of other games and dynamics without proof. `verify basin` follows some paths of each."""

from collections.abc import Iterable
from functools import cache
from itertools import product

import verify
from verify.kernel.logic.claims import TESTED, UNDECIDED, Claim, Finding

N = "10^8"
STARTS = ("1/5,1/5,1/5,1/5,1/5", "1/20,3/10,7/20,1/20,1/4", "2/5,1/20,1/20,1/10,2/5")
SELECTED = {"imitate-best": 2, "replicator": 3, "combination": 4}
# Factors for N, log(N), the risk N, 1/N, 1/N^2 and -N^2 in (6).
FACTORS = (("2", "1", "1/2", "3", "1/2", "2"), ("1/2", "3", "2", "1/2", "3", "1/3"), ("3", "2", "3", "2", "2", "1/2"))


def _variant(a: str, b: str, c: str, d: str, e: str, f: str) -> dict[str, object]:
    high, risky, safe = f"{b}*log(N)", f"{b}*log(N) - {c}*N", f"1 - {d}/N"
    rows: list[list[object]] = [[0, 0, 0, 0, f"{a}*N"], [high, high, risky, risky, high], [0, 0, 1, safe, 0]]
    return {"matrix": [*rows, [safe, safe, safe, f"{safe} + {e}/N^2", safe], [f"-{f}*N^2"] * 5]}


def _followed(paths: Iterable[tuple[object, str, dict[str, str], int]], scope: str) -> Finding:
    """A path that goes elsewhere at one N refutes no claim about the limit, but leaves it undecided."""
    cases = list(product(paths, STARTS))
    for (game, dynamic, parameters, action), start in cases:
        limit = verify.basin(game, dynamic, start=start, set={"N": N}, seconds=600, with_=parameters).limit
        if not limit or limit[action - 1] != 1:
            return Finding(UNDECIDED, scope, reason=f"under {dynamic}, the start {start} does not lead to {action}")
    return Finding(TESTED, f"{len(cases)} paths at N = {N}: {len(STARTS)} starts, {scope}", len(cases))


@cache
def _footnote_8() -> Finding:
    paths = [(_variant(*own), name, dict[str, str](), action) for own in FACTORS for name, action in SELECTED.items()]
    return _followed(paths, f"{len(FACTORS)} games and the three dynamics, with p = 1/2")


@cache
def _two_subpopulations() -> Finding:
    paths = [("example:golman", "two-subpopulations", {"rho": rho}, 4) for rho in ("1/4", "1/2", "3/4")]
    return _followed(paths, "and rho = 1/4, 1/2 and 3/4")


def claims() -> list[Claim]:
    return [
        Claim(
            id="golman/footnote-8",
            says="Theorem 1 survives when N, log(N), 1/N, 1/N^2 and N^2 in (6) are multiplied by positive constants.",
            procedure=_footnote_8,
            note="The footnote asks only that the entries keep their orders of magnitude. The differences between them"
            " must keep theirs too: with 2 in place of 1 in row 4, action 3 is no equilibrium.",
        ),
        Claim(
            id="golman/two-subpopulations",
            says="The two-subpopulation dynamics selects action 4, as the linear combination does.",
            procedure=_two_subpopulations,
        ),
    ]
