"""Imitate-the-best selects action 2."""

from proofs.golman.steps import LARGE, Matrix, Steps, leads
from verify.kernel.logic.claims import Claim

EQ_10 = "x5_0 > 1/log(N)"
SAME_DECAY = [f"x{i}/x5 == x{i}_0/x5_0" for i in (2, 3, 4)]
TIE = ["pi1 == pi2", "pi2 > 1"]


def claims(matrix: Matrix) -> list[Claim]:
    step = Steps("golman/", [LARGE], matrix=matrix, dynamic="imitate-best")
    step(
        "improvement",
        "Once action 2 is the best response, it stays so.",
        invariant=leads(2),
        cofactor="x2",
    )
    step("payoff-bounds", "Only action 1 can earn more than log(N).", show=["pi2 <= log(N)", "pi3 <= 1", "pi4 <= 1"])
    step.plain("eq-10", "Every start meets (10) for large N.", ["0 < x5_0 < 1"], show=EQ_10, for_large="N")
    step(
        "imitation-start",
        "By (10), action 1 is the first best response.",
        ["x5 > 1/log(N)"],
        steps=["log(N)^2 < N"],
        show=["pi1 > log(N)", *leads(1)],
        uses=["payoff-bounds"],
    )
    step(
        "imitation-decay",
        "While action 1 is best it spreads, and the others decay at one rate.",
        along=[*SAME_DECAY, "x1 >= x1_0"],
        during=leads(1),
        cofactor="0",
    )
    step(
        "imitation-pi1",
        "Until the others have shrunk by the factor log(N)/N, action 1 earns more than 1.",
        [EQ_10, "x5 >= log(N)/N*x5_0"],
        show="pi1 >= log(N)*x5_0 > 1",
    )
    step(
        "imitation-pi2",
        "When they have, action 2 earns more than 1.",
        [EQ_10, "x3_0 + x4_0 + x5_0 < 1", "x3 == log(N)/N*x3_0", "x4 == log(N)/N*x4_0"],
        show="pi2 >= log(N)*(1 - x3_0 - x4_0) > 1",
    )
    step(
        "imitation-order",
        "So action 2 overtakes action 1 before they shrink that far.",
        ["x5_0 > 0", "x3_0 + x4_0 + x5_0 < 1", *SAME_DECAY[1:], "pi1 >= pi2"],
        show="x5 >= log(N)/N*x5_0",
    )
    first = {"during": ["pi1 > pi2"]}
    step(
        "imitation-first-phase",
        "Action 1 is best until action 2 catches up with it.",
        [EQ_10],
        along=["pi1 > 1", *leads(1)[1:]],
        uses=["payoff-bounds", "imitation-decay", "imitation-order", "imitation-pi1"],
        **first,
    )
    step(
        "imitation-switch",
        "Action 2 does catch up.",
        [EQ_10],
        reaches=TIE,
        falls=5,
        rate="x1_0/N",
        uses=["imitation-first-phase", "imitation-decay"],
        **first,
    )
    step(
        "imitation-pi2-stays",
        "From then on action 2 earns more than 1.",
        TIE,
        since="c",
        along="pi2 > 1",
        cofactor="0",
        uses=["payoff-bounds"],
    )
    step(
        "imitation-second-phase",
        "It leaves the tie at once, and is the only best response for good.",
        TIE,
        since="c",
        along="pi2 > pi1",
        later=True,
        cofactor="0",
        uses=["payoff-bounds", "imitation-pi2-stays"],
        note="The improvement principle speaks of a unique best response, so the moment of the tie needs this step.",
    )
    second = ["payoff-bounds", "imitation-pi2-stays", "imitation-second-phase"]
    step("imitation-x2", "So its share rises.", TIE, since="c", along="x2 >= x2_c", cofactor="0", uses=second)
    step(
        "imitation-second-limit",
        "And it tends to 1.",
        TIE,
        since="c",
        tends_to=2,
        rate="x2_c",
        uses=[*second, "imitation-x2"],
    )
    step(
        "imitation-limit",
        "Every start that meets (10) leads to action 2.",
        [EQ_10],
        tends_to=2,
        uses=["imitation-switch", "imitation-second-limit"],
    )
    step.basin(
        "theorem-1-imitate-best",
        "Under imitate-the-best, the basin of action 2 fills the simplex.",
        2,
        floors=["0", "0", "0", "0", "1/log(N)"],
        uses=["eq-10", "imitation-limit"],
    )
    return step.claims
