"""The replicator selects action 3."""

from proofs.golman.steps import LARGE, Matrix, Steps
from verify.kernel.logic.claims import Claim

EQ_11 = "x3_0 > log(N)/N"
REST = "(N*x3 + N*x4 - log(N))*x2 + N^2*x5 - N*x5*x1"


def claims(matrix: Matrix) -> list[Claim]:
    step = Steps("golman/", [LARGE], matrix=matrix, dynamic="replicator")
    step(
        "replicator-field",
        "The two forms of the growth of action 3.",
        show=[
            f"dx3 == x3*(x3*(1 - x3) + (1 - 1/N)*x4*(1 - x3) - (1 - 1/N)*x4 - x4^2/N^2 + {REST})",
            f"dx3 == x3*(x3*(x1 + x2 + x5) + x3*x4/N - x4^2/N^2 + {REST})",
        ],
    )
    step.plain("eq-11", "Every start meets (11) for large N.", ["0 < x3_0 < 1"], show=EQ_11, for_large="N")
    step(
        "replicator-terms",
        "Above that level, each part of the growth is positive.",
        ["x3 > log(N)/N"],
        show=["x3*x4/N - x4^2/N^2 > 0", "N*x3 + N*x4 - log(N) > 0", "N^2*x5 - N*x5*x1 > 0"],
    )
    step(
        "replicator-growth",
        "So action 3 spreads, and at a rate that fades only as it takes over.",
        ["x3 > log(N)/N"],
        steps=[
            f"{REST} > 0",
            "dx3 > x3*(x3*(x1 + x2 + x5) + x3*x4/N - x4^2/N^2)",
            "x3*(x1 + x2 + x5) + x3*x4/N - x4^2/N^2 > (x3/N - 1/N^2)*(1 - x3)",
        ],
        show=["dx3 > x3*(x3/N - 1/N^2)*(1 - x3)", "dx3 > 0"],
        uses=["replicator-field", "replicator-terms"],
    )
    step(
        "replicator-rise",
        "Hence (11) holds for good.",
        [EQ_11],
        along=["x3 >= x3_0", "x3 > log(N)/N"],
        uses=["replicator-growth"],
    )
    step(
        "replicator-limit",
        "Every start that meets (11) leads to action 3.",
        [EQ_11],
        tends_to=3,
        rate="x3_0*(x3_0/N - 1/N^2)",
        uses=["replicator-rise", "replicator-growth"],
        note="The paper stops once x3 is rising. That it tends to 1 needs the lower bound on its growth.",
    )
    step.basin(
        "theorem-1-replicator",
        "Under the replicator, the basin of action 3 fills the simplex.",
        3,
        floors=["0", "0", "log(N)/N", "0", "0"],
        uses=["eq-11", "replicator-limit"],
    )
    return step.claims
