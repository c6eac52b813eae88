"""The two-subpopulation dynamics of the appendix: y imitates the best, and z uses the replicator protocol.

The paper gives no argument for what it selects. The one here is for the game of `general.py`. The parts x and y of an
action obey linear equations in which each helps the other, so an action that leads another in both keeps its lead.
"""

from proofs.golman.general import ACTIONS, AHEAD, OTHERS_LOSE, basin, steps_of
from proofs.golman.steps import Steps, leads
from verify.kernel.logic.claims import Claim

SPLIT = "0 < rho < 1"
OVER_5 = "log(C*z4/(2*L)) - (1 - rho/2)*log(2*A*x5) - (1 - x1)/y1_0"
RETURNS = "y1 > 4*E*A*x5"
PATIENT = "E*exp((1 - rho)*M/2) > 1"
# How fast the leads of actions 1 and 4 over action 3 change while each action is best.
DRIFTS = {1: {1: "0", 4: "0"}, 4: {1: "-1/M", 4: "(1 - rho)"}}


def _total(text: str) -> str:
    return "(" + " + ".join(text.format(j=j) for j in ACTIONS) + ")"


def _eq_8(i: int) -> str:
    gains = f"rho*z{i}*(pi{i} - meanz) + rho*y{i}*(pi{i} - pimin)"
    return f"({gains} - (1 - rho)*z{i}*(meany - pimin))/(pimax - pimin)"


def _indicates(i: int) -> str:
    is_best, is_not = ([f"pi{i} {sign} pi{j}" for j in ACTIONS if j != i] for sign in (">=", "<"))
    return f"br{i} == 1 and {' and '.join(is_best)} or br{i} == 0 and ({' or '.join(is_not)})"


def equations() -> list[Claim]:
    means = {"meanz": _total("z{j}*pi{j}") + "/rho", "meany": _total("y{j}*pi{j}") + "/(1 - rho)"}
    chances = {f"q{j}": f"(pi{j} - pimin)/(pimax - pimin)" for j in ACTIONS}
    eq_7 = "{} - z1*{} + {} - z1*{}".format(*map(_total, ["z{j}*z1*q1", "z{j}*q{j}", "z{j}*y1*q1", "y{j}*q{j}"]))
    return [
        Claim(
            id="golman/eq-8",
            says="(7) simplifies to (8), for any one of five actions and any payoffs.",
            define=chances | means,
            assume=[SPLIT, "pimin < pimax", _total("z{j}") + " == rho", _total("y{j}") + " == 1 - rho"],
            show=f"{eq_7} == {_eq_8(1)}",
        ),
        Claim(
            id="golman/eq-9",
            says="(8) and (9) are the field that `verify basin` follows, for each of five actions and any payoffs u1 to"
            " u5, ties included. br1 to br5 are I(i|x).",
            matrix=[[f"u{i}"] * len(ACTIONS) for i in ACTIONS],
            dynamic="two-subpopulations",
            define=means,
            assume="pimin < pimax",
            show=[
                *map(_indicates, ACTIONS),
                *(f"dz{i} == {_eq_8(i)}" for i in ACTIONS),
                *(f"dy{i} == br{i}*(1 - rho)*(z{i} + y{i}) - y{i}*{_total('br{j}*(z{j} + y{j})')}" for i in ACTIONS),
            ],
        ),
    ]


def _factor(best: int, action: int) -> str:
    return "4*D" if best == 1 else f"4*D*exp({DRIFTS[best][action]}*t)"


def _leading(best: int, actions: tuple[int, ...] = (1, 4)) -> list[str]:
    return [f"{part}{i} > {_factor(best, i)}*{part}3" for i in actions for part in "xy"]


def _motion(step: Steps, best: int) -> list[str]:
    """The steps about the field while this action is best, and their names."""
    mean, spread = f"(pibar + M)/(pi{best} + M)", f"(pi{best} + M)"
    growth = {i: "1" if i == best else f"rho*(pi{i} + M)/{spread}" for i in (1, 3, 4, 5)}
    gains = {i: f"(1 - rho)*x{i}" if i == best else "0" for i in growth}
    step(
        f"split-field-{best}",
        f"The motion while action {best} is best.",
        best=best,
        show=[
            *(f"dx{i} == {own}*x{i} - z{i}*({mean}) - y{i}*x{best}" for i, own in growth.items()),
            *(f"dy{i} == {own} - y{i}*x{best}" for i, own in gains.items()),
        ],
        uses=["payoffs"],
    )
    step(
        f"split-rates-{best}",
        "The replicators leave an action at least as fast as the imitators do.",
        OTHERS_LOSE,
        best=best,
        steps=[f"1/2 <= (pi4 + M)/{spread}"],
        show=[
            f"x{best} <= {mean} <= 1",
            *(f"0 <= {growth[i]} and {growth[i]} - {growth[3]} >= {drift}" for i, drift in DRIFTS[best].items()),
            f"{growth[4]} >= rho/2",
        ],
        uses=["payoffs", f"mean-{best}"],
    )
    known = [f"split-field-{best}", f"split-rates-{best}"]
    fades = ["dx4 >= -1"] if best == 1 else []
    step(
        f"split-signs-{best}",
        "So the best action spreads, and action 5 decays at least as fast as the imitators of action 1.",
        OTHERS_LOSE,
        best=best,
        show=[
            f"dx{best} >= y{best}*(1 - x{best})",
            f"dy{best} > 0",
            f"dx5 <= -x{best}*x5",
            f"dy1 >= -x{best}*y1",
            *fades,
        ],
        uses=known,
    )
    for i, drift in DRIFTS[best].items():
        define = {"k": _factor(best, i), "s": drift, "r": growth[i], "r3": growth[3], "m": mean, "gain": gains[i]}
        define |= {"xb": f"x{best}", "x": f"x{i}", "y": f"y{i}", "v": f"dx{i}", "w": f"dy{i}", "v3": "dx3", "w3": "dy3"}
        step(
            f"split-lead-{best}-{i}",
            f"Its instance for action {i}.",
            [*OTHERS_LOSE, *_leading(best, (i,))],
            best=best,
            define=define,
            show=_KEEPS,
            uses=[*known, "split-lead"],
        )
    return [f"split-signs-{best}", *(f"split-lead-{best}-{i}" for i in DRIFTS[best])]


_KEEPS = ["v - k*(v3 + s*x3) + (x - k*x3) >= 0", "w - k*(w3 + s*y3) + (y - k*y3) >= 0"]


def claims() -> list[Claim]:
    step = steps_of("two-subpopulations", SPLIT)
    step.plain(
        "split-lead",
        "An action with the parts x and y keeps k times as common as action 3 in both, where k grows at the rate s.",
        [
            *(
                "v == r*x - (x - y)*m - y*xb",
                "w == gain - y*xb",
                "v3 == r3*x3 - (x3 - y3)*m - y3*xb",
                "w3 == 0 - y3*xb",
            ),
            *("k > 0", "x3 > 0", "x > k*x3", "y > k*y3", "xb <= m <= 1", "0 <= r", "r - r3 >= s", "gain >= s*k*y3"),
        ],
        steps=["(r - m + 1)*(x - k*x3) >= 0", "k*x3*(r - r3 - s) >= 0", "(y - k*y3)*(m - xb) >= 0"],
        show=_KEEPS,
    )
    first, second = _motion(step, 1), _motion(step, 4)
    step(
        "split-over-5",
        "While this function is not negative, action 4 is not rare for as long as action 1 earns as much.",
        ["y1_0 > 0", f"{OVER_5} >= 0", "pi1 >= pi4"],
        steps=["2*A*x5 > 1", "log(2*A*x5) > 0", "log(C*z4/(2*L)) > 0", "C*z4 > 2*L"],
        show="C*x4 > L",
    )
    step(
        "split-slope",
        "While action 1 is best, that function's derivative is not negative.",
        [*OTHERS_LOSE, "0 < y1_0 <= y1"],
        best=1,
        steps=["dz4/z4 >= rho/2 - 1", "dx1/y1_0 >= 1 - x1", "dx5/x5 <= -x1"],
        show="dz4/z4 - (1 - rho/2)*dx5/x5 + dx1/y1_0 >= 0",
        uses=["split-field-1", "split-rates-1", first[0]],
    )
    step("split-early", "Action 1's lead keeps action 3 behind.", ["x1 >= 4*D*x3"], show=AHEAD)
    start, until = [*_leading(1), RETURNS, f"{OVER_5} > 0", "A*x5 > 1"], {"during": ["pi1 > pi4"]}
    uses = ["split-over-5", "split-early", "ahead"]
    calm = {"during": [*until["during"], *OTHERS_LOSE]}
    step(
        "split-leads",
        "While action 1 is best, the leads last.",
        start,
        along=start[:5],
        cofactor="1",
        uses=first,
        **calm,
    )
    step("split-y1", "Its imitators spread.", along="y1 >= y1_0", cofactor="0", uses=first[:1], **calm)
    says, rising = "And that function stays positive.", ["split-y1", "split-slope"]
    step("split-rises", says, start[5:6], along=start[5], cofactor="0", uses=rising, **calm)
    step(
        "split-first-phase",
        "So action 1 is best until action 4 catches up with it.",
        start,
        along=OTHERS_LOSE,
        uses=["split-leads", "split-rises", *uses],
        **until,
    )
    tie = [*_leading(1), RETURNS, "pi1 == pi4", "C*x4 > L"]
    step(
        "split-switch",
        "It does catch up.",
        start,
        reaches=tie,
        falls=5,
        rate="y1_0/(2*A)",
        uses=["split-first-phase", "split-leads", "split-y1", "split-rises", "split-over-5", first[0]],
        steps=["2*A*x5 > 1", "x1*x5 > y1_0/(2*A)"],
        **until,
    )
    signs, calm = [first[0], second[0]], {"during": OTHERS_LOSE}
    says = "Action 1 cannot be best again without being common."
    step("split-returns", says, tie, along=RETURNS, cofactor="1", uses=signs, **calm)
    says = "So action 4 leaves the tie at once, and stays ahead of action 1."
    step(
        "split-tie",
        says,
        tie,
        along="1 - D + E*x4 > A*x5",
        later=True,
        cofactor="0",
        uses=["split-returns", *signs],
        **calm,
    )
    best = {"during": leads(4)}
    says = "While it is best, action 1's lead over action 3 fades slowly, and its own grows."
    step("split-drift", says, tie, along=_leading(4), cofactor="1", uses=second[1:], **best)
    says = "And it spreads."
    step("split-spread", says, tie, along=["x4 >= x4_0", "y4 >= y4_0"], cofactor="0", uses=second[:1], **best)
    step(
        "split-overlap",
        "If M is large, the one lead lasts until the other is enough.",
        [PATIENT, *_leading(4)[::2]],
        steps=[
            "t > M/2 or exp(-1/M*t) >= 1/2",
            "t <= M/2 or exp((1 - rho)*t) > exp((1 - rho)*M/2)",
            "t > M/2 or x1 > 2*D*x3",
            "t <= M/2 or E*exp((1 - rho)*t) > 1",
            "t <= M/2 or E*x4 > D*x3",
        ],
        show=AHEAD,
    )
    tie, uses = [*tie, PATIENT], ["split-tie", "split-drift", "split-spread"]
    says = "So action 4 is best for good."
    step("split-second-phase", says, tie, along=OTHERS_LOSE, uses=[*uses, "split-overlap", "ahead"])
    uses = ["split-second-phase", "split-tie", "split-spread", second[0]]
    step("split-takeover", "And it takes over.", tie, tends_to=4, rate="y4_0", uses=uses)
    says = "From such a start, two subpopulations lead to action 4."
    step("two-subpopulations", says, [*start, PATIENT], tends_to=4, uses=["split-switch", "split-takeover"])
    says = (
        "The two-subpopulation dynamics selects action 4, as the linear combination does, for every rho between 0 and"
        " 1. That holds in (6), and with the constants of footnote 8."
    )
    return [*step.claims, basin("golman/two-subpopulations", says, "two-subpopulations", 4, [SPLIT])]
