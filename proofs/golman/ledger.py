"""Golman (2010): three learning dynamics select three different equilibria of the game (6).

Notation: x1, ... are the shares at time t, and x1_0, ... those at the start. pi1, ... are the payoffs, pibar is their
mean, and dx1, ... are the time derivatives. Where a second phase begins at t_c, the shares then are x1_c, ..., and t
counts from there.
"""

from collections.abc import Sequence
from typing import cast

from proofs.golman import combination, general, imitation, introduction, replicator, stability, subpopulations
from proofs.golman.steps import LARGE
from verify.base.errors import InputError
from verify.exact.expressions import parse, symbols_in
from verify.games.builtin import document
from verify.kernel.logic.claims import Claim

GAME = [list(map(str, row)) for row in cast(list[list[object]], document("golman")["matrix"])]


def argument(matrix: Sequence[Sequence[str]]) -> list[Claim]:
    """The proof of Theorem 1, applied to a matrix."""
    if len(matrix) != 5 or any(symbols_in(parse(entry)) - {"N"} for row in matrix for entry in row):
        raise InputError("Golman's argument needs a 5x5 matrix whose only symbol is N")
    return [
        *imitation.claims(matrix),
        *replicator.claims(matrix),
        *combination.claims(matrix),
        Claim(
            id="golman/theorem-1",
            says="As N grows, almost every start leads to action 2 under imitate-the-best, to action 3 under the"
            " replicator, and to action 4 under their combination.",
            apart=True,
            assume="0 < p < 1",
            uses=[f"golman/theorem-1-{name}" for name in ("imitate-best", "replicator", "combination")],
        ),
    ]


def claims() -> list[Claim]:
    return [
        *introduction.claims(),
        *stability.claims(),
        *subpopulations.equations(),
        Claim(
            id="golman/strict-equilibria",
            says="Actions 2, 3 and 4 are strict equilibria of (6).",
            assume=LARGE,
            show=[f"{GAME[k][k]} > {row[k]}" for k in (1, 2, 3) for j, row in enumerate(GAME) if j != k],
        ),
        *argument(GAME),
        *combination.footnote_6(GAME),
        *general.claims(),
        *subpopulations.claims(),
    ]
