"""The introduction's claim that a basin which fills the simplex makes its equilibrium the stochastically stable one.

Stochastic stability is that of Kandori, Mailath and Rob's rule, with one player revising at a time.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, cast

import verify
from verify.exact.expressions import evaluate, parse
from verify.kernel.logic.claims import PROVED, REFUTED, UNDECIDED, Claim, Finding, Json, Solve, Theorem

if TYPE_CHECKING:
    from verify.kernel.logic.deduction import Theory

FAMILY = [["1", "0", "0"], ["0", "N^2", "-N^3"], ["-1", "-1", "-1"]]
PLAYERS = 10
# Unanimity's potential is less than any other state's by at least 1.
LIGHTER = (
    "implies(odd and half_dominant and w != unanimous and is_tree(T, w),"
    " any(is_tree(T1, unanimous) and weight(T1, unanimous) <= weight(T, w) - 1 for T1 in Tree))"
)


def selected(matrix: Sequence[Sequence[Fraction | int]], players: int) -> list[str]:
    """The stable states, as counts of players."""
    result = verify.stable({"matrix": matrix}, "kmr", population=players, revision="sequential")
    return sorted(cast(list[str], result.stable))


COUNTEREXAMPLE = {"matrix": FAMILY, "population": PLAYERS}
# The replies, and so the chain, are the same for every larger N.
AT_TEN = [[evaluate(parse(entry), {"N": Fraction(10)}) for entry in row] for row in FAMILY]


@cache
def _large_basin() -> Finding:
    stable, scope = selected(AT_TEN, PLAYERS), f"a family of 3x3 games, with {PLAYERS} players and every N >= 10"
    if stable == [f"{PLAYERS},0,0"]:
        return Finding(UNDECIDED, scope, reason="this family is no counterexample")
    reason = f"the basin of action 1 fills the simplex, yet the stable states are {' and '.join(stable)}"
    return Finding(REFUTED, scope, counterexample=COUNTEREXAMPLE, reason=reason)


def _refutes(example: Json, solve: Solve) -> bool:
    """The claims that it uses are about this one family."""
    rows = [list(map(str, row)) for row in AT_TEN]
    game = {"title": "", "actions": [["1", "2", "3"]] * 2, "payoffs": [rows, list(map(list, zip(*rows, strict=True)))]}
    problem = {"game": game, "rule": "kmr", "parameters": {"population": PLAYERS, "revision": "sequential"}}
    return example == COUNTEREXAMPLE and solve(problem, False)["stable"] != [f"{PLAYERS},0,0"]


def _lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and line[0] != "#"]


def theory() -> "Theory":
    from verify.kernel.logic.deduction import Theory

    finite = {"Player": "ij", "Action": "ab", "State": "stw"}
    return Theory(finite | {"Tree": "T", "Real": "xy"}, finite, _lines("definitions.txt"))


def _half_dominant() -> Finding:
    return Finding(PROVED, steps=[*_lines("proof.txt"), f"show corrected: {LIGHTER} by turned_tree(), lighter()"])


def claims() -> list[Claim]:
    printed = Claim(
        id="golman/introduction",
        says="An equilibrium whose basin tends to the whole simplex is the only stochastically stable state.",
        procedure=_large_basin,
        refuted_by=_refutes,
        uses=["golman/introduction/basin", "golman/introduction/replies"],
        note="A basin can fill the simplex and still be left by one mistake: stability counts distance, not volume.",
    )
    corrected = Claim(
        id="golman/introduction-corrected",
        says="An action that is the only best response wherever at least half play it is the only stochastically stable"
        " state of an odd number of players.",
        procedure=_half_dominant,
        theorem=Theorem(
            LIGHTER,
            "all finite symmetric games with two or more actions, under sequential kmr with 3, 5, 7, ... players",
            theory,
        ),
    )
    return [printed, corrected]
