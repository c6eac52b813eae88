"""The linear combination selects action 4. So does the straightforward one of footnote 6, by the same steps."""

from dataclasses import replace

from proofs.golman.steps import LARGE, Matrix, Steps, leads
from verify.kernel.logic.claims import Claim

MIXED = "0 < p < 1"
EQ_12 = "x4_0 > N^(1-p)*log(N)/N"
START = [EQ_12, "x5_0 > 1/N", "x1_0 > 1/(N - 1)", "x5_0 < 1 - 1/N"]
INTERIOR = [f"0 < x{i}_0 < 1" for i in (1, 3, 4, 5)]
BELOW_MEAN = ["x5 > 1/(N^2 - N)", "x4 > log(N)/N"]
FIRST_PHASE = [*leads(1), *BELOW_MEAN]
LOGISTIC = "1/(1 + (1 - x1_0)/x1_0*exp(-(1-p)*t))"
ODDS = "(1 - x1_0)/x1_0*(1/(N*x5_0))^(1-p)"
EARLY = f"(1/(N - 1)*{ODDS})^(N^2/p)"
LATE = "(x4_0/(N*x3_0))^(1/(1-p))"
RATIOS = ["x1/x3 >= x1_c/x3_c*exp(-p/N^2*t)", "x4/x3 >= x4_c/x3_c*exp((1-p)*t)"]
EQ_35 = f"{LATE} > {EARLY}"


def _at_switch(suffix: str) -> list[str]:
    """(28) and (29)."""
    return [f"x4{suffix}/x4_0 > x3{suffix}/x3_0", f"x1{suffix} > 1/(1 + {ODDS})"]


def _first_field(step: Steps, spread: str) -> None:
    """(12) to (21). `spread` divides the replicator's part of the field."""
    step("worst", "Action 5 always earns least.", show=[f"pi5 < pi{i}" for i in (1, 2, 3, 4)])
    step.plain("eq-12", "Every start meets (12) for large N.", [MIXED, "0 < x4_0 < 1"], show=EQ_12, for_large="N")
    step.plain("other-starts", "And the other conditions on the start.", INTERIOR, show=START[1:], for_large="N")
    step("pi2-negative", "Action 2 loses while x4 is above log(N)/N.", ["x4 > log(N)/N"], show="pi2 < 0")
    step(
        "combination-start",
        "Action 1 is the first best response.",
        ["x4 > N^(1-p)*log(N)/N", "x5 > 1/N"],
        steps=["N^(1-p) > 1", "x4 > log(N)/N"],
        show=["pi2 < 0", *leads(1)],
    )
    for number, action, payoff, imitation in (
        (13, 1, "N*x5", "+ (1-p)*(1 - x1)"),
        (14, 3, "x3 + (1 - 1/N)*x4", "- (1-p)*x1"),
        (15, 4, "1 - 1/N + x4/N^2", "- (1-p)*x1"),
        (16, 5, "-N^2", "- (1-p)*x1"),
    ):
        field = f"dx{action} == x{action}*(p*({payoff} - pibar)/({spread}) {imitation})"
        step(f"eq-{number}", f"The motion of x{action} while action 1 is best.", best=1, show=field, uses=["worst"])
    step(
        "mean-negative",
        "The mean payoff is negative while actions 4 and 5 are common enough.",
        BELOW_MEAN,
        steps=["x1*pi1 + x5*pi5 < -1", "x3*pi3 + x4*pi4 < 1", "x2*pi2 < 0"],
        show="pibar < 0",
        uses=["pi2-negative"],
    )
    for number, action, bound in ((17, 1, "(1-p)*x1*(1 - x1)"), (18, 3, "-(1-p)*x1*x3"), (19, 4, "-(1-p)*x1*x4")):
        says, uses = f"So imitation alone bounds the motion of x{action}.", [f"eq-{number - 4}", "mean-negative"]
        step(f"eq-{number}", says, BELOW_MEAN, best=1, show=f"dx{action} > {bound}", uses=uses)
    step(
        "eq-20",
        "x5 decays no faster than at rate 1.",
        BELOW_MEAN,
        best=1,
        steps=[f"(-N^2 - pibar)/({spread}) > -1"],
        show="dx5 > -x5",
        uses=["eq-16", "mean-negative"],
    )
    chain = [
        "-N^2 - (-N^2*x5 + N*x5*x1 - (N*x3 + N*x4)*x2 + log(N)*x2 + pi3*x3 + pi4*x4)",
        "-N^2*(1 - x5) - N*x5*x1 + (N*x3 + N*x4)*x2",
        "-N^2*x1 - N*x5*x1 + (N*x3 + N*x4)*x2 - N^2*(x2 + x3 + x4)",
    ]
    step(
        "worst-gap",
        "The chain of bounds before (21), by its numerators.",
        show=[
            f"-N^2 - pibar == {chain[0]} < {chain[1]} == {chain[2]} < (-N^2 - N*x5)*x1",
            "-N^2 - pibar < (-N^2 - N*x5)*x1",
            f"(-N^2 - pibar)/({spread}) < -x1",
        ],
    )
    step("eq-21", "x5 decays faster than at rate x1.", best=1, show="dx5 < -x1*x5", uses=["eq-16", "worst-gap"])


def _first_phase(step: Steps, spread: str) -> None:
    """(22) to (29)."""
    bounds = (
        (22, f"x1 > {LOGISTIC}", f"-(1-p)*(1 - x1 - {LOGISTIC})", 17),
        (23, "x3 > x3_0*exp(-(1-p)*X)", "(1-p)*x1", 18),
        (24, "x4 > x4_0*exp(-(1-p)*X)", "(1-p)*x1", 19),
        (25, "x5 < x5_0*exp(-X)", "x1", 21),
        (26, "x5 > x5_0*exp(-t)", "1", 20),
    )
    for number, bound, cofactor, source in bounds:
        step(
            f"eq-{number}",
            f"({source}), integrated.",
            along=bound,
            during=FIRST_PHASE,
            later=True,
            integrals={"X": "x1"} if "X" in bound else {},
            cofactor=cofactor,
            uses=[f"eq-{source}"],
            note="At t = 0 the two sides of (22) to (26) are equal, so they are read for t > 0."
            if number == 22
            else "",
        )
    step("pi4-over-pi3", "Action 4 leads action 3 by this much.", show="pi4 > pi3 + (1 - 1/N)*x1 - x3/N")
    step("x1-rises", "x1 does not fall.", along="x1 >= x1_0", during=FIRST_PHASE, cofactor="0", uses=["eq-17"])
    ratio = "(1 - 1/N)/(N*x5_0)"
    step(
        "eq-27",
        "x4 shrinks more slowly than x5.",
        START,
        along=f"x4 > x4_0*({ratio})^(1-p)",
        during=[*FIRST_PHASE, "x5 > (1 - 1/N)/N"],
        integrals={"X": "x1"},
        steps=[f"exp(-X) > {ratio}", f"exp(-(1-p)*X) > ({ratio})^(1-p)"],
        uses=["eq-24", "eq-25"],
    )
    step.plain(
        "x4-floor",
        "With (12), the right side of (27) is above log(N)/N.",
        [LARGE, MIXED, *START],
        steps=[f"{ratio} > 1/N", f"({ratio})^(1-p) > (1/N)^(1-p)", f"({ratio})^(1-p)*N^(1-p) > 1", "N^(1-p) > 1"],
        show=[f"x4_0*({ratio})^(1-p) > log(N)/N", "x4_0 > log(N)/N"],
    )
    until: dict[str, object] = {"during": ["pi1 > pi4"]}
    step(
        "first-phase",
        "Until action 4 catches up with action 1, all that (17) to (21) assume keeps holding.",
        START,
        along=[*BELOW_MEAN, "pi4 > pi2", "pi4 > pi3", "pi4 > pi5"],
        uses=["x4-floor", "eq-27", "x1-rises", "pi4-over-pi3"],
        **until,
    )
    step(
        "switch",
        "Action 4 does catch up, at a time t_c.",
        START,
        reaches=["pi1 == pi4", "(1 - 1/N)/N < x5 < 1/N", "pi4 > pi3", "x4 > log(N)/N"],
        falls=5,
        rate="x1_0/(2*N)",
        uses=["first-phase", "x1-rises", "eq-21"],
        note="The paper defines t_c without showing that it is finite.",
        **until,
    )
    step(
        "ratio-rises",
        "Until then action 4 grows faster than action 3.",
        START,
        along="x4/x3 > x4_0/x3_0",
        later=True,
        cofactor="0",
        uses=["first-phase", "eq-14", "eq-15"],
        **until,
    )
    eq_28, eq_29 = _at_switch("")
    step(
        "eq-28",
        "So by t_c it has kept more of its share.",
        START,
        reaches=eq_28,
        uses=["switch", "ratio-rises"],
        **until,
    )
    step.plain(
        "decay-time",
        "By (26), t_c is late enough for (22) to give (29).",
        [LARGE, MIXED, *INTERIOR, "x5_0*exp(-t) < x5 < 1/N", f"x1 > {LOGISTIC}"],
        steps=["exp(-t) < 1/(N*x5_0)", "exp(-(1-p)*t) < (1/(N*x5_0))^(1-p)"],
        show=eq_29,
    )
    uses = ["switch", "first-phase", "eq-22", "eq-26", "decay-time"]
    step("eq-29", "By t_c nearly all play action 1.", START, reaches=eq_29, uses=uses, **until)


def _second_field(step: Steps, spread: str) -> None:
    """(30) to (32)."""
    step(
        "second-field",
        "The motion while action 4 is best.",
        best=4,
        show=[
            *(f"dx{i} == x{i}*(p*(pi{i} - pibar)/({spread}) - (1-p)*x4)" for i in (1, 3, 5)),
            f"dx4 == x4*(p*(pi4 - pibar)/({spread}) + (1-p)*(1 - x4))",
        ],
        uses=["worst"],
    )
    f = {"f": f"p*(pi3 - pibar)/({spread}) - (1-p)*x4"}
    step(
        "second-bounds",
        "Against the growth f of action 3, action 1 loses little, and action 4 gains.",
        ["pi4 > pi3"],
        best=4,
        define=f,
        steps=[f"(pi1 - pi3)/({spread}) >= -1/N^2"],
        show=["dx3 == x3*f", "dx1 >= x1*(f - p/N^2)", "dx4 > x4*(f + 1 - p)"],
        uses=["second-field"],
    )
    step(
        "second-signs",
        "The best action spreads, and the worst decays.",
        best=4,
        steps=["pi5 < pibar <= pi4", f"{spread} > 0"],
        show=["dx4 >= (1-p)*x4*(1 - x4)", "dx5 < 0"],
        uses=["worst", "second-field"],
    )
    phase: dict[str, object] = {"since": "c", "during": leads(4), "define": f, "integrals": {"F": "f"}}
    for number, bound, growth in (
        (30, "x3 == x3_c*exp(F)", "f"),
        (31, "x1 >= x1_c*exp(F)*exp(-p/N^2*t)", "f - p/N^2"),
        (32, "x4 >= x4_c*exp(F)*exp((1-p)*t)", "f + 1 - p"),
    ):
        says = f"The growth of {bound[:2]} after t_c, integrated."
        step(f"eq-{number}", says, along=bound, cofactor=f"-({growth})", uses=["second-bounds"], **phase)
    step("second-ratios", "Their quotients.", along=RATIOS, uses=["eq-30", "eq-31", "eq-32"], **phase)


def _second_phase(step: Steps) -> None:
    """(33) to (35), and the end of the proof."""
    known = [*INTERIOR, "x1_c > 0", "x4_c > 0", "0 < x3_c < 1 - x1_c", *_at_switch("_c"), *RATIOS]
    step(
        "eq-33",
        "Early on, action 1 keeps action 4 ahead of action 3.",
        [*known, f"exp(-t) > {EARLY}"],
        steps=[
            f"{ODDS} > 0",
            f"exp(-p/N^2*t) > 1/(N - 1)*{ODDS}",
            f"x1_c/x3_c*{ODDS} > 1",
            "x1_c/x3_c*exp(-p/N^2*t) > 1/(N - 1)",
            "(1 - 1/N)*x1 > x3/N",
        ],
        show="pi4 > pi3",
        uses=["pi4-over-pi3"],
    )
    step(
        "eq-34",
        "Later, action 4's own share does.",
        [*known, f"exp(-t) < {LATE}"],
        steps=["exp((1-p)*t)*x4_0/(N*x3_0) > 1", "x4_c/x3_c*exp((1-p)*t) > N", "x4/N^2 > x3/N"],
        show="pi4 > pi3",
    )
    step.plain("eq-35", "For large N the two times overlap.", [MIXED, *INTERIOR], show=EQ_35, for_large="N")
    step("overlap", "Then one of them always applies.", [*known, EQ_35], show="pi4 > pi3", uses=["eq-33", "eq-34"])
    step(
        "pi4-over-pi1",
        "Action 4 leaves the tie with action 1 at once, and stays ahead of it.",
        ["pi1 == pi4"],
        since="c",
        along="1 - 1/N + x4/N^2 > N*x5",
        during=["pi4 > pi3", "x4 > log(N)/N"],
        later=True,
        cofactor="0",
        uses=["worst", "pi2-negative", "eq-19", "eq-21", "second-signs"],
        note="The paper takes it for granted that action 1 does not come back.",
    )
    phase: dict[str, object] = {"since": "c", "during": leads(4)}
    step(
        "x4-rises", "x4 rises while action 4 is best.", along="x4 >= x4_c", cofactor="0", uses=["second-signs"], **phase
    )
    switch = [*INTERIOR, *_at_switch(""), EQ_35, "pi1 == pi4", "pi4 > pi3", "x4 > log(N)/N"]
    best = ["worst", "pi2-negative", "pi4-over-pi1", "x4-rises"]
    step(
        "second-phase",
        "After t_c, action 4 is the best response for good.",
        switch,
        since="c",
        along=["x4 > log(N)/N", "pi4 > pi3"],
        uses=[*best, "second-ratios", "overlap"],
    )
    step(
        "second-limit",
        "So x4 tends to 1.",
        switch,
        since="c",
        tends_to=4,
        rate="(1-p)*x4_c",
        uses=["second-phase", *best, "second-signs"],
    )
    step(
        "combination-limit",
        "Every start that meets (12), (35) and the conditions between them leads to action 4.",
        [*START, EQ_35],
        tends_to=4,
        uses=["switch", "eq-28", "eq-29", "second-limit"],
    )


def _steps(step: Steps, spreads: tuple[str, str]) -> list[Claim]:
    _first_field(step, spreads[0])
    _first_phase(step, spreads[0])
    _second_field(step, spreads[1])
    _second_phase(step)
    step.basin(
        "theorem-1-combination",
        "Under the combination, the basin of action 4 fills the simplex.",
        4,
        floors=["2/(N - 1)", "0", "0", "log(N)/N^p", "1/N"],
        uses=["eq-12", "other-starts", "eq-35", "combination-limit"],
    )
    return step.claims


def claims(matrix: Matrix) -> list[Claim]:
    return _steps(Steps("golman/", [LARGE, MIXED], matrix=matrix, dynamic="combination"), ("N^2 + N*x5", "N^2 + pi4"))


def footnote_6(matrix: Matrix) -> list[Claim]:
    """Dividing the payoffs by N^2 puts N^2 in the place of the spread. pi1, ... remain the undivided payoffs."""
    step = Steps("golman/footnote-6/", [LARGE, MIXED], matrix=matrix, dynamic="straightforward", scale="1/N^2")
    *steps, last = _steps(step, ("N^2", "N^2"))
    says = "With payoffs divided by N^2, the straightforward combination selects action 4 too."
    return [*(replace(claim, note="") for claim in steps), replace(last, id="golman/footnote-6", says=says)]
