"""Theorem 1 for a game with the form of (6) and any entries, and from it footnote 8.

Each dynamic gets conditions on the start and the entries under which it selects its action. The argument for the
combination is not the paper's: two functions of the state never fall, which takes the place of (22) to (35).
"""

from proofs.golman.steps import Steps
from verify.kernel.logic.claims import Claim

ACTIONS = range(1, 6)
ORDER = ["0 < E < D < 1/2", "1 < L < C < M", "2 < A < M"]
# Footnote 8's entries. With each constant at 1 they are those of (6).
ENTRIES = {"A": "c1*N", "L": "c2*log(N)", "C": "c3*N", "D": "c4/N", "E": "c5/N^2", "M": "c6*N^2"}
CONSTANTS = [f"c{k} > 0" for k in range(1, 7)]
AHEAD = "(1 - D)*x1 + E*x4 > D*x3"
OTHERS_LOSE = ["pi4 > pi2", "pi4 > pi3", "pi4 > pi5"]


def game(entries: dict[str, str] | None = None) -> list[list[str]]:
    rows = [
        ["0", "0", "0", "0", "{A}"],
        ["{L}", "{L}", "{L} - {C}", "{L} - {C}", "{L}"],
        ["0", "0", "1", "1 - {D}", "0"],
        ["1 - {D}", "1 - {D}", "1 - {D}", "1 - {D} + {E}", "1 - {D}"],
        ["-({M})"] * 5,
    ]
    return [[entry.format_map(entries or {name: name for name in ENTRIES}) for entry in row] for row in rows]


def steps_of(dynamic: str, *assume: str) -> Steps:
    return Steps("golman/general/", [*ORDER, *assume], matrix=game(), dynamic=dynamic)


def basin(name: str, says: str, dynamic: str, action: int, assume: list[str]) -> Claim:
    """The conditions of the dynamic's last step hold for large N."""
    return Claim(
        id=name,
        says=says,
        basin_of=action,
        for_large="N",
        matrix=game(ENTRIES),
        dynamic=dynamic,
        define=ENTRIES,
        assume=[*CONSTANTS, *assume],
        uses=[f"golman/general/{dynamic}"],
    )


def _payoffs() -> list[Claim]:
    step = Steps("golman/general/", ORDER, matrix=game())
    says = "Action 5 earns least, and actions 3 and 4 less than 1."
    step("payoffs", says, show=[*(f"pi5 < pi{i}" for i in (1, 2, 3, 4)), "0 < pi3 < 1", "1/2 < pi4 < 1", "pimin == -M"])
    says = "Action 4 beats action 2 unless it is rare, and action 3 unless both it and action 1 are rare beside that."
    step("ahead", says, ["C*x4 >= L", "(1 - D)*x1 + E*x4 >= D*x3"], show=OTHERS_LOSE)
    shares, total = [f"x{i}" for i in ACTIONS], " + ".join(f"x{i}*u{i}" for i in ACTIONS)
    step.plain(
        "mean",
        "Bounds on a mean of payoffs u1 to u5 that lie between -M and top.",
        [f"{' + '.join(shares)} == 1", f"mean == {total}", *(f"x{i} > 0 and -M <= u{i} <= top" for i in ACTIONS)],
        show=["mean <= top", "mean + M >= x1*(u1 + M)", "mean + M >= x4*(u4 + M)"],
    )
    for best in (1, 4):
        step(
            f"mean-{best}",
            f"Their instance where action {best} is best.",
            [f"pi{best} >= pi{i}" for i in ACTIONS if i != best],
            define={"mean": "pibar", "top": f"pi{best}", **{f"u{i}": f"pi{i}" for i in ACTIONS}},
            show=[f"pibar <= pi{best}", "pibar + M >= x1*(pi1 + M)", "pibar + M >= x4*(pi4 + M)"],
            uses=["payoffs", "mean"],
        )
    return step.claims


def _imitation() -> list[Claim]:
    step, tie = steps_of("imitate-best"), ["pi1 == pi2", "pi2 > 1"]
    start, first = ["A*x5 > L", "(L - 1)*A*x5 > C*(x3 + x4)"], {"during": ["pi1 > pi2"]}
    step(
        "imitation-order",
        "If actions 3 and 4 are rare enough beside action 5, action 2 catches up with action 1 above the payoff 1.",
        [start[1], "pi1 >= pi2"],
        show="pi1 > 1",
    )
    step(
        "imitation-first-phase",
        "They stay so, and action 1 spreads until then.",
        start,
        along=[start[1], "x1 >= x1_0"],
        cofactor="x1",
        uses=["payoffs", "imitation-order"],
        **first,
    )
    step(
        "imitation-switch",
        "Action 2 does catch up.",
        start,
        reaches=tie,
        falls=5,
        rate="x1_0/A",
        uses=["payoffs", "imitation-first-phase", "imitation-order"],
        **first,
    )
    second = ["payoffs", "imitation-pi2", "imitation-second-phase"]
    step("imitation-pi2", "It then earns more than 1 for good.", tie, along="pi2 > 1", cofactor="0", uses=second[:1])
    says = "It leaves the tie at once."
    step("imitation-second-phase", says, tie, along="pi2 > pi1", later=True, cofactor="0", uses=second[:2])
    step("imitation-x2", "So its share rises.", tie, along="x2 >= x2_0", cofactor="0", uses=second)
    step("imitation-second-limit", "And tends to 1.", tie, tends_to=2, rate="x2_0", uses=[*second, "imitation-x2"])
    says = "From such a start, imitate-the-best leads to action 2."
    step("imitate-best", says, start, tends_to=2, uses=["imitation-switch", "imitation-second-limit"])
    return step.claims


def _replicator() -> list[Claim]:
    step, start = steps_of("replicator"), ["C*x3 > L", "D*x3 > E"]
    rest = "(C*(x3 + x4) - L)*x2 + (M - A*x1)*x5"
    own = "x3*(x1 + x2 + x5) + (D*x3 - E*x4)*x4"
    step(
        "replicator-growth",
        "Unless action 3 is rare, it spreads.",
        start,
        steps=[
            f"dx3 == x3*({own} + {rest})",
            "(C*(x3 + x4) - L)*x2 > 0",
            "(M - A*x1)*x5 > 0",
            f"dx3 > x3*({own})",
            f"{own} > (D*x3 - E)*(1 - x3)",
        ],
        show=["dx3 > x3*(D*x3 - E)*(1 - x3)", "dx3 > 0"],
    )
    uses = ["replicator-growth", "replicator-rise"]
    step("replicator-rise", "So it never becomes rare.", start, along=["x3 >= x3_0", *start], uses=uses[:1])
    says = "From such a start, the replicator leads to action 3."
    step("replicator", says, start, tends_to=3, rate="x3_0*(D*x3_0 - E)", uses=uses)
    return step.claims


def _combination() -> list[Claim]:
    step = steps_of("combination", "0 < p < 1")
    over_3, over_5 = "(1-p)*log(x1/(2*D*x3)) + p/M*log(E*x4/(D*x3))", "log(C*x4/(2*L)) - (1-p)*log(2*A*x5)"
    region = [f"{over_3} > 0", f"{over_5} > 0", "C*x4 > L"]
    guarded = "C*x4 >= 2*L or 2*A*x5 < 1"
    rises = ["(1-p)*(dx1/x1 - dx3/x3) + p/M*(dx4/x4 - dx3/x3) >= 0", "dx4/x4 - (1-p)*dx5/x5 >= 0"]
    for best, steps, more in (
        (
            1,
            [
                "x1*(pi1 - pi4) + x5*(pi5 - pi4) < 0",
                "pibar < pi4",
                "pibar + M > x4*M",
                "pi1 < M",
                "(pibar + M)/(pi1 + M) > x4/2",
                "dx1/x1 >= dx3/x3",
                "dx4/x4 >= dx3/x3",
                "dx4/x4 >= -(1-p)*x1",
                "dx5/x5 <= -x1",
            ],
            [],
        ),
        (
            4,
            [
                "(pi1 - pi3)/(pi4 + M) >= -1/M",
                "dx1/x1 - dx3/x3 >= -p/M",
                "dx4/x4 - dx3/x3 >= 1 - p",
                "dx5/x5 <= -x4",
            ],
            ["dx4 >= (1-p)*x4*(1 - x4)"],
        ),
    ):
        growth = {i: f"p*(pi{i} - pibar)/(pi{best} + M) + (1-p)*({int(i == best)} - x{best})" for i in (1, 3, 4, 5)}
        field = [f"dx{i} == x{i}*({own})" for i, own in growth.items()]
        step(f"field-{best}", f"The motion while action {best} is best.", best=best, show=field, uses=["payoffs"])
        step(
            f"motion-{best}",
            "Then the two functions below rise, and action 5 decays.",
            OTHERS_LOSE,
            best=best,
            steps=steps,
            show=[*more, *rises, "dx5 <= -p*x4*x5/2"],
            uses=["payoffs", f"mean-{best}", f"field-{best}"],
        )
    step(
        "over-3",
        "While the first is not negative, action 1 or action 4 is common enough to keep action 3 behind.",
        [f"{over_3} >= 0"],
        steps=["log(x1/(2*D*x3)) >= 0 or log(E*x4/(D*x3)) >= 0", "x1 >= 2*D*x3 or E*x4 >= D*x3"],
        show=AHEAD,
    )
    step(
        "over-5",
        "While the second is not, action 4 is not rare unless action 1 earns little.",
        [f"{over_5} >= 0"],
        steps=["log(2*A*x5) < 0 or log(C*x4/(2*L)) >= 0"],
        show=guarded,
    )
    motion = ["ahead", "motion-1", "motion-4"]
    says = "Then action 4 is best wherever it comes near to being rare, so it never is."
    step("floor", says, region[2:], along=region[2], during=[AHEAD, guarded], uses=motion)
    step(
        "region",
        "So both stay positive, and only actions 1 and 4 are ever best.",
        region,
        along=region[:2],
        cofactor="0",
        uses=["over-3", "over-5", "floor", *motion],
    )
    known = ["region", "over-3", "over-5", "floor", *motion]
    early, late = [*region, "2*A*x5 > 1"], [*region, "2*A*x5 == 1"]
    says = "Action 5 becomes so rare that action 1 earns only 1/2."
    step(
        "decay",
        says,
        early,
        reaches=late,
        during=early[-1],
        falls=5,
        rate="p*L/(4*A*C)",
        steps=["x4*x5 >= L/(2*A*C)"],
        uses=known,
    )
    says, rising = "From then on action 4 is best, and spreads.", ["x5 <= x5_0", "x4 >= x4_0"]
    step("spread", says, late[-1:], along=rising, during=OTHERS_LOSE, cofactor="0", uses=motion[1:])
    step("takeover", "So it takes over.", late, tends_to=4, rate="(1-p)*x4_0", uses=[*known, "spread"])
    says = "From such a start, the combination leads to action 4."
    step("combination", says, early, tends_to=4, uses=["decay", "takeover"])
    return step.claims


def claims() -> list[Claim]:
    says = "With the constants, the basin of action {} under {} still fills the simplex."
    basins = [
        basin(f"golman/footnote-8/{dynamic}", says.format(action, dynamic), dynamic, action, assume)
        for dynamic, action, assume in (
            ("imitate-best", 2, []),
            ("replicator", 3, []),
            ("combination", 4, ["0 < p < 1"]),
        )
    ]
    footnote = Claim(
        id="golman/footnote-8",
        says="Theorem 1 survives when N, log(N), the risk N, 1/N, 1/N^2 and N^2 in (6) are multiplied by any positive"
        " constants c1 to c6.",
        apart=True,
        assume=[*CONSTANTS, "0 < p < 1"],
        uses=[claim.id for claim in basins],
        note="The footnote asks only that the entries keep their orders of magnitude. The differences between them"
        " must keep theirs too: with 2 in place of 1 in row 4, action 3 is no equilibrium.",
    )
    return [*_payoffs(), *_imitation(), *_replicator(), *_combination(), *basins, footnote]
