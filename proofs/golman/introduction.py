"""A family of games whose basin fills the simplex, for the counterexample in `stability.py`."""

from proofs.golman.stability import FAMILY, PLAYERS
from proofs.golman.steps import LARGE, Steps
from verify.kernel.logic.claims import Claim


def claims() -> list[Claim]:
    step = Steps("golman/introduction/", [LARGE], matrix=FAMILY, dynamic="best-response")
    says = "In [[1, 0, 0], [0, N^2, -N^3], [-1, -1, -1]], action 1 stays best once action 2 earns less than 0."
    step("region", says, invariant="x3 > x2/N", cofactor="1")
    step("limit", "It then takes over.", ["x3_0 > x2_0/N"], tends_to=1, rate="1", uses=["region"])
    step.basin("basin", "So its basin fills the simplex.", 1, floors=["0", "0", "1/N"], uses=["limit"])
    step.plain(
        "replies",
        f"Against {PLAYERS - 1} others, k1, k2 and k3 on each action, the best reply is the same for every N.",
        [LARGE, "k1 >= 0", "k2 >= 0", "k3 >= 0", f"k1 + k2 + k3 == {PLAYERS - 1}"],
        show=[
            "k1 > -(k1 + k2 + k3)",
            "k3 < 1 or k1 > N^2*k2 - N^3*k3",
            "k3 > 0 or k2 < 1 or k1 < N^2*k2 - N^3*k3",
            "k3 > 0 or k2 > 0 or k1 > N^2*k2 - N^3*k3",
        ],
    )
    return step.claims
